//! Forces, torques, impulses and locks.

use crate::support::*;
use cairn_sim::glam::Mat3;

in_2d_and_3d!(
    forces_add_up_and_act_for_one_step,
    a_torque_turns_a_body_by_its_inertia,
    a_push_at_a_point_also_turns,
    only_an_enabled_dynamic_body_is_pushed,
    a_force_does_not_reach_the_next_owner_of_a_place,
    every_push_wakes_unless_it_is_told_not_to,
    a_force_slides_a_box_once_it_beats_friction,
    any_mass_takes_any_push,
    mass_centre_and_inertia_can_be_overridden,
    a_locked_axis_holds_against_everything,
    a_body_locked_along_one_axis_slides_along_the_other,
    locks_can_change_at_run_time,
);

fn pushes<D: Space>(point: D::Point) -> [Push<D>; 6] {
    let (along, about) = (D::vector(3.0, 0.0, 0.0), D::spin(3.0));
    let [force, impulse] = [Push::force(along), Push::impulse(along)];
    [force, force.at(point), Push::torque(about), impulse, impulse.at(point), Push::angular_impulse(about)]
}

fn forces_add_up_and_act_for_one_step<D: Space>() {
    for (step, substeps) in [(STEP, 0), (0.005, 0), (STEP, 32)] {
        let mut scene = Scene::<D>::weightless().with(|settings| settings.fixed_timestep = step);
        let [other, body] = [9.0, 0.0].map(|x| scene.add(dynamic(D::cube(1.0), x, 0.0).mass(2.0).substeps(substeps)));
        for force in [vec3(100.0, 0.0, 0.0), vec3(-100.0, 0.0, 0.0), vec3(40.0, 0.0, 0.0), vec3(20.0, 80.0, 0.0)] {
            scene.apply_force(body, D::lower_vector(force)).unwrap();
        }
        assert_eq!(scene.velocity(body), Vec3::ZERO);
        scene.watch(5, |scene| assert_near!(scene.velocity(body), vec3(30.0, 40.0, 0.0) * step, 1e-5));
        assert_eq!(scene.velocity(other), Vec3::ZERO);
    }
}

fn a_torque_turns_a_body_by_its_inertia<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    // The inertia about Z is 12 (1² + 2²) / 12.
    let body = scene.add(dynamic(D::block(1.0, 2.0, 3.0), 0.0, 0.0).mass(12.0).rotation(D::turn(0.7)));
    assert_near!(D::lift_inertia(scene[body].inertia()).z_axis.z, 5.0, 1e-5);
    scene.apply_torque(body, D::spin(600.0)).unwrap();
    scene.watch(3, |scene| assert_near!(scene.spin(body), 2.0 * Vec3::Z, 1e-4));
    scene.apply_angular_impulse(body, D::spin(-15.0)).unwrap();
    assert_near!(scene.spin(body), -Vec3::Z, 1e-4);
    assert_eq!(scene.velocity(body), Vec3::ZERO);
}

fn a_push_at_a_point_also_turns<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let shape = D::block(1.0, 2.0, 3.0).offset(D::vector(0.0, 4.0, 0.0));
    let [forced, struck] = [0.0, 10.0].map(|x| scene.add(dynamic(shape.clone(), x, 0.0).mass(12.0)));
    scene.apply_force_at(forced, D::vector(360.0, 0.0, 0.0), D::point(0.0, 5.0, 0.0)).unwrap();
    scene.apply_impulse_at(struck, D::vector(6.0, 0.0, 0.0), D::point(10.0, 5.0, 0.0)).unwrap();
    assert_near!(D::lift_vector(scene[struck].velocity_at(D::point(10.0, 5.0, 0.0))), 1.7 * Vec3::X, 1e-5);
    scene.run(1);
    for body in [forced, struck] {
        assert_near!(scene.velocity(body), 0.5 * Vec3::X, 1e-5);
        assert_near!(scene.spin(body), -1.2 * Vec3::Z, 1e-4);
    }
}

#[test]
fn a_turned_body_responds_by_its_inertia_in_the_world() {
    let (mut rng, mut scene) = (Rng::with_seed(4), Scene::<D3>::weightless());
    let (rotation, impulse) = (D3::any_rotation(&mut rng), any_vector(&mut rng));
    let body = scene.add(dynamic(D3::block(1.0, 2.0, 3.0), 0.0, 0.0).mass(12.0).rotation(rotation));
    assert!(scene[body].inertia().abs_diff_eq(Mat3::from_diagonal(vec3(13.0, 10.0, 5.0)), 1e-4));
    scene.apply_angular_impulse(body, impulse).unwrap();
    assert_near!(scene.spin(body), rotation * (rotation.inverse() * impulse / vec3(13.0, 10.0, 5.0)), 1e-6);
}

fn only_an_enabled_dynamic_body_is_pushed<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic().enabled(false)] {
        let mut scene = Scene::<D>::weightless();
        let body = scene.add(def.shape(D::cube(1.0)));
        pushes::<D>(D::point(0.0, 1.0, 0.0)).into_iter().for_each(|push| scene.push(body, push).unwrap());
        scene.set_enabled(body, true).unwrap();
        scene.run(2);
        assert_eq!([scene.position(body), scene.velocity(body), scene.spin(body)], [Vec3::ZERO; 3]);
    }
}

fn a_force_does_not_reach_the_next_owner_of_a_place<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let old = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    scene.apply_force(old, D::vector(60.0, 0.0, 0.0)).unwrap();
    scene.remove_body(old).unwrap();
    let new = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    scene.apply_force(new, D::vector(0.0, 60.0, 0.0)).unwrap();
    scene.set_mass(new, 2.0).unwrap();
    scene.run(2);
    assert_near!(scene.velocity(new), 0.5 * Vec3::Y, 1e-5);
}

fn every_push_wakes_unless_it_is_told_not_to<D: Space>() {
    let mut asleep = Scene::<D>::weightless();
    let body = asleep.add(dynamic(D::cube(1.0), 0.0, 0.0));
    let awake = asleep.clone();
    asleep.run_until_asleep();
    for push in pushes::<D>(D::point(0.0, 1.0, 0.0)) {
        let moves = |scene: &Scene<D>, push| {
            let mut scene = scene.clone();
            scene.push(body, push).unwrap();
            let woke = !scene[body].is_sleeping();
            scene.wake(body).unwrap();
            scene.run(1);
            (woke, scene.velocity(body) + scene.spin(body) != Vec3::ZERO)
        };
        assert_eq!(moves(&asleep, push), (true, true), "{push:?}");
        assert_eq!(moves(&asleep, push.without_waking()), (false, false), "{push:?}");
        assert_eq!(moves(&awake, push.without_waking()), (true, true), "{push:?}");
    }

    let mut scene = Scene::<D>::with_floor();
    let body = scene.add_stack(0.0, 1)[0];
    for _ in 0..120 {
        scene.push(body, Push::force(D::vector(1.0, 0.0, 0.0)).without_waking()).unwrap();
        scene.run(1);
    }
    assert!(scene[body].is_sleeping(), "a breeze keeps it awake");
}

fn a_force_slides_a_box_once_it_beats_friction<D: Space>() {
    for force in [5.0, 8.0] {
        let mut scene = Scene::<D>::with_floor();
        let body = scene.add_stack(0.0, 1)[0];
        scene.run_until_asleep();
        for _ in 0..60 {
            scene.apply_force(body, D::vector(force, 0.0, 0.0)).unwrap();
            scene.run(1);
        }
        assert_near!(scene.velocity(body).x, (force - 0.6 * GRAVITY).max(0.0), 0.02);
    }
}

fn any_mass_takes_any_push<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let ship = scene.add(dynamic(D::cube(100.0), 0.0, 500.0).mass(1e9));
    scene.apply_force(ship, D::vector(0.0, 1e9 * GRAVITY, 0.0)).unwrap();
    let dust = [0.0, 1.0].map(|x| scene.add(dynamic(D::cube(0.001), x, 0.0005)));
    scene.apply_force_at(dust[0], D::vector(1e18, 0.0, 0.0), D::point(0.0, 1e6, 0.0)).unwrap();
    scene.apply_impulse_at(dust[1], D::vector(0.0, 1e18, 0.0), D::point(1e6, 0.0, 0.0)).unwrap();
    assert_near!(scene.velocity(dust[1]), 1000.0 * Vec3::Y, 0.01);
    scene.run(1);
    assert_near!(scene.velocity(ship), Vec3::ZERO, 1e-5);
    assert_near!(scene.velocity(dust[0]).length(), 1000.0, 0.01);

    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(refused_field(scene.apply_force(ship, D::vector(bad, 0.0, 0.0))), "force");
        assert_eq!(refused_field(scene.apply_torque(ship, D::spin(bad))), "torque");
        assert_eq!(refused_field(scene.apply_angular_impulse(ship, D::spin(bad))), "impulse");
        assert_eq!(refused_field(scene.apply_force_at(ship, D::Vector::default(), D::point(bad, 0.0, 0.0))), "point");
    }
}

fn mass_centre_and_inertia_can_be_overridden<D: Space>() {
    let (mut scene, inertia) = (Scene::<D>::weightless(), D::lower_inertia(Mat3::from_diagonal(vec3(2.0, 3.0, 4.0))));
    let def = dynamic(D::cube(1.0), 0.0, 0.0).mass(2.0).center_of_mass(D::vector(0.0, -1.0, 0.0));
    let body = scene.add(def.clone().inertia(inertia));
    assert_eq!((scene[body].mass(), scene[body].center_of_mass()), (2.0, D::point(0.0, -1.0, 0.0)));
    assert!(D::lift_inertia(scene[body].inertia()).abs_diff_eq(D::lift_inertia(inertia), 1e-5));
    scene.apply_impulse_at(body, D::vector(8.0, 0.0, 0.0), D::point(0.0, 0.0, 0.0)).unwrap();
    assert_near!(scene.velocity(body), 4.0 * Vec3::X, 1e-6);
    assert_near!(scene.spin(body), -2.0 * Vec3::Z, 1e-6);
    assert_eq!(refused_field(scene.add_body(def.inertia(D::lower_inertia(Mat3::ZERO)))), "inertia");
}

fn a_locked_axis_holds_against_everything<D: Space>() {
    let singles = (0..6).map(|bit| Locks::from_bits(1 << bit).unwrap());
    for locks in singles.chain([Locks::PLANE, Locks::ROTATION, Locks::X | Locks::ROTATION_Y, Locks::all()]) {
        let held = |first: u8| Vec3::from_array([0, 1, 2].map(|axis| f32::from(locks.bits() >> (first + axis) & 1)));
        let (mut rng, mut scene) = (Rng::with_seed(5), Scene::<D>::with_floor());
        let def = dynamic(D::block(1.0, 0.6, 1.4), 0.0, 1.5).rotation(D::any_rotation(&mut rng)).locks(locks);
        let body = scene.add(def.velocity(D::vector(1.0, 1.0, 1.0)).angular_velocity(D::lower_spin(Vec3::ONE)));
        scene.add(dynamic(Shape::ball(0.4).restitution(0.5), -3.0, 2.0).velocity(D::vector(9.0, 0.0, 0.5)));
        let bob = scene.add(dynamic(Shape::ball(0.3), 1.5, 2.5));
        scene.add_joint(JointDef::distance(body, bob).anchor_a(D::vector(0.3, 0.2, 0.1))).unwrap();
        let mut freest = 0.0_f32;
        for step in 0..120 {
            let (push, point) = (D::lower_vector(any_vector(&mut rng)), D::place(scene.locate(body, 0.5 * Vec3::ONE)));
            scene.push(body, if step % 10 == 0 { Push::impulse(push) } else { Push::force(push) }.at(point)).unwrap();
            scene.run(1);
            assert_near!((scene.position(body) - 1.5 * Vec3::Y) * held(0), Vec3::ZERO, 1e-5, "with {locks:?}");
            assert_near!(scene.velocity(body) * held(0), Vec3::ZERO, 1e-5, "with {locks:?}");
            assert_near!(scene.spin(body) * held(3), Vec3::ZERO, 1e-5, "with {locks:?}");
            freest = freest.max(scene.velocity(body).length() + scene.spin(body).length());
        }
        assert!(locks == Locks::all() || (1.0..40.0).contains(&freest), "{freest} with {locks:?}");
    }
}

fn a_body_locked_along_one_axis_slides_along_the_other<D: Space>() {
    // A frictionless ball meets a bead on a rail at 45°. Its impulse J leaves their speeds along the normal
    // equal: 2 / √2 - J = J / 2.
    let mut scene = Scene::<D>::weightless();
    let ball = |x, y| dynamic(Shape::ball(0.5).friction(0.0), x, y).mass(1.0);
    let bead = scene.add(ball(0.0, 0.0).locks(Locks::Y));
    scene.add(ball(-0.5_f32.sqrt(), 0.5_f32.sqrt()).velocity(D::vector(0.0, -2.0, 0.0)));
    scene.run(1);
    assert_near!(scene.velocity(bead), 2.0 / 3.0 * Vec3::X, 0.03);

    // A box that may only fall carries a load as a free one does.
    let mut scene = Scene::<D>::with_floor();
    let piston = scene.add(dynamic(D::cube(1.0), 0.0, 1.0).locks(Locks::all() - Locks::Y));
    let shelf = scene.add(dynamic(D::cube(1.0), 5.0, 3.0).locks(Locks::Y | Locks::ROTATION));
    let loads = [(0.2, 2.5), (5.2, 4.5)].map(|(x, y)| scene.add(dynamic(D::cube(1.0), x, y)));
    scene.run_until_asleep();
    for (body, height) in [(piston, 0.5), (loads[0], 1.5), (shelf, 3.0), (loads[1], 4.0)] {
        assert_near!(scene.position(body).y, height, 0.005);
    }
}

fn locks_can_change_at_run_time<D: Space>() {
    let mut scene = Scene::<D>::new();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).angular_velocity(D::spin(2.0)));
    scene.run(10);
    scene.set_locks(body, Locks::Y | Locks::ROTATION).unwrap();
    let held = (scene[body].position(), scene.angle(body));
    scene.set_angular_velocity(body, D::spin(2.0)).unwrap();
    scene.run_until_asleep();
    assert_eq!((scene[body].position(), scene[body].locks()), (held.0, Locks::Y | Locks::ROTATION));
    assert_near!(scene.angle(body), held.1, 1e-6);
    scene.set_locks(body, Locks::empty()).unwrap();
    scene.run(60);
    assert_near!(scene.velocity(body).y, -GRAVITY, 1e-3);
}
