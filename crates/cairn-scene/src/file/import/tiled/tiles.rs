//! A tile layer as the parts of one collider: a tilemap for each kind of full tile, and the shapes of the others.

use super::figure::{Figure, turn, vector};
use super::properties::Properties;
use super::{Maker, screen};
use glam::{DAffine2, DMat2, DVec2, IVec2};
use serde_json::{Map, Value as Json, json};
use std::collections::HashMap;
use tiled::{ChunkData, LayerTile, Tile, TileLayer, Tileset};

const MOST_SHAPES: usize = 250_000;

/// What a tile collides as, in pixels from the top left of its picture, and the size of that picture.
pub(super) fn figures_of(
    tile: Option<&Tile>,
    tileset: &Tileset,
    [flip_h, flip_v, flip_d]: [bool; 3],
    properties: &Properties,
) -> (Vec<(Figure, Properties)>, DVec2) {
    let image = tile.and_then(|tile| match (&tile.image_rect, &tile.image) {
        (Some(part), _) => Some(DVec2::new(part.width.into(), part.height.into())),
        (None, image) => image.as_ref().map(|image| DVec2::new(image.width.into(), image.height.into())),
    });
    let upright = image.unwrap_or(DVec2::new(tileset.tile_width.into(), tileset.tile_height.into()));
    // The diagonal flip comes first.
    let (swap, size) = match flip_d {
        true => (DMat2::from_cols(DVec2::Y, DVec2::X), DVec2::new(upright.y, upright.x)),
        false => (DMat2::IDENTITY, upright),
    };
    let mirrored = DVec2::new(u8::from(flip_h).into(), u8::from(flip_v).into());
    let flip = DAffine2::from_mat2_translation(DMat2::from_diagonal(1.0 - 2.0 * mirrored) * swap, size * mirrored);

    let drawn = tile.and_then(|tile| tile.collision.as_ref()).map_or(&[][..], |layer| layer.object_data());
    let mut figures = Vec::new();
    for object in drawn {
        let place =
            flip * DAffine2::from_translation(DVec2::new(object.x.into(), object.y.into())) * turn(object.rotation);
        figures.extend(Figure::of(object).map(|figure| (figure.moved(place), properties.with(&object.properties))));
    }
    if figures.is_empty() {
        figures.push((Figure::rectangle(size), properties.clone()));
    }
    figures.retain(|(_, properties)| properties.is_solid());
    (figures, size)
}

/// One tile of a tileset, flipped one way.
#[derive(Default)]
struct Stamp {
    /// The tilemaps that it fills its cell of.
    kinds: Vec<usize>,
    /// Its other shapes, from the cell's top left.
    figures: Vec<(Figure, Map<String, Json>)>,
}

impl Maker<'_> {
    pub(super) fn tile_parts(&mut self, layer: &TileLayer, properties: &Properties) -> Result<Vec<Json>, String> {
        let (first, size) = extent(layer);
        // Two far-apart chunks of an infinite map can span more cells than a 32-bit `usize` counts.
        let cells = (size.x as usize).saturating_mul(size.y as usize);
        self.count_cells(cells)?;
        let (mut stamps, mut kinds, mut parts) = (HashMap::new(), Vec::new(), Vec::new());
        for index in 0..cells {
            let at = first + IVec2::new((index % size.x as usize) as i32, (index / size.x as usize) as i32);
            let Some(tile) = layer.get_tile(at.x, at.y) else { continue };
            let key = (tile.tileset_index(), tile.id(), [tile.flip_h, tile.flip_v, tile.flip_d]);
            let stamp = stamps.entry(key).or_insert_with(|| self.stamp(&tile, properties, &mut kinds));
            for &kind in &stamp.kinds {
                let marks: &mut Vec<u8> = &mut kinds[kind].1;
                if marks.is_empty() {
                    self.count_cells(cells)?;
                    marks.resize(cells, b'.');
                }
                marks[index] = b'#';
            }
            for (figure, fields) in &stamp.figures {
                for part in figure.parts(at.as_dvec2() * self.cell * self.scale) {
                    self.shapes += 1 + part["points"].as_array().map_or(0, |points| points.len() / 8);
                    parts.push(with_fields(part, fields, Some(format!("{},{}", at.x, at.y))));
                }
            }
            if self.shapes > MOST_SHAPES {
                return Err(format!("has more than the limit of {MOST_SHAPES} shapes on tiles that are not full"));
            }
        }
        let step = self.cell * self.scale;
        let tilemaps = kinds.iter().map(|(fields, marks)| {
            let rows: Json = marks.chunks(size.x as usize).map(String::from_utf8_lossy).collect();
            let (tile_size, offset) = (vector(step.with_y(-step.y)), vector(first.as_dvec2() * step));
            with_fields(
                json!({ "shape": "tilemap", "tiles": rows, "tile_size": tile_size, "offset": offset }),
                fields,
                None,
            )
        });
        Ok(tilemaps.chain(parts).collect())
    }

    fn count_cells(&mut self, cells: usize) -> Result<(), String> {
        self.cells = self.cells.saturating_add(cells as u64);
        if self.cells > 2 * screen::MOST_CELLS {
            return Err(format!("has more than the limit of {} tiles", screen::MOST_CELLS));
        }
        Ok(())
    }

    fn stamp(&self, placed: &LayerTile, outer: &Properties, kinds: &mut Vec<(Map<String, Json>, Vec<u8>)>) -> Stamp {
        let (tile, tileset) = (placed.get_tile(), placed.get_tileset());
        let properties = tile.as_ref().map_or(outer.clone(), |tile| outer.with(&tile.properties));
        let (figures, size) =
            figures_of(tile.as_ref(), tileset, [placed.flip_h, placed.flip_v, placed.flip_d], &properties);
        // A picture stands on the bottom left corner of its cell.
        let corner = DVec2::new(tileset.offset_x.into(), f64::from(tileset.offset_y) + self.cell.y - size.y);
        let mut stamp = Stamp::default();
        for (figure, properties) in figures {
            let (figure, fields) = (figure.moved(DAffine2::from_translation(corner)), properties.of_collider());
            if figure.as_box() == Some([DVec2::ZERO, self.cell]) {
                let kind = kinds.iter().position(|(other, _)| *other == fields).unwrap_or(kinds.len());
                kinds.extend((kind == kinds.len()).then_some((fields, Vec::new())));
                stamp.kinds.push(kind);
            } else {
                stamp.figures.push((figure.moved(DAffine2::from_scale(self.scale)), fields));
            }
        }
        stamp
    }
}

pub(super) fn with_fields(mut part: Json, fields: &Map<String, Json>, id: Option<String>) -> Json {
    if let Json::Object(part) = &mut part {
        part.extend(fields.clone().into_iter().chain(id.map(|id| ("id".into(), id.into()))));
    }
    part
}

/// The first tile, and the number of columns and rows.
fn extent(layer: &TileLayer) -> (IVec2, IVec2) {
    match layer {
        TileLayer::Finite(layer) => (IVec2::ZERO, IVec2::new(layer.width() as i32, layer.height() as i32)),
        TileLayer::Infinite(layer) => {
            let places = || layer.chunks().map(|(place, _)| IVec2::from(place));
            let chunk = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            let bounds = places().reduce(IVec2::min).zip(places().reduce(IVec2::max));
            bounds.map_or_else(Default::default, |(low, high)| (low * chunk, (high - low + 1) * chunk))
        }
    }
}
