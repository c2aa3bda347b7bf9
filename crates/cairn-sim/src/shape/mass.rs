//! Mass, centre of mass and inertia from density.
//!
//! The sums are of second moments, C = ∫ r rᵀ, which turn, shift and add alike in 2D and 3D.
//! The inertia is then trace(C) · 1 − C.

use super::{Geometry, Shape};
use crate::dim::Dim;
use glam::{DMat3, DVec3};
use std::f64::consts::PI;

/// The mass of a body and how it is spread, in the body's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    /// About `center`. In 2D only `z_axis.z` matters.
    pub inertia: DMat3,
}

/// The moments of a solid. At density 1 its mass is its area or volume.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub mass: f64,
    pub center: DVec3,
    /// About `center`.
    pub second: DMat3,
}

/// Of all the shapes together. Sensors, segments and meshes are massless. Without mass, everything is zero.
pub(crate) fn mass_properties<D: Dim>(shapes: &[Shape<D>]) -> MassProperties {
    let solids = shapes.iter().filter(|shape| !shape.sensor);
    sum(solids.map(|shape| placed(shape, own_moments(&shape.geometry), shape.density.into())))
}

/// How a body whose shapes have no mass spreads the mass that it is given. The result always has mass.
///
/// That is evenly through its solids, or else along its segments, or else as in a ball of radius 0.5 m.
pub(crate) fn even_spread<D: Dim>(shapes: &[Shape<D>], unit: f32) -> MassProperties {
    let rod = |geometry: &Geometry<D>| match geometry {
        Geometry::Hull(hull) if hull.is_segment() => {
            let ends = [0, 1].map(|end| D::lift_vector(hull.points()[end]).as_dvec3());
            Moments::of_simplex(ends, ends[0].distance(ends[1]))
        }
        _ => Moments::ZERO,
    };
    let spread = |own: &dyn Fn(&Geometry<D>) -> Moments| {
        let found = sum(shapes.iter().filter(|shape| !shape.sensor).map(|s| placed(s, own(&s.geometry), 1.0)));
        (found.mass > 0.0).then_some(found)
    };
    spread(&own_moments).or_else(|| spread(&rod)).unwrap_or_else(|| mass_properties(&[Shape::<D>::ball(0.5 * unit)]))
}

fn sum(parts: impl Iterator<Item = Moments>) -> MassProperties {
    let total = parts.fold(Moments::ZERO, Moments::join);
    let trace = total.second.x_axis.x + total.second.y_axis.y + total.second.z_axis.z;
    let inertia = DMat3::from_diagonal(DVec3::splat(trace)) - total.second;
    MassProperties { mass: total.mass, center: total.center, inertia }
}

fn own_moments<D: Dim>(geometry: &Geometry<D>) -> Moments {
    let widen = |vector| D::lift_vector(vector).as_dvec3();
    match *geometry {
        Geometry::Box { half_extents } => Moments::of_box(D::AXES, widen(half_extents)),
        Geometry::RoundedBox { half_extents, radius } => Moments::of_rounded_box(widen(half_extents), radius.into()),
        Geometry::Ball { radius } => Moments::of_capsule(D::AXES, radius.into(), 0.0),
        Geometry::Capsule { radius, half_height } => Moments::of_capsule(D::AXES, radius.into(), half_height.into()),
        Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
            Moments::of_tapered_capsule(top_radius.into(), bottom_radius.into(), half_height.into())
        }
        Geometry::Cylinder { radius, half_height } => {
            let (radius, half) = (f64::from(radius), f64::from(half_height));
            Moments::of_revolution(-half, half, |_| radius * radius)
        }
        Geometry::Hull(ref hull) => hull.data.moments,
        Geometry::Mesh(_) => Moments::ZERO,
    }
}

fn placed<D: Dim>(shape: &Shape<D>, own: Moments, density: f64) -> Moments {
    let turn = DMat3::from_quat(D::lift_rotation(shape.rotation).as_dquat().normalize());
    Moments {
        mass: own.mass * density,
        center: D::lift_vector(shape.offset).as_dvec3() + turn * own.center,
        second: turn * own.second * turn.transpose() * density,
    }
}

impl Moments {
    pub const ZERO: Self = Self { mass: 0.0, center: DVec3::ZERO, second: DMat3::ZERO };

    /// Both solids as one, by the parallel axis theorem.
    pub fn join(self, other: Self) -> Self {
        if other.mass <= 0.0 {
            return self;
        }
        let mass = self.mass + other.mass;
        let (apart, share) = (other.center - self.center, other.mass / mass);
        let second = self.second + other.second + outer_square(apart) * (self.mass * share);
        Self { mass, center: self.center + apart * share, second }
    }

    /// A rod, triangle or tetrahedron of the given length, area or volume.
    ///
    /// With N corners r about the centroid, C = mass · Σ r rᵀ / (N (N + 1)).
    pub fn of_simplex<const N: usize>(corners: [DVec3; N], mass: f64) -> Self {
        let center = corners.iter().sum::<DVec3>() / N as f64;
        let spread = corners.iter().fold(DMat3::ZERO, |sum, &corner| sum + outer_square(corner - center));
        Self { mass, center, second: spread * (mass / (N * (N + 1)) as f64) }
    }

    fn of_box(axes: usize, half: DVec3) -> Self {
        let mass = 4.0 * half.x * half.y * if axes == 2 { 1.0 } else { 2.0 * half.z };
        Self { mass, center: DVec3::ZERO, second: DMat3::from_diagonal(half * half * (mass / 3.0)) }
    }

    /// A capsule cut along Y, with its halves moved apart and a box set between them.
    fn of_rounded_box(half: DVec3, radius: f64) -> Self {
        let (mut halves, middle) = (Self::of_capsule(2, radius, half.y), Self::of_box(2, half + DVec3::Y * radius));
        // Moving each half out by h turns x² into x² + 2 h |x| + h².
        let sum_of_distances = radius * radius * (4.0 / 3.0 * radius + 2.0 * half.y);
        halves.second.x_axis.x += half.x * (2.0 * sum_of_distances + half.x * halves.mass);
        Self::ZERO.join(halves).join(middle)
    }

    /// A part of each ball, and the cone that touches both.
    fn of_tapered_capsule(top: f64, bottom: f64, half_height: f64) -> Self {
        let ball = |center: f64, radius: f64, from: f64, to: f64| {
            let square = |y: f64| radius * radius - (y - center) * (y - center);
            Self::of_revolution(center + radius * from, center + radius * to, square)
        };
        if (top - bottom).abs() >= 2.0 * half_height {
            return if top > bottom {
                ball(half_height, top, -1.0, 1.0)
            } else {
                ball(-half_height, bottom, -1.0, 1.0)
            };
        }
        // The Y part of the cone's normal, which is where it touches each ball.
        let rise = (bottom - top) / (2.0 * half_height);
        let square = |y: f64| (bottom - rise * (y + half_height)) * (bottom - rise * (y + half_height));
        let (low, high) = (bottom * rise - half_height, top * rise + half_height);
        let cone = Self::of_revolution(low, high, |y| square(y) / (1.0 - rise * rise));
        Self::ZERO.join(ball(-half_height, bottom, -1.0, rise)).join(cone).join(ball(half_height, top, rise, 1.0))
    }

    /// The solid about the Y axis between two heights, whose squared radius is at most quadratic in the height.
    ///
    /// No moment is then of more than the fourth degree, so Gauss's rule sums it exactly from three discs.
    fn of_revolution(low: f64, high: f64, squared_radius: impl Fn(f64) -> f64) -> Self {
        let (middle, half, outer) = (0.5 * (low + high), 0.5 * (high - low), 0.6_f64.sqrt());
        let discs = [(0.0, 8.0 / 9.0), (-outer, 5.0 / 9.0), (outer, 5.0 / 9.0)].map(|(place, weight)| {
            let y = middle + half * place;
            let mass = PI * squared_radius(y) * half * weight;
            let across = mass * squared_radius(y) / 4.0;
            Self { mass, center: DVec3::Y * y, second: DMat3::from_diagonal(DVec3::new(across, 0.0, across)) }
        });
        discs.into_iter().fold(Self::ZERO, Self::join)
    }

    /// A shaft along Y, and a ball whose halves are moved to the shaft's ends.
    fn of_capsule(axes: usize, radius: f64, half_height: f64) -> Self {
        let square = radius * radius;
        let (ball, section, cap_centroid) = if axes == 2 {
            (PI * square, 2.0 * radius, 4.0 * radius / (3.0 * PI))
        } else {
            (4.0 / 3.0 * PI * square * radius, PI * square, 3.0 / 8.0 * radius)
        };
        let shaft = section * 2.0 * half_height;
        // Over a ball of n dimensions the mean of x² is r² / (n + 2). The shaft's section is a ball of one fewer.
        let of_ball = ball * square / (axes + 2) as f64;
        let across = of_ball + shaft * square / (axes + 1) as f64;
        // Moving a half ball out by h turns y² into y² + 2 h y + h².
        let along = of_ball + half_height * (ball * (half_height + 2.0 * cap_centroid) + shaft * half_height / 3.0);
        let second = DMat3::from_diagonal(DVec3::new(across, along, if axes == 2 { 0.0 } else { across }));
        Self { mass: ball + shaft, center: DVec3::ZERO, second }
    }
}

/// v vᵀ
fn outer_square(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}
