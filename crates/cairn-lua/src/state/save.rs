//! Copies the scripts' values out of Lua.

use super::{Datum, Object, Saved, SavedInstance, SavedProgram, SavedSubscription, builtins};
use crate::host::Host;
use crate::instances::Stage;
use mlua::{Function, Lua, Table, Value};
use rustc_hash::FxHashMap;
use std::ffi::c_void;

impl Host {
    /// The error names the field that cannot be held.
    pub fn save(&self, lua: &Lua) -> Result<Saved, String> {
        // The work list is a Lua table, and no script's fault.
        let limit = lua.set_memory_limit(0);
        let saved = Saver::new(lua, self).and_then(Saver::save);
        _ = limit.and_then(|limit| lua.set_memory_limit(limit));
        saved.map_err(|error| self.explain(&error).message)
    }
}

/// How an object was first reached.
enum Origin {
    Root(String),
    Field(u32, Datum),
    Key(u32),
    Metatable(u32),
    Capture(u32, usize),
}

struct Saver<'a> {
    host: &'a Host,
    builtins: FxHashMap<*const c_void, String>,
    seen: FxHashMap<*const c_void, u32>,
    /// The tables and functions whose contents are still to be copied, by index. Rust may hold only so many.
    waiting: Table,
    objects: Vec<Object>,
    origins: Vec<Origin>,
    programs: Vec<SavedProgram>,
}

impl<'a> Saver<'a> {
    fn new(lua: &Lua, host: &'a Host) -> mlua::Result<Self> {
        let builtins = builtins(host)?.into_iter().map(|(name, value)| (value.to_pointer(), name)).collect();
        let modules = host.modules.borrow();
        let current = modules.current.values();
        let programs =
            current.map(|loaded| SavedProgram { program: loaded.program.clone(), is_current: true }).collect();
        let (seen, objects, origins) = Default::default();
        Ok(Self { host, builtins, seen, waiting: lua.create_table()?, objects, origins, programs })
    }

    fn save(mut self) -> mlua::Result<Saved> {
        let host = self.host;
        let mut instances = Vec::new();
        for instance in host.instances.borrow().list.iter().filter(|instance| instance.stage.get() != Stage::Gone) {
            let table = instance.table().map_or(Value::Nil, Value::Table);
            instances.push(SavedInstance {
                entity: instance.entity,
                id: instance.id.clone(),
                script: instance.script.borrow().clone(),
                table: self
                    .note(table, || Origin::Root(format!("{}: entity {:?}: self", instance.path, instance.id)))?,
                stage: instance.stage.get(),
            });
        }
        let mut required = Vec::new();
        for (path, value) in &host.modules.borrow().required {
            required.push((path.to_string(), self.note(value.clone(), || Origin::Root(format!("{path}: module")))?));
        }
        let root = self.note(Value::Table(host.sandbox.globals.clone()), || Origin::Root("_G".into()))?;
        let Datum::Object(root) = root else { unreachable!("a table is an object") };
        let globals = self.entries(root, &host.sandbox.globals)?;
        let mut subscriptions = Vec::new();
        for (&id, subscription) in &host.subscriptions.borrow().all {
            let (event, owner) = (subscription.event.to_string(), subscription.owner.as_ref());
            let origin = || {
                let place = owner.map(|owner| format!("{}: entity {:?}: ", owner.path, owner.id)).unwrap_or_default();
                Origin::Root(format!("{place}the handler of {event:?}"))
            };
            let handler = self.note(Value::Function(subscription.handler.clone()), origin)?;
            let (entity, owner) = (subscription.entity.as_deref().map(Into::into), owner.map(|owner| owner.entity));
            subscriptions.push(SavedSubscription { id, event, entity, owner, handler });
        }
        self.copy_contents()?;
        Ok(Saved {
            programs: self.programs,
            objects: self.objects,
            globals,
            required,
            failed_files: host.modules.borrow().failed.clone(),
            instances,
            subscriptions,
            contacts: host.contacts.borrow().clone(),
            last_subscription: host.subscriptions.borrow().last_id,
            random: host.random.0.get(),
            spawn_count: host.spawn_count.get(),
        })
    }

    /// Gives an object its index. Its contents follow later, so that nothing recurses.
    fn note(&mut self, value: Value, origin: impl FnOnce() -> Origin) -> mlua::Result<Datum> {
        let pointer = match value {
            Value::Nil => return Ok(Datum::Nil),
            Value::Boolean(flag) => return Ok(Datum::Boolean(flag)),
            Value::Integer(number) => return Ok(Datum::Number(number as f64)),
            Value::Number(number) => return Ok(Datum::Number(number)),
            Value::Vector(vector) => return Ok(Datum::Vector([vector.x(), vector.y(), vector.z()])),
            Value::String(_) | Value::Buffer(_) | Value::Table(_) | Value::Function(_) => value.to_pointer(),
            Value::Thread(_) => return Err(self.refusal(&origin(), "a coroutine")),
            Value::Error(_) => return Err(self.refusal(&origin(), "a caught error (keep its `tostring`)")),
            _ => return Err(self.refusal(&origin(), "a value of an unknown type")),
        };
        let index = *self.seen.entry(pointer).or_insert(self.objects.len() as u32);
        if index as usize == self.objects.len() {
            self.origins.push(origin());
            self.objects.push(match (&value, self.builtins.get(&pointer)) {
                (_, Some(name)) => Object::Builtin(name.clone()),
                (Value::String(text), _) => Object::String(text.as_bytes().to_vec()),
                (Value::Buffer(buffer), _) => Object::Buffer(buffer.to_vec()),
                _ => Object::Table { entries: Vec::new(), metatable: Datum::Nil, is_frozen: false },
            });
            self.waiting.raw_seti(index as usize + 1, value)?;
        }
        Ok(Datum::Object(index))
    }

    fn copy_contents(&mut self) -> mlua::Result<()> {
        let mut index = 0;
        while let Some(object) = self.objects.get(index as usize) {
            if matches!(object, Object::Table { .. }) {
                self.objects[index as usize] = match self.waiting.raw_get(index + 1)? {
                    Value::Function(function) => self.closure(index, &function)?,
                    Value::Table(table) => {
                        let metatable = table.metatable().map_or(Value::Nil, Value::Table);
                        let metatable = self.note(metatable, || Origin::Metatable(index))?;
                        Object::Table {
                            entries: self.entries(index, &table)?,
                            metatable,
                            is_frozen: table.is_readonly(),
                        }
                    }
                    _ => unreachable!("other objects are copied when they are noted"),
                };
            }
            index += 1;
        }
        Ok(())
    }

    fn entries(&mut self, index: u32, table: &Table) -> mlua::Result<Vec<(Datum, Datum)>> {
        let mut entries = Vec::new();
        table.for_each(|key: Value, value: Value| {
            let key = self.note(key, || Origin::Key(index))?;
            entries.push((key, self.note(value, || Origin::Field(index, key))?));
            Ok(())
        })?;
        Ok(entries)
    }

    fn closure(&mut self, index: u32, function: &Function) -> mlua::Result<Object> {
        let foreign = |saver: &Self| {
            saver.refusal(
                &saver.origins[index as usize],
                "a function that Luau made, such as an iterator or a wrapped coroutine",
            )
        };
        let record: Table = self.host.sandbox.closures.raw_get::<Option<_>>(function)?.ok_or_else(|| foreign(self))?;
        let (key, site): (u64, u32) = (record.raw_get(0)?, record.raw_get(-1)?);
        let known = self.programs.iter().position(|saved| saved.program.key == key);
        let program = known.unwrap_or(self.programs.len());
        if known.is_none() {
            let loaded = self.host.modules.borrow().by_key.get(&key).cloned().ok_or_else(|| foreign(self))?;
            self.programs.push(SavedProgram { program: loaded.program.clone(), is_current: false });
        }
        let count =
            self.programs[program].program.sites.get(site as usize).ok_or_else(|| foreign(self))?.captures.len();
        let captures = (0..count).map(|slot| self.note(record.raw_get(slot + 1)?, || Origin::Capture(index, slot)));
        Ok(Object::Closure { program: program as u32, site, captures: captures.collect::<mlua::Result<_>>()? })
    }

    fn refusal(&self, origin: &Origin, what: &str) -> mlua::Error {
        mlua::Error::runtime(format!("{} is {what}, which a snapshot cannot hold", self.path(origin)))
    }

    fn path<'o>(&'o self, mut origin: &'o Origin) -> String {
        let mut steps = Vec::new();
        loop {
            let (parent, step) = match *origin {
                Origin::Root(ref name) => {
                    break steps.into_iter().take(20).rev().fold(name.clone(), |all, step: String| all + &step);
                }
                Origin::Field(parent, key) => (parent, self.field_name(key)),
                Origin::Key(parent) => (parent, " (a key)".into()),
                Origin::Metatable(parent) => (parent, " (its metatable)".into()),
                Origin::Capture(parent, slot) => {
                    (parent, format!(" (its upvalue {})", self.capture_name(parent, slot)))
                }
            };
            steps.push(step);
            origin = &self.origins[parent as usize];
        }
    }

    fn field_name(&self, key: Datum) -> String {
        match key {
            Datum::Number(number) => format!("[{number}]"),
            Datum::Object(index) => match &self.objects[index as usize] {
                Object::String(name) => format!(".{}", String::from_utf8_lossy(name)),
                _ => "[...]".into(),
            },
            _ => "[...]".into(),
        }
    }

    fn capture_name(&self, closure: u32, slot: usize) -> String {
        let find = || {
            let record: Table =
                self.host.sandbox.closures.raw_get(self.waiting.raw_get::<Value>(closure + 1).ok()?).ok()?;
            let loaded = self.host.modules.borrow().by_key.get(&record.raw_get(0).ok()?)?.clone();
            loaded.program.sites.get(record.raw_get::<usize>(-1).ok()?)?.captures.get(slot).cloned()
        };
        find().unwrap_or_default()
    }
}
