//! What a mesh is made from, and the names of its parts.

use super::{HeightField, Tilemap};
use glam::{Vec2, Vec3};

/// What a [`Mesh`](super::Mesh) is made from. The same source gives the same mesh, bit for bit.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum MeshSource {
    /// A line in 2D. See [`Mesh::chain`](super::Mesh::chain).
    Chain {
        /// Edge `i` leads from point `i` to the next.
        points: Vec<Vec2>,
        /// Whether an edge joins the last point to the first.
        looped: bool,
        /// Whether the edges collide on their left instead of their right.
        reversed: bool,
    },
    /// A surface in 3D. See [`Mesh::new`](super::Mesh::new).
    Triangles {
        /// The corners.
        vertices: Vec<Vec3>,
        /// Indices of the corners, counter-clockwise seen from the side that collides.
        triangles: Vec<[u32; 3]>,
    },
    /// Terrain in 3D.
    HeightField(HeightField),
    /// A grid of solid and empty tiles in 2D.
    Tilemap(Tilemap),
}

/// The part of a [`MeshSource`] that was hit or touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshPart {
    /// The edge of a chain that starts at this point, counted as the points were given.
    Edge(usize),
    /// The triangle at this index, counted as the triangles were given.
    Triangle(usize),
    /// The cell of a height field between this sample and the next column and row.
    Cell {
        /// Along X.
        column: usize,
        /// Along Z.
        row: usize,
    },
    /// A solid tile of a tilemap.
    Tile {
        /// Along X.
        column: usize,
        /// Along Y.
        row: usize,
    },
}
