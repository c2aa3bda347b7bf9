//! How the ground moves under what stands on it.

use super::Ground;
use crate::dim::reported;
use crate::query::frame_of;
use crate::storage::{Collider, Traits};
use crate::{Dim, World};
use glam::DVec3;

/// How a conveyor's surface runs where it has this normal.
pub(super) fn belt_velocity<D: Dim>(collider: &Collider<D>, normal: DVec3) -> DVec3 {
    if !collider.traits.contains(Traits::CONVEYOR) {
        return DVec3::ZERO;
    }
    (frame_of(collider).basis * D::lift_vector(collider.shape.surface_velocity).as_dvec3())
        .reject_from_normalized(normal)
}

pub(crate) fn ground_velocity<D: Dim>(world: &World<D>, collider: &Collider<D>, point: DVec3, normal: DVec3) -> DVec3 {
    let body = collider.body.moving().map(|index| &world.stores.moving.bodies[index as usize]);
    let own = body.map_or(DVec3::ZERO, |body| D::lift_vector(body.velocity_at(D::lower_point(point))).as_dvec3());
    own + belt_velocity(collider, normal)
}

impl<D: Dim> Ground<D> {
    pub(super) fn on(world: &World<D>, collider: &Collider<D>, point: DVec3, normal: DVec3) -> Self {
        let velocity = reported::<D>(ground_velocity(world, collider, point, normal));
        Self { shape: collider.name, point: D::lower_point(point), normal: reported::<D>(normal), velocity }
    }
}
