//! A scene's settings, steps and events.

use crate::{Error, Events, Scene};
use cairn_components::{Contact, Dimension, DimensionVisitor, PhysicsSettings, Problem, Rigidbody, for_each_dimension};
use cairn_sim::{Executor, FrameClock, Hooks, World};
use hecs::Entity;

impl Scene {
    /// Gravity, units, the fixed step, sleep and layers.
    pub fn settings(&self) -> &PhysicsSettings {
        self.physics.settings()
    }

    /// Changes the settings from the next step on.
    pub fn set_settings(&mut self, settings: PhysicsSettings) -> Result<(), Error> {
        self.physics.set_settings(settings).map_err(Error::Settings)
    }

    /// Applies changed components to the worlds now. Steps, queries and calls on bodies do this by themselves.
    ///
    /// A body or joint that cannot be built stays out of the simulation until it is changed again. Each call, or step,
    /// reports one of those.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.physics.sync(&self.store).map_err(|problem| self.refusal(problem))
    }

    /// The first of [`Scene::problems`].
    pub fn validate(&mut self) -> Result<(), Error> {
        self.problems().into_iter().next().map_or(Ok(()), Err)
    }

    /// All that [`Scene::sync`] has yet to report, and the other mistakes that a scene file is refused for, such as a
    /// moving body without a shape.
    pub fn problems(&mut self) -> Vec<Error> {
        let mut problems = self.physics.take_problems(&self.store);
        let unbuilt: rustc_hash::FxHashSet<_> = problems.iter().map(|problem| problem.entity).collect();
        let found = self.entities().into_iter().filter_map(|entity| self.physics.validate(&self.store, entity).err());
        problems.extend(found.filter(|problem| !unbuilt.contains(&problem.entity)));
        problems.into_iter().map(|problem| self.refusal(problem)).collect()
    }

    /// Runs one fixed step: components to bodies, simulation, then moved bodies to transforms. It is a frame of its own,
    /// unless one is due after [`Scene::begin_frame`].
    ///
    /// If [`Scene::sync`] fails, no time passes.
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_with(&Executor::default())
    }

    /// Runs one fixed step on the threads and instruction set of an executor. They do not change the result.
    pub fn step_with(&mut self, executor: &Executor) -> Result<(), Error> {
        self.forget_departed();
        self.physics.step(&mut self.store, executor).map_err(|problem| self.refusal(problem))
    }

    /// Runs one fixed step, and asks the game about the contacts of one dimension. The user data that the hooks see are
    /// the bits of entities.
    pub fn step_with_hooks<D: Dimension>(&mut self, executor: &Executor, hooks: &Hooks<D>) -> Result<(), Error> {
        self.forget_departed();
        self.physics.step_with_hooks(&mut self.store, executor, hooks).map_err(|problem| self.refusal(problem))
    }

    /// Runs the whole steps that fit into a frame's time, as [`World::advance`] does, and returns their number.
    pub fn advance(&mut self, frame_time: f32) -> Result<u32, Error> {
        self.sync()?;
        let steps = self.begin_frame(Some(frame_time))?;
        (0..steps).try_for_each(|_| self.step()).map(|()| steps)
    }

    /// Starts a frame for a game with a loop of its own, and returns how many times to call [`Scene::step`]: as often as
    /// fits into the frame's time, or without a time once. What is done before each of them is a fixed hook's work.
    pub fn begin_frame(&mut self, frame_time: Option<f32>) -> Result<u32, Error> {
        self.forget_departed();
        self.physics.begin_frame(&self.store, frame_time).map_err(Error::Settings)
    }

    /// While a scene is paused, its steps pass and simulate nothing.
    pub fn set_paused(&mut self, paused: bool) {
        self.physics.set_paused(paused);
    }

    /// See [`Scene::set_paused`].
    pub fn is_paused(&self) -> bool {
        self.physics.is_paused()
    }

    /// How many steps have been simulated.
    pub fn step_count(&self) -> u64 {
        self.physics.step_count()
    }

    /// The frame time that was dropped, and how far the frames have got into the next step.
    pub fn clock(&self) -> &FrameClock {
        self.physics.clock()
    }

    /// The events of the frame so far. They stay readable until the next one begins.
    pub fn events(&self) -> Events<'_> {
        self.physics.events()
    }

    /// The events of the frame's last step so far.
    pub fn step_events(&self) -> Events<'_> {
        self.physics.step_events()
    }

    /// Short for `events().contacts()`.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<Entity>> {
        self.events().contacts()
    }

    /// Asks for the stays of all shapes, or only of those that ask themselves. The motion is the same either way.
    pub fn set_stay_events(&mut self, all: bool) {
        self.physics.set_stay_events(all);
    }

    /// A hash of the worlds, the same on every platform. See [`World::state_hash`].
    pub fn state_hash(&self) -> u64 {
        self.physics.state_hash()
    }

    /// The world of a dimension, as of the last step or sync. The user data of its bodies and shapes are the bits of
    /// their entities.
    pub fn world<D: Dimension>(&self) -> &World<D> {
        self.physics.world()
    }

    /// Whether an entity has a rigidbody that sets `report_contacts`, or had one when it was removed.
    #[doc(hidden)] // For `cairn-lua`, whose events are all that the field affects.
    pub fn reports_contacts(&self, entity: Entity) -> bool {
        struct Asking<'a>(&'a Scene, Entity, bool);
        impl DimensionVisitor for Asking<'_> {
            fn visit<D: Dimension>(&mut self) {
                self.2 |= self.0.get::<Rigidbody<D>>(self.1).is_some_and(|body| body.report_contacts);
            }
        }
        if self.contains(entity) {
            for_each_dimension(Asking(self, entity, false)).2
        } else {
            self.departed.get(&entity).is_none_or(|departed| departed.reported_contacts)
        }
    }

    /// The exits of an entity come with the step after its removal, and are gone with the frame after that.
    fn forget_departed(&mut self) {
        if self.physics.steps_due() == 0 {
            let now = self.physics.step_count();
            self.departed.retain(|_, departed| departed.step >= now);
        }
    }

    pub(crate) fn refusal(&self, problem: Problem<Entity>) -> Error {
        self.invalid(problem.entity, problem.fault)
    }
}
