//! Reads `Rigidbody2D` and `Rigidbody3D`.

use super::value::{Read, Value};
use super::vectors::{spin, vector};
use cairn_components::{Dimension, Rigidbody};
use cairn_sim::BodyType;

const FIELDS: &[&str] = &[
    "body_type",
    "mass",
    "velocity",
    "angular_velocity",
    "gravity_scale",
    "linear_damping",
    "angular_damping",
    "lock_rotation",
    "friction",
    "restitution",
];
const BODY_TYPES: &[(&str, BodyType)] =
    &[("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];

/// Fields of features that are not built, with their defaults, which are all that is accepted.
const PLANNED_FLAGS: [(&str, bool); 2] = [("continuous", false), ("report_contacts", true)];
const PLANNED_NUMBERS: [(&str, f32); 5] = [
    ("buoyancy", 0.0),
    ("water_drag", 0.5),
    ("water_angular_drag", 0.01),
    ("solver_velocity_steps", 0.0),
    ("solver_position_steps", 0.0),
];

pub(super) fn read<D: Dimension>(value: &Value) -> Read<Rigidbody<D>> {
    value.allow_only(&[FIELDS, &PLANNED_FLAGS.map(|(name, _)| name), &PLANNED_NUMBERS.map(|(name, _)| name)])?;
    for (name, default) in PLANNED_FLAGS {
        value.unsupported(name, |value| Ok(value.flag()? == default))?;
    }
    for (name, default) in PLANNED_NUMBERS {
        value.unsupported(name, |value| Ok(value.float()? == default))?;
    }

    let mut body = Rigidbody::<D>::default();
    value.update("body_type", &mut body.body_type, |value| value.choice(BODY_TYPES, &[]))?;
    value.update("velocity", &mut body.velocity, vector::<D>)?;
    value.update("angular_velocity", &mut body.angular_velocity, spin::<D>)?;
    value.update("lock_rotation", &mut body.lock_rotation, |value| value.flag())?;
    for (name, slot) in [
        ("mass", &mut body.mass),
        ("gravity_scale", &mut body.gravity_scale),
        ("linear_damping", &mut body.linear_damping),
        ("angular_damping", &mut body.angular_damping),
    ] {
        value.update(name, slot, |value| value.float())?;
    }
    body.friction = value.optional("friction", |value| value.float())?;
    body.restitution = value.optional("restitution", |value| value.float())?;
    Ok(body)
}
