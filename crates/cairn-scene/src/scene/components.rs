//! Reading and writing components: Cairn's, which are checked and noted, and the game's own, which are not.

use crate::{Component, Error, LuaScript, Scene, Tracked};
use cairn_components::Fault;
use hecs::{Entity, Query, QueryBorrow, QueryMut, Ref};
use std::any::Any;

impl Scene {
    /// One of Cairn's components on an entity.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.store.tracked(entity)
    }

    /// Adds or replaces one of Cairn's components. It applies by the next step.
    ///
    /// A value that cannot be simulated is refused here, and nothing changes. A fault that depends on other
    /// components, such as a mesh on a dynamic body, is reported by [`Scene::sync`] or the next step.
    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) -> Result<(), Error> {
        self.require(entity)?;
        component.check().map_err(|fault| self.invalid(entity, fault))?;
        match self.store.get_mut(entity) {
            Some(Tracked(slot)) => {
                let before = std::mem::replace(slot, component);
                self.note(entity, Some(&before));
            }
            None => {
                self.attach(entity, (Tracked(component),))?;
                self.note::<T>(entity, None);
            }
        }
        Ok(())
    }

    /// Changes a copy of a component, then puts it back as [`Scene::insert`] does.
    ///
    /// Editing a [`Transform`](crate::Transform) gives the kinematic bodies at and under the entity a target, and
    /// teleports the others. Editing a rigidbody, collider or joint changes the live one, which keeps its id, pose,
    /// velocity, joints and contacts.
    pub fn edit<T: Component>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) -> Result<(), Error> {
        let mut component = T::clone(&*self.get::<T>(entity).ok_or_else(|| self.missing::<T>(entity))?);
        change(&mut component);
        self.insert(entity, component)
    }

    /// Removes one of Cairn's components. Every entity has a transform, so that one is reset instead.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T, Error> {
        let Tracked(component) = self.store.world.remove_one(entity).map_err(|_| self.missing::<T>(entity))?;
        if let Some(fallback) = T::fallback() {
            self.attach(entity, (Tracked(fallback),))?;
        }
        self.note(entity, Some(&component));
        Ok(component)
    }

    /// Adds or replaces a component of the game's own. Physics does not see it, whatever its type.
    ///
    /// Snapshots hold a clone of it. Files and bytes hold it if its type is [registered](Scene::register).
    pub fn insert_own<T: hecs::Component + Clone>(&mut self, entity: Entity, component: T) -> Result<(), Error> {
        self.store.columns.learn::<T>();
        self.attach(entity, (component,))
    }

    /// A component of the game's own.
    pub fn get_own<T: hecs::Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.store.get(entity)
    }

    /// A component of the game's own, to change.
    pub fn get_own_mut<T: hecs::Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.store.get_mut(entity)
    }

    /// Removes a component of the game's own.
    pub fn remove_own<T: hecs::Component>(&mut self, entity: Entity) -> Option<T> {
        self.store.world.remove_one(entity).ok()
    }

    /// A `hecs` query. Name Cairn's components as [`Tracked`].
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        self.store.world.query()
    }

    /// A `hecs` query that needs no borrow checks at run time. Name Cairn's components as [`Tracked`].
    pub fn query_mut<Q: Query>(&mut self) -> QueryMut<'_, Q> {
        self.store.world.query_mut()
    }

    pub(crate) fn note<T: Component>(&mut self, entity: Entity, before: Option<&T>) {
        match (before.and_then(|before| (before as &dyn Any).downcast_ref()), T::CHANGE) {
            (Some(transform), _) => self.physics.note_transform(entity, *transform),
            (None, Some(change)) => self.physics.note(entity, change),
            (None, None) => self.revision += u64::from(T::NAME == LuaScript::NAME),
        }
    }

    pub(super) fn missing<T: Component>(&self, entity: Entity) -> Error {
        let fault = Fault::new("", "is not on this entity").within(T::NAME);
        self.require(entity).err().unwrap_or_else(|| self.invalid(entity, fault))
    }
}
