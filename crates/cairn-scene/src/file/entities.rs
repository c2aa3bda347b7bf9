//! Reads a list of entities into a scene.

use super::LoadError;
use super::context::{Context, Frame};
use super::error::{Faults, Read};
use super::expansion::Expansion;
use super::form::Kind;
use super::kinds::REFERENCE;
use super::link::Link;
use super::registry::{self, Entry};
use super::suggest::hint;
use super::value::Value;
use crate::{Error, Scene};
use hecs::{Entity, EntityBuilder};

pub(super) struct Reader<'s> {
    pub(super) scene: &'s mut Scene,
    /// Oldest first, with those of instances and maps.
    pub(super) spawned: Vec<Entity>,
    pub(super) expansion: Expansion,
    /// Their memory serves every entity.
    builder: EntityBuilder,
    gathered: Vec<&'static Entry>,
}

pub(super) struct Listed {
    /// For each value of the list.
    pub(super) entities: Vec<Option<Entity>>,
    pub(super) faulty: Vec<Entity>,
}

impl<'s> Reader<'s> {
    pub(super) fn new(scene: &'s mut Scene) -> Self {
        let (spawned, expansion, builder, gathered) = Default::default();
        Self { scene, spawned, expansion, builder, gathered }
    }

    /// Does some reading, and returns the entities that it made. If it fails, they are removed.
    pub(super) fn all_or_nothing(scene: &'s mut Scene, read: impl FnOnce(&mut Self) -> Read<()>) -> Read<Vec<Entity>> {
        let mut reader = Self::new(scene);
        let outcome = read(&mut reader);
        let Self { scene, mut spawned, .. } = reader;
        if outcome.is_err() {
            spawned.iter().for_each(|&entity| _ = scene.despawn(entity));
        }
        spawned.retain(|&entity| scene.contains(entity));
        outcome.map(|()| spawned)
    }

    pub(super) fn read_all<'v>(&mut self, values: impl Iterator<Item = Value<'v>> + Clone, frame: &Frame) -> Read<()> {
        let mut faults = Faults::default();
        self.read(values, frame, &mut faults);
        faults.finish()
    }

    /// Goes on after a fault.
    pub(super) fn read<'v>(
        &mut self,
        values: impl Iterator<Item = Value<'v>> + Clone,
        frame: &Frame,
        faults: &mut Faults,
    ) -> Listed {
        // All entities come first, because references may point forward. The hierarchy is whole before any component,
        // so that physics has no moves to follow.
        let (mut entities, mut faulty, mut linked) = (Vec::new(), Vec::new(), Vec::new());
        for value in values.clone() {
            if faults.is_full() {
                break;
            }
            let before = faults.count();
            let entity = self.spawn(&value, frame, faults);
            if let Some(entity) = entity
                && faults.note(self.follow_link(&value, entity, frame)) == Some(true)
            {
                linked.push((entity, value));
            }
            faulty.extend(entity.filter(|_| faults.count() > before));
            entities.push(entity);
        }
        for stage in [Self::arrange, Self::add_components] {
            for (&entity, value) in entities.iter().zip(values.clone()) {
                if let Some(entity) = entity.filter(|_| !faults.is_full())
                    && faults.note(stage(self, &value, entity, frame)).is_none()
                {
                    faulty.push(entity);
                }
            }
        }
        for (entity, value) in linked {
            if !faults.is_full() && faults.note(self.apply_overrides(&value, entity, frame)).is_none() {
                faulty.push(entity);
            }
        }
        Listed { entities, faulty }
    }

    /// An entity whose id is at fault goes on without one, so that its other faults are found.
    fn spawn(&mut self, value: &Value, frame: &Frame, faults: &mut Faults) -> Option<Entity> {
        _ = faults.note(value.fields())?;
        faults.note(value.allow_only(&["id", "parent", "active", "components"]));
        let mut with_id = |id: Value| {
            let spawned = match id.text()? {
                "" => return Err(id.refuse("must not be empty")),
                text if frame.prefix.is_empty() => self.scene.spawn_with_id(text),
                text => self.scene.spawn_with_id(&format!("{}{text}", frame.prefix)),
            };
            spawned.map_err(|error| id.refuse(format!("is a duplicate: {error}")))
        };
        let named = match value.get("id") {
            None if frame.is_call => None,
            _ => faults.note(value.require("id").and_then(&mut with_id)),
        };
        let entity = named.unwrap_or_else(|| self.scene.spawn());
        self.spawned.push(entity);
        Some(entity)
    }

    /// Makes the entities of an instance or a map. A link that cannot be read is refused with the other components.
    fn follow_link(&mut self, value: &Value, entity: Entity, frame: &Frame) -> Read<bool> {
        let Some(components) = value.get("components") else { return Ok(false) };
        let Some((link, value)) = Link::find(&components, Context::new(self.scene, frame))? else { return Ok(false) };
        let outcome = self.expand(entity, &link, &|field, reason| match field {
            "" => value.refuse(reason),
            field => value.refuse_field(field, reason),
        });
        outcome.map(|()| true).map_err(|error| error.ranked(value.offset()))
    }

    fn arrange(&mut self, value: &Value, entity: Entity, frame: &Frame) -> Read<()> {
        let parent = value.get("parent").map(|parent| REFERENCE.read(&parent, Context::new(self.scene, frame)));
        if let Some(parent) = parent.transpose()?.or(frame.parent) {
            self.scene.set_parent(entity, Some(parent)).map_err(|error| locate(value, error))?;
        }
        self.set_active(value, entity)
    }

    fn set_active(&mut self, value: &Value, entity: Entity) -> Read<()> {
        let Some(active) = value.get("active") else { return Ok(()) };
        self.scene.set_active(entity, active.flag()?).map_err(|error| locate(value, error))
    }

    fn add_components(&mut self, value: &Value, entity: Entity, frame: &Frame) -> Read<()> {
        let Some(components) = value.get("components") else { return Ok(()) };
        components.refuse_repeats()?;
        let mut faults = Faults::default();
        for (name, value) in components.fields()? {
            match registry::find(name) {
                _ if faults.is_full() => break,
                Ok(Some(_)) | Err(_) if value.is_null() => {}
                Ok(Some(entry)) => {
                    let context = Context::new(self.scene, frame);
                    // An inner link is part of what the outer one makes, and is not kept.
                    if self.expansion.is_nested() && Link::NAMES.contains(&name) {
                        faults.note((entry.respell)(&value, context));
                    } else if faults.note((entry.gather)(&value, context, &mut self.builder)).is_some() {
                        self.gathered.push(entry);
                    }
                }
                Ok(None) => _ = faults.note(set_own(self.scene, entity, name, &value)),
                Err(reason) => faults.add(value.refuse(reason)),
            }
        }
        faults.note(self.scene.attach(entity, self.builder.build()).map_err(|error| locate(value, error)));
        self.gathered.dedup_by(|a, b| a.news.is_some() && a.news == b.news);
        self.gathered.drain(..).for_each(|entry| (entry.note)(self.scene, entity));
        faults.finish()
    }

    /// Changes what an instance or a map has made. Parents are cleared first and entities removed last, so that no
    /// order of the keys makes a passing cycle or takes a child along.
    fn apply_overrides(&mut self, value: &Value, owner: Entity, frame: &Frame) -> Read<()> {
        let components = value.require("components")?;
        let link = Link::NAMES.iter().find_map(|name| components.get(name));
        let Some(overrides) = link.as_ref().and_then(|link| link.get("overrides")) else { return Ok(()) };
        overrides.refuse_repeats()?;
        let prefix = Link::prefix(self.scene, owner).unwrap_or_default();
        let mut changes = Vec::new();
        for (key, change) in overrides.fields()? {
            let entity = self.scene.find(&format!("{prefix}{key}")).ok_or_else(|| {
                let ids = self.spawned.iter().filter_map(|&entity| self.scene.id(entity));
                let keys = ids.filter_map(|id| id.strip_prefix(&prefix).map(String::from));
                change.refuse(format!("is not an entity of that file{}", hint(key, keys)))
            })?;
            if change.entry("parent").is_some() {
                _ = self.scene.set_parent(entity, None);
            }
            changes.push((entity, change));
        }
        let mut faults = Faults::default();
        for (entity, change) in changes.iter().filter(|(_, change)| !change.is_null()) {
            if !faults.is_full() {
                faults.note(self.apply_override(change, *entity, frame));
            }
        }
        changes.iter().filter(|(_, change)| change.is_null()).for_each(|&(entity, _)| _ = self.scene.despawn(entity));
        faults.finish()
    }

    fn apply_override(&mut self, change: &Value, entity: Entity, frame: &Frame) -> Read<()> {
        change.allow_only(&["parent", "active", "components"])?;
        if let Some(parent) = change.get("parent") {
            let parent = REFERENCE.read(&parent, Context::new(self.scene, frame))?;
            self.scene.set_parent(entity, Some(parent)).map_err(|error| locate(change, error))?;
        }
        self.set_active(change, entity)?;
        let Some(components) = change.get("components") else { return Ok(()) };
        components.refuse_repeats()?;
        components.fields()?.try_for_each(|(name, value)| match registry::find(name) {
            _ if Link::NAMES.contains(&name) => Err(value.refuse("cannot be overridden")),
            Ok(Some(entry)) if value.is_null() => {
                (entry.remove)(self.scene, entity);
                Ok(())
            }
            Ok(Some(entry)) => (entry.set)(self.scene, entity, &value, frame),
            // The game's own may be a marker, whose value is null.
            Ok(None) if value.is_null() && matches!(self.scene.own_value(entity, name), Ok(Some(_))) => {
                self.scene.set_own_value(entity, name, None).map_err(|error| locate(change, error))
            }
            Ok(None) => set_own(self.scene, entity, name, &value),
            Err(reason) => Err(value.refuse(reason)),
        })
    }
}

pub(super) fn set_own(scene: &mut Scene, entity: Entity, name: &str, value: &Value) -> Read<()> {
    let json = Some(value.to_json()?);
    scene.set_own_value(entity, name, json).map_err(|error| value.refuse(format!("is refused: {error}")))
}

/// Finds the place of the scene's refusal within the entity that it is about.
pub(super) fn locate(entity: &Value, error: Error) -> LoadError {
    let Error::Invalid { fault, .. } = error else { return entity.refuse(error.to_string()) };
    let components = entity.get("components");
    match components.as_ref().and_then(|components| components.get(fault.component)) {
        Some(component) => component.refuse_fault(*fault),
        None => entity.refuse_field(&fault.path(), fault.reason),
    }
}
