//! Reads `Joint2D` and `Joint3D`.

use super::document::reference;
use super::value::{Read, Value};
use super::vectors::{floats, vector};
use crate::Scene;
use cairn_components::{Dimension, Joint};
use cairn_sim::JointKind;
use hecs::Entity;

const FIELDS: &[&str] = &["type", "body_a", "body_b", "anchor_a", "anchor_b", "axis", "limits", "collide_connected"];
const TYPES: &[(&str, JointKind)] = &[("revolute", JointKind::Revolute), ("spherical", JointKind::Spherical)];
const PLANNED_TYPES: &[&str] = &[
    "fixed",
    "prismatic",
    "distance",
    "mouse",
    "wheel",
    "motor",
    "cone",
    "swing_twist",
    "six_dof",
    "path",
    "gear",
    "rack_and_pinion",
    "pulley",
];

pub(super) fn read<D: Dimension>(value: &Value, scene: &Scene) -> Read<Joint<D, Entity>> {
    let types = if D::DIMENSIONS == 2 { &TYPES[..1] } else { TYPES };
    let kind = value.require("type")?.choice(types, PLANNED_TYPES)?;
    value.unsupported("motor", |_| Ok(false))?;
    value.allow_only(&[FIELDS])?;

    let body = |name| reference(&value.require(name)?, scene);
    let mut joint = Joint::new(kind, body("body_a")?, body("body_b")?);
    joint.anchor_a = value.optional("anchor_a", vector::<D>)?;
    joint.anchor_b = value.optional("anchor_b", vector::<D>)?;
    joint.limits = value.optional("limits", floats)?;
    value.update("axis", &mut joint.axis, |value| floats(value).map(Into::into))?;
    value.update("collide_connected", &mut joint.collide_connected, |value| value.flag())?;
    Ok(joint)
}
