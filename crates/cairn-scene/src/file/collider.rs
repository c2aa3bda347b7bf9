//! Reads `Collider2D` and `Collider3D`.

use super::value::{Read, Value};
use super::vectors::{list, rotation, triangle, vector};
use cairn_components::{Collider, ColliderPart, ColliderShape, Dimension, Topology};

const COMMON_FIELDS: &[&str] = &["shape", "offset", "rotation", "density", "friction", "restitution", "sensor"];

#[derive(Clone, Copy)]
enum Kind {
    Box,
    Ball,
    Capsule,
    Hull,
    Chain,
    Mesh,
}

impl Kind {
    fn read<D: Dimension>(value: &Value) -> Read<Self> {
        let (ball, hull, surface, planned): (_, _, _, &[_]) = match D::DIMENSIONS {
            2 => ("circle", "polygon", ("chain", Self::Chain), &["segment", "rounded_box", "tilemap"]),
            _ => ("sphere", "convex_hull", ("mesh", Self::Mesh), &["cylinder", "tapered_capsule", "height_field"]),
        };
        let known = [("box", Self::Box), (ball, Self::Ball), ("capsule", Self::Capsule), (hull, Self::Hull), surface];
        value.choice(&known, planned)
    }

    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Box => &["half_extents"],
            Self::Ball => &["radius"],
            Self::Capsule => &["radius", "half_height"],
            Self::Hull => &["points"],
            Self::Chain => &["points", "loop"],
            Self::Mesh => &["vertices", "triangles"],
        }
    }
}

pub(super) fn read<D: Dimension>(value: &Value) -> Read<Collider<D>> {
    Ok(Collider { parts: if value.is_list() { list(value, part)? } else { vec![part(value)?] } })
}

fn part<D: Dimension>(value: &Value) -> Read<ColliderPart<D>> {
    let kind = Kind::read::<D>(&value.require("shape")?)?;
    value.allow_only(&[kind.fields(), COMMON_FIELDS])?;
    value.unsupported("sensor", |value| Ok(!value.flag()?))?;

    let mut part = ColliderPart::from(shape::<D>(value, kind)?);
    value.update("offset", &mut part.offset, vector::<D>)?;
    value.update("rotation", &mut part.rotation, |value| rotation(value, D::DIMENSIONS).map(D::lower_rotation))?;
    value.update("density", &mut part.density, |value| value.float())?;
    part.friction = value.optional("friction", |value| value.float())?;
    part.restitution = value.optional("restitution", |value| value.float())?;
    Ok(part)
}

fn shape<D: Dimension>(value: &Value, kind: Kind) -> Read<ColliderShape<D>> {
    let length = |name| value.require(name)?.float();
    let baked = |name, topology| {
        let points = list(&value.require(name)?, vector::<D>)?;
        ColliderShape::from_points(points, topology).map_err(|fault| value.refuse_fault(fault))
    };
    match kind {
        Kind::Box => Ok(ColliderShape::Box { half_extents: vector::<D>(&value.require("half_extents")?)? }),
        Kind::Ball => Ok(ColliderShape::Ball { radius: length("radius")? }),
        Kind::Capsule => Ok(ColliderShape::Capsule { radius: length("radius")?, half_height: length("half_height")? }),
        Kind::Hull => baked("points", Topology::ConvexHull),
        Kind::Chain => {
            let looped = value.optional("loop", |value| value.flag())?.unwrap_or(false);
            baked("points", Topology::Chain { looped })
        }
        Kind::Mesh => baked("vertices", Topology::Mesh { triangles: list(&value.require("triangles")?, triangle)? }),
    }
}
