//! Editing fields.

use crate::*;
use cairn_sim::{D2, D3};

#[test]
fn a_typed_value_applies_and_is_undone() {
    let mut window = yard(3);
    window.click(&["crate"]);
    window.enter("mass", "12.5");
    window.enter("position z", "-2");
    window.enter("Id", "chest");
    assert_eq!(window.scene().body::<D3>(window.entity("chest")).unwrap().mass(), 12.5);
    assert_eq!(window.position("chest").z, -2.0);
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.scene().to_json(), yard(3).scene().to_json());
}

#[test]
fn a_drag_is_one_edit_and_looking_at_a_field_is_none() {
    let mut window = Window::with(json!([cargo(2, "crate", 0.123_456_789, 0.0)]));
    window.click(&["crate", "position x"]);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.position("crate").x, 0.123_456_789);
    let field = window.find("position y").rect().center();
    window.drag(field, field + [100.0, 0.0].into());
    assert!(window.position("crate").y > 0.5);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.position("crate").y, 0.0);
    window.click(&["Edit"]);
    assert!(window.find("Undo").accesskit_node().is_disabled());
}

#[test]
fn what_was_typed_applies_when_another_entity_is_chosen() {
    let mut window = yard(2);
    window.click(&["crate"]);
    window.type_over("mass", "7");
    window.click(&["keg"]);
    assert_eq!([window.field("crate", "Rigidbody2D", "mass"), window.field("keg", "Rigidbody2D", "mass")], [7, 0]);
}

#[test]
fn a_refused_value_has_its_reason_beside_it_and_changes_nothing() {
    let mut window = yard(2);
    window.click(&["crate"]);
    window.enter("mass", "-1");
    let (field, reason) = (window.find("mass").rect(), window.0.get_by_label_contains("must be 0 or more").rect());
    assert!((0.0..12.0).contains(&(reason.top() - field.bottom())));
    assert_eq!(window.field("crate", "Rigidbody2D", "mass"), 0);
    window.enter("mass", "2");
    assert!(!window.says("must be") && window.field("crate", "Rigidbody2D", "mass") == 2);
    window.enter("Id", "keg");
    assert!(window.says("in use") && window.selected() == ["crate"]);
}

#[test]
fn a_shape_is_a_drop_down_with_its_own_dimensions() {
    let mut window = yard(2);
    window.click(&["floor", "shape", "circle"]);
    assert!(!window.has("half_extents x"));
    window.enter("radius", "3");
    window.click(&["Add a part"]);
    assert_eq!(window.scene().body::<D2>(window.entity("floor")).unwrap().shape_count(), 2);
    window.click(&["Remove part 1", "shape", "chain", "loop", "reversed"]);
    assert_eq!(
        [window.field("floor", "Collider2D", "loop"), window.field("floor", "Collider2D", "reversed")],
        [true, true]
    );
    window.enter("points 1 y", "2");
    assert_eq!(window.field("floor", "Collider2D", "points[1][1]"), 2);

    // What is wrong only with the body's type shows at the field too.
    window.click(&["crate", "shape", "chain"]);
    assert!(window.has("Problems (1)") && window.says("shape cannot be a chain"));
}

#[test]
fn fields_show_only_where_they_matter() {
    let mut window = Window::with(json!([cargo(3, "crate", 0.0, 0.0), { "id": "sea", "components": { "Water": {} } }]));
    let shown = |window: &Window| ["buoyancy", "water_drag", "water_angular_drag"].map(|field| window.has(field));
    window.click(&["crate"]);
    assert_eq!(shown(&window), [true, false, false]);
    window.enter("buoyancy", "2");
    assert_eq!(shown(&window), [true; 3]);
    window.click(&["body_type", "kinematic"]);
    assert_eq!(shown(&window), [false; 3]);
    window.click(&["sea"]);
    assert!(window.has("depth"));
    window.click(&["buoyancy"]);
    assert!(!window.has("depth"));
}

#[test]
fn a_joint_is_built_field_by_field_from_the_scenes_own_entities() {
    let mut window = yard(3);
    window.click(&["crate", "Add component", "Joint3D"]);
    assert!(window.has("Revert") && !window.has("Set limits"));
    window.click(&["body_a", "Choose crate", "body_b"]);
    assert_eq!(window.0.query_all_by_label_contains("Choose ").count(), 3);
    window.click(&["Choose keg"]);
    assert!(!window.has("Revert") && window.field("crate", "Joint3D", "body_b") == "keg");
    window.click(&["type", "cone"]);
    assert!(window.says("is missing") && window.field("crate", "Joint3D", "type") == "fixed");
    window.click(&["Set half_angle"]);
    assert_eq!(window.field("crate", "Joint3D", "type"), "cone");
    window.click(&["Remove Joint3D"]);
    assert_eq!(window.scene().world::<D3>().joints().count(), 0);
}

#[test]
fn every_component_of_the_schema_can_be_added_and_shows_each_of_its_fields() {
    let schema = cairn_scene::schema();
    for name in schema["$defs"]["entity"]["properties"]["components"]["properties"].as_object().unwrap().keys().skip(1)
    {
        let mut window = Window::with(json!([{ "id": "thing" }]));
        window.click(&["thing", "Add component", name]);
        let value = window.scene().component_value(window.entity("thing"), name);
        assert!(value.is_some() != window.has("Revert"), "{name}");
        let is_always_shown = |field: &&String| schema["$defs"][name]["properties"][field]["x-cairn-when"].is_null();
        for field in value.iter().flat_map(|value| value.as_object().unwrap().keys()).filter(is_always_shown) {
            assert!(window.says(&field.replace('_', " ")), "{name} lacks {field}");
        }
    }
}

#[test]
fn the_scene_has_its_gravity_and_a_matrix_of_layers() {
    let mut window = yard(2);
    window.enter("gravity_2d y", "-20");
    window.click(&["Add a layer"]);
    window.enter("Layer 1", "ghosts");
    window.click(&["ghosts with default", "crate", "layer", "ghosts", "default"]);
    window.press(Modifiers::NONE, Key::Escape);
    window.click(&["▶ Play"]);
    window.wait(60);
    assert_eq!(window.scene().settings().gravity_2d.y, -20.0);
    assert!(window.position("crate").y < -5.0 && window.position("keg").y > 0.4);
}

#[test]
fn the_games_own_component_is_edited_as_json() {
    let mut window = Window::with(json!([{ "id": "orc", "components": { "Health": { "points": 3 } } }]));
    window.click(&["orc"]);
    for (typed, points) in [("{ \"points\": ", 3), ("{ \"points\": 9 }", 9)] {
        window.type_over("Health", typed);
        window.click(&["Log"]);
        assert_eq!(
            (window.field("orc", "Health", "points"), window.says("not valid JSON")),
            (points.into(), points == 3)
        );
    }
}

#[test]
fn escape_drops_what_was_typed_and_a_large_id_keeps_its_digits() {
    let mut window = yard(2);
    window.click(&["crate"]);
    window.type_over("mass", "7");
    window.press(Modifiers::NONE, Key::Escape);
    window.enter("user_data", "9007199254740993");
    assert_eq!(window.field("crate", "Rigidbody2D", "mass"), 0);
    assert_eq!(window.field("crate", "Collider2D", "user_data"), 9_007_199_254_740_993_u64);
}

#[test]
fn a_scene_can_be_in_pixels() {
    let mut empty = Window::with(json!([]));
    empty.click(&["Set preset"]);
    let mut window = yard(2);
    window.click(&["File", "New 2D scene in pixels", "Add", "Box", "▶ Play"]);
    window.wait(120);
    assert_eq!([&empty, &window].map(|window| window.scene().settings().gravity_2d.y), [980.0; 2]);
    assert!((window.position("box").y + 32.0).abs() < 0.5);
}
