//! Finds the bodies and joints that a change reaches.

use super::assembly::owner_of;
use super::{Simulation, Work};
use crate::character::rigidbody_of;
use crate::entities::is_active_in_hierarchy;
use crate::{Change, Dimension, Entities};

impl Change {
    /// What the change means to the world of one dimension.
    pub(super) fn as_seen_by(self, dimensions: usize) -> Option<Self> {
        match self {
            Self::Placement | Self::Water => Some(self),
            // A body that begins to move may now carry things of the other dimension, which is refused.
            Self::Rigidbody(own) if own != dimensions => Some(Self::Placement),
            Self::Rigidbody(own) | Self::Collider(own) | Self::Joint(own) => (own == dimensions).then_some(self),
        }
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn queue_noted_changes(&mut self, entities: &E) {
        while let Some((entity, change)) = self.notes.pop() {
            if matches!(change, Change::Placement | Change::Rigidbody(_)) {
                self.queue_subtree(entities, entity, change == Change::Placement, false);
            }
            if matches!(change, Change::Rigidbody(_) | Change::Collider(_))
                && let Some(owner) = self.refresh_owner(entities, entity)
            {
                self.body_queue.push(owner, Work::EDIT);
            }
            match change {
                Change::Water => self.water_queue.push(entity, Work::EDIT),
                Change::Placement | Change::Rigidbody(_) => self.queue_waters(entities, entity),
                _ => {}
            }
            if matches!(change, Change::Joint(_)) {
                self.joint_queue.push(entity, Work::EDIT);
            }
            if matches!(change, Change::Rigidbody(_)) && rigidbody_of::<D, E>(entities, entity).is_none() {
                self.drop_motion(entity);
            }
        }
    }

    /// Queues what lies under an entity that has `moved`, or whose rigidbody has changed. `carried` says that this
    /// reached a rigidbody above it too, so that its collider has kept its place on that body.
    fn queue_subtree(&mut self, entities: &E, entity: E::Key, moved: bool, carried: bool) {
        match self.refresh_owner(entities, entity) {
            Some(owner) if owner == entity => self.body_queue.push(owner, Work { moved, edited: false }),
            Some(owner) if !carried => self.body_queue.push(owner, Work::EDIT),
            _ => {}
        }
        if self.joints.get(&entity).is_some_and(|link| link.active != is_active_in_hierarchy(entities, entity)) {
            self.joint_queue.push(entity, Work::EDIT);
        }
        let carried = carried || rigidbody_of::<D, E>(entities, entity).is_some();
        entities.for_each_child(entity, |child| self.queue_subtree(entities, child, moved, carried));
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
