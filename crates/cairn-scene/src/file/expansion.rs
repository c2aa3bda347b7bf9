//! Makes the entities that a link stands for, within limits on their number, their size and their nesting.

use super::context::{Context, Frame};
use super::document::{self, MOST_ENTITIES};
use super::entities::Reader;
use super::error::Read;
use super::files::MOST_MEBIBYTES;
use super::form::Kind;
use super::link::{Link, NEEDS_ID};
use super::tables::layers;
use super::value::Value;
use super::{Format, Instance, LoadError, TiledMap, import, tree};
use crate::error::quote;
use hecs::Entity;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_DEPTH: usize = 16;
/// Of text, counted once for each instance.
const MOST_GIBIBYTES: usize = 1;

/// Makes the error for a field of the link, or for the whole of it.
type Refuse<'a> = &'a dyn Fn(&str, String) -> LoadError;

/// How far following links has gone, and what it will come to.
#[derive(Default)]
pub(super) struct Expansion {
    depth: usize,
    total: Size,
    sizes: HashMap<PathBuf, Size>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    entities: usize,
    bytes: usize,
    depth: usize,
}

impl Expansion {
    pub(super) fn is_nested(&self) -> bool {
        self.depth > 0
    }
}

impl Size {
    /// An `Err` is the rest of a sentence about the file.
    fn grow(&mut self, by: Self) -> Result<(), String> {
        (self.entities, self.bytes) = (self.entities + by.entities, self.bytes.saturating_add(by.bytes));
        self.depth = self.depth.max(by.depth + 1);
        match *self {
            Self { entities, .. } if entities > MOST_ENTITIES => {
                Err(format!("makes more than the limit of {MOST_ENTITIES} entities"))
            }
            Self { bytes, .. } if bytes > MOST_GIBIBYTES << 30 => {
                Err(format!("makes the instances come to more than the limit of {MOST_GIBIBYTES} GiB"))
            }
            _ => Ok(()),
        }
    }
}

fn about_file(file: &str, reason: String) -> String {
    format!("is {}, which {reason}", quote(file))
}

fn folder_of(file: &str) -> String {
    file.replace('\\', "/")
        .rsplit_once('/')
        .map_or("", |(folder, _)| if folder.is_empty() { "/." } else { folder })
        .into()
}

impl Reader<'_> {
    /// Makes the entities of a link under its own.
    pub(super) fn expand(&mut self, owner: Entity, link: &Link, refuse: Refuse) -> Read<()> {
        let prefix = Link::prefix(self.scene, owner).ok_or_else(|| refuse("", NEEDS_ID.into()))?;
        let is_outermost = self.expansion.depth == 0;
        self.expansion.depth += 1;
        let outcome = match link {
            Link::Instance(Instance { file }) => self.instance(file, prefix, Some(owner), is_outermost, refuse),
            Link::Map(map) => self.map(map, prefix, owner, refuse),
        };
        self.expansion.depth -= 1;
        outcome
    }

    /// Reads the entities of a scene file. The outermost is measured first, with all that it leads to.
    pub(super) fn instance(
        &mut self,
        file: &str,
        prefix: String,
        parent: Option<Entity>,
        is_outermost: bool,
        refuse: Refuse,
    ) -> Read<()> {
        let refuse = |reason| refuse("file", about_file(file, reason));
        if is_outermost {
            let size = self.measure(file, &mut Vec::new(), &refuse)?;
            self.expansion.total.grow(size).map_err(refuse)?;
        }
        let (path, source) = self.text(file).map_err(refuse)?;
        let mut read = |prefix| {
            let arena = tree::Arena::new();
            let tree = tree::parse(&source, Format::of(&path), &arena)?;
            self.read_document(&Value::root(&tree, Some(&source)), prefix, folder_of(file), parent)
        };
        read(prefix).map_err(|error| error.in_file(&path))
    }

    pub(super) fn read_document(
        &mut self,
        root: &Value,
        prefix: String,
        folder: String,
        parent: Option<Entity>,
    ) -> Read<()> {
        let mut frame = Frame { prefix, folder, parent, ..Frame::default() };
        let physics = root.get("physics");
        if let Some(names) = physics.as_ref().and_then(|physics| physics.get("layers")) {
            frame.layers = layers::NAMES.read(&names, Context::new(self.scene, &frame))?.names().to_vec();
        }
        self.read_all(document::open(root)?.items()?, &frame)
    }

    fn map(&mut self, map: &TiledMap, prefix: String, owner: Entity, refuse: Refuse) -> Read<()> {
        let refuse = |reason| refuse("file", about_file(&map.file, reason));
        let made = import::map(map, self.scene).map_err(refuse)?;
        let entities = made.document["entities"].as_array().map_or(0, Vec::len);
        self.expansion.total.grow(Size { entities, bytes: made.bytes, depth: 0 }).map_err(refuse)?;
        let path = self.scene.files().locate(&map.file);
        let arena = tree::Arena::new();
        tree::borrow(&made.document, &arena)
            .and_then(|tree| self.read_document(&Value::root(&tree, None), prefix, folder_of(&map.file), Some(owner)))
            .map_err(|error| error.in_file(&path))
    }

    fn text(&self, file: &str) -> Result<(PathBuf, Arc<String>), String> {
        let files = self.scene.files();
        let path = files.locate(file);
        let decoded = |bytes| tree::decode(bytes).map_err(|error| format!("cannot be read: {}", error.reason()));
        files.make(&path, "text", || decoded(files.read(&path, MOST_MEBIBYTES)?)).map(|text| (path, text))
    }

    /// What a scene file comes to with its instances. Each file is read once, so a cycle or a blow-up is found
    /// before any of it is made. `chain` has the files that lead here.
    fn measure(&mut self, file: &str, chain: &mut Vec<PathBuf>, refuse: &dyn Fn(String) -> LoadError) -> Read<Size> {
        let too_deep = || refuse(format!("nests instances deeper than the limit of {MOST_DEPTH}"));
        let (path, source) = self.text(file).map_err(refuse)?;
        // The same file in another folder, by a link, names other files.
        let folder = super::files::folder_of(&path).canonicalize();
        let real = folder.map_or(path.clone(), |folder| folder.join(path.file_name().unwrap_or_default()));
        if chain.contains(&real) {
            return Err(refuse("makes a cycle: the file would be an instance within itself".into()));
        }
        let known = self.expansion.sizes.get(&real).copied();
        if chain.len() + known.map_or(0, |size| size.depth) >= MOST_DEPTH {
            return Err(too_deep());
        }
        if let Some(size) = known {
            return Ok(size);
        }
        chain.push(real.clone());
        let mut measure = || {
            let arena = tree::Arena::new();
            let tree = tree::parse(&source, Format::of(&path), &arena)?;
            let root = Value::root(&tree, Some(&source));
            let list = document::open(&root)?;
            let mut size = Size { entities: list.items()?.len(), bytes: source.len(), depth: 0 };
            for entity in list.items()? {
                let Some(components) = entity.get("components") else { continue };
                let Some(instance) = components.get(Instance::NAME) else { continue };
                let named = instance.require("file")?;
                let inner = self.scene.files().join(&folder_of(file), named.text()?);
                let refuse = |reason| named.refuse(about_file(&inner, reason));
                size.grow(self.measure(&inner, chain, &refuse)?).map_err(refuse)?;
            }
            Read::Ok(size)
        };
        let size = measure().map_err(|error| error.in_file(&path))?;
        chain.pop();
        self.expansion.sizes.insert(real, size);
        Ok(size)
    }
}
