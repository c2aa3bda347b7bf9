//! One run of one workload, which is all that a child process does.

use crate::{Engine, Options, Workload, catalog};
use anyhow::{Context, Result};
use lexopt::prelude::*;

#[derive(Clone)]
pub struct Job {
    pub workload: Workload,
    pub options: Options,
    pub seed: u64,
    /// Whether to print the final poses.
    pub poses: bool,
}

impl Job {
    /// Reads `WORKLOAD [--threads N] [--seed N] [--stages] [--poses]`. The workload's group may be left out.
    pub fn parse(arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut parser = lexopt::Parser::from_args(arguments);
        let name = parser.value().context("name a workload")?.string()?;
        let workload =
            catalog().into_iter().find(|one| one.id() == name || one.id() == format!("{}/{name}", one.group));
        let workload = workload.with_context(|| format!("there is no workload {name}"))?;
        let mut job = Self { workload, options: Options { threads: 1, stages: false }, seed: 1, poses: false };
        while let Some(argument) = parser.next()? {
            match argument {
                Long("threads") => job.options.threads = parser.value()?.parse::<std::num::NonZeroUsize>()?.get(),
                Long("seed") => job.seed = parser.value()?.parse()?,
                Long("stages") => job.options.stages = true,
                Long("poses") => job.poses = true,
                _ => return Err(argument.unexpected().into()),
            }
        }
        Ok(job)
    }

    /// What [`parse`](Self::parse) reads.
    pub fn arguments(&self) -> Vec<String> {
        let values =
            [self.workload.id(), format!("--threads={}", self.options.threads), format!("--seed={}", self.seed)];
        let flags = [self.options.stages.then_some("--stages"), self.poses.then_some("--poses")];
        values.into_iter().chain(flags.into_iter().flatten().map(String::from)).collect()
    }

    /// Prints the [`Measurement`](crate::Measurement) as JSON, or `null` if the engine lacks what the workload needs.
    pub fn run<E: Engine>(&self) -> Result<()> {
        let is_able = self.workload.needs.is_none_or(|feature| !E::LACKS.contains(&feature));
        let measurement = is_able.then(|| self.workload.task.run::<E>(self));
        println!("{}", serde_json::to_string(&measurement)?);
        Ok(())
    }
}
