//! What a hook can reach.

use super::{Input, SceneId, Scenes};
use crate::{Error, Scene};

/// How much a [`Message`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// A script or system has something to say.
    Info,
    /// Something failed, and the rest went on.
    Error,
}

/// A line for the player's or the developer's eyes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// How much it matters.
    pub level: Level,
    /// What it says. It may hold any text of a script's.
    pub text: String,
}

/// The scenes, the input and the log of an app, and the scene that a hook is running for.
///
/// The default has no scene, and serves only to be swapped with a real one.
#[derive(Debug, Default)]
pub struct Context {
    /// All scenes.
    pub scenes: Scenes,
    /// Keys and the pointer.
    pub input: Input,
    /// What scripts and systems have said. The host takes it out. A frame that finds more than 65,536 messages keeps
    /// the newest 32,768.
    pub log: Vec<Message>,
    /// A place in `scenes`. Outside hooks it is the first.
    pub(super) current: usize,
    pub(super) dt: f32,
    /// The first error of this frame.
    pub(super) error: Option<Error>,
}

impl Context {
    /// The scene that the hook runs for, or outside hooks the oldest.
    #[inline]
    pub fn scene(&self) -> &Scene {
        &self.scenes.all[self.current].1
    }

    /// That scene, to change.
    #[inline]
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scenes.all[self.current].1
    }

    /// That scene's id.
    #[inline]
    pub fn scene_id(&self) -> SceneId {
        self.scenes.all[self.current].0.id
    }

    /// Makes another scene the current one for a while. `None` if it is gone.
    pub fn with_scene<T>(&mut self, id: SceneId, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let former = std::mem::replace(&mut self.current, self.scenes.index(id)?);
        let outcome = work(self);
        self.current = former;
        Some(outcome)
    }

    /// The scene's fixed step, or in a frame hook the frame's time.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Has the frame end with an error, once all of it has run. Any after the first go to the log.
    pub fn fail(&mut self, error: Error) {
        match self.error {
            None => self.error = Some(error),
            Some(_) => self.log.push(Message { level: Level::Error, text: error.to_string() }),
        }
    }

    /// Applies the scene's changes, and fails for each that cannot be.
    pub(super) fn settle(&mut self) {
        let scene = self.scene_mut();
        for problem in scene.physics.take_problems(&scene.store) {
            self.fail(self.scene().refusal(problem));
        }
    }
}
