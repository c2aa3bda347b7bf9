//! Where an entity is, relative to its parent.

use crate::Fault;
use crate::fault::{finite, require};
use cairn_sim::{Body, Dim};
use glam::{DVec3, Quat, Vec3};

/// An entity's place in its parent's frame, or in the world if it has no parent. Every entity has one.
///
/// It scales first, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transform {
    /// In metres. A 2D body neither reads nor writes Z.
    pub position: DVec3,
    /// For a 2D body, a turn about Z: see [`rotation_about_z`].
    pub rotation: Quat,
    /// Applies to colliders, joint anchors and children. A negative factor mirrors.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(0.0, 0.0, 0.0)
    }
}

impl Transform {
    /// The component's name in scene files.
    pub const NAME: &'static str = "Transform";

    /// At a position, neither turned nor scaled.
    pub fn at(x: f64, y: f64, z: f64) -> Self {
        Self { position: DVec3::new(x, y, z), rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        finite("position", &self.position.to_array())
            .and_then(|()| check_rotation(self.rotation, 3))
            .and_then(|()| check_scale(self.scale))
            .map_err(|fault| fault.within(Self::NAME))
    }

    /// Part of the way to another, for drawing.
    pub(crate) fn toward(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share.into()),
            rotation: self
                .rotation
                .as_dquat()
                .normalize()
                .lerp(other.rotation.as_dquat().normalize(), share.into())
                .as_quat(),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    /// Takes the pose of a body, as is right for an entity without a parent.
    #[inline]
    pub fn follow<D: Dim>(&mut self, body: &Body<D>) {
        self.place::<D>(D::lift_point(body.position()), body.quaternion());
    }

    #[inline]
    pub(crate) fn place<D: Dim>(&mut self, position: DVec3, rotation: Quat) {
        self.position.x = position.x;
        self.position.y = position.y;
        if D::DIMENSIONS == 3 {
            self.position.z = position.z;
        }
        self.rotation = rotation;
    }
}

/// A counter-clockwise turn in radians. Unlike `Quat::from_rotation_z`, it has the same bits on every platform.
pub fn rotation_about_z(angle: f64) -> Quat {
    let (sin, cos) = libm::sincos(angle / 2.0);
    Quat::from_xyzw(0.0, 0.0, sin as f32, cos as f32)
}

/// Refuses a quaternion that is far from unit length, or that leaves the plane when `dimensions` is 2.
pub fn check_rotation(rotation: Quat, dimensions: usize) -> Result<(), Fault> {
    // Wide enough for numbers typed to two places, yet it catches an axis and an angle given in their place.
    const LENGTH_TOLERANCE: f64 = 0.05;
    const TILT_TOLERANCE: f32 = 1e-4;
    let length = rotation.as_dquat().length();
    require((length - 1.0).abs() <= LENGTH_TOLERANCE, "rotation", || {
        format!("must be a quaternion of length 1, but has length {}", length as f32)
    })?;
    let flat = rotation.x.abs() <= TILT_TOLERANCE && rotation.y.abs() <= TILT_TOLERANCE;
    require(flat || dimensions == 3, "rotation", || "must be a turn about Z for a 2D shape or body".into())
}

pub(crate) fn check_scale(scale: Vec3) -> Result<(), Fault> {
    finite("scale", &scale.to_array())?;
    let least = scale.abs().min_element();
    require(least >= 1e-6, "scale", || format!("must be at least 0.000001 in size on each axis, but has {least}"))
}
