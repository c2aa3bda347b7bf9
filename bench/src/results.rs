//! Measurements, as they are stored between runs.

use crate::contest::Outcome;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use workloads::{Measurement, Workload};

#[derive(Serialize, Deserialize)]
pub struct Results {
    threads: usize,
    seed: u64,
    /// By workload, and then by engine.
    measurements: BTreeMap<String, BTreeMap<String, Measurement>>,
}

impl Results {
    pub fn new(threads: usize, seed: u64) -> Self {
        Self { threads, seed, measurements: BTreeMap::new() }
    }

    /// What the file has replaces what is here.
    pub fn load(&mut self, path: &Path) -> Result<()> {
        let Self { threads, seed, measurements } = serde_json::from_slice(&std::fs::read(path)?)?;
        ensure!((threads, seed) == (self.threads, self.seed), "it is for --threads {threads} --seed {seed}");
        for (workload, engines) in measurements {
            self.measurements.entry(workload).or_default().extend(engines);
        }
        Ok(())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(std::fs::write(path, serde_json::to_vec_pretty(self)?)?)
    }

    pub fn record(&mut self, workload: &Workload, outcome: Outcome) {
        let engines = self.measurements.entry(workload.id()).or_default();
        engines.extend(outcome.best);
        engines.retain(|engine, _| !outcome.failed.contains(&engine.as_str()));
    }

    pub fn get(&self, workload: &Workload, engine: &str) -> Option<&Measurement> {
        self.measurements.get(&workload.id())?.get(engine)
    }
}
