//! Characters as components.

use crate::*;
use cairn_scene::CharacterController;
use cairn_sim::{Phase, Shape};
use glam::Vec3;

in_2d_and_3d!(
    walks_by_itself_and_is_reported,
    reads_every_field,
    is_steered_by_entity,
    carries_its_colliders_and_keeps_its_motion_through_edits,
    refuses_bad_fields_by_name,
);

fn hero<D: Dimension>(fields: Value) -> Value {
    json!({ "id": "hero", "components": { "Transform": { "position": [0, 0.92] }, D::CHARACTER: fields } })
}

fn along<D: Dimension>(x: f32, y: f32) -> D::Vector {
    D::lower_vector(Vec3::new(x, y, 0.0))
}

fn walks_by_itself_and_is_reported<D: Dimension>() {
    let wall = block::<D>("wall", [5.0, 0.5], Value::Null, json!({}));
    let mut scene = load(json!([ground::<D>(json!({})), wall, hero::<D>(json!({ "velocity": xy::<D>(3.0, 0.0) }))]));
    let hero = find(&scene, "hero");
    (0..10).for_each(|_| assert_eq!(scene.advance(0.05).unwrap(), 3));
    assert_near(position(&scene, "hero").x, 1.5, 1e-4);
    assert_near(D::lift_vector(scene.body_state::<D>(hero).unwrap().velocity).x, 3.0, 1e-4);
    let mut touches = Vec::new();
    for _ in 0..90 {
        scene.step().unwrap();
        touches.extend(scene.contacts().map(|contact| (contact.phase, contact.a, contact.b)));
    }
    assert_eq!(touches, [(Phase::Enter, find(&scene, "wall"), hero)]);
    assert_near(position(&scene, "hero").x, 4.18, 1e-4);
    scene.despawn(hero).unwrap();
    scene.step().unwrap();
    assert_eq!(scene.contacts().filter(|contact| contact.phase == Phase::Exit).count(), 2);
}

fn reads_every_field<D: Dimension>() {
    let fields = json!({
        "shape": "box", "half_extents": vec![0.25; D::DIMENSIONS], "offset": xy::<D>(0.0, 0.5), "layer": 3,
        "collides_with": [0], "group": 4, "stay_events": true, "user_data": 5, "up": xy::<D>(0.0, -1.0), "top_down": true,
        "max_slope_degrees": 30, "step_offset": 0.1, "skin_width": 0.05, "snap_to_ground": 0, "driven": false,
        "gravity": -3, "push_force": 9,
    });
    let scene = load(json!([hero::<D>(fields)]));
    let character = scene.character::<D>(find(&scene, "hero")).unwrap();
    let expected = cairn_sim::CharacterSettings::new().up(along::<D>(0.0, -1.0)).top_down(true).max_slope_degrees(30.0);
    assert_eq!(
        *character.settings(),
        expected.step_offset(0.1).skin_width(0.05).snap_to_ground(0.0).gravity(-3.0).push_force(9.0)
    );
    let shape = scene.world::<D>().shape(character.id(), 0).unwrap();
    assert_eq!(
        (shape.filter, shape.offset, shape.stay_events),
        (cairn_sim::Filter::new(8, 1).group(4), along::<D>(0.0, 0.5), true)
    );

    let mut hopper = load(json!([ground::<D>(json!({})), hero::<D>(json!({ "jump_speed": 5 }))]));
    play(&mut hopper, 15);
    assert_near(position(&hopper, "hero").y, 0.92 + 0.625, 1e-4);
}

fn is_steered_by_entity<D: Dimension>() {
    let mut scene = load(json!([ground::<D>(json!({})), hero::<D>(json!({}))]));
    let hero = find(&scene, "hero");
    assert!(scene.move_character::<D>(hero, along::<D>(1.0, -1.0)).unwrap().grounded);
    assert!(scene.move_character_by_axes::<D>(hero, along::<D>(2.0, -1.0), 0.5).unwrap().on_floor);
    assert_near(position(&scene, "hero").x, 2.0, 1e-5);
    assert!(scene.resize_character(hero, Shape::<D>::capsule(0.3, 0.2)).unwrap());
    scene.edit(hero, |character: &mut CharacterController<D>| character.settings.gravity = Some(0.0)).unwrap();
    scene.walk::<D>(hero, along::<D>(6.0, 0.0)).unwrap();
    assert!(scene.jump::<D>(hero, 6.0).unwrap());
    play(&mut scene, 2);
    assert!(position(&scene, "hero").abs_diff_eq(DVec3::new(2.1, 0.72, 0.0), 1e-4));

    let refusal =
        |scene: &mut Scene| scene.move_character_by_axes::<D>(hero, along::<D>(1.0, 0.0), 1.0).unwrap_err().to_string();
    scene.set_active(hero, false).unwrap();
    assert!(refusal(&mut scene).contains(D::CHARACTER));
    scene.set_active(hero, true).unwrap();
    scene.remove::<CharacterController<D>>(hero).unwrap();
    assert!(refusal(&mut scene).contains(D::CHARACTER));
    assert_eq!(scene.world::<D>().body_count(), 1);
    scene.despawn(hero).unwrap();
    assert!(!refusal(&mut scene).is_empty());
}

fn carries_its_colliders_and_keeps_its_motion_through_edits<D: Dimension>() {
    let pack = with(block::<D>("pack", [0.5, 0.0], Value::Null, json!({})), "parent", json!("hero"));
    let mut scene = load(json!([hero::<D>(json!({ "velocity": xy::<D>(1.0, 0.0) })), pack]));
    let hero = find(&scene, "hero");
    play(&mut scene, 30);
    scene.edit(hero, |character: &mut CharacterController<D>| character.velocity = along::<D>(3.0, 0.0)).unwrap();
    play(&mut scene, 30);
    assert!(position(&scene, "hero").abs_diff_eq(DVec3::new(2.0, -9.08, 0.0), 1e-4));
    assert_eq!(scene.body::<D>(hero).unwrap().shape_count(), 2);
}

fn refuses_bad_fields_by_name<D: Dimension>() {
    let refusal =
        |entity: Value| Scene::from_json(json!({ "entities": [entity] }).to_string()).err().unwrap().to_string();
    for (field, fields) in [
        ("radius", json!({ "radius": -1 })),
        ("shape", json!({ "shape": "mesh" })),
        ("half_extents", json!({ "shape": "box" })),
        ("max_slope_degrees", json!({ "max_slope_degrees": 120 })),
        ("jump_speed", json!({ "jump_speed": -1 })),
        ("velocity", json!({ "velocity": xy::<D>(1.0, 0.0), "driven": false })),
        ("speed", json!({ "speed": 1 })),
    ] {
        let message = refusal(hero::<D>(fields));
        assert!(message.contains(&format!("{}.{field}", D::CHARACTER)), "{message}");
    }
    let message = refusal(with(hero::<D>(json!({})), &format!("components/{}", D::RIGIDBODY), json!({})));
    assert!(message.contains(&format!("{}.body_type", D::RIGIDBODY)), "{message}");
}
