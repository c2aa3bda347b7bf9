//! Lays a document out as JSON or RON. A value goes on one line if it fits, and else has a line for each field or
//! item. Each component starts a line, so an edit changes few.

use super::Format;
use super::document::MOST_ENTITIES;
use super::files::MOST_MEBIBYTES;
use super::tree::{MOST_NESTING, MOST_VALUES};
use crate::Error;
use serde_json::Value as Json;
use std::fmt::Write;

const WIDTH: usize = 120;
/// The document, its entities, an entity and its components.
const OPEN_LEVELS: usize = 4;

/// Refuses what could not be loaded again.
pub(super) fn write(document: &Json, format: Format) -> Result<String, Error> {
    let refuse =
        |limit: String| Err(Error::Refused(format!("the scene cannot be saved: it is past the limit of {limit}")));
    match count_values(document, MOST_NESTING) {
        None => return refuse(format!("{MOST_NESTING} levels of nesting")),
        Some(count) if count > MOST_VALUES => return refuse(format!("{MOST_VALUES} keys and values")),
        _ if document["entities"].get(MOST_ENTITIES).is_some() => return refuse(format!("{MOST_ENTITIES} entities")),
        _ => {}
    }
    let mut layout = Layout { format, text: String::new(), line_start: 0 };
    layout.value(document, "", 0);
    layout.text.push('\n');
    if layout.text.len() as u64 > MOST_MEBIBYTES << 20 {
        refuse(format!("{MOST_MEBIBYTES} MiB"))
    } else {
        Ok(layout.text)
    }
}

/// `None` if it nests deeper than `levels`.
fn count_values(json: &Json, levels: usize) -> Option<usize> {
    if !json.is_array() && !json.is_object() {
        return Some(1);
    }
    let levels = levels.checked_sub(1)?;
    entries(json)
        .try_fold(1, |count, (key, value)| Some(count + usize::from(key.is_some()) + count_values(value, levels)?))
}

fn entries(json: &Json) -> impl Iterator<Item = (Option<&str>, &Json)> {
    let items = json.as_array().into_iter().flatten().map(|item| (None, item));
    items.chain(json.as_object().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), value)))
}

struct Layout {
    format: Format,
    text: String,
    line_start: usize,
}

impl Layout {
    fn value(&mut self, json: &Json, key: &str, depth: usize) {
        let is_open = depth < 2 || depth < OPEN_LEVELS && json.is_object() && matches!(key, "" | "components");
        let is_flat = json.as_array().is_some_and(|items| items.iter().all(Json::is_number));
        let start = self.text.len();
        if entries(json).next().is_none() || is_flat {
            self.inline(json, usize::MAX);
            return;
        }
        if !is_open && key != "tiles" && self.inline(json, self.line_start + WIDTH - 1) {
            return;
        }
        self.text.truncate(start);
        let (brackets, is_struct) = self.brackets(json);
        self.text.push_str(brackets[0].trim_end());
        for (key, value) in entries(json) {
            self.new_line(depth + 1);
            self.key(key, is_struct);
            self.value(value, key.unwrap_or_default(), depth + 1);
            self.text.push(',');
        }
        if self.format == Format::Json {
            self.text.pop();
        }
        self.new_line(depth);
        self.text.push_str(brackets[1].trim_start());
    }

    /// Gives up once the text is longer than `limit`.
    fn inline(&mut self, json: &Json, limit: usize) -> bool {
        match json {
            Json::Null if self.format == Format::Ron => self.text.push_str("None"),
            Json::String(text) => self.string(text),
            // A tilemap's rows make a picture.
            Json::Object(map) if map.get("tiles").is_some_and(|rows| rows.get(0).is_some()) => return false,
            Json::Array(_) | Json::Object(_) => {
                let ([open, close], is_struct) = self.brackets(json);
                let is_empty = entries(json).next().is_none();
                self.text.push_str(if is_empty { open.trim_end() } else { open });
                for (index, (key, value)) in entries(json).enumerate() {
                    self.text.push_str(if index > 0 { ", " } else { "" });
                    self.key(key, is_struct);
                    if !self.inline(value, limit) {
                        return false;
                    }
                }
                self.text.push_str(if is_empty { close.trim_start() } else { close });
            }
            plain => _ = write!(self.text, "{plain}"),
        }
        self.text.len() <= limit
    }

    /// Also says whether the keys go without quotes.
    fn brackets(&self, json: &Json) -> ([&'static str; 2], bool) {
        let is_name = |key: &String| {
            key.starts_with(|mark: char| mark.is_ascii_alphabetic())
                && key.chars().all(|mark| mark.is_ascii_alphanumeric() || mark == '_')
        };
        match json.as_object() {
            None => (["[", "]"], false),
            Some(map) if self.format == Format::Ron && map.keys().all(is_name) => (["(", ")"], true),
            Some(_) => (["{ ", " }"], false),
        }
    }

    fn key(&mut self, key: Option<&str>, is_bare: bool) {
        match key {
            Some(key) if is_bare => self.text.push_str(key),
            Some(key) => self.string(key),
            None => return,
        }
        self.text.push_str(": ");
    }

    fn string(&mut self, text: &str) {
        _ = match self.format {
            Format::Json => write!(self.text, "{}", Json::from(text)),
            // RON has Rust's escapes.
            Format::Ron => write!(self.text, "{text:?}"),
        };
    }

    fn new_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.extend(std::iter::repeat_n("  ", depth));
    }
}
