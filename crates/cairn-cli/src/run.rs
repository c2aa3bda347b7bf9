//! `cairn run`: plays a scene and times its steps.

use crate::arguments::RunOptions;
use crate::events::EventReports;
use crate::player::Player;
use crate::report::{JointReport, Report};
use crate::terminal::{self, count};
use anyhow::Result;
use cairn_scene::Scene;
use cairn_sim::Executor;
use indicatif::ProgressBar;
use std::io::{self, BufWriter, Write};
use std::time::Instant;

pub fn run(options: &RunOptions) -> Result<()> {
    let executor = options.play.executor()?;
    let mut player = Player::new(&options.play, &executor)?;
    let progress = if options.json { ProgressBar::hidden() } else { terminal::progress(options.play.steps.into()) };

    let (mut step_ms, mut log) = (Vec::new(), options.events.then(EventReports::default));
    for _ in 0..options.play.steps {
        let start = Instant::now();
        player.step();
        if let Some(log) = &mut log {
            log.add_last_step(player.scene());
        }
        step_ms.push(start.elapsed().as_secs_f64() * 1e3);
        player.print_log(&progress);
        progress.inc(1);
    }
    player.start();
    player.print_log(&progress);
    drop(progress);

    let report = Report::new(player.scene(), step_ms, log, options.joints);
    let printed = if options.json { print_json(&report) } else { print_summary(&report, player.scene(), &executor) };
    player.finish()?;
    Ok(printed?)
}

fn print_json(report: &Report) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, report)?;
    writeln!(output)?;
    output.flush()
}

fn print_summary(report: &Report, scene: &Scene, executor: &Executor) -> io::Result<()> {
    report.events.iter().flat_map(EventReports::lines).try_for_each(|line| terminal::print(&line))?;
    for JointReport { id, position, speed, force, torque } in report.joints.iter().flatten() {
        let torque = torque.numbers();
        terminal::print(&format!(
            "joint {id:?}: position {position:.3}, speed {speed:.3}, force {force:.2?}, torque {torque:.2?}"
        ))?;
    }
    let steps = report.step_ms.len();
    let seconds = steps as f32 * scene.settings().fixed_timestep;
    let asleep = report.bodies.iter().filter(|body| body.sleeping).count();
    let bodies = count(report.bodies.len(), "body", "bodies");
    terminal::print(&format!("Played {} ({seconds:.2} s): {bodies}, {asleep} asleep", count(steps, "step", "steps")))?;
    if let Some(longest) = report.step_ms.iter().copied().reduce(f64::max) {
        let mean = report.step_ms.iter().sum::<f64>() / steps as f64;
        let threads = count(executor.threads(), "thread", "threads");
        let simd = format!("{:?}", executor.simd()).to_lowercase();
        terminal::print(&format!(
            "A step took {mean:.3} ms on average and {longest:.3} ms at most ({threads}, {simd})"
        ))?;
    }
    terminal::print(&format!("Hash {}", report.hash))
}
