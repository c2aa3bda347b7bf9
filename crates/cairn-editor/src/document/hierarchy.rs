//! Removes entities, and moves them to other parents.

use crate::entities::parent_pose;
use crate::panels::schema;
use cairn_scene::{Entity, Error, Scene, Transform};

/// The components that name a removed entity go with it, as joints do in the world. So does an entity that had
/// no other.
pub fn delete(scene: &mut Scene, doomed: &[Entity]) -> Result<(), Error> {
    doomed.iter().for_each(|&entity| _ = scene.despawn(entity));
    for entity in scene.entities() {
        for name in scene.component_names(entity) {
            let is_gone = |field| match scene.field(entity, &name, field) {
                Ok(serde_json::Value::String(id)) => scene.find(&id).is_none(),
                other => other
                    .ok()
                    .and_then(|bits| Entity::from_bits(bits.as_u64()?))
                    .is_some_and(|named| !scene.contains(named)),
            };
            if schema::references(&name).any(is_gone) {
                scene.remove_component(entity, &name)?;
                if scene.component_names(entity) == [Transform::NAME] && scene.children(entity).is_empty() {
                    scene.despawn(entity)?;
                }
            }
        }
    }
    Ok(())
}

/// It keeps its place in the world.
pub fn reparent(scene: &mut Scene, entity: Entity, parent: Option<Entity>) -> Result<(), Error> {
    let pose = scene.world_pose(entity).ok_or(Error::Removed(entity))?;
    scene.set_parent(entity, parent)?;
    let frame = parent_pose(scene, entity);
    let (position, rotation) = (frame.point_to_local(pose.position), frame.rotation_to_local(pose.rotation).as_quat());
    let unscaled = Transform { position, rotation, scale: glam::Vec3::ONE };
    scene.insert(entity, Transform { scale: (pose.scale / frame.then(&unscaled).scale).as_vec3(), ..unscaled })
}
