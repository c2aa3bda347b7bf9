//! Terrain from a grid of heights.

use super::check::{LARGEST_SIZE, SMALLEST_SIZE, at_most, coordinates, length};
use super::mesh::{Facet, MOST_FACETS};
use super::{MeshPart, triangles};
use crate::error::Error;
use glam::Vec3;

/// A grid of heights over the X-Z plane, centred on the origin. It collides from above.
///
/// Each cell is two triangles, which meet on the diagonal from its first sample to its last.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct HeightField {
    /// Row after row. Columns run along X and rows along Z, and there are at least two of each.
    pub heights: Vec<f32>,
    /// How many heights make a row.
    pub columns: usize,
    /// The size of a cell on X and Z, and on Y what multiplies the heights. A negative value mirrors the field.
    pub scale: Vec3,
}

impl HeightField {
    /// Each facet, with the number of its triangle.
    pub(super) fn facets(&self) -> Result<(Vec<Facet>, Vec<u32>), Error> {
        let Self { ref heights, columns, scale } = *self;
        at_most("heights", heights.len(), MOST_FACETS / 2)?;
        if columns < 2 || heights.len() / columns < 2 || heights.len() % columns != 0 {
            let found = format!("{} heights in rows of {columns}", heights.len());
            return Err(Error::invalid("heights", format!("must fill a grid of at least 2 by 2, but has {found}")));
        }
        let rows = heights.len() / columns;
        for (cell, samples) in [(scale.x, columns), (scale.z, rows)] {
            length("cell_size", cell.abs(), SMALLEST_SIZE)?;
            length("cell_size", 0.5 * (samples - 1) as f32 * cell, -LARGEST_SIZE)?;
        }
        let from_middle = |index: usize, count: usize| index as f32 - 0.5 * (count - 1) as f32;
        let sample =
            |i: usize| Vec3::new(from_middle(i % columns, columns), heights[i], from_middle(i / columns, rows));
        let vertices: Vec<Vec3> = (0..heights.len()).map(|i| sample(i) * scale).collect();
        coordinates("heights", &vertices)?;

        let (row, mirrored) = (columns as u32, scale.signum().element_product() < 0.0);
        let cells = (0..(heights.len() - columns) as u32).filter(|first| first % row != row - 1);
        let halves = cells.flat_map(|i| [[i, i + row, i + row + 1], [i, i + row + 1, i + 1]]);
        let wound: Vec<_> = halves.map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }).collect();
        triangles::facets(&vertices, &wound)
    }

    pub(super) fn part(&self, triangle: usize) -> MeshPart {
        MeshPart::Cell { column: triangle / 2 % (self.columns - 1), row: triangle / 2 / (self.columns - 1) }
    }
}
