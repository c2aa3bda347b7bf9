//! A scene's state at one moment, in memory and as bytes.

mod bytes;
mod columns;

pub(crate) use bytes::{ReadScene, Writer};
pub(crate) use columns::Columns;

use crate::{Collider, Error, Scene, Tracked};
use cairn_components::{Dimension, DimensionVisitor, for_each_dimension};
use cairn_sim::KnownGeometry;
use serde::Serialize;
use std::cell::Cell;

const KIND: &str = "scene";

/// All that decides a scene's future: its entities, their components, the game's own among them, and its worlds. It
/// shares hulls and meshes with the scene.
///
/// ```
/// use cairn_scene::*;
///
/// let mut scene = Scene::new();
/// let ball = scene.spawn();
/// scene.insert(ball, Rigidbody2D::default())?;
/// scene.insert(ball, Collider2D::new(ColliderShape::ball(0.5)))?;
/// let bytes = scene.snapshot().to_bytes()?;
///
/// let mut twin = Scene::new();
/// twin.restore(&twin.read_snapshot(&bytes)?);
/// scene.step()?;
/// twin.step()?;
/// assert_eq!(twin.get::<Transform>(ball).as_deref(), scene.get::<Transform>(ball).as_deref());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneSnapshot(Scene);

impl SceneSnapshot {
    /// The scene as it was, to read.
    pub fn scene(&self) -> &Scene {
        &self.0
    }

    /// Bytes that this version of Cairn can read on any machine.
    ///
    /// # Errors
    /// If an entity has a component of the game's own whose type is not [registered](Scene::register), or whose value
    /// JSON cannot hold. The error names it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.to_bytes_without(&KnownGeometry::new())
    }

    /// Like [`to_bytes`](Self::to_bytes), but only names the hulls and meshes that the receiver has.
    pub fn to_bytes_without(&self, known: &KnownGeometry) -> Result<Vec<u8>, Error> {
        let failure = Cell::new(None);
        pack(known, KIND, &Writer { scene: &self.0, failure: &failure }, &failure)
    }
}

/// `failure` is that of the [`Writer`]s in the state.
pub(crate) fn pack(
    known: &KnownGeometry,
    kind: &str,
    state: &impl Serialize,
    failure: &Cell<Option<Error>>,
) -> Result<Vec<u8>, Error> {
    known.pack(kind, state).map_err(|error| failure.take().unwrap_or_else(|| error.into()))
}

impl Scene {
    /// The present state, to [`restore`](Self::restore) later or to turn into bytes.
    pub fn snapshot(&self) -> SceneSnapshot {
        SceneSnapshot(Scene { authored: None, ..self.clone() })
    }

    /// Returns to a snapshot of this or any other scene. The same calls then give the same bits, entities and events as
    /// they did after it was taken. It causes no events, and a scene that is playing still stops where it would have.
    pub fn restore(&mut self, snapshot: &SceneSnapshot) {
        self.become_like(snapshot.0.clone());
    }

    /// Reads what [`SceneSnapshot::to_bytes`] wrote, with the types that are registered here.
    ///
    /// # Errors
    /// If the bytes are cut short or damaged, are of another version, or need a type or geometry that is not known.
    pub fn read_snapshot(&self, bytes: &[u8]) -> Result<SceneSnapshot, Error> {
        self.read_snapshot_with(bytes, &KnownGeometry::new())
    }

    /// Like [`read_snapshot`](Self::read_snapshot), and takes each hull and mesh that `known` has from there.
    pub fn read_snapshot_with(&self, bytes: &[u8], known: &KnownGeometry) -> Result<SceneSnapshot, Error> {
        known.unpack::<ReadScene>(KIND, bytes)?.into_scene(self).map(SceneSnapshot)
    }

    /// The hulls and meshes that the scene has now. Two ends that have loaded one level know the same.
    pub fn known_geometry(&self) -> KnownGeometry {
        struct Learner<'a>(&'a Scene, KnownGeometry);
        impl DimensionVisitor for Learner<'_> {
            fn visit<D: Dimension>(&mut self) {
                for collider in &mut self.0.query::<&Tracked<Collider<D>>>() {
                    collider.parts.iter().flat_map(|part| part.shape.pieces()).for_each(|piece| self.1.insert(piece));
                }
            }
        }
        let Learner(_, mut known) = for_each_dimension(Learner(self, KnownGeometry::new()));
        self.physics.learn_geometry(&mut known);
        known
    }

    /// Without entities, but in the same folder and with the same registered types.
    fn emptied(&self) -> Self {
        Self {
            registered: self.registered.clone(),
            folder: self.folder.clone(),
            origin: self.origin.clone(),
            ..Self::new()
        }
    }

    /// Takes on another state, and keeps what is no part of one.
    pub(crate) fn become_like(&mut self, mut other: Scene) {
        other.store.columns.learn_all(&self.store.columns);
        (other.authored, other.revision) = (self.authored.take(), self.revision + 1);
        (other.folder, other.origin) = (self.folder.take().or(other.folder), std::mem::take(&mut self.origin));
        let before = std::mem::replace(self, other);
        self.adopt_types(&before);
    }
}
