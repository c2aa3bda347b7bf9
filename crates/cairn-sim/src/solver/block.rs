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
use crate::lanes::{Lanes, Mask, set_bits};
use crate::math::{Size, Symmetric, Vector};

/// This share of its group's trace is added to each diagonal entry. It outweighs rounding, so that a matrix that
/// is singular or nearly so errs toward a response that is too weak, which later passes make up for.
const SLACK: f32 = 4e-7;

#[derive(Clone, Copy, Default)]
pub(super) struct Block<D: Dim, L: Lanes> {
    /// By column.
    pub matrix: Coordinates<D, Coordinates<D, L>>,
    /// 1 or 0. A coordinate along which neither body can move is neither.
    pub locked: Coordinates<D, L>,
    pub free: Coordinates<D, L>,
}

impl<D: Dim, L: Lanes> Block<D, L> {
    /// `matrix` is K, and zero in the coordinates that a lane ignores. `used` has a bit for each that some lane has.
    #[inline(always)]
    pub fn sweep(&mut self, locked: Coordinates<D, L>, free: Coordinates<D, L>, used: u32) {
        let matrix = &mut self.matrix;
        for group in 0..2 {
            let mut trace = L::zero();
            for i in group_of::<D>(group) {
                trace = trace + matrix[i][i];
            }
            for i in group_of::<D>(group) {
                let movable = matrix[i][i].above(trace.times(1e-10));
                (self.locked[i], self.free[i]) = (locked[i].zero_unless(movable), free[i].zero_unless(movable));
                matrix[i][i] = matrix[i][i] + trace.times(SLACK);
            }
        }
        for pivot in set_bits(used) {
            let lanes = self.locked[pivot].positive();
            if !lanes.any() {
                continue;
            }
            let column = matrix[pivot];
            let inverse = column[pivot].inverse_or_zero().zero_unless(lanes);
            let shares = column * inverse;
            for i in 0..D::FREEDOMS {
                matrix[i] -= shares * column[i];
                matrix[i][pivot] = L::select(lanes, shares[i], matrix[i][pivot]);
            }
            matrix[pivot] = Vector::select(lanes, shares, column);
            matrix[pivot][pivot] = L::select(lanes, -inverse, column[pivot]);
        }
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
