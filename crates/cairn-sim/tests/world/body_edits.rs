//! Changing a body's type, shapes, material and state while the world runs.

use crate::support::*;

in_2d_and_3d!(
    a_body_changes_type_and_keeps_its_id_and_joints,
    a_disabled_body_keeps_its_state_and_meets_nothing,
    mass_follows_the_shapes_and_other_settings_stay,
    each_shape_has_its_own_pose_material_filter_and_role,
    a_body_has_any_number_of_shapes,
    a_body_lends_its_material_to_its_shapes,
    restitutions_mix_by_the_larger,
    sleepers_fall_whichever_way_their_support_goes,
    a_shape_that_appears_in_a_sleeper_pushes_it_out,
    an_edit_of_one_static_shape_leaves_the_others_alone,
    an_edit_that_changes_nothing_causes_no_event_and_no_jolt,
    a_refused_edit_changes_nothing,
    a_definition_makes_the_same_body_in_another_world,
    sleep_can_be_forced_and_ended,
    gravity_scale_and_damping_change_at_run_time,
    a_teleport_moves_every_type,
);

fn a_body_changes_type_and_keeps_its_id_and_joints<D: Space>() {
    const TYPES: [BodyType; 3] = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    for (from, to) in TYPES.into_iter().flat_map(|from| TYPES.map(|to| (from, to))) {
        let mut scene = Scene::<D>::new();
        let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).body_type(from).user_data(7));
        let bob = scene.add(dynamic(Shape::ball(0.2), 0.0, -2.0));
        let joint = scene.add_joint(JointDef::distance(body, bob)).unwrap();
        scene.run(if from == BodyType::Dynamic { 1 } else { 100 });
        scene.set_body_type(body, to).unwrap();
        // Another body takes the place that it may have left.
        scene.add(dynamic(D::cube(1.0), 9.0, 0.0).body_type(from));
        scene.set_velocity(body, D::vector(0.0, -1.0, 0.0)).unwrap();
        scene.set_velocity(bob, D::vector(0.0, -1.0, 0.0)).unwrap();
        scene.run(60);

        let speed = [0.0, -1.0, -1.0 - GRAVITY][to as usize];
        assert_near!(scene.velocity(body).y, speed, 0.01, "from {from:?} to {to:?}");
        assert_near!(scene.position(body).y - scene.position(bob).y, 2.0, 0.01, "from {from:?} to {to:?}");
        assert_eq!((scene[body].id(), scene[body].body_type(), scene[body].user_data()), (body, to, 7));
        assert_eq!(scene[body].mass(), f32::from(to == BodyType::Dynamic));
        scene.remove_body(body).unwrap();
        assert!(scene.body(body).is_none() && scene.joint(joint).is_none() && scene.body_count() == 2);
    }
}

fn a_disabled_body_keeps_its_state_and_meets_nothing<D: Space>() {
    for def in [BodyDef::dynamic(), BodyDef::kinematic(), BodyDef::fixed()] {
        let mut scene = Scene::<D>::new();
        scene.add(fixed(D::cube(3.0).sensor(true), 0.0, 0.0));
        let body = scene.add(def.shape(D::cube(1.0)).velocity(D::vector(1.0, 0.0, 0.0)).angular_velocity(D::spin(2.0)));
        scene.set_enabled(body, false).unwrap();
        let state = |scene: &Scene<D>| (scene.position(body), scene.velocity(body), scene.spin(body));
        let (before, ball) = (state(&scene), scene.add(dynamic(Shape::ball(0.2), 0.0, 1.0)));
        scene.wake_all();
        scene.run(60);
        assert_near!(scene.velocity(ball), -GRAVITY * Vec3::Y, 1e-3);
        assert_eq!((state(&scene), scene[body].is_enabled()), (before, false));
        assert!(scene.log.iter().all(|event| event.other(body).is_none()));
        assert!(scene.moved_bodies().all(|moved| moved.id() != body));

        scene.set_position(body, D::point(20.0, 0.0, 0.0)).unwrap();
        scene.set_enabled(body, true).unwrap();
        scene.run(30);
        assert_near!(scene.position(body).x, 20.0 + 0.5 * before.1.x, 1e-4);
    }
}

fn mass_follows_the_shapes_and_other_settings_stay<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let def = dynamic(D::cube(1.0).user_data(1), 0.0, 0.0).gravity_scale(2.0).linear_damping(0.5).locks(Locks::Z);
    let body = scene.add(def.angular_velocity(D::spin(1.0)).continuous(true).allow_sleep(false));
    let measure = |scene: &Scene<D>| (scene[body].mass(), D::lift_point(scene[body].center_of_mass()).as_vec3());

    assert_eq!(scene.add_shape(body, D::cube(1.0).density(3.0).offset(D::vector(4.0, 0.0, 0.0)).user_data(2)), Ok(1));
    assert_eq!((measure(&scene), scene.position(body)), ((4.0, 3.0 * Vec3::X), Vec3::ZERO));
    // Each point of the body goes on as it did.
    assert_near!(scene.velocity(body), 3.0 * Vec3::Y, 1e-6);
    scene.edit_shape(body, 1, |shape| shape.density = 1.0).unwrap();
    assert_eq!(measure(&scene), (2.0, 2.0 * Vec3::X));
    scene.add_shape(body, D::cube(9.0).sensor(true).user_data(3)).unwrap();
    assert_eq!(scene.remove_shape(body, 0).unwrap().user_data, 1);
    assert_eq!(measure(&scene), (1.0, 4.0 * Vec3::X));
    assert_eq!(scene.shapes(body).map(|shape| shape.user_data).collect::<Vec<_>>(), [2, 3]);

    scene.set_mass(body, 9.0).unwrap();
    scene.set_shape(body, 0, D::block(2.0, 1.0, 1.0)).unwrap();
    assert_eq!(measure(&scene), (9.0, Vec3::ZERO));
    scene.set_mass(body, 0.0).unwrap();
    assert_eq!((scene[body].mass(), scene[body].shape_count()), (2.0, 2));
    let def = scene.body_def(body).unwrap();
    assert_eq!((def.gravity_scale, def.linear_damping, def.locks), (2.0, 0.5, Locks::Z));
    assert!(def.continuous && !def.allow_sleep && scene.spin(body) == Vec3::Z);
}

fn each_shape_has_its_own_pose_material_filter_and_role<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic()] {
        let mut scene = Scene::<D>::new();
        let pad = || D::block(1.0, 2.0, 2.0).rotation(D::turn(FRAC_PI_2));
        let pads = [pad(), pad().restitution(1.0), pad().filter(Filter::new(1, 0)), pad().sensor(true)];
        let level = scene.add(def);
        let mut balls = Vec::new();
        for (index, pad) in (0..).zip(pads) {
            let x = 5.0 * index as f32;
            assert_eq!(scene.add_shape(level, pad.offset(D::vector(x, -0.5, 0.0))), Ok(index));
            balls.push(scene.add(dynamic(Shape::ball(0.25), x, 1.25)));
        }
        scene.run(54);
        for (&ball, height) in balls.iter().zip([0.25, 1.25, -2.74, -2.74]) {
            assert_near!(scene.position(ball).y, height, 0.03);
        }
        let enters = scene.log.iter().filter(|event| event.phase == Phase::Enter);
        let enters: Vec<_> = enters.map(|event| (event.a.index, event.b.body, event.sensor)).collect();
        assert_eq!(enters, [(0, balls[0], false), (1, balls[1], false), (3, balls[3], true)]);
    }
}

fn a_body_has_any_number_of_shapes<D: Space>() {
    let mut scene = Scene::<D>::new();
    let level = scene.add(BodyDef::fixed());
    for index in 0..100 {
        scene.add_shape(level, D::cube(1.0).offset(D::vector(index as f32, -0.5, 0.0)).user_data(index)).unwrap();
    }
    let mut numbers: Vec<u64> = (0..100).collect();
    for body_type in [BodyType::Static, BodyType::Dynamic, BodyType::Kinematic] {
        scene.set_body_type(level, body_type).unwrap();
        for index in [80, 32, 31, 0] {
            assert_eq!(scene.remove_shape(level, index).unwrap().user_data, numbers.remove(index as usize));
            scene.edit_shape(level, index, |shape| shape.user_data += 1000).unwrap();
            numbers[index as usize] += 1000;
        }
        assert!(
            (0..120).filter_map(|index| scene.shape(level, index)).map(|shape| shape.user_data).eq(numbers.clone())
        );
        scene.validate().unwrap();
    }
}

fn a_body_lends_its_material_to_its_shapes<D: Space>() {
    // Of the body, of its shape, and what that makes.
    let cases = [(None, None, 0.6), (Some(0.2), None, 0.2), (None, Some(0.3), 0.3), (Some(0.1), Some(0.9), 0.3_f32)];
    for (of_body, of_shape, friction) in cases {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::floor()).friction(0.4));
        let def = dynamic(Shape { friction: of_shape, ..D::block(2.0, 0.5, 2.0) }, 0.0, 0.25);
        let body = scene.add(BodyDef { friction: of_body, ..def.velocity(D::vector(8.0, 0.0, 0.0)) });
        scene.run(60);
        assert_near!(scene.velocity(body).x, 8.0 - (0.4 * friction).sqrt() * GRAVITY, 0.05);
    }
}

fn restitutions_mix_by_the_larger<D: Space>() {
    // Of the wall, of the ball's body and of its shape.
    let cases = [[None; 3], [Some(0.5), None, Some(0.2)], [Some(0.1), Some(0.7), None], [None, Some(0.3), Some(0.8)]];
    for case @ [of_wall, of_body, of_shape] in cases {
        let mut scene = Scene::<D>::weightless();
        scene.add(BodyDef::fixed().shape(Shape { restitution: of_wall, ..D::floor() }));
        let def = dynamic(Shape { restitution: of_shape, ..Shape::ball(0.5) }, 0.0, 1.0);
        let ball = scene.add(BodyDef { restitution: of_body, ..def.velocity(D::vector(0.0, -10.0, 0.0)) });
        scene.run(10);
        assert_near!(scene.velocity(ball).y, 10.0 * case.into_iter().flatten().fold(0.0, f32::max), 0.05);
    }
}

fn sleepers_fall_whichever_way_their_support_goes<D: Space>() {
    type Edit<D> = fn(&mut World<D>, BodyId) -> Result<(), Error>;
    let edits: [Edit<D>; 11] = [
        |world, ledge| world.remove_body(ledge),
        |world, ledge| world.remove_shape(ledge, 0).map(drop),
        |world, ledge| world.set_shape(ledge, 0, D::cube(0.2).offset(D::vector(1.8, -0.5, 0.0))),
        |world, ledge| world.edit_shape(ledge, 0, |shape| shape.offset = D::vector(20.0, 0.0, 0.0)),
        |world, ledge| world.set_position(ledge, D::point(20.0, 0.0, 0.0)),
        |world, ledge| world.edit_body(ledge, |def| def.position = D::point(0.0, -9.0, 0.0)),
        |world, ledge| world.set_enabled(ledge, false),
        |world, ledge| world.set_filter(ledge, Filter::new(1, 2)),
        |world, ledge| world.edit_shape(ledge, 0, |shape| shape.filter.membership = 0),
        |world, ledge| world.set_sensor(ledge, true),
        |world, ledge| world.edit_body(ledge, |def| *def = BodyDef::dynamic().shape(D::floor())),
    ];
    for def in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic().locks(Locks::all())] {
        let mut asleep = Scene::<D>::new();
        let ledge = asleep.add(def.shape(D::block(4.0, 1.0, 4.0).offset(D::vector(0.0, -0.5, 0.0))));
        let stack = asleep.add_stack(0.0, 3);
        asleep.run_until_asleep();
        for (index, edit) in edits.into_iter().enumerate() {
            let mut scene = asleep.clone();
            edit(&mut scene, ledge).unwrap();
            scene.run(30);
            for &body in &stack {
                assert_near!(asleep.position(body).y - scene.position(body).y, 1.23, 0.1, "after edit {index}");
            }
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_tile_is_dug_away() {
    let mut scene = Scene::<D2>::new();
    let tiles = Tilemap::from_fn(9, 1, [1.0, -1.0], |_, _| true).unwrap();
    let level = scene.add(BodyDef::fixed().shape(Shape::tilemap(tiles)));
    let [dug, spared] = [4.5, 7.5].map(|x| scene.add(dynamic(D2::cube(0.8), x, 0.4)));
    scene.run_until_asleep();
    scene.log.clear();
    scene.edit_shape(level, 0, |shape| shape.set_tile(4, 0, false)).unwrap().unwrap();
    scene.run(30);
    assert_near!(scene.position(dug).y, 0.4 - 1.23, 0.1);
    assert_near!(scene.position(spared).y, 0.4, 0.005);
    assert_eq!(scene.log.iter().map(|event| (event.phase, event.b.body)).collect::<Vec<_>>(), [(Phase::Exit, dug)]);
}

fn a_shape_that_appears_in_a_sleeper_pushes_it_out<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic()] {
        let wall = || D::cube(2.0).offset(D::vector(-1.3, 1.0, 0.0));
        let mut asleep = Scene::<D>::with_floor();
        let body = asleep.add_stack(0.0, 1)[0];
        let [bare, disabled, sensor] =
            [def.clone(), def.clone().shape(wall()).enabled(false), def.shape(wall().sensor(true))]
                .map(|def| asleep.add(def));
        asleep.run_until_asleep();
        for case in 0..3 {
            let mut scene = asleep.clone();
            match case {
                0 => _ = scene.add_shape(bare, wall()).unwrap(),
                1 => scene.set_enabled(disabled, true).unwrap(),
                _ => scene.edit_shape(sensor, 0, |shape| shape.sensor = false).unwrap(),
            }
            scene.run_until_asleep();
            assert!(scene.position(body).x > 0.19, "the box is at {} in case {case}", scene.position(body));
        }
    }
}

fn an_edit_of_one_static_shape_leaves_the_others_alone<D: Space>() {
    let mut scene = Scene::<D>::new();
    let level = scene.add(BodyDef::fixed());
    let boxes = [0.0, 5.0, 10.0].map(|x| {
        scene.add_shape(level, D::cube(2.0).offset(D::vector(x, -1.0, 0.0))).unwrap();
        scene.add_stack(x, 1)[0]
    });
    scene.run_until_asleep();
    scene.edit_shape(level, 1, |shape| shape.friction = Some(0.1)).unwrap();
    scene.add_shape(level, D::cube(2.0).offset(D::vector(15.0, -1.0, 0.0))).unwrap();
    scene.run(1);
    assert_eq!(boxes.map(|body| scene[body].is_sleeping()), [true, false, true]);
    assert_eq!(scene.phases(), [Phase::Enter; 3]);
}

fn an_edit_that_changes_nothing_causes_no_event_and_no_jolt<D: Space>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.add(BodyDef::fixed().shape(D::floor()));
    let zone = scene.add(fixed(D::cube(4.0).sensor(true), 0.0, 1.0));
    let stack = scene.add_stack(0.0, 5);
    scene.run_until_asleep();
    let (enters, top) = (scene.log.len(), scene.position(stack[4]));
    for body in [floor, zone, stack[0], stack[2]].into_iter().cycle().take(120) {
        scene.edit_body(body, |_| {}).unwrap();
        scene.edit_shape(body, 0, |_| {}).unwrap();
        scene.run(1);
        assert_near!(scene.position(stack[4]), top, 0.002);
    }
    scene.set_mass(stack[1], 2.0).unwrap();
    assert!(scene.contacts_of(stack[1]).iter().all(|contact| contact.sensor || contact.point().is_some()));
    scene.sleep(stack[1]).unwrap();
    scene.run(5);
    assert_eq!(scene.log.len(), enters);
}

fn a_refused_edit_changes_nothing<D: Space>() {
    let mut scene = Scene::<D>::new();
    let ground = scene.add(BodyDef::fixed().shape(D::tiled_floor(2.0, 1.0)));
    let body = scene.add_stack(0.0, 2)[0];
    scene.run_until_asleep();
    let before = scene.snapshot().to_bytes();
    let fields = [
        refused_field(scene.set_body_type(ground, BodyType::Dynamic)),
        refused_field(scene.add_shape(body, D::tiled_floor(2.0, 1.0))),
        refused_field(scene.add_shape(ground, Shape::ball(0.0))),
        refused_field(scene.set_shape(body, 1, Shape::ball(1.0))),
        refused_field(scene.remove_shape(ground, u32::MAX)),
        refused_field(scene.edit_shape(ground, 0, |shape| shape.friction = Some(-1.0))),
        refused_field(scene.edit_body(body, |def| (def.enabled, def.substeps) = (false, 129))),
        refused_field(scene.set_mass(body, -1.0)),
        refused_field(scene.set_gravity_scale(body, f32::NAN)),
        refused_field(scene.set_damping(body, 1.0, -1.0)),
    ];
    assert_eq!(fields.join(" "), "shape shape radius index index friction substeps mass gravity_scale angular_damping");
    assert!(scene.snapshot().to_bytes() == before);
}

fn a_definition_makes_the_same_body_in_another_world<D: Space>() {
    let (mut scene, mut other) = (Scene::<D>::new(), Scene::<D>::new());
    let def = dynamic(D::block(1.0, 2.0, 3.0).offset(D::vector(1.0, 0.0, 0.0)), 0.0, 0.0).linear_damping(0.3);
    let body = scene.add(def.angular_velocity(D::spin(3.0)).gravity_scale(0.5));
    scene.run(20);
    let copy = other.add(scene.body_def(body).unwrap());
    scene.run(20);
    other.run(20);
    assert_near!(other.locate(copy, Vec3::ONE), scene.locate(body, Vec3::ONE), 1e-4);
}

fn sleep_can_be_forced_and_ended<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let stack = scene.add_stack(0.0, 3);
    let floating = scene.add(dynamic(D::cube(1.0), 5.0, 5.0));
    let restless = scene.add(dynamic(D::cube(1.0), 9.0, 0.5).allow_sleep(false));
    scene.run(3);
    let before = scene.clone();
    for body in [stack[1], floating, restless] {
        scene.sleep(body).unwrap();
        assert_eq!(scene[body].is_sleeping(), body != restless);
    }
    scene.run(30);
    assert_eq!((scene.awake_count(), scene.log.len()), (1, before.log.len()));
    assert!([floating, stack[0], stack[2]].iter().all(|&body| scene[body].position() == before[body].position()));

    scene.wake(floating).unwrap();
    scene.run(30);
    assert_near!(scene.velocity(floating).y, -0.5 * GRAVITY, 1e-3);

    // A level can start asleep.
    let placed = scene.add_stack(-5.0, 2);
    placed.iter().for_each(|&body| scene.sleep(body).unwrap());
    scene.run(30);
    assert!(scene[placed[1]].is_sleeping() && scene.position(placed[1]) == vec3(-5.0, 1.5, 0.0));
}

fn gravity_scale_and_damping_change_at_run_time<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add_stack(0.0, 1)[0];
    scene.run_until_asleep();
    scene.set_gravity_scale(body, -1.0).unwrap();
    scene.set_damping(body, 4.0, 0.5).unwrap();
    scene.run(180);
    assert_near!(scene.velocity(body).y, GRAVITY / 4.0, 0.05);
    assert_eq!(
        (scene[body].gravity_scale(), scene[body].linear_damping(), scene[body].angular_damping()),
        (-1.0, 4.0, 0.5)
    );
}

fn a_teleport_moves_every_type<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic()] {
        let mut scene = Scene::<D>::weightless();
        scene.add(fixed(D::cube(1.0).sensor(true), 5.0, 0.0));
        let bystander = scene.add(dynamic(D::cube(1.0), 7.0, 0.0));
        let def = def.shape(D::cube(1.0).offset(D::vector(0.0, 0.3, 0.0))).continuous(true);
        let body = scene.add(def.velocity(D::vector(0.6, 0.0, 0.0)));
        scene.run(1);
        let velocity = scene.velocity(body);
        scene.set_position(body, D::point(10.0, 0.0, 0.0)).unwrap();
        scene.set_rotation(body, D::turn(FRAC_PI_2)).unwrap();
        assert_near!(
            D::lift_point(scene[body].world_point(D::vector(1.0, 0.0, 0.0))).as_vec3(),
            vec3(10.0, 1.0, 0.0),
            1e-5
        );
        scene.run(10);
        assert_near!(scene.position(body), 10.0 * Vec3::X + velocity * 10.0 * STEP, 1e-5);
        assert_eq!((scene.phases(), scene.position(bystander)), (vec![], 7.0 * Vec3::X));
    }
}
