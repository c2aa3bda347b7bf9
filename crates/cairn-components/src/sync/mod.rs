//! One world, and the record of which entity each of its bodies and joints came from.
//!
//! Notes of changes become lists of bodies and joints to bring up to date (`changes`). Those are built from
//! components (`assembly`) and put into the world (`bodies`, `joints`). After the step, poses go back (`write_back`).
//! The maps here are only looked up in, never walked, so their order reaches nothing.

mod assembly;
mod bodies;
mod changes;
mod characters;
mod events;
mod joint_scale;
mod joints;
mod labels;
mod queue;
mod validation;
mod water;
mod write_back;

pub use bodies::BodyState;

use crate::{BrokenJoint, Change, Contact, Dimension, Entities, Fault, Hit, Layers, PhysicsSettings, Problem};
use bodies::BodyLink;
use cairn_sim::{Executor, Hooks, World};
use characters::{Routines, follow_routines};
use joints::JointLink;
use labels::Labels;
use queue::{Queue, Work};
use rustc_hash::FxHashMap;
use std::any::Any;

pub(crate) struct Simulation<D: Dimension, E: Entities> {
    world: World<D>,
    layers: Layers,
    labels: Labels,
    /// Whether any entity has had a component of this dimension. Until then, notes are dropped.
    in_use: bool,
    /// Whether the last step left bodies behind. If they are then all removed, one more step reports their exits.
    had_bodies: bool,
    /// Whether the world ran in the last step, so that its events are fresh.
    stepped: bool,
    notes: Vec<(E::Key, Change)>,
    body_queue: Queue<E::Key>,
    joint_queue: Queue<E::Key>,
    water_queue: Queue<E::Key>,
    waters: FxHashMap<E::Key, water::WaterLink>,
    /// For each active entity with a rigidbody or collider, the entity whose body it is part of.
    owners: FxHashMap<E::Key, E::Key>,
    bodies: FxHashMap<E::Key, BodyLink<D>>,
    joints: FxHashMap<E::Key, JointLink<D, E::Key>>,
    /// For each entity, those whose joints name it.
    joints_at: FxHashMap<E::Key, Vec<E::Key>>,
    routines: Routines<D>,
    /// Room for the moved bodies that have a parent or a child.
    related: Vec<E::Key>,
}

impl<D: Dimension, E: Entities> Default for Simulation<D, E> {
    fn default() -> Self {
        Self {
            world: World::new(),
            layers: Layers::default(),
            labels: Labels::default(),
            in_use: false,
            had_bodies: false,
            stepped: false,
            notes: Vec::new(),
            body_queue: Queue::default(),
            joint_queue: Queue::default(),
            water_queue: Queue::default(),
            waters: FxHashMap::default(),
            owners: FxHashMap::default(),
            bodies: FxHashMap::default(),
            joints: FxHashMap::default(),
            joints_at: FxHashMap::default(),
            routines: Routines::<D>::new(),
            related: Vec::new(),
        }
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn world(&self) -> &World<D> {
        &self.world
    }

    pub(crate) fn step_with_hooks(&mut self, entities: &mut E, executor: &Executor, hooks: &Hooks<D>) {
        self.stepped = self.had_bodies || self.world.body_count() > 0 || !self.waters.is_empty();
        if self.stepped {
            follow_routines(&mut self.world, &self.routines);
            self.world.step_with_hooks(executor, hooks);
            self.finish_steps(entities);
        }
    }

    fn finish_steps(&mut self, entities: &mut E) {
        self.had_bodies = self.world.body_count() > 0;
        self.labels.age();
        self.note_broken_joints(entities);
        self.write_back(entities);
    }
}

/// A [`Simulation`] of either dimension. [`Physics`](crate::Physics) documents these methods.
pub(crate) trait AnySimulation<E: Entities>: Any + Send + Sync {
    fn check_settings(&self, settings: &PhysicsSettings) -> Result<(), Fault>;
    fn configure(&mut self, settings: &PhysicsSettings) -> Result<(), Fault>;
    fn note(&mut self, entity: E::Key, change: Change);
    fn forget(&mut self, entity: E::Key);
    fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>>;
    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>>;
    fn step(&mut self, entities: &mut E, executor: &Executor);
    fn advance(&mut self, entities: &mut E, frame_time: f32, executor: &Executor) -> Result<u32, Fault>;
    fn has_stepped(&self) -> bool;
    fn contact(&self, index: usize, now: u64) -> Option<Contact<E::Key>>;
    fn hit(&self, index: usize, now: u64) -> Option<Hit<E::Key>>;
    fn broken_joint(&self, index: usize, now: u64) -> Option<BrokenJoint<E::Key>>;
    fn state_hash(&self) -> Option<u64>;
}

impl<D: Dimension, E: Entities> AnySimulation<E> for Simulation<D, E> {
    fn check_settings(&self, settings: &PhysicsSettings) -> Result<(), Fault> {
        if settings.units_per_meter != self.world.settings().units_per_meter && self.world.body_count() > 0 {
            return Err(Fault::new("units_per_meter", "cannot change while the scene has bodies"));
        }
        World::<D>::with_settings(settings.for_world()).map(drop).map_err(|error| match Fault::from(error) {
            Fault { field: "gravity", reason, .. } => Fault::new(D::GRAVITY_AND_UP[0], reason),
            Fault { field: "up", reason, .. } => Fault::new(D::GRAVITY_AND_UP[1], reason),
            other => other,
        })
    }

    fn configure(&mut self, settings: &PhysicsSettings) -> Result<(), Fault> {
        if self.layers != settings.layers {
            self.layers.clone_from(&settings.layers);
            self.world.bodies().for_each(|body| self.body_queue.push(E::key_from_bits(body.user_data()), Work::EDIT));
        }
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
            self.body_queue.push(owner, Work::EDIT);
        }
        self.unlink_joint(entity);
        self.unlink_water(entity);
        self.take_body_out(entity);
        self.bodies.remove(&entity);
        self.joints_at.remove(&entity);
    }

    fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>> {
        self.queue_noted_changes(entities);
        while let Some((entity, work)) = self.body_queue.pop(entities) {
            self.update_body(entities, entity, work)?;
        }
        while let Some((entity, _)) = self.water_queue.pop(entities) {
            self.update_water(entities, entity).map_err(|fault| fault.on(entity))?;
        }
        while let Some((entity, _)) = self.joint_queue.pop(entities) {
            self.update_joint(entities, entity).map_err(|fault| fault.within(D::JOINT).on(entity))?;
        }
        Ok(())
    }

    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        if self.in_use { self.validate_entity(entities, entity) } else { Ok(()) }
    }

    fn step(&mut self, entities: &mut E, executor: &Executor) {
        self.step_with_hooks(entities, executor, &Hooks::new());
    }

    fn advance(&mut self, entities: &mut E, frame_time: f32, executor: &Executor) -> Result<u32, Fault> {
        let steps = self
            .world
            .advance_with(frame_time, executor, &Hooks::new(), |world| follow_routines(world, &self.routines))?;
        self.stepped = steps > 0;
        if self.stepped {
            self.finish_steps(entities);
        }
        Ok(steps)
    }

    fn has_stepped(&self) -> bool {
        self.stepped
    }

    fn contact(&self, index: usize, now: u64) -> Option<Contact<E::Key>> {
        self.read_contact(index, now)
    }

    fn hit(&self, index: usize, now: u64) -> Option<Hit<E::Key>> {
        self.read_hit(index, now)
    }

    fn broken_joint(&self, index: usize, now: u64) -> Option<BrokenJoint<E::Key>> {
        self.read_broken_joint(index, now)
    }

    fn state_hash(&self) -> Option<u64> {
        (self.world.body_count() > 0).then(|| self.world.state_hash())
    }
}
