//! Falling asleep and waking.

use super::World;
use crate::islands::{Loading, Rest};
use crate::lanes::Lanes;
use crate::math::{Twist, Vector};
use crate::storage::{Key, Motion};
use crate::tuning::{CONTACT_SPRING, REGROUP_PERIOD, TOWER_PERIOD};
use crate::{Dim, Settings};

impl<D: Dim> World<D> {
    /// Wakes a body's island if it sleeps, and makes the body wait its full time before it sleeps again.
    pub(super) fn rouse(&mut self, body: Key) {
        self.wake_island(body);
        if let Some(index) = body.moving() {
            self.stores.moving.bodies[index as usize].state.rest_time = 0.0;
            self.set_sleeping(index, false);
        }
    }

    pub(super) fn rouse_jointed(&mut self, body: Key) {
        self.rouse(body);
        for joint in self.joint_adjacency.edges(body).collect::<Vec<_>>() {
            self.joints[joint as usize].bodies.into_iter().for_each(|body| self.rouse(body));
        }
    }

    #[inline]
    pub(super) fn wake_island(&mut self, body: Key) {
        let Some(body) = body.moving().filter(|&body| self.islands.is_asleep(body)) else { return };
        self.islands.wake(body, &mut self.scratch.bodies);
        while let Some(index) = self.scratch.bodies.pop() {
            self.stores.moving.bodies[index as usize].state.rest_time = 0.0;
            self.set_sleeping(index, false);
            self.for_each_pair(Key(index), |world, pair| world.contacts.watch(pair));
        }
    }

    fn set_sleeping(&mut self, index: u32, sleeping: bool) {
        let body = &mut self.stores.moving.bodies[index as usize];
        if std::mem::replace(&mut body.sleeping, sleeping) != sleeping {
            self.events.push_sleep(body.id, body.user_data(), sleeping);
        }
    }

    pub(super) fn rouse_all(&mut self) {
        for index in 0..self.stores.moving.bodies.len() as u32 {
            if self.stores.moving.bodies[index as usize].is_alive() {
                self.rouse(Key(index));
            }
        }
    }

    /// The body stops at once. Its island follows in the next step, when its contacts are known.
    pub(super) fn force_sleep(&mut self, key: Key) {
        let Some(index) = key.moving().filter(|&index| self.islands.is_awake(index)) else { return };
        let body = &mut self.stores.moving.bodies[index as usize];
        if self.settings.allow_sleep && body.dynamics.sleepiness >= 0.0 {
            body.state.velocity = Twist::default();
            self.targets.remove(&body.id);
            self.set_sleeping(index, true);
            self.refresh_body(key);
            self.forced_asleep.push(index);
        }
    }

    /// Runs when the pairs are exactly those whose boxes overlap, since nothing looks at a sleeper's pairs.
    pub(super) fn regroup(&mut self) {
        self.survey_joint_loads();
        if self.step_count % TOWER_PERIOD == 1 {
            self.brace_towers();
        }
        self.islands.separate_efforts(&mut self.scratch.survey);
        if !self.step_count.is_multiple_of(REGROUP_PERIOD) && self.forced_asleep.is_empty() {
            return;
        }
        self.find_swinging_bodies();
        let (settings, store, first) = (&self.settings, &self.stores.moving, self.fell_asleep.len());
        self.forced_asleep.retain(|&body| store.bodies[body as usize].sleeping && self.islands.is_awake(body));
        self.forced_asleep.iter().for_each(|&body| self.islands.mark_drowsy(body));
        let rest = |body: u32| match &store.bodies[body as usize] {
            body if body.sleeping => Rest::Forced,
            _ if self.scratch.joint_loads.swinging.binary_search(&body).is_ok() => Rest::Restless,
            body if settings.allow_sleep && body.state.rest_time >= settings.sleep_time => Rest::Rested,
            // Only a dynamic body may be stopped for another's sake.
            body if body.dynamics.sleepiness > 0.0 && settings.allow_sleep => Rest::Restless,
            body if body.dynamics.sleepiness == 0.0 && body.state.velocity.is_zero() => Rest::Restless,
            _ => Rest::Forbidden,
        };
        let position = |body: u32| store.bodies[body as usize].state.pose.position.high.lift().to_array();
        self.islands.regroup(&mut self.scratch.survey, rest, position, &mut self.fell_asleep);
        // Later results depend on the order of the watch list, which must not depend on the tiles.
        self.fell_asleep[first..].sort_unstable();
        for index in first..self.fell_asleep.len() {
            self.put_to_sleep(self.fell_asleep[index]);
        }
        if (1..self.fell_asleep.len()).contains(&first) {
            // A body can fall asleep twice in one frame.
            self.fell_asleep.sort_unstable();
            self.fell_asleep.dedup();
        }
        while let Some(body) = self.forced_asleep.pop() {
            self.set_sleeping(body, self.islands.is_asleep(body));
        }
    }

    fn brace_towers(&mut self) {
        let (Settings { gravity, fixed_timestep, substeps, .. }, store) = (self.settings, &self.stores.moving);
        let stiffness = std::f32::consts::TAU * CONTACT_SPRING.rate_share / fixed_timestep;
        let body = |index: u32| {
            let body = &store.bodies[index as usize];
            (body.state.pose.position.high.lift(), body.dynamics.reach)
        };
        let thickness = |body: u32| {
            let radii =
                store.colliders_of(body as usize).map(|collider| store.colliders[collider as usize].mount.inner_radius);
            2.0 * radii.fold(0.0, f32::greater)
        };
        let loading = Loading { gravity: D::lift_vector(gravity), stiffness, substeps };
        self.islands.brace_towers(&mut self.scratch.survey, &loading, body, thickness);
    }

    fn put_to_sleep(&mut self, index: u32) {
        self.set_sleeping(index, true);
        let store = &mut self.stores.moving;
        store.bodies[index as usize].state.velocity = Twist::default();
        self.scratch.colliders.extend(store.colliders_of(index as usize));
        for collider in self.scratch.colliders.drain(..) {
            store.tracks[collider as usize].motion = Motion::default();
            let placement = &mut store.colliders[collider as usize].solid.placement;
            (placement.travel, placement.turn, placement.swing) = (Vector::zero(), Vector::zero(), 0.0);
        }
        self.for_each_pair(Key(index), |world, pair| {
            if !world.contacts.pairs[pair as usize].bodies.into_iter().any(|body| world.is_awake(body)) {
                world.contacts.unwatch(pair);
            }
        });
    }

    pub(super) fn is_awake(&self, body: Key) -> bool {
        body.moving().is_some_and(|body| self.islands.is_awake(body))
    }
}
