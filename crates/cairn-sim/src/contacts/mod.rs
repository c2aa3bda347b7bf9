//! The pairs of shapes that are near each other, and the patches where they touch.
//!
//! A pair is not tested in every step. Each test leaves it a budget: how far its shapes can move against each
//! other before they may touch, or before its patches are out of date. Steps spend that budget.

mod mesh;
mod patch;
mod update;

pub(crate) use patch::{Patch, PatchState, Stored, spin_of_tilt, tilt_of_spin};
pub(crate) use update::{Changes, Workspace};

use crate::Dim;
use crate::events::{Events, Phase};
use crate::islands::{Islands, TieKind};
use crate::narrow_phase::Hint;
use crate::storage::{Adjacency, Key, Kind, NONE, Slab, Stores, chain, put};

#[derive(Clone)]
pub(crate) struct Pair {
    pub colliders: [Key; 2],
    pub bodies: [Key; 2],
    kinds: [Kind; 2],
    /// A joint keeps the shapes from colliding.
    pub muted: bool,
    /// Whether the last event was an enter.
    pub reported: bool,
    /// The first of its patches. Only a pair with a mesh has several.
    patch: u32,
    /// How many of them touch.
    pub touching: u32,
    /// Its place in the watch list, or [`NONE`] while both bodies are asleep or static.
    pub place: u32,
}

/// What a test needs of a pair. The watch list is read in order, which the pairs are not.
#[derive(Clone, Copy)]
pub(crate) struct Watch<D: Dim> {
    hint: Hint<D>,
    pub pair: u32,
    /// A copy of the pair's.
    pub patch: u32,
    kinds: [Kind; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct PatchLink {
    pub pair: u32,
    next: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Contacts<D: Dim> {
    pub pairs: Slab<Pair>,
    pub adjacency: Adjacency,
    pub watched: Vec<Watch<D>>,
    /// These two are by place in the watch list, and are all that a step reads of most pairs.
    watched_colliders: Vec<[Key; 2]>,
    budgets: Vec<f32>,
    pub patches: Slab<Stored<D>>,
    /// By patch.
    pub links: Vec<PatchLink>,
    /// Pairs whose count of touching patches changed in this step.
    unreported: Vec<u32>,
}

impl<D: Dim> Contacts<D> {
    /// Adds a pair, not yet watched, unless the two colliders can never collide.
    pub fn add_pair(&mut self, stores: &Stores<D>, islands: &Islands, [a, b]: [Key; 2]) -> Option<u32> {
        let colliders = if stores.collider(a).leads(stores.collider(b)) { [a, b] } else { [b, a] };
        let (bodies, kinds) = (colliders.map(|c| stores.collider(c).body), colliders.map(|c| stores.collider(c).kind));
        if bodies[0] == bodies[1] || !islands.can_move(bodies) {
            return None;
        }
        let (muted, reported) = (false, false);
        let pair = Pair { colliders, bodies, kinds, muted, reported, patch: NONE, touching: 0, place: NONE };
        let index = self.pairs.insert(pair);
        self.adjacency.connect(index, bodies);
        Some(index)
    }

    /// Its bodies are awake, or it has no patches.
    pub fn remove_pair(&mut self, index: u32, stores: &Stores<D>, islands: &mut Islands, events: &mut Events) {
        self.clear_patches(index, islands);
        self.report(index, stores, events);
        self.unwatch(index);
        self.adjacency.disconnect(index, self.pairs[index as usize].bodies);
        self.pairs.release(index);
    }

    /// Has the pair tested in the next step, and from then on as its budget says.
    pub fn watch(&mut self, index: u32) {
        let pair = &mut self.pairs[index as usize];
        if pair.place == NONE {
            pair.place = self.watched.len() as u32;
            self.watched.push(Watch { hint: Hint::default(), pair: index, patch: pair.patch, kinds: pair.kinds });
            self.watched_colliders.push(pair.colliders);
        }
        put(&mut self.budgets, pair.place, if pair.muted { f32::MAX } else { -1.0 });
    }

    pub fn unwatch(&mut self, index: u32) {
        let place = std::mem::replace(&mut self.pairs[index as usize].place, NONE);
        if place != NONE {
            self.watched.swap_remove(place as usize);
            self.watched_colliders.swap_remove(place as usize);
            self.budgets.swap_remove(place as usize);
            if let Some(moved) = self.watched.get(place as usize) {
                self.pairs[moved.pair as usize].place = place;
            }
        }
    }

    /// After a teleport, a watched pair's last normal says nothing about the next.
    pub fn forget_normal(&mut self, index: u32) {
        self.watched[self.pairs[index as usize].place as usize].hint = Hint::default();
    }

    /// The pair is watched.
    fn replace_first_patch(&mut self, index: u32, patch: u32) -> u32 {
        let pair = &mut self.pairs[index as usize];
        self.watched[pair.place as usize].patch = patch;
        std::mem::replace(&mut pair.patch, patch)
    }

    pub fn patches_of(&self, pair: u32) -> impl Iterator<Item = u32> {
        chain(self.pairs[pair as usize].patch, |patch| self.links[patch as usize].next)
    }

    /// Both bodies are awake or static.
    pub fn add_patch(&mut self, index: u32, patch: &Patch<D>, islands: &mut Islands) {
        let id = self.patches.insert(Stored(*patch));
        let (next, pair) = (self.replace_first_patch(index, id), &self.pairs[index as usize]);
        put(&mut self.links, id, PatchLink { pair: index, next });
        islands.tie(TieKind::Patch, id, pair.bodies, pair.kinds[1] != Kind::Ball);
    }

    pub fn remove_patch(&mut self, id: u32, islands: &mut Islands) {
        let PatchLink { pair, next } = self.links[id as usize];
        let previous = self.patches_of(pair).find(|&other| self.links[other as usize].next == id);
        match previous {
            Some(previous) => self.links[previous as usize].next = next,
            None => _ = self.replace_first_patch(pair, next),
        }
        if self.patches[id as usize].0.state.touching > 0.0 {
            self.count_touch(id, false);
        }
        islands.untie(TieKind::Patch, id, self.pairs[pair as usize].bodies);
        self.patches.release(id);
    }

    pub fn clear_patches(&mut self, index: u32, islands: &mut Islands) {
        while self.pairs[index as usize].patch != NONE {
            self.remove_patch(self.pairs[index as usize].patch, islands);
        }
    }

    /// Notes that a patch began or ceased to touch.
    pub fn count_touch(&mut self, patch: u32, began: bool) {
        let index = self.links[patch as usize].pair;
        let touching = &mut self.pairs[index as usize].touching;
        *touching = if began { *touching + 1 } else { *touching - 1 };
        self.unreported.push(index);
    }

    /// Reports only at the end of a step, so that trading one patch for another is no event.
    pub fn report_touches(&mut self, stores: &Stores<D>, events: &mut Events) {
        while let Some(index) = self.unreported.pop() {
            self.report(index, stores, events);
        }
    }

    fn report(&mut self, index: u32, stores: &Stores<D>, events: &mut Events) {
        let pair = &mut self.pairs[index as usize];
        if pair.reported != (pair.touching > 0) {
            pair.reported = !pair.reported;
            let phase = if pair.reported { Phase::Enter } else { Phase::Exit };
            events.push(phase, pair.colliders.map(|collider| &stores.collider(collider).name));
        }
    }
}
