//! Scenes in temporary folders.

use cairn_scene::{LoadError, Scene};
use serde_json::{Value, json};
use std::path::PathBuf;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Makes the folders that lead to it.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn write_entities(&self, name: &str, entities: Value) -> &Self {
        self.write(name, format!("{:#}", json!({ "entities": entities })))
    }

    #[track_caller]
    pub fn load(&self, name: &str) -> Scene {
        Scene::load(self.path(name)).unwrap_or_else(|error| panic!("{}", error.report()))
    }

    #[track_caller]
    pub fn refusal(&self, name: &str) -> LoadError {
        Scene::load(self.path(name)).unwrap_err()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Saves a scene, and checks that the file saves as itself and plays as the scene does.
    #[track_caller]
    pub fn assert_round_trip(&self, scene: &mut Scene, name: &str) {
        scene.save(self.path(name)).unwrap();
        let first = std::fs::read_to_string(self.path(name)).unwrap();
        let mut again = self.load(name);
        again.save(self.path(name)).unwrap();
        assert_eq!(std::fs::read_to_string(self.path(name)).unwrap(), first);
        assert_eq!(again.entities().len(), scene.entities().len());
        crate::play(scene, 40);
        crate::play(&mut again, 40);
        assert_eq!(again.state_hash(), scene.state_hash(), "{first}");
    }
}

#[track_caller]
pub fn assert_says(error: impl std::fmt::Display, expected: &str) {
    assert!(error.to_string().contains(expected), "{expected:?} is not in: {error}");
}
