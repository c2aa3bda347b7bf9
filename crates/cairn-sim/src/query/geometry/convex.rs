//! A convex shape in its own frame.

use super::simplex::nearest_on_triangle;
use super::{Frame, Gap};
use crate::shape::HullData;
use crate::{Dim, Geometry};
use glam::{DVec2, DVec3, Vec3};
use std::hint::select_unpredictable;

/// What a shape is without its rounding. Those with an axis have it along Y.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a> {
    Point,
    Segment {
        half_height: f64,
    },
    Box {
        half_extents: DVec3,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    /// The hull of two balls.
    Cone {
        bottom_radius: f64,
        top_radius: f64,
        half_height: f64,
    },
    /// About its centroid.
    Hull(&'a HullData),
    /// In 2D the last corner repeats.
    Facet(&'a [[f32; 4]; 3]),
}

/// Everything within `radius` of a core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f64,
    /// Whether it is 2D.
    pub flat: bool,
}

#[inline]
pub(super) fn widen(&[x, y, z, _]: &[f32; 4]) -> DVec3 {
    Vec3::new(x, y, z).as_dvec3()
}

/// -1 below zero, else 1. Both zeros count alike.
#[inline]
pub(super) fn sign(value: f64) -> f64 {
    // Adding 0 turns -0 into 0. A comparison would become a branch.
    1.0_f64.copysign(value + 0.0)
}

/// The length of a vector and its direction, which is `fallback` if it has none.
#[inline]
fn polar(vector: DVec3, fallback: DVec3) -> (f64, DVec3) {
    let length = vector.length();
    (length, if length > 1e-12 { vector * (1.0 / length) } else { fallback })
}

impl<'a> Convex<'a> {
    /// Nothing for a mesh.
    #[inline(always)]
    pub fn of<D: Dim>(geometry: &'a Geometry<D>) -> Option<Self> {
        let sides = |half_extents| Core::Box { half_extents: D::lift_vector(half_extents).as_dvec3() };
        let (core, radius) = match *geometry {
            Geometry::Ball { radius } => (Core::Point, radius),
            Geometry::Box { half_extents } => (sides(half_extents), 0.0),
            Geometry::RoundedBox { half_extents, radius } => (sides(half_extents), radius),
            Geometry::Capsule { radius, half_height } => (Core::Segment { half_height: half_height.into() }, radius),
            Geometry::Cylinder { radius, half_height } => {
                (Core::Cylinder { radius: radius.into(), half_height: half_height.into() }, 0.0)
            }
            Geometry::TaperedCapsule { top_radius: top, bottom_radius: bottom, half_height } => {
                let radius = if top < bottom { top } else { bottom };
                let [top_radius, bottom_radius] = [top, bottom].map(|end| f64::from(end) - f64::from(radius));
                (Core::Cone { bottom_radius, top_radius, half_height: half_height.into() }, radius)
            }
            Geometry::Hull(ref hull) => (Core::Hull(&hull.data), 0.0),
            Geometry::Mesh(_) => return None,
        };
        Some(Self { core, radius: radius.into(), flat: D::AXES == 2 })
    }

    /// The core's furthest point along `direction`, which need not be a unit vector.
    #[inline(always)]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let in_plane = |corner: DVec3| corner.truncate().dot(direction.truncate());
        match self.core {
            Core::Point => DVec3::ZERO,
            Core::Segment { half_height } => DVec3::new(0.0, half_height * sign(direction.y), 0.0),
            Core::Box { half_extents } => half_extents * direction.map(sign),
            Core::Cylinder { radius, half_height } => {
                (polar(direction.with_y(0.0), DVec3::X).1 * radius).with_y(half_height * sign(direction.y))
            }
            Core::Cone { bottom_radius, top_radius, half_height } => {
                let (_, unit) = polar(direction, DVec3::Y);
                let is_top = 2.0 * half_height * unit.y > bottom_radius - top_radius;
                let (radius, height) = if is_top { (top_radius, half_height) } else { (bottom_radius, -half_height) };
                unit * radius + DVec3::new(0.0, height, 0.0)
            }
            // A polygon keeps other data in Z.
            Core::Hull(hull) if self.flat => furthest(&hull.corners, in_plane).with_z(0.0),
            Core::Hull(hull) => furthest(&hull.corners, |corner| corner.dot(direction)),
            Core::Facet(corners) if self.flat => furthest(&corners[..2], in_plane),
            Core::Facet(corners) => furthest(corners, |corner| corner.dot(direction)),
        }
    }

    /// The least and the greatest corner of the tightest aligned box around it.
    pub fn bounds(&self, frame: &Frame) -> [DVec3; 2] {
        let reach = |way: DVec3| {
            let local = frame.vector_in(way);
            self.support(local).dot(local) + self.radius
        };
        [-1.0, 1.0].map(|side| frame.origin + DVec3::from(DVec3::AXES.map(|axis| side * reach(side * axis))))
    }

    /// The way from the surface to `point`. Nothing where that takes a search: outside a hull, and right on a facet.
    #[inline]
    pub fn nearest(&self, point: DVec3) -> Option<Gap> {
        let (distance, normal) = match self.core {
            Core::Point => polar(point, DVec3::Y),
            Core::Segment { half_height } => {
                polar(point.with_y(point.y - point.y.clamp(-half_height, half_height)), DVec3::X)
            }
            Core::Box { half_extents } => {
                let past = point.abs() - half_extents;
                let (distance, way) = from_corner(if self.flat { past.with_z(f64::MIN) } else { past });
                (distance, way * point.map(sign))
            }
            Core::Cylinder { radius, half_height } => {
                let (from_axis, aside) = polar(point.with_y(0.0), DVec3::X);
                let (distance, way) =
                    from_corner(DVec3::new(from_axis - radius, point.y.abs() - half_height, f64::MIN));
                (distance, (aside * way.x).with_y(way.y * sign(point.y)))
            }
            Core::Cone { bottom_radius, top_radius, half_height } => {
                // The cone touches both balls, so its normal leans toward the smaller by their difference over
                // their distance.
                let rise = ((bottom_radius - top_radius) / (2.0 * half_height + 1e-30)).clamp(-1.0, 1.0);
                let side = (polar(point.with_y(0.0), DVec3::X).1 * (1.0 - rise * rise).sqrt()).with_y(rise);
                let [bottom, top] = [half_height, -half_height].map(|up| polar(point.with_y(point.y + up), side).1);
                let normal = if bottom.y < rise {
                    bottom
                } else if top.y > rise {
                    top
                } else {
                    side
                };
                (normal.dot(point - self.support(normal)), normal)
            }
            Core::Hull(hull) => {
                let heights = self.planes(hull).map(|(normal, offset)| (normal.dot(point) - offset, normal));
                let (height, normal) = heights.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
                (height <= 0.0).then_some((height, normal))?
            }
            Core::Facet(corners) => {
                let (distance, normal) =
                    polar(-nearest_on_triangle(corners.each_ref().map(|corner| widen(corner) - point)).0, DVec3::ZERO);
                (distance > 1e-9).then_some((distance, normal))?
            }
        };
        let distance = distance - self.radius;
        Some(Gap { distance, normal, point: point - normal * distance })
    }

    /// Each face's outward normal, and its distance from the centroid.
    #[inline]
    fn planes(&self, hull: &'a HullData) -> impl Iterator<Item = (DVec3, f64)> {
        let flat = self.flat;
        self.sides(hull).iter().map(move |side| plane_of(side, flat))
    }

    /// What [`plane_of`] reads.
    #[inline(always)]
    pub(super) fn sides(&self, hull: &'a HullData) -> &'a [[f32; 4]] {
        if self.flat { &hull.corners } else { &hull.planes }
    }
}

#[inline(always)]
pub(super) fn plane_of(side: &[f32; 4], flat: bool) -> (DVec3, f64) {
    let [x, y, z, w] = [side[0].into(), side[1].into(), side[2].into(), side[3].into()];
    if flat { (DVec2::new(z, w).extend(0.0), x * z + y * w) } else { (DVec3::new(x, y, z), w) }
}

/// The signed distance and the normal at a point that is `past` three faces which meet squarely. Y wins a tie.
#[inline]
fn from_corner(past: DVec3) -> (f64, DVec3) {
    let (height, axis) = if past.y >= past.x { (past.y, DVec3::Y) } else { (past.x, DVec3::X) };
    let (height, axis) = if height >= past.z { (height, axis) } else { (past.z, DVec3::Z) };
    if height > 0.0 { polar(past.map(super::not_below_zero), axis) } else { (height, axis) }
}

/// The first of the `corners` that lies highest.
#[inline(always)]
fn furthest(corners: &[[f32; 4]], height_of: impl Fn(DVec3) -> f64) -> DVec3 {
    let (mut best, mut height) = (&corners[0], f64::MIN);
    for corner in corners {
        let candidate = height_of(widen(corner));
        best = select_unpredictable(candidate > height, corner, best);
        height = if candidate > height { candidate } else { height };
    }
    widen(best)
}
