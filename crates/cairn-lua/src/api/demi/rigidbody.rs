//! `demi.physics.rigidbody2d` and `demi.physics.rigidbody3d`.

use crate::api::arguments::{Argument, Point, Reader};
use crate::api::body::Subject;
use crate::api::declare::{Call, Module, Outcome, decline};
use crate::api::geometry::from_euler;
use crate::api::replies::{Array, Field, Records, record};
use crate::api::{Scripted, body};
use cairn_scene::{Entity, Rigidbody, Scene};
use mlua::Value;
use std::marker::PhantomData;

/// An entity that has a rigidbody. A character or a lone collider will not do here.
struct Rigid<D>(Entity, PhantomData<D>);

impl<D: Scripted> Argument for Rigid<D> {
    const TYPE: &'static str = "string";

    #[inline]
    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let entity = Entity::read(call, reader)?;
        Self::admit(&call.host.scene(), entity).map(|()| Self(entity, PhantomData))
    }
}

impl<D: Scripted> Subject for Rigid<D> {
    fn admit(scene: &Scene, id: Entity) -> Outcome {
        scene.get::<Rigidbody<D>>(id).map(drop).ok_or_else(|| decline("the entity has no rigidbody"))
    }
}

impl<D> From<Rigid<D>> for Entity {
    fn from(rigid: Rigid<D>) -> Self {
        rigid.0
    }
}

/// An array that also answers to `.x`, `.y` and `.z`.
pub struct NamedVector(pub Array);

impl Field for NamedVector {
    fn describe(_: &mut Records) -> String {
        "{ [number]: number, x: number, y: number, z: number }".into()
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        let table = call.lua.create_table_with_capacity(3, 3)?;
        for (name, &number) in ["x", "y", "z"].into_iter().zip(self.0.numbers()) {
            table.raw_push(number).and_then(|()| table.raw_set(name, number))?;
        }
        Ok(Value::Table(table))
    }
}

/// The module, and the one that it has borrowed from.
fn common<D: Scripted>() -> (Module, Module) {
    let (mut module, mut own) = (D::module("demi.physics.rigidbody"), body::shared::<D, Rigid<D>>());
    for (name, signature) in [
        ("set_awake", "set_awake(id, awake)"),
        ("set_enabled", "set_enabled(id, enabled)"),
        ("set_continuous", "set_continuous(id, continuous)"),
        ("set_report_contacts", "set_report_contacts(id, report)"),
        ("get_velocity", "get_velocity(id)"),
        ("set_velocity", "set_velocity(id, _)"),
        ("apply_force", "add_force(id, _, wake?)"),
        ("apply_impulse", "add_impulse(id, _, wake?)"),
        ("apply_torque", "add_torque(id, torque, wake?)"),
    ] {
        module.borrow(&mut own, name, signature);
    }
    (module, own)
}

pub fn flat<D: Scripted>() -> Module {
    let (mut module, mut own) = common::<D>();
    module.borrow(&mut own, "set_angular_velocity", "set_angular_velocity(id, spin)");
    module.borrow(&mut own, "move_and_slide", "move_and_slide(id, motion)");
    for (axis, signature) in ["set_velocity_x(id, x)", "set_velocity_y(id, y)"].into_iter().enumerate() {
        module.add(signature, "Keeps the other axis.", move |scene, (Rigid::<D>(id, _), speed)| {
            body::movable::<D>(scene, id)?;
            let mut velocity = D::lift_vector(body::state::<D>(scene, id)?.velocity);
            velocity[axis] = speed;
            Ok(scene.set_velocity::<D>(id, D::lower_vector(velocity))?)
        });
    }
    module.add(
        "move_kinematic(id, _, fixed_dt?)",
        "Has a kinematic body reach a point in `fixed_dt` seconds (default 1/60), and stop.",
        |scene, (Rigid(id, _), to, duration): (Rigid<D>, Point<D>, Option<f32>)| {
            let rotation = body::state::<D>(scene, id)?.rotation;
            Ok(scene.move_kinematic::<D>(id, to.0, rotation, duration.unwrap_or(1.0 / 60.0))?)
        },
    );
    module
}

record!(RigidbodyState {
    body_type: &'static str,
    mass: f32,
    use_gravity: bool,
    enabled: bool,
    velocity: NamedVector,
    angular_velocity: NamedVector,
});

pub fn solid<D: Scripted>() -> Module {
    let (mut module, _) = common::<D>();
    module.add(
        "move_kinematic(id, _, rotation, fixed_dt)",
        "Has a kinematic body reach a pose, and stop. The rotation is about the world's X, then Y, then Z.",
        |scene, (Rigid(id, _), to, angles, duration): (Rigid<D>, Point<D>, _, Option<f32>)| {
            let rotation = D::lower_rotation(from_euler(angles).as_quat());
            Ok(scene.move_kinematic::<D>(id, to.0, rotation, duration.unwrap_or(scene.settings().fixed_timestep))?)
        },
    );
    module.add("state(id)", "What it is and how it moves now.", |scene, Rigid::<D>(id, _)| {
        let state = body::state::<D>(scene, id)?;
        let rigidbody = scene.get::<Rigidbody<D>>(id).ok_or_else(|| decline("the entity has no rigidbody"))?;
        let derived = || scene.body::<D>(id).map_or(0.0, |body| body.mass());
        Ok(RigidbodyState {
            body_type: body::type_name(rigidbody.body_type),
            mass: if rigidbody.mass > 0.0 { rigidbody.mass } else { derived() },
            use_gravity: rigidbody.gravity_scale != 0.0,
            enabled: rigidbody.enabled,
            velocity: NamedVector(Array::vector::<D>(state.velocity)),
            angular_velocity: NamedVector(D::spin_numbers(state.angular_velocity)),
        })
    });
    module
}
