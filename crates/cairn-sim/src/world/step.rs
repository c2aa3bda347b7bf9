//! One step, stage by stage.

use super::World;
use crate::broad_phase::{Aabb, Placer, find_new_pairs};
use crate::exec::{Crew, Shared};
use crate::solver::Solver;
use crate::storage::Key;
use crate::{Dim, Executor};

/// Each thread needs this many awake bodies and pairs to make up for waking it.
const WORK_PER_THREAD: usize = 700;

impl<D: Dim> World<D> {
    pub(super) fn run_step(&mut self, executor: &Executor) {
        let work = self.islands.awake_count() + self.contacts.watched.len();
        executor.with_crew(work / WORK_PER_THREAD, |crew| {
            self.scratch.make_room_for(crew.size());
            self.step_count += 1;
            let reboxed = self.find_pairs(crew);
            self.update_contacts(reboxed, crew);
            self.sleep_quiet_islands();
            self.solve(crew);
            self.stop_tunnelling_bodies();
            self.report_events();
        });
    }

    /// Says whether any shape's box had changed.
    fn find_pairs(&mut self, crew: Crew) -> bool {
        if self.stores.moving.tree.is_settled() && self.stores.statics.tree.is_settled() {
            return false;
        }
        find_new_pairs(&mut self.stores, crew, &mut self.scratch.new_pairs);
        for index in 0..self.scratch.new_pairs[0].len() {
            let keys = self.scratch.new_pairs[0][index];
            let Some(pair) =
                self.contacts.add_pair(&self.stores, &self.islands, [Key((keys >> 32) as u32), Key(keys as u32)])
            else {
                continue;
            };
            let bodies = self.contacts.pairs[pair as usize].bodies;
            self.contacts.pairs[pair as usize].muted = self.joint_forbids_contact(bodies);
            self.contacts.watch(pair);
            // A static shape has appeared beside a sleeper.
            if !bodies.into_iter().any(|body| self.is_awake(body)) {
                bodies.into_iter().for_each(|body| self.wake_island(body));
            }
        }
        true
    }

    fn update_contacts(&mut self, reboxed: bool, crew: Crew) {
        let mut chunks = std::mem::take(&mut self.scratch.changes);
        self.contacts.update(
            &self.stores,
            reboxed,
            self.settings.units_per_meter,
            crew,
            &mut self.scratch.contacts,
            &mut chunks,
        );

        // Removals come first, to free their colours.
        for changes in &mut chunks {
            for patch in changes.lost.drain(..) {
                self.contacts.remove_patch(patch, &mut self.islands);
            }
            for pair in changes.parted.drain(..) {
                self.contacts.remove_pair(pair, &self.stores, &mut self.islands, &mut self.events);
            }
        }
        for changes in &mut chunks {
            for (pair, patch) in &changes.found {
                self.contacts.pairs[*pair as usize].bodies.into_iter().for_each(|body| self.wake_island(body));
                self.contacts.add_patch(*pair, patch, &mut self.islands);
            }
            changes.found.clear();
        }

        self.scratch.changes = chunks;
    }

    fn solve(&mut self, crew: Crew) {
        let Self { settings, stores, islands, scratch, .. } = self;
        let solver = Solver {
            settings,
            statics: &stores.statics,
            moving: Placer::new(&mut stores.moving, settings),
            patches: Shared::new(&mut self.contacts.patches),
            joints: Shared::new(&mut self.joints),
            places: &islands.places,
            reports: Shared::new(&mut scratch.reports),
        };
        scratch.tiles.clone_from(&islands.tiles);
        solver.solve(&mut islands.groups, &mut scratch.tiles, crew, &mut scratch.solvers);
        let store = &mut stores.moving;
        for collider in scratch.reports.iter_mut().flat_map(|report| report.placed.reboxed.drain(..)) {
            store.tree.set(collider, Aabb::new(&store.tracks[collider as usize].bounds));
        }
        store.tree.refresh();
    }

    fn stop_tunnelling_bodies(&mut self) {
        let mut hits = std::mem::take(&mut self.scratch.reports[0].hits);
        self.scratch.reports.iter_mut().for_each(|report| hits.append(&mut report.hits));
        hits.sort_unstable_by(|a, b| {
            a.body.cmp(&b.body).then(b.excess.total_cmp(&a.excess)).then(a.shape.cmp(&b.shape))
        });
        hits.dedup_by_key(|hit| hit.body);
        for hit in hits.drain(..) {
            let pose = &mut self.stores.moving.bodies[hit.body as usize].state.pose;
            pose.position = pose.position.moved(hit.retreat.snapped());
            self.refresh_body(Key(hit.body));
        }
        self.scratch.reports[0].hits = hits;
    }

    fn report_events(&mut self) {
        for (patch, began) in self.scratch.reports.iter_mut().flat_map(|report| report.touches.drain(..)) {
            self.contacts.count_touch(patch, began);
        }
        self.contacts.report_touches(&self.stores, &mut self.events);
        self.events.publish(self.step_count);
    }
}
