//! Gives running scripts the new code of a changed file.

use crate::ScriptError;
use crate::host::Host;
use crate::instances::Stage;
use mlua::{Lua, Table, Value};

impl Host {
    /// If the new version fails, the old one goes on.
    pub fn reload(&self, lua: &Lua, path: &str) -> Result<(), ScriptError> {
        let instances = self.instances.borrow().list.clone();
        let (failed, running): (Vec<_>, Vec<_>) = instances.iter().partition(|it| it.stage.get() == Stage::Failed);
        if !self.modules.borrow().files().contains(path) {
            return Ok(());
        }
        let loaded = self.adopt(lua, &self.compile(path)?).map_err(|error| ScriptError::in_file(path, error))?;

        // What the old version subscribed to as it loaded is still subscribed.
        let last_kept = self.subscriptions.borrow().last_id;
        let required = self.modules.borrow().required.get(path).cloned();
        let rebuild = || {
            let mut pairs = Vec::new();
            if let Some(old) = required {
                pairs.push((old, self.attempt(lua, &loaded.chunk, ())?));
            }
            for instance in running.iter().filter(|instance| *instance.path == *path) {
                let Some(old) = instance.table() else { continue };
                let new = self.run_as(Some(instance), || self.build(lua, instance, &loaded));
                pairs.push((Value::Table(old), Value::Table(new.map_err(|error| error.of_entity(&instance.id))?)));
                self.budget.renew();
            }
            Ok(pairs)
        };
        let pairs: Result<_, ScriptError> = self.run_as(None, rebuild);
        let last = self.subscriptions.borrow().last_id;
        (last_kept + 1..=last).for_each(|id| _ = self.subscriptions.borrow_mut().remove(id));

        for pair in pairs? {
            match pair {
                (Value::Table(old), Value::Table(new)) if !old.is_readonly() => {
                    merge(lua, &old, &new).map_err(|error| ScriptError::in_file(path, error))?;
                }
                (_, new) => _ = self.modules.borrow_mut().required.insert(path.into(), new),
            }
        }
        self.modules.borrow_mut().current.insert(path.into(), loaded);
        // Any of them may have failed for this file's sake. They start over.
        failed.into_iter().for_each(|instance| self.destroy(lua, instance));
        self.instances.borrow_mut().revision = None;
        Ok(())
    }
}

/// The old table gets the new functions and keeps its data. The new one, which those may have captured, then stands
/// for it.
fn merge(lua: &Lua, old: &Table, new: &Table) -> mlua::Result<()> {
    if old == new {
        return Ok(());
    }
    new.for_each(|key: Value, value: Value| {
        let is_kept = !value.is_function() && !old.raw_get::<Value>(&key)?.is_nil();
        if is_kept { Ok(()) } else { old.raw_set(key, value) }
    })?;
    for hook in ["on_fixed_update", "on_update", "on_destroy"] {
        old.raw_set(hook, new.raw_get::<Value>(hook)?)?;
    }
    old.set_metatable(new.metatable())?;
    new.set_readonly(false);
    new.clear()?;
    new.set_metatable(Some(lua.create_table_from([("__index", old), ("__newindex", old)])?))
}
