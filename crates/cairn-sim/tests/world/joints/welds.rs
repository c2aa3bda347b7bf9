//! Fixed and motor joints.

use super::workshop::*;
use JointKind::Fixed;

in_2d_and_3d!(
    a_welded_beam_holds_level_and_reports_its_load,
    a_weld_keeps_the_poses_that_it_was_made_in,
    a_sprung_weld_has_its_frequency_and_sag,
    a_weld_with_an_angular_spring_bends_but_does_not_part,
    a_motor_joint_reaches_its_offset_and_angle,
    a_motor_joint_keeps_within_its_force_and_torque,
    a_motor_joint_without_goals_holds_the_pose,
);

fn a_welded_beam_holds_level_and_reports_its_load<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let weld = shop.mount(Fixed, beam, Vec3::ZERO, |weld, _| weld);
        shop.run_until_asleep();
        assert_near!(shop.position(beam), Vec3::X, 0.003);
        assert_near!(shop.read(weld).force, 3.0 * GRAVITY * Vec3::Y, 0.05);
        assert_near!(shop.read(weld).torque, 3.0 * GRAVITY * Vec3::Z, 0.05);
    }
}

fn a_weld_keeps_the_poses_that_it_was_made_in<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for mut shop in workshops::<D>(0.0) {
        let [a, b] = [(Vec3::ZERO, 1.0), (Vec3::X, 9.0)].map(|(place, mass)| {
            let def = shop.describe(vec3(0.6, 0.3, 0.4), place, mass).rotation(D::any_rotation(&mut rng));
            shop.add(def)
        });
        let relative = |shop: &Workshop<D>| {
            let back = shop.rotation(a).inverse();
            (back * (shop.position(b) - shop.position(a)), back * shop.rotation(b) * Vec3::ONE)
        };
        let start = relative(&shop);
        shop.join(JointDef::fixed(a, b));
        shop.launch(a, vec3(1.0, 8.0, 3.0), vec3(2.0, 0.0, 5.0));
        shop.run(200);
        assert!(shop.spin(b).length() > 1.0);
        assert_near!(relative(&shop).0, start.0, 0.01);
        assert_near!(relative(&shop).1, start.1, 0.01);
    }
}

fn a_sprung_weld_has_its_frequency_and_sag<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let weight = shop.weight(Vec3::ZERO, 5.0);
        let weld = shop.mount(Fixed, weight, Vec3::ZERO, |weld, _| weld.spring(Spring::new(1.0, 0.0)));
        assert_near!(shop.period(240, |shop| shop.position(weight).y + sag(1.0)), 1.0, 0.01);
        shop.edit_joint(weld, |weld| weld.spring = Some(Spring::new(1.5, 1.0))).unwrap();
        shop.run_until_asleep();
        assert_near!(shop.position(weight), -sag(1.5) * Vec3::Y, 0.002);
    }
}

fn a_weld_with_an_angular_spring_bends_but_does_not_part<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let weld = shop.mount(Fixed, beam, Vec3::ZERO, |weld, _| weld.angular_spring(Spring::new(2.0, 1.0)));
        shop.run_until_asleep();
        assert_near!(shop.read(weld).angle, -3.0 * sag(2.0) / BEAM_INERTIA, 0.002);
        assert!(shop.gap(weld) < 0.001);
    }
}

fn a_motor_joint_reaches_its_offset_and_angle<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let (body, goal) = (shop.wheel(Vec3::X, 1.0), D::flatten(vec3(-2.0, 3.0, 1.0)));
        let joint = JointDef::motor_joint(shop.ground, body).linear_motor(Motor::position(shop.local(goal)));
        shop.join(joint.angular_motor(Motor::position(D::turn(2.5))));
        shop.run(120);
        assert_near!(shop.position(body), goal, 0.002);
        assert_near!(shop.rotation(body) * Vec3::X, Quat::from_rotation_z(2.5) * Vec3::X, 0.002);
    }
}

fn a_motor_joint_keeps_within_its_force_and_torque<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let (body, way) = (shop.wheel(Vec3::ZERO, 1.0), vec3(0.6, 0.8, 0.0));
        let push = Motor::position(shop.local(50.0 * way)).max_force(shop.newtons(12.0));
        let turn = Motor::position(D::turn(-3.0)).max_force(shop.newton_meters(0.5));
        let joint = JointDef::motor_joint(shop.ground, body).linear_motor(push).angular_motor(turn);
        let joint = shop.join(joint);
        shop.run(60);
        assert_near!(shop.velocity(body), 2.0 * way, 0.01);
        assert_near!(shop.spin(body), -0.5 * Vec3::Z, 0.005);
        assert_near!(shop.read(joint).force, 12.0 * way, 0.05);
    }
}

fn a_motor_joint_without_goals_holds_the_pose<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let body = shop.wheel(vec3(2.0, 1.0, 0.0), 1.0);
        let joint = JointDef::motor_joint(shop.ground, body);
        shop.join(joint);
        shop.launch(body, vec3(3.0, 1.0, 2.0), vec3(1.0, 2.0, 4.0));
        shop.run(120);
        assert_near!(shop.position(body), vec3(2.0, 1.0, 0.0), 0.002);
        assert_near!(shop.rotation(body) * Vec3::ONE, Vec3::ONE, 0.004);
    }
}
