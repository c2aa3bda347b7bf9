//! Bodies that rest on each other.

use crate::support::*;

in_2d_and_3d!(
    every_shape_comes_to_rest_on_a_box_a_hull_and_a_mesh,
    a_pyramid_stands_while_awake,
    a_box_topples_only_when_its_centre_is_past_the_edge,
    a_compound_stands_on_its_legs,
    overlapping_bodies_part_gently,
    a_dynamic_tray_carries_500_boxes,
);

fn every_shape_comes_to_rest_on_a_box_a_hull_and_a_mesh<D: Space>() {
    let slab = D::hull(&box_corners(vec3(5.0, 1.0, 5.0))).unwrap().offset(D::vector(0.0, -1.0, 0.0));
    for (name, ground) in [("box", D::floor()), ("hull", slab), ("mesh", D::tiled_floor(2.0, 0.5))] {
        for kind in Convex::ALL {
            let mut scene = Scene::<D>::new();
            scene.add(BodyDef::fixed().shape(ground.clone()));
            let body = scene.add(dynamic(kind.shape(1.0), 0.1, 1.5));
            scene.run_until_asleep();
            assert_near!(scene.position(body).y, 0.5, 0.005, "for a {kind:?} on a {name}");
            assert_near!(scene.position(body), vec3(0.1, 0.5, 0.0), 0.02, "for a {kind:?} on a {name}");
        }
    }
}

fn a_pyramid_stands_while_awake<D: Space>() {
    let mut scene = Scene::<D>::with_floor().sleepless();
    let mut boxes = Vec::new();
    for row in 0..10 {
        for column in 0..10 - row {
            let start = vec3(1.1 * (column as f32 + 0.5 * row as f32), row as f32 + 0.5, 0.0);
            boxes.push((scene.add(dynamic(D::cube(1.0), start.x, start.y)), start));
        }
    }
    scene.run(600);
    for (body, start) in boxes {
        assert_near!(scene.position(body), start, 0.03);
        assert_near!(scene.velocity(body), Vec3::ZERO, 0.01);
    }
}

fn a_box_topples_only_when_its_centre_is_past_the_edge<D: Space>() {
    for (x, falls) in [(-0.05, false), (0.05, true)] {
        let mut scene = Scene::<D>::new();
        scene.add(fixed(D::block(4.0, 1.0, 4.0), -2.0, -0.5));
        let body = scene.add(dynamic(D::cube(1.0), x, 0.5));
        scene.run(180);
        assert_eq!(scene.position(body).y < 0.49, falls, "from x = {x} it came to {}", scene.position(body));
    }
}

fn a_compound_stands_on_its_legs<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let leg = |x| D::block(1.0, 0.2, 1.0).rotation(D::turn(FRAC_PI_2)).offset(D::vector(x, -0.5, 0.0));
    let table = scene.add(dynamic(D::block(2.0, 0.2, 1.0), 0.0, 1.2).shape(leg(-0.9)).shape(leg(0.9)));
    let below = scene.add(dynamic(D::cube(0.5), 0.0, 0.25));
    let above = scene.add(dynamic(D::cube(0.5), 0.5, 1.7));
    scene.run_until_asleep();
    assert_near!(scene.position(table), vec3(0.0, 1.0, 0.0), 0.01);
    assert_near!(scene.position(below), vec3(0.0, 0.25, 0.0), 0.01);
    assert_near!(scene.position(above), vec3(0.5, 1.35, 0.0), 0.01);
}

fn overlapping_bodies_part_gently<D: Space>() {
    for kind in Convex::ALL {
        let mut scene = Scene::<D>::with_floor();
        let body = scene.add(dynamic(kind.shape(1.0), 0.0, 0.1));
        scene.watch(120, |scene| assert!(scene.position(body).y < 0.56, "a {kind:?} is thrown out of the floor"));
        assert_near!(scene.position(body).y, 0.5, 0.005, "for a {kind:?}");
    }
}

fn a_dynamic_tray_carries_500_boxes<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::floor().friction(0.0)));
    let columns = if D::DIMENSIONS == 2 { 500 } else { 25 };
    let size = 0.6 * vec3(columns as f32, 1.0, (500 / columns) as f32);
    let tray = scene.add(dynamic(D::block(size.x + 1.0, 1.0, size.z + 1.0), 0.0, 0.5).mass(500.0));
    let place =
        |i: usize| (0.6 * vec3((i % columns) as f32, 0.0, (i / columns) as f32) - 0.5 * size + 0.3).with_y(1.25);
    let cargo = |i| BodyDef::dynamic().shape(D::cube(0.5)).mass(1.0).at(D::place(place(i)));
    let boxes: Vec<BodyId> = (0..500).map(|i| scene.add(cargo(i))).collect();
    scene.run(20);
    scene.apply_impulse(tray, D::vector(500.0, 0.0, 0.0)).unwrap();

    let mut threaded = World::clone(&scene);
    scene.run(100);
    // The boxes weigh as much as the tray, so friction leaves all at half of its speed.
    assert_near!(scene.velocity(tray), 0.5 * Vec3::X, 0.005);
    for body in boxes {
        assert_near!(scene.velocity(body), 0.5 * Vec3::X, 0.01);
        assert_near!(scene.position(body).y, 1.25, 0.01);
    }
    (0..100).for_each(|_| threaded.step());
    assert_eq!(threaded.state_hash(), scene.state_hash());
}
