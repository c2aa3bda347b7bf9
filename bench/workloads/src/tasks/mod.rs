//! The kinds of timed work.

mod build;
mod play;
mod query;
mod rollback;

pub use query::Query;

use crate::builder::Builder;
use crate::scenes::targets::Target;
use crate::{Engine, Job, Measurement};
use std::time::Instant;

pub type Recipe = fn(&mut Builder);

/// The clock starts after `warm_up` steps. Of several `rounds` of the same work, the fastest counts.
#[derive(Clone, Copy)]
pub enum Task {
    /// One step, with the scene's edits and events. `steps` includes the warm-up.
    Play { recipe: Recipe, warm_up: usize, steps: usize },
    /// One query.
    Query { target: Target, query: Query },
    /// Filling an empty world, and its first step.
    Build { recipe: Recipe, rounds: usize },
    /// Preparing one form.
    Prepare { recipe: Recipe, rounds: usize },
    /// One snapshot and one restore.
    Snapshot { recipe: Recipe, warm_up: usize, rounds: usize },
    /// A restore, eight steps and a snapshot.
    Rollback { recipe: Recipe, warm_up: usize, frames: usize },
}

impl Task {
    pub fn build(self, builder: &mut Builder) {
        match self {
            Self::Query { target, .. } => target.build(builder),
            Self::Play { recipe, .. }
            | Self::Build { recipe, .. }
            | Self::Prepare { recipe, .. }
            | Self::Snapshot { recipe, .. }
            | Self::Rollback { recipe, .. } => recipe(builder),
        }
    }

    pub fn run<E: Engine>(self, job: &Job) -> Measurement {
        let mut builder = job.workload.builder(job.seed);
        let (scene, options) = (&builder.scene, job.options);
        match self {
            Self::Play { warm_up, steps, .. } => play::play::<E>(scene, job, warm_up, steps),
            Self::Query { target, query } => query::ask::<E>(&mut builder, options, target, query),
            Self::Build { rounds, .. } => build::world::<E>(scene, options, rounds),
            Self::Prepare { rounds, .. } => build::forms::<E>(scene, rounds),
            Self::Snapshot { warm_up, rounds, .. } => rollback::snapshot::<E>(scene, options, warm_up, rounds),
            Self::Rollback { warm_up, frames, .. } => rollback::frames::<E>(scene, options, warm_up, frames),
        }
    }
}

/// The seconds that `work` takes. Its result is dropped off the clock.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

fn fastest(rounds: usize, mut round: impl FnMut() -> f64) -> f64 {
    (0..rounds).map(|_| round()).fold(f64::INFINITY, f64::min)
}
