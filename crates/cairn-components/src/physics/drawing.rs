//! Where to draw entities between steps.

use super::Physics;
use crate::{Change, Entities, Pose, Transform, world_pose};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// The transforms that fixed hooks moved, as they were before.
#[derive(Clone, educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Default(bound(false)))]
#[serde(bound(serialize = "K: serde::Serialize"))]
pub(super) struct Earlier<K: Ord + Hash> {
    #[serde(serialize_with = "cairn_sim::sorted")]
    before_next_step: FxHashMap<K, Transform>,
    #[serde(serialize_with = "cairn_sim::sorted")]
    before_last_step: FxHashMap<K, Transform>,
    /// Whether the last step is drawn as under way.
    is_drawn: bool,
}

impl<K: Ord + Hash> Earlier<K> {
    pub(super) fn before_next_step(&self, entity: K) -> Option<Transform> {
        self.before_next_step.get(&entity).copied()
    }

    pub(super) fn forget(&mut self, entity: K) {
        for transforms in [&mut self.before_next_step, &mut self.before_last_step] {
            if !transforms.is_empty() {
                transforms.remove(&entity);
            }
        }
    }

    pub(super) fn end_step(&mut self, is_drawn: bool) {
        std::mem::swap(&mut self.before_next_step, &mut self.before_last_step);
        self.before_next_step.clear();
        self.is_drawn = is_drawn;
    }
}

impl<E: Entities> Physics<E> {
    /// Records that an entity's transform was written, and what it was before. This is [`Change::Transform`], and lets
    /// a move in a fixed hook be drawn smoothly.
    pub fn note_transform(&mut self, entity: E::Key, before: Transform) {
        self.note(entity, Change::Transform);
        self.note_move(entity, before);
        if self.steps_due == 1 && self.is_timed && self.would_teleport(entity) {
            self.earlier.forget(entity);
        }
    }

    /// Whether a write of the entity's transform teleports a body of its own. Such a move is drawn as done.
    pub fn would_teleport(&self, entity: E::Key) -> bool {
        self.all().any(|simulation| simulation.would_teleport(entity))
    }

    /// A move outside the last step of a frame is drawn as done.
    pub(super) fn note_move(&mut self, entity: E::Key, before: Transform) {
        if self.steps_due == 1 && self.is_timed {
            self.earlier.before_next_step.entry(entity).or_insert(before);
        } else {
            self.earlier.forget(entity);
        }
    }

    /// Where to draw an entity in the world: between its poses before and after the last step, under one step behind.
    ///
    /// That holds for bodies, characters, what a fixed hook moved, and their descendants. What was teleported, or moved
    /// outside a fixed hook, is drawn at its transform. So is everything when the last frame had no time, or without
    /// [`interpolate`](crate::PhysicsSettings::interpolate).
    pub fn drawn_pose(&self, entities: &E, entity: E::Key) -> Pose {
        if !(self.earlier.is_drawn && self.settings.interpolate) {
            return world_pose(entities, entity);
        }
        let (transform, before) = (entities.transform(entity), self.earlier.before_last_step.get(&entity));
        if before.is_none() {
            let pose = world_pose(entities, entity);
            if let Some(drawn) = self.all().find_map(|simulation| simulation.drawn_pose(entity, &pose)) {
                return drawn;
            }
        }
        let share = self.clock.step_fraction(self.settings.fixed_timestep);
        let parent = entities.parent(entity).map_or(Pose::IDENTITY, |parent| self.drawn_pose(entities, parent));
        parent.then(&before.map_or(transform, |before| before.toward(&transform, share)))
    }
}
