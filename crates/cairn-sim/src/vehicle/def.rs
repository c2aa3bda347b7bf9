//! What a game says to make and drive a vehicle.

use crate::body::setters;
use crate::error::{direction, finite};
use crate::{Error, Filter};
use glam::Vec3;

const MOST_WHEELS: usize = 256;
/// The limits on a length, as for a shape.
const SHORTEST: f32 = 1e-4;
const LONGEST: f32 = 1e6;

/// One wheel, with its suspension and tyre. Lengths are in the world's units, and the rest suits any mass.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WheelDef {
    /// The wheel's centre at the top of its travel, in the frame of the chassis.
    pub position: Vec3,
    /// Default: 0.35.
    pub radius: f32,
    /// Default: 0.6 radii.
    pub width: Option<f32>,
    /// How far the wheel can drop from `position`. There its spring is slack. Default: 0.8 radii.
    pub travel: Option<f32>,
    /// Of the chassis bouncing on its springs, in hertz. It sags by gravity / (2π × frequency)².
    /// Default: that at which 9.81 m/s² takes up 40% of the travel.
    pub frequency: Option<f32>,
    /// 0 keeps bouncing, and 1 just does not overshoot. Default: 0.5.
    pub damping_ratio: f32,
    /// The stiffness of a bar to the wheel across the axle, over that of the spring. From 0 to 10. Default: 0.5.
    pub anti_roll: f32,
    /// The angle at full lock, in radians, up to ±1.5. A rear wheel that steers has a negative one. Default: 0.
    pub steering: f32,
    /// Its part of the drive, in proportion to that of the other wheels. Default: 1, as for the next two.
    pub drive: f32,
    /// Its part of the brake.
    pub brake: f32,
    /// Its part of the handbrake.
    pub handbrake: f32,
    /// Mixes with that of the ground as their geometric mean. Default: 1.7, which gives about 1 on default ground.
    pub friction: f32,
    /// The speed of sliding, over that of travel, at which the tyre has its full grip. Default: 0.1.
    pub peak_slip: f32,
    /// The force against rolling, over the load. Default: 0.015.
    pub rolling_resistance: f32,
    /// The wheel spins like a disc with this share of the mass of the chassis. It adds no weight. Default: 0.015.
    pub mass_share: f32,
}

impl Default for WheelDef {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            radius: 0.35,
            width: None,
            travel: None,
            frequency: None,
            damping_ratio: 0.5,
            anti_roll: 0.5,
            steering: 0.0,
            drive: 1.0,
            brake: 1.0,
            handbrake: 1.0,
            friction: 1.7,
            peak_slip: 0.1,
            rolling_resistance: 0.015,
            mass_share: 0.015,
        }
    }
}

impl WheelDef {
    /// A wheel that drives and brakes, and does not steer.
    pub fn new(position: impl Into<Vec3>, radius: f32) -> Self {
        Self { position: position.into(), radius, ..Self::default() }
    }

    setters!(
        width: f32, travel: f32, frequency: f32, damping_ratio: f32, anti_roll: f32, steering: f32, drive: f32,
        brake: f32, handbrake: f32, friction: f32, peak_slip: f32, rolling_resistance: f32, mass_share: f32
    );

    fn check(&self) -> Result<(), Error> {
        self.position.to_array().into_iter().try_for_each(|value| between("position", value, -LONGEST, LONGEST))?;
        let ranges = [
            ("radius", Some(self.radius), SHORTEST, LONGEST),
            ("width", self.width, SHORTEST, LONGEST),
            ("travel", self.travel, SHORTEST, LONGEST),
            ("frequency", self.frequency, 0.01, 1000.0),
            ("damping_ratio", Some(self.damping_ratio), 0.0, 100.0),
            ("anti_roll", Some(self.anti_roll), 0.0, 10.0),
            ("steering", Some(self.steering), -1.5, 1.5),
            ("drive", Some(self.drive), 0.0, 1000.0),
            ("brake", Some(self.brake), 0.0, 1000.0),
            ("handbrake", Some(self.handbrake), 0.0, 1000.0),
            ("friction", Some(self.friction), 0.0, 1000.0),
            ("peak_slip", Some(self.peak_slip), 0.0, 1.0),
            ("rolling_resistance", Some(self.rolling_resistance), 0.0, 1.0),
            ("mass_share", Some(self.mass_share), 1e-4, 1.0),
        ];
        let check = |(field, value, low, high): (_, Option<f32>, _, _)| Some(between(field, value?, low, high));
        ranges.into_iter().filter_map(check).collect()
    }
}

/// Describes the wheels, engine and brakes that make a body a vehicle.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct VehicleDef {
    /// From 1 to 256 of them.
    pub wheels: Vec<WheelDef>,
    /// The way that the wheels rise, in the frame of the chassis. Default: +Y.
    pub up: Vec3,
    /// The way that it drives, in that frame. Default: -Z, which puts +X on the right.
    pub forward: Vec3,
    /// What full throttle gives from rest, if the tyres hold, in multiples of 9.81 m/s². Default: 0.6.
    pub acceleration: f32,
    /// The drive fades by the square of a wheel's speed over this. Default: 50 m/s.
    pub top_speed: Option<f32>,
    /// What the brake or the handbrake takes away, if the tyres hold, in multiples of 9.81 m/s². Default: 1.5.
    pub braking: f32,
    /// Whether the brake keeps wheels turning, so that they still steer. The handbrake never does. Default: true.
    pub anti_lock: bool,
    /// How fast the steering follows the input, in full locks a second. Default: 5.
    pub steering_speed: f32,
    /// At 1 the inner wheels turn further, so that all circle one point. At 0 they stay parallel. Default: 1.
    pub ackermann: f32,
    /// Raises the tyres' friction by this share of the way from the ground to the centre of mass.
    /// 0 tips over as a real vehicle would, and 1 never leans or dives. Default: 0.5.
    pub stability: f32,
    /// The layers of the wheels.
    pub filter: Filter,
}

impl Default for VehicleDef {
    fn default() -> Self {
        Self {
            wheels: Vec::new(),
            up: Vec3::Y,
            forward: Vec3::new(0.0, 0.0, -1.0),
            acceleration: 0.6,
            top_speed: None,
            braking: 1.5,
            anti_lock: true,
            steering_speed: 5.0,
            ackermann: 1.0,
            stability: 0.5,
            filter: Filter::default(),
        }
    }
}

impl VehicleDef {
    /// Without wheels yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Four driven wheels for a chassis that is a box of this size about its origin, and faces -Z.
    ///
    /// They are the front left, front right, rear left and rear right. The front ones steer, and the rear ones have
    /// the handbrake. Those also grip more, so at the limit the car runs wide and does not spin.
    pub fn car(width: f32, height: f32, length: f32) -> Self {
        let radius = length / 12.0;
        let at = |x: f32, z: f32| WheelDef::new([x * width, 0.5 * (radius - height), z * length], radius);
        let front = |x| at(x, -0.32).steering(0.6).brake(3.0).handbrake(0.0);
        let rear = |x| at(x, 0.32).friction(2.4).peak_slip(0.07).anti_roll(0.25);
        Self { wheels: vec![front(-0.5), front(0.5), rear(-0.5), rear(0.5)], ..Self::default() }
    }

    /// Adds a wheel.
    pub fn wheel(mut self, wheel: WheelDef) -> Self {
        self.wheels.push(wheel);
        self
    }

    setters!(
        up: impl Into<Vec3>, forward: impl Into<Vec3>, acceleration: f32, top_speed: f32, braking: f32, anti_lock: bool,
        steering_speed: f32, ackermann: f32, stability: f32, filter: Filter
    );

    /// Says what a world would refuse it for.
    pub fn check(&self) -> Result<(), Error> {
        let count = self.wheels.len();
        if !(1..=MOST_WHEELS).contains(&count) {
            return Err(Error::invalid("wheels", format!("must have from 1 to {MOST_WHEELS} wheels, but has {count}")));
        }
        for (index, wheel) in self.wheels.iter().enumerate() {
            wheel.check().map_err(|error| match error {
                Error::Invalid { field, reason } => Error::invalid(field, format!("of wheel {index} {reason}")),
                other => other,
            })?;
        }
        if direction("up", self.up)?.cross(direction("forward", self.forward)?).length() < 0.01 {
            return Err(Error::invalid("forward", "must not lie along `up`"));
        }
        between("acceleration", self.acceleration, 0.0, 1000.0)?;
        self.top_speed.map(|speed| between("top_speed", speed, SHORTEST, 1e9)).transpose()?;
        between("braking", self.braking, 0.0, 1000.0)?;
        between("steering_speed", self.steering_speed, 0.0, 1e6)?;
        between("ackermann", self.ackermann, 0.0, 1.0)?;
        between("stability", self.stability, 0.0, 1.0)
    }
}

/// What the driver does. It holds until it is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct VehicleInput {
    /// From -1, in reverse, to 1.
    pub throttle: f32,
    /// From -1, to the left, to 1.
    pub steering: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
}

impl VehicleInput {
    /// Coasts straight ahead.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(throttle: f32, steering: f32, brake: f32, handbrake: f32);

    /// Keys and a stick may add up to more than the range, which is no error.
    pub(crate) fn clamped(self) -> Result<Self, Error> {
        let clamp = |field, value: f32, low| finite(field, [value]).map(|()| value.clamp(low, 1.0) + 0.0);
        Ok(Self {
            throttle: clamp("throttle", self.throttle, -1.0)?,
            steering: clamp("steering", self.steering, -1.0)?,
            brake: clamp("brake", self.brake, 0.0)?,
            handbrake: clamp("handbrake", self.handbrake, 0.0)?,
        })
    }
}

fn between(field: &'static str, value: f32, low: f32, high: f32) -> Result<(), Error> {
    let refusal = || Error::invalid(field, format!("must be from {low} to {high}, but is {value}"));
    (low..=high).contains(&value).then_some(()).ok_or_else(refusal)
}
