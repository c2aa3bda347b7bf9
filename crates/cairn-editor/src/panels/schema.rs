//! Reads the JSON Schema of scene files, from which the editor knows every component.

use serde_json::{Map, Value, json};
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(cairn_scene::schema);

pub type Schema = &'static Value;

/// Of a component or of `physics`. That of a game's own component is `null`.
pub fn of(name: &str) -> Schema {
    if name == "entity" { &Value::Null } else { &SCHEMA["$defs"][name] }
}

pub fn component_names() -> impl Iterator<Item = &'static str> {
    properties(&SCHEMA["$defs"]["entity"]["properties"]["components"]).map(|(name, _)| name)
}

/// The fields of a component that name an entity.
pub fn references(component: &str) -> impl Iterator<Item = &'static str> + use<> {
    properties(of(component)).filter(|(_, field)| field["x-cairn"] == "entity").map(|(name, _)| name)
}

pub fn list(values: &Value) -> &[Value] {
    values.as_array().map_or(&[], Vec::as_slice)
}

fn properties(schema: Schema) -> impl Iterator<Item = (&'static str, Schema)> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, field)| (&**name, field))
}

/// The schema of one part, if this is that of an object or a list of such.
pub fn part(schema: Schema) -> Option<Schema> {
    match list(&schema["anyOf"]) {
        [one, many] if one["type"] == "object" && many["type"] == "array" => Some(one),
        _ => None,
    }
}

/// The schema of the value, if this is that of one that may be unset.
pub fn optional(schema: Schema) -> Option<Schema> {
    match list(&schema["anyOf"]) {
        [inner, unset] if unset["type"] == "null" => Some(inner),
        _ => None,
    }
}

pub fn has_type(schema: Schema, value: &Value) -> bool {
    match value {
        Value::Null => schema["type"] == "null",
        Value::Bool(_) => schema["type"] == "boolean",
        Value::Number(_) => schema["type"] == "number" || schema["type"] == "integer",
        Value::String(_) => schema["type"] == "string" || schema["enum"].is_array(),
        Value::Array(items) => {
            schema["type"] == "array"
                && items.first().is_none_or(|item| item.is_array() == (schema["items"]["type"] == "array"))
        }
        Value::Object(_) => schema["type"] == "object",
    }
}

pub struct Field {
    pub name: &'static str,
    pub schema: Schema,
    pub is_required: bool,
}

/// The fields of an object. Those that belong to one choice, such as a shape's dimensions, come right after that.
pub fn fields(schema: Schema, object: &Value) -> Vec<Field> {
    let field = |holder: Schema, (name, schema): (&'static str, Schema)| Field {
        name,
        schema,
        is_required: list(&holder["required"]).iter().any(|required| required == name),
    };
    let mut fields = Vec::new();
    for (name, own) in properties(schema) {
        fields.push(field(schema, (name, own)));
        let is_chosen = |case: &&Value| {
            case["if"]["properties"][name].get("const") == Some(object.get(name).unwrap_or(&Value::Null))
        };
        for case in list(&schema["allOf"]).iter().filter(is_chosen) {
            fields.extend(properties(&case["then"]).map(|property| field(&case["then"], property)));
        }
    }
    fields
}

/// Whether a field means anything beside the other fields of its object.
pub fn applies(field: Schema, object: &Value) -> bool {
    field["x-cairn-when"].as_object().into_iter().flatten().all(|(other, condition)| {
        condition.get("enum").is_none_or(|choices| list(choices).contains(&object[other]))
            && condition["exclusiveMinimum"].as_f64().is_none_or(|least| object[other].as_f64() > Some(least))
    })
}

/// A value to start from, with lengths of half a `unit`. It may yet be refused, as a path is that names no file.
pub fn sample(schema: Schema, unit: f64) -> Value {
    if let Some(value) = schema.get("default").or(schema["enum"].get(0)) {
        return value.clone();
    }
    if let Some(first) = schema["anyOf"].get(0) {
        return if schema["x-cairn"] == "layers" { json!(["default"]) } else { sample(first, unit) };
    }
    let least = schema["minimum"].as_f64();
    match schema["type"].as_str() {
        Some("boolean") => true.into(),
        Some("integer") => (least.unwrap_or(0.0) as u64).into(),
        Some("number") if least.is_some() || schema.get("exclusiveMinimum").is_some() => {
            (0.5 * unit).min(schema["maximum"].as_f64().unwrap_or(f64::MAX)).max(least.unwrap_or(0.0)).into()
        }
        Some("number") => 0.into(),
        Some("array") => vec![sample(&schema["items"], unit); schema["minItems"].as_u64().unwrap_or(0) as usize].into(),
        Some("object") => {
            let mut object = Value::Object(Map::new());
            // The second pass sees the fields of what the first has chosen.
            for is_first in [true, false] {
                for Field { name, schema, is_required } in fields(schema, &object) {
                    if object.get(name).is_none() && (is_first || is_required) {
                        object[name] = if is_required { sample(schema, unit) } else { schema["default"].clone() };
                    }
                }
            }
            object
        }
        _ => "".into(),
    }
}
