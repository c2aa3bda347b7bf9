//! The scene, and the life of its entities. Its other methods are grouped by subject in the modules below.

mod bodies;
mod characters;
mod components;
mod hierarchy;
mod physics;
mod play;
mod queries;
mod transfer;

pub use queries::{RayTarget, SceneHit};

use crate::error::not_empty;
use crate::file::{Instance, TiledMap};
use crate::own::Registered;
use crate::store::{Identity, Store};
use crate::{Error, Tracked};
use cairn_components::{Fault, Physics, Transform};
use hecs::{DynamicBundle, Entity};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Entities and their components, with a 2D and a 3D world that follow them.
///
/// Cairn's components change only through the scene's methods, which note the entity. So a step costs only what
/// changed or moved. A clone is a [snapshot](Scene::snapshot) that can run on.
#[derive(Clone, Default)]
pub struct Scene {
    pub(crate) store: Store,
    pub(crate) physics: Physics<Store>,
    pub(crate) by_id: FxHashMap<Arc<str>, Entity>,
    /// The removed entities that an event may yet name.
    pub(crate) departed: BTreeMap<Entity, Departed>,
    pub(crate) spawned: u64,
    pub(crate) revision: u64,
    /// The scene as it was when it began to play.
    pub(crate) authored: Option<Arc<Scene>>,
    pub(crate) registered: Vec<Registered>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) origin: crate::file::Origin,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Departed {
    /// The step count at its removal.
    step: u64,
    id: Option<Arc<str>>,
    reported_contacts: bool,
}

impl Scene {
    /// The most entities that a scene file may have.
    pub const MOST_ENTITIES: usize = 1_000_000;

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
        (self.spawned, self.revision) = (self.spawned + 1, self.revision + 1);
        self.store.world.spawn((Identity { creation_order: self.spawned, id }, Tracked(Transform::default())))
    }

    /// Removes an entity and its descendants, with their bodies and the joints of those bodies.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        self.require(entity)?;
        self.leave_parent(entity);
        self.revision += 1;
        let mut doomed = vec![entity];
        while let Some(entity) = doomed.pop() {
            doomed.extend(self.children(entity));
            let id = self.store.get_mut::<Identity>(entity).and_then(|identity| identity.id.take());
            let (step, reported_contacts) = (self.physics.step_count(), self.reports_contacts(entity));
            if let Some(id) = &id {
                self.by_id.remove(id);
            }
            self.departed.insert(entity, Departed { step, id, reported_contacts });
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

    /// An entity's id, if it has one. A removed entity keeps it for as long as events may name it.
    pub fn id(&self, entity: Entity) -> Option<impl Deref<Target = str> + use<>> {
        match self.store.get::<Identity>(entity) {
            Some(identity) => identity.id.clone(),
            None => self.departed.get(&entity).and_then(|departed| departed.id.clone()),
        }
    }

    /// Gives an entity an id that is not empty, and that no other has. What its instance or map has made follows.
    pub fn set_id(&mut self, entity: Entity, id: &str) -> Result<(), Error> {
        self.require(entity)?;
        self.blame(entity, not_empty("id", id))?;
        let mut renamed = BTreeMap::from([(entity, Arc::<str>::from(id))]);
        let is_link = self.get::<Instance>(entity).is_some() || self.get::<TiledMap>(entity).is_some();
        if let Some(prefix) = self.id(entity).filter(|_| is_link).map(|former| format!("{}/", &*former)) {
            let made = self.by_id.iter().filter_map(|(own, &made)| Some((made, own.strip_prefix(&prefix)?)));
            renamed.extend(made.map(|(made, rest)| (made, format!("{id}/{rest}").into())));
        }
        let is_taken = |id: &&Arc<str>| self.find(id).is_some_and(|holder| !renamed.contains_key(&holder));
        if let Some(taken) = renamed.values().filter(is_taken).min() {
            return Err(Error::DuplicateId(taken.to_string()));
        }
        for (&entity, id) in &renamed {
            let former = self.store.get_mut::<Identity>(entity).and_then(|identity| identity.id.replace(id.clone()));
            former.into_iter().for_each(|former| _ = self.by_id.remove(&former));
        }
        self.by_id.extend(renamed.into_iter().map(|(entity, id)| (id, entity)));
        self.revision += 1;
        Ok(())
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.store.world.len() as usize
    }

    /// A number that is the entity's alone, and rises with each new one.
    pub fn creation_order(&self, entity: Entity) -> Option<u64> {
        self.store.get::<Identity>(entity).map(|identity| identity.creation_order)
    }

    /// A number that rises whenever the set of entities, an id, a parent, an active flag or a script changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// All entities, oldest first. For a loaded scene that is the file's order.
    pub fn entities(&self) -> Vec<Entity> {
        let mut query = self.store.world.query::<(&Identity, Entity)>();
        let mut all: Vec<_> = query.iter().map(|(identity, entity)| (identity.creation_order, entity)).collect();
        all.sort_unstable();
        all.into_iter().map(|(_, entity)| entity).collect()
    }

    /// Makes room for more entities with ids.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.by_id.reserve(count);
    }

    pub(crate) fn require(&self, entity: Entity) -> Result<(), Error> {
        if self.contains(entity) { Ok(()) } else { Err(Error::Removed(entity)) }
    }

    /// Adds components without telling physics.
    pub(crate) fn attach(&mut self, entity: Entity, components: impl DynamicBundle) -> Result<(), Error> {
        self.store.world.insert(entity, components).map_err(|_| Error::Removed(entity))
    }

    /// Names the entity in a refusal.
    pub(crate) fn blame<T>(&self, entity: Entity, outcome: Result<T, Fault>) -> Result<T, Error> {
        outcome.map_err(|fault| self.require(entity).err().unwrap_or_else(|| self.invalid(entity, fault)))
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
