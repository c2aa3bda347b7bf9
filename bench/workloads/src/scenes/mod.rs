//! The scenes. Each is written once, for both dimensions.

pub mod classic;
pub mod edits;
pub mod joints;
pub mod own;
pub mod targets;
