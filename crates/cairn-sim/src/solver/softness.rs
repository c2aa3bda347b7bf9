//! Constraints as damped springs (Erin Catto, "Soft Constraints", 2011).
//!
//! Integrating a spring of angular frequency ω and damping ratio ζ implicitly over a substep h gives, with
//! a = 2ζ + hω and s = hωa / (1 + hωa):
//! new impulse = s × (old impulse − mass × (speed + error × ω / a)).

use crate::lanes::Lanes;
use crate::math::{Size, Symmetric, Vector};
use crate::tuning::{
    CAREFUL_SWEEP_SPEEDS, CONTACT_SPRING, GROUND_SPRING, JOINT_SPRING, MAX_PUSH_SPEED, SWEEP_SPEEDS, Spring,
};
use crate::{Dim, Settings};
use std::f32::consts::TAU;

#[derive(Clone, Copy, Default)]
pub(super) struct Softness<L> {
    /// ω / a.
    pub rate: L,
    /// s.
    pub scale: L,
}

impl Softness<f32> {
    fn new(spring: Spring, substep: f32) -> Self {
        let turn = TAU * spring.rate_share;
        let a = 2.0 * spring.damping_ratio + turn;
        Self { rate: turn / substep / a, scale: turn * a / (1.0 + turn * a) }
    }

    #[inline(always)]
    pub fn splat<L: Lanes>(self) -> Softness<L> {
        Softness { rate: L::splat(self.rate), scale: L::splat(self.scale) }
    }
}

impl<L: Lanes> Softness<L> {
    /// Of the springs that a game sets, in hertz. A frequency of 0 gives a rigid constraint on the speed alone.
    #[inline(always)]
    pub fn of_springs([frequency, damping_ratio]: [L; 2], tempo: &Tempo) -> Self {
        let turn = frequency.times(TAU * tempo.substep);
        let a = damping_ratio.times(2.0) + turn;
        let scale = L::select(frequency.positive(), turn * a / (L::one() + turn * a), L::one());
        Self { rate: frequency.times(TAU) * a.inverse_or_zero(), scale }
    }

    /// The new total impulse of a constraint that pushes but never pulls. The total is clamped, not the
    /// increment, so a later pass can take back an overshoot. An open gap may close within the substep, and no more.
    #[inline(always)]
    pub fn one_sided<const PUSH: bool>(&self, tempo: &Tempo, old: L, mass: L, gap: L, speed: L) -> L {
        let closing = gap.times(tempo.substep_rate);
        if PUSH {
            let open = gap.positive();
            let bias = L::select(open, closing, (gap * self.rate).greater(L::splat(-tempo.max_push_speed)));
            let scale = L::select(open, L::one(), self.scale);
            // Grouped so that `speed`, which arrives last, is needed last.
            ((old - mass * bias) * scale - (mass * scale) * speed).greater(L::zero())
        } else {
            ((old - mass * closing.greater(L::zero())) - mass * speed).greater(L::zero())
        }
    }

    /// The new total impulse of a constraint that holds `error` at zero.
    #[inline(always)]
    pub fn two_sided<const PUSH: bool, S: Size>(
        &self,
        old: Vector<L, S>,
        mass: &Symmetric<L, S>,
        error: Vector<L, S>,
        speed: Vector<L, S>,
    ) -> Vector<L, S> {
        if PUSH { (old - mass.times(speed + error * self.rate)) * self.scale } else { old - mass.times(speed) }
    }
}

/// What follows from the length of a substep.
pub(super) struct Tempo {
    /// Units per metre.
    pub unit: f32,
    max_push_speed: f32,
    pub bounce_speed: f32,
    pub upset_speed: f32,
    pub settled_speed: f32,
    pub substeps: u32,
    /// The length of a substep over the usual one.
    pub shortening: f32,
    pub step: f32,
    pub substep: f32,
    pub substep_rate: f32,
    pub contact: Softness<f32>,
    pub ground: Softness<f32>,
    pub joint: Softness<f32>,
}

impl Tempo {
    pub fn new<D: Dim>(settings: &Settings<D>, substeps: u32) -> Self {
        let substep = settings.fixed_timestep / substeps as f32;
        let [contact, ground, joint] = [CONTACT_SPRING, GROUND_SPRING, JOINT_SPRING].map(|s| Softness::new(s, substep));
        let (unit, shortening) = (settings.units_per_meter, settings.substeps as f32 / substeps as f32);
        let [upset_speed, settled_speed] =
            if substeps > settings.substeps { CAREFUL_SWEEP_SPEEDS } else { SWEEP_SPEEDS };
        Self {
            unit,
            upset_speed: upset_speed * unit,
            settled_speed: settled_speed * unit,
            max_push_speed: MAX_PUSH_SPEED * unit,
            bounce_speed: settings.bounce_speed,
            substeps,
            shortening,
            step: settings.fixed_timestep,
            substep,
            substep_rate: 1.0 / substep,
            contact,
            ground,
            joint,
        }
    }
}
