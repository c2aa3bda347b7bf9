//! The geometry of a collider as it was authored.

use crate::{Dimension, Fault};
use cairn_sim::{Geometry, Hull};
use glam::Vec3;
use std::sync::Arc;

/// A collider's geometry, before its entity's scale. Clones share what was built from points.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub enum ColliderShape<D: Dimension> {
    /// Any geometry of a world, such as `Shape::cylinder(0.5, 1.0).geometry`. It becomes one shape.
    Whole(Geometry<D>),
    /// A 2D outline, from [`ColliderShape::concave_polygon`]. It becomes one shape for each convex piece.
    Concave(Arc<ConcavePolygon<D>>),
    /// What a scene has read from a model or a picture. A scene file keeps the path, and not the geometry.
    Imported(Arc<ImportedShape<D>>),
}

/// Geometry from a file.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct ImportedShape<D: Dimension> {
    /// Where it is from.
    pub source: ShapeFile,
    /// Each becomes one shape.
    pub pieces: Vec<Geometry<D>>,
}

/// A file, and what to make of it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ShapeFile {
    /// As the scene file gives it.
    pub path: String,
    /// The name of the one object or node to take from a model.
    pub node: Option<String>,
    /// What it becomes.
    pub conversion: Conversion,
}

/// What a file becomes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Conversion {
    /// A model's triangles.
    Mesh,
    /// The convex hull of a model.
    Hull,
    /// Convex hulls that together stand for a model.
    Decomposition {
        /// The share of the volume that a hull may add.
        tolerance: f32,
        /// Of the model and the tolerance, to tell whether saved hulls still fit them.
        checksum: u32,
    },
    /// Terrain from a grey picture.
    HeightField {
        /// The size of a cell on X and Z, and the height of white on Y.
        scale: Vec3,
    },
}

/// An outline, with the pieces that it was split into.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct ConcavePolygon<D: Dimension> {
    points: Vec<D::Vector>,
    holes: Vec<Vec<D::Vector>>,
    pieces: Vec<Geometry<D>>,
}

impl<D: Dimension> ConcavePolygon<D> {
    /// The outline as it was given.
    pub fn points(&self) -> &[D::Vector] {
        &self.points
    }

    /// The holes as they were given.
    pub fn holes(&self) -> &[Vec<D::Vector>] {
        &self.holes
    }
}

impl<D: Dimension> From<Geometry<D>> for ColliderShape<D> {
    fn from(geometry: Geometry<D>) -> Self {
        Self::Whole(geometry)
    }
}

impl<D: Dimension> ColliderShape<D> {
    /// A circle or sphere.
    pub fn ball(radius: f32) -> Self {
        Geometry::Ball { radius }.into()
    }

    /// Splits a 2D outline into convex pieces. See [`Hull::split_outline`].
    pub fn concave_polygon(points: Vec<D::Vector>, holes: Vec<Vec<D::Vector>>) -> Result<Self, Fault> {
        let hulls = Hull::split_outline(&points, &holes.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let pieces = hulls.into_iter().map(Geometry::from).collect();
        Ok(Self::Concave(Arc::new(ConcavePolygon { points, holes, pieces })))
    }

    /// The geometry of each shape that it becomes.
    pub fn pieces(&self) -> &[Geometry<D>] {
        match self {
            Self::Whole(geometry) => std::slice::from_ref(geometry),
            Self::Concave(polygon) => &polygon.pieces,
            Self::Imported(imported) => &imported.pieces,
        }
    }
}
