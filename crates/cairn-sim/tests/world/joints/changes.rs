//! Joints that come, change and go, and what that wakes.

use super::workshop::*;

in_2d_and_3d!(
    every_change_of_a_joint_wakes_its_bodies_and_no_change_does_not,
    limits_and_motors_change_while_a_joint_runs,
    a_creeping_kinematic_body_wakes_and_carries_what_hangs_or_rests_on_it,
    a_slow_swing_is_not_rest,
    a_teleported_support_drags_its_sleeper_along,
    a_joint_rests_while_its_body_is_disabled_and_outlives_a_change_of_type_or_mass,
    a_saved_definition_builds_the_same_joint_from_other_poses,
    a_ragdoll_comes_apart_in_any_order,
);

fn every_change_of_a_joint_wakes_its_bodies_and_no_change_does_not<D: Space>() {
    for kind in kinds::<D>() {
        let mut shop = workshops::<D>(0.0).next().unwrap();
        let [a, b] = [0.0, 2.0].map(|x| shop.weight(x * Vec3::X, 1.0));
        let wakes = |shop: &mut Workshop<D>| {
            assert!(!shop[a].is_sleeping() && !shop[b].is_sleeping());
            shop.run_until_asleep();
        };
        wakes(&mut shop);
        let def = shop.any_joint(kind, a, b);
        let joint = shop.join(def);
        wakes(&mut shop);
        shop.edit_joint(joint, |_| {}).unwrap();
        assert_eq!(shop.awake_count(), 0);
        shop.edit_joint(joint, |joint| joint.break_force = Some(1e6)).unwrap();
        wakes(&mut shop);
        shop.apply_impulse(a, D::vector(1e-4, 0.0, 0.0)).unwrap();
        wakes(&mut shop);
        shop.remove_joint(joint).unwrap();
        wakes(&mut shop);
    }
}

fn limits_and_motors_change_while_a_joint_runs<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let beam = shop.beam();
        shop.damp(beam);
        let hinge = shop.mount(JointKind::Revolute, beam, Vec3::ZERO, |hinge, _| hinge);
        for (limits, motor, angle) in [
            (Some([-0.3, 0.0]), None, -0.3),
            (Some([-0.9, 0.0]), None, -0.9),
            (Some([0.2, 7.0]), None, 0.2),
            (Some([0.2, 7.0]), Some(Motor::speed(3.0)), 7.0),
            (Some([6.0, 7.0]), None, 6.0),
            (None, None, TAU - FRAC_PI_2),
        ] {
            shop.edit_joint(hinge, |hinge| (hinge.limits, hinge.motor) = (limits, motor)).unwrap();
            shop.run(420);
            assert_near!(shop.position(beam), Quat::from_rotation_z(angle) * Vec3::X, 0.02, "within {limits:?}");
            assert!(shop[beam].is_sleeping());
        }
    }
}

fn a_creeping_kinematic_body_wakes_and_carries_what_hangs_or_rests_on_it<D: Space>() {
    for (kind, speed) in [(JointKind::Distance, 0.01), (JointKind::Revolute, 0.01), (JointKind::Fixed, 0.001)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let [crane, lift] = [0.0, 5.0].map(|x| {
                let def = shop.describe(Vec3::ONE, x * Vec3::X, 1.0).body_type(BodyType::Kinematic);
                shop.add(def)
            });
            let bodies = [crane, lift, shop.weight(-Vec3::Y, 1.0), shop.weight(vec3(5.0, 0.6, 0.0), 1.0)];
            shop.join(JointDef::new(kind, crane, bodies[2]));
            shop.run_until_asleep();
            let start = bodies.map(|body| shop.position(body));
            [crane, lift].into_iter().for_each(|body| shop.launch(body, speed * Vec3::Y, Vec3::ZERO));
            shop.run(600);
            for (body, start) in bodies.into_iter().zip(start) {
                assert_near!(shop.position(body) - start, 10.0 * speed * Vec3::Y, 0.5 * speed);
            }
        }
    }
}

fn a_slow_swing_is_not_rest<D: Space>() {
    for (gravity, length, degrees) in
        [(0.981, 2.0f32, 10f32), (0.981, 2.0, 3.0), (0.2, 0.5, 10.0), (GRAVITY, 20.0, 0.5)]
    {
        for (kind, mut shop) in
            [JointKind::Revolute, JointKind::Distance, JointKind::Revolute].into_iter().zip(workshops::<D>(gravity))
        {
            let bob =
                shop.block(Vec3::splat(0.02), Quat::from_rotation_z(degrees.to_radians()) * (-length * Vec3::Y), 1.0);
            let joint = JointDef::new(kind, shop.ground, bob);
            shop.join(joint);
            let period = shop.period(1800, |shop| {
                assert!(!shop[bob].is_sleeping(), "asleep under {gravity} from {degrees}°");
                shop.position(bob).x
            });
            assert_near!(period, TAU * (length / gravity).sqrt(), 0.1);
            assert!(shop.peak(600, |shop| (shop.position(bob).x / length).asin().to_degrees()) > 0.9 * degrees);
        }
    }
}

fn a_teleported_support_drags_its_sleeper_along<D: Space>() {
    for kind in [JointKind::Fixed, JointKind::Revolute, JointKind::Distance] {
        for mut shop in workshops::<D>(GRAVITY) {
            let (ground, weight, raised) = (shop.ground, shop.weight(-Vec3::Y, 1.0), shop.point(3.0 * Vec3::Y));
            shop.damp(weight);
            shop.join(JointDef::new(kind, ground, weight));
            shop.run_until_asleep();
            shop.set_position(ground, raised).unwrap();
            assert!(shop.peak(120, |shop| shop.position(weight).y) < 2.3, "{kind:?} flings it");
            assert_near!(shop.position(weight), 2.0 * Vec3::Y, 0.01);
        }
    }
}

fn a_joint_rests_while_its_body_is_disabled_and_outlives_a_change_of_type_or_mass<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (ground, beam, heavy) = (shop.ground, shop.beam(), 30.0 * shop.kilogram);
        let weld = shop.mount(JointKind::Fixed, beam, Vec3::ZERO, |weld, _| weld);
        shop.set_enabled(ground, false).unwrap();
        shop.run(20);
        assert!(shop.position(beam).y < -0.5);
        shop.set_enabled(ground, true).unwrap();
        for (body, body_type) in [
            (ground, BodyType::Kinematic),
            (beam, BodyType::Static),
            (beam, BodyType::Dynamic),
            (ground, BodyType::Static),
        ] {
            shop.set_body_type(body, body_type).unwrap();
            shop.run(60);
            assert_near!(shop.position(beam), Vec3::X, 0.005);
        }
        let center = shop.local(0.5 * Vec3::X);
        shop.edit_body(beam, |beam| (beam.mass, beam.center_of_mass) = (heavy, Some(center))).unwrap();
        shop.run_until_asleep();
        assert_near!(shop.position(beam), Vec3::X, 0.005);
        assert_near!(shop.read(weld).torque, 45.0 * GRAVITY * Vec3::Z, 1.0);
    }
}

fn a_saved_definition_builds_the_same_joint_from_other_poses<D: Space>() {
    for kind in kinds::<D>() {
        for mut shop in workshops::<D>(GRAVITY) {
            let (ground, weight) = (shop.ground, shop.weight(2.0 * Vec3::X, 1.0));
            let def = shop.any_joint(kind, ground, weight);
            let first = shop.join(def);
            let saved = shop.joint(first).unwrap().clone();
            shop.run(20);
            shop.remove_joint(first).unwrap();
            let second = shop.join(saved.clone());
            assert_eq!(shop.joint(second), Some(&saved));
        }
    }
}

/// Ten limbs in a tree, over a floor.
fn ragdoll<D: Space>(scene: &mut Scene<D>, rng: &mut Rng) -> (Vec<BodyId>, Vec<JointId>) {
    let limb = |i: u8| dynamic(D::block(0.4, 0.2, 0.2), 0.45 * f32::from(i % 5), 0.11 + 0.22 * f32::from(i / 5));
    let bodies: Vec<_> = (0..10).map(|i| scene.add(limb(i).shape(Shape::ball(0.08)))).collect();
    let join = |i: usize| {
        let (a, b) = (bodies[if i < 5 { i - 1 } else { i - 5 }], bodies[i]);
        let joint = match rng.u8(..4) {
            0 => JointDef::fixed(a, b),
            1 if D::DIMENSIONS == 3 => JointDef::cone(a, b, 0.3).friction(0.01),
            2 => JointDef::revolute(a, b).limits(-0.3, 0.3).break_force(1e4),
            _ => JointDef::revolute(a, b),
        };
        let pivot = D::place(scene.position(a).midpoint(scene.position(b)));
        scene.add_joint(joint.at(pivot)).unwrap()
    };
    let joints = (1..10).map(join).collect();
    (bodies, joints)
}

fn a_ragdoll_comes_apart_in_any_order<D: Space>() {
    let (mut scene, mut earlier) = (Scene::<D>::with_floor(), (Vec::new(), Vec::new()));
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (bodies, joints) = ragdoll(&mut scene, &mut rng);
        if seed % 2 == 0 {
            scene.run_until_asleep()
        } else {
            scene.run(rng.usize(..4))
        }
        // The new parts have taken the places of the last ones.
        assert!(earlier.0.iter().all(|&body| scene.remove_body(body) == Err(Error::Stale("body"))));
        assert!(
            earlier.1.iter().all(|&joint| scene.remove_joint(joint).is_err() && scene.joint_state(joint).is_none())
        );

        let mut order: Vec<usize> = (0..39).collect();
        rng.shuffle(&mut order);
        for part in order {
            let (body, joint) = (bodies[part % 10], joints[part % 10 % 9]);
            match part / 10 {
                0 => scene.remove_body(body).unwrap(),
                1 | 2 => assert_eq!(scene.body(body).is_some(), scene.remove_shape(body, 0).is_ok()),
                _ => assert_eq!(scene.joint(joint).is_some(), scene.remove_joint(joint).is_ok()),
            }
            scene.run(if seed % 4 < 2 { rng.usize(..3) } else { 0 });
        }
        scene.run(1);
        assert_eq!(
            (scene.body_count(), scene.joints().count(), scene.awake_count(), scene.stats().pairs),
            (1, 0, 0, 0)
        );
        let enters = scene.log.iter().filter(|event| event.phase == Phase::Enter).count();
        assert_eq!(2 * enters, std::mem::take(&mut scene.log).len());
        earlier = (bodies, joints);
    }
}
