//! Axis-aligned boxes.

use super::{Linear, Vector};
use crate::Dim;
use crate::lanes::{Lanes, record};

record! {
    struct Bounds {
        low: Linear<D, L>,
        high: Linear<D, L>,
    }
}

impl<D: Dim, L: Lanes> Bounds<D, L> {
    #[inline(always)]
    pub fn around(center: Linear<D, L>, half_extents: Linear<D, L>) -> Self {
        Self { low: center - half_extents, high: center + half_extents }
    }

    #[inline(always)]
    pub fn splat(bounds: &Bounds<D>) -> Self {
        Self { low: Vector::splat(bounds.low), high: Vector::splat(bounds.high) }
    }

    #[inline(always)]
    pub fn grown(&self, margin: L) -> Self {
        Self { low: self.low - Vector::filled(margin), high: self.high + Vector::filled(margin) }
    }

    /// All that the box covers as it moves by `travel`.
    #[inline(always)]
    pub fn swept(&self, travel: Linear<D, L>) -> Self {
        Self { low: self.low + travel.lesser(Vector::zero()), high: self.high + travel.greater(Vector::zero()) }
    }

    /// Moved by `offset`, and widened by more than that sum can round away.
    #[inline(always)]
    pub fn shifted_outward(&self, offset: Linear<D, L>) -> Self {
        let rounding = offset.abs() * L::splat(2.0 * f32::EPSILON);
        Self { low: (self.low - rounding) + offset, high: (self.high + rounding) + offset }
    }

    #[inline(always)]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { low: self.low.greater(other.low), high: self.high.lesser(other.high) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> L::Mask {
        self.low.at_most(other.high) & other.low.at_most(self.high)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> L::Mask {
        self.low.at_most(other.low) & other.high.at_most(self.high)
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, then: &Self, otherwise: &Self) -> Self {
        Self {
            low: Vector::select(mask, then.low, otherwise.low),
            high: Vector::select(mask, then.high, otherwise.high),
        }
    }
}
