//! What several parts of the editor ask about a scene's entities.

use cairn_scene::{Entity, Pose, Scene};

/// What an entity is called in the editor.
pub fn name(scene: &Scene, entity: Entity) -> String {
    scene.id(entity).map_or_else(|| format!("({})", entity.id()), |id| id.to_string())
}

/// Its parent, then that one's, and so on.
pub fn ancestors(scene: &Scene, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(scene.parent(entity), |&above| scene.parent(above))
}

/// Those of the entities that are under none of the others.
pub fn topmost(scene: &Scene, entities: &[Entity]) -> impl Iterator<Item = Entity> {
    entities.iter().copied().filter(|&entity| !ancestors(scene, entity).any(|above| entities.contains(&above)))
}

/// The frame that an entity's transform is in.
pub fn parent_pose(scene: &Scene, entity: Entity) -> Pose {
    scene.parent(entity).and_then(|parent| scene.world_pose(parent)).unwrap_or(Pose::IDENTITY)
}
