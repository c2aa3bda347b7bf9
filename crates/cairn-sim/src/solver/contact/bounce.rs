//! Restitution. The substeps stop each impact, and this gives back its share, outside the warm start.
//!
//! A struck point aims at its share of the speed with which it arrived (Newton's rule), but gets no more than that
//! share of the impulse that stopped it (Poisson's). The first alone makes energy when several points are struck.
//! The other contacts keep their points from closing, so a crate on the floor throws a ball back as the floor would.

use super::{ContactRow, Opening, for_each_point};
use crate::Dim;
use crate::lanes::{Lanes, Mask};
use crate::math::{Flat, PerPoint, Vector};
use crate::solver::bodies::Bodies;
use crate::solver::softness::Tempo;
use crate::tuning::{FAR, TOUCH_GAP};

/// A point that is this close to its target speed is left alone.
const CLOSE_ENOUGH: f32 = 0.002;

#[derive(Clone, Copy, Default)]
pub(super) struct Rebound<D: Dim, L: Lanes> {
    /// The least speed at which each point is to open, and the most impulse that it may get for that.
    targets: PerPoint<D, L>,
    limits: PerPoint<D, L>,
    impulses: PerPoint<D, L>,
    slide_impulse: Flat<D, L>,
}

impl<D: Dim, L: Lanes> Rebound<D, L> {
    #[inline(always)]
    fn new(targets: PerPoint<D, L>) -> Self {
        Self { targets, limits: Vector::filled(L::splat(FAR)), impulses: Vector::zero(), slide_impulse: Vector::zero() }
    }
}

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    #[inline(always)]
    pub fn is_bouncy(&self) -> bool {
        self.surfaced && self.surface.restitution.positive().any()
    }

    /// Sets the targets, and says whether any point was struck. `bodies.free` must hold the velocities with which
    /// the step began.
    #[inline(always)]
    pub fn aim(&mut self, bodies: &Bodies<D>, tempo: &Tempo) -> bool {
        let (now, mut targets) = (self.project(&self.ends.load(bodies.velocity)), Vector::filled(L::splat(-FAR)));
        let mut gaps = targets;
        for_each_point!(self, i, {
            let point = &self.points[i];
            gaps[i] = point.gap + self.opened.at(point.lever) - L::splat(TOUCH_GAP * tempo.unit);
            targets[i] = L::select(gaps[i].positive(), targets[i], now.at(point.lever).lesser(L::zero()));
        });
        self.rebound = Rebound::new(targets);
        self.is_bouncy() && self.aim_struck_points(bodies, tempo, now, gaps)
    }

    #[inline(always)]
    fn aim_struck_points(
        &mut self,
        bodies: &Bodies<D>,
        tempo: &Tempo,
        mut now: Opening<D, L>,
        gaps: PerPoint<D, L>,
    ) -> bool {
        let (restitution, start) = (self.surface.restitution, self.ends.load(bodies.free));
        let before = self.project(&start);
        let (mut stopping, mut any) = (Rebound::<D, L>::new(Vector::filled(L::splat(-FAR))), L::mask(false));
        for_each_point!(self, i, {
            let approach = -before.at(self.points[i].lever);
            let struck = (restitution * self.pressure).positive()
                & approach.above(L::splat(tempo.bounce_speed))
                & gaps[i].below(approach.times(tempo.substep));
            (stopping.targets[i], any) = (L::splat(-FAR).zero_unless(!struck), any | struck);
        });
        if !any.any() {
            return false;
        }
        // The last substep only slows a point that will arrive in the next.
        self.reach_targets(&mut stopping, any, &mut now);

        let gain = self.project(&self.ends.load(bodies.gain)).push;
        // Twice the energy that the substeps took. An impulse works at the mean of the speeds before and after it, so
        // friction gives energy if the impact reversed the sliding, as does a push on a point that was leaving.
        let sliding = self.sliding(&start) + self.sliding(&self.ends.load(bodies.velocity));
        let (mut absorbed, mut absorbed_by_struck) = (-self.surface.rubbing.dot(sliding).greater(L::zero()), L::zero());
        let (mut targets, mut shares) = (PerPoint::<D, L>::zero(), PerPoint::<D, L>::zero());
        for_each_point!(self, i, {
            let (lever, stopped_by) = (self.points[i].lever, self.surface.pressures[i] + stopping.impulses[i]);
            let (approach, left) = (-before.at(lever), now.at(lever));
            // The speed on arrival: v² grows by twice the acceleration times the distance fallen. A substep adds
            // gravity before it moves, so a stored velocity lags its position by half a substep.
            let lag = gain.times(-0.5);
            let fallen = (gain * self.opened.at(lever)).times(2.0 * tempo.substep_rate);
            targets[i] = restitution * (((approach + lag) * (approach + lag) + fallen).greater(L::zero()).sqrt() + lag);
            // The impulse over the change of speed that it made is the mass that the point has shown.
            let unhindered = approach - gain.times(tempo.substeps as f32);
            let change = (unhindered + left).greater(approach.times(0.5));
            shares[i] = (stopped_by * (targets[i] - left) * change.inverse_or_zero()).greater(L::zero());
            let energy = stopped_by * (unhindered - left);
            absorbed = absorbed + energy;
            absorbed_by_struck = absorbed_by_struck + energy.zero_unless(stopping.targets[i].above(L::splat(-FAR)));
        });
        let scale =
            (absorbed * (absorbed_by_struck * restitution * restitution).inverse_or_zero()).within(L::zero(), L::one());
        for_each_point!(self, i, {
            let (struck, rebound) = (stopping.targets[i].above(L::splat(-FAR)), &mut self.rebound);
            rebound.targets[i] = L::select(struck, targets[i], rebound.targets[i]);
            rebound.limits[i] = L::select(struck, stopping.impulses[i] + shares[i] * scale, rebound.limits[i]);
        });
        true
    }

    /// Solves the points of the `active` lanes in the patch's own space, and gives the impulse that it added.
    #[inline(always)]
    fn reach_targets(&self, rebound: &mut Rebound<D, L>, active: L::Mask, speed: &mut Opening<D, L>) -> Opening<D, L> {
        const SWEEPS: usize = 6;
        let mut total = Opening::zero();
        for _ in 0..SWEEPS {
            for_each_point!(self, i, {
                let change = self.shortfall(rebound, i, speed).zero_unless(active);
                rebound.impulses[i] = rebound.impulses[i] + change;
                speed.add(&self.points[i].response, change);
                total.add_impulse(self.points[i].lever, change);
            });
        }
        total
    }

    /// The impulse that a point lacks, within its limits.
    #[inline(always)]
    fn shortfall(&self, rebound: &Rebound<D, L>, i: usize, speed: &Opening<D, L>) -> L {
        let (point, impulse) = (&self.points[i], rebound.impulses[i]);
        (point.mass * (rebound.targets[i] - speed.at(point.lever))).within(-impulse, rebound.limits[i] - impulse)
    }

    /// Says whether it changed a velocity. A lane that is close to its targets stays exactly as it is, so that an
    /// island's result does not depend on how many passes the others in its tile need.
    #[inline(always)]
    pub fn bounce(&mut self, bodies: &Bodies<D>, tempo: &Tempo) -> bool {
        let mut velocities = self.ends.load(bodies.velocity);
        let (mut speed, mut active) = (self.project(&velocities), L::mask(false));
        for_each_point!(self, i, {
            let tolerance = self.points[i].mass.times(CLOSE_ENOUGH * tempo.unit);
            active = active | self.shortfall(&self.rebound, i, &speed).abs().above(tolerance);
        });
        if !active.any() {
            return false;
        }
        let mut rebound = self.rebound;
        let total = self.reach_targets(&mut rebound, active, &mut speed);
        self.pressure = self.pressure + total.push;
        self.press(&mut velocities, total);

        let slide = rebound.slide_impulse - self.friction.slide_mass.times(self.sliding(&velocities));
        let slide = slide.capped(self.friction.coefficient * rebound.impulses.sum());
        let change = Vector::select(active, slide - rebound.slide_impulse, Vector::zero());
        rebound.slide_impulse += change;
        self.rub(&mut velocities, change, Vector::zero());
        self.ends.store(bodies, &velocities);
        self.rebound = rebound;
        true
    }
}
