//! What a game says to make a water, and what it reads back.

use crate::body::setters;
use crate::error::{finite, not_negative, positive, require};
use crate::{Dim, Error, IntoPoint};
use glam::Vec2;

/// Names a water of one world and of its clones. Ids are ordered by age, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct WaterId(pub(crate) u64);

/// Describes a level rectangle of water to [`World::add_water`](crate::World::add_water).
///
/// Its surface is the sum of four Gerstner waves, which are fixed to the world and not to the rectangle.
/// A 2D world has the slice at z = 0. Lengths are in the world's units, and the defaults suit metres.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct WaterDef<D: Dim> {
    /// The middle of the calm surface.
    pub position: D::Point,
    /// In 3D, turns the rectangle about the up direction, counter-clockwise seen from above. In radians.
    pub heading: f32,
    /// The full size along X and Z. 2D uses the first. Default: 50 by 50.
    pub size: Vec2,
    /// A body whose centre of mass is further below the calm surface stops floating. 0, the default, is bottomless.
    pub depth: f32,
    /// Without it the water has a surface to read and draw, but acts on nothing. Default: true.
    pub buoyancy: bool,
    /// The sum of the waves' amplitudes: how far a crest can rise above the calm surface. Default: 0.2.
    pub wave_height: f32,
    /// Of the longest wave. The others have 0.61, 0.38 and 0.24 of it. Default: 6.
    pub wave_length: f32,
    /// Multiplies the speed that waves have in deep water on Earth. Default: 1.
    pub wave_speed: f32,
    /// From 0, for sine waves, to 1, for sharp crests. It is reduced where crests would fold over. Default: 0.6.
    pub wave_steepness: f32,
    /// Where the longest wave goes, in radians from +X toward +Z. The others add 0.47, -0.39 and 0.83. Default: 0.
    pub wave_direction: f32,
}

impl<D: Dim> Default for WaterDef<D> {
    fn default() -> Self {
        Self {
            position: Default::default(),
            heading: 0.0,
            size: Vec2::splat(50.0),
            depth: 0.0,
            buoyancy: true,
            wave_height: 0.2,
            wave_length: 6.0,
            wave_speed: 1.0,
            wave_steepness: 0.6,
            wave_direction: 0.0,
        }
    }
}

impl<D: Dim> WaterDef<D> {
    /// A water at the origin, with the default waves.
    pub fn new() -> Self {
        Self::default()
    }

    /// A water at the origin, without waves.
    pub fn calm() -> Self {
        Self::default().wave_height(0.0)
    }

    /// Sets the position.
    pub fn at(self, position: impl IntoPoint<D>) -> Self {
        Self { position: position.into_point(), ..self }
    }

    setters!(
        heading: f32, size: impl Into<Vec2>, depth: f32, buoyancy: bool, wave_height: f32, wave_length: f32,
        wave_speed: f32, wave_steepness: f32, wave_direction: f32
    );

    /// Finds the first field that a world would refuse.
    pub fn check(&self) -> Result<(), Error> {
        finite("position", D::lift_point(self.position).to_array())?;
        finite("heading", [self.heading])?;
        self.size.to_array()[..D::AXES - 1].iter().try_for_each(|&side| positive("size", side))?;
        finite("size", self.size.to_array())?;
        not_negative("depth", self.depth)?;
        not_negative("wave_height", self.wave_height)?;
        positive("wave_length", self.wave_length)?;
        require(self.wave_length >= 1e-4, "wave_length", "must be 0.0001 or more", self.wave_length)?;
        finite("wave_speed", [self.wave_speed])?;
        let steepness = self.wave_steepness;
        require((0.0..=1.0).contains(&steepness), "wave_steepness", "must be from 0 to 1", steepness)?;
        finite("wave_direction", [self.wave_direction])
    }
}

/// A water's surface straight above or below some point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSurface<D: Dim> {
    /// On the surface.
    pub point: D::Point,
    /// Of unit length, and out of the water.
    pub normal: D::Vector,
    /// How far the given point is below the surface. Negative if it is above.
    pub depth: f32,
}
