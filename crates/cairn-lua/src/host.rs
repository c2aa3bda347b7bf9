//! What the scripts of one scene share, and the guarded call through which all of their code runs.

use crate::api::{self, Constructors};
use crate::budget::Budget;
use crate::error::split_line;
use crate::instances::{Instance, Instances};
use crate::modules::Modules;
use crate::random::Random;
use crate::sandbox::Sandbox;
use crate::subscriptions::Subscriptions;
use crate::{Limits, ScriptError};
use cairn_scene::{Context, Level, Message, Scene};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Table, Value};
use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How deeply hooks, handlers and modules may run within each other.
const MOST_NESTING: u32 = 32;

/// A file and a line.
type Place = (String, u32);

pub struct Host {
    /// The app's, for as long as a hook of the system runs.
    pub context: Rc<RefCell<Context>>,
    pub sandbox: Sandbox,
    pub budget: Budget,
    pub random: Random,
    /// `cairn.*` and `demi.*`.
    pub engine_modules: RefCell<BTreeMap<String, Table>>,
    pub constructors: Constructors,
    pub ids: RefCell<api::KnownIds>,
    pub modules: RefCell<Modules>,
    pub instances: RefCell<Instances>,
    pub subscriptions: RefCell<Subscriptions>,
    pub contacts: RefCell<api::StepContacts>,
    /// How many ids have been made up for spawned entities.
    pub spawn_count: Cell<u64>,
    /// Whose code is running.
    pub current: RefCell<Option<Rc<Instance>>>,
    nesting: Cell<u32>,
    /// An error handler that notes where the error was raised. Running out of memory leaves no other trace of that.
    locate: Function,
    located: Rc<Cell<Option<Place>>>,
}

impl Host {
    pub fn new(context: Rc<RefCell<Context>>, limits: Limits, seed: u64) -> mlua::Result<(Lua, Rc<Self>)> {
        let (lua, sandbox) = Sandbox::new()?;
        let located = Rc::<Cell<Option<Place>>>::default();
        let slot = located.clone();
        let locate = lua.create_function(move |lua, error: Value| {
            slot.set(innermost_place(lua));
            Ok(error)
        })?;
        let host = Rc::new(Self {
            context,
            sandbox,
            budget: Budget::new(limits),
            random: Random(seed.into()),
            engine_modules: Default::default(),
            constructors: Default::default(),
            ids: Default::default(),
            modules: Default::default(),
            instances: Default::default(),
            subscriptions: Default::default(),
            contacts: Default::default(),
            spawn_count: Default::default(),
            current: Default::default(),
            nesting: Default::default(),
            locate,
            located,
        });
        host.install_globals(&lua)?;
        api::install(&lua, &host)?;
        host.sandbox.seal(&lua)?;
        host.budget.limit_memory(&lua)?;
        let watcher = host.clone();
        lua.set_interrupt(move |lua| watcher.budget.interrupt(lua));
        Ok((lua, host))
    }

    fn install_globals(self: &Rc<Self>, lua: &Lua) -> mlua::Result<()> {
        let (library, math) = (&self.sandbox.library, self.sandbox.library.raw_get::<Table>("math")?);
        let host = self.clone();
        library.raw_set("print", lua.create_function(move |_, values| host.print(values))?)?;
        let host = self.clone();
        library.raw_set("require", lua.create_function(move |lua, name: String| host.require(lua, &name))?)?;
        let host = self.clone();
        math.raw_set("random", lua.create_function(move |_, (first, second)| host.random.draw(first, second))?)?;
        let host = self.clone();
        let seed = move |_: &Lua, seed: Option<f64>| {
            host.random.0.set(seed.unwrap_or_default() as i64 as u64);
            Ok(())
        };
        math.raw_set("randomseed", lua.create_function(seed)?)
    }

    /// No script may run while this is held.
    #[inline]
    pub fn scene(&self) -> RefMut<'_, Scene> {
        RefMut::map(self.context.borrow_mut(), Context::scene_mut)
    }

    pub fn log(&self, level: Level, text: String) {
        self.budget.charge(200 + text.len() as u64);
        self.context.borrow_mut().log.push(Message { level, text });
    }

    pub fn print(&self, values: MultiValue) -> mlua::Result<()> {
        let mut words = Vec::new();
        for value in values {
            words.push(value.as_string().map_or_else(|| value.to_string(), |text| Ok(text.to_string_lossy()))?);
        }
        self.log(Level::Info, words.join("\t"));
        Ok(())
    }

    /// Runs a script's function for an instance, or for none. If it fails, that is logged and the instance stops.
    pub fn run<R: FromLuaMulti>(
        &self,
        lua: &Lua,
        owner: Option<&Rc<Instance>>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Option<R> {
        self.run_as(owner, || self.attempt(lua, function, arguments)).map_err(|error| self.fail(lua, owner, error)).ok()
    }

    /// Does work with a budget of its own. What it subscribes to belongs to `owner`.
    pub fn run_as<T, E>(&self, owner: Option<&Rc<Instance>>, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let outer = self.current.replace(owner.cloned());
        let outcome = self.budget.separately(work);
        self.current.replace(outer);
        if self.nesting.get() == 0 {
            self.budget.renew();
        }
        outcome
    }

    pub fn attempt<R: FromLuaMulti>(
        &self,
        lua: &Lua,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<R, ScriptError> {
        if self.nesting.get() == MOST_NESTING {
            self.located.set(innermost_place(lua));
            return Err(self.explain(&mlua::Error::runtime("hooks, handlers and modules nest more than 32 deep")));
        }
        self.nesting.set(self.nesting.get() + 1);
        let outcome = self.sandbox.xpcall.call::<(bool, Value, MultiValue)>((function, &self.locate, arguments));
        self.nesting.set(self.nesting.get() - 1);
        let error = match outcome {
            Ok((true, first, mut rest)) => {
                if size_of::<R>() != 0 {
                    rest.push_front(first);
                }
                return R::from_lua_multi(rest, lua).map_err(|error| self.explain(&error));
            }
            Ok((_, Value::Error(error), _)) => *error,
            Ok((_, Value::String(text), _)) => mlua::Error::runtime(text.to_string_lossy()),
            Ok((_, other, _)) => mlua::Error::runtime(other.to_string().unwrap_or_else(|_| other.type_name().into())),
            Err(error) => error,
        };
        Err(self.explain(&error))
    }

    /// An error with the place where it was raised.
    #[cold]
    pub fn explain(&self, error: &mlua::Error) -> ScriptError {
        let place = self.located.take();
        let message = match error {
            mlua::Error::CallbackError { cause, .. } => {
                self.located.set(place);
                return self.explain(cause);
            }
            mlua::Error::RuntimeError(message) | mlua::Error::MemoryError(message) => message.clone(),
            other => match other.downcast_ref::<ScriptError>() {
                Some(error) => return error.clone(),
                None => other.to_string(),
            },
        };
        let mut message = message.split("\nstack traceback:").next().unwrap_or_default();
        let (mut file, mut line) = place.map_or((String::new(), None), |(file, line)| (file, Some(line)));
        // Luau puts a place in front, and `error` can choose which.
        while let Some((named, (number, rest))) = message.split_once(':').and_then(|(a, b)| Some((a, split_line(b)?))) {
            if self.modules.borrow().has_file(named) {
                (file, line) = (named.into(), Some(number));
            } else if named != "cairn" {
                break;
            }
            message = rest;
        }
        ScriptError { file, line, entity: None, message: message.chars().take(1000).collect() }
    }

    #[cold]
    pub fn fail(&self, lua: &Lua, owner: Option<&Rc<Instance>>, mut error: ScriptError) {
        let is_memory = error.message == "not enough memory";
        if is_memory {
            error.message += &format!(": the limit is {} MiB", self.budget.memory_limit() >> 20);
        }
        if error.file.is_empty() {
            error.file = owner.map_or("Lua", |instance| &instance.path).into();
        }
        if let Some(instance) = owner {
            error = error.of_entity(&instance.id);
            self.halt(instance);
        }
        self.log(Level::Error, error.to_string());
        if is_memory {
            owner.inspect(|instance| instance.forget_table());
            _ = self.budget.recover_memory(lua);
        }
        if self.nesting.get() == 0 {
            self.budget.renew();
        }
    }
}

/// Where the innermost function of a script is.
pub fn innermost_place(lua: &Lua) -> Option<Place> {
    let place = |frame: &mlua::debug::Debug| {
        Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()? as u32))
    };
    (0..).map_while(|level| lua.inspect_stack(level, place)).flatten().next()
}
