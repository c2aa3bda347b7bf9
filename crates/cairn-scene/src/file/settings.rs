//! Reads `physics`.

use super::layers;
use super::value::{Read, Value, update};
use super::vectors::floats;
use cairn_components::PhysicsSettings;
use glam::{Vec2, Vec3};

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "gravity_2d", "gravity_3d", "fixed_timestep", "allow_sleep", "preset", "units_per_meter", "up_2d", "up_3d",
    "substeps", "max_steps_per_frame", "interpolate", "sleep_speed", "sleep_time", "hit_speed", "bounce_speed",
    "max_speed", "layers",
    "collides_with",
];

pub(super) fn read(value: &Value) -> Read<PhysicsSettings> {
    value.allow_only(&[FIELDS])?;
    let mut settings = defaults(value)?;
    update! { value => settings:
        gravity_2d: |value| floats(value).map(Vec2::from),
        gravity_3d: |value| floats(value).map(Vec3::from),
        fixed_timestep sleep_speed sleep_time hit_speed bounce_speed max_speed: |value| value.float(),
        substeps max_steps_per_frame: |value| value.count(),
        allow_sleep interpolate: |value| value.flag(),
    }
    Ok(PhysicsSettings { layers: layers::read(value)?, ..settings })
}

/// They follow from the unit of length and the up direction.
fn defaults(value: &Value) -> Read<PhysicsSettings> {
    if let Some(preset) = value.get("preset") {
        preset.choice(&[("pixels", ())])?;
        return match ["units_per_meter", "up_2d", "up_3d"].into_iter().find_map(|name| value.get(name)) {
            Some(field) => Err(field.refuse("cannot be given with `preset`")),
            None => Ok(PhysicsSettings::pixels()),
        };
    }
    Ok(PhysicsSettings::in_units(
        value.optional("units_per_meter", |value| value.float())?.unwrap_or(1.0),
        value.optional("up_2d", floats)?.map_or(Vec2::Y, Vec2::from),
        value.optional("up_3d", floats)?.map_or(Vec3::Y, Vec3::from),
    ))
}
