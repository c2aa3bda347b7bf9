//! Resists sliding, twisting and rolling, each within a bound that grows with what the points hold.

use super::{ContactRow, for_each_point};
use crate::Dim;
use crate::contacts::spin_of_tilt;
use crate::lanes::Lanes;
use crate::math::{Flat, Vector};
use crate::solver::ends::Twists;

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    #[inline(always)]
    pub(super) fn rub(&self, velocities: &mut Twists<D, L>, slide: Flat<D, L>, twist: Vector<L, D::Twists>) {
        let mut angular = [self.friction.moments[0].combine(slide), self.friction.moments[1].combine(slide)];
        if D::AXES == 3 {
            let torque = self.normal.resized() * twist[0];
            angular = [angular[0] + torque, angular[1] + torque];
        }
        self.ends.apply(velocities, self.tangents.combine(slide), angular);
    }

    /// What all points hold in this substep.
    #[inline(always)]
    fn total_impulse(&self) -> L {
        let mut load = L::zero();
        for_each_point!(self, i, { load = load + self.points[i].impulse });
        load
    }

    #[inline(always)]
    pub(super) fn resist_rolling(&mut self, velocities: &mut Twists<D, L>) {
        let (rolling, limit) = (self.project(velocities).tilt, self.surface.rolling_arm * self.total_impulse());
        let impulse = (self.surface.rolling_impulse - self.surface.rolling_mass.times(rolling)).capped(limit);
        let torque = spin_of_tilt::<D, L>(
            &self.tangents,
            impulse - std::mem::replace(&mut self.surface.rolling_impulse, impulse),
        );
        self.ends.turn(velocities, [torque; 2]);
    }

    #[inline(always)]
    pub(super) fn sliding(&self, [a, b]: &Twists<D, L>) -> Flat<D, L> {
        let turning = self.friction.moments[1].resolve(b.angular) - self.friction.moments[0].resolve(a.angular);
        let sliding = self.tangents.resolve(b.linear - a.linear) + turning;
        if self.surfaced { sliding + self.surface.velocity } else { sliding }
    }

    /// Returns the changes of the impulses against sliding and twisting, for [`Self::rub`] to apply.
    #[inline(always)]
    pub(super) fn solve_friction(&mut self, velocities @ [a, b]: &Twists<D, L>) -> (Flat<D, L>, Vector<L, D::Twists>) {
        let (pressure, sliding) = (self.total_impulse(), self.sliding(velocities));
        self.pressure = self.pressure + pressure;
        let friction = &mut self.friction;
        let limit = friction.coefficient * pressure;
        let slide = (friction.slide_impulse - friction.slide_mass.times(sliding)).capped(limit);
        let mut twist = friction.twist_impulse;
        if D::AXES == 3 {
            let twisting = (b.angular - a.angular).dot(self.normal.resized());
            twist = (twist - friction.twist_mass * twisting).capped(limit * friction.radius[0]);
        }
        if self.surfaced {
            self.surface.rubbing += slide;
        }
        let slide_change = slide - std::mem::replace(&mut friction.slide_impulse, slide);
        let twist_change = twist - std::mem::replace(&mut friction.twist_impulse, twist);
        (slide_change, twist_change)
    }
}
