//! Reads `Joint2D` and `Joint3D`.

use super::document::reference;
use super::value::{Read, Value, update};
use super::vectors::{floats, list, point, rotation, spin, vector};
use crate::Scene;
use cairn_components::{Dimension, Joint};
use cairn_sim::{Curve, Freedom, JointKind, Motor, Spring};
use hecs::Entity;

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "type", "body_a", "body_b", "anchor_a", "anchor_b", "pivot", "axis", "axis_b", "frame_a", "frame_b", "start_angle",
    "limits", "half_angle", "swing_limits", "linear_axes", "angular_axes", "limit_spring", "spring", "angular_spring",
    "motor", "linear_motor", "angular_motor", "friction", "linear_friction", "length", "rope", "ratio",
    "ground_anchors", "target", "max_force", "path", "break_force", "break_torque", "collide_connected",
    "user_data",
];
const SPRING_FIELDS: &[&str] = &["frequency", "damping_ratio"];

pub(super) fn read<D: Dimension>(value: &Value, scene: &Scene) -> Read<Joint<D, Entity>> {
    let kinds = JointKind::ALL.into_iter().filter(|kind| kind.exists_in(D::DIMENSIONS));
    let kind = value.require("type")?.choice(&kinds.map(|kind| (kind.name(), kind)).collect::<Vec<_>>())?;
    value.allow_only(&[FIELDS])?;

    let body = |name| reference(&value.require(name)?, scene);
    let mut joint = Joint::new(kind, body("body_a")?, body("body_b")?);
    let number = |value: &Value| value.float();
    let turn = |value: &Value| rotation(value, D::DIMENSIONS).map(D::lower_rotation);
    update! { value => joint:
        anchor_a anchor_b axis axis_b: vector::<D>,
        pivot target: point::<D>,
        frame_a frame_b: turn,
        limits swing_limits: floats,
        limit_spring spring angular_spring: |value| value.allow_only(&[SPRING_FIELDS]).and(spring(value)),
        motor: |value| motor(value, number, number),
        linear_motor: |value| motor(value, vector::<D>, vector::<D>),
        angular_motor: |value| motor(value, turn, spin::<D>),
        length max_force break_force break_torque: number,
        start_angle friction linear_friction ratio: number,
        linear_axes angular_axes: freedoms,
        rope collide_connected: |value| value.flag(),
        user_data: |value| value.user_data(),
        ground_anchors: ground_anchors::<D>,
        path: curve::<D>,
    }
    if let Some(angle) = value.optional("half_angle", number)? {
        if kind != JointKind::Cone || joint.swing_limits.replace([angle; 2]).is_some() {
            return Err(value.refuse_field("half_angle", "is only for a cone joint without `swing_limits`"));
        }
        joint.check().or_else(|fault| match fault.field {
            "swing_limits" => Err(value.refuse_field("half_angle", fault.reason)),
            _ => Ok(()),
        })?;
    }
    Ok(joint)
}

/// Reads the fields of a spring, from an object that may have others.
fn spring(value: &Value) -> Read<Spring> {
    let mut spring = Spring::default();
    update! { value => spring:
        frequency damping_ratio: |value| value.float(),
    }
    Ok(spring)
}

fn motor<P, S>(
    value: &Value,
    position: impl FnOnce(&Value) -> Read<P>,
    speed: impl FnOnce(&Value) -> Read<S>,
) -> Read<Motor<P, S>> {
    let motor = match (value.optional("position", position)?, value.optional("speed", speed)?) {
        (Some(position), None) => {
            value.allow_only(&[&["position", "max_force"], SPRING_FIELDS])?;
            Motor::position(position).spring(spring(value)?)
        }
        (None, Some(speed)) => {
            value.allow_only(&[&["speed", "max_force"]])?;
            Motor::speed(speed)
        }
        _ => return Err(value.refuse("must be an object with either a `speed` or a `position`")),
    };
    Ok(Motor { max_force: value.optional("max_force", |value| value.float())?, ..motor })
}

fn freedoms(value: &Value) -> Read<[Freedom; 3]> {
    let freedom = |value: &Value| {
        if value.is_list() {
            floats(value).map(|[low, high]| Freedom::Limited(low, high))
        } else {
            value.choice(&[("locked", Freedom::Locked), ("free", Freedom::Free)])
        }
    };
    value.allow_only(&[&["x", "y", "z"]])?;
    let axis = |name| value.optional(name, freedom).map(Option::unwrap_or_default);
    Ok([axis("x")?, axis("y")?, axis("z")?])
}

fn ground_anchors<D: Dimension>(value: &Value) -> Read<[D::Point; 2]> {
    list(value, point::<D>)?.try_into().map_err(|_| value.mismatch("a list of 2 points"))
}

fn curve<D: Dimension>(value: &Value) -> Read<Curve<D>> {
    value.allow_only(&[&["points", "loop"]])?;
    let looped = value.optional("loop", |value| value.flag())?.unwrap_or(false);
    Curve::new(&list(&value.require("points")?, vector::<D>)?, looped)
        .map_err(|error| value.refuse(cairn_components::Fault::from(error).reason))
}
