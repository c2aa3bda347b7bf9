//! A scene as the JSON of a file.

use super::context::{Context, Frame, Saving};
use super::link::Link;
use super::registry::{self, ENTRIES, Spelled};
use super::relocate::Relocation;
use super::spelling::{in_order, keep};
use super::tree;
use super::value::Value;
use crate::error::quote;
use crate::{Error, Scene};
use cairn_components::{PhysicsSettings, Transform};
use hecs::Entity;
use serde_json::{Map, Value as Json, json};
use std::collections::{HashMap, HashSet};
use std::path::Path;

type Object = Map<String, Json>;

/// For a file in `folder`, or else in the scene's own.
pub(super) fn document(scene: &Scene, folder: Option<&Path>) -> Result<Json, Error> {
    let (source, own_folder) = (scene.origin.document.as_ref(), scene.folder());
    let scene = scene.authored();
    let arena = tree::Arena::new();
    let tree = source.and_then(|(text, format)| tree::parse(text, *format, &arena).ok());
    let root = tree.as_ref().map(|tree| Value::root(tree, None));
    let authored = |name| root.as_ref().and_then(|root| root.get(name));

    let frame = Frame::default();
    let relocation = folder.and_then(|folder| Relocation::new(own_folder, folder));
    let saving = Saving { made_up_ids: make_up_ids(scene), relocation };
    let in_place = Saving::default();
    let context = Context { saving: Some(&saving), ..Context::new(scene, &frame) };
    let writer = Writer { context, dry: Context { saving: Some(&in_place), is_dry: true, ..context } };

    let mut file = Object::new();
    if let Some(schema) = authored("$schema").and_then(|schema| schema.text().ok()) {
        let moved = saving.relocation.as_ref().map(|relocation| relocation.apply(schema));
        file.insert("$schema".into(), moved.unwrap_or(schema.into()).into());
    }
    file.insert("format".into(), 1.into());
    let respell = |value: &Value| Ok(PhysicsSettings::read(value, writer.dry)?.write(writer.dry));
    let physics = keep(scene.settings().write(context), authored("physics"), respell);
    if physics != json!({}) || authored("physics").is_some() {
        file.insert("physics".into(), physics);
    }
    file.insert("entities".into(), writer.entities(authored("entities"))?.into());
    Ok(if authored("format").is_some() { in_order(file, root.as_ref()) } else { file }.into())
}

fn make_up_ids(scene: &Scene) -> HashMap<Entity, String> {
    let nameless = scene.entities().into_iter().filter(|&entity| scene.id(entity).is_none_or(|id| id.is_empty()));
    nameless.zip((1..).map(|number| format!("entity_{number}")).filter(|id| scene.find(id).is_none())).collect()
}

struct Writer<'a> {
    context: Context<'a>,
    /// For respelling what was authored.
    dry: Context<'a>,
}

impl Writer<'_> {
    fn entities(&self, authored: Option<Value>) -> Result<Vec<Json>, Error> {
        let scene = self.context.scene;
        let values = authored.iter().flat_map(|list| list.items().into_iter().flatten());
        let authored: HashMap<_, _> =
            values.filter_map(|value| Some((scene.find(value.get("id")?.text().ok()?)?, value))).collect();

        // A link goes where the first of its entities is, so that the bodies are made in the same order again.
        let entities = scene.entities();
        let (mut overrides, mut makers) = (HashMap::new(), HashMap::new());
        for &entity in &entities {
            if let Some((link, id)) = Link::of(scene, entity).zip(scene.id(entity)) {
                let start = link.trial(scene, &id, true)?;
                let made = start.entities().into_iter().skip(1).filter_map(|made| scene.find(&start.id(made)?));
                makers.extend(made.map(|made| (made, entity)));
                overrides.insert(entity, (link.name(), self.overrides(&start, id.len() + 1)?));
            }
        }
        let have_made: HashSet<_> = entities.iter().filter_map(|entity| makers.get(entity)).collect();
        let mut written = Vec::new();
        for entity in &entities {
            let entity = match makers.get(entity) {
                Some(maker) if overrides.contains_key(maker) => maker,
                None if !have_made.contains(entity) => entity,
                _ => continue,
            };
            written.push(self.entity(*entity, authored.get(entity), overrides.remove(entity))?.into());
        }
        Ok(written)
    }

    fn entity(&self, entity: Entity, authored: Option<&Value>, link: Option<(&str, Object)>) -> Result<Object, Error> {
        let scene = self.context.scene;
        let given = |name| authored.and_then(|authored| authored.get(name));
        let mut object = Object::from_iter([("id".into(), self.context.id(entity).into())]);
        object.extend(scene.parent(entity).map(|parent| ("parent".into(), self.context.id(parent).into())));
        if !scene.is_active(entity) || given("active").is_some() {
            object.insert("active".into(), scene.is_active(entity).into());
        }

        let spelled = given("components");
        let mut components = components(entity, self.context)?;
        for entry in ENTRIES.iter() {
            let authored = spelled.as_ref().and_then(|spelled| spelled.get(entry.name));
            if let Some(present) = components.get_mut(entry.name) {
                *present = keep(present.take(), authored, |value| (entry.respell)(value, self.dry));
            }
            if entry.name == Transform::NAME && authored.is_none() && components[entry.name] == json!({}) {
                components.shift_remove(entry.name);
            }
        }
        if let Some((name, overrides)) = link
            && let Some(Json::Object(link)) = components.get_mut(name)
        {
            link.shift_remove("overrides");
            link.extend((!overrides.is_empty()).then(|| ("overrides".into(), overrides.into())));
        }
        if !components.is_empty() || spelled.is_some() {
            object.insert("components".into(), in_order(components, spelled.as_ref()).into());
        }
        Ok(in_order(object, authored))
    }

    /// How the entities that a link made differ now from those of `start`.
    fn overrides(&self, start: &Scene, prefix_length: usize) -> Result<Object, Error> {
        let scene = self.context.scene;
        let saving = Saving {
            relocation: self.context.saving.and_then(|saving| saving.relocation.clone()),
            ..Saving::default()
        };
        let then = Context { scene: start, saving: Some(&saving), ..self.context };
        let mut overrides = Object::new();
        for made in start.entities().into_iter().skip(1) {
            let id = then.id(made).unwrap_or_default();
            let Some(entity) = scene.find(&id) else {
                overrides.insert(id[prefix_length..].into(), Json::Null);
                continue;
            };
            let mut change = Object::new();
            let parent = scene.parent(entity).and_then(|parent| self.context.id(parent));
            if parent != start.parent(made).and_then(|parent| then.id(parent)) {
                change.insert("parent".into(), parent.into());
            }
            if scene.is_active(entity) != start.is_active(made) {
                change.insert("active".into(), scene.is_active(entity).into());
            }
            let (former, mut present) = (components(made, then)?, components(entity, self.context)?);
            let removed: Vec<_> = former.keys().filter(|name| !present.contains_key(*name)).cloned().collect();
            present.retain(|name, value| former.get(name) != Some(value));
            present.extend(removed.into_iter().map(|name| (name, Json::Null)));
            change.extend((!present.is_empty()).then(|| ("components".into(), present.into())));
            overrides.extend((!change.is_empty()).then(|| (id[prefix_length..].into(), change.into())));
        }
        Ok(overrides)
    }
}

fn components(entity: Entity, context: Context) -> Result<Object, Error> {
    // A joint whose body was removed went with it, and has nothing left to name.
    let is_orphan = |json: &Json| json["body_a"].is_number() || json["body_b"].is_number();
    let known = ENTRIES.iter().filter_map(|entry| Some((entry.name.into(), (entry.write)(entity, context)?)));
    let mut components: Object = known.filter(|(_, json)| !is_orphan(json)).collect();
    for (name, value) in context.scene.own_values(entity)? {
        if !matches!(registry::find(&name), Ok(None)) {
            let reason = "cannot be saved: its name is that of one of Cairn's, or is too like it";
            return Err(Error::Refused(format!("the game's own component {} {reason}", quote(&name))));
        }
        components.insert(name, value);
    }
    Ok(components)
}
