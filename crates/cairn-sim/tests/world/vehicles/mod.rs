//! Vehicles. Unless a test says otherwise, it has the default car, 4.2 m long and of 1,200 kg, which faces -Z.

mod driving;
mod ground;
mod state;
mod suspension;

use crate::support::*;

const MASS: f32 = 1200.0;
const RADIUS: f32 = 0.35;
const WHEELBASE: f32 = 0.64 * 4.2;
/// Of the centre of the chassis at rest.
const RIDE_HEIGHT: f32 = 0.125 + 0.6 * 0.28 + RADIUS;

fn car() -> VehicleDef {
    VehicleDef::car(1.8, 0.6, 4.2)
}

/// With each wheel changed.
fn car_with(change: impl Fn(WheelDef) -> WheelDef) -> VehicleDef {
    VehicleDef { wheels: car().wheels.into_iter().map(change).collect(), ..car() }
}

fn chassis() -> BodyDef<D3> {
    BodyDef::dynamic().at([0.0, RIDE_HEIGHT, 0.0]).shape(Shape::cuboid(1.8, 0.6, 4.2)).mass(MASS)
}

/// With its top at y = 0.
fn slab(width: f32, length: f32) -> Shape<D3> {
    Shape::cuboid(width, 1.0, length).offset([0.0, -0.5, 0.0])
}

fn road() -> Scene<D3> {
    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().shape(slab(4000.0, 4000.0)));
    scene
}

fn pedals() -> VehicleInput {
    VehicleInput::new()
}

impl Scene<D3> {
    fn add_car(&mut self, chassis: BodyDef<D3>, def: VehicleDef) -> BodyId {
        let id = self.add(chassis);
        self.add_vehicle(id, def).unwrap();
        id
    }

    fn at_rate(self, hertz: f32) -> Self {
        self.with(|settings| settings.fixed_timestep = 1.0 / hertz)
    }

    fn steps_in(&self, seconds: f32) -> usize {
        (seconds / self.settings().fixed_timestep).round() as usize
    }

    fn drive_for(&mut self, car: BodyId, input: VehicleInput, seconds: f32) {
        self.drive(car, input).unwrap();
        self.run(self.steps_in(seconds));
    }

    fn speed(&self, car: BodyId) -> f32 {
        self.vehicle_speed(car).unwrap()
    }

    #[track_caller]
    fn treads(&self, car: BodyId) -> Vec<WheelContact> {
        self.wheels(car).map(|wheel| wheel.contact.expect("a wheel is in the air")).collect()
    }
}
