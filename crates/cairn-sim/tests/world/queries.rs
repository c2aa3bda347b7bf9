//! Rays, overlaps, distances and filters against known answers.

use crate::support::*;

in_2d_and_3d!(
    a_hit_tells_what_where_and_how_far,
    a_ray_ends_where_it_is_told_to,
    a_ray_from_inside_any_solid_hits_at_once_unless_it_may_leave,
    a_ray_between_flush_boxes_hits_the_older,
    a_ray_lists_every_hit_in_order,
    a_surface_stops_rays_from_its_front_and_on_request_from_its_back,
    the_filter_chooses_by_layer_type_sensor_and_body,
    a_query_can_ask_one_body_or_shape,
    overlaps_list_each_body_once_and_the_oldest_first,
    distances_give_the_closest_points,
    queries_see_every_change_without_a_step,
    queries_see_new_bodies_among_those_of_earlier_steps,
    queries_follow_bodies_as_they_fall_and_sleep,
    queries_are_as_exact_far_from_the_origin,
    a_mirrored_wedge_is_hit_on_its_image,
    a_batch_of_rays_is_the_same_on_any_threads,
    the_counter_tells_how_little_a_query_tested,
    bad_queries_are_refused_by_the_name_of_their_argument,
);

pub const ANY: QueryFilter = QueryFilter::new();

pub fn down(x: f32) -> Ray {
    Ray::new([x, 5.0, 0.0], [0.0, -2.0, 0.0], 20.0).unwrap()
}

fn first<D: Space>(world: &World<D>, ray: Ray, filter: QueryFilter) -> Option<BodyId> {
    world.cast_ray(ray, filter).map(|hit| hit.shape.body)
}

fn bodies(shapes: Result<Vec<ShapeRef>, Error>) -> Vec<BodyId> {
    shapes.unwrap().iter().map(|shape| shape.body).collect()
}

fn a_hit_tells_what_where_and_how_far<D: Space>() {
    let mut scene = Scene::<D>::new();
    let ball = Shape::ball(1.0).offset(D::vector(3.0, 0.0, 0.0)).user_data(8);
    let id = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).shape(ball).user_data(7));
    let hit = scene.cast_ray(down(3.6), ANY).unwrap();
    assert_eq!(hit.shape, ShapeRef { body: id, index: 1, body_user_data: 7, user_data: 8 });
    assert_eq!((hit.part, hit.starts_inside, hit.depth), (None, false, 0.0));
    assert_near!(D::lift_point(hit.point).as_vec3(), vec3(3.6, 0.8, 0.0), 1e-5);
    assert_near!(D::lift_vector(hit.normal), vec3(0.6, 0.8, 0.0), 1e-5);
    assert_near!(vec3(hit.distance, hit.fraction, 0.0), vec3(4.2, 0.21, 0.0), 1e-5);
}

fn a_ray_ends_where_it_is_told_to<D: Space>() {
    let scene = Scene::<D>::with_floor();
    let reaches = |ray: Result<Ray, Error>| scene.cast_ray(ray.unwrap(), ANY).map(|hit| (hit.distance, hit.fraction));
    let origin = D::point(0.0, 4.0, 0.0);
    assert_eq!(reaches(Ray::new(origin, [0.0, -1e-20], 8.0)), Some((4.0, 0.5)));
    assert_eq!(reaches(Ray::new(origin, [0.0, -1.0], f32::MAX)).unwrap().0, 4.0);
    assert_eq!(reaches(Ray::along(origin, [3.0, -4.0])), Some((5.0, 1.0)));
    assert_eq!(reaches(Ray::between(origin, [0.0, 0.001])), None);
    assert_eq!(reaches(Ray::new(origin, [0.0, 1.0], f32::MAX)), None);
    for inside in [Ray::along([0.0, -1.0], [0.0, 0.0]), Ray::new([0.0, -1.0], [1.0, 0.0], 0.0)] {
        assert_eq!(reaches(inside), None);
    }
    let in_the_plane = if D::DIMENSIONS == 2 { 4.0 } else { 5.0 };
    assert_eq!(reaches(Ray::along([0.0, 4.0, 1.0], [0.0, -8.0, 6.0])), Some((in_the_plane, 0.5)));
}

/// One of each kind, all with their top at y = 0.5 above the origin.
pub fn solids<D: Space>() -> Vec<Shape<D>> {
    let mut solids = Convex::ALL.map(|kind| kind.shape::<D>(1.0)).to_vec();
    if D::DIMENSIONS == 2 {
        let tiles = Tilemap::from_fn(3, 3, [1.0, -1.0], |_, _| true).unwrap();
        solids.push(
            Shape::new(Mesh::from_source(MeshSource::Tilemap(tiles)).unwrap().into()).offset(D::vector(-1.5, 0.5, 0.0)),
        );
        solids.push(Shape::new(Geometry::RoundedBox { half_extents: D::vector(0.3, 0.3, 0.0), radius: 0.2 }));
    } else {
        solids.push(Shape::new(Geometry::Cylinder { radius: 0.4, half_height: 0.5 }));
        solids.push(Shape::new(Geometry::TaperedCapsule { top_radius: 0.25, bottom_radius: 0.5, half_height: 0.25 }));
    }
    solids
}

fn a_ray_from_inside_any_solid_hits_at_once_unless_it_may_leave<D: Space>() {
    for shape in solids::<D>() {
        let mut scene = Scene::<D>::new();
        let (solid, roof) = (scene.add(fixed(shape.clone(), 0.0, 0.0)), scene.add(fixed(D::cube(1.0), 0.0, 4.0)));
        let from = |y: f32, way: f32| Ray::new([0.0, y], [0.0, way], 10.0).unwrap();
        let hit = scene.cast_ray(from(0.25, 1.0), ANY).unwrap();
        assert_eq!(
            (hit.shape.body, hit.distance, hit.fraction, hit.starts_inside),
            (solid, 0.0, 0.0, true),
            "{shape:?}"
        );
        assert_eq!((hit.point, hit.normal), (D::point(0.0, 0.25, 0.0), D::vector(0.0, 0.0, 0.0)));
        assert_eq!(first(&scene, from(0.25, 1.0), ANY.may_leave(true)), Some(roof));

        // From the surface, only a ray that heads in hits.
        assert_eq!(first(&scene, from(0.5, 1.0), ANY), Some(roof), "{shape:?}");
        let hit = scene.cast_ray(from(0.5, -1.0), ANY).unwrap();
        assert!(hit.distance < 1e-6 && !hit.starts_inside, "{hit:?} on {shape:?}");
        assert_near!(D::lift_vector(hit.normal), Vec3::Y, 1e-5);
        assert_eq!(bodies(scene.overlap_point(D::point(0.0, 0.49, 0.0), ANY)), [solid]);
        assert_eq!(bodies(scene.overlap_point(D::point(0.0, 0.51, 0.0), ANY)), []);
    }
}

fn a_ray_between_flush_boxes_hits_the_older<D: Space>() {
    for body_types in [[BodyType::Static, BodyType::Dynamic], [BodyType::Dynamic, BodyType::Static]] {
        let mut scene = Scene::<D>::new();
        let older = scene.add(fixed(D::cube(1.0), 0.5, -0.5).body_type(body_types[0]));
        scene.add(fixed(D::cube(3.0), -1.5, -1.5).body_type(body_types[1]));
        (0..30).for_each(|_| _ = scene.add(fixed(D::cube(1.0), 0.0, -0.5)));
        assert_eq!(first(&scene, down(0.0), ANY), Some(older));
        assert_eq!(scene.cast_ball(0.25, down(0.0), ANY).unwrap().unwrap().shape.body, older);
        assert_eq!(scene.cast_ray_all(down(0.0), ANY).len(), 32);
    }
}

fn a_ray_lists_every_hit_in_order<D: Space>() {
    let mut scene = Scene::<D>::new();
    let zigzag = [0, 1, 2, 3, 4].map(|i| vec2(i as f32, [-1.0, 1.0][i % 2]));
    let ids = [
        fixed(Shape::ball(0.1), 1.5, 0.0),
        fixed(D::surface(&zigzag, 1.0), 0.0, 0.0),
        dynamic(D::cube(1.0), -1.0, 0.0),
    ];
    let [ball, hills, start] = ids.map(|def| scene.add(def));
    // In 3D it runs along edges, each of which two triangles share.
    let ray = Ray::along([-1.0, 0.0], [10.0, 0.0]).unwrap();
    let list =
        |filter| scene.cast_ray_all(ray, filter).iter().map(|hit| (hit.shape.body, hit.distance)).collect::<Vec<_>>();
    assert_eq!(list(ANY), [(start, 0.0), (hills, 1.5), (ball, 2.4), (hills, 3.5)]);
    assert_eq!(list(ANY.among(Among::Body(hills)).back_faces(true)).len(), 4);
}

fn a_surface_stops_rays_from_its_front_and_on_request_from_its_back<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::tiled_floor(2.0, 1.0)));
    let up = Ray::along([0.25, -2.0, 0.5], [0.0, 4.0, 0.0]).unwrap();
    assert_eq!((scene.cast_ray(up, ANY), scene.cast_ball(0.7, up, ANY).unwrap()), (None, None));
    let ball = scene.cast_ball(0.7, up, ANY.back_faces(true)).unwrap().unwrap();
    let ray = scene.cast_ray(up, ANY.back_faces(true)).unwrap();
    assert_near!(vec3(ray.distance, ball.distance, 0.0), vec3(2.0, 1.3, 0.0), 1e-5);
    assert_near!(D::lift_vector(ray.normal) + D::lift_vector(ball.normal), -2.0 * Vec3::Y, 1e-5);
    assert_eq!(ray.part, Some(if D::DIMENSIONS == 2 { MeshPart::Edge(1) } else { MeshPart::Triangle(20) }));

    let under = scene.closest_to_point(D::point(0.25, -2.0, 0.5), 3.0, ANY).unwrap().unwrap();
    assert_eq!((under.distance, under.behind, under.part), (2.0, true, ray.part));
    assert_eq!(scene.overlap_ball(0.5, D::point(0.0, -0.4, 0.0), ANY).unwrap().len(), 1);
    assert_eq!(scene.overlap_ball(0.5, D::point(0.0, -0.6, 0.0), ANY).unwrap().len(), 0);
}

#[test]
fn hits_name_their_tile_and_solid_tiles_have_an_inside() {
    let mut scene = Scene::<D2>::new();
    let mut level = Shape::tilemap(Tilemap::from_fn(40, 40, [0.5, -0.5], |_, _| true).unwrap());
    let id = scene.add(fixed(level.clone(), -10.0, 0.0));
    assert_eq!(scene.cast_ray(down(0.2), ANY).unwrap().part, Some(MeshPart::Tile { column: 20, row: 0 }));
    level.set_tile(20, 0, false).unwrap();
    scene.set_shape(id, 0, level).unwrap();
    let hit = scene.cast_ball(0.1, down(0.2), ANY).unwrap().unwrap();
    assert_eq!((hit.part, hit.distance), (Some(MeshPart::Tile { column: 20, row: 1 }), 5.4));

    let buried = Ray::along([5.2, -2.2], [1.0, 0.0]).unwrap();
    assert_eq!(scene.cast_ray(buried, ANY).unwrap().part, Some(MeshPart::Tile { column: 30, row: 4 }));
    assert_eq!(bodies(scene.overlap_ball(0.1, [5.2, -2.2], ANY)), [id]);
    let hit = scene.cast_ball(0.1, buried, ANY).unwrap().unwrap();
    assert_eq!((hit.starts_inside, hit.normal, hit.depth), (true, Vec2::Y, 2.3));
    assert_eq!(scene.closest_to_point([5.2, -2.2], 0.0, ANY).unwrap().unwrap().distance, -2.2);
}

fn the_filter_chooses_by_layer_type_sensor_and_body<D: Space>() {
    let mut scene = Scene::<D>::new();
    let [sensor, picky, grouped, lift, ground] = [
        dynamic(D::cube(1.0).sensor(true), 0.0, 4.0),
        dynamic(D::cube(1.0).filter(Filter::new(1 << 40, 2)), 0.0, 2.0),
        dynamic(D::cube(1.0).filter(Filter::new(4, u64::MAX).group(9)).user_data(5), 0.0, 0.0),
        kinematic(D::cube(1.0), 0.0, -2.0),
        fixed(D::cube(1.0), 0.0, -4.0),
    ]
    .map(|def| scene.add(def));
    let (list, is_marked) = ([picky, lift], |shape: &ShapeRef| shape.user_data == 5);
    for (filter, expected) in [
        (ANY, vec![picky, grouped, lift, ground]),
        (ANY.sensors(true), vec![sensor, picky, grouped, lift, ground]),
        (ANY.mask(1 << 40 | 1), vec![picky, lift, ground]),
        (ANY.mask(0), vec![]),
        (ANY.membership(1), vec![grouped, lift, ground]),
        (Filter::new(2, !1).group(9).into(), vec![picky]),
        (ANY.among(Among::Static), vec![ground]),
        (ANY.among(Among::Moving), vec![picky, grouped, lift]),
        (ANY.ignore(picky), vec![grouped, lift, ground]),
        (ANY.ignore_all(&list).ignore(grouped), vec![ground]),
        (ANY.predicate(&is_marked), vec![grouped]),
    ] {
        let (origin, nearest) = (D::point(0.0, 5.0, 0.0), expected.first().copied());
        let all = |hits: Vec<Hit<D>>| hits.iter().map(|hit| hit.shape.body).collect::<Vec<_>>();
        assert_eq!(first(&scene, down(0.0), filter), nearest, "{filter:?}");
        assert_eq!(scene.cast_rays(&[down(0.0)], filter)[0].map(|hit| hit.shape.body), nearest);
        assert_eq!(scene.cast_ball(0.1, down(0.0), filter).unwrap().map(|hit| hit.shape.body), nearest);
        assert_eq!(scene.closest_to_point(origin, 20.0, filter).unwrap().map(|found| found.shape.body), nearest);
        assert_eq!(all(scene.cast_ray_all(down(0.0), filter)), expected);
        assert_eq!(all(scene.cast_shape_all(&D::cube(0.1), D::turn(0.0), down(0.0), filter).unwrap()), expected);
        assert_eq!(bodies(scene.overlap_ball(20.0, origin, filter)), expected);
        assert_eq!(bodies(scene.overlap_bounds(D::point(0.0, -9.0, 0.0), origin, filter)), expected);
    }
}

fn a_query_can_ask_one_body_or_shape<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(fixed(D::cube(1.0), 0.0, 3.0));
    let id = scene.add(dynamic(D::cube(1.0), 0.0, -2.0).shape(D::cube(1.0).offset(D::vector(0.0, 2.0, 0.0))));
    let ask = |scene: &Scene<D>, among| {
        scene.cast_ray(down(0.0), ANY.among(among)).map(|hit| (hit.shape.index, hit.distance))
    };
    assert_eq!(ask(&scene, Among::Body(id)), Some((1, 4.5)));
    assert_eq!(
        [0, 1, 2, u32::MAX].map(|index| ask(&scene, Among::Shape(id, index))),
        [Some((0, 6.5)), Some((1, 4.5)), None, None]
    );
    scene.set_enabled(id, false).unwrap();
    assert_eq!((ask(&scene, Among::Body(id)), scene.bounds(id)), (None, None));
    scene.remove_body(id).unwrap();
    scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    assert_eq!((ask(&scene, Among::Body(id)), ask(&scene, Among::Shape(id, 0))), (None, None));
}

fn overlaps_list_each_body_once_and_the_oldest_first<D: Space>() {
    let mut scene = Scene::<D>::new();
    let removed = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    let far = Shape::ball(1.0).offset(D::vector(9.0, 0.0, 0.0));
    let compound = scene.add(dynamic(far, 0.0, 0.0).shape(D::cube(1.0)).shape(Shape::ball(0.5)));
    let ball = scene.add(fixed(Shape::ball(1.0), 0.0, 0.0));
    scene.remove_body(removed).unwrap();
    let diamond = scene.add(dynamic(D::cube(2.0), 0.0, 0.0).rotation(D::turn(0.25 * PI)));
    let found = scene.overlap_point(D::point(0.1, 0.1, 0.1), ANY).unwrap();
    assert_eq!(
        found.iter().map(|shape| (shape.body, shape.index)).collect::<Vec<_>>(),
        [(compound, 1), (ball, 0), (diamond, 0)]
    );

    // A small box off the ball's shoulder is within its bounds, but clear of it.
    let (low, high) = (D::point(0.8, 0.8, -0.1), D::point(1.0, 1.0, 0.1));
    assert_eq!(bodies(scene.overlap_bounds(low, high, ANY)), [ball, diamond]);
    assert_eq!(bodies(scene.overlap_shape(&D::cube(0.2), D::point(0.9, 0.9, 0.0), D::turn(0.0), ANY)), []);
    assert_eq!(bodies(scene.overlap_bounds(D::point(1.01, 0.0, 0.0), D::point(2.0, 0.0, 0.0), ANY)), [diamond]);
    assert_eq!(bodies(scene.overlap_ball(0.5, D::point(1.9, 0.0, 0.0), ANY)), [diamond]);
    let [low, high] = scene.bounds(compound).unwrap().map(|corner| D::lift_point(corner).as_vec3());
    assert_near!(low, D::flatten(vec3(-0.5, -1.0, -1.0)), 1e-5);
    assert_near!(high, D::flatten(vec3(10.0, 1.0, 1.0)), 1e-5);
}

fn distances_give_the_closest_points<D: Space>() {
    let mut scene = Scene::<D>::new();
    let ground = scene.add(BodyDef::fixed().shape(D::tiled_floor(2.0, 1.0)));
    let block = scene.add(dynamic(D::cube(2.0), 0.0, 3.0).shape(Shape::ball(9.0).sensor(true)));
    let ball = scene.add(dynamic(Shape::ball(1.0), 4.0, 8.0));
    let narrow = |point| D::lift_point(point).as_vec3();
    for (own, other, sign) in [(ball, block, 1.0), (block, ball, -1.0)] {
        let found = scene.distance_between(own, other).unwrap();
        assert_eq!((found.shape.body, found.distance), (other, 4.0));
        assert_near!(D::lift_vector(found.normal), sign * vec3(0.6, 0.8, 0.0), 1e-6);
        assert_near!(narrow(if sign > 0.0 { found.point } else { found.own_point }), vec3(1.0, 4.0, 0.0), 1e-6);
    }
    for (own, other, sign) in [(block, ground, 1.0), (ground, block, -1.0)] {
        let found = scene.distance_between(own, other).unwrap();
        assert_eq!((found.shape.body, found.distance, found.normal), (other, 2.0, D::vector(0.0, sign, 0.0)));
        assert_near!(narrow(found.own_point).y, 1.0 + sign, 1e-6);
    }
    assert_eq!(scene.distance_between(ball, ball), None);
    let inside = scene.closest_to_point(D::point(0.75, 3.0, 0.0), 0.0, ANY).unwrap().unwrap();
    assert_eq!((inside.distance, inside.point), (-0.25, D::point(1.0, 3.0, 0.0)));
    assert_eq!(scene.closest_to_point(D::point(0.0, 0.75, 0.0), 0.74, ANY).unwrap(), None);
}

fn queries_see_every_change_without_a_step<D: Space>() {
    for body_type in [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic] {
        let mut scene = Scene::<D>::new();
        let expect_top = |scene: &Scene<D>, top: Option<f32>| {
            let cast = scene.cast_shape(&D::cube(0.5), D::turn(0.0), down(0.0), ANY).unwrap();
            assert_eq!(scene.cast_ray(down(0.0), ANY).map(|hit| 5.0 - hit.distance), top);
            assert_eq!(cast.map(|hit| 4.75 - hit.distance), top);
            let count = |y| scene.overlap_ball(0.1, D::point(0.0, top.unwrap_or(0.0) + y, 0.0), ANY).unwrap().len();
            assert_eq!([count(0.09), count(0.11)], [usize::from(top.is_some()), 0]);
        };
        let id = scene.add(fixed(D::cube(1.0), 0.0, 0.0).body_type(body_type));
        expect_top(&scene, Some(0.5));
        let snapshot = scene.snapshot();
        for y in [0.015625, -9.0, 2.0] {
            scene.set_position(id, D::point(0.0, y, 0.0)).unwrap();
            expect_top(&scene, Some(y + 0.5));
        }
        scene.set_shape(id, 0, D::cube(2.0)).unwrap();
        expect_top(&scene, Some(3.0));
        for enabled in [false, true] {
            scene.set_enabled(id, enabled).unwrap();
            expect_top(&scene, enabled.then_some(3.0));
        }
        scene.remove_body(id).unwrap();
        expect_top(&scene, None);
        scene.restore(&snapshot);
        expect_top(&scene, Some(0.5));
        scene.remove_body(id).unwrap();
        scene.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap());
        expect_top(&scene, Some(0.5));
    }
}

fn queries_see_new_bodies_among_those_of_earlier_steps<D: Space>() {
    let (mut rng, mut world, mut slots) = (Rng::with_seed(5), World::<D>::new(), [None; 200]);
    for _ in 0..300 {
        for _ in 0..rng.usize(..40) {
            let slot = rng.usize(..slots.len());
            let ball = [fixed, kinematic][rng.usize(..2)](Shape::ball(0.4), slot as f32, 0.0);
            slots[slot] = match slots[slot] {
                Some(body) => world.remove_body(body).map(|()| None).unwrap(),
                None => Some(world.add_body(ball).unwrap()),
            };
        }
        if rng.bool() {
            world.step();
            continue;
        }
        for (slot, &body) in slots.iter().enumerate() {
            assert_eq!(world.cast_ray(down(slot as f32), ANY).map(|hit| hit.shape.body), body);
            let found = world.overlap_ball(0.3, D::point(slot as f32, 0.0, 0.0), ANY).unwrap();
            assert_eq!(Vec::from_iter(found.iter().map(|shape| shape.body)), Vec::from_iter(body));
        }
    }
    world.validate().unwrap();
}

fn queries_follow_bodies_as_they_fall_and_sleep<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let id = scene.add(dynamic(Shape::ball(0.5), 0.0, 4.0).velocity(D::vector(0.0, -50.0, 0.0)));
    scene.watch(200, |scene| {
        assert_near!(scene.cast_ray(down(0.0), ANY).unwrap().distance, 4.5 - scene.position(id).y, 1e-5);
    });
    assert!(scene[id].is_sleeping());
}

fn queries_are_as_exact_far_from_the_origin<D: Space>() {
    let place = |x: f64, y: f64| D::lower_point(DVec3::new(1e5 + x, -1e5 + y, 1e5));
    for shape in solids::<D>().into_iter().chain([D::tiled_floor(2.0, 1.0).offset(D::vector(0.0, 0.5, 0.0))]) {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().at(place(0.0001, 0.0003)).shape(shape));
        for height in [2.0, 1e5] {
            let ray = Ray::new(place(0.0001, height), [0.0, -1.0], 2e5).unwrap();
            let hits = [scene.cast_ray(ray, ANY), scene.cast_shape(&D::cube(0.1), D::turn(0.0), ray, ANY).unwrap()];
            for hit in hits.map(Option::unwrap) {
                assert!((D::lift_point(hit.point).y + 1e5 - 0.5003).abs() < 1e-6, "{hit:?}");
                assert_near!(D::lift_vector(hit.normal), Vec3::Y, 1e-4);
            }
        }
        let counts = [0.6002, 0.6004].map(|y| scene.overlap_ball(0.1, place(0.0001, y), ANY).unwrap().len());
        assert_eq!(counts, [1, 0]);
    }
}

fn a_mirrored_wedge_is_hit_on_its_image<D: Space>() {
    let corners = [-0.5, 0.5].map(|z| [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| corner.extend(z)));
    for wedge in [D::hull(&corners.concat()).unwrap(), D::surface(&[Vec2::Y, Vec2::X], 0.25)] {
        let mut scene = Scene::<D>::new();
        scene.add(
            BodyDef::fixed().shape(wedge.offset(D::vector(1.0, 0.0, 0.0)).scaled(D::vector(-2.0, 2.0, 2.0)).unwrap()),
        );
        let hit = scene.cast_ray(down(-3.0), ANY).unwrap();
        assert_near!(D::lift_point(hit.point).as_vec3(), vec3(-3.0, 1.0, 0.0), 1e-5);
        assert_near!(D::lift_vector(hit.normal), vec3(-1.0, 1.0, 0.0).normalize(), 1e-5);
    }
}

fn field<D: Space>(count: usize, rng: &mut Rng) -> Scene<D> {
    let (mut scene, solids) = (Scene::<D>::with_floor(), solids::<D>());
    for index in 0..count {
        let def =
            fixed(solids[index % solids.len()].clone(), 4.0 * (index % 50) as f32, 3.0 + 4.0 * (index / 50) as f32);
        scene
            .add(def.rotation(D::any_rotation(rng)).body_type([BodyType::Static, BodyType::Kinematic][rng.usize(..2)]));
    }
    scene
}

fn a_batch_of_rays_is_the_same_on_any_threads<D: Space>() {
    let mut rng = Rng::with_seed(1);
    let scene = field::<D>(300, &mut rng);
    let mut any = |scale: Vec3| scale * any_vector(&mut rng);
    let rays: Vec<_> = (0..3000)
        .map(|_| Ray::along(any(vec3(99.0, 9.0, 0.5)) + vec3(99.0, 12.0, 0.0), any(vec3(9.0, 9.0, 0.5))).unwrap())
        .collect();
    let singly = || rays.iter().map(|&ray| scene.cast_ray(ray, ANY)).collect::<Vec<_>>();
    let hits = singly();
    assert!((500..2900).contains(&hits.iter().flatten().count()));
    for (threads, simd) in [1, 4].into_iter().flat_map(|threads| Simd::available().map(move |simd| (threads, simd))) {
        assert!(scene.cast_rays_with(&rays, ANY, &Executor::new(threads).unwrap().with_simd(simd)) == hits);
    }
    assert!(scene.cast_rays(&rays, ANY) == hits && scene.cast_rays(&[], ANY).is_empty());
    std::thread::scope(|scope| {
        assert!([(); 3].map(|()| scope.spawn(singly)).into_iter().all(|run| run.join().unwrap() == hits))
    });
}

fn the_counter_tells_how_little_a_query_tested<D: Space>() {
    let scene = field::<D>(2000, &mut Rng::with_seed(2));
    assert_eq!(scene.query_candidates(), 0);
    let through_a_column = Ray::along([4.0, 500.0], [0.0, -600.0]).unwrap();
    assert!(scene.cast_ray_all(through_a_column, ANY).len() > 40 && scene.query_candidates() > 40);
    assert!(scene.cast_ray(through_a_column, ANY).is_some());
    let of_one = scene.query_candidates();
    assert!((1..30).contains(&of_one), "{of_one}");
    scene.cast_rays(&[through_a_column; 3], ANY);
    assert_eq!(scene.query_candidates(), 3 * of_one);
    scene.overlap_point(D::point(0.0, 900.0, 0.0), ANY).unwrap();
    assert_eq!(scene.query_candidates(), 0);
}

fn bad_queries_are_refused_by_the_name_of_their_argument<D: Space>() {
    let scene = Scene::<D>::with_floor();
    let (origin, turn, ball) = (D::point(0.0, 0.0, 0.0), D::turn(0.0), Shape::<D>::ball(1.0));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (point, rotation) = (D::point(bad, 0.0, 0.0), D::turn(bad));
        for (field, expected) in [
            (refused_field(Ray::new(point, [0.0, 1.0], 1.0)), "origin"),
            (refused_field(Ray::new(origin, point, 1.0)), "direction"),
            (refused_field(Ray::new(origin, [0.0, 1.0], bad)), "max_distance"),
            (refused_field(Ray::along(origin, point)), "translation"),
            (refused_field(Ray::between(origin, point)), "end"),
            (refused_field(scene.cast_ball(bad, down(0.0), ANY)), "radius"),
            (refused_field(scene.cast_shape(&ball, rotation, down(0.0), ANY)), "rotation"),
            (refused_field(scene.overlap_point(point, ANY)), "point"),
            (refused_field(scene.overlap_shape(&ball, point, turn, ANY)), "position"),
            (refused_field(scene.overlap_bounds(point, origin, ANY)), "low"),
            (refused_field(scene.closest_to_point(origin, bad, ANY)), "max_distance"),
            (refused_field(scene.near_shape(&ball, origin, turn, bad, ANY)), "max_distance"),
            (refused_field(distance(&ball, (origin, turn), &D::cube(bad), (origin, turn))), "half_extents"),
        ] {
            assert_eq!(field, expected);
        }
    }
    assert_eq!(refused_field(Ray::new(origin, [0.0, 1.0], -1.0)), "max_distance");
    assert_eq!(refused_field(scene.overlap_ball(0.0, origin, ANY)), "radius");
    assert_eq!(refused_field(scene.overlap_bounds(D::point(1.0, 0.0, 0.0), origin, ANY)), "high");
    assert_eq!(refused_field(scene.cast_shape(&D::tiled_floor(2.0, 1.0), turn, down(0.0), ANY)), "shape");
}

/// Rays at the corners of the facets, and at points of their edges, straight down and aslant.
fn assert_has_no_cracks<D: Space>(ground: Shape<D>, rng: &mut Rng) {
    let Geometry::Mesh(mesh) = &ground.geometry else { unreachable!() };
    let corners = mesh.facets().map(|facet| facet.map(|corner| D::lift_vector(corner).as_dvec3()));
    let is_inner = |edge: &[DVec3; 2]| edge.iter().all(|end| end.x.abs().max(end.z.abs()) < 11.7);
    let edges: Vec<_> = corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).filter(is_inner).collect();
    let points: Vec<_> = (0..100_000).map(|_| edges[rng.usize(..edges.len())]).collect();
    let points: Vec<_> =
        points.iter().map(|[a, b]| a.lerp(*b, rng.f64())).chain(edges.iter().map(|edge| edge[0])).collect();
    for (offset, turn, way) in [(DVec3::ZERO, 0.0, DVec3::NEG_Y), (DVec3::splat(5e3), 0.4, DVec3::new(0.6, -0.8, 0.0))]
    {
        let mut scene = Scene::<D>::new();
        let id = scene.add(BodyDef::fixed().at(D::lower_point(offset)).rotation(D::turn(turn)).shape(ground.clone()));
        let rotation = scene[id].quaternion().as_dquat().normalize();
        let rays: Vec<_> =
            points.iter().map(|&point| Ray::new(offset + rotation * point - 5.0 * way, way, 9.0).unwrap()).collect();
        for (hit, point) in scene.cast_rays(&rays, ANY).into_iter().zip(&points) {
            assert!(hit.is_some_and(|hit| (hit.distance - 5.0).abs() < 1e-4), "{hit:?} at {point}");
        }
    }
}

#[test]
fn no_ray_slips_through_the_edges_or_corners_of_bumpy_ground() {
    let mut rng = Rng::with_seed(3);
    let heights: Vec<f32> = (0..65 * 65).map(|_| 0.5 * rng.f32()).collect();
    let field = Shape::height_field(&heights, 65, [0.37, 0.37]).unwrap();
    let Geometry::Mesh(mesh) = &field.geometry else { unreachable!() };
    let vertices: Vec<Vec3> = mesh.facets().flatten().collect();
    let triangles: Vec<_> = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    assert_has_no_cracks(Shape::mesh(&vertices, &triangles).unwrap(), &mut rng);
    assert_has_no_cracks(field.clone(), &mut rng);
    let profile: Vec<_> = (0..65).map(|i| vec2(0.37 * (i as f32 - 32.0), heights[i])).collect();
    assert_has_no_cracks(D2::surface(&profile, 0.0), &mut rng);

    let mut scene = Scene::<D3>::new();
    scene.add(BodyDef::fixed().shape(field));
    let hit = scene.cast_ray(Ray::along([1.0, 5.0, -1.0], [0.0, -9.0, 0.0]).unwrap(), ANY).unwrap();
    assert_eq!(hit.part, Some(MeshPart::Cell { column: 34, row: 29 }));
}
