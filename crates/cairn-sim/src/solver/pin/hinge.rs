//! The limits of a 2D pin.

use crate::Dim;
use crate::joint::{Hinge, HingeState};
use crate::lanes::{Lanes, unroll};
use crate::math::{Angular, Rotation, Vector};
use crate::solver::ends::{Ends, Twists};
use crate::solver::softness::Tempo;
use crate::tuning::FAR;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct HingeRow<L: Lanes> {
    angle: L,
    impulses: [L; 2],
    /// Of all substeps so far.
    total: L,
    start_angle: L,
    limits: [L; 2],
    /// Per unit of an arc of one metre's radius. Measured so, a limit pushes back as fast in any units.
    mass: L,
}

impl<L: Lanes> HingeRow<L> {
    #[inline(always)]
    pub fn new<D: Dim>(hinge: &Hinge<D, L>, rotations: [Rotation<D, L>; 2], ends: &Ends<D, L>, tempo: &Tempo) -> Self {
        let angle = rotations[0].inverse().after(&rotations[1]).after(&hinge.offset).twist_near(hinge.state.angle);
        let [a, b] = &ends.response;
        Self {
            angle,
            impulses: [hinge.state.torques[0].times(tempo.substep), hinge.state.torques[1].times(tempo.substep)],
            total: L::zero(),
            start_angle: angle,
            limits: hinge.limits,
            mass: (a.inverse_inertia[[0, 0]] + b.inverse_inertia[[0, 0]]).times(tempo.unit).inverse_or_zero(),
        }
    }

    /// `apart` is how much further the second body has turned than the first since the step began.
    #[inline(always)]
    pub fn follow(&mut self, apart: L) {
        self.angle = self.start_angle + apart;
    }

    /// The angular impulse that the hinge holds.
    #[inline(always)]
    pub fn torque<D: Dim>(&self) -> Angular<D, L> {
        Vector::filled(self.impulses[0] - self.impulses[1])
    }

    #[inline(always)]
    pub fn solve<D: Dim, const PUSH: bool>(&mut self, ends: &Ends<D, L>, tempo: &Tempo, velocities: &mut Twists<D, L>) {
        let softness = tempo.joint.splat::<L>();
        unroll!(for end in [0, 1] {
            let sign = if end == 0 { 1.0 } else { -1.0 };
            let gap = (self.angle - self.limits[end]).times(sign * tempo.unit);
            let speed = (velocities[1].angular[0] - velocities[0].angular[0]).times(sign * tempo.unit);
            let held = &mut self.impulses[end];
            let impulse = softness.one_sided::<PUSH>(tempo, *held, self.mass, gap, speed);
            ends.turn(velocities, [Vector::filled((impulse - std::mem::replace(held, impulse)).times(sign)); 2]);
        });
        if !PUSH {
            self.total = self.total + (self.impulses[0] - self.impulses[1]);
        }
    }

    #[inline(always)]
    pub fn state<D: Dim>(&self, tempo: &Tempo) -> HingeState<D, L> {
        let [low, high] = self.impulses;
        HingeState {
            // A pin without limits keeps no angle, whatever shares its row.
            angle: self.angle.zero_unless(self.limits[1].below(L::splat(FAR))).snapped(),
            torques: [low.times(tempo.substep_rate).snapped(), high.times(tempo.substep_rate).snapped()],
            load: Vector::filled(self.total.times(1.0 / tempo.step).snapped()),
        }
    }
}
