//! The slide, which changes nothing.

use super::*;

in_2d_and_3d!(
    reports_how_far_a_shape_gets_and_what_it_touched,
    never_tunnels,
    obeys_layers_and_passes_sensors,
    keeps_its_skin,
    has_a_slope_limit_of_fifty_degrees,
    one_long_move_takes_stairs,
);

fn slide<D: Space>(scene: &Scene<D>, shape: &Shape<D>, from: Vec3, by: Vec3, filter: QueryFilter) -> Slide<D> {
    scene.slide(shape, (D::place(from), D::turn(0.0)), D::lower_vector(by), &CharacterSettings::new(), filter).unwrap()
}

fn end<D: Space>(slide: &Slide<D>) -> Vec3 {
    D::lift_point(slide.position).as_vec3()
}

fn reports_how_far_a_shape_gets_and_what_it_touched<D: Space>() {
    let mut scene = Scene::<D>::new();
    let (floor, wall) = (scene.add(BodyDef::fixed().shape(D::floor()).user_data(7)), scene.add(wall(2.0)));
    let (hash, from) = (scene.state_hash(), vec3(0.0, 2.0, 0.0));
    for build in BUILDS {
        let slide = slide(&scene, &build.shape(), from, vec3(3.0, -4.0, 1.0), QueryFilter::new());
        assert_near!(end(&slide), D::flatten(vec3(1.68, 0.92, 1.0)), 1e-4);
        assert_near!(D::lift_vector(slide.displacement), end(&slide) - from, 1e-5);
        let ground = slide.ground.unwrap();
        assert!(slide.grounded && ground.shape.body == floor && ground.shape.body_user_data == 7);
        let [first, second] = slide.bumps[..] else { panic!("{:?}", slide.bumps) };
        assert_eq!((first.shape.body, second.shape.body), (wall, floor));
        assert_near!(D::lift_vector(first.normal), -Vec3::X, 1e-5);
        assert_near!(D::lift_point(first.point).x as f32, 2.0, 1e-3);
        assert_near!(D::lift_vector(second.normal), Vec3::Y, 1e-5);
    }
    let free = slide(&scene, &Shape::ball(0.3), from, vec3(-1.0, 0.5, 0.0), QueryFilter::new());
    assert!(!free.grounded && free.ground.is_none() && free.bumps.is_empty());
    assert_eq!(scene.state_hash(), hash);
}

fn never_tunnels<D: Space>() {
    for (convex, mesh) in Convex::ALL.into_iter().flat_map(|convex| [(convex, true), (convex, false)]) {
        let mut scene = Scene::<D>::new();
        let sheet =
            if mesh { D::surface(&[vec2(-9.0, 0.0), vec2(9.0, 0.0)], 9.0) } else { D::block(18.0, 0.001, 18.0) };
        scene.add(fixed(sheet.clone(), 0.0, 0.0));
        scene.add(fixed(sheet, 5.0, 0.0).rotation(D::turn(FRAC_PI_2)));
        for far in [10.0, 1e3, 1e8] {
            let slide =
                slide(&scene, &convex.shape(0.5), vec3(0.0, 3.0, 0.0), vec3(far, -far, 0.0), QueryFilter::new());
            assert!(end(&slide).x < 4.75 && slide.grounded, "{convex:?} {mesh} {far} {}", end(&slide));
            assert_near!(end(&slide).y, 0.27, 2e-3);
        }
    }
}

fn obeys_layers_and_passes_sensors<D: Space>() {
    let mut scene = Scene::<D>::new();
    let blocks = [
        (2.0, D::cube(1.0).sensor(true)),
        (4.0, D::cube(1.0).filter(Filter::new(2, !0))),
        (6.0, D::cube(1.0)),
        (8.0, D::cube(1.0)),
    ];
    let ids = blocks.map(|(x, shape)| scene.add(fixed(shape, x, 0.0)));
    let reach = |filter| end(&slide(&scene, &Shape::ball(0.48), Vec3::ZERO, Vec3::X * 20.0, filter)).x;
    assert_near!(reach(QueryFilter::new().sensors(true)), 3.0, 1e-4);
    assert_near!(reach(QueryFilter::new().mask(1)), 5.0, 1e-4);
    assert_near!(reach(QueryFilter::new().mask(1).ignore(ids[2])), 7.0, 1e-4);

    let mut game = Game::new(scene, CharacterDef::capsule(0.48, 0.0).filter(Filter::new(1, 1)));
    assert_near!(end(&game.shift(Vec3::X * 20.0)).x, 5.0, 1e-4);
}

fn keeps_its_skin<D: Space>() {
    for (build, skin) in BUILDS.into_iter().flat_map(|build| [0.001, 0.02, 0.1].map(|skin| (build, skin))) {
        let mut scene = Scene::<D>::with_floor();
        scene.add(wall(2.0));
        let mut game = Game::new(scene, build.def(Vec3::Y).skin_width(skin));
        game.go(Vec3::X * 2.0, 90);
        assert_near!(game.position(game.player), vec3(1.7 - skin, HALF + skin, 0.0), 1e-4, "{build:?}");
    }
}

fn has_a_slope_limit_of_fifty_degrees<D: Space>() {
    for (degrees, climbs) in [(50.0, true), (51.0f32, false)] {
        let scene = terrain::<D>(&[vec2(-9.0, 0.0), Vec2::ZERO, 9.0 * Vec2::from_angle(degrees.to_radians())], true);
        let slide = slide(&scene, &Build::Capsule.shape(), vec3(-1.0, HALF, 0.0), Vec3::X * 3.0, QueryFilter::new());
        assert!(slide.grounded);
        assert_eq!(end(&slide).y > 2.0, climbs, "{degrees}");
    }
}

fn one_long_move_takes_stairs<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    (0..8).for_each(|i| _ = scene.add(fixed(D::block(8.0, 0.25, 4.0), 5.0 + 0.3 * i as f32, 0.125 + 0.25 * i as f32)));
    for build in BUILDS {
        let slide = slide(&scene, &build.shape(), Vec3::Y * HALF, vec3(5.0, -0.1, 0.0), QueryFilter::new());
        assert_near!(end(&slide), vec3(5.0, 2.92, 0.0), 1e-3);
    }
}
