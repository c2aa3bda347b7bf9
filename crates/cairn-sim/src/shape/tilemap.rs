//! A grid of solid and empty tiles, and the outline of its solid ones.
//!
//! Each side between a solid and an empty tile is one facet. Facets are kept by block, and a facet's index follows
//! from the tiles of its block alone. So an edit redoes at most four blocks, and the result does not depend on
//! the edits that led to it.

use super::chain::segment;
use super::check::{LARGEST_SIZE, SMALLEST_SIZE, length};
use super::{Facet, MeshPart};
use crate::{Coordinates, Error};
use glam::{DVec2, IVec2, Vec2, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// Tiles along each side of a block.
const BLOCK: usize = 4;
/// The facet indices that belong to each block.
const SLOTS: u32 = 4 * (BLOCK * BLOCK) as u32;
/// Blocks in each of the pages that copies of a mesh share.
const PAGE: usize = 128;
const MOST_BLOCKS: usize = (2048 / BLOCK) * (2048 / BLOCK);

/// Which tiles of a 2D grid are solid.
///
/// Tile (0, 0) has a corner on the origin, and tile (`column`, `row`) is that many tile sizes further.
/// So with a negative height, rows run toward -Y.
///
/// ```
/// use cairn_sim::*;
///
/// let picture = ["#..#", "####"];
/// let tiles = Tilemap::from_fn(4, 2, [1.0, -1.0], |column, row| picture[row].as_bytes()[column] == b'#')?;
/// let mut level = Shape::tilemap(tiles);
/// level.set_tile(1, 0, true)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Tilemap {
    columns: usize,
    rows: usize,
    tile_size: Vec2,
    /// One bit for each tile, row after row.
    solid: Vec<u64>,
}

/// The fields of a [`Tilemap`], which are checked when they are loaded.
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved(usize, usize, Vec2, Vec<u64>);

impl From<Tilemap> for Saved {
    fn from(map: Tilemap) -> Self {
        Self(map.columns, map.rows, map.tile_size, map.solid)
    }
}

impl TryFrom<Saved> for Tilemap {
    type Error = Error;

    fn try_from(Saved(columns, rows, tile_size, solid): Saved) -> Result<Self, Error> {
        if solid.len() != columns.saturating_mul(rows).div_ceil(64) {
            return Err(Error::invalid("tiles", format!("must fill a grid of {columns} by {rows}")));
        }
        Self::from_fn(columns, rows, tile_size, |column, row| bit(&solid, row * columns + column))
    }
}

#[inline]
fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

impl Tilemap {
    /// A grid that is solid where `is_solid(column, row)` says so.
    ///
    /// # Errors
    /// If there is no tile, there are more than on a map of 2048 by 2048, a tile is smaller than 0.1 mm, or the
    /// map is larger than 1,000 km.
    pub fn from_fn(
        columns: usize,
        rows: usize,
        tile_size: impl Into<Vec2>,
        mut is_solid: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        if !(1..=MOST_BLOCKS).contains(&columns.div_ceil(BLOCK).saturating_mul(rows.div_ceil(BLOCK))) {
            let reason = format!("must be from 1 to as many as 2048 by 2048, but are {columns} by {rows}");
            return Err(Error::invalid("tiles", reason));
        }
        let solid = vec![0; (columns * rows).div_ceil(64)];
        let mut map = Self { columns, rows, tile_size: Vec2::ONE, solid }.scaled(tile_size.into())?;
        for index in 0..columns * rows {
            map.solid[index / 64] |= u64::from(is_solid(index % columns, index / columns)) << (index % 64);
        }
        Ok(map)
    }

    /// How many tiles there are along X.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How many tiles there are along Y.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The step from one column, and one row, to the next.
    pub fn tile_size(&self) -> Vec2 {
        self.tile_size
    }

    /// Whether that tile is solid. Those outside the grid are not.
    pub fn is_solid(&self, column: usize, row: usize) -> bool {
        column < self.columns && row < self.rows && bit(&self.solid, row * self.columns + column)
    }

    /// The column and row of the tile at a point of the shape's frame, if that is on the grid.
    pub fn tile_at(&self, point: impl Coordinates) -> Option<(usize, usize)> {
        let place = point.coordinates().truncate() / self.tile_size.as_dvec2();
        let (column, row) = (place.x as usize, place.y as usize);
        (place.cmpge(DVec2::ZERO).all() && column < self.columns && row < self.rows).then_some((column, row))
    }

    pub(super) fn scaled(self, factors: Vec2) -> Result<Self, Error> {
        let tile_size = self.tile_size * factors;
        for (size, count) in [(tile_size.x, self.columns), (tile_size.y, self.rows)] {
            length("tile_size", size.abs(), SMALLEST_SIZE)?;
            length("tile_size", count as f32 * size, -LARGEST_SIZE)?;
        }
        Ok(Self { tile_size, ..self })
    }

    /// The corner of the grid that is opposite the origin.
    pub(super) fn far_corner(&self) -> Vec3 {
        self.position(IVec2::new(self.columns as i32, self.rows as i32)).as_vec2().extend(0.0)
    }

    /// The box of each block, whether or not it has facets.
    pub(super) fn block_boxes(&self) -> Vec<[[f32; 3]; 2]> {
        let bounds = |block| {
            let first = self.first_tile(block);
            let [a, b] = [first, first + BLOCK as i32].map(|corner| self.position(corner).as_vec2().extend(0.0));
            [a.min(b).to_array(), a.max(b).to_array()]
        };
        (0..self.block_count()).map(bounds).collect()
    }

    pub(super) fn part(&self, facet: u32) -> Option<MeshPart> {
        let (tile, _) = self.open_sides((facet / SLOTS) as usize).nth((facet % SLOTS) as usize)?;
        Some(MeshPart::Tile { column: tile.x as usize, row: tile.y as usize })
    }

    fn position(&self, corner: IVec2) -> DVec2 {
        corner.as_dvec2() * self.tile_size.as_dvec2()
    }

    fn holds(&self, tile: IVec2) -> bool {
        tile.min_element() >= 0 && self.is_solid(tile.x as usize, tile.y as usize)
    }

    fn block_count(&self) -> usize {
        self.columns.div_ceil(BLOCK) * self.rows.div_ceil(BLOCK)
    }

    fn first_tile(&self, block: usize) -> IVec2 {
        let across = self.columns.div_ceil(BLOCK);
        IVec2::new((block % across) as i32, (block / across) as i32) * BLOCK as i32
    }

    /// Each solid tile of a block, once with the step to each empty neighbour.
    fn open_sides(&self, block: usize) -> impl Iterator<Item = (IVec2, IVec2)> {
        let (first, side) = (self.first_tile(block), BLOCK as i32);
        let tiles = (0..side * side).map(move |i| first + IVec2::new(i % side, i / side));
        tiles
            .filter(|&tile| self.holds(tile))
            .flat_map(|tile| [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|out| (tile, out)))
            .filter(|&(tile, out)| !self.holds(tile + out))
    }

    fn facets(&self, block: usize) -> Vec<Facet> {
        let mirrored = self.tile_size.signum().element_product() < 0.0;
        let facet = |(tile, out): (IVec2, IVec2)| {
            // An end of the side, and the corner that the outline reaches next. Tiles that meet only at a
            // corner count as joined there.
            let end = |along: IVec2| {
                let corner = tile + (IVec2::ONE + out + along) / 2;
                let onward = match (self.holds(tile + along + out), self.holds(tile + along)) {
                    (true, _) => out,
                    (false, true) => along,
                    (false, false) => -out,
                };
                [corner, corner + onward].map(|corner| self.position(corner).extend(0.0))
            };
            let along = if mirrored { -out.perp() } else { out.perp() };
            let ([start, before], [end, after]) = (end(-along), end(along));
            segment(Some(before), start, end, Some(after))
        };
        self.open_sides(block).map(facet).collect()
    }
}

/// A tilemap's facets, by page and block.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(Vec<Arc<Vec<Vec<Facet>>>>);

impl Blocks {
    pub fn of(map: &Tilemap) -> Self {
        let count = map.block_count();
        let page = |first: usize| Arc::new((first..count.min(first + PAGE)).map(|block| map.facets(block)).collect());
        Self((0..count).step_by(PAGE).map(page).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Facet> {
        self.0.iter().flat_map(|page| page.iter().flatten())
    }

    pub fn indices(&self, block: u32) -> Range<u32> {
        block * SLOTS..block * SLOTS + self.block(block).len() as u32
    }

    pub fn facet(&self, index: u32) -> &Facet {
        &self.block(index / SLOTS)[(index % SLOTS) as usize]
    }

    fn block(&self, block: u32) -> &[Facet] {
        &self.0[block as usize / PAGE][block as usize % PAGE]
    }

    /// Makes a tile of `map` solid if it is empty, and empty if it is solid.
    pub fn toggle(&mut self, map: &mut Tilemap, column: usize, row: usize) {
        let index = row * map.columns + column;
        map.solid[index / 64] ^= 1 << (index % 64);
        // A facet depends on its own tile and the eight around it.
        let around = |at: usize, count: usize| at.saturating_sub(1) / BLOCK..=(at + 1).min(count - 1) / BLOCK;
        for y in around(row, map.rows) {
            for block in around(column, map.columns).map(|x| y * map.columns.div_ceil(BLOCK) + x) {
                Arc::make_mut(&mut self.0[block / PAGE])[block % PAGE] = map.facets(block);
            }
        }
    }
}
