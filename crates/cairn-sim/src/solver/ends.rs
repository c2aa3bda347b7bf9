//! What every kind of row does with its bodies: reads their motion, and applies impulses to them.

use super::bodies::Bodies;
use super::rows::Ties;
use crate::body::Response;
use crate::exec::{Shared, Slots};
use crate::lanes::{Lanes, MAX_WIDTH, gather, lanes_of, unroll};
use crate::math::{Angular, Linear, Twist, Vector};
use crate::{Dim, Locks};

/// The two bodies of each constraint of a row.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Ends<D: Dim, L: Lanes> {
    read: [Slots<Twist<D>>; 2],
    write: [Slots<Twist<D>>; 2],
    /// Whether any lane has locks. They are kept as bits, so that the other rows carry little.
    pub locked: bool,
    locks: [[Locks; MAX_WIDTH]; 2],
    pub response: [Response<D, L>; 2],
}

/// The velocities, or the displacements, at both ends.
pub(super) type Twists<D, L> = [Twist<D, L>; 2];

impl<D: Dim, L: Lanes> Ends<D, L> {
    #[inline(always)]
    pub fn set(&mut self, bodies: &Bodies<D>, ties: &Ties, spare_slot: u32) {
        unroll!(for side in [0, 1] {
            let (read, mut write) = (ties.slots[side], ties.slots[side]);
            self.response[side] = gather::<L, _>(|lane| &bodies.response[read[lane] as usize]);
            for (slot, inverse_mass) in write.iter_mut().zip(self.response[side].inverse_mass.to_array()) {
                *slot = if inverse_mass > 0.0 { *slot } else { spare_slot };
            }
            (self.read[side], self.write[side]) = (Slots::new(read), Slots::new(write));
        });
        self.locked = false;
        if let Some(locks) = bodies.locks {
            self.locks = ties.slots.map(|slots| lanes_of::<L, _>(|lane| locks[slots[lane] as usize]));
            self.locked =
                self.locks.as_flattened().iter().any(|locks| locks.intersects(Locks::X | Locks::Y | Locks::Z));
        }
    }

    /// 1 along each axis on which the body is free, else 0.
    #[inline(always)]
    fn freedom(&self, side: usize) -> Linear<D, L> {
        let mut freedom = Vector::filled(L::one());
        if self.locked {
            for axis in 0..D::AXES {
                freedom[axis] = L::from_fn(|lane| f32::from(self.locks[side][lane].bits() >> axis & 1 == 0));
            }
        }
        freedom
    }

    #[inline(always)]
    pub fn load(&self, twists: Shared<Twist<D>>) -> Twists<D, L> {
        [twists.gather::<L>(&self.read[0]), twists.gather::<L>(&self.read[1])]
    }

    #[inline(always)]
    pub fn store(&self, bodies: &Bodies<D>, velocities: &Twists<D, L>) {
        bodies.velocity.scatter::<L>(&self.write[0], &velocities[0]);
        bodies.velocity.scatter::<L>(&self.write[1], &velocities[1]);
    }

    /// The relative velocity that a unit impulse along each world axis gives the centres of mass.
    #[inline(always)]
    pub fn inverse_masses(&self) -> Linear<D, L> {
        self.inverse_masses_of(0) + self.inverse_masses_of(1)
    }

    /// A locked axis keeps a trace of its response, so that a matrix made from these can be inverted.
    #[inline(always)]
    fn inverse_masses_of(&self, side: usize) -> Linear<D, L> {
        self.freedom(side).greater(Vector::filled(L::splat(1e-4))) * self.response[side].inverse_mass
    }

    #[inline(always)]
    fn without_locked(&self, changes: [Linear<D, L>; 2]) -> [Linear<D, L>; 2] {
        [changes[0].product(self.freedom(0)), changes[1].product(self.freedom(1))]
    }

    /// Applies impulses to the second body, and their opposites to the first.
    #[inline(always)]
    pub fn apply(&self, velocities: &mut Twists<D, L>, linear: Linear<D, L>, angular: [Angular<D, L>; 2]) {
        let mut changes = [linear * self.response[0].inverse_mass, linear * self.response[1].inverse_mass];
        if self.locked {
            changes = self.without_locked(changes);
        }
        velocities[0].linear -= changes[0];
        velocities[1].linear += changes[1];
        self.turn(velocities, angular);
    }

    #[inline(always)]
    pub fn turn(&self, velocities: &mut Twists<D, L>, angular: [Angular<D, L>; 2]) {
        velocities[0].angular -= self.response[0].inverse_inertia.times(angular[0]);
        velocities[1].angular += self.response[1].inverse_inertia.times(angular[1]);
    }
}
