//! Slopes, stairs, corners and walls.

use super::*;

in_2d_and_3d!(
    stands_still_on_a_slope,
    climbs_up_to_its_limit,
    cannot_climb_or_stand_on_what_is_steeper,
    takes_stairs_up_and_down_at_any_speed,
    steps_onto_ledges_up_to_its_limit,
    steps_over_bevels_and_logs,
    does_not_step_under_a_low_ceiling,
    stops_dead_under_a_sloping_ceiling,
    runs_along_a_wall_of_pieces,
    leaves_what_it_starts_in,
    stays_on_the_ground_over_a_crest,
    snaps_only_as_far_as_it_may,
    can_jump_out_of_a_steep_pit,
);

fn ramp(degrees: f32) -> [Vec2; 3] {
    [vec2(-40.0, 0.0), Vec2::ZERO, 40.0 * Vec2::from_angle(degrees.to_radians())]
}

fn stairs(rise: f32, tread: f32) -> Vec<Vec2> {
    let risers = (0..10).flat_map(|i| [i, i + 1].map(|level| vec2(i as f32 * tread, level as f32 * rise)));
    [vec2(-40.0, 0.0)].into_iter().chain(risers).chain([vec2(40.0, 10.0 * rise)]).collect()
}

fn ledge(height: f32) -> [Vec2; 4] {
    [vec2(-40.0, 0.0), Vec2::ZERO, vec2(0.0, height), vec2(40.0, height)]
}

fn stands_still_on_a_slope<D: Space>() {
    for ((build, mesh), degrees) in
        variants().flat_map(|variant| [5.0, 30.0, 45.0f32].map(|degrees| (variant, degrees)))
    {
        let above = vec3(5.0, 5.0 * degrees.to_radians().tan() + 0.5, 0.3);
        let mut game = Game::landed(terrain::<D>(&ramp(degrees), mesh), build, above);
        let start = game.feet();
        game.follow(Vec3::ZERO, 300, |game| assert!(game.grounded()));
        assert_near!(game.feet(), start, 1e-5, "{build:?} {mesh} {degrees}");
        assert_near!(start.x, 5.0, 1e-5);
        assert_near!(D::lift_vector(game.state().ground().unwrap().normal).y, degrees.to_radians().cos(), 1e-4);
    }
}

fn climbs_up_to_its_limit<D: Space>() {
    for (build, mesh) in variants() {
        for (degrees, speed) in [(44.0, 3.0), (44.9, 0.3), (20.0, 12.0f32)] {
            let mut game = Game::landed(terrain::<D>(&ramp(degrees), mesh), build, vec3(-0.5, 0.0, 0.0));
            for (way, end) in [(1.0, 2.5 * speed - 0.5), (-1.0, -0.5)] {
                game.follow(Vec3::X * way * speed, 150, |game| {
                    assert!(game.grounded(), "{build:?} {mesh} {}", game.feet())
                });
                assert_near!(game.feet().x, end, 0.01, "{build:?} {mesh} {degrees}");
            }
            assert_near!(game.feet().y, 0.0, 1e-3);
        }
    }
}

fn cannot_climb_or_stand_on_what_is_steeper<D: Space>() {
    for ((build, mesh), degrees) in
        variants().flat_map(|variant| [46.0, 50.0, 80.0f32].map(|degrees| (variant, degrees)))
    {
        let scene = terrain::<D>(&ramp(degrees), mesh);
        for velocity in [vec3(3.0, 0.0, 0.0), vec3(8.0, 0.0, 2.0), vec3(0.5, 0.0, 0.0)] {
            let mut game = Game::landed(scene.clone(), build, vec3(-1.0, 0.0, 0.0));
            game.follow(velocity, 300, |game| {
                assert!(game.feet().y < 0.005 && game.grounded(), "{build:?} {mesh} {degrees} {}", game.feet());
            });
        }
        let mut game = Game::new(scene, build.def(vec3(1.0, 1.4 * degrees.to_radians().tan() + 1.0, 0.0)));
        game.follow(Vec3::ZERO, 180, |game| assert!(!game.grounded() || game.feet().y < 0.002, "{}", game.feet()));
        assert!(game.grounded() && game.feet().x < 0.0, "{build:?} {mesh} {degrees}");
    }
}

fn takes_stairs_up_and_down_at_any_speed<D: Space>() {
    for (build, mesh) in variants() {
        for (rise, tread) in [(0.2, 0.3), (0.3, 0.25), (0.1, 0.6)] {
            for (speed, aslant) in [0.5, 3.0, 8.0, 20.0].into_iter().flat_map(|speed| [(speed, 0.0), (speed, 1.0)]) {
                let mut scene = terrain::<D>(&stairs(rise, tread), mesh);
                if D::DIMENSIONS == 3 {
                    scene.add(BodyDef::fixed().at(D::point(0.0, 0.0, 0.82)).shape(D::block(80.0, 20.0, 1.0)));
                }
                let mut game = Game::landed(scene, build, vec3(-1.0, 0.0, 0.0));
                let steps = ((10.0 * tread + 1.5) / speed / STEP).ceil() as usize;
                for (way, height) in [(1.0, 10.0 * rise), (-1.0, 0.0)] {
                    let case = format!("{build:?} {mesh} {rise} {speed} {aslant} {way}");
                    let start = game.feet().x;
                    game.follow(vec3(way, 0.0, aslant) * speed, steps, |game| {
                        assert!(game.grounded(), "{case} {}", game.feet())
                    });
                    assert_near!(game.feet().y, height, 1e-3, "{case}");
                    assert_near!(game.feet().x - start, way * speed * STEP * steps as f32, 0.02, "{case}");
                }
            }
        }
    }
}

#[track_caller]
fn passes<D: Space>(scene: Scene<D>, def: CharacterDef<D>, speed: f32) -> bool {
    let mut game = Game::new(scene, def);
    game.follow(Vec3::X * speed, (3.0 / speed / STEP) as usize, |game| assert!(game.clearance() > 0.9 * SKIN));
    game.feet().x > 1.0
}

fn steps_onto_ledges_up_to_its_limit<D: Space>() {
    let cases = [
        (0.35, 0.35, true),
        (0.35, 0.36, false),
        (0.35, 0.4, false),
        (0.15, 0.14, true),
        (0.15, 0.17, false),
        (0.0, 0.15, false),
        (0.6, 0.55, true),
    ];
    for ((build, mesh), (limit, height, climbs)) in variants().flat_map(|variant| cases.map(|case| (variant, case))) {
        for speed in [0.2, 3.0, 15.0] {
            let def = build.def(vec3(-1.0, 0.0, 0.0)).step_offset(limit);
            assert_eq!(
                passes(terrain::<D>(&ledge(height), mesh), def, speed),
                climbs,
                "{build:?} {mesh} {limit} {height} {speed}"
            );
        }
    }
    let by_default = |height| {
        passes(
            terrain::<D>(&ledge(height), false),
            CharacterDef::capsule(0.5, 0.4).at(D::point(-1.0, 0.92, 0.0)).driven(true),
            2.0,
        )
    };
    assert!(by_default(0.29) && !by_default(0.32));
}

fn steps_over_bevels_and_logs<D: Space>() {
    for ((build, mesh), speed) in variants().flat_map(|variant| [0.5, 4.0].map(|speed| (variant, speed))) {
        for (height, climbs) in [(0.25, true), (0.5, false)] {
            let bevel = [vec2(-40.0, 0.0), Vec2::ZERO, vec2(0.5 * height, height), vec2(40.0, height)];
            let def = build.def(vec3(-1.0, 0.0, 0.0));
            assert_eq!(
                passes(terrain::<D>(&bevel, mesh), def.clone(), speed),
                climbs,
                "{build:?} {mesh} {speed} {height}"
            );
            let mut scene = Scene::<D>::with_floor();
            scene.add(fixed(Shape::ball(0.5 * height), 0.0, 0.5 * height));
            assert_eq!(passes(scene, def, speed), climbs, "log: {build:?} {speed} {height}");
        }
    }
}

fn does_not_step_under_a_low_ceiling<D: Space>() {
    for (build, (headroom, fits)) in
        BUILDS.into_iter().flat_map(|build| [(1.9, true), (1.7, false)].map(|case| (build, case)))
    {
        let mut scene = terrain::<D>(&ledge(0.2), false);
        scene.add(fixed(D::block(10.0, 1.0, 10.0), 5.0, 0.7 + headroom));
        assert_eq!(passes(scene, build.def(vec3(-1.0, 0.0, 0.0)), 3.0), fits, "{build:?} {headroom}");
    }
}

#[track_caller]
fn stops_dead_and_backs_out<D: Space>(mut game: Game<D>, velocity: Vec3, case: &str) {
    game.go(velocity, 180);
    let stop = game.feet();
    game.follow(velocity, 120, |game| {
        assert_near!(game.feet(), stop, 1e-5, "{case}");
        assert!(game.grounded() && game.clearance() > 0.9 * SKIN, "{case}");
    });
    game.go(-velocity, 12);
    assert_near!(game.feet(), stop - velocity * 0.2, 0.005, "{case}");
}

fn stops_dead_under_a_sloping_ceiling<D: Space>() {
    for ((build, mesh), degrees) in
        variants().flat_map(|variant| [10.0, 20.0, 60.0f32].map(|degrees| (variant, degrees)))
    {
        let mut scene = terrain::<D>(&[vec2(-40.0, 0.0), vec2(40.0, 0.0)], mesh);
        let slab = D::block(60.0, 1.0, 40.0).offset(D::vector(0.0, 0.5, 0.0));
        let ceiling = if mesh { D::surface(&[vec2(30.0, 0.0), vec2(-30.0, 0.0)], 10.0) } else { slab };
        scene.add(fixed(ceiling, 0.0, 0.0).rotation(D::turn(-degrees.to_radians())));
        let game = Game::landed(scene, build, vec3(-13.0, 0.0, 0.0));
        stops_dead_and_backs_out(game, Vec3::X * 5.0, &format!("{build:?} {mesh} {degrees}"));
    }
}

#[test]
fn stops_dead_between_two_walls() {
    for (build, degrees) in
        BUILDS.into_iter().flat_map(|build| [10.0, 30.0, 90.0, 135.0, 170.0f32].map(|degrees| (build, degrees)))
    {
        let mut scene = Scene::<D3>::with_floor();
        for side in [-1.0, 1.0] {
            let slab = Shape::cuboid(40.0, 8.0, 1.0).offset([0.0, 0.0, 0.5 * side]);
            scene.add(fixed(slab, 0.0, 0.0).rotation(Quat::from_rotation_y(0.5 * side * degrees.to_radians())));
        }
        let game = Game::landed(scene, build, vec3(-6.0, 0.0, 0.05));
        stops_dead_and_backs_out(game, Vec3::X * 5.0, &format!("{build:?} {degrees}"));
    }
}

/// A wall from x = -2 on, and the unit vector into it. In 2D it is seen from above.
fn beside_a_long_wall<D: Space>(build: Build, mesh: bool, shift: DVec3, depth: f32) -> (Game<D>, Vec3) {
    let (mut scene, flat) = (Scene::<D>::new(), D::DIMENSIONS == 2);
    let (into, reach) = if flat { (-Vec3::Y, HALF) } else { (-Vec3::Z, 0.3) };
    let place = |offset: Vec3| D::lower_point(shift + offset.as_dvec3());
    if !flat {
        scene.add(BodyDef::fixed().at(place(-Vec3::Y * (HALF + SKIN))).shape(D::floor()));
    }
    if mesh {
        let turn = if flat { Quat::IDENTITY } else { Quat::from_rotation_x(FRAC_PI_2) };
        scene.add(
            BodyDef::fixed().at(place(Vec3::ZERO)).rotation(D::lower_rotation(turn)).shape(D::tiled_floor(30.0, 0.7)),
        );
    } else {
        for (x, y) in (-2..30).flat_map(|x| (0..D::DIMENSIONS - 1).map(move |y| (x, y))) {
            let height = if flat { 0.0 } else { y as f32 - 0.42 };
            scene.add(BodyDef::fixed().at(place(vec3(x as f32, height, 0.0) + 0.5 * into)).shape(D::cube(1.0)));
        }
    }
    let def = build.def(Vec3::ZERO).at(place(Vec3::X * 0.5 + into * (depth - reach))).top_down(flat);
    (Game::new(scene, def), into)
}

fn runs_along_a_wall_of_pieces<D: Space>() {
    for ((build, mesh), shift) in
        variants().flat_map(|variant| [0.0, 5000.0].map(|shift| (variant, DVec3::splat(shift))))
    {
        for degrees in [1.0, 30.0, 80.0f32] {
            let (mut game, into) = beside_a_long_wall::<D>(build, mesh, shift, -0.05);
            let (sin, cos) = degrees.to_radians().sin_cos();
            let mut before = shift.x + 0.5;
            game.follow(4.0 * (Vec3::X * cos + into * sin), 300, |game| {
                let x = D::lift_point(game[game.player].position()).x;
                assert_near!((x - before) as f32 / STEP, 4.0 * cos, 0.002, "{build:?} {mesh} {degrees} at {x}");
                before = x;
            });
            assert_near!(game.clearance(), SKIN, 1e-3);
        }
    }
}

fn leaves_what_it_starts_in<D: Space>() {
    for (build, mesh) in variants() {
        for &depth in if mesh { &[0.1, 0.25][..] } else { &[0.1, 0.25, 0.5] } {
            let (mut game, into) = beside_a_long_wall::<D>(build, mesh, DVec3::ZERO, depth);
            game.go(Vec3::X * 3.46 + into * 2.0, 2);
            assert_near!(game.clearance(), SKIN, 1e-3, "{build:?} {mesh} {depth}");
            assert!(game.position(game.player).dot(into) < 0.0);
        }
        let mut game = Game::new(terrain::<D>(&ramp(0.0), mesh), build.def(vec3(-5.0, -0.6, 0.0)));
        game.go(Vec3::ZERO, 1);
        assert_near!(game.feet(), vec3(-5.0, 0.0, 0.0), 1e-3);
    }
}

fn stays_on_the_ground_over_a_crest<D: Space>() {
    for (build, mesh) in variants() {
        for (degrees, speed) in [(35.0, 6.0), (44.0, 25.0), (10.0f32, 1.0)] {
            let run = 3.0 / degrees.to_radians().tan();
            let hill = [vec2(-40.0, 0.0), vec2(-run, 0.0), vec2(0.0, 3.0), vec2(run, 0.0), vec2(60.0, 0.0)];
            let mut game = Game::landed(terrain::<D>(&hill, mesh), build, vec3(-run - 1.0, 0.0, 0.0));
            game.tune(|settings| settings.driven = false);
            while game.feet().x < run + 1.0 {
                let slide = game.shift(Vec3::X * speed * STEP);
                assert!(slide.grounded, "{build:?} {mesh} {degrees} at {}", game.feet());
                assert_near!(D::lift_vector(slide.displacement).x, speed * STEP, 1e-4);
            }
            assert_near!(game.feet().y, 0.0, 1e-3);
        }
    }
}

fn snaps_only_as_far_as_it_may<D: Space>() {
    for (build, mesh) in variants() {
        for (snap, drop, stays) in
            [(0.3, 0.28, true), (0.3, 0.4, false), (0.3, 3.0, false), (0.0, 0.15, false), (0.6, 0.5, true)]
        {
            let mut game = Game::landed(terrain::<D>(&ledge(-drop), mesh), build, vec3(-1.0, 0.0, 0.0));
            game.tune(|settings| settings.snap_to_ground = Some(snap));
            let mut always = true;
            game.follow(Vec3::X * 4.0, 90, |game| always &= game.grounded());
            assert_eq!(always, stays, "{build:?} {mesh} {snap} {drop}");
            assert_near!(game.feet().y, -drop, 1e-3);
        }
    }
}

fn can_jump_out_of_a_steep_pit<D: Space>() {
    for (build, mesh) in variants() {
        let pit = [vec2(-9.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, -2.0), vec2(1.0, 0.0), vec2(9.0, 0.0)];
        let mut game = Game::new(terrain::<D>(&pit, mesh), build.def(vec3(0.2, 0.0, 0.0)));
        game.go(Vec3::ZERO, 90);
        assert!(game.scene.jump(game.player, 7.0).unwrap(), "{build:?} {mesh}");
        game.go(Vec3::X * 3.0, 100);
        assert_near!(game.feet().y, 0.0, 1e-3);
    }
}
