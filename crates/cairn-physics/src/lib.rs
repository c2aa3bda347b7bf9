//! A fast, deterministic 2D and 3D physics engine for games.
//!
//! ```
//! use cairn::prelude::*;
//!
//! let mut world = World::<D2>::new();
//! world.add_body(BodyDef::fixed().shape(Shape::rect(20.0, 1.0)))?;
//! let cargo = world.add_body(BodyDef::dynamic().at([0.0, 4.0]).shape(Shape::rect(1.0, 1.0)))?;
//!
//! for _ in 0..120 {
//!     world.step();
//! }
//! assert!((world[cargo].position().y - 1.0).abs() < 0.02);
//! # Ok::<(), cairn::Error>(())
//! ```
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `2d` | on | `World<D2>` |
//! | `3d` | on | `World<D3>` |
//! | `parallel` | on | Steps on several threads |
//! | `decomposition` | off | `Shape::convex_decomposition`, which cuts a mesh into hulls |
//! | `scene` | off | `cairn::scene`: entities, components and scene files |
//! | `import` | off | Models, height maps and Tiled maps in those scenes |
//! | `lua` | off | `cairn::lua`: scripts for those scenes. It needs a C++ compiler |

#[cfg(feature = "lua")]
pub use cairn_lua as lua;
#[cfg(feature = "scene")]
pub use cairn_scene as scene;
pub use cairn_sim::*;

/// What most games need, for `use cairn::prelude::*`. It leaves out `Error`, which many crates have one of.
pub mod prelude {
    #[cfg(feature = "lua")]
    pub use cairn_lua::Scripts;
    #[cfg(feature = "scene")]
    pub use cairn_scene::{App, EntityFilter, RayTarget};
    #[cfg(all(feature = "scene", feature = "2d"))]
    pub use cairn_scene::{CharacterController2D, Collider2D, Joint2D, Rigidbody2D};
    #[cfg(all(feature = "scene", feature = "3d"))]
    pub use cairn_scene::{CharacterController3D, Collider3D, Joint3D, Rigidbody3D};
    #[cfg(feature = "scene")]
    pub use cairn_scene::{ColliderPart, ColliderShape, Entity, Scene, Transform, Vehicle, Water, WaterExclusion};
    #[cfg(feature = "2d")]
    pub use cairn_sim::D2;
    #[cfg(feature = "3d")]
    pub use cairn_sim::D3;
    pub use cairn_sim::glam::{DVec2, DVec3, Quat, Vec2, Vec3};
    pub use cairn_sim::{Among, DebugDrawing, DebugOptions, Explosion, Hit, Platforms, QueryFilter, Ray};
    pub use cairn_sim::{
        Body, BodyDef, BodyId, BodyType, ContactEvent, Curve, Dim, Executor, Filter, Freedom, Handlers, Hooks,
        JointDef, JointId, JointKind, Locks, Motor, OneWay, Phase, Push, Settings, Shape, Spring, Topic, World,
    };
    pub use cairn_sim::{CharacterDef, CharacterSettings};
    pub use cairn_sim::{Contact, KnownGeometry, ShapeRef, Snapshot};
    pub use cairn_sim::{ExclusionDef, ExclusionId, WaterDef, WaterId};
    pub use cairn_sim::{Geometry, MeshPart, Tilemap};
    pub use cairn_sim::{VehicleDef, VehicleInput, WheelDef};
}

#[cfg(all(doctest, feature = "2d"))]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "2d"))]
#[doc = include_str!("../../../docs/start.md")]
struct GettingStarted;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/world.md")]
struct Worlds;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/bodies.md")]
struct Bodies;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/events.md")]
struct EventsAndSensors;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/snapshots.md")]
struct Snapshots;

#[cfg(all(doctest, feature = "2d", feature = "lua"))]
#[doc = include_str!("../../../docs/rollback.md")]
struct Rollback;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/shapes.md")]
struct Shapes;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/joints.md")]
struct Joints;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/queries.md")]
struct Queries;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/debugging.md")]
struct Debugging;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/collisions.md")]
struct Collisions;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/characters.md")]
struct Characters;

#[cfg(all(doctest, feature = "2d", feature = "3d"))]
#[doc = include_str!("../../../docs/water.md")]
struct Water;

#[cfg(all(doctest, feature = "3d"))]
#[doc = include_str!("../../../docs/vehicles.md")]
struct Vehicles;

#[cfg(all(doctest, feature = "2d", feature = "lua"))]
#[doc = include_str!("../../../docs/lua.md")]
struct Lua;

#[cfg(all(doctest, feature = "2d", feature = "3d", feature = "scene"))]
#[doc = include_str!("../../../docs/entities.md")]
struct Entities;
