//! The wet part and the shadow of one hull, with its facets in lanes.
//!
//! There are eight running sums at every width, joined in one order, so the result does not depend on the width.

use super::primitives::Wet;
use crate::Dim;
use crate::lanes::{Lanes, MAX_WIDTH, Quad, unroll};
use crate::math::{Linear, Vector};
use crate::shape::Plate;

/// Sums the cones from a point of the plane to each facet's wet part, so the cut itself adds nothing.
#[inline(always)]
pub(super) fn wet_hull<D: Dim, L: Lanes>(shell: &[Plate], normal: Linear<D>, depth: f32) -> Wet<D> {
    let (normal, depth) = (Linear::<D, L>::splat(normal), L::splat(depth));
    let (apex, mut sums) = (normal * depth, [[0.0; 4]; MAX_WIDTH]);
    for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
        let (mut volume, mut moment) = (L::zero(), Linear::<D, L>::zero());
        for plate in shell {
            let (mut corners, mut depths) = ([Linear::<D, L>::zero(); 3], [L::zero(); 3]);
            for corner in 0..D::AXES {
                corners[corner] = plate.corners[corner].load(first);
                depths[corner] = depth - normal.dot(corners[corner]);
            }
            let cone = (corners[0] - apex).dot(plate.areas.load(first));
            let (share, weights) = if D::AXES == 2 { wet_edge(depths) } else { wet_triangle(depths) };
            volume = volume + cone * share;
            for corner in 0..D::AXES {
                moment += corners[corner] * (cone * weights[corner]);
            }
        }
        let axes = D::AXES as f32;
        let moment = (moment + apex * volume) * L::splat(1.0 / (axes * (axes + 1.0)));
        L::to_quads(
            [volume.times(1.0 / axes), moment[0], moment[1], moment[D::AXES - 1]],
            #[inline(always)]
            |lane, quad| sums[first + lane] = quad,
        );
    }
    let [volume, x, y, z] = total(sums, |a: Quad, b: Quad| [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]);
    Wet { volume, moment: Vector::leading([x, y, z]) }
}

/// From the depths of its ends: the wet share of an edge, and the weights of the ends in the sum of that part's own
/// ends, times that share.
#[inline(always)]
fn wet_edge<L: Lanes>([a, b, _]: [L; 3]) -> (L, [L; 3]) {
    let share = (a.greater(L::zero()) + b.greater(L::zero())) / (a.abs() + b.abs() + L::splat(1e-30));
    let (far, a_is_deeper) = (share * share, a.above(b));
    let near = share + share - far;
    (share, [L::select(a_is_deeper, near, far), L::select(a_is_deeper, far, near), L::zero()])
}

/// The same for a triangle. The plane cuts off a tip at one corner, which is either all that is wet or all that is dry.
#[inline(always)]
fn wet_triangle<L: Lanes>([a, b, c]: [L; 3]) -> (L, [L; 3]) {
    let zero = L::zero();
    let tip_is_dry = a.lesser(b).greater(a.greater(b).lesser(c)).positive();
    let (whole, sign) = (L::one().zero_unless(tip_is_dry), L::select(tip_is_dry, -L::one(), L::one()));
    // Only the tip's own corner is now positive, if any is.
    let sides = [a * sign, b * sign, c * sign];
    let height = sides[0].greater(sides[1]).greater(sides[2].greater(zero));
    // How far the tip reaches toward each corner: 1 for its own.
    let mut weights = sides;
    unroll!(for i in [0, 1, 2] {
        weights[i] = height / (height + L::splat(1e-30) - sides[i].lesser(zero));
    });
    let tip = weights[0] * weights[1] * (weights[2] * sign);
    let rest = L::splat(3.0) - (weights[0] + weights[1] + weights[2]);
    unroll!(for i in [0, 1, 2] {
        weights[i] = whole + tip * (weights[i] + rest.zero_unless(sides[i].positive()));
    });
    (whole + tip, weights)
}

/// The facets cover the shadow twice, from the front and from the back.
#[inline(always)]
pub(super) fn hull_shadow<D: Dim, L: Lanes>(shell: &[Plate], direction: Linear<D>) -> f32 {
    let (direction, mut sums) = (Linear::<D, L>::splat(direction), [0.0; MAX_WIDTH]);
    for first in (0..MAX_WIDTH).step_by(L::WIDTH) {
        let mut sum = L::zero();
        for plate in shell {
            sum = sum + direction.dot(plate.areas.load(first)).abs();
        }
        sum.store(&mut sums[first..]);
    }
    0.5 * total(sums, |a, b| a + b)
}

#[inline(always)]
fn total<T: Copy>([a, b, c, d, e, f, g, h]: [T; MAX_WIDTH], add: impl Fn(T, T) -> T) -> T {
    add(add(add(a, e), add(c, g)), add(add(b, f), add(d, h)))
}
