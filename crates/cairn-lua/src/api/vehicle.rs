//! `cairn.vehicle`.

use super::body::body;
use super::declare::{Module, Outcome};
use super::replies::{Array, record};
use cairn_scene::{Entity, Scene, Vehicle};
use cairn_sim::{D3, VehicleInput, WheelState};

record!(WheelContact {
    entity_id: Entity,
    point: Array,
    normal: Array,
    load: f32,
    forward_force: f32,
    side_force: f32,
    forward_slip: f32,
    side_slip: f32,
    skidding: bool,
});

record!(Wheel {
    position: Array,
    rotation: Array,
    local_position: Array,
    local_rotation: Array,
    radius: f32,
    width: f32,
    steering: f32,
    spin: f32,
    compression: f32,
    contact: Option<WheelContact>,
});

fn wheel(scene: &Scene, state: WheelState) -> Wheel {
    let contact = state.contact.map(|contact| WheelContact {
        entity_id: scene.synced_space::<D3>().shape(contact.shape).entity,
        point: Array::point::<D3>(contact.point),
        normal: Array::vector::<D3>(contact.normal),
        load: contact.load,
        forward_force: contact.forward_force,
        side_force: contact.side_force,
        forward_slip: contact.forward_slip,
        side_slip: contact.side_slip,
        skidding: contact.skidding,
    });
    let [rotation, local_rotation] = [state.rotation, state.local_rotation].map(|turn| Array::new(&turn.to_array()));
    let (position, local_position) = (Array::point::<D3>(state.position), Array::vector::<D3>(state.local_position));
    let WheelState { radius, width, steering, spin, compression, .. } = state;
    Wheel { position, rotation, local_position, local_rotation, radius, width, steering, spin, compression, contact }
}

type Controls = (Entity, f32, f32, Option<f32>, Option<f32>);

fn drive(scene: &mut Scene, (id, throttle, steering, brake, handbrake): Controls) -> Outcome {
    let input = VehicleInput { throttle, steering, brake: brake.unwrap_or(0.0), handbrake: handbrake.unwrap_or(0.0) };
    if scene.get::<Vehicle>(id).is_some_and(|vehicle| vehicle.input == input) {
        return Ok(());
    }
    Ok(scene.edit(id, |vehicle: &mut Vehicle| vehicle.input = input)?)
}

pub fn module() -> Module {
    let mut module = Module::new("cairn.vehicle");
    module.add("get_speed(id)", "Along its forward direction.", |scene, id| {
        let chassis = body::<D3>(scene, id)?.id();
        Ok(scene.world::<D3>().vehicle_speed(chassis)?)
    });
    module.work = 50;
    module.add(
        "drive(id, throttle, steering, brake?, handbrake?)",
        "Sets the controls, which then stay. Throttle and steering (to the right) go from -1 to 1, brakes from 0 to 1.",
        drive,
    );
    module.add("wheels(id)", "The pose, spin and contact of each wheel.", |scene, id| {
        let chassis = body::<D3>(scene, id)?.id();
        Ok(scene.world::<D3>().wheels(chassis).map(|state| wheel(scene, state)).collect::<Vec<_>>())
    });
    module
}
