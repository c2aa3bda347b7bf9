//! Scenes and timed work that any physics engine can be given. Start at [`catalog`].

mod builder;
mod catalog;
mod engine;
mod job;
mod judge;
mod measurement;
mod memory;
mod scene;
mod scenes;
mod tasks;
mod world;

pub use catalog::{Workload, catalog};
pub use engine::{Engine, Event, Feature, Hit, Options, State};
pub use glam;
pub use job::Job;
pub use judge::worst_hundredth;
pub use measurement::{Figure, Measurement, Pose};
pub use scene::*;
pub use world::World;
