//! What acts on a rig's free coordinates: motors, friction and limits.

use super::block::Block;
use super::{Parts, RigRow};
use crate::Dim;
use crate::joint::gauge::Coordinates;
use crate::joint::rig::{LEAST_SWING, group_of};
use crate::lanes::{Lanes, set_bits};
use crate::math::{Size, Symmetric, Vector};
use crate::solver::softness::{Softness, Tempo};
use crate::tuning::{FAR, MAX_PUSH_SPEED};

/// One side of a limit, for one pass.
#[derive(Clone, Copy, Default)]
struct Stop<L> {
    /// The fastest that the gap may close.
    allowed: L,
    scale: L,
}

impl<L: Lanes> Stop<L> {
    /// Like a contact's impulse, the total is clamped. Returns the change.
    #[inline(always)]
    fn solve(&self, held: &mut L, response: L, speed: L) -> L {
        let impulse = ((*held - response.inverse_or_zero() * (speed + self.allowed)) * self.scale).greater(L::zero());
        // No speed may reach a limit that is not there, or a lane would depend on whether its neighbours have one.
        let impulse = impulse.zero_unless(self.allowed.below(L::splat(FAR)));
        impulse - std::mem::replace(held, impulse)
    }
}

impl<D: Dim, L: Lanes> RigRow<D, L> {
    #[inline(always)]
    pub(super) fn aim_cone(&mut self) {
        let (limits, least) = (&self.limits, L::splat(LEAST_SWING));
        let swing: Vector<L, D::Tangents> = Vector::leading([self.reading.positions[3], self.reading.positions[4]]);
        let inverse_axes =
            Vector::leading([L::one() / limits.cone[0].greater(least), L::one() / limits.cone[1].greater(least)]);
        // The gap is to the ellipse's tangent where the swing's own direction meets it.
        let direction = swing.direction_or(Vector::unit(0));
        let scaled = direction.product(inverse_axes);
        let outward = scaled.product(inverse_axes).direction_or(direction);
        let gap = (L::one() / scaled.length() - swing.length()) * outward.dot(direction);
        self.cone.gap = L::select(limits.cone[0].positive(), gap, L::splat(FAR));
        (self.cone.normal[3], self.cone.normal[4]) = (-outward[0], -outward[1]);
    }

    #[inline(always)]
    fn stop(&self, [gap, earlier_gap]: [L; 2], fastest_push: f32, tempo: &Tempo, push: bool) -> Stop<L> {
        let (spring, hard) = (Softness::of_springs(self.limits.spring, tempo), tempo.joint.splat::<L>());
        let sprung = self.limits.spring[0].positive();
        let gap = L::select(sprung, earlier_gap, gap);
        let (pushing, scale) =
            if push { ((gap * hard.rate).greater(L::splat(-fastest_push)), hard.scale) } else { (L::zero(), L::one()) };
        let open = gap.positive();
        Stop {
            allowed: L::select(open, gap.times(tempo.substep_rate), L::select(sprung, gap * spring.rate, pushing)),
            scale: L::select(sprung, spring.scale, L::select(open, L::one(), scale)),
        }
    }

    /// Limits come last, so that they have the last word.
    #[inline(always)]
    pub(super) fn solve_free(&mut self, pending: &mut Coordinates<D, L>, tempo: &Tempo, push: bool) {
        let Parts { limited, cone, drives, .. } = self.parts;
        let mut rim = Stop { allowed: L::zero(), scale: L::zero() };
        let mut stops = Coordinates::<D, [Stop<L>; 2]>::filled([rim; 2]);
        // A speed motor stops at a hard limit. Otherwise one of unlimited force would wear the limit down.
        let (mut speed_goals, hard) = (self.drives.goals, !self.limits.spring[0].positive());
        for i in set_bits(limited) {
            let (now, earlier) = (self.reading.positions[i], self.earlier[i]);
            let (low, high) = (self.limits.ends[0][i], self.limits.ends[1][i]);
            let fastest_push = if i < D::AXES { MAX_PUSH_SPEED * tempo.unit } else { MAX_PUSH_SPEED };
            stops[i][0] = self.stop([now - low, earlier - low], fastest_push, tempo, push);
            stops[i][1] = self.stop([high - now, high - earlier], fastest_push, tempo, push);
            speed_goals[i] =
                L::select(hard, speed_goals[i].within(-stops[i][0].allowed, stops[i][1].allowed), speed_goals[i]);
        }
        if D::AXES == 3 && cone {
            rim = self.stop([self.cone.gap, self.cone.earlier_gap], MAX_PUSH_SPEED, tempo, push);
            let excess = (speed_goals.dot(self.cone.normal) + rim.allowed).lesser(L::zero());
            speed_goals -= self.cone.normal * excess.zero_unless(hard);
        }

        // Friction first, so that a strong motor reaches its goal.
        for part in [1, 0] {
            if drives[part][0] {
                self.drive(part, 0, self.linear_mass, speed_goals, pending, tempo);
            }
            if drives[part][1] {
                self.drive(part, 1, self.angular_mass, speed_goals, pending, tempo);
            }
        }

        let Block { matrix, free, .. } = &self.block;
        for i in set_bits(limited) {
            let (response, held) = (matrix[i][i] * free[i], &mut self.held.limits);
            let up = stops[i][0].solve(&mut held[0][i], response, pending[i]);
            let down = stops[i][1].solve(&mut held[1][i], response, -(pending[i] + response * up));
            *pending += matrix[i] * (up - down);
        }
        if D::AXES == 3 && cone {
            let normal = self.cone.normal.product(*free);
            let column = matrix[3] * normal[3] + matrix[4] * normal[4];
            *pending += column * rim.solve(&mut self.held.cone, column.dot(normal), pending.dot(normal));
        }
        if !push && (drives[0][0] || drives[0][1]) {
            self.note_headway(pending.product(self.block.free));
        }
    }

    /// Solves the motor (part 0) or the friction of one group. The bound is on the size of the whole impulse.
    #[inline(always)]
    fn drive<S: Size>(
        &mut self,
        part: usize,
        group: usize,
        mass: Symmetric<L, S>,
        speed_goals: Coordinates<D, L>,
        pending: &mut Coordinates<D, L>,
        tempo: &Tempo,
    ) {
        let (first, held) = (group_of::<D>(group).start, &mut self.held.drives[part]);
        let spring = if part == 0 { self.drives.springs[group] } else { [L::zero(); 2] };
        let Softness { rate, scale } = Softness::of_springs(spring, tempo);
        let (mut old, mut excess) = (Vector::<L, S>::zero(), Vector::<L, S>::zero());
        for axis in 0..S::LEN {
            let i = first + axis;
            let speed_goal = if part == 0 { speed_goals[i] } else { L::zero() };
            let goal = L::select(spring[0].positive(), (self.drives.goals[i] - self.earlier[i]) * rate, speed_goal);
            (old[axis], excess[axis]) = (held[i], pending[i] - goal);
        }
        let new = ((old - mass.times(excess)) * scale).capped(self.drives.strengths[part][group].times(tempo.substep));
        for axis in 0..S::LEN {
            held[first + axis] = new[axis];
            *pending += self.block.matrix[first + axis] * (new[axis] - old[axis]);
        }
    }

    /// A motor that reaches a tenth of its speed is running, however slow that is. One that does not has stalled.
    #[inline(always)]
    fn note_headway(&mut self, speeds: Coordinates<D, L>) {
        let mut running = L::mask(false);
        for i in 0..D::FREEDOMS {
            let (goal, sprung) = (self.drives.goals[i], self.drives.springs[usize::from(i >= D::AXES)][0].positive());
            running = running | (!sprung & (speeds[i] * goal).above((goal * goal).times(0.1)));
        }
        self.progress.running = L::one().zero_unless(running);
    }
}
