//! What is under the pointer.

use super::Lens;
use cairn_scene::{Dimension, Entity, EntityFilter, EntityShape, Scene};
use cairn_sim::{BodyType, D2, D3, QueryFilter};
use eframe::egui::Pos2;
use glam::DVec3;

/// How many points of the window a click may miss a 2D shape by, since a chain has no width.
const TOLERANCE: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Picked {
    pub entity: Entity,
    pub collider: Entity,
    pub point: DVec3,
    pub dimensions: usize,
    pub is_dynamic: bool,
}

pub fn pick(scene: &Scene, lens: &Lens, pointer: Pos2) -> Option<Picked> {
    let flat = || {
        let (space, point) = (scene.synced_space::<D2>(), lens.on_plane(pointer, DVec3::ZERO, DVec3::Z)?);
        let reach = (TOLERANCE * lens.scale_at(point)) as f32;
        let closest =
            |sensors| space.closest_to_point(point.truncate(), reach, EntityFilter::new().sensors(sensors)).ok()?;
        closest(false).or_else(|| closest(true)).map(|found| picked::<D2>(scene, found.shape, point))
    };
    let solid = || {
        let (space, ray) = (scene.synced_space::<D3>(), lens.ray(pointer)?);
        let cast =
            |sensors| space.cast_ray(ray, QueryFilter::new().sensors(sensors).back_faces(true).may_leave(true).into());
        // A body shows through a sensor, and can be picked there. The scenery behind one leaves the click to the sensor.
        let moving = cast(false)
            .filter(|hit| scene.body::<D3>(hit.entity).is_some_and(|body| body.body_type() != BodyType::Static));
        moving.or_else(|| cast(true)).map(|hit| picked::<D3>(scene, hit.shape, hit.point))
    };
    if lens.is_flat { flat().or_else(solid) } else { solid().or_else(flat) }
}

fn picked<D: Dimension>(scene: &Scene, EntityShape { entity, collider, .. }: EntityShape, point: DVec3) -> Picked {
    let is_dynamic = scene.body::<D>(entity).is_some_and(|body| body.body_type() == BodyType::Dynamic);
    Picked { entity, collider, point, dimensions: D::DIMENSIONS, is_dynamic }
}
