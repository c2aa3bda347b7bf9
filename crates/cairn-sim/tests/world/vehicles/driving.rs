use super::*;

/// The tyres' coefficient on default ground, and what the wheels' inertia adds to the mass.
const GRIP: f32 = 1.00995;
const INERTIA: f32 = 1.0 + 4.0 * 0.5 * 0.015;

#[test]
fn throttle_gives_the_stated_acceleration_either_way_and_at_any_rate() {
    for (throttle, hertz) in [(1.0, 30.0), (0.5, 60.0), (-1.0, 240.0)] {
        let mut scene = road().at_rate(hertz);
        let car = scene.add_car(chassis(), car().top_speed(1e4));
        scene.drive_for(car, pedals().throttle(throttle), 3.0);
        let expected = 3.0 * GRAVITY * (0.6 * throttle - 0.015 * throttle.signum()) / INERTIA;
        assert_near!(scene.speed(car), expected, 0.01 * expected.abs());
        assert_near!(scene.position(car).x, 0.0, 0.01);
        assert!(scene.position(car).z * throttle < 0.0);
        scene.wheels(car).for_each(|wheel| assert_near!(wheel.spin * RADIUS, expected, 0.1 * expected.abs()));
    }
}

#[test]
fn it_nears_its_top_speed_and_coasts_to_sleep() {
    let mut scene = road();
    let car = scene.add_car(chassis(), car().top_speed(5.0));
    scene.drive_for(car, pedals().throttle(1.0), 6.0);
    assert_near!(scene.speed(car), 4.93, 0.05);
    scene.drive_for(car, pedals(), 20.0);
    assert_near!(scene.speed(car), 4.93 - 20.0 * 0.015 * GRAVITY / INERTIA, 0.05);
    scene.drive_for(car, pedals(), 17.0);
    assert!(scene[car].is_sleeping() && scene.wheels(car).all(|wheel| wheel.spin == 0.0));
}

#[test]
fn it_stops_in_the_distance_that_friction_allows() {
    for (ground, anti_lock, hertz) in [(0.6, false, 60.0), (0.6, true, 30.0), (0.05, true, 60.0), (0.2, false, 240.0)] {
        let mut scene = Scene::new().at_rate(hertz);
        scene.add(BodyDef::fixed().shape(slab(50.0, 400.0).friction(ground)));
        let def = car_with(|wheel| wheel.friction(1.7)).anti_lock(anti_lock).braking(3.0);
        let car = scene.add_car(chassis().velocity([0.0, 0.0, -20.0]), def);
        scene.drive_for(car, pedals().brake(1.0), 0.5);
        assert!(scene.wheels(car).all(|wheel| (wheel.spin > 0.0) == anti_lock && wheel.contact.unwrap().skidding));
        scene.drive_for(car, pedals().brake(1.0), 10.0);
        let expected = 20.0 * 20.0 / (2.0 * (1.7 * ground).sqrt() * GRAVITY);
        assert_near!(scene.position(car), vec3(0.0, RIDE_HEIGHT, -expected), 0.015 * expected);
        assert!(scene[car].is_sleeping());
    }
}

#[test]
fn on_ice_the_wheels_spin_and_friction_sets_the_acceleration() {
    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().shape(slab(50.0, 400.0).friction(0.01)));
    let car = scene.add_car(chassis(), car_with(|wheel| wheel.friction(1.0)));
    scene.drive_for(car, pedals().throttle(1.0), 3.0);
    assert_near!(scene.speed(car), 3.0 * 0.1 * GRAVITY, 0.03);
    assert!(scene.treads(car).iter().all(|tread| tread.skidding && tread.forward_slip < -30.0));
    assert!(scene.wheels(car).all(|wheel| wheel.spin * RADIUS <= 50.0));
}

#[test]
fn a_wheel_in_the_air_spins_up_by_its_inertia() {
    let mut scene = Scene::weightless();
    let car = scene.add_car(chassis(), car_with(|wheel| wheel.rolling_resistance(0.0).mass_share(0.5)).top_speed(1e4));
    scene.drive_for(car, pedals().throttle(1.0), 1.0);
    let (torque, inertia) = (0.25 * 0.6 * GRAVITY * MASS * RADIUS, 0.5 * 0.5 * MASS * RADIUS * RADIUS);
    for wheel in scene.wheels(car) {
        assert_near!(wheel.spin, torque / inertia, 0.01);
        assert!(wheel.contact.is_none() && wheel.compression == 0.0);
        let rolled = Quat::from_rotation_x(-0.5 * torque / inertia);
        assert_near!(wheel.rotation * Vec3::Y, rolled * Vec3::Y, 0.05);
    }
}

#[test]
fn at_a_crawl_all_wheels_circle_one_point() {
    for (steering, hertz) in [(1.0, 60.0), (-0.5, 30.0), (0.7, 240.0)] {
        let mut scene = road().at_rate(hertz);
        let car = scene.add_car(chassis(), car().top_speed(1.0));
        scene.drive_for(car, pedals().throttle(0.3).steering(steering), 6.0);
        let radius = WHEELBASE / (0.6 * steering).tan();
        assert_near!(scene.speed(car) / -scene.spin(car).y, radius, 0.02 * radius.abs());
        for (wheel, x) in scene.wheels(car).zip([-0.9, 0.9]) {
            assert_near!(wheel.steering, (WHEELBASE / (radius - x)).atan(), 1e-4);
            assert_near!(wheel.local_rotation * Vec3::X, Quat::from_rotation_y(-wheel.steering) * Vec3::X, 1e-4);
        }
        assert!(scene.treads(car).iter().all(|tread| tread.side_slip.abs() < 0.03));
    }
}

#[test]
fn a_hard_turn_neither_flips_nor_spins_it() {
    let inputs = [pedals(), pedals().throttle(1.0), pedals().brake(1.0)];
    for (hertz, height, speed) in [(30.0, 0.6, 40.0), (60.0, 0.6, 15.0), (60.0, 1.5, 30.0), (240.0, 0.6, 30.0)] {
        for input in [0.1, 0.3, 1.0].into_iter().flat_map(|steering| inputs.map(|input| input.steering(steering))) {
            let mut scene = road().at_rate(hertz);
            let body = BodyDef::dynamic().at([0.0, RIDE_HEIGHT + 0.5 * (height - 0.6), 0.0]).mass(MASS);
            let body = body.shape(Shape::cuboid(1.8, height, 4.2)).velocity([0.0, 0.0, -speed]);
            let car = scene.add_car(body, VehicleDef::car(1.8, height, 4.2));
            for steering in [input.steering, -input.steering] {
                scene.drive(car, input.steering(steering)).unwrap();
                scene.watch(scene.steps_in(2.0), |scene| {
                    let (total, context) = (scene.velocity(car).length(), (hertz, height, speed, input));
                    assert!(scene.tilt(car) < 10.0, "it tips: {context:?}");
                    assert!(total < 1.0 || scene.speed(car) > 0.85 * total, "it spins: {context:?}");
                });
            }
        }
    }
}

#[test]
fn no_tyre_passes_its_load_times_friction() {
    let (mut scene, mut rng) = (road(), Rng::with_seed(3));
    let car = scene.add_car(chassis().velocity([0.0, 0.0, -25.0]), car_with(|wheel| wheel.friction(1.7)));
    let mut skids = 0;
    for _ in 0..30 {
        let [throttle, steering, brake] = any_vector(&mut rng).into();
        scene.drive(car, VehicleInput { throttle: throttle + 0.7, steering, brake, handbrake: -brake - 0.5 }).unwrap();
        scene.watch(20, |scene| {
            for tread in scene.wheels(car).filter_map(|wheel| wheel.contact) {
                let (force, slip) =
                    (vec2(tread.forward_force, tread.side_force), vec2(tread.forward_slip, tread.side_slip));
                assert!(force.length() <= 1.001 * GRIP * tread.load);
                if tread.skidding && slip.length() > 0.5 {
                    assert!(force.normalize().dot(slip.normalize()) < -0.99, "{tread:?} does not oppose its slip");
                    skids += 1;
                }
            }
        });
    }
    assert!(skids > 100);
}

#[test]
fn the_handbrake_locks_the_rear_and_swings_it_out() {
    let mut scene = road();
    let car = scene.add_car(chassis().velocity([0.0, 0.0, -18.0]), car());
    scene.drive_for(car, pedals().steering(0.5).handbrake(1.0), 1.0);
    assert!(scene.wheels(car).skip(2).all(|wheel| wheel.spin == 0.0));
    assert!(scene.speed(car) < 0.7 * scene.velocity(car).length());
}

#[test]
fn without_stability_a_tall_van_tips_over() {
    let mut scene = road();
    let van = BodyDef::dynamic().at([0.0, 1.6, 0.0]).shape(Shape::cuboid(1.6, 2.5, 4.2)).velocity([0.0, 0.0, -20.0]);
    let van = scene.add_car(van, VehicleDef::car(1.6, 2.5, 4.2).stability(0.0));
    scene.drive_for(van, pedals().steering(0.5), 4.0);
    assert!(scene.tilt(van) > 60.0);
}

#[test]
fn it_drives_alike_in_any_units_with_any_up_and_far_away() {
    let lap = |unit: f32, turn: Quat, origin: DVec3| {
        let mut scene = Scene::new().with(|settings| *settings = Settings::in_units(unit, turn * Vec3::Y));
        let floor = Shape::cuboid(200.0 * unit, unit, 200.0 * unit).offset([0.0, -0.5 * unit, 0.0]);
        scene.add(BodyDef::fixed().at(origin).rotation(turn).shape(floor));
        // The body is not turned, so the vehicle's own axes are.
        let size = unit * vec3(1.8, 0.6, 4.2);
        let mut def = VehicleDef::car(size.x, size.y, size.z).up(turn * Vec3::Y).forward(turn * -Vec3::Z);
        def.wheels.iter_mut().for_each(|wheel| wheel.position = turn * wheel.position);
        let start = origin + (turn * Vec3::Y * RIDE_HEIGHT * unit).as_dvec3();
        let car = scene
            .add_car(BodyDef::dynamic().at(start).shape(Shape::cuboid(size.x, size.y, size.z).rotation(turn)), def);
        scene.drive_for(car, pedals().throttle(1.0).steering(0.2), 3.0);
        scene.drive_for(car, pedals().brake(1.0), 4.0);
        assert!(scene[car].is_sleeping());
        turn.inverse() * (scene[car].position() - origin).as_vec3() / unit
    };
    let expected = lap(1.0, Quat::IDENTITY, DVec3::ZERO);
    assert!(expected.x > 5.0);
    assert_near!(lap(100.0, Quat::from_rotation_x(FRAC_PI_2), DVec3::ZERO), expected, 0.05);
    assert_near!(lap(0.01, Quat::from_rotation_z(2.0), DVec3::ZERO), expected, 0.05);
    assert_near!(lap(1.0, Quat::IDENTITY, DVec3::splat(1e5)), expected, 0.05);
}

#[test]
fn a_toy_car_works_with_the_same_defaults() {
    let mut scene = road();
    let toy = BodyDef::dynamic().at([0.0, 0.1, 0.0]).shape(Shape::cuboid(0.18, 0.06, 0.42));
    let toy = scene.add_car(toy, VehicleDef::car(0.18, 0.06, 0.42).top_speed(4.0));
    scene.run_until_asleep();
    assert_near!(scene.position(toy).y, 0.1 * RIDE_HEIGHT, 0.001);
    scene.drive(toy, pedals().throttle(1.0).steering(0.2)).unwrap();
    scene.watch(240, |scene| assert!(scene.tilt(toy) < 10.0));
    assert!(scene.speed(toy) > 3.0);
}

#[test]
fn it_tows_a_trailer() {
    let mut scene = road();
    let car = scene.add_car(chassis(), car().top_speed(1e4));
    let wheel = |x: f32| WheelDef::new([x, -0.125, 0.2], RADIUS);
    let trailer = BodyDef::dynamic().at([0.0, RIDE_HEIGHT, 4.5]).shape(Shape::cuboid(1.6, 0.5, 2.0)).mass(0.5 * MASS);
    let trailer = scene.add_car(trailer, VehicleDef::new().wheel(wheel(-0.9)).wheel(wheel(0.9)));
    scene.add_joint(JointDef::spherical(car, trailer).anchors([0.0, 0.0, 2.4], [0.0, 0.0, -2.1])).unwrap();
    scene.drive_for(car, pedals().throttle(1.0), 3.0);
    assert_near!(scene.speed(trailer), 3.0 * GRAVITY * (0.6 / 1.5 - 0.015) / INERTIA, 0.15);
    scene.drive_for(car, pedals().brake(1.0), 9.0);
    assert!(scene[car].is_sleeping() && scene[trailer].is_sleeping());
}
