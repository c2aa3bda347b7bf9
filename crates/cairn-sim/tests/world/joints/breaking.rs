//! Joints that give way.

use super::workshop::*;

in_2d_and_3d!(
    a_joint_breaks_just_past_its_force_or_torque,
    every_kind_breaks_once_with_an_event_and_lets_go,
    a_chain_parts_at_its_most_loaded_link,
);

fn breaks<D: Space>(shop: &mut Workshop<D>, steps: usize) -> Vec<JointBroken> {
    shop.trace(steps, |shop| shop.events().joints_broken().to_vec()).concat()
}

fn a_joint_breaks_just_past_its_force_or_torque<D: Space>() {
    for (by_force, share) in [(true, 0.98), (true, 1.02), (false, 0.98), (false, 1.02)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let beam = shop.beam();
            let weld = shop.mount(JointKind::Fixed, beam, Vec3::ZERO, |weld, _| weld);
            shop.run_until_asleep();
            let (force, torque) = (shop.newtons(share * 3.0 * GRAVITY), shop.newton_meters(share * 3.0 * GRAVITY));
            let limits = if by_force { (Some(force), None) } else { (None, Some(torque)) };
            shop.edit_joint(weld, |weld| (weld.break_force, weld.break_torque) = limits).unwrap();
            assert_eq!(breaks(&mut shop, 60).len(), usize::from(share < 1.0));
            assert_eq!(shop.position(beam).y < -4.0, share < 1.0);
        }
    }
}

fn every_kind_breaks_once_with_an_event_and_lets_go<D: Space>() {
    for kind in kinds::<D>() {
        for mut shop in workshops::<D>(0.0) {
            let (a, b) = (shop.ground, shop.wheel(2.0 * Vec3::X, 1.0));
            let joint = shop.any_joint(kind, a, b).break_force(shop.newtons(1.0)).break_torque(shop.newton_meters(1.0));
            let joint = shop.join(joint.user_data(77));
            assert_eq!(breaks(&mut shop, 60), []);
            shop.launch(b, vec3(5.0, -5.0, 0.0), 5.0 * Vec3::Z);
            let [event] = breaks(&mut shop, 30)[..] else { panic!("not one event") };
            assert_eq!((event.joint, event.body_a, event.body_b, event.user_data), (joint, a, b, 77));
            assert!(event.step > 60 && (event.force > shop.newtons(1.0) || event.torque > shop.newton_meters(1.0)));
            assert_eq!(shop.remove_joint(joint), Err(Error::Stale("joint")));

            shop.launch(b, Vec3::X, Vec3::Z);
            shop.run(30);
            assert_near!(shop.velocity(b) + shop.spin(b), Vec3::X + Vec3::Z, 1e-4);
        }
    }
}

fn a_chain_parts_at_its_most_loaded_link<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let mut above = shop.ground;
        let mut link = |i: u8| {
            let weight = shop.weight(-f32::from(i) * Vec3::Y, 1.0);
            shop.join(JointDef::distance(std::mem::replace(&mut above, weight), weight))
        };
        let links: Vec<_> = (1..=5).map(&mut link).collect();
        shop.run_until_asleep();
        let strength = shop.newtons(4.5 * GRAVITY);
        links.iter().for_each(|&link| shop.edit_joint(link, |link| link.break_force = Some(strength)).unwrap());
        assert_eq!(breaks(&mut shop, 60).iter().map(|event| event.joint).collect::<Vec<_>>(), links[..1]);
    }
}
