//! Ways to see what a world does, and why.

mod drawing;
mod explanation;

pub use drawing::{DebugDrawing, DebugKind, DebugLine, DebugOptions, DebugTriangle};
pub use explanation::{Explanation, Reason};

pub(crate) use {drawing::draw, explanation::explain};
