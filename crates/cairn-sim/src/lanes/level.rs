//! Which instruction set runs the kernels.

/// An instruction set. All of them give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Simd {
    /// One lane.
    Scalar,
    /// Four lanes: SSE2, NEON on 64-bit Arm, or WebAssembly's if the build enables `simd128`.
    Sse,
    /// Eight lanes.
    Avx2,
    /// Eight lanes, with the further registers of AVX-512.
    Avx512,
}

impl Simd {
    /// The best level of this processor.
    pub fn best() -> Self {
        match fearless_simd::Level::new() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(_) => Self::Avx512,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(_) => Self::Avx2,
            _ if cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")) => Self::Sse,
            _ => Self::Scalar,
        }
    }

    /// Every level that this processor has, the lowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Scalar, Self::Sse, Self::Avx2, Self::Avx512].into_iter().filter(|&level| level <= Self::best())
    }
}

/// Evaluates `$body` with the type `$lanes` set to the lanes of `$level`, or of the best level if that is lower.
macro_rules! dispatch {
    ($level:expr, $lanes:ident => $body:expr) => {
        match $crate::Simd::best().min($level) {
            #[cfg(target_arch = "x86_64")]
            $crate::Simd::Avx512 => {
                type $lanes = $crate::lanes::Avx512;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::Simd::Avx2 => {
                type $lanes = $crate::lanes::Avx2;
                $body
            }
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
            $crate::Simd::Sse => {
                type $lanes = $crate::lanes::Four;
                $body
            }
            _ => {
                type $lanes = f32;
                $body
            }
        }
    };
}
pub(crate) use dispatch;
