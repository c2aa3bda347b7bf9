//! Turns frames of any length into fixed steps.

use crate::Error;
use crate::error::not_negative;

/// Counts the whole steps that fit into each frame. Every [`World`](crate::World) has its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FrameClock {
    /// The time that no step has covered yet.
    remainder: f64,
    dropped: f64,
}

impl FrameClock {
    /// Adds a frame's time, and returns how many steps are due. The time of those past `most_steps` is dropped.
    ///
    /// Both times are in seconds, and `timestep` must be above 0.
    pub fn advance(&mut self, frame_time: f32, timestep: f32, most_steps: u32) -> Result<u32, Error> {
        not_negative("frame_time", frame_time)?;
        let (step, time) = (f64::from(timestep), self.remainder + f64::from(frame_time));
        // The allowance lets 0.05 s be three steps of 1/60 s, though both are rounded.
        let fitting = (time / step + 1e-4).floor().max(0.0);
        let steps = (fitting as u32).min(most_steps);
        self.dropped += (fitting - f64::from(steps)) * step;
        self.remainder = time - fitting * step;
        Ok(steps)
    }

    /// The frame time that was dropped so far, in seconds.
    pub fn dropped_time(&self) -> f64 {
        self.dropped
    }

    /// How far the frames have got into the next step, from 0 to 1.
    pub fn step_fraction(&self, timestep: f32) -> f32 {
        (self.remainder / f64::from(timestep)).clamp(0.0, 1.0) as f32
    }
}
