//! Hulls and meshes, which bytes hold once each or leave out.

use crate::{Dim, Geometry, Hull, Mesh, World};
use rustc_hash::FxHashMap;
use serde::{Serialize, de::DeserializeOwned};
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A hash of what a hull or mesh was made from, and so the same on every machine.
pub(super) type Fingerprint = [u8; 16];
/// A hull or mesh of either dimension.
pub(super) type AnyShared = Arc<dyn Any + Send + Sync>;

/// Geometry that is kept behind a pointer. All other geometry is a few numbers.
pub(crate) trait SharedGeometry: Serialize + DeserializeOwned + Any + Send + Sync {
    /// Keeps equal bytes of different types apart.
    const SEED: u64;

    fn encode(&self) -> (Fingerprint, Vec<u8>) {
        let bytes = postcard::to_allocvec(self).expect("geometry is plain data");
        (xxhash_rust::xxh3::xxh3_128_with_seed(&bytes, Self::SEED).to_le_bytes(), bytes)
    }
}

impl<D: Dim> SharedGeometry for Hull<D> {
    const SEED: u64 = D::AXES as u64;
}

impl<D: Dim> SharedGeometry for Mesh<D> {
    const SEED: u64 = 4 + D::AXES as u64;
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
pub struct KnownGeometry {
    pub(super) by_fingerprint: Arc<BTreeMap<Fingerprint, AnyShared>>,
    /// Spares hashing it again. Holding the geometry keeps its address from being reused.
    pub(super) by_address: Arc<FxHashMap<usize, (Fingerprint, AnyShared)>>,
}

impl KnownGeometry {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// All that a world has now.
    pub fn of<D: Dim>(world: &World<D>) -> Self {
        let mut known = Self::new();
        known.insert_all(world);
        known
    }

    /// Adds a hull or mesh. Other geometry is never left out.
    pub fn insert<D: Dim>(&mut self, geometry: &Geometry<D>) {
        (D::entry().snapshots.learn)(self, geometry);
    }

    /// Adds all that a world has now.
    pub fn insert_all<D: Dim>(&mut self, world: &World<D>) {
        world.bodies().flat_map(|body| world.shapes(body.id())).for_each(|shape| self.insert(&shape.geometry));
    }

    pub(super) fn learn<D: Dim>(&mut self, geometry: &Geometry<D>) {
        match geometry {
            Geometry::Hull(hull) => self.learn_shared(hull),
            Geometry::Mesh(mesh) => self.learn_shared(mesh),
            _ => {}
        }
    }

    fn learn_shared<T: SharedGeometry>(&mut self, shared: &Arc<T>) {
        let entry = Arc::make_mut(&mut self.by_address).entry(Arc::as_ptr(shared).addr());
        let (fingerprint, _) = entry.or_insert_with(|| (shared.encode().0, shared.clone()));
        Arc::make_mut(&mut self.by_fingerprint).entry(*fingerprint).or_insert_with(|| shared.clone());
    }
}

impl std::fmt::Debug for KnownGeometry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("KnownGeometry").field("count", &self.by_fingerprint.len()).finish()
    }
}
