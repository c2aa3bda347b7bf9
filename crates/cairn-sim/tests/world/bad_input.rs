//! Refused calls: each names its field and leaves the world as it was.

use crate::support::*;

in_2d_and_3d!(
    bad_shapes_are_refused,
    bad_bodies_are_refused,
    bad_joints_are_refused,
    bad_edits_are_refused,
    bad_settings_are_refused,
    stale_ids_are_refused_and_never_reach_a_newer_owner,
    the_smallest_and_largest_shapes_stay_finite,
);

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

/// Makes the calls on a world with a sleeping and a falling stack, which must then run as an untouched copy does.
fn assert_changes_nothing<D: Space>(calls: impl Fn(&mut World<D>, [BodyId; 2])) {
    let mut scene = Scene::<D>::with_floor();
    let asleep = scene.add_stack(0.0, 3)[2];
    scene.run_until_asleep();
    let awake = [1.0, 2.5].map(|y| scene.add(dynamic(D::cube(1.0), 5.0 + 0.2 * y, y)))[0];
    scene.run(5);
    let mut untouched = scene.clone();

    calls(&mut scene, [asleep, awake]);
    calls(&mut scene, [awake, asleep]);
    scene.validate().unwrap();
    let counts = |world: &World<D>| (world.body_count(), world.awake_count(), world.joints().count());
    assert_eq!(counts(&scene), counts(&untouched));
    assert_eq!(scene.add(BodyDef::fixed()), untouched.add(BodyDef::fixed()));
    scene.run(120);
    untouched.run(120);
    assert_eq!(scene.state_hash(), untouched.state_hash());
}

/// A rotation with this number in it.
fn rotation_of<D: Space>(number: f32) -> D::Rotation {
    D::lower_rotation(Quat::from_xyzw(0.0, 0.0, number, number * 0.0))
}

fn bad_shapes_are_refused<D: Space>() {
    assert_changes_nothing::<D>(|world, _| {
        let mut refuse = |field, shape: Shape<D>| {
            assert_eq!(refused_field(shape.check()), field);
            // The good shape before it must not be left behind.
            assert_eq!(refused_field(world.add_body(dynamic(D::cube(1.0), 0.0, 1.0).shape(shape))), field);
        };
        for bad in NOT_FINITE.into_iter().chain([-1.0]) {
            refuse("half_height", Shape::capsule(1.0, bad));
            refuse("density", D::cube(1.0).density(bad));
            refuse("friction", D::cube(1.0).friction(bad));
            refuse("restitution", D::cube(1.0).restitution(bad));
        }
        for bad in NOT_FINITE.into_iter().chain([-1.0, 0.0, 1e-20, 1e20]) {
            refuse("half_extents", D::block(1.0, bad, 1.0));
            refuse("radius", Shape::ball(bad));
            refuse("radius", Shape::capsule(bad, 1.0));
        }
        refuse("restitution", D::cube(1.0).restitution(1.1));
        refuse("offset", D::cube(1.0).offset(D::vector(f32::NAN, 0.0, 0.0)));
        refuse("rotation", D::cube(1.0).rotation(rotation_of::<D>(f32::NAN)));
    });
}

fn bad_bodies_are_refused<D: Space>() {
    assert_changes_nothing::<D>(|world, _| {
        let good = || dynamic(D::cube(1.0), 0.0, 1.0);
        assert!(world.add_body(good().shape(D::tiled_floor(2.0, 1.0))).is_err());
        let mut refuse = |field, def| assert_eq!(refused_field(world.add_body(def)), field);
        for bad in NOT_FINITE {
            refuse("position", good().at(D::point(0.0, bad, 0.0)));
            refuse("rotation", good().rotation(rotation_of::<D>(bad)));
            refuse("velocity", good().velocity(D::vector(bad, 0.0, 0.0)));
            refuse("angular_velocity", good().angular_velocity(D::spin(bad)));
            refuse("gravity_scale", good().gravity_scale(bad));
        }
        for bad in NOT_FINITE.into_iter().chain([-1.0]) {
            refuse("mass", good().mass(bad));
            refuse("linear_damping", good().linear_damping(bad));
            refuse("angular_damping", good().angular_damping(bad));
        }
    });
}

fn bad_joints_are_refused<D: Space>() {
    assert_changes_nothing::<D>(|world, [a, b]| {
        let (good, zero) = (|| JointDef::<D>::revolute(a, b), D::Vector::default());
        assert!(world.add_joint(JointDef::revolute(a, a)).is_err());
        let mut refuse = |field, def| assert_eq!(refused_field(world.add_joint(def)), field);
        for bad in NOT_FINITE {
            refuse("anchor_a", good().anchors(D::vector(bad, 0.0, 0.0), zero));
            refuse("anchor_b", good().anchors(zero, D::vector(0.0, bad, 0.0)));
        }
        refuse("limits", good().limits(f32::NAN, 1.0));
        refuse("limits", good().limits(1.0, -1.0));
        if D::DIMENSIONS == 3 {
            refuse("axis", good().axis(zero));
            refuse("axis", good().axis(D::lower_vector(Vec3::NAN)));
            refuse("limits", JointDef { kind: JointKind::Spherical, ..good().limits(-1.0, 1.0) });
        } else {
            assert!(world.add_joint(JointDef { kind: JointKind::Spherical, ..good() }).is_err());
        }
    });
}

fn bad_edits_are_refused<D: Space>() {
    assert_changes_nothing::<D>(|world, [body, _]| {
        for bad in NOT_FINITE {
            assert_eq!(refused_field(world.set_pose(body, D::point(bad, 0.0, 0.0), D::turn(0.0))), "position");
            assert_eq!(refused_field(world.set_pose(body, D::point(9.0, 9.0, 0.0), rotation_of::<D>(bad))), "rotation");
            assert_eq!(refused_field(world.set_velocity(body, D::vector(0.0, bad, 0.0))), "velocity");
            assert_eq!(refused_field(world.set_angular_velocity(body, D::spin(bad))), "angular_velocity");
            assert_eq!(refused_field(world.apply_impulse(body, D::vector(bad, 0.0, 0.0))), "impulse");
        }
    });
}

fn bad_settings_are_refused<D: Space>() {
    assert_changes_nothing::<D>(|world, _| {
        let mut refuse = |field, change: &dyn Fn(&mut Settings<D>)| {
            let mut settings = *world.settings();
            change(&mut settings);
            assert!(refused_field(world.set_settings(settings)).starts_with(field));
            assert!(refused_field(World::with_settings(settings)).starts_with(field));
        };
        for bad in [f32::NAN, f32::INFINITY, 0.0, -1.0] {
            refuse("fixed_timestep", &|settings| settings.fixed_timestep = bad);
        }
        refuse("gravity", &|settings| settings.gravity = D::vector(0.0, f32::NAN, 0.0));
        refuse("substeps", &|settings| settings.substeps = 0);
    });
}

#[test]
fn a_zero_quaternion_is_refused_and_a_long_one_normalised() {
    let zero = Quat::from_array([0.0; 4]);
    assert_changes_nothing::<D3>(|world, [body, _]| {
        assert_eq!(refused_field(world.add_body(BodyDef::dynamic().rotation(zero))), "rotation");
        assert_eq!(refused_field(world.add_body(BodyDef::fixed().shape(D3::cube(1.0).rotation(zero)))), "rotation");
        assert_eq!(refused_field(world.set_pose(body, DVec3::ZERO, zero)), "rotation");
    });

    let mut scene = Scene::<D3>::with_floor();
    let long = Quat::from_rotation_z(FRAC_PI_2) * 3.0;
    let body = scene.add(dynamic(D3::block(1.0, 2.0, 1.0).rotation(long), 0.0, 1.1).rotation(long));
    scene.run_until_asleep();
    assert_near!(scene.position(body), Vec3::Y, 0.01);
}

#[test]
fn bad_chains_and_meshes_are_refused() {
    assert_eq!(refused_field(Shape::chain(&[], false)), "points");
    assert_eq!(refused_field(Shape::chain(&[Vec2::X, Vec2::X], false)), "points");
    assert_eq!(refused_field(Shape::chain(&[Vec2::X, Vec2::Y, Vec2::X], true)), "points");
    assert_eq!(refused_field(Shape::chain(&[Vec2::X, Vec2::NAN], false)), "points");

    let vertices = [Vec3::X, Vec3::Y, Vec3::Z];
    assert_eq!(refused_field(Shape::mesh(&vertices, &[])), "triangles");
    assert_eq!(refused_field(Shape::mesh(&vertices, &[[0, 1, 3]])), "triangles");
    assert_eq!(refused_field(Shape::mesh(&vertices, &[[0, 1, 1]])), "triangles");
    assert_eq!(refused_field(Shape::mesh(&vertices, &vec![[0, 1, 2]; 4_000_001])), "triangles");
    assert_eq!(refused_field(Shape::mesh(&[Vec3::X, Vec3::Y, Vec3::INFINITY], &[[0, 1, 2]])), "vertices");
}

fn stale_ids_are_refused_and_never_reach_a_newer_owner<D: Space>() {
    let mut scene = Scene::<D>::new();
    let anchor = scene.add(BodyDef::fixed());
    let old = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    let old_joint = scene.add_joint(JointDef::revolute(anchor, old)).unwrap();
    scene.remove_body(old).unwrap();
    let new = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    let new_joint = scene.add_joint(JointDef::revolute(anchor, new)).unwrap();
    let hash = scene.state_hash();

    assert!(scene.body(old).is_none() && scene.joint(old_joint).is_none());
    assert_eq!(scene.shapes(old).count(), 0);
    let push = D::vector(1.0, 0.0, 0.0);
    let results = [
        scene.set_pose(old, D::point(1.0, 0.0, 0.0), D::turn(0.0)),
        scene.set_velocity(old, push),
        scene.set_angular_velocity(old, D::spin(1.0)),
        scene.apply_impulse(old, push),
        scene.wake(old),
        scene.add_joint(JointDef::revolute(anchor, old)).map(drop),
        scene.add_joint(JointDef::revolute(old, anchor)).map(drop),
        scene.remove_joint(old_joint),
        scene.remove_body(old),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(Error::Stale(_)))), "{results:?}");
    assert!(scene.body(new).is_some() && scene.joint(new_joint).is_some());
    assert_eq!(scene.state_hash(), hash);
}

fn the_smallest_and_largest_shapes_stay_finite<D: Space>() {
    for kind in Convex::ALL {
        for (size, density) in [(4e-4, 1.0), (4e-4, 1e-6), (1.0, 0.0), (1.0, 1e9), (1e6, 1.0), (1e6, 1e9)] {
            let mut scene = Scene::<D>::with_floor();
            let def = |y: f32| dynamic(kind.shape::<D>(size).density(density), 0.1 * y, y).rotation(D::turn(0.3));
            // A world may refuse a mass that it cannot simulate, but must simulate what it takes.
            let bodies: Vec<BodyId> = [0.5, 1.5].iter().filter_map(|y| scene.add_body(def(y * size)).ok()).collect();
            scene.run(60);
            for body in bodies {
                let finite = scene.position(body).is_finite() && scene.spin(body).is_finite();
                assert!(finite, "a {size} m {kind:?} of density {density}");
            }
        }
    }
}
