//! Stepping a scene, and reaching its bodies by entity.

use crate::{Error, Scene};
use cairn_components::{BodyState, BrokenJoint, Contact, Dimension, Hit, PhysicsSettings, Problem};
use cairn_sim::{Body, BodyId, Executor, Hooks, JointState, World};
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

    /// Applies changed components to the worlds now. A step does this by itself.
    ///
    /// It stops at the first body or joint that cannot be built. That one stays out of the simulation until it is
    /// changed again, and the next call carries on with the rest.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.physics.sync(&self.store).map_err(|problem| self.refusal(problem))
    }

    /// Does [`Scene::sync`], then looks over every entity for the mistakes that a scene file is refused for, such as a
    /// moving body without a shape.
    pub fn validate(&mut self) -> Result<(), Error> {
        self.sync()?;
        let validate = |entity| self.physics.validate(&self.store, entity);
        self.entities().into_iter().try_for_each(validate).map_err(|problem| self.refusal(problem))
    }

    /// Runs one fixed step: components to bodies, simulation, then moved bodies to transforms.
    ///
    /// If [`Scene::sync`] fails, no time passes.
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_with(&Executor::default())
    }

    /// Runs one fixed step on the threads and instruction set of an executor. They do not change the result.
    pub fn step_with(&mut self, executor: &Executor) -> Result<(), Error> {
        self.physics.step(&mut self.store, executor).map_err(|problem| self.refusal(problem))
    }

    /// Runs one fixed step, and asks the game about the contacts of one dimension. The user data that the hooks see are
    /// the bits of entities.
    pub fn step_with_hooks<D: Dimension>(&mut self, executor: &Executor, hooks: &Hooks<D>) -> Result<(), Error> {
        self.physics.step_with_hooks(&mut self.store, executor, hooks).map_err(|problem| self.refusal(problem))
    }

    /// Runs the whole steps that fit into a frame's time, as [`World::advance`] does, and returns their number.
    pub fn advance(&mut self, frame_time: f32) -> Result<u32, Error> {
        self.sync()?;
        self.physics.advance(&mut self.store, frame_time, &Executor::default()).map_err(Error::Settings)
    }

    /// Where to draw an entity's body after [`Scene::advance`], in world space. See [`World::drawn_pose`].
    pub fn drawn_pose<D: Dimension>(&self, entity: Entity) -> Option<(D::Point, D::Rotation)> {
        self.world::<D>().drawn_pose(self.body::<D>(entity)?.id())
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.physics.step_count()
    }

    /// The enters, stays and exits of the last step or frame, those of 2D first.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<Entity>> {
        self.physics.contacts()
    }

    /// The hits of the last step or frame, those of 2D first.
    pub fn hits(&self) -> impl Iterator<Item = Hit<Entity>> {
        self.physics.hits()
    }

    /// The joints that broke in the last step or frame, those of 2D first.
    pub fn joints_broken(&self) -> impl Iterator<Item = BrokenJoint<Entity>> {
        self.physics.joints_broken()
    }

    /// The position, speed and load of an entity's joint, as of the last step or sync. A broken or inactive one has none.
    pub fn joint_state<D: Dimension>(&self, entity: Entity) -> Option<JointState<D>> {
        self.physics.joint_state(entity)
    }

    /// An entity's water in [`Scene::world`], which reads its surface. `None` until the next step or sync.
    pub fn water<D: Dimension>(&self, entity: Entity) -> Option<cairn_sim::WaterId> {
        self.physics.water::<D>(entity)
    }

    /// A hash of every body's pose and velocity, the same on every platform.
    pub fn state_hash(&self) -> u64 {
        self.physics.state_hash()
    }

    /// The world of a dimension, as of the last step or sync. The user data of its bodies and shapes are the bits of
    /// their entities.
    pub fn world<D: Dimension>(&self) -> &World<D> {
        self.physics.world()
    }

    /// An entity's body, as of the last step or sync. An inactive entity has none.
    pub fn body<D: Dimension>(&self, entity: Entity) -> Option<&Body<D>> {
        self.physics.body(entity)
    }

    /// The pose and velocity of an entity with a rigidbody, active or not, as of the last step or sync.
    pub fn body_state<D: Dimension>(&self, entity: Entity) -> Option<BodyState<D>> {
        self.physics.body_state(&self.store, entity)
    }

    /// Sets the velocity of an entity's body.
    pub fn set_velocity<D: Dimension>(&mut self, entity: Entity, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        self.drive::<D>(entity, |world, body| world.set_velocity(body, velocity))
    }

    /// Sets the spin of an entity's body.
    pub fn set_angular_velocity<D: Dimension>(&mut self, entity: Entity, spin: D::Spin) -> Result<(), Error> {
        self.drive::<D>(entity, |world, body| world.set_angular_velocity(body, spin))
    }

    /// Pushes an entity's body at its centre of mass.
    pub fn apply_impulse<D: Dimension>(&mut self, entity: Entity, impulse: impl Into<D::Vector>) -> Result<(), Error> {
        self.drive::<D>(entity, |world, body| world.apply_impulse(body, impulse))
    }

    fn drive<D: Dimension>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<(), cairn_sim::Error>,
    ) -> Result<(), Error> {
        self.require(entity)?;
        self.physics.drive(&self.store, entity, call).map_err(|problem| self.refusal(problem))
    }

    fn refusal(&self, problem: Problem<Entity>) -> Error {
        self.invalid(problem.entity, problem.fault)
    }
}
