//! Brings a body's shapes and pairs up to date after it was moved outside the solver.

use super::World;
use crate::Dim;
use crate::broad_phase::{Aabb, Placer};
use crate::storage::Key;

impl<D: Dim> World<D> {
    /// After an awake body's state was changed outside the solver.
    pub(super) fn refresh_body(&mut self, body: Key) {
        self.for_each_pair(body, |world, pair| world.contacts.watch(pair));
        self.place_shapes(body);
    }

    pub(super) fn place_shapes(&mut self, body: Key) {
        if self.is_enabled(body) {
            self.scratch.colliders.extend(self.stores.of(body).colliders_of(body.index()));
            self.place_listed_colliders(body.is_static());
        }
    }

    /// Those in the scratch list, which it empties.
    pub(super) fn place_listed_colliders(&mut self, is_static: bool) {
        self.scratch.make_room_for(1);
        self.characters.disturbed |= is_static;
        self.vehicles.disturbed |= is_static;
        let (store, colliders) = (self.stores.edit(is_static), &mut self.scratch.colliders);
        let placed = &mut self.scratch.reports[0].placed;
        Placer::new(store, &self.settings).place::<f32>(colliders, placed);
        for collider in colliders.drain(..) {
            let track = &mut store.tracks[collider as usize];
            // The caller has the body's pairs tested anew, so they owe nothing for the jump.
            track.motion.wander = store.colliders[collider as usize].solid.placement.swing;
        }
        for collider in placed.reboxed.drain(..) {
            store.tree.carry(collider, Aabb::new(&store.tracks[collider as usize].bounds));
        }
        store.tree.touch_up();
        placed.dashes.clear();
    }

    /// Calls `visit` with each pair that `body` is part of now.
    pub(super) fn for_each_pair(&mut self, body: Key, mut visit: impl FnMut(&mut Self, u32)) {
        let start = self.scratch.pairs.len();
        self.scratch.pairs.extend(self.contacts.adjacency.edges(body));
        // The list is a stack, since `visit` may come back here.
        for index in start..self.scratch.pairs.len() {
            visit(self, self.scratch.pairs[index]);
        }
        self.scratch.pairs.truncate(start);
    }
}
