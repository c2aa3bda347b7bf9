//! A body's mass, and how it responds to impulses.

use crate::lanes::{Lanes, record};
use crate::math::{Angular, Rotation, Symmetric, Vector};
use crate::shape::{even_spread, mass_properties};
use crate::{BodyDef, Dim, Error};
use glam::{DMat3, DVec3, Mat3};

record! {
    /// How impulses change a body's velocity. All zero unless it is dynamic.
    struct Response {
        inverse_mass: L,
        inverse_inertia: Symmetric<L, D::Spins>,
    }
}

/// Takes an inertia, or its inverse, from a body's frame to the world's.
#[inline(always)]
pub(crate) fn in_world<D: Dim, L: Lanes>(
    local: &Symmetric<L, D::Spins>,
    rotation: &Rotation<D, L>,
) -> Symmetric<L, D::Spins> {
    if D::AXES == 2 {
        return *local;
    }
    let (frame, mut rows) = (rotation.inverse().basis(), Vector::filled(rotation.axis));
    for axis in 0..D::SPINS {
        rows[axis] = frame[axis].resized();
    }
    local.seen_along(&rows)
}

/// The inverse inertia of a body that is held about each axis whose `freedom` is 0.
///
/// Holding an axis adds whatever torque about it cancels the spin there, which is one step of Gaussian elimination.
#[inline(always)]
pub(crate) fn held<D: Dim, L: Lanes>(
    mut inverse: Symmetric<L, D::Spins>,
    freedom: Angular<D, L>,
) -> Symmetric<L, D::Spins> {
    for axis in 0..D::SPINS {
        let (before, share) = (inverse, inverse[[axis, axis]].inverse_or_zero() * (L::one() - freedom[axis]));
        for i in 0..D::SPINS {
            for j in 0..=i {
                let rest = before[[i, j]] - before[[i, axis]] * share * before[[j, axis]];
                inverse[[i, j]] = if i == axis || j == axis { before[[i, j]] * freedom[axis] } else { rest };
            }
        }
    }
    inverse
}

pub(super) struct Mass {
    pub mass: f64,
    pub center: DVec3,
    /// About the centre, in the body's frame.
    pub inertia: DMat3,
}

impl Mass {
    /// `unit` is in units per metre.
    pub fn of<D: Dim>(def: &BodyDef<D>, unit: f32) -> Result<Self, Error> {
        let mut found = mass_properties(&def.shapes);
        let from_density = (0..D::AXES).fold(found.mass, |mass, _| mass / f64::from(unit));
        let mass = [def.mass.into(), from_density].into_iter().find(|&mass| mass > 0.0).unwrap_or(1.0);
        if !(1e-12..=1e18).contains(&mass) {
            let field = if def.mass > 0.0 { "mass" } else { "density" };
            return Err(Error::invalid(field, format!("must give a body from 1e-12 to 1e18 kg, but gives {mass:e}")));
        }
        if found.mass == 0.0 {
            found = even_spread(&def.shapes, unit);
        }
        let center = def.center_of_mass.map_or(found.center, |center| D::lift_vector(center).as_dvec3());
        let inertia =
            def.inertia.map_or(found.inertia * (mass / found.mass), |inertia| D::lift_inertia(inertia).as_dmat3());
        Ok(Self { mass, center, inertia })
    }

    pub fn response<D: Dim>(&self) -> Response<D> {
        let inverse = if D::AXES == 2 { DMat3::IDENTITY / self.inertia.z_axis.z } else { self.inertia.inverse() };
        let mut response = Response::<D> { inverse_mass: self.mass.recip() as f32, inverse_inertia: Symmetric::zero() };
        for i in 0..D::SPINS {
            (0..=i).for_each(|j| response.inverse_inertia[[i, j]] = inverse.col(i)[j] as f32);
        }
        response
    }

    /// The inverse of the middle principal moment, or 0 if all are equal, so that a free spin does not wander.
    pub fn wander(&self) -> f32 {
        let trace = |matrix: DMat3| matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
        let mean = trace(self.inertia) / 3.0;
        let deviation = self.inertia - DMat3::IDENTITY * mean;
        let spread = (trace(deviation * deviation) / 6.0).sqrt();
        if spread <= 1e-4 * mean {
            return 0.0;
        }
        // The trigonometric solution of the characteristic cubic.
        let angle = libm::acos((0.5 * (deviation / spread).determinant()).clamp(-1.0, 1.0)) / 3.0;
        (1.0 / (mean + 2.0 * spread * libm::cos(angle - std::f64::consts::TAU / 3.0))) as f32
    }
}

/// Refuses a matrix that is not symmetric and positive definite.
pub(super) fn check_inertia(inertia: Mat3) -> Result<(), Error> {
    let m = inertia.as_dmat3();
    let minors = [m.x_axis.x, m.x_axis.x * m.y_axis.y - m.x_axis.y * m.y_axis.x, m.determinant()];
    let in_range = (0..3).all(|axis| (1e-20..=1e30).contains(&m.col(axis)[axis]));
    if in_range && m.abs_diff_eq(m.transpose(), 1e-4 * minors[0]) && minors.iter().all(|&minor| minor > 0.0) {
        return Ok(());
    }
    Err(Error::invalid("inertia", "must be above 0 about every axis, and symmetric"))
}
