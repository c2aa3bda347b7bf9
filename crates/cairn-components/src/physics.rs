//! The worlds of all dimensions, behind one front.

use crate::sync::{AnySimulation, Simulation};
use crate::{BodyState, Change, Dimension, DimensionVisitor, Entities, Fault, PhysicsSettings, Problem};
use crate::{BrokenJoint, Contact, Hit};
use cairn_sim::{Body, BodyId, Error, Executor, Hooks, JointState, World};
use std::any::Any;

/// A world for each dimension of this build, kept in step with the components of an entity store.
///
/// It looks only at the entities that it is told of, and at the bodies that move.
pub struct Physics<E: Entities> {
    simulations: Vec<Box<dyn AnySimulation<E>>>,
    settings: PhysicsSettings,
    step_count: u64,
}

impl<E: Entities> Default for Physics<E> {
    fn default() -> Self {
        struct Register<E: Entities>(Vec<Box<dyn AnySimulation<E>>>);
        impl<E: Entities> DimensionVisitor for Register<E> {
            fn visit<D: Dimension>(&mut self) {
                self.0.push(Box::new(Simulation::<D, E>::default()));
            }
        }
        let Register(simulations) = crate::for_each_dimension(Register(Vec::new()));
        Self { simulations, settings: PhysicsSettings::default(), step_count: 0 }
    }
}

impl<E: Entities> Physics<E> {
    /// The settings in use.
    pub fn settings(&self) -> &PhysicsSettings {
        &self.settings
    }

    /// Changes the settings from the next step on.
    pub fn set_settings(&mut self, settings: PhysicsSettings) -> Result<(), Fault> {
        self.simulations.iter().try_for_each(|simulation| simulation.check_settings(&settings))?;
        self.simulations.iter_mut().try_for_each(|simulation| simulation.configure(&settings))?;
        self.settings = settings;
        Ok(())
    }

    /// Records a change, to be applied by the next [`Physics::sync`].
    pub fn note(&mut self, entity: E::Key, change: Change) {
        self.simulations.iter_mut().for_each(|simulation| simulation.note(entity, change));
    }

    /// Takes the body, shapes and joint of a removed entity out of the worlds.
    pub fn forget(&mut self, entity: E::Key) {
        self.simulations.iter_mut().for_each(|simulation| simulation.forget(entity));
    }

    /// Applies the noted changes.
    ///
    /// It stops at the first body or joint that cannot be built. That one stays out of its world until it is
    /// changed again, and the next call carries on with the rest.
    pub fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>> {
        self.simulations.iter_mut().try_for_each(|simulation| simulation.sync(entities))
    }

    /// Finds what [`Physics::sync`] lets pass on an entity, but is a mistake in a finished scene: a moving body without
    /// a collider, a dynamic body under a moving one with no joint, or a fault that shows once the entity is active.
    /// Call it after `sync`.
    pub fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        self.simulations.iter().try_for_each(|simulation| simulation.validate(entities, entity))
    }

    /// Applies the noted changes, steps each world that has bodies, and writes the transforms of those that moved.
    /// If [`Physics::sync`] fails, nothing steps.
    pub fn step(&mut self, entities: &mut E, executor: &Executor) -> Result<(), Problem<E::Key>> {
        self.sync(entities)?;
        self.step_count += 1;
        self.simulations.iter_mut().for_each(|simulation| simulation.step(entities, executor));
        Ok(())
    }

    /// Like [`Physics::step`], and asks the game about the contacts of one dimension. The user data that the hooks see
    /// are the bits of entities.
    pub fn step_with_hooks<D: Dimension>(
        &mut self,
        entities: &mut E,
        executor: &Executor,
        hooks: &Hooks<D>,
    ) -> Result<(), Problem<E::Key>> {
        self.sync(entities)?;
        self.step_count += 1;
        for simulation in &mut self.simulations {
            match (&mut **simulation as &mut dyn Any).downcast_mut::<Simulation<D, E>>() {
                Some(simulation) => simulation.step_with_hooks(entities, executor, hooks),
                None => simulation.step(entities, executor),
            }
        }
        Ok(())
    }

    /// Runs the whole steps that fit into a frame's time, as [`World::advance`] does, and returns their number.
    /// Call it after `sync`.
    pub fn advance(&mut self, entities: &mut E, frame_time: f32, executor: &Executor) -> Result<u32, Fault> {
        // Empty worlds take part, so that all clocks agree.
        let steps =
            self.simulations.iter_mut().try_fold(0, |_, world| world.advance(entities, frame_time, executor))?;
        self.step_count += u64::from(steps);
        Ok(steps)
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// The enters, stays and exits of the last step or frame, those of 2D first.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<E::Key>> {
        self.events(|simulation, index, now| simulation.contact(index, now))
    }

    /// The hits of the last step or frame, those of 2D first.
    pub fn hits(&self) -> impl Iterator<Item = Hit<E::Key>> {
        self.events(|simulation, index, now| simulation.hit(index, now))
    }

    /// The joints that broke in the last step or frame, those of 2D first.
    pub fn joints_broken(&self) -> impl Iterator<Item = BrokenJoint<E::Key>> {
        self.events(|simulation, index, now| simulation.broken_joint(index, now))
    }

    fn events<T>(&self, read: fn(&dyn AnySimulation<E>, usize, u64) -> Option<T>) -> impl Iterator<Item = T> {
        let fresh = self.simulations.iter().filter(|simulation| simulation.has_stepped());
        fresh.flat_map(move |simulation| (0..).map_while(move |index| read(&**simulation, index, self.step_count)))
    }

    /// The position, speed and load of an entity's joint, if it is in the world.
    pub fn joint_state<D: Dimension>(&self, entity: E::Key) -> Option<JointState<D>> {
        self.world().joint_state(self.simulation::<D>().joint(entity)?)
    }

    /// An entity's water in the world of a dimension, if it is there.
    pub fn water<D: Dimension>(&self, entity: E::Key) -> Option<cairn_sim::WaterId> {
        self.simulation::<D>().water(entity)
    }

    /// A hash of every pose and velocity. Empty worlds are left out, so it does not depend on the build's features.
    pub fn state_hash(&self) -> u64 {
        let hashes = self.simulations.iter().filter_map(|simulation| simulation.state_hash());
        hashes.fold(0, |all, hash| all.rotate_left(31) ^ hash)
    }

    /// The world of a dimension. The user data of its bodies and shapes are the bits of their entities.
    pub fn world<D: Dimension>(&self) -> &World<D> {
        self.simulation::<D>().world()
    }

    /// An entity's body, if it is in the world.
    pub fn body<D: Dimension>(&self, entity: E::Key) -> Option<&Body<D>> {
        self.simulation::<D>().body(entity)
    }

    /// The state of an entity that has a rigidbody, active or not.
    pub fn body_state<D: Dimension>(&self, entities: &E, entity: E::Key) -> Option<BodyState<D>> {
        self.simulation::<D>().body_state(entities, entity)
    }

    /// Applies the noted changes, then calls a method of the world on an entity's body.
    ///
    /// The call must not add, remove or move anything: components decide that.
    pub fn drive<D: Dimension>(
        &mut self,
        entities: &E,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<(), Error>,
    ) -> Result<(), Problem<E::Key>> {
        self.sync(entities)?;
        self.simulation_mut().drive(entity, call).map_err(|fault| fault.within(D::RIGIDBODY).on(entity))
    }

    /// Applies the noted changes, then calls a method of the world on an entity's character, and writes its transform.
    ///
    /// The call must not add or remove anything, nor change the character's settings: components decide that.
    pub fn steer<D: Dimension, T>(
        &mut self,
        entities: &mut E,
        entity: E::Key,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Problem<E::Key>> {
        self.sync(entities)?;
        self.simulation_mut().steer(entities, entity, call).map_err(|fault| fault.within(D::CHARACTER).on(entity))
    }

    fn simulation_mut<D: Dimension>(&mut self) -> &mut Simulation<D, E> {
        let mut all = self.simulations.iter_mut().map(|simulation| &mut **simulation as &mut dyn Any);
        all.find_map(<dyn Any>::downcast_mut).expect(REGISTERED)
    }

    fn simulation<D: Dimension>(&self) -> &Simulation<D, E> {
        self.simulations.iter().find_map(|simulation| (&**simulation as &dyn Any).downcast_ref()).expect(REGISTERED)
    }
}

const REGISTERED: &str = "`for_each_dimension` lists every type that implements `Dimension`";
