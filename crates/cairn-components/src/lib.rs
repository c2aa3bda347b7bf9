//! Physics as plain components, and the rules that keep a [`World`](cairn_sim::World) in step with them.
//!
//! This crate knows no entity store. A host implements [`Entities`] for its own, tells [`Physics`] of each
//! [`Change`], and steps it.
#![warn(clippy::disallowed_methods, clippy::iter_over_hash_type)]

mod character;
mod collider;
mod collider_shape;
mod component;
mod dimension;
mod entities;
mod events;
mod fault;
mod found;
mod joint;
mod layers;
mod physics;
mod pose;
mod rigidbody;
mod settings;
mod space;
mod sync;
#[cfg(feature = "3d")]
mod three;
mod transform;
#[cfg(feature = "2d")]
mod two;
mod vehicle;
mod water;

pub use character::CharacterController;
pub use collider::{Collider, ColliderPart};
pub use collider_shape::{ColliderShape, ConcavePolygon, Conversion, ImportedShape, ShapeFile};
pub use component::PhysicsComponent;
pub use dimension::{Dimension, DimensionVisitor, for_each_dimension};
pub use entities::{Change, Entities, check_parent, is_active_in_hierarchy, lineage, transform_for, world_pose};
pub use events::{BrokenJoint, Contact, Hit, SleepChange};
pub use fault::{Fault, Problem, finite, require};
pub use found::{EntityFilter, EntityShape, Found};
pub use joint::Joint;
pub use layers::Layers;
pub use physics::{Events, Physics};
pub use pose::Pose;
pub use rigidbody::Rigidbody;
pub use settings::PhysicsSettings;
pub use space::Space;
pub use sync::BodyState;
#[cfg(feature = "3d")]
pub use three::{CharacterController3D, Collider3D, Joint3D, Rigidbody3D};
pub use transform::{Transform, check_rotation, rotation_about_z};
#[cfg(feature = "2d")]
pub use two::{CharacterController2D, Collider2D, Joint2D, Rigidbody2D};
pub use vehicle::Vehicle;
pub use water::{Water, WaterExclusion};
