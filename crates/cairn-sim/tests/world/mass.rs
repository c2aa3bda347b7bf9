//! Mass, centre of mass and inertia from density.

use crate::support::*;

in_2d_and_3d!(
    mass_is_density_times_area_or_volume,
    a_wedge_balances_a_third_of_the_way_along,
    a_compound_balances_between_its_shapes,
    a_given_mass_replaces_the_derived_one_and_keeps_the_centre,
    a_body_swings_at_the_rate_that_its_inertia_sets,
    a_body_without_shapes_falls,
);

fn mass_and_centre<D: Space>(def: BodyDef<D>) -> (f32, Vec3) {
    let mut scene = Scene::<D>::new();
    let body = scene.add(def);
    (scene[body].mass(), D::lift_point(scene[body].center_of_mass()).as_vec3())
}

fn mass_is_density_times_area_or_volume<D: Space>() {
    let cases = [
        (D::block(1.0, 2.0, 3.0), [2.0, 6.0]),
        (D::hull(&box_corners(vec3(0.5, 1.0, 1.5))).unwrap(), [2.0, 6.0]),
        (Shape::ball(0.5), [PI / 4.0, PI / 6.0]),
        (Shape::capsule(0.5, 1.0), [PI / 4.0 + 2.0, PI / 6.0 + PI / 2.0]),
    ];
    for (shape, sizes) in cases {
        let (mass, centre) = mass_and_centre(dynamic(shape.density(3.0), 1.0, 2.0));
        assert_near!(mass, 3.0 * sizes[D::DIMENSIONS - 2], 1e-5);
        assert_near!(centre, vec3(1.0, 2.0, 0.0), 1e-6);
    }
}

fn a_wedge_balances_a_third_of_the_way_along<D: Space>() {
    let side = |z| [vec3(0.0, 0.0, z), vec3(3.0, 0.0, z), vec3(0.0, 6.0, z)];
    let wedge = D::hull(&[side(-0.5), side(0.5)].concat()).unwrap();
    let (mass, centre) = mass_and_centre(dynamic(wedge.clone(), 0.0, 0.0));
    assert_near!(mass, 9.0, 1e-5);
    assert_near!(centre, vec3(1.0, 2.0, 0.0), 1e-5);

    // The shape turns about its own origin, then moves by its offset, and then the body turns.
    let placed = wedge.rotation(D::turn(FRAC_PI_2)).offset(D::vector(10.0, 0.0, 0.0));
    let (_, centre) = mass_and_centre(dynamic(placed, 0.0, 0.0).rotation(D::turn(FRAC_PI_2)));
    assert_near!(centre, vec3(-1.0, 8.0, 0.0), 1e-5);
}

fn lopsided<D: Space>() -> BodyDef<D> {
    dynamic(D::cube(1.0), 0.0, 0.0)
        .shape(D::cube(1.0).density(3.0).offset(D::vector(4.0, 0.0, 0.0)))
        .shape(D::cube(1.0).density(0.0).offset(D::vector(0.0, 9.0, 0.0)))
}

fn a_compound_balances_between_its_shapes<D: Space>() {
    let (mass, centre) = mass_and_centre(lopsided::<D>());
    assert_near!(mass, 4.0, 1e-6);
    assert_near!(centre, 3.0 * Vec3::X, 1e-6);
}

fn a_given_mass_replaces_the_derived_one_and_keeps_the_centre<D: Space>() {
    let (mass, centre) = mass_and_centre(lopsided::<D>().mass(50.0));
    assert_near!(mass, 50.0, 1e-5);
    assert_near!(centre, 3.0 * Vec3::X, 1e-6);
}

fn a_body_swings_at_the_rate_that_its_inertia_sets<D: Space>() {
    let half = |x| D::block(1.0, 1.0, 1.0).offset(D::vector(x, 0.0, 0.0));
    let upright = D::hull(&box_corners(vec3(0.5, 1.0, 0.5))).unwrap();
    // Each with its inertia about Z over its mass.
    let cases = [
        (vec![D::block(2.0, 1.0, 1.0)], 5.0 / 12.0),
        (vec![half(-0.5), half(0.5)], 5.0 / 12.0),
        (vec![upright.rotation(D::turn(0.7))], 5.0 / 12.0),
        (vec![Shape::ball(1.0)], D::BALL_INERTIA),
        (vec![Shape::capsule(0.5, 1.0)], [0.736_067, 0.665_625][D::DIMENSIONS - 2]),
    ];
    for (case, (shapes, inertia)) in cases.into_iter().enumerate() {
        let mut scene = Scene::<D>::new();
        let pivot = scene.add(BodyDef::fixed());
        let body = scene.add(BodyDef { shapes, ..BodyDef::dynamic().at(D::point(0.5, 0.0, 0.0)).mass(7.0) });
        let hinge = JointDef::revolute(pivot, body).anchors(D::vector(0.0, 0.0, 0.0), D::vector(-0.5, 0.0, 0.0));
        scene.add_joint(hinge).unwrap();
        scene.run(12);
        // Released level with an arm r, it starts to turn at g r / (I / m + r²).
        let expected = -GRAVITY * 0.5 / (inertia + 0.25) * 12.0 * STEP;
        assert_near!(scene.spin(body).z / expected, 1.0, 0.01, "in case {case}");
    }
}

fn a_body_without_shapes_falls<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add(BodyDef::dynamic().at(D::point(0.0, 1.0, 0.0)));
    scene.run(60);
    assert_near!(scene.velocity(body), -GRAVITY * Vec3::Y, 1e-3);
}
