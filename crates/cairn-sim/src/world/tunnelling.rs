//! Takes back the bodies that the sweeps found to have passed through something.

use super::World;
use crate::solver::Report;
use crate::storage::Key;
use crate::sweep::Hit;
use crate::{Dim, Hooks};

impl<D: Dim> World<D> {
    pub(super) fn stop_tunnelling_bodies(&mut self, hooks: &Hooks<D>) {
        let mut hits = std::mem::take(&mut self.scratch.reports[0].hits);
        let mut paths = std::mem::take(&mut self.scratch.reports[0].placed.fast);
        for report in &mut self.scratch.reports {
            hits.append(&mut report.hits);
            paths.append(&mut report.placed.fast);
        }
        if self.scratch.reports.iter().any(|report| !report.continuous.is_empty()) {
            paths.sort_unstable_by_key(|&(collider, _)| collider);
        }
        // Other moving bodies could not be read while the tiles were being solved.
        for Report { continuous, sweeper, .. } in &mut self.scratch.reports {
            for (collider, path) in continuous.drain(..) {
                let shape = self.stores.collider(Key(collider));
                sweeper.sweep::<f32>(&self.stores.moving, &paths, shape, path, &self.settings, &mut hits);
            }
        }
        paths.clear();
        self.scratch.reports[0].placed.fast = paths;
        hits.retain(|hit| self.is_blocked(hit, hooks));
        // The earliest hit of each body.
        hits.sort_unstable_by(|a, b| {
            (a.body.cmp(&b.body)).then(b.excess.total_cmp(&a.excess)).then(a.colliders.cmp(&b.colliders))
        });
        hits.dedup_by_key(|hit| hit.body);
        for hit in hits.drain(..) {
            let body = &mut self.stores.moving.bodies[hit.body.index()];
            body.state.pose.position =
                body.state.pose.position.moved(hit.retreat.product(body.freedom().linear).snapped());
            self.refresh_body(hit.body);
        }
        self.scratch.reports[0].hits = hits;
    }

    /// Not if a joint, a hook or a one-way platform lets the two shapes through each other.
    fn is_blocked(&self, hit: &Hit<D>, hooks: &Hooks<D>) -> bool {
        let [shape, obstacle] = hit.colliders.map(|collider| self.stores.collider(collider));
        let pair = self.contacts.find_pair(&self.stores, hit.colliders);
        pair.is_none_or(|pair| self.contacts.pairs[pair as usize].refused_in != self.step_count as u32)
            && !self.joint_forbids_contact([shape.body, obstacle.body])
            && hooks.allow(&shape.name, &obstacle.name)
    }
}
