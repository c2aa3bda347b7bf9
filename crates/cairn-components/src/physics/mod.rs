//! The worlds of all dimensions, behind one front. Its other methods are grouped by subject in the modules below.

mod bodies;
mod drawing;
mod events;
mod frame;
mod saving;

pub use events::Events;

use crate::sync::{AnySimulation, Simulation};
use crate::{Change, Dimension, DimensionVisitor, Entities, Fault, PhysicsSettings, Problem, Space, require};
use cairn_sim::{FrameClock, KnownGeometry, World};
use drawing::Earlier;
use std::any::Any;

/// A world for each dimension of this build, kept in step with the components of an entity store.
///
/// It looks only at the entities that it is told of, and at the bodies that move. A clone shares its geometry, and has
/// no events to read.
#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone(bound(false)), Default(bound(false)))]
#[serde(bound = "")]
pub struct Physics<E: Entities> {
    simulations: Simulations<E>,
    settings: PhysicsSettings,
    stay_events: bool,
    paused: bool,
    clock: FrameClock,
    step_count: u64,
    steps_due: u32,
    /// Whether the frame has a time, so that it is drawn between steps.
    is_timed: bool,
    earlier: Earlier<E::Key>,
    /// Whether changes may have been noted since they were last applied.
    is_stale: bool,
    /// What could not be built, and has not been reported yet.
    #[serde(skip)]
    problems: Vec<Problem<E::Key>>,
}

struct Simulations<E: Entities>(Vec<Box<dyn AnySimulation<E>>>);

impl<E: Entities> Default for Simulations<E> {
    fn default() -> Self {
        crate::for_each_dimension(Self(Vec::new()))
    }
}

impl<E: Entities> DimensionVisitor for Simulations<E> {
    fn visit<D: Dimension>(&mut self) {
        self.0.push(Box::new(Simulation::<D, E>::default()));
    }
}

impl<E: Entities> Physics<E> {
    /// The settings in use.
    pub fn settings(&self) -> &PhysicsSettings {
        &self.settings
    }

    /// Changes the settings from the next step on.
    pub fn set_settings(&mut self, settings: PhysicsSettings) -> Result<(), Fault> {
        self.all().try_for_each(|simulation| simulation.check_settings(&settings))?;
        // A build without worlds still runs frames.
        let step = settings.fixed_timestep;
        require(step > 0.0 && step <= 1.0, "fixed_timestep", || {
            format!("must be above 0 and at most 1, but is {step}")
        })?;
        let stay_events = self.stay_events;
        self.all_mut().try_for_each(|simulation| simulation.configure(&settings, stay_events))?;
        (self.settings, self.is_stale) = (settings, true);
        Ok(())
    }

    /// Asks for the stays of all shapes, or only of those that ask themselves. The motion is the same either way.
    pub fn set_stay_events(&mut self, all: bool) {
        if std::mem::replace(&mut self.stay_events, all) != all {
            // These settings were accepted before.
            _ = self.set_settings(self.settings.clone());
        }
    }

    /// Records a change, to be applied by the next [`Physics::settle`].
    pub fn note(&mut self, entity: E::Key, change: Change) {
        self.all_mut().for_each(|simulation| simulation.note(entity, change));
        self.is_stale = true;
        if change == Change::Placement {
            self.earlier.forget(entity);
        }
    }

    /// Takes the body, shapes and joint of a removed entity out of the worlds.
    pub fn forget(&mut self, entity: E::Key) {
        self.all_mut().for_each(|simulation| simulation.forget(entity));
        self.is_stale = true;
    }

    /// Applies the noted changes. A body or joint that cannot be built stays out of its world until it is changed
    /// again, and [`Physics::take_problems`] says why.
    #[inline]
    pub fn settle(&mut self, entities: &E) {
        if std::mem::take(&mut self.is_stale) {
            self.simulations.0.iter_mut().for_each(|simulation| simulation.settle(entities, &mut self.problems));
        }
    }

    /// Applies the noted changes, and gives all that could not be since the last call.
    pub fn take_problems(&mut self, entities: &E) -> Vec<Problem<E::Key>> {
        self.settle(entities);
        std::mem::take(&mut self.problems)
    }

    /// Applies the noted changes, and gives the first problem that has not been given yet.
    pub fn sync(&mut self, entities: &E) -> Result<(), Problem<E::Key>> {
        self.settle(entities);
        if self.problems.is_empty() { Ok(()) } else { Err(self.problems.remove(0)) }
    }

    /// Finds what [`Physics::sync`] lets pass on an entity, but is a mistake in a finished scene: a moving body without
    /// a collider, a dynamic body under a moving one with no joint, or a fault that shows once the entity is active.
    /// Call it after `sync`.
    pub fn validate(&self, entities: &E, entity: E::Key) -> Result<(), Problem<E::Key>> {
        self.all().try_for_each(|simulation| simulation.validate(entities, entity))
    }

    /// Joins the hashes of the worlds. Empty worlds are left out, so it does not depend on the build's features.
    pub fn state_hash(&self) -> u64 {
        self.all().filter_map(|simulation| simulation.state_hash()).fold(0, |all, hash| all.rotate_left(31) ^ hash)
    }

    /// Adds the hulls and meshes of all bodies.
    pub fn learn_geometry(&self, known: &mut KnownGeometry) {
        self.all().for_each(|simulation| simulation.learn_geometry(known));
    }

    /// The world of a dimension. The user data of its bodies and shapes are the bits of their entities.
    pub fn world<D: Dimension>(&self) -> &World<D> {
        self.simulation::<D>().world()
    }

    /// The queries of a dimension. They see the changes up to the last [`Physics::settle`].
    pub fn space<D: Dimension>(&self) -> Space<'_, D, E> {
        Space { simulation: self.simulation() }
    }

    fn all(&self) -> impl Iterator<Item = &dyn AnySimulation<E>> {
        self.simulations.0.iter().map(|simulation| &**simulation)
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn AnySimulation<E>> {
        self.simulations.0.iter_mut().map(|simulation| &mut **simulation)
    }

    /// 2D comes first and 3D last, whichever of them this build has.
    fn place_of<D: Dimension>(&self) -> usize {
        if D::DIMENSIONS == 2 { 0 } else { self.simulations.0.len() - 1 }
    }

    fn simulation_mut<D: Dimension>(&mut self) -> &mut Simulation<D, E> {
        let place = self.place_of::<D>();
        (&mut *self.simulations.0[place] as &mut dyn Any).downcast_mut().expect(REGISTERED)
    }

    fn simulation<D: Dimension>(&self) -> &Simulation<D, E> {
        (&*self.simulations.0[self.place_of::<D>()] as &dyn Any).downcast_ref().expect(REGISTERED)
    }
}

const REGISTERED: &str = "`for_each_dimension` lists every type that implements `Dimension`";
