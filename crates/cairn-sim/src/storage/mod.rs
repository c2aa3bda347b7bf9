//! Where bodies and their shapes are kept.

mod adjacency;
mod check;
mod collider;
mod common;
mod records;
mod shapes;
mod slab;

pub(crate) use adjacency::Adjacency;
pub(crate) use collider::{Collider, Kind, Traits};
pub(crate) use common::Common;
pub(crate) use records::{Form, Motion, Placement, Solid, Track};
pub(crate) use slab::{Slab, put};

use crate::broad_phase::Tree;
use crate::{Body, BodyId, Dim};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The index that names nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// Names a body or a collider: its store, and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Key(pub u32);

impl Key {
    const STATIC: u32 = 1 << 31;

    #[inline(always)]
    pub fn new(is_static: bool, index: u32) -> Self {
        Self(if is_static { index | Self::STATIC } else { index })
    }

    #[inline(always)]
    pub fn is_static(self) -> bool {
        self.0 >= Self::STATIC
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::STATIC) as usize
    }

    /// The index, unless it is one of the static store.
    #[inline(always)]
    pub fn moving(self) -> Option<u32> {
        (!self.is_static()).then_some(self.0)
    }

    /// Looks the key up in the moving or the static array, without a branch.
    #[inline(always)]
    pub fn pick<'a, T>(self, arrays: &[&'a [T]; 2]) -> &'a T {
        &arrays[(self.0 >> 31) as usize][self.index()]
    }
}

#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Store<D: Dim> {
    pub bodies: Slab<Body<D>>,
    pub colliders: Slab<Collider<D>>,
    /// By collider.
    pub tracks: Vec<Track<D>>,
    pub tree: Tree,
    /// How many of the colliders are sensors, and how many are continuous.
    pub sensors: usize,
    pub continuous: usize,
    /// By body and shape: the collider of every few shapes, so that none is far to find in a long list.
    waypoints: BTreeMap<(usize, u32), u32>,
}

impl<D: Dim> Default for Store<D> {
    fn default() -> Self {
        Self {
            bodies: Slab::default(),
            colliders: Slab::default(),
            tracks: Vec::new(),
            tree: Tree::new(D::AXES),
            sensors: 0,
            continuous: 0,
            waypoints: BTreeMap::new(),
        }
    }
}

/// Follows a linked list of indices up to [`NONE`].
#[inline(always)]
pub(crate) fn chain(first: u32, next: impl Fn(u32) -> u32) -> impl Iterator<Item = u32> {
    let some = |index| (index != NONE).then_some(index);
    std::iter::successors(some(first), move |&index| some(next(index)))
}

/// Clones of a world share the static store until one of them changes it.
#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Stores<D: Dim> {
    pub moving: Store<D>,
    pub statics: Arc<Store<D>>,
    /// By serial number: where the bodies are that have changed to or from static.
    #[serde(serialize_with = "crate::snapshot::sorted")]
    pub relocated: FxHashMap<u64, Key>,
}

impl<D: Dim> Stores<D> {
    #[inline]
    pub fn of(&self, key: Key) -> &Store<D> {
        if key.is_static() { &self.statics } else { &self.moving }
    }

    pub fn edit(&mut self, is_static: bool) -> &mut Store<D> {
        if is_static { Arc::make_mut(&mut self.statics) } else { &mut self.moving }
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<&Body<D>> {
        let at = |key: Key| self.of(key).bodies.get(key.index()).filter(|body| body.id == id);
        at(id.key).or_else(|| at(*self.relocated.get(&{ id.serial })?))
    }

    #[inline]
    pub fn collider(&self, key: Key) -> &Collider<D> {
        &self.of(key).colliders[key.index()]
    }

    /// For [`Key::pick`].
    pub fn colliders(&self) -> [&[Collider<D>]; 2] {
        [&self.moving.colliders, &self.statics.colliders]
    }

    /// For [`Key::pick`].
    pub fn tracks(&self) -> [&[Track<D>]; 2] {
        [&self.moving.tracks, &self.statics.tracks]
    }
}
