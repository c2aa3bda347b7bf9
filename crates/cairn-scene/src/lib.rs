//! Entities with physics components, on [`hecs`], and the scene files that describe them.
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

mod component;
mod error;
mod file;
mod own;
mod proxy;
mod scene;
mod script;
mod store;
mod view;

pub use cairn_components::{
    BodyState, BrokenJoint, CharacterController, Collider, ColliderPart, ColliderShape, ConcavePolygon, Contact,
    Conversion, Dimension, Fault, Hit, ImportedShape, Joint, Layers, PhysicsSettings, Pose, Rigidbody, ShapeFile,
    Transform, Water, WaterExclusion, rotation_about_z,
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
pub use scene::Scene;
pub use script::LuaScript;
pub use view::{Bounds, Camera, Lens};
