//! Cairn's physics on Bevy entities. Add [`CairnPlugin`], and spawn entities with a rigidbody and a collider.
//!
//! ```
//! use bevy_cairn::prelude::*;
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_transform::prelude::*};
//!
//! fn spawn(mut commands: Commands) {
//!     commands.spawn(Collider3D::new(ColliderShape::cuboid(20.0, 1.0, 20.0)));
//!     let ball = Collider3D::new(ColliderShape::ball(0.5));
//!     commands.spawn((Rigidbody3D::default(), ball, Transform::from_xyz(0.0, 4.0, 0.0)));
//! }
//!
//! App::new().add_plugins((bevy_time::TimePlugin, CairnPlugin)).add_systems(Startup, spawn).update();
//! ```
//!
//! | Feature | Gives |
//! |---|---|
//! | `2d`, `3d` | The world of that dimension |
//! | `gizmos` | `ShowPhysics` |
//! | `mesh` | `ColliderFromMesh` |
//! | `parallel` | Steps on several threads |
//!
//! All are on by default.

mod components;
mod convert;
mod edits;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "mesh")]
mod mesh;
mod mirror;
mod parameters;
mod placement;
mod plugin;
mod rows;
mod transforms;

pub use cairn_components::{
    CharacterController, Collider, ColliderPart, ColliderShape, Dimension, Fault, Layers, PhysicsSettings, Rigidbody,
    Vehicle, Water, WaterExclusion,
};
pub use cairn_sim as cairn;
pub use convert::{ToBevy, ToCairn};
pub use events::{BrokenJoint, Contact, ContactEnded, ContactStarted, Hit, PhysicsFault, SleepChange};
#[cfg(feature = "gizmos")]
pub use gizmos::ShowPhysics;
#[cfg(feature = "mesh")]
pub use mesh::ColliderFromMesh;
pub use parameters::{EntityFilter, Physics, Queries, Space};
pub use plugin::{CairnPlugin, PhysicsStep, PhysicsThreads};

/// Joins the bodies of two entities. See [`cairn_components::Joint`].
pub type Joint<D> = cairn_components::Joint<D, bevy_ecs::entity::Entity>;

/// What most games need, for `use bevy_cairn::prelude::*`. No name is also in Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "mesh")]
    pub use crate::ColliderFromMesh;
    #[cfg(feature = "gizmos")]
    pub use crate::ShowPhysics;
    pub use crate::{CairnPlugin, ColliderPart, ColliderShape, Joint, PhysicsSettings, PhysicsStep, Vehicle, Water};
    pub use crate::{Contact, ContactEnded, ContactStarted, EntityFilter, Physics, Queries, ToBevy, ToCairn};
    pub use cairn_sim::{BodyType, Geometry, JointDef, JointKind, Phase, Push, Shape};
    #[cfg(feature = "2d")]
    pub use {
        cairn_components::{CharacterController2D, Collider2D, Rigidbody2D},
        cairn_sim::D2,
    };
    #[cfg(feature = "3d")]
    pub use {
        cairn_components::{CharacterController3D, Collider3D, Rigidbody3D},
        cairn_sim::D3,
    };
}

#[cfg(all(doctest, feature = "3d", feature = "gizmos", feature = "mesh"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
