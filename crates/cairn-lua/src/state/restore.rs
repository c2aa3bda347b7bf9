//! Rebuilds saved values in a fresh Lua state. They may come from damaged bytes, so no index is trusted.

use super::{Datum, Object, Saved, builtins};
use crate::host::Host;
use crate::instances::Instance;
use crate::sandbox::Sandbox;
use crate::subscriptions::Subscription;
use mlua::{Function, Lua, MultiValue, Table, Value, Vector};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

fn damaged() -> mlua::Error {
    mlua::Error::runtime("the saved state of the scripts is damaged")
}

impl Host {
    /// The host must be new.
    pub fn restore(&self, lua: &Lua, saved: &Saved) -> mlua::Result<()> {
        for entry in &saved.programs {
            let loaded = self.adopt(lua, &entry.program)?;
            if entry.is_current {
                self.modules.borrow_mut().current.insert(entry.program.path.clone(), loaded);
            }
        }
        let heap = Heap { lua, host: self, saved, values: lua.create_table_with_capacity(saved.objects.len(), 0)? };
        heap.make_data()?;
        heap.make_closures()?;
        heap.fill_tables()?;
        heap.fill(&self.sandbox.globals, &saved.globals)?;
        for (path, value) in &saved.required {
            self.modules.borrow_mut().required.insert(path.as_str().into(), heap.value(*value)?);
        }
        for instance in &saved.instances {
            let restored = Instance::new(instance.entity, instance.id.clone(), instance.script.clone());
            restored.table.replace(lua.unpack(heap.value(instance.table)?)?);
            restored.stage.set(instance.stage);
            self.instances.borrow_mut().add(restored);
        }
        let mut subscriptions = self.subscriptions.borrow_mut();
        for subscription in &saved.subscriptions {
            let owner = subscription.owner.map(|entity| self.instance(entity));
            let restored = Subscription {
                event: subscription.event.as_str().into(),
                entity: subscription.entity.as_deref().map(Into::into),
                owner: owner.map(|owner| owner.ok_or_else(damaged)).transpose()?,
                handler: lua.unpack(heap.value(subscription.handler)?)?,
            };
            subscriptions.insert(subscription.id, restored);
        }
        // Scripts hold these as numbers, which count exactly only so far.
        if saved.last_subscription.max(saved.spawn_count) > 1 << 53 {
            return Err(damaged());
        }
        subscriptions.last_id = saved.last_subscription;
        self.modules.borrow_mut().failed.clone_from(&saved.failed_files);
        self.contacts.replace(saved.contacts.clone());
        self.random.0.set(saved.random);
        self.spawn_count.set(saved.spawn_count);
        Ok(())
    }
}

struct Heap<'a> {
    lua: &'a Lua,
    host: &'a Host,
    saved: &'a Saved,
    /// The objects made so far, from index 1.
    values: Table,
}

impl Heap<'_> {
    fn made(&self, index: u32) -> mlua::Result<Value> {
        self.values.raw_get(f64::from(index) + 1.0)
    }

    fn value(&self, datum: Datum) -> mlua::Result<Value> {
        Ok(match datum {
            Datum::Nil => Value::Nil,
            Datum::Boolean(flag) => Value::Boolean(flag),
            Datum::Number(number) => Value::Number(number),
            Datum::Vector([x, y, z]) => Value::Vector(Vector::new(x, y, z)),
            Datum::Object(index) => Some(self.made(index)?).filter(|value| !value.is_nil()).ok_or_else(damaged)?,
        })
    }

    /// All but the closures. The tables are still empty.
    fn make_data(&self) -> mlua::Result<()> {
        let builtins = builtins(self.host)?;
        for (index, object) in (1..).zip(&self.saved.objects) {
            let value = match object {
                Object::String(bytes) => Value::String(self.lua.create_string(bytes)?),
                Object::Buffer(bytes) => Value::Buffer(self.lua.create_buffer(bytes)?),
                Object::Builtin(name) => builtins.get(name).ok_or_else(damaged)?.clone(),
                Object::Table { entries, .. } => {
                    let is_next = |(index, entry): &(u32, &(Datum, Datum))| matches!(entry.0, Datum::Number(key) if key == f64::from(*index));
                    let listed = (1..).zip(entries).take_while(is_next).count();
                    Value::Table(self.lua.create_table_with_capacity(listed, entries.len() - listed)?)
                }
                Object::Closure { .. } => continue,
            };
            self.values.raw_seti(index, value)?;
        }
        Ok(())
    }

    /// Each after the closures that it has captured. Those were made before it, so they form no cycle.
    fn make_closures(&self) -> mlua::Result<()> {
        let objects = &self.saved.objects;
        let mut factories = FxHashMap::<(u32, u32), Function>::default();
        let mut stack = Vec::new();
        for first in
            (0..objects.len() as u32).filter(|&index| matches!(objects[index as usize], Object::Closure { .. }))
        {
            stack.push(first);
            while let Some(&index) = stack.last() {
                let Some(&Object::Closure { program, site, ref captures }) = objects.get(index as usize) else {
                    return Err(damaged());
                };
                let is_missing = |index| self.made(index).is_ok_and(|value| value.is_nil());
                let missing = captures.iter().find_map(|&datum| match datum {
                    Datum::Object(index) => is_missing(index).then_some(index),
                    _ => None,
                });
                match missing {
                    _ if stack.len() > objects.len() => return Err(damaged()),
                    Some(captured) => stack.push(captured),
                    None if is_missing(index) => {
                        let factory = match factories.entry((program, site)) {
                            Entry::Occupied(known) => known.into_mut(),
                            Entry::Vacant(slot) => slot.insert(self.factory(program, site)?),
                        };
                        self.make_closure(index, factory, captures)?;
                    }
                    None => _ = stack.pop(),
                }
            }
        }
        Ok(())
    }

    fn factory(&self, program: u32, site: u32) -> mlua::Result<Function> {
        let program = &self.saved.programs.get(program as usize).ok_or_else(damaged)?.program;
        Sandbox::load(self.lua, &program.path, program.factory(site as usize).ok_or_else(damaged)?)
    }

    fn make_closure(&self, index: u32, factory: &Function, captures: &[Datum]) -> mlua::Result<()> {
        let captures = captures.iter().map(|&datum| self.value(datum)).collect::<mlua::Result<MultiValue>>()?;
        self.host.budget.renew();
        self.values.raw_seti(index as usize + 1, factory.call::<Function>(captures)?)
    }

    fn fill_tables(&self) -> mlua::Result<()> {
        for (index, object) in (0..).zip(&self.saved.objects) {
            if let &Object::Table { ref entries, metatable, is_frozen } = object {
                let table: Table = self.lua.unpack(self.made(index)?)?;
                self.fill(&table, entries)?;
                table.set_metatable(self.lua.unpack(self.value(metatable)?)?)?;
                table.set_readonly(is_frozen);
            }
        }
        Ok(())
    }

    fn fill(&self, table: &Table, entries: &[(Datum, Datum)]) -> mlua::Result<()> {
        entries.iter().try_for_each(|&(key, value)| table.raw_set(self.value(key)?, self.value(value)?))
    }
}
