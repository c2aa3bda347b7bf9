//! How large a convex shape looks from afar.

use super::convex::widen;
use super::{Convex, Core};
use crate::lanes::Lanes;
use crate::math::{Size, Three, Vector, disc_segment};
use glam::DVec3;
use std::f32::consts::PI;

impl Convex<'_> {
    /// The area of its shadow along a unit vector, or in 2D the width.
    pub fn shadow(&self, direction: DVec3) -> f64 {
        if self.flat {
            let across = DVec3::Z.cross(direction);
            return across.dot(self.support(across) - self.support(-across)) + 2.0 * self.radius;
        }
        let (narrow, radius) = (direction.as_vec3(), self.radius as f32);
        let apart = |half_height: f64| 2.0 * half_height as f32 * narrow.with_y(0.0).length();
        match self.core {
            Core::Point => two_balls_shadow([radius; 2], 0.0).into(),
            Core::Segment { half_height } => two_balls_shadow([radius; 2], apart(half_height)).into(),
            Core::Cone { bottom_radius, top_radius, half_height } => {
                two_balls_shadow([bottom_radius as f32 + radius, top_radius as f32 + radius], apart(half_height)).into()
            }
            Core::Cylinder { radius, half_height } => {
                cylinder_shadow(radius as f32, narrow.y, apart(half_height)).into()
            }
            Core::Box { half_extents } => {
                box_shadow::<f32, Three>(Vector::lower(half_extents.as_vec3()), Vector::lower(narrow)).into()
            }
            // The faces cover the shadow twice, from the front and from the back.
            Core::Hull(hull) => 0.5 * hull.outlines().map(|face| face_shadow(face, direction)).sum::<f64>(),
            Core::Facet(corners) => face_shadow(corners, direction),
        }
    }
}

fn face_shadow(corners: &[[f32; 4]], direction: DVec3) -> f64 {
    let arm = |corner| widen(corner) - widen(&corners[0]);
    0.5 * corners.windows(2).map(|edge| arm(&edge[0]).cross(arm(&edge[1])).dot(direction)).sum::<f64>().abs()
}

/// That of the hull of two balls whose centres are seen this far `apart`: a sector of each disc, and a trapezium on
/// either side of the line between them.
#[inline(always)]
pub(crate) fn two_balls_shadow<L: Lanes>([a, b]: [L; 2], apart: L) -> L {
    let cos = ((a - b) / (apart + L::splat(1e-30))).within(-L::one(), L::one());
    let (segment, sin) = disc_segment(cos);
    let angle = segment + sin * cos;
    a * a * (L::splat(PI) - angle) + b * b * angle + (a + b) * apart * sin
}

/// `along` is the direction's part along the axis, and the caps' centres are seen this far `apart`.
#[inline(always)]
pub(crate) fn cylinder_shadow<L: Lanes>(radius: L, along: L, apart: L) -> L {
    radius * ((radius * along.abs()).times(PI) + apart + apart)
}

/// Along a unit vector. In 2D it is a width.
#[inline(always)]
pub(crate) fn box_shadow<L: Lanes, S: Size>(half_extents: Vector<L, S>, direction: Vector<L, S>) -> L {
    let mut area = L::zero();
    for axis in 0..S::LEN {
        let mut face = direction[axis].abs();
        for other in 1..S::LEN {
            face = face * half_extents[(axis + other) % S::LEN].times(2.0);
        }
        area = area + face;
    }
    area
}
