//! Scenes through their public API.

mod bad_files;
mod cost;
mod editing;
mod files;
mod hierarchy;
mod joints;
mod shapes;

use cairn_scene::{Entity, Scene, Transform};
use glam::DVec3;
use serde_json::{Value, json};

fn load(entities: Value) -> Scene {
    load_with(json!({}), entities)
}

fn load_weightless(entities: Value) -> Scene {
    load_with(json!({ "gravity_2d": [0, 0], "gravity_3d": [0, 0, 0] }), entities)
}

fn load_with(physics: Value, entities: Value) -> Scene {
    let file = json!({ "format": 1, "physics": physics, "entities": entities });
    Scene::from_json(file.to_string()).unwrap_or_else(|error| panic!("{error}"))
}

/// A 2D floor whose top is at y = 0.
fn floor() -> Value {
    json!({ "id": "floor", "components": {
        "Transform": { "position": [0, -1] },
        "Collider2D": { "shape": "box", "half_extents": [50, 1] } } })
}

/// A dynamic 2D box of 1 m.
fn cargo(id: &str, x: f64, y: f64) -> Value {
    json!({ "id": id, "components": {
        "Transform": { "position": [x, y] },
        "Rigidbody2D": {},
        "Collider2D": { "shape": "box", "half_extents": [0.5, 0.5] } } })
}

/// The entity with one more field, which is named by a path such as `components/Rigidbody2D/mass`.
fn with(mut entity: Value, path: &str, value: Value) -> Value {
    *path.split('/').fold(&mut entity, |holder, key| &mut holder[key]) = value;
    entity
}

fn find(scene: &Scene, id: &str) -> Entity {
    scene.find(id).unwrap()
}

fn play(scene: &mut Scene, steps: u32) {
    (0..steps).for_each(|_| scene.step().unwrap());
}

fn position(scene: &Scene, id: &str) -> DVec3 {
    scene.get::<Transform>(find(scene, id)).unwrap().position
}

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
