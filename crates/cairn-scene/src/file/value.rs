//! Typed reading of a tree's values. Each knows the way to it from the root, so a refusal can say where it is.

use super::LoadError;
use super::error::{Faults, Read};
use super::suggest::{folded, hint_or_all};
use super::tree::Node;
use crate::error::quote;
use cairn_components::Fault;
use serde_json::{Map, Value as Json};

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    node: &'a Node<'a>,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    /// A value that a caller gave has no source.
    Root(Option<&'a str>),
    Field(&'a Value<'a>, &'a str),
    Item(&'a Value<'a>, usize),
}

impl<'a> Value<'a> {
    pub(super) fn root(node: &'a Node<'a>, source: Option<&'a str>) -> Self {
        Self { node, place: Place::Root(source) }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.node, Node::Null)
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.node, Node::Number(_))
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.node, Node::Word(_))
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.node, Node::List(_))
    }

    pub(super) fn is_collection(&self) -> bool {
        matches!(self.node, Node::List(_) | Node::Object(_))
    }

    pub(super) fn number(&self) -> Read<f64> {
        match self.node {
            // Adding zero turns `-0.0` into the number that `0` is.
            Node::Number(number) => Ok(number.as_f64().unwrap_or(f64::NAN) + 0.0),
            _ => Err(self.mismatch("a number")),
        }
    }

    pub(super) fn whole(&self, most: u64) -> Read<u64> {
        /// From here on, a number with a fraction or an exponent may have been rounded.
        const EXACT: f64 = (1u64 << 53) as f64;
        let exact = |number: &f64| *number < EXACT && *number as u64 as f64 == *number;
        let whole = match self.node {
            Node::Number(number) => number.as_u64().or_else(|| Some(number.as_f64().filter(exact)? as u64)),
            _ => None,
        };
        whole.filter(|&whole| whole <= most).ok_or_else(|| self.mismatch(&format!("a whole number from 0 to {most}")))
    }

    pub(super) fn flag(&self) -> Read<bool> {
        if let Node::Bool(flag) = *self.node { Ok(flag) } else { Err(self.mismatch("true or false")) }
    }

    pub(super) fn text(&self) -> Read<&'a str> {
        match self.node {
            Node::Text(text) => Ok(text),
            Node::Word(word) => Ok(word),
            _ => Err(self.mismatch("a string")),
        }
    }

    pub(super) fn items(&self) -> Read<impl ExactSizeIterator<Item = Value<'_>> + Clone> {
        let items = match self.node {
            Node::List(items) => *items,
            _ if self.is_empty_table() => &[],
            _ => return Err(self.mismatch("a list")),
        };
        Ok(items.iter().enumerate().map(|(index, node)| Value { node, place: Place::Item(self, index) }))
    }

    pub(super) fn fields(&self) -> Read<impl ExactSizeIterator<Item = (&'a str, Value<'_>)> + Clone> {
        Ok(self.entries()?.iter().map(|(key, node)| (*key, Value { node, place: Place::Field(self, key) })))
    }

    /// Refuses anything but an object whose keys are among these, each at most once.
    pub(super) fn allow_only(&self, known: &[&str]) -> Read<()> {
        let (entries, mut faults) = (self.entries()?, Faults::default());
        for (index, (key, value)) in self.fields()?.enumerate() {
            if faults.is_full() {
                break;
            } else if !known.contains(&key) {
                faults.add(value.refuse(format!("is unknown{}", hint_or_all(key, known))));
            } else if entries[..index].iter().any(|(earlier, _)| *earlier == key) {
                faults.add(value.refuse("is given twice"));
            }
        }
        faults.finish()
    }

    /// Refuses anything but an object whose keys differ.
    pub(super) fn refuse_repeats(&self) -> Read<()> {
        const FEW: usize = 16;
        let entries = self.entries()?;
        let mut seen = std::collections::BTreeSet::new();
        let repeat = self.fields()?.enumerate().find(|&(index, (key, _))| match entries.len() {
            ..FEW => entries[..index].iter().any(|(earlier, _)| *earlier == key),
            _ => !seen.insert(key),
        });
        repeat.map_or(Ok(()), |(_, (_, value))| Err(value.refuse("is given twice")))
    }

    /// A field of an object, even if it is `null`.
    pub(super) fn entry(&self, name: &str) -> Option<Value<'_>> {
        let Node::Object(entries) = self.node else { return None };
        let (key, node) = entries.iter().find(|(key, _)| *key == name)?;
        Some(Value { node, place: Place::Field(self, key) })
    }

    /// A field of an object. `null` counts as left out.
    pub(super) fn get(&self, name: &str) -> Option<Value<'_>> {
        self.entry(name).filter(|value| !value.is_null())
    }

    pub(super) fn require(&self, name: &str) -> Read<Value<'_>> {
        self.entries()?;
        self.get(name).ok_or_else(|| self.refuse_field(name, "is missing"))
    }

    /// Reads the name of one of `known`. RON may write `convex_hull` as `ConvexHull`.
    pub(super) fn choice<T: Copy>(&self, known: &[(&str, T)]) -> Read<T> {
        let text = self.text()?;
        let matches = |name: &str| name == text || self.is_word() && folded(name) == folded(text);
        known.iter().find(|(name, _)| matches(name)).map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
            self.refuse(format!("is {}, which is unknown here{}", quote(text), hint_or_all(text, &names)))
        })
    }

    /// The value as it is, for data that is the game's own.
    pub(super) fn to_json(self) -> Read<Json> {
        Ok(match self.node {
            Node::Null => Json::Null,
            Node::Bool(flag) => Json::Bool(*flag),
            Node::Number(number) => Json::Number(number.clone()),
            Node::Text(_) | Node::Word(_) => self.text()?.into(),
            Node::List(_) => Json::Array(self.items()?.map(Value::to_json).collect::<Read<_>>()?),
            Node::Object(_) => Json::Object(self.to_map()?),
        })
    }

    pub(super) fn to_map(self) -> Read<Map<String, Json>> {
        self.refuse_repeats()?;
        self.fields()?.map(|(key, value)| Ok((key.into(), value.to_json()?))).collect()
    }

    pub(super) fn refuse(&self, reason: impl Into<String>) -> LoadError {
        let (entity, path) = self.describe();
        let error = LoadError::new(reason).about(entity, path);
        match self.source() {
            Some(source) => error.at(source, self.offset()),
            None => error,
        }
    }

    /// Refuses a field of this object, whether it is there or not.
    pub(super) fn refuse_field(&self, name: &str, reason: impl Into<String>) -> LoadError {
        self.entry(name).unwrap_or(Value { node: &Node::Null, place: Place::Field(self, name) }).refuse(reason)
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
            Node::Number(number) => format!("the number {number}"),
            Node::Text(text) => format!("the string {}", quote(text)),
            Node::Word(word) => format!("the name {}", quote(word)),
            Node::List(items) => format!("a list of {}", items.len()),
            Node::Object(_) => "an object".into(),
        };
        let subject = if matches!(self.place, Place::Root(Some(_))) { "the file " } else { "" };
        self.refuse(format!("{subject}must be {wanted}, but is {found}"))
    }

    /// Where in the source the value is, or else the nearest key or string in it or around it.
    pub(super) fn offset(&self) -> usize {
        let source = self.source().unwrap_or_default();
        let marks = self.lineage().filter_map(|value| match (value.place, value.node) {
            (Place::Field(_, key), _) => Some(key),
            (_, Node::Object(entries)) => entries.first().map(|(key, _)| *key),
            (_, Node::Text(text)) => Some(text),
            (_, Node::Word(word)) => Some(word),
            _ => None,
        });
        // A string with escapes is a copy, and a missing key is a constant. Neither lies in the source.
        let mut offsets = marks.map(|mark| mark.as_ptr().addr().wrapping_sub(source.as_ptr().addr()));
        offsets.find(|&offset| offset < source.len()).unwrap_or(0)
    }

    fn entries(&self) -> Read<&'a [(&'a str, Node<'a>)]> {
        match self.node {
            Node::Object(entries) => Ok(entries),
            _ if self.is_empty_table() => Ok(&[]),
            _ => Err(self.mismatch("an object")),
        }
    }

    /// A caller in Lua has one spelling for an empty list and an empty object.
    fn is_empty_table(&self) -> bool {
        let is_empty = match self.node {
            Node::List(items) => items.is_empty(),
            Node::Object(entries) => entries.is_empty(),
            _ => false,
        };
        is_empty && self.source().is_none()
    }

    fn source(&self) -> Option<&str> {
        self.lineage().find_map(|value| if let Place::Root(source) = value.place { source } else { None })
    }

    /// This value, then the one that holds it, and so on up to the root.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |value| match value.place {
            Place::Root(_) => None,
            Place::Field(holder, _) | Place::Item(holder, _) => Some(holder),
        })
    }

    /// The id of the entity that this value is in, and the path from there; or else the path from the root.
    fn describe(&self) -> (Option<&str>, String) {
        let mut way: Vec<&Self> = self.lineage().collect();
        way.pop();
        way.reverse();
        let (mut id, mut way) = (None, &way[..]);
        if let [Self { place: Place::Field(_, "entities"), .. }, entity, rest @ ..] = way
            && let Some(Node::Text(text)) = entity.get("id").map(|id| id.node)
        {
            (id, way) = (Some(*text), rest);
        }
        if let [Self { place: Place::Field(_, "components"), .. }, rest @ ..] = way
            && !rest.is_empty()
        {
            way = rest;
        }
        let steps = way.iter().map(|value| match value.place {
            Place::Root(_) => String::new(),
            Place::Field(_, key) => format!(".{}", quote(key).replace('"', "")),
            Place::Item(_, index) => format!("[{index}]"),
        });
        let path: String = steps.collect();
        (id, path.strip_prefix('.').unwrap_or(&path).into())
    }
}
