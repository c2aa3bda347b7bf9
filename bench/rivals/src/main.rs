//! `rivals ENGINE JOB` runs a [`Job`] on Box2D, Box3D, Jolt or Rapier.
//! `rivals overlap JOB` reads any engine's final poses, and prints their overlap.

mod boxes;
mod jolt;
mod rapier;

use anyhow::{Context, Result, bail, ensure};
use workloads::Dimension::{Three, Two};
use workloads::{Job, Pose};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let command = arguments.next().context("usage: rivals box2d|box3d|jolt|rapier|overlap WORKLOAD [OPTIONS]")?;
    let job = Job::parse(arguments)?;
    match (command.to_lowercase().as_str(), job.workload.dimension) {
        ("box2d", Two) => job.run::<boxes::Box2d>(),
        ("box3d", Three) => job.run::<boxes::Box3d>(),
        ("jolt", Three) => job.run::<jolt::Jolt>(),
        ("rapier", Two) => job.run::<rapier::Rapier2d>(),
        ("rapier", Three) => job.run::<rapier::Rapier3d>(),
        ("overlap", _) => print_overlap(&job),
        _ => bail!("{command} cannot run {}", job.workload.id()),
    }
}

fn print_overlap(job: &Job) -> Result<()> {
    let poses: Vec<Pose> = serde_json::from_reader(std::io::stdin().lock())?;
    let mut scene = job.workload.scene(job.seed);
    let moving: Vec<_> = scene.moving().collect();
    ensure!(moving.len() == poses.len(), "the scene has changed since the rivals were built");
    for (index, (position, rotation)) in moving.into_iter().zip(poses) {
        scene.bodies[index].position = position.into();
        scene.bodies[index].rotation = workloads::glam::Quat::from_array(rotation).normalize();
    }
    let measure = job.workload.dimension.pick::<fn(&_) -> _>(rapier::Rapier2d::overlap, rapier::Rapier3d::overlap);
    println!("{}", measure(&scene));
    Ok(())
}
