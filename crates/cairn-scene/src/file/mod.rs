//! Scene files. Bytes become a tree of JSON (`json`), whose values are read with their place at hand (`value`) into
//! entities (`document`) and their components (the rest).

mod character;
mod collider;
mod components;
mod document;
mod error;
mod joint;
mod json;
mod layers;
mod rigidbody;
mod settings;
mod shape;
mod value;
mod vectors;
mod water;

pub use error::LoadError;

use crate::Scene;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MOST_MEBIBYTES: usize = 256;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;

impl Scene {
    /// Reads a scene file, validates it and builds its bodies in the file's order.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        read_file(path).and_then(Self::from_json).map_err(|error| error.in_file(path))
    }

    /// Does what [`Scene::load`] does, with the contents of a file.
    pub fn from_json(contents: impl AsRef<[u8]>) -> Result<Self, LoadError> {
        document::read(decode(contents.as_ref())?)
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, LoadError> {
    let unreadable = |error| LoadError::new(None, format!("cannot be read: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    check_size(file.metadata().map_err(unreadable)?.len())?;
    // A pipe has no length to ask for, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<(), LoadError> {
    if bytes > MOST_BYTES as u64 {
        return Err(LoadError::new(None, format!("the file is larger than the limit of {MOST_MEBIBYTES} MiB")));
    }
    Ok(())
}

fn decode(bytes: &[u8]) -> Result<&str, LoadError> {
    check_size(bytes.len() as u64)?;
    let text = str::from_utf8(bytes).map_err(|error| {
        LoadError::new(Some(error::line_at(bytes, error.valid_up_to())), "the file is not UTF-8: save it as UTF-8")
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
}
