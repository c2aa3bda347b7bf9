//! What the user asks for.

use anyhow::{Result, bail, ensure};
use lexopt::prelude::*;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use workloads::{Job, Options, Workload};

pub const USAGE: &str = "\
cairn-bench [FILTER...] [OPTIONS]

A filter picks the workloads whose names contain it, or all of its parts: `pile`, `queries`, `own+3d`.

  --threads N               for each step [1]
  --runs N                  of each engine, of which the best counts [3]
  --seed N                  of the scenes [1]
  --only cairn|rivals|none  which engines to run
  --with FILE               start from stored results; may be repeated
  --json FILE               store the results
  --chart FILE              draw the ratios as SVG
  --stages                  show the time of each stage of Cairn's step
  --list                    name the workloads, and run nothing

cairn-bench child WORKLOAD [--threads N] [--seed N] [--stages]

Runs one workload on Cairn in this process, as a profiler needs it.
";

pub enum Request {
    Help,
    List(Vec<Workload>),
    Child(Job),
    Compare(CommandLine),
}

pub struct CommandLine {
    pub workloads: Vec<Workload>,
    pub options: Options,
    pub runs: usize,
    pub seed: u64,
    pub run_cairn: bool,
    pub run_rivals: bool,
    pub stored: Vec<PathBuf>,
    pub json: Option<PathBuf>,
    pub chart: Option<PathBuf>,
}

impl Request {
    pub fn parse() -> Result<Self> {
        if std::env::args().nth(1).is_some_and(|first| first == "child") {
            return Ok(Self::Child(Job::parse(std::env::args().skip(2))?));
        }
        let (mut parser, mut filters, mut list) = (lexopt::Parser::from_env(), Vec::new(), false);
        let mut line = CommandLine {
            workloads: Vec::new(),
            options: Options { threads: 1, stages: false },
            runs: 3,
            seed: 1,
            run_cairn: true,
            run_rivals: true,
            stored: Vec::new(),
            json: None,
            chart: None,
        };
        while let Some(argument) = parser.next()? {
            match argument {
                Value(filter) => filters.push(filter.string()?),
                Long("threads") => line.options.threads = parser.value()?.parse::<NonZeroUsize>()?.get(),
                Long("runs") => line.runs = parser.value()?.parse::<NonZeroUsize>()?.get(),
                Long("seed") => line.seed = parser.value()?.parse()?,
                Long("only") => {
                    (line.run_cairn, line.run_rivals) = match parser.value()?.string()?.as_str() {
                        "cairn" => (true, false),
                        "rivals" => (false, true),
                        "none" => (false, false),
                        other => bail!("--only takes cairn, rivals or none, but got {other}"),
                    }
                }
                Long("with") => line.stored.push(parser.value()?.into()),
                Long("json") => line.json = Some(parser.value()?.into()),
                Long("chart") => line.chart = Some(parser.value()?.into()),
                Long("stages") => line.options.stages = true,
                Long("list") => list = true,
                Short('h') | Long("help") => return Ok(Self::Help),
                _ => return Err(argument.unexpected().into()),
            }
        }
        line.workloads = select(&filters)?;
        Ok(if list { Self::List(line.workloads) } else { Self::Compare(line) })
    }
}

fn select(filters: &[String]) -> Result<Vec<Workload>> {
    let picks = |filter: &str, workload: &Workload| filter.split('+').all(|part| workload.id().contains(part));
    let mut workloads = workloads::catalog();
    for filter in filters {
        ensure!(workloads.iter().any(|workload| picks(filter, workload)), "no workload matches {filter}; see --list");
    }
    workloads.retain(|workload| filters.is_empty() || filters.iter().any(|filter| picks(filter, workload)));
    Ok(workloads)
}
