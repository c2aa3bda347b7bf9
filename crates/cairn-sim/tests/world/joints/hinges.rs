//! A hinge's limits, motors, friction and load.

use super::workshop::*;
use JointKind::Revolute;

in_2d_and_3d!(
    a_swinging_beam_pulls_as_its_speed_says,
    a_limit_reports_the_torque_that_it_holds,
    a_sprung_limit_gives_by_its_frequency,
    the_angle_counts_whole_turns_up_to_a_wide_limit,
    a_fast_wheel_or_arm_never_passes_its_limit,
    a_position_motor_arrives_from_any_angle_without_overshoot,
    a_speed_motor_keeps_within_its_torque,
    a_motor_lifts_only_what_its_torque_allows,
    a_motor_does_not_force_a_limit,
    a_slow_motor_keeps_its_body_awake_and_a_stalled_one_does_not,
    friction_slows_a_wheel_evenly,
    a_motor_turns_two_free_bodies_against_each_other,
    a_fast_wheel_stays_on_its_axle,
);

fn a_swinging_beam_pulls_as_its_speed_says<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let hinge = shop.mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge);
        let pull = 3.0 * (GRAVITY + 2.0 * 3.0 * GRAVITY / BEAM_INERTIA);
        assert_near!(shop.peak(60, |shop| shop.read(hinge).force.y), pull, 0.02 * pull);
        assert_near!(shop.read(hinge).torque, Vec3::ZERO, 0.05);
    }
}

fn a_limit_reports_the_torque_that_it_holds<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let hinge = shop.mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge.limits(-0.5, 1.0));
        shop.run_until_asleep();
        assert_near!(shop.read(hinge).position, -0.5, 0.005);
        assert_near!(shop.read(hinge).torque, 3.0 * GRAVITY * 0.5f32.cos() * Vec3::Z, 0.2);
        assert_near!(shop.read(hinge).force, 3.0 * GRAVITY * Vec3::Y, 0.2);
    }
}

fn a_sprung_limit_gives_by_its_frequency<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let hinge = shop
            .mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge.limits(0.0, 1.0).limit_spring(Spring::new(1.5, 1.0)));
        shop.run_until_asleep();
        assert_near!(shop.read(hinge).position, -3.0 * sag(1.5) / BEAM_INERTIA, 0.002);
    }
}

fn the_angle_counts_whole_turns_up_to_a_wide_limit<D: Space>() {
    for (limit, rate) in [(270f32, 10f32), (270.0, -10.0), (1000.0, 25.0), (400.0, -90.0)] {
        for mut shop in workshops::<D>(0.0) {
            let (wheel, most) = (shop.wheel(Vec3::ZERO, 1.0), limit.to_radians());
            let hinge = shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge.limits(-most, most));
            shop.launch(wheel, Vec3::ZERO, rate * Vec3::Z);
            let angles = shop.trace(90, |shop| shop.read(hinge).position * rate.signum());
            assert!(angles.windows(2).all(|pair| pair[1] > pair[0] - 0.02), "the angle wraps");
            assert_near!(angles.into_iter().fold(0.0, f32::max).to_degrees(), limit, 2.0);
        }
    }
}

fn a_fast_wheel_or_arm_never_passes_its_limit<D: Space>() {
    for (limit, rate, arm) in [
        (178f32, 30f32, 0.0),
        (178.0, -30.0, 0.0),
        (5.0, 100.0, 0.0),
        (178.0, 30.0, 0.8),
        (178.0, 30.0, 1.0),
        (60.0, -12.0, 4.0),
    ] {
        for mut shop in workshops::<D>(0.0) {
            let (wheel, most) = (shop.wheel(arm * Vec3::X, 1.0), limit.to_radians());
            let hinge = shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge.limits(-most, most));
            shop.launch(wheel, rate * arm * Vec3::Y, rate * Vec3::Z);
            let furthest = shop.peak(60, |shop| shop.read(hinge).position.abs()).to_degrees();
            assert_near!(furthest, limit, 3.0, "at {rate} rad/s on {arm} m");
        }
    }
}

fn a_position_motor_arrives_from_any_angle_without_overshoot<D: Space>() {
    for (goal, arm) in [(90f32, 0.0), (135.0, 0.0), (179.0, 0.0), (-170.0, 0.0), (500.0, 0.0), (179.0, 3.0)] {
        for mut shop in workshops::<D>(0.0) {
            let wheel = shop.wheel(arm * Vec3::X, 1.0);
            let hinge =
                shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge.motor(Motor::position(goal.to_radians())));
            assert!(shop.peak(180, |shop| shop.read(hinge).position.to_degrees() / goal) < 1.005);
            assert_near!(shop.read(hinge).position.to_degrees(), goal, 0.5);
        }
    }
}

fn a_speed_motor_keeps_within_its_torque<D: Space>() {
    for (arm, inertia) in [(0.0, 1.0), (1.0, 7.0)] {
        for mut shop in workshops::<D>(0.0) {
            let (wheel, motor) =
                (shop.wheel(arm * Vec3::X, 1.0), Motor::speed(10.0).max_force(shop.newton_meters(2.0 * inertia)));
            let hinge = shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge.motor(motor));
            shop.run(60);
            assert_near!(shop.read(hinge).speed, 2.0, 0.02);
            assert_near!(shop.read(hinge).torque.z, 2.0 * inertia, 0.02);
            shop.run(300);
            assert_near!(shop.spin(wheel), 10.0 * Vec3::Z, 0.02);
        }
    }
}

fn a_motor_lifts_only_what_its_torque_allows<D: Space>() {
    for (share, lifts) in [(1.05, true), (0.95, false)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let (beam, motor) = (shop.beam(), Motor::speed(0.2).max_force(shop.newton_meters(share * 3.0 * GRAVITY)));
            let hinge = shop.mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge.motor(motor));
            shop.run(60);
            assert!(shop.read(hinge).position * if lifts { 1.0 } else { -1.0 } > 0.1);
        }
    }
}

fn a_motor_does_not_force_a_limit<D: Space>() {
    for motor in [Motor::speed(5.0), Motor::position(3.0).spring(Spring::new(3.0, 1.0))] {
        for mut shop in workshops::<D>(GRAVITY) {
            let beam = shop.beam();
            let hinge = shop.mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge.limits(-1.0, 1.0).motor(motor));
            assert_near!(shop.peak(300, |shop| shop.read(hinge).position), 1.0, 0.02, "with {motor:?}");
            assert!(shop.gap(hinge) < 0.005 && shop[beam].is_sleeping());
        }
    }
}

fn a_slow_motor_keeps_its_body_awake_and_a_stalled_one_does_not<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let wheel = shop.wheel(Vec3::ZERO, 1.0);
        let hinge =
            shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge.limits(0.0, 0.1).motor(Motor::speed(0.005)));
        shop.run(900);
        assert_near!(shop.read(hinge).position, 0.075, 0.001);
        shop.run(420);
        assert!(shop[wheel].is_sleeping());
    }
}

fn friction_slows_a_wheel_evenly<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let wheel = shop.wheel(Vec3::ZERO, 2.0);
        let hinge = shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, shop| hinge.friction(shop.newton_meters(4.0)));
        shop.launch(wheel, Vec3::ZERO, 6.0 * Vec3::Z);
        shop.run(60);
        assert_near!(shop.read(hinge).speed, 4.0, 0.01);
        shop.run_until_asleep();
        assert_near!(shop.read(hinge).position, 9.0, 0.05);
    }
}

fn a_motor_turns_two_free_bodies_against_each_other<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let [a, b] = [3.0, 1.0].map(|inertia| shop.wheel(Vec3::ZERO, inertia));
        shop.join(JointDef::revolute(a, b).motor(Motor::speed(8.0)));
        shop.run(60);
        assert_near!(shop.spin(a), -2.0 * Vec3::Z, 0.01);
        assert_near!(shop.spin(b), 6.0 * Vec3::Z, 0.01);
    }
}

fn a_fast_wheel_stays_on_its_axle<D: Space>() {
    let (disc, blade, shaft) = (vec3(0.8, 0.8, 0.2), vec3(0.8, 0.2, 0.1), vec3(0.1, 0.1, 1.0));
    for (size, rate, lean) in [(disc, 150.0, 0.0), (blade, 60.0, 0.0), (shaft, 120.0, 0.0), (blade, 10.0, 0.6)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let mut wheel = shop.describe(size, 0.3 * Vec3::Z, 10.0);
            wheel.shapes[0].rotation = D::lower_rotation(Quat::from_rotation_y(lean));
            let wheel = shop.add(wheel);
            let hinge = shop.mount(Revolute, wheel, Vec3::ZERO, |hinge, _| hinge);
            shop.launch(wheel, Vec3::ZERO, rate * Vec3::Z);
            let wobble = shop.peak(300, |shop| shop.gap(hinge).max(shop.read(hinge).swing.length()));
            assert_near!(wobble, 0.0, 0.01, "for {size} at {rate}");
            assert_near!(shop.spin(wheel), rate * Vec3::Z, 0.02 * rate, "for {size} at {rate}");
        }
    }
}

#[test]
fn a_fast_wheel_on_a_light_steering_knuckle_keeps_its_speed() {
    for mut shop in workshops::<D3>(0.0) {
        let chassis = shop.block(vec3(3.0, 0.5, 1.5), -2.0 * Vec3::Z, 1000.0);
        let (knuckle, wheel) = (shop.weight(Vec3::ZERO, 10.0), shop.block(vec3(0.6, 0.6, 0.2), 0.1 * Vec3::Z, 15.0));
        let steering = JointDef::revolute(chassis, knuckle).at(shop.point(Vec3::ZERO)).axis(Vec3::Y);
        shop.join(steering.motor(Motor::position(0.0).spring(Spring::new(10.0, 1.0))));
        shop.join(JointDef::revolute(knuckle, wheel));
        shop.launch(wheel, Vec3::ZERO, vec3(0.5, 0.5, 130.0));
        shop.run(300);
        assert_near!(shop.spin(wheel), 130.0 * Vec3::Z, 1.0);
    }
}

#[test]
fn a_flywheel_on_a_pivoted_axle_precesses_instead_of_falling() {
    for mut shop in workshops::<D3>(GRAVITY) {
        let (axle, wheel) =
            (shop.block(vec3(0.2, 0.2, 0.4), Vec3::ZERO, 2.0), shop.block(vec3(2.0, 2.0, 0.1), 0.2 * Vec3::Z, 6.0));
        shop.mount(JointKind::Spherical, axle, Vec3::ZERO, |pivot, _| pivot);
        shop.join(JointDef::revolute(axle, wheel));
        let rate = 6.0 * GRAVITY * 0.2 / (4.0 * 20.0);
        shop.launch(wheel, Vec3::ZERO, 20.0 * Vec3::Z);
        shop.run(180);
        assert_near!(shop.rotation(wheel) * Vec3::Z, Quat::from_rotation_y(3.0 * rate) * Vec3::Z, 0.1);
    }
}
