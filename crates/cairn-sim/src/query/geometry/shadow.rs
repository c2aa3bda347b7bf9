//! How large a convex shape looks from afar.

use super::convex::widen;
use super::{Convex, Core};
use glam::DVec3;
use std::f64::consts::PI;

impl Convex<'_> {
    /// The area of its shadow along a unit vector, or in 2D the width.
    pub fn shadow(&self, direction: DVec3) -> f64 {
        if self.flat {
            let across = DVec3::Z.cross(direction);
            return across.dot(self.support(across) - self.support(-across)) + 2.0 * self.radius;
        }
        let sideways = direction.with_y(0.0).length();
        match self.core {
            Core::Point => two_discs([self.radius; 2], 0.0),
            Core::Segment { half_height } => two_discs([self.radius; 2], 2.0 * half_height * sideways),
            Core::Cone { bottom_radius, top_radius, half_height } => {
                two_discs([bottom_radius + self.radius, top_radius + self.radius], 2.0 * half_height * sideways)
            }
            Core::Cylinder { radius, half_height } => {
                PI * radius * radius * direction.y.abs() + 4.0 * radius * half_height * sideways
            }
            Core::Box { half_extents: DVec3 { x, y, z } } => 4.0 * direction.abs().dot(DVec3::new(y * z, z * x, x * y)),
            // The faces cover the shadow twice, from the front and from the back.
            Core::Hull(hull) => {
                let faces =
                    hull.faces.iter().map(|&[start, count]| &hull.face_corners[start as usize..][..count as usize]);
                0.5 * faces.map(|face| face_shadow(face, direction)).sum::<f64>()
            }
            Core::Facet(corners) => face_shadow(corners, direction),
        }
    }
}

fn face_shadow(corners: &[[f32; 4]], direction: DVec3) -> f64 {
    let arm = |corner| widen(corner) - widen(&corners[0]);
    0.5 * corners.windows(2).map(|edge| arm(&edge[0]).cross(arm(&edge[1])).dot(direction)).sum::<f64>().abs()
}

/// The area of the hull of two discs: a sector of each, and a trapezium on either side of the line between them.
fn two_discs([a, b]: [f64; 2], apart: f64) -> f64 {
    let lean = ((a - b) / (apart + 1e-30)).clamp(-1.0, 1.0);
    let angle = libm::acos(lean);
    a * a * (PI - angle) + b * b * angle + (a + b) * apart * (1.0 - lean * lean).sqrt()
}
