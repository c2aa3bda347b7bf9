use crate::*;
use bevy_asset::{AssetPlugin, Assets};
use bevy_gizmos::{GizmoAsset, GizmoPlugin};

/// It moves 1 along X in each step, of which a frame is a quarter.
fn glider() -> (App, Entity) {
    let mut app = game();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP / 4));
    let rigidbody = Rigidbody3D { velocity: (64.0 * Vec3::X).to_cairn(), gravity_scale: 0.0, ..Rigidbody3D::default() };
    let body = spawn(&mut app, (rigidbody, cube()));
    run(&mut app, 4);
    (app, body)
}

#[test]
fn transforms_move_evenly_between_steps() {
    let (mut app, body) = glider();
    for frame in 0..12 {
        assert_near(position(&app, body), [0.25 * frame as f32, 0.0, 0.0], 1e-5);
        app.update();
    }
    app.world_mut().resource_mut::<PhysicsSettings>().interpolate = false;
    app.update();
    assert_near(position(&app, body), [4.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_few_bodies_among_many_transforms_move_evenly_too() {
    let (mut app, body) = glider();
    app.world_mut().spawn_batch([Transform::IDENTITY; 50]);
    for frame in 0..12 {
        assert_near(position(&app, body), [0.25 * frame as f32, 0.0, 0.0], 1e-5);
        app.update();
    }
}

#[test]
fn turning_a_body_in_each_frame_keeps_its_way_smooth() {
    let (mut app, body) = glider();
    for frame in 1..12 {
        let turn = Quat::from_rotation_y(0.1 * frame as f32);
        transform(&mut app, body).rotation = turn;
        app.update();
        assert_near(position(&app, body), [0.25 * frame as f32, 0.0, 0.0], 1e-5);
        assert!(transform(&mut app, body).rotation.abs_diff_eq(turn, 1e-6));
    }
}

#[test]
fn an_entity_that_leaves_physics_stays_where_it_last_was() {
    let (mut app, body) = glider();
    app.update();
    app.world_mut().entity_mut(body).remove::<(Rigidbody3D, Collider3D)>();
    transform(&mut app, body).translation.y = 7.0;
    app.update();
    assert_near(position(&app, body), [1.0, 7.0, 0.0], 1e-5);
}

#[test]
fn sorting_sprites_by_depth_does_not_touch_2d_bodies() {
    let play = |sorts: bool| {
        let mut app = game();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP / 2));
        spawn(&mut app, Collider2D::new(ColliderShape::rect(20.0, 1.0)));
        let tumbler = Transform::from_xyz(0.0, 2.0, 0.0).with_rotation(Quat::from_rotation_z(0.5));
        let body = spawn(&mut app, (Rigidbody2D::default(), Collider2D::new(ColliderShape::rect(1.0, 1.0)), tumbler));
        for frame in 0..400 {
            transform(&mut app, body).translation.z = if sorts { frame as f32 } else { 0.0 };
            app.update();
        }
        assert_eq!(position(&app, body).z, if sorts { 399.0 } else { 0.0 });
        app.world_mut().run_system_once(|queries: Queries<D2>| (queries.space().world().state_hash(),)).unwrap()
    };
    let hashes: [(u64,); 2] = [false, true].map(play);
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn fixed_systems_see_the_poses_of_steps() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);
    let (mut app, _) = glider();
    let look = |body: Single<&Transform>, mut seen: ResMut<Seen>| seen.0.push(body.translation.x);
    app.init_resource::<Seen>().add_systems(FixedFirst, look).add_systems(FixedPostUpdate, look.after(PhysicsStep));
    run(&mut app, 8);
    assert_eq!(app.world().resource::<Seen>().0, [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn a_write_between_steps_changes_only_what_it_writes_and_shows_at_once() {
    let (mut app, body) = glider();
    app.update();
    transform(&mut app, body).translation.y = 50.0;
    app.update();
    assert_near(position(&app, body), [0.5, 50.0, 0.0], 1e-5);
    run(&mut app, 3);
    assert_near(position(&app, body), [1.25, 50.0, 0.0], 1e-5);

    ask(&mut app, move |mut physics| physics.teleport(body, Vec3::Z)).unwrap();
    app.update();
    assert_eq!(position(&app, body), Vec3::Z);
}

#[test]
fn a_body_at_rest_does_not_change_its_transform() {
    let mut app = game();
    spawn(&mut app, floor());
    let body = spawn(&mut app, crate_at(0.0, 0.5));
    run(&mut app, 100);
    let changed = |app: &App| app.world().entity(body).get_ref::<Transform>().unwrap().last_changed();
    let before = changed(&app);
    run(&mut app, 10);
    assert_eq!(changed(&app), before);
}

#[test]
fn gizmos_show_the_edges_of_a_box_on_request() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), bevy_mesh::MeshPlugin));
    app.add_plugins((GizmoPlugin, CairnPlugin));
    spawn(&mut app, (cube(), Transform::from_xyz(10.0, 0.0, 0.0)));
    let ends = |app: &mut App| -> Vec<Vec3> {
        run(app, 2);
        app.world()
            .resource::<Assets<GizmoAsset>>()
            .iter()
            .flat_map(|(_, gizmo)| gizmo.list_positions.clone())
            .collect()
    };
    assert_eq!(ends(&mut app), []);
    app.init_resource::<ShowPhysics>();
    let ends = ends(&mut app);
    assert_eq!(ends.len(), 24);
    assert!(ends.iter().all(|&end| (end - 10.0 * Vec3::X).abs() == Vec3::splat(0.5)));
}
