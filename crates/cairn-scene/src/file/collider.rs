//! Reads `Collider2D` and `Collider3D`.

use super::shape::Kind;
use super::value::{Read, Value};
use super::vectors::{list, rotation, vector};
use cairn_components::{Collider, ColliderPart, Dimension};

const COMMON_FIELDS: &[&str] = &["shape", "offset", "rotation", "density", "friction", "restitution", "sensor"];

pub(super) fn read<D: Dimension>(value: &Value) -> Read<Collider<D>> {
    Ok(Collider { parts: if value.is_list() { list(value, part)? } else { vec![part(value)?] } })
}

fn part<D: Dimension>(value: &Value) -> Read<ColliderPart<D>> {
    let kind = Kind::read::<D>(&value.require("shape")?)?;
    value.allow_only(&[kind.fields(), COMMON_FIELDS])?;
    value.unsupported("sensor", |value| Ok(!value.flag()?))?;

    let mut part = ColliderPart::from(kind.shape::<D>(value)?);
    value.update("offset", &mut part.offset, vector::<D>)?;
    value.update("rotation", &mut part.rotation, |value| rotation(value, D::DIMENSIONS).map(D::lower_rotation))?;
    value.update("density", &mut part.density, |value| value.float())?;
    part.friction = value.optional("friction", |value| value.float())?;
    part.restitution = value.optional("restitution", |value| value.float())?;
    Ok(part)
}
