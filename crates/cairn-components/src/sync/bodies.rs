//! Puts bodies into the world, moves and edits them, and takes them out.

use super::assembly::{Assembly, assemble, body_component, body_pose, is_follower};
use super::kinematic::Lead;
use super::labels::Label;
use super::{Move, Simulation, Work};
use crate::character::rigidbody_of;
use crate::{Dimension, Entities, Fault, Problem, Transform, world_pose};
use cairn_sim::{Body, BodyId, BodyType, Character, Error, World};
use glam::DVec3;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(super) struct BodyLink<D: Dimension> {
    /// `None` while the entity is inactive or at fault.
    pub(super) id: Option<BodyId>,
    /// The world scale that its shapes were built with.
    pub(super) scale: DVec3,
    /// `None` for a static body.
    pub(super) motion: Option<Motion<D>>,
    /// The [moment](Simulation::moment) at which it entered the world.
    pub(super) born: u64,
    pub(super) lead: Lead,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(super) struct Motion<D: Dimension> {
    /// The rigidbody's velocities when the body was built. An edit that leaves them alone keeps the live ones.
    authored: (D::Vector, D::Spin),
    /// The body's velocities when it was last edited, or left the world. While its transform leads it, its own,
    /// which for a follower are in its parent's frame.
    pub(super) live: (D::Vector, D::Spin),
    /// Those with which its transform last led it.
    pub(super) aimed: (D::Vector, D::Spin),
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

    /// The body that an entity has, or that its collider is part of.
    pub(crate) fn owning_body(&self, entity: E::Key) -> Option<BodyId> {
        self.bodies.get(self.owners.get(&entity)?)?.id
    }

    pub(crate) fn body_state(&self, entities: &E, entity: E::Key) -> Option<BodyState<D>> {
        let rigidbody = rigidbody_of::<D, E>(entities, entity)?;
        if let Some(body) = self.body(entity) {
            return Some(BodyState {
                position: body.position(),
                rotation: body.rotation(),
                velocity: self.world.character(body.id()).map_or(body.velocity(), Character::velocity),
                angular_velocity: body.angular_velocity(),
                sleeping: body.is_sleeping(),
            });
        }
        let pose = world_pose(entities, entity);
        let (position, rotation) = pose.lowered::<D>();
        let (velocity, angular_velocity) = self.resumed(entity, (rigidbody.velocity, rigidbody.angular_velocity));
        Some(BodyState { position, rotation, velocity, angular_velocity, sleeping: false })
    }

    pub(super) fn body_id(&self, entity: E::Key) -> Result<BodyId, Fault> {
        self.bodies
            .get(&entity)
            .and_then(|link| link.id)
            .ok_or_else(|| Fault::new("", "is missing, inactive or at fault"))
    }

    pub(crate) fn drive<T>(
        &mut self,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let id = self.body_id(entity)?;
        Ok(call(&mut self.world, id)?)
    }

    pub(super) fn update_body(&mut self, entities: &E, entity: E::Key, work: Work) -> Result<(), Problem<E::Key>> {
        if self.owners.get(&entity) != Some(&entity) {
            self.take_body_out(entity);
            return Ok(());
        }
        let followed = self.is_following(entity);
        if work.edited || self.place(entities, entity, work.moved).is_none() {
            self.revise(entity);
            self.build(entities, entity, work.moved).inspect_err(|_| self.take_body_out(entity))?;
            self.revise(entity);
        } else if self.body(entity).is_some_and(|body| body.body_type() == BodyType::Static) {
            self.revise(entity);
        }
        self.note_lead(entities, entity, work.moved);
        if followed || self.is_following(entity) {
            self.regrouped.push(entity);
        }
        Ok(())
    }

    /// Gives `None` if the body needs more than a new pose. Building it then succeeds, or says why not.
    fn place(&mut self, entities: &E, entity: E::Key, moved: Move) -> Option<()> {
        let (pose, follows) = (body_pose::<D, E>(entities, entity).ok()?, is_follower::<D, E>(entities, entity));
        let id = self.bodies.get(&entity).filter(|link| link.scale == pose.scale && link.lead.follows == follows)?.id?;
        let (position, rotation) = pose.lowered::<D>();
        if moved == Move::Teleport { self.world.set_pose(id, position, rotation).ok() } else { Some(()) }
    }

    /// Adds the entity's body, or edits the one that it has.
    fn build(&mut self, entities: &E, entity: E::Key, moved: Move) -> Result<(), Problem<E::Key>> {
        let Assembly { mut definition, scale, follows, label } = assemble::<D, E>(entities, entity, &self.layers)?;
        let character = entities.character::<D>(entity);
        if self.body(entity).is_some_and(|body| self.world.character(body.id()).is_some() != character.is_some()) {
            self.take_body_out(entity);
        }
        self.note_velocities(entity);
        let authored = (definition.velocity, definition.angular_velocity);
        let live = self.resumed(entity, authored);
        (definition.velocity, definition.angular_velocity) = live;
        let motion = (definition.body_type != BodyType::Static).then_some(Motion { authored, live, aimed: live });
        let kept = self.bodies.get(&entity).and_then(|link| Some((link.id?, link.born, link.lead)));
        let (born, lead) = kept.map_or((self.moment, Lead::default()), |(_, born, lead)| (born, lead));
        // A body that can no longer sweep still gets to where it was sent.
        let is_sent = moved == Move::Sweep || lead.is_pending();
        let sweeps = definition.body_type == BodyType::Kinematic && definition.enabled;
        if let Some(body) = self.body(entity).filter(|_| moved != Move::Teleport && (sweeps || !is_sent)) {
            // The transform has only a rounded copy.
            (definition.position, definition.rotation) = (body.position(), body.rotation());
        }
        let built = match (self.body(entity).map(Body::id), character) {
            (id, Some(character)) => self.put_character(id, &character, definition),
            (Some(id), None) => self.world.edit_body(id, |old| *old = definition).map(|()| id),
            (None, None) => self.world.add_body(definition),
        };
        let id = built.map_err(|error| {
            let fault = Fault::from(error);
            let placed = matches!(fault.field, "position" | "rotation");
            fault.within(if placed { Transform::NAME } else { body_component::<D, E>(entities, entity) }).on(entity)
        })?;
        match kept {
            Some(_) => self.labels.replace(id, label, self.world.step_count()),
            None => self.labels.add(id, label),
        }
        self.queue_waters(entities, entity);
        self.queue_vehicle(entities, entity);
        self.bodies.insert(entity, BodyLink { id: Some(id), scale, motion, born, lead: lead.following(follows) });
        for &joint in self.joints_at.get(&entity).into_iter().flatten() {
            self.joint_queue.push(joint, Work::EDIT);
        }
        Ok(())
    }

    /// The world drops the body's joints with it. They are built again when it returns.
    pub(super) fn take_body_out(&mut self, entity: E::Key) {
        self.revise(entity);
        self.note_joint_angles(entity);
        if let Some(id) = self.body(entity).map(Body::id).filter(|&id| self.world.has_target(id)) {
            // Its target does not come back with it, so nothing would end these velocities.
            _ = self.world.set_velocity(id, D::Vector::default());
        }
        self.note_velocities(entity);
        if let Some(id) = self.bodies.get_mut(&entity).and_then(|link| link.id.take()) {
            self.routines.remove(&id);
            self.labels.replace(id, Label::default(), self.world.step_count());
            self.world.remove_body(id).expect("only this removes a linked body");
        }
    }

    fn note_velocities(&mut self, entity: E::Key) {
        if let Some(BodyLink { id: Some(id), motion: Some(motion), lead, .. }) = self.bodies.get_mut(&entity)
            && !lead.is_pending()
        {
            motion.live = (self.world[*id].velocity(), self.world[*id].angular_velocity());
        }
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
