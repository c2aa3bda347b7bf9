//! Lua values as the values of a scene file, and back.

use mlua::{Lua, Table, Value};
use serde_json::{Map, Value as Json};

const MOST_LEVELS: usize = 32;
/// Shared tables can stand for far more values than they take memory.
const MOST_VALUES: u64 = 4_000_000;

/// Null becomes nil.
pub fn to_lua(lua: &Lua, json: &Json) -> mlua::Result<Value> {
    Ok(match json {
        Json::Null => Value::Nil,
        &Json::Bool(flag) => Value::Boolean(flag),
        Json::Number(number) => number.as_f64().map_or(Value::Nil, Value::Number),
        Json::String(text) => Value::String(lua.create_string(text)?),
        Json::Array(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            (1..).zip(items).try_for_each(|(index, item)| table.raw_seti(index, to_lua(lua, item)?))?;
            Value::Table(table)
        }
        Json::Object(fields) => {
            let table = lua.create_table_with_capacity(0, fields.len())?;
            fields.iter().try_for_each(|(name, field)| table.raw_set(name.as_str(), to_lua(lua, field)?))?;
            Value::Table(table)
        }
    })
}

/// Also returns how many values it looked at.
pub fn from_lua(value: &Value) -> (Result<Json, String>, u64) {
    let mut count = 0;
    let explain =
        |(path, reason): Refusal| format!("the value{}{path} {reason}", if path.is_empty() { "" } else { " at " });
    (convert(value, 0, &mut count).map_err(explain), count)
}

/// The path to the value, and what is wrong with it.
type Refusal = (String, String);

fn refuse<T>(reason: impl ToString) -> Result<T, Refusal> {
    Err((String::new(), reason.to_string()))
}

fn convert(value: &Value, level: usize, count: &mut u64) -> Result<Json, Refusal> {
    *count += 1;
    match value {
        _ if *count > MOST_VALUES => refuse("is past the limit of 4 million values"),
        Value::Nil => Ok(Json::Null),
        &Value::Boolean(flag) => Ok(flag.into()),
        &Value::Integer(number) => Ok(number.into()),
        &Value::Number(number) if number.is_finite() => Ok(number.into()),
        Value::Number(_) => refuse("is not finite"),
        Value::Vector(vector) => [vector.x(), vector.y(), vector.z()]
            .iter()
            .map(|&x| convert(&Value::Number(x.into()), level, count))
            .collect(),
        Value::String(text) => text.to_str().map(|text| Json::from(&*text)).or_else(|_| refuse("is not UTF-8")),
        Value::Table(_) if level == MOST_LEVELS => refuse("is nested more than 32 deep, or holds itself"),
        Value::Table(table) => convert_table(table, level + 1, count),
        other => refuse(format!("is a {}, which a component cannot hold", other.type_name())),
    }
}

fn convert_table(table: &Table, level: usize, count: &mut u64) -> Result<Json, Refusal> {
    let (mut names, mut others) = (Vec::new(), 0);
    let sorted = table.for_each(|key: Value, _: Value| {
        match key {
            Value::String(name) => names.push(name.to_str()?.to_owned()),
            _ => others += 1,
        }
        Ok(())
    });
    if sorted.is_err() || (others > 0 && (!names.is_empty() || others != table.raw_len())) {
        return refuse("must be a list without holes, or have only strings as keys");
    }
    let mut at = |value: mlua::Result<Value>, step: &dyn Fn() -> String| {
        convert(&value.or_else(refuse)?, level, count).map_err(|(path, reason)| (step() + &path, reason))
    };
    if others > 0 {
        return (1..=others).map(|index| at(table.raw_get(index), &|| format!("[{index}]"))).collect();
    }
    names.sort_unstable();
    let fields = names.into_iter().map(|name| Ok((name.clone(), at(table.raw_get(&*name), &|| format!(".{name}"))?)));
    fields.collect::<Result<Map<_, _>, _>>().map(Json::Object)
}
