//! What loose bodies feel of a character that rides with them, bears them or stands on them.

use super::*;

in_2d_and_3d!(
    does_not_stop_the_cargo_of_a_train,
    does_not_hold_down_a_loose_lift,
    is_not_carried_through_a_heavy_crate,
    bears_a_box_on_its_head,
    is_not_pressed_through_a_lift_by_what_hangs_above,
    its_mass_lowers_a_raft_until_it_leaves,
    its_mass_tips_a_seesaw,
    rides_a_boat_in_waves_and_lets_it_sleep_in_a_calm,
    its_mass_is_borne_by_what_is_much_lighter,
    its_landing_keeps_momentum,
);

fn does_not_stop_the_cargo_of_a_train<D: Space>() {
    for (build, speed) in [(Build::Capsule, 30.0), (Build::Box, -8.0f32)] {
        let mut scene = Scene::<D>::new();
        let train = scene.add(kinematic(D::block(10.0, 0.2, 4.0), 0.0, -0.1));
        let cargo = [-0.85, 0.85].map(|x| scene.add(dynamic(D::cube(1.0), x, 0.5)));
        let mut game = Game::landed(scene, build, Vec3::ZERO);
        for step in 0..600 {
            game.set_velocity(train, D::vector(speed * (step as f32 / 500.0).min(1.0), 0.0, 0.0)).unwrap();
            game.run(1);
        }
        assert_near!(game.feet(), game.locate(train, Vec3::Y * 0.1), 0.01, "{build:?}");
        for (id, x) in cargo.into_iter().zip([-0.85, 0.85]) {
            assert_near!(game.position(id), game.locate(train, vec3(x, 0.6, 0.0)), 0.02, "{build:?}");
        }
    }
}

fn does_not_hold_down_a_loose_lift<D: Space>() {
    for (build, driven) in [(Build::Capsule, true), (Build::Box, false)] {
        let mut scene = Scene::<D>::weightless();
        let lift = scene.add(dynamic(D::block(3.0, 0.2, 3.0), 0.0, -0.1).mass(100.0));
        let mut game = Game::landed(scene, build, Vec3::X * 0.5);
        game.tune(|settings| settings.driven = driven);
        for _ in 0..120 {
            game.apply_force(lift, D::vector(0.0, 500.0, 0.0)).unwrap();
            game.run(1);
            assert!(game.grounded());
        }
        assert_near!(game.velocity(lift), Vec3::Y * 10.0, 0.01, "{build:?}");
        assert_near!(game.feet(), game.locate(lift, vec3(0.5, 0.1, 0.0)), 0.01, "{build:?}");
        assert_eq!(game.velocity(game.player), Vec3::ZERO);
    }
}

fn is_not_carried_through_a_heavy_crate<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(fixed(D::block(4.0, 1.0, 4.0).surface_velocity(D::vector(5.0, 0.0, 0.0)), 0.0, -0.5));
    scene.add(fixed(D::block(4.0, 1.0, 4.0), 4.0, -0.5));
    let cargo = scene.add(dynamic(D::cube(2.0), 3.05, 1.0).mass(5000.0));
    let mut game = Game::new(scene, Build::Capsule.def(Vec3::ZERO));
    game.run(120);
    assert_near!(game.position(cargo).x, 3.05, 0.005);
    assert_near!(game.feet().x, 1.73, 0.01);
}

fn bears_a_box_on_its_head<D: Space>() {
    let mut scene = Scene::<D>::new();
    let lift = scene.add(kinematic(D::block(40.0, 0.2, 4.0), 0.0, -0.1));
    let mut game = Game::landed(scene, Build::Box, Vec3::ZERO);
    let hat = game.add(dynamic(D::block(0.5, 0.2, 0.5), 0.0, 1.92));
    game.run(60);
    for step in 0..180 {
        let share = (step as f32 / 120.0).min(1.0);
        game.set_velocity(lift, D::vector(0.0, 6.0 * share, 0.0)).unwrap();
        game.go(Vec3::X * 4.0 * share, 1);
    }
    assert_near!(game.position(hat) - game.feet(), Vec3::Y * 1.92, 0.08);
    assert_eq!(game.phases_with(hat), [Phase::Enter]);
}

fn is_not_pressed_through_a_lift_by_what_hangs_above<D: Space>() {
    for (build, speed) in BUILDS.into_iter().flat_map(|build| [1.0, 9.0].map(|speed| (build, speed))) {
        let mut scene = Scene::<D>::new();
        let lift = scene.add(kinematic(D::block(4.0, 0.2, 4.0), 0.0, -0.1));
        let lamp = scene.add(dynamic(D::block(2.0, 0.2, 2.0), 0.0, 3.0).gravity_scale(0.0).linear_damping(5.0));
        let mut game = Game::landed(scene, build, Vec3::ZERO);
        game.set_velocity(lift, D::vector(0.0, speed, 0.0)).unwrap();
        game.follow(Vec3::ZERO, 150, |game| assert_near!(game.feet(), game.locate(lift, Vec3::Y * 0.1), 1e-3));
        assert_near!(game.position(lamp).y - game.feet().y, 1.92, 0.03, "{build:?} {speed}");
    }
}

fn its_mass_lowers_a_raft_until_it_leaves<D: Space>() {
    for (build, density) in [(Build::Capsule, 300.0), (Build::Box, 30.0)] {
        let (mut scene, area) = (Scene::<D>::new(), if D::DIMENSIONS == 2 { 3.0 } else { 9.0 });
        scene.add_water(WaterDef::calm()).unwrap();
        let empty = 0.25 - 0.5 * density / 1000.0;
        let raft = dynamic(D::block(3.0, 0.5, 3.0).density(density), 0.0, empty);
        let raft = scene.add(raft.buoyancy(1000.0 / density));
        let mut game = Game::new(scene, build.def(Vec3::Y * 0.5).mass(90.0));
        game.run(900);
        assert_near!(game.position(raft), Vec3::Y * (empty - 0.09 / area), 0.002, "{build:?}");
        assert!(game[raft].is_sleeping() && game.grounded());
        game.scene.remove_body(game.player).unwrap();
        game.run(600);
        assert_near!(game.position(raft).y, empty, 0.002, "{build:?}");
    }
}

fn rides_a_boat_in_waves_and_lets_it_sleep_in_a_calm<D: Space>() {
    for (build, mass) in BUILDS.into_iter().flat_map(|build| [0.0, 80.0].map(|mass| (build, mass))) {
        let mut scene = Scene::<D>::new();
        let sea = scene.add_water(WaterDef::new().wave_height(1.2).wave_length(25.0).size([500.0; 2])).unwrap();
        let deck = dynamic(D::block(6.0, 1.0, 5.0).density(300.0), 0.0, 0.0);
        let boat = scene.add(deck.buoyancy(1000.0 / 300.0).water_angular_drag(0.3).linear_damping(0.5));
        scene.add(dynamic(D::cube(0.6), -1.5, 0.8).mass(10.0));
        let mut game = Game::landed(scene, build, vec3(0.5, 0.6, 0.0));
        game.tune(|settings| settings.mass = mass);
        let spot = |game: &Game<D>| game[boat].quaternion().inverse() * (game.feet() - game.position(boat));
        let start = spot(&game);
        let mut restored = game.clone();
        restored.restore(&Snapshot::from_bytes(&game.snapshot().to_bytes()).unwrap());
        game.follow(Vec3::ZERO, 1200, |game| {
            assert!(game.grounded(), "{build:?} {mass}");
            assert_near!(spot(game), start, 0.2, "{build:?} {mass}");
        });
        restored.run(1200);
        assert_eq!(restored.state_hash(), game.state_hash());
        game.edit_water(sea, |def| def.wave_height = 0.0).unwrap();
        game.run(1500);
        assert_eq!(game.awake_count(), 0, "{build:?} {mass}");
    }
}

fn its_mass_tips_a_seesaw<D: Space>() {
    for (mass, tips) in [(0.0, false), (30.0, false), (80.0, true)] {
        let mut scene = Scene::<D>::with_floor();
        let post = scene.add(BodyDef::fixed().at(D::point(0.0, 0.5, 0.0)));
        let plank = dynamic(D::block(6.0, 0.1, 1.0), 0.0, 0.5).mass(50.0).center_of_mass(D::vector(-1.5, 0.0, 0.0));
        let plank = scene.add(plank);
        let hinge = JointDef::new(JointKind::Revolute, post, plank);
        scene.add_joint(if D::DIMENSIONS == 2 { hinge } else { hinge.axis(D::vector(0.0, 0.0, 1.0)) }).unwrap();
        scene.run(120);
        let mut game = Game::new(scene, Build::Capsule.def(vec3(1.5, 0.85, 0.0)).mass(mass));
        game.run(300);
        assert_near!(game.angle(plank), if tips { -0.15 } else { 0.15 }, 0.01, "for {mass} kg");
        assert!(game.grounded() && game[plank].is_sleeping(), "for {mass} kg");
    }
}

fn its_mass_is_borne_by_what_is_much_lighter<D: Space>() {
    for build in BUILDS {
        let mut scene = Scene::<D>::with_floor();
        let boxes = [0.0, 1.02, 2.04].map(|x| scene.add(dynamic(D::block(1.0, 0.25, 1.0), x, 0.125).mass(2.0)));
        let mut game = Game::new(scene, build.def(Vec3::Y * 1.5).mass(80.0));
        for (speed, steps) in [(0.0, 400), (1.5, 150)] {
            game.follow(Vec3::X * speed, steps, |game| {
                assert!(boxes.iter().all(|&id| game.velocity(id).length() < 1.0), "{build:?} at {}", game.feet());
            });
        }
        assert_near!(game.feet(), vec3(3.75, 0.0, 0.0), 0.05, "{build:?}");
    }
}

fn its_landing_keeps_momentum<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let slab = scene.add(dynamic(D::block(3.0, 0.5, 3.0), 0.0, -0.25).mass(120.0));
    let mut game = Game::new(scene, Build::Capsule.def(Vec3::Y * 1.01).gravity(0.0).mass(80.0));
    game.scene.set_velocity(game.player, D::vector(0.0, -5.0, 0.0)).unwrap();
    game.run(60);
    assert_near!(game.velocity(slab), Vec3::Y * -2.0, 0.02);
    assert!(game.grounded());
}
