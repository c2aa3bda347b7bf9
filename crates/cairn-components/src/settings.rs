//! The settings that a scene's worlds share.

use crate::{Dimension, Layers};
use cairn_sim::Settings;
use glam::{Vec2, Vec3};

/// The `physics` object of a scene file. [`Settings`] has the range of each field.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Resource))]
pub struct PhysicsSettings {
    /// Gravity in the 2D world.
    pub gravity_2d: Vec2,
    /// Gravity in the 3D world.
    pub gravity_3d: Vec3,
    /// The solid side of one-way platforms in the 2D world.
    pub up_2d: Vec2,
    /// The same in the 3D world.
    pub up_3d: Vec3,
    /// How many units of length make a metre. It can change only while there are no bodies.
    pub units_per_meter: f32,
    /// The seconds that one step covers.
    pub fixed_timestep: f32,
    /// More make contacts and joints stiffer, and cost time.
    pub substeps: u32,
    /// The most steps that one frame runs.
    pub max_steps_per_frame: u32,
    /// Whether drawn poses lie between the last two steps.
    pub interpolate: bool,
    /// Whether bodies at rest may sleep.
    pub allow_sleep: bool,
    /// A body rests while none of its points is faster than this.
    pub sleep_speed: f32,
    /// Bodies fall asleep once they have rested this long.
    pub sleep_time: f32,
    /// The least approach speed that makes a hit.
    pub hit_speed: f32,
    /// Slower impacts do not bounce. Default: 1 m/s.
    pub bounce_speed: f32,
    /// No body gets faster.
    pub max_speed: f32,
    /// The names of the layers, and which collide.
    pub layers: Layers,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self::in_units(1.0, Vec2::Y, Vec3::Y)
    }
}

impl PhysicsSettings {
    /// The defaults for another unit of length, with gravity against each `up`.
    pub fn in_units(units_per_meter: f32, up_2d: Vec2, up_3d: Vec3) -> Self {
        let gravity = |up: Vec3| Vec3::ZERO - up.as_dvec3().normalize_or_zero().as_vec3() * (9.81 * units_per_meter);
        Self {
            gravity_2d: gravity(up_2d.extend(0.0)).truncate(),
            gravity_3d: gravity(up_3d),
            up_2d,
            up_3d,
            units_per_meter,
            fixed_timestep: 1.0 / 60.0,
            substeps: 4,
            max_steps_per_frame: 5,
            interpolate: true,
            allow_sleep: true,
            sleep_speed: 0.03 * units_per_meter,
            sleep_time: 0.5,
            hit_speed: units_per_meter,
            bounce_speed: units_per_meter,
            max_speed: 1000.0 * units_per_meter,
            layers: Layers::default(),
        }
    }

    /// For a game in pixels: 64 to the metre, with Y down and a gravity of 980.
    pub fn pixels() -> Self {
        let (up, gravity) = (Vec2::new(0.0, -1.0), Vec2::new(0.0, 980.0));
        Self { gravity_2d: gravity, gravity_3d: gravity.extend(0.0), ..Self::in_units(64.0, up, up.extend(0.0)) }
    }

    pub(crate) fn for_world<D: Dimension>(&self, stay_events: bool) -> Settings<D> {
        let [gravity, up] = D::gravity_and_up(self);
        Settings {
            gravity,
            up,
            units_per_meter: self.units_per_meter,
            fixed_timestep: self.fixed_timestep,
            substeps: self.substeps,
            max_steps_per_frame: self.max_steps_per_frame,
            interpolate: self.interpolate,
            stay_events,
            allow_sleep: self.allow_sleep,
            sleep_speed: self.sleep_speed,
            sleep_time: self.sleep_time,
            hit_speed: self.hit_speed,
            bounce_speed: self.bounce_speed,
            max_speed: self.max_speed,
        }
    }
}
