//! Parents, children and the active flag.

use crate::store::{Family, Inactive};
use crate::{Error, Scene};
use cairn_components::{Change, Entities, Fault, Pose, is_active_in_hierarchy, world_pose};
use hecs::Entity;

impl Scene {
    /// The most levels that a hierarchy may have, its root included.
    pub const MOST_LEVELS: usize = 64;

    /// An entity's parent.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.store.parent(entity)
    }

    /// An entity's children, oldest first.
    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        self.store.get::<Family>(entity).map(|family| family.children.values().copied().collect()).unwrap_or_default()
    }

    /// Moves an entity under a parent, or to the top with `None`. Its transform stays, and is now relative to that
    /// parent. Cycles, and hierarchies deeper than [`Scene::MOST_LEVELS`], are refused.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<(), Error> {
        let order = self.store.creation_order(entity).ok_or(Error::Removed(entity))?;
        if let Some(parent) = parent {
            self.require(parent)?;
            self.check_parent(entity, parent).map_err(|fault| self.invalid(entity, fault))?;
        }
        self.leave_parent(entity);
        if let Some(parent) = parent {
            self.edit_family(entity, |family| family.parent = Some(parent));
            self.edit_family(parent, |family| _ = family.children.insert(order, entity));
        }
        self.physics.note(entity, Change::Placement);
        self.revision += 1;
        Ok(())
    }

    /// An entity's frame in the world: its transform, joined with those of its ancestors.
    pub fn world_pose(&self, entity: Entity) -> Option<Pose> {
        self.contains(entity).then(|| world_pose(&self.store, entity))
    }

    /// Where to draw an entity in the world. See [`Physics::drawn_pose`](cairn_components::Physics::drawn_pose).
    pub fn drawn_pose(&self, entity: Entity) -> Option<Pose> {
        self.contains(entity).then(|| self.physics.drawn_pose(&self.store, entity))
    }

    /// An entity's own active flag. An inactive ancestor keeps it out of the simulation too.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.contains(entity) && self.store.is_active(entity)
    }

    /// Whether an entity and all of its ancestors are active.
    pub fn is_active_in_hierarchy(&self, entity: Entity) -> bool {
        self.contains(entity) && is_active_in_hierarchy(&self.store, entity)
    }

    /// Takes an entity and its descendants out of the simulation, or brings them back with the velocities they had.
    pub fn set_active(&mut self, entity: Entity, active: bool) -> Result<(), Error> {
        self.require(entity)?;
        if active == self.is_active(entity) {
            return Ok(());
        }
        if active {
            self.remove_own::<Inactive>(entity);
        } else {
            self.attach(entity, (Inactive,))?;
        }
        self.physics.note(entity, Change::Placement);
        self.revision += 1;
        Ok(())
    }

    pub(super) fn leave_parent(&mut self, entity: Entity) {
        if let (Some(parent), Some(order)) = (self.parent(entity), self.store.creation_order(entity)) {
            self.edit_family(entity, |family| family.parent = None);
            self.edit_family(parent, |family| _ = family.children.remove(&order));
        }
    }

    fn edit_family(&mut self, entity: Entity, change: impl FnOnce(&mut Family)) {
        if self.store.get_mut::<Family>(entity).is_none() {
            self.attach(entity, (Family::default(),)).expect("the callers have checked the entity");
        }
        let family = self.store.get_mut::<Family>(entity).expect("it was just added");
        change(family);
        if family.parent.is_none() && family.children.is_empty() {
            self.remove_own::<Family>(entity);
        }
    }

    fn check_parent(&self, entity: Entity, parent: Entity) -> Result<(), Fault> {
        cairn_components::check_parent(&self.store, entity, parent)?;
        if cairn_components::lineage(&self.store, parent).count() + self.levels(entity) > Self::MOST_LEVELS {
            return Err(Fault::new("parent", format!("makes a hierarchy of more than {} levels", Self::MOST_LEVELS)));
        }
        Ok(())
    }

    /// How many levels an entity and its descendants span.
    fn levels(&self, entity: Entity) -> usize {
        let mut below = 0;
        self.store.for_each_child(entity, |child| below = below.max(self.levels(child)));
        below + 1
    }
}
