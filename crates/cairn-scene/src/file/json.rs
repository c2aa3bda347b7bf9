//! A JSON tree that keeps repeated keys, and whose strings point into the source, which tells their line.

use super::LoadError;
use crate::error::quote;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

const MOST_NESTING: usize = 32;
/// Bounds the tree's memory, which is many times the size of a file of short numbers.
const MOST_VALUES: usize = 32_000_000;

pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// Owned only if it has escapes.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<(Cow<'a, str>, Node<'a>)>),
}

pub(super) fn parse(source: &str) -> Result<Node<'_>, LoadError> {
    let mut parser = serde_json::Deserializer::from_str(source);
    let tree = Builder { nesting: 0, values: &Cell::new(0) }.deserialize(&mut parser);
    tree.and_then(|tree| parser.end().map(|()| tree)).map_err(|error| {
        let reason = match excerpt(source, &error) {
            _ if error.is_data() => format!("the file {error}"),
            Some(excerpt) => format!("the file is not valid JSON: {error}, at {}", quote(&excerpt)),
            None => format!("the file is not valid JSON: {error}"),
        };
        LoadError::new(Some(error.line()), reason)
    })
}

/// What stands where the parser stopped, such as `NaN` or a comment.
fn excerpt(source: &str, error: &serde_json::Error) -> Option<String> {
    let line = source.lines().nth(error.line().checked_sub(1)?).filter(|_| error.is_syntax())?;
    Some(line.get(error.column().checked_sub(1)?..)?.chars().take(20).collect())
}

#[derive(Clone, Copy)]
struct Builder<'count> {
    nesting: usize,
    values: &'count Cell<usize>,
}

impl Builder<'_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.nesting == MOST_NESTING {
            return Err(E::custom(format_args!("nests deeper than the limit of {MOST_NESTING} levels")));
        }
        Ok(Self { nesting: self.nesting + 1, ..self })
    }
}

impl<'a> DeserializeSeed<'a> for Builder<'_> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        if self.values.replace(self.values.get() + 1) == MOST_VALUES {
            return Err(de::Error::custom(format_args!("has more than the limit of {MOST_VALUES} keys and values")));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Builder<'_> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'a>, E> {
        // Adding zero turns `-0.0` into the number that `-0` and `0` are.
        Ok(Node::Number(value + 0.0))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Node<'a>, E> {
        Ok(Node::Text(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node<'a>, E> {
        Ok(Node::Text(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let (inner, mut items) = (self.deeper()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let (inner, mut entries) = (self.deeper()?, Vec::new());
        while let Some((key, value)) = access.next_entry_seed(inner, inner)? {
            let Node::Text(key) = key else { return Err(de::Error::custom("has a key that is not a string")) };
            entries.push((key, value));
        }
        Ok(Node::Object(entries))
    }
}
