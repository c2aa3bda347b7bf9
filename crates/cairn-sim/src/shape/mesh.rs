//! One-sided surfaces, and what chains and triangle meshes have in common.

use super::check::{SMALLEST_SIZE, only_in};
use super::tilemap::Blocks;
use super::{Extent, MeshPart, MeshSource, Tilemap, chain, triangles};
use crate::broad_phase::{Aabb, Tree};
use crate::lanes::Lanes;
use crate::math::Bounds;
use crate::{Dim, Error};
use glam::{DVec3, Vec3};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

/// The most points of a chain or triangles of a mesh. Prepared, that many take about half a gigabyte.
pub(super) const MOST_FACETS: usize = 4_000_000;
/// The sine of half a degree. Facets that fold by less are level with each other.
const LEVEL: f64 = 0.008_726_535;

/// A chain or tilemap in 2D, or a triangle mesh or height field in 3D, prepared for collision.
///
/// Each facet collides on one side and knows its neighbours, so bodies slide over the joins without catching.
#[derive(Clone, Debug)]
pub struct Mesh<D> {
    source: MeshSource,
    /// Empty for a tilemap, which has `blocks` instead. Read either with [`Self::facet`].
    pub(crate) listed: Vec<Facet>,
    /// By listed facet: the number of its edge or triangle in the source. Empty if that is its index.
    numbers: Vec<u32>,
    blocks: Blocks,
    /// An item is one facet, or a block of a tilemap. [`Self::facets_of`] gives its facets either way.
    pub(crate) groups: Arc<Tree>,
    pub(super) extent: Extent,
    marker: PhantomData<D>,
}

/// A triangle, or a chain's segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    /// x, y, z, 0. A segment repeats its end.
    pub corners: [[f32; 4]; 3],
    /// Unit, toward the side that collides.
    pub normal: [f32; 4],
    /// In 3D wing `i` belongs to the edge from corner `i` to the next. In 2D it belongs to corner `i`.
    ///
    /// xyz is the unit direction that leads from there into the neighbouring facet, square to the edge, or zero if
    /// there is no neighbour. w is the neighbour's extent in that direction if the fold is concave, else 0.
    pub wings: [[f32; 4]; 3],
}

impl<D: Dim> Mesh<D> {
    /// Prepares any source of this dimension.
    ///
    /// # Errors
    /// If the source is of the other dimension, or as its own constructor says.
    pub fn from_source(source: MeshSource) -> Result<Self, Error> {
        let (facets, mut numbers) = match source {
            MeshSource::Chain { ref points, looped, reversed } => {
                only_in::<D>(2, "chain").and_then(|()| chain::facets(points, looped, reversed))?
            }
            MeshSource::Triangles { ref vertices, ref triangles } => {
                only_in::<D>(3, "mesh").and_then(|()| triangles::facets(vertices, triangles))?
            }
            MeshSource::HeightField(ref field) => only_in::<D>(3, "height field").and_then(|()| field.facets())?,
            MeshSource::Tilemap(tiles) => return only_in::<D>(2, "tilemap").map(|()| Self::of_tiles(tiles)),
        };
        // They rise, so the last tells.
        if numbers.last().is_some_and(|&last| last as usize + 1 == numbers.len()) {
            numbers = Vec::new();
        }
        let (groups, extent) = index(D::AXES, &facets);
        Ok(Self { source, listed: facets, numbers, blocks: Blocks::default(), groups, extent, marker: PhantomData })
    }

    /// What it was made from.
    pub fn source(&self) -> &MeshSource {
        &self.source
    }

    /// The triangles, without any of zero area. In 2D, each segment as `[start, end, end]`.
    pub fn facets(&self) -> impl Iterator<Item = [D::Vector; 3]> {
        self.listed.iter().chain(self.blocks.all()).map(|facet| facet.positions().map(D::lower_vector))
    }

    /// The triangle, edge, cell or tile of the source that a facet belongs to, or nothing if there is no such facet.
    ///
    /// Ask before changing a tilemap, which numbers the facets near the change anew.
    #[doc(hidden)] // For the tests. No public result has the index of a facet.
    pub fn part(&self, facet: u32) -> Option<MeshPart> {
        let number = ((facet as usize) < self.listed.len())
            .then(|| *self.numbers.get(facet as usize).unwrap_or(&facet) as usize);
        match &self.source {
            MeshSource::Chain { .. } => number.map(MeshPart::Edge),
            MeshSource::Triangles { .. } => number.map(MeshPart::Triangle),
            MeshSource::HeightField(field) => number.map(|triangle| field.part(triangle)),
            MeshSource::Tilemap(tiles) => tiles.part(facet),
        }
    }

    /// Only a tilemap has.
    pub(crate) fn has_inside(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The solid tile that a point of the shape's frame is in, if any.
    #[inline]
    pub(crate) fn solid_tile(&self, point: DVec3) -> Option<MeshPart> {
        let MeshSource::Tilemap(tiles) = &self.source else { return None };
        let (column, row) = tiles.tile_at(point)?;
        tiles.is_solid(column, row).then_some(MeshPart::Tile { column, row })
    }

    #[inline(always)]
    pub(crate) fn facet(&self, index: u32) -> &Facet {
        self.listed.get(index as usize).unwrap_or_else(|| self.blocks.facet(index))
    }

    /// The facets of one item of [`Self::groups`].
    #[inline(always)]
    pub(crate) fn facets_of(&self, group: u32) -> Range<u32> {
        if self.blocks.is_empty() { group..group + 1 } else { self.blocks.indices(group) }
    }

    /// Appends the facets whose boxes overlap `bounds`, in no set order, each as `entry` makes it.
    #[inline(always)]
    pub(crate) fn find<L: Lanes, T>(&self, bounds: &Bounds<D>, found: &mut Vec<T>, entry: impl Fn(u32) -> T) {
        if self.blocks.is_empty() {
            return self.groups.for_each_item::<D, L>(bounds, |facet| found.push(entry(facet)));
        }
        self.find_in_blocks(bounds, &mut |facet| found.push(entry(facet)));
    }

    #[inline(never)]
    fn find_in_blocks(&self, bounds: &Bounds<D>, visit: &mut dyn FnMut(u32)) {
        let near = |&facet: &u32| self.facet(facet).bounds().bounds::<D>().overlaps(bounds);
        self.groups.for_each_item::<D, f32>(bounds, |block| self.facets_of(block).filter(near).for_each(&mut *visit));
    }

    /// The tree and the extent cover the whole grid, so that no edit changes them.
    pub(super) fn of_tiles(tiles: Tilemap) -> Self {
        let (groups, blocks) = (Arc::new(Tree::from_boxes(2, &tiles.block_boxes())), Blocks::of(&tiles));
        let far = tiles.far_corner();
        let extent = extent_of(far.min(Vec3::ZERO), far.max(Vec3::ZERO), far.length());
        let source = MeshSource::Tilemap(tiles);
        Self { source, listed: Vec::new(), numbers: Vec::new(), blocks, groups, extent, marker: PhantomData }
    }

    /// The tile must be on the grid.
    #[cfg_attr(not(feature = "2d"), allow(dead_code, reason = "only 2D has tiles"))]
    pub(super) fn toggle_tile(&mut self, column: usize, row: usize) {
        if let MeshSource::Tilemap(tiles) = &mut self.source {
            self.blocks.toggle(tiles, column, row);
        }
    }
}

#[inline(never)]
fn index(axes: usize, facets: &[Facet]) -> (Arc<Tree>, Extent) {
    let mut reach_squared = 0.0;
    let measure = |facet: &Facet| {
        let [a, b, c] = facet.positions();
        reach_squared =
            a.length_squared().greater(b.length_squared()).greater(c.length_squared()).greater(reach_squared);
        let Aabb { low, high } = facet.bounds();
        [low, high]
    };
    let boxes: Vec<_> = facets.iter().map(measure).collect();
    let all = boxes.iter().fold(Aabb::EMPTY, |all, &[low, high]| all.union(&Aabb { low, high }));
    (Arc::new(Tree::from_boxes(axes, &boxes)), extent_of(all.low.into(), all.high.into(), reach_squared.sqrt()))
}

impl Facet {
    #[inline(always)]
    pub(super) fn new([a, b, c]: [DVec3; 3], normal: DVec3, wings: [Option<Wing>; 3]) -> Self {
        let pack = |vector: DVec3, w: f64| [vector.x as f32, vector.y as f32, vector.z as f32, w as f32];
        let pack_wing = |wing: Wing| pack(wing.direction, if wing.rise > LEVEL { wing.extent } else { 0.0 });
        let wing = |index: usize| wings[index].map_or([0.0; 4], pack_wing);
        let corners = [pack(a, 0.0), pack(b, 0.0), pack(c, 0.0)];
        Self { corners, normal: pack(normal, 0.0), wings: [wing(0), wing(1), wing(2)] }
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        let [a, b, c] = self.positions();
        Aabb { low: a.min(b).min(c).to_array(), high: a.max(b).max(c).to_array() }
    }

    #[inline]
    pub fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|[x, y, z, _]| Vec3::new(x, y, z))
    }
}

/// How the surface goes on past one side of a facet.
#[derive(Clone, Copy)]
pub(super) struct Wing {
    direction: DVec3,
    extent: f64,
    /// The part of `direction` along the facet's normal.
    pub rise: f64,
    /// The part of `direction` that leads straight on, away from the facet.
    pub run: f64,
}

impl Wing {
    /// `span` crosses the neighbour, square to the shared side. `outward` leaves the facet there, in its plane.
    ///
    /// A neighbour that lies flat against the facet is its other face, so the side counts as open.
    #[inline(always)]
    pub fn new(span: DVec3, normal: DVec3, outward: DVec3) -> Option<Self> {
        let direction = span.try_normalize()?;
        let wing = Self { direction, extent: span.length(), rise: direction.dot(normal), run: direction.dot(outward) };
        (wing.run > 0.0 || wing.rise.abs() > LEVEL).then_some(wing)
    }
}

/// The length below which a feature among these points is only their rounding to `f32`, and has no direction.
#[inline]
pub(super) fn resolution(points: &[DVec3]) -> f64 {
    let largest = points.iter().fold(DVec3::ZERO, |largest, point| largest.max(point.abs())).max_element();
    let rounding = 4.0 * f64::from(f32::EPSILON) * largest;
    rounding.clamp(1e-12, SMALLEST_SIZE.into())
}

fn extent_of(low: Vec3, high: Vec3, reach: f32) -> Extent {
    let bounds_center = 0.5 * (low + high);
    let half_extents = (high - bounds_center).max(bounds_center - low);
    Extent { half_extents, bounds_center, reach, ..Extent::default() }
}
