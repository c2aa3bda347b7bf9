//! Times loading a scene against what `serde_json` takes to parse the same text to a `Value`.
//!
//! `cargo run --release -p cairn-scene --example load_speed [ENTITIES]`
//!
//! Loading is all of `Scene::from_json`: parsing, the entities and their components, validation, and the bodies in
//! their world. Neither time includes reading the file or dropping the result.

use cairn_scene::Scene;
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 5;

/// Boxes and balls on a grid.
fn file(count: usize, dimensions: usize, is_dynamic: bool) -> String {
    let entity = |number: usize| {
        let position = [(number % 300) as f64 * 1.5, (number / 300) as f64 * 1.25, 0.25];
        let half = [0.5, 0.25, 0.4];
        let collider = match number % 2 {
            0 => json!({ "shape": "box", "half_extents": half[..dimensions], "friction": 0.4 }),
            _ => json!({ "shape": if dimensions == 2 { "circle" } else { "sphere" }, "radius": 0.45 }),
        };
        let mut components = json!({ "Transform": { "position": position[..dimensions] } });
        if is_dynamic {
            components[format!("Rigidbody{dimensions}D")] = json!({ "body_type": "dynamic", "mass": 12.5 });
        }
        components[format!("Collider{dimensions}D")] = collider;
        json!({ "id": format!("thing_{number}"), "components": components })
    };
    json!({ "format": 1, "entities": (0..count).map(entity).collect::<Value>() }).to_string()
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let count = std::env::args().nth(1).map_or(100_000, |count| count.parse().expect("ENTITIES is a number"));
    println!(
        "{count} entities, best of {ROUNDS}, in ms\n{:12}{:>8}{:>8}{:>8}{:>8}",
        "", "Value", "load", "ratio", "save"
    );
    for (dimensions, is_dynamic) in [(2, false), (2, true), (3, false), (3, true)] {
        let text = file(count, dimensions, is_dynamic);
        // Not in turns, since the allocator tidies up after one result while the next is being made.
        let best = |time: &dyn Fn() -> f64| (0..ROUNDS).map(|_| time()).fold(f64::MAX, f64::min);
        let load = best(&|| milliseconds(|| Scene::from_json(&text).unwrap()));
        let parse = best(&|| milliseconds(|| serde_json::from_str::<Value>(&text).unwrap()));
        let scene = Scene::from_json(&text).unwrap();
        let save = milliseconds(|| scene.to_json().unwrap());
        let name = format!("{dimensions}D {}", if is_dynamic { "dynamic" } else { "static" });
        println!("{name:12}{parse:8.0}{load:8.0}{:8.2}{save:8.0}", load / parse);
    }
}
