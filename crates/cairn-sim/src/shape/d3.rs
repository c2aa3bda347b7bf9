//! The shapes that only 3D has.

use super::{Geometry, HeightField, Mesh, MeshSource, Shape};
use crate::D3;
use crate::error::Error;
use glam::{Vec2, Vec3};

impl Shape<D3> {
    /// A box of this full size, about the origin.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(Geometry::Box { half_extents: 0.5 * Vec3::new(width, height, depth) })
    }

    /// An upright cylinder, `2 * half_height` tall.
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Self::new(Geometry::Cylinder { radius, half_height })
    }

    /// An upright capsule whose ends differ in size. Their centres are `2 * half_height` apart.
    pub fn tapered_capsule(top_radius: f32, bottom_radius: f32, half_height: f32) -> Self {
        Self::new(Geometry::TaperedCapsule { top_radius, bottom_radius, half_height })
    }

    /// Triangles that collide on the side from which they look counter-clockwise. See [`Mesh::new`].
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Ok(Self::new(Mesh::new(vertices, triangles)?.into()))
    }

    /// Terrain about the origin, from rows of `columns` heights. `cell_size` is along X and Z. See [`HeightField`].
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let valley = Shape::height_field(&[1.0, 0.0, 1.0, 1.0, 0.0, 1.0], 3, [4.0, 10.0])?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the heights do not fill at least two rows of at least two, there are more than 2,000,000, a cell is
    /// smaller than 0.1 mm, or a coordinate is not within ±1,000 km.
    pub fn height_field(heights: &[f32], columns: usize, cell_size: impl Into<Vec2>) -> Result<Self, Error> {
        let Vec2 { x, y: z } = cell_size.into();
        let field = HeightField { heights: heights.to_vec(), columns, scale: Vec3::new(x, 1.0, z) };
        Ok(Self::new(Mesh::from_source(MeshSource::HeightField(field))?.into()))
    }
}

impl Mesh<D3> {
    /// A surface of triangles, each three indices into `vertices`.
    ///
    /// A triangle collides on the side from which it looks counter-clockwise. Vertices at the same position count as
    /// one, so triangles need not share indices to join smoothly. Triangles of zero area are skipped.
    ///
    /// # Errors
    /// If an index is out of range, no triangle has an area, a coordinate is not within ±1,000 km, or there are more
    /// than 4,000,000 triangles or 12,000,000 vertices.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::from_source(MeshSource::Triangles { vertices: vertices.to_vec(), triangles: triangles.to_vec() })
    }
}
