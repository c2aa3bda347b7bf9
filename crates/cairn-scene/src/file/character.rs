//! Reads `CharacterController2D` and `CharacterController3D`.

use super::layers::bits;
use super::value::{Read, Value, update};
use super::vectors::vector;
use cairn_components::{CharacterController, Dimension, PhysicsSettings};
use cairn_sim::Geometry;

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "shape", "offset", "layer", "collides_with", "group", "stay_events", "user_data", "up", "top_down",
    "max_slope_degrees", "step_offset", "skin_width", "snap_to_ground", "driven", "gravity", "push_force", "velocity",
    "jump_speed",
];

pub(super) fn read<D: Dimension>(value: &Value, physics: &PhysicsSettings) -> Read<CharacterController<D>> {
    let is_box = value.optional("shape", |value| value.choice(&[("capsule", false), ("box", true)]))?;
    let is_box = is_box.unwrap_or(value.get("half_extents").is_some());
    value.allow_only(&[if is_box { &["half_extents"] } else { &["radius", "half_height"] }, FIELDS])?;
    let length = |name, meters: f32| {
        Read::Ok(value.optional(name, |value| value.float())?.unwrap_or(meters * physics.units_per_meter))
    };
    let mut character = CharacterController::new(if is_box {
        Geometry::Box { half_extents: vector::<D>(&value.require("half_extents")?)? }
    } else {
        Geometry::Capsule { radius: length("radius", 0.3)?, half_height: length("half_height", 0.6)? }
    });
    let CharacterController { collider, settings, .. } = &mut character;
    update! { value => collider:
        offset: vector::<D>,
        layer collides_with: |value| bits(value, &physics.layers),
        group: |value| value.count(),
        stay_events: |value| value.flag(),
        user_data: |value| value.user_data(),
    }
    update! { value => settings:
        up: vector::<D>,
        top_down driven: |value| value.flag(),
        max_slope_degrees step_offset skin_width snap_to_ground gravity push_force: |value| value.float(),
    }
    update! { value => character:
        velocity: vector::<D>,
        jump_speed: |value| value.float(),
    }
    Ok(character)
}
