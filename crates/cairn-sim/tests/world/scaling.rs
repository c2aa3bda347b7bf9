//! Stretched and mirrored shapes.

use crate::support::*;

in_2d_and_3d!(
    a_mirrored_wedge_has_the_slope_and_mass_of_its_image,
    a_turned_hull_is_stretched_exactly,
    a_mirror_image_is_as_far_from_a_mirrored_point,
    mirrored_ground_keeps_its_solid_side,
    a_body_takes_the_size_and_mass_of_its_rescaled_shapes,
    bad_factors_are_refused,
);

/// Each facet's middle, and its unit normal toward the side that collides.
fn facets<D: Space>(shape: &Shape<D>) -> Vec<(Vec3, Vec3)> {
    let Geometry::Mesh(mesh) = &shape.geometry else { unreachable!("not a mesh") };
    let place = |corner| D::lift_vector(shape.offset) + D::lift_rotation(shape.rotation) * D::lift_vector(corner);
    let facet = |[a, b, c]: [Vec3; 3]| match D::DIMENSIONS {
        2 => ((a + b) / 2.0, (b - a).cross(Vec3::Z).normalize()),
        _ => ((a + b + c) / 3.0, (b - a).cross(c - a).normalize()),
    };
    mesh.facets().map(|corners| facet(corners.map(place))).collect()
}

fn from_point<D: Space>(shape: &Shape<D>, point: Vec3) -> Separation<D> {
    separation(shape, Default::default(), &Shape::ball(0.01), (D::place(point), Default::default())).unwrap()
}

fn a_mirrored_wedge_has_the_slope_and_mass_of_its_image<D: Space>() {
    let place = |shape: Shape<D>| shape.offset(D::vector(1.0, 0.0, 0.0)).scaled(D::vector(-2.0, 2.0, 2.0)).unwrap();
    let corners = [-0.5, 0.5].map(|z| [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| corner.extend(z)));
    let (wedge, slope) = (place(D::hull(&corners.concat()).unwrap()), vec3(-1.0, 1.0, 0.0).normalize());
    let found = from_point(&wedge, vec3(-3.0, 1.0, 0.0) + 0.01 * slope);
    assert_near!(found.gap, 0.0, 1e-3);
    assert_near!(D::lift_vector(found.normal), slope, 1e-3);
    for (middle, normal) in facets(&place(D::surface(&[Vec2::Y, Vec2::X], 0.25))) {
        assert_near!(normal, slope, 1e-3);
        assert_near!((middle - vec3(-3.0, 1.0, 0.0)).dot(slope), 0.0, 1e-3);
    }

    let mut scene = Scene::<D>::new();
    let id = scene.add(BodyDef::dynamic().shape(wedge));
    assert_near!(scene[id].mass(), if D::DIMENSIONS == 2 { 2.0 } else { 4.0 }, 1e-3);
    assert_near!(D::lift_point(scene[id].center_of_mass()).x as f32, -2.667, 1e-3);
}

fn a_body_takes_the_size_and_mass_of_its_rescaled_shapes<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let id = scene.add(dynamic(D::cube(1.0).offset(D::vector(1.0, 0.0, 0.0)), 0.0, 0.5));
    scene.run_until_asleep();
    scene.edit_shape(id, 0, |shape| *shape = shape.scaled(D::vector(-3.0, 0.5, 1.0)).unwrap()).unwrap();
    scene.run_until_asleep();
    assert_near!(scene[id].mass(), 1.5, 1e-5);
    assert_near!(D::lift_point(scene[id].center_of_mass()).as_vec3(), vec3(-3.0, 0.25, 0.0), 0.01);
}

fn a_turned_hull_is_stretched_exactly<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 {
        let points: Vec<Vec3> = (0..8).map(|_| D::flatten(any_vector(&mut rng))).collect();
        let (offset, turn) = (D::flatten(any_vector(&mut rng)), D::any_rotation(&mut rng));
        let factors = any_vector(&mut rng).map(|factor| factor.signum() * 0.3 + 2.0 * factor);
        let shape = D::hull(&points).unwrap().offset(D::lower_vector(offset)).rotation(turn);
        let scaled = shape.scaled(D::lower_vector(factors)).unwrap();
        let Geometry::Hull(hull) = &scaled.geometry else { unreachable!() };
        for (&given, &point) in points.iter().zip(hull.points()) {
            let placed = D::lift_vector(scaled.offset) + D::lift_rotation(scaled.rotation) * D::lift_vector(point);
            assert_near!(placed, factors * (offset + D::lift_rotation(turn) * given), 1e-4);
        }
    }
}

fn a_mirror_image_is_as_far_from_a_mirrored_point<D: Space>() {
    let mut rng = Rng::with_seed(2);
    let own = match D::DIMENSIONS {
        2 => [
            Geometry::RoundedBox { half_extents: D::vector(0.5, 0.2, 0.0), radius: 0.1 },
            Hull::segment(D::vector(0.1, 0.2, 0.0), D::vector(0.7, -0.3, 0.0)).unwrap().into(),
        ],
        _ => [
            Geometry::Cylinder { radius: 0.3, half_height: 0.6 },
            Geometry::TaperedCapsule { top_radius: 0.1, bottom_radius: 0.4, half_height: 0.5 },
        ],
    };
    for shape in own.map(Shape::<D>::new).into_iter().chain(Convex::ALL.map(|kind| kind.shape(0.8))) {
        for signs in box_corners(Vec3::ONE) {
            let shape = shape.clone().offset(D::lower_vector(any_vector(&mut rng))).rotation(D::any_rotation(&mut rng));
            let (image, point) = (
                shape.scaled(D::lower_vector(3.0 * signs)).unwrap(),
                3.0 * D::flatten(any_vector(&mut rng)).normalize(),
            );
            let distance = from_point(&shape, point).gap + 0.01;
            assert_near!(from_point(&image, 3.0 * signs * point).gap + 0.01, 3.0 * distance, 1e-3, "{shape:?}");
        }
    }
}

fn assert_keeps_its_solid_side<D: Space>(ground: &Shape<D>) {
    for factors in box_corners(vec3(2.0, 0.5, 3.0)) {
        let image = facets(&ground.scaled(D::lower_vector(factors)).unwrap());
        assert_eq!(image.len(), facets(ground).len());
        for ((middle, normal), (scaled_middle, scaled_normal)) in facets(ground).into_iter().zip(image) {
            assert_near!(scaled_middle, middle * factors, 1e-4);
            assert_near!(scaled_normal, (normal / factors).normalize(), 1e-4);
        }
    }
}

fn mirrored_ground_keeps_its_solid_side<D: Space>() {
    let ground = D::surface(&[vec2(-1.0, 0.0), vec2(0.0, 0.5), vec2(2.0, 0.2)], 1.0);
    assert_keeps_its_solid_side(&ground.offset(D::vector(1.0, 2.0, 3.0)).rotation(D::turn(0.4)));
}

#[test]
fn mirrored_grids_keep_their_solid_side() {
    let field = Shape::height_field(&[0.0, 1.0, 0.5, 0.2, 0.0, 2.0], 3, [1.0, 2.0]).unwrap();
    assert_keeps_its_solid_side(&field.rotation(Quat::from_rotation_y(FRAC_PI_2)));
    let tiles = Tilemap::from_fn(5, 3, [1.0, -0.5], |column, row| column % 3 <= row).unwrap();
    assert_keeps_its_solid_side(&Shape::tilemap(tiles).offset([1.0, 2.0]));
}

#[test]
fn a_radius_takes_the_largest_factor_across_it() {
    let scaled = |shape: Shape<D3>| format!("{:?}", shape.scaled([2.0, -5.0, 3.0]).unwrap().geometry);
    let plain = |shape: Shape<D3>| format!("{:?}", shape.geometry);
    assert_eq!(scaled(Shape::ball(1.0)), plain(Shape::ball(5.0)));
    assert_eq!(scaled(Shape::capsule(1.0, 1.0)), plain(Shape::capsule(3.0, 5.0)));
    assert_eq!(scaled(Shape::cylinder(1.0, 1.0)), plain(Shape::cylinder(3.0, 5.0)));
    assert_eq!(scaled(Shape::cylinder(1.0, 1.0).rotation(D3::turn(FRAC_PI_2))), plain(Shape::cylinder(5.0, 2.0)));
    assert_eq!(scaled(Shape::tapered_capsule(1.0, 2.0, 1.0)), plain(Shape::tapered_capsule(6.0, 3.0, 5.0)));

    let rounded = Shape::rounded_rect(4.0, 4.0, 1.0).scaled([0.25, -0.5]).unwrap().geometry;
    assert!(matches!(rounded, Geometry::RoundedBox { half_extents: Vec2 { x: 0.25, y: 0.5 }, radius: 0.5 }));
}

#[test]
fn a_belt_and_a_one_way_side_are_mirrored_with_their_shape() {
    let belt = Shape::rect(2.0, 1.0).surface_velocity([3.0, 0.0]).one_way(OneWay::Toward(Vec2::Y));
    let image = belt.scaled([-2.0, -4.0]).unwrap();
    assert_eq!((image.surface_velocity, image.one_way), (vec2(-3.0, 0.0), OneWay::Toward(Vec2::NEG_Y)));
}

fn bad_factors_are_refused<D: Space>() {
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(refused_field(D::cube(1.0).scaled(D::vector(1.0, bad, 1.0))), "scale");
    }
    assert_eq!(refused_field(D::cube(1.0).scaled(D::vector(1.0, 1e-6, 1.0))), "half_extents");
    assert_eq!(refused_field(Shape::<D>::ball(-1.0).scaled(D::vector(-1.0, -1.0, -1.0))), "radius");
}
