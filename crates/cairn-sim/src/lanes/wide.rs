//! Four and eight lanes, on `fearless_simd`.
//!
//! A wide type is only ever named by [`dispatch`](super::dispatch), for a level that the processor has.

#[allow(unused_macros, reason = "a target without vectors has no use for it")]
macro_rules! wide {
    ($module:ident, $name:ident, $token:ty, $floats:ident, $mask:ident, $width:literal, $transpose:ident) => {
        pub(crate) use $module::$name;

        mod $module {
            use crate::lanes::{Lanes, Mask, Quad};
            use fearless_simd::{prelude::*, $floats, $mask};
            use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

            #[derive(Clone, Copy)]
            #[repr(transparent)]
            pub struct $name($floats<$token>);

            #[derive(Clone, Copy)]
            pub struct Flags($mask<$token>);

            #[inline(always)]
            fn token() -> $token {
                // SAFETY: `dispatch` reaches this module only for a level that `Simd::best` found.
                #[allow(unused_unsafe, reason = "safe where the target guarantees the instruction set")]
                unsafe {
                    <$token>::assume_supported()
                }
            }

            operators!($name: Add add, Sub sub, Mul mul, Div div; Neg neg);
            operators!(Flags: BitAnd bitand, BitOr bitor; Not not);

            impl Default for $name {
                #[inline(always)]
                fn default() -> Self {
                    Self::zero()
                }
            }

            impl Mask for Flags {
                #[inline(always)]
                fn bits(self) -> u32 {
                    self.0.to_bitmask() as u32
                }
            }

            impl Lanes for $name {
                const WIDTH: usize = $width;
                type Mask = Flags;

                #[inline(never)]
                fn enter<R>(kernel: impl FnOnce() -> R) -> R {
                    token().vectorize(
                        #[inline(always)]
                        || {
                            // Makes the compiler align the stack, or spilled vectors straddle cache lines and pages.
                            std::hint::black_box(&std::mem::MaybeUninit::<Self>::uninit());
                            kernel()
                        },
                    )
                }

                #[inline(always)]
                fn splat(value: f32) -> Self {
                    Self($floats::simd_from(token(), [value; $width]))
                }

                #[inline(always)]
                fn load(values: &[f32]) -> Self {
                    Self($floats::from_slice(token(), &values[..$width]))
                }

                #[inline(always)]
                fn store(self, values: &mut [f32]) {
                    self.0.store_slice(&mut values[..$width]);
                }

                // Only x86 defines its minimum and maximum as compare-and-select.
                #[inline(always)]
                fn lesser(self, other: Self) -> Self {
                    if cfg!(target_arch = "x86_64") {
                        Self(self.0.min(other.0))
                    } else {
                        Self::select(self.below(other), self, other)
                    }
                }

                #[inline(always)]
                fn greater(self, other: Self) -> Self {
                    if cfg!(target_arch = "x86_64") {
                        Self(self.0.max(other.0))
                    } else {
                        Self::select(self.above(other), self, other)
                    }
                }

                #[inline(always)]
                fn abs(self) -> Self {
                    Self(self.0.abs())
                }

                #[inline(always)]
                fn sqrt(self) -> Self {
                    Self(self.0.sqrt())
                }

                #[inline(always)]
                fn below(self, other: Self) -> Flags {
                    Flags(self.0.simd_lt(other.0))
                }

                #[inline(always)]
                fn at_most(self, other: Self) -> Flags {
                    Flags(self.0.simd_le(other.0))
                }

                #[inline(always)]
                fn select(mask: Flags, then: Self, otherwise: Self) -> Self {
                    Self(mask.0.select(then.0, otherwise.0))
                }

                #[inline(always)]
                fn from_quads(quad: impl Fn(usize) -> Quad) -> [Self; 4] {
                    let [a, b, c, d] = super::$transpose::from_quads(token(), quad);
                    [Self(a), Self(b), Self(c), Self(d)]
                }

                #[inline(always)]
                fn to_quads([a, b, c, d]: [Self; 4], put: impl FnMut(usize, Quad)) {
                    super::$transpose::to_quads(token(), [a.0, b.0, c.0, d.0], put);
                }
            }
        }
    };
}

#[allow(unused_macros, reason = "a target without vectors has no use for it")]
macro_rules! operators {
    ($name:ident: $($binary:ident $method:ident),*; $unary:ident $unary_method:ident) => {
        $(impl $binary for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        })*
        impl $unary for $name {
            type Output = Self;
            #[inline(always)]
            fn $unary_method(self) -> Self {
                Self(self.0.$unary_method())
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
wide!(sse, Four, fearless_simd::Sse2, f32x4, mask32x4, 4, four);
#[cfg(target_arch = "aarch64")]
wide!(neon, Four, fearless_simd::Neon, f32x4, mask32x4, 4, four);
#[cfg(target_feature = "simd128")]
wide!(wasm, Four, fearless_simd::WasmSimd128, f32x4, mask32x4, 4, four);
#[cfg(target_arch = "x86_64")]
wide!(avx2, Avx2, fearless_simd::Avx2, f32x8, mask32x8, 8, eight);
// Eight lanes here too, with twice the registers. Sixteen would leave more lanes idle in small colours and batches.
#[cfg(target_arch = "x86_64")]
wide!(avx512, Avx512, fearless_simd::Avx512, f32x8, mask32x8, 8, eight);

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod four {
    use crate::lanes::Quad;
    use fearless_simd::{f32x4, prelude::*};

    #[inline(always)]
    fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
        let ((p, q), (r, s)) = (a.interleave(c), b.interleave(d));
        let ((a, b), (c, d)) = (p.interleave(r), q.interleave(s));
        [a, b, c, d]
    }

    #[inline(always)]
    pub fn from_quads<S: Simd>(simd: S, quad: impl Fn(usize) -> Quad) -> [f32x4<S>; 4] {
        transpose([quad(0).simd_into(simd), quad(1).simd_into(simd), quad(2).simd_into(simd), quad(3).simd_into(simd)])
    }

    #[inline(always)]
    pub fn to_quads<S: Simd>(_: S, values: [f32x4<S>; 4], mut put: impl FnMut(usize, Quad)) {
        let [a, b, c, d] = transpose(values);
        put(0, *a);
        put(1, *b);
        put(2, *c);
        put(3, *d);
    }
}

/// Quads `i` and `i + 4` share a register, so that no shuffle crosses its halves. `fearless_simd` has no such shuffle.
#[cfg(target_arch = "x86_64")]
mod eight {
    use crate::lanes::Quad;
    use fearless_simd::{f32x8, prelude::*};
    use std::arch::x86_64::*;

    #[inline(always)]
    fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        // SAFETY: both users of this module have AVX.
        unsafe {
            let (p, q) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (r, s) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(p, r),
                _mm256_shuffle_ps::<0xee>(p, r),
                _mm256_shuffle_ps::<0x44>(q, s),
                _mm256_shuffle_ps::<0xee>(q, s),
            ]
        }
    }

    #[inline(always)]
    fn join(low: Quad, high: Quad) -> __m256 {
        // SAFETY: both users of this module have AVX, and each pointer is to four floats.
        unsafe { _mm256_loadu2_m128(high.as_ptr(), low.as_ptr()) }
    }

    #[inline(always)]
    fn split(both: __m256, lane: usize, put: &mut impl FnMut(usize, Quad)) {
        let (mut low, mut high) = ([0.0; 4], [0.0; 4]);
        // SAFETY: both users of this module have AVX, and each pointer is to four floats.
        unsafe { _mm256_storeu2_m128(high.as_mut_ptr(), low.as_mut_ptr(), both) };
        put(lane, low);
        put(lane + 4, high);
    }

    #[inline(always)]
    pub fn from_quads<S: Simd>(simd: S, quad: impl Fn(usize) -> Quad) -> [f32x8<S>; 4] {
        let [a, b, c, d] =
            transpose([join(quad(0), quad(4)), join(quad(1), quad(5)), join(quad(2), quad(6)), join(quad(3), quad(7))]);
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
    }

    #[inline(always)]
    pub fn to_quads<S: Simd>(_: S, [a, b, c, d]: [f32x8<S>; 4], mut put: impl FnMut(usize, Quad)) {
        let [a, b, c, d] = transpose([a.into(), b.into(), c.into(), d.into()]);
        split(a, 0, &mut put);
        split(b, 1, &mut put);
        split(c, 2, &mut put);
        split(d, 3, &mut put);
    }
}
