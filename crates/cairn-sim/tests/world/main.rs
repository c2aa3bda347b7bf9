//! The engine against known answers, through its public API.
//!
//! A test is written once, in 3D coordinates, and `in_2d_and_3d!` runs it in both dimensions; 2D drops Z.
//! Unless it says otherwise, it has the default settings and material, and the floor's top is at y = 0.
#![cfg(all(feature = "2d", feature = "3d"))]

#[macro_use]
mod support;

mod bad_input;
mod body_edits;
mod brute_force;
mod casts;
mod characters;
mod clock;
mod collisions;
mod continuous;
mod debugging;
mod distance;
mod editing;
mod energy;
mod events;
mod explosions;
mod filters;
mod forces;
mod friction;
mod grids;
mod hulls;
mod joints;
mod kinematic;
mod mass;
mod meshes;
mod motion;
mod queries;
mod query_properties;
mod random_calls;
mod reports;
mod scaling;
mod seams;
mod sensors;
mod settings;
mod shape_pairs;
mod shapes;
mod sleep;
mod snapshots;
mod space;
mod stacking;
mod surfaces;
mod targets;
mod tunnelling;
mod vehicles;
mod water;
