//! The wandering of a free spin in 3D.
//!
//! A body keeps its angular momentum as it turns, so if its inertia is uneven its spin changes. The substeps get
//! that change as an acceleration, which makes the turn right to second order. After them the spin is set from the
//! momentum itself, and never to more energy than it had.

use crate::Dim;
use crate::body::in_world;
use crate::lanes::Lanes;
use crate::math::{Angular, Rotation, Symmetric};

/// A slower turn than this many radians in a step wanders too little to matter.
const LEAST_TURN: f32 = 1e-3;

/// The lanes that wander: of those that are `uneven`, the ones that turn.
#[inline(always)]
pub(super) fn wandering<D: Dim, L: Lanes>(uneven: L, spin: Angular<D, L>, step: f32) -> L::Mask {
    (spin.length_squared() * uneven).times(step * step).above(L::splat(LEAST_TURN * LEAST_TURN))
}

/// What each substep adds to the spin.
#[inline(always)]
pub(super) fn gain<D: Dim, L: Lanes>(
    inverse_inertia: &Symmetric<L, D::Spins>,
    spin: Angular<D, L>,
    step: f32,
    substeps: u32,
) -> Angular<D, L> {
    gain_with::<D, L>([&inverse_inertia.inverse_or_zero(), inverse_inertia], spin, step, substeps)
}

/// Euler's equation: I·dω/dt = (I·ω) × ω.
#[inline(always)]
fn gain_with<D: Dim, L: Lanes>(
    [inertia, inverse]: [&Symmetric<L, D::Spins>; 2],
    spin: Angular<D, L>,
    step: f32,
    substeps: u32,
) -> Angular<D, L> {
    let change = inverse.times(inertia.times(spin).cross(spin)) * L::splat(step);
    // The substeps move with 1, 2, ... n times the gain, and their mean must be half of the step's change.
    change.capped(spin.length().times(0.5)) * L::splat(1.0 / (substeps + 1) as f32)
}

/// The spin with which a body keeps its angular momentum from one rotation to the next. The substeps began
/// with the first of the spins, and ended with the second.
#[inline(always)]
pub(super) fn carry_over<D: Dim, L: Lanes>(
    local_inverse: &Symmetric<L, D::Spins>,
    [from, to]: [&Rotation<D, L>; 2],
    [before, after]: [Angular<D, L>; 2],
    step: f32,
    substeps: u32,
) -> Angular<D, L> {
    let inverse = in_world(local_inverse, from);
    let inertia = inverse.inverse_or_zero();
    let spin = after - gain_with::<D, L>([&inertia, &inverse], before, step, substeps) * L::splat(substeps as f32);
    let momentum = inertia.times(spin);
    let next = in_world(local_inverse, to).times(momentum);
    next * (momentum.dot(spin) * momentum.dot(next).inverse_or_zero()).lesser(L::one()).sqrt()
}
