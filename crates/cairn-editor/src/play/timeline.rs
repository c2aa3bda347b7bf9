//! The past of a run: a snapshot now and then, and what was put in at every frame. Any frame is reached by going back
//! to a snapshot and playing on, which gives the same bits.

use super::Grab;
use crate::document::snapshot_bytes;
use cairn_scene::{App, AppSnapshot, Error, Input};
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// The oldest part of the run is dropped to keep within this.
const BUDGET_BYTES: usize = 512 << 20;
const TICK_BYTES: usize = 1024;
const LEAST_FRAMES_APART: usize = 15;
/// Frames get this many times the time that snapshots take.
const WORK_PER_SNAPSHOT: u32 = 10;

/// All that goes into a frame.
#[derive(Clone)]
pub struct Tick {
    pub time: Option<f32>,
    pub input: Input,
    pub grab: Option<Grab>,
}

impl Tick {
    pub fn run(&self, app: &mut App) -> Result<(), Error> {
        app.context_mut().input.clone_from(&self.input);
        Grab::apply(self.grab, app.scene_mut());
        match self.time {
            Some(time) => app.frame(time).map(drop),
            None => app.step(),
        }
    }
}

struct Keyframe {
    frame: usize,
    snapshot: AppSnapshot,
    bytes: usize,
}

#[derive(Default)]
pub struct Timeline {
    keyframes: VecDeque<Keyframe>,
    /// From the first keyframe on.
    ticks: VecDeque<Tick>,
    /// How many frames lead to the present.
    cursor: usize,
    /// The time that frames are to take before the next snapshot.
    wait: Duration,
    has_failed: bool,
}

impl Timeline {
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// The frames that it can go to.
    pub fn reach(&self) -> RangeInclusive<usize> {
        let first = self.keyframes.front().map_or(self.cursor, |keyframe| keyframe.frame);
        first..=first + self.ticks.len()
    }

    pub fn bytes(&self) -> usize {
        TICK_BYTES * self.ticks.len() + self.keyframes.iter().map(|keyframe| keyframe.bytes).sum::<usize>()
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.wait = self.wait.saturating_sub(time);
    }

    /// Before a frame runs. An edit is no part of any tick, so it needs a snapshot. Only the first failure is returned.
    pub(super) fn record(&mut self, app: &mut App, tick: Tick, was_edited: bool) -> Result<(), Error> {
        self.ticks.truncate(self.cursor - self.reach().start());
        self.keyframes.retain(|keyframe| keyframe.frame + usize::from(was_edited) <= self.cursor);
        let is_due = |last: &Keyframe| self.cursor >= last.frame + LEAST_FRAMES_APART && self.wait.is_zero();
        let is_wanted = was_edited || self.keyframes.back().map_or(self.wait.is_zero(), is_due);
        let outcome = if is_wanted { self.add_keyframe(app) } else { Ok(()) };
        if outcome.is_err() && was_edited {
            self.keyframes.clear();
        }
        if self.keyframes.is_empty() {
            self.ticks.clear()
        } else {
            self.ticks.push_back(tick)
        }
        self.cursor += 1;
        outcome.or_else(|error| if std::mem::replace(&mut self.has_failed, true) { Ok(()) } else { Err(error) })
    }

    fn add_keyframe(&mut self, app: &mut App) -> Result<(), Error> {
        let (start, snapshot) = (Instant::now(), app.snapshot());
        self.wait = start.elapsed() * WORK_PER_SNAPSHOT;
        let bytes = app.context().scenes.iter().map(|(.., scene)| snapshot_bytes(scene)).sum();
        self.keyframes.push_back(Keyframe { frame: self.cursor, snapshot: snapshot?, bytes });
        while self.keyframes.len() > 1 && self.bytes() > BUDGET_BYTES {
            self.ticks.drain(..self.keyframes[1].frame - self.keyframes[0].frame);
            self.keyframes.pop_front();
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, app: &mut App, frame: usize, was_edited: bool) -> Result<(), Error> {
        let (first, last) = self.reach().into_inner();
        let frame = frame.clamp(first, last);
        let Some(keyframe) = self.keyframes.iter().rfind(|keyframe| keyframe.frame <= frame) else { return Ok(()) };
        if was_edited || !(keyframe.frame..=frame).contains(&self.cursor) {
            self.cursor = keyframe.frame;
            app.restore(&keyframe.snapshot)?;
        }
        // Their errors and messages were logged the first time.
        self.ticks.range(self.cursor - first..frame - first).for_each(|tick| _ = tick.run(app));
        app.context_mut().log.clear();
        self.cursor = frame;
        Ok(())
    }
}
