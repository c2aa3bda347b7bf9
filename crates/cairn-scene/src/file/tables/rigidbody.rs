//! `Rigidbody2D` and `Rigidbody3D`.

use super::prelude::*;
use cairn_components::Rigidbody;
use cairn_sim::{BodyType, Locks};
use glam::{Mat3, Vec3};

const BODY_TYPES: Choice<BodyType> =
    Choice(&[("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)]);

impl<D: Dimension> Table for Rigidbody<D> {
    const ABOUT: &str = "Makes the entity a body, with its collider and those of descendants that have no rigidbody.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let (in_water, steps) = (Between(0.0, 1e6), &Count(0, 128));
        form.field("body_type", &mut self.body_type, BODY_TYPES, "What moves it: forces, its velocity, or nothing.");
        form.field("mass", &mut self.mass, NotNegative, "0 takes it from the colliders' density.");
        form.field("center_of_mass", &mut self.center_of_mass, Optional(vector::<D>()), "Replaces that of the shapes.");
        form.field("inertia", &mut self.inertia, Optional(inertia::<D>()), "Replaces that of the shapes.");
        form.field("velocity", &mut self.velocity, vector::<D>(), "At the start, in world space.");
        form.field("angular_velocity", &mut self.angular_velocity, spin::<D>(), "At the start, in rad/s.");
        form.field("gravity_scale", &mut self.gravity_scale, Any, "Multiplies gravity.");
        form.field("linear_damping", &mut self.linear_damping, NotNegative, "Slows it by exp(-damping × time).");
        form.field("angular_damping", &mut self.angular_damping, NotNegative, "Slows its spin in the same way.");
        form.field("lock_rotation", &mut self.lock_rotation, FLAG, "Keeps it from turning.");
        form.field("locks", &mut self.locks, locks::<D>(), "Motion that it is denied, by the world's axes.");
        form.field("friction", &mut self.friction, Optional(NotNegative), "Serves the shapes that set none.");
        form.field("restitution", &mut self.restitution, Optional(Between(0.0, 1.0)), "Serves those that set none.");
        form.field("buoyancy", &mut self.buoyancy, in_water, "0 ignores water, and 2 floats half under.");
        form.field("water_drag", &mut self.water_drag, in_water, "Its drag coefficient in water.");
        form.field("water_angular_drag", &mut self.water_angular_drag, in_water, "How water slows its spin.");
        form.field("continuous", &mut self.continuous, FLAG, "Sweeps it against moving bodies too.");
        form.field("allow_sleep", &mut self.allow_sleep, FLAG, "Whether it may sleep.");
        form.field("enabled", &mut self.enabled, FLAG, "A disabled body keeps its state, but does not move or collide.");
        form.field("solver_velocity_steps", &mut self.solver_velocity_steps, steps, "The least substeps that it gets.");
        form.field("solver_position_steps", &mut self.solver_position_steps, steps, "The same. The greater counts.");
        form.field("report_contacts", &mut self.report_contacts, FLAG, "Whether scripts get `physics_contact` for it.");
        form.field("user_data", &mut self.user_data, USER_DATA, "The game's own, returned in contacts.");
        form.conditions(|field| match field {
            "buoyancy" => Some(json!({ "body_type": { "enum": ["dynamic"] } })),
            "water_drag" | "water_angular_drag" => {
                Some(json!({ "body_type": { "enum": ["dynamic"] }, "buoyancy": { "exclusiveMinimum": 0 } }))
            }
            _ => None,
        });
    }
}

/// The first three are those of 2D.
const LOCKS: &[(&str, Locks)] = &[
    ("x", Locks::X),
    ("y", Locks::Y),
    ("rotation", Locks::ROTATION),
    ("plane", Locks::PLANE),
    ("z", Locks::Z),
    ("rotation_x", Locks::ROTATION_X),
    ("rotation_y", Locks::ROTATION_Y),
    ("rotation_z", Locks::ROTATION_Z),
];

fn known_locks<D: Dimension>() -> &'static [(&'static str, Locks)] {
    if D::DIMENSIONS == 2 { &LOCKS[..3] } else { LOCKS }
}

fn locks<D: Dimension>() -> Custom<Locks> {
    Custom {
        read: |value, _| match value.is_collection() {
            true => value.items()?.map(|item| item.choice(known_locks::<D>())).collect(),
            false => value.choice(known_locks::<D>()),
        },
        write: |&(mut left), _| {
            if D::DIMENSIONS == 2 && left.contains(Locks::ROTATION_Z) {
                left |= Locks::ROTATION;
            }
            let mut take = |locks| left.contains(locks).then(|| left.remove(locks)).is_some();
            known_locks::<D>().iter().filter(|&&(_, locks)| take(locks)).map(|&(name, _)| name).collect()
        },
        schema: |context| {
            let one = Choice(known_locks::<D>());
            json!({ "anyOf": [List(&one).schema(context), one.schema(context)] })
        },
    }
}

/// One number for every axis. In 3D it may also be one for each, or a matrix.
fn inertia<D: Dimension>() -> Custom<D::Inertia> {
    Custom {
        read: |value, context| {
            Ok(D::lower_inertia(if D::DIMENSIONS == 2 || !value.is_list() {
                Mat3::from_diagonal(Vec3::splat(Positive.read(value, context)?))
            } else if value.items()?.any(|row| row.is_list()) {
                let rows = List(floats::<3>(Any)).read(value, context)?;
                Mat3::from_cols_array_2d(&rows.try_into().map_err(|_| value.mismatch("a list of 3 rows"))?)
            } else {
                Mat3::from_diagonal(vec3(Positive).read(value, context)?)
            }))
        },
        write: |&inertia, context| {
            let matrix = D::lift_inertia(inertia);
            let diagonal = Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
            if D::DIMENSIONS == 2 {
                Positive.write(&diagonal.z, context)
            } else if matrix == Mat3::from_diagonal(diagonal) {
                vec3(Positive).write(&diagonal, context)
            } else {
                List(floats(Any)).write(&matrix.to_cols_array_2d().to_vec(), context)
            }
        },
        schema: |context| match (D::DIMENSIONS, Positive.schema(context)) {
            (2, one) => one,
            (_, one) => json!({ "anyOf": [vec3(Positive).schema(context), one, List(vec3(Any)).schema(context)] }),
        },
    }
}
