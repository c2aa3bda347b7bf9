//! One-sided surfaces, and what chains and triangle meshes have in common.

use super::Extent;
use super::check::SMALLEST_SIZE;
use crate::broad_phase::Tree;
use crate::dim::Dim;
use glam::{DVec3, Vec3};
use std::marker::PhantomData;

/// The most points of a chain or triangles of a mesh. Prepared, that many take about half a gigabyte.
pub(super) const MOST_FACETS: usize = 4_000_000;
/// The sine of half a degree. Facets that fold by less are level with each other.
const LEVEL: f64 = 0.008_726_535;

/// A chain of segments in 2D, or a mesh of triangles in 3D, prepared for collision.
///
/// Each facet collides on one side and knows its neighbours, so bodies slide over the joins without catching.
#[derive(Debug)]
pub struct Mesh<D> {
    pub(crate) facets: Vec<Facet>,
    /// Item `i` is facet `i`.
    pub(crate) tree: Tree,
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
    /// The triangles, without any of zero area. In 2D, each segment as `[start, end, end]`.
    pub fn facets(&self) -> impl Iterator<Item = [D::Vector; 3]> {
        self.facets.iter().map(|facet| facet.positions().map(D::lower_vector))
    }

    /// There must be at least one facet.
    pub(super) fn from_facets(facets: Vec<Facet>) -> Self {
        let bounds = |facet: &Facet| {
            let [a, b, c] = facet.positions();
            [a.min(b).min(c).to_array(), a.max(b).max(c).to_array()]
        };
        let tree = Tree::from_boxes(D::AXES, &facets.iter().map(bounds).collect::<Vec<_>>());
        Self { extent: extent_of(&facets), facets, tree, marker: PhantomData }
    }
}

impl Facet {
    pub(super) fn new(corners: [DVec3; 3], normal: DVec3, wings: [Option<Wing>; 3]) -> Self {
        let pack = |vector: DVec3, w: f64| [vector.x as f32, vector.y as f32, vector.z as f32, w as f32];
        let pack_wing = |wing: Wing| pack(wing.direction, if wing.rise > LEVEL { wing.extent } else { 0.0 });
        Self {
            corners: corners.map(|corner| pack(corner, 0.0)),
            normal: pack(normal, 0.0),
            wings: wings.map(|wing| wing.map_or([0.0; 4], pack_wing)),
        }
    }

    fn positions(&self) -> [Vec3; 3] {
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
    pub fn new(span: DVec3, normal: DVec3, outward: DVec3) -> Option<Self> {
        let direction = span.try_normalize()?;
        let wing = Self { direction, extent: span.length(), rise: direction.dot(normal), run: direction.dot(outward) };
        (wing.run > 0.0 || wing.rise.abs() > LEVEL).then_some(wing)
    }
}

/// The length below which a feature among these points is only their rounding to `f32`, and has no direction.
pub(super) fn resolution(points: &[DVec3]) -> f64 {
    let largest = points.iter().fold(DVec3::ZERO, |largest, point| largest.max(point.abs())).max_element();
    let rounding = 4.0 * f64::from(f32::EPSILON) * largest;
    rounding.clamp(1e-12, SMALLEST_SIZE.into())
}

fn extent_of(facets: &[Facet]) -> Extent {
    let (mut low, mut high, mut reach_squared) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0.0);
    for corner in facets.iter().flat_map(Facet::positions) {
        (low, high) = (low.min(corner), high.max(corner));
        if corner.length_squared() > reach_squared {
            reach_squared = corner.length_squared();
        }
    }
    let bounds_center = 0.5 * (low + high);
    let half_extents = (high - bounds_center).max(bounds_center - low);
    Extent { half_extents, bounds_center, reach: reach_squared.sqrt(), ..Extent::default() }
}
