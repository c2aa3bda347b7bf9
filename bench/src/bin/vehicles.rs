//! Times cars that weave over a mesh of hills, in Cairn and in Rapier.
//!
//! `cargo run --release --manifest-path bench/Cargo.toml --features controllers --bin vehicles -- [CARS]`

mod controllers;

use cairn::prelude::*;
use controllers::{Level, Outcome, RUNS, STEP, STEPS, race, vector};
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude as rapier;
use std::time::{Duration, Instant};

/// The cars land and gather speed before the clock starts.
const WARM_UP: usize = 120;
const SIZE: Vec3 = Vec3::new(1.8, 0.6, 4.2);
const MASS: f32 = 1200.0;
/// What the drivers aim at.
const SPEED: f32 = 10.0;
/// Between the cars at the start, and between the mesh's vertices.
const SPACING: f32 = 14.0;
const CELL: f32 = 2.0;

fn level(cars: usize) -> Level {
    let height = |x: f32, z: f32| 1.2 * (0.1 * x).sin() * (0.08 * z).cos() + 0.06 * (0.7 * x + 0.5 * z).sin();
    let mut level = Level::hills(cars, [SPACING, CELL, 70.0], height);
    level.starts.iter_mut().for_each(|start| start.y += 1.0);
    level
}

trait Traffic {
    /// Gives each car its throttle and steering, and steps the world.
    fn step(&mut self, inputs: &[VehicleInput]);
    /// Each car's speed, and how many of its wheels are on the ground.
    fn survey(&self) -> Vec<(f32, usize)>;
}

struct InCairn {
    world: World<D3>,
    cars: Vec<BodyId>,
    executor: Executor,
}

impl InCairn {
    fn new(level: &Level, executor: Executor) -> Result<Self, cairn::Error> {
        let mut world = level.in_cairn()?;
        let add = |&start| {
            let chassis = BodyDef::dynamic().at(start).shape(Shape::cuboid(SIZE.x, SIZE.y, SIZE.z)).mass(MASS);
            let car = world.add_body(chassis)?;
            world.add_vehicle(car, VehicleDef::car(SIZE.x, SIZE.y, SIZE.z)).map(|()| car)
        };
        let cars = level.starts.iter().map(add).collect::<Result<_, _>>()?;
        Ok(Self { world, cars, executor })
    }
}

impl Traffic for InCairn {
    fn step(&mut self, inputs: &[VehicleInput]) {
        for (&car, &input) in self.cars.iter().zip(inputs) {
            self.world.drive(car, input).expect("it is a vehicle");
        }
        self.world.step_with(&self.executor);
    }

    fn survey(&self) -> Vec<(f32, usize)> {
        let grounded = |car| self.world.wheels(car).filter(|wheel| wheel.contact.is_some()).count();
        self.cars.iter().map(|&car| (self.world[car].velocity().length(), grounded(car))).collect()
    }
}

struct InRapier {
    world: rapier::PhysicsWorld,
    cars: Vec<DynamicRayCastVehicleController>,
}

impl InRapier {
    /// With the wheels and springs of Cairn's car.
    fn new(level: &Level) -> Self {
        let mut world = level.in_rapier();
        let tuning = WheelTuning {
            suspension_stiffness: 22.0,
            suspension_compression: 2.3,
            suspension_damping: 2.3,
            friction_slip: 1.0,
            max_suspension_force: 1e5,
            ..WheelTuning::default()
        };
        let add = |start| {
            let shape = rapier::ColliderBuilder::cuboid(0.5 * SIZE.x, 0.5 * SIZE.y, 0.5 * SIZE.z).mass(MASS);
            let (body, _) = world.insert(rapier::RigidBodyBuilder::dynamic().translation(vector(start)), shape);
            let mut car = DynamicRayCastVehicleController::new(body);
            car.index_forward_axis = 2;
            for wheel in VehicleDef::car(SIZE.x, SIZE.y, SIZE.z).wheels {
                let (down, axle) = (-rapier::Vector::Y, rapier::Vector::X);
                car.add_wheel(vector(&wheel.position), down, axle, 0.8 * wheel.radius, wheel.radius, &tuning);
            }
            car
        };
        let cars = level.starts.iter().map(add).collect();
        world.step();
        Self { world, cars }
    }
}

impl Traffic for InRapier {
    fn step(&mut self, inputs: &[VehicleInput]) {
        for (car, input) in self.cars.iter_mut().zip(inputs) {
            for (index, wheel) in car.wheels_mut().iter_mut().enumerate() {
                wheel.engine_force = input.throttle * 0.25 * 0.6 * 9.81 * MASS;
                wheel.steering = if index < 2 { -0.6 * input.steering } else { 0.0 };
            }
            let rapier::PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.world;
            let filter = rapier::QueryFilter::new().exclude_rigid_body(car.chassis);
            let queries = broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter);
            car.update_vehicle(STEP, queries);
        }
        self.world.step();
    }

    fn survey(&self) -> Vec<(f32, usize)> {
        let describe = |car: &DynamicRayCastVehicleController| {
            let grounded = car.wheels().iter().filter(|wheel| wheel.raycast_info().is_in_contact).count();
            (self.world.bodies[car.chassis].linvel().length(), grounded)
        };
        self.cars.iter().map(describe).collect()
    }
}

/// The time of a step, the mean speed, and the share of the time that a wheel spends on the ground.
fn play(mut traffic: impl Traffic) -> Outcome {
    let mut cars = traffic.survey();
    let (mut time, mut speed, mut grounded) = (Duration::ZERO, 0.0, 0);
    for step in 0..WARM_UP + STEPS {
        let input = |(index, &(speed, _)): (usize, &(f32, usize))| {
            let steering = 0.1 * (0.05 * step as f32 + index as f32).sin();
            VehicleInput::new().throttle((SPEED - speed).clamp(-1.0, 1.0)).steering(steering)
        };
        let inputs: Vec<_> = cars.iter().enumerate().map(input).collect();
        let start = Instant::now();
        traffic.step(&inputs);
        let elapsed = start.elapsed();
        cars = traffic.survey();
        if step >= WARM_UP {
            time += elapsed;
            speed += cars.iter().map(|car| car.0).sum::<f32>();
            grounded += cars.iter().map(|car| car.1).sum::<usize>();
        }
    }
    let moves = (STEPS * cars.len()) as f32;
    (time / STEPS as u32, speed / moves, grounded as f32 / moves / 4.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cars: std::num::NonZeroUsize = std::env::args().nth(1).as_deref().unwrap_or("1000").parse()?;
    let level = level(cars.get());
    println!("{cars} cars at {SPEED} m/s on {} triangles, best of {RUNS} runs", level.triangles.len());
    Ok(race(|| play(InRapier::new(&level)), |executor| InCairn::new(&level, executor).map(play))?)
}
