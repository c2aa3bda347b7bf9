//! The world, and all that a game can ask of it.

mod bodies;
mod entry;
mod hash;
mod joints;
mod sleep;
mod step;
mod validate;

pub use entry::Entry;

use crate::contacts::Contacts;
use crate::islands::Islands;
use crate::joint::Joint;
use crate::scratch::Scratch;
use crate::storage::{Adjacency, Slab, Stores};
use crate::{Body, BodyDef, BodyId, Dim, Error, Events, Executor, IntoPoint, JointDef, JointId, Settings, Shape};
use bodies::Kick;

/// Bodies and joints, in 2D or 3D.
///
/// A world is plain data. A clone continues bit for bit like the original, and shares its static bodies and
/// geometry with it. A call that returns an error has changed nothing.
#[derive(Clone, Default)]
pub struct World<D: Dim> {
    pub(crate) settings: Settings<D>,
    step_count: u64,
    /// How many bodies and joints were ever added.
    serial: u64,
    pub(crate) stores: Stores<D>,
    pub(crate) joints: Slab<Joint<D>>,
    joint_adjacency: Adjacency,
    pub(crate) contacts: Contacts<D>,
    islands: Islands,
    events: Events,
    /// The bodies that the last step put to sleep.
    fell_asleep: Vec<u32>,
    scratch: Scratch<D>,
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

    /// The settings in use.
    pub fn settings(&self) -> &Settings<D> {
        &self.settings
    }

    /// Changes the settings from the next step on. Forbidding sleep wakes every body.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        (D::entry().set_settings)(self, settings)
    }

    /// Advances by one fixed step, on the threads of rayon's global pool if there is enough work for them.
    pub fn step(&mut self) {
        self.step_with(&Executor::default());
    }

    /// Advances by one fixed step, on the given threads and instruction set.
    pub fn step_with(&mut self, executor: &Executor) {
        (D::entry().step)(self, executor);
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// What happened in the last step.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Adds a body with its shapes.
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

    /// The bodies that are awake, and those that the last step put to sleep: all that it can have moved.
    /// Copying these to the game's own objects costs nothing for static and sleeping bodies.
    pub fn moved_bodies(&self) -> impl Iterator<Item = &Body<D>> {
        let body = |index: u32| &self.stores.moving.bodies[index as usize];
        let asleep = self.fell_asleep.iter().map(move |&index| body(index)).filter(|body| body.sleeping);
        self.islands.awake_bodies().map(body).chain(asleep)
    }

    /// A body's shapes, by index. None if it has been removed.
    pub fn shapes(&self, id: BodyId) -> impl Iterator<Item = &Shape<D>> {
        let store = self.stores.of(id.key);
        let colliders = self.body(id).into_iter().flat_map(move |_| store.colliders_of(id.key.index()));
        colliders.map(|collider| &store.colliders[collider as usize].shape)
    }

    /// Teleports a body of any type. It keeps its velocity and hits nothing on the way.
    pub fn set_pose(&mut self, id: BodyId, position: impl IntoPoint<D>, rotation: D::Rotation) -> Result<(), Error> {
        (D::entry().set_pose)(self, id, position.into_point(), rotation)
    }

    /// Sets the velocity of a body's centre of mass. A static body ignores it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        (D::entry().kick)(self, id, Kick::Velocity, D::lift_vector(velocity.into()))
    }

    /// Sets a body's spin, in radians per second. A static body ignores it, as does one with locked rotation.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular_velocity: D::Spin) -> Result<(), Error> {
        (D::entry().kick)(self, id, Kick::Spin, D::lift_spin(angular_velocity))
    }

    /// Changes a dynamic body's velocity at once, by `impulse / mass`.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<D::Vector>) -> Result<(), Error> {
        (D::entry().kick)(self, id, Kick::Impulse, D::lift_vector(impulse.into()))
    }

    /// Wakes a body and all that it touches or is jointed to.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        self.live(id)?;
        (D::entry().wake)(self, id.key);
        Ok(())
    }

    /// Joins two bodies, and wakes them.
    pub fn add_joint(&mut self, def: JointDef<D>) -> Result<JointId, Error> {
        (D::entry().add_joint)(self, def)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        (D::entry().remove_joint)(self, id)
    }

    /// The joint's definition, unless it has been removed.
    pub fn joint(&self, id: JointId) -> Option<&JointDef<D>> {
        self.joints.get(id.index as usize).filter(|joint| joint.id == id).map(|joint| &joint.def)
    }

    /// Every joint, in no set order.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &JointDef<D>)> {
        self.joints.iter().filter(|joint| joint.is_alive()).map(|joint| (joint.id, &joint.def))
    }

    /// A hash of every body's pose, velocity and sleep, and of every joint's impulses.
    /// The same calls give the same hash on every machine.
    pub fn state_hash(&self) -> u64 {
        (D::entry().state_hash)(self)
    }

    /// Checks the world's inner structure, and names the first rule that is broken. Slow; for tests.
    pub fn validate(&self) -> Result<(), String> {
        (D::entry().validate)(self)
    }

    fn live(&self, id: BodyId) -> Result<&Body<D>, Error> {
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
