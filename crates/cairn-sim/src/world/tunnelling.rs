//! Takes back the bodies that the sweeps found to have passed through something.

use super::World;
use crate::broad_phase::Dash;
use crate::lanes::Lanes;
use crate::storage::Traits;
use crate::sweep::{Hit, Obstacles};
use crate::{Dim, Hooks};

impl<D: Dim> World<D> {
    pub(super) fn stop_tunnelling_bodies(&mut self, hooks: &Hooks<D>) {
        let mut hits = std::mem::take(&mut self.scratch.reports[0].hits);
        self.sweep_among_moving_bodies(&mut hits);
        hits.retain(|hit| self.is_blocked(hit, hooks));
        // The earliest hit of each body.
        hits.sort_unstable_by(|a, b| {
            (a.body.cmp(&b.body)).then(b.excess.total_cmp(&a.excess)).then(a.colliders.cmp(&b.colliders))
        });
        hits.dedup_by(|later, first| {
            // In a corner, sliding along one wall may lead through the other.
            if later.body == first.body && later.slides {
                let lack = 1.0 - first.retreat.dot(later.retreat) * later.retreat.length_squared().inverse_or_zero();
                first.retreat += later.retreat * lack.greater(0.0);
            }
            later.body == first.body
        });
        // A body that is taken back has not come all the way.
        for (colliders, path) in self.scratch.reports.iter_mut().flat_map(|report| &mut report.sweeper.sensed) {
            if let Ok(place) = hits.binary_search_by_key(&self.stores.collider(colliders[0]).body, |hit| hit.body) {
                *path += hits[place].retreat;
            }
        }
        for hit in hits.drain(..) {
            self.rouse(hit.body);
            let body = &mut self.stores.moving.bodies[hit.body.index()];
            body.state.pose.position =
                body.state.pose.position.moved(hit.retreat.product(body.freedom().linear).snapped());
            self.refresh_body(hit.body);
        }
        self.scratch.reports[0].hits = hits;
    }

    /// Also gathers the hits of all workers. Other moving bodies could not be read while the tiles were being solved.
    fn sweep_among_moving_bodies(&mut self, hits: &mut Vec<Hit<D>>) {
        let (store, mut dashes) = (&self.stores.moving, std::mem::take(&mut self.scratch.reports[0].placed.dashes));
        for report in &mut self.scratch.reports {
            hits.append(&mut report.hits);
            dashes.append(&mut report.placed.dashes);
        }
        let traits = |dash: &Dash<D>| store.colliders[dash.collider as usize].traits;
        dashes.retain(|dash| !traits(dash).contains(Traits::SENSOR));
        let whirls = |dash: &Dash<D>| dash.whirls && (store.continuous > 0 || traits(dash).contains(Traits::GROUND));
        if store.continuous > 0 || dashes.iter().any(whirls) {
            dashes.sort_unstable_by_key(|dash| dash.collider);
            let (obstacles, sweeper) =
                (Obstacles { store, dashes: &dashes, settings: &self.settings }, &mut self.scratch.reports[0].sweeper);
            sweeper.unit = self.settings.units_per_meter;
            for dash in &dashes {
                if dash.flies && traits(dash) & (Traits::CONTINUOUS | Traits::GROUND) == Traits::CONTINUOUS {
                    sweeper.sweep::<f32>(obstacles, &store.colliders[dash.collider as usize], dash.path, hits);
                }
                if whirls(dash) {
                    sweeper.whirl(obstacles, dash, hits);
                }
            }
        }
        dashes.clear();
        self.scratch.reports[0].placed.dashes = dashes;
    }

    /// Not if a joint, a hook or a one-way platform lets the two shapes through each other.
    fn is_blocked(&self, hit: &Hit<D>, hooks: &Hooks<D>) -> bool {
        let [shape, obstacle] = hit.colliders.map(|collider| self.stores.collider(collider));
        let pair = self.contacts.find_pair(&self.stores, hit.colliders);
        pair.is_none_or(|pair| self.contacts.pairs[pair as usize].refused_in != self.step_count as u32)
            && !self.forbids_contact([shape.body, obstacle.body])
            && hooks.allow(&shape.name, &obstacle.name)
    }
}
