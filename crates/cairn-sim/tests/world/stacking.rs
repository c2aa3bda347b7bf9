//! Bodies that rest on each other.

use crate::support::*;

in_2d_and_3d!(
    every_shape_comes_to_rest_on_a_box_a_hull_and_a_mesh,
    a_pyramid_stands_while_awake,
    a_box_topples_only_when_its_centre_is_past_the_edge,
    a_compound_stands_on_its_legs,
    overlapping_bodies_part_gently,
    a_dynamic_tray_carries_500_boxes,
    a_heavy_box_lands_on_a_light_one,
    a_light_compound_carries_any_load_and_sleeps_under_a_moderate_one,
    a_column_of_any_size_stands,
    a_body_can_ask_for_more_effort,
    a_plank_leans_on_the_open_edge_of_a_surface,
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

fn a_heavy_box_lands_on_a_light_one<D: Space>() {
    for (mass, lights) in [(10.0, 1), (20.0, 1), (100.0, 1), (150.0, 1), (1000.0, 1), (20.0, 3), (100.0, 3)] {
        let mut scene = Scene::<D>::with_floor();
        let mut boxes = scene.add_stack(0.0, lights);
        boxes.push(scene.add(dynamic(D::cube(1.0), 0.0, lights as f32 + 1.0).mass(mass)));
        scene.run(300);
        for (level, &body) in boxes.iter().enumerate() {
            let (place, case) = (scene.position(body), format!("at level {level} of {lights} under {mass} kg"));
            assert_near!(place.y, level as f32 + 0.5, 0.02 * (level + 1) as f32, "{case}");
            assert_near!(place.with_y(0.0), Vec3::ZERO, 0.02, "{case}");
            assert!(scene[body].is_sleeping(), "{case}");
        }
    }
}

fn a_column_of_any_size_stands<D: Space>() {
    for (size, count) in [(0.05, 5), (0.1, 10), (0.2, 10), (0.5, 15), (1.0, 20), (10.0, 20)] {
        let mut scene = Scene::<D>::with_floor();
        let boxes: Vec<_> =
            (0..count).map(|i| scene.add(dynamic(D::cube(size), 0.0, size * (i as f32 + 0.5)))).collect();
        scene.run(600);
        let top = boxes[count - 1];
        let expected = size * (count as f32 - 0.5) * Vec3::Y;
        assert_near!(scene.position(top), expected, 0.25 * size, "for {count} of {size} m");
        assert!(scene[top].is_sleeping(), "{count} of {size} m");
    }
}

fn a_body_can_ask_for_more_effort<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let [plain, asking] = [0.0, 5.0].map(|x| scene.add_stack(x, 8));
    let mut alone = scene.clone();
    scene.edit_body(asking[7], |def| def.substeps = 32).unwrap();
    scene.run(120);
    alone.run(120);
    let sag = |body| 7.5 - scene.position(body).y;
    assert!(sag(asking[7]) < 0.1 * sag(plain[7]), "{} against {}", sag(asking[7]), sag(plain[7]));
    assert_eq!(scene.position(plain[7]), alone.position(plain[7]));
}

fn a_plank_leans_on_the_open_edge_of_a_surface<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(fixed(D::surface(&[vec2(0.0, 1.5), vec2(3.0, 1.5)], 1.0), 0.0, 0.0));
    // Its centre is below the surface.
    let along = Vec2::from_angle(1.1);
    let center = vec2(0.0, 1.5) - along * (1.5 / along.y - 1.03) + 0.051 * along.perp();
    let plank = scene.add(dynamic(D::block(2.0, 0.1, 0.5), center.x, center.y).rotation(D::turn(1.1)));
    scene.run_until_asleep();
    assert_near!(scene.angle(plank), 1.1, 0.05);
}

fn a_light_compound_carries_any_load_and_sleeps_under_a_moderate_one<D: Space>() {
    for mass in [3.0, 5.5, 10.0, 15.5, 23.0, 47.0, 95.0, 300.0] {
        let mut scene = Scene::<D>::with_floor();
        let half = |x| D::block(0.5, 1.0, 1.0).offset(D::vector(x, 0.0, 0.0));
        scene.add(dynamic(half(-0.25), 0.0, 0.5).shape(half(0.25)));
        let load = scene.add(dynamic(D::cube(1.0), 0.0, 1.52).mass(mass));
        scene.run(300);
        assert!(scene.awake_count() == 0 || mass > 20.0, "it is awake under {mass} kg");
        assert_near!(scene.position(load), 1.5 * Vec3::Y, 0.03, "under {mass} kg");
    }
}
