//! Adding, editing and removing components applies by the next step.

use crate::{assert_near, cargo, find, floor, load, load_weightless, play, position};
use cairn_scene::{Collider2D, ColliderShape, Error, Rigidbody2D, Scene, Tracked, Transform};
use cairn_sim::{BodyType, D2, Phase};
use glam::Vec2;
use serde_json::json;

fn resting_box() -> Scene {
    let mut scene = load(json!([floor(), cargo("box", 0.0, 0.5)]));
    play(&mut scene, 90);
    assert!(scene.body::<D2>(find(&scene, "box")).unwrap().is_sleeping());
    scene
}

#[test]
fn a_sleeper_falls_however_its_support_goes() {
    let removals: [fn(&mut Scene, _) -> _; 5] = [
        |scene, floor| scene.despawn(floor),
        |scene, floor| scene.set_active(floor, false),
        |scene, floor| scene.remove::<Collider2D>(floor).map(drop),
        |scene, floor| scene.insert(floor, Transform::at(200.0, 0.0, 0.0)),
        |scene, floor| scene.edit(floor, |collider: &mut Collider2D| collider.parts[0].offset.x = 200.0),
    ];
    for remove in removals {
        let mut scene = resting_box();
        let floor = find(&scene, "floor");
        remove(&mut scene, floor).unwrap();
        scene.step().unwrap();
        assert_eq!(
            scene.contacts().map(|contact| (contact.phase, contact.a)).collect::<Vec<_>>(),
            [(Phase::Exit, floor)]
        );
        play(&mut scene, 29);
        assert_near(position(&scene, "box").y, 0.5 - 1.23, 0.1);
    }
}

#[test]
fn exits_are_reported_once_after_the_last_body_goes() {
    let mut scene = resting_box();
    scene.entities().into_iter().for_each(|entity| scene.despawn(entity).unwrap());
    for exits in [1, 0, 0] {
        scene.step().unwrap();
        assert_eq!(scene.contacts().count(), exits);
    }
}

#[test]
fn writing_a_transform_teleports_and_keeps_the_velocity() {
    let mut scene = load_weightless(json!([cargo("box", 0.0, 0.0)]));
    let cargo = find(&scene, "box");
    scene.set_velocity::<D2>(cargo, [6.0, 0.0]).unwrap();
    scene.edit(cargo, |transform: &mut Transform| transform.position.y = 9.0).unwrap();
    scene.step().unwrap();
    assert_near(position(&scene, "box").x, 0.1, 1e-5);
    assert_near(position(&scene, "box").y, 9.0, 1e-5);
}

#[test]
fn a_new_scale_resizes_the_shapes_and_keeps_the_velocity() {
    let mut scene = load_weightless(json!([cargo("box", 0.0, 0.0)]));
    let cargo = find(&scene, "box");
    scene.apply_impulse::<D2>(cargo, [3.0, 0.0]).unwrap();
    scene.edit(cargo, |transform: &mut Transform| transform.scale *= 2.0).unwrap();
    scene.step().unwrap();
    assert_near(scene.body::<D2>(cargo).unwrap().mass(), 4.0, 1e-5);
    assert_near(scene.body::<D2>(cargo).unwrap().velocity().x, 3.0, 1e-5);
}

#[test]
fn editing_a_rigidbody_sets_only_the_velocity_that_was_changed() {
    let mut scene = load_weightless(json!([cargo("box", 0.0, 0.0)]));
    let cargo = find(&scene, "box");
    scene.set_angular_velocity::<D2>(cargo, 2.0).unwrap();
    scene.edit(cargo, |body: &mut Rigidbody2D| body.velocity = Vec2::Y).unwrap();
    scene.sync().unwrap();
    let body = scene.body::<D2>(cargo).unwrap();
    assert_eq!((body.velocity(), body.angular_velocity()), (Vec2::Y, 2.0));
}

#[test]
fn a_collider_is_static_without_its_rigidbody_and_starts_afresh_with_a_new_one() {
    let mut scene = load(json!([cargo("box", 0.0, 0.0)]));
    let cargo = find(&scene, "box");
    play(&mut scene, 30);
    let (rigidbody, height) = (scene.remove::<Rigidbody2D>(cargo).unwrap(), position(&scene, "box").y);
    play(&mut scene, 30);
    assert_eq!((scene.body::<D2>(cargo).unwrap().body_type(), position(&scene, "box").y), (BodyType::Static, height));
    scene.insert(cargo, rigidbody).unwrap();
    scene.step().unwrap();
    assert_near(scene.body::<D2>(cargo).unwrap().velocity().y, -9.81 / 60.0, 1e-4);
}

#[test]
fn an_inactive_body_waits_and_resumes_with_its_velocity() {
    let mut scene = load(json!([cargo("box", 0.0, 0.0)]));
    let cargo = find(&scene, "box");
    play(&mut scene, 30);
    let before = scene.body_state::<D2>(cargo).unwrap();
    for active in [false, true] {
        scene.set_active(cargo, active).unwrap();
        play(&mut scene, 30);
        assert_eq!(scene.body_state::<D2>(cargo).unwrap() == before, !active);
    }
    assert_near(scene.body::<D2>(cargo).unwrap().velocity().y, -9.81, 1e-3);
}

#[test]
fn a_bad_value_is_refused_at_the_call_and_changes_nothing() {
    let (mut scene, mut untouched) = (resting_box(), resting_box());
    let cargo = find(&scene, "box");
    let settings = cairn_scene::PhysicsSettings { fixed_timestep: f32::NAN, ..scene.settings().clone() };
    for (outcome, field) in [
        (scene.edit(cargo, |transform: &mut Transform| transform.position.x = f64::NAN), "`Transform.position`"),
        (scene.edit(cargo, |transform: &mut Transform| transform.rotation.w = f32::NAN), "`Transform.rotation`"),
        (scene.edit(cargo, |body: &mut Rigidbody2D| body.mass = f32::INFINITY), "`Rigidbody2D.mass`"),
        (scene.insert(cargo, Collider2D::new(ColliderShape::ball(0.0))), "`Collider2D.radius`"),
        (scene.set_velocity::<D2>(cargo, [f32::NAN, 0.0]), "`Rigidbody2D.velocity`"),
        (scene.set_settings(settings), "`fixed_timestep`"),
        (scene.spawn_with_id("box").map(drop), "\"box\" is in use"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(field), "{message}");
    }
    play(&mut scene, 10);
    play(&mut untouched, 10);
    assert_eq!(scene.state_hash(), untouched.state_hash());
}

#[test]
fn a_body_that_cannot_be_built_is_reported_once_and_returns_when_mended() {
    let mut scene = load(json!([cargo("box", 0.0, 0.0), cargo("other", 5.0, 0.0)]));
    let cargo = find(&scene, "box");
    let chain = cairn_sim::Shape::chain(&[Vec2::X, Vec2::ZERO], false).unwrap().geometry;
    scene.insert(cargo, Collider2D::new(chain)).unwrap();
    assert!(scene.step().unwrap_err().to_string().starts_with("entity \"box\": `Collider2D.shape` cannot be a chain"));
    assert_eq!(scene.step_count(), 0);
    scene.step().unwrap();
    assert!(scene.body::<D2>(cargo).is_none() && position(&scene, "other").y < 0.0);

    scene.edit(cargo, |body: &mut Rigidbody2D| body.body_type = BodyType::Kinematic).unwrap();
    scene.step().unwrap();
    assert!(scene.body::<D2>(cargo).is_some());
}

#[test]
fn a_removed_entity_is_refused_and_frees_its_id() {
    let mut scene = resting_box();
    let gone = find(&scene, "box");
    scene.despawn(gone).unwrap();
    let heir = scene.spawn_with_id("box").unwrap();
    assert_eq!(scene.insert(gone, Transform::default()), Err(Error::Removed(gone)));
    assert_eq!(scene.despawn(gone), Err(Error::Removed(gone)));
    assert_eq!(scene.set_parent(heir, Some(gone)), Err(Error::Removed(gone)));
    assert_eq!(scene.entities(), [find(&scene, "floor"), heir]);
}

#[test]
fn the_games_own_components_are_queried_beside_transforms() {
    #[derive(Clone)]
    struct Height(f64);
    let mut scene = load(json!([floor(), cargo("box", 0.0, 3.0)]));
    let cargo = find(&scene, "box");
    scene.insert_own(cargo, Height(0.0)).unwrap();
    play(&mut scene, 120);
    for (transform, height) in scene.query_mut::<(&Tracked<Transform>, &mut Height)>() {
        height.0 = transform.position.y;
    }
    assert_near(scene.remove_own::<Height>(cargo).unwrap().0, 0.5, 0.02);
}

#[test]
fn scenes_move_between_threads_and_take_turns_on_one() {
    let mut scenes = [0.0, 50.0].map(|x| load(json!([cargo("box", x, 0.0)])));
    let take_turns = |scenes: &mut [Scene; 2]| (0..30).for_each(|_| scenes.iter_mut().for_each(|scene| play(scene, 1)));
    take_turns(&mut scenes);
    std::thread::scope(|scope| _ = scope.spawn(|| take_turns(&mut scenes)));
    for (scene, x) in scenes.iter().zip([0.0, 50.0]) {
        assert_near(position(scene, "box").x, x, 0.0);
        assert_near(position(scene, "box").y, -4.9, 0.1);
    }
}

#[test]
fn the_order_of_edits_between_two_steps_does_not_matter() {
    let hashes = [false, true].map(|reversed| {
        let stack = (0..8).map(|level| cargo(&level.to_string(), 0.2 * f64::from(level), 0.5 + f64::from(level)));
        let mut scene = load(stack.chain([floor()]).collect());
        let mut entities = scene.entities();
        if reversed {
            entities.reverse();
        }
        for entity in entities {
            scene.edit(entity, |collider: &mut Collider2D| collider.parts[0].friction = Some(0.3)).unwrap();
        }
        play(&mut scene, 100);
        scene.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
