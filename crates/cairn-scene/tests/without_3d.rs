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
