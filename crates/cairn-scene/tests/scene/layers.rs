//! Named layers, masks and groups.

use crate::*;

in_2d_and_3d!(layers_and_groups_say_what_lands_on_the_ground, a_new_rule_for_a_layer_reaches_its_sleeping_bodies,);

fn scene<D: Dimension>(rules: Value, collider: Value) -> Scene {
    let entities = json!([
        ground::<D>(json!({ "layer": "terrain", "group": 7 })),
        block::<D>("box", [0.0, 0.6], json!({}), collider)
    ]);
    load_with(json!({ "layers": ["terrain", "player", "ghost"], "collides_with": rules }), entities)
}

fn layers_and_groups_say_what_lands_on_the_ground<D: Dimension>() {
    let (haunting, picky) = (json!({ "ghost": ["player"] }), json!({ "terrain": ["player"] }));
    for (rules, collider, lands) in [
        (&json!({}), json!({ "layer": "ghost" }), true),
        (&haunting, json!({}), true),
        (&haunting, json!({ "layer": "ghost" }), false),
        (&haunting, json!({ "layer": 3 }), false),
        (&haunting, json!({ "layer": ["ghost", "player"] }), true),
        (&haunting, json!({ "layer": "ghost", "collides_with": "terrain" }), true),
        (&picky, json!({}), false),
        (&picky, json!({ "layer": "player" }), true),
        (&picky, json!({ "layer": "player", "collides_with": [] }), false),
        (&json!({}), json!({ "layer": 63, "group": 8 }), true),
        (&json!({}), json!({ "group": 7 }), false),
    ] {
        let mut scene = scene::<D>(rules.clone(), collider.clone());
        play(&mut scene, 60);
        assert_eq!(position(&scene, "box").y > 0.45, lands, "{rules} {collider}");
    }
}

fn a_new_rule_for_a_layer_reaches_its_sleeping_bodies<D: Dimension>() {
    let mut scene = scene::<D>(json!({}), json!({ "layer": "ghost" }));
    play(&mut scene, 120);
    let mut settings = scene.settings().clone();
    settings.layers.set_collides_with(settings.layers.find("ghost").unwrap(), 0);
    scene.set_settings(settings).unwrap();
    play(&mut scene, 30);
    assert_near(position(&scene, "box").y, 0.5 - 1.23, 0.1);
}
