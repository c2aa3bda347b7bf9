//! Whether an ordinary body stands on something.

use super::{Ground, ground_velocity};
use crate::error::not_negative;
use crate::query::frame_of;
use crate::query::geometry::Convex;
use crate::{BodyId, Dim, Error, Platforms, QueryFilter, Ray, ShapeRef, World};
use glam::DVec3;

/// The least up component of the ground's normal.
const LEAST_RISE: f64 = 0.7;

fn up<D: Dim>(world: &World<D>) -> DVec3 {
    D::lift_vector(world.settings.up).as_dvec3().normalize()
}

fn ground<D: Dim>(world: &World<D>, shape: ShapeRef, point: D::Point, normal: DVec3) -> Option<Ground<D>> {
    let collider = world.enabled_collider(shape.body, shape.index).filter(|_| normal.dot(up(world)) > LEAST_RISE)?;
    let velocity = ground_velocity(world, collider, D::lift_point(point), normal);
    let [normal, velocity] = [normal, velocity].map(|vector| D::lower_vector(vector.as_vec3() + 0.0));
    Some(Ground { shape, point, normal, velocity })
}

pub(super) fn by_ray<D: Dim>(world: &World<D>, id: BodyId, reach: f32) -> Result<Option<Ground<D>>, Error> {
    not_negative("reach", reach)?;
    let (origin, down) = (D::lift_point(world.live(id)?.center_of_mass()), -up(world));
    let soles = world.enabled_colliders(id).filter(|collider| !collider.shape.sensor).filter_map(|collider| {
        let (frame, convex) = (frame_of(collider), Convex::of(&collider.shape.geometry)?);
        let lowest = frame.point_out(convex.support(frame.vector_in(down)));
        Some(((lowest - origin).dot(down) + convex.radius, collider.shape.filter))
    });
    let Some((depth, filter)) = soles.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
    let ray = Ray::new(origin, down, depth.max(0.0) as f32 + reach)?;
    let hit = world.cast_ray(
        ray,
        QueryFilter::from(filter).ignore(id).ignore_all(world.passed_by(id)).platforms(Platforms::OneWay),
    );
    Ok(hit.and_then(|hit| ground(world, hit.shape, hit.point, D::lift_vector(hit.normal).as_dvec3())))
}

pub(super) fn by_contacts<D: Dim>(world: &World<D>, id: BodyId) -> Result<Option<Ground<D>>, Error> {
    let (key, up) = (world.live(id)?.key, up(world));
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
