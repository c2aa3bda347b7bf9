//! The rays that need no world, and so no dimension.

use cairn::glam::{DVec3, Quat, Vec2, Vec3};
use cairn::{Error, Projection, Ray, RayHit, Viewpoint};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

fn along_x(x: f32, y: f32) -> Ray {
    Ray::new([x, y, 0.0], [2.0, 0.0, 0.0], 10.0).unwrap()
}

#[track_caller]
fn assert_hits(hit: Result<Option<RayHit>, Error>, distance: f32, normal: Vec3) {
    let hit = hit.unwrap().unwrap();
    assert!((hit.distance - distance).abs() < 1e-5 && (hit.fraction - 0.1 * distance).abs() < 1e-6, "{hit:?}");
    assert!(hit.normal.distance(normal) < 1e-5, "{hit:?}");
}

#[test]
fn a_plane_is_hit_from_either_side_and_missed_along_it() {
    for normal in [Vec3::X, -3.0 * Vec3::X] {
        assert_hits(along_x(-4.0, 7.0).cast_at_plane(Vec3::ZERO, normal), 4.0, -Vec3::X);
    }
    for (ray, normal) in [(along_x(1.0, 0.0), Vec3::X), (along_x(-11.0, 0.0), Vec3::X)] {
        assert_eq!(ray.cast_at_plane(Vec3::ZERO, normal), Ok(None));
    }
    assert!([-1.0, 0.0, 1.0].iter().all(|&y| along_x(0.0, y).cast_at_plane(Vec3::ZERO, Vec3::Y) == Ok(None)));
}

#[test]
fn boxes_and_spheres_are_hit_on_their_surface_or_at_once_from_inside() {
    let turn = Quat::from_rotation_z(FRAC_PI_4);
    assert_hits(along_x(-4.0, 0.6).cast_at_sphere(Vec3::ZERO, 1.0), 3.2, Vec3::new(-0.8, 0.6, 0.0));
    assert_hits(along_x(-4.0, 0.6).cast_at_bounds(-Vec3::ONE, Vec3::ONE), 3.0, -Vec3::X);
    assert_hits(along_x(-4.0, 0.6).cast_at_box(Vec3::ZERO, Vec3::ONE, turn), 4.6 - SQRT_2, turn * Vec3::Y);
    assert_hits(along_x(0.0, 0.0).cast_at_sphere(Vec3::ZERO, 1.0), 0.0, Vec3::ZERO);
    assert_hits(along_x(0.0, 0.0).cast_at_bounds(-Vec2::ONE, Vec2::ONE), 0.0, Vec3::ZERO);
    for miss in
        [along_x(-4.0, 1.01), along_x(1.01, 0.0), along_x(-11.01, 0.0), Ray::along(Vec3::ZERO, Vec3::ZERO).unwrap()]
    {
        assert_eq!(
            (miss.cast_at_sphere(Vec3::ZERO, 1.0), miss.cast_at_bounds(-Vec3::ONE, Vec3::ONE)),
            (Ok(None), Ok(None))
        );
    }
    let at_a_sprite = Ray::along([0.5, 0.5, 5.0], [0.0, 0.0, -10.0]).unwrap();
    assert_hits(at_a_sprite.cast_at_bounds(Vec2::ZERO, Vec2::ONE), 5.0, Vec3::Z);
}

#[test]
fn a_pixel_gives_the_ray_that_a_camera_sees_it_along() {
    let (position, rotation) = (DVec3::new(1e5, 2.0, 3.0), Quat::from_rotation_y(-FRAC_PI_2));
    let projection = Projection::Perspective { vertical_fov: FRAC_PI_2 };
    let camera = Viewpoint { position, rotation, projection, viewport: Vec2::new(200.0, 100.0) };
    let top_left = camera.ray([0.0, 0.0], 5.0).unwrap();
    assert_eq!((top_left.origin(), top_left.max_distance()), (position, 5.0));
    assert!(top_left.direction().distance(Vec3::new(1.0, 1.0, -2.0).normalize()) < 1e-6);

    let flat = Viewpoint { projection: Projection::Orthographic { height: 10.0 }, ..camera };
    let bottom_right = flat.ray([200.0, 100.0], 5.0).unwrap();
    assert!(bottom_right.point_at(1.0).distance(position + DVec3::new(1.0, -5.0, 10.0)) < 1e-5);
}

#[test]
fn bad_numbers_are_refused_by_name() {
    let (ray, projection) = (along_x(0.0, 0.0), Projection::Perspective { vertical_fov: 1.0 });
    let camera = Viewpoint { position: DVec3::ZERO, rotation: Quat::IDENTITY, projection, viewport: Vec2::ONE };
    let too_wide = Viewpoint { projection: Projection::Perspective { vertical_fov: 60.0 }, ..camera };
    for (error, field) in [
        (ray.cast_at_plane(Vec3::ZERO, Vec3::ZERO).err(), "`normal`"),
        (ray.cast_at_sphere(Vec3::NAN, 1.0).err(), "`center`"),
        (ray.cast_at_sphere(Vec3::ZERO, 0.0).err(), "`radius`"),
        (ray.cast_at_bounds(Vec3::ONE, Vec3::ZERO).err(), "`high`"),
        (ray.cast_at_box(Vec3::ZERO, -Vec3::ONE, Quat::IDENTITY).err(), "`half_extents`"),
        (ray.cast_at_box(Vec3::ZERO, Vec3::ONE, Quat::from_array([0.0; 4])).err(), "`rotation`"),
        (camera.ray(Vec2::NAN, 1.0).err(), "`pixel`"),
        (Viewpoint { viewport: Vec2::ZERO, ..camera }.ray(Vec2::ZERO, 1.0).err(), "`viewport`"),
        (too_wide.ray(Vec2::ZERO, 1.0).err(), "`vertical_fov`"),
    ] {
        assert!(error.unwrap().to_string().starts_with(field));
    }
}
