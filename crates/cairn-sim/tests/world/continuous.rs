//! Fast bodies against moving bodies and sensors. There is no gravity.

use crate::support::*;

in_2d_and_3d!(
    two_fast_balls_meet,
    a_bullet_carries_a_thin_plate_along,
    no_fast_pair_swaps_sides,
    fast_pairs_bounce_by_their_restitution,
    crossing_paths_meet_only_at_the_same_time,
    a_ricochet_does_not_pass_a_moving_plate,
    a_spinning_blade_strikes_on_its_first_pass,
    a_fast_kinematic_wall_sweeps_everything_up,
    a_fast_compound_hits_with_its_outer_part,
    a_sensor_sees_what_crosses_it_within_a_step,
    a_sensor_behind_a_wall_sees_nothing,
    a_fast_sensor_sees_what_it_passes,
    a_spinning_sensor_sees_what_it_passes,
    jointed_bodies_that_do_not_collide_are_not_swept,
    a_thin_body_is_not_pinned_to_a_wall,
    every_shape_misses_what_it_only_passes,
    a_spinning_rod_hits_a_thin_post,
    a_fast_drum_keeps_its_load,
    a_blade_slings_a_ball_off_its_tip,
    a_flipper_that_starts_in_a_step_does_not_cut_a_ball,
    a_blade_misses_what_is_just_past_its_tip,
    a_sensor_sees_what_is_knocked_through_it,
    every_shape_keeps_its_speed_in_a_closed_room,
);

fn shot<D: Space>(shape: Shape<D>, x: f32, speed: f32) -> BodyDef<D> {
    dynamic(shape, x, 0.0).velocity(D::vector(speed, 0.0, 0.0)).continuous(true)
}

/// Ten starts, spread over one step's travel.
fn starts(speed: f32) -> impl Iterator<Item = f32> {
    (0..10).map(move |start| -speed * STEP * (1.05 + 0.1 * start as f32))
}

fn two_fast_balls_meet<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let [a, b] = [-1.0, 1.0].map(|side| scene.add(shot(Shape::ball(0.1), 5.5 * side, -150.0 * side).mass(1.0)));
    scene.watch(30, |scene| assert!(scene.position(a).x < scene.position(b).x));
    assert!(scene.velocity(a).length() < 0.5 && scene.velocity(b).length() < 0.5, "{}", scene.velocity(a));
}

fn a_bullet_carries_a_thin_plate_along<D: Space>() {
    for x in starts(300.0) {
        let mut scene = Scene::<D>::weightless();
        let plate = scene.add(dynamic(D::block(0.02, 1.0, 1.0), 0.0, 0.0).mass(1.0));
        let bullet = scene.add(shot(Shape::ball(0.02), x, 300.0).mass(0.01));
        scene.run(30);
        for body in [plate, bullet] {
            assert_near!(scene.velocity(body), 2.97 * Vec3::X, 0.1, "from {x}");
        }
    }
}

fn no_fast_pair_swaps_sides<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for (kind, size, speed) in Convex::ALL.into_iter().flat_map(|kind| [(kind, 0.04, 300.0), (kind, 0.3, 60.0)]) {
        for x in starts(speed) {
            let mut scene = Scene::<D>::weightless();
            let plate = dynamic(D::block(0.02, 8.0, 8.0), 0.0, 0.0).mass(1.0 + 50.0 * rng.f32()).lock_rotation(true);
            let plate = scene.add(plate.velocity(D::vector(-30.0 * rng.f32(), 0.0, 0.0)));
            let def = shot(kind.shape(size), x, speed).mass(1.0).rotation(D::any_rotation(&mut rng));
            let body = scene.add(def.angular_velocity(D::lower_spin(30.0 * any_vector(&mut rng))));
            let momentum = |scene: &Scene<D>| scene.velocity(body) + scene[plate].mass() * scene.velocity(plate);
            let before = momentum(&scene);
            scene.watch(4, |scene| {
                let apart = scene.position(plate) - scene.position(body);
                assert!(apart.x > 0.0 || apart.abs().max_element() > 4.0, "a {size} m {kind:?} from {x}: {apart}");
            });
            assert_near!(momentum(&scene), before, 0.1, "for a {size} m {kind:?} from {x}");
        }
    }
}

fn fast_pairs_bounce_by_their_restitution<D: Space>() {
    for kind in Convex::ALL {
        for x in starts(200.0) {
            let mut scene = Scene::<D>::weightless();
            let target = scene.add(shot(kind.shape(0.2).restitution(0.8), 0.0, -50.0).mass(1.0));
            let body = scene.add(shot(kind.shape(0.2), x, 150.0).mass(1.0));
            scene.run(5);
            assert_near!(scene.velocity(target), 130.0 * Vec3::X, 2.0, "for a {kind:?} from {x}");
            assert_near!(scene.velocity(body), -30.0 * Vec3::X, 2.0, "for a {kind:?} from {x}");
        }
    }
}

fn crossing_paths_meet_only_at_the_same_time<D: Space>() {
    for x in starts(120.0) {
        for (lag, meet) in [(0.0, true), (0.2, true), (0.35, false), (1.0, false)] {
            let mut scene = Scene::<D>::weightless();
            let body = scene.add(shot(Shape::ball(0.1), x, 120.0));
            scene.add(dynamic(Shape::ball(0.1), 0.0, x - lag).velocity(D::vector(0.0, 120.0, 0.0)).continuous(true));
            scene.run(5);
            let change = scene.velocity(body).distance(120.0 * Vec3::X);
            assert!(if meet { change > 10.0 } else { change < 0.1 }, "{change} m/s from {x} with a lag of {lag}");
            assert_eq!(scene.log.is_empty(), !meet, "from {x} with a lag of {lag}");
        }
    }
}

fn a_ricochet_does_not_pass_a_moving_plate<D: Space>() {
    for body_type in [BodyType::Kinematic, BodyType::Dynamic] {
        for y in starts(120.0) {
            let mut scene = Scene::<D>::weightless();
            let plate = dynamic(D::block(0.02, 20.0, 20.0), 0.0, 0.0).body_type(body_type).mass(100.0);
            let plate = scene.add(plate.velocity(D::vector(0.0, 0.0, 0.1)));
            scene.add(fixed(D::block(0.4, 0.02, 1.0).friction(0.0), -0.5, 0.0).rotation(D::turn(-PI / 4.0)));
            let ball = dynamic(Shape::ball(0.05), -0.5, -y).velocity(D::vector(0.0, -120.0, 0.0));
            let ball = scene.add(ball.mass(1.0).continuous(true));
            scene.watch(8, |scene| assert!(scene.position(ball).x < scene.position(plate).x, "{body_type:?} from {y}"));
            assert!(scene.log.iter().any(|event| event.a.body == plate), "{body_type:?} from {y}");
        }
    }
}

fn blade<D: Space>(rate: f32) -> BodyDef<D> {
    kinematic(D::block(2.0, 0.05, 0.5).offset(D::vector(1.0, 0.0, 0.0)), 0.0, 0.0).angular_velocity(D::spin(rate))
}

fn a_spinning_blade_strikes_on_its_first_pass<D: Space>() {
    for (rate, body_type) in [(40.0, BodyType::Kinematic), (100.0, BodyType::Kinematic), (40.0, BodyType::Dynamic)] {
        for angle in (0..10).map(|i| 0.3 + 0.57 * i as f32) {
            let mut scene = Scene::<D>::weightless();
            scene.add(blade(rate).body_type(body_type).mass(1e4).center_of_mass(D::vector(0.0, 0.0, 0.0)));
            let place = 1.5 * Vec2::from_angle(angle);
            let ball = scene.add(dynamic(Shape::ball(0.05).friction(0.0), place.x, place.y).continuous(true));
            scene.run((angle / (rate * STEP)) as usize + 2);
            let case = format!("at {angle} rad of a {body_type:?} blade at {rate} rad/s");
            assert!(scene.velocity(ball).length() > rate, "it has {} {case}", scene.velocity(ball));
            scene.run(20);
            // 1.5 times the rate where it is struck, and 2.4 times if it slides off the tip.
            assert_near!(scene.velocity(ball).length() / rate, 1.9375, 0.5625, "{case}");
        }
    }
}

fn a_fast_kinematic_wall_sweeps_everything_up<D: Space>() {
    let mesh = D::surface(&[vec2(0.0, 2.0), vec2(0.0, 0.0), vec2(0.0, -2.0)], 1.0);
    for (wall, kind) in [D::block(0.05, 4.0, 4.0), mesh].iter().flat_map(|wall| Convex::ALL.map(|kind| (wall, kind))) {
        for x in starts(120.0) {
            let mut scene = Scene::<D>::weightless();
            let body = scene.add(dynamic(kind.shape(0.1), 0.0, 0.0));
            scene.run(40);
            let wall = scene.add(kinematic(wall.clone(), x, 0.0).velocity(D::vector(120.0, 0.0, 0.0)));
            scene.watch(6, |scene| assert!(scene.position(wall).x < scene.position(body).x, "a {kind:?} from {x}"));
            assert_near!(scene.velocity(body).x, 120.0, 1.0, "for a {kind:?} from {x}");
        }
    }
}

fn a_fast_compound_hits_with_its_outer_part<D: Space>() {
    for x in starts(120.0) {
        let mut scene = Scene::<D>::weightless();
        scene.add(fixed(D::block(0.05, 1.0, 1.0), 0.0, 1.0));
        let end = |y| Shape::ball(0.05).offset(D::vector(0.0, y, 0.0));
        let body = scene.add(shot(end(1.0), x, 120.0).shape(end(-1.0)));
        scene.run(2);
        // The struck end stops, and the other swings round it.
        assert_near!(scene.locate(body, Vec3::Y).x, 0.0, 0.4, "from {x}");
        assert_near!(scene.spin(body).z, 60.0, 10.0, "from {x}");
    }
}

fn a_sensor_sees_what_crosses_it_within_a_step<D: Space>() {
    for (kind, body_type) in Convex::ALL.into_iter().zip([BodyType::Kinematic, BodyType::Dynamic].into_iter().cycle()) {
        for (x, y) in starts(200.0).flat_map(|x| [(x, 0.0), (x, 1.07)]) {
            let mut scene = Scene::<D>::weightless();
            scene.add(fixed(D::block(0.1, 2.0, 2.0).sensor(true), 0.0, 0.0));
            let body = scene.add(shot(kind.shape(0.1), x, 200.0).at(D::point(x, y, 0.0)).body_type(body_type));
            scene.run(10);
            let expected: &[_] = if y == 0.0 { &[Phase::Enter, Phase::Exit] } else { &[] };
            assert_eq!(scene.phases(), expected, "for a {kind:?} from {x}, {y}");
            assert_eq!(scene.velocity(body), 200.0 * Vec3::X);
        }
    }
}

fn a_sensor_behind_a_wall_sees_nothing<D: Space>() {
    for (x, restitution) in starts(200.0).flat_map(|x| [(x, 0.0), (x, 1.0)]) {
        let mut scene = Scene::<D>::weightless();
        scene.add(fixed(D::block(0.05, 2.0, 2.0), 0.0, 0.0));
        scene.add(fixed(D::block(0.1, 2.0, 2.0).sensor(true), 0.5, 0.0));
        scene.add(shot(Shape::ball(0.05).restitution(restitution), x, 200.0));
        scene.run(10);
        assert!(!scene.log.is_empty() && scene.log.iter().all(|event| !event.sensor), "from {x}");
    }
}

fn a_fast_sensor_sees_what_it_passes<D: Space>() {
    for x in starts(200.0) {
        let mut scene = Scene::<D>::weightless();
        scene.add(fixed(D::block(0.05, 2.0, 2.0), 0.0, 0.0));
        scene.add(shot(Shape::ball(0.05).sensor(true), x, 200.0));
        scene.run(10);
        assert_eq!(scene.phases(), [Phase::Enter, Phase::Exit], "from {x}");
    }
}

fn a_spinning_sensor_sees_what_it_passes<D: Space>() {
    for (angle, distance) in (0..10).flat_map(|i| [1.5, 2.1].map(|distance| (0.3 + 0.4 * i as f32, distance))) {
        let mut scene = Scene::<D>::weightless();
        let sword = scene.add(blade(40.0));
        scene.set_sensor(sword, true).unwrap();
        let place = distance * Vec2::from_angle(angle);
        scene.add(dynamic(Shape::ball(0.05), place.x, place.y));
        scene.run(9);
        let expected: &[_] = if distance < 2.0 { &[Phase::Enter, Phase::Exit] } else { &[] };
        assert_eq!(scene.phases(), expected, "at {angle} rad and {distance} m");
    }
}

fn jointed_bodies_that_do_not_collide_are_not_swept<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let wall = scene.add(fixed(D::block(0.05, 2.0, 2.0), 0.0, 0.0));
    let body = scene.add(shot(Shape::ball(0.05), -1.1, 30.0));
    scene.add_joint(JointDef::prismatic(wall, body)).unwrap();
    scene.run(10);
    assert_near!(scene.position(body).x, 3.9, 0.01);
}

fn a_thin_body_is_not_pinned_to_a_wall<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for case in 0..200 {
        let mut scene = Scene::<D>::with_floor();
        let plank = dynamic(D::block(2.0, 0.01 + 0.04 * rng.f32(), 0.3), 0.0, 1.5).rotation(D::any_rotation(&mut rng));
        let plank = plank.velocity(D::lower_vector(15.0 * any_vector(&mut rng).with_y(-2.0 * rng.f32())));
        let plank = scene.add(plank.angular_velocity(D::lower_spin(20.0 * any_vector(&mut rng))));
        scene.run(900);
        let (height, speed) = (scene.position(plank).y, scene.velocity(plank).length());
        assert!(scene[plank].is_sleeping() && (0.0..1.01).contains(&height), "case {case}: {height} m, {speed} m/s");
    }
}

fn every_shape_misses_what_it_only_passes<D: Space>() {
    let ledge = D::surface(&[vec2(-0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5)], 0.5);
    let obstacles =
        Convex::ALL.map(|kind| dynamic(kind.shape(1.0), 0.0, -0.5)).into_iter().chain([fixed(ledge, 0.0, -0.5)]);
    for (number, obstacle) in obstacles.enumerate() {
        for (kind, speed) in Convex::ALL.into_iter().flat_map(|kind| [5.0, 50.0, 300.0].map(|speed| (kind, speed))) {
            for x in starts(speed) {
                let mut scene = Scene::<D>::weightless();
                scene.add(obstacle.clone());
                let body = scene.add(shot(kind.shape(0.1), 0.0, speed).at(D::point(x - 1.2, 0.06, 0.0)));
                scene.run(35);
                let case = format!("a {kind:?} at {speed} m/s from {x} past obstacle {number}");
                assert_near!(scene.velocity(body) / speed, Vec3::X, 0.001, "{case}");
                assert_eq!(scene.phases(), [], "{case}");
            }
        }
    }
}

fn a_spinning_rod_hits_a_thin_post<D: Space>() {
    for (rate, angle) in
        [20.0, 60.0, 150.0].into_iter().flat_map(|rate| (0..10).map(move |i| (rate, 0.2 + 0.29 * i as f32)))
    {
        let mut scene = Scene::<D>::weightless();
        let place = 0.8 * Vec2::from_angle(angle);
        let post = scene.add(fixed(D::block(0.03, 0.03, 1.0), place.x, place.y));
        scene.add(dynamic(D::block(2.0, 0.04, 0.04), 0.0, 0.0).angular_velocity(D::spin(rate)));
        scene.run((angle / (rate * STEP)) as usize + 1);
        assert!(scene.log.iter().any(|event| event.a.body == post), "at {angle} rad and {rate} rad/s");
    }
}

fn every_shape_keeps_its_speed_in_a_closed_room<D: Space>() {
    let mut rng = Rng::with_seed(3);
    for (kind, speed) in Convex::ALL.into_iter().flat_map(|kind| [10.0, 60.0, 250.0].map(|speed| (kind, speed))) {
        let mut scene = Scene::<D>::weightless();
        for (axis, side) in Vec3::AXES[..D::DIMENSIONS].iter().flat_map(|&axis| [(axis, -2.0), (axis, 2.0)]) {
            let size = 5.0 - 4.95 * axis;
            scene.add(BodyDef::fixed().at(D::place(axis * side)).shape(D::block(size.x, size.y, size.z)));
        }
        let velocity = speed * D::flatten(any_vector(&mut rng)).normalize();
        let def = dynamic(kind.shape(0.2).restitution(1.0).friction(0.0), 0.0, 0.0).lock_rotation(true);
        let body = scene.add(def.velocity(D::lower_vector(velocity)));
        scene.watch(900, |scene| assert!(scene.position(body).abs().max_element() < 2.0, "a {kind:?} at {speed}"));
        assert_near!(scene.velocity(body).length(), speed, 0.01 * speed, "for a {kind:?}");
    }
}

fn a_blade_slings_a_ball_off_its_tip<D: Space>() {
    for (rate, distance) in
        [10.0, 20.0, 40.0].into_iter().flat_map(|rate| [0.5, 1.0, 1.5].map(|distance| (rate, distance)))
    {
        for angle in (0..10).map(|i| 0.5 + 0.21 * i as f32) {
            let mut scene = Scene::<D>::weightless();
            let (blade, place) = (scene.add(blade(rate)), distance * Vec2::from_angle(angle));
            let ball = scene.add(dynamic(Shape::ball(0.05).friction(0.0), place.x, place.y));
            let case = format!("from {distance} m and {angle} rad at {rate} rad/s");
            scene.watch(60, |scene| {
                let seen = scene[blade].quaternion().inverse() * scene.position(ball);
                assert!(seen.length() > 1.95 || seen.x < 0.0 || seen.y > 0.0, "it is at {seen} {case}");
            });
            // No faster than a bead on a turning wire, which is pushed smoothly and not by one blow in each step.
            let ideal = rate * (2.0 * 2.0 * 2.0 - distance * distance).sqrt();
            assert!(
                (0.5 * ideal..1.03 * ideal).contains(&scene.velocity(ball).length()),
                "{} {case}",
                scene.velocity(ball)
            );
        }
    }
}

fn a_flipper_that_starts_in_a_step_does_not_cut_a_ball<D: Space>() {
    let mut rng = Rng::with_seed(4);
    for (rate, speed) in
        [15.0, 40.0].into_iter().flat_map(|rate| [0.0, 10.0, 25.0].repeat(15).into_iter().map(move |v| (rate, v)))
    {
        let mut scene = Scene::<D>::weightless();
        let table = scene.add(BodyDef::fixed());
        let flipper = dynamic(D::block(1.0, 0.05, 0.5).offset(D::vector(0.5, 0.0, 0.0)), 0.0, 0.0).mass(1.0);
        let flipper = scene.add(flipper);
        scene.add_joint(JointDef::revolute(table, flipper).limits(0.0, 1.0).motor(Motor::speed(rate))).unwrap();
        let start = vec2(0.3 + 0.4 * rng.f32(), 0.06 + 0.3 * rng.f32());
        let ball = dynamic(Shape::ball(0.03), start.x, start.y).velocity(D::vector(0.0, -speed, 0.0));
        let ball = scene.add(ball.mass(0.1).continuous(true));
        scene.watch(4, |scene| {
            let seen = scene[flipper].quaternion().inverse() * scene.position(ball);
            assert!(seen.length() > 0.95 || seen.y > 0.0, "it is at {seen} from {start} at {speed} and {rate}");
        });
    }
}

fn a_blade_misses_what_is_just_past_its_tip<D: Space>() {
    for angle in (0..10).map(|i| 0.3 + 0.57 * i as f32) {
        let (mut scene, place) = (Scene::<D>::weightless(), 2.07 * Vec2::from_angle(angle));
        scene.add(blade(40.0));
        let ball = scene.add(dynamic(Shape::ball(0.05), place.x, place.y).continuous(true));
        scene.run(20);
        assert_near!(scene.position(ball), place.extend(0.0), 1e-4, "at {angle} rad");
    }
}

fn a_sensor_sees_what_is_knocked_through_it<D: Space>() {
    for (x, kind) in starts(200.0).zip(Convex::ALL.into_iter().cycle()) {
        let mut scene = Scene::<D>::weightless();
        let body = scene.add(dynamic(kind.shape(0.3), 0.0, 0.0).mass(1.0));
        scene.add(fixed(D::block(0.05, 2.0, 2.0).sensor(true), 0.8, 0.0));
        scene.add(shot(Shape::ball(0.2), x, 200.0).mass(100.0));
        scene.run(6);
        let seen = scene.log.iter().filter(|event| event.sensor && event.b.body == body).map(|event| event.phase);
        assert_eq!(seen.collect::<Vec<_>>(), [Phase::Enter, Phase::Exit], "for a {kind:?} from {x}");
    }
}

fn a_fast_drum_keeps_its_load<D: Space>() {
    for rate in [2.0, 5.0, 10.0, 20.0] {
        let mut scene = Scene::<D>::new();
        let walls = Vec3::AXES[..D::DIMENSIONS].iter().flat_map(|&axis| [axis, -axis]).map(|out| {
            let size = 4.2 - 4.1 * out.abs();
            D::block(size.x, size.y, size.z).offset(D::lower_vector(2.05 * out))
        });
        scene.add(BodyDef { shapes: walls.collect(), ..BodyDef::kinematic().angular_velocity(D::spin(rate)) });
        let load = Convex::ALL
            .repeat(2)
            .into_iter()
            .zip(0..)
            .map(|(kind, i)| dynamic(kind.shape(0.2), 0.45 * i as f32 - 1.6, 0.3));
        let load: Vec<_> = load.map(|def| scene.add(def)).collect();
        scene.run(600);
        for body in load {
            assert!(scene.position(body).truncate().length() < 2.9, "{} at {rate} rad/s", scene.position(body));
        }
    }
}
