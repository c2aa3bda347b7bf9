//! Fixed steps for frames of any length, and the poses to draw between them.

use super::World;
use crate::body::Pose;
use crate::error::not_negative;
use crate::math::Rotation;
use crate::storage::Key;
use crate::{BodyId, Dim, Error, Executor, Hooks};

#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(super) struct Clock<D: Dim> {
    /// The time that no step has covered yet.
    remainder: f64,
    dropped: f64,
    /// By moving body: its pose before the step with this number.
    earlier: Vec<(u64, Pose<D>)>,
}

impl<D: Dim> Clock<D> {
    /// After a teleport there is nothing to draw between.
    pub fn forget_pose(&mut self, body: Key) {
        if let Some(earlier) = self.earlier.get_mut(body.0 as usize) {
            earlier.0 = 0;
        }
    }
}

impl<D: Dim> World<D> {
    /// Runs the whole steps that fit into a frame's time and what earlier frames left, and returns their number.
    ///
    /// [`events`](Self::events) then has those of all these steps, and none if no step ran. Time past
    /// [`max_steps_per_frame`](crate::Settings::max_steps_per_frame) is dropped.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let ball = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.5)))?;
    /// assert_eq!(world.advance(0.04)?, 2);
    /// let (position, _angle) = world.drawn_pose(ball).unwrap();
    /// assert!(position.y > world[ball].position().y);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn advance(&mut self, frame_time: f32) -> Result<u32, Error> {
        self.advance_with(frame_time, &Executor::default(), &Hooks::new(), |_| {})
    }

    /// Like [`advance`](Self::advance), and calls `before_step` before each step: the place for forces.
    pub fn advance_with(
        &mut self,
        frame_time: f32,
        executor: &Executor,
        hooks: &Hooks<D>,
        mut before_step: impl FnMut(&mut Self),
    ) -> Result<u32, Error> {
        (D::entry().advance)(self, frame_time, executor, hooks, &mut before_step)
    }

    /// The frame time that was dropped so far, in seconds.
    pub fn dropped_time(&self) -> f64 {
        self.clock.dropped
    }

    /// How far the frames have got into the next step, from 0 to 1.
    pub fn step_fraction(&self) -> f32 {
        (self.clock.remainder / f64::from(self.settings.fixed_timestep)).clamp(0.0, 1.0) as f32
    }

    /// Where to draw a body after [`advance`](Self::advance): between its last two poses, under one step behind.
    /// After a teleport, or without [`interpolate`](crate::Settings::interpolate), it is the body's own pose.
    pub fn drawn_pose(&self, id: BodyId) -> Option<(D::Point, D::Rotation)> {
        (D::entry().drawn_pose)(self, id)
    }

    pub(super) fn blend_pose(&self, id: BodyId) -> Option<(D::Point, D::Rotation)> {
        let body = self.body(id)?;
        let earlier = self.clock.earlier.get(body.key.0 as usize);
        let Some((_, from)) =
            earlier.filter(|earlier| self.settings.interpolate && earlier.0 == self.step_count.max(1))
        else {
            return Some((body.position(), body.rotation()));
        };
        let (to, share) = (&body.state.pose, self.step_fraction());
        let rotation = Rotation::by(to.rotation.after(&from.rotation.inverse()).turn() * share).after(&from.rotation);
        let pose = Pose { position: from.position.moved(to.position.minus(&from.position) * share), rotation };
        Some((body.origin_in(&pose), D::lower_rotation(rotation.quaternion())))
    }

    pub(super) fn run_frame(
        &mut self,
        frame_time: f32,
        executor: &Executor,
        hooks: &Hooks<D>,
        before_step: &mut dyn FnMut(&mut Self),
    ) -> Result<u32, Error> {
        not_negative("frame_time", frame_time)?;
        let (step, time) = (f64::from(self.settings.fixed_timestep), self.clock.remainder + f64::from(frame_time));
        // The allowance lets 0.05 s be three steps of 1/60 s, though both are rounded.
        let fitting = (time / step + 1e-4).floor().max(0.0);
        let steps = (fitting as u32).min(self.settings.max_steps_per_frame);
        self.clock.dropped += (fitting - f64::from(steps)) * step;
        self.clock.remainder = time - fitting * step;
        self.begin_frame();
        for index in 1..=steps {
            before_step(self);
            self.run_step(executor, hooks, index == steps && self.settings.interpolate);
        }
        Ok(steps)
    }

    /// Runs just before the solver, when every body that it will move is awake.
    pub(super) fn remember_poses(&mut self) {
        self.clock.earlier.resize(self.stores.moving.bodies.len(), Default::default());
        for body in self.islands.awake_bodies().map(|body| body as usize) {
            self.clock.earlier[body] = (self.step_count, self.stores.moving.bodies[body].state.pose);
        }
    }
}
