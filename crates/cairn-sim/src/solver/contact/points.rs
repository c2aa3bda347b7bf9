//! Keeps a patch's points from closing, in the patch's own space.

use super::{Carry, ContactRow, Opening, for_each_point};
use crate::Dim;
use crate::lanes::{Lanes, Mask};
use crate::math::{PerPoint, Vector};
use crate::solver::softness::Tempo;
use crate::tuning::FAR;

const MAX_FURTHER_SWEEPS: usize = 4;

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    /// Solves the `unsettled` lanes afresh. That is rare, and kept out of line so that it takes no registers from the
    /// first sweep.
    #[cold]
    pub(super) fn settle<const PUSH: bool>(&mut self, tempo: &Tempo, mut unsettled: L::Mask, carry: &mut Carry<D, L>) {
        L::enter(
            #[inline(always)]
            || {
                let (lanes, mut speed, mut total) = (unsettled, self.project(&carry.velocities()), Opening::zero());
                for_each_point!(self, i, {
                    self.points[i].impulse = L::select(lanes, carry.held[i], self.points[i].impulse);
                });
                self.press_evenly::<PUSH>(tempo, lanes, &mut speed, &mut total);
                for _ in 0..MAX_FURTHER_SWEEPS {
                    unsettled = self.sweep::<PUSH>(tempo, Some(unsettled), &mut speed, &mut total);
                    if !unsettled.any() {
                        break;
                    }
                }
                carry.opening.push = L::select(lanes, total.push, carry.opening.push);
                carry.opening.tilt = Vector::select(lanes, total.tilt, carry.opening.tilt);
            },
        );
    }

    /// The impulse that a point would hold if it were solved alone.
    #[inline(always)]
    fn solved<const PUSH: bool>(&self, tempo: &Tempo, i: usize, speed: &Opening<D, L>) -> L {
        let point = &self.points[i];
        let gap = point.gap + self.opened.at(point.lever);
        self.softness.one_sided::<PUSH>(tempo, point.impulse, point.mass, gap, speed.at(point.lever))
    }

    /// Moves all points together toward what each would hold alone, as far as is best for them all. That favours no
    /// point, so a flat landing stays flat.
    #[inline(always)]
    fn press_evenly<const PUSH: bool>(
        &mut self,
        tempo: &Tempo,
        lanes: L::Mask,
        speed: &mut Opening<D, L>,
        total: &mut Opening<D, L>,
    ) {
        let (mut changes, mut impulse, mut response) =
            (PerPoint::<D, L>::zero(), Opening::<D, L>::zero(), Opening::<D, L>::zero());
        // Twice the work of the changes, if each point were alone.
        let (mut alone, mut deepest) = (L::zero(), L::splat(FAR));
        for_each_point!(self, i, {
            let point = &self.points[i];
            changes[i] = (self.solved::<PUSH>(tempo, i, speed) - point.impulse).zero_unless(lanes);
            impulse.add_impulse(point.lever, changes[i]);
            response.add(&point.response, changes[i]);
            alone = alone + changes[i] * changes[i] * point.mass.inverse_or_zero();
            deepest = deepest.lesser(point.gap + self.opened.at(point.lever));
        });
        let together = impulse.push * response.push + impulse.tilt.dot(response.tilt);
        let scale = if PUSH { L::select(deepest.positive(), L::one(), self.softness.scale) } else { L::one() };
        let share = (alone * (alone + (together - alone) * scale).inverse_or_zero()).lesser(L::one());
        for_each_point!(self, i, { self.points[i].impulse = self.points[i].impulse + changes[i] * share });
        speed.add(&response, share);
        total.add(&impulse, share);
    }

    /// Solves each point in turn, in all lanes or `only` some. Says where the later points have undone much of
    /// the first one's work. That is so in a flat landing, which one sweep would turn into a spin.
    #[inline(always)]
    pub(super) fn sweep<const PUSH: bool>(
        &mut self,
        tempo: &Tempo,
        only: Option<L::Mask>,
        speed: &mut Opening<D, L>,
        total: &mut Opening<D, L>,
    ) -> L::Mask {
        let (mut upset, first_held) = (L::zero(), self.points[0].impulse);
        for_each_point!(self, i, {
            let (mut impulse, point) = (self.solved::<PUSH>(tempo, i, speed), &mut self.points[i]);
            if let Some(only) = only {
                impulse = L::select(only, impulse, point.impulse);
            }
            let change = impulse - std::mem::replace(&mut point.impulse, impulse);
            speed.add(&point.response, change);
            total.add_impulse(point.lever, change);
            if i > 0 {
                upset = upset + change.abs();
            }
        });
        let first = &self.points[0];
        let threshold = first.mass.times(if only.is_some() { tempo.settled_speed } else { tempo.upset_speed });
        upset.above(threshold) & first.impulse.greater(first_held).positive()
    }
}
