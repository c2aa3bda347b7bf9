//! A Tiled map as the entities of a scene file: one for each tile layer and each object.

mod figure;
mod properties;
mod screen;
mod tiles;

use super::MapDocument;
use crate::error::quote;
use crate::file::files::{Files, has_extension};
use crate::file::kinds::number_json;
use crate::file::suggest::hint;
use crate::file::tree;
use figure::{Figure, size_of, turn};
use glam::{DAffine2, DVec2};
use properties::Properties;
use screen::Screen;
use serde_json::{Value as Json, json};
use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use tiled::{Layer, LayerType, Object, ObjectAlignment};
use tiles::{figures_of, with_fields};

const MOST_MEBIBYTES: u64 = 64;
const MOST_FILES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    /// If unset, a tile is one unit wide.
    pub(super) pixels_per_unit: Option<f32>,
    pub(super) is_y_down: bool,
}

pub(super) fn read(path: &Path, chosen: Option<&[String]>, units: Units, files: Files) -> Result<MapDocument, String> {
    if has_extension(path, "tmj") || has_extension(path, "json") {
        return Err("is a map in JSON: save it from Tiled as TMX".into());
    }
    let mut loader = tiled::Loader::with_reader(Source {
        files,
        map: path,
        screen: Screen::default(),
        reads: HashMap::new(),
        refusal: None,
    });
    let map = loader.load_tmx_map(path).map_err(|error| {
        loader.reader_mut().refusal.take().unwrap_or_else(|| format!("is not a sound Tiled map: {error}"))
    })?;
    if map.orientation != tiled::Orientation::Orthogonal {
        return Err(format!("is {}, but only orthogonal maps are read", map.orientation));
    }
    let cell = DVec2::new(map.tile_width.into(), map.tile_height.into());
    let scale =
        DVec2::new(1.0, if units.is_y_down { 1.0 } else { -1.0 }) / units.pixels_per_unit.map_or(cell.x, f64::from);
    let (entities, ids, layer_names) = Default::default();
    let mut maker = Maker { chosen, cell, scale, entities, ids, layer_names, cells: 0, shapes: 0 };
    map.layers().try_for_each(|layer| maker.layer(&layer, DVec2::ZERO, &Properties::default(), chosen.is_none()))?;
    if let Some(name) = chosen.into_iter().flatten().find(|name| !maker.layer_names.contains(name)) {
        return Err(format!("has no layer {}{}", quote(name), hint(name, &maker.layer_names)));
    }
    let bytes = maker.cells as usize + 100 * (maker.shapes + maker.entities.len());
    Ok(MapDocument { document: Json::from_iter([("entities", maker.entities)]), bytes })
}

/// Gives the library a map, its tilesets and its templates.
struct Source<'a> {
    files: Files<'a>,
    map: &'a Path,
    screen: Screen,
    reads: HashMap<PathBuf, usize>,
    refusal: Option<String>,
}

impl Source<'_> {
    fn text(&mut self, path: &Path) -> Result<String, String> {
        // The library reads a file once for each spelling of its path, and over and over if it leads to itself.
        let reads = self.reads.entry(path.canonicalize().unwrap_or(path.into())).or_default();
        *reads += 1;
        if *reads > 8 || self.reads.len() > MOST_FILES {
            return Err(format!("leads to itself, or is past the limit of {MOST_FILES} files"));
        }
        let bytes = self.files.read(path, MOST_MEBIBYTES)?;
        let text = tree::decode(bytes).map_err(|error| format!("cannot be read: {}", error.reason()))?;
        self.screen.check(&text).map(|()| text)
    }
}

impl tiled::ResourceReader for Source<'_> {
    type Resource = Cursor<String>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
        self.text(path).map(Cursor::new).map_err(|reason| {
            let name = quote(&path.file_name().unwrap_or_default().to_string_lossy());
            self.refusal = Some(if path == self.map { reason } else { format!("needs {name}, which {reason}") });
            io::ErrorKind::InvalidData.into()
        })
    }
}

struct Maker<'a> {
    chosen: Option<&'a [String]>,
    /// In pixels.
    cell: DVec2,
    /// From pixels to the scene's units.
    scale: DVec2,
    entities: Vec<Json>,
    ids: HashSet<String>,
    layer_names: Vec<String>,
    cells: u64,
    shapes: usize,
}

impl Maker<'_> {
    /// A group hands its offset, its properties and its being chosen to the layers in it.
    fn layer(&mut self, layer: &Layer, offset: DVec2, outer: &Properties, is_chosen: bool) -> Result<(), String> {
        self.layer_names.push(layer.name.clone());
        let is_chosen = is_chosen || self.chosen.is_some_and(|chosen| chosen.contains(&layer.name));
        let (offset, properties) =
            (offset + DVec2::new(layer.offset_x.into(), layer.offset_y.into()), outer.with(&layer.properties));
        match layer.layer_type() {
            LayerType::Group(group) => {
                group.layers().try_for_each(|inner| self.layer(&inner, offset, &properties, is_chosen))?;
            }
            LayerType::Tiles(tiles) if is_chosen => {
                let parts = self.tile_parts(&tiles, &properties)?;
                let components = self.components(offset, 0.0, parts, &properties);
                self.add(&layer.name, "layer", layer.id(), components);
            }
            LayerType::Objects(objects) if is_chosen => {
                objects.objects().for_each(|object| self.object(&object, offset, &properties));
            }
            _ => {}
        }
        Ok(())
    }

    /// Its entity is at its middle, or at the first point of a polygon or line.
    fn object(&mut self, object: &Object, offset: DVec2, outer: &Properties) {
        let placed = object.get_tile();
        let tile = placed.as_ref().and_then(|placed| placed.get_tile());
        let properties =
            tile.as_ref().map_or(outer.clone(), |tile| outer.with(&tile.properties)).with(&object.properties);
        let mut size = size_of(object).unwrap_or_default();
        let (mut figures, mut anchor) = (Vec::new(), DVec2::ZERO);
        if let Some(placed) = &placed {
            let flips = [placed.flip_h, placed.flip_v, placed.flip_d];
            let (drawn, picture) = figures_of(tile.as_ref(), placed.get_tileset(), flips, &properties);
            size = if size == DVec2::ZERO { picture } else { size };
            anchor = alignment(placed.get_tileset().object_alignment) * size;
            let stretch = DAffine2::from_scale(size / picture);
            figures.extend(drawn.into_iter().map(|(figure, properties)| (figure.moved(stretch), properties)));
        } else if properties.is_solid() {
            figures.extend(Figure::of(object).map(|figure| (figure, properties.clone())));
        }
        let to_entity = DAffine2::from_scale(self.scale) * DAffine2::from_translation(-size / 2.0);
        let mut parts = Vec::new();
        for (figure, properties) in figures {
            let fields = properties.of_collider();
            parts.extend(
                figure.moved(to_entity).parts(DVec2::ZERO).into_iter().map(|part| with_fields(part, &fields, None)),
            );
        }
        self.shapes += parts.len();

        let middle = turn(object.rotation).transform_vector2(size / 2.0 - anchor);
        let position = offset + DVec2::new(object.x.into(), object.y.into()) + middle;
        let mut components = self.components(position, object.rotation, parts, &properties);
        let class =
            Some(&object.user_type).filter(|class| !class.is_empty()).or(tile.as_ref().map(|tile| &tile.user_type));
        components["TiledObject"] =
            json!({ "class": class.map_or("", |class| class), "properties": properties.of_game() });
        self.add(&object.name, "object", object.id(), components);
    }

    fn components(&self, position: DVec2, degrees: f32, parts: Vec<Json>, properties: &Properties) -> Json {
        let rotation = number_json(f64::from(degrees).to_radians() * self.scale.y.signum());
        let position = (position * self.scale).to_array().map(number_json);
        let mut components = json!({ "Transform": { "position": position, "rotation": rotation } });
        if !parts.is_empty() {
            components["Collider2D"] = parts.into();
            if let Some(body_type) = properties.0.get("body_type") {
                components["Rigidbody2D"] = json!({ "body_type": body_type });
            }
        }
        if let Some(module) = properties.0.get("script").filter(|module| *module != "") {
            components["LuaScript"] = json!({ "module": module, "properties": properties.of_game() });
        }
        components
    }

    /// A name that is missing or taken gets Tiled's number.
    fn add(&mut self, name: &str, noun: &str, number: u32, components: Json) {
        let mut id = if name.is_empty() { format!("{noun}_{number}") } else { name.into() };
        if self.ids.contains(&id) {
            // Old files number nothing.
            id = format!("{id}_{}", if number > 0 { number as usize } else { self.entities.len() });
        }
        while !self.ids.insert(id.clone()) {
            id = format!("{id}_{}", self.entities.len());
        }
        self.entities.push(Json::from_iter([("id", id.into()), ("components", components)]));
    }
}

/// Where a tile object's position is, as a share of its size from the top left.
fn alignment(alignment: ObjectAlignment) -> DVec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
}
