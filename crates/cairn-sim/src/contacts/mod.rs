//! The pairs of shapes that are near each other, and the patches where they touch.
//!
//! A pair is not tested in every step. Each test leaves it a budget: how far its shapes can move against each
//! other before they may touch, or before its patches are out of date. Steps spend that budget.

mod check;
mod mesh;
mod patch;
mod seams;
mod touches;
mod update;

pub(crate) use patch::{APART, Patch, PatchState, Stored, Surface, spin_of_tilt, tilt_of_spin};
pub(crate) use touches::Touch;
pub(crate) use update::{Changes, Workspace};

use crate::Dim;
use crate::events::Events;
use crate::islands::{Islands, TieKind};
use crate::lanes::Lanes;
use crate::narrow_phase::Hint;
use crate::storage::{Adjacency, Key, Kind, NONE, Slab, Stores, Traits, chain, put};
use std::collections::BTreeSet;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pair {
    pub colliders: [Key; 2],
    pub bodies: [Key; 2],
    kinds: [Kind; 2],
    pub traits: Traits,
    /// The last step in which a hook or a one-way platform refused one of its patches.
    pub refused_in: u32,
    /// A joint keeps the shapes from colliding.
    pub muted: bool,
    /// Whether the last event was an enter.
    pub reported: bool,
    /// The first of its patches. Only a pair with a mesh has several.
    patch: u32,
    /// How many of them touch. For a sensor, 1 while the shapes overlap.
    pub touching: u32,
    /// Its place in the watch list, or [`NONE`] while both bodies are asleep or static.
    pub place: u32,
}

impl Pair {
    pub fn is_sensor(&self) -> bool {
        self.traits.contains(Traits::SENSOR)
    }

    /// Whether it is between a dynamic body and a solid static or kinematic one.
    fn is_grounded(&self) -> bool {
        self.traits & (Traits::GROUND | Traits::SENSOR) == Traits::GROUND
    }

    fn was_refused_before(&self, step: u32) -> bool {
        self.refused_in != 0 && self.refused_in.wrapping_add(1) == step
    }
}

/// What a test needs of a pair. The watch list is read in order, which the pairs are not.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(crate) struct Watch<D: Dim> {
    hint: Hint<D>,
    pub pair: u32,
    /// A copy of the pair's.
    pub patch: u32,
    pub traits: Traits,
    kinds: [Kind; 2],
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct PatchLink {
    pub pair: u32,
    next: u32,
}

#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Contacts<D: Dim> {
    pub pairs: Slab<Pair>,
    pub adjacency: Adjacency,
    /// By moving body, but no longer than it has had to be: how many of its pairs are grounded.
    ground_pairs: Vec<u32>,
    pub watched: Vec<Watch<D>>,
    /// These two are by place in the watch list, and are all that a step reads of most pairs.
    watched_colliders: Vec<[Key; 2]>,
    budgets: Vec<f32>,
    pub patches: Slab<Stored<D>>,
    /// By patch.
    pub links: Vec<PatchLink>,
    /// Pairs whose count of touching patches changed in this step.
    unreported: Vec<u32>,
    /// By patch, but no longer than it has had to be.
    pub surfaces: Vec<Surface<D>>,
    /// The reported pairs that want stay events.
    staying: BTreeSet<u32>,
    /// How many pairs have one of [`Traits::SPECIAL`].
    pub special_pairs: usize,
    /// Whether there may be pairs that the next search will find too, or whose boxes do not overlap.
    pub ahead_of_search: bool,
}

impl<D: Dim> Contacts<D> {
    /// Adds a pair, not yet watched, unless the two colliders can never collide.
    pub fn add_pair(&mut self, stores: &Stores<D>, [a, b]: [Key; 2]) -> Option<u32> {
        let (a, b) = (stores.collider(a), stores.collider(b));
        let [a, b] = a.may_meet(b).then(|| if a.leads(b) { [a, b] } else { [b, a] })?;
        let (bodies, traits) = ([a.body, b.body], a.traits | b.traits);
        let pair = Pair {
            colliders: [a.key, b.key],
            bodies,
            kinds: [a.kind, b.kind],
            traits,
            refused_in: 0,
            muted: false,
            reported: false,
            patch: NONE,
            touching: 0,
            place: NONE,
        };
        self.special_pairs += usize::from(traits.intersects(Traits::SPECIAL));
        let index = self.pairs.insert(pair);
        self.adjacency.connect(index, bodies);
        self.count_ground_pair(index, 1);
        Some(index)
    }

    fn count_ground_pair(&mut self, index: u32, change: i32) {
        let pair = &self.pairs[index as usize];
        for body in pair.bodies.into_iter().filter(|_| pair.is_grounded()).filter_map(Key::moving) {
            self.ground_pairs.resize(self.ground_pairs.len().max(body as usize + 1), 0);
            self.ground_pairs[body as usize] = self.ground_pairs[body as usize].wrapping_add_signed(change);
        }
    }

    pub fn find_pair(&self, stores: &Stores<D>, [a, b]: [Key; 2]) -> Option<u32> {
        let mut pairs = self.adjacency.edges_near([a, b].map(|collider| stores.collider(collider).body));
        pairs.find(|&pair| [[a, b], [b, a]].contains(&self.pairs[pair as usize].colliders))
    }

    /// Its bodies are awake, or it has no patches.
    pub fn remove_pair(&mut self, index: u32, stores: &Stores<D>, islands: &mut Islands, events: &mut Events<D>) {
        self.clear_patches(index, islands);
        let pair = &mut self.pairs[index as usize];
        pair.touching = 0;
        self.special_pairs -= usize::from(pair.traits.intersects(Traits::SPECIAL));
        self.report(index, stores, events);
        self.unwatch(index);
        self.count_ground_pair(index, -1);
        self.adjacency.disconnect(index, self.pairs[index as usize].bodies);
        self.pairs.release(index);
    }

    /// Has the pair tested in the next step, and from then on as its budget says.
    pub fn watch(&mut self, index: u32) {
        let pair = &mut self.pairs[index as usize];
        if pair.place == NONE {
            pair.place = self.watched.len() as u32;
            self.watched.push(Watch {
                hint: Hint::default(),
                pair: index,
                patch: pair.patch,
                traits: pair.traits,
                kinds: pair.kinds,
            });
            self.watched_colliders.push(pair.colliders);
        }
        put(&mut self.budgets, pair.place, if pair.muted && !pair.is_sensor() { f32::MAX } else { -1.0 });
    }

    /// `None` if the pair is not watched.
    pub fn budget(&self, index: u32) -> Option<f32> {
        self.budgets.get(self.pairs[index as usize].place as usize).copied()
    }

    /// The pair is watched.
    pub fn set_budget(&mut self, index: u32, budget: f32) {
        self.budgets[self.pairs[index as usize].place as usize] = budget;
    }

    /// At least this much of a watched pair's budget is left, though its shapes moved otherwise than was foreseen.
    pub fn spare_budget(&self, place: usize, stores: &Stores<D>) -> f32 {
        let [a, b] = self.watched_colliders[place].map(|key| key.pick(&stores.tracks()).motion.wander);
        self.budgets[place] - (a + b)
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
    pub fn add_patch(&mut self, index: u32, patch: &Patch<D>, stores: &Stores<D>, islands: &mut Islands) {
        let id = self.patches.insert(Stored(*patch));
        let (next, pair) = (self.replace_first_patch(index, id), &self.pairs[index as usize]);
        put(&mut self.links, id, PatchLink { pair: index, next });
        islands.tie(TieKind::Patch, id, pair.bodies, pair.kinds[1] != Kind::Ball);
        if pair.traits.intersects(Traits::SURFACED) {
            let [a, b] = pair.colliders.map(|collider| stores.collider(collider));
            let radius = a.rolling_radius().greater(b.rolling_radius());
            let rolling_arm = a.shape.rolling_resistance.greater(b.shape.rolling_resistance) * radius;
            self.surfaces.resize(self.surfaces.len().max(id as usize + 1), Surface::default());
            self.surfaces[id as usize] =
                Surface { rolling_arm, restitution: a.restitution.greater(b.restitution), ..Surface::default() };
            self.patches[id as usize].0.surfaced = 1.0;
        }
    }

    pub fn remove_patch(&mut self, id: u32, islands: &mut Islands) {
        let PatchLink { pair, next } = self.links[id as usize];
        let previous = self.patches_of(pair).find(|&other| self.links[other as usize].next == id);
        match previous {
            Some(previous) => self.links[previous as usize].next = next,
            None => _ = self.replace_first_patch(pair, next),
        }
        if self.patches[id as usize].0.is_touching() {
            self.count_touch(pair, false);
        }
        islands.untie(TieKind::Patch, id, self.pairs[pair as usize].bodies);
        self.patches.release(id);
    }

    pub fn clear_patches(&mut self, index: u32, islands: &mut Islands) {
        while self.pairs[index as usize].patch != NONE {
            self.remove_patch(self.pairs[index as usize].patch, islands);
        }
    }
}
