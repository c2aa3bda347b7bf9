//! What the last step did, and how long it took.

use std::time::{Duration, Instant};

/// A part of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Finding the shapes that have come near each other.
    FindPairs,
    /// Testing pairs, and asking the hooks.
    UpdateContacts,
    /// Sorting bodies into islands, and putting those to sleep.
    Islands,
    /// Solving contacts and joints, and moving the bodies.
    Solve,
    /// Taking back bodies that passed through something.
    Sweep,
    /// Testing sensors, and sorting events.
    Report,
}

impl Stage {
    /// In the order in which they run.
    pub const ALL: [Self; 6] =
        [Self::FindPairs, Self::UpdateContacts, Self::Islands, Self::Solve, Self::Sweep, Self::Report];
}

/// Counts and times of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Pairs of nearby shapes of which one is awake.
    pub pairs: usize,
    /// How many of those were tested, counting each facet of a mesh.
    pub tests: usize,
    times: [Duration; Stage::ALL.len()],
    pub(crate) shared_time: Duration,
}

impl Stats {
    /// Zero unless the step's [`Executor`](crate::Executor) was [`timed`](crate::Executor::timed).
    pub fn time(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }

    /// The part of all stages' time in which the calling thread worked alone. It limits what more threads can gain.
    pub fn serial_time(&self) -> Duration {
        self.times.iter().sum::<Duration>().saturating_sub(self.shared_time)
    }

    /// Books the time since `since`, if there is a clock, and restarts it.
    pub(crate) fn lap(&mut self, stage: Stage, since: &mut Option<Instant>) {
        if let Some(since) = since {
            let now = Instant::now();
            self.times[stage as usize] += now - std::mem::replace(since, now);
        }
    }
}
