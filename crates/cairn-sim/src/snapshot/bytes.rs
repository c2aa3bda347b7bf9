//! A snapshot as bytes: a mark, the version, a [`Header`], the [`Table`] of geometry and the state, in `postcard`.

use super::geometry::{Fingerprint, KnownGeometry, address, encode};
use crate::storage::Key;
use crate::{Dim, Error, Geometry, World};
use postcard::ser_flavors::{AllocVec, Flavor};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use xxhash_rust::xxh3::xxh3_64;

const MARK: &[u8] = b"cairn snapshot\0";
/// Any other version may lay its state out differently, or step it to other bits.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The length and checksum are of all that follows.
#[derive(Serialize, Deserialize)]
struct Header {
    dimensions: u8,
    length: u64,
    checksum: [u8; 8],
}

#[derive(Default, Serialize, Deserialize)]
struct Table<'a> {
    #[serde(borrow)]
    entries: Vec<TableEntry<'a>>,
    /// Each collider that has a hull or mesh, with its entry.
    uses: Vec<(Key, usize)>,
}

#[derive(Serialize, Deserialize)]
struct TableEntry<'a> {
    fingerprint: Fingerprint,
    /// Empty if the receiver has it.
    #[serde(borrow)]
    geometry: Cow<'a, [u8]>,
}

impl Table<'_> {
    /// Equal geometry gets one entry, whether or not it shares memory.
    fn of<D: Dim>(world: &World<D>, known: &KnownGeometry<D>) -> Self {
        let (mut table, mut by_address, mut by_fingerprint) =
            (Self::default(), FxHashMap::default(), FxHashMap::default());
        for collider in world.stores.colliders().into_iter().flatten() {
            let Some(address) = address(&collider.shape.geometry) else { continue };
            let entry = *by_address.entry(address).or_insert_with(|| {
                let named = known.by_address.get(&address).map(|known| (known.0, Vec::new()));
                let (fingerprint, bytes) = named.unwrap_or_else(|| encode(&collider.shape.geometry));
                *by_fingerprint.entry(fingerprint).or_insert_with(|| {
                    let geometry = if known.by_fingerprint.contains_key(&fingerprint) { Vec::new() } else { bytes };
                    table.entries.push(TableEntry { fingerprint, geometry: geometry.into() });
                    table.entries.len() - 1
                })
            });
            table.uses.push((collider.key, entry));
        }
        table
    }

    fn hand_out<D: Dim>(&self, world: &mut World<D>, known: &KnownGeometry<D>) -> Result<(), Error> {
        let prepare = |entry: &TableEntry| match known.by_fingerprint.get(&entry.fingerprint) {
            Some(geometry) => Ok(geometry.clone()),
            None if entry.geometry.is_empty() => {
                Err(refusal("leave out a hull or mesh that is not in the known geometry"))
            }
            None => postcard::from_bytes(&entry.geometry).map_err(|_| unsound("a hull or mesh cannot be built")),
        };
        let prepared: Vec<Geometry<D>> = self.entries.iter().map(prepare).collect::<Result<_, _>>()?;
        for &(key, entry) in &self.uses {
            let found = world.stores.edit(key.is_static()).colliders.get_mut(key.index()).zip(prepared.get(entry));
            let (collider, geometry) = found.ok_or_else(|| unsound("a shape or its geometry is missing"))?;
            collider.shape.geometry = geometry.clone();
        }
        Ok(())
    }
}

fn refusal(reason: impl Into<String>) -> Error {
    Error::invalid("bytes", reason)
}

/// For bytes whose checksum is right.
fn unsound(reason: impl std::fmt::Display) -> Error {
    refusal(format!("do not hold a sound world: {reason}"))
}

pub(super) fn write<D: Dim>(world: &World<D>, known: &KnownGeometry<D>) -> Vec<u8> {
    let encode = || -> postcard::Result<_> {
        let mut serializer = postcard::Serializer { output: AllocVec::new() };
        Table::of(world, known).serialize(&mut serializer)?;
        world.write_state(&mut serializer)?;
        let mut bytes = serializer.output.finalize()?;
        let header =
            Header { dimensions: D::AXES as u8, length: bytes.len() as u64, checksum: xxh3_64(&bytes).to_le_bytes() };
        bytes.splice(..0, postcard::to_extend(&(VERSION, header), MARK.to_vec())?);
        Ok(bytes)
    };
    encode().expect("a world is plain data")
}

pub(super) fn read<D: Dim>(bytes: &[u8], known: &KnownGeometry<D>) -> Result<World<D>, Error> {
    let mut deserializer = postcard::Deserializer::from_bytes(open(bytes, D::AXES)?);
    let table = Table::deserialize(&mut deserializer).map_err(unsound)?;
    let mut world = World::read_state(&mut deserializer).map_err(unsound)?;
    table.hand_out(&mut world, known)?;
    world.validate().map_err(unsound)?;
    Ok(world)
}

/// What follows the header, if it is whole and of this version and dimension.
fn open(bytes: &[u8], dimensions: usize) -> Result<&[u8], Error> {
    let broken = |_| refusal("are cut short or damaged in their header");
    let rest = bytes.strip_prefix(MARK).ok_or_else(|| refusal("do not begin as a Cairn snapshot does"))?;
    let (version, rest): (&str, _) = postcard::take_from_bytes(rest).map_err(broken)?;
    if version != VERSION {
        let version: String = version.escape_default().take(32).collect();
        return Err(refusal(format!("are from Cairn {version}, but this is {VERSION}")));
    }
    let (header, rest): (Header, _) = postcard::take_from_bytes(rest).map_err(broken)?;
    match rest.len() as u64 {
        length if length < header.length => Err(refusal(format!("are cut short by {}", header.length - length))),
        length if length > header.length => Err(refusal(format!("go on for {} past the end", length - header.length))),
        _ if xxh3_64(rest).to_le_bytes() != header.checksum => Err(refusal("are damaged: their checksum is wrong")),
        _ if usize::from(header.dimensions) != dimensions => {
            Err(refusal(format!("hold a {}D world, not a {dimensions}D one", header.dimensions)))
        }
        _ => Ok(rest),
    }
}
