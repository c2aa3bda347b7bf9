//! The shapes that only 3D has.

use super::{Geometry, Mesh, Shape};
use crate::D3;
use crate::error::Error;
use glam::Vec3;
use std::sync::Arc;

impl Shape<D3> {
    /// A box of this full size, about the origin.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(Geometry::Box { half_extents: 0.5 * Vec3::new(width, height, depth) })
    }

    /// Triangles that collide on the side from which they look counter-clockwise. See [`Mesh::new`].
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Ok(Self::new(Geometry::Mesh(Arc::new(Mesh::new(vertices, triangles)?))))
    }
}
