//! The look that 2D and 3D share. Colours are sRGB, from 0 to 1.

use cairn_sim::BodyType;
use glam::Vec3;

const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub(crate) const SKY_TOP: Vec3 = rgb(0xc9def0);
pub(crate) const SKY_BOTTOM: Vec3 = rgb(0xf6f1e7);
pub(crate) const INK: Vec3 = rgb(0x26303d);
pub(crate) const PIN: Vec3 = rgb(0xffffff);
pub(crate) const SENSOR: Vec3 = rgb(0xffb81f);
pub(crate) const TYRE: Vec3 = rgb(0x4a505a);
pub(crate) const WATER: Vec3 = rgb(0x5aa9d6);

const STATIC_IN_2D: Vec3 = rgb(0x66758a);
const STATIC_IN_3D: Vec3 = rgb(0xc4c9cc);
const KINEMATIC: Vec3 = rgb(0x8f7fc9);
const DYNAMIC: [Vec3; 6] = [rgb(0xe8684a), rgb(0xf4a259), rgb(0xf0cd62), rgb(0x3fae9c), rgb(0x4f95cf), rgb(0x93c178)];

/// `seed` picks among the colours of dynamic bodies.
pub(crate) fn of_body(body_type: BodyType, dimensions: usize, seed: u64) -> Vec3 {
    match body_type {
        BodyType::Static if dimensions == 2 => STATIC_IN_2D,
        BodyType::Static => STATIC_IN_3D,
        BodyType::Kinematic => KINEMATIC,
        BodyType::Dynamic => DYNAMIC[(seed % DYNAMIC.len() as u64) as usize],
    }
}

/// The line around a 2D shape of this colour.
pub(crate) fn outline(fill: Vec3) -> Vec3 {
    fill * 0.4 + INK * 0.5
}

/// The sky at a share of the way down the picture.
pub(crate) fn sky(down: f32) -> Vec3 {
    SKY_TOP + (SKY_BOTTOM - SKY_TOP) * down
}
