//! The `cairn` binary, as a user calls it.

mod docs;
mod render;
mod run;
mod samples;
mod scripts;
mod statuses;

use assert_cmd::Command;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// In each dimension, something lands on a floor.
const BOTH_DIMENSIONS: &str = r#"{ "entities": [
    { "id": "floor", "components": { "Transform": { "position": [0, -1] },
        "Collider2D": { "shape": "box", "half_extents": [9, 1] }, "Collider3D": { "shape": "box", "half_extents": [9, 1, 9] } } },
    { "id": "tile", "components": { "Transform": { "position": [2, 1], "rotation": 3.14159265 },
        "Rigidbody2D": {}, "Collider2D": { "shape": "box", "half_extents": [0.5, 0.5] } } },
    { "id": "cube", "components": { "Transform": { "position": [0, 2, 3] },
        "Rigidbody3D": {}, "Collider3D": { "shape": "box", "half_extents": [0.5, 0.5, 0.5] } } }] }"#;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder with this `scene.json`.
fn folder_with(scene: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.json"), scene).unwrap();
    folder
}

/// `cairn` in a folder, with arguments that are separated by spaces.
fn cairn(folder: &impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cairn"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn stdout(mut command: Command) -> String {
    String::from_utf8(command.assert().success().stderr("").get_output().stdout.clone()).unwrap()
}

fn stderr(mut command: Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).stdout("").get_output().stderr.clone()).unwrap()
}

fn report(folder: impl AsRef<Path>, arguments: &str) -> Value {
    serde_json::from_str(&stdout(cairn(&folder, &format!("run --json {arguments}")))).unwrap()
}
