//! Balls and capsules against each other.

use super::Axis;
use super::convex::Convex;
use super::manifold::Candidates;
use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Vector, closest_between, closest_on};

#[inline(always)]
pub(super) fn separate<D: Dim, L: Lanes>(a: &Convex<D, L>, b: &Convex<D, L>) -> Axis<D, L> {
    let witnesses = closest_between(a.segment(), b.segment());
    let apart = witnesses[1] - witnesses[0];
    // Cores that cross have no direction between them. They part soonest across both.
    let across = if D::AXES == 2 { a.basis[0] } else { a.basis[1].cross(b.basis[1]).direction_or(a.basis[0]) };
    let across = across * (b.center - a.center).dot(across).sign();
    let crossing = apart.length().below((a.radius + b.radius).times(1e-4));
    let normal = Vector::select(crossing, across, apart.direction_or(across));
    Axis { normal, separation: apart.dot(normal), witnesses, witnessed: L::mask(true) }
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
