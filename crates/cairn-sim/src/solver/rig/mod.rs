//! Solves every joint but a pin.
//!
//! A pass projects the bodies' velocities onto the joint's coordinates, solves the locks, motors, friction and limits
//! there (see [`Block`]), and applies one impulse. A part that no lane has is skipped.

mod block;
mod free;

use super::Solver;
use super::bodies::Bodies;
use super::ends::{Ends, Twists};
use super::rows::Ties;
use super::softness::{Softness, Tempo};
use crate::Dim;
use crate::body::Pose;
use crate::joint::gauge::{Coordinates, Gauge, Jacobian, Mounts, Progress, Reading, Wrench, speed_of};
use crate::joint::rig::{Drives, Held, Limits, Locks};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, gather, lanes_of, prefetch, unroll};
use crate::math::{Rotation, Symmetric, Twist, Vector, cross};
use crate::tuning::FAR;
use block::{Block, Matrix};

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct RigRow<D: Dim, L: Lanes> {
    ids: [u32; MAX_WIDTH],
    parts: Parts,
    ends: Ends<D, L>,
    mounts: Mounts<D, L>,
    locks: Locks<D, L>,
    limits: Limits<D, L>,
    drives: Drives<D, L>,
    held: Held<D, L>,
    progress: Progress<D, L>,
    /// When the step began.
    start: [Pose<D, L>; 2],
    /// From then to the last reading.
    moved: Twists<D, L>,
    reading: Reading<D, L>,
    /// The positions when the substep began. A spring is integrated from those in both passes.
    earlier: Coordinates<D, L>,
    cone: Cone<D, L>,
    block: Block<D, L>,
    linear_mass: Symmetric<L, D::Axes>,
    angular_mass: Symmetric<L, D::Spins>,
    /// All that the joints hold, along the present Jacobians.
    impulse: Jacobian<D, L>,
    /// The bodies' warm start repeats the impulses along the Jacobians that they were applied with.
    /// This makes up the difference to the present ones.
    correction: Jacobian<D, L>,
}

/// What some lane of a row has. The numbers have a bit for each coordinate.
#[derive(Clone, Copy, Default)]
struct Parts {
    used: u32,
    limited: u32,
    cone: bool,
    /// Motors and then friction, by group.
    drives: [[bool; 2]; 2],
}

/// The limit on the two swings together.
#[derive(Clone, Copy, Default)]
struct Cone<D: Dim, L: Lanes> {
    /// Of unit length, and pointing inward.
    normal: Coordinates<D, L>,
    gap: L,
    earlier_gap: L,
}

/// Adds what an impulse gives to `velocities`. Unlike a contact's, its linear part may differ between the bodies.
#[inline(always)]
fn apply<D: Dim, L: Lanes>(ends: &Ends<D, L>, velocities: &mut Twists<D, L>, [a, b]: Jacobian<D, L>) {
    let mut first = *velocities;
    ends.apply(&mut first, a.linear, [a.angular, b.angular]);
    ends.apply(velocities, b.linear, [a.angular, b.angular]);
    velocities[0] = first[0];
}

impl<D: Dim, L: Lanes> Held<D, L> {
    #[inline(always)]
    fn scaled(&self, factor: f32) -> Self {
        let (mut held, factor) = (*self, L::splat(factor));
        (held.locks, held.cone) = ((held.locks * factor).snapped(), (held.cone * factor).snapped());
        for part in 0..2 {
            held.drives[part] = (held.drives[part] * factor).snapped();
            held.limits[part] = (held.limits[part] * factor).snapped();
        }
        held
    }
}

impl<D: Dim, L: Lanes> RigRow<D, L> {
    /// Reads the joints, and applies the impulses that they ended the last step with.
    #[inline(always)]
    pub fn prepare(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, ties: &Ties, spare: u32) {
        self.ids = ties.ids;
        let joints = lanes_of::<L, _>(|lane| &solver.joints[self.ids[lane] as usize]);
        let rigs = lanes_of::<L, _>(|lane| joints[lane].rig());
        // All at once, so that the gathers below do not wait for memory one by one.
        rigs[..L::WIDTH].iter().for_each(|&rig| prefetch(rig));
        self.ends.set(bodies, ties, spare);
        for side in 0..2 {
            self.start[side] = gather::<L, _>(|lane| solver.pose(joints[lane].bodies[side]));
        }
        self.mounts = gather::<L, _>(|lane| &rigs[lane].mounts);
        for side in 0..2 {
            let inverse_inertia = &mut self.ends.response[side].inverse_inertia;
            *inverse_inertia = inverse_inertia.scaled(self.mounts.agility[side]);
        }
        self.locks = gather::<L, _>(|lane| &rigs[lane].locks);
        self.limits = gather::<L, _>(|lane| &rigs[lane].limits);
        self.drives = gather::<L, _>(|lane| &rigs[lane].drives);
        self.held = gather::<L, _>(|lane| &rigs[lane].held).scaled(tempo.substep);
        let nothing = Wrench { linear: Vector::zero(), angular: Vector::zero() };
        self.progress = Progress { load: nothing, running: L::zero(), ..gather::<L, _>(|lane| &rigs[lane].progress) };
        (self.moved, self.correction) = ([Twist::new(Vector::zero(), Vector::zero()); 2], [nothing; 2]);
        // Rows in which no lane twists leave the angle alone.
        self.progress.angle = self.progress.angle.zero_unless(self.mounts.twists.positive());
        self.find_parts();
        self.aim(solver);

        let mut velocities = self.ends.load(bodies.velocity);
        self.impulse = self.reading.combine(self.held.locks + self.free_impulses(), D::FREEDOMS);
        apply(&self.ends, &mut velocities, self.impulse);
        self.ends.store(bodies, &velocities);
    }

    #[inline(always)]
    fn find_parts(&mut self) {
        let Self { locks, limits, drives, .. } = self;
        let mut parts = Parts { cone: D::AXES == 3 && limits.cone[0].positive().any(), ..Parts::default() };
        for i in 0..D::FREEDOMS {
            let nearer = limits.ends[0][i].abs().lesser(limits.ends[1][i].abs());
            parts.used |= u32::from((locks.locked[i] + locks.free[i]).positive().any()) << i;
            parts.limited |= u32::from(nearer.below(L::splat(FAR)).any()) << i;
        }
        for part in 0..2 {
            parts.drives[part] =
                [drives.strengths[part][0].positive().any(), drives.strengths[part][1].positive().any()];
        }
        self.parts = parts;
    }

    /// Measures the joints where their bodies now are. It enters the lanes anew, so that it is compiled only once.
    #[inline(never)]
    fn aim(&mut self, solver: &Solver<D>) {
        L::enter(
            #[inline(always)]
            || {
                let (mut poses, ids) = (self.start, self.ids);
                for side in 0..2 {
                    let (Pose { position, rotation }, moved) = (self.start[side], self.moved[side]);
                    let rotation = Rotation::by(moved.angular).after(&rotation);
                    poses[side] = Pose { position: position.moved(moved.linear), rotation };
                }
                let curve = |lane: usize| solver.joints[ids[lane] as usize].def.path.as_ref();
                self.reading.take(&self.mounts, &poses, self.parts.used >> D::AXES != 0, &mut self.progress, &curve);
                if D::AXES == 3 && self.parts.cone {
                    self.aim_cone();
                }
                if self.parts.used == 1 { self.weigh(1) } else { self.weigh(D::FREEDOMS) }
            },
        );
    }

    #[inline(always)]
    fn weigh(&mut self, count: usize) {
        let Self { block, reading, locks, parts, ends, .. } = self;
        let (used, mut matrix) = (locks.locked + locks.free, Matrix::<D, L>::filled(Vector::zero()));
        unroll!(for i in [0, 1, 2] {
            if i < count.min(D::AXES) {
                let mut response = [Twist::new(Vector::zero(), Vector::zero()); 2];
                apply(ends, &mut response, reading.jacobians[i]);
                let speeds = reading.speeds(&response, count);
                for j in i..count {
                    matrix[i][j] = speeds[j] * (used[i] * used[j]);
                }
            }
        });
        let turning = ends.response[0].inverse_inertia.plus(ends.response[1].inverse_inertia).seen_along(&reading.axes);
        unroll!(for i in [2, 3, 4, 5] {
            for j in i..if i >= D::AXES { count } else { 0 } {
                matrix[i][j] = turning[[j - D::AXES, i.saturating_sub(D::AXES)]] * (used[i] * used[j]);
            }
        });
        block.sweep(matrix, locks.locked, locks.free, count);
        if parts.drives[0][0] || parts.drives[1][0] {
            self.linear_mass = block.mass(0);
        }
        if parts.drives[0][1] || parts.drives[1][1] {
            self.angular_mass = block.mass(D::AXES);
        }
    }

    /// What the free coordinates hold.
    #[inline(always)]
    fn free_impulses(&self) -> Coordinates<D, L> {
        let Held { drives, limits, cone, .. } = self.held;
        drives[0] + drives[1] + (limits[0] - limits[1]) + self.cone.normal * cone
    }

    /// Follows the bodies to where they have moved.
    #[inline(always)]
    fn follow(&mut self, solver: &Solver<D>, moved: Twists<D, L>, count: usize) {
        let locked_force = self.reading.combine(self.held.locks, count)[1].linear;
        let locked_torque = self.reading.torque(self.held.locks);
        // On a path this is only a guess, which saves searching the curve.
        let travels = self.mounts.is(Gauge::Gear) | self.mounts.is(Gauge::Rack) | self.mounts.is(Gauge::Path);
        if travels.any() {
            let mut since = moved;
            for side in 0..2 {
                since[side].linear -= self.moved[side].linear;
                since[side].angular -= self.moved[side].angular;
            }
            let travel = speed_of(&self.reading.jacobians[0], &since).zero_unless(travels);
            self.progress.travel = self.progress.travel + travel;
        }
        self.moved = moved;
        self.aim(solver);

        // A load keeps its direction in the world, however fast the frame that it is measured in spins.
        for i in 0..count.min(D::AXES) {
            self.carry(i, self.reading.jacobians[i][1].linear.dot(locked_force));
        }
        for i in D::AXES..count {
            self.carry(i, self.reading.axes[i - D::AXES].dot(locked_torque));
        }
        let after = self.reading.combine(self.held.locks + self.free_impulses(), count);
        for side in 0..2 {
            let before = std::mem::replace(&mut self.impulse[side], after[side]);
            self.correction[side] = after[side].plus(before.scaled(-L::one()));
        }
    }

    #[inline(always)]
    fn carry(&mut self, index: usize, impulse: L) {
        let square = (self.locks.square[usize::from(index >= D::AXES)] * self.locks.locked[index]).positive();
        self.held.locks[index] = L::select(square, impulse, self.held.locks[index]);
    }

    /// The pass before the bodies move if `push`, else the one after.
    #[inline(always)]
    pub fn solve(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, push: bool) {
        // Ropes, gears and the like have one coordinate, and a copy of the kernel that leaves out the rest.
        if self.parts.used == 1 {
            self.solve_first(1, solver, bodies, tempo, push);
        } else {
            self.solve_first(D::FREEDOMS, solver, bodies, tempo, push);
        }
    }

    /// No lane has any but the first `count` coordinates.
    #[inline(always)]
    fn solve_first(&mut self, count: usize, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, push: bool) {
        if !push {
            self.follow(solver, self.ends.load(bodies.moved), count);
        }
        let mut velocities = self.ends.load(bodies.velocity);
        if push {
            apply(&self.ends, &mut velocities, self.correction);
            (self.earlier, self.cone.earlier_gap) = (self.reading.positions, self.cone.gap);
        }
        let (speeds, free_before) = (self.reading.speeds(&velocities, count), self.free_impulses());
        let (mut pending, mut free_change) =
            (self.solve_locks(speeds, free_before, tempo, push, count), Vector::zero());
        if self.parts.limited != 0 || self.parts.cone || self.parts.drives != [[false; 2]; 2] {
            let mut changing = pending;
            self.solve_free(&mut changing, tempo, push);
            (pending, free_change) = (changing, self.free_impulses() - free_before);
        }

        let lock_change = -pending.product(self.block.locked);
        self.held.locks += lock_change;
        let change = self.reading.combine(lock_change + free_change, count);
        apply(&self.ends, &mut velocities, change);
        self.ends.store(bodies, &velocities);
        self.impulse = [self.impulse[0].plus(change[0]), self.impulse[1].plus(change[1])];
        if !push {
            let Wrench { linear, angular } = self.impulse[1];
            let angular = angular - cross::<D, L>(self.reading.arms[1], linear);
            // The correction has not acted yet.
            self.progress.load =
                self.progress.load.plus(Wrench { linear: linear - self.correction[1].linear, angular });
        }
    }

    /// Returns the speed of each free coordinate once the locks hold, and minus the impulse that each lock adds.
    /// An impulse on a free coordinate changes both by its column of the block.
    #[inline(always)]
    fn solve_locks(
        &self,
        speeds: Coordinates<D, L>,
        free_impulses: Coordinates<D, L>,
        tempo: &Tempo,
        push: bool,
        count: usize,
    ) -> Coordinates<D, L> {
        let Block { locked, free, .. } = &self.block;
        let rigid = speeds.product(*free) - self.block.times(speeds.product(*locked), count);
        if !push {
            return rigid;
        }
        // The locks give only under their own share of the load. What they hold to balance a limit or motor acts
        // on the whole arm, and would otherwise bend them as if it met the bodies' own small inertia.
        let Softness { rate, scale } = tempo.joint.splat::<L>();
        let (error, give) = ((self.reading.positions - self.locks.rest).product(*locked), L::one() - scale);
        let rest = self.block.times(free_impulses.product(*free) * give - error * (rate * scale), count);
        rigid.product(*free) + (rigid * scale + self.held.locks * give + rest).product(*locked)
    }

    #[inline(always)]
    pub fn finish(&self, solver: &Solver<D>, tempo: &Tempo, count: usize) {
        let Progress { angle, travel, load, running } = self.progress;
        let Wrench { linear, angular } = load.scaled(L::splat(1.0 / tempo.step));
        let load = Wrench { linear: linear.snapped(), angular: angular.snapped() };
        let progress = Progress { angle: angle.snapped(), travel: travel.snapped(), load, running };
        let (id, held) = (|lane: usize| self.ids[lane] as usize, self.held.scaled(tempo.substep_rate));
        solver.joints.scatter_field::<L, _>(count, id, |joint| &mut joint.rig_mut().held, &held);
        solver.joints.scatter_field::<L, _>(count, id, |joint| &mut joint.rig_mut().progress, &progress);
    }
}
