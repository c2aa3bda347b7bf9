//! Steering characters by entity. Each call fails if the entity is gone, inactive or no character.

use crate::{CharacterController, Error, Scene, Tracked};
use cairn_components::{Dimension, world_pose};
use cairn_sim::{AxisMove, BodyId, Character, Shape, Slide, World};
use hecs::Entity;

impl Scene {
    /// An entity's character, as of the last step, move or sync. An inactive entity has none.
    pub fn character<D: Dimension>(&self, entity: Entity) -> Option<&Character<D>> {
        self.world().character(self.body::<D>(entity)?.id())
    }

    /// Has a driven character walk during the next step. See [`World::walk`].
    pub fn walk<D: Dimension>(&mut self, entity: Entity, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        self.steer::<D, _>(entity, |world, id| world.walk(id, velocity))
    }

    /// Has a driven character jump in the next step, and says whether it can. See [`World::jump`].
    pub fn jump<D: Dimension>(&mut self, entity: Entity, speed: f32) -> Result<bool, Error> {
        self.steer::<D, _>(entity, |world, id| world.jump(id, speed))
    }

    /// See [`World::drop_through`].
    pub fn drop_through<D: Dimension>(&mut self, entity: Entity) -> Result<(), Error> {
        self.steer::<D, _>(entity, World::drop_through)
    }

    /// Moves a character and its transform at once. See [`World::move_character`].
    pub fn move_character<D: Dimension>(
        &mut self,
        entity: Entity,
        displacement: impl Into<D::Vector>,
    ) -> Result<Slide<D>, Error> {
        self.steer(entity, |world, id| world.move_character(id, displacement))
    }

    /// Moves a character and its transform at once. See [`World::move_character_by_axes`].
    pub fn move_character_by_axes<D: Dimension>(
        &mut self,
        entity: Entity,
        velocity: impl Into<D::Vector>,
        dt: f32,
    ) -> Result<AxisMove<D>, Error> {
        self.steer(entity, |world, id| world.move_character_by_axes(id, velocity, dt))
    }

    /// Gives a character and its component the geometry of another shape, if there is room. The entity's scale applies.
    /// See [`World::resize_character`].
    pub fn resize_character<D: Dimension>(&mut self, entity: Entity, shape: Shape<D>) -> Result<bool, Error> {
        let scale = D::lower_vector(world_pose(&self.store, entity).scale.as_vec3());
        let fits = self.steer(entity, |world, id| world.resize_character(id, shape.scaled(scale)?))?;
        if let Some(Tracked(character)) = self.store.get_mut::<Tracked<CharacterController<D>>>(entity).filter(|_| fits)
        {
            character.collider.shape = shape.geometry.into();
            self.physics.note_resized::<D>(entity);
        }
        Ok(fits)
    }

    fn steer<D: Dimension, T>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, cairn_sim::Error>,
    ) -> Result<T, Error> {
        let outcome = self.physics.steer(&mut self.store, entity, call);
        self.blame(entity, outcome)
    }
}
