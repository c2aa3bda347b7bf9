//! The life of each entity's script: created, started, updated and destroyed.

use crate::api::id_of;
use crate::host::Host;
use crate::modules::Loaded;
use crate::{ScriptError, folder, json};
use cairn_scene::{Entity, LuaScript, Tracked};
use mlua::{IntoLuaMulti, Lua, LuaString, Table, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// It waits for `on_start`.
    Created,
    Started,
    /// An error has stopped it, until it is reloaded.
    Failed,
    /// `on_destroy` is running.
    Ending,
    Gone,
}

pub struct Instance {
    pub entity: Entity,
    pub id: String,
    pub path: Rc<str>,
    /// The component, as last seen.
    pub script: RefCell<LuaScript>,
    /// Its `self`.
    pub table: RefCell<Option<Table>>,
    pub stage: Cell<Stage>,
    /// As of [`Instances::revision`].
    pub is_active: Cell<bool>,
    pub subscriptions: RefCell<BTreeSet<u64>>,
}

impl Instance {
    pub fn new(entity: Entity, id: String, script: LuaScript) -> Self {
        Self {
            entity,
            id,
            path: folder::script_path(&script.module).as_deref().unwrap_or(&script.module).into(),
            script: script.into(),
            table: None.into(),
            stage: Stage::Created.into(),
            is_active: true.into(),
            subscriptions: Default::default(),
        }
    }

    pub fn table(&self) -> Option<Table> {
        self.table.borrow().clone()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.stage.get(), Stage::Failed | Stage::Gone)
    }

    /// Frees what it holds, though others may still refer to it.
    pub fn forget_table(&self) {
        self.table.take().map(|table| table.clear());
    }
}

#[derive(Default)]
pub struct Instances {
    /// Oldest first. Those that are gone stay until the next [`Host::catch_up`].
    pub list: Vec<Rc<Instance>>,
    pub by_entity: FxHashMap<Entity, Rc<Instance>>,
    /// The scene's, when the list last matched it.
    pub revision: Option<u64>,
    pub any_unstarted: bool,
}

impl Instances {
    pub fn add(&mut self, instance: Instance) -> Rc<Instance> {
        let instance = Rc::new(instance);
        self.any_unstarted |= instance.stage.get() == Stage::Created;
        self.list.push(instance.clone());
        self.by_entity.insert(instance.entity, instance.clone());
        instance
    }
}

impl Host {
    pub fn instance(&self, entity: Entity) -> Option<Rc<Instance>> {
        self.instances.borrow().by_entity.get(&entity).cloned()
    }

    /// Whether its hooks and handlers are called.
    pub fn is_live(&self, instance: &Instance) -> bool {
        let scene = self.scene();
        let is_current = self.instances.borrow().revision == Some(scene.revision());
        matches!(instance.stage.get(), Stage::Created | Stage::Started)
            && if is_current { instance.is_active.get() } else { scene.is_active_in_hierarchy(instance.entity) }
    }

    /// Follows the changes of the scene's entities and `LuaScript`s, and starts the new scripts.
    pub fn catch_up(&self, lua: &Lua) {
        self.budget.renew();
        let revision = Some(self.scene().revision());
        if self.instances.borrow().revision != revision {
            let known = self.instances.borrow().list.clone();
            known.iter().for_each(|instance| self.follow(lua, instance));
            self.instances.borrow_mut().list.retain(|instance| instance.stage.get() != Stage::Gone);
            let newcomers = self.newcomers();
            self.instances.borrow_mut().revision = revision;
            newcomers.into_iter().for_each(|entity| self.create(lua, entity));
        }
        if std::mem::take(&mut self.instances.borrow_mut().any_unstarted) {
            self.start_created(lua);
        }
    }

    fn follow(&self, lua: &Lua, instance: &Rc<Instance>) {
        let scene = self.scene();
        instance.is_active.set(scene.is_active_in_hierarchy(instance.entity));
        let changed = match scene.get::<LuaScript>(instance.entity) {
            Some(script) if *script == *instance.script.borrow() => return,
            script => script.map(|script| LuaScript::clone(&script)),
        };
        drop(scene);
        let Some(script) = changed.filter(|script| script.module == instance.script.borrow().module) else {
            return self.destroy(lua, instance);
        };
        let former = instance.script.replace(script.clone()).properties;
        let mut edited = script.properties.iter().filter(|&(name, value)| former.get(name) != Some(value));
        let Some(table) = instance.table() else { return };
        if let Err(error) = edited.try_for_each(|(name, value)| table.raw_set(name.as_str(), json::to_lua(lua, value)?))
        {
            self.fail(lua, Some(instance), self.explain(&error));
        }
    }

    /// The active entities whose scripts have no instance, oldest first.
    fn newcomers(&self) -> Vec<Entity> {
        let (scene, instances) = (self.scene(), self.instances.borrow());
        let mut scripted = scene.query::<(Entity, &Tracked<LuaScript>)>();
        let scripted = scripted.iter().map(|(entity, _)| entity);
        let mut found: Vec<_> = scripted
            .filter(|&entity| !instances.by_entity.contains_key(&entity) && scene.is_active_in_hierarchy(entity))
            .collect();
        found.sort_by_cached_key(|&entity| scene.creation_order(entity));
        found
    }

    /// Runs an entity's script and its `on_create`, if it has one that is due.
    pub fn create(&self, lua: &Lua, entity: Entity) {
        let scene = self.scene();
        let is_due = scene.is_active_in_hierarchy(entity) && self.instance(entity).is_none();
        let Some(script) = scene.get::<LuaScript>(entity).filter(|_| is_due).map(|script| LuaScript::clone(&script))
        else {
            return;
        };
        let path = folder::script_path(&script.module);
        let instance = self.instances.borrow_mut().add(Instance::new(entity, id_of(&scene, entity), script));
        drop(scene);
        let build = || self.build(lua, &instance, &*self.load(lua, &path?)?);
        match self.run_as(Some(&instance), build) {
            Ok(table) => {
                instance.table.replace(Some(table));
                self.call_hook(lua, &instance, "on_create", ());
            }
            Err(error) => self.fail(lua, Some(&instance), error),
        }
    }

    /// Runs the file anew, so that the instance has its own table and its own locals.
    pub fn build(&self, lua: &Lua, instance: &Instance, loaded: &Loaded) -> Result<Table, ScriptError> {
        let table = match self.attempt(lua, &loaded.chunk, ())? {
            Value::Table(table) => table,
            other => {
                let message = format!("a script must return a table, but this one returns {}", other.type_name());
                return Err(ScriptError::in_file(&instance.path, message));
            }
        };
        self.personalize(lua, instance, table).map_err(|error| self.explain(&error))
    }

    fn personalize(&self, lua: &Lua, instance: &Instance, mut table: Table) -> mlua::Result<Table> {
        let is_module = self.modules.borrow().required.values().any(|module| module.as_table() == Some(&table));
        if is_module || table.is_readonly() || table.raw_get::<Value>("entity_id")?.is_string() {
            let copy = lua.create_table()?;
            table.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
            copy.set_metatable(table.metatable())?;
            table = copy;
        }
        if let Value::Table(schema) = table.raw_get("property_schema")? {
            schema.for_each(|name: Value, property: Value| {
                let default = property.as_table().map_or(Ok(Value::Nil), |property| property.raw_get("default"))?;
                if default.is_nil() { Ok(()) } else { table.raw_set(name, default) }
            })?;
        }
        for (name, value) in &instance.script.borrow().properties {
            table.raw_set(name.as_str(), json::to_lua(lua, value)?)?;
        }
        ["id", "entity_id"].into_iter().try_for_each(|name| table.raw_set(name, instance.id.as_str()))?;
        Ok(table)
    }

    fn start_created(&self, lua: &Lua) {
        let is_created = |instance: &&Rc<Instance>| instance.stage.get() == Stage::Created;
        let waiting: Vec<_> = self.instances.borrow().list.iter().filter(is_created).cloned().collect();
        for instance in waiting.iter().filter(is_created) {
            if self.is_live(instance) {
                instance.stage.set(Stage::Started);
                self.call_hook(lua, instance, "on_start", ());
            } else {
                self.instances.borrow_mut().any_unstarted = true;
            }
        }
    }

    /// Calls one hook of every started script.
    pub fn update(&self, lua: &Lua, hook: &LuaString, dt: f64) {
        let count = self.instances.borrow().list.len();
        for index in 0..count {
            let instance = self.instances.borrow().list[index].clone();
            if instance.stage.get() == Stage::Started && self.is_live(&instance) {
                self.call_hook(lua, &instance, hook, dt);
            }
        }
    }

    fn call_hook(&self, lua: &Lua, instance: &Rc<Instance>, name: impl mlua::IntoLua, arguments: impl IntoLuaMulti) {
        let Some(table) = instance.table() else { return };
        match table.get::<Option<mlua::Function>>(name) {
            Ok(None) => {}
            Ok(Some(hook)) => _ = self.run::<()>(lua, Some(instance), &hook, (table, arguments)),
            Err(mlua::Error::FromLuaConversionError { from, .. }) => {
                let message = format!("a hook must be a function, but one is of type {from}");
                self.fail(lua, Some(instance), ScriptError::in_file(&instance.path, message));
            }
            Err(error) => self.fail(lua, Some(instance), self.explain(&error)),
        }
    }

    pub fn destroy(&self, lua: &Lua, instance: &Rc<Instance>) {
        match instance.stage.get() {
            Stage::Ending | Stage::Gone => return,
            Stage::Failed => {}
            Stage::Created | Stage::Started => {
                instance.stage.set(Stage::Ending);
                self.call_hook(lua, instance, "on_destroy", ());
            }
        }
        self.halt(instance);
        instance.stage.set(Stage::Gone);
        instance.table.take();
        self.instances.borrow_mut().by_entity.remove(&instance.entity);
    }

    /// Ends its subscriptions, and calls no more of its hooks.
    pub fn halt(&self, instance: &Instance) {
        if instance.stage.get() != Stage::Gone {
            instance.stage.set(Stage::Failed);
        }
        instance.subscriptions.take().into_iter().for_each(|id| _ = self.subscriptions.borrow_mut().remove(id));
    }
}
