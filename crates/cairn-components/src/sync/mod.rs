//! One world, and the record of which entity each of its bodies and joints came from.
//!
//! Notes of changes become lists of bodies and joints to bring up to date (`changes`). Those are built from
//! components (`assembly`) and put into the world (`bodies`, `joints`). After the step, poses go back (`write_back`).
//! The maps here are only looked up in, never walked, so their order reaches nothing.

mod assembly;
mod bodies;
mod changes;
mod joint_scale;
mod joints;
mod queue;
mod validation;
mod write_back;

pub use bodies::BodyState;

use crate::{Change, Dimension, Entities, Fault, PhysicsSettings, Problem};
use bodies::{BodyLink, BodyWork};
use cairn_sim::{Executor, JointBroken, Phase, ShapeRef, World};
use joints::JointLink;
use queue::Queue;
use rustc_hash::FxHashMap;
use std::any::Any;

pub(crate) struct Simulation<D: Dimension, E: Entities> {
    world: World<D>,
    /// Whether any entity has had a component of this dimension. Until then, notes are dropped.
    in_use: bool,
    /// Whether the last step left bodies behind. If they are then all removed, one more step reports their exits.
    had_bodies: bool,
    /// Whether the world ran in the last step, so that its events are fresh.
    stepped: bool,
    notes: Vec<(E::Key, Change)>,
    body_queue: Queue<E::Key, BodyWork>,
    joint_queue: Queue<E::Key, ()>,
    /// For each active entity with a rigidbody or collider, the entity whose body it is part of.
    owners: FxHashMap<E::Key, E::Key>,
    bodies: FxHashMap<E::Key, BodyLink<D>>,
    joints: FxHashMap<E::Key, JointLink<D, E::Key>>,
    /// For each entity, those whose joints name it.
    joints_at: FxHashMap<E::Key, Vec<E::Key>>,
    /// Room for the moved bodies that have a parent or a child.
    related: Vec<E::Key>,
}

impl<D: Dimension, E: Entities> Default for Simulation<D, E> {
    fn default() -> Self {
        Self {
            world: World::new(),
            in_use: false,
            had_bodies: false,
            stepped: false,
            notes: Vec::new(),
            body_queue: Queue::default(),
            joint_queue: Queue::default(),
            owners: FxHashMap::default(),
            bodies: FxHashMap::default(),
            joints: FxHashMap::default(),
            joints_at: FxHashMap::default(),
            related: Vec::new(),
        }
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn world(&self) -> &World<D> {
        &self.world
    }
}

/// A [`Simulation`] of either dimension. [`Physics`](crate::Physics) documents these methods.
pub(crate) trait AnySimulation<E: Entities>: Any + Send + Sync {
    fn configure(&mut self, settings: &PhysicsSettings) -> Result<(), Fault>;
    fn note(&mut self, entity: E::Key, change: Change);
    fn forget(&mut self, entity: E::Key);
    fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>>;
    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>>;
    fn step(&mut self, entities: &mut E, executor: &Executor);
    fn contact(&self, index: usize) -> Option<(Phase, ShapeRef, ShapeRef)>;
    fn joints_broken(&self) -> &[JointBroken];
    fn state_hash(&self) -> Option<u64>;
}

impl<D: Dimension, E: Entities> AnySimulation<E> for Simulation<D, E> {
    fn configure(&mut self, settings: &PhysicsSettings) -> Result<(), Fault> {
        Ok(self.world.set_settings(settings.for_world())?)
    }

    fn note(&mut self, entity: E::Key, change: Change) {
        if let Some(change) = change.as_seen_by(D::DIMENSIONS) {
            self.in_use |= change != Change::Placement;
            if self.in_use {
                self.notes.push((entity, change));
            }
        }
    }

    fn forget(&mut self, entity: E::Key) {
        if let Some(owner) = self.owners.remove(&entity) {
            self.body_queue.push(owner, BodyWork::Rebuild);
        }
        self.unlink_joint(entity);
        self.take_body_out(entity);
        self.bodies.remove(&entity);
        self.joints_at.remove(&entity);
    }

    fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>> {
        self.queue_noted_changes(entities);
        while let Some((entity, work)) = self.body_queue.pop(entities) {
            self.update_body(entities, entity, work)?;
        }
        while let Some((entity, ())) = self.joint_queue.pop(entities) {
            self.update_joint(entities, entity).map_err(|fault| fault.within(D::JOINT).on(entity))?;
        }
        Ok(())
    }

    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        if self.in_use { self.validate_entity(entities, entity) } else { Ok(()) }
    }

    fn step(&mut self, entities: &mut E, executor: &Executor) {
        let has_bodies = self.world.body_count() > 0;
        self.stepped = has_bodies || self.had_bodies;
        self.had_bodies = has_bodies;
        if self.stepped {
            self.world.step_with(executor);
            self.note_broken_joints(entities);
            self.write_back(entities);
        }
    }

    fn contact(&self, index: usize) -> Option<(Phase, ShapeRef, ShapeRef)> {
        self.world.events().contacts().get(index).filter(|_| self.stepped).map(|event| (event.phase, event.a, event.b))
    }

    fn joints_broken(&self) -> &[JointBroken] {
        if self.stepped { self.world.events().joints_broken() } else { &[] }
    }

    fn state_hash(&self) -> Option<u64> {
        (self.world.body_count() > 0).then(|| self.world.state_hash())
    }
}
