//! The kinds of field that are not vectors, and the ways to make one kind from another.

use super::context::Context;
use super::error::{Faults, Read};
use super::form::{self, Form, Kind};
use super::suggest::hint;
use super::value::Value;
use crate::error::quote;
use hecs::Entity;
use serde_json::{Map, Value as Json, json};

/// A number. Its range is for the schema: a component's `check` enforces it, since Rust does not come through here.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Any,
    NotNegative,
    Positive,
    Between(f64, f64),
}

/// Without a fraction if it has none.
pub(super) fn number_json(number: f64) -> Json {
    if number.abs() < 1e15 && number as i64 as f64 == number { (number as i64).into() } else { number.into() }
}

/// The number of fewest digits that is read back as this one: 0.1, not 0.10000000149.
pub(super) fn shortest(number: f32) -> f64 {
    if number.abs() < 1e7 && number as i32 as f32 == number {
        return number.into();
    }
    // Rounding to `f64` and then to `f32` can miss.
    format!("{number:e}").parse().ok().filter(|&short: &f64| short as f32 == number).unwrap_or(number.into())
}

impl Kind<f32> for Number {
    fn read(&self, value: &Value, _: Context) -> Read<f32> {
        value.number().map(|number| number as f32)
    }

    fn write(&self, &number: &f32, _: Context) -> Json {
        number_json(shortest(number))
    }

    fn schema(&self, _: Context) -> Json {
        match *self {
            Self::Any => json!({ "type": "number" }),
            Self::NotNegative => json!({ "type": "number", "minimum": 0 }),
            Self::Positive => json!({ "type": "number", "exclusiveMinimum": 0 }),
            Self::Between(least, most) => {
                json!({ "type": "number", "minimum": number_json(least), "maximum": number_json(most) })
            }
        }
    }
}

/// A kind that is given as its three functions.
pub(super) struct Custom<T> {
    pub(super) read: fn(&Value, Context) -> Read<T>,
    pub(super) write: fn(&T, Context) -> Json,
    pub(super) schema: fn(Context) -> Json,
}

impl<T> Kind<T> for Custom<T> {
    fn read(&self, value: &Value, context: Context) -> Read<T> {
        (self.read)(value, context)
    }

    fn write(&self, item: &T, context: Context) -> Json {
        (self.write)(item, context)
    }

    fn schema(&self, context: Context) -> Json {
        (self.schema)(context)
    }
}

pub(super) const FLAG: Custom<bool> =
    Custom { read: |value, _| value.flag(), write: |&flag, _| flag.into(), schema: |_| json!({ "type": "boolean" }) };

pub(super) const TEXT: Custom<String> = Custom {
    read: |value, _| value.text().map(String::from),
    write: |text, _| text.as_str().into(),
    schema: |_| json!({ "type": "string" }),
};

pub(super) const USER_DATA: Custom<u64> = Custom {
    read: |value, _| value.whole(u64::MAX),
    write: |&number, _| number.into(),
    schema: |_| json!({ "type": "integer", "minimum": 0, "maximum": u64::MAX }),
};

/// An object with any keys and values.
pub(super) const PROPERTIES: Custom<Map<String, Json>> = Custom {
    read: |value, _| value.to_map(),
    write: |map, _| map.clone().into(),
    schema: |_| json!({ "type": "object" }),
};

/// A file, relative to the scene's folder.
pub(super) const PATH: Custom<String> = Custom {
    read: |value, context| Ok(context.scene.files().join(&context.frame.folder, value.text()?)),
    write: |path, context| match context.saving.and_then(|saving| saving.relocation.as_ref()) {
        Some(relocation) => relocation.apply(path).into(),
        None => path.as_str().into(),
    },
    schema: |_| json!({ "type": "string", "minLength": 1, "x-cairn": "path" }),
};

/// Another entity of the scene.
pub(super) const REFERENCE: Custom<Entity> = Custom {
    read: read_reference,
    write: |&entity, context| context.id(entity).map_or(entity.to_bits().get().into(), Json::from),
    schema: |_| json!({ "type": "string", "x-cairn": "entity" }),
};

fn read_reference(value: &Value, Context { scene, frame, .. }: Context) -> Read<Entity> {
    if frame.is_call && value.is_number() {
        let entity = Entity::from_bits(value.whole(u64::MAX)?).filter(|&entity| scene.contains(entity));
        return entity.ok_or_else(|| value.refuse("is not an entity of this scene"));
    }
    let id = value.text()?;
    let found = if frame.prefix.is_empty() { scene.find(id) } else { scene.find(&format!("{}{id}", frame.prefix)) };
    found.ok_or_else(|| {
        let ids = scene.entities().into_iter().filter_map(|entity| scene.id(entity));
        let ids = ids.filter_map(|other| other.strip_prefix(&frame.prefix).map(String::from));
        value.refuse(format!("is {}, but no entity has that id{}", quote(id), hint(id, ids)))
    })
}

/// A whole number, with the least and the most that the schema gives.
pub(super) struct Count(pub(super) u32, pub(super) u32);

impl Kind<u32> for Count {
    fn read(&self, value: &Value, _: Context) -> Read<u32> {
        value.whole(u32::MAX.into()).map(|count| count as u32)
    }

    fn write(&self, &count: &u32, _: Context) -> Json {
        count.into()
    }

    fn schema(&self, _: Context) -> Json {
        json!({ "type": "integer", "minimum": self.0, "maximum": self.1 })
    }
}

/// One of some names.
pub(super) struct Choice<'a, T>(pub(super) &'a [(&'static str, T)]);

impl<T: Copy + PartialEq> Kind<T> for Choice<'_, T> {
    fn read(&self, value: &Value, _: Context) -> Read<T> {
        value.choice(self.0)
    }

    fn write(&self, item: &T, _: Context) -> Json {
        self.0.iter().find(|(_, choice)| choice == item).map(|&(name, _)| name).into()
    }

    fn schema(&self, _: Context) -> Json {
        json!({ "enum": self.0.iter().map(|&(name, _)| name).collect::<Json>() })
    }
}

/// A field that may be unset, which is written as `null`.
pub(super) struct Optional<K>(pub(super) K);

impl<T, K: Kind<T>> Kind<Option<T>> for Optional<K> {
    fn read(&self, value: &Value, context: Context) -> Read<Option<T>> {
        self.0.read(value, context).map(Some)
    }

    fn write(&self, item: &Option<T>, context: Context) -> Json {
        item.as_ref().map_or(Json::Null, |item| self.0.write(item, context))
    }

    fn schema(&self, context: Context) -> Json {
        json!({ "anyOf": [self.0.schema(context), { "type": "null" }] })
    }
}

pub(super) struct List<K>(pub(super) K);

impl<T, K: Kind<T>> Kind<Vec<T>> for List<K> {
    fn read(&self, value: &Value, context: Context) -> Read<Vec<T>> {
        let values = value.items()?;
        let (mut items, mut faults) = (Vec::with_capacity(values.len()), Faults::default());
        for value in values {
            items.extend(faults.note(self.0.read(&value, context)));
            // The items of a long list tend to be wrong in the same way.
            if faults.count() >= 3 {
                break;
            }
        }
        faults.finish().map(|()| items)
    }

    fn write(&self, items: &Vec<T>, context: Context) -> Json {
        items.iter().map(|item| self.0.write(item, context)).collect()
    }

    fn schema(&self, context: Context) -> Json {
        json!({ "type": "array", "items": self.0.schema(context) })
    }
}

/// An object inside a component: its defaults, and its table of fields.
pub(super) struct Nested<T, F>(T, F);

pub(super) fn nested<T: Clone, F: Fn(&mut T, &mut Form)>(blank: T, fields: F) -> Nested<T, F> {
    Nested(blank, fields)
}

impl<T: Clone, F: Fn(&mut T, &mut Form)> Kind<T> for Nested<T, F> {
    fn read(&self, value: &Value, context: Context) -> Read<T> {
        let mut item = self.0.clone();
        form::read(value, context, true, &mut |form| self.1(&mut item, form)).map(|()| item)
    }

    fn write(&self, item: &T, context: Context) -> Json {
        form::write(item.clone(), self.0.clone(), context, None, &self.1)
    }

    fn schema(&self, context: Context) -> Json {
        form::schema(context, &mut |form| self.1(&mut self.0.clone(), form))
    }
}

/// A `T` that is spelled as an `S` is.
pub(super) struct Via<K, S, T> {
    kind: K,
    from: fn(S) -> Result<T, String>,
    to: fn(&T) -> S,
}

pub(super) fn via<K: Kind<S>, S, T>(kind: K, from: fn(S) -> Result<T, String>, to: fn(&T) -> S) -> Via<K, S, T> {
    Via { kind, from, to }
}

impl<K: Kind<S>, S, T> Kind<T> for Via<K, S, T> {
    fn read(&self, value: &Value, context: Context) -> Read<T> {
        (self.from)(self.kind.read(value, context)?).map_err(|reason| value.refuse(reason))
    }

    fn write(&self, item: &T, context: Context) -> Json {
        self.kind.write(&(self.to)(item), context)
    }

    fn schema(&self, context: Context) -> Json {
        self.kind.schema(context)
    }
}

impl<T, K: Kind<T>> Kind<T> for &K {
    fn read(&self, value: &Value, context: Context) -> Read<T> {
        K::read(self, value, context)
    }

    fn write(&self, item: &T, context: Context) -> Json {
        K::write(self, item, context)
    }

    fn schema(&self, context: Context) -> Json {
        K::schema(self, context)
    }
}
