//! Scene files, and components as values in their spelling.
//!
//! Each component lists its fields once (`tables`), on a `form` that reads them, writes them or gives their schema.
//! Text becomes a `tree`, whose values are read with their place at hand (`value`) into `entities`. A scene becomes
//! JSON (`save`), in the `spelling` of the file that it came from, and then `text`.

mod context;
mod document;
mod entities;
mod error;
mod expansion;
mod field_path;
mod files;
mod form;
mod import;
mod kinds;
mod link;
mod reflect;
mod registry;
mod relocate;
mod save;
mod schema;
mod spelling;
mod suggest;
mod tables;
mod text;
mod tree;
mod value;
mod vectors;

pub use error::LoadError;
pub(crate) use files::Origin;
pub(crate) use link::{Instance, TiledMap};
pub(crate) use relocate::Mover;
pub use schema::schema;

use crate::{Error, Scene};
use std::path::Path;

/// The two notations of the same data.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Ron,
}

impl Format {
    fn of(path: &Path) -> Self {
        if files::has_extension(path, "ron") { Self::Ron } else { Self::Json }
    }
}

impl Scene {
    /// Reads a scene file, validates it and builds its bodies in the file's order. A name that ends in `.ron` is read
    /// as RON, and any other as JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::read_file(path.as_ref(), false)
    }

    /// Reads a scene file that may be unfinished, for an editor. Each field must be valid, but what is wrong only
    /// between components, such as a body without a shape, is left for [`Scene::problems`].
    pub fn load_draft(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::read_file(path.as_ref(), true)
    }

    fn read_file(path: &Path, is_draft: bool) -> Result<Self, LoadError> {
        let bytes = files::read(path, files::MOST_MEBIBYTES).map_err(LoadError::new);
        let scene =
            bytes.and_then(|bytes| document::load(bytes, Format::of(path), Some(files::folder_of(path)), is_draft));
        scene.map_err(|error| error.in_file(path))
    }

    /// Does what [`Scene::load`] does, with the contents of a JSON file. Paths start at the working directory.
    pub fn from_json(contents: impl AsRef<[u8]>) -> Result<Self, LoadError> {
        document::load(contents.as_ref().to_vec(), Format::Json, None, false)
    }

    /// The same for RON.
    pub fn from_ron(contents: impl AsRef<[u8]>) -> Result<Self, LoadError> {
        document::load(contents.as_ref().to_vec(), Format::Ron, None, false)
    }

    /// Writes a scene file, as RON if its name ends in `.ron` and otherwise as JSON.
    ///
    /// The file is replaced whole or not at all. It keeps its permissions, and a symbolic link is followed. What has
    /// not changed since loading keeps its spelling, and relative paths are made right for the file's folder. A scene
    /// that is playing saves what [`Scene::stop`] would return to.
    ///
    /// ```
    /// use cairn_scene::{Scene, Transform};
    ///
    /// let mut scene = Scene::new();
    /// let flag = scene.spawn_with_id("flag")?;
    /// scene.insert(flag, Transform::at(0.1, 2.0, 0.0))?;
    ///
    /// let folder = tempfile::tempdir()?;
    /// scene.save(folder.path().join("level.ron"))?;
    /// assert!(Scene::load(folder.path().join("level.ron"))?.find("flag").is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = text::write(&save::document(self, Some(files::folder_of(path)))?, Format::of(path))?;
        files::replace(path, text.as_bytes())
            .map_err(|error| Error::Refused(format!("{} cannot be written: {error}", path.display())))
    }

    /// What [`Scene::save`] writes as JSON in the scene's own folder.
    pub fn to_json(&self) -> Result<String, Error> {
        text::write(&save::document(self, None)?, Format::Json)
    }

    /// The same as RON.
    pub fn to_ron(&self) -> Result<String, Error> {
        text::write(&save::document(self, None)?, Format::Ron)
    }
}
