//! Picking, handles, the camera and the probe.

use crate::*;
use cairn_editor::egui::{Color32, Shape, vec2};

/// The lines of one colour that the window drew in its last frame, with their widths.
fn lines(window: &Window, colour: Color32) -> Vec<([Pos2; 2], f32)> {
    let line = |shape: &Shape| match *shape {
        Shape::LineSegment { points, stroke } if stroke.color == colour => Some((points, stroke.width)),
        _ => None,
    };
    window.0.output().shapes.iter().filter_map(|clipped| line(&clipped.shape)).collect()
}

const CYAN: Color32 = Color32::from_rgb(0x00, 0xe5, 0xff);
const MAGENTA: Color32 = Color32::from_rgb(0xff, 0x2f, 0xd6);
const GREEN: Color32 = Color32::from_rgb(0x5e, 0xe0, 0x89);

#[test]
fn a_click_selects_what_is_under_it_and_outlines_it() {
    for (dimensions, edges) in [(2, 4), (3, 12)] {
        let mut window = yard(dimensions);
        window.click_at(window.place_of([3.0, 0.5, 0.0]));
        assert_eq!((window.selected(), lines(&window, GREEN).len()), (vec!["keg".into()], edges));
        window.click_at(window.place_of([1.7, 3.4, 0.0]) - vec2(0.0, 500.0));
        assert!(window.selected().is_empty() && lines(&window, GREEN).is_empty());
    }
}

#[test]
fn a_selected_chain_has_ticks_toward_its_colliding_side() {
    let chain = json!({ "shape": "chain", "points": [[2, 0], [-2, 0]] });
    let mut window = Window::with(json!([{ "id": "ground", "components": { "Collider2D": chain } }]));
    let rise = |window: &Window| lines(window, GREEN).iter().map(|([from, to], _)| from.y - to.y).sum::<f32>();
    window.click_at(window.place_of([1.0, 0.0, 0.0]));
    assert!(rise(&window) > 10.0);
    window.click(&["reversed"]);
    assert!(rise(&window) < -10.0);
}

#[test]
fn handles_move_turn_and_scale() {
    for dimensions in [2, 3] {
        let mut window = yard(dimensions);
        window.click(&["crate"]);
        let (centre, target) = (window.place_of([0.0, 3.0, 0.0]), window.place_of([1.0, 3.0, 0.0]));
        let on_arrow = centre + (target - centre).normalized() * 50.0;
        window.drag(on_arrow, on_arrow + (target - centre) + vec2(0.0, if dimensions == 2 { 30.0 } else { 0.0 }));
        assert_near(window.position("crate"), [1.0, 3.0, 0.0], 0.06);
        assert_eq!(window.position("crate").y, 3.0);
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.position("crate").x, 0.0);

        window.press(Modifiers::NONE, Key::R);
        window.drag(on_arrow, on_arrow + (on_arrow - centre));
        assert_eq!(window.field("crate", "Transform", "scale"), json!([2, 1, 1]));
    }
    let mut window = yard(2);
    window.click(&["crate", "Turn"]);
    let centre = window.place_of([0.0, 3.0, 0.0]);
    window.drag(centre + vec2(84.0, 0.0), centre + vec2(60.0, -60.0));
    assert!(
        (window.field("crate", "Transform", "rotation").as_f64().unwrap() - std::f64::consts::FRAC_PI_4).abs() < 1e-6
    );
}

#[test]
fn the_probes_ray_finds_the_surface_without_play_and_stays_put_as_the_camera_moves() {
    let mut window = yard(3);
    let spot = [3.2, 1.0, 0.1];
    window.click(&["Raycast probe"]);
    window.click_at(window.place_of(spot));
    assert!(
        window.says("The ray hits keg") && window.says("normal [0.00, 1.00, 0.00]") && window.selected().is_empty()
    );
    let (before, empty) = (window.place_of(spot), window.find("Viewport").rect().center_top() + vec2(0.0, 100.0));
    window.drag(empty, empty + vec2(120.0, 20.0));
    let (ray, normal) = (lines(&window, CYAN)[0].0, lines(&window, MAGENTA)[0].0);
    assert!(window.place_of(spot).distance(before) > 20.0 && ray[0].distance(ray[1]) > 100.0);
    assert!(ray[1].distance(window.place_of(spot)) < 0.5 && normal[0] == ray[1] && normal[1].y < normal[0].y - 20.0);

    let mut window = yard(2);
    window.click(&["Raycast probe"]);
    window.drag(window.place_of([0.0, 0.5, 0.0]), window.place_of([4.0, 0.5, 0.0]));
    assert!(window.says("The ray hits keg at 2.50"));
}

#[test]
fn a_scene_in_pixels_is_upright_and_zooming_keeps_the_point_under_the_pointer() {
    let file = json!({ "physics": { "preset": "pixels" }, "entities": [cargo(2, "crate", 100.0, 100.0)] });
    let mut window = Window::of(Editor::new(Scene::from_json(file.to_string()).unwrap()));
    let (near, far) = (window.place_of([110.0, 110.0, 0.0]), window.place_of([120.0, 120.0, 0.0]));
    assert!(far.x > near.x && far.y > near.y);
    window.0.event(Event::PointerMoved(near));
    window.0.event(Event::Zoom(2.0));
    window.wait(2);
    assert!(window.place_of([110.0, 110.0, 0.0]).distance(near) < 0.01);
    assert!(window.place_of([120.0, 120.0, 0.0]).distance(near + 2.0 * (far - near)) < 0.01);
}
