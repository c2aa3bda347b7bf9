//! Rotations, as unit quaternions. In 2D only the Z and W parts exist.

use super::polynomial::polynomial;
use super::{Angular, Linear, Vector, spin_of, spin_vector};
use crate::Dim;
use crate::engine::Engine;
use crate::lanes::{Lanes, Mask, record};
use glam::Quat;
use std::f32::consts::{FRAC_PI_2, PI};

/// A rotated frame's axes. `combine` takes a vector out of the frame, and `resolve` into it.
pub(crate) type Basis<D, L = f32> = Vector<Linear<D, L>, <D as Engine>::Axes>;

record! {
    struct Rotation {
        /// The axis times the sine of half the angle.
        axis: Angular<D, L>,
        /// The cosine of half the angle.
        w: L,
    }
}

#[inline(always)]
fn nearest_multiple<L: Lanes>(value: L, of: f32) -> L {
    // Adding 1.5 × 2²³ leaves no room for a fraction, which rounds to a whole number.
    let rounder = L::splat(12_582_912.0);
    ((value.times(1.0 / of) + rounder) - rounder).times(of)
}

impl<D: Dim, L: Lanes> Rotation<D, L> {
    /// The turn about `turn` by its length. Taylor series, good to 1e-6.
    #[inline(always)]
    pub fn by(turn: Angular<D, L>) -> Self {
        let (mut half, far) = (turn * L::splat(0.5), turn.length_squared().above(L::splat(PI * PI)));
        if far.any() {
            // A whole revolution only changes the sign of a quaternion.
            let angle = half.length();
            half = Vector::select(far, half * (L::one() - nearest_multiple(angle, PI) / angle), half);
        }
        // The bound keeps the series finite whatever a constraint did to the spin.
        let x = half.length_squared().lesser(L::splat(10.0));
        let sinc = polynomial(x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0]);
        let cos = polynomial(x, [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0]);
        Self { axis: half * sinc, w: cos }
    }

    /// First `inner`, then `self`.
    #[inline(always)]
    pub fn after(&self, inner: &Self) -> Self {
        let mut axis = inner.axis * self.w + self.axis * inner.w;
        if D::AXES == 3 {
            axis += self.axis.cross(inner.axis);
        }
        Self { axis, w: self.w * inner.w - self.axis.dot(inner.axis) }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    #[inline(always)]
    pub fn normalized(&self) -> Self {
        let scale = L::one() / (self.axis.length_squared() + self.w * self.w).sqrt();
        Self { axis: (self.axis * scale).snapped(), w: (self.w * scale).snapped() }
    }

    /// At least how far a point at distance 1 moves between the two rotations.
    #[inline(always)]
    pub fn distance(&self, other: &Self) -> L {
        ((self.axis - other.axis).length_squared() + (self.w - other.w) * (self.w - other.w)).sqrt().times(2.0)
    }

    #[inline(always)]
    pub fn basis(&self) -> Basis<D, L> {
        let (twice, w, one) = (self.axis + self.axis, self.w, L::one());
        if D::AXES == 2 {
            let (cos, sin) = (one - twice[0] * self.axis[0], twice[0] * w);
            return Vector::leading([Vector::leading([cos, sin]), Vector::leading([-sin, cos])]);
        }
        let (square, turn) = (twice.product(self.axis), twice * w);
        let (xy, xz, yz) = (twice[0] * self.axis[1], twice[0] * self.axis[2], twice[1] * self.axis[2]);
        Vector::leading([
            Vector::leading([one - (square[1] + square[2]), xy + turn[2], xz - turn[1]]),
            Vector::leading([xy - turn[2], one - (square[0] + square[2]), yz + turn[0]]),
            Vector::leading([xz + turn[1], yz - turn[0], one - (square[0] + square[1])]),
        ])
    }

    #[inline(always)]
    pub fn apply(&self, vector: Linear<D, L>) -> Linear<D, L> {
        self.basis().combine(vector)
    }

    /// The angle of the turn about Z, from -π to π, to within 1e-6.
    #[inline(always)]
    pub fn twist(&self) -> L {
        // A quaternion and its negative are one rotation, so the half angle lies within a quarter turn of zero.
        let (y, x) = (self.axis[D::SPINS - 1] * self.w.sign(), self.w.abs());
        let ratio = y.abs().lesser(x) * y.abs().greater(x).inverse_or_zero();
        // atan(r) = 2 atan(r / (1 + √(1 + r²))), which brings the Taylor series' argument under 0.42.
        let t = ratio / (L::one() + (L::one() + ratio * ratio).sqrt());
        let series = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0];
        let acute = (t * polynomial(t * t, series)).times(2.0);
        (L::select(y.abs().above(x), L::splat(FRAC_PI_2) - acute, acute) * y.sign()).times(2.0)
    }

    /// [`Self::twist`], plus the whole turns that bring it closest to `near`.
    #[inline(always)]
    pub fn twist_near(&self, near: L) -> L {
        let angle = self.twist();
        angle + nearest_multiple(near - angle, 2.0 * PI)
    }
}

impl<D: Dim> Rotation<D> {
    pub fn new(unit: Quat) -> Self {
        Self { axis: spin_of::<D>(unit.xyz()), w: unit.w }
    }

    /// The shortest turn that gives this rotation: the reverse of [`Self::by`].
    pub fn turn(&self) -> Angular<D> {
        let sine = self.axis.length();
        self.axis * (2.0 * libm::atan2f(sine, self.w.abs()) * self.w.sign() * sine.inverse_or_zero())
    }

    #[inline]
    pub fn quaternion(&self) -> Quat {
        let axis = spin_vector::<D>(self.axis);
        Quat::from_xyzw(axis.x, axis.y, axis.z, self.w)
    }
}
