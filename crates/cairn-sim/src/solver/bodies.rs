//! A tile's bodies while it is solved: dense arrays by slot.

use super::Solver;
use super::gyroscope;
use super::softness::Tempo;
use crate::body::{BodyState, Pose, Response, held, in_world};
use crate::exec::Shared;
use crate::islands::FIRST_SLOT;
use crate::lanes::{Lanes, MAX_WIDTH, Mask, as_floats, as_floats_mut, gather, lanes_of, lanes_where, padded};
use crate::math::{Angular, Rotation, Twist, Vector};
use crate::{Body, Dim, Locks};
use std::ops::Range;

/// After the ground and the bodies, each worker has this many slots for what must not be written back.
const SPARE_SLOTS: usize = MAX_WIDTH;

#[derive(Default)]
pub(super) struct Buffers<D: Dim> {
    twists: [Vec<Twist<D>>; 5],
    responses: Vec<Response<D>>,
    locks: Vec<Locks>,
}

/// A task owns the slots of its range, or those that its rows write.
#[derive(Clone, Copy)]
pub(super) struct Bodies<'a, D: Dim> {
    /// By place.
    ids: &'a [u32],
    pub velocity: Shared<'a, Twist<D>>,
    /// The velocity before this substep's constraints acted.
    pub free: Shared<'a, Twist<D>>,
    /// The translation and rotation vector since the step began.
    pub moved: Shared<'a, Twist<D>>,
    /// What gravity adds to the velocity in one substep.
    pub gain: Shared<'a, Twist<D>>,
    /// The share of the velocity that damping leaves in one substep.
    keep: Shared<'a, Twist<D>>,
    /// In the world's orientation.
    pub response: Shared<'a, Response<D>>,
    /// Only if some body of the world has locks.
    pub locks: Option<Shared<'a, Locks>>,
}

impl<'a, D: Dim> Bodies<'a, D> {
    pub fn new(ids: &'a [u32], workers: usize, any_locks: bool, buffers: &'a mut Buffers<D>) -> Self {
        let len = FIRST_SLOT as usize + ids.len().next_multiple_of(MAX_WIDTH) + workers * SPARE_SLOTS;
        if buffers.responses.len() < len {
            buffers.twists.iter_mut().for_each(|twists| twists.resize(len, Twist::default()));
            buffers.locks.resize(len, Locks::empty());
            buffers.responses.resize(len, Response::default());
        }
        let [velocity, free, moved, gain, keep] = buffers.twists.each_mut().map(|twists| Shared::new(twists));
        Self {
            ids,
            velocity,
            free,
            moved,
            gain,
            keep,
            response: Shared::new(&mut buffers.responses),
            locks: any_locks.then(|| Shared::new(&mut buffers.locks)),
        }
    }

    /// The body-wide passes take ranges of blocks, which are whole vectors at every width.
    pub fn blocks(&self) -> Range<usize> {
        0..self.ids.len().div_ceil(MAX_WIDTH)
    }

    /// The bodies in a range of blocks.
    pub fn ids(&self, blocks: Range<usize>) -> &'a [u32] {
        &self.ids[blocks.start * MAX_WIDTH..self.ids.len().min(blocks.end * MAX_WIDTH)]
    }

    #[inline(always)]
    fn slots(&self, blocks: Range<usize>) -> Range<usize> {
        let first = FIRST_SLOT as usize + blocks.start * MAX_WIDTH;
        first..first + self.ids(blocks).len()
    }

    /// Where a worker writes the lanes of padding and of bodies that constraints do not move.
    pub fn spare_slot(&self, worker: usize) -> u32 {
        FIRST_SLOT + (self.blocks().end * MAX_WIDTH + worker * SPARE_SLOTS + SPARE_SLOTS / 2) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, solver: &Solver<D>, blocks: Range<usize>) {
        let head = std::mem::offset_of!(Body<D>, local_center);
        self.ids(blocks).iter().for_each(|&body| solver.moving.bodies.prefetch_head(body as usize, head));
    }

    /// Reads the bodies, and adds the first substep's gravity.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, solver: &Solver<D>, tempo: &Tempo, blocks: Range<usize>) {
        let gravity = Vector::splat(Vector::lower(D::lift_vector(solver.settings.gravity)) * tempo.substep);
        let slots = self.slots(blocks.clone());
        self.moved.claim_range(slots.clone()).fill(Twist::default());
        for (batch, slot) in self.ids(blocks).chunks(L::WIDTH).zip(slots.step_by(L::WIDTH)) {
            let ahead = (slot - FIRST_SLOT as usize) / MAX_WIDTH + 2;
            if slot.is_multiple_of(MAX_WIDTH) && ahead < self.blocks().end {
                self.prefetch(solver, ahead..ahead + 1);
            }
            let ids = padded::<L, _>(batch);
            let bodies = lanes_of::<L, _>(|lane| &solver.moving.bodies[ids[lane] as usize]);
            let BodyState { velocity, pose, .. } = gather::<L, _>(|lane| &bodies[lane].state);
            let dynamics = gather::<L, _>(|lane| &bodies[lane].dynamics);
            let mut response = dynamics.response;
            response.inverse_inertia = in_world(&response.inverse_inertia, &pose.rotation);
            let mut gain = Twist::<D, L>::new(gravity * dynamics.gravity_scale, Vector::zero());
            let mut freedom = None;
            if let Some(locks) = self.locks {
                locks.claim_range(slot..slot + L::WIDTH).copy_from_slice(&bodies.map(|body| body.locks)[..L::WIDTH]);
                let lanes = bodies.map(|body| body.locks.freedom::<D>());
                let free = freedom.insert(gather::<L, _>(|lane| &lanes[lane]));
                response.inverse_inertia = held::<D, L>(response.inverse_inertia, free.angular);
            }
            if !solver.forces.is_empty() {
                let none = Twist::default();
                let force = gather::<L, _>(|lane| solver.forces.get(bodies[lane].key.index()).unwrap_or(&none))
                    .times(tempo.substep);
                gain.linear += force.linear * response.inverse_mass;
                gain.angular += response.inverse_inertia.times(force.angular);
            }
            if let Some(freedom) = &freedom {
                gain = gain.within(freedom);
            }
            // Implicit, so that no damping is too strong.
            let linear_keep = L::one() / (L::one() + dynamics.linear_damping.times(tempo.substep));
            let angular_keep = L::one() / (L::one() + dynamics.angular_damping.times(tempo.substep));
            let keep = Twist::new(Vector::filled(linear_keep), Vector::filled(angular_keep));
            let free =
                Twist::new(velocity.linear * linear_keep + gain.linear, velocity.angular * angular_keep + gain.angular);
            self.velocity.scatter_from::<L>(slot, &free);
            self.free.scatter_from::<L>(slot, &free);
            self.gain.scatter_from::<L>(slot, &gain);
            self.keep.scatter_from::<L>(slot, &keep);
            self.response.scatter_from::<L>(slot, &response);
        }
    }

    /// Adds gravity, and repeats what the constraints did to each body in the last substep. That is exactly
    /// the warm start of every constraint whose Jacobian is unchanged, without a pass over them.
    #[inline(always)]
    pub fn accelerate(&self, blocks: Range<usize>) {
        let slots = self.slots(blocks);
        let [velocity, free] = [self.velocity, self.free].map(|all| as_floats_mut(all.claim_range(slots.clone())));
        let [gain, keep] = [self.gain, self.keep].map(|all| as_floats(all.claim_range(slots.clone())));
        for (((velocity, free), gain), keep) in velocity.iter_mut().zip(free).zip(gain).zip(keep) {
            let next = *velocity * keep + gain;
            (*velocity, *free) = (next + (*velocity - *free), next);
        }
    }

    #[inline(always)]
    pub fn advance(&self, tempo: &Tempo, blocks: Range<usize>) {
        let (slots, substep) = (self.slots(blocks), tempo.substep);
        let velocity = as_floats(self.velocity.claim_range(slots.clone()));
        for (moved, velocity) in as_floats_mut(self.moved.claim_range(slots)).iter_mut().zip(velocity) {
            *moved += substep * velocity;
        }
    }

    /// Before [`Self::advance`], for the bodies that joints guide. Turns about different axes do not simply add: a rotation
    /// vector θ changes by ω − ½ θ×ω + θ×(θ×ω) / 12 + ... A chain under tension would draw energy from the difference.
    pub fn compose_turns(&self, solver: &Solver<D>, tempo: &Tempo, blocks: Range<usize>) {
        for (slot, &body) in self.slots(blocks.clone()).zip(self.ids(blocks)) {
            if solver.moving.bodies[body as usize].dynamics.wander[0] < 0.0 {
                let turned = &mut self.moved.claim(slot).angular;
                let across: Angular<D> = turned.cross(self.velocity[slot].angular * tempo.substep);
                *turned += turned.cross(across) * (1.0 / 12.0) - across * 0.5;
            }
        }
    }

    /// Sets `free` to the velocities with which the step began.
    pub fn recall_start(&self, solver: &Solver<D>, blocks: Range<usize>) {
        for (free, &body) in self.free.claim_range(self.slots(blocks.clone())).iter_mut().zip(self.ids(blocks)) {
            *free = solver.moving.bodies[body as usize].state.velocity;
        }
    }

    /// Writes the bodies back. Says whether any has rested long enough to sleep.
    #[inline(always)]
    pub fn store<L: Lanes>(&self, solver: &Solver<D>, blocks: Range<usize>) -> bool {
        let (settings, all, mut drowsy) = (solver.settings, solver.moving.bodies, false);
        let gravity = Vector::splat(Vector::lower(D::lift_vector(settings.gravity)));
        let (timestep, max_speed) = (settings.fixed_timestep, L::splat(settings.max_speed));
        for (batch, slot) in self.ids(blocks.clone()).chunks(L::WIDTH).zip(self.slots(blocks).step_by(L::WIDTH)) {
            let ids = padded::<L, _>(batch).map(|id| id as usize);
            let BodyState { pose: start, rest_time, velocity: before } = gather::<L, _>(|lane| &all[ids[lane]].state);
            let dynamics = gather::<L, _>(|lane| &all[ids[lane]].dynamics);
            // The lanes past the batch are not written, and may hold anything.
            let [velocities, moves] = [self.velocity, self.moved].map(|all| &*all.claim_range(slot..slot + L::WIDTH));
            let (mut velocity, moved) = (gather::<L, _>(|lane| &velocities[lane]), gather::<L, _>(|lane| &moves[lane]));

            let (shift, turn) = (moved.linear.capped(max_speed.times(timestep)).snapped(), moved.angular.snapped());
            let rotation = Rotation::by(turn).after(&start.rotation).normalized();
            let mut pose = Pose { position: start.position.moved(shift), rotation };
            if D::AXES == 3 {
                let wanders = gyroscope::wandering::<D, L>(dynamics.wander[0], turn);
                if wanders.any() {
                    let inertia = (&dynamics.response.inverse_inertia, dynamics.wander[0]);
                    let (turned, spin) =
                        gyroscope::carry_over(inertia, &start.rotation, turn, [before.angular, velocity.angular]);
                    velocity.angular = Vector::select(wanders, spin, velocity.angular);
                    pose.rotation.axis = Vector::select(wanders, turned.axis, rotation.axis);
                    pose.rotation.w = L::select(wanders, turned.w, rotation.w);
                }
            }
            let Twist { linear, angular, .. } = settings.limited(&velocity, dynamics.reach);

            // Being pushed out of an overlap leaves no velocity, but is no rest.
            let speed = linear.length() + angular.length() * dynamics.reach;
            let speed = speed.greater((shift.length() + turn.length() * dynamics.reach).times(0.5 / timestep));
            let slow = speed.at_most(dynamics.sleepiness.times(settings.sleep_speed));
            let mut resting = slow & L::zero().at_most(dynamics.sleepiness);
            if (resting & dynamics.linear_damping.positive()).any() {
                // What sinks through thick air at its top speed is not held up.
                let pull = gravity * dynamics.gravity_scale;
                let spare = pull - linear * dynamics.linear_damping;
                resting = resting & !spare.length_squared().below(pull.length_squared().times(0.25));
            }
            // Nor is the start of a fall. The time does not run out while the body gains a fifth of its speed a second.
            let (now, then) = (linear.length_squared(), before.linear.length_squared());
            let still = 0.1 * settings.sleep_speed;
            let steady = now.at_most(then.times(1.0 + 0.4 * timestep).greater(L::splat(still * still)));
            let (later, enough) = (rest_time + L::splat(timestep), L::splat(settings.sleep_time));
            let rest_time = L::select(steady | later.below(enough), later, rest_time).zero_unless(resting);
            drowsy |= lanes_where(enough.at_most(rest_time), batch.len()).next().is_some();
            let state = BodyState { velocity: Twist::new(linear, angular), pose, rest_time };
            all.scatter_field::<L, _>(batch.len(), |lane| ids[lane], |body| &mut body.state, &state);
        }
        drowsy
    }
}
