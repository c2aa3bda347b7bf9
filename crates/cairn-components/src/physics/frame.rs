//! Frames and their steps.

use super::Physics;
use crate::{Dimension, Entities, Fault, Problem};
use cairn_sim::{Executor, FrameClock, Hooks};

impl<E: Entities> Physics<E> {
    /// Starts a frame, which forgets the events of the last, and returns how many steps are due in it: those that fit
    /// into `frame_time` as for [`World::advance`](cairn_sim::World::advance), or without a time just one.
    ///
    /// What is changed before one of those steps counts as a fixed hook's work.
    pub fn begin_frame(&mut self, entities: &E, frame_time: Option<f32>) -> Result<u32, Fault> {
        let (timestep, most) = (self.settings.fixed_timestep, self.settings.max_steps_per_frame);
        let steps = frame_time.map_or(Ok(1), |time| self.clock.advance(time, timestep, most))?;
        self.settle(entities);
        // Empty worlds take part, so that all clocks agree.
        self.all_mut().for_each(|simulation| simulation.begin_frame(frame_time.unwrap_or(0.0), steps));
        (self.steps_due, self.is_timed) = (steps, frame_time.is_some());
        Ok(steps)
    }

    /// How many steps of the frame are still to run.
    pub fn steps_due(&self) -> u32 {
        self.steps_due
    }

    /// Applies the noted changes, steps each world that has bodies, and writes the transforms of those that moved.
    /// If no step is due, this is a frame of its own. If [`Physics::sync`] fails, nothing steps.
    pub fn step(&mut self, entities: &mut E, executor: &Executor) -> Result<(), Problem<E::Key>> {
        self.step_all(entities, |physics, entities, drawn| {
            physics.all_mut().for_each(|simulation| simulation.step(entities, executor, drawn));
        })
    }

    /// Like [`Physics::step`], and asks the game about the contacts of one dimension. The user data that the hooks see
    /// are the bits of entities.
    pub fn step_with_hooks<D: Dimension>(
        &mut self,
        entities: &mut E,
        executor: &Executor,
        hooks: &Hooks<D>,
    ) -> Result<(), Problem<E::Key>> {
        self.step_all(entities, |physics, entities, drawn| {
            for place in 0..physics.simulations.0.len() {
                if place == physics.place_of::<D>() {
                    physics.simulation_mut().step_with_hooks(entities, executor, hooks, drawn);
                } else {
                    physics.simulations.0[place].step(entities, executor, drawn);
                }
            }
        })
    }

    fn step_all(&mut self, entities: &mut E, run: impl FnOnce(&mut Self, &mut E, bool)) -> Result<(), Problem<E::Key>> {
        self.sync(entities)?;
        if self.steps_due == 0 {
            self.begin_frame(entities, None).expect("only a frame's time can be refused");
        }
        if self.paused {
            self.skip_step();
            return Ok(());
        }
        let drawn = self.is_timed && self.steps_due == 1 && self.settings.interpolate;
        run(self, entities, drawn);
        self.earlier.end_step(drawn);
        (self.step_count, self.steps_due) = (self.step_count.wrapping_add(1), self.steps_due - 1);
        Ok(())
    }

    /// Lets a step that is due pass without simulating it.
    pub fn skip_step(&mut self) {
        self.all_mut().for_each(|simulation| simulation.skip_step());
        self.earlier.end_step(false);
        self.steps_due = self.steps_due.saturating_sub(1);
    }

    /// While it is paused, every step is skipped.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// See [`Physics::set_paused`].
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How many steps have been simulated.
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// The frame time that was dropped, and how far the frames have got into the next step.
    pub fn clock(&self) -> &FrameClock {
        &self.clock
    }
}
