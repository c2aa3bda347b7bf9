//! Scripts, input files and new projects.

use crate::{cairn, folder_with, repository, stderr, stdout};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// The report and the messages of a run that ends with this status.
fn run(folder: impl AsRef<Path>, arguments: &str, status: i32) -> (Value, String) {
    let output = cairn(&folder, &format!("run --json {arguments}")).assert().code(status).get_output().clone();
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn position(report: &Value, id: &str) -> Vec<f64> {
    let body = report["bodies"].as_array().unwrap().iter().find(|body| body["id"] == id);
    serde_json::from_value(body.unwrap()["position"].clone()).unwrap()
}

/// A ball for each script, named as its file.
fn project(scripts: &[(&str, &str)]) -> tempfile::TempDir {
    let ball = |(index, (id, _)): (usize, &(&str, _))| {
        json!({ "id": id, "components": { "Transform": { "position": [0, 3 * index] }, "Rigidbody2D": { "gravity_scale": 0 },
            "Collider2D": { "shape": "circle", "radius": 1 }, "LuaScript": { "module": format!("{id}.lua") } } })
    };
    let folder =
        folder_with(&json!({ "entities": scripts.iter().enumerate().map(ball).collect::<Value>() }).to_string());
    scripts.iter().for_each(|(id, text)| fs::write(folder.path().join(format!("{id}.lua")), text).unwrap());
    folder
}

#[test]
fn the_coin_game_is_won_by_its_recorded_input_and_not_without() {
    let arguments = "scenes/coins_2d.json --input scenes/inputs/coins_2d.json --steps 900 --events";
    let (report, log) = run(repository(), arguments, 0);
    assert!(
        log.starts_with("Coin 1 of 4\nCoin 2 of 4\nCoin 3 of 4\nThe gate is down\nCoin 4 of 4\nYou won in "),
        "{log}"
    );
    let met =
        |a: &str, b: &str| report["events"].as_array().unwrap().iter().any(|event| event["a"] == a && event["b"] == b);
    assert!(met("ferry", "hero") && met("gate", "spawned_2") && met("coin_3", "hero"));
    assert_eq!(run(repository(), &format!("{arguments} --threads 1 --simd scalar"), 0).0["hash"], report["hash"]);

    let (report, log) = hold("coins_2d", &["right"], 400);
    assert!(log.contains("You fell") && !log.contains("won") && position(&report, "hero")[0] < 14.0, "{log}");
}

/// Plays a sample scene with keys held from the first step.
fn hold(scene: &str, keys: &[&str], steps: u32) -> (Value, String) {
    let folder = folder_with(&json!([{ "step": 1, "press": keys }]).to_string());
    let input = folder.path().join("scene.json");
    run(repository(), &format!("scenes/{scene}.json --steps {steps} --input {}", input.display()), 0)
}

#[test]
fn the_sample_scenes_obey_the_keys() {
    let end = |scene, id, keys, steps| position(&hold(scene, keys, steps).0, id);
    assert!((end("platformer_2d", "hero", &["left"], 20)[0] - (84.0 - 70.0 / 3.0)).abs() < 0.1);
    let runner = end("obstacle_course_3d", "runner", &["up"], 60);
    assert!((runner[0] + 2.5).abs() < 0.01 && (runner[2] + 3.0).abs() < 0.01, "{runner:?}");
    let [ahead, back, left] = [&["up"][..], &["down"], &["up", "left"]].map(|keys| end("car_3d", "car", keys, 80));
    assert!(ahead[2] < -1.5 && back[2] > 1.0 && left[0] < ahead[0] - 0.5, "{ahead:?} {back:?} {left:?}");
    let [ahead, right] = [&["up"][..], &["up", "right"]].map(|keys| end("boat_3d", "boat", keys, 420));
    assert!(ahead[0] > 8.0 && right[2] > ahead[2] + 2.0, "{ahead:?} {right:?}");
}

#[test]
fn a_script_error_gives_status_1_after_a_whole_run_and_prints_stay_off_standard_output() {
    let good = "return { on_start = function(self) print('hi', '\\27[0m') require('demi.physics.rigidbody2d').set_velocity(self.id, 6, 0) end,
        on_destroy = function() print('bye') end }";
    let folder = project(&[("bad", "return { on_update = function()\nerror('boom') end }"), ("good", good)]);
    let (report, log) = run(&folder, "scene.json --steps 10", 1);
    assert_eq!(log, "hi \\u{1b}[0m\nerror: bad.lua:2: entity \"bad\": boom\nbye\nerror: the run had 1 error\n");
    assert!((position(&report, "good")[0] - 1.0).abs() < 1e-4);
    let rendered = cairn(&folder, "render scene.json --steps 4 --width 32 --height 32 -o out.gif").assert().code(1);
    assert!(rendered.get_output().stderr == log.as_bytes() && folder.path().join("out.gif").exists());
}

#[test]
fn check_names_each_missing_or_broken_script() {
    let folder = project(&[("broken", "\nreturn {"), ("fine", "error('not run')"), ("gone", "")]);
    fs::remove_file(folder.path().join("gone.lua")).unwrap();
    let message = stderr(cairn(&folder, "check scene.json"), 1);
    assert!(message.starts_with("error: broken.lua:2: entity \"broken\": Expected") && message.lines().count() == 2);
    assert!(message.ends_with("error: gone.lua: entity \"gone\": the file does not exist\n"), "{message}");
}

#[test]
fn an_input_file_gives_keys_and_the_pointer_step_by_step() {
    let script = "local input = require('cairn.input')
        return { on_fixed_update = function() print(input.is_down('a'), input.was_pressed('mouse_left'), input.pointer()) end }";
    let folder = project(&[("reader", script)]);
    let write = |text: &str| fs::write(folder.path().join("keys.json"), text).unwrap();
    write(
        "\u{feff}[{ \"step\": 3, \"release\": [\"a\"] },\r\n{ \"step\": 2, \"press\": [\"a\", \"mouse_left\"], \"pointer\": [4, 5] }]",
    );
    assert_eq!(
        run(&folder, "scene.json --steps 3 --input keys.json", 0).1,
        "false false 0 0\ntrue true 4 5\nfalse false 4 5\n"
    );
    for (text, cause) in
        [("[{ \"step\": 1,\n\"pres\": [] }]", "unknown field `pres`"), ("[{ \"step\": 0 }]", "nonzero")]
    {
        write(text);
        let message = stderr(cairn(&folder, "run scene.json --input keys.json"), 1);
        assert!(message.contains("keys.json") && message.contains(cause) && message.contains("line"), "{message}");
    }
}

#[test]
fn render_looks_through_the_scenes_camera() {
    let picture = |camera_x: f64, ball_x: f64| {
        let folder = folder_with(&json!({ "entities": [
            { "id": "eye", "components": { "Transform": { "position": [camera_x, 0, 9] }, "Camera": {} } },
            { "id": "ball", "components": { "Transform": { "position": [ball_x, 0] }, "Collider2D": { "shape": "circle", "radius": 1 } } },
        ] }).to_string());
        stdout(cairn(&folder, "render scene.json --steps 0 --width 64 --height 36 -o out.png"));
        fs::read(folder.path().join("out.png")).unwrap()
    };
    assert!(picture(0.0, 0.0) == picture(4.0, 4.0) && picture(0.0, 0.0) != picture(0.0, 4.0));
}

#[test]
fn a_new_project_works_and_overwrites_nothing() {
    let parent = tempfile::tempdir().unwrap();
    let advice = stdout(cairn(&parent, "new games/first"));
    let folder = parent.path().join("games/first");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    assert!(stdout(cairn(&folder, "check scene.json")).contains("is valid"));
    for command in advice.lines().filter_map(|line| line.strip_prefix("  cairn ")) {
        let small = if command.starts_with("render") { "--width 32 --height 18" } else { "" };
        let run = cairn(&folder, &format!("{command} {small}")).assert().success();
        assert!(run.get_output().stderr.starts_with(b"ball reached goal\n"));
    }
    let link = serde_json::from_str::<Value>(&read("scene.json")).unwrap()["$schema"].clone();
    assert_eq!(read(link.as_str().unwrap()), stdout(cairn(&folder, "schema")));
    assert_eq!(read("cairn.d.luau"), stdout(cairn(&folder, "types")));

    fs::remove_file(folder.join("scene.json")).unwrap();
    fs::write(folder.join("scripts/ball.lua"), "mine").unwrap();
    assert!(stderr(cairn(&folder, "new ."), 1).contains("ball.lua exists already"));
    assert!(read("scripts/ball.lua") == "mine" && !folder.join("scene.json").exists());
}
