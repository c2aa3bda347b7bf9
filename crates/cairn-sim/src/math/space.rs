//! Positions, motions and the cross products between them.

use super::{Angular, Flat, Linear, PerTangent, Size, Vector};
use crate::Dim;
use crate::lanes::{Lanes, record};
use glam::{DVec3, Vec3};

record! {
    /// A point in the world as the sum of two `f32`, which together have 48 bits and stay in the same lanes.
    struct Position {
        high: Linear<D, L>,
        low: Linear<D, L>,
    }
}

impl<D: Dim, L: Lanes> Position<D, L> {
    /// The offset from `origin`. Nearby high parts subtract exactly.
    #[inline(always)]
    pub fn minus(&self, origin: &Self) -> Linear<D, L> {
        (self.high - origin.high) + (self.low - origin.low)
    }

    /// Knuth's two-sum keeps what the high part rounds away.
    #[inline(always)]
    pub fn moved(&self, offset: Linear<D, L>) -> Self {
        let rest = self.low + offset;
        let high = self.high + rest;
        let taken = high - self.high;
        Self { high, low: (self.high - (high - taken)) + (rest - taken) }
    }
}

impl<D: Dim> Position<D> {
    pub fn new(point: DVec3) -> Self {
        let high = point.as_vec3();
        Self { high: Vector::lower(high), low: Vector::lower((point - high.as_dvec3()).as_vec3()) }
    }

    #[inline]
    pub fn point(&self) -> DVec3 {
        self.high.lift().as_dvec3() + self.low.lift().as_dvec3()
    }
}

record! {
    /// A velocity, or a small displacement: of the centre of mass, and about it.
    struct Twist {
        linear: Linear<D, L>,
        angular: Angular<D, L>,
        /// Fills the last quad.
        padding: Flat<D, L>,
    }
}

impl<D: Dim, L: Lanes> Twist<D, L> {
    #[inline(always)]
    pub fn new(linear: Linear<D, L>, angular: Angular<D, L>) -> Self {
        Self { linear, angular, padding: Vector::zero() }
    }

    #[inline(always)]
    pub fn times(&self, factor: f32) -> Self {
        Self::new(self.linear * L::splat(factor), self.angular * L::splat(factor))
    }

    #[inline(always)]
    pub fn is_zero(&self) -> L::Mask {
        !(self.linear.abs().sum() + self.angular.abs().sum()).positive()
    }

    /// The motion of the point at `arm` from the centre of mass.
    #[inline(always)]
    pub fn at(&self, arm: Linear<D, L>) -> Linear<D, L> {
        self.linear + spin_cross::<D, L>(self.angular, arm)
    }
}

impl<L: Lanes, S: Size> Vector<L, S> {
    /// The cross product of two vectors with three entries.
    #[inline(always)]
    pub fn cross<Other: Size, Out: Size>(self, other: Vector<L, Other>) -> Vector<L, Out> {
        let (a, b) = (self, other);
        Vector::leading([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }
}

/// `arm × force`.
#[inline(always)]
pub(crate) fn cross<D: Dim, L: Lanes>(arm: Linear<D, L>, force: Linear<D, L>) -> Angular<D, L> {
    if D::AXES == 2 { Vector::filled(arm[0] * force[1] - arm[1] * force[0]) } else { arm.cross(force) }
}

/// `spin × arm`.
#[inline(always)]
pub(crate) fn spin_cross<D: Dim, L: Lanes>(spin: Angular<D, L>, arm: Linear<D, L>) -> Linear<D, L> {
    if D::AXES == 2 { Vector::leading([-(spin[0] * arm[1]), spin[0] * arm[0]]) } else { spin.cross(arm) }
}

/// The part of a 3D spin that the dimension has.
#[inline(always)]
pub(crate) fn spin_of<D: Dim>(spin: Vec3) -> Angular<D> {
    if D::AXES == 2 { Vector::filled(spin.z) } else { Vector::lower(spin) }
}

#[inline(always)]
pub(crate) fn spin_vector<D: Dim>(spin: Angular<D>) -> Vec3 {
    if D::AXES == 2 { Vec3::new(0.0, 0.0, spin[0]) } else { spin.lift() }
}

/// Unit vectors across a unit `normal`. In 2D a quarter turn counter-clockwise; in 3D the first crossed
/// with the second is the normal (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
#[inline(always)]
pub(crate) fn tangents<D: Dim, L: Lanes>(normal: Linear<D, L>) -> PerTangent<D, Linear<D, L>> {
    let (x, y) = (normal[0], normal[1]);
    if D::AXES == 2 {
        return Vector::filled(Vector::leading([-y, x]));
    }
    let sign = normal[2].sign();
    let a = -L::one() / (sign + normal[2]);
    let b = x * y * a;
    Vector::leading([
        Vector::leading([L::one() + sign * x * x * a, sign * b, -(sign * x)]),
        Vector::leading([b, sign + y * y * a, -y]),
    ])
}
