//! Play, pause, step, stop and the timeline.

use crate::*;

fn after(scene: &Scene, steps: u64) -> u64 {
    let mut scene = scene.clone();
    (0..steps).for_each(|_| scene.step().unwrap());
    scene.state_hash()
}

#[test]
fn play_runs_as_the_scene_does_alone_and_stop_reverts() {
    let mut window = yard(3);
    let authored = window.scene().clone();
    window.click(&["▶ Play"]);
    window.wait(60);
    window.click(&["⏸ Pause", "Events"]);
    let steps = window.scene().step_count();
    assert!(steps > 60 && window.says("floor touched crate"));
    window.click(&["⏭ Step", "⏭ Step"]);
    assert_eq!(window.scene().state_hash(), after(&authored, steps + 2));

    window.click(&["keg", "Edit", "Delete", "⏹ Stop"]);
    assert_eq!((window.scene().to_json(), window.scene().step_count()), (authored.to_json(), 0));
}

#[test]
fn a_body_is_dragged_with_the_pointer_and_let_go() {
    for dimensions in [2, 3] {
        let mut window = yard(dimensions);
        window.click(&["▶ Play"]);
        window.wait(90);
        let to = window.place_of([3.0, 2.5, 0.0]);
        window.pull(window.place_of([3.0, 0.5, 0.0]), to);
        window.wait(90);
        assert_near(window.position("keg"), [3.0, 2.5, 0.0], 1.0);
        window.button(to, false);
        window.wait(120);
        assert!(window.position("keg").y < 0.75 && window.scene().entity_count() == 3);
    }
}

#[test]
fn the_timeline_returns_to_any_frame_with_the_same_bits_even_past_drags_and_edits() {
    let mut window = yard(2);
    let mut hashes = std::collections::BTreeMap::new();
    let mut watch = |window: &mut Window, frames| {
        for _ in 0..frames {
            window.wait(1);
            hashes.insert(window.scene().step_count(), window.scene().state_hash());
        }
    };
    window.click(&["crate", "▶ Play"]);
    watch(&mut window, 40);
    let to = window.place_of([2.0, 2.5, 0.0]);
    window.pull(window.place_of([3.0, 0.5, 0.0]), to);
    watch(&mut window, 40);
    window.button(to, false);
    window.enter("gravity_scale", "-0.2");
    watch(&mut window, 60);
    window.click(&["⏸ Pause"]);

    let (rail, end) = (window.find("Timeline").rect(), window.scene().step_count());
    let mut known = 0;
    for share in [0.85, 0.1, 0.4, 0.45, 0.2, 0.9, 0.5] {
        window.click_at(rail.left_center().lerp(rail.right_center(), share));
        let step = window.scene().step_count();
        assert!((step as f32 / end as f32 - share).abs() < 0.05);
        known += hashes.get(&step).map_or(0, |&hash| usize::from(window.scene().state_hash() == hash));
    }
    assert_eq!(known, 7);
    // Playing on from there drops the edit that came later.
    window.click(&["▶ Play"]);
    window.wait(100);
    assert_eq!(window.field("crate", "Rigidbody2D", "gravity_scale"), 1);
}

#[test]
fn scripts_get_the_keys_write_to_the_log_and_are_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let write = |body: &str| {
        let script =
            format!("local input = require('cairn.input')\nreturn {{ on_fixed_update = function(self) {body} end }}");
        std::fs::write(folder.path().join("ear.lua"), script).unwrap();
    };
    write("if input.was_pressed('space') then print('first tune') end");
    let mut window = Window::with(json!([{ "id": "ear", "components": { "LuaScript": { "module": "ear.lua" } } }]));
    let mut scene = window.scene().clone();
    scene.set_folder(folder.path());
    window = Window::of(Editor::new(scene));
    window.click(&["▶ Play"]);
    assert!(!window.says("tune"));
    window.press(Modifiers::NONE, Key::Space);
    assert!(window.says("first tune") && window.has("⏸ Pause"));

    write("if then");
    window.wait(30);
    assert!(window.says("ear.lua:2"));
    write("if input.was_pressed('left') then print('another tune') end");
    window.wait(30);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert!(window.says("another tune"));
}
