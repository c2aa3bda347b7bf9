//! Parents, children, and which body a collider belongs to.

use crate::{assert_near, cargo, find, floor, load, load_weightless, play, position, with};
use cairn_scene::{Collider2D, Joint2D, Rigidbody2D, Scene, Transform};
use cairn_sim::{BodyType, D2, D3};
use serde_json::{Value, json};
use std::f64::consts::FRAC_PI_2;

fn wheel(id: &str, parent: &str, x: f64) -> Value {
    json!({ "id": id, "parent": parent, "components": {
        "Transform": { "position": [x, -1] }, "Collider2D": { "shape": "box", "half_extents": [0.5, 0.5] } } })
}

fn cart() -> Scene {
    let axle = json!({ "id": "axle", "parent": "cart" });
    load(json!([floor(), wheel("left", "axle", -2.0), axle, cargo("cart", 0.0, 1.5), wheel("right", "axle", 2.0)]))
}

fn cart_mass(scene: &mut Scene) -> f32 {
    scene.sync().unwrap();
    scene.body::<D2>(find(scene, "cart")).unwrap().mass()
}

#[test]
fn colliders_belong_to_the_nearest_ancestors_body_and_events_name_both() {
    let mut scene = cart();
    scene.step().unwrap();
    let touches: Vec<_> = scene.contacts().map(|contact| (contact.b, contact.shapes[1].collider)).collect();
    assert_eq!(touches, ["left", "right"].map(|wheel| (find(&scene, "cart"), find(&scene, wheel))));
    play(&mut scene, 60);
    assert_near(position(&scene, "cart").y, 1.5, 0.02);
    assert_eq!((scene.world::<D2>().body_count(), position(&scene, "left").y), (2, -1.0));
}

#[test]
fn a_body_follows_its_descendants_colliders_as_they_come_and_go() {
    let mut scene = cart();
    let [axle, left, right] = ["axle", "left", "right"].map(|id| find(&scene, id));
    assert_near(cart_mass(&mut scene), 3.0, 1e-5);
    scene.set_active(axle, false).unwrap();
    assert_near(cart_mass(&mut scene), 1.0, 1e-5);
    scene.set_active(axle, true).unwrap();
    scene.edit(left, |collider: &mut Collider2D| collider.parts[0].density = 5.0).unwrap();
    assert_near(cart_mass(&mut scene), 7.0, 1e-5);
    scene.edit(axle, |transform: &mut Transform| transform.scale.x = 2.0).unwrap();
    assert_near(cart_mass(&mut scene), 13.0, 1e-5);
    scene.set_parent(left, None).unwrap();
    assert_near(cart_mass(&mut scene), 3.0, 1e-5);
    assert_eq!(scene.body::<D2>(left).unwrap().body_type(), BodyType::Static);
    scene.despawn(axle).unwrap();
    assert_near(cart_mass(&mut scene), 1.0, 1e-5);
    assert!(!scene.contains(right));
}

#[test]
fn colliders_become_static_when_their_ancestor_loses_its_rigidbody() {
    let mut scene = cart();
    let cart = find(&scene, "cart");
    let rigidbody: Rigidbody2D = scene.remove(cart).unwrap();
    scene.sync().unwrap();
    assert_eq!(scene.body::<D2>(find(&scene, "left")).unwrap().position().to_array(), [-2.0, 0.5]);
    scene.insert(cart, rigidbody).unwrap();
    assert_near(cart_mass(&mut scene), 3.0, 1e-5);
    assert_eq!(scene.world::<D2>().body_count(), 2);
}

#[test]
fn a_body_under_a_turned_scaled_parent_falls_straight_and_writes_a_local_transform() {
    let frame = json!({ "id": "frame", "components": { "Transform": { "position": [10, 0], "rotation": FRAC_PI_2, "scale": 2 } } });
    let mut scene = load(json!([frame, with(cargo("box", 1.0, 0.0), "parent", json!("frame"))]));
    play(&mut scene, 60);
    let body = scene.body::<D2>(find(&scene, "box")).unwrap().position();
    assert_near(body.x, 10.0, 1e-5);
    assert_near(body.y, 2.0 - 4.9, 0.1);
    assert_near(position(&scene, "box").x, body.y / 2.0, 1e-5);
    assert_near(position(&scene, "box").y, 0.0, 1e-5);
}

#[test]
fn moving_a_parent_teleports_the_bodies_under_it() {
    let mut scene = load_weightless(json!([{ "id": "room" }, wheel("wall", "room", 1.0)]));
    scene.insert(find(&scene, "room"), Transform::at(5.0, 0.0, 0.0)).unwrap();
    scene.sync().unwrap();
    assert_eq!(scene.body::<D2>(find(&scene, "wall")).unwrap().position().to_array(), [6.0, -1.0]);
}

#[test]
fn a_mirrored_parent_mirrors_its_childs_hull_and_turn() {
    let wedge: Vec<_> =
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].iter().flat_map(|&[x, y]| [[x, y, -0.5], [x, y, 0.5]]).collect();
    let scene = load(json!([
        { "id": "mirror", "components": { "Transform": { "scale": [-2, 2, 2] } } },
        { "id": "wedge", "parent": "mirror", "components": {
            "Transform": { "position": [1, 0, 0] }, "Rigidbody3D": {}, "Collider3D": { "shape": "convex_hull", "points": wedge } } },
        with(with(cargo("box", 0.0, 0.0), "parent", json!("mirror")), "components/Transform/rotation", json!(0.3)),
    ]));
    let wedge = scene.body::<D3>(find(&scene, "wedge")).unwrap();
    assert_near(wedge.mass(), 4.0, 1e-3);
    assert_near(wedge.center_of_mass().x, -2.667, 1e-3);
    assert_near(scene.body::<D2>(find(&scene, "box")).unwrap().rotation(), -0.3, 1e-5);
}

#[test]
fn the_transforms_of_a_ragdoll_always_add_up_to_its_bodies_even_when_a_child_sleeps() {
    let limb = |id: &str, parent: &str| {
        let hinge = json!({ "type": "revolute", "body_a": parent, "body_b": id, "anchor_a": [0.75, 0] });
        with(with(cargo(id, 1.5, 0.0), "parent", json!(parent)), "components/Joint2D", hinge)
    };
    let torso = with(cargo("torso", 0.0, 3.0), "components/Rigidbody2D/angular_velocity", json!(4));
    let mut scene = load(json!([limb("hand", "arm"), floor(), torso, limb("arm", "torso")]));
    let [torso, arm, hand] = ["torso", "arm", "hand"].map(|id| find(&scene, id));
    let play_and_compare = |scene: &mut Scene, steps| {
        for _ in 0..steps {
            scene.step().unwrap();
            for entity in [torso, arm, hand] {
                let body = scene.body::<D2>(entity).unwrap().position();
                assert_near(scene.world_pose(entity).unwrap().position.truncate().distance(body), 0.0, 1e-5);
            }
        }
    };
    play_and_compare(&mut scene, 60);
    scene.remove::<Joint2D<_>>(arm).unwrap();
    scene.edit(torso, |body: &mut Rigidbody2D| body.gravity_scale = -1.0).unwrap();
    play_and_compare(&mut scene, 240);
    assert!(scene.body::<D2>(hand).unwrap().is_sleeping());
}
