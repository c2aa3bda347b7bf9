//! Runs one workload on each engine in turns, each run in a process of its own.

use crate::command_line::CommandLine;
use crate::{rivals, table};
use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use workloads::{Figure, Job, Measurement, Workload};

pub const CAIRN: &str = "Cairn";

#[derive(Default)]
pub struct Outcome {
    /// By engine. One that lacks what the workload needs is left out.
    pub best: BTreeMap<String, Measurement>,
    pub failed: Vec<&'static str>,
}

pub fn hold(workload: &Workload, line: &CommandLine) -> Outcome {
    let rivals = if line.run_rivals { rivals::names(workload.dimension) } else { &[] };
    let engines: Vec<_> = rivals.iter().copied().chain(line.run_cairn.then_some(CAIRN)).collect();
    let can_measure_overlap = workload.low.contains(&Figure::Overlap) && rivals::program().exists();
    let mut outcome = Outcome::default();
    for run in 0..line.runs {
        // Every run plays the same scene, so the first gives the figures.
        let job =
            Job { workload: *workload, options: line.options, seed: line.seed, poses: can_measure_overlap && run == 0 };
        for &engine in &engines {
            match measure(engine, &job) {
                Ok(None) => {}
                Ok(Some(new)) => match outcome.best.get_mut(engine) {
                    Some(best) => improve(best, new),
                    None => _ = outcome.best.insert(engine.into(), new),
                },
                Err(error) => {
                    eprintln!("{} failed on {engine}: {error:#}", workload.id());
                    outcome.failed.push(engine);
                }
            }
        }
    }
    outcome.best.iter().for_each(|(engine, best)| log(workload, engine, best));
    outcome
}

fn measure(engine: &str, job: &Job) -> Result<Option<Measurement>> {
    let (program, verb) =
        if engine == CAIRN { (std::env::current_exe()?, "child") } else { (rivals::program(), engine) };
    let mut measurement: Option<Measurement> = ask(Command::new(program).arg(verb).args(job.arguments()), &[])?;
    if let Some(measurement) = &mut measurement
        && job.poses
    {
        let poses = serde_json::to_vec(&std::mem::take(&mut measurement.poses))?;
        let overlap = ask(Command::new(rivals::program()).arg("overlap").args(job.arguments()), &poses);
        measurement.figures.insert(Figure::Overlap, overlap.context("cannot measure the overlap")?);
    }
    Ok(measurement)
}

/// Runs a program that reads all its input, and then prints JSON.
fn ask<T: DeserializeOwned>(command: &mut Command, input: &[u8]) -> Result<T> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let sent = child.stdin.take().expect("it is piped").write_all(input);
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{}", output.status);
    sent?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn improve(best: &mut Measurement, new: Measurement) {
    let least = |a: Option<f64>, b: Option<f64>| Some(a?.min(b?));
    best.slowest_step = least(best.slowest_step, new.slowest_step);
    best.bytes_per_body = least(best.bytes_per_body, new.bytes_per_body);
    if new.seconds < best.seconds {
        (best.seconds, best.stages) = (new.seconds, new.stages);
    }
}

fn log(workload: &Workload, engine: &str, measurement: &Measurement) {
    let describe = |figure: &Figure| Some(format!("  {figure:?} {:.1}", measurement.figures.get(figure)?));
    let figures: String = workload.low.iter().chain(workload.alike).filter_map(describe).collect();
    eprintln!("{:30} {engine:7}{:>9}{figures}", workload.id(), table::duration(measurement.seconds));
}
