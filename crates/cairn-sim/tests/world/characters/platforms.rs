//! Ground that moves, and ground that is solid from one side.

use super::*;

in_2d_and_3d!(
    keeps_its_spot_on_a_swinging_platform,
    rides_a_conveyor_and_a_loose_raft,
    lands_where_it_jumped_from_a_moving_platform,
    is_left_behind_by_a_teleport_and_wiped_off_by_a_wall,
    gives_way_to_a_moving_wall,
    is_never_pressed_through_the_floor,
    jumps_up_through_a_one_way_platform_and_drops_back,
    lands_on_a_fast_rising_one_way_platform,
);

fn keeps_its_spot_on_a_swinging_platform<D: Space>() {
    for ((build, mesh), (driven, rate)) in
        variants().flat_map(|variant| [(true, 2.0), (false, 2.0), (true, 12.0)].map(|case| (variant, case)))
    {
        let mut scene = Scene::<D>::new();
        let deck =
            if mesh { D::tiled_floor(2.0, 0.5) } else { D::block(4.0, 0.2, 4.0).offset(D::vector(0.0, -0.1, 0.0)) };
        let platform = scene.add(kinematic(deck, 0.0, 0.0));
        let mut game = Game::landed(scene, build, vec3(0.3, 0.0, 0.0));
        game.tune(|settings| settings.driven = driven);
        for step in 1..=600 {
            let out = 2.0 * (1.0 - (rate * step as f32 * STEP).cos());
            game.move_kinematic(platform, D::point(out, out, 0.0), D::turn(0.0), STEP).unwrap();
            if !driven {
                game.shift(-Vec3::Y * 0.003);
            }
            game.step();
            assert!(game.grounded(), "{build:?} {mesh} {driven} {step}");
            assert_near!(game.feet() - game.position(platform), vec3(0.3, 0.0, 0.0), 1e-4);
        }
    }
}

#[test]
fn turns_with_a_platform() {
    for (build, rate) in [(Build::Capsule, 1.0), (Build::Box, -4.0)] {
        let mut scene = Scene::<D3>::new();
        let platform = scene.add(kinematic(Shape::cylinder(3.0, 0.1), 0.0, -0.1));
        let mut game = Game::landed(scene, build, Vec3::X);
        game.set_angular_velocity(platform, Vec3::Y * rate).unwrap();
        game.follow(Vec3::ZERO, 600, |game| {
            assert!(game.grounded());
            assert_near!(game.feet(), game.locate(platform, vec3(1.0, 0.1, 0.0)), 1e-3);
            assert_near!(game[game.player].rotation() * Vec3::X, game[platform].rotation() * Vec3::X, 1e-3);
        });
    }
}

fn rides_a_conveyor_and_a_loose_raft<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::floor().surface_velocity(D::vector(2.0, 0.0, 0.0))));
    let mut game = Game::new(scene, Build::Capsule.def(Vec3::ZERO));
    game.run(60);
    assert_near!(game.feet().x, 2.0, 1e-3);

    let mut scene = Scene::<D>::with_floor();
    let raft = scene.add(dynamic(D::block(3.0, 0.5, 3.0).friction(0.0), 0.0, 0.25));
    let mut game = Game::landed(scene, Build::Capsule, Vec3::Y);
    game.set_velocity(raft, D::vector(3.0, 0.0, 0.0)).unwrap();
    game.follow(Vec3::ZERO, 120, |game| assert!(game.grounded()));
    assert_near!(game.feet(), vec3(6.0, 0.5, 0.0), 0.01);
}

fn lands_where_it_jumped_from_a_moving_platform<D: Space>() {
    let mut scene = Scene::<D>::new();
    let platform = scene.add(kinematic(D::block(2.0, 0.2, 2.0), 0.0, -0.1));
    let mut game = Game::landed(scene, Build::Capsule, Vec3::ZERO);
    game.set_velocity(platform, D::vector(5.0, 6.0, 0.0)).unwrap();
    game.run(5);
    game.scene.jump(game.player, 4.0).unwrap();
    game.run(24);
    assert_near!(game.feet() - game.position(platform), vec3(0.0, 0.1 + 0.815, 0.0), 0.01);
    game.run(40);
    assert!(game.grounded());
    assert_near!(game.feet() - game.position(platform), vec3(0.0, 0.1, 0.0), 1e-3);
}

fn is_left_behind_by_a_teleport_and_wiped_off_by_a_wall<D: Space>() {
    let mut scene = Scene::<D>::new();
    let platform = scene.add(kinematic(D::block(2.0, 0.2, 2.0), 0.0, -0.1));
    let mut game = Game::landed(scene, Build::Capsule, Vec3::ZERO);
    let mut wiped = game.clone();
    game.set_position(platform, D::point(30.0, 0.0, 0.0)).unwrap();
    game.run(30);
    assert!(game.feet().x == 0.0 && game.feet().y < -1.0);

    wiped.add(wall(1.0));
    wiped.set_velocity(platform, D::vector(2.0, 0.0, 0.0)).unwrap();
    wiped.follow(Vec3::ZERO, 120, |game| assert!(game.feet().x < 0.681));
    assert!(wiped.feet().y < -1.0);
}

fn gives_way_to_a_moving_wall<D: Space>() {
    for (build, driven) in [(Build::Capsule, true), (Build::Box, false)] {
        let mut game = Game::new(Scene::<D>::with_floor(), build.def(Vec3::ZERO).driven(driven));
        game.add(kinematic(D::block(0.2, 3.0, 3.0), -1.0, 1.5).velocity(D::vector(4.0, 0.0, 0.0)));
        game.run(60);
        assert_near!(game.feet(), vec3(3.42, 0.0, 0.0), 1e-3);
    }
}

fn is_never_pressed_through_the_floor<D: Space>() {
    for (build, mesh) in variants() {
        let mut game = Game::landed(terrain::<D>(&[vec2(-20.0, 0.0), vec2(20.0, 0.0)], mesh), build, Vec3::ZERO);
        game.add(kinematic(D::block(9.0, 2.0, 9.0), 0.0, 3.0).velocity(D::vector(0.0, -1.0, 0.0)));
        game.follow(Vec3::ZERO, 300, |game| assert!(game.feet().y > -1e-3, "{build:?} {mesh}"));
        assert!(game.grounded() && game.clearance() > 0.9 * SKIN);
    }
}

fn jumps_up_through_a_one_way_platform_and_drops_back<D: Space>() {
    for (build, mesh) in variants() {
        let mut scene = Scene::<D>::with_floor();
        let shelf =
            if mesh { D::tiled_floor(2.0, 0.5) } else { D::block(4.0, 0.3, 4.0).offset(D::vector(0.0, -0.15, 0.0)) };
        let [low, high] = [1.0, 2.0].map(|y| scene.add(fixed(shelf.clone().one_way(OneWay::Up), 0.0, y)));
        let mut game = Game::landed(scene, build, vec3(-4.0, 0.0, 0.0));
        game.follow(Vec3::X * 4.0, 60, |game| assert_near!(game.feet().y, 0.0, 1e-4));
        assert_near!(game.feet().x, 0.0, 1e-4);
        for (speed, height) in [(4.0, 0.0), (7.0, 2.0)] {
            game.scene.jump(game.player, speed).unwrap();
            game.run(90);
            assert_near!(game.feet().y, height, 1e-3, "{build:?} {mesh}");
        }
        assert_eq!((game.phases_with(low), game.phases_with(high)), (vec![], vec![Phase::Enter]));
        for height in [1.0, 0.0, 0.0] {
            game.scene.drop_through(game.player).unwrap();
            game.run(60);
            assert_near!(game.feet().y, height, 1e-3, "{build:?} {mesh}");
        }
    }
}

fn lands_on_a_fast_rising_one_way_platform<D: Space>() {
    for start in 0..10 {
        let mut scene = Scene::<D>::new();
        let deck = D::block(4.0, 0.1, 4.0).one_way(OneWay::Up);
        let lift = scene.add(kinematic(deck, 0.0, -1.0 - 0.013 * start as f32).velocity(D::vector(0.0, 8.0, 0.0)));
        let mut game = Game::new(scene, Build::Capsule.def(Vec3::ZERO));
        game.run(30);
        assert_near!(game.feet().y, game.position(lift).y + 0.05, 1e-3);
    }
}
