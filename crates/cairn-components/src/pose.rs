//! Transforms joined along the hierarchy. `glam`'s `f64` types are plain scalar code, so every platform gets the
//! same bits.

use crate::Transform;
use cairn_sim::{Body, Dim};
use glam::{DQuat, DVec3};

/// A frame in the world: scale, then rotation, then position.
///
/// It cannot shear. A turned child of an unevenly scaled parent keeps its right angles, and each of its axes is
/// stretched as much as the parent stretches that direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The origin.
    pub position: DVec3,
    /// The orientation.
    pub rotation: DQuat,
    /// The factor along each of its own axes. A negative one mirrors.
    pub scale: DVec3,
}

impl Pose {
    /// The world's own frame.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub(crate) fn of_body<D: Dim>(body: &Body<D>) -> Self {
        let rotation = body.quaternion().as_dquat().normalize();
        Self { position: D::lift_point(body.position()), rotation, scale: DVec3::ONE }
    }

    /// Where this frame is after `time`, if it is fixed to a body whose centre moves and spins steadily.
    pub(crate) fn carried(&self, center: DVec3, velocity: DVec3, spin: DVec3, time: f64) -> Self {
        let (sin, cos) = libm::sincos(0.5 * spin.length() * time);
        let turn = DQuat::from_vec4((spin.normalize_or_zero() * sin).extend(cos));
        let position = center + velocity * time + turn * (self.position - center);
        Self { position, rotation: turn * self.rotation, scale: self.scale }
    }

    /// Whether the two are apart by no more than rounding to `f32` explains, for things about `unit` in size.
    pub(crate) fn is_at(&self, other: &Self, unit: f32) -> bool {
        const ROUNDING: f64 = 1e-6;
        self.position.distance(other.position) <= ROUNDING * f64::from(unit)
            && (self.rotation.conjugate() * other.rotation).xyz().length() <= 0.5 * ROUNDING
    }

    /// Without the Z that a 2D body does not have.
    pub(crate) fn in_dimension<D: Dim>(&self) -> Self {
        Self { position: D::lift_point(D::lower_point(self.position)), ..*self }
    }

    pub(crate) fn lowered<D: Dim>(&self) -> (D::Point, D::Rotation) {
        (D::lower_point(self.position), D::lower_rotation(self.rotation.as_quat()))
    }

    /// The frame of a child with this transform.
    pub fn then(&self, child: &Transform) -> Self {
        let turn = child.rotation.as_dquat().normalize();
        let stretch = DVec3::from(DVec3::AXES.map(|axis| (self.scale * (turn * axis)).length()));
        let even = self.scale.abs() == DVec3::splat(self.scale.x.abs());
        Self {
            position: self.point_to_world(child.position),
            rotation: self.rotation * self.mirror_turn(turn),
            scale: if even { self.scale } else { stretch.copysign(self.scale) } * child.scale.as_dvec3(),
        }
    }

    /// Where a point of this frame is in the world.
    pub fn point_to_world(&self, point: DVec3) -> DVec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// Where a point of the world is in this frame.
    pub fn point_to_local(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position) / self.scale
    }

    /// The rotation that a child needs in order to have this one in the world.
    pub fn rotation_to_local(&self, rotation: DQuat) -> DQuat {
        self.mirror_turn(self.rotation.conjugate() * rotation)
    }

    /// The mirror image of an axis of rotation, which is a pseudovector: each mirror reverses the two other components.
    pub(crate) fn mirror_axis(&self, axis: DVec3) -> DVec3 {
        let sign = self.scale.signum();
        axis * sign * sign.element_product()
    }

    pub(crate) fn mirror_turn(&self, turn: DQuat) -> DQuat {
        DQuat::from_vec4(self.mirror_axis(turn.xyz()).extend(turn.w))
    }
}

pub(crate) fn widen<D: Dim>(vector: D::Vector) -> DVec3 {
    D::lift_vector(vector).as_dvec3()
}

pub(crate) fn narrow<D: Dim>(vector: DVec3) -> D::Vector {
    D::lower_vector(vector.as_vec3())
}
