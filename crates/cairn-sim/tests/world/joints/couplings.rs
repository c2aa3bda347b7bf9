//! Gears, and racks with their pinions.

use super::workshop::*;
use JointKind::{Prismatic, Revolute};

in_2d_and_3d!(
    gears_keep_their_ratio_over_many_turns,
    a_gear_passes_on_inertia,
    a_train_of_gears_holds_a_load,
    a_rack_falls_as_its_pinion_lets_it,
);

fn axle<D: Space>(shop: &mut Workshop<D>, x: f32, inertia: f32) -> (BodyId, JointId) {
    let wheel = shop.wheel(x * Vec3::X, inertia);
    (wheel, shop.mount(Revolute, wheel, x * Vec3::X, |hinge, _| hinge.limits(-1e4, 1e4)))
}

fn gears_keep_their_ratio_over_many_turns<D: Space>() {
    for ratio in [2.0, -0.3, 25.0] {
        for mut shop in workshops::<D>(GRAVITY) {
            let [(a, driver), (b, driven)] = [0.0, 2.0].map(|x| axle(&mut shop, x, 1.0));
            shop.join(JointDef::gear(a, b, ratio));
            shop.set_joint_motor(driver, Motor::speed(20.0)).unwrap();
            shop.run(600);
            assert_near!(shop.read(driver).position, 200.0, 2.0, "at {ratio}");
            assert_near!(shop.read(driver).position + ratio * shop.read(driven).position, 0.0, 0.02, "at {ratio}");
        }
    }
}

fn a_gear_passes_on_inertia<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let [(a, driver), (b, _)] = [(0.0, 1.0), (2.0, 8.0)].map(|(x, inertia)| axle(&mut shop, x, inertia));
        let (gear, motor) =
            (shop.join(JointDef::gear(a, b, 2.0)), Motor::speed(99.0).max_force(shop.newton_meters(6.0)));
        shop.set_joint_motor(driver, motor).unwrap();
        shop.run(60);
        assert_near!(shop.spin(a), 2.0 * Vec3::Z, 0.01);
        assert_near!(shop.spin(b), -Vec3::Z, 0.01);
        assert_near!(shop.read(gear).torque, -8.0 * Vec3::Z, 0.05);
    }
}

fn a_train_of_gears_holds_a_load<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        let hinge = shop.mount(Revolute, beam, Vec3::ZERO, |hinge, _| hinge);
        let [(idler, _), (crank, brake)] = [-2.0, -4.0].map(|x| axle(&mut shop, x, 0.2));
        shop.join(JointDef::gear(idler, beam, 3.0));
        shop.join(JointDef::gear(crank, idler, 2.0));
        shop.set_joint_motor(brake, Motor::speed(0.0)).unwrap();
        shop.run_until_asleep();
        assert_near!(shop.read(hinge).position, 0.0, 0.01);
        assert_near!(shop.read(brake).torque.z, 3.0 * GRAVITY / 6.0, 0.05);
    }
}

fn a_rack_falls_as_its_pinion_lets_it<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let ((pinion, hinge), rack, up) =
            (axle(&mut shop, 0.0, 1.0), shop.weight(Vec3::X, 4.0), D::vector(0.0, 1.0, 0.0));
        let slider = shop.mount(Prismatic, rack, Vec3::X, |slider, _| slider.axis(up));
        let teeth = JointDef::rack_and_pinion(pinion, rack, 2.0 / shop.meter).axis_b(up);
        shop.join(teeth);
        shop.run(120);
        assert_near!(shop.velocity(rack), -GRAVITY * Vec3::Y, 0.03);
        assert_near!(shop.read(hinge).position, 2.0 * shop.read(slider).position, 0.01);
    }
}

#[test]
fn bevel_gears_turn_about_their_own_axes() {
    for mut shop in workshops::<D3>(GRAVITY) {
        let ((a, driver), b) = (axle(&mut shop, 0.0, 1.0), shop.wheel(2.0 * Vec3::X, 1.0));
        shop.mount(Revolute, b, 2.0 * Vec3::X, |hinge, _| hinge.axis(Vec3::X));
        shop.join(JointDef::gear(a, b, 2.0).axis_b(Vec3::X));
        shop.set_joint_motor(driver, Motor::speed(6.0)).unwrap();
        shop.run(120);
        assert_near!(shop.spin(b), -3.0 * Vec3::X, 0.01);
    }
}
