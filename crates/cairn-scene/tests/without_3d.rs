//! A build that leaves a dimension out: `cargo test -p cairn-scene --no-default-features --features 2d --tests`.
#![cfg(not(feature = "3d"))]

#[test]
fn a_component_of_an_absent_dimension_is_refused() {
    let file =
        r#"{ "entities": [{ "id": "ball", "components": { "Collider3D": { "shape": "sphere", "radius": 1 } } }] }"#;
    let error = cairn_scene::Scene::from_json(file).unwrap_err();
    assert_eq!((error.entity(), error.field()), (Some("ball"), Some("Collider3D")));
    assert!(error.reason().contains("this build leaves out"), "{error}");
}

#[test]
fn frames_and_bounds_need_no_dimension_and_a_ray_at_an_absent_one_misses() {
    use cairn_scene::*;

    let mut scene =
        Scene::from_json(r#"{ "entities": [{ "id": "sprite", "components": { "Bounds": {} } }] }"#).unwrap();
    assert!(scene.set_settings(PhysicsSettings { fixed_timestep: 0.0, ..Default::default() }).is_err());
    let (sprite, mut app) = (scene.find("sprite").unwrap(), App::new(scene));
    app.on_fixed_update(move |game| {
        game.scene_mut().edit(sprite, |transform: &mut Transform| transform.position.x += 1.0)
    });
    assert_eq!(app.frame(2.5 / 60.0), Ok(2));
    assert!((app.scene().drawn_pose(sprite).unwrap().position.x - 1.5).abs() < 1e-5);

    let ray = cairn_sim::Ray::new([-3.0, 0.0], [1.0, 0.0], 9.0).unwrap();
    let mut distance = |target| app.scene_mut().cast_ray(ray, target, EntityFilter::new()).map(|hit| hit.distance);
    assert_eq!([distance(RayTarget::Bounds), distance(RayTarget::Bodies3D)], [Some(4.5), None]);
}
