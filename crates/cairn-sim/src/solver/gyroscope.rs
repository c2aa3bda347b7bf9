//! The wandering of a spin in 3D.
//!
//! A body keeps its angular momentum L as it turns, so if its inertia I is uneven its spin changes. The substeps hold
//! the inertia still, and this turns the body after them. With α the middle eigenvalue of I⁻¹, the spin is αL plus a
//! rest. The first part turns the body about L, and commutes with the rest. For a rod, disc or top the rest lies along
//! the body's own axis, so the two turns are exact at any speed. For other bodies they are right to second order.

use crate::Dim;
use crate::lanes::{Lanes, Mask};
use crate::math::{Angular, Rotation, Symmetric, Vector};

/// A slower turn than this many radians in a step wanders too little to matter.
const LEAST_TURN: f32 = 1e-3;

/// The lanes that wander: of those with an α, the ones that turn.
#[inline(always)]
pub(super) fn wandering<D: Dim, L: Lanes>(alpha: L, turn: Angular<D, L>) -> L::Mask {
    alpha.positive() & turn.length_squared().above(L::splat(LEAST_TURN * LEAST_TURN))
}

/// The vector in the frame of `rotation`.
#[inline(always)]
fn within<D: Dim, L: Lanes>(rotation: &Rotation<D, L>, vector: Angular<D, L>) -> Angular<D, L> {
    let twice: Angular<D, L> = vector.cross(rotation.axis + rotation.axis);
    vector + twice * rotation.w + twice.cross(rotation.axis)
}

/// The rotation and spin after the substeps, which made `turn` and took the spin from `before` to `after`.
/// The angular momentum is theirs, and the energy is no more.
#[inline(always)]
pub(super) fn carry_over<D: Dim, L: Lanes>(
    (inverse, alpha): (&Symmetric<L, D::Spins>, L),
    from: &Rotation<D, L>,
    turn: Angular<D, L>,
    [before, after]: [Angular<D, L>; 2],
) -> (Rotation<D, L>, Angular<D, L>) {
    // All is in the body's frame, where the inertia of a thin body loses nothing to rounding.
    let (inertia, turn, spin) = (inverse.inverse_or_zero(), within(from, turn), within(from, after));
    let (action, momentum) = (inertia.times(turn), inertia.times(spin));
    let midway = within(&Rotation::<D, L>::by((turn - action * alpha) * L::splat(0.5)), action);
    let rest = Rotation::by(inverse.times(midway) - midway * alpha);
    let mut change = Rotation::<D, L>::by(action * alpha).after(&rest);
    let (energy, mut momentum) = (momentum.dot(spin), within(&change, momentum));

    // What is left of the error would wear a free spin down. A small further turn δ adds 2δ·(ω × L) to L·ω.
    let free = (after - before).length_squared().below(before.length_squared().times(1e-8));
    if free.any() {
        let spin = inverse.times(momentum);
        let slope: Angular<D, L> = spin.cross(momentum);
        // Over the energy first, since the square of the slope may be out of range.
        let slope = slope * energy.inverse_or_zero();
        let lack = L::one() - momentum.dot(spin) * energy.inverse_or_zero();
        let nudge = slope * (lack * (slope.length_squared().times(2.0) + L::splat(1e-6)).inverse_or_zero());
        let nudge = nudge.capped(turn.length_squared().times(0.1).lesser(L::splat(0.05)));
        let nudge = Rotation::<D, L>::by(Vector::select(free, nudge, Vector::zero()));
        (change, momentum) = (change.after(&nudge), within(&nudge, momentum));
    }
    let (to, spin) = (from.after(&change).normalized(), inverse.times(momentum));
    (to, within(&to.inverse(), spin) * (energy * momentum.dot(spin).inverse_or_zero()).lesser(L::one()).sqrt())
}
