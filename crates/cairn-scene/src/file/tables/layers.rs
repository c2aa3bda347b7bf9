//! The layers of `physics`, and the fields that name them.

use super::prelude::*;
use crate::error::quote;
use crate::file::context::Context;
use crate::file::error::Read;
use crate::file::suggest::hint;
use crate::file::value::Value;
use cairn_components::Layers;
use std::ops::Range;

const NUMBERS: Range<usize> = 0..Layers::COUNT;

pub(super) fn fields(layers: &mut Layers, form: &mut Form) {
    form.field("layers", layers, NAMES, "The names of the layers after `default`.");
    let named = layers.clone();
    form.field("collides_with", layers, Rules(&named), "For any layer, the only layers that it collides with.");
    ["layers", "collides_with"].into_iter().for_each(|name| form.mark(name, "x-cairn", || "layer table".into()));
}

pub(in crate::file) const NAMES: Custom<Layers> = Custom {
    read: |names, _| {
        let mut layers = Layers::default();
        for (index, name) in names.items()?.enumerate() {
            if index > 0 || name.text()? != layers.names()[0] {
                layers.add(name.text()?).map_err(|fault| name.refuse(fault.reason))?;
            }
        }
        Ok(layers)
    },
    write: |layers, _| layers.names()[1..].into(),
    schema: |context| json!({ "type": "array", "items": TEXT.schema(context), "uniqueItems": true, "maxItems": Layers::COUNT }),
};

/// What each layer collides with. The key of a layer that has no name is its number.
struct Rules<'a>(&'a Layers);

impl Rules<'_> {
    fn key(&self, index: usize) -> String {
        self.0.names().get(index).cloned().unwrap_or_else(|| index.to_string())
    }
}

impl Kind<Layers> for Rules<'_> {
    fn read(&self, rules: &Value, context: Context) -> Read<Layers> {
        let mut layers = self.0.clone();
        rules.refuse_repeats()?;
        for (key, others) in rules.fields()?.filter(|(_, others)| !others.is_null()) {
            let index = NUMBERS.into_iter().find(|&index| self.key(index) == key);
            let unknown = || others.refuse(format!("is not in `physics.layers`{}", hint(key, self.0.names())));
            layers.set_collides_with(1 << index.ok_or_else(unknown)?, Bits(self.0).read(&others, context)?);
        }
        Ok(layers)
    }

    fn write(&self, layers: &Layers, context: Context) -> Json {
        let rules = NUMBERS.map(|index| (index, layers.collides_with(1 << index)));
        let rules = rules.filter(|&(_, others)| others != u64::MAX);
        rules.map(|(index, others)| (self.key(index), Bits(self.0).write(&others, context))).collect()
    }

    fn schema(&self, context: Context) -> Json {
        json!({ "type": "object", "additionalProperties": Bits(self.0).schema(context) })
    }
}

/// A layer's name or number, or a list of those.
pub(super) struct Bits<'a>(pub(super) &'a Layers);

impl Bits<'_> {
    fn read_one(&self, value: &Value, context: Context) -> Read<u64> {
        let name = if value.is_number() {
            let number = value.whole(Layers::COUNT as u64 - 1)?;
            let Some(name) = context.frame.layers.get(number as usize) else { return Ok(1 << number) };
            name
        } else {
            value.text()?
        };
        self.0.find(name).ok_or_else(|| {
            let whose = if context.frame.layers.is_empty() { "" } else { "the outer scene's " };
            value.refuse(format!(
                "is {}, which is not in {whose}`physics.layers`{}",
                quote(name),
                hint(name, self.0.names())
            ))
        })
    }
}

impl Kind<u64> for Bits<'_> {
    fn read(&self, value: &Value, context: Context) -> Read<u64> {
        if !value.is_collection() {
            return self.read_one(value, context);
        }
        value.items()?.try_fold(0, |all, item| Ok(all | self.read_one(&item, context)?))
    }

    fn write(&self, &bits: &u64, _: Context) -> Json {
        let spell = |index: usize| self.0.names().get(index).map_or(index.into(), |name| Json::from(name.as_str()));
        match bits.count_ones() {
            1 => spell(bits.trailing_zeros() as usize),
            _ => NUMBERS.filter(|index| bits >> index & 1 == 1).map(spell).collect(),
        }
    }

    fn schema(&self, _: Context) -> Json {
        let one = json!({ "type": ["string", "integer"], "minimum": 0, "maximum": Layers::COUNT - 1 });
        json!({ "anyOf": [one, { "type": "array", "items": one }], "x-cairn": "layers" })
    }
}
