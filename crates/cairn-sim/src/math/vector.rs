//! Short arrays whose length is a type, so that a dimension can name it.

use crate::lanes::{Lanes, Plain};
use glam::Vec3;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

pub trait Size: Plain {
    const LEN: usize;
    type Array<T: Plain>: Plain + Index<usize, Output = T> + IndexMut<usize>;
    /// How many different entries a symmetric matrix of this size has, for sizes up to three.
    type Packed: Size;

    fn filled<T: Plain>(value: T) -> Self::Array<T>;
}

macro_rules! sizes {
    ($($name:ident = $len:literal, packed $packed:ident;)*) => {$(
        #[derive(Clone, Copy, Default)]
        pub struct $name;

        impl Size for $name {
            const LEN: usize = $len;
            type Array<T: Plain> = [T; $len];
            type Packed = $packed;

            #[inline(always)]
            fn filled<T: Plain>(value: T) -> [T; $len] {
                [value; $len]
            }
        }
    )*};
}

sizes! {
    Zero = 0, packed Zero;
    One = 1, packed One;
    Two = 2, packed Three;
    Three = 3, packed Six;
    Four = 4, packed Zero;
    Six = 6, packed Zero;
}

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Vector<T: Plain, S: Size>(S::Array<T>);

impl<T: Plain, S: Size> Vector<T, S> {
    #[inline(always)]
    pub fn filled(value: T) -> Self {
        Self(S::filled(value))
    }

    /// For a size that is the same in 3D, such as from a spin to its axis.
    #[inline(always)]
    pub fn resized<Other: Size>(self) -> Vector<T, Other> {
        let mut vector = Vector::filled(self[0]);
        for i in 1..Other::LEN {
            vector[i] = self[i];
        }
        vector
    }

    /// As many of `values` as fit.
    #[inline(always)]
    pub fn leading<const N: usize>(values: [T; N]) -> Self {
        let mut vector = Self::filled(values[0]);
        for i in 1..S::LEN {
            vector[i] = values[i];
        }
        vector
    }
}

impl<T: Plain, S: Size> Index<usize> for Vector<T, S> {
    type Output = T;

    #[inline(always)]
    fn index(&self, i: usize) -> &T {
        &self.0[i]
    }
}

impl<T: Plain, S: Size> IndexMut<usize> for Vector<T, S> {
    #[inline(always)]
    fn index_mut(&mut self, i: usize) -> &mut T {
        &mut self.0[i]
    }
}

/// The vector whose entry `$i` is `$entry`.
macro_rules! each {
    ($start:expr, $i:ident => $entry:expr) => {{
        let mut result = $start;
        for $i in 0..S::LEN {
            result[$i] = $entry;
        }
        result
    }};
}

impl<L: Lanes, S: Size> Vector<L, S> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self::filled(L::zero())
    }

    #[inline(always)]
    pub fn unit(axis: usize) -> Self {
        each!(Self::zero(), i => L::splat(f32::from(i == axis)))
    }

    #[inline(always)]
    pub fn splat(vector: Vector<f32, S>) -> Self {
        each!(Self::zero(), i => L::splat(vector[i]))
    }

    #[inline(always)]
    pub fn sum(self) -> L {
        let mut sum = self[0];
        for i in 1..S::LEN {
            sum = sum + self[i];
        }
        sum
    }

    #[inline(always)]
    pub fn least(self) -> L {
        let mut least = self[0];
        for i in 1..S::LEN {
            least = least.lesser(self[i]);
        }
        least
    }

    /// Entry by entry.
    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        each!(self, i => self[i] * other[i])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.product(other).sum()
    }

    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.length_squared().sqrt()
    }

    /// The unit vector, or `fallback` where there is no direction.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> Self {
        let length = self.length();
        Self::select(length.above(L::splat(1e-12)), self * (L::one() / length), fallback)
    }

    /// Shortened, if need be, to `limit`.
    #[inline(always)]
    pub fn capped(self, limit: L) -> Self {
        if S::LEN == 1 {
            return Self::filled(self[0].within(-limit, limit));
        }
        let length = self.length();
        self * L::select(length.above(limit), limit / length, L::one())
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        each!(self, i => self[i].abs())
    }

    #[inline(always)]
    pub fn lesser(self, other: Self) -> Self {
        each!(self, i => self[i].lesser(other[i]))
    }

    #[inline(always)]
    pub fn greater(self, other: Self) -> Self {
        each!(self, i => self[i].greater(other[i]))
    }

    #[inline(always)]
    pub fn snapped(self) -> Self {
        each!(self, i => self[i].snapped())
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, then: Self, otherwise: Self) -> Self {
        each!(then, i => L::select(mask, then[i], otherwise[i]))
    }

    /// Whether no entry is above `other`'s.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> L::Mask {
        let mut all = self[0].at_most(other[0]);
        for i in 1..S::LEN {
            all = all & self[i].at_most(other[i]);
        }
        all
    }
}

impl<S: Size> Vector<f32, S> {
    /// The leading coordinates of `vector`.
    #[inline(always)]
    pub fn lower(vector: Vec3) -> Self {
        Self::leading(vector.to_array())
    }

    /// Padded with zeros.
    #[inline(always)]
    pub fn lift(self) -> Vec3 {
        Vec3::from_array(each!([0.0; 3], i => self[i]))
    }
}

/// Treats a vector of vectors as the columns of a matrix.
impl<L: Lanes, Rows: Size, S: Size> Vector<Vector<L, Rows>, S> {
    /// The sum of the columns, each times its weight.
    #[inline(always)]
    pub fn combine(&self, weights: Vector<L, S>) -> Vector<L, Rows> {
        let mut sum = self[0] * weights[0];
        for i in 1..S::LEN {
            sum += self[i] * weights[i];
        }
        sum
    }

    /// The half extents of the aligned box around a box with these axes.
    #[inline(always)]
    pub fn span(&self, half_extents: Vector<L, S>) -> Vector<L, Rows> {
        each!(*self, i => self[i].abs()).combine(half_extents)
    }

    /// The dot product of each column with `vector`.
    #[inline(always)]
    pub fn resolve(&self, vector: Vector<L, Rows>) -> Vector<L, S> {
        each!(Vector::zero(), i => self[i].dot(vector))
    }
}

impl<L: Lanes, S: Size> Add for Vector<L, S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(self, i => self[i] + other[i])
    }
}

impl<L: Lanes, S: Size> Sub for Vector<L, S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        each!(self, i => self[i] - other[i])
    }
}

impl<L: Lanes, S: Size> Mul<L> for Vector<L, S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        each!(self, i => self[i] * factor)
    }
}

impl<L: Lanes, S: Size> Neg for Vector<L, S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        each!(self, i => -self[i])
    }
}

impl<L: Lanes, S: Size> AddAssign for Vector<L, S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes, S: Size> SubAssign for Vector<L, S> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
