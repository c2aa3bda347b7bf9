//! Copies entities through their values, so that it needs to know no component.

use super::templates::free_id;
use crate::entities;
use crate::panels::schema;
use cairn_scene::{Entity, Error, Scene};
use rustc_hash::FxHashMap;
use serde_json::Value;

/// Copies some entities with their descendants, and returns the copies of those that are under none of the others.
/// A reference from one copied entity to another names that one's copy.
pub fn duplicate(scene: &mut Scene, chosen: &[Entity]) -> Result<Vec<Entity>, Error> {
    let mut originals: Vec<_> = entities::topmost(scene, chosen).collect();
    let (roots, mut copies, mut ids) = (originals.len(), FxHashMap::default(), FxHashMap::default());
    let mut referring = Vec::new();
    while let Some(&original) = originals.get(copies.len()) {
        let id = scene.id(original).map_or("entity".into(), |id| id.to_string());
        // An instance or a map makes its entities again under the copy's id, and those then take on the edits.
        let remade = id
            .match_indices('/')
            .find_map(|(slash, _)| scene.find(&format!("{}{}", ids.get(&id[..slash])?, &id[slash..])));
        let copy = match remade {
            Some(copy) => copy,
            None => scene.spawn_with_id(&free_id(scene, &id))?,
        };
        ids.insert(id, entities::name(scene, copy));
        copies.insert(original, copy);
        scene.set_parent(copy, scene.parent(original).map(|parent| *copies.get(&parent).unwrap_or(&parent)))?;
        scene.set_active(copy, scene.is_active(original))?;
        for name in scene.component_names(original) {
            let Some(value) = scene.component_value(original, &name) else { continue };
            match schema::references(&name).next() {
                Some(_) => referring.push((copy, name, value)),
                None => scene.set_component_value(copy, &name, &value)?,
            }
        }
        originals.extend(scene.children(original));
    }
    for (copy, name, mut value) in referring {
        for field in schema::references(&name) {
            if let Some(id) = value[field].as_str().and_then(|id| ids.get(id)) {
                value[field] = Value::from(&**id);
            }
        }
        scene.set_component_value(copy, &name, &value)?;
    }
    Ok(originals[..roots].iter().map(|original| copies[original]).collect())
}
