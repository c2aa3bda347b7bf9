//! Reading and driving bodies by entity. What a body is, such as its type, mass or shapes, is in its components.
//!
//! Each call that changes a body fails if the entity is gone, inactive or has none.

use crate::store::Store;
use crate::{Error, Scene};
use cairn_components::{BodyState, Dimension, Entities};
use cairn_sim::{Blast, Body, BodyId, Explosion, IntoPoint, JointState, Push, WaterId, World};
use hecs::Entity;

impl Scene {
    /// An entity's body, as of the last step or sync. An inactive entity has none.
    pub fn body<D: Dimension>(&self, entity: Entity) -> Option<&Body<D>> {
        self.physics.body(entity)
    }

    /// The pose and velocity of an entity with a rigidbody or character, active or not, as of the last step or sync.
    pub fn body_state<D: Dimension>(&self, entity: Entity) -> Option<BodyState<D>> {
        self.physics.body_state(&self.store, entity)
    }

    /// The position, speed and load of an entity's joint, as of the last step or sync. A broken or inactive one has none.
    pub fn joint_state<D: Dimension>(&self, entity: Entity) -> Option<JointState<D>> {
        self.physics.joint_state(entity)
    }

    /// An entity's water in [`Scene::world`], as of the last step or sync.
    pub fn water<D: Dimension>(&self, entity: Entity) -> Option<WaterId> {
        self.physics.water::<D>(entity)
    }

    /// A number that changes whenever a moving body, or else a static one, comes, goes or gets other shapes or wheels.
    /// That of static bodies also changes when one moves. A renderer can keep what it made of them until then, or until
    /// a restore.
    pub fn shape_revision<D: Dimension>(&self, of_moving: bool) -> u64 {
        self.physics.shape_revision::<D>(of_moving)
    }

    /// Puts any entity at a pose in the world. This writes its transform, and teleports the bodies of every type at and
    /// under it: they keep their velocity and hit nothing on the way.
    pub fn set_pose<D: Dimension>(
        &mut self,
        entity: Entity,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
    ) -> Result<(), Error> {
        self.teleport::<D>(entity, position.into_point(), Some(rotation))
    }

    /// Teleports an entity without turning it.
    pub fn set_position<D: Dimension>(&mut self, entity: Entity, position: impl IntoPoint<D>) -> Result<(), Error> {
        self.teleport::<D>(entity, position.into_point(), None)
    }

    /// Has a kinematic body reach a pose in the world in `duration` seconds, and stop. See [`World::move_kinematic`].
    pub fn move_kinematic<D: Dimension>(
        &mut self,
        entity: Entity,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        duration: f32,
    ) -> Result<(), Error> {
        let outcome =
            self.physics.move_kinematic::<D>(&self.store, entity, (position.into_point(), rotation), duration);
        self.blame(entity, outcome)
    }

    /// Moves a kinematic body at once: along X, in 3D then along Z, and then along Y, each up to the first static
    /// solid. Returns the move that it made. A character does much more.
    pub fn move_and_slide<D: Dimension>(
        &mut self,
        entity: Entity,
        motion: impl Into<D::Vector>,
    ) -> Result<D::Vector, Error> {
        let outcome = self.physics.move_and_slide::<D>(&mut self.store, entity, motion.into());
        self.blame(entity, outcome)
    }

    /// Sets the velocity of a body. That of a kinematic one under a moving body is in its parent's frame.
    pub fn set_velocity<D: Dimension>(&mut self, entity: Entity, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        let outcome = self.physics.set_velocities::<D>(&self.store, entity, Some(velocity.into()), None);
        self.blame(entity, outcome)
    }

    /// Sets the spin of a body, in the same way.
    pub fn set_angular_velocity<D: Dimension>(&mut self, entity: Entity, spin: D::Spin) -> Result<(), Error> {
        let outcome = self.physics.set_velocities::<D>(&self.store, entity, None, Some(spin));
        self.blame(entity, outcome)
    }

    /// Applies a force, torque or impulse. See [`World::push`].
    pub fn push<D: Dimension>(&mut self, entity: Entity, push: Push<D>) -> Result<(), Error> {
        self.drive(entity, |world, body| world.push(body, push))
    }

    /// Pushes a body's centre of mass throughout the next step, and no longer.
    pub fn apply_force<D: Dimension>(&mut self, entity: Entity, force: impl Into<D::Vector>) -> Result<(), Error> {
        self.push(entity, Push::<D>::force(force))
    }

    /// Pushes a body at a point in the world throughout the next step.
    pub fn apply_force_at<D: Dimension>(
        &mut self,
        entity: Entity,
        force: impl Into<D::Vector>,
        point: impl IntoPoint<D>,
    ) -> Result<(), Error> {
        self.push(entity, Push::force(force).at(point))
    }

    /// Turns a body throughout the next step.
    pub fn apply_torque<D: Dimension>(&mut self, entity: Entity, torque: D::Spin) -> Result<(), Error> {
        self.push(entity, Push::<D>::torque(torque))
    }

    /// Changes a body's velocity at once, by `impulse / mass`.
    pub fn apply_impulse<D: Dimension>(&mut self, entity: Entity, impulse: impl Into<D::Vector>) -> Result<(), Error> {
        self.push(entity, Push::<D>::impulse(impulse))
    }

    /// Strikes a body at a point in the world.
    pub fn apply_impulse_at<D: Dimension>(
        &mut self,
        entity: Entity,
        impulse: impl Into<D::Vector>,
        point: impl IntoPoint<D>,
    ) -> Result<(), Error> {
        self.push(entity, Push::impulse(impulse).at(point))
    }

    /// Changes a body's spin at once.
    pub fn apply_angular_impulse<D: Dimension>(&mut self, entity: Entity, impulse: D::Spin) -> Result<(), Error> {
        self.push(entity, Push::<D>::angular_impulse(impulse))
    }

    /// Pushes the bodies near a point. Returns what it did to each, after its entity. See [`World::explode`].
    pub fn explode<D: Dimension>(&mut self, explosion: Explosion<D>) -> Result<Vec<(Entity, Blast<D>)>, Error> {
        let blasts = self.physics.explode(&self.store, explosion).map_err(Error::Settings)?;
        Ok(blasts.into_iter().map(|blast| (Store::key_from_bits(blast.user_data), blast)).collect())
    }

    /// Wakes a body, and all that it touches.
    pub fn wake<D: Dimension>(&mut self, entity: Entity) -> Result<(), Error> {
        self.drive::<D>(entity, World::wake)
    }

    /// Puts a body to sleep. See [`World::sleep`].
    pub fn sleep<D: Dimension>(&mut self, entity: Entity) -> Result<(), Error> {
        self.drive::<D>(entity, World::sleep)
    }

    /// Wakes every body, as after a change of gravity.
    pub fn wake_all(&mut self) {
        self.physics.wake_all(&self.store);
    }

    fn teleport<D: Dimension>(
        &mut self,
        entity: Entity,
        position: D::Point,
        rotation: Option<D::Rotation>,
    ) -> Result<(), Error> {
        self.require(entity)?;
        let outcome = self.physics.teleport::<D>(&mut self.store, entity, position, rotation);
        self.blame(entity, outcome)
    }

    fn drive<D: Dimension>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<(), cairn_sim::Error>,
    ) -> Result<(), Error> {
        let outcome = self.physics.drive(&self.store, entity, call);
        self.blame(entity, outcome)
    }
}
