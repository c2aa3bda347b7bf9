//! Symmetric matrices of up to three rows: inertia, and how constraints respond to impulses.

use super::{Size, Vector};
use crate::lanes::{Lanes, unroll};
use std::ops::{Index, IndexMut};

/// Holds the lower triangle, row by row.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
#[serde(bound(
    serialize = "Vector<L, S::Packed>: serde::Serialize",
    deserialize = "Vector<L, S::Packed>: serde::Deserialize<'de>"
))]
#[repr(transparent)]
pub(crate) struct Symmetric<L: Lanes, S: Size>(Vector<L, S::Packed>);

#[inline(always)]
const fn packed([i, j]: [usize; 2]) -> usize {
    if i < j { j * (j + 1) / 2 + i } else { i * (i + 1) / 2 + j }
}

impl<L: Lanes, S: Size> Index<[usize; 2]> for Symmetric<L, S> {
    type Output = L;

    #[inline(always)]
    fn index(&self, at: [usize; 2]) -> &L {
        &self.0[packed(at)]
    }
}

impl<L: Lanes, S: Size> IndexMut<[usize; 2]> for Symmetric<L, S> {
    #[inline(always)]
    fn index_mut(&mut self, at: [usize; 2]) -> &mut L {
        &mut self.0[packed(at)]
    }
}

impl<L: Lanes, S: Size> Symmetric<L, S> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self(Vector::zero())
    }

    /// `value` times the identity.
    #[inline(always)]
    pub fn diagonal(value: L) -> Self {
        let mut matrix = Self::zero();
        for i in 0..S::LEN {
            matrix[[i, i]] = value;
        }
        matrix
    }

    #[inline(always)]
    pub fn plus_diagonal(mut self, values: Vector<L, S>) -> Self {
        for i in 0..S::LEN {
            self[[i, i]] = self[[i, i]] + values[i];
        }
        self
    }

    #[inline(always)]
    pub fn scaled(self, factor: L) -> Self {
        Self(self.0 * factor)
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, then: Self, otherwise: Self) -> Self {
        Self(Vector::select(mask, then.0, otherwise.0))
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    pub fn times(&self, vector: Vector<L, S>) -> Vector<L, S> {
        let mut result = vector;
        for i in 0..S::LEN {
            result[i] = self[[i, 0]] * vector[0];
            for j in 1..S::LEN {
                result[i] = result[i] + self[[i, j]] * vector[j];
            }
        }
        result
    }

    /// Jᵀ · self · J, where J has the given columns.
    #[inline(always)]
    pub fn seen_along<Columns: Size>(&self, columns: &Vector<Vector<L, S>, Columns>) -> Symmetric<L, Columns> {
        let mut result = Symmetric::zero();
        // Written out, since loops whose length depends on an outer one unroll late or not at all.
        let first = self.times(columns[0]);
        for i in 0..Columns::LEN {
            result[[i, 0]] = columns[i].dot(first);
        }
        if Columns::LEN > 1 {
            let second = self.times(columns[1]);
            for i in 1..Columns::LEN {
                result[[i, 1]] = columns[i].dot(second);
            }
        }
        if Columns::LEN > 2 {
            result[[2, 2]] = columns[2].dot(self.times(columns[2]));
        }
        result
    }

    /// The inverse of a positive definite matrix, or zero for a singular one.
    #[inline(always)]
    pub fn inverse_or_zero(&self) -> Self {
        if S::LEN == 1 {
            return Self::diagonal(self[[0, 0]].inverse_or_zero());
        }
        // Scaled to about 1 first, or the determinant of a very light or heavy body would leave the range of `f32`.
        let scale = self[[0, 0]].inverse_or_zero();
        let m = self.scaled(scale);
        let mut adjugate = Self::zero();
        if S::LEN == 2 {
            (adjugate[[0, 0]], adjugate[[1, 0]], adjugate[[1, 1]]) = (m[[1, 1]], -m[[1, 0]], m[[0, 0]]);
        } else {
            unroll!(for i in [0, 1, 2] {
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                adjugate[[i, i]] = m[[j, j]] * m[[k, k]] - m[[j, k]] * m[[j, k]];
                adjugate[[i, j]] = m[[j, k]] * m[[k, i]] - m[[j, i]] * m[[k, k]];
            });
        }
        let mut determinant = m[[0, 0]] * adjugate[[0, 0]];
        for i in 1..S::LEN {
            determinant = determinant + m[[i, 0]] * adjugate[[i, 0]];
        }
        adjugate.scaled(determinant.inverse_or_zero() * scale)
    }
}
