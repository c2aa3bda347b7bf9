//! A step costs only what moved or changed.

use crate::{cargo, find, floor, load, load_with, play, with};
use cairn_scene::Transform;
use cairn_sim::{D2, D3, Executor};
use serde_json::json;

#[test]
fn a_steady_step_allocates_nothing_even_with_a_hierarchy_and_a_transform_write() {
    let child = with(cargo("child", 3.0, 0.5), "parent", json!("group"));
    let entities = json!([floor(), cargo("box", 0.0, 0.5), { "id": "group" }, child, cargo("puppet", 9.0, 9.0)]);
    let mut scene = load_with(json!({ "allow_sleep": false }), entities);
    let (puppet, executor) = (find(&scene, "puppet"), Executor::single());
    let mut steps = || {
        for _ in 0..60 {
            scene.insert(puppet, Transform::at(9.0, 9.0, 0.0)).unwrap();
            scene.set_velocity::<D2>(puppet, [0.0, 0.0]).unwrap();
            scene.step_with(&executor).unwrap();
        }
    };
    steps();
    assert_eq!(allocation_counter::measure(steps).count_total, 0);
}

#[test]
fn a_dimension_without_bodies_is_not_stepped() {
    let mut scene = load(json!([cargo("box", 0.0, 0.0)]));
    play(&mut scene, 5);
    assert_eq!((scene.world::<D2>().step_count(), scene.world::<D3>().step_count()), (5, 0));
    assert_eq!(scene.state_hash(), scene.world::<D2>().state_hash());
}

#[test]
fn an_edit_leaves_other_bodies_asleep_and_in_place() {
    let mut scene = load(json!([floor(), cargo("moved", -9.0, 0.5), cargo("bystander", 9.0, 0.5)]));
    play(&mut scene, 90);
    let bystander = find(&scene, "bystander");
    let before = (scene.body::<D2>(bystander).unwrap().id(), scene.body_state::<D2>(bystander).unwrap());
    scene.insert(find(&scene, "moved"), Transform::at(-9.0, 3.0, 0.0)).unwrap();
    scene.step().unwrap();
    assert_eq!((scene.body::<D2>(bystander).unwrap().id(), scene.body_state::<D2>(bystander).unwrap()), before);
    assert_eq!(scene.world::<D2>().moved_bodies().count(), 1);
}
