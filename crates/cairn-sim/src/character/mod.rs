//! Characters: shapes that a game steers, and that slide along the world instead of colliding with it.
//!
//! `surroundings` casts a shape among what is near it, `walker` turns casts into a move, and `trip` turns a
//! character's orders into moves, on the errands that `motion` sends it on. None of them changes a world;
//! `world/characters` does.

mod api;
mod def;
mod ground;
mod ground_check;
mod motion;
mod results;
mod state;
mod surroundings;
mod trip;
mod walker;

pub(crate) use api::CharacterEntry;
pub(crate) use def::upright;
pub use def::{CharacterDef, CharacterSettings};
pub(crate) use ground::ground_velocity;
pub(crate) use motion::{Errand, Mover};
pub use results::{AxisMove, Bump, Ground, Slide};
pub use state::Character;
pub(crate) use state::{Characters, Load, Touch};
pub(crate) use surroundings::ON_TOP;
pub(crate) use walker::Workspace;
