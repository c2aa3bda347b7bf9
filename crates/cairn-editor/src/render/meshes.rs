//! The triangles and lines of each form that is in use.

use super::Vertex;
use cairn_sim::{Dim, Geometry, MeshSource, Tilemap};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::Any;
use std::sync::Arc;

const SIDES: u32 = 8;
/// The cosine of the greatest angle between faces that are shaded as one curve.
const CREASE: f32 = 0.82;

/// It is never used again, so the card's copy can be kept under it.
pub(super) type MeshId = u64;

pub(super) struct Mesh {
    /// The triangles, then the lines.
    pub vertices: Vec<Vertex>,
    pub first_line: u32,
    /// Keeps the address in its key from being used again.
    _source: Box<dyn Any>,
}

/// The kind of geometry, its number of dimensions, and its proportions or its address.
type Key = (&'static str, usize, [u64; 3]);

#[derive(Default)]
pub(super) struct Meshes {
    ids: FxHashMap<Key, MeshId>,
    pub all: FxHashMap<MeshId, Mesh>,
    issued: MeshId,
}

impl Meshes {
    /// The mesh that shows a geometry, and the scale that it needs.
    pub fn of<D: Dim>(&mut self, geometry: &Geometry<D>) -> (MeshId, Vec3) {
        let numbers = |numbers: [f32; 3]| numbers.map(|number| number.to_bits().into());
        let (kind, form, standard, scale) = match *geometry {
            Geometry::Box { half_extents } => {
                let cube = Geometry::Box { half_extents: D::lower_vector(Vec3::ONE) };
                ("box", [0; 3], Some(cube), D::lift_vector(half_extents).max(Vec3::splat(1e-9)))
            }
            Geometry::Ball { radius } => ("ball", [0; 3], Some(Geometry::Ball { radius: 1.0 }), Vec3::splat(radius)),
            Geometry::Cylinder { radius, half_height } => (
                "cylinder",
                [0; 3],
                Some(Geometry::Cylinder { radius: 1.0, half_height: 1.0 }),
                Vec3::new(radius, half_height, radius),
            ),
            Geometry::Capsule { radius, half_height } => {
                ("capsule", numbers([radius, radius, half_height]), None, Vec3::ONE)
            }
            Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                ("capsule", numbers([top_radius, bottom_radius, half_height]), None, Vec3::ONE)
            }
            Geometry::RoundedBox { half_extents, radius } => {
                ("rounded", numbers(D::lift_vector(half_extents).with_z(radius).into()), None, Vec3::ONE)
            }
            Geometry::Hull(ref hull) => ("hull", [Arc::as_ptr(hull).addr() as u64; 3], None, Vec3::ONE),
            Geometry::Mesh(ref mesh) => ("mesh", [Arc::as_ptr(mesh).addr() as u64; 3], None, Vec3::ONE),
        };
        let id = self.ids.entry((kind, D::DIMENSIONS, form)).or_insert_with(|| {
            self.issued += 1;
            self.all.insert(self.issued, build(standard.as_ref().unwrap_or(geometry)));
            self.issued
        });
        (*id, scale)
    }

    pub fn keep_only(&mut self, used: impl Iterator<Item = MeshId>) {
        let used: FxHashSet<_> = used.collect();
        self.ids.retain(|_, id| used.contains(id));
        self.all.retain(|id, _| used.contains(id));
    }
}

fn build<D: Dim>(geometry: &Geometry<D>) -> Mesh {
    let mut vertices = Vec::new();
    let mut add_face = |face: &[Vec3]| {
        let fan = || face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]);
        let normal: Vec3 = fan().map(|[a, b, c]| (b - a).cross(c - a)).sum();
        let normal = if D::DIMENSIONS == 2 { Vec3::ZERO } else { normal.normalize_or_zero() };
        vertices.extend(fan().flatten().map(|corner| Vertex::new(corner, normal)));
    };
    match geometry {
        Geometry::Mesh(mesh) if let MeshSource::Tilemap(tiles) = mesh.source() => for_each_run(tiles, add_face),
        _ => geometry.for_each_face(SIDES, &mut add_face),
    }
    if !matches!(geometry, Geometry::Box { .. } | Geometry::Hull(_)) && D::DIMENSIONS == 3 {
        smooth(&mut vertices);
    }
    let first_line = vertices.len() as u32;
    let mut add_line = |ends: [Vec3; 2]| vertices.extend(ends.map(|end| Vertex::new(end, Vec3::ZERO)));
    geometry.for_each_line(SIDES, &mut add_line);
    // A spoke shows how a circle has turned.
    if let (2, &Geometry::Ball { radius }) = (D::DIMENSIONS, geometry) {
        add_line([Vec3::ZERO, Vec3::X * radius]);
    }
    Mesh { vertices, first_line, _source: Box::new(geometry.clone()) }
}

/// A rectangle for each run of solid tiles along a row.
fn for_each_run(tiles: &Tilemap, mut visit: impl FnMut(&[Vec3])) {
    for row in 0..tiles.rows() {
        let columns: Vec<_> = (0..tiles.columns()).filter(|&column| tiles.is_solid(column, row)).collect();
        for run in columns.chunk_by(|a, b| a + 1 == *b) {
            let (first, end) = (run[0], run[0] + run.len());
            let corners = [[first, row], [end, row], [end, row + 1], [first, row + 1]];
            visit(&corners.map(|[x, y]| (glam::Vec2::new(x as f32, y as f32) * tiles.tile_size()).extend(0.0)));
        }
    }
}

/// Gives each corner the mean normal of the faces that meet there at a small angle to its own.
fn smooth(vertices: &mut [Vertex]) {
    let mut at: FxHashMap<[u32; 3], Vec<Vec3>> = FxHashMap::default();
    let place = |vertex: &Vertex| vertex.position.map(|along| (along + 0.0).to_bits());
    for vertex in vertices.iter() {
        let normals = at.entry(place(vertex)).or_default();
        // The limit keeps a fan of many triangles from costing their number squared.
        if normals.len() < 64 && !normals.contains(&vertex.normal.into()) {
            normals.push(vertex.normal.into());
        }
    }
    for vertex in vertices {
        let own = Vec3::from(vertex.normal);
        vertex.normal =
            at[&place(vertex)].iter().filter(|other| other.dot(own) > CREASE).sum::<Vec3>().normalize_or(own).into();
    }
}
