//! Opening, saving and closing.

use crate::*;
use cairn_editor::egui::{ViewportCommand, ViewportEvent, ViewportId};
use std::fs;
use std::path::{Path, PathBuf};

fn opened(folder: &Path, file: &Value) -> (Window, PathBuf) {
    let path = folder.join("level.json");
    fs::write(&path, file.to_string()).unwrap();
    (Window::of(Editor::open(&path).unwrap()), path)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Types a path into the open file dialog.
pub fn save_as(window: &mut Window, path: &Path) {
    window.wait(10);
    window.0.query_all_by_role(Role::TextInput).last().unwrap().focus();
    window.wait(2);
    window.press(Modifiers::COMMAND, Key::A);
    window.0.event(Event::Text(path.to_str().unwrap().into()));
    window.wait(2);
    window.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn a_body_is_added_edited_played_saved_and_there_again() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = opened(folder.path(), &json!({ "entities": [floor(3)] }));
    window.click(&["Add", "Ball"]);
    window.enter("position y", "4");
    window.enter("radius", "9");
    window.press(Modifiers::COMMAND, Key::Z);
    window.click(&["▶ Play"]);
    window.wait(90);
    assert!((window.position("ball").y - 0.5).abs() < 0.01);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.scene().is_playing());

    let again = Window::of(Editor::open(&path).unwrap());
    assert_eq!((again.position("ball").y, again.field("ball", "Collider3D", "radius")), (4.0, json!(0.5)));
}

#[test]
fn opening_looking_and_saving_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = json!({ "$schema": "schema.json", "format": 1, "physics": { "layers": ["a"], "substeps": 4 }, "entities": [
        { "id": "é", "components": {
            "Loot": { "seed": u64::MAX, "items": [null, 0.1] },
            "Transform": { "position": [0.123456789012, 1], "rotation": 7.0, "scale": 2 },
            "Collider2D": [{ "shape": "polygon", "points": [[0, 1], [0.1, 0.1], [0, 0], [1, 0]], "user_data": u64::MAX }] } },
        { "id": "unfinished", "components": { "Rigidbody3D": {} } }] });
    let (mut window, path) = opened(folder.path(), &file);
    window.click(&["é", "unfinished", "Scene (2)", "▶ Play", "⏹ Stop", "File", "Save"]);
    assert!(window.says("Saved") && window.has("Problems (1)"));
    assert_eq!(read(&path), file);
}

#[test]
fn what_is_being_typed_is_saved_too() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = opened(folder.path(), &json!({ "entities": [cargo(2, "crate", 0.0, 0.0)] }));
    window.click(&["crate"]);
    window.type_over("mass", "7");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read(&path)["entities"][0]["components"]["Rigidbody2D"]["mass"], 7);
}

/// Asks the window to close, and then gives answers. Says whether it would have closed.
fn closes(window: &mut Window, answers: &[&str]) -> bool {
    let sent =
        |window: &Window, command| window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&command);
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.wait(1);
    let mut closes = !sent(window, ViewportCommand::CancelClose);
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.clear();
    window.wait(3);
    for answer in answers {
        window.find(answer).click_accesskit();
        window.wait(1);
        closes |= sent(window, ViewportCommand::Close);
        window.wait(3);
    }
    closes
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = opened(folder.path(), &json!({ "entities": [floor(3)] }));
    assert!(closes(&mut window, &[]));
    window.click(&["Add", "Box"]);
    assert!(!closes(&mut window, &["Cancel"]));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(closes(&mut window, &[]));

    window.click(&["Add", "Box", "File", "New 2D scene", "Cancel"]);
    fs::create_dir(folder.path().join("moved")).unwrap();
    fs::rename(&path, folder.path().join("moved/level.json")).unwrap();
    fs::create_dir(&path).unwrap();
    assert!(!closes(&mut window, &["Save changes", "Close"]));
    fs::remove_dir(&path).unwrap();
    assert!(closes(&mut window, &["Save changes"]));
    assert_eq!(read(&path)["entities"][1]["id"], "box");
}

#[test]
fn a_scene_from_the_gallery_is_saved_where_the_user_says() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::of(Editor::with_gallery()));
    window.click(&["Platformer 2D", "File", "Save"]);
    save_as(&mut window, &folder.path().join("mine.ron"));
    let saved = Scene::load(folder.path().join("mine.ron")).unwrap();
    assert!(cairn_lua::check(&saved).is_empty());
    assert_eq!(saved.state_hash(), Scene::load("../../scenes/platformer_2d.json").unwrap().state_hash());
}

#[test]
fn closing_while_typing_asks_first() {
    let mut window = yard(2);
    window.click(&["crate"]);
    window.type_over("mass", "7");
    assert!(!closes(&mut window, &["Cancel"]));
}

#[test]
fn a_scene_is_not_saved_away_from_its_scripts() {
    let [home, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(home.path().join("idle.lua"), "return {}").unwrap();
    let file = json!({ "entities": [{ "id": "a", "components": { "LuaScript": { "module": "idle.lua" } } }] });
    let (mut window, _) = opened(home.path(), &file);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    save_as(&mut window, &elsewhere.path().join("copy.json"));
    assert!(window.says("could not run idle.lua") && !elsewhere.path().join("copy.json").exists());
}
