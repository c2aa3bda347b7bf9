//! Entities that wait for work, served once each and oldest first, whatever the order of the edits.

use crate::Entities;
use std::cmp::Reverse;

/// How a body is to reach its transform. Of two requests, the greater holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(super) enum Move {
    /// It stays where it is in the world.
    Stay,
    Sweep,
    Teleport,
}

/// What has happened to a body or joint.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Work {
    pub(super) moved: Move,
    /// Its components were written.
    pub(super) edited: bool,
}

impl Work {
    pub(super) const EDIT: Self = Self { moved: Move::Stay, edited: true };
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Queue<K> {
    arrived: Vec<(K, Work)>,
    /// With each entity's creation order. The next to be served is last.
    sorted: Vec<(u64, K, Work)>,
}

impl<K> Default for Queue<K> {
    fn default() -> Self {
        Self { arrived: Vec::new(), sorted: Vec::new() }
    }
}

impl<K: Copy> Queue<K> {
    pub(super) fn push(&mut self, entity: K, work: Work) {
        self.arrived.push((entity, work));
    }

    /// The oldest entity, with all the work asked for it. Removed entities are dropped.
    pub(super) fn pop<E: Entities<Key = K>>(&mut self, entities: &E) -> Option<(K, Work)> {
        if !self.arrived.is_empty() {
            let ranked = |(entity, work)| Some((entities.creation_order(entity)?, entity, work));
            self.sorted.extend(self.arrived.drain(..).filter_map(ranked));
            self.sorted.sort_unstable_by_key(|&(order, ..)| Reverse(order));
        }
        let (order, entity, mut work) = self.sorted.pop()?;
        while let Some((.., more)) = self.sorted.pop_if(|next| next.0 == order) {
            work = Work { moved: work.moved.max(more.moved), edited: work.edited || more.edited };
        }
        Some((entity, work))
    }
}
