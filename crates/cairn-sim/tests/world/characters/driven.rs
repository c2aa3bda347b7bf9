//! Characters that each step moves.

use super::*;

in_2d_and_3d!(
    falls_by_its_own_gravity_and_ignores_forces,
    orders_last_one_step,
    a_jump_is_a_parabola,
    a_ceiling_ends_a_jump,
    takes_a_whole_velocity_and_other_settings_in_any_step,
    crouches_and_stands_where_there_is_room,
    is_the_same_for_any_up_and_unit,
    continues_bit_for_bit_from_mid_jump,
    a_crowd_moves_alike_on_any_threads_and_never_overlaps,
    is_drawn_between_steps,
);

fn on_floor<D: Space>() -> Game<D> {
    Game::landed(Scene::with_floor(), Build::Capsule, Vec3::ZERO)
}

fn falls_by_its_own_gravity_and_ignores_forces<D: Space>() {
    let mut game = Game::new(Scene::<D>::new(), CharacterDef::capsule(0.3, 0.6).driven(true));
    let idle = game.add_character(CharacterDef::capsule(0.3, 0.6).at(D::point(5.0, 0.0, 0.0))).unwrap();
    game.scene.apply_impulse(game.player, D::vector(100.0, 0.0, 0.0)).unwrap();
    game.run(60);
    assert_near!(game.position(game.player), vec3(0.0, -10.0, 0.0), 1e-4);
    assert_near!(D::lift_vector(game.state().velocity()), vec3(0.0, -20.0, 0.0), 1e-4);
    assert_eq!(game.position(idle), vec3(5.0, 0.0, 0.0));
}

fn orders_last_one_step<D: Space>() {
    let mut game = on_floor::<D>();
    game.go(vec3(6.0, 50.0, 3.0), 1);
    assert_near!(D::lift_vector(game.state().velocity()), D::flatten(vec3(6.0, 0.0, 3.0)), 1e-4);
    game.run(60);
    assert_near!(game.feet(), D::flatten(vec3(0.1, 0.0, 0.05)), 1e-5);
    assert!(game[game.player].is_sleeping());

    assert!(game.scene.jump(game.player, 5.0).unwrap());
    game.run(50);
    assert!(!game.scene.jump(game.player, 5.0).unwrap());
    game.run(15);
    game.follow(Vec3::ZERO, 30, |game| assert!(game.grounded()));
}

fn a_jump_is_a_parabola<D: Space>() {
    for (speed, run) in [(5.0, 0.0), (5.0, 6.0), (1.0, 3.0)] {
        let mut game = on_floor::<D>();
        game.scene.jump(game.player, speed).unwrap();
        let mut time = 0.0;
        game.follow(Vec3::X * run, 70, |game| {
            time += STEP;
            let height = time * (speed - 0.5 * GRAVITY * time);
            assert_near!(game.feet(), vec3(run * time, height.max(0.0), 0.0), 1e-4);
            assert_eq!(game.grounded(), height <= 0.0);
        });
    }
}

fn a_ceiling_ends_a_jump<D: Space>() {
    let mut game = on_floor::<D>();
    game.add(fixed(D::block(9.0, 1.0, 9.0), 0.0, 2.54));
    game.scene.jump(game.player, 10.0).unwrap();
    game.run(2);
    assert_near!(game.feet().y, 0.2, 1e-4);
    game.run(16);
    assert!(game.grounded());
}

fn takes_a_whole_velocity_and_other_settings_in_any_step<D: Space>() {
    let mut game = on_floor::<D>();
    let player = game.player;
    game.tune(|settings| settings.gravity = Some(0.0));
    for (velocity, end) in
        [(vec3(1.0, 2.0, 0.0), vec3(1.0, 2.0, 0.0)), (Vec3::ZERO, vec3(1.0, 2.0, 0.0)), (-Vec3::Y, vec3(1.0, 1.0, 0.0))]
    {
        for _ in 0..60 {
            game.set_velocity(player, D::lower_vector(velocity)).unwrap();
            game.run(1);
        }
        assert_near!(game.feet(), end, 1e-4);
    }
    game.tune(|settings| settings.gravity = Some(-GRAVITY));
    game.run(60);
    game.jump(player, 6.0).unwrap();
    game.run(5);
    let cut = game.feet().y;
    game.set_velocity(player, D::Vector::default()).unwrap();
    game.follow(Vec3::ZERO, 30, |game| assert!(game.feet().y < cut));
    assert!(game.grounded());
}

fn crouches_and_stands_where_there_is_room<D: Space>() {
    for (build, mesh) in variants() {
        let mut game = Game::landed(Scene::<D>::with_floor(), build, Vec3::ZERO);
        let roof = if mesh { D::surface(&[vec2(1.0, -0.1), vec2(-1.0, -0.1)], 1.0) } else { D::block(2.0, 0.2, 4.0) };
        game.add(fixed(roof, 3.0, 1.2));
        let (player, low) =
            (game.player, if build == Build::Box { D::block(0.6, 1.0, 0.6) } else { Shape::capsule(0.3, 0.2) });
        assert!(game.resize_character(player, low).unwrap() && game.grounded());
        assert_near!(game.position(player).y, 0.52, 1e-5);
        game.go(Vec3::X * 3.0, 60);
        let hash = game.state_hash();
        assert!(!game.resize_character(player, build.shape()).unwrap(), "{build:?} {mesh}");
        assert!(!game.resize_character(player, Shape::capsule(0.3, 3.0)).unwrap(), "{build:?} {mesh}");
        assert_eq!(game.state_hash(), hash);
        game.go(Vec3::X * 3.0, 40);
        assert!(game.resize_character(player, build.shape()).unwrap());
        assert_near!(game.feet(), vec3(5.0, 0.0, 0.0), 1e-4);
        game.run(2);
        assert_eq!(game.phases(), [Phase::Enter]);
    }
}

fn is_the_same_for_any_up_and_unit<D: Space>() {
    let course = |turn: Quat, unit: f32, own_up: bool| {
        let up = D::lower_vector(turn * Vec3::Y);
        let mut world =
            World::<D>::with_settings(Settings::in_units(unit, if own_up { D::vector(0.0, 1.0, 0.0) } else { up }))
                .unwrap();
        for (size, center) in
            [(vec2(40.0, 1.0), vec2(0.0, -0.5)), (vec2(4.0, 0.25), vec2(3.0, 0.125)), (vec2(1.0, 8.0), vec2(7.5, 0.0))]
        {
            let block = BodyDef::fixed().shape(D::block(size.x * unit, size.y * unit, 9.0 * unit));
            world
                .add_body(block.at(D::place(turn * center.extend(0.0) * unit)).rotation(D::lower_rotation(turn)))
                .unwrap();
        }
        let def = CharacterDef::capsule(0.3 * unit, 0.6 * unit).at(D::place(turn * Vec3::Y * unit)).driven(true);
        let player = world.add_character(if own_up { def.up(up) } else { def }).unwrap();
        let mut path = Vec::new();
        for step in 0..180 {
            world.walk(player, D::lower_vector(turn * Vec3::X * 3.1 * unit)).unwrap();
            if step == 50 {
                assert!(world.jump(player, 5.0 * unit).unwrap());
            }
            world.step();
            path.push(turn.inverse() * D::lift_point(world[player].position()).as_vec3() / unit);
        }
        path
    };
    let usual = course(Quat::IDENTITY, 1.0, false);
    assert_near!(usual[179], vec3(6.68, 0.92, 0.0), 1e-4);
    let tilted =
        if D::DIMENSIONS == 2 { Quat::from_rotation_z(0.7) } else { Quat::from_scaled_axis(vec3(0.7, 0.3, -1.9)) };
    for (turn, unit, own_up) in [
        (Quat::from_rotation_z(PI), 64.0, false),
        (tilted, 1.0, true),
        (Quat::from_rotation_z(FRAC_PI_2), 0.01, true),
        (tilted, 1000.0, false),
    ] {
        for (step, point) in course(turn, unit, own_up).into_iter().enumerate() {
            assert_near!(point, usual[step], 2e-3, "{unit} in step {step}");
        }
    }
}

fn continues_bit_for_bit_from_mid_jump<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(kinematic(D::block(4.0, 0.2, 4.0), 0.0, 0.1).velocity(D::vector(0.5, 0.0, 0.0)));
    scene.add_stack(5.0, 2);
    let mut game = Game::landed(scene, Build::Capsule, Vec3::Y * 0.3);
    game.scene.jump(game.player, 6.0).unwrap();
    game.go(Vec3::X * 2.0, 20);
    let snapshot = game.snapshot();
    let (mut loaded, mut other) = (game.clone(), game.clone());
    *loaded.scene = World::new();
    loaded.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap());
    other.scene.set_velocity(other.player, D::Vector::default()).unwrap();
    assert_ne!(other.state_hash(), game.state_hash());
    other.run(9);
    other.restore(&snapshot);
    let ends = [game, loaded, other].map(|mut game| {
        game.log.clear();
        game.go(Vec3::X * 2.0, 180);
        (game.state_hash(), game.log.clone())
    });
    assert!(ends[0].1.len() > 1 && ends[1] == ends[0] && ends[2] == ends[0]);
}

fn a_crowd_moves_alike_on_any_threads_and_never_overlaps<D: Space>() {
    let run = |threads: usize| {
        let (mut scene, mut rng, executor) =
            (Scene::<D>::with_floor(), Rng::with_seed(5), Executor::new(threads).unwrap());
        let place = |i: i32| {
            if D::DIMENSIONS == 2 {
                vec3(i as f32 - 150.0, 0.0, 0.0)
            } else {
                vec3((i % 20) as f32, 0.0, (i / 20) as f32) * 1.5
            }
        };
        let crowd: Vec<_> = (0..300)
            .map(|i| (scene.add_character(Build::Capsule.def(place(i))).unwrap(), 4.0 * any_vector(&mut rng)))
            .collect();
        let mut events = Vec::new();
        for _ in 0..60 {
            crowd.iter().for_each(|&(id, velocity)| scene.walk(id, D::lower_vector(velocity)).unwrap());
            scene.step_with(&executor);
            events.extend_from_slice(scene.events().contacts());
            let places: Vec<_> = crowd.iter().map(|&(id, _)| scene.position(id)).collect();
            assert!(places.iter().enumerate().all(|(i, a)| places[..i].iter().all(|b| a.distance(*b) > 0.619)));
        }
        scene.validate().unwrap();
        assert!(events.len() > 400);
        (scene.state_hash(), events)
    };
    assert!(run(1) == run(3));
}

fn is_drawn_between_steps<D: Space>() {
    let mut game = on_floor::<D>();
    game.run(60);
    game.scene.walk(game.player, D::vector(6.0, 0.0, 0.0)).unwrap();
    game.advance(1.5 * STEP).unwrap();
    assert_near!(D::lift_point(game.drawn_pose(game.player).unwrap().0).x as f32, 0.05, 1e-4);
}
