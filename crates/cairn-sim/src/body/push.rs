//! Forces and impulses.

use crate::{Dim, IntoPoint};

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
