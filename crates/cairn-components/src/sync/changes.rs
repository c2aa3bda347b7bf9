//! Finds the bodies and joints that a change reaches.

use super::assembly::owner_of;
use super::{Move, Simulation, Work};
use crate::character::rigidbody_of;
use crate::entities::is_active_in_hierarchy;
use crate::{Change, Dimension, Entities};
use cairn_sim::{Body, BodyType};

/// What has reached an entity, from itself or from above.
#[derive(Clone, Copy)]
enum Cause {
    /// A rigidbody changed, and nothing moved.
    Edit,
    /// A transform was written.
    Write,
    /// A kinematic body above it is to sweep, which leaves free bodies where they are.
    Sweep,
    Teleport,
}

impl Change {
    /// What the change means to the world of one dimension.
    pub(super) fn as_seen_by(self, dimensions: usize) -> Option<Self> {
        match self {
            Self::Transform | Self::Placement | Self::Water => Some(self),
            Self::Depth => (dimensions == 3).then_some(Self::Transform),
            Self::Vehicle => (dimensions == 3).then_some(self),
            // A body that begins to move may now carry things of the other dimension.
            Self::Rigidbody(_) => Some(self),
            Self::Collider(own) | Self::Joint(own) => (own == dimensions).then_some(self),
        }
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn queue_noted_changes(&mut self, entities: &E) {
        if self.bodies.is_empty() {
            // As after loading, when most notes are of new bodies.
            self.owners.reserve(self.notes.len());
            self.bodies.reserve(self.notes.len());
        }
        while let Some((entity, change)) = self.notes.pop() {
            let cause = match change {
                Change::Transform => Some(Cause::Write),
                Change::Placement => Some(Cause::Teleport),
                Change::Rigidbody(_) => Some(Cause::Edit),
                _ => None,
            };
            if let Some(cause) = cause {
                self.queue_subtree(entities, entity, cause, false);
                self.queue_waters(entities, entity);
            }
            if matches!(change, Change::Rigidbody(own) | Change::Collider(own) if own == D::DIMENSIONS)
                && let Some(owner) = self.refresh_owner(entities, entity)
            {
                self.body_queue.push(owner, Work::EDIT);
            }
            if change == Change::Vehicle {
                self.vehicle_queue.push(entity, Work::EDIT);
            }
            if change == Change::Water {
                self.water_queue.push(entity, Work::EDIT);
            }
            if matches!(change, Change::Joint(_)) {
                self.joint_queue.push(entity, Work::EDIT);
            }
            if change == Change::Rigidbody(D::DIMENSIONS) && rigidbody_of::<D, E>(entities, entity).is_none() {
                self.drop_motion(entity);
            }
        }
    }

    /// Queues what lies at and under an entity. `carried` says that the cause reached a rigidbody above it too, so that
    /// its collider has kept its place on that body.
    fn queue_subtree(&mut self, entities: &E, entity: E::Key, mut cause: Cause, carried: bool) {
        match self.refresh_owner(entities, entity) {
            Some(owner) if owner == entity => {
                let moved;
                (moved, cause) = self.response(entity, cause);
                self.body_queue.push(owner, Work { moved, edited: false });
            }
            Some(owner) if !carried => self.body_queue.push(owner, Work::EDIT),
            _ => {}
        }
        if self.joints.get(&entity).is_some_and(|link| link.active != is_active_in_hierarchy(entities, entity)) {
            self.joint_queue.push(entity, Work::EDIT);
        }
        let carried = carried || rigidbody_of::<D, E>(entities, entity).is_some();
        entities.for_each_child(entity, |child| self.queue_subtree(entities, child, cause, carried));
    }

    /// What an entity's body does, and what that means to those under it.
    fn response(&self, entity: E::Key, cause: Cause) -> (Move, Cause) {
        let body_type = self.body(entity).map(Body::body_type);
        match cause {
            Cause::Edit => (Move::Stay, cause),
            Cause::Write | Cause::Sweep if self.can_sweep(entity) => (Move::Sweep, Cause::Sweep),
            Cause::Sweep if self.moves_by_itself(entity) => (Move::Stay, Cause::Edit),
            Cause::Write if body_type == Some(BodyType::Static) => (Move::Teleport, cause),
            _ => (Move::Teleport, Cause::Teleport),
        }
    }

    /// Returns the body that an entity is part of now. If that is another than before, both are queued.
    fn refresh_owner(&mut self, entities: &E, entity: E::Key) -> Option<E::Key> {
        let owner = owner_of::<D, E>(entities, entity).filter(|_| is_active_in_hierarchy(entities, entity));
        let former = match owner {
            Some(owner) => self.owners.insert(entity, owner),
            None => self.owners.remove(&entity),
        };
        if former != owner {
            former.into_iter().chain(owner).for_each(|body| self.body_queue.push(body, Work::EDIT));
        }
        owner
    }
}
