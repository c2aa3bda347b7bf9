//! The calls that move bodies between steps.

use super::World;
use crate::error::{finite, positive, within};
use crate::lanes::Lanes;
use crate::math::{Position, Twist, Vector, cross, spin_of};
use crate::storage::Key;
use crate::{BodyId, BodyType, Dim, Error, IntoPoint, Push};

/// The largest force, torque or impulse. A heavy body in small units needs far more than other numbers may be.
const STRONGEST: f64 = 1e18;

/// The forces and torques for the next step.
#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Forces<D: Dim> {
    /// By moving body, but no longer than it has had to be.
    by_body: Vec<Twist<D>>,
    pushed: Vec<u32>,
}

impl<D: Dim> Forces<D> {
    /// Empty if there are none.
    pub fn by_body(&self) -> &[Twist<D>] {
        if self.pushed.is_empty() { &[] } else { &self.by_body }
    }

    fn add(&mut self, body: u32, force: &Twist<D>) {
        self.by_body.resize(self.by_body.len().max(body as usize + 1), Twist::default());
        let sum = &mut self.by_body[body as usize];
        if sum.is_zero() {
            self.pushed.push(body);
        }
        *sum = Twist::new(sum.linear + force.linear, sum.angular + force.angular);
    }

    /// Lends the forces of the first `count` bodies, to be added to for the given ones alone, which it also lists.
    pub fn open(&mut self, bodies: impl Iterator<Item = u32>, count: usize) -> (&[u32], &mut [Twist<D>]) {
        let first = self.pushed.len();
        bodies.for_each(|body| self.pushed.push(body));
        self.by_body.resize(self.by_body.len().max(count), Twist::default());
        (&self.pushed[first..], &mut self.by_body)
    }

    pub fn is_sound(&self) -> bool {
        self.pushed.iter().all(|&body| (body as usize) < self.by_body.len())
    }

    pub fn forget(&mut self, body: Key) {
        if let Some(force) = self.by_body.get_mut(body.0 as usize) {
            *force = Twist::default();
        }
    }

    pub fn clear(&mut self) {
        self.pushed.drain(..).for_each(|body| self.by_body[body as usize] = Twist::default());
    }
}

impl<D: Dim> World<D> {
    /// Teleports a body of any type. It keeps its velocity and hits nothing on the way.
    pub fn set_pose(&mut self, id: BodyId, position: impl IntoPoint<D>, rotation: D::Rotation) -> Result<(), Error> {
        (D::entry().set_pose)(self, id, position.into_point(), Some(rotation))
    }

    /// Teleports a body without turning it.
    pub fn set_position(&mut self, id: BodyId, position: impl IntoPoint<D>) -> Result<(), Error> {
        (D::entry().set_pose)(self, id, position.into_point(), None)
    }

    /// Turns a body about its origin at once.
    pub fn set_rotation(&mut self, id: BodyId, rotation: D::Rotation) -> Result<(), Error> {
        self.set_pose(id, self.live(id)?.position(), rotation)
    }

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

    /// Drops the forces and torques that were applied for the next step.
    pub fn clear_forces(&mut self) {
        self.forces.clear();
    }

    /// Sets the velocity of a body's centre of mass. A static body ignores it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        (D::entry().set_velocities)(self, id, Some(velocity.into()), None)
    }

    /// Sets a body's spin, in radians per second. A static body ignores it.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular_velocity: D::Spin) -> Result<(), Error> {
        (D::entry().set_velocities)(self, id, None, Some(angular_velocity))
    }

    /// Applies a force, torque or impulse. Only an enabled, dynamic body takes it.
    ///
    /// Forces and torques add up, act for the next step and are then cleared. Do not scale them by time.
    pub fn push(&mut self, id: BodyId, push: Push<D>) -> Result<(), Error> {
        (D::entry().push)(self, id, push)
    }

    /// Pushes a body's centre of mass throughout the next step, and no longer.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let drone = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.2)).mass(2.0))?;
    /// for _ in 0..60 {
    ///     world.apply_force(drone, [0.0, 2.0 * 9.81])?;
    ///     world.step();
    /// }
    /// assert!(world[drone].position().y.abs() < 1e-4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn apply_force(&mut self, id: BodyId, force: impl Into<D::Vector>) -> Result<(), Error> {
        self.push(id, Push::force(force))
    }

    /// Pushes a body at a point in the world throughout the next step.
    pub fn apply_force_at(
        &mut self,
        id: BodyId,
        force: impl Into<D::Vector>,
        point: impl IntoPoint<D>,
    ) -> Result<(), Error> {
        self.push(id, Push::force(force).at(point))
    }

    /// Turns a body throughout the next step.
    pub fn apply_torque(&mut self, id: BodyId, torque: D::Spin) -> Result<(), Error> {
        self.push(id, Push::torque(torque))
    }

    /// Changes a body's velocity at once, by `impulse / mass`.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<D::Vector>) -> Result<(), Error> {
        self.push(id, Push::impulse(impulse))
    }

    /// Strikes a body at a point in the world.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<D::Vector>,
        point: impl IntoPoint<D>,
    ) -> Result<(), Error> {
        self.push(id, Push::impulse(impulse).at(point))
    }

    /// Changes a body's spin at once.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: D::Spin) -> Result<(), Error> {
        self.push(id, Push::angular_impulse(impulse))
    }

    pub(super) fn teleport(
        &mut self,
        id: BodyId,
        position: D::Point,
        rotation: Option<D::Rotation>,
    ) -> Result<(), Error> {
        let body = self.live(id)?;
        let (key, pose) = (body.key, body.pose_at(position, rotation)?);
        self.rouse_jointed(key);
        self.for_each_pair(key, |world, pair| {
            // A sleeper that a static body now overlaps would otherwise never be tested against it.
            if !world.contacts.pairs[pair as usize].is_sensor() {
                world.contacts.pairs[pair as usize].bodies.into_iter().for_each(|body| world.rouse(body));
            }
            world.contacts.watch(pair);
            world.contacts.forget_normal(pair);
        });
        self.stores.edit(key.is_static()).bodies[key.index()].state.pose = pose;
        self.clock.forget_pose(key);
        if let Ok(place) = self.vehicles.place_of(id) {
            self.vehicles.all[place].is_new_here = true;
        }
        if self.targets.remove(&id).is_some() {
            self.stores.moving.bodies[key.index()].state.velocity = Twist::default();
        }
        self.place_shapes(key);
        Ok(())
    }

    pub(super) fn replace_velocities(
        &mut self,
        id: BodyId,
        linear: Option<D::Vector>,
        spin: Option<D::Spin>,
    ) -> Result<(), Error> {
        if let Some(velocity) = linear.filter(|_| self.character(id).is_some()) {
            return self.order_walk(id, velocity, true);
        }
        let (linear, spin) = (linear.map(D::lift_vector), spin.map(D::lift_spin));
        finite("velocity", linear.unwrap_or_default().to_array())?;
        finite("angular_velocity", spin.unwrap_or_default().to_array())?;
        let body = self.live(id)?;
        let (key, old) = (body.key, body.state.velocity);
        // The velocities of a move end with it.
        let old = if self.targets.remove(&id).is_some() { Twist::default() } else { old };
        self.change_velocity(
            key,
            &Twist::new(linear.map_or(old.linear, Vector::lower), spin.map_or(old.angular, spin_of::<D>)),
            true,
        );
        Ok(())
    }

    pub(super) fn add_push(&mut self, id: BodyId, push: Push<D>) -> Result<(), Error> {
        let (linear, angular) = (D::lift_vector(push.linear), D::lift_spin(push.angular));
        within(STRONGEST, if push.instant { "impulse" } else { "force" }, linear.to_array())?;
        within(STRONGEST, if push.instant { "impulse" } else { "torque" }, angular.to_array())?;
        finite("point", D::lift_point(push.point.unwrap_or_default()).to_array())?;
        let body = self.live(id)?;
        let (key, mut wrench) = (body.key, Twist::<D>::new(Vector::lower(linear), spin_of::<D>(angular)));
        if body.body_type() != BodyType::Dynamic
            || !body.is_enabled()
            || wrench.is_zero()
            || (body.sleeping && !push.wakes)
        {
            return Ok(());
        }
        if let Some(point) = push.point {
            let arm = Position::new(D::lift_point(point)).minus(&body.state.pose.position);
            wrench.angular += cross::<D, f32>(arm, wrench.linear);
        }
        let duration = if push.instant { 1.0 } else { self.settings.fixed_timestep };
        let wrench = body.bearable(&wrench, &self.settings, duration);
        if push.instant {
            self.change_velocity(key, &body.velocity_after(&wrench), push.wakes);
        } else {
            self.forces.add(key.0, &wrench);
            if push.wakes {
                self.rouse(key);
            }
        }
        Ok(())
    }

    fn change_velocity(&mut self, key: Key, velocity: &Twist<D>, wakes: bool) {
        let Some(body) = self.stores.moving.bodies.get(key.0 as usize) else { return };
        let velocity = self.settings.limited(&velocity.within(&body.freedom()), body.dynamics.reach);
        if velocity.is_zero() && body.sleeping {
            return;
        }
        if wakes && !velocity.is_zero() {
            self.rouse(key);
        }
        self.stores.moving.bodies[key.index()].state.velocity = velocity;
        self.refresh_body(key);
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
