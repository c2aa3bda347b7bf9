//! The game's own components: Rust types, and the JSON of those that no type is registered for.

use crate::error::quote;
use crate::{Error, Scene};
use cairn_components::Fault;
use hecs::{Entity, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::sync::Arc;

/// An entity's own components that have no registered type, by name. It is never empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnValues(#[serde(with = "as_text")] pub(crate) Map<String, Value>);

/// Reads and writes one registered type as JSON.
#[derive(Clone)]
pub(crate) struct Registered {
    name: Arc<str>,
    register: fn(&mut Scene, &str) -> Result<(), Error>,
    get: fn(&World, Entity) -> Option<serde_json::Result<Value>>,
    set: fn(&mut World, Entity, Option<&Value>) -> serde_json::Result<()>,
}

impl Registered {
    fn of<T: hecs::Component + Clone + Serialize + DeserializeOwned>(name: &str) -> Self {
        Self {
            name: name.into(),
            register: Scene::register::<T>,
            get: |world, entity| Some(serde_json::to_value(&*world.get::<&T>(entity).ok()?)),
            set: |world, entity, value| {
                match value {
                    Some(value) => _ = world.insert_one(entity, T::deserialize(value)?),
                    None => _ = world.remove_one::<T>(entity),
                }
                Ok(())
            },
        }
    }
}

impl Scene {
    /// Gives a type of the game's own a name in scene files, scripts and the bytes of snapshots.
    ///
    /// The components of that name that are in the scene already become this type. If one cannot, nothing changes.
    pub fn register<T>(&mut self, name: &str) -> Result<(), Error>
    where
        T: hecs::Component + Clone + Serialize + DeserializeOwned,
    {
        if self.registered(name).is_some() {
            return Err(Error::Refused(format!("the component name {} is registered already", quote(name))));
        }
        let mut typed = Vec::new();
        for (entity, values) in &mut self.store.world.query::<(Entity, &OwnValues)>() {
            if let Some(value) = values.0.get(name) {
                typed.push((entity, T::deserialize(value).map_err(|error| self.unfit(entity, name, &error))?));
            }
        }
        for (entity, component) in typed {
            self.set_own_value(entity, name, None)?;
            self.insert_own(entity, component)?;
        }
        self.store.columns.register::<T>(name);
        self.registered.push(Registered::of::<T>(name));
        Ok(())
    }

    /// All of an entity's own components that have a name, as JSON.
    pub fn own_values(&self, entity: Entity) -> Result<Map<String, Value>, Error> {
        self.require(entity)?;
        let mut values = self.store.get::<OwnValues>(entity).map(|values| values.0.clone()).unwrap_or_default();
        for Registered { name, .. } in &self.registered {
            values.extend(self.own_value(entity, name)?.map(|value| (name.to_string(), value)));
        }
        Ok(values)
    }

    /// One of an entity's own components, as JSON.
    pub fn own_value(&self, entity: Entity, name: &str) -> Result<Option<Value>, Error> {
        self.require(entity)?;
        match self.registered(name) {
            Some(kind) => {
                (kind.get)(&self.store.world, entity).transpose().map_err(|error| self.unfit(entity, name, &error))
            }
            None => Ok(self.store.get::<OwnValues>(entity).and_then(|values| values.0.get(name).cloned())),
        }
    }

    /// Adds, replaces or removes one of an entity's own components, as JSON.
    pub fn set_own_value(&mut self, entity: Entity, name: &str, value: Option<Value>) -> Result<(), Error> {
        self.require(entity)?;
        if let Some(set) = self.registered(name).map(|kind| kind.set) {
            return set(&mut self.store.world, entity, value.as_ref())
                .map_err(|error| self.unfit(entity, name, &error));
        }
        match (self.store.get_mut::<OwnValues>(entity), value) {
            (Some(values), Some(value)) => _ = values.0.insert(name.into(), value),
            (None, Some(value)) => self.attach(entity, (OwnValues(Map::from_iter([(name.into(), value)])),))?,
            (Some(values), None) => {
                values.0.retain(|key, _| key != name);
                if values.0.is_empty() {
                    self.remove_own::<OwnValues>(entity);
                }
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// Registers the types that another scene has. A component that does not fit its type stays as JSON.
    pub(crate) fn adopt_types(&mut self, other: &Scene) {
        for kind in &other.registered {
            if self.registered(&kind.name).is_none() {
                _ = (kind.register)(self, &kind.name);
            }
        }
    }

    fn registered(&self, name: &str) -> Option<&Registered> {
        self.registered.iter().find(|kind| *kind.name == *name)
    }

    fn unfit(&self, entity: Entity, name: &str, error: &serde_json::Error) -> Error {
        self.invalid(
            entity,
            Fault::new("components", format!("has a {} that does not fit its type: {error}", quote(name))),
        )
    }
}

/// JSON as a string, for formats such as a snapshot's that do not describe themselves.
pub(crate) mod as_text {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub(crate) fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(value).map_err(ser::Error::custom)?.serialize(to)
    }

    pub(crate) fn deserialize<'de, T: de::DeserializeOwned, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}
