//! Each body's list of colliders.

use super::{Collider, Common, Key, Kind, NONE, Store, Track, Traits, chain, put};
use crate::broad_phase::Aabb;
use crate::{Dim, Shape};

/// Shapes from one waypoint to the next.
const STRIDE: u32 = 16;

pub(super) fn is_waypoint(shape: u32) -> bool {
    shape > 0 && shape.is_multiple_of(STRIDE)
}

impl<D: Dim> Store<D> {
    /// The indices of a body's colliders, in the order of its shapes.
    pub fn colliders_of(&self, body: usize) -> impl Iterator<Item = u32> {
        self.colliders_from(self.bodies[body].first_collider)
    }

    fn colliders_from(&self, first: u32) -> impl Iterator<Item = u32> {
        chain(first, |collider| self.colliders[collider as usize].next)
    }

    pub fn collider_at(&self, body: usize, shape: u32) -> Option<u32> {
        let first = match shape - shape % STRIDE {
            0 => self.bodies[body].first_collider,
            waypoint => *self.waypoints.get(&(body, waypoint))?,
        };
        self.colliders_from(first).nth((shape % STRIDE) as usize)
    }

    /// Makes it the last of its body. It is not yet placed.
    pub fn append(&mut self, collider: Collider<D>) -> u32 {
        let (key, slot) = (collider.body, self.colliders.next_index());
        let body = &mut self.bodies[key.index()];
        match std::mem::replace(&mut body.last_collider, slot) {
            NONE => body.first_collider = slot,
            last => self.colliders[last as usize].next = slot,
        }
        if is_waypoint(body.shape_count) {
            self.waypoints.insert((key.index(), body.shape_count), slot);
        }
        body.shape_count += 1;
        self.admit(slot, &collider);
        self.colliders.insert(Collider { next: NONE, key: Key::new(key.is_static(), slot), ..collider })
    }

    /// The old one has no pairs, and the new one is not yet placed.
    pub fn replace(&mut self, slot: u32, collider: Collider<D>) {
        let Collider { next, key, .. } = self.colliders[slot as usize];
        self.retire(slot);
        self.admit(slot, &collider);
        self.colliders[slot as usize] = Collider { next, key, ..collider };
    }

    /// They have no pairs, and the body is about to be replaced or removed.
    pub fn remove_colliders(&mut self, body: usize) {
        let mut slot = self.bodies[body].first_collider;
        for shape in 0..self.bodies[body].shape_count {
            if is_waypoint(shape) {
                self.waypoints.remove(&(body, shape));
            }
            self.retire(slot);
            self.colliders.release(slot);
            slot = self.colliders[slot as usize].next;
        }
        self.tree.touch_up();
    }

    fn admit(&mut self, slot: u32, collider: &Collider<D>) {
        self.sensors += usize::from(collider.traits.contains(Traits::SENSOR));
        self.continuous += usize::from(collider.traits.contains(Traits::CONTINUOUS));
        put(&mut self.tracks, slot, Track { bounds: Aabb::EMPTY.bounds(), ..Track::default() });
    }

    fn retire(&mut self, slot: u32) {
        let collider = &mut self.colliders[slot as usize];
        if matches!(collider.kind, Kind::Hull | Kind::Mesh) {
            // A released collider stays in its slab, and must not keep a hull or mesh alive.
            collider.shape = Common::new(Shape::ball(1.0));
            collider.geometry = collider.shape.geometry.clone();
        }
        self.sensors -= usize::from(collider.traits.contains(Traits::SENSOR));
        self.continuous -= usize::from(collider.traits.contains(Traits::CONTINUOUS));
        if self.bodies[collider.body.index()].is_enabled() {
            self.tree.remove(slot);
        }
    }
}
