//! Joints as components.

use crate::{assert_near, cargo, find, floor, load, play, position, with};
use cairn_scene::{Collider2D, Joint2D, Rigidbody2D, Scene};
use cairn_sim::{D2, D3};
use serde_json::{Value, json};

/// A box that starts level with a pivot at (0, 5), 2 m to its right.
fn pendulum(limits: Value) -> Scene {
    load(json!([
        { "id": "hinge", "components": { "Joint2D": { "type": "revolute", "body_a": "pivot", "body_b": "bob", "limits": limits } } },
        { "id": "pivot", "components": { "Transform": { "position": [0, 5] }, "Collider2D": { "shape": "circle", "radius": 0.1 } } },
        cargo("bob", 2.0, 5.0),
    ]))
}

fn arm_length(scene: &Scene) -> f64 {
    position(scene, "bob").distance(position(scene, "pivot"))
}

#[test]
fn anchors_that_are_left_out_hold_the_bodies_as_they_were_placed() {
    let mut scene = pendulum(json!(null));
    play(&mut scene, 40);
    assert_near(arm_length(&scene), 2.0, 0.02);
    assert!(position(&scene, "bob").y < 3.5);
}

#[test]
fn a_joint_keeps_its_rest_pose_when_it_or_its_bodies_are_edited() {
    let mut scene = pendulum(json!([-0.5, 0.5]));
    let [hinge, pivot, bob] = ["hinge", "pivot", "bob"].map(|id| find(&scene, id));
    let settles_at = |scene: &mut Scene, angle| {
        play(scene, 90);
        assert_near(scene.body::<D2>(bob).unwrap().rotation(), angle, 0.03);
        assert_near(arm_length(scene), 2.0, 0.02);
        assert_eq!(scene.world::<D2>().joints().count(), 1);
    };
    settles_at(&mut scene, -0.5);
    scene.edit(bob, |body: &mut Rigidbody2D| body.mass = 3.0).unwrap();
    settles_at(&mut scene, -0.5);
    scene.edit(pivot, |collider: &mut Collider2D| collider.parts[0].friction = Some(0.1)).unwrap();
    settles_at(&mut scene, -0.5);
    scene.edit(hinge, |joint: &mut Joint2D<_>| joint.limits = Some([-0.8, 0.8])).unwrap();
    settles_at(&mut scene, -0.8);
}

#[test]
fn a_joint_lets_go_when_it_or_a_body_is_removed_or_inactive() {
    let releases: [fn(&mut Scene, _, _) -> _; 6] = [
        |scene, hinge, _| scene.despawn(hinge),
        |scene, hinge, _| scene.set_active(hinge, false),
        |scene, hinge, _| scene.remove::<Joint2D<_>>(hinge).map(drop),
        |scene, _, pivot| scene.despawn(pivot),
        |scene, _, pivot| scene.set_active(pivot, false),
        |scene, _, pivot| scene.remove::<Collider2D>(pivot).map(drop),
    ];
    for release in releases {
        let mut scene = pendulum(json!(null));
        let [hinge, pivot] = ["hinge", "pivot"].map(|id| find(&scene, id));
        release(&mut scene, hinge, pivot).unwrap();
        play(&mut scene, 60);
        assert_near(position(&scene, "bob").y, 5.0 - 4.9, 0.1);
        scene.world::<D2>().validate().unwrap();
    }
}

#[test]
fn a_joint_returns_with_its_body() {
    let mut scene = pendulum(json!(null));
    let bob = find(&scene, "bob");
    for active in [false, true] {
        scene.set_active(bob, active).unwrap();
        play(&mut scene, 30);
        assert_eq!(scene.world::<D2>().joints().count(), usize::from(active));
    }
    assert_near(arm_length(&scene), 2.0, 0.02);
}

#[test]
fn anchors_and_limits_are_scaled_and_mirrored_with_their_bodies() {
    let hinge = json!({ "type": "revolute", "body_a": "floor", "body_b": "bob", "anchor_a": [1, 6], "anchor_b": [-2, 0], "limits": [-0.4, 0] });
    let bob = with(with(cargo("bob", 3.0, 5.0), "parent", json!("mirror")), "components/Joint2D", hinge);
    let mirror = json!({ "id": "mirror", "components": { "Transform": { "scale": [-2, 2] } } });
    let mut scene = load(json!([mirror, with(floor(), "parent", json!("mirror")), bob]));
    play(&mut scene, 120);
    assert_near(scene.body::<D2>(find(&scene, "bob")).unwrap().rotation(), 0.4, 0.03);
    assert_near(position(&scene, "bob").x, 1.0 + 2.0 * libm::cos(0.4), 0.03);
}

#[test]
fn a_3d_hinge_turns_only_about_its_axis() {
    let mut scene = load(json!([
        { "id": "post", "components": { "Collider3D": { "shape": "sphere", "radius": 0.1 } } },
        { "id": "door", "components": {
            "Transform": { "position": [1, 0, 0] },
            "Rigidbody3D": { "velocity": [0, 0, 1], "angular_velocity": [0, -1, 0] },
            "Collider3D": { "shape": "box", "half_extents": [0.5, 1, 0.1] },
            "Joint3D": { "type": "revolute", "body_a": "post", "body_b": "door", "axis": [0, 2, 0] } } },
    ]));
    play(&mut scene, 60);
    let door = scene.body::<D3>(find(&scene, "door")).unwrap().position();
    assert_near(door.y, 0.0, 0.03);
    assert_near(door.z, libm::sin(1.0), 0.03);
}
