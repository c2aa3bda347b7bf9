//! Bad joints are refused by name, and strange ones stay finite.

use super::workshop::*;
use JointKind::{Distance, Fixed, Gear, Mouse, Path, Prismatic, Pulley, RackAndPinion, Revolute, SixDof, Wheel};

in_2d_and_3d!(
    a_bad_field_is_refused_by_name_and_changes_nothing,
    a_joint_needs_two_live_bodies_and_keeps_them,
    a_curve_needs_enough_finite_points,
    extreme_joints_stay_finite,
);

type Spoil<D> = fn(&mut JointDef<D>, f32);

/// Each puts a number into a field of a kind that has a use for it.
fn numeric_fields<D: Space>() -> [(JointKind, &'static str, Spoil<D>); 23] {
    [
        (Fixed, "anchor_a", |joint, bad| joint.anchor_a = Some(D::vector(bad, 0.0, 0.0))),
        (Distance, "anchor_b", |joint, bad| joint.anchor_b = Some(D::vector(0.0, bad, 0.0))),
        (Revolute, "pivot", |joint, bad| joint.pivot = Some(D::point(bad, 0.0, 0.0))),
        (Prismatic, "axis", |joint, bad| joint.axis = Some(D::vector(bad, 1.0, 0.0))),
        (RackAndPinion, "axis_b", |joint, bad| joint.axis_b = Some(D::vector(bad, 1.0, 0.0))),
        (Revolute, "start_angle", |joint, bad| joint.start_angle = bad),
        (Revolute, "limits", |joint, bad| joint.limits = Some([0.0, bad])),
        (SixDof, "linear_axes", |joint, bad| joint.linear_axes[0] = Freedom::Limited(bad, 1.0)),
        (SixDof, "angular_axes", |joint, bad| joint.angular_axes[2] = Freedom::Limited(0.0, bad)),
        (Prismatic, "limit_spring", |joint, bad| joint.limit_spring = Some(Spring::new(bad, 1.0))),
        (Wheel, "spring", |joint, bad| joint.spring = Some(Spring::new(1.0, bad))),
        (Fixed, "angular_spring", |joint, bad| joint.angular_spring = Some(Spring::new(bad, 1.0))),
        (Revolute, "motor", |joint, bad| joint.motor = Some(Motor::speed(bad))),
        (Path, "motor", |joint, bad| joint.motor = Some(Motor::position(1.0).max_force(bad))),
        (JointKind::Motor, "linear_motor", |joint, bad| {
            joint.linear_motor = Some(Motor::position(D::vector(bad, 0.0, 0.0)))
        }),
        (JointKind::Motor, "angular_motor", |joint, bad| joint.angular_motor = Some(Motor::speed(D::spin(bad)))),
        (Revolute, "friction", |joint, bad| joint.friction = bad),
        (Distance, "length", |joint, bad| joint.length = Some(bad)),
        (Gear, "ratio", |joint, bad| joint.ratio = bad),
        (Pulley, "ground_anchors", |joint, bad| joint.ground_anchors = Some([D::point(bad, 0.0, 0.0); 2])),
        (Mouse, "target", |joint, bad| joint.target = Some(D::point(bad, 0.0, 0.0))),
        (Mouse, "max_force", |joint, bad| joint.max_force = Some(bad)),
        (Fixed, "break_torque", |joint, bad| joint.break_torque = Some(bad)),
    ]
}

fn a_bad_field_is_refused_by_name_and_changes_nothing<D: Space>() {
    let senseless: [(JointKind, &str, Spoil<D>); 11] = [
        (Prismatic, "axis", |joint, _| joint.axis = Some(D::vector(0.0, 0.0, 0.0))),
        (Fixed, "frame_a", |joint, _| joint.frame_a = Some(D::turn(f32::NAN))),
        (Revolute, "limits", |joint, _| joint.limits = Some([1.0, -1.0])),
        (Fixed, "limits", |joint, _| joint.limits = Some([-1.0, 1.0])),
        (Gear, "motor", |joint, _| joint.motor = Some(Motor::speed(1.0))),
        (Distance, "length", |joint, _| joint.length = Some(0.0)),
        (Distance, "spring", |joint, _| joint.spring = Some(Spring::new(0.0, 1.0))),
        (Gear, "ratio", |joint, _| joint.ratio = 0.0),
        (Pulley, "ratio", |joint, _| joint.ratio = -1.0),
        (Path, "path", |joint, _| joint.path = None),
        (Fixed, "break_force", |joint, _| joint.break_force = Some(-1.0)),
    ];
    for (kind, field, spoil) in numeric_fields::<D>().into_iter().chain(senseless) {
        let mut shop = workshops::<D>(GRAVITY).next().unwrap();
        let [a, b] = [0.0, 2.0].map(|x| shop.weight(x * Vec3::X, 1.0));
        let good = shop.any_joint(kind, a, b);
        let joint = shop.join(good.clone());
        let mut untouched = shop.clone();
        for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e20] {
            let mut bad = good.clone();
            spoil(&mut bad, number);
            assert_eq!(refused_field(shop.add_joint(bad.clone())), field);
            assert_eq!(refused_field(shop.set_joint(joint, bad)), field);
        }
        [&mut shop, &mut untouched].into_iter().for_each(|shop| shop.run(20));
        assert_eq!((shop.state_hash(), shop.joints().count()), (untouched.state_hash(), 1));
    }
}

#[test]
fn sockets_are_for_3d_and_need_sound_frames_and_swings() {
    let mut flat = Scene::<D2>::new();
    let [a, b] = [(); 2].map(|()| flat.add(BodyDef::dynamic()));
    assert_eq!(refused_field(flat.add_joint(JointDef::spherical(a, b))), "type");

    let mut scene = Scene::<D3>::new();
    let [a, b] = [(); 2].map(|()| scene.add(BodyDef::dynamic()));
    let zero = Quat::from_array([0.0; 4]);
    for (joint, field) in [
        (JointDef::revolute(a, b).axis(Vec3::ZERO), "axis"),
        (JointDef::fixed(a, b).frame_b(zero), "frame_b"),
        (JointDef::spherical(a, b).angular_motor(Motor::position(zero)), "angular_motor"),
        (JointDef::cone(a, b, 4.0), "swing_limits"),
        (JointDef::swing_twist(a, b).swing_limits(f32::NAN, 1.0), "swing_limits"),
    ] {
        assert_eq!(refused_field(scene.add_joint(joint)), field);
    }
}

fn a_joint_needs_two_live_bodies_and_keeps_them<D: Space>() {
    let mut scene = Scene::<D>::new();
    let [a, b, c, gone] = [(); 4].map(|()| scene.add(BodyDef::dynamic()));
    scene.remove_body(gone).unwrap();
    assert_eq!(refused_field(scene.add_joint(JointDef::fixed(a, a))), "body_b");
    assert_eq!(scene.add_joint(JointDef::fixed(a, gone)), Err(Error::Stale("body")));
    let joint = scene.add_joint(JointDef::fixed(a, b)).unwrap();
    assert_eq!(refused_field(scene.set_joint(joint, JointDef::fixed(a, c))), "body_b");
    assert_eq!(refused_field(scene.set_joint(joint, JointDef::revolute(a, b))), "type");
    assert_eq!((scene.joints_of(b).collect::<Vec<_>>(), scene.joints_of(c).count()), (vec![joint], 0));
}

fn a_curve_needs_enough_finite_points<D: Space>() {
    for (xs, looped) in [(&[][..], false), (&[1.0, 1.0], false), (&[0.0, 1.0], true), (&[0.0, f32::NAN], false)] {
        let points: Vec<_> = xs.iter().map(|&x| D::vector(x, 0.0, 0.0)).collect();
        assert_eq!(refused_field(Curve::<D>::new(&points, looped)), "path");
    }
}

/// Any value that is accepted, in joints that fight each other, between any bodies.
fn extreme_joints_stay_finite<D: Space>() {
    let all: Vec<_> = kinds::<D>().collect();
    for seed in 0..150 {
        let (mut rng, mut shop) = (Rng::with_seed(seed), workshops::<D>(GRAVITY).next().unwrap());
        let mut bodies = vec![shop.ground];
        for _ in 0..3 {
            let mut def = shop.describe(
                Vec3::splat(10f32.powi(rng.i32(-2..2))),
                any_vector(&mut rng),
                10f32.powi(rng.i32(-4..6)),
            );
            def.locks = if rng.u8(..4) == 0 { Locks::from_bits_truncate(rng.u8(..)) } else { Locks::empty() };
            bodies.push(shop.add(def));
        }
        for _ in 0..6 {
            rng.shuffle(&mut bodies);
            let joint = shop.any_joint(all[rng.usize(..all.len())], bodies[0], bodies[1]);
            let Ok(joint) = shop.add_joint(joint) else { continue };
            for _ in 0..8 {
                let size = [0.0, 1e-9, 1e-3, 1.0, 1e3, 1e9][rng.usize(..6)] * if rng.bool() { 1.0 } else { -1.0 };
                let (_, _, spoil) = rng.choice(numeric_fields::<D>()).unwrap();
                _ = shop.edit_joint(joint, |joint| spoil(joint, size));
            }
        }
        shop.trace(60, |shop| {
            assert!(
                bodies.iter().all(|&body| (shop.position(body) + shop.velocity(body) + shop.spin(body)).is_finite()),
                "seed {seed}"
            );
            assert!(shop.joints().all(|(joint, _)| shop.read(joint).force.is_finite()), "seed {seed}");
        });
    }
}
