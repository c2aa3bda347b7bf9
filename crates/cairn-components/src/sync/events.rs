//! Puts a world's events in terms of entities.

use super::Simulation;
use crate::{BrokenJoint, Contact, Dimension, Entities, EntityShape, Hit, SleepChange};
use cairn_sim::{Phase, ShapeRef};

/// How many events of each kind a frame had before its last step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub(crate) contacts: usize,
    pub(crate) hits: usize,
    pub(crate) joints_broken: usize,
    pub(crate) sleep_changes: usize,
}

/// The events of the frame, each by its place in the list of its kind.
pub(crate) trait EventLists<K> {
    fn marks(&self) -> Marks;
    fn contact(&self, index: usize) -> Option<Contact<K>>;
    fn hit(&self, index: usize) -> Option<Hit<K>>;
    fn broken_joint(&self, index: usize) -> Option<BrokenJoint<K>>;
    fn sleep_change(&self, index: usize) -> Option<SleepChange<K>>;
}

impl<D: Dimension, E: Entities> EventLists<E::Key> for Simulation<D, E> {
    fn marks(&self) -> Marks {
        self.marks
    }

    fn contact(&self, index: usize) -> Option<Contact<E::Key>> {
        let event = self.world.events().contacts().get(index)?;
        Some(self.by_entity(event, event.phase, event.step))
    }

    fn hit(&self, index: usize) -> Option<Hit<E::Key>> {
        let hit = self.world.events().hits().get(index)?;
        Some(Hit { speed: hit.speed, contact: self.by_entity(hit, Phase::Enter, hit.step) })
    }

    fn broken_joint(&self, index: usize) -> Option<BrokenJoint<E::Key>> {
        let event = self.world.events().joints_broken().get(index)?;
        let (step, entity) = (self.step_of_scene(event.step), E::key_from_bits(event.user_data));
        Some(BrokenJoint { step, entity, force: event.force, torque: event.torque })
    }

    fn sleep_change(&self, index: usize) -> Option<SleepChange<E::Key>> {
        let event = self.world.events().sleep_changes().get(index)?;
        Some(SleepChange {
            step: self.step_of_scene(event.step),
            entity: E::key_from_bits(event.user_data),
            asleep: event.asleep,
        })
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn mark_events(&mut self) {
        let events = self.world.events();
        self.marks = Marks {
            contacts: events.contacts().len(),
            hits: events.hits().len(),
            joints_broken: events.joints_broken().len(),
            sleep_changes: events.sleep_changes().len(),
        };
    }

    fn step_of_scene(&self, step: u64) -> u64 {
        step.saturating_add(self.steps_sat_out)
    }

    /// As the shape was in a step of the world.
    pub(crate) fn entity_shape(&self, shape: ShapeRef, step: u64) -> EntityShape<E::Key> {
        let (body_user_data, label) = self.labels.read(shape, step);
        EntityShape {
            entity: E::key_from_bits(shape.body_user_data),
            collider: E::key_from_bits(shape.user_data),
            index: shape.index,
            part: label.part,
            layer: label.layer,
            sensor: label.sensor,
            user_data: label.user_data,
            body_user_data,
        }
    }

    /// `step` is the world's.
    pub(crate) fn by_entity(&self, contact: &cairn_sim::Contact<D>, phase: Phase, step: u64) -> Contact<E::Key> {
        let touched_in = step.saturating_sub((phase == Phase::Exit).into());
        let shapes = [contact.a, contact.b].map(|shape| self.entity_shape(shape, touched_in));
        Contact {
            step: self.step_of_scene(step),
            phase,
            sensor: contact.sensor,
            dimensions: D::DIMENSIONS,
            a: shapes[0].entity,
            b: shapes[1].entity,
            shapes,
            part: self.world.part_touched(contact),
            point: contact.point().map(D::lift_point),
            normal: D::lift_vector(contact.normal),
            penetration: contact.penetration(),
            impulse: contact.impulse,
        }
    }
}
