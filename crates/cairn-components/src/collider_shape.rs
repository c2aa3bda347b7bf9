//! The geometry of a collider as it was authored.

use crate::{Dimension, Fault};
use cairn_sim::{Geometry, Hull};
use std::sync::Arc;

/// A collider's geometry, before its entity's scale. Clones share what was built from points.
#[derive(Clone, Debug)]
pub enum ColliderShape<D: Dimension> {
    /// Any geometry of a world, such as `Shape::cylinder(0.5, 1.0).geometry`. It becomes one shape.
    Whole(Geometry<D>),
    /// A 2D outline, from [`ColliderShape::concave_polygon`]. It becomes one shape for each convex piece.
    Concave(Arc<ConcavePolygon<D>>),
}

/// An outline, with the pieces that it was split into.
#[derive(Debug)]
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
        }
    }
}
