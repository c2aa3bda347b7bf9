//! Plays a scene with its scripts and the input of a file, one step to a frame.

use crate::arguments::PlayOptions;
use crate::input::Recording;
use crate::{scripting, terminal};
use anyhow::{Result, bail};
use cairn_scene::{App, Level, Message, PhysicsModule, Scene, SceneId};
use cairn_sim::Executor;
use indicatif::ProgressBar;

pub struct Player {
    app: App,
    /// The scene of the file. Its scripts may load others.
    scene: SceneId,
    input: Recording,
    steps: u32,
    errors: usize,
}

impl Player {
    pub fn new(options: &PlayOptions, executor: &Executor) -> Result<Self> {
        let mut app = App::new(Scene::load(&options.scene)?);
        let input = options.input.as_deref().map(Recording::load).transpose()?.unwrap_or_default();
        app.system_mut::<PhysicsModule>().expect("a new app has physics").executor = executor.clone();
        scripting::add_to(&mut app)?;
        Ok(Self { scene: app.context().scene_id(), app, input, steps: 0, errors: 0 })
    }

    /// The scene of the file or, once a script has unloaded that, the oldest.
    pub fn scene(&self) -> &Scene {
        self.app.context().scenes.get(self.scene).unwrap_or(self.app.scene())
    }

    pub fn set_viewport(&mut self, width: u16, height: u16) {
        self.app.context_mut().input.set_viewport([width, height].map(f32::from));
    }

    pub fn step(&mut self) {
        self.steps += 1;
        self.input.apply(self.steps, &mut self.app.context_mut().input);
        let outcome = self.app.step();
        self.note(outcome);
    }

    /// Runs the scripts' first hooks, for a run of no steps.
    pub fn start(&mut self) {
        let outcome = self.app.start();
        self.note(outcome);
    }

    fn note(&mut self, outcome: Result<(), cairn_scene::Error>) {
        let failure = outcome.err().map(|error| Message { level: Level::Error, text: error.to_string() });
        self.app.context_mut().log.extend(failure);
    }

    /// Moves the log to standard error.
    pub fn print_log(&mut self, progress: &ProgressBar) {
        for Message { level, text } in self.app.context_mut().log.drain(..) {
            self.errors += usize::from(level == Level::Error);
            let text = if level == Level::Error { format!("error: {text}") } else { text };
            progress.suspend(|| text.split('\n').for_each(|line| terminal::print_error(&line.replace('\t', " "))));
        }
    }

    pub fn drop_log(&mut self) {
        self.app.context_mut().log.clear();
    }

    /// Ends the scripts, and fails if anything in the run did.
    pub fn finish(mut self) -> Result<()> {
        let outcome = self.app.stop();
        self.note(outcome);
        self.print_log(&ProgressBar::hidden());
        if self.errors > 0 {
            bail!("the run had {}", terminal::count(self.errors, "error", "errors"));
        }
        Ok(())
    }
}
