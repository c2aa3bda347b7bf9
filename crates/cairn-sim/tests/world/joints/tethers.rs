//! Distance, mouse and pulley joints.

use super::workshop::*;

in_2d_and_3d!(
    a_rod_keeps_its_length_and_reports_its_tension,
    a_rod_pushes_and_a_rope_goes_slack,
    a_range_leaves_the_length_free_within_it,
    a_spring_has_its_frequency_and_a_rope_can_stretch,
    a_winch_hauls_at_its_speed,
    a_spring_of_no_length_pulls_its_anchors_together,
    a_mouse_follows_its_target_and_spares_its_holder,
    a_mouse_keeps_within_its_force,
    a_pulley_accelerates_as_an_atwood_machine,
    a_pulley_goes_slack_but_never_gets_longer,
);

/// A weight of 2 kg at a place, on a distance joint from the origin.
fn tether<D: Space>(
    shop: &mut Workshop<D>,
    place: Vec3,
    finish: impl FnOnce(JointDef<D>, f32) -> JointDef<D>,
) -> (BodyId, JointId) {
    let weight = shop.weight(place, 2.0);
    let joint = finish(JointDef::distance(shop.ground, weight), shop.meter);
    (weight, shop.join(joint))
}

fn a_rod_keeps_its_length_and_reports_its_tension<D: Space>() {
    for length in [0.3, 3.0, 30.0] {
        for mut shop in workshops::<D>(GRAVITY) {
            let (_, rod) = tether(&mut shop, length * Vec3::X, |rod, _| rod);
            let readings = shop.trace(240, |shop| shop.read(rod));
            readings.iter().for_each(|reading| assert_near!(reading.position, length, 0.002));
            assert_near!(readings.iter().map(|reading| reading.force.y).fold(0.0, f32::max), 6.0 * GRAVITY, 2.0);
        }
    }
}

fn a_rod_pushes_and_a_rope_goes_slack<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let (held, _) = tether(&mut shop, 2.0 * Vec3::X, |rod, _| rod);
        let (loose, rope) = tether(&mut shop, 3.0 * Vec3::Y, |rope, _| JointDef { rope: true, ..rope });
        shop.launch(held, -Vec3::X, Vec3::ZERO);
        shop.launch(loose, -4.0 * Vec3::Y, Vec3::ZERO);
        shop.run(60);
        assert_near!(shop.position(held), 2.0 * Vec3::X, 0.002);
        assert_near!(shop.position(loose), -Vec3::Y, 0.002);
        assert_eq!(shop.read(rope).force, Vec3::ZERO);
        assert_near!(shop.peak(60, |shop| shop.read(rope).position), 3.0, 0.003);
    }
}

fn a_range_leaves_the_length_free_within_it<D: Space>() {
    for (speed, end) in [(20.0, 3.0), (-20.0, 1.0), (0.5, 2.5)] {
        for mut shop in workshops::<D>(0.0) {
            let (weight, _) = tether(&mut shop, 2.0 * Vec3::X, |range, meter| range.limits(meter, 3.0 * meter));
            shop.launch(weight, speed * Vec3::X, Vec3::ZERO);
            shop.run(60);
            assert_near!(shop.position(weight), end * Vec3::X, 0.005);
        }
    }
}

fn a_spring_has_its_frequency_and_a_rope_can_stretch<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (_, spring) = tether(&mut shop, -Vec3::Y, |joint, _| joint.spring(Spring::new(2.0, 0.0)));
        let (_, bungee) = tether(&mut shop, -3.0 * Vec3::Y, |joint, _| {
            JointDef { rope: true, ..joint }.limit_spring(Spring::new(1.0, 1.0))
        });
        assert_near!(shop.period(150, |shop| shop.read(spring).position - 1.0 - sag(2.0)), 0.5, 0.005);
        assert_near!(shop.read(bungee).position, 3.0 + sag(1.0), 0.003);
    }
}

fn a_winch_hauls_at_its_speed<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (weight, _) = tether(&mut shop, -5.0 * Vec3::Y, |winch, meter| {
            winch.motor(Motor::speed(-meter)).limits(meter, 9.0 * meter)
        });
        for height in [-2.0, -1.0] {
            shop.run(180);
            assert_near!(shop.position(weight), height * Vec3::Y, 0.01);
        }
    }
}

fn a_spring_of_no_length_pulls_its_anchors_together<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let (weight, _) = tether(&mut shop, Vec3::X, |joint, _| joint.length(0.0).spring(Spring::new(2.0, 0.5)));
        shop.run(480);
        assert!(shop[weight].is_sleeping());
        assert_near!(shop.position(weight), Vec3::ZERO, 0.002);
    }
}

fn a_mouse_follows_its_target_and_spares_its_holder<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let holder = shop.describe(Vec3::ONE, 9.0 * Vec3::X, 1.0).gravity_scale(0.0);
        let (holder, beam) = (shop.add(holder), shop.beam());
        shop.damp(beam);
        let mouse = JointDef::mouse(holder, beam, shop.point(Vec3::ZERO));
        let mouse = shop.join(mouse);
        for target in [Vec3::ZERO, D::flatten(vec3(-3.0, 2.0, 1.0))] {
            let point = shop.point(target);
            shop.set_joint_target(mouse, point).unwrap();
            shop.run(420);
            assert_near!(shop.position(beam), target - (1.0 + sag(5.0)) * Vec3::Y, 0.02);
            assert!(shop[beam].is_sleeping());
        }
        assert_near!(shop.position(holder), 9.0 * Vec3::X, 1e-4);
    }
}

fn a_mouse_keeps_within_its_force<D: Space>() {
    for mut shop in workshops::<D>(0.0) {
        let (weight, target) = (shop.weight(Vec3::ZERO, 2.0), shop.point(vec3(30.0, 40.0, 0.0)));
        let mouse = JointDef::mouse(shop.ground, weight, shop.point(Vec3::ZERO)).max_force(shop.newtons(10.0));
        let mouse = shop.join(mouse);
        shop.set_joint_target(mouse, target).unwrap();
        shop.run(60);
        assert_near!(shop.velocity(weight), vec3(3.0, 4.0, 0.0), 0.01);
    }
}

fn hoist<D: Space>(shop: &mut Workshop<D>, masses: [f32; 2], ratio: f32) -> ([BodyId; 2], JointId) {
    let [a, b] = [0, 1].map(|side| shop.weight(2.0 * side as f32 * Vec3::X, masses[side]));
    let pulley = JointDef::pulley(a, b, shop.point(20.0 * Vec3::Y), shop.point(vec3(2.0, 20.0, 0.0)));
    ([a, b], shop.join(pulley.ratio(ratio)))
}

fn a_pulley_accelerates_as_an_atwood_machine<D: Space>() {
    for (masses, ratio) in [([3.0, 1.0], 1.0f32), ([1.0, 2.0], 2.0), ([1.0, 100.0], 3.0), ([5.0, 1.0], 0.5)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let ([a, b], pulley) = hoist(&mut shop, masses, ratio);
            let tension = GRAVITY * (1.0 + ratio) / (1.0 / masses[0] + ratio * ratio / masses[1]);
            shop.run(30);
            assert_near!(shop.velocity(a).y, 0.5 * (tension / masses[0] - GRAVITY), 0.02);
            assert_near!(shop.position(a).y + ratio * shop.position(b).y, 0.0, 0.005);
            assert_near!(shop.read(pulley).force, ratio * tension * Vec3::Y, 0.01 * tension);
        }
    }
}

fn a_pulley_goes_slack_but_never_gets_longer<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (weights, pulley) = hoist(&mut shop, [1.0, 1.0], 1.0);
        weights.into_iter().for_each(|weight| shop.launch(weight, vec3(2.0, 5.0, 1.0), Vec3::ZERO));
        shop.run(30);
        assert!(shop.read(pulley).position < 38.0);
        assert_near!(shop.peak(300, |shop| shop.read(pulley).position), 40.0, 0.005);
    }
}
