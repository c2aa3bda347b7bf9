//! Paths such as `motor.speed` or `[1].radius`, which name a field within a component's JSON.

use super::registry::Entry;
use super::suggest::hint_or_all;
use super::tree;
use serde_json::Value as Json;

pub(super) const NO_PATH: &str = "is not a path such as `mass`, `motor.speed` or `position[1]`";

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub(super) fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    let pieces = path.split(['.', '[']).filter(|piece| !piece.is_empty());
    let step = |piece| match str::strip_suffix(piece, ']') {
        Some(index) => index.parse().ok().map(Step::Index),
        None => Some(Step::Key(piece)),
    };
    pieces.map(step).collect::<Option<Vec<_>>>().filter(|steps| steps.len() <= tree::MOST_NESTING)
}

/// The part and the field that the steps start with, and the steps that are left.
pub(super) fn split<'s, 'p>(entry: &Entry, steps: &'s [Step<'p>]) -> Option<(usize, &'p str, &'s [Step<'p>])> {
    match *steps {
        [Step::Key(name), ref rest @ ..] => Some((0, name, rest)),
        [Step::Index(part), Step::Key(name), ref rest @ ..] if entry.has_parts => Some((part, name, rest)),
        _ => None,
    }
}

/// With `adds`, a missing key is added.
pub(super) fn descend<'j>(json: &'j mut Json, steps: &[Step], adds: bool) -> Result<&'j mut Json, String> {
    steps.iter().try_fold(json, |holder, &step| match step {
        Step::Key(key) if holder.get(key).is_some() || adds && (holder.is_object() || holder.is_null()) => {
            Ok(&mut holder[key])
        }
        Step::Key(key) => {
            let keys = holder.as_object().into_iter().flat_map(|map| map.keys().map(String::as_str));
            Err(format!("is unknown{}", hint_or_all(key, &keys.take(64).collect::<Vec<_>>())))
        }
        Step::Index(index) => holder.get_mut(index).ok_or_else(|| format!("has no item {index}")),
    })
}
