//! The worlds of all dimensions, behind one front.

use crate::sync::{AnySimulation, Simulation};
use crate::{BodyState, Change, Dimension, DimensionVisitor, Entities, Fault, PhysicsSettings, Problem};
use cairn_sim::{Body, BodyId, Error, Executor, JointState, Phase, World};
use std::any::Any;

/// A world for each dimension of this build, kept in step with the components of an entity store.
///
/// It looks only at the entities that it is told of, and at the bodies that move.
pub struct Physics<E: Entities> {
    simulations: Vec<Box<dyn AnySimulation<E>>>,
    settings: PhysicsSettings,
    step_count: u64,
}

/// Two shapes began or ceased to touch. After an exit, either entity may be gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<K> {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// Enter or exit.
    pub phase: Phase,
    /// The entity of the older body.
    pub a: K,
    /// The entity of the other body.
    pub b: K,
    /// The entity whose collider has A's shape: `a` or one of its descendants.
    pub collider_a: K,
    /// The same for B.
    pub collider_b: K,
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
        settings.check()?;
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

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// The last step's enters and exits, those of 2D first.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<E::Key>> {
        let events = self.simulations.iter().flat_map(|simulation| (0..).map_while(|index| simulation.contact(index)));
        events.map(|(phase, a, b)| Contact {
            step: self.step_count,
            phase,
            a: E::key_from_bits(a.body_user_data),
            b: E::key_from_bits(b.body_user_data),
            collider_a: E::key_from_bits(a.user_data),
            collider_b: E::key_from_bits(b.user_data),
        })
    }

    /// The entities whose joints broke in the last step. Each stays broken until its component changes.
    pub fn joints_broken(&self) -> impl Iterator<Item = E::Key> {
        let events = self.simulations.iter().flat_map(|simulation| simulation.joints_broken());
        events.map(|event| E::key_from_bits(event.user_data))
    }

    /// The position, speed and load of an entity's joint, if it is in the world.
    pub fn joint_state<D: Dimension>(&self, entity: E::Key) -> Option<JointState<D>> {
        self.world().joint_state(self.simulation::<D>().joint(entity)?)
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
        let mut all = self.simulations.iter_mut().map(|simulation| &mut **simulation as &mut dyn Any);
        let simulation = all.find_map(<dyn Any>::downcast_mut::<Simulation<D, E>>).expect(REGISTERED);
        simulation.drive(entity, call).map_err(|fault| fault.within(D::RIGIDBODY).on(entity))
    }

    fn simulation<D: Dimension>(&self) -> &Simulation<D, E> {
        self.simulations.iter().find_map(|simulation| (&**simulation as &dyn Any).downcast_ref()).expect(REGISTERED)
    }
}

const REGISTERED: &str = "`for_each_dimension` lists every type that implements `Dimension`";
