//! The compiled files of a scene, and `require`.

use crate::api::StepContacts;
use crate::host::{Host, innermost_place};
use crate::sandbox::Sandbox;
use crate::source::Program;
use crate::{ScriptError, folder};
use mlua::{Function, Lua, Value};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// A program in one Lua state.
pub struct Loaded {
    pub program: Arc<Program>,
    pub chunk: Function,
}

#[derive(Default)]
pub struct Modules {
    /// The version of each file that new instances get.
    pub current: BTreeMap<Arc<str>, Rc<Loaded>>,
    /// Every version, since functions of an old one may live on.
    pub by_key: FxHashMap<u64, Rc<Loaded>>,
    /// What each required file returned.
    pub required: BTreeMap<Arc<str>, Value>,
    /// The files that were asked for, and are missing or broken.
    pub failed: BTreeSet<String>,
    /// The file that a name means in a caller's file.
    resolved: FxHashMap<(String, String), String>,
    /// The files whose `require` has not yet returned.
    pending: Vec<Arc<str>>,
}

impl Modules {
    pub fn has_file(&self, path: &str) -> bool {
        self.current.contains_key(path)
    }

    pub fn files(&self) -> BTreeSet<String> {
        self.current.keys().map(ToString::to_string).chain(self.failed.iter().cloned()).collect()
    }
}

impl Host {
    pub fn compile(&self, path: &str) -> Result<Arc<Program>, ScriptError> {
        let source = folder::read(self.scene().folder(), path)?;
        Program::compile(path, source).map(Arc::new)
    }

    pub fn adopt(&self, lua: &Lua, program: &Arc<Program>) -> mlua::Result<Rc<Loaded>> {
        if let Some(loaded) = self.modules.borrow().by_key.get(&program.key) {
            return Ok(loaded.clone());
        }
        let chunk = Sandbox::load(lua, &program.path, &program.bytecode)?;
        let loaded = Rc::new(Loaded { program: program.clone(), chunk });
        self.modules.borrow_mut().by_key.insert(program.key, loaded.clone());
        Ok(loaded)
    }

    /// Each file is read once in a play.
    pub fn load(&self, lua: &Lua, path: &str) -> Result<Rc<Loaded>, ScriptError> {
        if let Some(loaded) = self.modules.borrow().current.get(path) {
            return Ok(loaded.clone());
        }
        let program = self.compile(path).inspect_err(|_| _ = self.modules.borrow_mut().failed.insert(path.into()))?;
        let loaded = self.adopt(lua, &program).map_err(|error| ScriptError::in_file(path, error))?;
        self.modules.borrow_mut().current.insert(loaded.program.path.clone(), loaded.clone());
        Ok(loaded)
    }

    pub fn require(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        if let Some(module) = self.engine_modules.borrow().get(name) {
            self.contacts.borrow_mut().is_wanted |= name == StepContacts::MODULE;
            return Ok(Value::Table(module.clone()));
        }
        self.budget.charge(100);
        let loaded = self.load(lua, &self.resolve(lua, name)?)?;
        let path = &loaded.program.path;
        let mut modules = self.modules.borrow_mut();
        if let Some(value) = modules.required.get(path) {
            return Ok(value.clone());
        }
        if modules.pending.contains(path) {
            let circle = modules.pending.join(", ");
            return Err(mlua::Error::runtime(format!("modules require each other in a circle: {circle}, {path}")));
        }
        modules.pending.push(path.clone());
        drop(modules);
        // The module is shared, so its subscriptions outlive the script that happened to ask first.
        let outcome = self.run_as(None, || self.attempt::<Value>(lua, &loaded.chunk, name));
        let mut modules = self.modules.borrow_mut();
        modules.pending.pop();
        let value = Some(outcome?).filter(|value| !value.is_nil()).unwrap_or(Value::Boolean(true));
        modules.required.insert(path.clone(), value.clone());
        Ok(value)
    }

    fn resolve(&self, lua: &Lua, name: &str) -> mlua::Result<String> {
        let key = (name.to_owned(), innermost_place(lua).map(|(file, _)| file).unwrap_or_default());
        if let Some(path) = self.modules.borrow().resolved.get(&key) {
            return Ok(path.clone());
        }
        let candidates = folder::candidates(name, &key.1).map_err(mlua::Error::runtime)?;
        let exists = |path: &&String| {
            self.modules.borrow().has_file(path)
                || self.scene().folder().is_some_and(|folder| folder.join(path).exists())
        };
        let Some(path) = candidates.iter().find(exists) else {
            self.budget.charge(10_000);
            let is_engine = name.starts_with("cairn.") || name.starts_with("demi.");
            let hint = if is_engine {
                let modules = self.engine_modules.borrow();
                let related = modules.keys().map(String::as_str).filter(|known| known[..4] == name[..4]);
                format!("there are {}", related.collect::<Vec<_>>().join(", "))
            } else {
                self.modules.borrow_mut().failed.insert(candidates[0].clone());
                format!("there is no {}", candidates[0])
            };
            return Err(mlua::Error::runtime(format!("the module {name:?} was not found: {hint}")));
        };
        self.modules.borrow_mut().resolved.insert(key, path.clone());
        Ok(path.clone())
    }
}
