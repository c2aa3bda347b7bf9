//! What the fields of a good file mean.

use crate::{assert_near, cargo, find, floor, load, load_weightless, load_with, play, position, with};
use cairn_scene::Scene;
use cairn_sim::{D2, D3, Geometry, Phase};
use glam::{Vec2, Vec3};
use serde_json::json;
use std::f64::consts::{FRAC_PI_2, PI};

#[test]
fn a_2d_and_a_3d_world_run_side_by_side_without_meeting() {
    let ball = json!({ "id": "ball", "components": {
        "Transform": { "position": [0, 2, 0] }, "Rigidbody3D": {}, "Collider3D": { "shape": "sphere", "radius": 0.5 } } });
    let mut scene = load(json!([floor(), cargo("box", 0.0, 2.0), ball]));
    play(&mut scene, 120);
    assert_near(position(&scene, "box").y, 0.5, 0.02);
    assert_near(position(&scene, "ball").y, 2.0 - 9.81 * 2.0, 0.2);
}

#[test]
fn physics_settings_reach_the_world() {
    let physics = json!({ "gravity_2d": [2, 0], "fixed_timestep": 0.01, "allow_sleep": false });
    let mut scene = load_with(physics, json!([cargo("box", 0.0, 0.0)]));
    play(&mut scene, 100);
    assert_near(scene.body::<D2>(find(&scene, "box")).unwrap().velocity().x, 2.0, 1e-3);
    assert!(!scene.world::<D2>().settings().allow_sleep);
}

#[test]
fn rigidbody_fields_shape_the_motion() {
    let body = |id, x, rigidbody| with(cargo(id, x, 0.0), "components/Rigidbody2D", rigidbody);
    let mut scene = load(json!([
        body("rising", 0.0, json!({ "gravity_scale": -1, "mass": 12.5 })),
        body(
            "damped",
            10.0,
            json!({ "velocity": [1, 0], "angular_velocity": 1, "linear_damping": 1, "angular_damping": 2 })
        ),
        body("locked", 20.0, json!({ "angular_velocity": 3, "lock_rotation": true })),
        body("driven", 30.0, json!({ "body_type": "kinematic", "velocity": [2, 0] })),
        body("fixed", 40.0, json!({ "body_type": "static" })),
    ]));
    play(&mut scene, 60);
    let body = |id| scene.body::<D2>(find(&scene, id)).unwrap();
    assert_near(body("rising").velocity().y, 9.81, 1e-2);
    assert_near(body("rising").mass(), 12.5, 1e-4);
    assert_near(body("damped").velocity().x, libm::exp(-1.0), 0.01);
    assert_near(body("damped").angular_velocity(), libm::exp(-2.0), 0.01);
    assert_eq!(body("locked").rotation(), 0.0);
    assert_near(position(&scene, "driven").x, 32.0, 1e-3);
    assert_eq!(position(&scene, "fixed").y, 0.0);
}

#[test]
fn a_list_of_colliders_makes_one_body_with_offsets_and_densities() {
    let parts = json!([
        { "shape": "box", "half_extents": [0.5, 0.5] },
        { "shape": "polygon", "points": [[1, 0], [0, 1], [0, 0], [1, 1]], "offset": [4.5, -0.5], "rotation": FRAC_PI_2, "density": 3 },
    ]);
    let scene = load(json!([with(cargo("hammer", 0.0, 0.0), "components/Collider2D", parts)]));
    let body = scene.body::<D2>(find(&scene, "hammer")).unwrap();
    assert_near(body.mass(), 4.0, 1e-4);
    assert_near(body.center_of_mass().x, 3.0, 1e-4);
    assert_near(body.center_of_mass().y, 0.0, 1e-4);
}

#[test]
fn a_bodys_material_serves_shapes_without_one_and_mixes_with_the_rest() {
    for (own, mixed) in [(json!(null), 0.1f64), (json!(0.4), 0.2)] {
        let rigidbody = json!({ "friction": 0.1, "restitution": 0.5, "velocity": [9, 0, 0] });
        let mut scene = load(json!([
            crate::ground::<D3>(json!({ "friction": 1 })),
            crate::block::<D3>("slider", [0.0, 0.5], rigidbody, json!({ "friction": own })),
            crate::block::<D3>("bouncer", [-5.0, 2.5], json!({ "restitution": 0.5 }), json!({ "restitution": own })),
        ]));
        play(&mut scene, 57);
        assert_near(crate::velocity::<D3>(&scene, "slider").x, 9.0 - mixed.sqrt() * 9.81 * 0.95, 0.05);
        assert_near(position(&scene, "bouncer").y, 1.0, 0.05);
    }
}

#[test]
fn an_angle_and_a_quaternion_give_the_same_turn() {
    let turned = |id, x, rotation| with(cargo(id, x, 0.0), "components/Transform/rotation", rotation);
    let scene = load(json!([turned("a", 0.0, json!(PI / 3.0)), turned("b", 5.0, json!([0, 0, 0.5, 0.866]))]));
    for id in ["a", "b"] {
        assert_near(scene.body::<D2>(find(&scene, id)).unwrap().rotation(), PI / 3.0, 1e-4);
    }
}

#[test]
fn uneven_scale_stretches_boxes_and_gives_radii_the_largest_factor_across_them() {
    let scene = load(json!([{ "id": "scaled", "components": {
        "Transform": { "scale": [2, -5, 3] },
        "Collider3D": [
            { "shape": "box", "half_extents": [1, 1, 1], "offset": [1, 1, 1] },
            { "shape": "sphere", "radius": 1 },
            { "shape": "capsule", "radius": 1, "half_height": 1 }] } }]));
    let body = scene.body::<D3>(find(&scene, "scaled")).unwrap().id();
    let shapes: Vec<_> = scene.world::<D3>().shapes(body).collect();
    assert_eq!(shapes[0].offset, Vec3::new(2.0, -5.0, 3.0));
    assert!(matches!(shapes[0].geometry, Geometry::Box { half_extents } if half_extents == Vec3::new(2.0, 5.0, 3.0)));
    assert!(matches!(shapes[1].geometry, Geometry::Ball { radius: 5.0 }));
    assert!(matches!(shapes[2].geometry, Geometry::Capsule { radius: 3.0, half_height: 5.0 }));
}

#[test]
fn mirrored_chains_and_meshes_keep_their_solid_side() {
    let mut scene = load(json!([
        { "id": "ground", "components": {
            "Transform": { "scale": [-1, 1] },
            "Collider2D": { "shape": "chain", "points": [[5, 0], [-5, 0]] },
            "Collider3D": { "shape": "mesh", "vertices": [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], "triangles": [[0, 1, 2]] } } },
        cargo("box", 0.0, 1.0),
        { "id": "ball", "components": {
            "Transform": { "position": [0, 1, 0] }, "Rigidbody3D": {}, "Collider3D": { "shape": "sphere", "radius": 0.5 } } },
    ]));
    play(&mut scene, 90);
    assert_near(position(&scene, "box").y, 0.5, 0.02);
    assert_near(position(&scene, "ball").y, 0.5, 0.02);
}

#[test]
fn positions_keep_their_precision_far_out_and_2d_leaves_z_alone() {
    let far = with(cargo("far", 0.0, 0.0), "components/Transform/position", json!([100_000.000_1, 0, 7]));
    let mut scene = load_weightless(json!([with(far, "components/Rigidbody2D/velocity", json!([0.1, 0]))]));
    play(&mut scene, 60);
    assert_near(position(&scene, "far").x, 100_000.100_1, 1e-5);
    assert_eq!(position(&scene, "far").z, 7.0);
}

#[test]
fn an_inactive_entity_keeps_its_state_and_blocks_nothing() {
    let ghost = with(cargo("ghost", 0.0, 0.0), "components/Rigidbody2D/velocity", json!([1, 0]));
    let mut scene = load(json!([with(ghost, "active", json!(false)), cargo("box", 0.0, 1.0)]));
    play(&mut scene, 60);
    let ghost = scene.body_state::<D2>(find(&scene, "ghost")).unwrap();
    assert_eq!((ghost.position.x, ghost.velocity), (0.0, Vec2::X));
    assert!(position(&scene, "box").y < -3.0);
}

#[test]
fn bodies_are_made_in_file_order_so_the_earlier_entity_is_a() {
    for (entities, first) in
        [(json!([floor(), cargo("box", 0.0, 0.5)]), "floor"), (json!([cargo("box", 0.0, 0.5), floor()]), "box")]
    {
        let mut scene = load(entities);
        scene.step().unwrap();
        let contacts: Vec<_> = scene.contacts().map(|contact| (contact.step, contact.phase, contact.a)).collect();
        assert_eq!(contacts, [(1, Phase::Enter, find(&scene, first))]);
    }
}

#[test]
fn files_as_editors_and_exporters_save_them_play_like_clean_ones() {
    let clean = r#"{"format": 1, "entities": [
        {"id": "café", "components": {"Transform": {"position": [0.0, 2.0]}, "Rigidbody2D": {"angular_velocity": 1.0},
            "Collider2D": {"shape": "circle", "radius": 1.0}}}]}"#;
    let reordered = r#"{"entities": [{"components": {"Collider2D": {"radius": 1, "shape": "circle"},
        "Rigidbody2D": {"angular_velocity": 1}, "Transform": {"position": [0, 2]}}, "id": "café"}], "format": 1.0}"#;
    let hash = |text: &str| {
        let mut scene = Scene::from_json(text).unwrap();
        assert!(scene.find("café").is_some());
        play(&mut scene, 10);
        scene.state_hash()
    };
    for variant in [
        reordered.to_string(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace(".0", ""),
        clean.replace("0.0", "-0.0").replace("2.0", "2E0"),
        clean.replace('é', "\\u00e9").replace("radius", "r\\u0061dius"),
        clean.replace(r#""components""#, r#""parent": null, "components""#),
        clean.replace(r#""radius""#, r#""sensor": false, "radius""#),
        clean.replace(r#""angular_velocity""#, r#""continuous": false, "report_contacts": true, "angular_velocity""#),
    ] {
        assert_eq!(hash(&variant), hash(clean), "{variant}");
    }
}

#[test]
fn a_hundred_thousand_entities_load_under_one_parent() {
    let tile = |i| {
        format!(
            r#"{{"id": "t{i}", "parent": "root", "components": {{"Transform": {{"position": [{}, {}]}},
                "Collider2D": {{"shape": "circle", "radius": 0.4}}}}}}"#,
            i % 300,
            i / 300
        )
    };
    let tiles: Vec<_> = (0..100_000).map(tile).collect();
    let scene = Scene::from_json(format!(r#"{{"entities": [{}, {{"id": "root"}}]}}"#, tiles.join(","))).unwrap();
    assert_eq!(scene.world::<D2>().body_count(), 100_000);
    assert_eq!(scene.children(find(&scene, "root"))[99_999], find(&scene, "t99999"));
}
