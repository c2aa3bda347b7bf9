//! Hints to the cache. They do nothing but on x86-64.

/// Asks for a value to be brought into cache, for a gather that is soon to come.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    // A value that begins a line needs only the first byte of its last.
    prefetch_bytes(value.cast(), if align_of::<T>() < 64 { size_of::<T>() } else { size_of::<T>() - 63 });
}

/// The same for the lines that hold `count` bytes.
#[inline(always)]
pub(crate) fn prefetch_bytes(first: *const u8, count: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..(count - 1).div_ceil(64) + 1 {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add((64 * line).min(count - 1)).cast()) };
    }
    let _ = (first, count);
}
