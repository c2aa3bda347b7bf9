//! Reads the top of a scene file, and validates the scene that it makes.

use super::context::{Context, Frame};
use super::entities::{Reader, locate};
use super::error::{Faults, Read};
use super::form::{self, Table};
use super::tree::Arena;
use super::value::Value;
use super::{Format, LoadError, files, tree};
use crate::{Error, Scene};
use cairn_components::PhysicsSettings;
use hecs::Entity;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub(super) const MOST_ENTITIES: usize = Scene::MOST_ENTITIES;

pub(super) fn load(bytes: Vec<u8>, format: Format, folder: Option<&Path>, is_draft: bool) -> Read<Scene> {
    let too_large = |reason| LoadError::new(format!("the file {reason}"));
    files::check_size(bytes.len() as u64, files::MOST_MEBIBYTES).map_err(too_large)?;
    let source = Arc::new(tree::decode(bytes)?);
    let mut scene = Scene::new();
    scene.origin.document = Some((source.clone(), format));
    folder.into_iter().for_each(|folder| scene.set_folder(folder));

    let arena = Arena::new();
    let tree = tree::parse(&source, format, &arena)?;
    let root = Value::root(&tree, Some(&source));
    let (frame, mut faults) = (Frame::default(), Faults::default());
    check_format(&root)?;
    faults.note(check_keys(&root));
    if let Some(physics) = root.get("physics") {
        read_settings(&physics, &mut scene, &frame, &mut faults);
    }
    if let Some(list) = faults.note(entity_list(&root)) {
        scene.reserve(list.items()?.len());
        let read = Reader::new(&mut scene).read(list.items()?, &frame, &mut faults);
        if is_draft {
            scene.physics.take_problems(&scene.store);
        } else {
            validate(&mut scene, &list, &read.entities, &read.faulty, &mut faults);
        }
    }
    faults.finish().map(|()| scene)
}

/// The entities of a scene file whose top is sound.
pub(super) fn open<'a>(root: &'a Value) -> Read<Value<'a>> {
    check_format(root).and_then(|()| check_keys(root)).and_then(|()| entity_list(root))
}

fn check_format(root: &Value) -> Read<()> {
    _ = root.fields()?;
    match root.get("format") {
        Some(format) if format.number()? != 1.0 => Err(format.mismatch("1, the only format that this version reads")),
        _ => Ok(()),
    }
}

fn check_keys(root: &Value) -> Read<()> {
    root.allow_only(&["format", "physics", "entities", "$schema"])?;
    root.get("$schema").map_or(Ok(()), |schema| schema.text().map(drop))
}

fn entity_list<'a>(root: &'a Value) -> Read<Value<'a>> {
    let list = root.require("entities")?;
    let count = list.items()?.len();
    if count > MOST_ENTITIES {
        return Err(list.refuse(format!("has {count} entries, more than the limit of {MOST_ENTITIES}")));
    }
    Ok(list)
}

/// The layers are kept in spite of any other fault, so that the colliders are not blamed for naming them.
fn read_settings(physics: &Value, scene: &mut Scene, frame: &Frame, faults: &mut Faults) {
    let mut settings = PhysicsSettings::blank();
    faults.note(form::read(physics, Context::new(scene, frame), true, &mut |form| settings.fields(form)));
    let layers = settings.layers.clone();
    if let Err(fault) = scene.physics.set_settings(settings) {
        faults.add(physics.refuse_fault(fault));
        _ = scene.physics.set_settings(PhysicsSettings { layers, ..PhysicsSettings::default() });
    }
}

/// Builds the bodies. An entity that lacks a component for being at fault can make its relatives and joints look
/// wrong too, so those are left alone.
fn validate(scene: &mut Scene, list: &Value, entities: &[Option<Entity>], faulty: &[Entity], faults: &mut Faults) {
    if faults.is_full() {
        return;
    }
    let problems = scene.problems();
    let lineage = |entity| std::iter::successors(Some(entity), |&entity| scene.parent(entity));
    let above_faulty: HashSet<_> = faulty.iter().copied().flat_map(lineage).collect();
    let Ok(values) = list.items() else { return };
    for problem in problems {
        let Error::Invalid { entity, id, fault } = &problem else { continue };
        let follows = above_faulty.contains(entity) || lineage(*entity).any(|above| faulty.contains(&above));
        if faults.is_full() || follows || !faulty.is_empty() && matches!(fault.field, "body_a" | "body_b") {
            continue;
        }
        // What an instance or a map made is blamed on the entity that names the file.
        let listed = |entity| entities.iter().zip(values.clone()).find(|(listed, _)| **listed == Some(entity));
        faults.add(match lineage(*entity).find_map(listed) {
            Some((listed, value)) if *listed == Some(*entity) => locate(&value, problem),
            other => other.map_or(*list, |(_, value)| value).refuse(&fault.reason).about(id.as_deref(), fault.path()),
        });
    }
}
