//! `cairn.body2d` and `cairn.body3d`.

use super::Scripted;
use super::arguments::{Argument, Point, Rotation, Spin, Vector};
use super::declare::{Module, Outcome, Refusal, decline};
use super::found::Ground;
use super::replies::{Array, Turn, record};
use cairn_scene::{BodyState, Collider, Entity, Rigidbody, Scene};
use cairn_sim::{Body, BodyType, Push};
use mlua::Value;

fn no_body<D: Scripted>() -> Refusal {
    decline(format!("the entity has no active {}", D::RIGIDBODY))
}

/// With all changes so far applied.
#[inline]
pub fn state<D: Scripted>(scene: &mut Scene, id: Entity) -> Outcome<BodyState<D>> {
    D::settle(scene);
    scene.body_state(id).ok_or_else(no_body::<D>)
}

#[inline]
pub fn body<D: Scripted>(scene: &mut Scene, id: Entity) -> Outcome<&Body<D>> {
    D::settle(scene);
    scene.body(id).ok_or_else(no_body::<D>)
}

#[inline]
fn push<D: Scripted>(scene: &mut Scene, id: Entity, push: Push<D>, wakes: Option<bool>) -> Outcome {
    let body = body::<D>(scene, id)?;
    if body.body_type() != BodyType::Dynamic || !body.is_enabled() {
        return Err(decline("only a dynamic body that is enabled can be pushed"));
    }
    Ok(scene.push(id, if wakes == Some(false) { push.without_waking() } else { push })?)
}

/// Setting what already holds wakes nothing.
fn edit<D: Scripted>(scene: &mut Scene, id: Entity, change: impl FnOnce(&mut Rigidbody<D>)) -> Outcome {
    let before = *scene.get::<Rigidbody<D>>(id).ok_or_else(no_body::<D>)?;
    let mut after = before;
    change(&mut after);
    if after == before { Ok(()) } else { Ok(scene.insert(id, after)?) }
}

pub fn movable<D: Scripted>(scene: &mut Scene, id: Entity) -> Outcome<Entity> {
    let is_static = body::<D>(scene, id).is_ok_and(|body| body.body_type() == BodyType::Static);
    if is_static { Err(decline("a static body has no velocity")) } else { Ok(id) }
}

pub fn type_name(body_type: BodyType) -> &'static str {
    match body_type {
        BodyType::Static => "static",
        BodyType::Kinematic => "kinematic",
        BodyType::Dynamic => "dynamic",
    }
}

record!(Motion { position: Array, rotation: Turn, velocity: Array, angular_velocity: Turn, sleeping: bool });

/// An id that serves only for some entities. Any with a dynamic body is among them.
pub trait Subject: Argument + Into<Entity> {
    fn admit(scene: &Scene, id: Entity) -> Outcome;
}

impl Subject for Entity {
    fn admit(_: &Scene, _: Entity) -> Outcome {
        Ok(())
    }
}

/// What `demi.*` has too.
pub fn shared<D: Scripted, Id: Subject>() -> Module {
    let mut module = D::module("cairn.body");
    module.add("get_velocity(id)", "The velocity of its centre of mass.", |scene, id| {
        D::settle(scene);
        match scene.body::<D>(id) {
            Some(body) if body.body_type() == BodyType::Dynamic => Ok(Vector::<D>(body.velocity())),
            _ => Id::admit(scene, id).and_then(|()| Ok(Vector(state::<D>(scene, id)?.velocity))),
        }
    });
    module.add("set_velocity(id, _)", "Sets that.", |scene, (id, Vector(velocity)): (Id, Vector<D>)| {
        movable::<D>(scene, id.into()).and_then(|id| Ok(scene.set_velocity::<D>(id, velocity)?))
    });
    module.add(
        "set_angular_velocity(id, spin)",
        "Sets its spin, in rad/s.",
        |scene, (id, Spin(spin)): (Id, Spin<D>)| {
            movable::<D>(scene, id.into()).and_then(|id| Ok(scene.set_angular_velocity::<D>(id, spin)?))
        },
    );
    module.add(
        "apply_force(id, _, wake?)",
        "Pushes it throughout the next step. If `wake` is false, a sleeper ignores this.",
        |scene, (id, force, wake): (_, Vector<D>, _)| push::<D>(scene, id, Push::force(force.0), wake),
    );
    module.add(
        "apply_torque(id, torque, wake?)",
        "Turns it throughout the next step.",
        |scene, (id, torque, wake): (_, Spin<D>, _)| push::<D>(scene, id, Push::torque(torque.0), wake),
    );
    module.add(
        "apply_impulse(id, _, wake?)",
        "Changes its velocity at once, by the impulse over its mass.",
        |scene, (id, impulse, wake): (_, Vector<D>, _)| push::<D>(scene, id, Push::impulse(impulse.0), wake),
    );
    module.add("set_awake(id, awake)", "Wakes it, or puts it to sleep.", |scene, (id, awake): (Id, bool)| {
        Ok(if awake { scene.wake::<D>(id.into()) } else { scene.sleep::<D>(id.into()) }?)
    });
    module.add(
        "set_enabled(id, enabled)",
        "A disabled body neither moves nor collides.",
        |scene, (id, on): (Id, bool)| edit::<D>(scene, id.into(), |body| body.enabled = on),
    );
    module.add(
        "set_continuous(id, continuous)",
        "Sweeps it against moving bodies too.",
        |scene, (id, on): (Id, bool)| edit::<D>(scene, id.into(), |body| body.continuous = on),
    );
    module.add(
        "set_report_contacts(id, report)",
        "Whether its contacts also fire `physics_contact` or `physics3d_contact`.",
        |scene, (id, on): (Id, bool)| edit::<D>(scene, id.into(), |body| body.report_contacts = on),
    );
    module.add(
        "move_and_slide(id, motion)",
        "Moves a kinematic body at once, one axis after another, up to static solids. Returns the move made.",
        |scene, (id, motion): (Id, Vector<D>)| Ok(Vector::<D>(scene.move_and_slide::<D>(id.into(), motion.0)?)),
    );
    module
}

pub fn module<D: Scripted>() -> Module {
    let mut module = shared::<D, Entity>();
    poses::<D>(&mut module);
    pushes::<D>(&mut module);
    readings::<D>(&mut module);
    module.work = 50;
    module.add(
        "set_sensor(id, sensor)",
        "Makes each part of its own collider a sensor, or solid.",
        |scene, (id, on)| {
            Ok(scene
                .edit(id, |collider: &mut Collider<D>| collider.parts.iter_mut().for_each(|part| part.sensor = on))?)
        },
    );
    module.add(
        "ground_by_ray(id, reach)",
        "The ground that lies at most `reach` below its lowest point.",
        |scene, (id, reach)| {
            Ok(scene.space::<D>().ground_by_ray(id, reach)?.map(|ground| Ground::new(ground.entity, &ground.answer)))
        },
    );
    module.add("ground_by_contacts(id)", "The ground that it touched in the last step.", |scene, id| {
        Ok(scene.space::<D>().ground_by_contacts(id).map(|ground| Ground::new(ground.entity, &ground.answer)))
    });
    module
}

fn poses<D: Scripted>(module: &mut Module) {
    module.add("get_position(id)", "Its origin in the world.", |scene, id| {
        Ok(Point::<D>(state::<D>(scene, id)?.position))
    });
    module.add("get_rotation(id)", "Its rotation in the world.", |scene, id| {
        Ok(Rotation::<D>(state::<D>(scene, id)?.rotation))
    });
    module.add("set_position(id, _)", "Teleports it. It keeps its velocity.", |scene, (id, to): (_, Point<D>)| {
        Ok(scene.set_position::<D>(id, to.0)?)
    });
    module.add("set_rotation(id, rotation)", "Turns it at once.", |scene, (id, turn): (_, Rotation<D>)| {
        let position = state::<D>(scene, id)?.position;
        Ok(scene.set_pose::<D>(id, position, turn.0)?)
    });
    module.add("set_pose(id, _, rotation)", "Does both.", |scene, (id, to, turn): (_, Point<D>, Rotation<D>)| {
        Ok(scene.set_pose::<D>(id, to.0, turn.0)?)
    });
    module.add(
        "move_kinematic(id, _, rotation, duration?)",
        "Has a kinematic body reach a pose in `duration` seconds (default: one step), and stop.",
        |scene, (id, to, turn, duration): (_, Point<D>, Rotation<D>, Option<f32>)| {
            Ok(scene.move_kinematic::<D>(id, to.0, turn.0, duration.unwrap_or(scene.settings().fixed_timestep))?)
        },
    );
}

fn pushes<D: Scripted>(module: &mut Module) {
    module.add(
        "apply_force_at(id, _, point, wake?)",
        "Pushes it at a point of the world throughout the next step.",
        |scene, (id, force, at, wake): (_, Vector<D>, Point<D>, _)| {
            push::<D>(scene, id, Push::force(force.0).at(at.0), wake)
        },
    );
    module.add(
        "apply_impulse_at(id, _, point, wake?)",
        "Strikes it at a point of the world.",
        |scene, (id, blow, at, wake): (_, Vector<D>, Point<D>, _)| {
            push::<D>(scene, id, Push::impulse(blow.0).at(at.0), wake)
        },
    );
    module.add(
        "apply_angular_impulse(id, impulse, wake?)",
        "Changes its spin at once.",
        |scene, (id, impulse, wake): (_, Spin<D>, _)| push::<D>(scene, id, Push::angular_impulse(impulse.0), wake),
    );
}

fn readings<D: Scripted>(module: &mut Module) {
    module.add("state(id)", "Its pose and motion.", |scene, id| {
        let state = state::<D>(scene, id)?;
        Ok(Motion {
            position: Array::point::<D>(state.position),
            rotation: Turn(D::rotation_numbers(state.rotation)),
            velocity: Array::vector::<D>(state.velocity),
            angular_velocity: Turn(D::spin_numbers(state.angular_velocity)),
            sleeping: state.sleeping,
        })
    });
    module.add("get_angular_velocity(id)", "Its spin, in rad/s.", |scene, id| {
        Ok(Spin::<D>(state::<D>(scene, id)?.angular_velocity))
    });
    module.add("get_velocity_at(id, _)", "Its velocity at a point of the world.", |scene, (id, at): (_, Point<D>)| {
        Ok(Vector::<D>(body::<D>(scene, id)?.velocity_at(at.0)))
    });
    module.add("is_sleeping(id)", "Whether it is asleep.", |scene, id| Ok(Some(state::<D>(scene, id)?.sleeping)));
    module.add("get_mass(id)", "Its mass, also where that comes from its shapes.", |scene, id| {
        Ok(body::<D>(scene, id)?.mass())
    });
    module.add("get_center_of_mass(id)", "Its centre of mass in the world.", |scene, id| {
        Ok(Point::<D>(body::<D>(scene, id)?.center_of_mass()))
    });
    module.add_with_host("get_inertia(id)", "A number in 2D, and three rows of three in 3D.", |call, id| {
        let inertia = D::lift_inertia(body::<D>(&mut call.host.scene(), id)?.inertia());
        Ok(match D::DIMENSIONS {
            2 => Value::Number(inertia.z_axis.z.into()),
            _ => call.lua.create_sequence_from(inertia.to_cols_array_2d()).map(Value::Table)?,
        })
    });
    module.add("get_bounds(id)", "The lowest and then the highest corner of the box around it.", |scene, id| {
        let [low, high] = scene.space::<D>().bounds(id).ok_or_else(no_body::<D>)?;
        Ok((Point::<D>(low), Point::<D>(high)))
    });
}
