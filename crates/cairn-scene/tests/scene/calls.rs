//! Driving bodies by entity.

use crate::*;
use cairn_scene::{Collider, Error, Rigidbody, rotation_about_z};
use cairn_sim::{BodyType, Explosion, Geometry, Mesh, Push};

in_2d_and_3d!(
    pushes_obey_newton,
    a_force_does_not_outlast_a_paused_step,
    a_pose_is_set_in_the_world_whatever_the_parent,
    a_kinematic_move_arrives_and_stops,
    sliding_stops_at_static_solids_only,
    bodies_sleep_wake_and_say_so,
    an_explosion_names_what_it_pushed,
    a_refused_call_names_the_entity_and_changes_nothing,
    a_fault_elsewhere_waits_for_the_step,
);

fn about_z<D: Dimension>(rate: f32) -> D::Spin {
    D::lower_spin(glam::Vec3::new(0.0, 0.0, rate))
}

fn pushes_obey_newton<D: Dimension>() {
    let mut scene =
        load_weightless(json!([block::<D>("box", [1.0, 0.0], json!({ "mass": 2, "inertia": 4 }), json!({}))]));
    let (cargo, above) = (find(&scene, "box"), point::<D>(1.0, 1.0));
    scene.apply_impulse::<D>(cargo, vector::<D>(0.0, 2.0)).unwrap();
    scene.apply_impulse_at::<D>(cargo, vector::<D>(4.0, 0.0), above).unwrap();
    scene.apply_angular_impulse::<D>(cargo, about_z::<D>(12.0)).unwrap();
    scene.apply_force::<D>(cargo, vector::<D>(0.0, 120.0)).unwrap();
    scene.apply_force_at::<D>(cargo, vector::<D>(240.0, 0.0), above).unwrap();
    scene.apply_torque::<D>(cargo, about_z::<D>(720.0)).unwrap();
    scene.push(cargo, Push::<D>::impulse(vector::<D>(2.0, 0.0))).unwrap();
    play(&mut scene, 3);
    assert_near(velocity::<D>(&scene, "box").distance(glam::Vec3::new(5.0, 2.0, 0.0)), 0.0, 1e-4);
    assert_near(D::lift_spin(scene.body_state::<D>(cargo).unwrap().angular_velocity).z, 4.0, 1e-4);
}

fn a_pose_is_set_in_the_world_whatever_the_parent<D: Dimension>() {
    for body_type in ["dynamic", "kinematic", "static"] {
        let frame = json!({ "id": "frame", "components": { "Transform": { "position": [3, 1], "rotation": 0.7, "scale": [-2, 2, 2] } } });
        let cargo =
            block::<D>("box", [0.0, 0.0], json!({ "body_type": body_type, "velocity": xy::<D>(0.0, 6.0) }), json!({}));
        let mut scene = load_weightless(json!([frame, under("frame", cargo), loose::<D>("bystander", 9.0, 2.0)]));
        play(&mut scene, 1);
        let cargo = find(&scene, "box");
        scene.set_pose::<D>(cargo, point::<D>(1e5 + 0.0001, 2.0), D::lower_rotation(rotation_about_z(0.25))).unwrap();
        assert_near(body_position::<D>(&scene, "box").x, 1e5 + 0.0001, 1e-6);
        assert_near(scene.body::<D>(cargo).unwrap().quaternion().z, libm::sin(0.125), 1e-6);
        play(&mut scene, 1);
        let rise = if body_type == "static" { 0.0 } else { 0.1 };
        assert_near(
            scene.world_pose(cargo).unwrap().position.distance(DVec3::new(1e5 + 0.0001, 2.0 + rise, 0.0)),
            0.0,
            1e-5,
        );
        assert_eq!(position(&scene, "bystander").x, 9.0);
    }
}

fn a_kinematic_move_arrives_and_stops<D: Dimension>() {
    let mut scene = load(json!([platform::<D>("lift", 0.0, 0.0)]));
    scene.move_kinematic::<D>(find(&scene, "lift"), point::<D>(0.0, 3.0), Default::default(), 1.0).unwrap();
    for expected in [1.5, 3.0, 3.0] {
        play(&mut scene, 30);
        assert_near(position(&scene, "lift").y, expected, 1e-4);
    }
}

fn sliding_stops_at_static_solids_only<D: Dimension>() {
    let tiles = (0..8).map(|x| block::<D>(&format!("tile {x}"), [x.into(), -0.5], Value::Null, json!({})));
    let others = [
        block::<D>("player", [0.0, 2.0], json!({ "body_type": "kinematic" }), json!({})),
        block::<D>("coin", [2.0, 0.5], Value::Null, json!({ "sensor": true })),
        loose::<D>("box", 3.0, 0.5),
        block::<D>("wall", [6.0, 0.5], Value::Null, json!({})),
    ];
    let mut scene = load(tiles.chain(others).collect());
    let player = find(&scene, "player");
    let mut slide = |x, y| D::lift_vector(scene.move_and_slide::<D>(player, vector::<D>(x, y)).unwrap());
    assert_near(slide(0.25, -9.0).distance(glam::Vec3::new(0.25, -1.5, 0.0)), 0.0, 1e-3);
    for _ in 0..45 {
        assert_near(slide(0.1, -0.1).distance(glam::Vec3::new(0.1, 0.0, 0.0)), 0.0, 1e-3);
    }
    assert_near(slide(3.0, 0.2).distance(glam::Vec3::new(0.25, 0.2, 0.0)), 0.0, 1e-3);
    assert_near(position(&scene, "player").distance(DVec3::new(5.0, 0.7, 0.0)), 0.0, 2e-3);
    scene.set_position::<D>(player, point::<D>(0.0, 0.49)).unwrap();
    scene.move_and_slide::<D>(player, vector::<D>(3.0, -0.1)).unwrap();
    assert_near(position(&scene, "player").distance(DVec3::new(3.0, 0.5, 0.0)), 0.0, 2e-3);
    assert!(scene.move_and_slide::<D>(find(&scene, "box"), vector::<D>(1.0, 0.0)).is_err());
}

fn bodies_sleep_wake_and_say_so<D: Dimension>() {
    let mut scene = load(json!([ground::<D>(json!({})), loose::<D>("box", 0.0, 0.5)]));
    let cargo = find(&scene, "box");
    let changes = |scene: &mut Scene| {
        scene.step().unwrap();
        scene.events().sleep_changes().map(|change| (change.entity, change.asleep)).collect::<Vec<_>>()
    };
    play(&mut scene, 5);
    for wake in [|scene: &mut Scene, cargo| scene.wake::<D>(cargo).unwrap(), |scene: &mut Scene, _| scene.wake_all()] {
        scene.sleep::<D>(cargo).unwrap();
        assert_eq!(changes(&mut scene), [(cargo, true)]);
        wake(&mut scene, cargo);
        assert_eq!(changes(&mut scene), [(cargo, false)]);
    }
}

fn an_explosion_names_what_it_pushed<D: Dimension>() {
    let mut scene = load_weightless(json!([loose::<D>("near", 2.0, 0.0), loose::<D>("far", 20.0, 0.0)]));
    let blasts = scene.explode(Explosion::<D>::new(point::<D>(0.0, 0.0), 5.0, 3.0)).unwrap();
    assert_eq!(blasts.iter().map(|blast| blast.0).collect::<Vec<_>>(), [find(&scene, "near")]);
    assert_near(velocity::<D>(&scene, "near").x, 3.0, 0.05);
}

fn a_refused_call_names_the_entity_and_changes_nothing<D: Dimension>() {
    let mut scene = load(json!([loose::<D>("box", 0.0, 0.0), platform::<D>("lift", 9.0, 0.0), { "id": "ghost" }]));
    let (before, [cargo, lift, ghost]) = (scene.state_hash(), ["box", "lift", "ghost"].map(|id| find(&scene, id)));
    let nan = vector::<D>(f32::NAN, 0.0);
    for (outcome, words) in [
        (scene.apply_force::<D>(cargo, nan), ["\"box\"", "force"]),
        (scene.set_velocity::<D>(cargo, nan), ["\"box\"", "velocity"]),
        (scene.set_position::<D>(cargo, point::<D>(f64::INFINITY, 0.0)), ["\"box\"", "position"]),
        (scene.move_and_slide::<D>(lift, nan).map(drop), ["\"lift\"", "motion"]),
        (scene.move_kinematic::<D>(cargo, point::<D>(1.0, 0.0), Default::default(), 1.0), ["\"box\"", "kinematic"]),
        (scene.wake::<D>(ghost), ["\"ghost\"", "missing"]),
    ] {
        let text = outcome.unwrap_err().to_string();
        assert!(words.iter().all(|word| text.contains(word)), "{text}");
    }
    assert_eq!((scene.state_hash(), position(&scene, "box")), (before, DVec3::ZERO));
    scene.despawn(cargo).unwrap();
    assert_eq!(scene.wake::<D>(cargo), Err(Error::Removed(cargo)));
}

fn a_fault_elsewhere_waits_for_the_step<D: Dimension>() {
    let mut scene = load(json!([loose::<D>("box", 0.0, 0.0), loose::<D>("bad", 9.0, 0.0)]));
    let bad = find(&scene, "bad");
    let source = match D::DIMENSIONS {
        2 => cairn_sim::MeshSource::Chain {
            points: vec![glam::Vec2::ZERO, glam::Vec2::X],
            looped: false,
            reversed: false,
        },
        _ => cairn_sim::MeshSource::Triangles { vertices: glam::Vec3::AXES.into(), triangles: vec![[0, 1, 2]] },
    };
    scene.insert(bad, Collider::new(Geometry::<D>::from(Mesh::from_source(source).unwrap()))).unwrap();
    scene.apply_impulse::<D>(find(&scene, "box"), vector::<D>(1.0, 0.0)).unwrap();
    assert!(scene.step().unwrap_err().to_string().contains("\"bad\""));
    scene.edit(bad, |body: &mut Rigidbody<D>| body.body_type = BodyType::Static).unwrap();
    play(&mut scene, 60);
    assert_near(position(&scene, "box").x, 1.0, 1e-4);
    assert!(scene.body::<D>(bad).is_some());
}

fn a_force_does_not_outlast_a_paused_step<D: Dimension>() {
    let mut scene = load_weightless(json!([loose::<D>("box", 0.0, 0.0)]));
    for step in 0..=10 {
        scene.set_paused(step < 10);
        scene.apply_force::<D>(find(&scene, "box"), vector::<D>(60.0, 0.0)).unwrap();
        scene.step().unwrap();
    }
    assert_near(velocity::<D>(&scene, "box").x, 1.0, 1e-5);
}
