//! Mistakes that a running world can bear, but a finished scene should not have.

use super::Simulation;
use super::assembly::{assemble, is_moving, is_under_moving_body, owner_of};
use crate::character::rigidbody_of;
use crate::{Dimension, Entities, Fault, Problem, Vehicle};
use cairn_sim::BodyType;

/// What an entity can have in the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Built {
    Body,
    Vehicle,
    Water,
    Joint,
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    /// Keeps a fault until that thing is built again, and passes it on.
    pub(super) fn note_outcome(
        &mut self,
        entity: E::Key,
        built: Built,
        outcome: Result<(), Problem<E::Key>>,
    ) -> Option<Problem<E::Key>> {
        if let Some(faults) = self.faults.get_mut(&entity) {
            faults.retain(|fault| fault.0 != built);
        }
        outcome.err().inspect(|problem| self.faults.entry(entity).or_default().push((built, problem.clone())))
    }

    pub(super) fn validate_entity(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        if let Some((_, problem)) = self.faults.get(&entity).and_then(|faults| faults.first()) {
            return Err(problem.clone());
        }
        if self.body(entity).is_none() && owner_of::<D, E>(entities, entity) == Some(entity) {
            assemble::<D, E>(entities, entity, &self.layers)?;
        }
        if D::DIMENSIONS == 3 && entities.vehicle(entity).is_some() && entities.rigidbody::<D>(entity).is_none() {
            return Err(Fault::new("", "needs a Rigidbody3D on its entity").within(Vehicle::NAME).on(entity));
        }
        if !is_moving::<D, E>(entities, entity) {
            return Ok(());
        }
        let reason = if !has_collider::<D, E>(entities, entity) {
            format!("is a moving body without a shape: add a {} to the entity or to a child", D::COLLIDER)
        } else if is_under_moving_body::<D, E>(entities, entity)
            && entities.rigidbody::<D>(entity).is_some_and(|rigidbody| rigidbody.body_type == BodyType::Dynamic)
            && self.joints_at.get(&entity).is_none_or(Vec::is_empty)
        {
            "is dynamic under a moving body, and would fall away from it: \
             join it with a joint, or remove the rigidbody to make its collider part of that body"
                .into()
        } else {
            return Ok(());
        };
        Err(Fault::new("", reason).within(D::RIGIDBODY).on(entity))
    }
}

fn has_collider<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    let mut found = entities.collider::<D>(entity).is_some() || entities.character::<D>(entity).is_some();
    entities.for_each_child(entity, |child| {
        found = found || (rigidbody_of::<D, E>(entities, child).is_none() && has_collider::<D, E>(entities, child));
    });
    found
}
