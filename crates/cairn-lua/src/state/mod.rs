//! All that a scene's scripts know, as plain data.
//!
//! It is the graph of Lua values that can be reached from the instances, the subscriptions, the required modules and
//! the globals. A function is its place in a program plus what it has captured, so restoring runs no script.

mod restore;
mod save;

use crate::host::Host;
use crate::instances::Stage;
use crate::source::Program;
use cairn_scene::{Entity, LuaScript};
use mlua::{Table, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct Saved {
    programs: Vec<SavedProgram>,
    objects: Vec<Object>,
    globals: Vec<(Datum, Datum)>,
    required: Vec<(String, Datum)>,
    failed_files: BTreeSet<String>,
    instances: Vec<SavedInstance>,
    subscriptions: Vec<SavedSubscription>,
    contacts: crate::api::StepContacts,
    last_subscription: u64,
    random: u64,
    spawn_count: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedProgram {
    /// As bytes it is the source, so a restored game runs the code that it was saved with.
    #[serde(serialize_with = "write_source", deserialize_with = "read_source")]
    program: Arc<Program>,
    is_current: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Datum {
    Nil,
    Boolean(bool),
    Number(f64),
    Vector([f32; 3]),
    /// An index into the objects.
    Object(u32),
}

#[derive(Serialize, Deserialize)]
enum Object {
    String(Vec<u8>),
    Buffer(Vec<u8>),
    /// A table or function of the library or the engine, by name.
    Builtin(String),
    Table {
        entries: Vec<(Datum, Datum)>,
        metatable: Datum,
        is_frozen: bool,
    },
    Closure {
        program: u32,
        site: u32,
        captures: Vec<Datum>,
    },
}

#[derive(Serialize, Deserialize)]
struct SavedInstance {
    entity: Entity,
    id: String,
    script: LuaScript,
    table: Datum,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
struct SavedSubscription {
    id: u64,
    event: String,
    entity: Option<String>,
    owner: Option<Entity>,
    handler: Datum,
}

fn write_source<S: Serializer>(program: &Program, serializer: S) -> Result<S::Ok, S::Error> {
    (&*program.path, &program.source).serialize(serializer)
}

fn read_source<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Program>, D::Error> {
    let (path, source) = <(String, String)>::deserialize(deserializer)?;
    Program::compile(&path, source).map(Arc::new).map_err(de::Error::custom)
}

/// The tables and functions that every Lua state of Cairn has.
fn builtins(host: &Host) -> mlua::Result<BTreeMap<String, Value>> {
    let mut found = BTreeMap::new();
    let mut add_fields = |prefix: &str, table: &Table| {
        table.for_each(|name: String, value: Value| {
            if value.is_table() || value.is_function() {
                found.insert(format!("{prefix}{name}"), value);
            }
            Ok(())
        })
    };
    add_fields("", &host.sandbox.library)?;
    host.sandbox.library.for_each(|name: String, value: Value| match value {
        Value::Table(table) if table != host.sandbox.globals => add_fields(&format!("{name}."), &table),
        _ => Ok(()),
    })?;
    let modules = host.engine_modules.borrow();
    modules.iter().try_for_each(|(name, module)| add_fields(&format!("{name}:"), module))?;
    found.extend(modules.iter().map(|(name, module)| (name.clone(), Value::Table(module.clone()))));
    Ok(found)
}
