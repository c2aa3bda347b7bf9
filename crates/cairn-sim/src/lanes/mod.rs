//! Several `f32` at once. Every kernel is written once over [`Lanes`], and `f32` itself is one lane.
//!
//! Only operations that IEEE 754 defines exactly are offered, so a lane's result is the same at every width.
//! Whatever uses them must be `#[inline(always)]` all the way up to [`Lanes::enter`], and so must a closure:
//! a function that stays apart is compiled without the instruction set, and runs many times slower.
#![allow(unsafe_code)]

mod level;
mod lists;
mod prefetch;
mod record;
mod scalar;
mod stack;
mod wide;

pub use level::Simd;
pub(crate) use level::dispatch;
pub(crate) use lists::Lists;
pub(crate) use prefetch::{prefetch, prefetch_bytes};
pub(crate) use record::{
    Record, as_floats, as_floats_mut, gather, gather_quads, gather_raw, lanes_of, record, scatter, scatter_raw,
    scatter_to,
};
pub(crate) use stack::Stack;
#[allow(unused_imports, reason = "a target without vectors has none")]
pub(crate) use wide::*;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The most lanes of any instruction set.
pub const MAX_WIDTH: usize = 8;

/// Four floats side by side in memory: the unit in which records move into and out of lanes.
pub type Quad = [f32; 4];

/// Plain data that can fill an array.
pub trait Plain: Copy + Default + Send + Sync + 'static {}
impl<T: Copy + Default + Send + Sync + 'static> Plain for T {}

/// One truth value per lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Bit `i` is lane `i`.
    fn bits(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

/// `WIDTH` floats. The default is zero.
pub trait Lanes:
    Plain + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    const WIDTH: usize;
    type Mask: Mask;

    /// Runs a kernel with this instruction set enabled.
    fn enter<R>(kernel: impl FnOnce() -> R) -> R;

    fn splat(value: f32) -> Self;
    /// The first `WIDTH` values.
    fn load(values: &[f32]) -> Self;
    fn store(self, values: &mut [f32]);
    /// `self` where it is less, else `other`. Unlike `f32::min`, this fixes which zero wins.
    fn lesser(self, other: Self) -> Self;
    /// `self` where it is greater, else `other`.
    fn greater(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, then: Self, otherwise: Self) -> Self;

    /// Transposes one quad per lane into four vectors.
    fn from_quads(quad: impl Fn(usize) -> Quad) -> [Self; 4];
    /// The reverse of [`Self::from_quads`].
    fn to_quads(values: [Self; 4], put: impl FnMut(usize, Quad));

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn mask(value: bool) -> Self::Mask {
        Self::zero().below(Self::splat(f32::from(value)))
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    #[inline(always)]
    fn positive(self) -> Self::Mask {
        self.above(Self::zero())
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        self * Self::splat(factor)
    }

    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }

    #[inline(always)]
    fn zero_unless(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// -1 below zero, else 1. Both zeros count alike.
    #[inline(always)]
    fn sign(self) -> Self {
        Self::select(self.below(Self::zero()), -Self::one(), Self::one())
    }

    /// `1 / self`, or 0 where that is not a finite positive number.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        (Self::one() / self).zero_unless(self.above(Self::splat(1e-36)))
    }

    /// Rounds what is nearly zero to +0. Decaying values would otherwise become subnormal, which is slow,
    /// and the sign of a zero may depend on which work a batch could skip.
    #[inline(always)]
    fn snapped(self) -> Self {
        self.zero_unless(self.abs().above(Self::splat(1e-15)))
    }

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        Self::load(&lanes_of::<Self, f32>(value))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; MAX_WIDTH] {
        let mut values = [0.0; MAX_WIDTH];
        self.store(&mut values);
        values
    }
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The lanes below `count` in which `mask` holds.
#[inline(always)]
pub(crate) fn lanes_where(mask: impl Mask, count: usize) -> impl Iterator<Item = usize> {
    set_bits(mask.bits() & ((1 << count) - 1))
}

/// One value per lane, from a batch that may be short. The rest repeat its last.
#[inline(always)]
pub(crate) fn padded<L: Lanes, T: Copy>(batch: &[T]) -> [T; MAX_WIDTH] {
    if batch.len() >= L::WIDTH {
        lanes_of::<L, _>(|lane| batch[lane])
    } else {
        lanes_of::<L, _>(|lane| batch[lane.min(batch.len() - 1)])
    }
}

/// A loop that is written out, so that its index is a constant and short vectors stay in registers.
/// The compiler does that by itself only for small bodies.
macro_rules! unroll {
    (for $index:ident in [$($value:literal),*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}
pub(crate) use unroll;
