//! Lets the tasks of a stage write to one array.

use crate::lanes::{Lanes, MAX_WIDTH, Record, gather_raw, prefetch, prefetch_bytes, scatter_raw, scatter_to};
use std::marker::PhantomData;
use std::ops::{Index, Range};

/// A slice that several tasks use at once. Indices are checked, but ownership is the caller's duty:
/// **while a task writes or claims an element, nothing else may touch it.**
///
/// Each use says where that comes from: a worker's number, a task's range, a tile's bodies, or a colour.
/// `World::validate` checks the last two.
pub(crate) struct Shared<'a, T> {
    first: *mut T,
    len: usize,
    _borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: tasks share the elements that they only read, and own those that they write.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(elements: &'a mut [T]) -> Self {
        Self { first: elements.as_mut_ptr(), len: elements.len(), _borrow: PhantomData }
    }

    #[inline(always)]
    fn pointer(self, index: usize) -> *mut T {
        assert!(index < self.len);
        self.first.wrapping_add(index)
    }

    #[inline(always)]
    pub fn claim(self, index: usize) -> &'a mut T {
        // SAFETY: the index is checked, and the task owns the element.
        unsafe { &mut *self.pointer(index) }
    }

    #[inline(always)]
    pub fn claim_range(self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is checked, and the task owns its elements.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(range.start), range.len()) }
    }

    /// Another task may own the element.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        prefetch(self.first.wrapping_add(index));
    }

    /// The same for its first `bytes`.
    #[inline(always)]
    pub fn prefetch_head(self, index: usize, bytes: usize) {
        prefetch_bytes(self.first.wrapping_add(index).cast(), bytes);
    }

    pub fn len(self) -> usize {
        self.len
    }

    /// Writes each of the first `count` lanes to one field of the element at `index(lane)`.
    #[inline(always)]
    pub fn scatter_field<L: Lanes, R: Record>(
        self,
        count: usize,
        index: impl Fn(usize) -> usize,
        field: impl Fn(&mut T) -> &mut R,
        wide: &R::Wide<L>,
    ) {
        scatter_to::<L, R>(count, wide, |lane| field(self.claim(index(lane))));
    }
}

impl<T> Index<usize> for Shared<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        // SAFETY: the index is checked, and no other task writes the element.
        unsafe { &*self.pointer(index) }
    }
}

/// One element's place per lane, with their bound, so that one comparison checks them all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slots<R> {
    /// In bytes. One that overflows is only smaller, and still an element's, since the size is a power of two.
    offsets: [u32; MAX_WIDTH],
    highest: u32,
    _of: PhantomData<R>,
}

impl<R> Slots<R> {
    #[inline(always)]
    pub fn new(indices: [u32; MAX_WIDTH]) -> Self {
        const { assert!(size_of::<R>().is_power_of_two()) };
        let (mut offsets, mut highest) = (indices, 0);
        for offset in &mut offsets {
            (highest, *offset) = (highest.max(*offset), offset.wrapping_mul(size_of::<R>() as u32));
        }
        Self { offsets, highest, _of: PhantomData }
    }
}

impl<R: Record> Shared<'_, R> {
    #[inline(always)]
    pub fn gather<L: Lanes>(self, slots: &Slots<R>) -> R::Wide<L> {
        assert!((slots.highest as usize) < self.len);
        // SAFETY: the places are checked, and no other task writes these elements.
        unsafe { gather_raw::<L, R>(|lane| self.first.byte_add(slots.offsets[lane] as usize)) }
    }

    /// Writes the lanes to consecutive elements.
    #[inline(always)]
    pub fn scatter_from<L: Lanes>(self, first: usize, wide: &R::Wide<L>) {
        let first = self.claim_range(first..first + L::WIDTH).as_mut_ptr();
        // SAFETY: the range has one element for each lane.
        unsafe { scatter_raw::<L, R>(wide, |lane| first.add(lane)) }
    }

    #[inline(always)]
    pub fn scatter<L: Lanes>(self, slots: &Slots<R>, wide: &R::Wide<L>) {
        assert!((slots.highest as usize) < self.len);
        // SAFETY: the places are checked, and the task owns these elements.
        unsafe { scatter_raw::<L, R>(wide, |lane| self.first.byte_add(slots.offsets[lane] as usize)) }
    }
}
