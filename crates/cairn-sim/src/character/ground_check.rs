//! Whether an ordinary body stands on something.

use super::Ground;
use crate::error::not_negative;
use crate::query::frame_of;
use crate::query::geometry::Convex;
use crate::{BodyId, Dim, Error, Platforms, Ray, ShapeRef, World};
use glam::DVec3;

/// The least up component of the ground's normal.
const LEAST_RISE: f64 = 0.7;

fn ground<D: Dim>(world: &World<D>, shape: ShapeRef, point: D::Point, normal: DVec3) -> Option<Ground<D>> {
    let collider = world
        .enabled_collider(shape.body, shape.index)
        .filter(|_| normal.dot(world.settings.unit_up()) > LEAST_RISE)?;
    Some(Ground::on(world, collider, D::lift_point(point), normal))
}

pub(super) fn by_ray<D: Dim>(world: &World<D>, id: BodyId, reach: f32) -> Result<Option<Ground<D>>, Error> {
    not_negative("reach", reach)?;
    let (origin, down) = (D::lift_point(world.live(id)?.center_of_mass()), -world.settings.unit_up());
    let soles = world.enabled_colliders(id).filter(|collider| !collider.shape.sensor).filter_map(|collider| {
        let (frame, convex) = (frame_of(collider), Convex::of(&collider.shape.geometry)?);
        let lowest = frame.point_out(convex.support(frame.vector_in(down)));
        Some(((lowest - origin).dot(down) + convex.radius, collider.shape.filter))
    });
    let Some((depth, filter)) = soles.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
    let ray = Ray::new(origin, down, depth.max(0.0) as f32 + reach)?;
    let hit = world.cast_ray(ray, world.obstacles_to(id, filter).platforms(Platforms::OneWay));
    Ok(hit.and_then(|hit| ground(world, hit.shape, hit.point, D::lift_vector(hit.normal).as_dvec3())))
}

pub(super) fn by_contacts<D: Dim>(world: &World<D>, id: BodyId) -> Result<Option<Ground<D>>, Error> {
    let (key, up) = (world.live(id)?.key, world.settings.unit_up());
    // One shape can be both wall and floor, so each patch counts.
    let pairs = world.contacts.adjacency.edges(key).filter(|&pair| world.contacts.pairs[pair as usize].reported);
    let contacts = pairs.flat_map(|pair| {
        let patches = world.contacts.patches_of(pair).map(|patch| &world.contacts.patches[patch as usize].0);
        let touching = patches.filter(|patch| patch.is_touching());
        touching.map(move |patch| world.contacts.pairs[pair as usize].describe(Some(patch), &world.stores))
    });
    let grounds = contacts.filter_map(|contact| {
        let contact = contact.seen_from(id)?;
        ground(world, contact.b, contact.point()?, -D::lift_vector(contact.normal).as_dvec3())
    });
    let rise = |ground: &Ground<D>| D::lift_vector(ground.normal).as_dvec3().dot(up);
    Ok(grounds.max_by(|a, b| rise(a).total_cmp(&rise(b)).then(b.shape.body.cmp(&a.shape.body))))
}
