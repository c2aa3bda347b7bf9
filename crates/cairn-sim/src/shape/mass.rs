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

/// Of all the shapes together. Meshes are massless. Without mass, everything is zero.
pub(crate) fn mass_properties<D: Dim>(shapes: &[Shape<D>]) -> MassProperties {
    let total = shapes.iter().map(placed_moments).fold(Moments::ZERO, Moments::join);
    let trace = total.second.x_axis.x + total.second.y_axis.y + total.second.z_axis.z;
    let inertia = DMat3::from_diagonal(DVec3::splat(trace)) - total.second;
    MassProperties { mass: total.mass, center: total.center, inertia }
}

fn placed_moments<D: Dim>(shape: &Shape<D>) -> Moments {
    let own = match shape.geometry {
        Geometry::Box { half_extents } => Moments::of_box(D::AXES, D::lift_vector(half_extents).as_dvec3()),
        Geometry::Ball { radius } => Moments::of_capsule(D::AXES, radius.into(), 0.0),
        Geometry::Capsule { radius, half_height } => Moments::of_capsule(D::AXES, radius.into(), half_height.into()),
        Geometry::Hull(ref hull) => hull.data.moments,
        Geometry::Mesh(_) => Moments::ZERO,
    };
    let turn = DMat3::from_quat(D::lift_rotation(shape.rotation).as_dquat().normalize());
    let density = f64::from(shape.density);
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

    /// A triangle or tetrahedron of the given area or volume.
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
