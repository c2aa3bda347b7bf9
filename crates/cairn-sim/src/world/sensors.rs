//! Sensors. A sensor's pair has a budget like any other, but is tested after the bodies have moved.

use super::World;
use crate::storage::{Key, NONE, Traits};
use crate::{Dim, Hooks};

impl<D: Dim> World<D> {
    /// Notes where the shapes are before the step.
    pub(super) fn queue_sensor(&mut self, pair: u32) {
        let [a, b] = self.contacts.pairs[pair as usize].colliders.map(|collider| &self.stores.collider(collider).solid);
        self.scratch.sensing.push((pair, b.placement.center_of_mass.minus(&a.placement.center_of_mass)));
    }

    /// For a hook, whose answer can change though nothing moves.
    pub(super) fn queue_all_sensors(&mut self) {
        self.scratch.sensing.clear();
        for place in 0..self.contacts.watched.len() {
            if self.contacts.watched[place].traits.contains(Traits::SENSOR) {
                self.queue_sensor(self.contacts.watched[place].pair);
            }
        }
    }

    pub(super) fn has_sensors(&self) -> bool {
        self.stores.moving.sensors + self.stores.statics.sensors > 0
    }

    /// After the solver: the new pairs, and those whose shapes went further than their velocities had promised.
    pub(super) fn queue_surprised_sensors(&mut self) {
        for &(pair, _) in &self.scratch.sensing {
            if self.contacts.pairs[pair as usize].place != NONE {
                // It is queued already, and its test will set a new budget.
                self.contacts.set_budget(pair, f32::MAX);
            }
        }
        self.queue_crossed_sensors();
        for place in 0..self.contacts.watched.len() {
            let watch = &self.contacts.watched[place];
            if watch.traits.contains(Traits::SENSOR) && self.contacts.spare_budget(place, &self.stores) < 0.0 {
                self.queue_sensor(watch.pair);
            }
        }
    }

    /// A body that was thrown right through a sensor may have no pair with it, which then lasts for one step.
    fn queue_crossed_sensors(&mut self) {
        let mut sensed = std::mem::take(&mut self.scratch.reports[0].sweeper.sensed);
        self.scratch.reports.iter_mut().for_each(|report| sensed.append(&mut report.sweeper.sensed));
        sensed.sort_unstable_by_key(|&(colliders, _)| colliders);
        for (colliders, path) in sensed.drain(..) {
            let Some(pair) = self.contacts.find_pair(&self.stores, colliders).or_else(|| self.add_pair(colliders))
            else {
                continue;
            };
            self.contacts.ahead_of_search = true;
            if self.contacts.budget(pair).is_some_and(|budget| budget < f32::MAX) {
                self.contacts.set_budget(pair, f32::MAX);
                self.queue_sensor(pair);
                let shape_leads = self.contacts.pairs[pair as usize].colliders == colliders;
                self.scratch.sensing.last_mut().expect("it was just queued").1 +=
                    if shape_leads { path } else { -path };
            }
        }
        self.scratch.reports[0].sweeper.sensed = sensed;
    }

    pub(super) fn update_sensors(&mut self, hooks: &Hooks<D>) {
        let sweeper = &mut self.scratch.reports[0].sweeper;
        sweeper.unit = self.settings.units_per_meter;
        for (index, before) in self.scratch.sensing.drain(..) {
            let pair = &self.contacts.pairs[index as usize];
            let ([a, b], was_inside) =
                (pair.colliders.map(|collider| self.stores.collider(collider)), pair.touching > 0);
            let (gap, [at_a, at_b]) = (sweeper.gap(a, b), [&a.solid.placement, &b.solid.placement]);
            let path = at_b.center_of_mass.minus(&at_a.center_of_mass) - before;
            let motion = path.length() + at_a.swing + at_b.swing;
            // What passed right through enters now, and exits in the next step.
            let passed = gap > 0.0 && !was_inside && motion > gap && sweeper.passed_through(a, b, path);
            let met = gap <= 0.0 || passed;
            let inside = met && hooks.allow(&a.name, &b.name);
            if !pair.bodies.into_iter().filter_map(Key::moving).any(|body| self.islands.is_awake(body)) {
                self.contacts.unwatch(index);
            } else if passed || met != inside {
                self.contacts.set_budget(index, -1.0);
            } else {
                // Half, since a depth of overlap can be overestimated.
                self.contacts.set_budget(index, gap.abs() * if inside { 0.5 } else { 1.0 });
            }
            if inside != was_inside {
                self.contacts.count_touch(index, inside);
            }
        }
    }
}
