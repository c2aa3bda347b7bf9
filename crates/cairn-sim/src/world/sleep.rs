//! Falling asleep and waking.

use super::World;
use crate::math::{Twist, Vector};
use crate::storage::{Key, Motion};
use crate::tuning::REGROUP_PERIOD;
use crate::{Dim, Error, Settings};

impl<D: Dim> World<D> {
    /// Wakes a body's island if it sleeps, and makes the body wait its full time before it sleeps again.
    pub(super) fn rouse(&mut self, body: Key) {
        self.wake_island(body);
        if let Some(body) = body.moving() {
            self.stores.moving.bodies[body as usize].state.rest_time = 0.0;
        }
    }

    #[inline]
    pub(super) fn wake_island(&mut self, body: Key) {
        let Some(body) = body.moving().filter(|&body| self.islands.is_asleep(body)) else { return };
        self.islands.wake(body, &mut self.scratch.bodies);
        while let Some(index) = self.scratch.bodies.pop() {
            let body = &mut self.stores.moving.bodies[index as usize];
            (body.sleeping, body.state.rest_time) = (false, 0.0);
            self.for_each_pair(Key(index), |world, pair| world.contacts.watch(pair));
        }
    }

    /// Runs when the pairs are exactly those whose boxes overlap, since nothing looks at a sleeper's pairs.
    pub(super) fn sleep_quiet_islands(&mut self) {
        self.fell_asleep.clear();
        if !self.step_count.is_multiple_of(REGROUP_PERIOD) {
            return;
        }
        let (settings, store) = (&self.settings, &mut self.stores.moving);
        let state = |body: u32| &store.bodies[body as usize].state;
        self.islands.regroup(
            &mut self.scratch.survey,
            |body| settings.allow_sleep && state(body).rest_time >= settings.sleep_time,
            |body| state(body).pose.position.high.lift().to_array(),
            &mut self.fell_asleep,
        );
        // Later results depend on the order of the watch list, which must not depend on the tiles.
        self.fell_asleep.sort_unstable();
        for index in 0..self.fell_asleep.len() {
            self.put_to_sleep(self.fell_asleep[index]);
        }
    }

    fn put_to_sleep(&mut self, index: u32) {
        let store = &mut self.stores.moving;
        let body = &mut store.bodies[index as usize];
        (body.sleeping, body.state.velocity) = (true, Twist::default());
        self.scratch.colliders.extend(store.colliders_of(index as usize));
        for collider in self.scratch.colliders.drain(..) {
            store.tracks[collider as usize].motion = Motion::default();
            let placement = &mut store.colliders[collider as usize].solid.placement;
            (placement.travel, placement.swing) = (Vector::zero(), 0.0);
        }
        self.for_each_pair(Key(index), |world, pair| {
            if !world.contacts.pairs[pair as usize].bodies.into_iter().any(|body| world.is_awake(body)) {
                world.contacts.unwatch(pair);
            }
        });
    }

    pub(super) fn is_awake(&self, body: Key) -> bool {
        body.moving().is_some_and(|body| !self.islands.is_asleep(body))
    }

    pub(super) fn change_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        settings.check()?;
        if settings.units_per_meter != self.settings.units_per_meter && self.body_count() > 0 {
            return Err(Error::invalid("units_per_meter", "cannot change while the world has bodies"));
        }
        let before = std::mem::replace(&mut self.settings, settings);
        let (wake, retime) =
            (before.allow_sleep && !settings.allow_sleep, before.fixed_timestep != settings.fixed_timestep);
        for index in 0..if wake || retime { self.stores.moving.bodies.len() } else { 0 } {
            let body = &self.stores.moving.bodies[index];
            if body.is_alive() && (wake || !body.sleeping) {
                self.wake_island(Key(index as u32));
                self.refresh_body(Key(index as u32));
            }
        }
        Ok(())
    }
}
