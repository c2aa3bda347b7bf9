//! Polynomials, which stand in for trigonometry in lanes.

use crate::lanes::Lanes;

/// Horner's rule, with the constant term first.
#[inline(always)]
pub(super) fn polynomial<L: Lanes, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = L::splat(coefficients[N - 1]);
    for i in 1..N {
        sum = sum * x + L::splat(coefficients[N - 1 - i]);
    }
    sum
}
