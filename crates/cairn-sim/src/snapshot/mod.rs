//! A world's state at one moment, in memory and as bytes.

mod bytes;
mod encoding;
mod geometry;
pub(crate) mod sharing;

pub use encoding::sorted;
pub(crate) use encoding::{read_floats, saved_as_floats, write_floats};
pub use geometry::KnownGeometry;

use crate::{Dim, Error, World};
use postcard::ser_flavors::{AllocVec, Flavor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

/// The snapshots' part of [`Entry`](crate::world::Entry).
pub(crate) struct SnapshotEntry<D: Dim> {
    copy: fn(&mut World<D>, &World<D>),
    write: fn(&World<D>) -> postcard::Result<Vec<u8>>,
    read: fn(&[u8]) -> Result<World<D>, String>,
    learn: fn(&mut KnownGeometry, &crate::Geometry<D>),
}

impl<D: Dim> SnapshotEntry<D> {
    pub(crate) const NEW: Self = Self { copy: World::copy_state, write, read, learn: KnownGeometry::learn };
}

fn write<D: Dim>(world: &World<D>) -> postcard::Result<Vec<u8>> {
    let mut serializer = postcard::Serializer { output: AllocVec::new() };
    world.write_state(&mut serializer)?;
    serializer.output.finalize()
}

fn read<D: Dim>(bytes: &[u8]) -> Result<World<D>, String> {
    let world = World::read_state(&mut postcard::Deserializer::from_bytes(bytes)).map_err(|error| error.to_string())?;
    world.validate().map(|()| world)
}

/// All that decides a world's future. It shares hulls, meshes and static bodies with the world.
///
/// The default is that of an empty world.
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// world.add_body(BodyDef::dynamic().shape(Shape::ball(0.5)))?;
/// let bytes = world.snapshot().to_bytes();
///
/// let mut twin = World::from(Snapshot::<D2>::from_bytes(&bytes)?);
/// world.step();
/// twin.step();
/// assert_eq!(twin.state_hash(), world.state_hash());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Snapshot<D: Dim>(World<D>);

impl<D: Dim> Snapshot<D> {
    const KIND: &str = if D::AXES == 2 { "2D world" } else { "3D world" };

    /// The world as it was, to read and to query.
    pub fn world(&self) -> &World<D> {
        &self.0
    }

    /// Bytes that this version of Cairn can read on any machine. The same calls give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_without(&KnownGeometry::new())
    }

    /// Like [`to_bytes`](Self::to_bytes), but only names the hulls and meshes that the receiver has.
    pub fn to_bytes_without(&self, known: &KnownGeometry) -> Vec<u8> {
        known.pack(Self::KIND, self).expect("a world is plain data")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// If the bytes are cut short or damaged, are of another version or dimension, or leave out geometry.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(bytes, &KnownGeometry::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), and takes each hull and mesh that `known` has from there.
    pub fn from_bytes_with(bytes: &[u8], known: &KnownGeometry) -> Result<Self, Error> {
        known.unpack(Self::KIND, bytes)
    }
}

/// For a part of the state that [`KnownGeometry::pack`] writes.
impl<D: Dim> Serialize for Snapshot<D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(to)
    }
}

impl<'de, D: Dim> Deserialize<'de> for Snapshot<D> {
    fn deserialize<S: Deserializer<'de>>(from: S) -> Result<Self, S::Error> {
        World::deserialize(from).map(Self)
    }
}

/// Writes what its snapshot would.
impl<D: Dim> Serialize for World<D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&(D::entry().snapshots.write)(self).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de, D: Dim> Deserialize<'de> for World<D> {
    fn deserialize<S: Deserializer<'de>>(from: S) -> Result<Self, S::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Bytes<'a>(#[serde(borrow)] Cow<'a, [u8]>);
        (D::entry().snapshots.read)(&Bytes::deserialize(from)?.0)
            .map_err(|reason| sharing::refuse(format!("do not hold a sound world: {reason}")))
    }
}

impl<D: Dim> From<Snapshot<D>> for World<D> {
    fn from(snapshot: Snapshot<D>) -> Self {
        snapshot.0
    }
}

impl<D: Dim> World<D> {
    /// The present state, to [`restore`](Self::restore) later or to turn into bytes.
    pub fn snapshot(&self) -> Snapshot<D> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Overwrites an older snapshot and reuses its memory, which suits one in every frame.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<D>) {
        (D::entry().snapshots.copy)(&mut snapshot.0, self);
    }

    /// Returns to a snapshot of this or any other world. The same calls then give the same bits, ids and events as
    /// they did after it was taken.
    ///
    /// It causes no events, and clears those that could be read. Ids made after the snapshot are issued again.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// let ball = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.5)))?;
    /// let start = world.snapshot();
    /// world.step();
    /// world.restore(&start);
    /// assert_eq!(world[ball].position().y, 0.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        (D::entry().snapshots.copy)(self, &snapshot.0);
    }
}
