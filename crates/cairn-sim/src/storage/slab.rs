//! An array whose elements keep their index.

use crate::error::ensure;
use std::ops::{Deref, DerefMut};

/// A released element stays in place until its index is used again, so its type says whether it is alive.
#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Slab<T> {
    elements: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { elements: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    /// The index that the next element will get.
    pub fn next_index(&self) -> u32 {
        self.free.last().copied().unwrap_or(self.elements.len() as u32)
    }

    pub fn insert(&mut self, element: T) -> u32 {
        let index = self.next_index();
        self.free.pop();
        put(&mut self.elements, index, element);
        index
    }

    /// Takes a released element as it is, with its buffers, or else a new one.
    pub fn recycle(&mut self) -> u32
    where
        T: Default,
    {
        self.free.pop().unwrap_or_else(|| self.insert(T::default()))
    }

    pub fn release(&mut self, index: u32) {
        self.free.push(index);
    }

    /// By index: whether it is in use. Fails unless each free index exists, and is free once.
    pub fn occupancy(&self) -> Result<Vec<bool>, String> {
        let mut used = vec![true; self.elements.len()];
        for &index in &self.free {
            ensure!(used.get_mut(index as usize).is_some_and(std::mem::take), "place {index} is wrongly free");
        }
        Ok(used)
    }

    pub fn count(&self) -> usize {
        self.elements.len() - self.free.len()
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.elements
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.elements
    }
}

/// Sets an element of an array that runs parallel to a slab, and so grows by at most one.
pub(crate) fn put<T>(elements: &mut Vec<T>, index: u32, element: T) {
    match elements.get_mut(index as usize) {
        Some(slot) => *slot = element,
        None => elements.push(element),
    }
}
