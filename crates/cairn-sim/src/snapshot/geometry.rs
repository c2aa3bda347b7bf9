//! Hulls and meshes, which bytes hold once each or leave out.

use crate::{Dim, Geometry, Shape, World};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A hash of what a hull or mesh was made from, and so the same on every machine.
pub(super) type Fingerprint = [u8; 16];

/// Where a hull or mesh is in memory. Other geometry is a few numbers, and is not shared.
pub(super) fn address<D: Dim>(geometry: &Geometry<D>) -> Option<usize> {
    match geometry {
        Geometry::Hull(hull) => Some(Arc::as_ptr(hull).addr()),
        Geometry::Mesh(mesh) => Some(Arc::as_ptr(mesh).addr()),
        _ => None,
    }
}

pub(super) fn encode<D: Dim>(geometry: &Geometry<D>) -> (Fingerprint, Vec<u8>) {
    let bytes = postcard::to_allocvec(geometry).expect("geometry is plain data");
    (xxhash_rust::xxh3::xxh3_128(&bytes).to_le_bytes(), bytes)
}

/// A ball stands in for a hull or mesh, which the reader takes from a table.
pub(crate) fn without_shared_geometry<D: Dim, S: Serializer>(shape: &Shape<D>, to: S) -> Result<S::Ok, S::Error> {
    match address(&shape.geometry) {
        Some(_) => Shape { geometry: Geometry::Ball { radius: 1.0 }, ..*shape }.serialize(to),
        None => shape.serialize(to),
    }
}

/// Hulls and meshes that both ends of a connection have, so that a snapshot's bytes can leave them out.
///
/// They are known by their content, so each end can build its own.
///
/// ```
/// use cairn_sim::{glam::Vec2, *};
///
/// let hills: Vec<Vec2> = (0..5000).map(|i| Vec2::new(-i as f32, (i % 3) as f32)).collect();
/// let mut world = World::<D2>::new();
/// world.add_body(BodyDef::fixed().shape(Shape::chain(&hills, false)?))?;
///
/// let level = KnownGeometry::of(&world);
/// let bytes = world.snapshot().to_bytes_without(&level);
/// assert!(bytes.len() < 1000);
/// world.restore(&Snapshot::from_bytes_with(&bytes, &level)?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct KnownGeometry<D: Dim> {
    pub(super) by_fingerprint: BTreeMap<Fingerprint, Geometry<D>>,
    /// Spares hashing it again. Holding the geometry keeps its address from being reused.
    pub(super) by_address: FxHashMap<usize, (Fingerprint, Geometry<D>)>,
}

impl<D: Dim> KnownGeometry<D> {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// All that a world has now.
    pub fn of(world: &World<D>) -> Self {
        let mut known = Self::new();
        world.bodies().flat_map(|body| world.shapes(body.id())).for_each(|shape| known.insert(&shape.geometry));
        known
    }

    /// Adds a hull or mesh. Other geometry is never left out.
    pub fn insert(&mut self, geometry: &Geometry<D>) {
        (D::entry().snapshots.learn)(self, geometry);
    }

    pub(super) fn learn(&mut self, geometry: &Geometry<D>) {
        let Some(address) = address(geometry) else { return };
        let entry = self.by_address.entry(address).or_insert_with(|| (encode(geometry).0, geometry.clone()));
        self.by_fingerprint.entry(entry.0).or_insert_with(|| geometry.clone());
    }
}

impl<D: Dim> std::fmt::Debug for KnownGeometry<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("KnownGeometry").field("count", &self.by_fingerprint.len()).finish()
    }
}
