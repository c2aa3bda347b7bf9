//! Finds the shapes that are near each other.
//!
//! Each shape has a box with room to spare, which changes only when the shape leaves it. Two shapes
//! form a pair exactly while their boxes overlap.

mod new_pairs;
mod placement;
mod tree;

pub(crate) use new_pairs::find_new_pairs;
pub(crate) use placement::{Dash, Placed, Placer};
pub(crate) use tree::{Aabb, Along, Around, Gauge, OF_SECOND, Touching, Tree};
