//! Rays at simple forms, without a world.

use super::geometry::{Convex, Core, Frame, Impact};
use super::ray::checked;
use super::{Coordinates, Ray, SKIN};
use crate::error::{Error, positive};
use crate::shape::unit_rotation;
use glam::{DVec3, Quat, Vec3};

/// Where a ray meets a plane, box or sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The ray's point at `distance`.
    pub point: DVec3,
    /// The unit normal of the surface, toward the ray. Zero if the ray starts inside.
    pub normal: Vec3,
    /// From the ray's origin.
    pub distance: f32,
    /// The distance as a share of the ray's length, from 0 to 1.
    pub fraction: f32,
}

/// These need no world, and neither the `2d` nor the `3d` feature. A ray that starts inside a box or sphere hits it
/// at distance 0 with a zero normal. Each refuses numbers that are not finite.
impl Ray {
    /// Casts it at either side of the plane through `point`. A parallel ray misses.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let ray = Ray::new([0.0, 3.0, 0.0], [4.0, -3.0, 0.0], 100.0)?;
    /// let ground = ray.cast_at_plane([0.0, 0.0, 0.0], [0.0, 1.0, 0.0])?.unwrap();
    /// assert_eq!(ground.distance, 5.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cast_at_plane(&self, point: impl Coordinates, normal: impl Coordinates) -> Result<Option<RayHit>, Error> {
        let (point, normal) = (checked("point", point)?, checked("normal", normal)?);
        let normal = normal.try_normalize().ok_or_else(|| Error::invalid("normal", "must not be zero"))?;
        let rise = normal.dot(self.direction);
        let distance = normal.dot(point - self.origin) / rise + 0.0;
        let facing = if rise < 0.0 { normal } else { DVec3::ZERO - normal };
        Ok(self.hit((distance >= 0.0).then_some(Impact::of_ray(distance, facing))))
    }

    /// Casts it at the axis-aligned box between two corners. The box may be flat.
    pub fn cast_at_bounds(&self, low: impl Coordinates, high: impl Coordinates) -> Result<Option<RayHit>, Error> {
        let [low, high] = corners(low, high)?;
        self.cast_at_box(0.5 * (low + high), 0.5 * (high - low), Quat::IDENTITY)
    }

    /// Casts it at a box that is turned about its centre. The box may be flat.
    pub fn cast_at_box(
        &self,
        center: impl Coordinates,
        half_extents: impl Coordinates,
        rotation: Quat,
    ) -> Result<Option<RayHit>, Error> {
        let (center, half_extents) = (checked("center", center)?, checked("half_extents", half_extents)?);
        if half_extents.min_element() < 0.0 {
            return Err(Error::invalid("half_extents", format!("must be 0 or more, but are {half_extents}")));
        }
        Ok(self.cast_at(Core::Box { half_extents }, 0.0, &Frame::new(center, unit_rotation("rotation", rotation)?)))
    }

    /// Casts it at a sphere, or in the plane at a circle.
    pub fn cast_at_sphere(&self, center: impl Coordinates, radius: f32) -> Result<Option<RayHit>, Error> {
        positive("radius", radius)?;
        Ok(self.cast_at(Core::Point, radius, &Frame::new(checked("center", center)?, Quat::IDENTITY)))
    }

    fn cast_at(&self, core: Core, radius: f32, frame: &Frame) -> Option<RayHit> {
        let (origin, direction) = (frame.point_in(self.origin), frame.vector_in(self.direction));
        // A ray in the plane of a flat box meets it as a rectangle, which has an inside.
        let convex = Convex { core, radius: radius.into(), flat: origin.z == 0.0 && direction.z == 0.0 };
        let impact = convex.pierce(origin, direction, self.length, SKIN);
        self.hit(impact.map(|impact| Impact { normal: frame.basis * impact.normal, ..impact }))
    }

    fn hit(&self, impact: Option<Impact>) -> Option<RayHit> {
        let Impact { distance, normal, .. } = impact.filter(|hit| hit.distance <= self.length && self.length > 0.0)?;
        let (point, normal) = (self.origin + self.direction * distance, normal.as_vec3() + 0.0);
        Some(RayHit { point, normal, distance: distance as f32, fraction: self.fraction(distance) })
    }
}

pub(super) fn corners(low: impl Coordinates, high: impl Coordinates) -> Result<[DVec3; 2], Error> {
    let (low, high) = (checked("low", low)?, checked("high", high)?);
    if low.cmple(high).all() {
        return Ok([low, high]);
    }
    Err(Error::invalid("high", format!("must not be below `low` on any axis, but is {high} against {low}")))
}
