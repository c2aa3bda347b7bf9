//! Spherical, cone, swing-twist and six-DOF joints.

use super::workshop::*;
use Freedom::{Free, Limited, Locked};
use JointKind::{Cone, SixDof, Spherical, SwingTwist};

#[test]
fn a_cone_stops_a_swing_in_any_direction_and_leaves_the_twist_free() {
    let mut rng = Rng::with_seed(2);
    for half_angle in [0.0, 0.1, 1.0, 2.6] {
        for mut shop in workshops::<D3>(0.0) {
            let (ball, way) = (shop.wheel(Vec3::ZERO, 1.0), any_vector(&mut rng).with_z(0.0).normalize());
            shop.mount(Cone, ball, Vec3::ZERO, |cone, _| cone.swing_limits(half_angle, half_angle));
            shop.launch(ball, Vec3::ZERO, 12.0 * way);
            let swing = |shop: &Workshop<D3>| (shop.rotation(ball) * Vec3::Z).angle_between(Vec3::Z);
            assert_near!(shop.peak(60, swing), half_angle, 0.02);
            let twist = shop.rotation(ball) * (5.0 * Vec3::Z);
            shop.launch(ball, Vec3::ZERO, twist);
            assert!(shop.peak(120, swing) < half_angle + 0.02);
            assert_near!(shop.spin(ball), twist, 0.05);
        }
    }
}

#[test]
fn a_cone_holds_an_arm_up_and_reports_the_torque() {
    for mut shop in workshops::<D3>(GRAVITY) {
        let beam = shop.beam();
        let cone = shop.mount(Cone, beam, Vec3::ZERO, |cone, _| cone.axis(Vec3::X).swing_limits(0.5, 0.5));
        shop.run_until_asleep();
        assert_near!(shop.position(beam), Quat::from_rotation_z(-0.5) * Vec3::X, 0.01);
        assert_near!(shop.read(cone).torque, 3.0 * GRAVITY * 0.5f32.cos() * Vec3::Z, 0.2);
    }
}

#[test]
fn a_swing_twist_joint_has_a_limit_about_each_axis() {
    for (way, end) in [(Vec3::X, 0.3), (-Vec3::X, 0.3), (Vec3::Y, 1.2), (Vec3::Z, 4.0), (-Vec3::Z, 0.5)] {
        for mut shop in workshops::<D3>(0.0) {
            let ball = shop.wheel(Vec3::ZERO, 1.0);
            let joint =
                shop.mount(SwingTwist, ball, Vec3::ZERO, |joint, _| joint.swing_limits(0.3, 1.2).limits(-0.5, 4.0));
            shop.launch(ball, Vec3::ZERO, 9.0 * way);
            let along = |shop: &Workshop<D3>| shop.read(joint).swing.extend(shop.read(joint).angle).dot(way);
            assert_near!(shop.peak(40, along), end, 0.02, "about {way}");
        }
    }
}

#[test]
fn a_tumbling_limb_keeps_within_its_limits_and_gains_no_energy() {
    let mut rng = Rng::with_seed(3);
    for [x, y] in [[0.3, 1.2], [2.0, 0.6], [1.0, 0.0], [1.5, 1.5]] {
        for mut shop in workshops::<D3>(0.0) {
            let limb = shop.block(vec3(0.12, 0.12, 0.5), 0.25 * Vec3::Z, 2.0);
            let joint = shop.mount(SwingTwist, limb, Vec3::ZERO, |joint, _| joint.swing_limits(x, y).limits(-0.4, 0.4));
            for _ in 0..6 {
                shop.launch(limb, 3.0 * any_vector(&mut rng), 10.0 * any_vector(&mut rng));
                let energy = shop.kinetic_energy(limb);
                shop.trace(40, |shop| {
                    let Reading { swing, angle, .. } = shop.read(joint);
                    assert!(
                        ((swing.abs() - 0.025).max(Vec2::ZERO) / vec2(x, y + 1e-6)).length() < 1.0
                            && angle.abs() < 0.45,
                        "{swing} {angle} in {x} by {y}"
                    );
                    assert!(shop.kinetic_energy(limb) < 1.01 * energy && shop.gap(joint) < 0.005);
                });
            }
        }
    }
}

fn ragdoll_joints(shop: &Workshop<D3>, body: BodyId) -> [JointDef<D3>; 3] {
    let joint = |kind| JointDef::new(kind, shop.ground, body).at(shop.point(Vec3::ZERO));
    [
        joint(Spherical),
        joint(SwingTwist).swing_limits(2.5, 2.5).limits(-3.0, 3.0),
        joint(SixDof).angular_axes([Free; 3]),
    ]
}

#[test]
fn a_socket_motor_springs_to_any_rotation() {
    let mut rng = Rng::with_seed(4);
    for which in [0, 1, 2].repeat(3) {
        for mut shop in workshops::<D3>(0.0) {
            let goal = Quat::from_scaled_axis(2.2 * any_vector(&mut rng).normalize());
            let limb = shop.block(vec3(0.15, 0.15, 0.5), 0.25 * Vec3::Z, 2.0);
            let joint = ragdoll_joints(&shop, limb)[which].clone().angular_motor(Motor::position(goal));
            shop.join(joint);
            shop.run_until_asleep();
            assert_near!(shop.rotation(limb).angle_between(goal), 0.0, 0.01, "joint {which}");
        }
    }
}

#[test]
fn a_socket_motor_and_its_friction_keep_within_their_torque() {
    for which in 0..3 {
        for mut shop in workshops::<D3>(0.0) {
            let (ball, way) = (shop.wheel(Vec3::ZERO, 1.0), vec3(0.48, -0.6, 0.64));
            let motor = Motor::speed(9.0 * way).max_force(shop.newton_meters(1.5));
            let joint =
                ragdoll_joints(&shop, ball)[which].clone().angular_motor(motor).friction(shop.newton_meters(0.5));
            let joint = shop.join(joint);
            shop.run(30);
            assert_near!(shop.spin(ball), 0.5 * way, 0.02, "joint {which}");
            shop.edit_joint(joint, |joint| joint.angular_motor = None).unwrap();
            shop.run(30);
            assert_near!(shop.spin(ball), 0.25 * way, 0.02, "joint {which}");
            shop.run_until_asleep();
        }
    }
}

#[test]
fn each_of_six_freedoms_is_locked_limited_or_free() {
    for (axis, (freedom, reached)) in
        (0..6).flat_map(|axis| [(Locked, 0.0), (Limited(-0.1, 0.4), 0.4), (Free, 1.0)].map(|case| (axis, case)))
    {
        for mut shop in workshops::<D3>(0.0) {
            let (body, mut axes) = (shop.wheel(Vec3::ZERO, 1.0), [[Locked; 3]; 2]);
            axes[axis / 3][axis % 3] = match freedom {
                Limited(low, high) if axis < 3 => Limited(low * shop.meter, high * shop.meter),
                other => other,
            };
            shop.mount(SixDof, body, Vec3::ZERO, |joint, _| joint.linear_axes(axes[0]).angular_axes(axes[1]));
            shop.launch(body, Vec3::ONE, Vec3::ONE);
            shop.run(60);
            let mut expected = [Vec3::ZERO; 2];
            expected[axis / 3][axis % 3] = reached;
            assert_near!(shop.position(body), expected[0], 0.01, "axis {axis}");
            assert_near!(
                shop.rotation(body) * Vec3::ONE,
                Quat::from_scaled_axis(expected[1]) * Vec3::ONE,
                0.02,
                "axis {axis}"
            );
        }
    }
}

#[test]
fn a_six_dof_joint_drives_and_brakes_its_free_translations() {
    for mut shop in workshops::<D3>(GRAVITY) {
        let body = shop.weight(Vec3::ZERO, 2.0);
        let motor = Motor::speed(shop.local(vec3(3.0, 9.0, 4.0)));
        let joint = shop.mount(SixDof, body, Vec3::ZERO, |joint, shop| {
            joint.linear_axes([Free, Locked, Free]).linear_motor(motor).linear_friction(shop.newtons(5.0))
        });
        shop.run(30);
        assert_near!(shop.velocity(body), vec3(3.0, 0.0, 4.0), 0.01);
        shop.edit_joint(joint, |joint| joint.linear_motor = None).unwrap();
        shop.run(60);
        assert_near!(shop.velocity(body), vec3(1.5, 0.0, 2.0), 0.01);
    }
}
