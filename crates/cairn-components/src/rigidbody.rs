//! How an entity moves.

use crate::fault::require;
use crate::{Dimension, Fault};
use cairn_sim::{BodyDef, BodyType, Locks};

/// Makes an entity a body. Its shapes are the entity's collider and those of descendants without a rigidbody.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct Rigidbody<D: Dimension> {
    /// Dynamic by default.
    pub body_type: BodyType,
    /// In kilograms. 0, the default, takes it from the colliders' density.
    pub mass: f32,
    /// Replaces the shapes' centre of mass. In the entity's frame, and scaled with it.
    pub center_of_mass: Option<D::Vector>,
    /// Replaces the inertia about the centre of mass. Along the entity's axes, and not scaled with it.
    pub inertia: Option<D::Inertia>,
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
    /// The density of water over its own: 2 floats half under. 0, the default, ignores water.
    pub buoyancy: f32,
    /// Its drag coefficient in water. 0.5 by default.
    pub water_drag: f32,
    /// How strongly water slows its spin. 0.01 by default.
    pub water_angular_drag: f32,
    /// Keeps it from turning.
    pub lock_rotation: bool,
    /// Further motion that it is denied, along and about the world's axes.
    pub locks: Locks,
    /// Serves the shapes that set no friction, and mixes with that of the others as sqrt(a × b).
    pub friction: Option<f32>,
    /// Serves the shapes that set no restitution, and mixes with that of the others as max(a, b).
    pub restitution: Option<f32>,
    /// Sweeps a dynamic body against moving bodies too.
    pub continuous: bool,
    /// True by default.
    pub allow_sleep: bool,
    /// A disabled body keeps its state, but does not move or collide. True by default.
    pub enabled: bool,
    /// From 0 to 128. The body and all that it touches get at least this many substeps.
    pub solver_velocity_steps: u32,
    /// The same, since a substep solves both velocities and positions. The greater of the two counts.
    pub solver_position_steps: u32,
    /// For the game's scripts. Enters and exits are reported either way. True by default.
    pub report_contacts: bool,
    /// The game's own, returned in contacts.
    pub user_data: u64,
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
            buoyancy: 0.0,
            water_drag: 0.5,
            water_angular_drag: 0.01,
            lock_rotation: false,
            friction: None,
            restitution: None,
            center_of_mass: None,
            inertia: None,
            locks: Locks::empty(),
            continuous: false,
            allow_sleep: true,
            enabled: true,
            solver_velocity_steps: 0,
            solver_position_steps: 0,
            report_contacts: true,
            user_data: 0,
        }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_fields().map_err(|fault| fault.within(D::RIGIDBODY))
    }

    fn check_fields(&self) -> Result<(), Fault> {
        for (field, steps) in [
            ("solver_velocity_steps", self.solver_velocity_steps),
            ("solver_position_steps", self.solver_position_steps),
        ] {
            require(steps <= 128, field, || format!("must be from 0 to 128, but is {steps}"))?;
        }
        Ok(self.definition().check()?)
    }

    /// At the origin, and without scale, shapes or user data.
    pub(crate) fn definition(&self) -> BodyDef<D> {
        BodyDef {
            body_type: self.body_type,
            velocity: self.velocity,
            angular_velocity: self.angular_velocity,
            mass: self.mass,
            center_of_mass: self.center_of_mass,
            inertia: self.inertia,
            gravity_scale: self.gravity_scale,
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            buoyancy: self.buoyancy,
            water_drag: self.water_drag,
            water_angular_drag: self.water_angular_drag,
            friction: self.friction,
            restitution: self.restitution,
            locks: if self.lock_rotation { self.locks | Locks::ROTATION } else { self.locks },
            allow_sleep: self.allow_sleep,
            continuous: self.continuous,
            enabled: self.enabled,
            substeps: self.solver_velocity_steps.max(self.solver_position_steps),
            ..BodyDef::default()
        }
    }
}
