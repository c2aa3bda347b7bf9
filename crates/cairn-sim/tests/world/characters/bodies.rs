//! Characters among bodies, sensors and each other.

use super::*;
use Phase::{Enter, Exit, Stay};

in_2d_and_3d!(
    queries_see_it_at_once,
    has_one_enter_and_one_exit_for_each_touch,
    every_enter_ends_whatever_becomes_of_it,
    a_touch_ends_by_the_type_that_a_wall_has_now,
    sensors_see_it,
    dynamic_bodies_meet_it_and_cannot_move_it,
    pushes_what_it_is_strong_enough_for,
    blocks_other_characters_by_layer,
    a_dynamic_body_finds_its_ground,
);

fn queries_see_it_at_once<D: Space>() {
    let mut game = Game::new(Scene::<D>::new(), CharacterDef::capsule(0.3, 0.6).user_data(9));
    game.shift(Vec3::X * 50.0);
    let hit = game.cast_ray(Ray::new([50.0, 5.0, 0.0], [0.0, -1.0, 0.0], 9.0).unwrap(), QueryFilter::new()).unwrap();
    assert_eq!((hit.shape.body, hit.shape.body_user_data), (game.player, 9));
    assert_near!(hit.distance, 4.1, 1e-5);
    assert_eq!(game.overlap_point(D::point(50.0, 0.0, 0.0), QueryFilter::new()).unwrap().len(), 1);
    assert_eq!(game[game.player].body_type(), BodyType::Kinematic);
}

fn has_one_enter_and_one_exit_for_each_touch<D: Space>() {
    for (build, driven) in [(Build::Capsule, true), (Build::Box, true), (Build::Capsule, false)] {
        let mut scene = Scene::<D>::new();
        let (floor, wall) = (scene.add(BodyDef::fixed().shape(D::tiled_floor(9.0, 0.25))), scene.add(wall(3.0)));
        let mut game = Game::new(scene, build.def(Vec3::ZERO).driven(driven));
        let go = |game: &mut Game<D>, speed: f32, steps| {
            for _ in 0..steps {
                if driven {
                    game.go(Vec3::X * speed, 1)
                } else {
                    (game.shift(vec3(speed, -0.2, 0.0) * STEP), game.run(1)).1
                }
            }
        };
        go(&mut game, 3.0, 90);
        game.run(90);
        assert_eq!((game.phases_with(floor), game.phases_with(wall)), (vec![Enter], vec![Enter]));
        let touch = game.log[1];
        assert_eq!((touch.a.body, touch.b.body), (wall, game.player));
        assert_near!(D::lift_vector(touch.normal), -Vec3::X, 1e-5);
        assert_near!(D::lift_point(touch.point().unwrap()).x as f32, 3.0, 1e-3);
        assert!(
            game.are_touching(wall, game.player)
                && game.contacts_of(game.player).len() == 2
                && game.contacts().len() == 2
        );
        go(&mut game, -3.0, 1);
        assert_eq!((game.phases_with(floor), game.phases_with(wall)), (vec![Enter], vec![Enter, Exit]));
        game.edit_shape(floor, 0, |shape| shape.stay_events = true).unwrap();
        go(&mut game, 0.0, 2);
        assert_eq!(game.phases_with(floor), [Enter, Stay, Stay]);
    }
}

fn every_enter_ends_whatever_becomes_of_it<D: Space>() {
    type Call<D> = fn(&mut World<D>, BodyId) -> Result<(), Error>;
    let ends: [Call<D>; 4] = [
        World::remove_body,
        |world, id| world.set_enabled(id, false),
        |world, id| world.set_position(id, D::point(0.0, 90.0, 0.0)),
        |world, id| world.set_filter(id, Filter::new(1, 0)),
    ];
    for (index, end) in ends.into_iter().enumerate() {
        for (of_player, driven) in [(true, true), (false, true), (true, false), (false, false)] {
            let mut scene = Scene::<D>::new();
            let floor = scene.add(BodyDef::fixed().shape(D::floor()));
            let mut game = Game::new(scene, Build::Box.def(Vec3::ZERO).driven(driven));
            let hat = game.add(dynamic(D::cube(0.4), 0.0, 2.1));
            game.run(90);
            game.shift(Vec3::ZERO);
            let id = if of_player { game.player } else { floor };
            end(&mut game, id).unwrap();
            game.run(1);
            assert_eq!(game.phases_with(floor), [Enter, Exit], "{index} {of_player} {driven}");
            if of_player {
                game.run(20);
                assert_eq!(game.phases_with(hat), [Enter, Exit], "{index} {driven}");
                assert!(game.position(hat).y < 1.7);
            }
        }
    }
}

fn sensors_see_it<D: Space>() {
    let mut game = Game::landed(Scene::<D>::with_floor(), Build::Capsule, Vec3::ZERO);
    let gate = game.add(fixed(D::cube(1.0).sensor(true), 2.0, 1.0));
    let mut step = 0;
    game.follow(Vec3::X * 3.1, 80, |game| {
        step += 1;
        assert_eq!(game.are_touching(gate, game.player), (game.feet().x - 2.0).abs() < 0.8, "in step {step}");
    });
    assert_eq!(game.phases_with(gate), [Enter, Exit]);
    assert_near!(game.feet().x, 3.1 * 80.0 * STEP, 1e-4);
}

fn dynamic_bodies_meet_it_and_cannot_move_it<D: Space>() {
    let mut game = Game::landed(Scene::<D>::with_floor(), Build::Box, Vec3::ZERO);
    let ball = dynamic(Shape::ball(0.2).restitution(1.0), -2.0, 1.0).velocity(D::vector(8.0, 0.0, 0.0));
    let (ball, hat) = (game.add(ball.gravity_scale(0.0).mass(500.0)), game.add(dynamic(D::cube(0.4), 0.0, 2.5)));
    game.run(120);
    assert_near!(game.velocity(ball).x, -8.0, 0.1);
    assert_near!(game.position(hat).y, 2.02, 0.01);
    assert_near!(game.feet(), Vec3::ZERO, 1e-5);
    assert_eq!((game.phases_with(ball), game.phases_with(hat)), (vec![Enter, Exit], vec![Enter]));
    assert!(game[hat].is_sleeping());
    game.go(Vec3::X * 3.0, 60);
    assert_near!(game.position(hat).y, 0.2, 0.1);
}

fn pushes_what_it_is_strong_enough_for<D: Space>() {
    for (build, (mass, force, moves)) in BUILDS.into_iter().flat_map(|build| {
        [(1.0, 500.0, true), (40.0, 500.0, true), (200.0, 500.0, false), (1.0, 0.0, false)].map(|case| (build, case))
    }) {
        let mut game = Game::new(Scene::<D>::with_floor(), build.def(Vec3::ZERO).push_force(force));
        let cargo = game.add(dynamic(D::cube(1.0), 1.5, 0.5).mass(mass));
        game.run(60);
        game.follow(Vec3::X * 2.0, 180, |game| {
            assert!(
                game.velocity(cargo).x < 2.05 && game.tilt(cargo) < 2.0 && game.clearance() > 0.0,
                "{build:?} {mass}"
            );
        });
        let pushed = game.position(cargo).x - 1.5;
        assert!(if moves { pushed > 4.5 } else { pushed < 0.02 }, "{build:?} {mass} {force} {pushed}");
        assert_eq!(game.phases_with(cargo), [Enter], "{build:?} {mass}");
    }
}

fn blocks_other_characters_by_layer<D: Space>() {
    for (mask, gap) in [(!0, 0.62), (1, -8.0)] {
        let def = |x: f32| Build::Capsule.def(Vec3::X * x).filter(Filter::new(2, mask));
        let mut game = Game::new(Scene::<D>::with_floor(), def(-2.0));
        let other = game.add_character(def(2.0)).unwrap();
        for _ in 0..120 {
            game.walk(other, D::vector(-3.0, 0.0, 0.0)).unwrap();
            game.go(Vec3::X * 3.0, 1);
        }
        assert_near!(game.position(other).x - game.feet().x, gap, 1e-3);
        game.remove_body(other).unwrap();
        game.run(1);
        assert_eq!(game.phases_with(other), if gap > 0.0 { vec![Enter, Exit] } else { vec![] });
        assert_eq!(game.characters().count(), 1);
    }
}

fn a_dynamic_body_finds_its_ground<D: Space>() {
    for (degrees, is_ground) in [(0.0, true), (44.0, true), (47.0f32, false)] {
        let mut scene = Scene::<D>::new();
        let turn = D::turn(degrees.to_radians());
        let floor = scene.add(BodyDef::fixed().shape(D::floor().friction(4.0)).rotation(turn));
        let body = scene.add(dynamic(Shape::capsule(0.3, 0.6), 0.0, 2.0).lock_rotation(true));
        assert_eq!((scene.ground_by_ray(body, 0.2), scene.ground_by_contacts(body)), (Ok(None), Ok(None)));
        scene.run(120);
        for ground in [scene.ground_by_ray(body, 0.2), scene.ground_by_contacts(body)].map(Result::unwrap) {
            assert_eq!(ground.map(|ground| ground.shape.body), is_ground.then_some(floor));
            ground.inspect(|ground| assert_near!(D::lift_vector(ground.normal).y, degrees.to_radians().cos(), 1e-3));
        }
    }
    let mut scene = terrain::<D>(&[vec2(-5.0, 0.0), Vec2::ZERO], false);
    let overhanging = scene.add(dynamic(D::cube(1.0), 0.3, 0.5).lock_rotation(true));
    scene.run(30);
    assert!(
        scene.ground_by_ray(overhanging, 0.2).unwrap().is_none()
            && scene.ground_by_contacts(overhanging).unwrap().is_some()
    );
}

fn a_touch_ends_by_the_type_that_a_wall_has_now<D: Space>() {
    let phases = |first: BodyType, now: BodyType| {
        let mut game = Game::landed(Scene::<D>::with_floor(), Build::Capsule, Vec3::ZERO);
        let wall = game.add(wall(1.0).body_type(first));
        game.set_body_type(wall, now).unwrap();
        game.go(Vec3::X * 2.0, 40);
        game.shift(Vec3::X * 0.1);
        game.set_position(wall, D::point(9.0, 5.0, 0.0)).unwrap();
        game.go(Vec3::ZERO, 1);
        game.phases_with(wall)
    };
    for first in [BodyType::Static, BodyType::Kinematic] {
        assert_eq!(phases(first, BodyType::Static), [Enter, Exit]);
        assert_eq!(phases(first, BodyType::Kinematic), [Enter], "it was met since the last step");
    }
}
