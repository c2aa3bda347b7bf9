//! Forces, torques and impulses: the calls that apply them, and the sums that wait for the next step.

use super::World;
use crate::error::{finite, within};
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

    /// Drops the forces and torques that were applied for the next step.
    pub fn clear_forces(&mut self) {
        self.forces.clear();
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
}
