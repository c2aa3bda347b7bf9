//! What a scene knows of a game's visuals: a camera, and the boxes around what it draws.

use cairn_components::{Fault, Pose, Transform, finite, require};
use cairn_sim::{Projection, Ray, Viewpoint};
use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// How a [`Camera`] maps the world to its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lens {
    /// What is far looks small.
    #[default]
    Perspective,
    /// All has its true size, as in a 2D game.
    Orthographic,
}

/// Looks along its entity's -Z, with Y up. The entity's scale does not change the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// Perspective by default.
    pub projection: Lens,
    /// In perspective, the angle from the picture's top to its bottom. 1 radian by default.
    pub vertical_fov: f32,
    /// Otherwise, how much of the world lies between its top and its bottom. 10 by default.
    pub height: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { projection: Lens::Perspective, vertical_fov: 1.0, height: 10.0 }
    }
}

impl Camera {
    /// Its name in scene files.
    pub const NAME: &'static str = "Camera";

    /// Finds the first field that is out of range.
    pub fn check(&self) -> Result<(), Fault> {
        let Self { vertical_fov: angle, height, .. } = *self;
        require(angle > 0.0 && angle < PI, "vertical_fov", || format!("must be between 0 and π, but is {angle}"))
            .and_then(|()| finite("height", &[height]))
            .and_then(|()| require(height > 0.0, "height", || format!("must be above 0, but is {height}")))
            .map_err(|fault| fault.within(Self::NAME))
    }

    /// What it sees from a pose, on a picture of this size in pixels.
    pub fn viewpoint(&self, pose: &Pose, viewport: Vec2) -> Viewpoint {
        let projection = match self.projection {
            Lens::Perspective => Projection::Perspective { vertical_fov: self.vertical_fov },
            Lens::Orthographic => Projection::Orthographic { height: self.height },
        };
        Viewpoint { position: pose.position, rotation: pose.rotation.as_quat(), projection, viewport }
    }
}

/// The box around what a game draws for an entity, in the entity's frame. Rays find it without any physics.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// From the entity's origin to the box's centre.
    pub offset: Vec3,
    /// 0.5 by default. A sprite's are 0 along Z.
    pub half_extents: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { offset: Vec3::ZERO, half_extents: Vec3::splat(0.5) }
    }
}

impl Bounds {
    /// Its name in scene files.
    pub const NAME: &'static str = "Bounds";

    /// Finds the first field that is out of range.
    pub fn check(&self) -> Result<(), Fault> {
        let half = self.half_extents;
        finite("offset", &self.offset.to_array())
            .and_then(|()| finite("half_extents", &half.to_array()))
            .and_then(|()| {
                require(half.min_element() >= 0.0, "half_extents", || format!("must be 0 or more, but are {half}"))
            })
            .map_err(|fault| fault.within(Self::NAME))
    }

    /// False if a ray's line passes far from the box of an entity without a parent. Most do, and this is much cheaper.
    pub(crate) fn may_meet(&self, transform: &Transform, ray: &Ray) -> bool {
        // The box around a turned box is up to √3 times as far across.
        let reach = (self.offset.abs() + self.half_extents * 1.74).as_dvec3().length()
            * f64::from(transform.scale.abs().max_element());
        let aside = (transform.position - ray.origin()).cross(ray.direction().as_dvec3()).length();
        aside <= reach + 1e-6 * (transform.position - ray.origin()).length()
    }

    /// The lowest and highest corner of the axis-aligned box around it, when its entity has this pose.
    pub fn in_world(&self, pose: &Pose) -> [DVec3; 2] {
        let (center, half) = (pose.point_to_world(self.offset.into()), self.half_extents.as_dvec3() * pose.scale);
        let reach: DVec3 = DVec3::AXES.iter().map(|&axis| (pose.rotation * (axis * half)).abs()).sum();
        [center - reach, center + reach]
    }
}
