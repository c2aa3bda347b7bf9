//! Prismatic, wheel and path joints.

use super::workshop::*;
use JointKind::{Prismatic, Wheel};

in_2d_and_3d!(
    a_slider_runs_down_its_slope_and_stops_at_its_limit,
    a_slider_carries_an_overhanging_load_far_along_its_rail,
    a_slider_motor_keeps_within_its_force_and_springs_to_a_position,
    a_bead_on_a_turning_rail_is_flung_out,
    a_wheel_is_sprung_along_its_axis_and_spins_freely,
    a_car_on_default_wheels_stands_and_drives,
    a_bead_on_a_hoop_keeps_to_it_and_swings_like_a_pendulum,
    a_path_motor_counts_its_laps,
    a_rider_stops_at_the_end_of_an_open_path_which_moves_with_its_body,
);

fn a_slider_runs_down_its_slope_and_stops_at_its_limit<D: Space>() {
    for (friction, acceleration) in [(0.0, 0.6 * GRAVITY), (4.0, 0.6 * GRAVITY - 2.0)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let (weight, way) = (shop.weight(Vec3::ZERO, 2.0), vec3(0.8, -0.6, 0.0));
            let slider = shop.mount(Prismatic, weight, Vec3::ZERO, |slider, shop| {
                slider.axis(D::lower_vector(5.0 * way)).limits(0.0, 6.0 * shop.meter).friction(shop.newtons(friction))
            });
            shop.run(60);
            assert_near!(shop.velocity(weight), acceleration * way, 0.01);
            assert_near!(shop.read(slider).speed, acceleration, 0.01);
            assert_near!(shop.read(slider).force, 2.0 * (GRAVITY * Vec3::Y + acceleration * way), 0.05);
            assert_near!(shop.peak(240, |shop| shop.read(slider).position), 6.0, 0.01);
            assert_near!(shop.position(weight), 6.0 * way, 0.005);
        }
    }
}

fn a_slider_carries_an_overhanging_load_far_along_its_rail<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let slider = shop.mount(Prismatic, beam, Vec3::ZERO, |slider, _| slider);
        shop.launch(beam, 10.0 * Vec3::X, Vec3::ZERO);
        shop.run(300);
        assert_near!(shop.position(beam), 51.0 * Vec3::X, 0.02);
        assert_near!(shop.read(slider).torque, 3.0 * GRAVITY * Vec3::Z, 0.1);
    }
}

fn a_slider_motor_keeps_within_its_force_and_springs_to_a_position<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (lift, meter) = (shop.weight(Vec3::ZERO, 2.0), shop.meter);
        let motor = Motor::speed(3.0 * meter).max_force(shop.newtons(2.0 * (GRAVITY + 2.0)));
        let slider =
            shop.mount(Prismatic, lift, Vec3::ZERO, |slider, _| slider.axis(D::vector(0.0, 1.0, 0.0)).motor(motor));
        for speed in [2.0, 3.0] {
            shop.run(60);
            assert_near!(shop.velocity(lift), speed * Vec3::Y, 0.01);
        }
        shop.set_joint_motor(slider, Motor::position(-meter)).unwrap();
        shop.run_until_asleep();
        assert_near!(shop.read(slider).position, -1.0 - sag(2.0), 0.002);
    }
}

fn a_bead_on_a_turning_rail_is_flung_out<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let rail = shop.describe(Vec3::ONE, Vec3::ZERO, 1.0).body_type(BodyType::Kinematic);
        let (rail, bead) = (shop.add(rail), shop.weight(Vec3::X, 1.0));
        shop.join(JointDef::prismatic(rail, bead));
        shop.launch(rail, Vec3::ZERO, Vec3::Z);
        shop.launch(bead, Vec3::Y, Vec3::Z);
        shop.run(120);
        assert_near!(shop.position(bead), Quat::from_rotation_z(2.0) * Vec3::X * 2f32.cosh(), 0.04);
    }
}

fn a_wheel_is_sprung_along_its_axis_and_spins_freely<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (wheel, meter) = (shop.wheel(Vec3::ZERO, 1.0), shop.meter);
        let joint = shop.mount(Wheel, wheel, Vec3::ZERO, |joint, _| joint.spring(Spring::new(1.0, 1.0)));
        shop.launch(wheel, vec3(1.0, 0.0, 1.0), vec3(1.0, 1.0, 7.0));
        shop.run(180);
        assert_near!(shop.position(wheel), -sag(1.0) * Vec3::Y, 0.002);
        assert_near!(shop.spin(wheel), 7.0 * Vec3::Z, 0.01);
        assert_near!(shop.read(joint).angle, 21.0, 0.05);

        shop.set_joint_limits(joint, [-0.1 * meter, meter]).unwrap();
        let brake = Motor::speed(0.0).max_force(shop.newton_meters(3.0));
        shop.set_joint_motor(joint, brake).unwrap();
        shop.run(60);
        assert_near!(shop.read(joint).position, -0.1, 0.002);
        assert_near!(shop.read(joint).angular_speed, 4.0, 0.02);
    }
}

fn a_car_on_default_wheels_stands_and_drives<D: Space>() {
    for wheel_mass in [10.0, 100.0] {
        let mut scene = Scene::<D>::with_floor();
        let car = scene.add(dynamic(D::block(3.0, 0.4, 1.6), -150.0, 0.8).mass(1000.0));
        let sides = if D::DIMENSIONS == 2 { &[0.0][..] } else { &[-1.0, 1.0] };
        let places = sides.iter().flat_map(|&z| [-1.2, 1.2].map(|x| D::point(x - 150.0, 0.4, z)));
        let mut mount = |place| {
            let wheel = scene.add(BodyDef::dynamic().at(place).shape(Shape::ball(0.4)).mass(wheel_mass));
            scene.add_joint(JointDef::wheel(car, wheel)).unwrap()
        };
        let joints: Vec<_> = places.map(&mut mount).collect();
        scene.run_until_asleep();
        assert_near!(scene.position(car).y, 0.8 - sag(2.0), 0.025, "on wheels of {wheel_mass} kg");
        for joint in joints {
            scene.set_joint_motor(joint, Motor::speed(-50.0).max_force(400.0)).unwrap();
        }
        scene.run(780);
        assert_near!(scene.velocity(car), 20.0 * Vec3::X, 0.3, "on wheels of {wheel_mass} kg");
        assert!(scene.tilt(car) < 2.0);
    }
}

/// A bead at the bottom of an upright hoop of radius 2 about the origin.
fn hoop<D: Space>(shop: &mut Workshop<D>) -> (BodyId, JointId) {
    let point = |i: u8| shop.local(Quat::from_rotation_z(f32::from(i) * TAU / 16.0) * (-2.0 * Vec3::Y));
    let curve = Curve::new(&(0..16).map(point).collect::<Vec<_>>(), true).unwrap();
    assert_near!(curve.length() / shop.meter, 2.0 * TAU, 0.01);
    let bead = shop.weight(-2.0 * Vec3::Y, 1.0);
    let joint = JointDef::path(shop.ground, bead, curve);
    (bead, shop.join(joint))
}

fn a_bead_on_a_hoop_keeps_to_it_and_swings_like_a_pendulum<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (bead, _) = hoop(&mut shop);
        shop.launch(bead, vec3(1.5, 0.0, 1.0), Vec3::Z);
        assert_near!(shop.period(600, |shop| shop.position(bead).x), TAU * (2.0 / GRAVITY).sqrt() * 1.007, 0.03);
        assert_near!(shop.spin(bead), Vec3::Z, 0.001);
        shop.launch(bead, 12.0 * Vec3::X, Vec3::ZERO);
        assert!(shop.peak(120, |shop| (shop.position(bead).length() - 2.0).abs()) < 0.01);
    }
}

fn a_path_motor_counts_its_laps<D: Space>() {
    for speed in [4.0, -4.0] {
        for mut shop in workshops::<D>(GRAVITY) {
            let ((bead, joint), meter) = (hoop(&mut shop), shop.meter);
            shop.set_joint_motor(joint, Motor::speed(speed * meter)).unwrap();
            shop.run(300);
            assert_near!(shop.read(joint).position, 5.0 * speed, 0.05);
            assert_near!(shop.position(bead), Quat::from_rotation_z(2.5 * speed) * (-2.0 * Vec3::Y), 0.05);
        }
    }
}

fn a_rider_stops_at_the_end_of_an_open_path_which_moves_with_its_body<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let points = [Vec3::ZERO, vec3(1.0, -1.0, 1.0), vec3(0.0, -2.0, 2.0), vec3(1.0, -4.0, 0.0)];
        let curve = Curve::new(&points.map(|point| shop.local(point)), false).unwrap();
        let track = shop.describe(Vec3::ONE, Vec3::ZERO, 1.0).body_type(BodyType::Kinematic);
        let (track, rider) = (shop.add(track), shop.weight(Vec3::ZERO, 1.0));
        let joint = shop.join(JointDef::path(track, rider, curve.clone()));
        shop.launch(track, Vec3::X, Vec3::ZERO);
        shop.run(300);
        assert_near!(shop.position(rider), vec3(6.0, -4.0, 0.0), 0.01);
        assert_near!(shop.read(joint).position, curve.length() / shop.meter, 0.01);
    }
}
