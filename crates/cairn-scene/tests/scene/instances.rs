//! One scene file inside another.

use crate::disk::{Folder, assert_says};
use crate::{assert_near, cargo, find, floor, play, with};
use cairn_scene::{Joint2D, LuaScript, Rigidbody2D, Scene};
use cairn_sim::D2;
use serde_json::{Value, json};

fn instance(id: &str, file: &str, x: f64) -> Value {
    json!({ "id": id, "components": { "Transform": { "position": [x, 1] }, "Instance": { "file": file } } })
}

/// `level.json` has two carts, each of a body and a hinged wheel.
fn game() -> Folder {
    let hinge = json!({ "type": "revolute", "body_a": "body", "body_b": "wheel" });
    let body = with(cargo("body", 0.0, 0.0), "components/LuaScript", json!({ "module": "../scripts/cart.lua" }));
    let wheel = with(cargo("wheel", 1.5, 0.0), "components/Joint2D", hinge);
    let folder = Folder::new();
    folder.write_entities("game/parts/cart.json", json!([body, wheel, { "id": "horn", "parent": "body" }]));
    let tow = json!({ "id": "tow", "components": { "Joint2D": { "type": "distance", "body_a": "a/wheel", "body_b": "b/body" } } });
    let carts = [instance("a", "parts/cart.json", 0.0), instance("b", "parts\\cart.json", 5.0)];
    folder.write_entities("game/level.json", json!([tow, floor(), carts[0], carts[1]]));
    folder
}

fn ids(scene: &Scene) -> Vec<String> {
    scene.entities().into_iter().map(|entity| scene.id(entity).unwrap().to_string()).collect()
}

#[test]
fn an_instance_has_its_ids_references_and_paths_remapped() {
    let scene = game().load("game/level.json");
    assert_eq!(ids(&scene), ["tow", "floor", "a", "a/body", "a/wheel", "a/horn", "b", "b/body", "b/wheel", "b/horn"]);
    let [root, body, wheel, horn] = ["b", "b/body", "b/wheel", "b/horn"].map(|id| find(&scene, id));
    assert_eq!([scene.parent(body), scene.parent(horn)], [Some(root), Some(body)]);
    assert_eq!(scene.get::<Joint2D<_>>(wheel).unwrap().body_a, body);
    assert_eq!(scene.get::<LuaScript>(body).unwrap().module, "scripts/cart.lua");
    assert_near(scene.body::<D2>(wheel).unwrap().position().x, 6.5, 0.0);
}

#[test]
fn an_instance_is_saved_as_its_reference_and_follows_its_file() {
    let folder = game();
    let (mut scene, written) = (folder.load("game/level.json"), folder.json("game/level.json"));
    folder.write_entities("game/parts/cart.json", json!([cargo("body", 0.0, 9.0), cargo("wheel", 2.0, 0.0)]));
    scene.save(folder.path("game/level.json")).unwrap();
    assert_eq!(folder.json("game/level.json")["entities"], written["entities"]);
    assert!(folder.load("game/level.json").find("a/horn").is_none());
    scene = game().load("game/level.json");
    assert!(scene.to_json().is_ok(), "the files are gone, and are not needed");
}

#[test]
fn edits_to_an_instance_are_saved_as_overrides() {
    let folder = game();
    let mut scene = folder.load("game/level.json");
    let [body, wheel, horn, other_horn, ground] =
        ["a/body", "a/wheel", "a/horn", "b/horn", "floor"].map(|id| find(&scene, id));
    scene.edit(body, |body: &mut Rigidbody2D| body.mass = 7.0).unwrap();
    scene.remove_component(body, "LuaScript").unwrap();
    scene.set_component_value(wheel, "Flat", &Value::Null).unwrap();
    scene.despawn(horn).unwrap();
    scene.set_parent(other_horn, Some(ground)).unwrap();
    scene.set_active(other_horn, false).unwrap();
    scene.spawn_value(&json!({ "id": "flag", "parent": "a/wheel" })).unwrap();

    folder.assert_round_trip(&mut scene, "elsewhere/level.json");
    let entities = &folder.json("elsewhere/level.json")["entities"];
    let overrides = json!({
        "body": { "components": { "Rigidbody2D": { "mass": 7 }, "LuaScript": null } },
        "wheel": { "components": { "Flat": null } },
        "horn": null,
    });
    assert_eq!(
        entities[2]["components"]["Instance"],
        json!({ "file": "../game/parts/cart.json", "overrides": overrides })
    );
    assert_eq!(
        entities[3]["components"]["Instance"]["overrides"],
        json!({ "horn": { "parent": "floor", "active": false } })
    );
    assert_eq!(entities[4], json!({ "id": "flag", "parent": "a/wheel" }));

    folder.write_entities("top.json", json!([instance("all", "elsewhere/level.json", 0.0)]));
    let mut outer = folder.load("top.json");
    assert_eq!(outer.field(find(&outer, "all/a/body"), "Rigidbody2D", "mass").unwrap(), 7);
    assert_eq!(outer.parent(find(&outer, "all/b/horn")), outer.find("all/floor"));
    folder.assert_round_trip(&mut outer, "top.json");
    assert_eq!(folder.json("top.json")["entities"], json!([instance("all", "elsewhere/level.json", 0.0)]));
}

#[test]
fn the_component_can_be_added_changed_and_removed() {
    let folder = game();
    folder.write_entities("game/crate.json", json!([cargo("body", 0.0, 3.0)]));
    let mut scene = folder.load("game/level.json");
    let site = scene.spawn_with_id("site").unwrap();
    scene.spawn_value(&cargo("later", 9.0, 1.0)).unwrap();
    let before = ids(&scene);
    scene.set_component_value(site, "Instance", &json!({ "file": "parts/cart.json" })).unwrap();
    assert_says(scene.set_field(site, "Instance", "file", &json!("none.json")).unwrap_err(), "none.json");
    assert!(scene.find("site/wheel").is_some() && scene.field(site, "Instance", "file").unwrap() == "parts/cart.json");
    scene.set_field(site, "Instance", "file", &json!("crate.json")).unwrap();
    assert_eq!(ids(&scene)[before.len()..], ["site/body"]);
    let inner = find(&scene, "site/body");
    assert_says(scene.set_component_value(inner, "Instance", &json!({ "file": "crate.json" })).unwrap_err(), "made");
    folder.assert_round_trip(&mut scene, "game/saved.json");
    scene.remove_component(site, "Instance").unwrap();
    assert_eq!(ids(&scene), before);
}

#[test]
fn instantiating_makes_plain_copies_or_nothing() {
    let folder = game();
    let mut scene = folder.load("game/level.json");
    let made = scene.instantiate("parts/cart.json", "c_", scene.find("b")).unwrap();
    assert_eq!(made, ["c_body", "c_wheel", "c_horn"].map(|id| find(&scene, id)));
    scene.spawn_with_id("d_horn").unwrap();
    let before = ids(&scene);
    assert_says(scene.instantiate("parts/cart.json", "d_", None).unwrap_err(), "\"d_horn\" is in use");
    assert_eq!(ids(&scene), before);
    folder.assert_round_trip(&mut scene, "game/saved.json");
    play(&mut scene, 1);
}

#[test]
fn an_instance_survives_a_snapshot_and_its_paths_a_move_to_another_scene() {
    let folder = game();
    let (scene, mut other) = (folder.load("game/level.json"), Scene::new());
    let mut twin = Scene::new();
    twin.set_folder(scene.folder().unwrap());
    twin.restore(&twin.read_snapshot(&scene.snapshot().to_bytes().unwrap()).unwrap());
    other.set_folder(folder.path(""));
    other.recreate(&twin, find(&twin, "a")).unwrap();
    assert_eq!(other.get::<LuaScript>(find(&other, "a/body")).unwrap().module, "game/scripts/cart.lua");
    assert!(!twin.to_json().unwrap().contains("horn"));
}

#[test]
fn an_instance_finds_its_layers_by_name() {
    let folder = Folder::new();
    let chip = with(cargo("chip", 0.0, 0.0), "components/Collider2D/layer", json!(1));
    folder.write("chip.json", json!({ "physics": { "layers": ["debris"] }, "entities": [chip] }).to_string());
    let level =
        |layers| json!({ "physics": { "layers": layers }, "entities": [instance("a", "chip.json", 0.0)] }).to_string();
    let scene = folder.write("level.json", level(["ground", "debris"])).load("level.json");
    assert_eq!(scene.field(find(&scene, "a/chip"), "Collider2D", "layer").unwrap(), "debris");
    assert_says(
        folder.write("level.json", level(["ground", "air"])).refusal("level.json"),
        "\"debris\", which is not in the outer",
    );
}

#[test]
fn a_fault_in_an_instance_names_its_file_once() {
    let folder = game();
    folder.write_entities(
        "game/parts/cart.json",
        json!([with(cargo("body", 0.0, 0.0), "components/Rigidbody2D/mass", json!(-1)), cargo("wheel", 2.0, 0.0)]),
    );
    let error = folder.refusal("game/level.json");
    assert!(error.file().unwrap().ends_with("parts/cart.json") && error.line().is_some(), "{error}");
    assert_eq!((error.field(), error.all().len()), (Some("Rigidbody2D.mass"), 1));

    folder.write_entities("a.json", json!([instance("a", "missing.json", 0.0)]));
    assert_says(folder.refusal("a.json"), "entity \"a\": `Instance.file` is \"missing.json\", which cannot be read");
    let stale = with(instance("a", "b.json", 0.0), "components/Instance/overrides", json!({ "flor": null }));
    folder.write_entities("a.json", json!([stale])).write_entities("b.json", json!([floor()]));
    assert_says(folder.refusal("a.json"), "did you mean \"floor\"?");
}

#[test]
fn cycles_and_blow_ups_are_refused_before_they_are_made() {
    let folder = Folder::new();
    folder.write_entities("a.json", json!([instance("b", "sub/b.json", 0.0)]));
    folder.write_entities("sub/b.json", json!([instance("a", "../sub/../a.json", 0.0)]));
    assert_says(folder.refusal("a.json"), "cycle");

    for (copies, levels, expected) in [(10, 12, "limit of 1000000 entities"), (1, 40, "limit of 16")] {
        for level in 0..levels {
            let copy = |copy: u8| instance(&copy.to_string(), &format!("{}.json", level + 1), 0.0);
            folder.write_entities(&format!("{level}.json"), (0..copies).map(copy).collect());
        }
        folder.write_entities(&format!("{levels}.json"), json!([]));
        assert_says(folder.refusal("0.json"), expected);
    }
}

#[test]
fn a_confined_scene_reads_nothing_outside_its_folder() {
    let folder = game();
    folder
        .write_entities("secret.json", json!([]))
        .write_entities("game/door.json", json!([instance("a", "../secret.json", 0.0)]));
    let mut paths =
        vec!["../secret.json".into(), "../none.json".into(), folder.path("secret.json"), "door.json".into()];
    #[cfg(unix)]
    paths.extend(
        std::os::unix::fs::symlink("../secret.json", folder.path("game/link.json")).map(|()| "link.json".into()),
    );
    let mut scene = folder.load("game/level.json");
    scene.instantiate("../secret.json", "", None).unwrap();
    assert!(!scene.confine_files(true));
    for path in paths {
        assert_says(scene.instantiate(&path, "x", None).unwrap_err(), "outside the scene's folder");
        assert_says(scene.spawn_value(&instance("y", path.to_str().unwrap(), 0.0)).unwrap_err(), "outside");
    }
    scene.instantiate("parts/../parts/cart.json", "z", None).unwrap();
}

#[test]
fn a_renamed_instance_keeps_to_its_file() {
    let folder = game();
    let mut scene = folder.load("game/level.json");
    assert!(scene.set_id(find(&scene, "a"), "b").is_err());
    scene.set_id(find(&scene, "a"), "first").unwrap();
    assert_eq!(ids(&scene)[2..6], ["first", "first/body", "first/wheel", "first/horn"]);
    assert!(!scene.to_json().unwrap().contains("overrides"));
}
