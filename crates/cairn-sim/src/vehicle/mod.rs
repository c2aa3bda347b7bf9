//! Wheeled vehicles. A wheel is no body: it is lowered onto the ground once a step, and then solved with the contacts.

mod def;
mod footing;
mod layout;
mod lowering;
mod report;

pub use def::{VehicleDef, VehicleInput, WheelDef};
pub(crate) use footing::{Footing, Scout};
pub(crate) use layout::{Axes, Role, STANDARD_GRAVITY};
pub use report::{WheelContact, WheelState};

use crate::error::ensure;
use crate::lanes::Lanes;
use crate::storage::{Key, NONE, Slab, Stores};
use crate::{BodyId, Dim};
use glam::{Vec2, Vec3};

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Wheel {
    pub role: Role,
    pub motion: WheelMotion,
    pub footing: Option<Footing>,
    /// Its index among [`Vehicles::ties`] while it stands on a moving body, else [`NONE`].
    pub tie: u32,
}

/// What a step changes.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct WheelMotion {
    /// The cosine and sine of its steering to the right.
    pub heading: Vec2,
    /// Against the chassis, and positive when it rolls forward.
    pub spin: f32,
    pub angle: f32,
    /// How far below its mount it would touch the ground, which may be outside its travel.
    pub reach: f32,
    /// The last substep's forces: of the spring and the hard stop along the suspension, and of the ground on the tyre,
    /// forward and to the left.
    pub spring: f32,
    pub stop: f32,
    pub grip: Vec2,
    /// The tread's velocity over the ground, in those two directions.
    pub slide: Vec2,
}

impl WheelMotion {
    pub fn numbers(&self) -> [f32; 11] {
        let Self { heading, spin, angle, reach, spring, stop, grip, slide } = *self;
        [heading.x, heading.y, spin, angle, reach, spring, stop, grip.x, grip.y, slide.x, slide.y]
    }
}

#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Vehicle {
    pub chassis: BodyId,
    pub def: VehicleDef,
    pub axes: Axes,
    pub input: VehicleInput,
    /// Follows that of the input.
    pub steering: f32,
    /// Whether it has been put in place since its wheels last looked for the ground.
    pub is_new_here: bool,
    pub wheels: Vec<Wheel>,
}

impl Vehicle {
    /// Carries on from the `old` one, but has no ties. `center` is that of the mass of the chassis.
    pub fn new(chassis: BodyId, def: VehicleDef, center: Vec3, old: Option<&Self>) -> Self {
        let wheel = |(index, role): (usize, Role)| {
            let hanging = (WheelMotion { reach: role.travel, ..WheelMotion::default() }, None);
            let kept = old.and_then(|old| old.wheels.get(index));
            let (motion, footing) = kept.map_or(hanging, |wheel| (wheel.motion, wheel.footing));
            Wheel { role, motion, footing, tie: NONE }
        };
        let wheels = Role::all(&def, center).into_iter().enumerate().map(wheel).collect();
        let (input, steering) = old.map(|old| (old.input, old.steering)).unwrap_or_default();
        let is_new_here = old.is_none_or(|old| old.is_new_here);
        let mut vehicle = Self { chassis, axes: Axes::of(&def), def, input, steering, is_new_here, wheels };
        vehicle.aim_wheels();
        vehicle
    }

    /// After the mass of the chassis was multiplied by `factor`. With 0 the wheels leave the ground.
    pub fn scale_forces(&mut self, factor: f32) {
        for Wheel { motion, footing, .. } in &mut self.wheels {
            // A force that is too weak is made up within a step, and one that is too strong would throw the chassis.
            let factor = factor.lesser(1.0);
            (motion.spring, motion.stop, motion.grip) =
                (motion.spring * factor, motion.stop * factor, motion.grip * factor);
            footing.take_if(|_| factor == 0.0);
        }
    }

    /// Turns the steering toward the input for `time`.
    pub fn steer(&mut self, time: f32) {
        let (old, most) = (self.steering, self.def.steering_speed * time);
        self.steering = self.input.steering.within(old - most, old + most);
        if self.steering != old {
            self.aim_wheels();
        }
    }

    fn aim_wheels(&mut self) {
        for (wheel, def) in self.wheels.iter_mut().zip(&self.def.wheels) {
            let (sine, cosine) = libm::sincosf(self.steering * def.steering);
            wheel.motion.heading = Vec2::new(cosine - wheel.role.toe * sine, sine).normalize_or(Vec2::X);
        }
    }

    /// Whether it must stay awake even if its chassis is still.
    pub fn is_busy(&self, sleep_speed: f32) -> bool {
        let spins = |(wheel, def): (&Wheel, &WheelDef)| (wheel.motion.spin * def.radius).abs() > 2.0 * sleep_speed;
        self.input.throttle != 0.0
            || (self.steering != self.input.steering && self.def.steering_speed > 0.0)
            || self.wheels.iter().zip(&self.def.wheels).any(spins)
    }

    pub fn fingerprint(&self) -> impl Iterator<Item = f32> {
        let VehicleInput { throttle, steering, brake, handbrake } = self.input;
        let wheels = self.wheels.iter().flat_map(|wheel| wheel.motion.numbers());
        [throttle, steering, brake, handbrake, self.steering].into_iter().chain(wheels)
    }
}

/// All that a world keeps about vehicles.
#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Vehicles {
    /// By the id of the chassis.
    pub all: Vec<Vehicle>,
    /// The chassis and the ground of each wheel on a moving body. They are then one island.
    pub ties: Slab<[Key; 2]>,
    /// Whether static geometry has changed since the last step.
    pub disturbed: bool,
}

impl Vehicles {
    pub fn place_of(&self, chassis: BodyId) -> Result<usize, usize> {
        self.all.binary_search_by_key(&chassis, |vehicle| vehicle.chassis)
    }

    /// Also says which ties are in use.
    pub fn check<D: Dim>(&self, stores: &Stores<D>) -> Result<Vec<bool>, String> {
        ensure!(D::AXES == 3 || self.all.is_empty(), "a 2D world has a vehicle");
        ensure!(self.all.is_sorted_by(|a, b| a.chassis < b.chassis), "the vehicles are out of order");
        let used = self.ties.occupancy()?;
        let mut unclaimed = used.clone();
        for vehicle in &self.all {
            let Vehicle { chassis: id, def, wheels, input, .. } = vehicle;
            let chassis = stores.find(*id).filter(|body| body.is_alive()).ok_or("a vehicle has lost its chassis")?;
            def.check().map_err(|error| error.to_string())?;
            let roles = Role::all(def, chassis.local_center.lift());
            let fits = vehicle.axes == Axes::of(def) && wheels.iter().map(|wheel| wheel.role).eq(roles);
            ensure!(fits, "the wheels of {id:?} do not fit it");
            let is_steered = input.clamped() == Ok(*input) && vehicle.steering.abs() <= 1.0;
            ensure!(is_steered && vehicle.fingerprint().all(f32::is_finite), "the vehicle {id:?} has a bad number");
            for tie in wheels.iter().map(|wheel| wheel.tie).filter(|&tie| tie != NONE).map(|tie| tie as usize) {
                let is_own = unclaimed.get_mut(tie).is_some_and(std::mem::take) && self.ties[tie][0] == chassis.key;
                let exists = |key: &Key| stores.moving.bodies.get(key.0 as usize).is_some_and(|body| body.is_enabled());
                ensure!(is_own && self.ties[tie].iter().all(exists), "a wheel of {id:?} is wrongly tied");
            }
        }
        ensure!(!unclaimed.contains(&true), "a wheel's tie has leaked");
        Ok(used)
    }
}
