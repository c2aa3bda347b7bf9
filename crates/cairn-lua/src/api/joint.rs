//! `cairn.joint2d` and `cairn.joint3d`. All else about a joint is a field of its component.

use super::Scripted;
use super::arguments::Point;
use super::declare::{Module, Outcome, decline};
use super::replies::{Array, Turn, record};
use cairn_scene::{Entity, Joint, Scene};
use cairn_sim::{JointDef, Motor};

record!(JointState {
    position: f32,
    speed: f32,
    angle: f32,
    angular_speed: f32,
    swing: Array,
    offset: Array,
    rotation: Turn,
    anchor_a: Array,
    anchor_b: Array,
    force: Array,
    torque: Turn,
});

fn edit<D: Scripted>(scene: &mut Scene, id: Entity, change: impl FnOnce(&mut JointDef<D, Entity>)) -> Outcome {
    Ok(scene.edit(id, |joint: &mut Joint<D, Entity>| change(joint))?)
}

/// It keeps the spring of the motor before it.
fn drive<D: Scripted>(scene: &mut Scene, id: Entity, motor: Motor, max_force: Option<f32>) -> Outcome {
    edit::<D>(scene, id, |joint| {
        joint.motor = Some(Motor { spring: joint.motor.unwrap_or(motor).spring, max_force, ..motor });
    })
}

pub fn module<D: Scripted>() -> Module {
    let mut module = D::module("cairn.joint");
    module.add(
        "state(id)",
        "The position, speed and load of the entity's joint. A broken one has none.",
        |scene, id| {
            D::settle(scene);
            let state =
                scene.joint_state::<D>(id).ok_or_else(|| decline(format!("the entity has no active {}", D::JOINT)))?;
            let [anchor_a, anchor_b] = state.anchors.map(Array::point::<D>);
            Ok(JointState {
                position: state.position,
                speed: state.speed,
                angle: state.angle,
                angular_speed: state.angular_speed,
                swing: Array::new(&state.swing),
                offset: Array::vector::<D>(state.offset),
                rotation: Turn(D::rotation_numbers(state.rotation)),
                anchor_a,
                anchor_b,
                force: Array::vector::<D>(state.force),
                torque: Turn(D::spin_numbers(state.torque)),
            })
        },
    );
    module.work = 20;
    module.add("set_motor_speed(id, speed, max_force?)", "Drives it at a speed.", |scene, (id, speed, most)| {
        drive::<D>(scene, id, Motor::speed(speed), most)
    });
    module.add(
        "set_motor_position(id, position, max_force?)",
        "Springs it to a position.",
        |scene, (id, position, most)| drive::<D>(scene, id, Motor::position(position), most),
    );
    module.add("stop_motor(id)", "Lets it move freely.", |scene, id| edit::<D>(scene, id, |joint| joint.motor = None));
    module.add("set_limits(id, low, high)", "Limits its angle, travel or length.", |scene, (id, low, high)| {
        edit::<D>(scene, id, |joint| joint.limits = Some([low, high]))
    });
    module.add(
        "set_target(id, _)",
        "Moves the point that a mouse joint pulls to.",
        |scene, (id, to): (_, Point<D>)| edit::<D>(scene, id, |joint| joint.target = Some(to.0)),
    );
    module
}
