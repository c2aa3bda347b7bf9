//! The limits of shapes, and the checks that hold input to them.

use super::{Geometry, OneWay, Shape};
use crate::dim::Dim;
use crate::error::{Error, direction, finite, not_negative, require};
use glam::{BVec3A, DQuat, Quat, Vec3, Vec3A};
use std::borrow::Borrow;

/// The least half extent, radius or thickness of a solid, in the world's units.
pub(super) const SMALLEST_SIZE: f32 = 1e-4;
/// The greatest length or local coordinate, in the world's units. An `f32` of this size moves in steps of 0.06.
pub(super) const LARGEST_SIZE: f32 = 1e6;

impl<D: Dim> Shape<D> {
    /// Says what [`World::add_body`](crate::World::add_body) would say of this shape's numbers.
    pub fn check(&self) -> Result<(), Error> {
        self.check_form()?;
        not_negative("density", self.density)?;
        not_negative("rolling_resistance", self.rolling_resistance)?;
        finite("surface_velocity", D::lift_vector(self.surface_velocity).to_array())?;
        if let OneWay::Toward(side) = self.one_way {
            direction("one_way", D::lift_vector(side))?;
        }
        check_material(self.friction, self.restitution)
    }

    /// Checks the geometry and its place on the body, and gives its rotation as a unit quaternion.
    #[inline(always)]
    pub(crate) fn check_form(&self) -> Result<Quat, Error> {
        match self.geometry {
            Geometry::Box { half_extents } => {
                for &half in &D::lift_vector(half_extents).to_array()[..D::AXES] {
                    length("half_extents", half, SMALLEST_SIZE)?;
                }
            }
            Geometry::Ball { radius } => length("radius", radius, SMALLEST_SIZE)?,
            Geometry::Capsule { radius, half_height } => {
                length("radius", radius, SMALLEST_SIZE)?;
                length("half_height", half_height, 0.0)?;
            }
            Geometry::RoundedBox { half_extents, radius } => {
                only_in::<D>(2, "rounded box")?;
                length("radius", radius, 0.0)?;
                for &half in &D::lift_vector(half_extents).to_array()[..D::AXES] {
                    length("half_extents", half, if radius < SMALLEST_SIZE { SMALLEST_SIZE } else { 0.0 })?;
                }
            }
            Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                only_in::<D>(3, "tapered capsule")?;
                length("top_radius", top_radius, SMALLEST_SIZE)?;
                length("bottom_radius", bottom_radius, SMALLEST_SIZE)?;
                length("half_height", half_height, 0.0)?;
            }
            Geometry::Cylinder { radius, half_height } => {
                only_in::<D>(3, "cylinder")?;
                length("radius", radius, SMALLEST_SIZE)?;
                length("half_height", half_height, SMALLEST_SIZE)?;
            }
            // These cannot be built from bad numbers.
            Geometry::Hull(_) | Geometry::Mesh(_) => {}
        }
        coordinates("offset", [D::lift_vector(self.offset)])?;
        unit_turn::<D>(self.rotation)
    }
}

/// [`unit_rotation`] of a field called `rotation`.
#[inline(always)]
pub(crate) fn unit_turn<D: Dim>(rotation: D::Rotation) -> Result<Quat, Error> {
    if rotation == D::Rotation::default() {
        return Ok(Quat::IDENTITY);
    }
    unit_rotation("rotation", D::lift_rotation(rotation))
}

pub(crate) fn check_material(friction: Option<f32>, restitution: Option<f32>) -> Result<(), Error> {
    not_negative("friction", friction.unwrap_or_default())?;
    let restitution = restitution.unwrap_or_default();
    require((0.0..=1.0).contains(&restitution), "restitution", "must be from 0 to 1", restitution)
}

/// Refuses non-finite and near-zero quaternions, and normalises the rest.
pub(crate) fn unit_rotation(field: &'static str, rotation: Quat) -> Result<Quat, Error> {
    if rotation == Quat::IDENTITY {
        return Ok(rotation);
    }
    finite(field, rotation.to_array())?;
    let [x, y, z, w] = rotation.to_array().map(f64::from);
    let length = (x * x + y * y + z * z + w * w).sqrt();
    if length < 1e-6 {
        return Err(Error::invalid(field, "must not be a zero quaternion"));
    }
    Ok(DQuat::from_xyzw(x / length, y / length, z / length, w / length).as_quat())
}

pub(super) fn only_in<D: Dim>(axes: usize, name: &str) -> Result<(), Error> {
    if D::AXES == axes { Ok(()) } else { Err(Error::invalid("shape", format!("can be a {name} only in {axes}D"))) }
}

#[inline]
pub(super) fn length(field: &'static str, value: f32, least: f32) -> Result<(), Error> {
    if (least..=LARGEST_SIZE).contains(&value) { Ok(()) } else { Err(bad_length(field, value, least)) }
}

#[cold]
fn bad_length(field: &'static str, value: f32, least: f32) -> Error {
    Error::invalid(field, format!("must be from {least} to {LARGEST_SIZE}, but has {value}"))
}

#[inline]
pub(super) fn coordinates<P: Borrow<Vec3>>(
    field: &'static str,
    points: impl IntoIterator<Item = P> + Clone,
) -> Result<(), Error> {
    let mut fits = BVec3A::TRUE;
    for point in points.clone() {
        fits &= Vec3A::from(*point.borrow()).abs().cmple(Vec3A::splat(LARGEST_SIZE));
    }
    if fits.all() {
        return Ok(());
    }
    let mut values = points.into_iter().flat_map(|point| point.borrow().to_array());
    values.try_for_each(|value| length(field, value, -LARGEST_SIZE))
}

#[inline]
pub(super) fn at_most(field: &'static str, count: usize, most: usize) -> Result<(), Error> {
    if count <= most {
        return Ok(());
    }
    Err(Error::invalid(field, format!("must have at most {most} entries, but has {count}")))
}
