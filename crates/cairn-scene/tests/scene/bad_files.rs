//! A bad file is refused with its line, entity and field.

use crate::{cargo, floor, with};
use cairn_scene::{LoadError, Scene};
use serde_json::{Value, json};

fn refusal(entities: Value) -> LoadError {
    Scene::from_json(json!({ "entities": entities }).to_string()).unwrap_err()
}

#[track_caller]
fn assert_refused(entities: Value, entity: &str, field: &str, reason: &str) {
    let error = refusal(entities);
    assert_eq!((error.entity(), error.field()), (Some(entity), Some(field)), "{error}");
    assert!(error.reason().contains(reason), "{error}");
}

/// Sets one field of a good entity, such as `Rigidbody2D.mass`, and expects that field to be refused.
#[track_caller]
fn assert_field_refused(field: &str, value: Value, reason: &str) {
    let hinge = json!({ "type": "revolute", "body_a": "floor", "body_b": "box" });
    let good = with(cargo("box", 0.0, 1.0), "components/Joint2D", hinge);
    let bad = with(good, &format!("components/{}", field.replace('.', "/")), value);
    assert_refused(json!([floor(), bad.clone()]), "box", field, reason);
    assert_refused(json!([floor(), with(bad, "active", json!(false))]), "box", field, reason);
}

#[test]
fn the_message_has_file_line_entity_and_field() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.json");
    let text = r#"{ "entities": [
        { "components": { "Collider2D": [
            { "shape": "circle", "radius": 1 },
            { "shape": "circle",
              "radius": 1, "density": -2 }] },
          "id": "wheel" }] }"#;
    for text in [text.to_string(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        std::fs::write(&path, text).unwrap();
        let expected = "5: entity \"wheel\": `Collider2D[1].density` must be 0 or more, but is -2";
        assert_eq!(Scene::load(&path).unwrap_err().to_string(), format!("{}:{expected}", path.display()));
    }
}

#[test]
fn faults_found_while_building_the_world_have_their_line_too() {
    let text = r#"{ "entities": [
        { "id": "cart", "components": { "Rigidbody2D": {} } },
        { "id": "rail", "parent": "cart", "components": { "Collider2D": {
            "points": [[1, 0], [0, 0]],
            "shape": "chain" } } }] }"#;
    let error = Scene::from_json(text).unwrap_err();
    assert_eq!((error.line(), error.entity(), error.field()), (Some(5), Some("rail"), Some("Collider2D.shape")));
}

#[test]
fn values_out_of_range_are_refused() {
    assert_field_refused("Rigidbody2D.mass", json!(-1), "0 or more");
    assert_field_refused("Rigidbody2D.linear_damping", json!(-1), "0 or more");
    assert_field_refused("Rigidbody2D.velocity", json!([1e300, 0]), "within");
    assert_field_refused("Rigidbody2D.friction", json!(-1), "0 or more");
    assert_field_refused("Collider2D.restitution", json!(1.5), "from 0 to 1");
    assert_field_refused("Collider2D.half_extents", json!([1, 0]), "must be");
    assert_field_refused("Collider2D.rotation", json!([1, 0, 0, 0]), "about Z");
    assert_field_refused("Collider2D", json!([]), "at least one");
    assert_field_refused("Transform.position", json!([1e10, 0]), "within");
    assert_field_refused("Transform.scale", json!([1, 0]), "at least");
    assert_field_refused("Transform.rotation", json!([0, 0, 0, 0]), "length 1");
    assert_field_refused("Transform.rotation", json!([0, 1, 0, 0]), "about Z");
    assert_field_refused("Rigidbody2D.solver_position_steps", json!(129), "from 0 to 128");
    assert_field_refused("Rigidbody2D.solver_velocity_steps", json!(2.5), "a whole number");
    assert_field_refused("Rigidbody2D.inertia", json!(0), "above 0");
    assert_field_refused("Rigidbody3D.inertia", json!([[1, 2, 0], [0, 1, 0], [0, 0, 1]]), "symmetric");
    assert_field_refused("Rigidbody2D.center_of_mass", json!([1e10, 0]), "within");
    assert_field_refused("Rigidbody2D.locks", json!("z"), "expected x, y or rotation");
    assert_field_refused("Rigidbody2D.user_data", json!(1e17), "a whole number");
    assert_field_refused("Collider2D.group", json!(-1), "a whole number");
    assert_field_refused("Collider2D.layer", json!(64), "from 0 to 63");
    assert_field_refused("Collider2D.collides_with", json!("walls"), "not in `physics.layers`");
    assert_field_refused("Collider2D.one_way", json!([0, 0]), "must not be zero");
    assert_field_refused("Collider2D.one_way", json!("up"), "true, false or a direction");
    assert_field_refused("Collider2D.rolling_resistance", json!(-1), "0 or more");
    assert_field_refused("Joint2D.break_force", json!(-1), "0 or more");
    assert_field_refused("Joint2D.motor", json!({ "speed": 1, "max_force": -1 }), "`max_force`");
    assert_field_refused("Joint2D.limit_spring", json!({ "frequency": 0 }), "`frequency`");
    assert_field_refused("Joint2D.limits", json!([1, -1]), "low then high");
    assert_field_refused("Joint2D.axis", json!([1, 0]), "does not apply to a 2D revolute joint");
}

#[test]
fn wrong_types_and_lengths_are_refused() {
    assert_field_refused("Rigidbody2D.mass", json!("2"), "must be a number, but is the string \"2\"");
    assert_field_refused("Rigidbody2D.lock_rotation", json!(1), "true or false");
    assert_field_refused("Rigidbody2D.velocity", json!([1, 2, 3]), "a list of 2 numbers, but is a list of 3");
    assert_field_refused("Transform.position", json!([1]), "2 or 3 numbers");
    assert_field_refused("Transform.rotation", json!([0, 0, 1]), "4 numbers");
    assert_field_refused("Transform", json!([0, 0]), "must be an object");
    assert_field_refused("Collider2D", json!("box"), "must be an object");
}

#[test]
fn unknown_and_missing_names_are_refused_with_what_was_expected() {
    assert_field_refused("Rigidbody2D.masss", json!(1), "did you mean \"mass\"?");
    assert_field_refused("Rigidbody2D.body_type", json!("Dynamic"), "did you mean \"dynamic\"?");
    assert_field_refused("Rigidbody2D.body_type", json!("fixed"), "expected dynamic, kinematic or static");
    assert_field_refused("Collider2D.radius", json!(1), "expected shape, half_extents");
    assert_field_refused("Collider2D.shape", json!("sphere"), "expected box, circle");
    assert_field_refused("Collider2D.half_extents", json!(null), "is missing");
    assert_field_refused("RigidBody2D", json!({}), "did you mean \"Rigidbody2D\"?");
    assert_field_refused("Joint2D.type", json!("spherical"), "expected fixed, revolute");
}

#[test]
fn one_entity_cannot_move_by_itself_in_both_dimensions() {
    let both = with(cargo("both", 0.0, 0.0), "components/Collider3D", json!({ "shape": "sphere", "radius": 1 }));
    assert_refused(json!([with(both, "components/Rigidbody3D", json!({}))]), "both", "Rigidbody2D", "other dimension");
}

#[test]
fn a_near_miss_of_a_component_is_refused_and_any_other_name_is_the_games() {
    for (name, meant) in [
        ("RigidBody3D", "Rigidbody3D"),
        ("collider2d", "Collider2D"),
        ("rigid_body_2d", "Rigidbody2D"),
        ("Colider3D", "Collider3D"),
        ("Collider", "Collider2D"),
        ("Joints3D", "Joint3D"),
        ("Tranform", "Transform"),
        ("Transform3D", "Transform"),
        ("Watre", "Water"),
        ("LuaScripts", "LuaScript"),
    ] {
        assert_field_refused(name, json!({}), &format!("did you mean {meant:?}?"));
    }
    for name in ["Sounds", "Waiter", "Point2D", "Sprite", "CameraShake", "Script", "Collector2D", "é", ""] {
        let scene = crate::load(json!([{ "id": "a", "components": { name: 1 } }]));
        assert_eq!(scene.component_names(scene.entities()[0]), ["Transform", name]);
    }
}

#[test]
fn all_faults_are_listed_with_their_lines_and_none_that_only_follows() {
    let text = r#"{ "physics": { "layers": ["ground"], "substeps": 0 }, "entities": [
        { "id": "cart", "components": { "Rigidbody2D": { "mas": 1, "enabled": 1 } } },
        { "id": "box", "components": { "Rigidbody2D": {},
            "Collider2D": { "shape": "circle", "raduis": 1, "layer": "grund" } } },
        { "id": "lid", "parent": "crat" },
        { "id": "ghost", "components": { "Rigidbody3D": {} } },
        { "id": "ghoul", "components": { "Rigidbody3D": {} } },
        { "id": "tie", "components": { "Joint2D": { "type": "fixed", "body_a": "cart", "body_b": "box" } } }] }"#;
    let error = Scene::from_json(text).unwrap_err();
    let found: Vec<_> =
        error.all().map(|fault| format!("{} {}", fault.line().unwrap(), fault.field().unwrap())).collect();
    let expected = "1 physics.substeps, 2 Rigidbody2D.mas, 2 Rigidbody2D.enabled, 4 Collider2D.raduis, \
                    4 Collider2D.layer, 5 parent, 6 Rigidbody3D, 7 Rigidbody3D";
    assert_eq!(found.join(", "), expected);
    let shown = r#"error: line 5: entity "lid": `parent` is "crat", but no entity has that id: did you mean "cart"?
      5 | { "id": "lid", "parent": "crat" },
        |                 ^
"#;
    let report = error.report();
    assert!(report.contains(shown) && report.contains("mean \"ground\"?") && report.ends_with("8 errors"), "{report}");

    let many = refusal((0..10_000).map(|number| json!({ "id": number.to_string(), "colour": 1 })).collect());
    assert!(many.report().ends_with("stopped after 50 errors") && many.report().len() < 30_000);
}

#[test]
fn degenerate_points_and_triangles_are_refused() {
    let with_collider = |collider| json!([{ "id": "it", "components": { "Collider3D": collider } }]);
    let flat = json!([[0, 0, 0], [1, 0, 0], [0, 1, 0]]);
    let mesh = |triangle| with_collider(json!({ "shape": "mesh", "vertices": flat, "triangles": [triangle] }));
    assert_refused(with_collider(json!({ "shape": "convex_hull", "points": flat })), "it", "Collider3D.points", "must");
    assert_refused(mesh(json!([0, 1, 3])), "it", "Collider3D.triangles", "3");
    assert_refused(mesh(json!([0, 1, -2])), "it", "Collider3D.triangles[0]", "whole numbers");
}

#[test]
fn bad_ids_and_references_are_refused() {
    assert_refused(json!([floor(), floor()]), "floor", "id", "duplicate");
    assert_refused(json!([{ "id": "a", "parent": "b" }]), "a", "parent", "\"b\", but no entity has that id");
    assert_refused(json!([{ "id": "a", "parent": "a" }]), "a", "parent", "cycle");
    assert_refused(json!([{ "id": "a", "parent": "b" }, { "id": "b", "parent": "a" }]), "b", "parent", "cycle");
    assert_field_refused("Joint2D.body_a", json!("nobody"), "no entity has that id");
    assert_field_refused("Joint2D.body_b", json!("floor"), "must differ");
    assert_eq!(refusal(json!([floor(), {}])).field(), Some("entities[1].id"));

    let joint =
        json!({ "id": "j", "components": { "Joint2D": { "type": "revolute", "body_a": "floor", "body_b": "j" } } });
    assert_refused(json!([floor(), joint]), "j", "Joint2D.body_b", "neither a Rigidbody2D nor a Collider2D");
}

#[test]
fn a_moving_body_needs_a_shape_and_a_dynamic_child_of_one_needs_a_joint() {
    assert_refused(json!([{ "id": "a", "components": { "Rigidbody3D": {} } }]), "a", "Rigidbody3D", "without a shape");
    let child = with(cargo("child", 0.0, 2.0), "parent", json!("box"));
    assert_refused(json!([cargo("box", 0.0, 0.0), child]), "child", "Rigidbody2D", "join it");
}

#[test]
fn faults_outside_entities_name_their_cause() {
    for (contents, expected) in [
        (&b""[..], "line 1: the file is not valid JSON"),
        (b"{\n\"entities\": [,]}", "line 2: the file is not valid JSON"),
        (b"{\"entities\": []} {}", "trailing characters"),
        (b"{\"entities\": [],\n\"entities\": []}", "line 2: `entities` is given twice"),
        (b"{\"format\": NaN}", "at \"NaN}\""),
        (b"[]", "the file must be an object"),
        (b"{}", "`entities` is missing"),
        (b"{\"format\": 2, \"things\": []}", "`format` must be 1"),
        (
            b"{\"physics\": {\n\"fixed_timestep\": 0}, \"entities\": []}",
            "line 2: `physics.fixed_timestep` must be from",
        ),
        (b"{\n\"id\": \"caf\xe9\"}", "line 2: the file is not UTF-8"),
        (b"\xff\xfe{\0}\0", "UTF-16"),
        (b"\0{\0}", "UTF-16"),
        (b"{\n// note\n}", "line 2: the file is not valid JSON: it has a comment"),
    ] {
        let message = Scene::from_json(contents).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (physics, field) in [
        (json!({ "units_per_meter": 1e12 }), "units_per_meter"),
        (json!({ "up_2d": [0, 0] }), "up_2d"),
        (json!({ "gravity_3d": [0, 1e30, 0] }), "gravity_3d"),
        (json!({ "substeps": 0 }), "substeps"),
        (json!({ "sleep_time": 0 }), "sleep_time"),
        (json!({ "preset": "inches" }), "preset"),
        (json!({ "preset": "pixels", "units_per_meter": 32 }), "units_per_meter"),
        (json!({ "layers": ["wall", "wall"] }), "layers[1]"),
        (json!({ "layers": (0..64).map(|layer| layer.to_string()).collect::<Value>() }), "layers[63]"),
        (json!({ "collides_with": { "wall": [] } }), "collides_with.wall"),
        (json!({ "collides_with": { "default": ["wall"] } }), "collides_with.default[0]"),
    ] {
        let error = Scene::from_json(json!({ "physics": physics, "entities": [] }).to_string()).unwrap_err();
        assert_eq!(error.field(), Some(&*format!("physics.{field}")), "{error}");
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let reason = |text: String| Scene::from_json(text).unwrap_err().reason().to_string();
    assert!(reason("[".repeat(100_000)).contains("limit of 32 levels"));
    assert!(reason(format!("{{\"entities\": [{}0]}}", "0,".repeat(1_000_000))).contains("limit of 1000000"));

    let link =
        |level: usize| json!({ "id": level.to_string(), "parent": level.checked_sub(1).map(|up| up.to_string()) });
    assert!(Scene::from_json(json!({ "entities": (0..64).map(link).collect::<Value>() }).to_string()).is_ok());
    assert!(refusal((0..65).map(link).collect()).reason().contains("more than 64 levels"));
    assert!(refusal((0..65).rev().map(link).collect()).reason().contains("more than 64 levels"));

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((256 << 20) + 1).unwrap();
    assert!(Scene::load(huge.path()).unwrap_err().reason().contains("256 MiB"));
}

#[test]
fn ids_and_keys_in_messages_are_escaped_and_cut_short() {
    let message = refusal(json!([{ "id": "\u{1b}[2J".repeat(1000), "bell\u{7}\n": 1 }])).to_string();
    assert!(!message.contains(char::is_control) && message.len() < 400, "{message}");
}

#[test]
fn no_damage_to_a_file_makes_the_reader_panic() {
    let hinge = json!({ "type": "revolute", "body_a": "floor", "body_b": "box", "limits": [-1, 1] });
    let text = json!({ "entities": [floor(), with(cargo("box", 0.0, 1.0), "components/Joint2D", hinge)] }).to_string();
    for cut in 0..text.len() {
        assert!(Scene::from_json(&text[..cut]).is_err());
        for insert in ["-", "9e9", "e-40", "\"", "[", "\\", "é"] {
            match Scene::from_json([&text[..cut], insert, &text[cut..]].concat()) {
                Ok(mut scene) => scene.step().unwrap(),
                Err(error) => assert_eq!(error.line(), Some(1), "{error}"),
            }
        }
    }
}

#[test]
fn a_cone_joint_is_asked_for_its_half_angle() {
    let cone = json!({ "type": "cone", "body_a": "a", "body_b": "b" });
    let ball =
        |id| json!({ "id": id, "components": { "Rigidbody3D": {}, "Collider3D": { "shape": "sphere", "radius": 1 } } });
    assert_refused(
        json!([ball("a"), with(ball("b"), "components/Joint3D", cone)]),
        "b",
        "Joint3D.half_angle",
        "missing",
    );
}
