//! The JSON Schema of scene files.

use super::context::{Context, Frame};
use super::form::Kind;
use super::kinds::REFERENCE;
use super::registry::{ENTRIES, Spelled};
use crate::Scene;
use cairn_components::PhysicsSettings;
use serde_json::{Map, Value as Json, json};

/// The JSON Schema of scene files, for text editors and inspectors.
///
/// `$defs` has `physics`, `entity` and each component by name. A field has its type, range, default and description.
/// A choice is an `enum`, and the fields that belong to one `shape` are under `allOf`, as `if` and `then`. `x-cairn`
/// marks a field as an `entity`, `layers`, a `path`, a `rotation` or part of the `layer table`.
/// `x-cairn-when` has, for other fields, the values with which a field matters.
pub fn schema() -> Json {
    let (scene, frame) = (Scene::new(), Frame::default());
    let context = Context::new(&scene, &frame);
    let reference = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let components: Map<_, _> = ENTRIES.iter().map(|entry| (entry.name.into(), reference(entry.name))).collect();
    let entity = json!({
        "type": "object",
        "properties": {
            "id": { "type": "string", "minLength": 1, "description": "A name that no other entity has." },
            "parent": {
                "anyOf": [REFERENCE.schema(context), { "type": "null" }],
                "description": "The entity whose frame it is in.",
            },
            "active": { "type": "boolean", "default": true, "description": "Whether it and its descendants are simulated." },
            "components": { "type": "object", "properties": components, "description": "Any other name is the game's own." },
        },
        "required": ["id"],
        "additionalProperties": false,
    });
    let mut definitions =
        Map::from_iter([("physics".into(), PhysicsSettings::schema(context)), ("entity".into(), entity)]);
    definitions.extend(ENTRIES.iter().map(|entry| (entry.name.into(), (entry.schema)(context))));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Cairn scene",
        "type": "object",
        "properties": {
            "$schema": { "type": "string", "description": "Where an editor finds this schema." },
            "format": { "const": 1, "description": "The only format." },
            "physics": reference("physics"),
            "entities": { "type": "array", "items": reference("entity") },
        },
        "required": ["entities"],
        "additionalProperties": false,
        "$defs": definitions,
    })
}
