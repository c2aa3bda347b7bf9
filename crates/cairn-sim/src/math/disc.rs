//! The part of a disc that a line cuts off.

use super::polynomial::polynomial;
use crate::lanes::Lanes;
use std::f32::consts::{FRAC_PI_2, PI};

/// The area θ − sin θ cos θ of the unit disc beyond a chord at the distance cos θ, to within 1e-6 of itself, and sin θ.
#[inline(always)]
pub(crate) fn disc_segment<L: Lanes>(cos: L) -> (L, L) {
    /// A fit to the smaller segment's area over sin³ θ, which is smooth even where the segment vanishes.
    const FIT: [f32; 9] = [
        FRAC_PI_2,
        -1.999_906,
        2.352_98,
        -2.628_024_5,
        2.712_026_7,
        -2.373_958,
        1.547_932_8,
        -0.633_639_6,
        0.118_459_7,
    ];
    let (distance, one) = (cos.abs().lesser(L::one()), L::one());
    let square = (one - distance) * (one + distance);
    let sin = square.sqrt();
    let smaller = square * polynomial(distance, FIT) * sin;
    (L::select(cos.below(L::zero()), L::splat(PI) - smaller, smaller), sin)
}
