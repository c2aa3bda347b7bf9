//! Makes the bodies of characters, and passes on what they are told.

use super::Simulation;
use crate::{CharacterController, Dimension, Entities, Fault};
use cairn_sim::{BodyDef, BodyId, BodyType, CharacterDef, Error, World};
use std::collections::BTreeMap;

/// The velocity and jump speed of each character that moves by itself.
pub(super) type Routines<D> = BTreeMap<BodyId, (<D as cairn_sim::Dim>::Vector, f32)>;

pub(super) fn follow_routines<D: Dimension>(world: &mut World<D>, routines: &Routines<D>) {
    for (&id, &(velocity, jump_speed)) in routines {
        // Only a driven character with checked fields has a routine, so neither is refused.
        if velocity != D::Vector::default() {
            _ = world.walk(id, velocity);
        }
        if jump_speed > 0.0 {
            _ = world.jump(id, jump_speed);
        }
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    /// Adds a character's body, or edits the one that it has. Its own shape is the first of `definition`.
    pub(super) fn put_character(
        &mut self,
        id: Option<BodyId>,
        character: &CharacterController<D>,
        mut definition: BodyDef<D>,
    ) -> Result<BodyId, Error> {
        if definition.body_type != BodyType::Kinematic {
            let reason = "must be kinematic on an entity with a character, which needs no rigidbody".into();
            return Err(Error::Invalid { field: "body_type", reason });
        }
        definition.check()?;
        (definition.velocity, definition.angular_velocity) = Default::default();
        let BodyDef { position, rotation, user_data, .. } = definition;
        let (shape, settings) = (definition.shapes[0].clone(), character.settings);
        let (known, id) = match id {
            Some(id) => (true, id),
            None => (false, self.world.add_character(CharacterDef { shape, position, rotation, settings, user_data })?),
        };
        let edited = self.world.edit_body(id, |old| *old = definition);
        let edited = edited.and_then(|()| self.world.edit_character(id, |old| *old = settings));
        if edited.is_err() && !known {
            self.world.remove_body(id)?;
        }
        edited?;
        self.routines.remove(&id);
        if character.has_routine() {
            self.routines.insert(id, (character.velocity, character.jump_speed));
        }
        Ok(id)
    }

    pub(crate) fn steer<T>(
        &mut self,
        entities: &mut E,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let body = self.body(entity).filter(|body| self.world.character(body.id()).is_some());
        let (id, before) = body
            .map(|body| (body.id(), body.position()))
            .ok_or_else(|| Fault::new("", "is missing, inactive or at fault"))?;
        let result = call(&mut self.world, id)?;
        if self.world[id].position() != before {
            self.related.push(entity);
            self.write_related(entities);
        }
        Ok(result)
    }
}
