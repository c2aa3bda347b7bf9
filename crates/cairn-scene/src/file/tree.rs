//! A tree of JSON or RON that keeps repeated keys, and whose strings point into the source, which tells their line.

use super::error::Read;
use super::{Format, LoadError};
use crate::error::quote;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value as Json};
use std::cell::{Cell, RefCell};
use std::fmt;

/// Holds a tree, so that it is made and dropped without an allocation for each list.
pub(super) type Arena = bumpalo::Bump;

pub(super) const MOST_NESTING: usize = 32;
/// Bounds the tree's memory, which is many times the size of a file of short numbers.
pub(super) const MOST_VALUES: usize = 32_000_000;

#[derive(Clone)]
pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Number(Number),
    /// A copy only if it has escapes.
    Text(&'a str),
    /// A name without quotes, as RON writes a choice.
    Word(&'a str),
    List(&'a [Node<'a>]),
    Object(&'a [(&'a str, Node<'a>)]),
}

/// By its byte-order mark, or by the zero that goes with each plain letter.
pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] | [1..=0x7f, 0, ..])
}

/// The text of a file, without its byte-order mark.
pub(super) fn decode(bytes: Vec<u8>) -> Read<String> {
    if is_utf16(&bytes) {
        return Err(LoadError::new("the file is UTF-16, or is not text: save it as UTF-8"));
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let sound = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        LoadError::new("the file is not UTF-8: save it as UTF-8").at(&sound, sound.len())
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

pub(super) fn parse<'a>(source: &'a str, format: Format, arena: &'a Arena) -> Read<Node<'a>> {
    match format {
        Format::Json => parse_json(source, arena),
        Format::Ron => parse_ron(source, arena),
    }
}

/// The tree of a value that a caller gave.
pub(super) fn borrow<'a>(json: &'a Json, arena: &'a Arena) -> Read<Node<'a>> {
    Tally::default().builder(arena).deserialize(json).map_err(|error| LoadError::new(format!("the value {error}")))
}

fn parse_json<'a>(source: &'a str, arena: &'a Arena) -> Read<Node<'a>> {
    let mut parser = serde_json::Deserializer::from_str(source);
    let tree = Tally::default().builder(arena).deserialize(&mut parser);
    tree.and_then(|tree| parser.end().map(|()| tree)).map_err(|error| {
        let offset = source.floor_char_boundary(line_start(source, error.line()) + error.column().saturating_sub(1));
        let found: String = source[offset..].lines().next().unwrap_or_default().chars().take(20).collect();
        let reason = match found.as_bytes() {
            _ if error.is_data() => format!("the file {error}"),
            _ if error.is_eof() => format!("the file is not valid JSON: {error}"),
            [b'/', b'/' | b'*', ..] => "the file is not valid JSON: it has a comment, which only RON allows".into(),
            _ => format!("the file is not valid JSON: {error}, at {}", quote(&found)),
        };
        LoadError::new(reason).at(source, offset)
    })
}

/// `ron` tells a visitor that `Dynamic` and `()` are both a unit, and that `Rigidbody2D()` is an empty list. So a
/// first pass notes such values, and a second asks for their text.
fn parse_ron<'a>(source: &'a str, arena: &'a Arena) -> Read<Node<'a>> {
    let pass = |tally: &Tally<'a>| {
        ron::Options::default().from_str_seed(source, tally.builder(arena)).map_err(|error| {
            let ron::error::Position { line, col } = error.span.start;
            let start = line_start(source, line);
            let offset = source[start..].char_indices().nth(col.saturating_sub(1));
            let reason = match error.code {
                ron::Error::Message(reason) => format!("the file {reason}"),
                other => {
                    format!("the file is not valid RON: {}", other.to_string().chars().take(200).collect::<String>())
                }
            };
            LoadError::new(reason).at(source, offset.map_or(source.len(), |(offset, _)| start + offset))
        })
    };
    let first = Tally { unclear: Some(RefCell::default()), ..Tally::default() };
    let tree = pass(&first)?;
    let as_text = first.unclear.unwrap_or_default().into_inner();
    if as_text.is_empty() {
        return Ok(tree);
    }
    pass(&Tally { as_text, ..Tally::default() })
}

fn line_start(source: &str, line: usize) -> usize {
    source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// Numbers the values of one pass, from 1.
#[derive(Default)]
struct Tally<'a> {
    values: Cell<usize>,
    unclear: Option<RefCell<Vec<usize>>>,
    /// In rising order.
    as_text: Vec<usize>,
    /// Of the lists and objects that are still open.
    items: RefCell<Vec<Node<'a>>>,
    entries: RefCell<Vec<(&'a str, Node<'a>)>>,
}

impl<'a> Tally<'a> {
    fn builder(&self, arena: &'a Arena) -> Builder<'_, 'a> {
        Builder { nesting: 0, tally: self, arena }
    }

    fn note_unclear(&self) {
        self.unclear.iter().for_each(|unclear| unclear.borrow_mut().push(self.values.get()));
    }
}

#[derive(Clone, Copy)]
struct Builder<'t, 'a> {
    nesting: usize,
    tally: &'t Tally<'a>,
    arena: &'a Arena,
}

impl Builder<'_, '_> {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.nesting == MOST_NESTING {
            return Err(E::custom(format_args!("nests deeper than the limit of {MOST_NESTING} levels")));
        }
        Ok(Self { nesting: self.nesting + 1, ..self })
    }
}

impl<'a> DeserializeSeed<'a> for Builder<'_, 'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        let number = self.tally.values.get() + 1;
        self.tally.values.set(number);
        if number > MOST_VALUES {
            return Err(de::Error::custom(format_args!("has more than the limit of {MOST_VALUES} keys and values")));
        }
        if self.tally.as_text.binary_search(&number).is_err() {
            return deserializer.deserialize_any(self);
        }
        let raw = <&ron::value::RawValue>::deserialize(deserializer)?.get_ron();
        let text = without_lead(raw);
        let (word, rest) =
            text.split_at(text.find(|mark: char| !mark.is_alphanumeric() && mark != '_').unwrap_or(text.len()));
        match (word, without_lead(rest).chars().next()) {
            ("", Some('[')) => Ok(Node::List(&[])),
            (_, Some('(')) => Ok(Node::Object(&[])),
            (_, None) => Ok(Node::Word(word)),
            _ => Err(de::Error::custom(format_args!("has {}, which is no value of a scene", quote(text)))),
        }
    }
}

/// RON from its first token on.
fn without_lead(text: &str) -> &str {
    ron::Deserializer::from_str(text).map_or(text, |parser| parser.remainder())
}

impl<'a> Visitor<'a> for Builder<'_, 'a> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number, string, list or struct")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.tally.note_unclear();
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node<'a>, E> {
        Ok(Node::Null)
    }

    fn visit_some<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        self.deeper()?.deserialize(deserializer)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        Ok(Node::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        Ok(Node::Number(value.into()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node<'a>, E> {
        let number = Number::from_f64(value).map(Node::Number);
        number.ok_or_else(|| E::custom(format_args!("has {value}, but numbers must be finite")))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Node<'a>, E> {
        Ok(Node::Text(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node<'a>, E> {
        Ok(Node::Text(self.arena.alloc_str(value)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let (inner, items) = (self.deeper()?, &self.tally.items);
        let first = items.borrow().len();
        while let Some(item) = access.next_element_seed(inner)? {
            items.borrow_mut().push(item);
        }
        if items.borrow().len() == first {
            self.tally.note_unclear();
        }
        Ok(Node::List(self.arena.alloc_slice_fill_iter(items.borrow_mut().drain(first..))))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Node<'a>, A::Error> {
        let (inner, entries) = (self.deeper()?, &self.tally.entries);
        let first = entries.borrow().len();
        while let Some(key) = access.next_key_seed(inner)? {
            let key = match key {
                Node::Text(key) | Node::Word(key) => key,
                // A word, until the second pass has read it.
                Node::Null if self.tally.unclear.is_some() => {
                    self.tally.note_unclear();
                    ""
                }
                _ => return Err(de::Error::custom("has a key that is not a string")),
            };
            let value = access.next_value_seed(inner)?;
            entries.borrow_mut().push((key, value));
        }
        Ok(Node::Object(self.arena.alloc_slice_fill_iter(entries.borrow_mut().drain(first..))))
    }
}
