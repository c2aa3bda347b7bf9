//! A water's area and its Gerstner waves.
//!
//! The particle that rests at p is at p + Σ sway · direction · cos θ, at the height Σ amplitude · sin θ, where
//! θ = k · direction · p − ω t. The height over a given place therefore needs the particle that is there now.

use super::WaterDef;
use crate::lanes::{Lanes, unroll};
use crate::math::{Four, Linear, Vector};
use crate::{Dim, Settings};
use glam::{DVec3, Vec3};
use std::f64::consts::TAU;

/// Each wave's share of the longest one's length and amplitude, and its angle to it.
const WAVES: [(f64, f64); 4] = [(1.0, 0.0), (0.61, 0.47), (0.38, -0.39), (0.24, 0.83)];
/// The most that the waves together may squeeze the surface. At 1 a crest is a cusp, and beyond it folds.
const MOST_SQUEEZE: f64 = 0.9;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
struct Wave {
    /// Along the level axes, as is the next.
    direction: [f32; 2],
    turns_per_length: [f32; 2],
    amplitude: f32,
    sway: f32,
    /// The amplitude times the wave number k.
    slope: f32,
    /// The sway times k.
    squeeze: f32,
}

/// A water, prepared for a world's units and its up direction.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Surface {
    pub up: DVec3,
    /// What stands for X and Z.
    level_axes: [DVec3; 2],
    pub center: DVec3,
    /// The rectangle's axes, and its half size along each.
    pub sides: [(DVec3, f64); 2],
    /// Along `up`, as is the next.
    pub level: f64,
    pub bottom: f64,
    /// How far the surface can be from its level.
    swell: f32,
    moves: bool,
    waves: [Wave; 4],
    /// By the world's axis, then by wave: the turns of phase per length.
    phase_gradient: [[f64; 4]; 3],
    /// In turns per second.
    frequencies: [f64; 4],
    /// How often the waves are summed to find one height. 0 without waves.
    passes: u32,
}

impl Surface {
    pub fn new<D: Dim>(def: &WaterDef<D>, settings: &Settings<D>) -> Self {
        let up = settings.unit_up();
        let x = if up.x.abs() < 0.99 { DVec3::X } else { DVec3::Y }.reject_from_normalized(up).normalize();
        let z = x.cross(up) * if x.cross(up).z < 0.0 { -1.0 } else { 1.0 };
        let (sin, cos) = libm::sincos(if D::AXES == 2 { 0.0 } else { def.heading.into() });
        let along = x * cos + up.cross(x) * sin;
        let half = 0.5 * def.size.as_dvec2();
        let (center, height) = (D::lift_point(def.position), f64::from(def.wave_height));

        let amplitude = height / WAVES.iter().map(|wave| wave.0).sum::<f64>();
        // Amplitudes follow lengths, so all the waves are equally steep.
        let slope = TAU * amplitude / f64::from(def.wave_length);
        let steepness = f64::from(def.wave_steepness).min(MOST_SQUEEZE / (4.0 * slope));
        let lengths = WAVES.map(|(share, _)| share * f64::from(def.wave_length));
        let directions = WAVES.map(|(_, angle)| libm::sincos(angle + f64::from(def.wave_direction)));
        let gravity = 9.81 * f64::from(settings.units_per_meter);
        let wave = |i: usize| {
            let ((sin, cos), amplitude) = (directions[i], amplitude * WAVES[i].0);
            Wave {
                direction: [cos as f32, sin as f32],
                turns_per_length: [cos, sin].map(|part| (part / lengths[i]) as f32),
                amplitude: amplitude as f32,
                sway: (steepness * amplitude) as f32,
                slope: slope as f32,
                squeeze: (steepness * slope) as f32,
            }
        };
        let gradient = |i: usize| (x * directions[i].1 + z * directions[i].0) / lengths[i];
        Self {
            up,
            level_axes: [x, z],
            center,
            sides: [(along, half.x), (along.cross(up), half.y.abs())],
            level: center.dot(up),
            bottom: if def.depth > 0.0 { center.dot(up) - f64::from(def.depth) } else { f64::MIN },
            swell: def.wave_height,
            moves: def.wave_height > 0.0 && def.wave_speed != 0.0,
            waves: std::array::from_fn(wave),
            phase_gradient: [0, 1, 2].map(|axis| std::array::from_fn(|i| gradient(i)[axis])),
            frequencies: lengths.map(|length| f64::from(def.wave_speed) * (gravity / (TAU * length)).sqrt()),
            passes: match 4.0 * steepness * slope {
                _ if height == 0.0 => 0,
                ..=0.0 => 1,
                ..=0.25 => 2,
                ..=0.6 => 4,
                _ => 8,
            },
        }
    }

    /// In the frame of the waves, whose Y axis is up.
    #[inline]
    pub fn levelled(&self, vector: DVec3) -> DVec3 {
        DVec3::new(vector.dot(self.level_axes[0]), vector.dot(self.up), vector.dot(self.level_axes[1]))
    }

    /// Whether a point is within the rectangle, seen from above, and not below the bottom.
    #[inline(always)]
    pub fn covers(&self, point: DVec3) -> bool {
        let arm = point - self.center;
        let within = |(axis, half): (DVec3, f64)| arm.dot(axis).abs() <= half;
        within(self.sides[0]) && within(self.sides[1]) && point.dot(self.up) >= self.bottom
    }

    /// The waves' phases at a point, in turns from -½ to ½, and its depth below the calm surface.
    /// These are the only sums that need `f64`.
    #[inline(always)]
    pub fn locate(&self, point: DVec3, time: f64) -> (Vector<f32, Four>, f32) {
        // Adding 1.5 × 2⁵² rounds to a whole number.
        const ROUNDER: f64 = 6_755_399_441_055_744.0;
        let ([x, y, z], mut phases) = (&self.phase_gradient, Vector::zero());
        for i in 0..4 {
            let turns = x[i] * point.x + y[i] * point.y + z[i] * point.z - self.frequencies[i] * time;
            phases[i] = (turns - ((turns + ROUNDER) - ROUNDER)) as f32;
        }
        (phases, (self.level - point.dot(self.up)) as f32)
    }

    /// The phases `travel` further on and `time` later.
    #[inline(always)]
    pub fn carry<D: Dim, L: Lanes>(
        &self,
        mut phases: Vector<L, Four>,
        travel: Linear<D, L>,
        time: L,
    ) -> Vector<L, Four> {
        for i in 0..4 {
            phases[i] = phases[i] - time.times(self.frequencies[i] as f32);
            for axis in 0..D::AXES {
                phases[i] = phases[i] + travel[axis].times(self.phase_gradient[axis][i] as f32);
            }
        }
        phases
    }

    /// The share of its slow time that counts as rest, for a body in this ball: none where waves can reach it.
    /// At a still surface it is a quarter, or a body that bobs slowly would fall asleep as it turns round.
    #[inline]
    pub fn restfulness(&self, center: DVec3, radius: f32) -> f32 {
        let is_near = (center.dot(self.up) - self.level).abs() < f64::from(radius + self.swell);
        match (is_near, self.moves) {
            (false, _) => 1.0,
            (true, false) => 0.25,
            (true, true) => 0.0,
        }
    }

    /// The depth of a point below the waves, and their normal there.
    pub fn sample<D: Dim>(&self, point: DVec3, time: f64) -> (f32, Linear<D>) {
        let (phases, depth) = self.locate(point, time);
        let (height, normal) = self.shape::<D, f32>(phases);
        (depth + height, normal)
    }

    /// The height above the calm surface, and the unit normal, where the waves have these phases.
    #[inline(always)]
    pub fn shape<D: Dim, L: Lanes>(&self, phases: Vector<L, Four>) -> (L, Linear<D, L>) {
        let (zero, one) = (L::zero(), L::one());
        // From the place to where its particle rests. Newton's method finds it.
        let (mut shift, mut height, mut slope) = ([zero; 2], zero, [zero; 2]);
        for _ in 0..self.passes {
            // How far the particle is from the place, and the derivatives of that and of its height by the shift.
            let (mut miss, mut rise, [mut xx, mut xz, mut zz]) = (shift, [zero; 2], [one, zero, one]);
            height = zero;
            unroll!(for i in [0, 1, 2, 3] {
                let Wave { direction: [x, z], turns_per_length: rate, amplitude, sway, slope, squeeze } = self.waves[i];
                let (sin, cos) = sin_cos(phases[i] + shift[0].times(rate[0]) + shift[1].times(rate[1]));
                height = height + sin.times(amplitude);
                miss = [miss[0] + cos.times(sway * x), miss[1] + cos.times(sway * z)];
                rise = [rise[0] + cos.times(slope * x), rise[1] + cos.times(slope * z)];
                xx = xx - sin.times(squeeze * x * x);
                xz = xz - sin.times(squeeze * x * z);
                zz = zz - sin.times(squeeze * z * z);
            });
            let scale = one / (xx * zz - xz * xz);
            slope = [(zz * rise[0] - xz * rise[1]) * scale, (xx * rise[1] - xz * rise[0]) * scale];
            height = height - (slope[0] * miss[0] + slope[1] * miss[1]);
            // A sharp crest would throw a full step far past the answer. Gentle waves get the sum of all sways.
            let stride = L::splat(self.waves[0].sway * if self.passes > 2 { 1.0 } else { 2.23 });
            shift[0] = shift[0] - ((zz * miss[0] - xz * miss[1]) * scale).within(-stride, stride);
            shift[1] = shift[1] - ((xx * miss[1] - xz * miss[0]) * scale).within(-stride, stride);
        }
        let [x, z] = self.level_axes;
        let normal = splat::<D, L>(self.up.as_vec3())
            - splat::<D, L>(x.as_vec3()) * slope[0]
            - splat::<D, L>(z.as_vec3()) * slope[1];
        (height, normal * (one / normal.length()))
    }
}

#[inline(always)]
pub(super) fn splat<D: Dim, L: Lanes>(vector: Vec3) -> Linear<D, L> {
    Vector::splat(Vector::lower(vector))
}

/// Of an angle in turns, to within 2e-5: Taylor series of the half angle, whose last terms make up for the rest.
#[inline(always)]
fn sin_cos<L: Lanes>(turns: L) -> (L, L) {
    let rounder = L::splat(12_582_912.0);
    let half = (turns - ((turns + rounder) - rounder)).times(std::f32::consts::PI);
    let x = half * half;
    let sin = half
        * (L::splat(1.0)
            + x * (L::splat(-1.0 / 6.0)
                + x * (L::splat(1.0 / 120.0) + x * (L::splat(-1.0 / 5040.0) + x.times(2.7e-6)))));
    let cos = L::splat(1.0)
        + x * (L::splat(-0.5) + x * (L::splat(1.0 / 24.0) + x * (L::splat(-1.0 / 720.0) + x.times(2.414e-5))));
    ((sin + sin) * cos, L::one() - (sin + sin) * sin)
}
