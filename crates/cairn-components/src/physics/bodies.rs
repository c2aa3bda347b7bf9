//! Reaching bodies, characters, joints and waters by entity.
//!
//! Each call that changes something applies the noted changes first.

use super::Physics;
use crate::pose::{narrow, widen};
use crate::{BodyState, Change, Dimension, Entities, Fault, Pose, Transform, check_rotation, finite};
use crate::{transform_for, world_pose};
use cairn_sim::{Blast, Body, BodyId, Error, Explosion, JointState, WaterId, World};

impl<E: Entities> Physics<E> {
    /// An entity's body, if it is in the world.
    pub fn body<D: Dimension>(&self, entity: E::Key) -> Option<&Body<D>> {
        self.simulation::<D>().body(entity)
    }

    /// The state of an entity that has a rigidbody or character, active or not.
    pub fn body_state<D: Dimension>(&self, entities: &E, entity: E::Key) -> Option<BodyState<D>> {
        self.simulation::<D>().body_state(entities, entity)
    }

    /// The position, speed and load of an entity's joint, if it is in the world.
    pub fn joint_state<D: Dimension>(&self, entity: E::Key) -> Option<JointState<D>> {
        self.world().joint_state(self.simulation::<D>().joint(entity)?)
    }

    /// An entity's water in the world of a dimension, if it is there.
    pub fn water<D: Dimension>(&self, entity: E::Key) -> Option<WaterId> {
        self.simulation::<D>().water(entity)
    }

    /// A number that changes whenever a moving body, or else a static one, comes, goes or gets other shapes or wheels.
    /// That of static bodies also changes when one moves. A renderer can keep what it made of them until then.
    pub fn shape_revision<D: Dimension>(&self, of_moving: bool) -> u64 {
        self.simulation::<D>().revision(of_moving)
    }

    /// After a call through [`Physics::steer`] that gave a character another shape.
    pub fn note_resized<D: Dimension>(&mut self, entity: E::Key) {
        self.simulation_mut::<D>().revise(entity);
    }

    /// Where an entity will be after `time`, if its body keeps its velocities.
    pub fn pose_ahead(&self, entities: &E, entity: E::Key, time: f32) -> Pose {
        let pose = world_pose(entities, entity);
        self.all().find_map(|simulation| simulation.pose_ahead(entity, &pose, time)).unwrap_or(pose)
    }

    /// Calls a method of the world on an entity's body.
    ///
    /// The call must not add, remove or move anything: components decide that.
    #[inline]
    pub fn drive<D: Dimension, T>(
        &mut self,
        entities: &E,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.settle(entities);
        self.simulation_mut().drive(entity, call).map_err(|fault| fault.within(D::RIGIDBODY))
    }

    /// Calls a method of the world on an entity's character, and writes its transform.
    ///
    /// The call must not add or remove anything, nor change the character's settings: components decide that.
    pub fn steer<D: Dimension, T>(
        &mut self,
        entities: &mut E,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        self.settle(entities);
        let before = entities.transform(entity);
        let result = self.simulation_mut().steer(entities, entity, call).map_err(|fault| fault.within(D::CHARACTER))?;
        if entities.transform(entity) != before {
            self.note_move(entity, before);
        }
        Ok(result)
    }

    /// Sets either velocity of an entity's body. Those of one that follows a moving ancestor are in its parent's frame.
    pub fn set_velocities<D: Dimension>(
        &mut self,
        entities: &E,
        entity: E::Key,
        linear: Option<D::Vector>,
        spin: Option<D::Spin>,
    ) -> Result<(), Fault> {
        self.settle(entities);
        self.simulation_mut::<D>().set_velocities(entity, linear, spin).map_err(|fault| fault.within(D::RIGIDBODY))
    }

    /// Puts an entity at a pose in the world, or without a rotation only at a position. This writes its transform, and
    /// teleports the bodies of any type at and under it.
    pub fn teleport<D: Dimension>(
        &mut self,
        entities: &mut E,
        entity: E::Key,
        position: D::Point,
        rotation: Option<D::Rotation>,
    ) -> Result<(), Fault> {
        let (position, rotation) = (D::lift_point(position), rotation.map(D::lift_rotation));
        finite("position", &position.to_array())
            .and_then(|()| rotation.map_or(Ok(()), |rotation| check_rotation(rotation, D::DIMENSIONS)))
            .map_err(|fault| fault.within(Transform::NAME))?;
        let turned =
            transform_for::<D, E>(entities, entity, position, rotation.unwrap_or_default().as_dquat().normalize());
        let rotation = rotation.map_or(entities.transform(entity).rotation, |_| turned.rotation);
        let transform = Transform { rotation, ..turned };
        transform.check()?;
        entities.write_transform(entity, transform);
        self.note(entity, Change::Placement);
        self.settle(entities);
        Ok(())
    }

    /// See [`World::move_kinematic`]. It replaces the target that a write of the transform has set.
    pub fn move_kinematic<D: Dimension>(
        &mut self,
        entities: &E,
        entity: E::Key,
        pose: (D::Point, D::Rotation),
        duration: f32,
    ) -> Result<(), Fault> {
        self.settle(entities);
        self.simulation_mut::<D>().move_kinematic(entity, pose, duration).map_err(|fault| fault.within(D::RIGIDBODY))
    }

    /// Moves an entity's kinematic body at once: along X, in 3D then along Z, and then along Y, each up to the first
    /// static solid. Returns the move that it made.
    pub fn move_and_slide<D: Dimension>(
        &mut self,
        entities: &mut E,
        entity: E::Key,
        motion: D::Vector,
    ) -> Result<D::Vector, Fault> {
        self.settle(entities);
        let (before, pose) = (entities.transform(entity), world_pose(entities, entity).in_dimension::<D>());
        let made = finite("motion", &D::lift_vector(motion).to_array())
            .and_then(|()| self.simulation::<D>().slide_by_axes(entity, &pose, widen::<D>(motion)))
            .map_err(|fault| fault.within(D::RIGIDBODY))?;
        let before = self.earlier.before_next_step(entity).unwrap_or(before);
        self.teleport::<D>(entities, entity, D::lower_point(pose.position + made), None)?;
        self.note_move(entity, before);
        Ok(narrow::<D>(made))
    }

    /// See [`World::explode`]. The user data of each blast are the bits of its entity.
    pub fn explode<D: Dimension>(&mut self, entities: &E, explosion: Explosion<D>) -> Result<Vec<Blast<D>>, Fault> {
        self.settle(entities);
        Ok(self.simulation_mut().world_mut().explode(explosion)?)
    }

    /// Wakes every body.
    pub fn wake_all(&mut self, entities: &E) {
        self.settle(entities);
        self.all_mut().for_each(|simulation| simulation.wake_all());
    }
}
