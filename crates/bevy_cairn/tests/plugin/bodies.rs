use crate::*;
use bevy_ecs::entity_disabling::Disabled;

#[test]
fn a_box_lands_in_either_dimension() {
    let mut app = game();
    spawn(&mut app, floor());
    spawn(&mut app, Collider2D::new(ColliderShape::rect(20.0, 2.0)));
    let solid = spawn(&mut app, crate_at(0.0, 3.0));
    let flat =
        (Rigidbody2D::default(), Collider2D::new(ColliderShape::rect(1.0, 1.0)), Transform::from_xyz(2.0, 4.0, 7.0));
    let flat = spawn(&mut app, flat);
    run(&mut app, 128);
    assert_near(position(&app, solid), [0.0, 0.5, 0.0], 0.01);
    assert_near(position(&app, flat), [2.0, 1.5, 7.0], 0.01);
    assert_eq!(app.world().get::<GlobalTransform>(solid).unwrap().translation(), position(&app, solid));
    assert!(ask(&mut app, move |physics| physics.body(solid).unwrap().is_sleeping()));
}

#[test]
fn a_fall_follows_the_settings_and_the_fixed_clock() {
    let mut app = game();
    app.world_mut().resource_mut::<PhysicsSettings>().gravity_3d = Vec3::new(0.0, -2.0, 0.0).to_cairn();
    app.world_mut().resource_mut::<Time<Fixed>>().set_timestep(2 * STEP);
    let body = spawn(&mut app, crate_at(0.0, 0.0));
    run(&mut app, 64);
    assert_near(ask(&mut app, move |physics| physics.body(body).unwrap().velocity().to_bevy()), [0.0, -2.0, 0.0], 1e-4);
}

#[test]
fn despawning_removes_bodies_shapes_and_joints() {
    let mut app = game();
    let ground = spawn(&mut app, floor());
    let group = spawn(&mut app, Transform::default());
    let [a, b] = [0.0, 2.0].map(|x| spawn(&mut app, (crate_at(x, 0.5), ChildOf(group))));
    spawn(&mut app, (cube(), Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(a)));
    spawn(&mut app, Joint::<D3>::new(JointKind::Fixed, a, b));
    let joints = |app: &mut App| ask(app, |physics| physics.space().world().joints().count());
    run(&mut app, 5);
    assert_eq!((body_count(&mut app), joints(&mut app)), (3, 1));

    app.world_mut().despawn(group);
    let exits = messages::<Contact>(&mut app, 2).into_iter().filter(|contact| contact.phase == Phase::Exit);
    assert_eq!(exits.filter(|contact| contact.a == ground).count(), 2);
    assert_eq!((body_count(&mut app), joints(&mut app)), (1, 0));
    ask(&mut app, |physics| physics.space().world().validate()).unwrap();
}

#[test]
fn entities_that_come_and_go_leave_the_others_alone() {
    let mut app = game();
    app.world_mut().resource_mut::<PhysicsSettings>().gravity_3d = Default::default();
    let mut alive = Vec::new();
    for round in 0..300 {
        alive.push((spawn(&mut app, crate_at(2.0 * round as f32, 0.0)), 2.0 * round as f32));
        if round % 3 > 0 {
            app.world_mut().despawn(alive.swap_remove(round * 7 % alive.len()).0);
        }
        run(&mut app, round % 2);
    }
    assert_eq!(body_count(&mut app), alive.len());
    for (entity, x) in alive {
        assert_eq!(ask(&mut app, move |physics| physics.body(entity).unwrap().position().x), f64::from(x));
    }
}

#[test]
fn a_body_under_a_scaled_and_turned_parent_keeps_a_local_transform() {
    let mut app = game();
    spawn(&mut app, floor());
    let turned =
        Transform::from_xyz(5.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
    let parent = spawn(&mut app, turned);
    let child = spawn(&mut app, (crate_at(0.0, 2.0), ChildOf(parent)));
    run(&mut app, 128);
    assert_near(app.world().get::<GlobalTransform>(child).unwrap().translation(), [5.0, 1.0, 0.0], 0.01);
    assert_near(position(&app, child), [0.0; 3], 0.01);
}

#[test]
fn a_child_collider_is_part_of_the_body_until_it_leaves() {
    let mut app = game();
    let body = spawn(&mut app, crate_at(0.0, 0.0));
    let part = spawn(&mut app, (cube(), Transform::from_xyz(3.0, 0.0, 0.0), ChildOf(body)));
    let mass = |app: &mut App| ask(app, move |physics| physics.body(body).unwrap().mass());
    run(&mut app, 1);
    assert_eq!((mass(&mut app), body_count(&mut app)), (2.0, 1));
    app.world_mut().entity_mut(part).remove::<ChildOf>();
    run(&mut app, 1);
    assert_eq!((mass(&mut app), body_count(&mut app)), (1.0, 2));
}

#[test]
fn edits_of_components_reach_the_body() {
    let mut app = game();
    let body = spawn(&mut app, crate_at(0.0, 0.0));
    run(&mut app, 1);
    app.world_mut().get_mut::<Rigidbody3D>(body).unwrap().mass = 5.0;
    run(&mut app, 1);
    assert_eq!(ask(&mut app, move |physics| physics.body(body).unwrap().mass()), 5.0);
    app.world_mut().entity_mut(body).remove::<Rigidbody3D>();
    run(&mut app, 1);
    assert_eq!(ask(&mut app, move |physics| physics.body(body).unwrap().body_type()), BodyType::Static);
}

#[test]
fn a_disabled_entity_is_out_of_the_world() {
    let mut app = game();
    let body = spawn(&mut app, (crate_at(0.0, 0.0), Disabled));
    run(&mut app, 2);
    assert_eq!(body_count(&mut app), 0);
    app.world_mut().entity_mut(body).remove::<Disabled>();
    run(&mut app, 2);
    assert_eq!(body_count(&mut app), 1);
    app.world_mut().entity_mut(body).insert(Disabled);
    run(&mut app, 1);
    assert_eq!(body_count(&mut app), 0);
}

#[test]
fn what_cannot_be_simulated_is_reported_once_and_can_be_mended() {
    let mut app = game();
    let [heavy, lost] = [0.0, 5.0].map(|x| spawn(&mut app, crate_at(x, 0.0)));
    run(&mut app, 2);
    app.world_mut().get_mut::<Rigidbody3D>(heavy).unwrap().mass = -1.0;
    transform(&mut app, lost).translation.x = f32::NAN;
    let faults = messages::<PhysicsFault>(&mut app, 5);
    let named: Vec<_> = faults.iter().map(|message| (message.entity, message.fault.path())).collect();
    assert_eq!(named, [(Some(heavy), "Rigidbody3D.mass".into()), (Some(lost), "Transform.position".into())]);
    assert_eq!(body_count(&mut app), 1);

    *transform(&mut app, lost) = Transform::from_xyz(9.0, 0.0, 0.0);
    assert_eq!(messages::<PhysicsFault>(&mut app, 2), []);
    assert_eq!((body_count(&mut app), position(&app, lost).x), (2, 9.0));
}

#[test]
fn a_cycle_of_parents_is_refused() {
    let mut app = game();
    let a = spawn(&mut app, cube());
    let b = spawn(&mut app, (cube(), ChildOf(a)));
    run(&mut app, 1);
    app.world_mut().entity_mut(a).insert(ChildOf(b));
    app.world_mut().run_schedule(bevy_app::FixedMain);
    let faults: Vec<_> = app.world_mut().resource_mut::<Messages<PhysicsFault>>().drain().collect();
    assert!(faults[0].fault.to_string().contains("cycle"));
}

#[test]
fn a_system_casts_a_ray_and_kicks_what_it_hits() {
    let mut app = game();
    let body = spawn(&mut app, crate_at(4.0, 0.0));
    app.world_mut().resource_mut::<PhysicsSettings>().gravity_3d = Default::default();
    run(&mut app, 1);
    let cast =
        |queries: Queries<D3>| queries.cast_ray(Vec3::ZERO, Vec3::X, 10.0, EntityFilter::new()).unwrap().unwrap();
    let hit: cairn_components::Found<_, _> = app.world_mut().run_system_once(cast).unwrap();
    assert_eq!((hit.entity, hit.distance), (body, 3.5));
    ask(&mut app, move |mut physics| physics.apply_impulse(body, 2.0 * Vec3::X)).unwrap();
    run(&mut app, 65);
    assert_near(position(&app, body), [6.0, 0.0, 0.0], 1e-3);
}

#[test]
fn the_result_does_not_depend_on_frame_times_or_other_components() {
    #[derive(Component)]
    struct Sprite;
    let play = |frames_per_step: u32, decorated: bool| {
        let mut app = game();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP / frames_per_step));
        spawn(&mut app, floor());
        for i in 0..30 {
            let body = spawn(&mut app, crate_at(0.13 * (i % 5) as f32, 1.0 + 1.1 * i as f32));
            if decorated && i % 2 == 0 {
                app.world_mut().entity_mut(body).insert(Sprite);
            }
        }
        run(&mut app, 150 * frames_per_step as usize);
        ask(&mut app, |physics| physics.space().world().state_hash())
    };
    assert_eq!(play(1, false), play(4, true));
}

#[test]
fn a_joint_returns_with_a_body_that_had_lost_all_its_components() {
    let mut app = game();
    let (post, load) = (spawn(&mut app, cube()), spawn(&mut app, crate_at(3.0, 0.0)));
    let joint = spawn(&mut app, Joint::<D3>::from(JointDef::new(JointKind::Distance, post, load)));
    run(&mut app, 2);
    let holds = |app: &mut App| ask(app, move |physics| physics.joint_state(joint).is_some());
    app.world_mut().entity_mut(post).remove::<Collider3D>();
    app.update();
    assert!(!holds(&mut app));
    app.world_mut().entity_mut(post).insert(cube());
    app.update();
    assert!(holds(&mut app));
}

#[test]
fn a_teleport_before_the_first_reading_is_refused() {
    let mut app = game();
    let body = spawn(&mut app, crate_at(0.0, 0.0));
    let fault = ask(&mut app, move |mut physics| physics.teleport(body, Vec3::X)).unwrap_err();
    assert!(fault.to_string().contains("not in the world yet"));
}

#[test]
fn a_bad_first_transform_is_reported_once() {
    let mut app = game();
    spawn(&mut app, (cube(), Transform::from_scale(Vec3::ZERO)));
    assert_eq!(messages::<PhysicsFault>(&mut app, 3).len(), 1);
}
