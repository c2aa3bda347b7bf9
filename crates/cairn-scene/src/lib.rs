//! Entities with physics components, on [`hecs`], and the scene files that describe them.
//!
//! Start with [`Scene`]: build one as below or [load](Scene::load) it, step it, and read its transforms and
//! [events](Scene::events). An [`App`] runs a game's frames over one or more scenes, with its input and its [`System`]s.
//! Either can take a snapshot, and [`schema`] describes the files. Games reach this crate as `cairn::scene`, with the
//! `scene` feature of `cairn-physics`.
//!
//! ```
//! use cairn_scene::{Collider2D, ColliderShape, Rigidbody2D, Scene, Transform};
//!
//! let mut scene = Scene::new();
//! let floor = scene.spawn();
//! scene.insert(floor, Collider2D::new(ColliderShape::rect(20.0, 1.0)))?;
//!
//! let ball = scene.spawn();
//! scene.insert(ball, Transform::at(0.0, 4.0, 0.0))?;
//! scene.insert(ball, Rigidbody2D::default())?;
//! scene.insert(ball, Collider2D::new(ColliderShape::ball(0.5)))?;
//!
//! for _ in 0..120 {
//!     scene.step()?;
//! }
//! let height = scene.get::<Transform>(ball).unwrap().position.y;
//! assert!((height - 1.0).abs() < 0.02);
//! # Ok::<(), cairn_scene::Error>(())
//! ```
#![warn(clippy::disallowed_methods, clippy::iter_over_hash_type)]

mod app;
mod component;
mod error;
mod file;
mod own;
mod proxy;
mod scene;
mod script;
mod snapshot;
mod store;
mod view;

pub use app::{App, AppSnapshot, Context, Input, Level, Message, PhysicsModule, SceneId, Scenes};
pub use app::{Subscription, System, SystemState};
pub use cairn_components::{
    BodyState, BrokenJoint, CharacterController, Collider, ColliderPart, ColliderShape, ConcavePolygon, Contact,
    Conversion, Dimension, Fault, Hit, ImportedShape, Joint, Layers, PhysicsSettings, Pose, Rigidbody, ShapeFile,
    SleepChange, Transform, Vehicle, Water, WaterExclusion, rotation_about_z,
};
#[cfg(feature = "2d")]
pub use cairn_components::{CharacterController2D, Collider2D, Joint2D, Rigidbody2D};
#[cfg(feature = "3d")]
pub use cairn_components::{CharacterController3D, Collider3D, Joint3D, Rigidbody3D};
pub use component::{Component, Tracked};
pub use error::Error;
pub use file::{LoadError, schema};
pub use hecs::{self, Entity};
pub use proxy::Proxy;
pub use scene::{RayTarget, Scene, SceneHit};
pub use script::LuaScript;
pub use snapshot::SceneSnapshot;
pub use view::{Bounds, Camera, Lens};

/// What a query of a scene sees.
pub type EntityFilter<'a> = cairn_components::EntityFilter<'a, Entity>;
/// A shape, in terms of a scene's entities.
pub type EntityShape = cairn_components::EntityShape<Entity>;
/// A world's answer, with the entity that it is about.
pub type Found<T> = cairn_components::Found<Entity, T>;
/// The bodies of one dimension of a scene, to be queried by entity.
pub type Space<'a, D> = cairn_components::Space<'a, D, store::Store>;
/// What happened in a scene's frame or step.
pub type Events<'a> = cairn_components::Events<'a, store::Store>;
