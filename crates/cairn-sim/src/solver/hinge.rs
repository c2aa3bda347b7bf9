//! The angular part of a revolute joint: its limits, and in 3D the two rows that keep its axes together.

use super::rows::{Ends, Twists};
use super::softness::Tempo;
use crate::Dim;
use crate::joint::{Hinge, HingeState};
use crate::lanes::{Lanes, unroll};
use crate::math::{Angular, Flat, PerTangent, Rotation, Symmetric, Vector, cross};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct HingeRow<D: Dim, L: Lanes> {
    state: HingeState<D, L>,
    start_angle: L,
    limits: [L; 2],
    mass: L,
    enabled: L,
    // The rest is for 3D.
    axis: Angular<D, L>,
    swing_axes: PerTangent<D, Angular<D, L>>,
    swing_error: Flat<D, L>,
    swing_mass: Symmetric<L, D::Tangents>,
    /// In the world, when the step began.
    start_frames: [Rotation<D, L>; 2],
}

impl<D: Dim, L: Lanes> HingeRow<D, L> {
    #[inline(always)]
    pub fn prepare(&mut self, hinge: &Hinge<D, L>, rotations: [Rotation<D, L>; 2], ends: &Ends<D, L>) {
        let frames = [rotations[0].after(&hinge.frames[0]), rotations[1].after(&hinge.frames[1])];
        // A joint without a hinge keeps its angle, whatever shares its row.
        let angle = frames[0].inverse().after(&frames[1]).twist_near(hinge.state.angle) * hinge.enabled;
        self.state = HingeState { angle, ..hinge.state };
        (self.start_angle, self.limits, self.enabled) = (angle, hinge.limits, hinge.enabled);
        if D::AXES == 3 {
            self.start_frames = frames;
        }
        self.aim(&frames, ends);
    }

    #[inline(always)]
    fn axis(&self) -> Angular<D, L> {
        if D::AXES == 2 { Vector::unit(0) } else { self.axis }
    }

    #[inline(always)]
    fn aim(&mut self, frames: &[Rotation<D, L>; 2], ends: &Ends<D, L>) {
        let inertia = ends.response[0].inverse_inertia.plus(ends.response[1].inverse_inertia);
        if D::AXES == 3 {
            let (own, other) = (frames[0].basis(), frames[1].basis()[2]);
            (self.axis, self.swing_axes) = (own[2].resized(), Vector::leading([own[0].resized(), own[1].resized()]));
            self.swing_error = self.swing_axes.resolve(cross::<D, L>(own[2], other));
            self.swing_mass = inertia.seen_along(&self.swing_axes).inverse_or_zero().scaled(self.enabled);
        }
        self.mass = self.axis().dot(inertia.times(self.axis())).inverse_or_zero();
    }

    /// `turns` are the bodies' since the step began, and `apart` the difference of their rotation vectors.
    #[inline(always)]
    pub fn follow(&mut self, turns: &[Rotation<D, L>; 2], apart: Angular<D, L>, ends: &Ends<D, L>) {
        if D::AXES == 2 {
            self.state.angle = self.start_angle + apart[0];
            return;
        }
        let frames = [turns[0].after(&self.start_frames[0]), turns[1].after(&self.start_frames[1])];
        self.state.angle = frames[0].inverse().after(&frames[1]).twist_near(self.state.angle);
        self.aim(&frames, ends);
    }

    /// The angular impulse that the hinge holds.
    #[inline(always)]
    pub fn torque(&self) -> Angular<D, L> {
        let limits = self.axis() * (self.state.limit_impulses[0] - self.state.limit_impulses[1]);
        if D::AXES == 2 { limits } else { limits + self.swing_axes.combine(self.state.swing_impulse) }
    }

    #[inline(always)]
    pub fn solve<const PUSH: bool>(&mut self, ends: &Ends<D, L>, tempo: &Tempo, velocities: &mut Twists<D, L>) {
        let (softness, axis) = (tempo.joint.splat::<L>(), self.axis());
        unroll!(for end in [0, 1] {
            let sign = if end == 0 { 1.0 } else { -1.0 };
            let gap = (self.state.angle - self.limits[end]).times(sign);
            let speed = (velocities[1].angular - velocities[0].angular).dot(axis).times(sign);
            let held = &mut self.state.limit_impulses[end];
            let impulse = softness.one_sided::<PUSH>(tempo, *held, self.mass, gap, speed);
            ends.turn(velocities, [axis * (impulse - std::mem::replace(held, impulse)).times(sign); 2]);
        });
        if D::AXES == 3 {
            let speed = self.swing_axes.resolve(velocities[1].angular - velocities[0].angular);
            let held = &mut self.state.swing_impulse;
            let impulse = softness.two_sided::<PUSH, _>(*held, &self.swing_mass, self.swing_error, speed);
            ends.turn(velocities, [self.swing_axes.combine(impulse - std::mem::replace(held, impulse)); 2]);
        }
    }

    #[inline(always)]
    pub fn state(&self) -> HingeState<D, L> {
        let HingeState { angle, limit_impulses: [low, high], swing_impulse } = self.state;
        let angle = (angle * self.enabled).snapped();
        HingeState { angle, limit_impulses: [low.snapped(), high.snapped()], swing_impulse: swing_impulse.snapped() }
    }
}
