//! The geometry of a collider as it was authored, and what scale makes of it.

use crate::pose::{narrow, widen};
use crate::{Dimension, Fault};
use cairn_sim::{Geometry, Shape};
use glam::DVec3;
use std::sync::Arc;

/// A collider's geometry, before its entity's scale.
#[derive(Clone, Debug)]
pub enum ColliderShape<D: Dimension> {
    /// A rectangle or cuboid.
    Box {
        /// Half of its size along each axis.
        half_extents: D::Vector,
    },
    /// A circle or sphere.
    Ball {
        /// Under uneven scale it takes the largest factor.
        radius: f32,
    },
    /// A segment along Y, rounded.
    Capsule {
        /// Under uneven scale it takes the largest factor across the segment.
        radius: f32,
        /// Half of the segment's length. The caps add to it.
        half_height: f32,
    },
    /// A hull, chain or mesh, from [`ColliderShape::from_points`]. Clones share it.
    Baked(Arc<BakedShape<D>>),
}

/// How a list of points makes a shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Topology {
    /// The smallest convex shape around them.
    ConvexHull,
    /// In 2D, edges from each to the next, which collide on their right.
    Chain {
        /// Whether an edge joins the last point to the first.
        looped: bool,
    },
    /// In 3D, triangles between them.
    Mesh {
        /// Indexes of the points, counter-clockwise seen from outside.
        triangles: Vec<[u32; 3]>,
    },
}

/// Points, with the geometry that was built from them. Unscaled colliders use that geometry as it is.
#[derive(Debug)]
pub struct BakedShape<D: Dimension> {
    points: Vec<D::Vector>,
    topology: Topology,
    geometry: Geometry<D>,
}

impl<D: Dimension> BakedShape<D> {
    /// The points as they were given.
    pub fn points(&self) -> &[D::Vector] {
        &self.points
    }

    /// How they make a shape.
    pub fn topology(&self) -> &Topology {
        &self.topology
    }
}

impl<D: Dimension> ColliderShape<D> {
    /// Builds a hull, chain or mesh.
    pub fn from_points(points: Vec<D::Vector>, topology: Topology) -> Result<Self, Fault> {
        let geometry = bake(&points, &topology, false)?;
        Ok(Self::Baked(Arc::new(BakedShape { points, topology, geometry })))
    }

    /// Whether it is a chain or mesh, which have no inside and so no mass.
    pub(crate) fn is_hollow(&self) -> bool {
        matches!(self, Self::Baked(baked) if baked.topology != Topology::ConvexHull)
    }

    pub(crate) fn scaled(&self, scale: DVec3) -> Result<Geometry<D>, Fault> {
        let scale = if D::DIMENSIONS == 2 { scale.with_z(scale.x.abs()) } else { scale };
        let size = scale.abs();
        let times = |length: f32, factor: f64| (f64::from(length) * factor) as f32;
        Ok(match *self {
            Self::Box { half_extents } => Geometry::Box { half_extents: narrow::<D>(widen::<D>(half_extents) * size) },
            Self::Ball { radius } => Geometry::Ball { radius: times(radius, size.max_element()) },
            Self::Capsule { radius, half_height } => Geometry::Capsule {
                radius: times(radius, size.with_y(0.0).max_element()),
                half_height: times(half_height, size.y),
            },
            Self::Baked(ref baked) if scale == DVec3::ONE => baked.geometry.clone(),
            Self::Baked(ref baked) => {
                let points: Vec<_> = baked.points.iter().map(|&point| narrow::<D>(widen::<D>(point) * scale)).collect();
                bake(&points, &baked.topology, scale.element_product() < 0.0)?
            }
        })
    }
}

fn bake<D: Dimension>(points: &[D::Vector], topology: &Topology, mirrored: bool) -> Result<Geometry<D>, Fault> {
    match topology {
        Topology::ConvexHull => Ok(Shape::<D>::convex_hull(points)?.geometry),
        surface => D::surface(points, surface, mirrored),
    }
}
