//! Each shape of the file format.

use crate::{assert_near, find, load, play, position};
use cairn_scene::Scene;
use cairn_sim::{D2, D3};
use serde_json::{Value, json};
use std::f64::consts::PI;

fn entity(id: &str, dimensions: usize, transform: Value, collider: Value, moves: bool) -> Value {
    let mut components = json!({ "Transform": transform, format!("Collider{dimensions}D"): collider });
    if moves {
        components[format!("Rigidbody{dimensions}D")] = json!({});
    }
    json!({ "id": id, "components": components })
}

#[test]
fn solid_shapes_have_the_mass_of_their_fields_and_their_entitys_scale() {
    let frame = json!({ "shape": "concave_polygon",
        "points": [[0, 0], [3, 0], [3, 3], [0, 3]], "holes": [[[1, 1], [2, 1], [2, 2], [1, 2]]] });
    let tapered = json!({ "shape": "tapered_capsule", "top_radius": 2, "bottom_radius": 1, "half_height": 0.25 });
    let cases = [
        (2, json!({ "shape": "rounded_box", "half_extents": [1, 0.5], "radius": 1 }), 8.0 + PI),
        (2, frame, 8.0),
        (3, json!({ "shape": "cylinder", "radius": 2, "half_height": 0.5 }), 4.0 * PI),
        (3, tapered, 32.0 / 3.0 * PI),
    ];
    for (dimensions, collider, volume) in cases {
        let scene = load(json!([entity("it", dimensions, json!({ "scale": [-2, 2, 2] }), collider, true)]));
        let it = find(&scene, "it");
        match dimensions {
            2 => assert_near(scene.body::<D2>(it).unwrap().mass(), 4.0 * volume, 1e-3),
            _ => assert_near(scene.body::<D3>(it).unwrap().mass(), 8.0 * volume, 1e-3),
        }
    }
}

#[test]
fn a_box_rests_on_each_kind_of_ground_where_its_fields_put_it() {
    let cases = [
        (2, json!({ "shape": "segment", "points": [[-5, 1], [5, 1]] }), 1.0),
        (2, json!({ "shape": "chain", "points": [[-5, 1], [5, 1]], "reversed": true }), 1.0),
        (2, json!({ "shape": "tilemap", "tiles": ["#..", "#..", "###"], "tile_size": [2, 0.5] }), -1.0),
        (3, json!({ "shape": "height_field", "heights": [[0, 1, 1], [0, 1, 1]], "cell_size": [5, 2] }), 1.0),
    ];
    for (dimensions, ground, height) in cases {
        for side in [1.0, -1.0] {
            let block = json!({ "shape": "box", "half_extents": vec![0.5; dimensions] });
            let mut scene = load(json!([
                entity("ground", dimensions, json!({ "scale": [side, 2, 1] }), ground.clone(), false),
                entity("box", dimensions, json!({ "position": [3.0 * side, 3] }), block, true),
            ]));
            play(&mut scene, 120);
            assert_near(position(&scene, "box").y, 2.0 * height + 0.5, 0.01);
        }
    }
}

#[test]
fn a_bad_shape_is_refused_by_the_path_to_its_fault() {
    let cases = [
        (2, json!({ "shape": "rounded_box", "half_extents": [1, 1], "radius": -1 }), "radius"),
        (2, json!({ "shape": "segment", "points": [[0, 0]] }), "points"),
        (2, json!({ "shape": "segment", "points": [[0, 0], [0, 0]] }), "points"),
        (2, json!({ "shape": "concave_polygon", "points": [[0, 0], [1, 1], [1, 0], [0, 2]] }), "points"),
        (2, json!({ "shape": "tilemap", "tiles": [] }), "tiles"),
        (2, json!({ "shape": "tilemap", "tiles": [""] }), "tiles"),
        (2, json!({ "shape": "tilemap", "tiles": ["##", "#"] }), "tiles[1]"),
        (2, json!({ "shape": "tilemap", "tiles": ["#x"] }), "tiles[0]"),
        (2, json!({ "shape": "tilemap", "tiles": ["#"], "tile_size": [0, 1] }), "tile_size"),
        (2, json!({ "shape": "cylinder", "radius": 1, "half_height": 1 }), "shape"),
        (3, json!({ "shape": "cylinder", "radius": 1, "half_height": 0 }), "half_height"),
        (3, json!({ "shape": "tapered_capsule", "top_radius": 1, "half_height": 1 }), "bottom_radius"),
        (3, json!({ "shape": "height_field", "heights": [[0, 0]] }), "heights"),
        (3, json!({ "shape": "height_field", "heights": [[0, 0], [0]] }), "heights[1]"),
        (3, json!({ "shape": "height_field", "heights": [[0, 0], [0, 0]] }), "shape"),
    ];
    for (dimensions, collider, field) in cases {
        let file = json!({ "format": 1, "entities": [entity("it", dimensions, json!({}), collider, true)] });
        let message = Scene::from_json(file.to_string()).err().unwrap().to_string();
        assert!(message.contains(&format!("`Collider{dimensions}D.{field}`")), "{message}");
    }
}
