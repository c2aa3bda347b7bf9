//! Box2D and Box3D as rivals.
#![allow(
    unsafe_code,
    reason = "all of it is calls into their C APIs, with live ids and pointers to what outlives the call"
)]
#![allow(
    clippy::duplicate_mod,
    reason = "the two APIs differ little but in their prefix, so engine.rs is compiled for each"
)]

mod d2;
mod d3;

pub use d2::engine::BoxEngine as Box2d;
pub use d3::engine::BoxEngine as Box3d;
