//! Fixed steps for frames of any length, and the poses to draw between them.

use super::World;
use crate::body::Pose;
use crate::math::Rotation;
use crate::storage::Key;
use crate::{BodyId, Dim, Error, Executor, FrameClock, Hooks};

#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(super) struct Clock<D: Dim> {
    frames: FrameClock,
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
        let steps = self.begin_frame(frame_time)?;
        for step in 1..=steps {
            before_step(self);
            self.step_in_frame(executor, hooks, step == steps);
        }
        Ok(steps)
    }

    /// The first half of [`advance`](Self::advance), for a game with a loop of its own: forgets the last frame's events
    /// and returns how many times to call [`step_in_frame`](Self::step_in_frame).
    pub fn begin_frame(&mut self, frame_time: f32) -> Result<u32, Error> {
        let steps =
            self.clock.frames.advance(frame_time, self.settings.fixed_timestep, self.settings.max_steps_per_frame)?;
        self.forget_events();
        Ok(steps)
    }

    /// A step that adds its events to the frame's. [`drawn_pose`](Self::drawn_pose) interpolates the one that is `last`.
    pub fn step_in_frame(&mut self, executor: &Executor, hooks: &Hooks<D>, last: bool) {
        (D::entry().step_in_frame)(self, executor, hooks, last && self.settings.interpolate);
    }

    /// The frame time that was dropped so far, in seconds.
    pub fn dropped_time(&self) -> f64 {
        self.clock.frames.dropped_time()
    }

    /// How far the frames have got into the next step, from 0 to 1.
    pub fn step_fraction(&self) -> f32 {
        self.clock.frames.step_fraction(self.settings.fixed_timestep)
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

    /// Runs just before the solver, when every body that it will move is awake.
    pub(super) fn remember_poses(&mut self) {
        self.clock.earlier.resize(self.stores.moving.bodies.len(), Default::default());
        for body in self.islands.awake_bodies().map(|body| body as usize) {
            self.clock.earlier[body] = (self.step_count, self.stores.moving.bodies[body].state.pose);
        }
    }
}
