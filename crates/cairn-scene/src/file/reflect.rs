//! Components, settings and entities as JSON values in the spelling of scene files, for scripts and editors.

use super::context::{CALL, Context};
use super::entities::{Reader, set_own};
use super::error::Read;
use super::field_path::{NO_PATH, Step, descend, split, steps};
use super::link::{self, Link};
use super::registry::{self, ENTRIES, Entry, Spelled};
use super::value::Value;
use super::{Instance, LoadError, TiledMap, save, tree};
use crate::{Error, Scene};
use cairn_components::{ColliderPart, Dimension, PhysicsSettings};
use cairn_sim::Shape;
use hecs::Entity;
use serde_json::{Value as Json, json};
use std::path::Path;

impl Scene {
    /// The names of an entity's components: Cairn's, then the game's own.
    pub fn component_names(&self, entity: Entity) -> Vec<String> {
        let known = ENTRIES.iter().filter(|entry| (entry.is_on)(self, entity)).map(|entry| entry.name.into());
        known.chain(self.own_values(entity).unwrap_or_default().into_iter().map(|(name, _)| name)).collect()
    }

    /// A component as a scene file has it, but with every field. One that is unset is `null`, and an entity that has
    /// no id is given as its [bits](Entity::to_bits).
    pub fn component_value(&self, entity: Entity, name: &str) -> Option<Json> {
        match registry::find(name) {
            Ok(Some(entry)) => (entry.write)(entity, Context::new(self, &CALL)),
            _ => self.own_value(entity, name).ok().flatten(),
        }
    }

    /// Adds or replaces a component, which is given as in a scene file. If it is refused, nothing changes.
    ///
    /// ```
    /// use cairn_scene::Scene;
    /// use serde_json::json;
    ///
    /// let mut scene = Scene::new();
    /// let ball = scene.spawn();
    /// scene.set_component_value(ball, "Collider2D", &json!({ "shape": "circle", "radius": 0.5 }))?;
    /// scene.set_field(ball, "Collider2D", "friction", &json!(0.1))?;
    /// assert_eq!(scene.field(ball, "Collider2D", "radius")?, 0.5);
    /// # Ok::<(), cairn_scene::Error>(())
    /// ```
    pub fn set_component_value(&mut self, entity: Entity, name: &str, value: &Json) -> Result<(), Error> {
        self.change(entity, name, value, |scene, entry, value| match entry {
            Some(entry) => (entry.set)(scene, entity, value, &CALL),
            None => set_own(scene, entity, name, value),
        })
    }

    /// Removes a component, and says whether it was there. Every entity has a transform, so that one is reset.
    pub fn remove_component(&mut self, entity: Entity, name: &str) -> Result<bool, Error> {
        let mut was_there = false;
        self.change(entity, name, &Json::Null, |scene, entry, _| {
            was_there =
                entry.map_or(scene.component_value(entity, name).is_some(), |entry| (entry.is_on)(scene, entity));
            match entry {
                Some(entry) => (entry.remove)(scene, entity),
                None => _ = scene.set_own_value(entity, name, None),
            }
            Ok(())
        })?;
        Ok(was_there)
    }

    /// One field of a component, by a path such as `mass`, `position[1]`, `motor.speed` or, for the second part of a
    /// collider, `[1].radius`. A collider's first part needs no index.
    pub fn field(&self, entity: Entity, component: &str, path: &str) -> Result<Json, Error> {
        let entry = self.entry(entity, component)?;
        let steps = steps(path).ok_or_else(|| self.refusal_of(entity, component, path, NO_PATH.into()))?;
        let (mut json, rest) = self.holder(entity, entry, component, &steps)?;
        let found = descend(&mut json, rest, false).map(Json::take);
        found.map_err(|reason| self.refusal_of(entity, component, path, reason))
    }

    /// Changes one field, named as for [`Scene::field`]. `null` gives it its default.
    ///
    /// A new `shape` keeps the dimensions that it shares with the old one, and gets samples for the rest.
    pub fn set_field(&mut self, entity: Entity, component: &str, path: &str, value: &Json) -> Result<(), Error> {
        let entry = self.entry(entity, component)?;
        let refusal = |scene: &Self, reason| scene.refusal_of(entity, component, path, reason);
        let steps = steps(path).ok_or_else(|| refusal(self, NO_PATH.into()))?;
        let Some((entry, (part, name, rest))) = entry.and_then(|entry| Some((entry, split(entry, &steps)?))) else {
            let (mut whole, _) = self.holder(entity, None, component, &steps)?;
            *descend(&mut whole, &steps, true).map_err(|reason| refusal(self, reason))? = value.clone();
            return self.set_component_value(entity, component, &whole);
        };
        if rest.is_empty() && value.is_null() {
            let (mut whole, _) = self.holder(entity, None, component, &steps)?;
            let steps = [Step::Index(part), Step::Key(name)];
            let steps = &steps[usize::from(part == 0 && !whole.is_array())..];
            *descend(&mut whole, steps, false).map_err(|reason| refusal(self, reason))? = Json::Null;
            return self.set_component_value(entity, component, &whole);
        }
        let mut field =
            if rest.is_empty() { Json::Null } else { self.holder(entity, Some(entry), component, &steps)?.0 };
        *descend(&mut field, rest, true).map_err(|reason| refusal(self, reason))? = value.clone();
        self.change(entity, component, &json!({ name: field }), |scene, _, fields| {
            (entry.edit)(scene, entity, part, fields, &CALL)
        })
    }

    /// The settings as the `physics` of a scene file, with every field.
    pub fn settings_value(&self) -> Json {
        self.settings().write(Context::new(self, &CALL))
    }

    /// Replaces the settings. A field that is left out takes its default.
    pub fn set_settings_value(&mut self, value: &Json) -> Result<(), Error> {
        let read = |tree| PhysicsSettings::read(&Value::root(&tree, None), Context::new(self, &CALL));
        let arena = tree::Arena::new();
        let settings = tree::borrow(value, &arena).and_then(read).map_err(|error| error.within(None, "physics"))?;
        self.set_settings(settings)
    }

    /// The shape of one collider part that is given as in a scene file, with its offset and rotation, for a query.
    pub fn shape_from_value<D: Dimension>(&self, value: &Json) -> Result<Shape<D>, Error> {
        let arena = tree::Arena::new();
        let tree = tree::borrow(value, &arena)?;
        let value = Value::root(&tree, None);
        let part = ColliderPart::<D>::read(&value, Context::new(self, &CALL))?;
        let [geometry] = part.shape.pieces() else {
            return Err(value.refuse_field("shape", "must be one piece").into());
        };
        let shape = Shape { offset: part.offset, rotation: part.rotation, ..Shape::new(geometry.clone()) };
        shape.check().map_err(|error| value.refuse_fault(error.into()))?;
        Ok(shape)
    }

    /// Adds an entity that is given as in a scene file, except that it needs no id. If it is refused, nothing changes.
    pub fn spawn_value(&mut self, value: &Json) -> Result<Entity, Error> {
        let arena = tree::Arena::new();
        let tree = tree::borrow(value, &arena)?;
        let read = |reader: &mut Reader| reader.read_all([Value::root(&tree, None)].into_iter(), &CALL);
        let spawned = Reader::all_or_nothing(self, read).map_err(|error| error.within(value["id"].as_str(), ""))?;
        Ok(spawned[0])
    }

    /// Adds copies of the entities of a scene file, and returns them in its order. If one is refused, nothing changes.
    ///
    /// The path starts at the scene's [folder](Scene::folder). Each id gets `id_prefix` before it, as do the parents
    /// and joints that name it. The entities that have no parent go under `parent`. The file's `physics` is not used,
    /// and its layers are found by name. The copies are saved like any other entity; to save a reference instead, use
    /// the `Instance` component.
    pub fn instantiate(
        &mut self,
        path: impl AsRef<Path>,
        id_prefix: &str,
        parent: Option<Entity>,
    ) -> Result<Vec<Entity>, Error> {
        parent.map(|parent| self.require(parent)).transpose()?;
        let (file, refuse) =
            (path.as_ref().to_string_lossy(), |_: &str, reason| LoadError::new(format!("the file {reason}")));
        Ok(Reader::all_or_nothing(self, |reader| reader.instance(&file, id_prefix.into(), parent, true, &refuse))?)
    }

    /// Does what [`Scene::instantiate`] does, with what `other` would save.
    pub fn instantiate_scene(
        &mut self,
        other: &Self,
        id_prefix: &str,
        parent: Option<Entity>,
    ) -> Result<Vec<Entity>, Error> {
        parent.map(|parent| self.require(parent)).transpose()?;
        let document = save::document(other, Some(self.folder().unwrap_or(Path::new("."))))?;
        let arena = tree::Arena::new();
        let tree = tree::borrow(&document, &arena)?;
        let root = Value::root(&tree, None);
        Ok(Reader::all_or_nothing(self, |reader| reader.read_document(&root, id_prefix.into(), String::new(), parent))?)
    }

    /// `None` for one of the game's own.
    fn entry(&self, entity: Entity, name: &str) -> Result<Option<&'static Entry>, Error> {
        self.require(entity)?;
        let is_own = || self.own_value(entity, name).is_ok_and(|value| value.is_some());
        registry::find(name)
            .or_else(|reason| if is_own() { Ok(None) } else { Err(self.refusal_of(entity, name, "", reason)) })
    }

    /// Changes a component by a value, and follows a link that this changes.
    fn change(
        &mut self,
        entity: Entity,
        name: &str,
        value: &Json,
        action: impl FnOnce(&mut Self, Option<&Entry>, &Value) -> Read<()>,
    ) -> Result<(), Error> {
        let entry = self.entry(entity, name)?;
        let is_link = Link::NAMES.contains(&name);
        let former = is_link.then(|| Link::of(self, entity)).flatten();
        let arena = tree::Arena::new();
        let outcome = tree::borrow(value, &arena).and_then(|tree| action(self, entry, &Value::root(&tree, None)));
        outcome.map_err(|error| error.within(self.id(entity).as_deref(), name))?;
        if !is_link {
            return Ok(());
        }
        let present = Link::of(self, entity);
        let outcome = if self.get::<Instance>(entity).is_some() && self.get::<TiledMap>(entity).is_some() {
            Err(self.refusal_of(entity, name, "", "cannot be on an entity that has an instance or a map".into()))
        } else if present != former {
            link::renew(self, entity, former.as_ref(), present.as_ref()).map_err(Error::from)
        } else {
            Ok(())
        };
        outcome.inspect_err(|_| Link::put(former.as_ref(), self, entity))
    }

    /// The least of a component that holds what the steps lead to, and the steps that are left.
    fn holder<'s, 'p>(
        &self,
        entity: Entity,
        entry: Option<&Entry>,
        component: &str,
        steps: &'s [Step<'p>],
    ) -> Result<(Json, &'s [Step<'p>]), Error> {
        if let Some(entry) = entry
            && let Some((part, name, rest)) = split(entry, steps)
            && let Some(field) = (entry.field)(entity, part, name, Context::new(self, &CALL))
        {
            return Ok((field, rest));
        }
        let whole = self.component_value(entity, component);
        let whole = whole.ok_or_else(|| self.refusal_of(entity, component, "", "is not on this entity".into()))?;
        Ok(match (entry, steps) {
            (Some(Entry { has_parts: true, .. }), [Step::Index(_), ..]) if !whole.is_array() => (json!([whole]), steps),
            _ => (whole, steps),
        })
    }

    fn refusal_of(&self, entity: Entity, component: &str, path: &str, reason: String) -> Error {
        let path = path.chars().take(80).collect();
        LoadError::new(reason).about(None, path).within(self.id(entity).as_deref(), component).into()
    }
}
