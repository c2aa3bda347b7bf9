//! What `cairn run` prints.

use crate::{BOTH_DIMENSIONS, cairn, folder_with, report, repository, stdout};
use serde_json::{Value, json};

/// The value with its numbers rounded to one decimal place, and without their signs.
fn roughly(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!((number.as_f64().unwrap().abs() * 10.0).round() / 10.0),
        Value::Array(items) => items.iter().map(roughly).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), roughly(value))).collect(),
        other => other.clone(),
    }
}

#[test]
fn json_has_a_time_for_each_step_and_the_state_of_each_rigidbody() {
    let report = report(folder_with(BOTH_DIMENSIONS), "scene.json --steps 150");
    assert_eq!(report.as_object().unwrap().keys().collect::<Vec<_>>(), ["step_ms", "bodies", "hash"]);
    assert_eq!(report["step_ms"].as_array().unwrap().iter().filter(|time| time.is_f64()).count(), 150);
    let expected = json!([
        { "id": "tile", "position": [2.0, 0.5], "rotation": 3.1, "velocity": [0.0, 0.0], "angular_velocity": 0.0, "sleeping": true },
        { "id": "cube", "position": [0.0, 0.5, 3.0], "rotation": [0.0, 0.0, 0.0, 1.0], "velocity": [0.0, 0.0, 0.0],
          "angular_velocity": [0.0, 0.0, 0.0], "sleeping": true },
    ]);
    assert_eq!(roughly(&report["bodies"]), expected);
}

#[test]
fn zero_steps_report_the_scene_as_it_was_written() {
    let report = report(folder_with(BOTH_DIMENSIONS), "scene.json --steps 0 --events");
    assert_eq!([&report["step_ms"], &report["events"]], [&json!([]); 2]);
    assert_eq!(report["bodies"][1]["position"], json!([0.0, 2.0, 3.0]));
}

#[test]
fn events_come_in_order_with_entity_ids() {
    let report = report(folder_with(BOTH_DIMENSIONS), "scene.json --steps 60 --events");
    let events = report["events"].as_array().unwrap();
    assert_eq!(events.len(), 2);
    // Falls of 0.5 m and 1.5 m take 19 and 33 steps.
    for (event, (body, step)) in events.iter().zip([("tile", 19), ("cube", 33)]) {
        assert_eq!(
            event,
            &json!({ "step": event["step"], "phase": "enter", "a": "floor", "b": body, "sensor": false })
        );
        assert!(event["step"].as_u64().unwrap().abs_diff(step) <= 2, "{event}");
    }
}

#[test]
fn the_hash_follows_the_state_but_not_threads_or_instruction_set() {
    let hash = |options: &str| report(repository(), &format!("scenes/rockfall_3d.json {options}"))["hash"].clone();
    let expected = hash("--steps 120");
    for options in ["--threads 1 --simd scalar", "--threads 2 --simd sse", "--threads 5 --simd avx2", "--simd avx512"] {
        assert_eq!(hash(&format!("--steps 120 {options}")), expected, "{options}");
    }
    assert_ne!(hash("--steps 121"), expected);
}

#[test]
fn people_get_a_summary_in_which_ids_stay_text() {
    let folder = folder_with(&BOTH_DIMENSIONS.replace("tile", "\\u001b[2Jtile"));
    let summary = stdout(cairn(&folder, "run scene.json --steps 150 --events --threads 1 --simd scalar"));
    let hash = report(&folder, "scene.json --steps 150")["hash"].as_str().unwrap().to_string();
    for part in
        ["enter \"floor\" \"\\u{1b}[2Jtile\"", "150 steps (2.50 s): 2 bodies, 2 asleep", "(1 thread, scalar)", &hash]
    {
        assert!(summary.contains(part), "{summary}");
    }
}

/// A ball whose rope snaps, which then falls through a sensor and strikes a floor. A lamp stays hanging.
const EVENTFUL: &str = r#"{ "entities": [
    { "id": "floor", "components": { "Collider2D": { "shape": "box", "half_extents": [9, 1] } } },
    { "id": "ball", "components": { "Transform": { "position": [0, 6] }, "Rigidbody2D": { "mass": 2 },
        "Collider2D": { "shape": "circle", "radius": 0.5, "hit_events": true, "stay_events": true },
        "Joint2D": { "type": "distance", "body_a": "floor", "body_b": "ball", "anchor_a": [0, 8], "break_force": 10 } } },
    { "id": "lamp", "components": { "Transform": { "position": [5, 6] }, "Rigidbody2D": { "mass": 1 },
        "Collider2D": { "shape": "circle", "radius": 0.5 },
        "Joint2D": { "type": "distance", "body_a": "floor", "body_b": "lamp", "anchor_a": [5, 8] } } },
    { "id": "gate", "components": { "Transform": { "position": [0, 4] },
        "Collider2D": { "shape": "box", "half_extents": [1, 0.2], "sensor": true } } }] }"#;

#[test]
fn sensors_are_marked_and_other_events_have_lists_of_their_own() {
    let report = report(folder_with(EVENTFUL), "scene.json --steps 70 --events --joints");
    let column =
        |list: &str, key: &str| report[list].as_array().unwrap().iter().map(|it| it[key].clone()).collect::<Value>();
    assert_eq!(column("events", "phase"), json!(["enter", "exit", "enter"]));
    assert_eq!(column("events", "a"), json!(["gate", "gate", "floor"]));
    assert_eq!(column("events", "sensor"), json!([true, true, false]));
    assert_eq!([column("hits", "b"), column("breaks", "id")], [json!(["ball"]), json!(["ball"])]);
    assert_eq!(report["stays"][0]["phase"], "stay");
    let lamp = json!({ "id": "lamp", "position": 2.0, "speed": 0.0, "force": [0.0, 9.8], "torque": 0.0 });
    assert_eq!(roughly(&report["joints"]), json!([lamp]));

    let summary = stdout(cairn(&folder_with(EVENTFUL), "run scene.json --steps 70 --events --joints"));
    for part in ["break \"ball\"", "enter sensor \"gate\" \"ball\"", "hit \"floor\" \"ball\"", "joint \"lamp\""] {
        assert!(summary.contains(part), "{summary}");
    }
}
