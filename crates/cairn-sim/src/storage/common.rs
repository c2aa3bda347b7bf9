//! Data that no step changes, and that many bodies or shapes have alike.

use std::ops::Deref;
use std::sync::Arc;

/// How many of its neighbours in a store a new body or shape is compared with.
const LOOK_BACK: usize = 8;

/// Held once for all that have it, and for all snapshots of them.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Common<T>(Arc<T>);

impl<T> Common<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    /// Takes that of one of the `elements` at or just before `place`, if it `fits`. Like things are mostly made together.
    pub fn find<E>(elements: &[E], place: u32, of: impl Fn(&E) -> &Self, fits: impl Fn(&T) -> bool) -> Option<Self> {
        let near = elements[..elements.len().min(place as usize + 1)].iter().rev().take(LOOK_BACK);
        near.map(of).find(|common| fits(common)).cloned()
    }

    pub fn edit(&mut self) -> &mut T
    where
        T: Clone,
    {
        Arc::make_mut(&mut self.0)
    }
}

impl<T> Clone for Common<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl<T> Deref for Common<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
