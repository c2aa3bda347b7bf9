//! What holds for every kind of joint.

use super::workshop::*;

in_2d_and_3d!(
    a_free_pair_keeps_its_momentum_and_gains_no_energy,
    the_reported_force_is_what_the_second_body_felt,
    a_heap_with_every_kind_has_one_hash_on_all_threads_and_instruction_sets,
);

fn tumbling_pair<D: Space>(shop: &mut Workshop<D>, kind: JointKind, rng: &mut Rng) -> ([BodyId; 2], JointId) {
    let bodies = [(0.0, 1.0), (1.5, 4.0)].map(|(x, mass)| shop.block(vec3(0.8, 0.5, 0.6), x * Vec3::X, mass));
    let joint = shop.any_joint(kind, bodies[0], bodies[1]).collide_connected(false);
    bodies
        .into_iter()
        .for_each(|body| shop.launch(body, 2.0 * any_vector(rng), D::lift_spin(D::lower_spin(3.0 * any_vector(rng)))));
    (bodies, shop.join(joint))
}

fn a_free_pair_keeps_its_momentum_and_gains_no_energy<D: Space>() {
    let mut rng = Rng::with_seed(5);
    for kind in kinds::<D>() {
        for mut shop in workshops::<D>(0.0) {
            let (bodies, _) = tumbling_pair(&mut shop, kind, &mut rng);
            let totals = |shop: &Workshop<D>| {
                let momentum = |body| shop.mass(body) * shop.velocity(body);
                let angular = |body| shop.spin_momentum(body) + shop.position(body).cross(momentum(body));
                let energy = |body| shop.kinetic_energy(body);
                (
                    bodies.map(momentum).iter().sum::<Vec3>(),
                    bodies.map(angular).iter().sum::<Vec3>(),
                    bodies.map(energy).iter().sum::<f32>(),
                )
            };
            let (momentum, angular, energy) = totals(&shop);
            assert!(shop.peak(180, |shop| totals(shop).2) < 1.01 * energy);
            // These push against the world, or against what holds their axles.
            if !matches!(kind, JointKind::Mouse | JointKind::Pulley | JointKind::Gear) {
                assert_near!(totals(&shop).0, momentum, 0.005);
                assert_near!(totals(&shop).1, angular, 0.03 * angular.length() + 0.05);
            }
        }
    }
}

fn the_reported_force_is_what_the_second_body_felt<D: Space>() {
    let mut rng = Rng::with_seed(6);
    for kind in kinds::<D>() {
        for mut shop in workshops::<D>(0.0) {
            let ([_, body], joint) = tumbling_pair(&mut shop, kind, &mut rng);
            let mut before = shop.velocity(body);
            shop.trace(25, |shop| {
                let felt = 4.0 * (shop.velocity(body) - std::mem::replace(&mut before, shop.velocity(body))) / STEP;
                assert_near!(shop.read(joint).force, felt, 0.01 + 0.001 * felt.length());
            });
        }
    }
}

/// Chains of mixed joints, some driven, sprung or weak, that fall in a heap large enough for threads to share.
fn heap<D: Space>() -> World<D> {
    let (mut rng, mut shop) = (Rng::with_seed(7), workshops::<D>(GRAVITY).next().unwrap());
    let (all, rows) = (kinds::<D>().collect::<Vec<_>>(), if D::DIMENSIONS == 2 { 1 } else { 5 });
    shop.add(fixed(D::floor(), 0.0, 0.0));
    let mut before = None;
    for i in 0..1200 {
        let place = vec3(0.7 * (i % 40) as f32, 0.4 + 0.45 * (i / 40 / rows) as f32, 0.42 * (i / 40 % rows) as f32);
        let body = shop.block(vec3(0.6, 0.4, 0.4), place, 1.0 + rng.f32());
        shop.launch(body, any_vector(&mut rng), any_vector(&mut rng));
        let Some(other) = before.replace(body).filter(|_| i % 40 != 0) else { continue };
        let joint = shop.any_joint(all[rng.usize(..all.len())], other, body);
        let joint = shop.join(joint);
        let extras: [fn(&mut JointDef<D>); 8] = [
            |joint| joint.motor = Some(Motor::speed(2.0).max_force(20.0)),
            |joint| joint.motor = Some(Motor::position(0.3)),
            |joint| joint.angular_motor = Some(Motor::speed(D::spin(1.0)).max_force(5.0)),
            |joint| joint.limits = Some([-0.2, 0.8]),
            |joint| joint.limit_spring = Some(Spring::default()),
            |joint| joint.spring = Some(Spring::default()),
            |joint| joint.friction = 0.5,
            |joint| joint.break_force = Some(100.0),
        ];
        // A kind refuses those that it has no use for.
        extras.into_iter().filter(|_| rng.u8(..4) == 0).for_each(|extra| _ = shop.edit_joint(joint, extra));
    }
    World::clone(&shop)
}

fn a_heap_with_every_kind_has_one_hash_on_all_threads_and_instruction_sets<D: Space>() {
    let start = heap::<D>();
    let play = |executor: &Executor| {
        let (mut world, mut broken) = (start.clone(), Vec::new());
        for _ in 0..30 {
            world.step_with(executor);
            broken.extend_from_slice(world.events().joints_broken());
        }
        world.validate().unwrap();
        (world.state_hash(), broken)
    };
    let expected = play(&Executor::single());
    assert!(!expected.1.is_empty());
    for (simd, threads) in Simd::available().flat_map(|simd| [(simd, 1), (simd, 3)]) {
        assert!(
            play(&Executor::new(threads).unwrap().with_simd(simd)) == expected,
            "on {threads} threads with {simd:?}"
        );
    }
}
