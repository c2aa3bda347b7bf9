use super::*;

#[test]
fn any_mass_sags_by_gravity_over_the_frequency_squared() {
    for (mass, frequency, hertz) in [(0.5, 1.2, 60.0), (MASS, 1.5, 30.0), (MASS, 2.5, 240.0), (4e4, 1.5, 60.0)] {
        let mut scene = road().at_rate(hertz).sleepless();
        let car = scene.add_car(chassis().mass(mass), car_with(|wheel| wheel.frequency(frequency)));
        scene.drive_for(car, pedals(), 4.0);
        let sag = GRAVITY / (TAU * frequency).powi(2);
        scene.wheels(car).for_each(|wheel| assert_near!(wheel.compression * 0.28, sag, 2e-4));
        scene.wheels(car).for_each(|wheel| assert_near!(wheel.position.y as f32, RADIUS, 1e-4));
        scene.treads(car).iter().for_each(|tread| assert_near!(tread.load / (mass * GRAVITY), 0.25, 1e-3));
        assert!(scene.velocity(car).length() < 1e-4 && scene.spin(car).length() < 1e-4);
    }
}

#[test]
fn it_bounces_at_its_frequency() {
    let mut scene = road();
    let def = car_with(|wheel| wheel.frequency(1.5).damping_ratio(0.0));
    let car = scene.add_car(chassis().velocity([0.0, -0.6, 0.0]).allow_sleep(false), def);
    let (mut bottoms, mut before) = (Vec::new(), -1.0);
    scene.watch(200, |scene| {
        let now = scene.velocity(car).y;
        bottoms.extend((std::mem::replace(&mut before, now) < 0.0 && now >= 0.0).then(|| scene.step_count()));
    });
    assert_near!((bottoms[4] - bottoms[0]) as f32 * STEP / 4.0, 1.0 / 1.5, 0.01);
}

#[test]
fn a_nose_heavy_car_stands_level_and_loads_its_front() {
    let mut scene = road();
    let car = scene.add_car(chassis(), car());
    scene.edit_body(car, |def| def.center_of_mass = Some(vec3(0.0, 0.0, -0.2 * WHEELBASE))).unwrap();
    scene.run_until_asleep();
    assert!(scene.tilt(car) < 0.1);
    for (tread, share) in scene.treads(car).iter().zip([0.35, 0.35, 0.15, 0.15]) {
        assert_near!(tread.load / (MASS * GRAVITY), share, 0.005);
    }
}

#[test]
fn the_hard_stop_keeps_a_falling_chassis_off_the_ground() {
    for (height, hertz) in [(2.0, 30.0), (2.0, 60.0), (10.0, 30.0), (10.0, 60.0), (10.0, 240.0)] {
        let mut scene = road().at_rate(hertz);
        let car = scene.add_car(chassis().at([0.0, RIDE_HEIGHT + height, 0.0]), car());
        let (mut lowest, mut rebound) = (f32::MAX, 0.0_f32);
        scene.watch(scene.steps_in(5.0), |scene| {
            (lowest, rebound) = (lowest.min(scene.position(car).y), rebound.max(scene.velocity(car).y));
        });
        assert_near!(lowest, 0.125 + RADIUS, 0.02, "from {height} m at {hertz} Hz");
        assert!(rebound < 1.2, "it rebounds at {rebound} m/s from {height} m at {hertz} Hz");
        assert!(scene[car].is_sleeping() && scene.tilt(car) < 0.1);
    }
}

#[test]
fn a_car_that_starts_sunk_rises_gently() {
    let mut scene = road();
    let car = scene.add_car(chassis().at([0.0, 0.32, 0.0]), car());
    scene.watch(240, |scene| assert!(scene.position(car).y < RIDE_HEIGHT + 0.1));
    assert_near!(scene.position(car).y, RIDE_HEIGHT, 0.005);
}

#[test]
fn anti_roll_bars_stiffen_the_lean_and_not_the_bounce() {
    let lean = |anti_roll: f32| {
        let mut scene = road().sleepless();
        let car = scene.add_car(chassis(), car_with(|wheel| wheel.anti_roll(anti_roll).friction(0.0)));
        for _ in 0..240 {
            scene.apply_torque(car, vec3(0.0, 0.0, 1000.0)).unwrap();
            scene.run(1);
        }
        assert_near!(scene.position(car).y, RIDE_HEIGHT, 0.005);
        scene.tilt(car)
    };
    // A bar twists by both wheels' travel. The weight's own moment as it leans accounts for the rest.
    assert_near!(lean(0.0) / lean(1.0), 3.0, 0.2);
}

#[test]
fn three_or_eight_wheels_carry_the_weight() {
    let wheel = |x: f32, z: f32| WheelDef::new([x, -0.125, z], RADIUS);
    let trike = vec![wheel(0.0, -1.5).steering(0.5), wheel(-0.9, 1.0), wheel(0.9, 1.0)];
    let lorry = [-1.8, -0.6, 0.6, 1.8].into_iter().flat_map(|z| [wheel(-0.9, z), wheel(0.9, z)]).collect();
    for wheels in [trike, lorry] {
        let mut scene = road();
        let car = scene.add_car(chassis(), VehicleDef { wheels, ..VehicleDef::new() });
        scene.run_until_asleep();
        assert_near!(scene.position(car), vec3(0.0, RIDE_HEIGHT, 0.0), 0.002);
        assert_near!(scene.treads(car).iter().map(|tread| tread.load).sum::<f32>(), MASS * GRAVITY, 10.0);
        scene.drive_for(car, pedals().throttle(1.0), 2.0);
        assert!(scene.speed(car) > 10.0);
    }
}
