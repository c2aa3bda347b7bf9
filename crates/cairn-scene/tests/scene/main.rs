//! Scenes through their public API.

mod app;
mod bad_files;
mod calls;
mod characters;
mod cost;
mod disk;
mod drawing;
mod editing;
mod events;
mod fields;
mod files;
mod hierarchy;
mod instances;
mod joint_kinds;
mod joints;
mod kinematic;
mod layers;
#[cfg(feature = "import")]
mod maps;
#[cfg(feature = "import")]
mod models;
mod queries;
mod reflection;
mod saving;
mod scenes;
mod shapes;
mod snapshots;
mod vehicles;
mod water;

use cairn_scene::{Dimension, Entity, Scene, Transform};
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

/// Defines the tests `d2::name` and `d3::name` of each generic function.
macro_rules! in_2d_and_3d {
    ($($name:ident),+ $(,)?) => {
        mod d2 { $(#[test] fn $name() { super::$name::<cairn_sim::D2>() })+ }
        mod d3 { $(#[test] fn $name() { super::$name::<cairn_sim::D3>() })+ }
    };
}
use in_2d_and_3d;

/// A vector in the X-Y plane.
fn xy<D: Dimension>(x: f64, y: f64) -> Value {
    json!([x, y, 0.0][..D::DIMENSIONS])
}

/// A box of 1 m with further collider fields, and with a rigidbody unless that is `null`.
fn block<D: Dimension>(id: &str, [x, y]: [f64; 2], rigidbody: Value, collider: Value) -> Value {
    let mut shape = json!({ "shape": "box", "half_extents": vec![0.5; D::DIMENSIONS] });
    collider.as_object().unwrap().iter().for_each(|(key, value)| shape[key] = value.clone());
    json!({ "id": id, "components": { "Transform": { "position": [x, y] }, D::RIGIDBODY: rigidbody, D::COLLIDER: shape } })
}

/// A floor whose top is at y = 0, with further collider fields.
fn ground<D: Dimension>(mut collider: Value) -> Value {
    collider["half_extents"] = json!([50.0, 0.5, 50.0][..D::DIMENSIONS]);
    block::<D>("ground", [0.0, -0.5], Value::Null, collider)
}

fn velocity<D: Dimension>(scene: &Scene, id: &str) -> glam::Vec3 {
    D::lift_vector(scene.body::<D>(find(scene, id)).unwrap().velocity())
}

fn vector<D: Dimension>(x: f32, y: f32) -> D::Vector {
    D::lower_vector(glam::Vec3::new(x, y, 0.0))
}

fn point<D: Dimension>(x: f64, y: f64) -> D::Point {
    D::lower_point(DVec3::new(x, y, 0.0))
}

fn body_position<D: Dimension>(scene: &Scene, id: &str) -> DVec3 {
    D::lift_point(scene.body::<D>(find(scene, id)).unwrap().position())
}

/// A dynamic box of 1 m.
fn loose<D: Dimension>(id: &str, x: f64, y: f64) -> Value {
    block::<D>(id, [x, y], json!({}), json!({}))
}

/// A kinematic slab, 4 m wide and 1 m thick.
fn platform<D: Dimension>(id: &str, x: f64, y: f64) -> Value {
    block::<D>(
        id,
        [x, y],
        json!({ "body_type": "kinematic" }),
        json!({ "half_extents": &[2.0, 0.5, 2.0][..D::DIMENSIONS] }),
    )
}

fn under(parent: &str, entity: Value) -> Value {
    with(entity, "parent", json!(parent))
}

fn shift(scene: &mut Scene, id: &str, x: f64, y: f64) {
    scene.edit(find(scene, id), |transform: &mut Transform| transform.position += DVec3::new(x, y, 0.0)).unwrap();
}
