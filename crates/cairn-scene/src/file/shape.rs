//! Reads a collider's `shape` and the fields that belong to it.

use super::value::{Read, Value};
use super::vectors::{floats, list, triangle, vector};
use cairn_components::{ColliderShape, Dimension};
use cairn_sim::{Geometry, HeightField, Hull, Mesh, MeshSource, Tilemap};
use glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Box,
    RoundedBox,
    Ball,
    Capsule,
    TaperedCapsule,
    Cylinder,
    Segment,
    Hull,
    Concave,
    Chain,
    Tilemap,
    Mesh,
    HeightField,
}

const IN_2D: &[(&str, Kind)] = &[
    ("box", Kind::Box),
    ("circle", Kind::Ball),
    ("capsule", Kind::Capsule),
    ("polygon", Kind::Hull),
    ("chain", Kind::Chain),
    ("rounded_box", Kind::RoundedBox),
    ("segment", Kind::Segment),
    ("concave_polygon", Kind::Concave),
    ("tilemap", Kind::Tilemap),
];

const IN_3D: &[(&str, Kind)] = &[
    ("box", Kind::Box),
    ("sphere", Kind::Ball),
    ("capsule", Kind::Capsule),
    ("convex_hull", Kind::Hull),
    ("mesh", Kind::Mesh),
    ("cylinder", Kind::Cylinder),
    ("tapered_capsule", Kind::TaperedCapsule),
    ("height_field", Kind::HeightField),
];

impl Kind {
    pub(super) fn read<D: Dimension>(value: &Value) -> Read<Self> {
        value.choice(if D::DIMENSIONS == 2 { IN_2D } else { IN_3D })
    }

    pub(super) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Box => &["half_extents"],
            Self::RoundedBox => &["half_extents", "radius"],
            Self::Ball => &["radius"],
            Self::Capsule | Self::Cylinder => &["radius", "half_height"],
            Self::TaperedCapsule => &["top_radius", "bottom_radius", "half_height"],
            Self::Segment | Self::Hull => &["points"],
            Self::Concave => &["points", "holes"],
            Self::Chain => &["points", "loop", "reversed"],
            Self::Tilemap => &["tiles", "tile_size"],
            Self::Mesh => &["vertices", "triangles"],
            Self::HeightField => &["heights", "cell_size"],
        }
    }

    /// `value` is the collider.
    pub(super) fn shape<D: Dimension>(self, value: &Value) -> Read<ColliderShape<D>> {
        let refuse = |error: cairn_sim::Error| value.refuse_fault(error.into());
        let length = |name| value.require(name)?.float();
        let flag = |name| Read::Ok(value.optional(name, |value| value.flag())?.unwrap_or(false));
        let half_extents = || vector::<D>(&value.require("half_extents")?);
        let points = || list(&value.require("points")?, vector::<D>);
        let mesh = |source| Mesh::from_source(source).map(Geometry::from).map_err(refuse);
        let geometry = match self {
            Self::Box => Geometry::Box { half_extents: half_extents()? },
            Self::RoundedBox => Geometry::RoundedBox { half_extents: half_extents()?, radius: length("radius")? },
            Self::Ball => Geometry::Ball { radius: length("radius")? },
            Self::Capsule => Geometry::Capsule { radius: length("radius")?, half_height: length("half_height")? },
            Self::Cylinder => Geometry::Cylinder { radius: length("radius")?, half_height: length("half_height")? },
            Self::TaperedCapsule => Geometry::TaperedCapsule {
                top_radius: length("top_radius")?,
                bottom_radius: length("bottom_radius")?,
                half_height: length("half_height")?,
            },
            Self::Segment => match points()?[..] {
                [start, end] => Hull::segment(start, end).map_err(refuse)?.into(),
                _ => return Err(value.require("points")?.mismatch("a list of 2 points")),
            },
            Self::Hull => Hull::new(&points()?).map_err(refuse)?.into(),
            Self::Concave => {
                let holes = value.optional("holes", |holes| list(holes, |hole| list(hole, vector::<D>)))?;
                let shape = ColliderShape::concave_polygon(points()?, holes.unwrap_or_default());
                return shape.map_err(|fault| value.refuse_fault(fault));
            }
            Self::Chain => mesh(MeshSource::Chain {
                points: list(&value.require("points")?, |point| floats(point).map(Vec2::from))?,
                looped: flag("loop")?,
                reversed: flag("reversed")?,
            })?,
            Self::Mesh => mesh(MeshSource::Triangles {
                triangles: list(&value.require("triangles")?, triangle)?,
                vertices: list(&value.require("vertices")?, |vertex| floats(vertex).map(Vec3::from))?,
            })?,
            Self::Tilemap => {
                let (rows, size) = (rows(&value.require("tiles")?, row_of_tiles)?, size(value, "tile_size")?);
                // The first row is the top one, as it looks in the file.
                let tiles = Tilemap::from_fn(rows[0].len(), rows.len(), size.with_y(-size.y), |x, y| rows[y][x]);
                mesh(MeshSource::Tilemap(tiles.map_err(refuse)?))?
            }
            Self::HeightField => {
                let rows = rows(&value.require("heights")?, |row| list(row, |height| height.float()))?;
                let Vec2 { x, y: z } = size(value, "cell_size")?;
                let field = HeightField { columns: rows[0].len(), heights: rows.concat(), scale: Vec3::new(x, 1.0, z) };
                mesh(MeshSource::HeightField(field))?
            }
        };
        Ok(geometry.into())
    }
}

fn size(collider: &Value, name: &str) -> Read<Vec2> {
    Ok(collider.optional(name, floats)?.map_or(Vec2::ONE, Vec2::from))
}

/// At least one row, and all of one length.
fn rows<T>(value: &Value, row: fn(&Value) -> Read<Vec<T>>) -> Read<Vec<Vec<T>>> {
    let rows = list(value, row)?;
    let wanted = rows.first().ok_or_else(|| value.refuse("must have at least one row"))?.len();
    match value.items()?.zip(&rows).find(|(_, row)| row.len() != wanted) {
        Some((item, row)) => {
            Err(item.refuse(format!("must be {wanted} long like the first row, but is {}", row.len())))
        }
        None => Ok(rows),
    }
}

fn row_of_tiles(value: &Value) -> Read<Vec<bool>> {
    let tile = |mark| match mark {
        '#' | '.' => Ok(mark == '#'),
        other => Err(value.refuse(format!("must have only # for solid and . for empty, but has {other:?}"))),
    };
    value.text()?.chars().map(tile).collect()
}
