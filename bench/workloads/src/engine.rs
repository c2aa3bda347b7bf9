//! What the workloads ask of an engine.

use crate::{Body, Geometry, Joint, Part, Scene};
use glam::{Quat, Vec3};
use std::time::Duration;

/// Something that not every engine has.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Rods,
    HullsOfManyPoints,
    Snapshots,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub threads: usize,
    /// Whether to time each stage of a step.
    pub stages: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct State {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
}

pub struct Hit {
    /// Of the translation.
    pub fraction: f32,
    pub normal: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// Two solid shapes began to touch.
    Touched,
    /// A shape entered a sensor.
    Sensed,
    /// Either came to an end.
    Parted,
}

/// A world of one dimension, on the engine's default settings.
pub trait Engine {
    const LACKS: &[Feature] = &[];

    /// The shapes of a body, ready to be given to many.
    type Form;
    /// The shape of a query.
    type Probe;
    type Id: Copy;

    /// An empty world with the scene's settings, and room for its bodies if the engine asks for that.
    fn new(scene: &Scene, options: Options) -> Self;
    fn prepare(parts: &[Part]) -> Self::Form;
    /// The form outlives the world.
    fn add_body(&mut self, body: &Body, form: &Self::Form) -> Self::Id;
    fn add_joints(&mut self, joints: &[Joint], ids: &[Self::Id]);
    /// What the engine's makers ask for once a level is loaded.
    fn finish_loading(&mut self) {}

    fn remove_body(&mut self, id: Self::Id);
    /// Wakes the body too.
    fn set_velocity(&mut self, id: Self::Id, velocity: Vec3);
    fn step(&mut self);
    fn state(&self, id: Self::Id) -> State;
    /// Visits each event of the last step.
    fn read_events(&mut self, read: impl FnMut(Event));
    /// Of the last step, by name.
    fn stage_times(&self) -> Vec<(String, Duration)> {
        Vec::new()
    }

    /// For a box, ball or capsule.
    fn probe(geometry: &Geometry) -> Self::Probe;
    fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<Hit>;
    fn cast_shape(&self, probe: &Self::Probe, origin: Vec3, translation: Vec3) -> Option<Hit>;
    /// It may stop searching at `most`.
    fn count_overlaps(&self, probe: &Self::Probe, position: Vec3, most: usize) -> usize;

    /// Replaces the engine's one snapshot.
    fn save(&mut self);
    fn restore(&mut self);
}
