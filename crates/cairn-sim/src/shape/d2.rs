//! The shapes that only 2D has.

use super::{Geometry, Mesh, Shape};
use crate::D2;
use crate::error::Error;
use glam::Vec2;
use std::sync::Arc;

impl Shape<D2> {
    /// A rectangle of this full size, about the origin.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Geometry::Box { half_extents: 0.5 * Vec2::new(width, height) })
    }

    /// A line through the points that collides on its right. See [`Mesh::chain`].
    pub fn chain(points: &[Vec2], looped: bool) -> Result<Self, Error> {
        Ok(Self::new(Geometry::Mesh(Arc::new(Mesh::chain(points, looped)?))))
    }
}
