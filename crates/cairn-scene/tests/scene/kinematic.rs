//! Transforms that lead kinematic bodies, and bodies under moving parents.

use crate::*;
use cairn_scene::{App, Rigidbody, rotation_about_z};
use cairn_sim::{BodyType, D2, D3};

in_2d_and_3d!(
    a_platform_moved_by_its_transform_carries_a_box_and_a_character,
    a_write_sweeps_over_the_frames_steps_pushes_and_stops,
    a_target_waits_for_the_next_step,
    a_write_is_not_lost_when_the_body_changes_before_the_step,
    a_new_body_is_put_in_its_place_without_a_sweep,
    a_platform_written_to_where_it_is_lets_its_rider_sleep,
    a_child_keeps_up_with_a_parent_that_moves_and_turns,
    a_childs_own_velocity_is_in_its_parents_frame,
    a_swept_parent_leaves_its_dynamic_child_to_the_joint,
    a_child_that_leaves_its_parent_stops_following,
    a_character_under_a_platform_moves_in_world_space,
    water_goes_along_with_the_body_that_carries_it,
    a_follower_never_pushes_what_it_follows,
    a_far_or_sharp_target_is_reached,
    a_write_leaves_the_motion_that_it_does_not_set,
    a_move_ends_when_its_body_is_taken_out,
    a_character_rides_and_jumps_from_its_first_step,
);

fn a_platform_moved_by_its_transform_carries_a_box_and_a_character<D: Dimension>() {
    for (moved, frame_time) in [("platform", 1.0 / 60.0), ("platform", 0.05), ("group", 0.05), ("group", 1.0 / 120.0)] {
        let walker =
            json!({ "id": "walker", "components": { "Transform": { "position": [-1, 1.42] }, D::CHARACTER: {} } });
        let entities = json!([{ "id": "group" }, under("group", platform::<D>("platform", 0.0, 0.0)), loose::<D>("box", 1.0, 1.0), walker]);
        let (mut app, mut time) = (App::new(load(entities)), 0.0);
        let path = |time: f64| 1.0 - libm::cos(time);
        app.on_update(move |game| {
            time += f64::from(game.dt());
            let entity = find(game.scene(), moved);
            game.scene_mut().insert(entity, Transform::at(path(time), 0.5 * path(time), 0.0))
        });
        (0..(3.0 / frame_time) as u32).for_each(|_| _ = app.frame(frame_time).unwrap());
        let at = |id| body_position::<D>(app.scene(), id) - body_position::<D>(app.scene(), "platform");
        assert_near(body_position::<D>(app.scene(), "platform").x, path(3.0), 0.03);
        assert_near(at("box").distance(DVec3::new(1.0, 1.0, 0.0)), 0.0, 0.1);
        assert_near(at("walker").distance(DVec3::new(-1.0, 1.42, 0.0)), 0.0, 0.02);
    }
}

fn a_write_sweeps_over_the_frames_steps_pushes_and_stops<D: Dimension>() {
    let mut scene = load_weightless(json!([platform::<D>("ram", 0.0, 0.0), loose::<D>("box", 2.7, 0.0)]));
    play(&mut scene, 1);
    shift(&mut scene, "ram", 0.6, 0.0);
    assert_eq!(scene.begin_frame(Some(0.05)).unwrap(), 3);
    for step in 1..=3 {
        scene.step().unwrap();
        assert_near(body_position::<D>(&scene, "ram").x, 0.2 * f64::from(step), 1e-6);
        assert_eq!(position(&scene, "ram").x, 0.6);
    }
    assert_near(velocity::<D>(&scene, "box").x, 12.0, 0.5);

    scene.begin_frame(Some(0.05)).unwrap();
    shift(&mut scene, "ram", 0.0, 0.3);
    for _ in 0..5 {
        scene.step().unwrap();
        assert_near(body_position::<D>(&scene, "ram").distance(DVec3::new(0.6, 0.3, 0.0)), 0.0, 1e-6);
    }
}

fn a_target_waits_for_the_next_step<D: Dimension>() {
    let mut scene = load(json!([platform::<D>("lift", 0.0, 0.0)]));
    play(&mut scene, 1);
    shift(&mut scene, "lift", 1.0, 0.0);
    assert_eq!(scene.advance(0.01).unwrap(), 0);
    assert_eq!((body_position::<D>(&scene, "lift").x, position(&scene, "lift").x), (0.0, 1.0));
    assert_eq!(scene.advance(0.01).unwrap(), 1);
    assert_near(body_position::<D>(&scene, "lift").x, 1.0, 1e-6);
}

fn a_write_is_not_lost_when_the_body_changes_before_the_step<D: Dimension>() {
    let edits: [fn(&mut Rigidbody<D>); 4] = [
        |body| body.body_type = BodyType::Dynamic,
        |body| body.body_type = BodyType::Static,
        |body| body.enabled = false,
        |body| body.user_data = 1,
    ];
    for (edit, syncs) in edits.into_iter().flat_map(|edit| [(edit, false), (edit, true)]) {
        let mut scene = load_weightless(json!([platform::<D>("lift", 0.0, 0.0)]));
        play(&mut scene, 1);
        shift(&mut scene, "lift", 1.0, 0.0);
        if syncs {
            scene.sync().unwrap();
        }
        scene.edit(find(&scene, "lift"), edit).unwrap();
        play(&mut scene, 3);
        assert_near(body_position::<D>(&scene, "lift").x, 1.0, 1e-6);
        assert_near(position(&scene, "lift").x, 1.0, 1e-6);
    }
}

fn a_new_body_is_put_in_its_place_without_a_sweep<D: Dimension>() {
    let mut scene = load_weightless(json!([platform::<D>("ram", 0.0, 0.0), loose::<D>("box", 3.0, 0.0)]));
    shift(&mut scene, "ram", 9.0, 0.0);
    scene.sync().unwrap();
    assert_eq!(body_position::<D>(&scene, "ram").x, 9.0);
    play(&mut scene, 2);
    scene.set_position::<D>(find(&scene, "ram"), point::<D>(0.0, 0.0)).unwrap();
    play(&mut scene, 2);
    assert_eq!((position(&scene, "ram").x, position(&scene, "box").x), (0.0, 3.0));
}

fn a_platform_written_to_where_it_is_lets_its_rider_sleep<D: Dimension>() {
    let mut scene = load(json!([platform::<D>("platform", 0.0, 0.0), loose::<D>("box", 0.1, 1.1)]));
    let resting = Transform { rotation: rotation_about_z(0.01), ..Transform::at(0.123_456_789, 0.031, 0.0) };
    for _ in 0..200 {
        scene.insert(find(&scene, "platform"), resting).unwrap();
        scene.step().unwrap();
    }
    assert!(scene.body::<D>(find(&scene, "box")).unwrap().is_sleeping());
}

fn spin<D: Dimension>(rate: f64) -> Value {
    if D::DIMENSIONS == 2 { json!(rate) } else { json!([0, 0, rate]) }
}

fn a_child_keeps_up_with_a_parent_that_moves_and_turns<D: Dimension>() {
    for (parent, child) in [("kinematic", "kinematic"), ("dynamic", "kinematic"), ("kinematic", "static")] {
        let motion = json!({ "body_type": parent, "velocity": xy::<D>(3.0, 0.0), "angular_velocity": spin::<D>(2.0) });
        let arm = |id, parent| under(parent, block::<D>(id, [2.0, 0.0], json!({ "body_type": child }), json!({})));
        let mut scene = load_weightless(json!([
            arm("hand", "arm"),
            block::<D>("hub", [0.0, 0.0], motion, json!({})),
            arm("arm", "hub")
        ]));
        for step in 1..=300 {
            scene.step().unwrap();
            let time = f64::from(step) / 60.0;
            let expected = DVec3::new(3.0 * time + 4.0 * libm::cos(2.0 * time), 4.0 * libm::sin(2.0 * time), 0.0);
            assert_near(body_position::<D>(&scene, "hand").distance(expected), 0.0, 2e-3);
            assert_near(
                scene.world_pose(find(&scene, "hand")).unwrap().position.distance(body_position::<D>(&scene, "hand")),
                0.0,
                1e-4,
            );
        }
        assert_eq!(position(&scene, "hand"), DVec3::new(2.0, 0.0, 0.0));
    }
}

fn a_childs_own_velocity_is_in_its_parents_frame<D: Dimension>() {
    let ship =
        with(platform::<D>("ship", 0.0, 0.0), &format!("components/{}/velocity", D::RIGIDBODY), xy::<D>(5.0, 0.0));
    let lift =
        block::<D>("lift", [0.0, 2.0], json!({ "body_type": "kinematic", "velocity": xy::<D>(0.0, 1.0) }), json!({}));
    let mut scene = load(json!([ship, under("ship", lift)]));
    play(&mut scene, 60);
    assert_near(body_position::<D>(&scene, "lift").distance(DVec3::new(5.0, 3.0, 0.0)), 0.0, 1e-4);
    scene.set_velocity::<D>(find(&scene, "lift"), vector::<D>(-1.0, 0.0)).unwrap();
    play(&mut scene, 60);
    assert_near(body_position::<D>(&scene, "lift").distance(DVec3::new(9.0, 3.0, 0.0)), 0.0, 1e-4);
    assert_near(position(&scene, "lift").distance(DVec3::new(-1.0, 3.0, 0.0)), 0.0, 1e-4);
}

fn a_swept_parent_leaves_its_dynamic_child_to_the_joint<D: Dimension>() {
    let rope = json!({ "type": "distance", "body_a": "crane", "body_b": "load" });
    let swing = |parent: Value| {
        let cargo = with(
            with(loose::<D>("load", 0.0, -3.0), "parent", parent),
            &format!("components/{}", D::JOINT),
            rope.clone(),
        );
        let mut scene = load(json!([platform::<D>("crane", 0.0, 0.0), cargo]));
        play(&mut scene, 1);
        for _ in 0..20 {
            shift(&mut scene, "crane", 0.05, 0.0);
            scene.step().unwrap();
        }
        let at = body_position::<D>(&scene, "load");
        assert_near(scene.world_pose(find(&scene, "load")).unwrap().position.distance(at), 0.0, 1e-5);
        at
    };
    assert_eq!(swing(json!("crane")), swing(Value::Null));
    assert!(swing(json!("crane")).x < 0.2);
}

fn a_child_that_leaves_its_parent_stops_following<D: Dimension>() {
    let ship =
        with(platform::<D>("ship", 0.0, 0.0), &format!("components/{}/velocity", D::RIGIDBODY), xy::<D>(6.0, 0.0));
    let mut scene =
        load(json!([ship, under("ship", block::<D>("mast", [0.0, 2.0], json!({ "body_type": "static" }), json!({})))]));
    let mast = find(&scene, "mast");
    play(&mut scene, 10);
    assert_near(body_position::<D>(&scene, "mast").x, 1.0, 1e-5);
    scene.set_active(mast, false).unwrap();
    play(&mut scene, 10);
    scene.set_active(mast, true).unwrap();
    play(&mut scene, 10);
    assert_near(body_position::<D>(&scene, "mast").x, 3.0, 1e-5);
    scene.set_parent(mast, None).unwrap();
    play(&mut scene, 10);
    assert_eq!(
        (body_position::<D>(&scene, "mast").x, scene.body::<D>(mast).unwrap().body_type()),
        (0.0, BodyType::Static)
    );
}

fn a_character_under_a_platform_moves_in_world_space<D: Dimension>() {
    let ship =
        with(platform::<D>("ship", 0.0, 0.0), &format!("components/{}/velocity", D::RIGIDBODY), xy::<D>(2.0, 0.0));
    let sailor = json!({ "id": "sailor", "parent": "ship", "components": { "Transform": { "position": [0, 1.42] }, D::CHARACTER: {} } });
    let mut scene = load(json!([ship, sailor]));
    play(&mut scene, 120);
    assert_near(body_position::<D>(&scene, "sailor").x, 4.0, 0.05);
    assert_near(position(&scene, "sailor").x, 0.0, 0.05);
}

fn water_goes_along_with_the_body_that_carries_it<D: Dimension>() {
    let lift =
        with(platform::<D>("lock", 0.0, -5.0), &format!("components/{}/velocity", D::RIGIDBODY), xy::<D>(0.0, 0.2));
    let pool = json!({ "id": "pool", "parent": "lock", "components": { "Transform": { "position": [0, 5] }, "Water": { "wave_height": 0 } } });
    let mut scene = load(json!([lift, pool, block::<D>("raft", [0.0, 0.0], json!({ "buoyancy": 2 }), json!({}))]));
    play(&mut scene, 600);
    assert_near(position(&scene, "raft").y, 2.0, 0.1);
}

#[test]
fn a_collider_follows_a_body_of_the_other_dimension() {
    let cart = block::<D2>("cart", [0.0, 0.0], json!({ "velocity": [3, 0] }), json!({}));
    let mut scene =
        load_weightless(json!([cart, under("cart", block::<D3>("skin", [0.0, 1.0], Value::Null, json!({})))]));
    play(&mut scene, 60);
    assert_near(body_position::<D3>(&scene, "skin").distance(DVec3::new(3.0, 1.0, 0.0)), 0.0, 1e-4);
}

fn a_follower_never_pushes_what_it_follows<D: Dimension>() {
    let walker = json!({ "id": "owner", "components": { "Transform": { "position": [0, 0.92] }, D::CHARACTER: { "velocity": xy::<D>(3.0, 0.0) } } });
    let sledge = block::<D>("owner", [0.0, 0.5], json!({ "velocity": xy::<D>(3.0, 0.0) }), json!({ "friction": 0 }));
    for (owner, height) in [(walker, 0.92), (sledge, 0.5)] {
        let sword = under("owner", block::<D>("sword", [0.4, 0.3], json!({ "body_type": "kinematic" }), json!({})));
        let mut scene = load(json!([sword, ground::<D>(json!({})), owner]));
        play(&mut scene, 60);
        assert_near(position(&scene, "owner").distance(DVec3::new(3.0, height, 0.0)), 0.0, 0.01);
        assert_near(velocity::<D>(&scene, "sword").x, 3.0, 0.01);

        // Once it is let go, it is in the way.
        let sword = find(&scene, "sword");
        scene.set_parent(sword, None).unwrap();
        scene.set_position::<D>(sword, point::<D>(5.0, 0.8)).unwrap();
        play(&mut scene, 60);
        assert!(position(&scene, "owner").x < 4.25);
    }
}

fn a_far_or_sharp_target_is_reached<D: Dimension>() {
    for (x, angle) in [(100.0, 0.1), (0.1, 3.0), (1e5, -3.0)] {
        let mut scene = load(json!([platform::<D>("written", 0.0, 0.0), platform::<D>("moved", 0.0, 9.0)]));
        play(&mut scene, 1);
        let rotation = rotation_about_z(angle);
        scene.insert(find(&scene, "written"), Transform { rotation, ..Transform::at(x, 0.0, 0.0) }).unwrap();
        scene
            .move_kinematic::<D>(find(&scene, "moved"), point::<D>(x, 9.0), D::lower_rotation(rotation), 1.0 / 60.0)
            .unwrap();
        play(&mut scene, 3);
        for id in ["written", "moved"] {
            assert_near(body_position::<D>(&scene, id).x, x, 1e-4);
            assert_near(position(&scene, id).x, x, 1e-4);
            assert_near(scene.body::<D>(find(&scene, id)).unwrap().quaternion().dot(rotation).abs(), 1.0, 1e-6);
        }
    }
}

fn a_write_leaves_the_motion_that_it_does_not_set<D: Dimension>() {
    let missile = block::<D>(
        "missile",
        [0.0, 0.0],
        json!({ "body_type": "kinematic", "velocity": xy::<D>(2.0, 0.0) }),
        json!({}),
    );
    let saw = block::<D>(
        "saw",
        [0.0, 9.0],
        json!({ "body_type": "kinematic", "angular_velocity": spin::<D>(1.0) }),
        json!({}),
    );
    let mut scene = load(json!([missile, saw]));
    for step in 0..60 {
        scene.step().unwrap();
        if step < 30 {
            let turn = |transform: &mut Transform| transform.rotation = rotation_about_z(0.01 * f64::from(step));
            scene.edit(find(&scene, "missile"), turn).unwrap();
            shift(&mut scene, "saw", 0.1, 0.0);
        }
    }
    assert_near(position(&scene, "missile").x, 2.0, 1e-4);
    assert_near(position(&scene, "saw").x, 3.0, 1e-4);
    assert_near(scene.body::<D>(find(&scene, "saw")).unwrap().quaternion().z, libm::sin(0.5), 1e-4);
}

fn a_move_ends_when_its_body_is_taken_out<D: Dimension>() {
    let mut scene = load(json!([platform::<D>("lift", 0.0, 0.0)]));
    let lift = find(&scene, "lift");
    scene.move_kinematic::<D>(lift, point::<D>(1.0, 0.0), Default::default(), 0.5).unwrap();
    for active in [false, true, true] {
        play(&mut scene, 15);
        scene.set_active(lift, active).unwrap();
    }
    assert_near(position(&scene, "lift").x, 0.5, 1e-4);
}

fn a_character_rides_and_jumps_from_its_first_step<D: Dimension>() {
    let lift =
        with(platform::<D>("lift", 0.0, 0.0), &format!("components/{}/velocity", D::RIGIDBODY), xy::<D>(3.0, -3.0));
    let walker = json!({ "id": "walker", "components": { "Transform": { "position": [0, 1.42] }, D::CHARACTER: {} } });
    let mut scene = load(json!([walker, lift]));
    assert!(scene.clone().jump::<D>(find(&scene, "walker"), 5.0).unwrap());
    play(&mut scene, 10);
    assert_near(
        (position(&scene, "walker") - position(&scene, "lift")).distance(DVec3::new(0.0, 1.42, 0.0)),
        0.0,
        1e-3,
    );
}
