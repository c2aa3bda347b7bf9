//! What bodies are made of: geometry, its place on the body, and its material.

#[cfg(feature = "2d")]
mod chain;
mod check;
#[cfg(feature = "2d")]
mod d2;
#[cfg(feature = "3d")]
mod d3;
mod extent;
mod hull;
mod mass;
mod mesh;
mod part;
#[cfg(feature = "3d")]
mod triangles;

pub(crate) use check::unit_rotation;
pub(crate) use extent::Extent;
pub use hull::Hull;
pub(crate) use hull::HullData;
pub(crate) use mass::mass_properties;
pub(crate) use mesh::Facet;
pub use mesh::Mesh;
pub use part::{OneWay, Shape};

use crate::dim::Dim;
use std::sync::Arc;

/// The form of a shape, in its own frame.
///
/// Half extents and radii go from 0.1 mm to 1,000 km. Hulls and meshes are shared, so a clone is cheap.
#[derive(Clone, Debug)]
pub enum Geometry<D: Dim> {
    /// A rectangle or cuboid about the origin.
    Box {
        /// Half of the size along each axis.
        half_extents: D::Vector,
    },
    /// A circle or sphere about the origin.
    Ball {
        /// The distance from the centre to the surface.
        radius: f32,
    },
    /// Everything within `radius` of a segment along Y.
    Capsule {
        /// The distance from the segment to the surface.
        radius: f32,
        /// Half of the segment's length, which may be 0. The round caps add to it.
        half_height: f32,
    },
    /// A convex polygon or polyhedron.
    Hull(Arc<Hull<D>>),
    /// A chain or triangle mesh: a one-sided, massless surface for static and kinematic bodies.
    Mesh(Arc<Mesh<D>>),
}
