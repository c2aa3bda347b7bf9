//! What applies to a whole world.

use crate::error::{finite, not_negative, positive, require};
use crate::lanes::Lanes;
use crate::math::Twist;
use crate::tuning::MAX_TURN;
use crate::{Dim, Error};
use glam::Vec3;

/// A world's settings, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings<D: Dim> {
    /// Default: -9.81 on Y. Changing it wakes nothing.
    pub gravity: D::Vector,
    /// The time that one step covers, from 0.00001 to 1. Default: 1/60.
    pub fixed_timestep: f32,
    /// From 1 to 128. More make contacts and joints stiffer, and cost time. Default: 4.
    pub substeps: u32,
    /// Whether bodies at rest stop costing time. Default: true.
    pub allow_sleep: bool,
    /// A body rests while none of its points is faster than this. Default: 0.03.
    pub sleep_speed: f32,
    /// Bodies that touch fall asleep together, once all have rested this long. Default: 0.5.
    pub sleep_time: f32,
    /// No body gets faster. Default: 1000.
    pub max_speed: f32,
}

impl<D: Dim> Default for Settings<D> {
    fn default() -> Self {
        Self {
            gravity: D::lower_vector(Vec3::new(0.0, -9.81, 0.0)),
            fixed_timestep: 1.0 / 60.0,
            substeps: 4,
            allow_sleep: true,
            sleep_speed: 0.03,
            sleep_time: 0.5,
            max_speed: 1000.0,
        }
    }
}

impl<D: Dim> Settings<D> {
    /// The velocity within the limits on speed and on the turn in one step.
    #[inline(always)]
    pub(crate) fn limited<L: Lanes>(&self, velocity: &Twist<D, L>) -> Twist<D, L> {
        let linear = velocity.linear.capped(L::splat(self.max_speed));
        Twist::new(linear.snapped(), velocity.angular.capped(L::splat(MAX_TURN / self.fixed_timestep)).snapped())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (step, substeps) = (self.fixed_timestep, self.substeps);
        finite("gravity", D::lift_vector(self.gravity).to_array())?;
        require((1e-5..=1.0).contains(&step), "fixed_timestep", "must be from 0.00001 to 1", step)?;
        require((1..=128).contains(&substeps), "substeps", "must be from 1 to 128", substeps as f32)?;
        not_negative("sleep_speed", self.sleep_speed)?;
        positive("sleep_time", self.sleep_time)?;
        positive("max_speed", self.max_speed)
    }
}
