//! The shapes that only 2D has.

use super::{Geometry, Hull, Mesh, MeshSource, Shape, Tilemap};
use crate::D2;
use crate::error::Error;
use glam::Vec2;
use std::sync::Arc;

impl Shape<D2> {
    /// A rectangle of this full size, about the origin.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Geometry::Box { half_extents: 0.5 * Vec2::new(width, height) })
    }

    /// A rectangle of this full size with its corners rounded off. `radius` is at most half of its shorter side.
    pub fn rounded_rect(width: f32, height: f32, radius: f32) -> Self {
        Self::new(Geometry::RoundedBox { half_extents: 0.5 * Vec2::new(width, height) - radius, radius })
    }

    /// A massless line that blocks from both sides, on any type of body. See [`Hull::segment`].
    pub fn segment(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self, Error> {
        Ok(Self::new(Hull::segment(start.into(), end.into())?.into()))
    }

    /// Convex polygons that fill an outline but for its holes, for any type of body. See [`Hull::split_outline`].
    pub fn concave_polygon(points: &[Vec2], holes: &[&[Vec2]]) -> Result<Vec<Self>, Error> {
        Ok(Hull::split_outline(points, holes)?.into_iter().map(|piece| Self::new(piece.into())).collect())
    }

    /// A line through the points that collides on its right. See [`Mesh::chain`].
    pub fn chain(points: &[Vec2], looped: bool) -> Result<Self, Error> {
        Ok(Self::new(Mesh::chain(points, looped)?.into()))
    }

    /// The same chain, colliding on its other side. Its edges keep their numbers.
    ///
    /// # Errors
    /// If the shape is no chain.
    pub fn reversed(&self) -> Result<Self, Error> {
        let Some(&MeshSource::Chain { ref points, looped, reversed }) = self.geometry.source() else {
            return Err(Error::invalid("shape", "must be a chain to be reversed"));
        };
        let source = MeshSource::Chain { points: points.clone(), looped, reversed: !reversed };
        Ok(Self { geometry: Mesh::from_source(source)?.into(), ..self.clone() })
    }

    /// The solid tiles of a grid, with no seams between them. It is for static and kinematic bodies.
    pub fn tilemap(tiles: Tilemap) -> Self {
        Self::new(Mesh::of_tiles(tiles).into())
    }

    /// Makes one tile of a tilemap solid or empty. Only the tiles around it are prepared again.
    ///
    /// Clones of the shape, such as the one in a world, stay as they were.
    ///
    /// # Errors
    /// If the shape is no tilemap, or the tile is not on its grid.
    pub fn set_tile(&mut self, column: usize, row: usize, solid: bool) -> Result<(), Error> {
        let Some(tiles) = self.tiles() else {
            return Err(Error::invalid("shape", "must be a tilemap to have tiles"));
        };
        for (field, index, count) in [("column", column, tiles.columns()), ("row", row, tiles.rows())] {
            if index >= count {
                return Err(Error::invalid(field, format!("must be below {count}, but is {index}")));
            }
        }
        if tiles.is_solid(column, row) != solid
            && let Geometry::Mesh(mesh) = &mut self.geometry
        {
            Arc::make_mut(mesh).toggle_tile(column, row);
        }
        Ok(())
    }

    /// The grid, if the shape is a tilemap.
    pub fn tiles(&self) -> Option<&Tilemap> {
        if let MeshSource::Tilemap(tiles) = self.geometry.source()? { Some(tiles) } else { None }
    }
}

impl Mesh<D2> {
    /// A line through the points, closed if `looped`.
    ///
    /// Every segment collides on its right, seen with Y up. So ground runs from right to left, a counter-clockwise
    /// loop keeps bodies out, and a clockwise one keeps them in. A point that repeats the one before is skipped,
    /// and a loop may end on its first point.
    ///
    /// # Errors
    /// If there are fewer than 2 different points (3 in a loop) or more than 4,000,000 points, or a coordinate is
    /// not within ±1,000 km.
    pub fn chain(points: &[Vec2], looped: bool) -> Result<Self, Error> {
        Self::from_source(MeshSource::Chain { points: points.to_vec(), looped, reversed: false })
    }
}
