//! Revolute and spherical joints.

use crate::support::*;

in_2d_and_3d!(
    a_pendulum_has_its_period,
    a_slow_pendulum_never_sleeps,
    a_limit_holds_an_arm_up,
    limits_count_from_the_poses_at_creation,
    limits_may_be_wider_than_a_turn,
    a_fast_wheel_does_not_jump_the_gap_between_its_limits,
    a_swinging_chain_holds_together_and_gains_no_energy,
    a_joint_keeps_the_momentum_of_its_pair,
    jointed_bodies_collide_only_if_allowed,
    a_joint_ends_the_contact_of_its_bodies_until_it_is_removed,
    removing_a_body_removes_its_joints,
);

/// Pins the body to a point of the world, which is at `anchor` in its frame.
fn pin<D: Space>(scene: &mut Scene<D>, body: BodyId, anchor: Vec3) -> JointDef<D> {
    let pivot = BodyDef::fixed().at(D::place(scene.locate(body, anchor)));
    JointDef::revolute(scene.add(pivot), body).anchors(D::Vector::default(), D::lower_vector(anchor))
}

/// Releases a small ball on a 2 m arm at 10°. Returns its period, and its least amplitude in degrees.
fn swing<D: Space>(gravity: f32, steps: usize) -> (f32, f32) {
    let mut scene = Scene::<D>::new().with(|settings| settings.gravity = D::vector(0.0, -gravity, 0.0));
    let ball = scene.add(dynamic(Shape::ball(0.05), 0.0, 0.0).rotation(D::turn(10f32.to_radians())));
    let hinge = pin(&mut scene, ball, 2.0 * Vec3::Y);
    scene.add_joint(hinge).unwrap();

    let (mut crossings, mut amplitudes) = (Vec::new(), Vec::new());
    let (mut last, mut amplitude) = (10.0, 10f32);
    scene.watch(steps, |scene| {
        assert!(!scene[ball].is_sleeping(), "asleep at step {}", scene.step_count());
        let angle = scene.angle(ball).to_degrees();
        if (angle < 0.0) != (last < 0.0) {
            crossings.push((scene.step_count() as f32 - angle / (angle - last)) * STEP);
            amplitudes.push(std::mem::take(&mut amplitude));
        }
        (last, amplitude) = (angle, amplitude.max(angle.abs()));
    });
    let swings = crossings.len() - 1;
    (2.0 * (crossings[swings] - crossings[0]) / swings as f32, amplitudes.into_iter().fold(10.0, f32::min))
}

fn a_pendulum_has_its_period<D: Space>() {
    let (period, amplitude) = swing::<D>(GRAVITY, 600);
    let expected = TAU * (2.0 / GRAVITY).sqrt() * (1.0 + 10f32.to_radians().powi(2) / 16.0);
    assert_near!(period, expected, 0.005 * expected);
    assert!(amplitude > 9.0, "a swing reached only {amplitude}°");
}

fn a_slow_pendulum_never_sleeps<D: Space>() {
    let (period, amplitude) = swing::<D>(0.1 * GRAVITY, 1800);
    assert_near!(period, 9.0, 0.1);
    assert!(amplitude > 9.0, "a swing reached only {amplitude}°");
}

/// The angle at which an arm comes to rest, from a start at `angle`, when it points to one `side` of its hinge.
fn resting_angle<D: Space>(angle: f32, side: f32, low: f32, high: f32) -> f32 {
    let mut scene = Scene::<D>::new();
    let arm = scene.add(dynamic(D::block(2.0, 0.2, 0.2), 0.0, 0.0).rotation(D::turn(angle)));
    let hinge = pin(&mut scene, arm, -side * Vec3::X);
    scene.add_joint(hinge.limits(low, high)).unwrap();
    scene.run_until_asleep();
    scene.angle(arm)
}

fn a_limit_holds_an_arm_up<D: Space>() {
    assert_near!(resting_angle::<D>(0.0, 1.0, -0.5, 0.25), -0.5, 0.01);
    assert_near!(resting_angle::<D>(0.0, -1.0, -0.5, 0.25), 0.25, 0.01);
    assert_near!(resting_angle::<D>(0.0, 1.0, 0.0, 0.0), 0.0, 0.01);
}

fn limits_count_from_the_poses_at_creation<D: Space>() {
    assert_near!(resting_angle::<D>(0.8, 1.0, -0.5, 0.25), 0.3, 0.01);
}

/// How many degrees a spinning wheel gets before a limit stops it.
fn furthest_turn<D: Space>(limit_degrees: f32, rate: f32) -> f32 {
    let mut scene = Scene::<D>::weightless();
    let wheel = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).angular_velocity(D::spin(rate)));
    let hinge = pin(&mut scene, wheel, Vec3::ZERO);
    scene.add_joint(hinge.limits(-limit_degrees.to_radians(), limit_degrees.to_radians())).unwrap();
    let (mut total, mut furthest) = (0.0, 0f32);
    scene.watch(120, |scene| {
        total += (scene.angle(wheel) - total + PI).rem_euclid(TAU) - PI;
        furthest = furthest.max(total.abs());
    });
    furthest.to_degrees()
}

fn limits_may_be_wider_than_a_turn<D: Space>() {
    for rate in [10.0, -10.0] {
        assert_near!(furthest_turn::<D>(270.0, rate), 270.0, 2.0);
    }
}

fn a_fast_wheel_does_not_jump_the_gap_between_its_limits<D: Space>() {
    for rate in [30.0, -30.0] {
        assert_near!(furthest_turn::<D>(178.0, rate), 178.0, 3.0);
    }
}

fn a_swinging_chain_holds_together_and_gains_no_energy<D: Space>() {
    let mut scene = Scene::<D>::new();
    let end = 0.125 * Vec3::X;
    let mut bodies = vec![scene.add(BodyDef::fixed().at(D::place(-end)))];
    for i in 0..20 {
        let link = scene.add(dynamic(D::block(0.25, 0.1, 0.1), 0.125 + 0.25 * i as f32, 0.0).mass(1.0));
        let hinge = JointDef::revolute(bodies[i], link).anchors(D::lower_vector(end), D::lower_vector(-end));
        scene.add_joint(hinge).unwrap();
        bodies.push(link);
    }
    let mut lowest = 0f32;
    scene.watch(600, |scene| {
        let gap = |pair: &[BodyId]| scene.locate(pair[0], end).distance(scene.locate(pair[1], -end));
        let stretch: f32 = bodies.windows(2).map(gap).sum();
        assert!(stretch < 0.04 * 5.0, "{stretch} m longer at step {}", scene.step_count());

        let inertia = (0.25 * 0.25 + 0.1 * 0.1) / 12.0;
        let kinetic = |link| 0.5 * (scene.velocity(link).length_squared() + inertia * scene.spin(link).z.powi(2));
        let energy: f32 = bodies.iter().map(|&link| kinetic(link) + GRAVITY * scene.position(link).y).sum();
        // Falling to the vertical frees 490 J.
        assert!(energy < 5.0, "{energy} J gained at step {}", scene.step_count());
        lowest = lowest.min(scene.position(bodies[20]).y);
    });
    assert!(lowest < -4.5, "the tip fell only to {lowest}");
}

fn a_joint_keeps_the_momentum_of_its_pair<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let a = scene.add(dynamic(D::cube(1.0), -1.0, 0.0).mass(1.0));
    let b = scene.add(dynamic(D::cube(1.0), 1.0, 0.0).mass(3.0));
    scene.add_joint(JointDef::revolute(a, b).anchors(D::vector(1.0, 0.0, 0.0), D::vector(-1.0, 0.0, 0.0))).unwrap();
    let impulse = D::flatten(vec3(1.0, 4.0, 2.0));
    scene.apply_impulse(a, D::lower_vector(impulse)).unwrap();
    scene.run(300);
    assert_near!(scene.velocity(a) + 3.0 * scene.velocity(b), impulse, 0.001 * impulse.length());
    assert_near!(scene.locate(a, Vec3::X), scene.locate(b, -Vec3::X), 0.005);
}

/// A ball over a static box, and a hinge on which it would swing down through that box.
fn hammer_and_anvil<D: Space>() -> (Scene<D>, BodyId, JointDef<D>) {
    let mut scene = Scene::<D>::new();
    let anvil = scene.add(fixed(D::cube(1.0), 0.0, -0.5));
    let hammer = scene.add(dynamic(Shape::ball(0.25), 0.0, 0.25));
    (scene, hammer, JointDef::revolute(anvil, hammer).anchors(D::vector(-3.0, 0.75, 0.0), D::vector(-3.0, 0.0, 0.0)))
}

fn jointed_bodies_collide_only_if_allowed<D: Space>() {
    for allowed in [false, true] {
        let (mut scene, hammer, hinge) = hammer_and_anvil::<D>();
        scene.add_joint(if allowed { hinge.collide_connected(true) } else { hinge }).unwrap();
        scene.run(40);
        assert_eq!(scene.position(hammer).y > 0.24, allowed);
        assert_eq!(scene.log.len(), usize::from(allowed));
    }
}

fn a_joint_ends_the_contact_of_its_bodies_until_it_is_removed<D: Space>() {
    let (mut scene, hammer, hinge) = hammer_and_anvil::<D>();
    scene.run_until_asleep();
    let joint = scene.add_joint(hinge).unwrap();
    scene.run(5);
    assert!(scene.position(hammer).y < 0.23);
    assert_eq!(scene.phases(), [Phase::Enter, Phase::Exit]);

    scene.remove_joint(joint).unwrap();
    scene.run(60);
    assert_near!(scene.position(hammer).y, 0.25, 0.005);
    assert_eq!(scene.phases(), [Phase::Enter, Phase::Exit, Phase::Enter]);
}

fn removing_a_body_removes_its_joints<D: Space>() {
    let mut scene = Scene::<D>::new();
    let bodies = [(); 4].map(|()| scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0)));
    let joints = [0, 1, 2].map(|i| scene.add_joint(JointDef::revolute(bodies[i], bodies[i + 1])).unwrap());
    scene.remove_body(bodies[1]).unwrap();
    assert_eq!(joints.map(|joint| scene.joint(joint).is_some()), [false, false, true]);
    let listed: Vec<_> = scene.joints().map(|(id, def)| (id, def.body_a, def.body_b)).collect();
    assert_eq!(listed, [(joints[2], bodies[2], bodies[3])]);
}

#[test]
fn a_hinge_frees_only_its_axis_which_is_local_to_the_first_body() {
    let mut scene = Scene::<D3>::weightless();
    let turn = Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.4);
    let frame = scene.add(BodyDef::fixed().rotation(turn));
    let spin = vec3(3.0, 2.0, 1.0);
    let wheel = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).angular_velocity(spin));
    scene.add_joint(JointDef::revolute(frame, wheel).axis(vec3(2.0, 2.0, 0.0))).unwrap();
    scene.run(120);
    let axis = turn * vec3(1.0, 1.0, 0.0).normalize();
    assert_near!(scene.spin(wheel), spin.project_onto(axis), 0.02);
    assert_near!(scene[wheel].quaternion() * axis, axis, 0.005);
}

#[test]
fn a_door_does_not_sag_and_stops_at_its_limit() {
    let mut scene = Scene::<D3>::new();
    let frame = scene.add(BodyDef::fixed());
    let door =
        scene.add(dynamic(D3::block(1.0, 2.0, 0.1), 0.5, 0.0).velocity(-Vec3::Z).angular_velocity(2.0 * Vec3::Y));
    let hinge = JointDef::revolute(frame, door).anchors(Vec3::ZERO, -0.5 * Vec3::X).axis(Vec3::Y);
    scene.add_joint(hinge.limits(-0.1, FRAC_PI_2)).unwrap();
    let mut furthest = 0f32;
    scene.watch(120, |scene| {
        assert!(scene.tilt(door) < 0.5, "tilted by {}°", scene.tilt(door));
        let position = scene.position(door);
        furthest = furthest.max(f32::atan2(-position.z, position.x).to_degrees());
    });
    assert_near!(furthest, 90.0, 2.0);
}

#[test]
fn a_spherical_joint_lets_a_conical_pendulum_circle() {
    let mut scene = Scene::<D3>::new();
    let (sin, cos) = 30f32.to_radians().sin_cos();
    let (start, rate) = (vec3(2.0 * sin, -2.0 * cos, 0.0), (GRAVITY / (2.0 * cos)).sqrt());
    let pivot = scene.add(BodyDef::fixed());
    let def = dynamic(Shape::ball(0.1), start.x, start.y).angular_velocity(rate * Vec3::Y);
    let ball = scene.add(def.velocity(rate * Vec3::Y.cross(start)));
    scene.add_joint(JointDef::<D3>::spherical(pivot, ball).anchors(Vec3::ZERO, -start)).unwrap();
    scene.watch(160, |scene| {
        let expected = Quat::from_rotation_y(rate * STEP * scene.step_count() as f32) * start;
        assert_near!(scene.position(ball), expected, 0.05);
        assert_near!(scene.locate(ball, -start), Vec3::ZERO, 0.005);
    });
}

#[test]
fn a_spherical_joint_frees_every_rotation() {
    let mut scene = Scene::<D3>::new();
    let pivot = scene.add(BodyDef::fixed());
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).angular_velocity(vec3(3.0, -2.0, 1.0)));
    scene.add_joint(JointDef::<D3>::spherical(pivot, ball)).unwrap();
    scene.run(120);
    assert_near!(scene.spin(ball), vec3(3.0, -2.0, 1.0), 1e-3);
    assert_near!(scene.position(ball), Vec3::ZERO, 0.005);
}
