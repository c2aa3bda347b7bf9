//! What bodies are made of: geometry, its place on the body, and its material.

mod chain;
mod check;
mod concave;
#[cfg(feature = "2d")]
mod d2;
#[cfg(feature = "3d")]
mod d3;
#[cfg(feature = "decomposition")]
mod decomposition;
mod def;
mod drawing;
mod extent;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod scale;
mod source;
mod tilemap;
mod triangles;

pub(crate) use check::{check_material, unit_rotation, unit_turn};
pub use def::{OneWay, Shape};
pub(crate) use drawing::edges_of;
pub(crate) use extent::Extent;
pub use height_field::HeightField;
pub use hull::Hull;
pub(crate) use hull::{HullData, Plate, build as build_hull};
pub(crate) use mass::{even_spread, mass_properties};
pub(crate) use mesh::Facet;
pub use mesh::Mesh;
pub use source::{MeshPart, MeshSource};
pub use tilemap::Tilemap;

use crate::dim::Dim;
use std::sync::Arc;

/// The form of a shape, in its own frame.
///
/// Half extents and radii go from 0.0001 to 1,000,000 of the world's units. The limits on shapes do not scale with
/// those, so where they are given in millimetres or kilometres, a unit counts as a metre.
///
/// Hulls and meshes are shared, so a clone is cheap.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub enum Geometry<D: Dim> {
    /// A rectangle or cuboid about the origin.
    Box {
        /// Half of the size along each axis.
        half_extents: D::Vector,
    },
    /// In 2D, everything within `radius` of a rectangle about the origin.
    RoundedBox {
        /// Half of that rectangle's size along each axis, which may be 0. The radius adds to it.
        half_extents: D::Vector,
        /// Of the corners. It may be 0 if no half extent is.
        radius: f32,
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
    /// In 3D, two balls on the Y axis and the cone that joins them smoothly.
    TaperedCapsule {
        /// Of the ball at `half_height`.
        top_radius: f32,
        /// Of the ball at `-half_height`.
        bottom_radius: f32,
        /// Half of the distance between their centres, which may be 0.
        half_height: f32,
    },
    /// In 3D, a cylinder along Y about the origin.
    Cylinder {
        /// The distance from the axis to the side.
        radius: f32,
        /// The distance from the origin to each flat cap.
        half_height: f32,
    },
    /// A convex polygon or polyhedron, or in 2D a segment.
    Hull(#[serde(with = "crate::snapshot::sharing")] Arc<Hull<D>>),
    /// A chain, tilemap, triangle mesh or height field: a one-sided, massless surface for static and kinematic bodies.
    Mesh(#[serde(with = "crate::snapshot::sharing")] Arc<Mesh<D>>),
}

impl<D: Dim> Geometry<D> {
    /// What it was made from, if it is a [`Mesh`].
    pub fn source(&self) -> Option<&MeshSource> {
        if let Self::Mesh(mesh) = self { Some(mesh.source()) } else { None }
    }
}

/// A hull or mesh equals only its own clones.
impl<D: Dim> PartialEq for Geometry<D> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let measures = |geometry: &Self| match *geometry {
            Self::Box { half_extents } => (half_extents, [0.0; 3], 0),
            Self::RoundedBox { half_extents, radius } => (half_extents, [radius; 3], 0),
            Self::Ball { radius } => (D::Vector::default(), [radius; 3], 0),
            Self::Capsule { radius, half_height } | Self::Cylinder { radius, half_height } => {
                (D::Vector::default(), [radius, radius, half_height], 0)
            }
            Self::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                (D::Vector::default(), [top_radius, bottom_radius, half_height], 0)
            }
            Self::Hull(ref hull) => (D::Vector::default(), [0.0; 3], Arc::as_ptr(hull).addr()),
            Self::Mesh(ref mesh) => (D::Vector::default(), [0.0; 3], Arc::as_ptr(mesh).addr()),
        };
        std::mem::discriminant(self) == std::mem::discriminant(other) && measures(self) == measures(other)
    }
}

impl<D: Dim> From<Hull<D>> for Geometry<D> {
    fn from(hull: Hull<D>) -> Self {
        Self::Hull(Arc::new(hull))
    }
}

impl<D: Dim> From<Mesh<D>> for Geometry<D> {
    fn from(mesh: Mesh<D>) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}
