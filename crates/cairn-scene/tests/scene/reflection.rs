//! Components as values, and the schema that describes them.

use crate::disk::assert_says;
use crate::{cargo, find, floor, load, play, position};
use cairn_scene::{Collider2D, Entity, Rigidbody2D, Scene, schema};
use cairn_sim::D2;
use serde_json::{Value, json};

/// An entity with one component, whose required fields are filled in.
fn with_component(name: &str) -> (Scene, Entity) {
    let mut scene = load(json!([{ "id": "a" }, { "id": "b" }]));
    let value = match name.trim_end_matches(['2', '3', 'D']) {
        "Collider" | "WaterExclusion" => {
            json!({ "shape": "box", "half_extents": vec![1; if name.contains('2') { 2 } else { 3 }] })
        }
        "Joint" => json!({ "type": "distance", "body_a": "a", "body_b": "b" }),
        "Proxy" => json!({ "scene": "other", "entity": "a" }),
        "LuaScript" => json!({ "module": "a.lua" }),
        _ => json!({}),
    };
    let entity = find(&scene, "a");
    scene.set_component_value(entity, name, &value).unwrap();
    (scene, entity)
}

fn described() -> impl Iterator<Item = (String, Value)> {
    let definitions = schema()["$defs"].as_object().unwrap().clone().into_iter();
    let components = definitions.filter(|(name, _)| !["physics", "entity", "Instance", "TiledMap"].contains(&&**name));
    components.map(|(name, schema)| (name, schema.get("anyOf").map_or(&schema, |spellings| &spellings[0]).clone()))
}

#[test]
fn every_component_reads_back_with_the_fields_and_defaults_of_its_schema() {
    for (name, schema) in described() {
        let (mut scene, entity) = with_component(&name);
        let value = scene.component_value(entity, &name).unwrap();
        for (field, about) in schema["properties"].as_object().unwrap() {
            assert!(about["description"].is_string() && value.get(field).is_some(), "{name}.{field}");
            let is_required = schema["required"].as_array().is_some_and(|all| all.contains(&json!(field)));
            assert!(is_required || value[field] == about["default"], "{name}.{field}");
            assert_eq!(scene.field(entity, &name, field).unwrap(), value[field]);
            scene.set_field(entity, &name, field, &value[field]).unwrap();
        }
        scene.set_component_value(entity, &name, &value).unwrap();
        assert_eq!(scene.component_value(entity, &name), Some(value));
        assert!(scene.component_names(entity).contains(&name));
        assert!(scene.remove_component(entity, &name).unwrap());
        assert_eq!(scene.component_names(entity), ["Transform"]);
    }
}

#[test]
fn the_ranges_of_the_schema_are_enforced() {
    let mut tried = 0;
    let outside = |about: &Value| {
        let about = about.get("anyOf").map_or(about, |spellings| &spellings[0]);
        let bounds = [("minimum", -1.0), ("exclusiveMinimum", 0.0), ("maximum", 1.0)];
        let is_number = about["type"] == "number" || about["type"] == "integer";
        bounds.map(|(key, past)| Some(json!(about[key].as_f64()? + past)).filter(|_| is_number)).into_iter().flatten()
    };
    for (name, schema) in described() {
        let (mut scene, entity) = with_component(&name);
        for (field, about) in schema["properties"].as_object().unwrap() {
            for value in outside(about) {
                assert_says(scene.set_field(entity, &name, field, &value).unwrap_err(), &format!("{name}.{field}"));
                tried += 1;
            }
        }
    }
    for (field, about) in schema()["$defs"]["physics"]["properties"].as_object().unwrap() {
        outside(about).for_each(|value| {
            assert_says(Scene::new().set_settings_value(&json!({ field: value })).unwrap_err(), field)
        });
    }
    assert!(tried > 100);
}

#[test]
fn any_shape_can_be_chosen_after_any_other() {
    for (name, schema) in described().filter(|(_, schema)| schema.get("allOf").is_some()) {
        let (mut scene, entity) = with_component(&name);
        let cases = schema["allOf"].as_array().unwrap().iter();
        let cases: Vec<_> = cases.filter(|case| case["then"]["required"] != json!(["file"])).collect();
        for case in cases.iter().flat_map(|first| cases.iter().flat_map(move |second| [first, second])) {
            let shape = &case["if"]["properties"]["shape"]["const"];
            scene.set_field(entity, &name, "shape", shape).unwrap_or_else(|error| panic!("{shape}: {error}"));
            let value = scene.component_value(entity, &name).unwrap();
            assert_eq!(value["shape"], *shape);
            let is_described = |key| schema["properties"].get(key).or(case["then"]["properties"].get(key)).is_some();
            assert!(value.as_object().unwrap().keys().all(is_described), "{value}");
        }
    }
}

#[test]
fn a_path_reaches_parts_items_and_inner_fields() {
    let (mut scene, entity) = with_component("Joint2D");
    let parts = json!([{ "shape": "circle", "radius": 1 }, { "shape": "circle", "radius": 2, "friction": 0.1 }]);
    scene.set_component_value(entity, "Collider2D", &parts).unwrap();
    scene.set_component_value(entity, "Health", &json!({ "now": 3 })).unwrap();
    for (component, path, value) in [
        ("Collider2D", "[1].radius", json!(0.3)),
        ("Collider2D", "offset[1]", json!(4)),
        ("Collider2D", "[1].friction", Value::Null),
        ("Joint2D", "motor.speed", json!(2)),
        ("Joint2D", "motor.max_force", json!(9)),
        ("Health", "most.ever", json!(5)),
    ] {
        scene.set_field(entity, component, path, &value).unwrap();
        assert_eq!(scene.field(entity, component, path).unwrap(), value);
    }
    let parts = scene.get::<Collider2D>(entity).unwrap().parts.clone();
    assert_eq!((parts[0].offset.y, parts[1].offset.y, parts[1].friction), (4.0, 0.0, None));
    scene.set_field(entity, "Collider2D", "offset", &Value::Null).unwrap();
    assert_eq!(scene.field(entity, "Collider2D", "[0].offset").unwrap(), json!([0, 0]));
    assert_eq!(scene.component_value(entity, "Health").unwrap(), json!({ "now": 3, "most": { "ever": 5 } }));
}

#[test]
fn a_refused_value_names_its_field_and_changes_nothing() {
    let mut scene = load(json!([cargo("box", 0.0, 0.0)]));
    let (entity, before) = (find(&scene, "box"), scene.to_json().unwrap());
    for (component, path, value, expected) in [
        ("Rigidbody2D", "mass", json!(-1), "entity \"box\": `Rigidbody2D.mass` must be 0 or more"),
        ("Rigidbody2D", "mas", json!(1), "`Rigidbody2D.mas` is unknown: did you mean \"mass\"?"),
        ("Rigidbody2D", "velocity[2]", json!(1), "has no item 2"),
        ("Rigidbody2D", "velocity[x]", json!(1), "is not a path"),
        ("RigidBody2D", "mass", json!(1), "did you mean \"Rigidbody2D\"?"),
        ("Rigidbody3D", "mass", json!(1), "`Rigidbody3D` is not on this entity"),
        ("Collider2D", "[1].density", json!(1), "has no part 1"),
        ("Collider2D", "half_extents", Value::Null, "is missing"),
        ("Collider2D", "shape", json!("cirle"), "did you mean \"circle\"?"),
    ] {
        assert_says(scene.set_field(entity, component, path, &value).unwrap_err(), expected);
    }
    assert_says(scene.field(entity, "Rigidbody2D", "veloctiy").unwrap_err(), "did you mean \"velocity\"?");
    let bad = json!({ "id": "new", "parent": "box", "components": { "Bounds": {}, "Camera": { "height": 0 } } });
    assert_says(scene.spawn_value(&bad).unwrap_err(), "entity \"new\": `Camera.height` must be above 0");
    assert_says(scene.spawn_value(&json!({ "id": "box" })).unwrap_err(), "duplicate");
    assert_says(scene.spawn_value(&json!(3)).unwrap_err(), "must be an object");
    assert_eq!(scene.to_json().unwrap(), before);
}

#[test]
fn a_spawned_value_is_simulated_and_needs_no_id() {
    let mut scene = load(json!([floor(), cargo("box", 0.0, 0.5)]));
    let components = json!({
        "Transform": { "position": [0, 3] }, "Rigidbody2D": [], "Collider2D": { "shape": "circle", "radius": 0.5 } });
    let ball = scene.spawn_value(&json!({ "components": components })).unwrap();
    assert_eq!(*scene.get::<Rigidbody2D>(ball).unwrap(), Rigidbody2D::default());
    let weld = json!({ "type": "fixed", "body_a": "box", "body_b": ball.to_bits().get() });
    scene.set_component_value(ball, "Joint2D", &weld).unwrap();
    assert_eq!(scene.field(ball, "Joint2D", "body_b").unwrap(), weld["body_b"]);
    play(&mut scene, 30);
    assert!((scene.body::<D2>(ball).unwrap().position().y - position(&scene, "box").y - 2.5).abs() < 0.01);
}
