//! `cairn.transform`, which serves both dimensions.

use super::declare::{Module, Outcome, decline};
use super::geometry::angle_about_z;
use cairn_scene::{Entity, Pose, Scene, Transform, rotation_about_z};
use glam::{DVec3, Quat, Vec3};

fn local(scene: &Scene, id: Entity) -> Outcome<Transform> {
    scene.get::<Transform>(id).map(|transform| *transform).ok_or_else(|| decline("the entity is gone"))
}

fn world(scene: &Scene, id: Entity) -> Outcome<Pose> {
    scene.world_pose(id).ok_or_else(|| decline("the entity is gone"))
}

fn drawn(scene: &Scene, id: Entity) -> Outcome<Pose> {
    scene.drawn_pose(id).ok_or_else(|| decline("the entity is gone"))
}

fn edit(scene: &mut Scene, id: Entity, change: impl FnOnce(&mut Transform)) -> Outcome {
    Ok(scene.edit(id, change)?)
}

pub fn module() -> Module {
    let mut module = Module::new("cairn.transform");
    module.add("get_position(id)", "Its position in its parent's frame.", |scene, id| Ok(local(scene, id)?.position));
    module.add(
        "set_position(id, x, y, z?)",
        "A kinematic body sweeps there, and any other is teleported. Without Z, that stays.",
        |scene, (id, x, y, z): (_, _, _, Option<f64>)| {
            edit(scene, id, |it| it.position = DVec3::new(x, y, z.unwrap_or(it.position.z)))
        },
    );
    module.add("get_rotation(id)", "Its rotation in its parent's frame.", |scene, id| {
        Ok(local(scene, id)?.rotation.as_dquat())
    });
    module.add("set_rotation(id, _)", "Sets that.", |scene, (id, rotation): (_, Quat)| {
        edit(scene, id, |it| it.rotation = rotation)
    });
    module.add("get_angle(id)", "That rotation as an angle about Z.", |scene, id| {
        Ok(angle_about_z(local(scene, id)?.rotation.as_dquat()))
    });
    module.add("set_angle(id, angle)", "Sets its rotation to one about Z.", |scene, (id, angle)| {
        edit(scene, id, |it| it.rotation = rotation_about_z(angle))
    });
    module.add("get_scale(id)", "Its own scale.", |scene, id| Ok(local(scene, id)?.scale.as_dvec3()));
    module.add(
        "set_scale(id, x, y, z?)",
        "Sets that. Without Z, that stays.",
        |scene, (id, x, y, z): (_, _, _, Option<f32>)| {
            edit(scene, id, |it| it.scale = Vec3::new(x, y, z.unwrap_or(it.scale.z)))
        },
    );
    module.add("get_world_position(id)", "Its position in the world.", |scene, id| Ok(world(scene, id)?.position));
    module.add("get_world_rotation(id)", "Its rotation in the world.", |scene, id| Ok(world(scene, id)?.rotation));
    module.add("get_world_scale(id)", "Its scale with that of its ancestors.", |scene, id| Ok(world(scene, id)?.scale));
    module.add("get_drawn_position(id)", "Where it is drawn, between the last two steps.", |scene, id| {
        Ok(drawn(scene, id)?.position)
    });
    module.add("get_drawn_rotation(id)", "How it is turned there.", |scene, id| Ok(drawn(scene, id)?.rotation));
    module.add("point_to_world(id, _)", "Where a point of its frame is in the world.", |scene, (id, point)| {
        Ok(world(scene, id)?.point_to_world(point))
    });
    module
        .add("point_to_local(id, _)", "The reverse.", |scene, (id, point)| Ok(world(scene, id)?.point_to_local(point)));
    module.add(
        "vector_to_world(id, _)",
        "Turns a vector as the entity is turned.",
        |scene, (id, vector): (_, DVec3)| Ok(world(scene, id)?.rotation * vector),
    );
    module.add("vector_to_local(id, _)", "The reverse.", |scene, (id, vector): (_, DVec3)| {
        Ok(world(scene, id)?.rotation.conjugate() * vector)
    });
    module
}
