//! A [`Simulation`] of either dimension. [`Physics`](crate::Physics) documents most of these methods.

use super::validation::Built;
use super::{EventLists, Simulation, Work};
use crate::{Change, Dimension, Entities, Fault, PhysicsSettings, Pose, Problem, Vehicle};
use cairn_sim::{Executor, Hooks, KnownGeometry, World};
use std::any::Any;

pub(crate) trait AnySimulation<E: Entities>: EventLists<E::Key> + Any + Send + Sync {
    fn check_settings(&self, settings: &PhysicsSettings) -> Result<(), Fault>;
    fn configure(&mut self, settings: &PhysicsSettings, stay_events: bool) -> Result<(), Fault>;
    fn note(&mut self, entity: E::Key, change: Change);
    fn forget(&mut self, entity: E::Key);
    /// Applies every noted change, and lists those that cannot be.
    fn settle(&mut self, entities: &E, problems: &mut Vec<Problem<E::Key>>);
    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>>;
    fn begin_frame(&mut self, frame_time: f32, steps: u32);
    fn step(&mut self, entities: &mut E, executor: &Executor, drawn: bool);
    fn skip_step(&mut self);
    fn wake_all(&mut self);
    fn would_teleport(&self, entity: E::Key) -> bool;
    fn drawn_pose(&self, entity: E::Key, pose: &Pose) -> Option<Pose>;
    fn pose_ahead(&self, entity: E::Key, pose: &Pose, time: f32) -> Option<Pose>;
    fn state_hash(&self) -> Option<u64>;
    fn learn_geometry(&self, known: &mut KnownGeometry);
    fn duplicate(&self) -> Box<dyn AnySimulation<E>>;
    fn write(&self) -> postcard::Result<Vec<u8>>;
    /// Takes on the state that `write` gave, if it is sound.
    fn read(&mut self, bytes: &[u8]) -> Option<()>;
}

impl<D: Dimension, E: Entities> AnySimulation<E> for Simulation<D, E> {
    fn check_settings(&self, settings: &PhysicsSettings) -> Result<(), Fault> {
        if settings.units_per_meter != self.world.settings().units_per_meter && self.world.body_count() > 0 {
            return Err(Fault::new("units_per_meter", "cannot change while the scene has bodies"));
        }
        World::<D>::with_settings(settings.for_world(false)).map(drop).map_err(|error| match Fault::from(error) {
            Fault { field: "gravity", reason, .. } => Fault::new(D::GRAVITY_AND_UP[0], reason),
            Fault { field: "up", reason, .. } => Fault::new(D::GRAVITY_AND_UP[1], reason),
            other => other,
        })
    }

    fn configure(&mut self, settings: &PhysicsSettings, stay_events: bool) -> Result<(), Fault> {
        if self.layers != settings.layers {
            self.layers.clone_from(&settings.layers);
            self.world.bodies().for_each(|body| self.body_queue.push(E::key_from_bits(body.user_data()), Work::EDIT));
        }
        Ok(self.world.set_settings(settings.for_world(stay_events))?)
    }

    fn note(&mut self, entity: E::Key, change: Change) {
        if let Some(change) = change.as_seen_by(D::DIMENSIONS) {
            self.in_use |= match change {
                Change::Transform | Change::Placement => false,
                Change::Rigidbody(dimensions) => dimensions == D::DIMENSIONS,
                _ => true,
            };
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
        self.vehicles.remove(&entity);
        self.take_body_out(entity);
        self.bodies.remove(&entity);
        self.faults.remove(&entity);
    }

    fn settle(&mut self, entities: &E, problems: &mut Vec<Problem<E::Key>>) {
        self.queue_noted_changes(entities);
        while let Some((entity, work)) = self.body_queue.pop(entities) {
            let outcome = self.update_body(entities, entity, work);
            problems.extend(self.note_outcome(entity, Built::Body, outcome));
        }
        self.let_followers_pass(entities);
        while let Some((entity, _)) = self.vehicle_queue.pop(entities) {
            let outcome = self.update_vehicle(entities, entity).map_err(|fault| fault.within(Vehicle::NAME).on(entity));
            problems.extend(self.note_outcome(entity, Built::Vehicle, outcome));
        }
        while let Some((entity, _)) = self.water_queue.pop(entities) {
            let outcome = self.update_water(entities, entity).map_err(|fault| fault.on(entity));
            problems.extend(self.note_outcome(entity, Built::Water, outcome));
        }
        while let Some((entity, _)) = self.joint_queue.pop(entities) {
            let outcome = self.update_joint(entities, entity).map_err(|fault| fault.within(D::JOINT).on(entity));
            problems.extend(self.note_outcome(entity, Built::Joint, outcome));
        }
    }

    fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        if self.in_use { self.validate_entity(entities, entity) } else { Ok(()) }
    }

    fn begin_frame(&mut self, frame_time: f32, steps: u32) {
        // The world's own clock gives the drawn poses of its bodies.
        _ = self.world.begin_frame(frame_time);
        self.labels.forget_before(self.world.step_count());
        self.mark_events();
        (self.steps_due, self.moment) = (steps, self.moment + 1);
    }

    fn step(&mut self, entities: &mut E, executor: &Executor, drawn: bool) {
        self.step_with_hooks(entities, executor, &Hooks::new(), drawn);
    }

    fn skip_step(&mut self) {
        self.world.clear_forces();
        self.mark_events();
        self.end_step();
    }

    fn wake_all(&mut self) {
        self.world.wake_all();
    }

    fn would_teleport(&self, entity: E::Key) -> bool {
        self.body(entity).is_some() && !self.can_sweep(entity)
    }

    fn drawn_pose(&self, entity: E::Key, pose: &Pose) -> Option<Pose> {
        self.drawn_body(entity, pose)
    }

    fn pose_ahead(&self, entity: E::Key, pose: &Pose, time: f32) -> Option<Pose> {
        let is_sent = self.bodies.get(&entity)?.lead.is_pending();
        self.body(entity).map(|body| if is_sent { *pose } else { self.ahead(body, pose, time) })
    }

    fn state_hash(&self) -> Option<u64> {
        (self.world.body_count() > 0 || self.world.waters().len() > 0).then(|| self.world.state_hash())
    }

    fn learn_geometry(&self, known: &mut KnownGeometry) {
        known.insert_all(&self.world);
    }

    fn duplicate(&self) -> Box<dyn AnySimulation<E>> {
        Box::new(self.clone())
    }

    fn write(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_allocvec(&(D::DIMENSIONS, self))
    }

    fn read(&mut self, bytes: &[u8]) -> Option<()> {
        let (_, state) = postcard::take_from_bytes::<usize>(bytes).ok().filter(|read| read.0 == D::DIMENSIONS)?;
        *self = postcard::from_bytes(state).ok()?;
        let is_linked = |entity, id| self.world.body(id).is_some_and(|body| body.user_data() == E::key_to_bits(entity));
        let is_sound = self.bodies.iter().all(|(&entity, link)| link.id.is_none_or(|id| is_linked(entity, id)));
        (is_sound && self.moment.max(self.steps_sat_out) < u64::MAX / 2).then_some(())
    }
}
