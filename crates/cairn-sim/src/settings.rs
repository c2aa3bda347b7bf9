//! What applies to a whole world.

use crate::error::{direction, finite, not_negative, positive, require};
use crate::lanes::{Lanes, Mask};
use crate::math::Twist;
use crate::tuning::{MAX_TURN, RIM_SPEED};
use crate::{Dim, Error};
use glam::{DVec3, Vec3};

/// A world's settings, in seconds and its units of length.
///
/// ```
/// use cairn_sim::*;
///
/// let world = World::<D2>::with_settings(Settings { fixed_timestep: 1.0 / 120.0, ..Settings::pixels() })?;
/// assert_eq!(world.gravity().y, 980.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct Settings<D: Dim> {
    /// Default: -9.81 on Y. Changing it wakes nothing.
    pub gravity: D::Vector,
    /// How many of the game's units of length make a metre, from 0.001 to 10,000. Default: 1.
    ///
    /// All lengths and speeds in the API are in those units, and the engine's own tolerances scale with them.
    /// Start from [`in_units`](Self::in_units), which scales gravity and the speeds below to match.
    /// Density stays per square or cubic metre. It can change only while the world is empty.
    pub units_per_meter: f32,
    /// The side of one-way platforms that is solid, unless they name another. Default: +Y.
    pub up: D::Vector,
    /// The most steps that one [`World::advance`](crate::World::advance) runs. Default: 5.
    pub max_steps_per_frame: u32,
    /// Whether [`World::drawn_pose`](crate::World::drawn_pose) lies between the last two steps. Default: true.
    pub interpolate: bool,
    /// Asks for the [stays](crate::Phase::Stay) of all shapes. Default: false.
    pub stay_events: bool,
    /// The least approach speed that makes a hit event. Default: 1 m/s.
    pub hit_speed: f32,
    /// Slower impacts do not bounce, so that bouncing ends. Default: 1 m/s.
    pub bounce_speed: f32,
    /// The time that one step covers, from 0.00001 to 1. Default: 1/60 s.
    pub fixed_timestep: f32,
    /// From 1 to 128. More make contacts and joints stiffer, and cost time. Default: 4.
    pub substeps: u32,
    /// Whether bodies at rest stop costing time. Default: true.
    pub allow_sleep: bool,
    /// A body rests while none of its points is faster than this. Default: 0.03 m/s.
    pub sleep_speed: f32,
    /// Bodies that touch fall asleep together, once all have rested this long. Default: 0.5 s.
    pub sleep_time: f32,
    /// No body gets faster. Default: 1000 m/s.
    pub max_speed: f32,
}

impl<D: Dim> Default for Settings<D> {
    fn default() -> Self {
        Self::in_units(1.0, D::lower_vector(Vec3::Y))
    }
}

impl<D: Dim> Settings<D> {
    /// The defaults for another unit of length, with gravity against `up`.
    pub fn in_units(units_per_meter: f32, up: impl Into<D::Vector>) -> Self {
        let up = up.into();
        let unit_up = D::lift_vector(up).as_dvec3().normalize_or_zero().as_vec3();
        Self {
            gravity: D::lower_vector(Vec3::ZERO - unit_up * (9.81 * units_per_meter)),
            units_per_meter,
            up,
            max_steps_per_frame: 5,
            interpolate: true,
            stay_events: false,
            hit_speed: units_per_meter,
            bounce_speed: units_per_meter,
            fixed_timestep: 1.0 / 60.0,
            substeps: 4,
            allow_sleep: true,
            sleep_speed: 0.03 * units_per_meter,
            sleep_time: 0.5,
            max_speed: 1000.0 * units_per_meter,
        }
    }

    /// For a game in pixels: 64 to the metre, with Y down and a gravity of 980.
    pub fn pixels() -> Self {
        Self {
            gravity: D::lower_vector(980.0 * Vec3::Y),
            ..Self::in_units(64.0, D::lower_vector(Vec3::new(0.0, -1.0, 0.0)))
        }
    }

    /// `up`, of unit length.
    #[inline]
    pub(crate) fn unit_up(&self) -> DVec3 {
        D::lift_vector(self.up).as_dvec3().normalize()
    }

    /// The velocity within the limits on speed and spin, for a body of this `reach`.
    #[inline(always)]
    pub(crate) fn limited<L: Lanes>(&self, velocity: &Twist<D, L>, reach: L) -> Twist<D, L> {
        let linear = velocity.linear.capped(L::splat(self.max_speed));
        let (mut angular, usual) = (velocity.angular, L::splat(MAX_TURN / self.fixed_timestep));
        if angular.length_squared().above(usual * usual).any() {
            let rim_speed = linear.length().times(2.0) + L::splat(RIM_SPEED * self.units_per_meter);
            angular = angular.capped((rim_speed * reach.inverse_or_zero()).greater(usual));
        }
        Twist::new(linear.snapped(), angular.snapped())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (step, substeps) = (self.fixed_timestep, self.substeps);
        let (units, frame) = (self.units_per_meter, self.max_steps_per_frame);
        require((1e-3..=1e4).contains(&units), "units_per_meter", "must be from 0.001 to 10000", units)?;
        direction("up", D::lift_vector(self.up))?;
        require(frame > 0, "max_steps_per_frame", "must be 1 or more", frame as f32)?;
        not_negative("hit_speed", self.hit_speed)?;
        not_negative("bounce_speed", self.bounce_speed)?;
        finite("gravity", D::lift_vector(self.gravity).to_array())?;
        require((1e-5..=1.0).contains(&step), "fixed_timestep", "must be from 0.00001 to 1", step)?;
        require((1..=128).contains(&substeps), "substeps", "must be from 1 to 128", substeps as f32)?;
        not_negative("sleep_speed", self.sleep_speed)?;
        positive("sleep_time", self.sleep_time)?;
        positive("max_speed", self.max_speed)
    }
}
