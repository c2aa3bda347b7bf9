//! Solves patches.
//!
//! The two bodies' motion is projected once onto (push, tilt). All points are solved in that small space,
//! and one impulse is applied for them together. Friction acts at the patch's centre.

mod bounce;
mod friction;
mod patches;
mod points;

use super::bodies::Bodies;
use super::ends::{Ends, Twists};
use super::softness::{Softness, Tempo};
use crate::Dim;
use crate::contacts::{spin_of_tilt, tilt_of_spin};
use crate::lanes::{Lanes, Mask};
use crate::math::{Angular, Flat, Linear, PerPoint, PerTangent, Symmetric, Twist, Vector};

/// A speed, displacement or impulse in a patch's own space.
#[derive(Clone, Copy, Default)]
struct Opening<D: Dim, L: Lanes> {
    push: L,
    tilt: Flat<D, L>,
}

impl<D: Dim, L: Lanes> Opening<D, L> {
    #[inline(always)]
    fn zero() -> Self {
        Self { push: L::zero(), tilt: Vector::zero() }
    }

    #[inline(always)]
    fn at(&self, lever: Flat<D, L>) -> L {
        self.push + lever.dot(self.tilt)
    }

    #[inline(always)]
    fn add(&mut self, other: &Self, factor: L) {
        (self.push, self.tilt) = (self.push + other.push * factor, self.tilt + other.tilt * factor);
    }

    #[inline(always)]
    fn add_impulse(&mut self, lever: Flat<D, L>, impulse: L) {
        (self.push, self.tilt) = (self.push + impulse, self.tilt + lever * impulse);
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Point<D: Dim, L: Lanes> {
    lever: Flat<D, L>,
    /// When the step began.
    gap: L,
    mass: L,
    impulse: L,
    /// The speed that a unit impulse here gives the patch.
    response: Opening<D, L>,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Friction<D: Dim, L: Lanes> {
    /// Each arm crossed with each tangent.
    moments: [PerTangent<D, Angular<D, L>>; 2],
    coefficient: L,
    slide_mass: Symmetric<L, D::Tangents>,
    slide_impulse: Flat<D, L>,
    radius: Vector<L, D::Twists>,
    twist_mass: Vector<L, D::Twists>,
    twist_impulse: Vector<L, D::Twists>,
}

#[derive(Clone, Copy, Default)]
struct SurfaceRow<D: Dim, L: Lanes> {
    /// 1 in the lanes that have one.
    exists: L,
    restitution: L,
    /// Each point's sum of all substeps' impulses.
    pressures: PerPoint<D, L>,
    rubbing: Flat<D, L>,
    velocity: Flat<D, L>,
    rolling_arm: L,
    rolling_mass: Symmetric<L, D::Tangents>,
    rolling_impulse: Flat<D, L>,
}

/// Ordered by how many passes read each field.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct ContactRow<D: Dim, L: Lanes> {
    /// The most points of any lane. A point that does not exist gets no impulse, so skipping it changes nothing.
    point_count: usize,
    /// Whether any lane has a surface.
    surfaced: bool,
    ends: Ends<D, L>,
    normal: Linear<D, L>,
    tangents: PerTangent<D, Linear<D, L>>,
    /// Each arm crossed with the normal.
    moments: [Angular<D, L>; 2],
    /// Since the step began.
    opened: Opening<D, L>,
    softness: Softness<L>,
    points: PerPoint<D, Point<D, L>>,
    friction: Friction<D, L>,
    /// The sum of all substeps' impulses.
    pressure: L,
    /// That of the last step, or [`APART`](crate::contacts::APART).
    earlier_pressure: L,
    surface: SurfaceRow<D, L>,
    rebound: bounce::Rebound<D, L>,
}

/// What one part of a pass leaves for the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Carry<D: Dim, L: Lanes> {
    linear: [Linear<D, L>; 2],
    angular: [Angular<D, L>; 2],
    opening: Opening<D, L>,
    /// The points' impulses before the sweep.
    held: PerPoint<D, L>,
    slide: Flat<D, L>,
    twist: Vector<L, D::Twists>,
}

impl<D: Dim, L: Lanes> Carry<D, L> {
    #[inline(always)]
    fn set(&mut self, [a, b]: &Twists<D, L>) {
        (self.linear, self.angular) = ([a.linear, b.linear], [a.angular, b.angular]);
    }

    #[inline(always)]
    fn velocities(&self) -> Twists<D, L> {
        [Twist::new(self.linear[0], self.angular[0]), Twist::new(self.linear[1], self.angular[1])]
    }
}

/// Runs `$body` for each point that some lane has, unrolled.
macro_rules! for_each_point {
    ($row:expr, $i:ident, $body:block) => {
        for_each_point!(@at $row, $i, $body, 0 1 2 3)
    };
    (@at $row:expr, $i:ident, $body:block, $($at:literal)*) => {$(
        if const { $at < D::POINTS } && ($at == 0 || $at < $row.point_count) {
            let $i: usize = $at;
            $body
        }
    )*};
}
use for_each_point;

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    #[inline(always)]
    fn project(&self, [a, b]: &Twists<D, L>) -> Opening<D, L> {
        let turning = b.angular.dot(self.moments[1]) - a.angular.dot(self.moments[0]);
        let tilt = tilt_of_spin::<D, L>(&self.tangents, b.angular - a.angular);
        Opening { push: (b.linear - a.linear).dot(self.normal) + turning, tilt }
    }

    #[inline(always)]
    fn press(&self, velocities: &mut Twists<D, L>, Opening { push, tilt }: Opening<D, L>) {
        let torque = spin_of_tilt::<D, L>(&self.tangents, tilt);
        self.ends.apply(
            velocities,
            self.normal * push,
            [self.moments[0] * push + torque, self.moments[1] * push + torque],
        );
    }

    /// The pass before the bodies move if `PUSH`, else the one after. The rows share no body.
    ///
    /// A row's work is one long chain of dependent operations. Taking several rows through each part
    /// in turn lets the processor overlap their chains.
    #[inline(always)]
    pub fn solve<const PUSH: bool>(rows: &mut [Self], carries: &mut [Carry<D, L>], bodies: &Bodies<D>, tempo: &Tempo) {
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            if !PUSH {
                row.opened = row.project(&row.ends.load(bodies.moved));
            }
            let velocities = row.ends.load(bodies.velocity);
            carry.set(&velocities);
            carry.opening = row.project(&velocities);
        }
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            let (mut speed, mut total) = (carry.opening, Opening::zero());
            for_each_point!(row, i, { carry.held[i] = row.points[i].impulse });
            let unsettled = row.sweep::<PUSH>(tempo, None, &mut speed, &mut total);
            carry.opening = total;
            if unsettled.any() {
                row.settle::<PUSH>(tempo, unsettled, carry);
            }
        }
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            let mut velocities = carry.velocities();
            row.press(&mut velocities, carry.opening);
            if PUSH {
                row.ends.store(bodies, &velocities);
            } else {
                if row.surfaced {
                    for_each_point!(row, i, {
                        row.surface.pressures[i] = row.surface.pressures[i] + row.points[i].impulse
                    });
                    row.resist_rolling(&mut velocities);
                }
                carry.set(&velocities);
                (carry.slide, carry.twist) = row.solve_friction(&velocities);
            }
        }
        if !PUSH {
            for (row, carry) in rows.iter().zip(&*carries) {
                let mut velocities = carry.velocities();
                row.rub(&mut velocities, carry.slide, carry.twist);
                row.ends.store(bodies, &velocities);
            }
        }
    }
}
