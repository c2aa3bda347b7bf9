//! `cairn.rotation` and `cairn.ray`, which need no physics.

use super::arguments::{Argument, Reader};
use super::declare::{Call, Module, Outcome, decline};
use super::query::ray as new_ray;
use super::replies::{Array, record};
use cairn_scene::Entity;
use cairn_sim::Ray;
use glam::{DMat3, DQuat, DVec2, DVec3, Quat, Vec3};

fn about(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// About the world's X, then its Y, then its Z.
pub fn from_euler(angles: DVec3) -> DQuat {
    about(DVec3::Z, angles.z) * about(DVec3::Y, angles.y) * about(DVec3::X, angles.x)
}

pub fn angle_about_z(rotation: DQuat) -> f64 {
    let along = rotation * DVec3::X;
    libm::atan2(along.y, along.x)
}

pub fn rotation() -> Module {
    let mut module = Module::new("cairn.rotation");
    module.add("from_euler(_)", "Radians about the world's X, then Y, then Z.", |_, angles| Ok(from_euler(angles)));
    module.add("from_axis_angle(_, angle)", "Counter-clockwise about an axis.", |_, (axis, angle): (DVec3, _)| {
        Ok(about(axis.try_normalize().ok_or_else(|| decline("the axis has no direction"))?, angle))
    });
    module.add(
        "looking_along(_, up?)",
        "Turns -Z to a direction, as for a camera. Up is Y by default.",
        |_, (way, up): (DVec3, Option<_>)| {
            let back = -way.normalize_or_zero();
            let right = up
                .unwrap_or(DVec3::Y)
                .cross(back)
                .try_normalize()
                .ok_or_else(|| decline("the direction is zero or along up"))?;
            Ok(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)))
        },
    );
    module.add("multiply(second, first)", "One rotation after another.", |_, (second, first): (Quat, Quat)| {
        Ok(second.as_dquat() * first.as_dquat())
    });
    module.add("rotate(rotation, _)", "Turns a vector.", |_, (rotation, vector): (Quat, DVec3)| {
        Ok(rotation.as_dquat() * vector)
    });
    module
}

/// Always in three dimensions.
impl Argument for Ray {
    const TYPE: &'static str = "number";

    fn suffixes() -> &'static [&'static str] {
        &["x", "y", "z", "dx", "dy", "dz", "distance"]
    }

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        new_ray(DVec3::read(call, reader)?, Vec3::read(call, reader)?, f32::read(call, reader)?)
    }
}

record!(RayHit { point: Array, normal: Array, distance: f32, fraction: f32 });

fn answer(hit: Result<Option<cairn_sim::RayHit>, cairn_sim::Error>) -> Outcome<Option<RayHit>> {
    Ok(hit?.map(|cairn_sim::RayHit { point, normal, distance, fraction }| RayHit {
        point: Array::new(&point.to_array()),
        normal: Array::new(&normal.to_array()),
        distance,
        fraction,
    }))
}

pub fn ray() -> Module {
    let mut module = Module::new("cairn.ray");
    module.add_with_host(
        "from_camera(pixel_x, pixel_y, camera_id?)",
        "The origin and the direction of the ray through a pixel. The scene's camera is the default.",
        |call, (x, y, camera): (_, _, Option<Entity>)| {
            let context = call.host.context.borrow();
            let camera =
                camera.or_else(|| context.scene().camera()).ok_or_else(|| decline("the scene has no camera"))?;
            let ray = context.scene().camera_ray(camera, context.input.viewport(), DVec2::new(x, y).as_vec2(), 1.0)?;
            Ok((ray.origin(), ray.direction().as_dvec3()))
        },
    );
    module.add(
        "cast_at_plane(_, point, normal)",
        "Where a ray meets a plane.",
        |_, (ray, point, normal): (Ray, DVec3, DVec3)| answer(ray.cast_at_plane(point, normal)),
    );
    module.add(
        "cast_at_sphere(_, center, radius)",
        "Where it meets a sphere.",
        |_, (ray, center, radius): (Ray, DVec3, _)| answer(ray.cast_at_sphere(center, radius)),
    );
    module.add(
        "cast_at_bounds(_, low, high)",
        "Where it meets an axis-aligned box.",
        |_, (ray, low, high): (Ray, DVec3, DVec3)| answer(ray.cast_at_bounds(low, high)),
    );
    module.add(
        "cast_at_box(_, center, half_extent, rotation)",
        "Where it meets a turned box.",
        |_, (ray, center, half_extents, rotation): (Ray, DVec3, DVec3, _)| {
            answer(ray.cast_at_box(center, half_extents, rotation))
        },
    );
    module
}
