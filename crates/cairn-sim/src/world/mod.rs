//! The world, and all that a game can ask of it.

mod bodies;
mod characters;
mod clock;
mod editing;
mod entry;
mod forces;
mod hash;
mod joint_api;
mod joint_load;
mod joints;
mod motion;
mod passing;
mod placing;
mod review;
mod sensors;
mod settings;
mod sleep;
mod state;
mod step;
mod targets;
mod touching;
mod tunnelling;
mod validate;
#[cfg(feature = "3d")]
mod vehicle_api;
mod vehicles;
mod water;
mod water_api;

pub(crate) use characters::CharacterScratch;
pub use entry::Entry;
pub(crate) use joint_load::LoadSurvey;
pub(crate) use vehicles::VehicleScratch;

use crate::character::Characters;
use crate::contacts::Contacts;
use crate::islands::Islands;
use crate::joint::Joint;
use crate::scratch::Scratch;
use crate::storage::{Adjacency, Key, Slab, Stores};
use crate::{Body, BodyDef, BodyId, Dim, Error, Events, Executor, Hooks, Settings, Shape, Stats};
use std::collections::BTreeMap;

/// Bodies and joints, in 2D or 3D.
///
/// A world is plain data. A clone continues bit for bit like the original, and shares its static bodies and
/// geometry with it. A call that returns an error has changed nothing.
///
/// Units are metres, kilograms, seconds and radians, and Y is up, unless the [`Settings`] say otherwise.
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// world.add_body(BodyDef::fixed().shape(Shape::rect(20.0, 1.0)))?;
/// let ball = world.add_body(BodyDef::dynamic().at([0.0, 4.0]).shape(Shape::ball(0.5)))?;
/// (0..120).for_each(|_| world.step());
/// assert!((world[ball].position().y - 1.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct World<D: Dim> {
    pub(crate) settings: Settings<D>,
    step_count: u64,
    /// How many bodies and joints were ever added.
    serial: u64,
    pub(crate) stores: Stores<D>,
    pub(crate) joints: Slab<Joint<D>>,
    joint_adjacency: Adjacency,
    /// How many joints are watched.
    watched_joints: usize,
    /// The moving bodies whose joints were tied or untied since the last step.
    rejointed: Vec<u32>,
    pub(crate) contacts: Contacts<D>,
    islands: Islands,
    pub(crate) characters: Characters<D>,
    pub(crate) vehicles: crate::vehicle::Vehicles,
    events: Events<D>,
    stats: Stats,
    clock: clock::Clock<D>,
    forces: forces::Forces<D>,
    pub(crate) waters: crate::water::Waters<D>,
    /// The kinematic bodies that are on their way to a target, with the time left.
    targets: BTreeMap<BodyId, f32>,
    /// For each body that has any, those that it passes through.
    passing: BTreeMap<BodyId, Vec<BodyId>>,
    /// How many enabled bodies have locks that the solver must apply.
    locked_bodies: usize,
    /// The bodies that the last step or frame put to sleep.
    fell_asleep: Vec<u32>,
    /// Those that the game has put to sleep since.
    forced_asleep: Vec<u32>,
    pub(crate) scratch: Scratch<D>,
}

impl<D: Dim> World<D> {
    /// An empty world with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world.
    pub fn with_settings(settings: Settings<D>) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// Advances by one fixed step, on the threads of rayon's global pool if there is enough work for them.
    pub fn step(&mut self) {
        self.step_with(&Executor::default());
    }

    /// Advances by one fixed step, on the given threads and instruction set.
    pub fn step_with(&mut self, executor: &Executor) {
        self.step_with_hooks(executor, &Hooks::new());
    }

    /// Advances by one fixed step, and asks the game about its contacts.
    pub fn step_with_hooks(&mut self, executor: &Executor, hooks: &Hooks<D>) {
        (D::entry().step)(self, executor, hooks);
    }

    /// What the last step did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// What happened in the last step, or in the steps of the last [`advance`](Self::advance).
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let goal = world.add_body(BodyDef::fixed().shape(Shape::rect(2.0, 2.0).sensor(true)))?;
    /// let ball = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.2)))?;
    /// world.step();
    /// let enter = world.events().contacts_started().next().unwrap();
    /// assert_eq!((enter.a.body, enter.b.body), (goal, ball));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn events(&self) -> &Events<D> {
        &self.events
    }

    /// Adds a body with its shapes. It takes forces, impulses and joints at once, and queries see it.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// let cargo = world.add_body(BodyDef::dynamic().at([0.0, 4.0, 0.0]).shape(Shape::cuboid(1.0, 1.0, 2.0)))?;
    /// assert_eq!(world[cargo].mass(), 2.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_body(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        (D::entry().add_body)(self, def)
    }

    /// Removes a body and its joints, and wakes what it touched. The next step reports the exits.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        (D::entry().remove_body)(self, id)
    }

    /// The body, unless it has been removed.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body<D>> {
        self.stores.find(id)
    }

    /// Every body, in no set order.
    pub fn bodies(&self) -> impl Iterator<Item = &Body<D>> {
        self.stores.moving.bodies.iter().chain(self.stores.statics.bodies.iter()).filter(|body| body.is_alive())
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.stores.moving.bodies.count() + self.stores.statics.bodies.count()
    }

    /// How many dynamic and kinematic bodies are awake.
    pub fn awake_count(&self) -> usize {
        self.islands.awake_count()
    }

    /// The bodies that are awake, and those that the last step or frame put to sleep: all that it can have moved.
    /// Copying these to the game's own objects costs nothing for static and sleeping bodies.
    pub fn moved_bodies(&self) -> impl Iterator<Item = &Body<D>> {
        let body = |index: u32| &self.stores.moving.bodies[index as usize];
        let asleep = self.fell_asleep.iter().map(move |&index| body(index)).filter(|body| body.sleeping);
        self.islands.awake_bodies().map(body).chain(asleep)
    }

    /// A body's shapes, by index. None if it has been removed.
    pub fn shapes(&self, id: BodyId) -> impl Iterator<Item = &Shape<D>> {
        self.body(id).into_iter().flat_map(|body| {
            let store = self.stores.of(body.key);
            store.colliders_of(body.key.index()).map(|collider| &*store.colliders[collider as usize].shape)
        })
    }

    /// One shape of a body, unless the body has been removed or has no such shape.
    pub fn shape(&self, id: BodyId, index: u32) -> Option<&Shape<D>> {
        let key = self.body(id)?.key;
        let store = self.stores.of(key);
        Some(&store.colliders[store.collider_at(key.index(), index)? as usize].shape)
    }

    /// Wakes a body and all that it touches or is jointed to.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        self.live(id).map(|body| body.key).map(|key| (D::entry().wake)(self, key))
    }

    /// Wakes every body.
    pub fn wake_all(&mut self) {
        (D::entry().wake_all)(self);
    }

    /// Stops a body and puts it to sleep, unless it may not sleep. All that it touches or is jointed to follows
    /// in the next step; if one of those may not sleep or is a kinematic body in motion, it wakes again.
    pub fn sleep(&mut self, id: BodyId) -> Result<(), Error> {
        self.live(id).map(|body| body.key).map(|key| (D::entry().sleep)(self, key))
    }

    /// A hash of every body's pose, velocity and sleep, and of the joints, characters, vehicles and water.
    /// The same calls give the same hash on every machine.
    pub fn state_hash(&self) -> u64 {
        (D::entry().state_hash)(self)
    }

    /// Checks the world's inner structure, and names the first rule that is broken. Slow; for tests.
    pub fn validate(&self) -> Result<(), String> {
        (D::entry().validate)(self)
    }

    #[inline]
    pub(crate) fn body_at(&self, key: Key) -> &Body<D> {
        &self.stores.of(key).bodies[key.index()]
    }

    pub(crate) fn live(&self, id: BodyId) -> Result<&Body<D>, Error> {
        self.body(id).ok_or(Error::Stale("body"))
    }
}

/// Panics if the body has been removed. [`World::body`] does not.
impl<D: Dim> std::ops::Index<BodyId> for World<D> {
    type Output = Body<D>;

    fn index(&self, id: BodyId) -> &Body<D> {
        self.body(id).expect("the body has been removed")
    }
}

impl<D: Dim> std::fmt::Debug for World<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("World");
        fields.field("settings", &self.settings).field("step_count", &self.step_count);
        fields.field("bodies", &self.body_count()).field("joints", &self.joints.count()).finish_non_exhaustive()
    }
}
