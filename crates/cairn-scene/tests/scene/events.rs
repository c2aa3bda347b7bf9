//! Sensors, stays, hits and user data, by entity.

use crate::*;
use cairn_scene::Contact;
use cairn_sim::Phase;

in_2d_and_3d!(
    a_sensor_reports_what_falls_through_it,
    stays_and_hits_come_on_request,
    contacts_return_user_data_even_after_the_entity_is_gone,
);

fn contacts(scene: &mut Scene, steps: u32) -> Vec<Contact<Entity>> {
    (0..steps).flat_map(|_| scene.step().map(|()| scene.contacts().collect::<Vec<_>>()).unwrap()).collect()
}

fn a_sensor_reports_what_falls_through_it<D: Dimension>() {
    let mut scene =
        load(json!([block::<D>("box", [0.0, 1.0], json!({}), json!({})), ground::<D>(json!({ "sensor": true }))]));
    let seen: Vec<_> = contacts(&mut scene, 60).iter().map(|it| (it.phase, it.sensor, it.a, it.b, it.point)).collect();
    assert_eq!(
        seen,
        [Phase::Enter, Phase::Exit].map(|phase| (phase, true, find(&scene, "ground"), find(&scene, "box"), None))
    );
    assert_near(velocity::<D>(&scene, "box").y, -9.81, 1e-3);
}

fn stays_and_hits_come_on_request<D: Dimension>() {
    for asks in [false, true] {
        let cargo = block::<D>("box", [2.0, 2.5], json!({}), json!({ "stay_events": asks, "hit_events": asks }));
        let mut scene = load(json!([ground::<D>(json!({})), cargo]));
        let hits: Vec<_> =
            (0..50).flat_map(|_| scene.step().map(|()| scene.events().hits().collect::<Vec<_>>()).unwrap()).collect();
        let stays = contacts(&mut scene, 5);
        assert_eq!([hits.len(), stays.len()], if asks { [1, 5] } else { [0, 0] });
        for (hit, stay) in hits.iter().zip(stays) {
            assert_near(hit.speed, (2.0f64 * 9.81 * 2.0).sqrt(), 0.25);
            assert_eq!((hit.contact.b, stay.phase, stay.step), (find(&scene, "box"), Phase::Stay, 51));
            assert_near(stay.normal.y, 1.0, 1e-4);
            assert_near(stay.point.unwrap().distance(2.0 * DVec3::X), 0.0, 0.02);
        }
    }
}

fn contacts_return_user_data_even_after_the_entity_is_gone<D: Dimension>() {
    let cart = block::<D>("cart", [0.0, 2.5], json!({ "user_data": 1u64 << 52 }), json!({}));
    let foot = with(block::<D>("foot", [0.0, -2.0], Value::Null, json!({ "user_data": 9 })), "parent", json!("cart"));
    let mut scene = load(json!([ground::<D>(json!({ "user_data": 5 })), cart, foot]));
    let mut seen = contacts(&mut scene, 10);
    scene.despawn(find(&scene, "cart")).unwrap();
    seen.extend(contacts(&mut scene, 10));
    let data: Vec<_> = seen.iter().map(|it| it.shapes.map(|shape| (shape.body_user_data, shape.user_data))).collect();
    assert_eq!(data, [[(0, 5), (1 << 52, 9)]; 2]);
}
