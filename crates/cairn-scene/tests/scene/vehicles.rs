//! The `Vehicle` component.

use crate::disk::assert_says;
use crate::{assert_near, find, ground, load, load_with, play, position, with};
use cairn_scene::{Scene, Transform, Vehicle};
use cairn_sim::{D3, WheelState};
use serde_json::{Value, json};

/// Of the centre of a box 4.2 long and 0.6 high, on fitted wheels.
const RIDE_HEIGHT: f64 = 0.643;

fn car(vehicle: Value) -> Value {
    json!({ "id": "car", "components": {
        "Transform": { "position": [0, 0.7, 0] },
        "Rigidbody3D": { "mass": 1200 },
        "Collider3D": { "shape": "box", "half_extents": [0.9, 0.3, 2.1] },
        "Vehicle": vehicle } })
}

fn on_road(car: Value) -> Scene {
    load(json!([ground::<D3>(json!({})), car]))
}

fn wheels(scene: &Scene) -> Vec<WheelState> {
    scene.world::<D3>().wheels(scene.body::<D3>(find(scene, "car")).unwrap().id()).collect()
}

#[test]
fn its_inputs_drive_it_and_edits_reach_the_world() {
    let mut scene = on_road(car(json!({ "throttle": 0.5 })));
    let entity = find(&scene, "car");
    play(&mut scene, 120);
    assert_near(position(&scene, "car").z, -0.5 * 2.7 * 4.0, 0.2);
    scene.edit::<Vehicle>(entity, |car| (car.input.throttle, car.input.brake) = (0.0, 1.0)).unwrap();
    play(&mut scene, 240);
    assert!(scene.body::<D3>(entity).unwrap().is_sleeping());
    assert_near(position(&scene, "car").y, RIDE_HEIGHT, 0.002);

    scene.set_active(entity, false).unwrap();
    play(&mut scene, 1);
    scene.set_active(entity, true).unwrap();
    scene.set_field(entity, "Vehicle", "steering", &json!(1)).unwrap();
    play(&mut scene, 30);
    assert!(wheels(&scene)[1].steering > 0.6);
    scene.remove::<Vehicle>(entity).unwrap();
    play(&mut scene, 60);
    assert_near(position(&scene, "car").y, 0.3, 0.01);
}

#[test]
fn fitted_wheels_follow_the_shapes_and_the_axes() {
    let lengthwise = json!({ "shape": "box", "half_extents": [2.1, 0.3, 0.9], "offset": [0, 0.1, 0] });
    let mut scene =
        on_road(with(car(json!({ "forward": [1, 0, 0], "throttle": 0.2 })), "components/Collider3D", lengthwise));
    play(&mut scene, 120);
    let (place, front_left) = (position(&scene, "car"), wheels(&scene)[0].local_position);
    assert_near(place.y, RIDE_HEIGHT - 0.1, 0.002);
    assert!(place.x > 1.5 && place.z.abs() < 0.01 && front_left.x > 1.3 && front_left.z < -0.89);
}

#[test]
fn given_wheels_scale_with_the_entity_and_are_saved() {
    let given =
        [[0.0, 0.0, -1.5], [-0.9, 0.0, 1.0], [0.9, 0.0, 1.0]].map(|at| json!({ "position": at, "radius": 0.5 }));
    let mut scene = Scene::from_json(on_road(car(json!({ "wheels": given }))).to_json().unwrap()).unwrap();
    play(&mut scene, 120);
    assert_near(position(&scene, "car").y, 0.5 + 0.6 * 0.4, 0.003);
    scene
        .edit::<Transform>(find(&scene, "car"), |place| (place.scale, place.position.y) = (place.scale * 2.0, 1.5))
        .unwrap();
    play(&mut scene, 240);
    assert_near(position(&scene, "car").y, 2.0 * (0.5 + 0.6 * 0.4), 0.006);
    assert_eq!(wheels(&scene)[0].local_position.z, -3.0);
}

#[test]
fn wheels_heed_the_layers() {
    let physics = json!({ "layers": ["tyres"], "collides_with": { "tyres": [] } });
    let mut scene = load_with(physics, json!([ground::<D3>(json!({})), car(json!({ "layer": "tyres" }))]));
    play(&mut scene, 60);
    assert_near(position(&scene, "car").y, 0.3, 0.01);
}

#[test]
fn a_bad_vehicle_is_refused_with_its_cause() {
    let refusal = |car: Value| match Scene::from_json(json!({ "entities": [car] }).to_string()) {
        Ok(mut scene) => scene.validate().unwrap_err().to_string(),
        Err(error) => error.to_string(),
    };
    let steep = car(json!({ "wheels": [{ "position": [0, 0, 0], "steering": 30 }] }));
    assert_says(refusal(steep), "`Vehicle.wheels` has a fault: `steering` of wheel 0 must be from -1.5 to 1.5");
    assert_says(refusal(car(json!({ "forward": [0, 2, 0] }))), "`Vehicle.forward` must not lie along `up`");
    assert_says(refusal(with(car(json!({})), "components/Collider3D/sensor", json!(true))), "no solid shape");
    assert_says(refusal(with(car(json!({})), "components/Rigidbody3D", Value::Null)), "`Vehicle` needs a Rigidbody3D");
}

#[test]
fn a_snapshot_in_mid_turn_continues_bit_for_bit() {
    let mut scene = on_road(car(json!({ "throttle": 1, "steering": 0.5 })));
    play(&mut scene, 60);
    let bytes = scene.snapshot().to_bytes().unwrap();
    let finish = |scene: &mut Scene| {
        play(scene, 30);
        scene.edit::<Vehicle>(find(scene, "car"), |car| car.input.handbrake = 1.0).unwrap();
        play(scene, 30);
        scene.state_hash()
    };
    let expected = finish(&mut scene);
    scene.restore(&scene.read_snapshot(&bytes).unwrap());
    assert_eq!(finish(&mut scene), expected);
}
