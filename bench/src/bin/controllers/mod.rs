//! What the benchmarks of characters and of vehicles share.

use cairn::prelude::*;
use rapier3d::prelude as rapier;
use std::time::Duration;

pub const STEP: f32 = 1.0 / 60.0;
pub const STEPS: usize = 240;
pub const RUNS: usize = 3;

pub struct Level {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Points on the ground.
    pub starts: Vec<Vec3>,
}

impl Level {
    /// A mesh of square cells under a grid of `count` starts, with a margin around those.
    pub fn hills(count: usize, [spacing, cell, margin]: [f32; 3], height: fn(f32, f32) -> f32) -> Self {
        let rows = (count as f32).sqrt().ceil() as usize;
        let side = ((rows as f32 * spacing + 2.0 * margin) / cell) as u32;
        let at = |x: f32, z: f32| Vec3::new(x, height(x, z), z);
        let vertices =
            (0..side * side).map(|i| at((i % side) as f32 * cell - margin, (i / side) as f32 * cell - margin));
        let cells = (0..side * (side - 1)).filter(|i| i % side < side - 1);
        let triangles = cells.flat_map(|i| [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]).collect();
        let starts = (0..count).map(|i| at((i % rows) as f32 * spacing, (i / rows) as f32 * spacing)).collect();
        Self { vertices: vertices.collect(), triangles, starts }
    }

    pub fn in_cairn(&self) -> Result<World<D3>, cairn::Error> {
        let mut world = World::new();
        world.add_body(BodyDef::fixed().shape(Shape::mesh(&self.vertices, &self.triangles)?))?;
        Ok(world)
    }

    pub fn in_rapier(&self) -> rapier::PhysicsWorld {
        let mut world = rapier::PhysicsWorld::new();
        let mesh = rapier::ColliderBuilder::trimesh(self.vertices.iter().map(vector).collect(), self.triangles.clone());
        world.insert(rapier::RigidBodyBuilder::fixed(), mesh.expect("the mesh is sound"));
        world
    }
}

pub fn vector(from: &Vec3) -> rapier::Vector {
    rapier::Vector::new(from.x, from.y, from.z)
}

/// The time of a step, the mean speed, and the share of the time spent on the ground.
pub type Outcome = (Duration, f32, f32);

/// Prints the best of [`RUNS`] runs of each.
pub fn race(
    rapier: impl Fn() -> Outcome,
    cairn: impl Fn(Executor) -> Result<Outcome, cairn::Error>,
) -> Result<(), cairn::Error> {
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        runs.push([rapier(), cairn(Executor::single())?, cairn(Executor::default())?]);
    }
    for (index, name) in ["Rapier", "Cairn, one thread", "Cairn, all threads"].into_iter().enumerate() {
        let (time, speed, grounded) =
            runs.iter().map(|run| run[index]).min_by_key(|run| run.0).expect("there are runs");
        let (micros, percent) = (time.as_secs_f64() * 1e6, 100.0 * grounded);
        println!("{name:<20}{micros:>9.1} µs a step, {speed:.2} m/s, {percent:.1}% on the ground");
    }
    Ok(())
}
