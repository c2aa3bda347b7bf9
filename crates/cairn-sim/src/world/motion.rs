//! The calls that set a body's pose or velocity between steps.

use super::World;
use crate::error::finite;
use crate::math::{Twist, Vector, spin_of};
use crate::storage::Key;
use crate::{BodyId, Dim, Error, IntoPoint};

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

    /// Sets the velocity of a body's centre of mass. A static body ignores it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        (D::entry().set_velocities)(self, id, Some(velocity.into()), None)
    }

    /// Sets a body's spin, in radians per second. A static body ignores it.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular_velocity: D::Spin) -> Result<(), Error> {
        (D::entry().set_velocities)(self, id, None, Some(angular_velocity))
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

    pub(super) fn change_velocity(&mut self, key: Key, velocity: &Twist<D>, wakes: bool) {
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
}
