//! Adding, copying, removing and rearranging entities, and undoing that.

use crate::*;

#[test]
fn each_thing_of_the_add_menu_is_added_and_undone_and_redone() {
    for dimensions in [2, 3] {
        let mut window = Window::with(json!([floor(dimensions)]));
        let mut states = vec![window.scene().to_json().unwrap()];
        for (item, id, component) in [
            ("Box", "box", format!("Rigidbody{dimensions}D")),
            ("Ball", "ball", format!("Collider{dimensions}D")),
            ("Capsule", "capsule", format!("Collider{dimensions}D")),
            ("Ground", "ground", format!("Collider{dimensions}D")),
            ("Kinematic platform", "platform", format!("Rigidbody{dimensions}D")),
            ("Sensor", "sensor", format!("Collider{dimensions}D")),
            ("Character", "character", format!("CharacterController{dimensions}D")),
            ("Water", "water", "Water".into()),
            ("Camera", "camera", "Camera".into()),
            ("Empty entity", "entity", "Transform".into()),
            ("Empty body", "body", format!("Rigidbody{dimensions}D")),
        ] {
            window.click(&["Add", item]);
            assert_eq!(window.selected(), [id]);
            assert!(window.scene().component_names(window.entity(id)).contains(&component));
            states.push(window.scene().to_json().unwrap());
        }
        assert!(window.position("ball").y > window.position("box").y + 0.9);
        assert!(window.has("Problems (1)") && window.says("without a shape"));
        for state in states.iter().rev().skip(1) {
            window.press(Modifiers::COMMAND, Key::Z);
            assert_eq!(&window.scene().to_json().unwrap(), state);
        }
        for state in &states[1..] {
            window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
            assert_eq!(&window.scene().to_json().unwrap(), state);
        }
    }
}

#[test]
fn two_selected_bodies_are_explained_joined_and_copied_with_their_joint() {
    let mut window = yard(3);
    window.click(&["crate"]);
    window.click_with_control("keg");
    let space = window.scene().synced_space::<cairn_sim::D3>();
    assert!(window.says(&space.explain(window.entity("crate"), window.entity("keg")).unwrap().to_string()));
    window.click(&["Add", "Joint", "Distance"]);
    assert_eq!(
        [window.field("joint", "Joint3D", "body_a"), window.field("joint", "Joint3D", "body_b")],
        ["crate", "keg"]
    );

    window.click_with_control("crate");
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.selected(), ["joint_2", "crate_2"]);
    assert_eq!(
        [window.field("joint_2", "Joint3D", "body_a"), window.field("joint_2", "Joint3D", "body_b")],
        ["crate_2", "keg"]
    );

    window.click(&["keg", "Edit", "Delete"]);
    assert!(window.scene().find("keg").is_none() && window.has("Problems (0)"));
    assert!(window.scene().find("joint").is_none());
    window.click(&["Edit", "Undo: Delete"]);
    assert_eq!(window.scene().world::<cairn_sim::D3>().joints().count(), 2);
}

#[test]
fn a_row_that_is_dropped_on_another_becomes_its_child_and_stays_in_place() {
    let shelf =
        json!({ "id": "shelf", "components": { "Transform": { "position": [2, 1], "rotation": 0.5, "scale": 2 } } });
    let mut window = Window::with(json!([shelf, cargo(2, "crate", 0.0, 3.0)]));
    let row = |window: &Window, label| window.find(label).rect().center();
    window.drag(row(&window, "crate"), row(&window, "shelf"));
    let pose = window.scene().world_pose(window.entity("crate")).unwrap();
    assert_eq!(window.scene().parent(window.entity("crate")), Some(window.entity("shelf")));
    assert_near(pose.position, [0.0, 3.0, 0.0], 1e-6);
    assert_near(pose.scale, [1.0; 3], 1e-6);

    window.drag(row(&window, "shelf"), row(&window, "crate"));
    assert!(window.says("cycle") && window.scene().parent(window.entity("shelf")).is_none());
    window.click(&["Fold shelf"]);
    assert!(!window.has("crate"));
    window.click(&["shelf", "Edit", "Duplicate"]);
    assert_eq!(window.scene().children(window.entity("shelf_2")), [window.entity("crate_2")]);
    window.drag(row(&window, "crate_2"), row(&window, "Scene (4)"));
    assert_eq!(window.scene().parent(window.entity("crate_2")), None);
}

#[test]
fn the_tree_makes_widgets_only_for_the_rows_in_view_and_can_be_searched() {
    let mut window = Window::with((0..5000).map(|number| json!({ "id": format!("stone {number}") })).collect());
    assert!((50..120).contains(&window.0.query_all_by_label_contains("stone ").count()));
    window.type_over("Search", "NE 4321");
    window.click(&["stone 4321"]);
    assert_eq!(window.selected(), ["stone 4321"]);
}
