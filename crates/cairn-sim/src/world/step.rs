//! One step, stage by stage.

use super::World;
use crate::broad_phase::{Aabb, Placer, find_new_pairs};
use crate::exec::{Crew, Shared};
use crate::solver::Solver;
use crate::storage::Key;
use crate::{Dim, Executor, Hooks, Stage, Stats};
use std::time::Instant;

/// Each thread needs this many awake bodies and pairs to make up for waking it.
const WORK_PER_THREAD: usize = 700;
/// Of a chunk's room for new patches. Only the step in which many shapes arrive needs more.
const MOST_KEPT_PATCHES: usize = 128;

impl<D: Dim> World<D> {
    pub(super) fn run_lone_step(&mut self, executor: &Executor, hooks: &Hooks<D>) {
        self.forget_events();
        self.run_step(executor, hooks, false);
    }

    pub(super) fn forget_events(&mut self) {
        self.events.clear();
        self.fell_asleep.clear();
    }

    /// A step that is `drawn` remembers the poses that it starts from.
    pub(super) fn run_step(&mut self, executor: &Executor, hooks: &Hooks<D>, drawn: bool) {
        let work =
            self.islands.awake_count() + self.contacts.watched.len() + self.character_work() + self.vehicle_work();
        executor.with_crew(work / WORK_PER_THREAD, |crew| {
            let clock = &mut executor.is_timed().then(Instant::now);
            self.scratch.make_room_for(crew.size());
            (self.step_count, self.stats) = (self.step_count + 1, Stats::default());

            self.approach_targets();
            (0..self.characters.ids.len()).for_each(|index| self.land_character(index));
            self.move_water();
            let reboxed = self.find_pairs(crew);
            self.stats.lap(Stage::FindPairs, clock);
            self.update_contacts(reboxed, hooks, crew);
            self.lower_wheels(crew);
            self.stats.lap(Stage::UpdateContacts, clock);
            self.prepare_characters();
            self.regroup();
            self.sort_vehicles_by_tile();
            self.stats.lap(Stage::Islands, clock);
            if drawn {
                self.remember_poses();
            }
            self.float_bodies(crew);
            self.solve(crew);
            self.stats.lap(Stage::Solve, clock);
            self.stop_tunnelling_bodies(hooks);
            self.move_characters(crew);
            self.stats.lap(Stage::Sweep, clock);
            if self.has_sensors() {
                self.find_pairs_early(crew);
                self.stats.lap(Stage::FindPairs, clock);
                self.queue_surprised_sensors();
            }
            self.update_sensors(hooks);
            self.stop_at_targets();
            self.watch_joints();
            self.wake_rocked_bodies();
            self.report_events();
            self.stats.lap(Stage::Report, clock);
            self.stats.shared_time = crew.shared_time();
        });
    }

    /// Does the next step's search now, so that a sensor sees a body that was thrown into it within this one.
    fn find_pairs_early(&mut self, crew: Crew) {
        // The pairs that have parted stay until the next step, and an edit may bring their boxes together again.
        self.contacts.ahead_of_search = self.find_pairs(crew);
    }

    /// Says whether any shape's box had changed.
    fn find_pairs(&mut self, crew: Crew) -> bool {
        let may_exist = std::mem::take(&mut self.contacts.ahead_of_search);
        if self.stores.moving.tree.is_settled() && self.stores.statics.tree.is_settled() {
            return may_exist;
        }
        find_new_pairs(&mut self.stores, crew, &mut self.scratch.new_pairs);
        for index in 0..self.scratch.new_pairs[0].len() {
            let keys = self.scratch.new_pairs[0][index];
            let colliders = [Key((keys >> 32) as u32), Key(keys as u32)];
            if !(may_exist && self.contacts.find_pair(&self.stores, colliders).is_some()) {
                self.add_pair(colliders);
            }
        }
        true
    }

    /// Adds a pair to the watch list, unless its colliders never interact.
    pub(super) fn add_pair(&mut self, colliders: [Key; 2]) -> Option<u32> {
        let pair = self.contacts.add_pair(&self.stores, colliders)?;
        let bodies = self.contacts.pairs[pair as usize].bodies;
        self.contacts.pairs[pair as usize].muted = self.forbids_contact(bodies);
        self.contacts.watch(pair);
        // A static shape has appeared beside a sleeper.
        if !bodies.into_iter().any(|body| self.is_awake(body)) && !self.contacts.pairs[pair as usize].is_sensor() {
            bodies.into_iter().for_each(|body| self.wake_island(body));
        }
        Some(pair)
    }

    fn update_contacts(&mut self, reboxed: bool, hooks: &Hooks<D>, crew: Crew) {
        let (mut chunks, unit) = (std::mem::take(&mut self.scratch.changes), self.settings.units_per_meter);
        self.stats.pairs = self.contacts.watched.len();
        self.contacts.update(
            &self.stores,
            self.step_count,
            reboxed,
            unit,
            crew,
            &mut self.scratch.contacts,
            &mut chunks,
        );

        // Removals come first, to free their colours.
        for changes in &mut chunks {
            self.stats.tests += std::mem::take(&mut changes.tests);
            for patch in changes.lost.drain(..) {
                self.contacts.remove_patch(patch, &mut self.islands);
            }
            for pair in changes.parted.drain(..) {
                self.contacts.remove_pair(pair, &self.stores, &mut self.islands, &mut self.events);
            }
            changes.sensing.drain(..).for_each(|pair| self.queue_sensor(pair));
        }
        self.review_old_patches(hooks);
        for changes in &mut chunks {
            for (pair, patch) in &changes.found {
                if self.admits(*pair, patch, true, hooks) {
                    self.contacts.pairs[*pair as usize].bodies.into_iter().for_each(|body| self.wake_island(body));
                    self.contacts.add_patch(*pair, patch, &self.stores, &mut self.islands);
                }
            }
            changes.found.clear();
            changes.found.shrink_to(MOST_KEPT_PATCHES);
        }
        self.prepare_special_patches();
        self.scratch.changes = chunks;
    }

    fn solve(&mut self, crew: Crew) {
        let Self { settings, stores, islands, scratch, .. } = self;
        let solver = Solver {
            settings,
            statics: &stores.statics,
            moving: Placer::new(&mut stores.moving, settings),
            patches: Shared::new(&mut self.contacts.patches),
            surfaces: Shared::new(&mut self.contacts.surfaces),
            joints: Shared::new(&mut self.joints),
            vehicles: Shared::new(&mut self.vehicles.all),
            rolling: &scratch.vehicles.rolling,
            forces: self.forces.by_body(),
            any_locks: self.locked_bodies > 0,
            places: &islands.places,
            reports: Shared::new(&mut scratch.reports),
        };
        scratch.tiles.clone_from(&islands.tiles);
        solver.solve(&mut islands.groups, &mut scratch.tiles, crew, &mut scratch.solvers);
        self.forces.clear();
        let store = &mut stores.moving;
        for collider in scratch.reports.iter_mut().flat_map(|report| report.placed.reboxed.drain(..)) {
            store.tree.set(collider, Aabb::new(&store.tracks[collider as usize].bounds));
        }
        store.tree.refresh();
    }

    fn report_events(&mut self) {
        for (patch, began) in self.scratch.reports.iter_mut().flat_map(|report| report.touches.drain(..)) {
            self.contacts.count_touch(self.contacts.links[patch as usize].pair, began);
        }
        self.report_hits();
        self.contacts.report_touches(&self.stores, self.settings.stay_events, &mut self.events);
        self.report_characters();
        self.events.publish(self.step_count, |body| self.stores.find(body).is_some());
    }
}
