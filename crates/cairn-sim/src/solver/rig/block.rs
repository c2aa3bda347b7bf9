//! Solves a joint's locked coordinates together, and tells how the free ones respond while those stay locked.
//!
//! With K the speeds that unit impulses give the coordinates, sweeping (Beaton, 1964) the locked ones L leaves
//!
//! ```text
//! | -K_LL⁻¹   G |    G = K_LL⁻¹ K_LF: what the locks take back of an impulse on a free coordinate
//! |    Gᵀ     S |    S = K_FF - K_FL G: the speeds that it then gives
//! ```
//!
//! So a motor or limit on a long arm meets the arm's whole inertia at once, where rows solved in turn would pass
//! the load back and forth for many steps.

use crate::Dim;
use crate::joint::gauge::Coordinates;
use crate::joint::rig::group_of;
use crate::lanes::{Lanes, Mask, unroll};
use crate::math::{Size, Symmetric};

/// This share of its group's trace is added to each diagonal entry. It outweighs rounding, so that a matrix that
/// is singular or nearly so errs toward a response that is too weak, which later passes make up for.
const SLACK: f32 = 4e-7;

/// By column.
pub(super) type Matrix<D, L> = Coordinates<D, Coordinates<D, L>>;

#[derive(Clone, Copy, Default)]
pub(super) struct Block<D: Dim, L: Lanes> {
    pub matrix: Matrix<D, L>,
    /// 1 or 0. A coordinate along which neither body can move is neither.
    pub locked: Coordinates<D, L>,
    pub free: Coordinates<D, L>,
}

impl<D: Dim, L: Lanes> Block<D, L> {
    /// `response` is K on and below the diagonal, and zero in the coordinates that a lane ignores. No lane has any but the
    /// first `count`.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        mut response: Matrix<D, L>,
        locked: Coordinates<D, L>,
        free: Coordinates<D, L>,
        count: usize,
    ) {
        unroll!(for group in [0, 1] {
            let mut trace = L::zero();
            for i in group_of::<D>(group) {
                trace = trace + response[i][i];
            }
            for i in group_of::<D>(group) {
                let movable = response[i][i].above(trace.times(1e-10));
                (self.locked[i], self.free[i]) = (locked[i].zero_unless(movable), free[i].zero_unless(movable));
                response[i][i] = response[i][i] + trace.times(SLACK);
            }
        });
        unroll!(for pivot in [0, 1, 2, 3, 4, 5] {
            if pivot < count && self.locked[pivot].positive().any() {
                eliminate::<D, L>(&mut response, pivot, self.locked[pivot].positive(), count);
            }
        });
        unroll!(for i in [0, 1, 2, 3, 4, 5] {
            for j in 0..if i < D::FREEDOMS { D::FREEDOMS } else { 0 } {
                self.matrix[i][j] = response[i.min(j)][i.max(j)];
            }
        });
    }

    /// The product with a vector whose entries from `count` on are zero.
    #[inline(always)]
    pub fn times(&self, vector: Coordinates<D, L>, count: usize) -> Coordinates<D, L> {
        let mut product = self.matrix[0] * vector[0];
        for i in 1..count {
            product += self.matrix[i] * vector[i];
        }
        product
    }

    /// The inverse of S for the coordinates from `first` on, and zero in those that are not free.
    #[inline(always)]
    pub fn mass<S: Size>(&self, first: usize) -> Symmetric<L, S> {
        let (mut response, mut trace) = (Symmetric::<L, S>::zero(), L::zero());
        for i in 0..S::LEN {
            for j in 0..=i {
                response[[i, j]] = self.matrix[first + i][first + j] * (self.free[first + i] * self.free[first + j]);
            }
            trace = trace + response[[i, i]];
        }
        for i in 0..S::LEN {
            response[[i, i]] = L::select(self.free[first + i].positive(), response[[i, i]], trace);
        }
        let mut mass = response.inverse_or_zero();
        for i in 0..S::LEN {
            mass[[i, i]] = mass[[i, i]] * self.free[first + i];
        }
        mass
    }
}

/// Sweeps one coordinate in some lanes, on and below the diagonal.
#[inline(always)]
fn eliminate<D: Dim, L: Lanes>(matrix: &mut Matrix<D, L>, pivot: usize, lanes: L::Mask, count: usize) {
    let mut column = Coordinates::<D, L>::zero();
    for i in 0..count {
        column[i] = matrix[i.min(pivot)][i.max(pivot)];
    }
    let inverse = column[pivot].inverse_or_zero().zero_unless(lanes);
    let shares = column * inverse;
    unroll!(for i in [0, 1, 2, 3, 4, 5] {
        for j in i..count {
            matrix[i][j] = matrix[i][j] - shares[j] * column[i];
        }
    });
    for i in 0..count {
        matrix[i.min(pivot)][i.max(pivot)] = L::select(lanes, if i == pivot { -inverse } else { shares[i] }, column[i]);
    }
}
