//! Characters: shapes that a game steers, and that slide along the world instead of colliding with it.
//!
//! `surroundings` casts a shape among what is near it, `walker` turns casts into a move, and `motion` turns a
//! character's orders into moves. None of them changes a world; `world/characters` does.

mod api;
mod def;
mod ground_check;
mod motion;
mod results;
mod state;
mod surroundings;
mod walker;

pub(crate) use api::CharacterEntry;
pub(crate) use def::upright;
pub use def::{CharacterDef, CharacterSettings};
pub(crate) use motion::{Errand, Mover};
pub use results::{AxisMove, Bump, Ground, Slide};
pub use state::Character;
pub(crate) use state::{Characters, Load, Touch};
pub(crate) use surroundings::ON_TOP;
pub(crate) use walker::{Workspace, ground_velocity};
