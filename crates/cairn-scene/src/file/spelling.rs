//! Keeps the author's spelling of what has not changed: the order of keys, defaults that were written out, an angle of
//! seven radians, a layer given by its number.

use super::error::Read;
use super::tree;
use super::value::Value;
use serde_json::{Map, Value as Json};

/// `present`, spelled as far as possible as `authored` is. `respell` reads a value and writes it as `present` was
/// written, so that two spellings of one meaning become equal.
pub(super) fn keep(present: Json, authored: Option<Value>, respell: impl Fn(&Value) -> Read<Json>) -> Json {
    let Some(authored) = authored else { return present };
    let Ok(mut spelling) = authored.to_json() else { return present };
    if spelling == present {
        return spelling;
    }
    let Ok(former) = respell(&authored) else { return present };
    if !spell_out_words(&authored, &mut spelling) && former == present {
        return spelling;
    }
    // Fields depend on each other, as gravity does on the unit, so the mixture counts only if it means the same.
    let mixed = mix(spelling, &former, &present);
    let arena = tree::Arena::new();
    let meaning = tree::borrow(&mixed, &arena).and_then(|tree| respell(&Value::root(&tree, None)));
    if meaning.is_ok_and(|meaning| meaning == present) { mixed } else { present }
}

/// Turns RON's `ConvexHull` into the string `"convex_hull"`. Says whether there was any such.
fn spell_out_words(authored: &Value, spelling: &mut Json) -> bool {
    fn each<'a>(inner: impl Iterator<Item = Value<'a>>, spellings: impl Iterator<Item = &'a mut Json>) -> bool {
        inner.zip(spellings).filter_map(|(inner, spelling)| spell_out_words(&inner, spelling).then_some(())).count() > 0
    }
    match spelling {
        Json::String(word) if authored.is_word() => {
            let marks = word.char_indices().flat_map(|(index, mark)| {
                (index > 0 && mark.is_uppercase()).then_some('_').into_iter().chain(mark.to_lowercase())
            });
            *word = marks.collect();
            true
        }
        Json::Array(items) => authored.items().is_ok_and(|inner| each(inner, items.iter_mut())),
        Json::Object(map) => authored.fields().is_ok_and(|inner| each(inner.map(|(_, value)| value), map.values_mut())),
        _ => false,
    }
}

/// Makes the changes from `former` to `present` in `spelling`.
fn mix(spelling: Json, former: &Json, present: &Json) -> Json {
    match (spelling, former, present) {
        (spelling, ..) if former == present => spelling,
        (Json::Object(spelling), Json::Object(former), Json::Object(present)) => {
            let kept = spelling.into_iter().filter_map(|(key, spelling)| match (former.get(&key), present.get(&key)) {
                (None, None) => Some((key, spelling)),
                (Some(_), None) => None,
                (former, Some(present)) => Some((key, mix(spelling, former.unwrap_or(&Json::Null), present))),
            });
            let mut mixed: Map<_, _> = kept.collect();
            for (key, present) in present.iter().filter(|&(key, present)| former.get(key) != Some(present)) {
                mixed.entry(key).or_insert_with(|| present.clone());
            }
            mixed.into()
        }
        // A position may have left its Z out.
        (Json::Array(spelling), Json::Array(former), Json::Array(present))
            if former.len() == present.len()
                && former.get(spelling.len()..).is_some_and(|rest| *rest == present[spelling.len()..]) =>
        {
            let items = spelling.into_iter().zip(former.iter().zip(present));
            items.map(|(spelling, (former, present))| mix(spelling, former, present)).collect()
        }
        _ => present.clone(),
    }
}

/// Puts the keys that `authored` has first, in its order.
pub(super) fn in_order(mut map: Map<String, Json>, authored: Option<&Value>) -> Map<String, Json> {
    let Some(fields) = authored.and_then(|authored| authored.fields().ok()) else { return map };
    let mut ordered: Map<_, _> = fields.filter_map(|(key, _)| Some((key.into(), map.get_mut(key)?.take()))).collect();
    for (key, value) in map {
        ordered.entry(key).or_insert(value);
    }
    ordered
}
