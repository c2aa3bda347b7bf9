//! Reads the top of a scene file: its format, its settings and its entities.

use super::value::{Read, Value};
use super::{LoadError, components, json, settings};
use crate::error::quote;
use crate::{Error, Scene};
use hecs::{Entity, EntityBuilder};

const MOST_ENTITIES: usize = 1_000_000;

pub(super) fn read(source: &str) -> Read<Scene> {
    let tree = json::parse(source)?;
    let root = Value::root(&tree, source);
    if let Some(format) = root.get("format")
        && format.number()? != 1.0
    {
        return Err(format.mismatch("1, the only format that this version reads"));
    }
    root.allow_only(&[&["format", "physics", "entities"]])?;

    let mut scene = Scene::new();
    if let Some(physics) = root.get("physics") {
        scene.physics.set_settings(settings::read(&physics)?).map_err(|fault| physics.refuse_fault(fault))?;
    }
    let list = root.require("entities")?;
    let values = list.items()?;
    if values.len() > MOST_ENTITIES {
        return Err(list.refuse(format!("has {} entries, more than the limit of {MOST_ENTITIES}", values.len())));
    }

    // All entities come first, because references may point forward. The hierarchy is whole before any component, so
    // that physics has no moves to follow.
    let entities = values.clone().map(|value| spawn(&value, &mut scene)).collect::<Read<Vec<_>>>()?;
    let entries = || entities.iter().copied().zip(values.clone());
    for (entity, value) in entries() {
        arrange(&value, &mut scene, entity)?;
    }
    let mut builder = EntityBuilder::new();
    for (entity, value) in entries() {
        value.optional("components", |value| components::read(value, &mut scene, entity, &mut builder))?;
    }
    scene.validate().map_err(|error| {
        let at_fault = |&(entity, _): &_| matches!(error, Error::Invalid { entity: named, .. } if named == entity);
        locate(&entries().find(at_fault).map_or(list, |(_, value)| value), error)
    })?;
    Ok(scene)
}

fn spawn(value: &Value, scene: &mut Scene) -> Read<Entity> {
    value.allow_only(&[&["id", "parent", "active", "components"]])?;
    let id = value.require("id")?;
    match id.text()? {
        "" => Err(id.refuse("must not be empty")),
        text => scene.spawn_with_id(text).map_err(|_| id.refuse("is a duplicate: an earlier entity has the same id")),
    }
}

fn arrange(value: &Value, scene: &mut Scene, entity: Entity) -> Read<()> {
    let parent = value.optional("parent", |value| reference(value, scene))?;
    let active = value.optional("active", |value| value.flag())?.unwrap_or(true);
    scene.set_parent(entity, parent).and_then(|()| scene.set_active(entity, active)).map_err(|e| locate(value, e))
}

/// Reads the id of another entity.
pub(super) fn reference(value: &Value, scene: &Scene) -> Read<Entity> {
    let id = value.text()?;
    scene.find(id).ok_or_else(|| value.refuse(format!("is {}, but no entity has that id", quote(id))))
}

/// Finds the place of the scene's refusal within the entity that it is about.
fn locate(entity: &Value, error: Error) -> LoadError {
    let Error::Invalid { fault, .. } = error else { return entity.refuse(error.to_string()) };
    let components = entity.get("components");
    match components.as_ref().and_then(|components| components.get(fault.component)) {
        Some(component) => component.refuse_fault(*fault),
        None => entity.refuse_field(&fault.path(), fault.reason),
    }
}
