//! Runs the frames of a game: its scenes, with the systems that act on them.

mod closures;
mod context;
mod frame;
mod input;
mod scenes;
mod snapshot;
mod system;

pub use closures::Subscription;
pub use context::{Context, Level, Message};
pub use input::Input;
pub use scenes::{SceneId, Scenes};
pub use snapshot::AppSnapshot;
pub use system::{PhysicsModule, System, SystemState};

use crate::{Error, Scene, Transform};
use hecs::Entity;
use scenes::Place;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// Runs each frame in one order: for each step the fixed hooks, the simulation and the events, and then the frame hooks.
///
/// ```
/// use cairn_scene::*;
/// use cairn_sim::D2;
///
/// let mut scene = Scene::new();
/// let drone = scene.spawn();
/// scene.insert(drone, Rigidbody2D { mass: 2.0, ..Default::default() })?;
/// scene.insert(drone, Collider2D::new(ColliderShape::ball(0.2)))?;
///
/// let mut app = App::new(scene);
/// app.on_fixed_update(move |game| game.scene_mut().apply_force::<D2>(drone, [0.0, 2.0 * 9.81]));
/// assert_eq!(app.frame(0.05)?, 3);
/// assert!(app.scene().drawn_pose(drone).unwrap().position.y.abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
pub struct App {
    context: Context,
    systems: Vec<Slot>,
    /// How many changes of the input the frame hooks have seen.
    input_seen: u64,
    /// Set while it plays.
    authored: Option<Authored>,
    /// The scenes of this frame, each with its number of steps.
    running: Vec<(SceneId, u32)>,
    /// Room for the targets of proxies.
    proxies: Vec<(Entity, Transform)>,
}

/// The scenes as they were before play.
struct Authored {
    kept: Vec<(Place, Arc<Scene>)>,
    added: u64,
}

struct Slot {
    system: Box<dyn System>,
    enabled: bool,
    started: Vec<SceneId>,
}

impl App {
    /// An app with a [`PhysicsModule`], and one scene that is named `main`.
    pub fn new(scene: Scene) -> Self {
        let mut app = Self {
            context: Context::default(),
            systems: Vec::new(),
            input_seen: 0,
            authored: None,
            running: Vec::new(),
            proxies: Vec::new(),
        };
        app.context.scenes.add("main", scene).expect("it is the first");
        app.add_system(closures::Closures::default());
        app.add_system(PhysicsModule::default());
        app
    }

    /// The oldest scene.
    pub fn scene(&self) -> &Scene {
        self.context.scene()
    }

    /// The oldest scene, to change.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.context.scene_mut()
    }

    /// The scenes, the input and the log.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The scenes, the input and the log, to change.
    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.context
    }

    /// Adds a system. Each hook runs the systems in the order in which they were added.
    pub fn add_system(&mut self, system: impl System) {
        self.systems.push(Slot { system: Box::new(system), enabled: true, started: Vec::new() });
    }

    /// The first system of a type.
    pub fn system<S: System>(&self) -> Option<&S> {
        (&*self.systems[self.place_of::<S>()?].system as &dyn Any).downcast_ref()
    }

    /// The first system of a type, to change.
    pub fn system_mut<S: System>(&mut self) -> Option<&mut S> {
        self.system_and_context().map(|(system, _)| system)
    }

    /// The first system of a type, with the context that its own methods may need.
    pub fn system_and_context<S: System>(&mut self) -> Option<(&mut S, &mut Context)> {
        let place = self.place_of::<S>()?;
        Some(((&mut *self.systems[place].system as &mut dyn Any).downcast_mut()?, &mut self.context))
    }

    /// Has the first system of a type run its hooks or not. Says whether there is one.
    pub fn set_enabled<S: System>(&mut self, enabled: bool) -> bool {
        self.place_of::<S>().map(|place| self.systems[place].enabled = enabled).is_some()
    }

    /// Stops the first system of a type, and takes it out.
    pub fn remove_system<S: System>(&mut self) -> Option<S> {
        let mut slot = self.systems.remove(self.place_of::<S>()?);
        slot.stop(&mut self.context, |_| true);
        (slot.system as Box<dyn Any>).downcast().ok().map(|system| *system)
    }

    /// Has every scene [`play`](Scene::play), and starts the systems afresh. An app can run frames without this, and
    /// then has nothing to return to.
    pub fn play(&mut self) -> Result<(), Error> {
        if self.authored.is_none() {
            self.stop_systems()?;
            let scenes = &mut self.context.scenes;
            let kept = scenes.all.iter_mut().filter_map(|(place, scene)| {
                scene.play();
                Some((place.clone(), scene.authored.clone()?))
            });
            self.authored = Some(Authored { kept: kept.collect(), added: scenes.added });
        }
        self.start()
    }

    /// Stops the systems, and returns to the scenes as they were before [`App::play`], with no key held.
    pub fn stop(&mut self) -> Result<(), Error> {
        let outcome = self.stop_systems();
        if let Some(Authored { kept, added }) = self.authored.take() {
            self.context.scenes.all.iter_mut().for_each(|(_, scene)| scene.authored = None);
            let all =
                kept.into_iter().map(|(place, scene)| (Place { input_seen: 0, ..place }, Arc::unwrap_or_clone(scene)));
            self.replace_scenes(Scenes { all: all.collect(), added });
            (self.context.input, self.input_seen) = Default::default();
        }
        outcome
    }

    /// Whether it is between [`App::play`] and [`App::stop`].
    pub fn is_playing(&self) -> bool {
        self.authored.is_some()
    }

    fn stop_systems(&mut self) -> Result<(), Error> {
        self.systems.iter_mut().for_each(|slot| slot.stop(&mut self.context, |_| true));
        self.finish()
    }

    /// A scene that is among both keeps what is no part of its state.
    fn replace_scenes(&mut self, mut scenes: Scenes) {
        for (place, scene) in &mut scenes.all {
            if let Some(own) = self.context.scenes.get_mut(place.id) {
                own.become_like(std::mem::take(scene));
                std::mem::swap(own, scene);
            }
        }
        self.context.scenes = scenes;
    }

    fn place_of<S: System>(&self) -> Option<usize> {
        self.systems.iter().position(|slot| (&*slot.system as &dyn Any).is::<S>())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("App").field("context", &self.context).finish_non_exhaustive()
    }
}
