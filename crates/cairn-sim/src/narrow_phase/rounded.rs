//! Balls and capsules against each other.

use super::Axis;
use super::convex::Convex;
use super::manifold::Candidates;
use crate::Dim;
use crate::lanes::{Lanes, Mask};
use crate::math::{Vector, closest_between, closest_on};
use crate::tuning::FAR;

#[inline(always)]
pub(super) fn separate<D: Dim, L: Lanes>(a: &Convex<D, L>, b: &Convex<D, L>) -> Axis<D, L> {
    let witnesses = closest_between(a.segment(), b.segment());
    let apart = witnesses[1] - witnesses[0];
    let distance = apart.length();
    let mut axis =
        Axis { normal: apart * (L::one() / distance), separation: distance, witnesses, witnessed: L::mask(true) };
    let crossing = distance.below((a.radius + b.radius).times(1e-2));
    if crossing.any() {
        // Rounding decides the direction between cores that all but cross. They part soonest sideways to one, or in
        // 3D to both.
        let across = if D::AXES == 2 { b.basis[0] } else { a.basis[1].cross(b.basis[1]).direction_or(a.basis[0]) };
        axis.separation = L::select(crossing, L::splat(-FAR), distance);
        for normal in [across, if D::AXES == 2 { a.basis[0] } else { across }, apart.direction_or(across)] {
            let normal = normal * (b.center - a.center).dot(normal).sign();
            let separation = (b.support(&[], -normal) - a.support(&[], normal)).dot(normal);
            let better = crossing & separation.above(axis.separation);
            axis.normal = Vector::select(better, normal, axis.normal);
            axis.separation = L::select(better, separation, axis.separation);
        }
        axis.witnesses[0] = Vector::select(crossing, witnesses[1] - axis.normal * axis.separation, witnesses[0]);
    }
    axis
}

/// Capsules that lie side by side also touch where their overlap ends.
#[inline(always)]
pub(super) fn add_ends<D: Dim, L: Lanes>(a: &Convex<D, L>, b: &Convex<D, L>, candidates: &mut Candidates<D, L>) {
    for end in b.segment() {
        let on_a = closest_on(a.segment(), end);
        let on_b = closest_on(b.segment(), on_a);
        let distance = (on_b - on_a).length();
        let aligned = (on_b - on_a).dot(candidates.normal).above(distance.times(0.99));
        candidates.add_point(on_b, distance, aligned);
    }
}
