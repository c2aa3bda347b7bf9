//! Puts a world's events in terms of entities. `now` is the scene's step count, since an empty world falls behind.

use super::Simulation;
use crate::{BrokenJoint, Contact, Dimension, Entities, Hit};
use cairn_sim::Phase;

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn read_contact(&self, index: usize, now: u64) -> Option<Contact<E::Key>> {
        let event = self.world.events().contacts().get(index)?;
        Some(self.by_entity(event, event.phase, self.step_of_scene(event.step, now)))
    }

    pub(super) fn read_hit(&self, index: usize, now: u64) -> Option<Hit<E::Key>> {
        let hit = self.world.events().hits().get(index)?;
        Some(Hit { speed: hit.speed, contact: self.by_entity(hit, Phase::Enter, self.step_of_scene(hit.step, now)) })
    }

    pub(super) fn read_broken_joint(&self, index: usize, now: u64) -> Option<BrokenJoint<E::Key>> {
        let event = self.world.events().joints_broken().get(index)?;
        let (step, entity) = (self.step_of_scene(event.step, now), E::key_from_bits(event.user_data));
        Some(BrokenJoint { step, entity, force: event.force, torque: event.torque })
    }

    fn step_of_scene(&self, step: u64, now: u64) -> u64 {
        now - (self.world.step_count() - step)
    }

    fn by_entity(&self, contact: &cairn_sim::Contact<D>, phase: Phase, step: u64) -> Contact<E::Key> {
        Contact {
            step,
            phase,
            sensor: contact.sensor,
            a: E::key_from_bits(contact.a.body_user_data),
            b: E::key_from_bits(contact.b.body_user_data),
            collider_a: E::key_from_bits(contact.a.user_data),
            collider_b: E::key_from_bits(contact.b.user_data),
            shapes: [contact.a, contact.b].map(|shape| self.labels.apply(shape, phase)),
            point: contact.point().map(D::lift_point),
            normal: D::lift_vector(contact.normal),
            penetration: contact.penetration(),
            impulse: contact.impulse,
        }
    }
}
