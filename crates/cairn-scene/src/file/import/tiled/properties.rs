//! Tiled's custom properties, of which some are a collider's fields.

use crate::file::kinds::{number_json, shortest};
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;
use tiled::PropertyValue;

#[rustfmt::skip]
const OF_A_COLLIDER: &[&str] = &[
    "one_way", "sensor", "layer", "collides_with", "group", "friction", "restitution", "density", "rolling_resistance",
    "stay_events", "hit_events", "pre_solve", "user_data",
];

/// Sorted by name, since the library keeps them in no order.
#[derive(Clone, Default)]
pub(super) struct Properties(pub(super) BTreeMap<String, Json>);

impl Properties {
    /// These, and over them those of something inside.
    pub(super) fn with(&self, inner: &tiled::Properties) -> Self {
        let mut all = self.0.clone();
        all.extend(inner.iter().map(|(name, value)| (name.clone(), to_json(value))));
        Self(all)
    }

    pub(super) fn is_solid(&self) -> bool {
        self.0.get("solid") != Some(&Json::Bool(false))
    }

    /// Several layers are named with commas between them.
    pub(super) fn of_collider(&self) -> Map<String, Json> {
        let field = |(name, value): (&String, &Json)| match (name.as_str(), value.as_str()) {
            ("layer" | "collides_with", Some(names)) => {
                (name.clone(), names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect())
            }
            _ => (name.clone(), value.clone()),
        };
        self.0.iter().filter(|(name, _)| OF_A_COLLIDER.contains(&name.as_str())).map(field).collect()
    }

    pub(super) fn of_game(&self) -> Map<String, Json> {
        let is_used = |name: &str| OF_A_COLLIDER.contains(&name) || matches!(name, "solid" | "body_type" | "script");
        self.0.clone().into_iter().filter(|(name, _)| !is_used(name)).collect()
    }
}

fn to_json(value: &PropertyValue) -> Json {
    match value {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::FloatValue(number) => number_json(shortest(*number)),
        PropertyValue::IntValue(number) => (*number).into(),
        PropertyValue::ObjectValue(id) => (*id).into(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.as_str().into(),
        PropertyValue::ColorValue(tiled::Color { alpha, red, green, blue }) => {
            format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}").into()
        }
        PropertyValue::ListValue(items) => items.iter().map(to_json).collect(),
        PropertyValue::ClassValue { properties, .. } => Properties::default().with(properties).0.into_iter().collect(),
    }
}
