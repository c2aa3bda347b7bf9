//! Rounded boxes, segments, cylinders, tapered capsules and concave outlines.

use crate::support::*;

/// A cylinder whose axis is along Z, so that it rolls along X.
fn log(radius: f32, half_length: f32) -> Shape<D3> {
    Shape::cylinder(radius, half_length).rotation(Quat::from_rotation_x(FRAC_PI_2))
}

/// Level ground of every kind, with its top at y = 0, from x = -2 to 30 and at least 1 m to either side.
fn grounds() -> [(&'static str, Shape<D3>); 5] {
    let slab = box_corners(vec3(40.0, 1.0, 5.0)).map(|corner| corner - Vec3::Y);
    [
        ("box", D3::floor()),
        ("hull", D3::hull(&slab).unwrap()),
        ("mesh", D3::tiled_floor(30.0, 0.7)),
        ("height field", Shape::height_field(&[0.0; 141 * 11], 141, [0.45, 0.45]).unwrap()),
        ("cylinder", Shape::cylinder(40.0, 1.0).offset([3.0, -1.0, 2.0])),
    ]
}

fn scene_on<D: Space>(ground: Shape<D>) -> Scene<D> {
    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().shape(ground));
    scene
}

/// The mass, the centre of mass, and the inertia about X, Y and Z (in 2D, Z alone).
fn measures<D: Space>(def: BodyDef<D>) -> (f32, Vec3, Vec3) {
    let mut scene = Scene::<D>::weightless();
    let id = scene.add(def);
    let (mass, center) = (scene[id].mass(), D::lift_point(scene[id].center_of_mass()).as_vec3());
    let inertia = D::lift_inertia(scene[id].inertia());
    (mass, center, D::lift_spin(D::lower_spin(vec3(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z))))
}

/// The same from a grid of samples within ±1.5, each of which is inside or not.
fn sampled<D: Space>(inside: impl Fn(Vec3) -> bool) -> (f32, Vec3, Vec3) {
    let side: usize = if D::DIMENSIONS == 2 { 1500 } else { 200 };
    let (cell, mut rng) = (3.0 / side as f32, Rng::with_seed(1));
    let (mut count, mut first, mut second) = (0.0, DVec3::ZERO, DVec3::ZERO);
    for i in 0..side.pow(D::DIMENSIONS as u32) {
        let corner = vec3((i % side) as f32, (i / side % side) as f32, (i / side / side) as f32);
        let point = D::flatten((corner + 0.5 + 0.5 * any_vector(&mut rng)) * cell - 1.5);
        if inside(point) {
            (count, first, second) = (count + 1.0, first + point.as_dvec3(), second + (point * point).as_dvec3());
        }
    }
    let (mass, center) = (count as f32 * cell.powi(D::DIMENSIONS as i32), first / count);
    let spread = (second / count - center * center).as_vec3() * mass;
    (mass, center.as_vec3(), D::lift_spin(D::lower_spin(spread.element_sum() - spread)))
}

#[track_caller]
fn assert_measures<D: Space>(shape: Shape<D>, (mass, center, inertia): (f32, Vec3, Vec3), share: f32) {
    let found = measures(BodyDef::dynamic().shape(shape));
    assert_near!(found.0, mass, share * mass);
    assert_near!(found.1, center, share);
    assert_near!(found.2, inertia, share * inertia.length());
}

#[test]
fn a_cylinder_has_the_mass_and_inertia_of_the_textbook() {
    let mass = 3.0 * PI * 0.25 * 2.0;
    let across = mass * (3.0 * 0.25 + 4.0) / 12.0;
    assert_measures(Shape::cylinder(0.5, 1.0).density(3.0), (mass, Vec3::ZERO, vec3(across, mass / 8.0, across)), 1e-5);
}

#[test]
fn a_tapered_capsule_has_the_mass_of_the_balls_between_its_ends() {
    for (top, bottom, half) in [(0.3, 0.7, 0.6), (0.9, 0.2, 0.5), (0.5, 0.5, 0.5), (1.0, 0.2, 0.3), (0.4, 0.8, 0.0)] {
        // The squared distance from the ball at t, less its squared radius, is quadratic in t.
        let inside = |point: Vec3| {
            let (grow, y) = (top - bottom, point.y + half);
            let t = ((2.0 * half * y + bottom * grow) / (4.0 * half * half - grow * grow)).clamp(0.0, 1.0);
            [0.0, t, 1.0].iter().any(|t| point.with_y(y - 2.0 * half * t).length() < bottom + grow * t)
        };
        assert_measures(Shape::tapered_capsule(top, bottom, half), sampled::<D3>(inside), 2e-3);
    }
}

#[test]
fn sizes_are_full_for_boxes_and_halves_along_y_for_what_has_an_axis() {
    fn size<D: Space>(shape: Shape<D>) -> Vec3 {
        let mut scene = Scene::<D>::new();
        let id = scene.add(BodyDef::fixed().shape(shape));
        let [low, high] = scene.bounds(id).unwrap().map(D::lift_point);
        (high - low).as_vec3()
    }
    assert_eq!(size(Shape::rect(1.0, 2.0)), vec3(1.0, 2.0, 0.0));
    assert_eq!(size(Shape::rounded_rect(1.0, 2.0, 0.25)), vec3(1.0, 2.0, 0.0));
    assert_eq!(size(Shape::<D2>::capsule(0.25, 1.0)), vec3(0.5, 2.5, 0.0));
    assert_eq!(size(Shape::cuboid(1.0, 2.0, 3.0)), vec3(1.0, 2.0, 3.0));
    assert_eq!(size(Shape::<D3>::new(Geometry::Box { half_extents: vec3(1.0, 2.0, 3.0) })), vec3(2.0, 4.0, 6.0));
    assert_eq!(size(Shape::<D3>::capsule(0.25, 1.0)), vec3(0.5, 2.5, 0.5));
    assert_eq!(size(Shape::cylinder(0.25, 1.0)), vec3(0.5, 2.0, 0.5));
    assert_eq!(size(Shape::tapered_capsule(0.25, 0.5, 1.0)), vec3(1.0, 2.75, 1.0));
}

#[test]
fn surfaces_ride_on_kinematic_bodies_and_are_refused_on_dynamic_ones() {
    fn check<D: Space>(surface: Shape<D>) {
        let mut scene = Scene::<D>::new();
        assert_eq!(refused_field(scene.add_body(BodyDef::dynamic().shape(surface.clone()))), "shape");
        let lift = scene.add(BodyDef::kinematic().shape(surface).velocity(D::vector(0.0, 0.5, 0.0)));
        let cargo = scene.add(dynamic(D::cube(0.5), 0.0, 0.25));
        scene.run(120);
        assert_near!(scene.position(cargo), vec3(0.0, 1.25, 0.0), 0.01);
        assert!(scene[lift].mass() == 0.0 && scene.set_body_type(lift, BodyType::Dynamic).is_err());
    }
    check(D2::tiled_floor(2.0, 1.0));
    check(Shape::tilemap(Tilemap::from_fn(4, 1, [1.0, -1.0], |_, _| true).unwrap()).offset([-2.0, 0.0]));
    check(D3::tiled_floor(2.0, 1.0));
    check(Shape::height_field(&[0.0; 9], 3, [1.0, 1.0]).unwrap());
}

#[test]
fn a_rounded_box_has_the_mass_of_its_area() {
    for (width, height, radius) in [(2.4, 1.2, 0.3), (1.0, 2.0, 0.5), (2.0, 1.0, 0.5), (2.0, 2.0, 1.0), (2.0, 1.0, 0.0)]
    {
        let core = 0.5 * vec2(width, height) - radius;
        let inside = |point: Vec3| (point.truncate().abs() - core).max(Vec2::ZERO).length() <= radius;
        assert_measures(Shape::rounded_rect(width, height, radius), sampled::<D2>(inside), 5e-4);
    }
}

#[test]
fn sensors_and_segments_add_no_mass() {
    let plain = || BodyDef::<D2>::dynamic().shape(Shape::rect(2.0, 1.0));
    let extras = [Shape::ball(3.0).offset([4.0, 0.0]).sensor(true), Shape::segment([0.0, 0.0], [9.0, 1.0]).unwrap()];
    for extra in extras {
        assert_eq!(measures(plain().shape(extra)), measures(plain()));
    }
    let (mass, center, inertia) = measures(BodyDef::<D3>::dynamic().shape(Shape::ball(3.0).sensor(true)));
    assert!(mass == 1.0 && center == Vec3::ZERO && inertia.min_element() > 0.0);
}

#[test]
fn a_cylinder_rolls_down_a_slope_at_two_thirds_of_the_pull() {
    for (name, ground) in grounds() {
        let pull = GRAVITY * 0.3_f32.sin();
        let mut scene = scene_on(ground).with(|settings| settings.gravity = vec3(pull, -GRAVITY * 0.3_f32.cos(), 0.0));
        let id = scene.add(dynamic(log(0.4, 0.5), 0.0, 0.4));
        scene.run(120);
        let speed = 2.0 / 3.0 * pull * 2.0;
        assert_near!(scene.velocity(id), Vec3::X * speed, 0.01 * speed, "on a {name}");
        assert_near!(scene.spin(id), Vec3::Z * -speed / 0.4, 0.01 * speed / 0.4, "on a {name}");
    }
}

#[test]
fn a_cylinder_rolls_straight_and_smoothly_and_keeps_its_speed() {
    for (name, ground) in grounds() {
        for (radius, half_length, speed) in [(0.4, 0.5, 4.0), (0.5, 0.1, 5.0), (0.1, 0.8, 0.5)] {
            let (mut scene, context) = (scene_on(ground.clone()), format!("of radius {radius} on a {name}"));
            let rolling = dynamic(log(radius, half_length), 0.0, radius).velocity(Vec3::X * speed);
            let id = scene.add(rolling.angular_velocity(Vec3::Z * -speed / radius));
            scene.watch(300, |scene| {
                assert_near!(scene.position(id).y, radius, 1e-3, "{context}");
                assert_near!(scene.position(id).z, 0.0, 0.02, "{context}");
            });
            assert_near!(scene.velocity(id), Vec3::X * speed, 0.01 * speed, "{context}");
            assert_eq!(scene.phases(), [Phase::Enter], "{context}");
        }
    }
}

#[test]
fn cylinders_stand_and_stack_on_their_caps() {
    for (name, ground) in grounds() {
        let mut scene = scene_on(ground);
        let stack = [0.5, 0.5, 0.6, 0.4, 0.4].into_iter().zip(0..).map(|(radius, i)| {
            let def = dynamic(Shape::cylinder(radius, 0.3), 0.03 * (i % 2) as f32, 0.31 + 0.61 * i as f32);
            scene.add(def.rotation(Quat::from_rotation_y(i as f32)))
        });
        let top = stack.last().unwrap();
        scene.run_until_asleep();
        assert_near!(scene.position(top), vec3(0.0, 2.7, 0.0), 0.02, "on a {name}");
        assert_near!(scene.tilt(top), 0.0, 0.5, "on a {name}");
    }
}

#[test]
fn a_tilted_cylinder_rights_itself_until_its_centre_passes_its_rim() {
    // That is at atan(0.5), or 26.6°, whichever way it leans.
    for (degrees, rest) in [(24.0_f32, 0.0), (29.0, 90.0)] {
        for heading in [0.0, 0.4, 0.8, 2.0] {
            let (mut scene, (sin, cos)) = (Scene::<D3>::with_floor(), degrees.to_radians().sin_cos());
            let lean = Quat::from_rotation_z(degrees.to_radians()) * Quat::from_rotation_y(heading);
            let id = scene.add(dynamic(Shape::cylinder(0.25, 0.5), 0.0, 0.5 * cos + 0.25 * sin).rotation(lean));
            scene.run(400);
            assert_near!(scene.tilt(id), rest, 0.5, "from {degrees}°, turned by {heading}");
        }
    }
}

#[test]
fn small_things_rest_all_around_the_rim_of_a_large_cap() {
    let mut scene = scene_on(Shape::cylinder(5.0, 0.5).offset([0.0, -0.5, 0.0]));
    let shapes = [D3::cube(0.2), Shape::cylinder(0.1, 0.1), Convex::Hull.shape(0.2), Shape::ball(0.1)];
    let places = (0..24).map(|i| Quat::from_rotation_y(0.26 * i as f32) * vec3(4.9, 0.1, 0.0));
    let defs =
        places.zip(shapes.iter().cycle()).map(|(place, shape)| BodyDef::dynamic().at(place).shape(shape.clone()));
    let ids: Vec<_> = defs.map(|def| (def.position.as_vec3(), scene.add(def))).collect();
    scene.run_until_asleep();
    for (place, id) in ids {
        assert_near!(scene.position(id), place, 2e-3);
    }
}

#[test]
fn logs_rest_in_a_pile_between_stops_and_across_each_other() {
    let mut scene = Scene::<D3>::with_floor();
    for x in [-1.5, 1.5] {
        scene.add(fixed(D3::block(1.0, 1.0, 4.0), x, 0.5));
    }
    let places = [vec2(-0.5, 0.5), vec2(0.5, 0.5), vec2(0.0, 0.5 + 0.75_f32.sqrt())];
    let mut ids = places.map(|place| (place, scene.add(dynamic(log(0.5, 1.0), place.x, place.y)))).to_vec();
    for x in [9.0, 11.0] {
        ids.push((vec2(x, 0.2), scene.add(dynamic(log(0.2, 1.0), x, 0.2))));
    }
    ids.push((vec2(10.0, 0.7), scene.add(dynamic(Shape::cylinder(0.3, 2.0).rotation(D3::turn(FRAC_PI_2)), 10.0, 0.7))));
    scene.run_until_asleep();
    for (place, id) in ids {
        assert_near!(scene.position(id), place.extend(0.0), 0.01);
    }
}

#[test]
fn a_tapered_capsule_lies_on_both_ends_and_rolls_around_its_apex() {
    // The radii shrink to nothing 2 m from the large end's centre.
    let (lean, apex) = (0.2_f32.asin(), vec3(0.0, 1.5, 0.0));
    for (name, ground) in grounds().into_iter().filter(|(name, _)| *name != "mesh") {
        let mut scene = scene_on(ground);
        let id = scene.add(dynamic(Shape::tapered_capsule(0.2, 0.4, 0.5), 0.0, 0.45).rotation(D3::turn(FRAC_PI_2)));
        scene.run_until_asleep();
        assert_near!(scene.tilt(id), 90.0 + lean.to_degrees(), 0.2, "on a {name}");
        assert_near!(scene.position(id).y, 0.3, 2e-3, "on a {name}");

        let (pivot, start) = (scene.locate(id, apex), scene.position(id));
        let spin = 2.0 * (start - pivot).with_y(0.0).normalize();
        let velocity = spin.cross(scene[id].center_of_mass().as_vec3() - pivot);
        scene.set_velocity(id, velocity).unwrap();
        scene.set_angular_velocity(id, spin).unwrap();
        scene.run(120);
        assert!(scene.position(id).distance(start) > 1.0, "on a {name}");
        assert_near!(scene.locate(id, apex), pivot, 0.05, "on a {name}");
    }
}

#[test]
fn a_heap_of_smooth_shapes_settles_in_a_bowl_without_sinking() {
    let bowl: Vec<f32> =
        (0..441).map(|i| 0.012 * (((i % 21 - 10_i32).pow(2) + (i / 21 - 10_i32).pow(2)) as f32)).collect();
    let (mut scene, mut rng) = (scene_on(Shape::height_field(&bowl, 21, [0.5, 0.5]).unwrap()), Rng::with_seed(2));
    let shapes = [Shape::cylinder(0.3, 0.3), Shape::cylinder(0.4, 0.1), Shape::tapered_capsule(0.15, 0.25, 0.2)];
    let bodies: Vec<_> = (0..72)
        .map(|i| {
            let place = vec3((i % 3) as f32 - 1.0, (i / 9) as f32 + 1.0, (i / 3 % 3) as f32 - 1.0);
            let shape = &shapes[rng.usize(..3)];
            let def = BodyDef::dynamic().at(place).rotation(D3::any_rotation(&mut rng)).angular_damping(1.0);
            (scene.add(def.shape(shape.clone())), shape)
        })
        .collect();
    scene.run(3600);
    assert_eq!(scene.awake_count(), 0);
    let pose = |id: BodyId| (scene[id].position(), scene[id].rotation());
    for (i, &(a, shape)) in bodies.iter().enumerate() {
        assert!(scene.position(a).y > 0.09, "{i}: {}", scene.position(a));
        for &(b, other) in &bodies[..i] {
            assert!(separation(shape, pose(a), other, pose(b)).unwrap().gap > -0.01);
        }
    }
}

#[test]
fn rounded_boxes_stack_at_their_full_size_and_slide_over_a_chain() {
    for ground in [D2::floor(), D2::tiled_floor(30.0, 0.25)] {
        let mut scene = scene_on(ground);
        let stack = (0..5).map(|i| scene.add(dynamic(Shape::rounded_rect(1.0, 0.6, 0.1), 0.0, 0.3 + 0.6 * i as f32)));
        let top = stack.last().unwrap();
        let slider =
            scene.add(dynamic(Shape::rounded_rect(1.0, 0.6, 0.2).friction(0.0), 3.0, 0.3).velocity([4.0, 0.0]));
        scene.watch(240, |scene| assert_near!(scene.velocity(slider), vec3(4.0, 0.0, 0.0), 0.03));
        assert_near!(scene.position(top), vec3(0.0, 2.7, 0.0), 0.01);
    }
}

#[test]
fn a_segment_blocks_from_both_sides_and_not_past_its_ends() {
    for kind in Convex::ALL {
        for (side, speed) in [(1.0, 2.0), (-1.0, 2.0), (1.0, 150.0), (-1.0, 150.0)] {
            let mut scene = Scene::<D2>::weightless();
            scene.add(BodyDef::fixed().shape(Shape::segment([-2.0, 1.0], [2.0, 1.0]).unwrap()));
            let [hit, miss] =
                [0.0, 2.6].map(|x| scene.add(dynamic(kind.shape(0.5), x, 1.0 + side).velocity([0.0, -side * speed])));
            scene.run(40);
            assert!((scene.position(hit).y - 1.0) * side > 0.24, "{kind:?} at {speed}");
            assert_eq!(scene.velocity(miss).y, -side * speed);
        }
    }
}

#[test]
fn a_body_of_one_segment_is_a_rod_that_lands_and_carries_a_load() {
    let rod = || dynamic(Shape::segment([0.0, 0.0], [3.0, 0.0]).unwrap(), -1.5, 1.2).mass(2.0);
    let (mass, center, inertia) = measures(rod());
    assert_near!(vec3(mass, center.x, inertia.z), vec3(2.0, 0.0, 2.0 * 9.0 / 12.0), 1e-5);

    let mut scene = Scene::<D2>::new();
    scene.add(fixed(D2::cube(1.0), -1.2, 0.5));
    scene.add(fixed(Shape::ball(0.5), 1.2, 0.5));
    let (rod, load) = (scene.add(rod()), scene.add(dynamic(D2::cube(0.5), 0.0, 1.6)));
    scene.run_until_asleep();
    assert_near!(scene.position(rod), vec3(-1.5, 1.0, 0.0), 0.01);
    assert_near!(scene.position(load), vec3(0.0, 1.25, 0.0), 0.01);
}

fn area(ring: &[Vec2]) -> f32 {
    0.5 * (0..ring.len()).map(|i| ring[i].perp_dot(ring[(i + 1) % ring.len()])).sum::<f32>().abs()
}

/// By the number of edges that a ray from the point crosses.
fn encloses(ring: &[Vec2], point: Vec2) -> bool {
    let crosses = |(a, b): (Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])).filter(|&edge| crosses(edge)).count() % 2 == 1
}

#[test]
fn the_pieces_of_a_concave_outline_cover_it_exactly_once() {
    let mut rng = Rng::with_seed(3);
    for case in 0..60 {
        let mut star = |least: f32, most: f32| {
            let (count, way) = (rng.usize(6..40), if rng.bool() { TAU } else { -TAU });
            let spike = |i| Vec2::from_angle(way * i as f32 / count as f32) * (least + (most - least) * rng.f32());
            (0..count).map(spike).collect::<Vec<_>>()
        };
        let (outline, hole) = (star(2.0, 5.0), star(0.4, 1.5));
        let holes: &[&[Vec2]] = if case % 2 == 0 { &[] } else { &[&hole] };
        let pieces = Hull::<D2>::split_outline(&outline, holes).unwrap();
        let pieces: Vec<Vec<Vec2>> = pieces.iter().flat_map(Hull::faces).collect();
        let expected = area(&outline) - holes.iter().map(|hole| area(hole)).sum::<f32>();
        assert_near!(pieces.iter().map(|piece| area(piece)).sum::<f32>(), expected, 1e-3);
        for point in (0..200).map(|_| 5.0 * any_vector(&mut rng).truncate()) {
            let inside = encloses(&outline, point) && !holes.iter().any(|hole| encloses(hole, point));
            assert_eq!(pieces.iter().filter(|piece| encloses(piece, point)).count(), usize::from(inside));
        }
    }
}

#[test]
fn a_concave_cup_has_few_pieces_and_holds_a_ball() {
    let cup = [[-1, 0], [1, 0], [1, 2], [2, 2], [2, -1], [0, -1], [-2, -1], [-2, 2], [-1, 2]];
    let shapes = Shape::concave_polygon(&cup.map(|[x, y]| vec2(x as f32, y as f32)), &[]).unwrap();
    assert_eq!(shapes.len(), 3);
    let mut scene = Scene::<D2>::with_floor();
    let cup = scene.add(BodyDef { shapes, ..BodyDef::dynamic().at([0.0, 1.0]) });
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 4.0));
    scene.run_until_asleep();
    assert_near!(scene[cup].mass(), 8.0, 1e-4);
    assert_near!(scene.position(ball).y, 1.5, 0.01);
}

#[cfg(feature = "decomposition")]
#[test]
fn a_decomposed_channel_keeps_its_volume_and_its_hollow() {
    let profile = [[-2, -1], [2, -1], [2, 2], [1, 2], [1, 0], [-1, 0], [-1, 2], [-2, 2]];
    let vertices = [1.0, -1.0].map(|z| profile.map(|[x, y]| vec3(x as f32, y as f32, z))).concat();
    let ends = [[0, 1, 4], [0, 4, 5], [1, 2, 3], [1, 3, 4], [0, 5, 6], [0, 6, 7]];
    let ends = ends.into_iter().flat_map(|[a, b, c]| [[a, b, c], [a + 8, c + 8, b + 8]]);
    let walls = (0..8).flat_map(|i| [[i, i + 8, (i + 1) % 8], [(i + 1) % 8, i + 8, (i + 1) % 8 + 8]]);
    let triangles: Vec<[u32; 3]> = ends.chain(walls).collect();
    let shapes = Shape::convex_decomposition(&vertices, &triangles, 0.01).unwrap();
    assert!((3..12).contains(&shapes.len()), "{}", shapes.len());

    let mut scene = Scene::<D3>::with_floor();
    let channel = scene.add(BodyDef { shapes, ..BodyDef::dynamic().at([0.0, 1.0, 0.0]) });
    let cargo = scene.add(dynamic(D3::cube(1.0), 0.0, 4.0));
    scene.run_until_asleep();
    assert_near!(scene[channel].mass(), 16.0, 1.6);
    assert_near!(scene.position(cargo).y, 1.5, 0.15);

    assert_eq!(refused_field(Shape::convex_decomposition(&vertices, &triangles, f32::NAN)), "tolerance");
    assert_eq!(refused_field(Shape::convex_decomposition(&vertices, &[[0, 1, 99]], 0.01)), "triangles");
    assert_eq!(refused_field(Shape::convex_decomposition(&vertices, &[[0, 1, 2], [0, 2, 3]], 0.01)), "vertices");
}

#[test]
fn bad_shapes_are_refused_by_the_name_of_their_field() {
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert_eq!(refused_field(Shape::cylinder(bad, 1.0).check()), "radius");
        assert_eq!(refused_field(Shape::cylinder(1.0, bad).check()), "half_height");
        assert_eq!(refused_field(Shape::tapered_capsule(bad, 1.0, 1.0).check()), "top_radius");
        assert_eq!(refused_field(Shape::tapered_capsule(1.0, bad, 1.0).check()), "bottom_radius");
        assert_eq!(refused_field(Shape::rounded_rect(1.0, 1.0, bad).check()), "radius");
        assert_eq!(refused_field(Shape::rounded_rect(bad, 1.0, 0.1).check()), "half_extents");
    }
    assert_eq!(refused_field(Shape::rounded_rect(1.0, 1.0, 0.6).check()), "half_extents");
    assert_eq!(refused_field(Shape::segment([1.0, 1.0], [1.0, 1.0])), "points");
    assert_eq!(refused_field(Shape::segment([1.0, f32::NAN], [1.0, 1.0])), "points");
    assert_eq!(refused_field(Shape::<D2>::new(Geometry::Cylinder { radius: 1.0, half_height: 1.0 }).check()), "shape");
    assert_eq!(refused_field(Hull::<D3>::segment(Vec3::ZERO, Vec3::X)), "shape");

    let [a, b, c, d] = [Vec2::ZERO, vec2(4.0, 0.0), vec2(4.0, 3.0), vec2(0.0, 4.0)];
    for outline in [&[a, b][..], &[a, b, 2.0 * b], &[a, b, d, c], &[a, b, Vec2::NAN]] {
        assert_eq!(refused_field(Shape::concave_polygon(outline, &[])), "points");
    }
    assert_eq!(refused_field(Shape::concave_polygon(&[a, b, c, d], &[&[a]])), "holes");
    assert_eq!(refused_field(Shape::concave_polygon(&[a, b, c, d], &[&[a + 9.0, b + 9.0, c + 9.0]])), "points");
}
