//! Times a crowd of capsules that wander over a mesh of hills, stairs and pillars, in Cairn and in Rapier.
//!
//! `cargo run --release --manifest-path bench/Cargo.toml --features controllers --bin characters -- [CHARACTERS]`

mod controllers;

use cairn::prelude::*;
use controllers::{Level, Outcome, RUNS, STEP, STEPS, race, vector};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude as rapier;
use std::time::{Duration, Instant};

/// The characters land before the clock starts.
const WARM_UP: usize = 40;
const SPEED: f32 = 4.0;
const GRAVITY: f32 = -20.0;
/// Between the characters at the start.
const SPACING: f32 = 4.0;

fn height(x: f32, z: f32) -> f32 {
    1.2 * (0.25 * x).sin() * (0.2 * z).cos() + 0.15 * (1.3 * x + 0.9 * z).sin()
}

fn level(characters: usize) -> Level {
    let mut level = Level::hills(characters, [SPACING, 1.0, 20.0], height);
    level.starts.iter_mut().for_each(|start| start.y += 1.3);
    for index in (0..characters).step_by(3) {
        let Vec3 { x, z, .. } = level.starts[index] + 0.5 * SPACING;
        let tiers: &[_] = if index % 2 == 0 { &[(1.2, 0.15), (0.8, 0.35), (0.4, 0.55)] } else { &[(0.5, 3.0)] };
        tiers.iter().for_each(|&(width, top)| {
            add_block(&mut level, Vec3::new(x, height(x, z), z), Vec3::new(width, top, width))
        });
    }
    level
}

fn add_block(level: &mut Level, center: Vec3, half_extents: Vec3) {
    let first = level.vertices.len() as u32;
    let ring = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    for y in [half_extents.y, -1.0] {
        level.vertices.extend(ring.map(|(x, z)| center + Vec3::new(x * half_extents.x, y, z * half_extents.z)));
    }
    let sides = (0..4).flat_map(|i| [[i, i + 4, (i + 1) % 4 + 4], [i, (i + 1) % 4 + 4, (i + 1) % 4]]);
    level.triangles.extend(sides.chain([[0, 1, 2], [0, 2, 3]]).map(|corners| corners.map(|corner| first + corner)));
}

trait Crowd {
    /// Moves each character at its velocity, and steps the world.
    fn step(&mut self, velocities: &[Vec3]);
    /// Where each is, and whether it is on the ground.
    fn survey(&self) -> Vec<(Vec3, bool)>;
}

struct InCairn {
    world: World<D3>,
    characters: Vec<BodyId>,
    executor: Executor,
}

impl InCairn {
    fn new(level: &Level, executor: Executor) -> Result<Self, cairn::Error> {
        let mut world = level.in_cairn()?;
        let add = |&start| world.add_character(CharacterDef::capsule(0.3, 0.6).at(start).driven(true).gravity(GRAVITY));
        let characters = level.starts.iter().map(add).collect::<Result<_, _>>()?;
        Ok(Self { world, characters, executor })
    }
}

impl Crowd for InCairn {
    fn step(&mut self, velocities: &[Vec3]) {
        for (&id, &velocity) in self.characters.iter().zip(velocities) {
            self.world.walk(id, velocity).expect("it is a driven character");
        }
        self.world.step_with(&self.executor);
    }

    fn survey(&self) -> Vec<(Vec3, bool)> {
        self.world.characters().map(|one| (self.world[one.id()].position().as_vec3(), one.is_grounded())).collect()
    }
}

struct InRapier {
    world: rapier::PhysicsWorld,
    controller: KinematicCharacterController,
    /// With the speed of its fall, and whether it is on the ground.
    characters: Vec<(rapier::RigidBodyHandle, f32, bool)>,
}

impl InRapier {
    fn new(level: &Level) -> Self {
        let mut world = level.in_rapier();
        let add = |start| {
            let body = rapier::RigidBodyBuilder::kinematic_position_based().translation(vector(start));
            (world.insert(body, rapier::ColliderBuilder::capsule_y(0.6, 0.3)).0, 0.0, false)
        };
        let characters = level.starts.iter().map(add).collect();
        world.step();
        let (max_height, min_width) = (CharacterLength::Absolute(0.3), CharacterLength::Absolute(0.1));
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.02),
            autostep: Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: true }),
            max_slope_climb_angle: 50f32.to_radians(),
            min_slope_slide_angle: 50f32.to_radians(),
            snap_to_ground: Some(CharacterLength::Absolute(0.3)),
            ..Default::default()
        };
        Self { world, controller, characters }
    }
}

impl Crowd for InRapier {
    fn step(&mut self, velocities: &[Vec3]) {
        let shape = rapier::Capsule::new_y(0.6, 0.3);
        for ((handle, fall, grounded), velocity) in self.characters.iter_mut().zip(velocities) {
            *fall = if *grounded { 0.0 } else { *fall } + GRAVITY * STEP;
            let queries = self.world.query_pipeline_with_filter(rapier::QueryFilter::new().exclude_rigid_body(*handle));
            let (pose, wish) =
                (*self.world.bodies[*handle].position(), rapier::Vector::new(velocity.x, *fall, velocity.z));
            let moved = self.controller.move_shape(STEP, &queries, &shape, &pose, wish * STEP, |_| {});
            *grounded = moved.grounded;
            self.world.bodies[*handle].set_next_kinematic_translation(pose.translation + moved.translation);
        }
        self.world.step();
    }

    fn survey(&self) -> Vec<(Vec3, bool)> {
        let position = |handle: rapier::RigidBodyHandle| Vec3::from(self.world.bodies[handle].translation().to_array());
        self.characters.iter().map(|&(handle, _, grounded)| (position(handle), grounded)).collect()
    }
}

/// The time of a step, the mean speed over the ground, and the share of the time spent on it.
fn play(mut crowd: impl Crowd) -> Outcome {
    let (mut rng, mut before) = (fastrand::Rng::with_seed(1), crowd.survey());
    let mut headings: Vec<f32> = before.iter().map(|_| rng.f32() * std::f32::consts::TAU).collect();
    let (mut time, mut distance, mut grounded) = (Duration::ZERO, 0.0, 0);
    for step in 0..WARM_UP + STEPS {
        headings.iter_mut().for_each(|heading| *heading += 0.2 * (rng.f32() - 0.5));
        let velocities: Vec<_> =
            headings.iter().map(|angle| SPEED * Vec3::new(angle.cos(), 0.0, angle.sin())).collect();
        let start = Instant::now();
        crowd.step(&velocities);
        let (elapsed, now) = (start.elapsed(), crowd.survey());
        if step >= WARM_UP {
            time += elapsed;
            distance += now.iter().zip(&before).map(|(a, b)| (a.0 - b.0).with_y(0.0).length()).sum::<f32>();
            grounded += now.iter().filter(|one| one.1).count();
        }
        before = now;
    }
    let moves = (STEPS * before.len()) as f32;
    (time / STEPS as u32, distance / moves / STEP, grounded as f32 / moves)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let characters: std::num::NonZeroUsize = std::env::args().nth(1).as_deref().unwrap_or("1000").parse()?;
    let level = level(characters.get());
    println!("{characters} characters at {SPEED} m/s on {} triangles, best of {RUNS} runs", level.triangles.len());
    Ok(race(|| play(InRapier::new(&level)), |executor| InCairn::new(&level, executor).map(play))?)
}
