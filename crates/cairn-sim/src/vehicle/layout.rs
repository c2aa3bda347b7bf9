//! What follows from a vehicle's definition and its centre of mass.

use super::{VehicleDef, WheelDef};
use crate::lanes::Lanes;
use glam::{DMat2, DVec2, Vec3};

/// The share of the travel that the weight takes up, unless a frequency is given.
const SAG: f32 = 0.4;
/// In m/s². Drive, brakes and default springs are measured by it, whatever the world's gravity.
pub(crate) const STANDARD_GRAVITY: f32 = 9.81;

/// Unit vectors, in the frame of the chassis unless they are said to be in the world.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Axes {
    pub forward: Vec3,
    pub left: Vec3,
    pub up: Vec3,
}

impl Axes {
    pub fn of(def: &VehicleDef) -> Self {
        let up = def.up.as_dvec3().normalize();
        let left = up.cross(def.forward.as_dvec3()).normalize();
        Self { forward: left.cross(up).as_vec3(), left: left.as_vec3(), up: up.as_vec3() }
    }
}

/// A wheel's part in its vehicle.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Role {
    /// From the centre of mass to the top of its travel.
    pub mount: Vec3,
    pub half_width: f32,
    pub travel: f32,
    /// Its shares of the mass, the drive, the brake and the handbrake.
    pub burden: f32,
    pub drive: f32,
    pub brake: f32,
    pub handbrake: f32,
    /// The wheel at the other end of its anti-roll bar, or itself.
    pub partner: usize,
    /// The cotangent of its angle is that of the middle of its axle, less this.
    pub toe: f32,
}

impl Role {
    /// The square of the spring's angular frequency.
    #[inline]
    pub fn stiffness(&self, def: &WheelDef, unit: f32) -> f32 {
        match def.frequency.map(|frequency| std::f32::consts::TAU * frequency) {
            Some(rate) => rate * rate,
            None => STANDARD_GRAVITY * unit / (SAG * self.travel),
        }
    }

    /// By wheel. `center` is the centre of mass in the frame of the chassis.
    pub fn all(def: &VehicleDef, center: Vec3) -> Vec<Self> {
        let (Axes { forward, left, .. }, wheels) = (Axes::of(def), &def.wheels);
        // Seen from above: to the right of the centre of mass, and ahead of it.
        let plan = |wheel: &WheelDef| {
            let arm = wheel.position - center;
            DVec2::new((-arm.dot(left)).into(), arm.dot(forward).into())
        };
        let places: Vec<DVec2> = wheels.iter().map(plan).collect();
        let middle = mean(places.iter().copied()).unwrap_or_default();
        let fixed = wheels.iter().filter(|wheel| wheel.steering == 0.0).map(plan);
        let pivot = DVec2::new(middle.x, mean(fixed).unwrap_or(middle).y);
        let shares = |part: fn(&WheelDef) -> f32| {
            let scale = wheels.iter().map(part).sum::<f32>().inverse_or_zero();
            move |wheel| (part(wheel) * scale).lesser(1.0)
        };
        let [drive, brake, handbrake] =
            [shares(|wheel| wheel.drive), shares(|wheel| wheel.brake), shares(|wheel| wheel.handbrake)];
        let across = |index: usize| {
            let mirrored = DVec2::new(2.0 * middle.x - places[index].x, places[index].y);
            let distance = |&other: &usize| places[other].distance_squared(mirrored);
            (0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(index)
        };
        let opposite: Vec<usize> = (0..places.len()).map(across).collect();
        let burdens = burdens(&places, middle);
        let role = |(index, wheel)| {
            let (&WheelDef { position, radius, width, travel, .. }, offset): (_, DVec2) =
                (wheel, places[index] - pivot);
            Self {
                mount: position - center,
                half_width: 0.5 * width.unwrap_or(0.6 * radius),
                travel: travel.unwrap_or(0.8 * radius),
                burden: burdens[index],
                drive: drive(wheel),
                brake: brake(wheel),
                handbrake: handbrake(wheel),
                partner: if opposite[opposite[index]] == index { opposite[index] } else { index },
                toe: if offset.y.abs() > 0.1 * offset.x.abs() {
                    def.ackermann * (offset.x / offset.y) as f32
                } else {
                    0.0
                },
            }
        };
        wheels.iter().enumerate().map(role).collect()
    }
}

fn mean(points: impl Iterator<Item = DVec2>) -> Option<DVec2> {
    let (sum, count) = points.fold((DVec2::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The most even shares of the mass that balance about the origin. Springs in that proportion leave the chassis level.
///
/// With offsets d from the middle m, the least squares are 1/n − dᵀ(Σ d dᵀ)⁻¹m.
fn burdens(places: &[DVec2], middle: DVec2) -> Vec<f32> {
    let offsets = || places.iter().map(|&place| place - middle);
    let spread: DMat2 = offsets().map(|d| DMat2::from_cols(d * d.x, d * d.y)).sum();
    // Wheels in one line balance nothing across it.
    let floor = 1e-5 * (spread.x_axis.x + spread.y_axis.y) + 1e-20;
    let (tilt, even) = ((spread + DMat2::IDENTITY * floor).inverse() * middle, 1.0 / places.len() as f64);
    let shares = || offsets().map(|offset| (even - offset.dot(tilt)).max(0.1 * even));
    let sum: f64 = shares().sum();
    shares().map(|share| (share / sum) as f32).collect()
}
