//! Kinematic bodies on their way to a pose.

use super::World;
use crate::error::positive;
use crate::lanes::Lanes;
use crate::math::Twist;
use crate::{BodyId, BodyType, Dim, Error, IntoPoint};

impl<D: Dim> World<D> {
    /// Gives a kinematic body the velocities that take it to a pose in `duration` seconds, or in one step if that is
    /// longer. It carries riders, pushes what is in its way, and stops there unless it is moved again. A move or
    /// turn that would take more than the [greatest speed](crate::Settings::max_speed) is a teleport.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let lift = world.add_body(BodyDef::kinematic().shape(Shape::rect(2.0, 0.2)))?;
    /// world.move_kinematic(lift, [0.0, 3.0], 0.0, 1.5)?;
    /// (0..120).for_each(|_| world.step());
    /// assert!((world[lift].position().y - 3.0).abs() < 1e-4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn move_kinematic(
        &mut self,
        id: BodyId,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        duration: f32,
    ) -> Result<(), Error> {
        (D::entry().move_kinematic)(self, id, position.into_point(), rotation, duration)
    }

    /// Whether a body is on its way after [`move_kinematic`](Self::move_kinematic), so that its velocities will end.
    pub fn has_target(&self, id: BodyId) -> bool {
        self.targets.contains_key(&id)
    }

    pub(super) fn set_target(
        &mut self,
        id: BodyId,
        position: D::Point,
        rotation: D::Rotation,
        duration: f32,
    ) -> Result<(), Error> {
        positive("duration", duration)?;
        let body = self.live(id)?;
        if body.body_type() != BodyType::Kinematic {
            return Err(Error::invalid("body_type", "must be kinematic for the body to be moved to a target"));
        }
        let (key, from, to) = (body.key, body.state.pose, body.pose_at(position, Some(rotation))?);
        let (turn, duration) =
            (to.rotation.after(&from.rotation.inverse()).turn(), duration.greater(self.settings.fixed_timestep));
        let wanted = Twist::new(to.position.minus(&from.position), turn).times(1.0 / duration);
        let is_far = wanted.linear.length() > self.settings.max_speed;
        let is_sharp = wanted.angular.length()
            > 1.001 * self.settings.limited(&wanted, body.dynamics.reach).angular.length() + 1.0;
        if is_far || is_sharp {
            self.teleport(id, if is_far { position } else { body.position() }, Some(rotation))?;
            // So that the next step lists it among the bodies that moved.
            self.rouse(key);
        }
        let share = |is_done: bool| if is_done { 0.0 } else { 1.0 };
        self.change_velocity(
            key,
            &Twist::new(wanted.linear * share(is_far), wanted.angular * share(is_far || is_sharp)),
            true,
        );
        self.targets.insert(id, duration);
        Ok(())
    }

    /// Slows each kinematic body that would pass its target in the next step, so that it ends there.
    pub(super) fn approach_targets(&mut self) {
        let (mut targets, step) = (std::mem::take(&mut self.targets), self.settings.fixed_timestep);
        targets.retain(|&id, left| {
            let Some(body) = self.body(id).filter(|body| body.is_enabled()) else { return true };
            // Less than a thousandth of a step is what rounding left.
            *left = (*left - step).zero_unless(*left - step > 1e-3 * step || *left < step);
            if *left < 0.0 {
                self.change_velocity(body.key, &body.state.velocity.times(1.0 + *left / step), false);
            }
            *left > 0.0 || {
                self.scratch.arrived.push(id);
                false
            }
        });
        self.targets = targets;
    }

    pub(super) fn stop_at_targets(&mut self) {
        while let Some(id) = self.scratch.arrived.pop() {
            self.change_velocity(self[id].key, &Twist::default(), false);
        }
    }
}
