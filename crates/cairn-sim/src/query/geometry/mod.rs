//! Exact answers about one or two convex shapes.
//!
//! A step needs many rough answers at once, and has the lanes of the narrow phase for that. A query needs one
//! answer that is right at any angle and distance, so this works on one pair at a time, in `f64` and in the frame
//! of the target. It serves both dimensions: in 2D every Z is zero.

mod cast;
mod convex;
mod depth;
mod facet;
mod frame;
mod pair;
mod pierce;
mod shadow;
mod simplex;
mod squarely;

pub(crate) use cast::Cast;
pub(crate) use convex::{Convex, Core};
pub(crate) use facet::{FacetGap, Side, Sight, Standing};
pub(crate) use frame::Frame;
pub(crate) use pair::{Gap, Pair};
pub(crate) use shadow::{box_shadow, cylinder_shadow, two_balls_shadow};

use glam::DVec3;

/// Where a ray or a moving shape meets a target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub distance: f64,
    /// Out of the target. Zero for a ray that starts inside.
    pub normal: DVec3,
    /// On the target. Only a shape's cast sets it.
    pub point: DVec3,
    /// How deep it starts in the target, if it does. 0 for a ray.
    pub depth: Option<f64>,
}

impl Impact {
    pub const INSIDE: Self = Self { depth: Some(0.0), ..Self::of_ray(0.0, DVec3::ZERO) };

    pub const fn of_ray(distance: f64, normal: DVec3) -> Self {
        Self { distance, normal, point: DVec3::ZERO, depth: None }
    }
}

/// The sine of the angle within which a path runs along a surface, for all that `f32` input can tell.
pub(crate) const ALONG: f64 = 1e-6;

/// `value`, or +0 if it is below that.
#[inline]
pub(super) fn not_below_zero(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}
