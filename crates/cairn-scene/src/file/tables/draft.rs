//! A shape taken apart into the fields that a file has for it, and put together again.

use crate::file::context::Context;
use crate::file::import;
use cairn_components::{ColliderShape, Conversion, Dimension, Fault, ShapeFile};
use cairn_sim::{Geometry, HeightField, Hull, Mesh, MeshSource, Tilemap};
use glam::{Vec2, Vec3};

/// A tilemap looks in the world as it does in the file.
const TOP_ROW_FIRST: Vec2 = Vec2::new(1.0, -1.0);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Box,
    RoundedBox,
    Ball,
    Ellipsoid,
    Capsule,
    TaperedCapsule,
    Cylinder,
    Segment,
    Hull,
    Concave,
    Decomposition,
    Chain,
    Tilemap,
    Mesh,
    HeightField,
}

impl Sort {
    pub(super) fn is_convex(self) -> bool {
        !matches!(
            self,
            Self::Concave | Self::Decomposition | Self::Chain | Self::Tilemap | Self::Mesh | Self::HeightField
        )
    }
}

/// A shape as its fields. Those of the other sorts hold what an editor gets when it changes the sort.
#[derive(Clone)]
pub(super) struct Draft<D: Dimension> {
    pub(super) sort: Sort,
    pub(super) is_capsule_by_default: bool,
    pub(super) takes_files: bool,
    pub(super) half_extents: D::Vector,
    pub(super) radius: f32,
    pub(super) bottom_radius: f32,
    pub(super) half_height: f32,
    /// Also a mesh's vertices.
    pub(super) points: Vec<D::Vector>,
    pub(super) holes: Vec<Vec<D::Vector>>,
    pub(super) looped: bool,
    pub(super) reversed: bool,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) tiles: Vec<Vec<bool>>,
    pub(super) heights: Vec<Vec<f32>>,
    /// Also a tile's.
    pub(super) cell_size: Vec2,
    pub(super) height_scale: f32,
    pub(super) file: Option<String>,
    pub(super) node: Option<String>,
    pub(super) tolerance: f32,
    pub(super) baked: Option<import::Baked<D>>,
}

impl<D: Dimension> Default for Draft<D> {
    fn default() -> Self {
        Self {
            sort: Sort::Box,
            is_capsule_by_default: false,
            takes_files: D::DIMENSIONS == 3,
            half_extents: D::lower_vector(Vec3::splat(0.5)),
            radius: 0.5,
            bottom_radius: 0.5,
            half_height: 0.5,
            points: Vec::new(),
            holes: Vec::new(),
            looped: false,
            reversed: false,
            triangles: Vec::new(),
            tiles: Vec::new(),
            heights: Vec::new(),
            cell_size: Vec2::ONE,
            height_scale: 1.0,
            file: None,
            node: None,
            tolerance: 0.01,
            baked: None,
        }
    }
}

impl<D: Dimension> Draft<D> {
    pub(super) fn of(shape: &ColliderShape<D>) -> Self {
        let blank = Self::default();
        let geometry = match shape {
            ColliderShape::Whole(geometry) => geometry,
            ColliderShape::Concave(polygon) => {
                let (points, holes) = (polygon.points().to_vec(), polygon.holes().to_vec());
                return Self { sort: Sort::Concave, points, holes, ..blank };
            }
            ColliderShape::Imported(imported) => return Self::of_file(&imported.source, &imported.pieces),
        };
        match *geometry {
            Geometry::Box { half_extents } => Self { sort: Sort::Box, half_extents, ..blank },
            Geometry::RoundedBox { half_extents, radius } => {
                Self { sort: Sort::RoundedBox, half_extents, radius, ..blank }
            }
            Geometry::Ball { radius } => Self { sort: Sort::Ball, radius, ..blank },
            Geometry::Capsule { radius, half_height } => Self { sort: Sort::Capsule, radius, half_height, ..blank },
            Geometry::Cylinder { radius, half_height } => Self { sort: Sort::Cylinder, radius, half_height, ..blank },
            Geometry::TaperedCapsule { top_radius: radius, bottom_radius, half_height } => {
                Self { sort: Sort::TaperedCapsule, radius, bottom_radius, half_height, ..blank }
            }
            Geometry::Hull(ref hull) => {
                let sort = if hull.is_segment() { Sort::Segment } else { Sort::Hull };
                Self { sort, points: hull.points().to_vec(), ..blank }
            }
            Geometry::Mesh(ref mesh) => Self::of_mesh(mesh.source()),
        }
    }

    fn of_mesh(source: &MeshSource) -> Self {
        let blank = Self::default();
        match source {
            &MeshSource::Chain { ref points, looped, reversed } => {
                let points = points.iter().map(|point| D::lower_vector(point.extend(0.0))).collect();
                Self { sort: Sort::Chain, points, looped, reversed, ..blank }
            }
            MeshSource::Triangles { vertices, triangles } => {
                let points = vertices.iter().copied().map(D::lower_vector).collect();
                Self { sort: Sort::Mesh, points, triangles: triangles.clone(), ..blank }
            }
            MeshSource::HeightField(HeightField { heights, columns, scale }) => {
                let heights = heights.chunks(*columns).map(<[f32]>::to_vec).collect();
                Self { heights, ..Self::of_scale(*scale) }
            }
            MeshSource::Tilemap(map) => {
                let row = |row| (0..map.columns()).map(|column| map.is_solid(column, row)).collect();
                let tiles = (0..map.rows()).map(row).collect();
                Self { sort: Sort::Tilemap, tiles, cell_size: map.tile_size() * TOP_ROW_FIRST, ..blank }
            }
        }
    }

    fn of_scale(scale: Vec3) -> Self {
        Self {
            sort: Sort::HeightField,
            cell_size: Vec2::new(scale.x, scale.z),
            height_scale: scale.y,
            ..Self::default()
        }
    }

    fn of_file(source: &ShapeFile, pieces: &[Geometry<D>]) -> Self {
        let draft = match source.conversion {
            Conversion::Mesh => Self { sort: Sort::Mesh, ..Self::default() },
            Conversion::Hull => Self { sort: Sort::Hull, ..Self::default() },
            Conversion::HeightField { scale } => Self::of_scale(scale),
            Conversion::Decomposition { tolerance, checksum } => {
                let baked = Some(import::Baked::of(checksum, pieces)).filter(|_| !pieces.is_empty());
                Self { sort: Sort::Decomposition, tolerance, baked, ..Self::default() }
            }
        };
        Self { file: Some(source.path.clone()), node: source.node.clone(), ..draft }
    }

    pub(super) fn build(self, context: Context) -> Result<ColliderShape<D>, Fault> {
        let Self { half_extents, radius, bottom_radius, half_height, points, cell_size, .. } = self;
        let scale = Vec3::new(cell_size.x, self.height_scale, cell_size.y);
        if let Some(path) = self.file {
            let conversion = match self.sort {
                Sort::Mesh => Conversion::Mesh,
                Sort::Hull => Conversion::Hull,
                Sort::HeightField => Conversion::HeightField { scale },
                _ => Conversion::Decomposition { tolerance: self.tolerance, checksum: 0 },
            };
            return import::shape(ShapeFile { path, node: self.node, conversion }, self.baked, context);
        }
        let mesh = |source| Mesh::from_source(source).map(Geometry::from);
        let lifted = || points.iter().copied().map(D::lift_vector);
        Ok(ColliderShape::Whole(match self.sort {
            Sort::Box | Sort::Ellipsoid => Geometry::Box { half_extents },
            Sort::RoundedBox => Geometry::RoundedBox { half_extents, radius },
            Sort::Ball => Geometry::Ball { radius },
            Sort::Capsule => Geometry::Capsule { radius, half_height },
            Sort::Cylinder => Geometry::Cylinder { radius, half_height },
            Sort::TaperedCapsule => Geometry::TaperedCapsule { top_radius: radius, bottom_radius, half_height },
            Sort::Segment => match points[..] {
                [start, end] => Hull::segment(start, end)?.into(),
                _ => {
                    let reason = format!("must be a list of 2 points, but is a list of {}", points.len());
                    return Err(Fault::new("points", reason));
                }
            },
            Sort::Hull => Hull::new(&points)?.into(),
            Sort::Concave => return ColliderShape::concave_polygon(points, self.holes),
            Sort::Decomposition => return Err(Fault::new("file", "is missing")),
            Sort::Chain => {
                let points = lifted().map(Vec3::truncate).collect();
                mesh(MeshSource::Chain { points, looped: self.looped, reversed: self.reversed })?
            }
            Sort::Mesh => mesh(MeshSource::Triangles { vertices: lifted().collect(), triangles: self.triangles })?,
            Sort::Tilemap => {
                let (rows, size) = (&self.tiles, cell_size * TOP_ROW_FIRST);
                mesh(MeshSource::Tilemap(Tilemap::from_fn(rows[0].len(), rows.len(), size, |x, y| rows[y][x])?))?
            }
            Sort::HeightField => {
                let rows = &self.heights;
                mesh(MeshSource::HeightField(HeightField { columns: rows[0].len(), heights: rows.concat(), scale }))?
            }
        }))
    }
}
