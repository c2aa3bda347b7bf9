//! Reads the layers of `physics`, and the fields that name them.

use super::value::{Read, Value};
use crate::error::quote;
use cairn_components::Layers;

pub(super) fn read(physics: &Value) -> Read<Layers> {
    let mut layers = Layers::default();
    if let Some(names) = physics.get("layers") {
        for (index, name) in names.items()?.enumerate() {
            if index > 0 || name.text()? != layers.names()[0] {
                layers.add(name.text()?).map_err(|fault| name.refuse(fault.reason))?;
            }
        }
    }
    if let Some(rules) = physics.get("collides_with") {
        let names = layers.names().to_vec();
        rules.allow_only(&[&names.iter().map(String::as_str).collect::<Vec<_>>()])?;
        for (index, name) in names.iter().enumerate() {
            if let Some(others) = rules.optional(name, |others| bits(others, &layers))? {
                layers.set_collides_with(1 << index, others);
            }
        }
    }
    Ok(layers)
}

/// A layer's name or number, or a list of those.
pub(super) fn bits(value: &Value, layers: &Layers) -> Read<u64> {
    let bit = |value: &Value| {
        if !value.is_text() {
            return Ok(1 << value.whole(Layers::COUNT as u64 - 1)?);
        }
        let name = value.text()?;
        layers.find(name).ok_or_else(|| value.refuse(format!("is {}, which is not in `physics.layers`", quote(name))))
    };
    if value.is_list() { value.items()?.try_fold(0, |all, item| Ok(all | bit(&item)?)) } else { bit(value) }
}
