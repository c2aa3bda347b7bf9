//! The settings that a scene's worlds share.

use crate::fault::{finite, require};
use crate::{Dimension, Fault};
use cairn_sim::Settings;
use glam::{Vec2, Vec3};

/// The `physics` object of a scene file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhysicsSettings {
    /// Gravity in the 2D world, in m/s².
    pub gravity_2d: Vec2,
    /// Gravity in the 3D world, in m/s².
    pub gravity_3d: Vec3,
    /// The seconds that one step covers.
    pub fixed_timestep: f32,
    /// Whether bodies at rest may sleep.
    pub allow_sleep: bool,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        let gravity = Vec2::new(0.0, -9.81);
        Self { gravity_2d: gravity, gravity_3d: gravity.extend(0.0), fixed_timestep: 1.0 / 60.0, allow_sleep: true }
    }
}

impl PhysicsSettings {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        finite("gravity_2d", &self.gravity_2d.to_array())?;
        finite("gravity_3d", &self.gravity_3d.to_array())?;
        let step = self.fixed_timestep;
        require((1e-5..=1.0).contains(&step), "fixed_timestep", || {
            format!("must be from 0.00001 to 1 second, but is {step}")
        })
    }

    pub(crate) fn for_world<D: Dimension>(&self) -> Settings<D> {
        let Self { fixed_timestep, allow_sleep, .. } = *self;
        Settings { gravity: D::gravity(self), fixed_timestep, allow_sleep, ..Settings::default() }
    }
}
