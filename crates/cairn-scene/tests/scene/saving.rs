//! Saving keeps every value, and the spelling of those that have not changed.

use crate::disk::{Folder, assert_says};
use crate::{cargo, find, floor, load};
use cairn_scene::*;
use cairn_sim::{D3, Freedom, JointDef, Locks, Motor, OneWay, Shape, Spring, Tilemap};
use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};

const AUTHORED: &str = r#"{
  "$schema": "cairn.schema.json",
  "format": 1,
  "physics": {
    "layers": ["ground", "débris"],
    "preset": "pixels",
    "allow_sleep": true,
    "collides_with": { "débris": [1] }
  },
  "entities": [
    {
      "id": "café \"au\" lait\n",
      "components": {
        "Health": { "z": 18446744073709551615, "a": -9223372036854775808, "m": [1.0, 1, null, {}, [], -0.0, 1e-7] },
        "Collider2D": { "points": [[0.1, 0], [0, 0], [0.05, 0.01], [0, 0.3]], "shape": "polygon", "layer": 2 },
        "Transform": { "rotation": 7.123456789012, "position": [0.1, 1234567.000001], "scale": 2 },
        "Rigidbody2D": { "body_type": "dynamic", "mass": 0.1, "user_data": 18446744073709551615, "locks": "x" },
        "Marker": null,
        "Odd keys": { "two words": "\\", "1": true }
      },
      "active": true
    },
    {
      "id": "hub",
      "components": {
        "Transform": { "rotation": [0, 0.71, 0, 0.71] },
        "LuaScript": { "module": "scripts/hub.lua", "properties": { "speed": 2.5, "name": "b" } },
        "Camera": { "projection": "orthographic" },
        "Bounds": { "half_extents": [1, 2] }
      }
    }
  ]
}
"#;

fn saved(scene: &Scene) -> Value {
    serde_json::from_str(&scene.to_json().unwrap()).unwrap()
}

#[test]
fn an_unchanged_scene_is_saved_as_it_was_written() {
    let scene = Scene::from_json(AUTHORED).unwrap();
    assert_eq!(scene.to_json().unwrap(), AUTHORED);
    let ron = scene.to_ron().unwrap();
    assert_says(&ron, "Transform: (rotation: [0, 0.71, 0, 0.71]),");
    assert_eq!(Scene::from_ron(ron).unwrap().to_json().unwrap(), AUTHORED);
}

#[test]
fn an_edit_changes_only_its_own_value() {
    let mut scene = Scene::from_json(AUTHORED).unwrap();
    let entity = scene.entities()[0];
    scene.edit(entity, |transform: &mut Transform| transform.position.x = 0.3).unwrap();
    scene.edit(entity, |body: &mut Rigidbody2D| (body.mass, body.continuous) = (0.0, true)).unwrap();
    let expected = AUTHORED
        .replace("[0.1, 1234567", "[0.3, 1234567")
        .replace("\"mass\": 0.1, ", "")
        .replace("\"x\" }", "\"x\", \"continuous\": true }");
    assert_eq!(scene.to_json().unwrap(), expected);
}

#[test]
fn a_spelling_is_dropped_once_it_would_mean_something_else() {
    let mut scene = Scene::from_json(r#"{ "physics": { "gravity_2d": [0, -9.81] }, "entities": [] }"#).unwrap();
    let settings = PhysicsSettings::in_units(10.0, Vec2::Y, Vec3::Y);
    scene.set_settings(settings.clone()).unwrap();
    assert_eq!(*Scene::from_json(scene.to_json().unwrap()).unwrap().settings(), settings);
}

#[test]
fn angles_and_short_numbers_from_rust_stay_short() {
    let mut scene = Scene::new();
    scene.set_settings(PhysicsSettings::pixels()).unwrap();
    let entity = scene.spawn();
    scene.insert(entity, Collider2D::new(ColliderShape::ball(0.1))).unwrap();
    for thousandths in -6200..6200 {
        let angle = f64::from(thousandths) / 1000.0;
        scene.insert(entity, Transform { rotation: rotation_about_z(angle), ..Transform::default() }).unwrap();
        assert_eq!(scene.field(entity, "Transform", "rotation").unwrap(), angle);
    }
    let components = json!({ "Transform": { "rotation": 6.199 }, "Collider2D": { "shape": "circle", "radius": 0.1 } });
    let entities = json!([{ "id": "entity_1", "components": components }]);
    assert_eq!(saved(&scene), json!({ "format": 1, "physics": { "preset": "pixels" }, "entities": entities }));
}

#[test]
fn the_sample_scenes_play_the_same_after_saving() {
    let (folder, samples) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes"));
    let paths = std::fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let mut scene = Scene::load(&path).unwrap();
        // A copy has no file's spelling to fall back on.
        let mut copy = Scene::new();
        copy.set_settings_value(&scene.settings_value()).unwrap();
        copy.set_folder(samples);
        copy.instantiate_scene(&scene, "", None).unwrap();
        folder.assert_round_trip(&mut scene, "scene.ron");
        folder.assert_round_trip(&mut copy, "copy.json");
        assert_eq!(copy.state_hash(), scene.state_hash(), "{}", path.display());
    }
}

/// Its entities have no ids, and its numbers are not round.
fn built_in_rust() -> Scene {
    let mut scene = Scene::new();
    let mut settings = PhysicsSettings { gravity_2d: Vec2::new(1.0 / 3.0, -7.0), ..PhysicsSettings::default() };
    settings.layers.set_collides_with(1 << 40, 1);
    scene.set_settings(settings).unwrap();
    scene.spawn_with_id("entity_2").unwrap();

    let ground = scene.spawn();
    let tiles = Tilemap::from_fn(9, 2, [1.1, 0.7], |column, row| column > row).unwrap();
    scene.insert(ground, Collider2D::new(Shape::tilemap(tiles).geometry)).unwrap();
    let hills = Shape::height_field(&[0.1, 0.0, 0.2, 0.3], 2, [30.0, 30.0]).unwrap().scaled(Vec3::new(1.0, 1.7, 1.0));
    scene.insert(ground, Collider3D::new(hills.unwrap().geometry)).unwrap();

    let mut former = ground;
    for step in 0..6u8 {
        let (flat, solid, third) = (scene.spawn(), scene.spawn(), f32::from(step) / 3.0);
        let place = Transform::at(-f64::from(third), 2.0 + f64::from(step), -0.0);
        scene.insert(flat, Transform { rotation: Quat::from_rotation_z(-third), ..place }).unwrap();
        let velocity = -Vec2::X * third;
        scene
            .insert(flat, Rigidbody2D { velocity, locks: Locks::ROTATION_Z, inertia: Some(0.7), ..Default::default() })
            .unwrap();
        let part =
            ColliderPart { rotation: 4.0 * third, collides_with: Some(!2), ..ColliderShape::rect(0.3, 0.7).into() };
        let rim = ColliderPart {
            one_way: OneWay::Toward(Vec2::ONE),
            id: Some("rim".into()),
            ..ColliderShape::ball(0.2).into()
        };
        scene.insert(flat, Collider2D { parts: vec![part, rim] }).unwrap();

        scene.insert(solid, Transform { rotation: Quat::from_rotation_x(third) * 1.01, ..place }).unwrap();
        scene.insert(solid, Rigidbody3D { locks: Locks::PLANE - Locks::Z, ..Default::default() }).unwrap();
        scene.insert(solid, Collider3D::new(Shape::tapered_capsule(0.1, 0.2, third).geometry)).unwrap();
        let mut joint = match step % 3 {
            0 => JointDef::<D3, _>::six_dof(former, solid),
            1 => JointDef::cone(former, solid, 0.3),
            _ => JointDef::revolute(former, solid).motor(Motor::position(third).spring(Spring::new(3.0, 0.1))),
        };
        joint.linear_axes[1] = if step % 3 == 0 { Freedom::Limited(-0.1, third) } else { Freedom::Locked };
        scene.insert(solid, Joint3D::from(joint)).unwrap();
        former = solid;
    }
    let idle = scene.spawn();
    scene
        .insert(idle, Transform { rotation: -Quat::from_xyzw(0.0, 0.0, 0.6, 0.8), ..Transform::at(-0.0, 90.0, -0.0) })
        .unwrap();
    let still = Rigidbody3D::new(cairn_sim::BodyType::Kinematic);
    scene.insert(idle, Rigidbody3D { velocity: -Vec3::ZERO, angular_velocity: -Vec3::ZERO, ..still }).unwrap();
    scene.insert(idle, Collider3D::new(ColliderShape::ball(1.0))).unwrap();
    let walker = scene.spawn();
    scene.insert(walker, Transform::at(5.0, 3.0, 0.0)).unwrap();
    let mut character = CharacterController3D::new(Shape::cylinder(0.4, 0.9).geometry);
    (character.velocity, character.collider.friction) = (Vec3::X, Some(0.2));
    scene.insert(walker, character).unwrap();
    scene
}

#[test]
fn a_scene_built_in_rust_plays_the_same_after_saving() {
    for name in ["scene.json", "scene.RON"] {
        Folder::new().assert_round_trip(&mut built_in_rust(), name);
    }
    let scene = built_in_rust();
    assert_eq!(Scene::from_json(scene.to_json().unwrap()).unwrap().settings(), scene.settings());
}

#[test]
fn a_scene_that_is_playing_saves_what_was_authored() {
    let mut scene = built_in_rust();
    let before = scene.to_json().unwrap();
    scene.play();
    crate::play(&mut scene, 20);
    scene.spawn();
    assert_eq!(scene.to_json().unwrap(), before);
}

#[test]
fn a_joint_whose_body_was_removed_is_left_out() {
    let joint = json!({ "type": "revolute", "body_a": "floor", "body_b": "box" });
    let mut scene =
        load(json!([floor(), cargo("box", 0.0, 1.0), { "id": "hinge", "components": { "Joint2D": joint } }]));
    scene.despawn(find(&scene, "box")).unwrap();
    Folder::new().assert_round_trip(&mut scene, "scene.json");
}

#[test]
fn paths_stay_right_in_another_folder() {
    let folder = Folder::new();
    folder.write("game/level.json", AUTHORED).load("game/level.json").save(folder.path("old/1/level.json")).unwrap();
    let moved = folder.json("old/1/level.json");
    assert_eq!(moved["$schema"], "../../game/cairn.schema.json");
    assert_eq!(moved["entities"][1]["components"]["LuaScript"]["module"], "../../game/scripts/hub.lua");
    folder.load("old/1/level.json").save(folder.path("game/level.json")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path("game/level.json")).unwrap(), AUTHORED);
}

#[test]
fn ron_is_read_as_people_write_it() {
    let ron = r##"#![enable(implicit_some)]
        // A comment.
        Scene(
            format: 1,
            physics: (gravity_2d: (0, -5.), /* another */ substeps: 0x8),
            entities: [
                Entity(id: r#"box"#, parent: None, components: {
                    "Transform": Transform(position: Vec2(1, 2.5)),
                    Rigidbody2D: (body_type: /* bare */ Kinematic /* name */, locks: [X, Y], friction: Some(.1)),
                    "Collider2D": (shape: RoundedBox, half_extents: [1_000, 1,], radius: 0.1,),
                    Camera: Camera(),
                    Bounds: (),
                    Mood: (now: Happy, list: [], nothing: None),
                }),
            ],
        )"##;
    let scene = Scene::from_ron(format!("\u{feff}{}", ron.replace('\n', "\r\n"))).unwrap();
    let field = |component, path| scene.field(find(&scene, "box"), component, path).unwrap();
    assert_eq!((scene.settings().gravity_2d.y, scene.settings().substeps), (-5.0, 8));
    assert_eq!(field("Transform", "position"), json!([1, 2.5, 0]));
    assert_eq!(
        [field("Rigidbody2D", "body_type"), field("Rigidbody2D", "locks")],
        [json!("kinematic"), json!(["x", "y"])]
    );
    assert_eq!([field("Rigidbody2D", "friction"), field("Collider2D", "half_extents[0]")], [json!(0.1), json!(1000)]);
    assert_eq!([field("Camera", "height"), field("Bounds", "offset[2]")], [10, 0]);
    assert_eq!(field("Mood", ""), json!({ "now": "Happy", "list": [], "nothing": null }));
    for name in ["scene.json", "scene.ron"] {
        Folder::new().assert_round_trip(&mut Scene::from_ron(ron).unwrap(), name);
    }

    for (from, to, line, expected) in [
        ("Kinematic", "Kinematik", 9, "did you mean \"kinematic\"?"),
        ("Some(.1)", "NaN", 9, "must be finite"),
        ("radius: 0.1", "raduis: 0.1", 10, "did you mean \"radius\"?"),
        ("radius: 0.1,", "radius: 0.1 1", 10, "not valid RON"),
        ("list: []", "now: []", 13, "`Mood.now` is given twice"),
        ("Happy", &"Some(".repeat(100_000), 13, "limit of 32 levels"),
        ("Happy", &"(".repeat(100_000), 13, "limit of 32 levels"),
    ] {
        let error = Scene::from_ron(ron.replace(from, to)).unwrap_err();
        assert_says(&error, expected);
        assert_eq!((error.line(), error.all().len()), (Some(line), 1), "{error}");
    }
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    folder.write("scene.json", "old");
    let entity = scene.spawn();
    scene.set_own_value(entity, "Deep", Some((0..40).fold(json!(1), |inner, _| json!([inner])))).unwrap();
    assert_says(scene.save(folder.path("scene.json")).unwrap_err(), "32 levels");
    scene.set_own_value(entity, "Deep", None).unwrap();
    scene.set_own_value(entity, "camera", Some(json!(1))).unwrap();
    assert_says(scene.save(folder.path("scene.json")).unwrap_err(), "\"camera\"");
    assert_eq!(std::fs::read(folder.path("scene.json")).unwrap(), b"old");
    assert_says(Scene::new().save(folder.path("none").join("scene.json")).unwrap_err(), "cannot be written");
}

#[cfg(unix)]
#[test]
fn saving_replaces_the_file_behind_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let folder = Folder::new();
    let (real, link) = (folder.write("real/scene.json", "old").path("real/scene.json"), folder.path("link.json"));
    let usual = real.metadata().unwrap().mode();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real/scene.json", &link).unwrap();
    let reader = std::fs::File::open(&real).unwrap();

    load(json!([floor()])).save(&link).unwrap();
    assert!(link.is_symlink() && folder.load("real/scene.json").find("floor").is_some());
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old", "the old file was never half written");
    assert_eq!(real.parent().unwrap().read_dir().unwrap().count(), 1);

    Scene::new().save(folder.path("new.json")).unwrap();
    assert_eq!(folder.path("new.json").metadata().unwrap().mode(), usual);
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert_says(Scene::new().save(&link).unwrap_err(), "read-only");
}
