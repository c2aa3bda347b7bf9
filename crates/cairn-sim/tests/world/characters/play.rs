//! Situations that come up in play.

use super::*;

in_2d_and_3d!(
    cannot_press_a_crate_into_a_wall,
    pushes_as_hard_in_many_small_moves_as_in_one,
    wades_through_debris,
    a_crowd_rides_a_lift_that_drops,
    stays_on_a_tilting_platform_until_it_is_too_steep,
    jumps_while_running_up_or_down_a_slope,
    takes_stairs_in_tiny_moves,
    an_arcade_character_rides_a_platform,
);

fn cannot_press_a_crate_into_a_wall<D: Space>() {
    for (build, mass) in BUILDS.into_iter().flat_map(|build| [0.05, 1.0, 30.0].map(|mass| (build, mass))) {
        let mut scene = Scene::<D>::with_floor();
        scene.add(wall(3.0));
        let cargo = scene.add(dynamic(D::cube(1.0), 1.0, 0.5).mass(mass));
        let mut game = Game::landed(scene, build, Vec3::ZERO);
        game.go(Vec3::X * 6.0, 120);
        game.follow(Vec3::X * 6.0, 120, |game| {
            assert_near!(game.position(cargo), vec3(2.5, 0.5, 0.0), 0.02, "{build:?} {mass}");
            assert_near!(game.feet(), vec3(1.68, 0.0, 0.0), 0.02, "{build:?} {mass}");
        });
    }
}

fn pushes_as_hard_in_many_small_moves_as_in_one<D: Space>() {
    for (mass, moves) in [(40.0, true), (200.0, false)] {
        let ends = [1, 4].map(|parts| {
            let mut game = Game::new(Scene::<D>::with_floor(), Build::Box.def(Vec3::ZERO).driven(false));
            let cargo = game.add(dynamic(D::cube(1.0), 1.0, 0.5).mass(mass));
            for _ in 0..120 {
                (0..parts).for_each(|_| _ = game.shift(vec3(2.0, -0.1, 0.0) * STEP / parts as f32));
                game.run(1);
            }
            game.position(cargo).x - 1.0
        });
        assert!(ends.iter().all(|&end| if moves { end > 3.0 } else { end < 0.02 }), "{mass} {ends:?}");
    }
}

fn wades_through_debris<D: Space>() {
    for seed in 0..8 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::<D>::with_floor());
        let piece = |i: usize| {
            let place = (any_vector(&mut rng) + vec3(3.0, 1.3, 0.0)) * vec3(1.5, 1.0, 0.8);
            BodyDef::dynamic().at(D::place(place)).shape(Convex::ALL[i % 4].shape(0.1 + 0.3 * rng.f32())).mass(0.5)
        };
        let defs: Vec<_> = (0..12 * (D::DIMENSIONS - 1)).map(piece).collect();
        let debris: Vec<_> = defs.into_iter().map(|def| scene.add(def)).collect();
        scene.run(60);
        let mut game = Game::landed(scene, BUILDS[seed as usize % 2], Vec3::X * -3.0);
        game.follow(Vec3::X * 3.0, 360, |game| {
            assert!((-1e-3..1.0).contains(&game.feet().y), "{seed} at {}", game.feet());
            let fastest = debris.iter().map(|&id| game.velocity(id).length()).fold(0.0, f32::max);
            assert!(fastest < 9.0, "{seed} throws a piece at {fastest}");
        });
        assert!(game.feet().x > 9.0, "{seed} ends at {}", game.feet());
    }
}

fn a_crowd_rides_a_lift_that_drops<D: Space>() {
    for build in BUILDS {
        let mut scene = Scene::<D>::new();
        let lift = scene.add(kinematic(D::block(6.0, 0.2, 4.0), 0.0, -0.1));
        let spots = [(0.65, 0.0), (0.0, 0.0), (-0.65, 0.0), (0.0, 1.83), (-0.65, 1.83)].map(|(x, y)| vec3(x, y, 0.0));
        let crowd = spots.map(|spot| scene.add_character(build.def(spot)).unwrap());
        scene.run(30);
        let offsets = |scene: &Scene<D>| crowd.map(|id| scene.position(id) - scene.position(lift));
        let start = offsets(&scene);
        for velocity in [vec3(7.0, 0.0, 0.0), vec3(-3.0, -25.0, 0.0), vec3(0.0, 9.0, 0.0)] {
            scene.set_velocity(lift, D::lower_vector(velocity)).unwrap();
            scene.watch(30, |scene| {
                offsets(scene)
                    .into_iter()
                    .zip(start)
                    .for_each(|(now, then)| assert_near!(now, then, 1e-3, "{build:?}"));
            });
        }
    }
}

fn stays_on_a_tilting_platform_until_it_is_too_steep<D: Space>() {
    for (build, x) in BUILDS.into_iter().flat_map(|build| [-2.0, 2.0].map(|x| (build, x))) {
        let mut scene = Scene::<D>::new();
        let deck = scene.add(kinematic(D::block(8.0, 0.2, 4.0).offset(D::vector(0.0, -0.1, 0.0)), 0.0, 0.0));
        let mut game = Game::landed(scene, build, Vec3::X * x);
        game.set_angular_velocity(deck, D::spin(0.75)).unwrap();
        game.follow(Vec3::ZERO, 60, |game| assert!(game.grounded() && game.clearance() > 0.9 * SKIN, "{build:?} {x}"));
        assert_near!(game.feet().dot(game[deck].quaternion() * Vec3::X), x, 0.2, "{build:?}");
        game.go(Vec3::ZERO, 15);
        game.set_angular_velocity(deck, D::spin(0.0)).unwrap();
        game.follow(Vec3::ZERO, 150, |game| assert!(!game.grounded() && game.clearance() > 0.9 * SKIN));
        assert!(game.feet().y < -4.0);
    }
}

fn jumps_while_running_up_or_down_a_slope<D: Space>() {
    for ((build, mesh), speed) in variants().flat_map(|variant| [-6.0, 3.0, 6.0].map(|speed| (variant, speed))) {
        let scene = terrain::<D>(&[vec2(-40.0, -20.0), vec2(40.0, 20.0)], mesh);
        let mut game = Game::landed(scene, build, Vec3::Y * 0.3);
        game.go(Vec3::X * speed, 10);
        assert!(game.scene.jump(game.player, 5.0).unwrap());
        let mut flight = 0;
        game.follow(Vec3::X * speed, 150, |game| flight += usize::from(!game.grounded()));
        assert_near!(flight as f32 * STEP, 2.0 * (5.0 - 0.5 * speed) / GRAVITY, 2.0 * STEP, "{build:?} {mesh} {speed}");
        assert_near!(game.feet().x, speed * 160.0 * STEP, 0.01);
    }
}

fn takes_stairs_in_tiny_moves<D: Space>() {
    for (build, mesh) in variants() {
        let stairs = [(-9.0, 0.0), (0.0, 0.0), (0.0, 0.2), (0.3, 0.2), (0.3, 0.4), (9.0, 0.4)].map(Vec2::from);
        let mut game = Game::landed(terrain::<D>(&stairs, mesh), build, Vec3::X * -0.5);
        for (way, end) in [(1.0, vec3(0.7, 0.4, 0.0)), (-1.0, Vec3::X * -0.5)] {
            for _ in 0..6000 {
                assert!(game.shift(vec3(way * 2e-4, -1e-6, 0.0)).grounded, "{build:?} {mesh} at {}", game.feet());
            }
            assert_near!(game.feet(), end, 0.005, "{build:?} {mesh}");
        }
    }
}

fn an_arcade_character_rides_a_platform<D: Space>() {
    for velocity in [vec3(2.0, 0.0, 0.0), vec3(1.0, 3.0, 0.0), vec3(-1.0, -3.0, 0.0)] {
        let mut scene = Scene::<D>::new();
        let deck = scene.add(kinematic(D::block(4.0, 0.2, 4.0), 0.0, -0.1));
        let mut game = Game::new(scene, Build::Box.def(Vec3::ZERO).driven(false));
        game.run(1);
        game.set_velocity(deck, D::lower_vector(velocity)).unwrap();
        for _ in 0..60 {
            let moved = game.scene.move_character_by_axes(game.player, D::vector(1.0, -GRAVITY * STEP, 0.0), STEP);
            assert!(moved.unwrap().on_floor, "{velocity}");
            game.run(1);
        }
        assert_near!(game.feet(), game.locate(deck, vec3(1.0, 0.1, 0.0)), 1e-3);
    }
}
