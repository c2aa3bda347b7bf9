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
#[cfg(feature = "3d")]
mod triangles;

pub(crate) use check::unit_rotation;
pub(crate) use extent::Extent;
pub use hull::Hull;
pub(crate) use hull::HullData;
pub(crate) use mass::mass_properties;
pub(crate) use mesh::Facet;
pub use mesh::Mesh;

use crate::dim::Dim;
use crate::error::Error;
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

/// One part of a body.
///
/// A shape is plain data. Its numbers are checked when it is added to a world, or by [`check`](Self::check).
#[derive(Clone, Debug)]
pub struct Shape<D: Dim> {
    /// Its form.
    pub geometry: Geometry<D>,
    /// Where the geometry's origin lies in the body's frame.
    pub offset: D::Vector,
    /// How the geometry is turned about its own origin.
    pub rotation: D::Rotation,
    /// Kilograms per square metre in 2D and per cubic metre in 3D. 0 or more; the default is 1.
    pub density: f32,
    /// 0 or more; the default is 0.6. A contact uses the geometric mean of its two shapes' values.
    pub friction: f32,
    /// From 0 (the default, no bounce) to 1. A contact uses the larger of its two shapes' values.
    pub restitution: f32,
    /// Any number of yours. Events return it.
    pub user_data: u64,
}

impl<D: Dim> Shape<D> {
    /// The geometry at the body's origin, in the default material.
    pub fn new(geometry: Geometry<D>) -> Self {
        Self {
            geometry,
            offset: D::Vector::default(),
            rotation: D::Rotation::default(),
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            user_data: 0,
        }
    }

    /// A circle or sphere.
    pub fn ball(radius: f32) -> Self {
        Self::new(Geometry::Ball { radius })
    }

    /// An upright capsule, `2 * (half_height + radius)` tall.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::new(Geometry::Capsule { radius, half_height })
    }

    /// The smallest convex shape that holds the points. See [`Hull::new`] for what is refused.
    pub fn convex_hull(points: &[D::Vector]) -> Result<Self, Error> {
        Ok(Self::new(Geometry::Hull(Arc::new(Hull::new(points)?))))
    }

    /// Sets where the geometry's origin lies in the body's frame.
    #[must_use]
    pub fn offset(self, offset: impl Into<D::Vector>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets how the geometry is turned about its own origin.
    #[must_use]
    pub fn rotation(self, rotation: D::Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the mass per square metre (2D) or cubic metre (3D).
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets the coefficient of friction.
    #[must_use]
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the share of the approach speed that a bounce gives back.
    #[must_use]
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the number that events return for this shape.
    #[must_use]
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
