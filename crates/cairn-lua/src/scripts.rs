//! The system that runs scripts.

use crate::host::Host;
use crate::source::Program;
use crate::state::Saved;
use crate::{Limits, ScriptError, folder};
use cairn_scene::{Context, Error, LuaScript, Scene, SceneId, System, SystemState, Tracked};
use mlua::{Lua, LuaString};
use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

/// Runs the [`LuaScript`]s of an [`App`](cairn_scene::App)'s scenes. Each scene that has any gets its own Lua state.
///
/// What scripts print, and each error, goes to the app's [log](Context::log). An error stops only that script.
#[derive(Default)]
pub struct Scripts {
    limits: Limits,
    seed: u64,
    /// Holds the app's context while scripts run, since their functions cannot borrow it.
    context: Rc<RefCell<Context>>,
    runtimes: BTreeMap<SceneId, Runtime>,
    /// The revision at which each other scene was seen to have no script.
    unscripted: BTreeMap<SceneId, u64>,
}

struct Runtime {
    host: Rc<Host>,
    fixed_hook: LuaString,
    frame_hook: LuaString,
    /// Whether it is the scripts who have asked for stay events.
    has_stays: bool,
    lua: Lua,
}

impl Scripts {
    /// With the default limits, and 0 as the seed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how much work and memory scripts may use.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets what `math.random` starts from in each scene.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reads a changed file anew in each scene that uses it. Call it between frames, with the context from
    /// [`App::system_and_context`](cairn_scene::App::system_and_context).
    ///
    /// Each instance of the script, or the table of a module, keeps its data and gets the new functions. Handlers keep
    /// their old code, but reach the new through `self`. Scripts that an error had stopped start over.
    ///
    /// # Errors
    /// If the new version cannot be read, compiled or run. The old one then goes on.
    pub fn reload(&mut self, context: &mut Context, module: &str) -> Result<(), ScriptError> {
        let path = folder::script_path(module)?;
        self.for_each_runtime(context, |runtime| runtime.host.reload(&runtime.lua, &path)).map(drop)
    }

    /// The scripts and modules that a scene has loaded or failed to load, as [`Scripts::reload`] takes them.
    pub fn files(&self, scene: SceneId) -> Vec<String> {
        self.runtimes.get(&scene).into_iter().flat_map(|runtime| runtime.host.modules.borrow().files()).collect()
    }

    fn new_runtime(&self) -> mlua::Result<Runtime> {
        let (lua, host) = Host::new(self.context.clone(), self.limits, self.seed)?;
        let (fixed_hook, frame_hook) = (lua.create_string("on_fixed_update")?, lua.create_string("on_update")?);
        Ok(Runtime { host, fixed_hook, frame_hook, has_stays: false, lua })
    }

    /// Lends the context to the current scene's scripts, if it has any.
    fn lend<T>(&mut self, context: &mut Context, work: impl FnOnce(&mut Runtime) -> T) -> Option<T> {
        let runtime = self.runtimes.get_mut(&context.scene_id())?;
        let was_confined = context.scene_mut().confine_files(true);
        std::mem::swap(context, &mut self.context.borrow_mut());
        let outcome = work(runtime);
        std::mem::swap(context, &mut self.context.borrow_mut());
        context.scene_mut().confine_files(was_confined);
        if runtime.host.wants_stays() != runtime.has_stays {
            runtime.has_stays = !runtime.has_stays;
            context.scene_mut().set_stay_events(runtime.has_stays);
        }
        Some(outcome)
    }

    fn for_each_runtime<T, E>(
        &mut self,
        context: &mut Context,
        mut work: impl FnMut(&mut Runtime) -> Result<T, E>,
    ) -> Result<Vec<(SceneId, T)>, E> {
        let ids: Vec<_> = self.runtimes.keys().copied().collect();
        let visit =
            |id| Some(context.with_scene(id, |context| self.lend(context, &mut work))??.map(|value| (id, value)));
        ids.into_iter().filter_map(visit).collect()
    }

    /// Does a hook's work, with the scripts that come and go before it and in it.
    fn run(&mut self, context: &mut Context, work: impl FnOnce(&Runtime)) {
        let (id, scene) = (context.scene_id(), context.scene());
        if !self.runtimes.contains_key(&id) {
            let is_known = self.unscripted.insert(id, scene.revision()) == Some(scene.revision());
            if is_known || scene.query::<&Tracked<LuaScript>>().iter().next().is_none() {
                return;
            }
            match self.new_runtime() {
                Ok(runtime) => _ = self.runtimes.insert(id, runtime),
                Err(error) => return context.fail(refusal(error)),
            }
        }
        self.lend(context, |runtime| {
            runtime.host.catch_up(&runtime.lua);
            work(runtime);
        });
    }
}

impl fmt::Debug for Scripts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Scripts")
            .field("limits", &self.limits)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

fn refusal(reason: impl ToString) -> Error {
    Error::Refused(reason.to_string())
}

impl System for Scripts {
    fn start(&mut self, context: &mut Context) {
        self.run(context, |_| {});
    }

    fn fixed_update(&mut self, context: &mut Context) {
        let dt = context.dt().into();
        self.run(context, |runtime| {
            runtime.host.update(&runtime.lua, &runtime.fixed_hook, dt);
            // What these hooks spawned subscribes in time for the step.
            runtime.host.catch_up(&runtime.lua);
        });
    }

    fn after_step(&mut self, context: &mut Context) {
        self.run(context, |Runtime { host, lua, .. }| {
            host.contacts.borrow_mut().note(&host.scene());
            host.deliver_step_events(lua);
        });
    }

    fn update(&mut self, context: &mut Context) {
        let dt = context.dt().into();
        self.run(context, |runtime| runtime.host.update(&runtime.lua, &runtime.frame_hook, dt));
    }

    fn stop(&mut self, context: &mut Context) {
        self.lend(context, |Runtime { host, lua, .. }| {
            let instances = host.instances.borrow().list.clone();
            instances.iter().for_each(|instance| host.destroy(lua, instance));
            host.subscriptions.take();
        });
        self.runtimes.remove(&context.scene_id());
        self.unscripted.remove(&context.scene_id());
    }

    fn snapshot(&mut self, context: &mut Context) -> Result<Option<Box<dyn SystemState>>, Error> {
        let scenes = self.for_each_runtime(context, |runtime| runtime.host.save(&runtime.lua)).map_err(refusal)?;
        Ok(Some(Box::new(State(scenes))))
    }

    fn restore(&mut self, _: &mut Context, state: &dyn SystemState) -> Result<(), Error> {
        let State(scenes) = (state as &dyn Any)
            .downcast_ref()
            .ok_or_else(|| refusal("the snapshot is of an app with other systems"))?;
        let rebuild = |(id, saved): &(SceneId, Saved)| {
            let runtime = self.new_runtime().map_err(refusal)?;
            runtime.host.restore(&runtime.lua, saved).map_err(|error| refusal(runtime.host.explain(&error).message))?;
            Ok((*id, Runtime { has_stays: runtime.host.wants_stays(), ..runtime }))
        };
        self.runtimes = scenes.iter().map(rebuild).collect::<Result<_, Error>>()?;
        self.unscripted.clear();
        Ok(())
    }

    fn read_state(&self, bytes: &[u8]) -> Result<Box<dyn SystemState>, Error> {
        let scenes = postcard::from_bytes(bytes).map_err(|_| refusal("the saved state of the scripts is damaged"))?;
        Ok(Box::new(State(scenes)))
    }
}

struct State(Vec<(SceneId, Saved)>);

impl SystemState for State {
    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_allocvec(&self.0).map_err(refusal)
    }
}

/// Compiles the script of each entity, and runs none. Each file that is missing or broken gives one error.
pub fn check(scene: &Scene) -> Vec<ScriptError> {
    let mut seen = BTreeSet::new();
    let check = |entity| {
        let script = scene.get::<LuaScript>(entity).filter(|script| seen.insert(script.module.clone()))?;
        let compile = |path: String| Program::compile(&path, folder::read(scene.folder(), &path)?);
        let error = folder::script_path(&script.module).and_then(compile).err()?;
        Some(error.of_entity(&crate::api::id_of(scene, entity)))
    };
    scene.entities().into_iter().filter_map(check).collect()
}
