//! The contacts that need a closer look in every step: for hooks, one-way platforms, conveyors and hit events.

use super::World;
use crate::contacts::Patch;
use crate::lanes::Lanes;
use crate::math::{Linear, Twist, Vector};
use crate::storage::{Collider, Key, NONE, Traits};
use crate::tuning::MARGIN;
use crate::{Dim, Hooks, Settings};

/// The speed of the fastest point that strikes in this step, if one does.
fn impact_speed<D: Dim>(patch: &Patch<D>, [a, b]: [&Twist<D>; 2], settings: &Settings<D>) -> Option<f32> {
    let (mut fastest, mut braked) = (0.0, 0.0);
    for (index, (offset, gap)) in patch.points().enumerate() {
        let speed = (a.at(patch.arms[0] + offset) - b.at(patch.arms[1] + offset)).dot(patch.normal);
        if patch.state.impulses[index] > 0.0 {
            // What is left of an impact that began in the last step is no new one.
            braked = speed.greater(braked);
        } else if gap < 1.5 * speed * settings.fixed_timestep {
            // Gravity may close a gap that the speed alone would not.
            fastest = speed.greater(fastest);
        }
    }
    (fastest - braked > settings.hit_speed).then_some(fastest)
}

impl<D: Dim> World<D> {
    /// The watched pairs with patches and one of `traits`, or all with patches.
    fn list_pairs(&mut self, traits: Option<Traits>) {
        let listed = self
            .contacts
            .watched
            .iter()
            .filter(|watch| watch.patch != NONE && traits.is_none_or(|t| watch.traits.intersects(t)));
        self.scratch.reviewed.extend(listed.map(|watch| watch.pair));
    }

    pub(super) fn review_old_patches(&mut self, hooks: &Hooks<D>) {
        if hooks.should_collide.is_some() {
            self.queue_all_sensors();
            self.list_pairs(None);
        } else if self.contacts.special_pairs > 0 {
            self.list_pairs(Some(Traits::ONE_WAY | Traits::PRE_SOLVE));
        }
        while let Some(pair) = self.scratch.reviewed.pop() {
            // A pair is still watched for a while after both its bodies fell asleep, if a sensor or an edit asked.
            if !self.contacts.pairs[pair as usize].bodies.into_iter().any(|body| self.is_awake(body)) {
                continue;
            }
            self.scratch.patches.extend(self.contacts.patches_of(pair));
            while let Some(id) = self.scratch.patches.pop() {
                let patch = self.contacts.patches[id as usize].0;
                if !self.admits(pair, &patch, false, hooks) {
                    self.contacts.remove_patch(id, &mut self.islands);
                }
            }
        }
    }

    /// Whether a patch may act in this step. If not, its pair is tested again in the next.
    #[inline]
    pub(super) fn admits(&mut self, index: u32, patch: &Patch<D>, new: bool, hooks: &Hooks<D>) -> bool {
        let pair = &self.contacts.pairs[index as usize];
        if hooks.should_collide.is_none() && !pair.traits.intersects(Traits::ONE_WAY | Traits::PRE_SOLVE) {
            return true;
        }
        let [a, b] = pair.colliders.map(|collider| self.stores.collider(collider));
        // A shape that is found deep inside a platform is passing through it.
        let passing = new && !pair.reported && patch.state.gaps.least() < -MARGIN * self.settings.units_per_meter;
        let blocks = |platform, outward| {
            Collider::solid_toward(platform, outward, &self.settings).is_none_or(|solid| solid && !passing)
        };
        let pre_solve = hooks.pre_solve.filter(|_| pair.traits.contains(Traits::PRE_SOLVE));
        let admitted = blocks(a, patch.normal)
            && blocks(b, -patch.normal)
            && hooks.allow(&a.name, &b.name)
            && pre_solve.is_none_or(|hook| hook(&pair.describe(Some(patch), &self.stores)));
        if !admitted {
            self.contacts.pairs[index as usize].refused_in = self.step_count as u32;
            self.contacts.watch(index);
            // The shapes go on through each other, and would keep to the normal by which they went in.
            self.contacts.forget_normal(index);
        }
        admitted
    }

    /// Turns the conveyors with their shapes, and notes how fast the shapes that want hit events approach.
    pub(super) fn prepare_special_patches(&mut self) {
        if self.contacts.special_pairs > 0 {
            self.list_pairs(Some(Traits::CONVEYOR | Traits::HIT_EVENTS));
        }
        while let Some(index) = self.scratch.reviewed.pop() {
            let pair = &self.contacts.pairs[index as usize];
            let [of_a, of_b]: [Linear<D>; 2] = pair.colliders.map(|key| {
                let collider = self.stores.collider(key);
                collider.solid.placement.rotation.apply(Vector::lower(D::lift_vector(collider.shape.surface_velocity)))
            });
            let [a, b] = pair.bodies.map(|key| self.body_at(key).state.velocity);
            let (bodies, traits, mut fastest) = (pair.bodies, pair.traits, (self.settings.hit_speed, NONE));
            self.scratch.patches.extend(self.contacts.patches_of(index));
            for id in self.scratch.patches.drain(..) {
                if traits.contains(Traits::CONVEYOR) {
                    self.contacts.surfaces[id as usize].velocity = of_b - of_a;
                    // However slow the belt is, its load is not at rest.
                    if self.contacts.patches[id as usize].0.is_touching() {
                        for body in bodies.into_iter().filter_map(Key::moving) {
                            self.stores.moving.bodies[body as usize].state.rest_time = 0.0;
                        }
                    }
                }
                let patch = &self.contacts.patches[id as usize].0;
                if traits.contains(Traits::HIT_EVENTS)
                    && let Some(speed) = impact_speed(patch, [&a, &b], &self.settings)
                    && speed > fastest.0
                {
                    fastest = (speed, id);
                }
            }
            self.scratch.approaches.extend((fastest.1 != NONE).then_some(fastest));
        }
    }

    pub(super) fn report_hits(&mut self) {
        for (speed, id) in self.scratch.approaches.drain(..) {
            let (patch, pair) = (&self.contacts.patches[id as usize].0, self.contacts.links[id as usize].pair);
            if patch.state.pressure > 0.0 {
                self.events.push_hit(speed, self.contacts.pairs[pair as usize].describe(Some(patch), &self.stores));
            }
        }
    }
}
