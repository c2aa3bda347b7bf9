//! The wet parts of boxes, balls and discs, exactly and in lanes.
//!
//! Each is about the origin, which lies `depth` below a plane with the unit `normal`.

use crate::Dim;
use crate::lanes::{Lanes, record, unroll};
use crate::math::{Linear, disc_segment};
use std::f32::consts::PI;

record! {
    /// The part of a solid that is below a plane.
    struct Wet {
        /// An area in 2D.
        volume: L,
        /// The volume times its centroid.
        moment: Linear<D, L>,
    }
}

/// The area of the part of a disc that is below a line, and its moment along the line's normal.
#[inline(always)]
pub(super) fn wet_disc<L: Lanes>(radius: L, depth: L) -> (L, L) {
    let ((area, sin), square) = (disc_segment(-depth / (radius + L::splat(1e-15))), radius * radius);
    (square * area, (square * radius).times(-2.0 / 3.0) * (sin * sin * sin))
}

#[inline(always)]
pub(super) fn wet_ball<D: Dim, L: Lanes>(radius: L, normal: Linear<D, L>, depth: L) -> Wet<D, L> {
    let (volume, moment) = if D::AXES == 2 {
        wet_disc(radius, depth)
    } else {
        let draft = (radius + depth).within(L::zero(), radius + radius);
        let rim_squared = draft * (radius + radius - draft);
        ((draft * draft * (radius.times(3.0) - draft)).times(PI / 3.0), (rim_squared * rim_squared).times(-PI / 4.0))
    };
    Wet { volume, moment: normal * moment }
}

/// Scaled and mirrored, the box is the unit cube and its wet part is a x + b y + c z ≤ t, with c the largest.
/// Over each point of the base, that has the height (d⁺ − (d − c)⁺) / c, where d = t − a x − b y.
/// Nothing is a difference divided by a or b, so a box that is nearly level loses no digits.
#[inline(always)]
pub(super) fn wet_box<D: Dim, L: Lanes>(half_extents: Linear<D, L>, normal: Linear<D, L>, depth: L) -> Wet<D, L> {
    let rises = normal.abs().product(half_extents + half_extents);
    let t = (depth + rises.sum().times(0.5)).within(L::zero(), rises.sum());
    let (x, y, z) = (rises[0], rises[1], if D::AXES == 2 { L::zero() } else { rises[D::AXES - 1] });
    let (x_leads, y_beats_z) = (x.above(y.greater(z)), y.above(z));
    let (b, rest) = (y.lesser(z), y.greater(z));
    let (a, c) = (x.lesser(rest), x.greater(rest));

    let tiny = c.times(1e-12);
    let inverses = [L::one() / (a + tiny), L::one() / (b + tiny)];
    let (above, below, scale) = (wedge([a, b], inverses, t), wedge([a, b], inverses, t - c), L::one() / c);
    let share = (above[0] - below[0]) * scale;
    let (along_a, along_b) = ((above[1] - below[1]) * scale, (above[2] - below[2]) * scale);
    let along_c = ((above[3] - below[3]).times(0.5) * scale - below[0]) * scale;

    let along_rest = L::select(x_leads, along_a, along_c);
    let along = [
        L::select(x_leads, along_c, along_a),
        L::select(y_beats_z, along_rest, along_b),
        L::select(y_beats_z, along_b, along_rest),
    ];
    let (mut whole, mut moment) = (L::one(), Linear::<D, L>::zero());
    for axis in 0..D::AXES {
        whole = whole * half_extents[axis].times(2.0);
        moment[axis] = (along[axis].times(2.0) - share) * half_extents[axis] * normal[axis].sign();
    }
    Wet { volume: share * whole, moment: moment * whole }
}

/// The integrals of d, x d, y d and d² over the part of the unit square where d = t − a x − b y is positive.
#[inline(always)]
fn wedge<L: Lanes>([a, b]: [L; 2], [inverse_a, inverse_b]: [L; 2], t: L) -> [L; 4] {
    let (zero, one) = (L::zero(), L::one());
    // Up to `full` that is the square's whole width, and from there to `end` a part of it.
    let (full, end) = (((t - a) * inverse_b).within(zero, one), (t * inverse_b).within(zero, one));
    let drop = b * full;
    let mean = t - (a + drop).times(0.5);
    let mut sums = [
        full * mean,
        full * (mean.times(0.5) - a.times(1.0 / 12.0)),
        full * full * (mean.times(0.5) - drop.times(1.0 / 12.0)),
        full * (mean * mean + (a * a + drop * drop).times(1.0 / 12.0)),
    ];
    // Each integral across x is then at most cubic in y, so Gauss's rule sums it exactly from two lines.
    unroll!(for node in [0, 1] {
        let y = full + (end - full).times([0.211_324_87, 0.788_675_1][node]);
        let width = ((t - b * y) * inverse_a).within(zero, one);
        let line = (a * width * width * (end - full)).times(0.25);
        let third = (line * width).times(1.0 / 3.0);
        sums = [sums[0] + line, sums[1] + third, sums[2] + line * y, sums[3] + third * (a + a)];
    });
    sums
}
