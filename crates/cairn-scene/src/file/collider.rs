//! Reads `Collider2D` and `Collider3D`.

use super::layers::bits;
use super::shape::Kind;
use super::value::{Read, Value, update};
use super::vectors::{rotation, vector};
use cairn_components::{Collider, ColliderPart, Dimension, Layers};
use cairn_sim::OneWay;

#[rustfmt::skip]
const COMMON_FIELDS: &[&str] = &[
    "shape", "offset", "rotation", "density", "friction", "restitution", "sensor", "rolling_resistance",
    "surface_velocity", "one_way", "layer", "collides_with", "group", "stay_events", "hit_events", "pre_solve",
    "user_data",
];

pub(super) fn read<D: Dimension>(value: &Value, layers: &Layers) -> Read<Collider<D>> {
    if !value.is_list() {
        return part(value, layers).map(Collider::new);
    }
    Ok(Collider { parts: value.items()?.map(|item| part(&item, layers)).collect::<Read<_>>()? })
}

fn part<D: Dimension>(value: &Value, layers: &Layers) -> Read<ColliderPart<D>> {
    let kind = Kind::read::<D>(&value.require("shape")?)?;
    value.allow_only(&[kind.fields(), COMMON_FIELDS])?;
    let mut part = ColliderPart::from(kind.shape::<D>(value)?);
    update! { value => part:
        offset surface_velocity: vector::<D>,
        rotation: |value| rotation(value, D::DIMENSIONS).map(D::lower_rotation),
        density friction restitution rolling_resistance: |value| value.float(),
        sensor stay_events hit_events pre_solve: |value| value.flag(),
        one_way: one_way::<D>,
        layer collides_with: |value| bits(value, layers),
        group: |value| value.count(),
        user_data: |value| value.user_data(),
    }
    Ok(part)
}

fn one_way<D: Dimension>(value: &Value) -> Read<OneWay<D>> {
    if value.is_list() {
        return vector::<D>(value).map(OneWay::Toward);
    }
    let on = value.flag().map_err(|_| value.mismatch("true, false or a direction"))?;
    Ok(if on { OneWay::Up } else { OneWay::Off })
}
