//! A stack that costs nothing to make. Clearing its room would take as long as a short search does.

use std::mem::MaybeUninit;

/// The first `len` values of its room are set.
pub(crate) struct Stack<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    len: usize,
}

impl<'a, T: Copy> Stack<'a, T> {
    #[inline(always)]
    pub fn new(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self { room, len: 0 }
    }

    /// Without a branch, so there must be room either way.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, value: T) {
        self.room[self.len].write(value);
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the length only ever grows over a value that was just written.
        Some(unsafe { self.room[self.len].assume_init() })
    }
}
