//! Typed reading of JSON values. Each value knows the way to it from the root, so a refusal can say where it is.

use super::LoadError;
use super::error::line_at;
use super::json::Node;
use crate::error::quote;
use cairn_components::Fault;
use std::borrow::Cow;

pub(super) type Read<T> = Result<T, LoadError>;

/// Overwrites each named field of a struct with the object's field of that name, if it has one. An `Option` is set.
macro_rules! update {
    ($value:ident => $target:ident: $($($field:ident)+: $read:expr,)*) => {$($(
        if let Some(found) = $value.optional(stringify!($field), $read)? {
            $target.$field = found.into();
        }
    )+)*};
}
pub(super) use update;

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    node: &'a Node<'a>,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Root { source: &'a str },
    Field(&'a Value<'a>, &'a str),
    Item(&'a Value<'a>, usize),
}

impl<'a> Value<'a> {
    pub(super) fn root(node: &'a Node<'a>, source: &'a str) -> Self {
        Self { node, place: Place::Root { source } }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.node, Node::List(_))
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.node, Node::Text(_))
    }

    pub(super) fn number(&self) -> Read<f64> {
        if let Node::Number(number) = *self.node { Ok(number) } else { Err(self.mismatch("a number")) }
    }

    pub(super) fn float(&self) -> Read<f32> {
        self.number().map(|number| number as f32)
    }

    pub(super) fn whole(&self, most: u64) -> Read<u64> {
        match *self.node {
            Node::Number(number) if number as u64 as f64 == number && number as u64 <= most => Ok(number as u64),
            _ => Err(self.mismatch(&format!("a whole number from 0 to {most}"))),
        }
    }

    pub(super) fn count(&self) -> Read<u32> {
        self.whole(u32::MAX.into()).map(|count| count as u32)
    }

    /// JSON's numbers are exact only below 2⁵³.
    pub(super) fn user_data(&self) -> Read<u64> {
        self.whole((1 << 53) - 1)
    }

    pub(super) fn flag(&self) -> Read<bool> {
        if let Node::Bool(flag) = *self.node { Ok(flag) } else { Err(self.mismatch("true or false")) }
    }

    pub(super) fn text(&self) -> Read<&'a str> {
        if let Node::Text(text) = self.node { Ok(text) } else { Err(self.mismatch("a string")) }
    }

    pub(super) fn items(&self) -> Read<impl ExactSizeIterator<Item = Value<'_>> + Clone> {
        let Node::List(items) = self.node else { return Err(self.mismatch("a list")) };
        Ok(items.iter().enumerate().map(|(index, node)| Value { node, place: Place::Item(self, index) }))
    }

    pub(super) fn fields(&self) -> Read<impl Iterator<Item = (&'a str, Value<'_>)>> {
        Ok(self.entries()?.iter().map(|(key, node)| (&**key, Value { node, place: Place::Field(self, key) })))
    }

    /// Refuses anything but an object whose keys are in these lists, each at most once.
    pub(super) fn allow_only(&self, known: &[&[&str]]) -> Read<()> {
        let known = || known.iter().copied().flatten().copied();
        let entries = self.entries()?;
        for (index, (key, value)) in self.fields()?.enumerate() {
            if !known().any(|name| name == key) {
                return Err(value.refuse(format!("is unknown: expected {}", alternatives(known()))));
            }
            if entries[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(value.refuse("is given twice"));
            }
        }
        Ok(())
    }

    /// A field of an object. `null` counts as left out.
    pub(super) fn get(&self, name: &str) -> Option<Value<'_>> {
        let Node::Object(entries) = self.node else { return None };
        let (key, node) = entries.iter().find(|(key, node)| key == name && !matches!(node, Node::Null))?;
        Some(Value { node, place: Place::Field(self, key) })
    }

    pub(super) fn require(&self, name: &str) -> Read<Value<'_>> {
        self.entries()?;
        self.get(name).ok_or_else(|| self.refuse_field(name, "is missing"))
    }

    pub(super) fn optional<T>(&self, name: &str, read: impl FnOnce(&Value) -> Read<T>) -> Read<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    /// Reads a string that names one of `known`.
    pub(super) fn choice<T: Copy>(&self, known: &[(&str, T)]) -> Read<T> {
        let text = self.text()?;
        known.iter().find(|(name, _)| *name == text).map(|&(_, choice)| choice).ok_or_else(|| {
            let names = alternatives(known.iter().map(|&(name, _)| name));
            self.refuse(format!("is {}, which is unknown here: expected {names}", quote(text)))
        })
    }

    pub(super) fn refuse(&self, reason: impl Into<String>) -> LoadError {
        let (entity, path) = self.describe();
        LoadError::new(Some(self.line()), reason).about(entity, path)
    }

    /// Refuses a field of this object, whether it is there or not.
    pub(super) fn refuse_field(&self, name: &str, reason: impl Into<String>) -> LoadError {
        self.get(name).unwrap_or(Value { node: &Node::Null, place: Place::Field(self, name) }).refuse(reason)
    }

    /// Points at the part and field of a fault in this component.
    pub(super) fn refuse_fault(&self, fault: Fault) -> LoadError {
        let part = self.items().ok().and_then(|mut parts| parts.nth(fault.part.unwrap_or(0)));
        let object = part.as_ref().unwrap_or(self);
        if fault.field.is_empty() { self.refuse(fault.reason) } else { object.refuse_field(fault.field, fault.reason) }
    }

    pub(super) fn mismatch(&self, wanted: &str) -> LoadError {
        let found = match self.node {
            Node::Null => "null".into(),
            Node::Bool(flag) => flag.to_string(),
            Node::Number(number) => format!("the number {number:?}"),
            Node::Text(text) => format!("the string {}", quote(text)),
            Node::List(items) => format!("a list of {}", items.len()),
            Node::Object(_) => "an object".into(),
        };
        let subject = if matches!(self.place, Place::Root { .. }) { "the file " } else { "" };
        self.refuse(format!("{subject}must be {wanted}, but is {found}"))
    }

    fn entries(&self) -> Read<&'a [(Cow<'a, str>, Node<'a>)]> {
        if let Node::Object(entries) = self.node { Ok(entries) } else { Err(self.mismatch("an object")) }
    }

    /// This value, then the one that holds it, and so on up to the root.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |value| match value.place {
            Place::Root { .. } => None,
            Place::Field(holder, _) | Place::Item(holder, _) => Some(holder),
        })
    }

    /// The line of the nearest key: the value's own, its first if it is an object in a list, or else its holder's.
    fn line(&self) -> usize {
        let Some(Place::Root { source }) = self.lineage().last().map(|root| root.place) else { return 1 };
        let keys = self.lineage().filter_map(|value| match (value.place, value.node) {
            (Place::Field(_, key), _) => Some(key),
            (_, Node::Object(entries)) => entries.first().map(|(key, _)| &**key),
            _ => None,
        });
        // A key with escapes is a copy, and a missing one is a constant. Neither lies in the source.
        let mut offsets = keys.map(|key| key.as_ptr().addr().wrapping_sub(source.as_ptr().addr()));
        offsets.find(|&offset| offset < source.len()).map_or(1, |offset| line_at(source.as_bytes(), offset))
    }

    /// The id of the entity that this value is in, and the path from there; or else the path from the root.
    fn describe(&self) -> (Option<&str>, String) {
        const ENTITY_DEPTH: usize = 2;
        let mut way: Vec<&Self> = self.lineage().collect();
        way.reverse();
        let id = way.get(ENTITY_DEPTH).and_then(|entity| match entity.get("id")?.node {
            Node::Text(id) if matches!(entity.place, Place::Item(..)) => Some(&**id),
            _ => None,
        });
        let mut way = if id.is_some() { &way[ENTITY_DEPTH + 1..] } else { &way[..] };
        if let [Self { place: Place::Field(_, "components"), .. }, rest @ ..] = way
            && !rest.is_empty()
        {
            way = rest;
        }
        let steps = way.iter().map(|value| match value.place {
            Place::Root { .. } => String::new(),
            Place::Field(_, key) => format!(".{}", quote(key).replace('"', "")),
            Place::Item(_, index) => format!("[{index}]"),
        });
        (id, steps.collect::<String>().strip_prefix('.').unwrap_or_default().into())
    }
}

/// Such as "a, b or c".
fn alternatives<'n>(names: impl Iterator<Item = &'n str>) -> String {
    // Layers are named by the file.
    match names.map(|name| quote(name).replace('"', "")).collect::<Vec<_>>().as_slice() {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        names => names.concat(),
    }
}
