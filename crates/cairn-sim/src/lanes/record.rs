//! Moves structs of floats between memory, where each is whole, and lanes, where each field is a vector.

use super::{Lanes, MAX_WIDTH, Plain, Quad};
use crate::math::{Size, Vector};
use std::mem::MaybeUninit;
use std::ptr::copy_nonoverlapping;

/// A struct that holds only `f32`.
///
/// # Safety
/// `Self` and `Wide<L>` are `repr(C)`, with an `L` in the one wherever the other has an `f32`, and nothing else.
pub(crate) unsafe trait Record: Plain {
    type Wide<L: Lanes>: Plain;
    const FLOATS: usize = size_of::<Self>() / size_of::<f32>();
}

// SAFETY: a vector is an array of its entries.
unsafe impl<S: Size> Record for Vector<f32, S> {
    type Wide<L: Lanes> = Vector<L, S>;
}

/// Declares a [`Record`], generic over the dimension `D` and the lanes `L`. Its fields are `L`, vectors,
/// arrays and other records. A field of any other type fails the size check in [`gather_raw`].
macro_rules! record {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default)]
        #[repr(C)]
        pub(crate) struct $name<D: $crate::Dim, L: $crate::lanes::Lanes = f32> {
            $($(#[$field_meta])* pub $field: $kind,)*
        }

        #[allow(unsafe_code)]
        // SAFETY: the struct is `repr(C)`, and made of `L` alone.
        unsafe impl<D: $crate::Dim> $crate::lanes::Record for $name<D> {
            type Wide<L: $crate::lanes::Lanes> = $name<D, L>;
        }

        $crate::snapshot::saved_as_floats!($name<D>, D: $crate::Dim);
    };
}
pub(crate) use record;

/// Runs `$body` for each quad of a record, unrolled, so that the compiler drops the quads that nobody reads.
macro_rules! for_each_quad {
    ($record:ty, $lanes:ty, $first:ident, $count:ident, $body:block) => {
        const {
            assert!(<$record>::FLOATS <= 32);
            assert!(size_of::<<$record>::Wide<$lanes>>() == <$record>::FLOATS * size_of::<$lanes>());
        }
        for_each_quad!(@at $record, $first, $count, $body, 0 4 8 12 16 20 24 28);
    };
    (@at $record:ty, $first:ident, $count:ident, $body:block, $($at:literal)*) => {$(
        if const { <$record>::FLOATS > $at } {
            let $first: usize = $at;
            let $count = const { if <$record>::FLOATS < $at + 4 { <$record>::FLOATS % 4 } else { 4 } };
            $body
        }
    )*};
}

/// One value per lane. The entries past the width repeat the first.
#[inline(always)]
pub(crate) fn lanes_of<L: Lanes, T: Copy>(value: impl Fn(usize) -> T) -> [T; MAX_WIDTH] {
    let mut values = [value(0); MAX_WIDTH];
    for lane in 1..L::WIDTH {
        values[lane] = value(lane);
    }
    values
}

/// # Safety
/// `source` gives a readable record for each lane.
#[inline(always)]
pub(crate) unsafe fn gather_raw<L: Lanes, R: Record>(source: impl Fn(usize) -> *const R) -> R::Wide<L> {
    let sources = lanes_of::<L, _>(source);
    let mut wide = MaybeUninit::<R::Wide<L>>::uninit();
    for_each_quad!(R, L, first, count, {
        let values = L::from_quads(
            #[inline(always)]
            |lane| {
                let mut quad = [0.0; 4];
                // SAFETY: floats `first..first + count` are inside the record.
                unsafe { copy_nonoverlapping(sources[lane].cast::<f32>().add(first), quad.as_mut_ptr(), count) };
                quad
            },
        );
        // SAFETY: the wide record has as many `L` as the record has floats.
        unsafe { copy_nonoverlapping(values.as_ptr(), wide.as_mut_ptr().cast::<L>().add(first), count) };
    });
    // SAFETY: the quads cover every field.
    unsafe { wide.assume_init() }
}

/// # Safety
/// `target` gives a writable record for each lane. Lanes may share one.
#[inline(always)]
pub(crate) unsafe fn scatter_raw<L: Lanes, R: Record>(wide: &R::Wide<L>, target: impl Fn(usize) -> *mut R) {
    let targets = lanes_of::<L, _>(target);
    for_each_quad!(R, L, first, count, {
        let mut values = [L::zero(); 4];
        // SAFETY: the wide record has as many `L` as the record has floats.
        unsafe { copy_nonoverlapping(std::ptr::from_ref(wide).cast::<L>().add(first), values.as_mut_ptr(), count) };
        L::to_quads(
            values,
            #[inline(always)]
            // SAFETY: floats `first..first + count` are inside the record.
            |lane, quad| unsafe { copy_nonoverlapping(quad.as_ptr(), targets[lane].cast::<f32>().add(first), count) },
        );
    });
}

/// Loads one record into each lane.
#[inline(always)]
pub(crate) fn gather<'a, L: Lanes, R: Record>(source: impl Fn(usize) -> &'a R) -> R::Wide<L> {
    // SAFETY: references are readable.
    unsafe { gather_raw::<L, R>(|lane| source(lane)) }
}

#[inline(always)]
pub(crate) fn gather_quads<'a, L: Lanes>(source: impl Fn(usize) -> &'a Quad) -> [L; 4] {
    let sources = lanes_of::<L, _>(source);
    L::from_quads(
        #[inline(always)]
        |lane| *sources[lane],
    )
}

/// Writes each of the first `count` lanes to its `target`.
#[inline(always)]
pub(crate) fn scatter_to<'a, L: Lanes, R: Record>(
    count: usize,
    wide: &R::Wide<L>,
    target: impl Fn(usize) -> &'a mut R,
) {
    let mut spare = MaybeUninit::<R>::uninit();
    let mut targets = [spare.as_mut_ptr(); MAX_WIDTH];
    if count >= L::WIDTH {
        targets = lanes_of::<L, _>(|lane| std::ptr::from_mut(target(lane)));
    } else {
        (0..count).for_each(|lane| targets[lane] = target(lane));
    }
    // SAFETY: each pointer comes from a reference, or is to the spare.
    unsafe { scatter_raw::<L, R>(wide, |lane| targets[lane]) }
}

/// Each lane's record. The entries past the width are zero.
#[inline(always)]
pub(crate) fn scatter<L: Lanes, R: Record>(wide: &R::Wide<L>) -> [R; MAX_WIDTH] {
    let mut records = [R::default(); MAX_WIDTH];
    let first = records.as_mut_ptr();
    // SAFETY: every lane is below `MAX_WIDTH`.
    unsafe { scatter_raw::<L, R>(wide, |lane| first.add(lane)) };
    records
}

#[inline(always)]
pub(crate) fn as_floats<R: Record>(records: &[R]) -> &[f32] {
    // SAFETY: a record is `FLOATS` floats without padding.
    unsafe { std::slice::from_raw_parts(records.as_ptr().cast(), records.len() * R::FLOATS) }
}

#[inline(always)]
pub(crate) fn as_floats_mut<R: Record>(records: &mut [R]) -> &mut [f32] {
    // SAFETY: a record is `FLOATS` floats without padding.
    unsafe { std::slice::from_raw_parts_mut(records.as_mut_ptr().cast(), records.len() * R::FLOATS) }
}
