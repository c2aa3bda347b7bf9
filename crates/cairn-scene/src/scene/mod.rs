//! The scene, and the life of its entities. Its other methods are grouped by subject in the modules below.

mod characters;
mod components;
mod hierarchy;
mod physics;

use crate::own::Registered;
use crate::store::{Identity, Store};
use crate::{Error, Tracked};
use cairn_components::{Fault, Physics, Transform};
use hecs::{DynamicBundle, Entity};
use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Entities and their components, with a 2D and a 3D world that follow them.
///
/// Cairn's components change only through the scene's methods, which note the entity. So a step costs only what
/// changed or moved.
#[derive(Default)]
pub struct Scene {
    pub(crate) store: Store,
    pub(crate) physics: Physics<Store>,
    by_id: HashMap<Arc<str>, Entity>,
    spawned: u64,
    pub(crate) registered: Vec<Registered>,
    folder: Option<PathBuf>,
    pub(crate) origin: crate::file::Origin,
}

impl Scene {
    /// An empty scene with default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the scene's relative paths start: the folder of its file, if it came from one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Sets [`Scene::folder`].
    pub fn set_folder(&mut self, folder: impl Into<PathBuf>) {
        self.folder = Some(folder.into());
    }

    /// Adds an entity with a default [`Transform`] and no id.
    pub fn spawn(&mut self) -> Entity {
        self.spawn_as(None)
    }

    /// Adds an entity with a default [`Transform`] and an id that no other has.
    pub fn spawn_with_id(&mut self, id: &str) -> Result<Entity, Error> {
        if self.by_id.contains_key(id) {
            return Err(Error::DuplicateId(id.into()));
        }
        let id = Arc::<str>::from(id);
        let entity = self.spawn_as(Some(id.clone()));
        self.by_id.insert(id, entity);
        Ok(entity)
    }

    fn spawn_as(&mut self, id: Option<Arc<str>>) -> Entity {
        self.spawned += 1;
        self.store.world.spawn((Identity { creation_order: self.spawned, id }, Tracked(Transform::default())))
    }

    /// Removes an entity and its descendants, with their bodies and the joints of those bodies.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        self.require(entity)?;
        self.leave_parent(entity);
        let mut doomed = vec![entity];
        while let Some(entity) = doomed.pop() {
            doomed.extend(self.children(entity));
            if let Some(id) = self.store.get_mut::<Identity>(entity).and_then(|identity| identity.id.take()) {
                self.by_id.remove(&id);
            }
            self.physics.forget(entity);
            self.store.world.despawn(entity).map_err(|_| Error::Removed(entity))?;
        }
        Ok(())
    }

    /// Whether the entity is in the scene.
    pub fn contains(&self, entity: Entity) -> bool {
        self.store.world.contains(entity)
    }

    /// The entity with this id.
    pub fn find(&self, id: &str) -> Option<Entity> {
        self.by_id.get(id).copied()
    }

    /// An entity's id, if it has one.
    pub fn id(&self, entity: Entity) -> Option<impl Deref<Target = str> + use<>> {
        self.store.get::<Identity>(entity)?.id.clone()
    }

    /// All entities, oldest first. For a loaded scene that is the file's order.
    pub fn entities(&self) -> Vec<Entity> {
        let mut query = self.store.world.query::<(&Identity, Entity)>();
        let mut all: Vec<_> = query.iter().map(|(identity, entity)| (identity.creation_order, entity)).collect();
        all.sort_unstable();
        all.into_iter().map(|(_, entity)| entity).collect()
    }

    pub(crate) fn require(&self, entity: Entity) -> Result<(), Error> {
        if self.contains(entity) { Ok(()) } else { Err(Error::Removed(entity)) }
    }

    /// Adds components without telling physics.
    pub(crate) fn attach(&mut self, entity: Entity, components: impl DynamicBundle) -> Result<(), Error> {
        self.store.world.insert(entity, components).map_err(|_| Error::Removed(entity))
    }

    pub(crate) fn invalid(&self, entity: Entity, fault: Fault) -> Error {
        Error::Invalid { entity, id: self.id(entity).map(|id| id.to_string()), fault: Box::new(fault) }
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scene").field("entities", &self.store.world.len()).finish_non_exhaustive()
    }
}
