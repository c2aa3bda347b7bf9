//! Closest points on line segments, which may have no length.

use super::{Size, Vector};
use crate::lanes::Lanes;

#[inline(always)]
pub(crate) fn closest_on<L: Lanes, S: Size>([start, end]: [Vector<L, S>; 2], point: Vector<L, S>) -> Vector<L, S> {
    let along = end - start;
    start + along * ((point - start).dot(along) * along.length_squared().inverse_or_zero()).within(L::zero(), L::one())
}

/// A point on each segment, no further apart than any other two.
///
/// Start from the closest point of `a`'s line, clamped. The squared distance is convex, so projecting that
/// point on `b` and back on `a` reaches the minimum, from any start if the lines are parallel.
#[inline(always)]
pub(crate) fn closest_between<L: Lanes, S: Size>(a: [Vector<L, S>; 2], b: [Vector<L, S>; 2]) -> [Vector<L, S>; 2] {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a - along_b * (along_a.dot(along_b) * along_b.length_squared().inverse_or_zero());
    let share = (b[0] - a[0]).dot(across) * across.length_squared().inverse_or_zero();
    let on_b = closest_on(b, a[0] + along_a * share.within(L::zero(), L::one()));
    [closest_on(a, on_b), on_b]
}
