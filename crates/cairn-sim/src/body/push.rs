//! Forces and impulses.

use super::Response;
use crate::math::{Twist, spin_vector};
use crate::tuning::MAX_TURN;
use crate::{Body, Dim, IntoPoint, Settings};
use glam::Vec3;

/// A force, torque or impulse for [`World::push`](crate::World::push), which has shorter forms for the usual ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push<D: Dim> {
    pub(crate) linear: D::Vector,
    pub(crate) angular: D::Spin,
    pub(crate) point: Option<D::Point>,
    pub(crate) instant: bool,
    pub(crate) wakes: bool,
}

impl<D: Dim> Push<D> {
    /// Acts throughout the next step, so it changes the velocity by `force * step / mass`.
    pub fn force(force: impl Into<D::Vector>) -> Self {
        Self { linear: force.into(), angular: Default::default(), point: None, instant: false, wakes: true }
    }

    /// Acts throughout the next step.
    pub fn torque(torque: D::Spin) -> Self {
        Self { angular: torque, ..Self::force(D::Vector::default()) }
    }

    /// Changes the velocity at once, by `impulse / mass`.
    pub fn impulse(impulse: impl Into<D::Vector>) -> Self {
        Self { instant: true, ..Self::force(impulse) }
    }

    /// Changes the spin at once.
    pub fn angular_impulse(impulse: D::Spin) -> Self {
        Self { instant: true, ..Self::torque(impulse) }
    }

    /// At a point in the world, instead of the centre of mass.
    pub fn at(self, point: impl IntoPoint<D>) -> Self {
        Self { point: Some(point.into_point()), ..self }
    }

    /// A sleeping body ignores it, and it does not keep a resting one awake. For wind and the like.
    pub fn without_waking(self) -> Self {
        Self { wakes: false, ..self }
    }
}

impl<D: Dim> Body<D> {
    /// Weakens a push that would take the body far past the limits on speed and spin in `duration`. The limits
    /// would cut it anyway, but only after it had overflowed.
    pub(crate) fn bearable(&self, push: &Twist<D>, settings: &Settings<D>, duration: f32) -> Twist<D> {
        /// Room for a light body to pass a force on to a heavy one.
        const EXCESS: f64 = 1e3;
        let share = |push: Vec3, response: f32, limit: f32| {
            let change = f64::from(push.abs().max_element()) * f64::from(response) * f64::from(duration);
            (EXCESS * f64::from(limit) / change).min(1.0) as f32
        };
        let Response { inverse_mass, inverse_inertia } = self.dynamics.response;
        let trace = (0..D::SPINS).map(|axis| inverse_inertia[[axis, axis]]).sum();
        Twist::new(
            push.linear * share(push.linear.lift(), inverse_mass, settings.max_speed),
            push.angular * share(spin_vector::<D>(push.angular), trace, MAX_TURN / settings.fixed_timestep),
        )
    }
}
