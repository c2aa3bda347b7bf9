//! Times Cairn beside Box2D, Box3D, Jolt and Rapier. See README.md.

mod adapter;
mod chart;
mod command_line;
mod comparison;
mod contest;
mod results;
mod rivals;
mod table;
mod verdict;

use adapter::Cairn;
use anyhow::{Context, Result, ensure};
use cairn_sim::{D2, D3};
use command_line::{CommandLine, Request};
use comparison::Comparison;
use results::Results;
use workloads::{Dimension, Job};

fn main() -> Result<()> {
    match Request::parse()? {
        Request::Help => print!("{}", command_line::USAGE),
        Request::List(workloads) => workloads.iter().for_each(|workload| println!("{}", workload.id())),
        Request::Child(job) => run_child(&job)?,
        Request::Compare(command_line) => compare(&command_line)?,
    }
    Ok(())
}

fn run_child(job: &Job) -> Result<()> {
    match job.workload.dimension {
        Dimension::Two => job.run::<Cairn<D2>>(),
        Dimension::Three => job.run::<Cairn<D3>>(),
    }
}

fn compare(command_line: &CommandLine) -> Result<()> {
    let mut results = Results::new(command_line.options.threads, command_line.seed);
    for path in &command_line.stored {
        results.load(path).with_context(|| format!("cannot use {}", path.display()))?;
    }
    if command_line.run_rivals {
        rivals::build()?;
    }
    let mut failures = 0;
    for workload in &command_line.workloads {
        let outcome = contest::hold(workload, command_line);
        failures += outcome.failed.len();
        results.record(workload, outcome);
        if let Some(path) = &command_line.json {
            results.save(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    let comparisons: Vec<_> =
        command_line.workloads.iter().map(|workload| Comparison::new(workload, &results)).collect();
    print!("{}", table::tables(&comparisons, command_line.options.stages));
    if let Some(path) = &command_line.chart {
        std::fs::write(path, chart::draw(&comparisons)).with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(failures == 0, "{failures} of the runs failed");
    Ok(())
}
