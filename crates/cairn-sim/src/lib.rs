//! The simulation core of Cairn: rigid bodies in 2D and 3D, with the same bits on every machine.
//!
//! Games use it through the `cairn-physics` crate. Start at [`World`].
#![warn(clippy::disallowed_methods, clippy::iter_over_hash_type)]
#![cfg_attr(
    not(feature = "3d"),
    allow(dead_code, unused_imports, unused_macros, reason = "only a dimension uses the engine")
)]

mod body;
mod broad_phase;
mod character;
mod contacts;
#[cfg(feature = "2d")]
mod d2;
#[cfg(feature = "3d")]
mod d3;
mod debug;
mod dim;
mod engine;
mod error;
mod events;
mod exec;
mod explosion;
mod filter;
mod frame_clock;
mod hooks;
mod islands;
mod joint;
mod lanes;
mod math;
mod narrow_phase;
mod query;
mod scratch;
mod separation;
mod settings;
mod shape;
mod snapshot;
mod solver;
mod sort;
mod stats;
mod storage;
mod sweep;
mod tuning;
mod vehicle;
mod water;
mod world;

pub use body::{Body, BodyDef, BodyId, BodyType, Locks, Push};
pub use character::{AxisMove, Bump, Character, CharacterDef, CharacterSettings, Ground, Slide};
#[cfg(feature = "2d")]
pub use d2::D2;
#[cfg(feature = "3d")]
pub use d3::D3;
pub use debug::{DebugDrawing, DebugKind, DebugLine, DebugOptions, DebugTriangle, Explanation, Reason};
pub use dim::{Dim, IntoPoint, Value};
pub use error::Error;
pub use events::{
    Contact, ContactEvent, ContactPoint, Events, HandlerId, Handlers, HitEvent, Phase, ShapeRef, SleepEvent, Topic,
};
pub use exec::Executor;
pub use explosion::{Blast, Explosion};
pub use filter::Filter;
pub use frame_clock::FrameClock;
pub use glam;
pub use hooks::Hooks;
pub use joint::{Curve, Freedom, Goal, JointBroken, JointDef, JointId, JointKind, JointState, Motor, Spring};
pub use lanes::Simd;
pub use query::{
    Among, Coordinates, Hit, Platforms, Projection, Proximity, QueryFilter, Ray, RayHit, Viewpoint, distance,
};
// Lets the tests see into the narrow phase. A game has `distance`, which is exact.
#[doc(hidden)]
pub use separation::{Separation, separation};
pub use settings::Settings;
pub use shape::{Geometry, HeightField, Hull, Mesh, MeshPart, MeshSource, OneWay, Shape, Tilemap};
// Lets the layers above write their snapshots as a world does.
#[doc(hidden)]
pub use snapshot::sorted;
pub use snapshot::{KnownGeometry, Snapshot};
pub use stats::{Stage, Stats};
pub use vehicle::{VehicleDef, VehicleInput, WheelContact, WheelDef, WheelState};
pub use water::{ExclusionDef, ExclusionId, ExclusionShape, WaterDef, WaterId, WaterSurface};
pub use world::World;
