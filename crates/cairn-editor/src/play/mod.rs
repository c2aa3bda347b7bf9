//! Playing, pausing, stepping and scrubbing.

mod grab;
mod keys;
mod reload;
mod timeline;

pub use grab::Grab;

use crate::document::Document;
use crate::log::{Log, Source};
use cairn_sim::{D2, D3, Stage};
use eframe::egui;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use timeline::{Tick, Timeline};

/// How many frames the plot of the stages shows.
pub const PLOTTED_FRAMES: usize = 240;

/// A run, from Play to Stop.
pub struct Run {
    pub is_paused: bool,
    pub timeline: Timeline,
    pub grab: Option<Grab>,
    /// The milliseconds of each stage of the last step of recent frames.
    pub stages: VecDeque<[f32; Stage::ALL.len()]>,
    /// How long the last frame of the app took.
    pub busy: Duration,
    /// The document's, as far as the timeline knows of its edits.
    version: u64,
    watcher: reload::Watcher,
}

impl Run {
    pub fn start(document: &mut Document, log: &mut Log) -> Self {
        *log = Log::default();
        if let Err(error) = document.app.play() {
            log.add(0, Source::Fault, &error.to_string());
        }
        log.take_messages(&mut document.app);
        document.note_replaced();
        let (timeline, version) = (Timeline::default(), document.version);
        Self {
            is_paused: false,
            timeline,
            grab: None,
            stages: VecDeque::new(),
            busy: Duration::ZERO,
            version,
            watcher: Default::default(),
        }
    }

    pub fn stop(self, document: &mut Document, log: &mut Log) {
        if let Err(error) = document.app.stop() {
            log.add(0, Source::Fault, &error.to_string());
        }
        log.take_messages(&mut document.app);
        document.note_replaced();
    }

    /// Once in each frame of the window. `picture` is where the scene is shown.
    pub fn update(
        &mut self,
        document: &mut Document,
        log: &mut Log,
        context: &egui::Context,
        picture: egui::Rect,
        speed: f32,
    ) {
        self.busy = Duration::ZERO;
        self.watcher.look(document, log, context);
        keys::report(context, picture, &mut document.app.context_mut().input);
        if !self.is_paused {
            self.advance(document, log, Some(context.input(|input| input.stable_dt) * speed));
            context.request_repaint();
        }
    }

    /// Runs a frame of this time, or else one step. What the timeline had after this moment is dropped.
    pub fn advance(&mut self, document: &mut Document, log: &mut Log, time: Option<f32>) {
        let was_edited = std::mem::replace(&mut self.version, document.version) != document.version;
        let app = &mut document.app;
        let tick = Tick { time, input: app.context().input.clone(), grab: self.grab };
        let before = app.scene().step_count();
        if let Err(error) = self.timeline.record(app, tick.clone(), was_edited) {
            log.add(before, Source::Fault, &format!("The timeline cannot go back past here: {error}"));
        }
        let start = Instant::now();
        let outcome = tick.run(app);
        self.busy = start.elapsed();
        self.timeline.spend(self.busy);

        if let Err(error) = outcome {
            log.add(app.scene().step_count(), Source::Fault, &error.to_string());
        }
        log.take_messages(app);
        log.add_events(app.scene());
        if app.scene().step_count() != before {
            let stats = [app.scene().world::<D2>().stats(), app.scene().world::<D3>().stats()];
            self.stages.push_back(
                Stage::ALL.map(|stage| stats.iter().map(|stats| 1e3 * stats.time(stage).as_secs_f32()).sum()),
            );
            self.stages.drain(..self.stages.len().saturating_sub(PLOTTED_FRAMES));
        }
    }

    /// Pauses, and goes to a frame of the timeline.
    pub fn scrub(&mut self, document: &mut Document, log: &mut Log, frame: usize) {
        let was_edited = self.version != document.version;
        if let Err(error) = self.timeline.go_to(&mut document.app, frame, was_edited) {
            log.add(document.scene().step_count(), Source::Fault, &error.to_string());
        }
        document.note_replaced();
        (self.is_paused, self.grab, self.version) = (true, None, document.version);
    }
}
