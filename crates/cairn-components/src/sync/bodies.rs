//! Puts bodies into the world, moves them and takes them out.

use super::Simulation;
use super::assembly::{assemble, body_component, body_pose};
use crate::{Dimension, Entities, Fault, Problem, Transform, world_pose};
use cairn_sim::{Body, BodyId, BodyType, Error, World};
use glam::DVec3;

/// What a body needs. The greater includes the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BodyWork {
    Teleport,
    Rebuild,
}

pub(super) struct BodyLink<D: Dimension> {
    /// `None` while the entity is inactive or at fault.
    pub(super) id: Option<BodyId>,
    /// The world scale that its shapes were built with.
    pub(super) scale: DVec3,
    /// `None` for a static body.
    motion: Option<Motion<D>>,
}

#[derive(Clone, Copy)]
struct Motion<D: Dimension> {
    /// The rigidbody's velocities when the body was built. An edit that leaves them alone keeps the live ones.
    authored: (D::Vector, D::Spin),
    /// The body's velocities when it last left the world.
    live: (D::Vector, D::Spin),
}

/// Where a body is and how it moves, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState<D: Dimension> {
    /// The position of its origin.
    pub position: D::Point,
    /// Its orientation.
    pub rotation: D::Rotation,
    /// The velocity of its centre of mass. An inactive body keeps its velocities, but does not move.
    pub velocity: D::Vector,
    /// Its spin.
    pub angular_velocity: D::Spin,
    /// Whether it is asleep. Static and inactive bodies are not.
    pub sleeping: bool,
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn body(&self, entity: E::Key) -> Option<&Body<D>> {
        self.world.body(self.bodies.get(&entity)?.id?)
    }

    pub(crate) fn body_state(&self, entities: &E, entity: E::Key) -> Option<BodyState<D>> {
        let rigidbody = entities.rigidbody::<D>(entity)?;
        if let Some(body) = self.body(entity) {
            return Some(BodyState {
                position: body.position(),
                rotation: body.rotation(),
                velocity: body.velocity(),
                angular_velocity: body.angular_velocity(),
                sleeping: body.is_sleeping(),
            });
        }
        let pose = world_pose(entities, entity);
        let (position, rotation) = (D::lower_point(pose.position), D::lower_rotation(pose.rotation.as_quat()));
        let (velocity, angular_velocity) = self.resumed(entity, (rigidbody.velocity, rigidbody.angular_velocity));
        Some(BodyState { position, rotation, velocity, angular_velocity, sleeping: false })
    }

    pub(crate) fn drive(
        &mut self,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<(), Error>,
    ) -> Result<(), Fault> {
        let id = self.body(entity).ok_or_else(|| Fault::new("", "is missing, inactive or at fault"))?.id();
        Ok(call(&mut self.world, id)?)
    }

    pub(super) fn update_body(&mut self, entities: &E, entity: E::Key, work: BodyWork) -> Result<(), Problem<E::Key>> {
        if work == BodyWork::Teleport && self.teleport(entities, entity).is_some() {
            return Ok(());
        }
        self.take_body_out(entity);
        if self.owners.get(&entity) == Some(&entity) { self.put_body_in(entities, entity) } else { Ok(()) }
    }

    /// Gives `None` if moving the body is not enough. Building it again then succeeds, or says why not.
    fn teleport(&mut self, entities: &E, entity: E::Key) -> Option<()> {
        let pose = body_pose::<D, E>(entities, entity).ok()?;
        let id = self.bodies.get(&entity).filter(|link| link.scale == pose.scale)?.id?;
        self.world.set_pose(id, D::lower_point(pose.position), D::lower_rotation(pose.rotation.as_quat())).ok()
    }

    fn put_body_in(&mut self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        let (mut definition, pose) = assemble::<D, E>(entities, entity)?;
        let authored = (definition.velocity, definition.angular_velocity);
        let live = self.resumed(entity, authored);
        (definition.velocity, definition.angular_velocity) = live;
        let motion = (definition.body_type != BodyType::Static).then_some(Motion { authored, live });
        let id = self.world.add_body(definition).map_err(|error| {
            let fault = Fault::from(error);
            let placed = matches!(fault.field, "position" | "rotation");
            fault.within(if placed { Transform::NAME } else { body_component::<D, E>(entities, entity) }).on(entity)
        })?;
        self.bodies.insert(entity, BodyLink { id: Some(id), scale: pose.scale, motion });
        for &joint in self.joints_at.get(&entity).into_iter().flatten() {
            self.joint_queue.push(joint, ());
        }
        Ok(())
    }

    /// The world drops the body's joints with it. They are built again when it returns.
    pub(super) fn take_body_out(&mut self, entity: E::Key) {
        self.note_joint_angles(entity);
        let Some(link) = self.bodies.get_mut(&entity) else { return };
        let Some(id) = link.id.take() else { return };
        if let Some(motion) = &mut link.motion {
            motion.live = (self.world[id].velocity(), self.world[id].angular_velocity());
        }
        self.world.remove_body(id).expect("only this removes a linked body");
    }

    /// Makes a later rigidbody on this entity start afresh.
    pub(super) fn drop_motion(&mut self, entity: E::Key) {
        if let Some(link) = self.bodies.get_mut(&entity) {
            link.motion = None;
        }
    }

    /// The velocities that an entity's body enters the world with, when its rigidbody says `authored`.
    fn resumed(&self, entity: E::Key, authored: (D::Vector, D::Spin)) -> (D::Vector, D::Spin) {
        let Some(before) = self.bodies.get(&entity).and_then(|link| link.motion) else { return authored };
        (
            if authored.0 == before.authored.0 { before.live.0 } else { authored.0 },
            if authored.1 == before.authored.1 { before.live.1 } else { authored.1 },
        )
    }
}
