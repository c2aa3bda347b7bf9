//! `Instance` and `TiledMap`.

use super::prelude::*;
use crate::file::{Instance, TiledMap};

impl Table for Instance {
    const ABOUT: &str =
        "Puts the entities of another scene file under this one, with its id and a slash before theirs.";

    fn blank() -> Self {
        Self::default()
    }

    fn fields(&mut self, form: &mut Form) {
        form.required("file", &mut self.file, PATH, "The scene file.");
        overrides(form);
    }
}

impl Table for TiledMap {
    const ABOUT: &str = "Puts the tile layers and objects of a Tiled map under this entity.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let pixels = Optional(Between(1e-3, 1e6));
        form.required("file", &mut self.file, PATH, "The map's TMX file.");
        form.field("layers", &mut self.layers, Optional(List(TEXT)), "The names of the layers to take. If unset, all.");
        form.field("pixels_per_unit", &mut self.pixels_per_unit, pixels, "If unset, a tile's width in metres, else 1.");
        overrides(form);
    }
}

/// They are only a file's: in a scene, the entities themselves are edited.
fn overrides(form: &mut Form) {
    if !form.context.frame.is_call {
        let about = "By id in that file: a `parent`, `active` or whole `components` to replace, or null to remove.";
        form.field("overrides", &mut Default::default(), PROPERTIES, about);
    }
}
