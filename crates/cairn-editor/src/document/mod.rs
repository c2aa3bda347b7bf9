//! The scene that is open, with its file, its history and its problems.

mod duplicate;
mod hierarchy;
mod history;
mod templates;

pub use duplicate::duplicate;
pub use hierarchy::{delete, reparent};
pub use templates::{Template, join, starter};

use cairn_scene::{App, Error, PhysicsModule, Scene};
use cairn_sim::{D2, D3, Executor};
use history::History;
use std::path::PathBuf;

pub struct Document {
    pub app: App,
    pub path: Option<PathBuf>,
    /// The files of a scene from the gallery, until it is saved.
    pub bundle: Option<tempfile::TempDir>,
    pub history: History,
    /// Rises with every change that is not a step's.
    pub version: u64,
    /// Rises when the scene is replaced by another state, whose own counters then say nothing.
    pub epoch: u64,
    /// What a file with this scene would be refused for.
    pub problems: Vec<Error>,
    checked_version: Option<u64>,
}

/// About how much memory a snapshot of a scene takes.
pub fn snapshot_bytes(scene: &Scene) -> usize {
    700 * scene.entity_count() + 900 * (scene.world::<D2>().body_count() + scene.world::<D3>().body_count())
}

impl Document {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        let mut app = App::new(scene);
        app.system_mut::<PhysicsModule>().expect("a new app has it").executor = Executor::default().timed();
        app.add_system(cairn_lua::Scripts::new());
        let history = History::default();
        Self { app, path, bundle: None, history, version: 0, epoch: 0, problems: Vec::new(), checked_version: None }
    }

    pub fn scene(&self) -> &Scene {
        self.app.scene()
    }

    pub fn title(&self) -> String {
        let name = self.path.as_deref().and_then(|path| path.file_name());
        name.map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    /// Makes a change that can be undone. Changes with one label are one, until [`Document::end_gesture`].
    ///
    /// During play it changes only the run.
    pub fn edit<T>(&mut self, label: &str, change: impl FnOnce(&mut Scene) -> Result<T, Error>) -> Result<T, Error> {
        let is_new = !self.app.is_playing() && !self.history.is_open(label);
        let before = is_new.then(|| self.scene().snapshot());
        let outcome = change(self.app.scene_mut());
        match (before, &outcome) {
            (Some(before), Ok(_)) => self.history.push(label, before),
            (Some(before), Err(_)) => {
                self.app.scene_mut().restore(&before);
                self.epoch += 1;
            }
            (None, _) => {}
        }
        self.version += u64::from(outcome.is_ok());
        // `problems` finds these again.
        while self.app.scene_mut().sync().is_err() {}
        outcome
    }

    /// While nothing is being dragged or typed in.
    pub fn end_gesture(&mut self) {
        self.history.close();
        if self.checked_version.replace(self.version) != Some(self.version) && !self.app.is_playing() {
            self.problems = self.app.scene_mut().problems();
        }
    }

    /// Undoes, or else redoes.
    pub fn travel(&mut self, back: bool) {
        self.history.travel(self.app.scene_mut(), back);
        self.note_replaced();
    }

    pub fn note_replaced(&mut self) {
        (self.version, self.epoch) = (self.version + 1, self.epoch + 1);
    }
}
