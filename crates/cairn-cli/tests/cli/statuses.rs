//! Exit statuses and messages.

use crate::{BOTH_DIMENSIONS, cairn, folder_with, stderr, stdout};
use std::process::Command;

#[test]
fn check_passes_a_good_scene() {
    assert_eq!(stdout(cairn(&folder_with(BOTH_DIMENSIONS), "check scene.json")), "scene.json is valid: 3 entities\n");
}

#[test]
fn a_bad_scene_gives_status_1_and_its_place_from_every_command() {
    let folder = folder_with(&BOTH_DIMENSIONS.replace(r#""Rigidbody3D": {}"#, r#""Rigidbody3D": { "mass": -1 }"#));
    for command in ["check", "run", "run --json", "render -o out.png"] {
        let message = stderr(cairn(&folder, &format!("{command} scene.json")), 1);
        let lines: Vec<_> = message.lines().collect();
        assert_eq!(lines[0], "error: scene.json:7: entity \"cube\": `Rigidbody3D.mass` must be 0 or more, but is -1");
        assert_eq!((lines.len(), lines[1].find("mass")), (3, lines[2].find('^')), "{message}");
    }
    assert!(!folder.path().join("out.png").exists());
}

#[test]
fn check_lists_every_fault() {
    let folder = folder_with(r#"{ "entities": [{ "id": "a", "activ": true }, { "id": "b", "parent": "c" }] }"#);
    let message = stderr(cairn(&folder, "check scene.json"), 1);
    assert!(message.matches("error: ").count() == 2 && message.ends_with("2 errors\n"), "{message}");
}

#[test]
fn schema_prints_the_schema() {
    let printed: serde_json::Value = serde_json::from_str(&stdout(cairn(&folder_with(""), "schema"))).unwrap();
    assert_eq!(printed, cairn_scene::schema());
}

#[test]
fn a_missing_scene_gives_status_1_and_its_escaped_name() {
    let message = stderr(cairn(&folder_with(""), "check \u{1b}[2Jgone.json"), 1);
    assert!(message.starts_with("error: \\u{1b}[2Jgone.json: cannot be read"), "{message}");
}

#[test]
fn a_wrong_call_gives_status_2_and_names_what_is_wrong() {
    let folder = folder_with(BOTH_DIMENSIONS);
    for (arguments, cause) in [
        ("", "Usage"),
        ("fly scene.json", "fly"),
        ("run", "<SCENE>"),
        ("run scene.json --steps many", "--steps"),
        ("run scene.json --threads 0", "--threads"),
        ("run scene.json --simd mmx", "avx512"),
        ("render scene.json", "--output"),
        ("render scene.json -o out.jpg", ".png or .gif"),
        ("render scene.json -o out.png --width 5000", "--width"),
    ] {
        let message = stderr(cairn(&folder, arguments), 2);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = folder_with(BOTH_DIMENSIONS);
    for arguments in ["run scene.json --json", "run scene.json --events", "check scene.json", "--help"] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cairn"));
        let output = command.current_dir(&folder).args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_editor_says_so_and_points_to_render() {
    let mut edit = assert_cmd::Command::new(env!("CARGO_BIN_EXE_cairn"));
    let output = edit
        .arg("edit")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("needs a display") && message.contains("cairn render"),
        "{message}"
    );
}
