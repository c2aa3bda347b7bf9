//! How an entity moves.

use crate::collider::check_material;
use crate::fault::{finite, not_negative};
use crate::{Dimension, Fault};
use cairn_sim::BodyType;

/// Makes an entity a body. Its shapes are the entity's collider and those of descendants without a rigidbody.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigidbody<D: Dimension> {
    /// Dynamic by default.
    pub body_type: BodyType,
    /// In kilograms. 0, the default, takes it from the colliders' density.
    pub mass: f32,
    /// The velocity to start with, in world space. Steps do not write it; changing it sets the body's.
    pub velocity: D::Vector,
    /// The spin to start with, in rad/s. Steps do not write it; changing it sets the body's.
    pub angular_velocity: D::Spin,
    /// Multiplies gravity. 1 by default.
    pub gravity_scale: f32,
    /// Slows the body by about exp(-damping × time).
    pub linear_damping: f32,
    /// Slows its spin in the same way.
    pub angular_damping: f32,
    /// Keeps it from turning.
    pub lock_rotation: bool,
    /// Serves the shapes that set no friction, and mixes with that of the others as sqrt(a × b).
    pub friction: Option<f32>,
    /// Serves the shapes that set no restitution, and mixes with that of the others as max(a, b).
    pub restitution: Option<f32>,
}

impl<D: Dimension> Default for Rigidbody<D> {
    fn default() -> Self {
        Self::new(BodyType::Dynamic)
    }
}

impl<D: Dimension> Rigidbody<D> {
    /// A body of this type, at rest.
    pub fn new(body_type: BodyType) -> Self {
        Self {
            body_type,
            mass: 0.0,
            velocity: Default::default(),
            angular_velocity: Default::default(),
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            lock_rotation: false,
            friction: None,
            restitution: None,
        }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_fields().map_err(|fault| fault.within(D::RIGIDBODY))
    }

    fn check_fields(&self) -> Result<(), Fault> {
        not_negative("mass", self.mass)?;
        finite("velocity", &D::lift_vector(self.velocity).to_array())?;
        finite("angular_velocity", &D::lift_spin(self.angular_velocity).to_array())?;
        finite("gravity_scale", &[self.gravity_scale])?;
        not_negative("linear_damping", self.linear_damping)?;
        not_negative("angular_damping", self.angular_damping)?;
        check_material(self.friction, self.restitution)
    }
}
