//! Entities that wait for work, served once each and oldest first, whatever the order of the edits.

use crate::Entities;
use std::cmp::Reverse;

pub(super) struct Queue<K, W> {
    arrived: Vec<(K, W)>,
    /// With each entity's creation order. The next to be served is last.
    sorted: Vec<(u64, K, W)>,
}

impl<K, W> Default for Queue<K, W> {
    fn default() -> Self {
        Self { arrived: Vec::new(), sorted: Vec::new() }
    }
}

impl<K: Copy, W: Copy + Ord> Queue<K, W> {
    pub(super) fn push(&mut self, entity: K, work: W) {
        self.arrived.push((entity, work));
    }

    /// The oldest entity, with the greatest work asked for it. Removed entities are dropped.
    pub(super) fn pop<E: Entities<Key = K>>(&mut self, entities: &E) -> Option<(K, W)> {
        if !self.arrived.is_empty() {
            let ranked = |(entity, work)| Some((entities.creation_order(entity)?, entity, work));
            self.sorted.extend(self.arrived.drain(..).filter_map(ranked));
            self.sorted.sort_unstable_by_key(|&(order, _, work)| Reverse((order, work)));
            self.sorted.dedup_by_key(|&mut (order, ..)| order);
        }
        self.sorted.pop().map(|(_, entity, work)| (entity, work))
    }
}
