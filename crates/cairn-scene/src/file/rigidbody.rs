//! Reads `Rigidbody2D` and `Rigidbody3D`.

use super::value::{Read, Value, update};
use super::vectors::{floats, list, spin, vector};
use cairn_components::{Dimension, Rigidbody};
use cairn_sim::{BodyType, Locks};
use glam::{Mat3, Vec3};

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "body_type", "mass", "center_of_mass", "inertia", "velocity", "angular_velocity", "gravity_scale", "linear_damping",
    "angular_damping", "lock_rotation", "locks", "friction", "restitution", "continuous", "allow_sleep", "enabled",
    "solver_velocity_steps", "solver_position_steps", "report_contacts", "user_data", "buoyancy", "water_drag",
    "water_angular_drag",
];
const BODY_TYPES: &[(&str, BodyType)] =
    &[("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];

/// The first three are those of 2D.
const LOCKS: &[(&str, Locks)] = &[
    ("x", Locks::X),
    ("y", Locks::Y),
    ("rotation", Locks::ROTATION),
    ("z", Locks::Z),
    ("rotation_x", Locks::ROTATION_X),
    ("rotation_y", Locks::ROTATION_Y),
    ("rotation_z", Locks::ROTATION_Z),
    ("plane", Locks::PLANE),
];

pub(super) fn read<D: Dimension>(value: &Value) -> Read<Rigidbody<D>> {
    value.allow_only(&[FIELDS])?;
    let mut body = Rigidbody::<D>::default();
    update! { value => body:
        body_type: |value| value.choice(BODY_TYPES),
        velocity center_of_mass: vector::<D>,
        angular_velocity: spin::<D>,
        inertia: inertia::<D>,
        mass gravity_scale linear_damping angular_damping friction restitution: |value| value.float(),
        buoyancy water_drag water_angular_drag: |value| value.float(),
        lock_rotation continuous allow_sleep enabled report_contacts: |value| value.flag(),
        locks: locks::<D>,
        solver_velocity_steps solver_position_steps: |value| value.count(),
        user_data: |value| value.user_data(),
    }
    Ok(body)
}

fn locks<D: Dimension>(value: &Value) -> Read<Locks> {
    let known = if D::DIMENSIONS == 2 { &LOCKS[..3] } else { LOCKS };
    if value.is_list() { value.items()?.map(|item| item.choice(known)).collect() } else { value.choice(known) }
}

/// One number for every axis. In 3D it may also be one for each, or a matrix.
fn inertia<D: Dimension>(value: &Value) -> Read<D::Inertia> {
    let matrix = if D::DIMENSIONS == 2 || !value.is_list() {
        Mat3::from_diagonal(Vec3::splat(value.float()?))
    } else if value.items()?.any(|row| row.is_list()) {
        let rows = list(value, floats::<3>)?.try_into().map_err(|_| value.mismatch("a list of 3 rows"))?;
        Mat3::from_cols_array_2d(&rows)
    } else {
        Mat3::from_diagonal(floats(value)?.into())
    };
    Ok(D::lower_inertia(matrix))
}
