//! The components that stand for the entities of another file: `Instance` and `TiledMap`.
//!
//! Those entities become descendants of the link's own, with its id and a slash before theirs. Nothing else marks
//! them: to learn which they are and what they started as, the link is followed again into an empty scene.

use super::context::{Context, Frame};
use super::document::{self, MOST_ENTITIES};
use super::entities::Reader;
use super::error::Read;
use super::files::MOST_MEBIBYTES;
use super::form::{Form, Kind, Table};
use super::kinds::{List, Number, Optional, PATH, PROPERTIES, TEXT};
use super::registry::Spelled;
use super::tables::layers;
use super::value::Value;
use super::{Format, LoadError, import, tree};
use crate::Scene;
use crate::error::quote;
use cairn_components::{Fault, require};
use hecs::Entity;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_DEPTH: usize = 16;
/// Of text, counted once for each instance.
const MOST_GIBIBYTES: usize = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Instance {
    file: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TiledMap {
    pub(super) file: String,
    pub(super) layers: Option<Vec<String>>,
    pub(super) pixels_per_unit: Option<f32>,
}

impl Instance {
    pub(crate) const NAME: &str = "Instance";

    pub(crate) fn check(&self) -> Result<(), Fault> {
        require(!self.file.is_empty(), "file", || "must not be empty".into()).map_err(|fault| fault.within(Self::NAME))
    }
}

impl TiledMap {
    pub(crate) const NAME: &str = "TiledMap";

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let pixels = self.pixels_per_unit.unwrap_or(1.0);
        let reason = || format!("must be from 0.001 to 1000000, but is {pixels}");
        require(!self.file.is_empty(), "file", || "must not be empty".into())
            .and_then(|()| require((1e-3..=1e6).contains(&pixels), "pixels_per_unit", reason))
            .map_err(|fault| fault.within(Self::NAME))
    }
}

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
        let pixels = Optional(Number::Between(1e-3, 1e6));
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

#[derive(Clone, PartialEq)]
pub(super) enum Link {
    Instance(Instance),
    Map(TiledMap),
}

/// Makes the error for a field of the link, or for the whole of it.
pub(super) type Refuse<'a> = &'a dyn Fn(&str, String) -> LoadError;

impl Link {
    pub(super) const NAMES: [&str; 2] = [Instance::NAME, TiledMap::NAME];

    pub(super) fn of(scene: &Scene, entity: Entity) -> Option<Self> {
        let instance = scene.get::<Instance>(entity).map(|instance| Self::Instance((*instance).clone()));
        instance.or_else(|| scene.get::<TiledMap>(entity).map(|map| Self::Map((*map).clone())))
    }

    pub(super) fn name(&self) -> &'static str {
        Self::NAMES[usize::from(matches!(self, Self::Map(_)))]
    }

    /// The link among an entity's components, if there is a sound one.
    pub(super) fn find<'v>(components: &'v Value, context: Context) -> Read<Option<(Self, Value<'v>)>> {
        Ok(match Self::NAMES.map(|name| components.get(name)) {
            [None, None] => None,
            [Some(_), Some(map)] => return Err(map.refuse("cannot be on the same entity as an `Instance`")),
            [Some(value), None] => {
                let instance = Instance::read(&value, context).ok().filter(|instance| instance.check().is_ok());
                instance.map(|instance| (Self::Instance(instance), value))
            }
            [None, Some(value)] => {
                let map = TiledMap::read(&value, context).ok().filter(|map| map.check().is_ok());
                map.map(|map| (Self::Map(map), value))
            }
        })
    }

    /// What the ids of an entity's instance or map start with.
    pub(super) fn prefix(scene: &Scene, entity: Entity) -> Option<String> {
        scene.id(entity).map(|id| format!("{}/", &*id))
    }

    /// Puts the component on an entity, and makes nothing.
    pub(super) fn put(link: Option<&Self>, scene: &mut Scene, entity: Entity) {
        _ = (scene.remove::<Instance>(entity), scene.remove::<TiledMap>(entity));
        _ = link.cloned().map(|link| match link {
            Self::Instance(instance) => scene.insert(entity, instance),
            Self::Map(map) => scene.insert(entity, map),
        });
    }

    /// A scene with an entity of this id, and what the link makes under it. `as_before` goes by the files as they
    /// were when they were last read.
    pub(super) fn trial(&self, scene: &Scene, id: &str, as_before: bool) -> Read<Scene> {
        let mut trial = Scene::new();
        trial.origin = scene.origin.clone();
        trial.origin.is_frozen = as_before;
        trial.origin.is_confined &= !as_before;
        scene.folder().into_iter().for_each(|folder| trial.set_folder(folder));
        let refuse =
            |field: &str, reason| LoadError::new(reason).about(None, field.into()).within(Some(id), self.name());
        let owner = trial.set_settings(scene.settings().clone()).and_then(|()| trial.spawn_with_id(id));
        let owner = owner.map_err(|error| refuse("", format!("is refused: {error}")))?;
        Reader::new(&mut trial).expand(owner, self, &refuse)?;
        Ok(trial)
    }
}

/// Replaces what an entity's former link made by what its present one makes. If that fails, nothing changes.
pub(super) fn renew(scene: &mut Scene, entity: Entity, former: Option<&Link>, present: Option<&Link>) -> Read<()> {
    let id = scene.id(entity).map(|id| id.to_string());
    let name = present.or(former).map_or("", Link::name);
    let refuse = |field: &str, reason| LoadError::new(reason).about(None, field.into()).within(id.as_deref(), name);
    let id = id.as_deref().ok_or_else(|| refuse("", NEEDS_ID.into()))?;
    let is_maker = |(slash, _)| scene.find(&id[..slash]).is_some_and(|above| Link::of(scene, above).is_some());
    if id.match_indices('/').any(is_maker) {
        return Err(refuse("", "cannot be put on an entity that an instance or a map made".into()));
    }
    let made = |link: Option<&Link>, as_before| -> Read<Vec<Entity>> {
        let Some(trial) = link.map(|link| link.trial(scene, id, as_before)).transpose()? else { return Ok(Vec::new()) };
        Ok(trial.entities()[1..].iter().filter_map(|&made| scene.find(&trial.id(made)?)).collect())
    };
    let mut old = made(former, true)?;
    old.sort_unstable();
    if let Some(taken) = made(present, false)?.into_iter().find(|taken| old.binary_search(taken).is_err()) {
        return Err(refuse(
            "",
            format!("makes the id {}, which is in use", quote(&scene.id(taken).expect("it was found"))),
        ));
    }
    old.into_iter().for_each(|made| _ = scene.despawn(made));
    present
        .map_or(Ok(()), |link| Reader::all_or_nothing(scene, |reader| reader.expand(entity, link, &refuse)).map(drop))
}

const NEEDS_ID: &str = "needs an entity that has an id";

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
