//! The editor through its real interface, without a window.

mod editing;
mod files;
mod inspector;
mod playing;
mod viewport;

use cairn_editor::Editor;
use cairn_editor::egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use cairn_scene::{Entity, Scene};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;
use serde_json::{Value, json};

/// The window is tall, so that no field has to be scrolled to.
struct Window(Harness<'static, Editor>);

impl Window {
    fn of(editor: Editor) -> Self {
        let builder = Harness::builder().with_size([1500.0, 2000.0]).with_step_dt(1.0 / 60.0);
        let mut window = Self(builder.build_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor));
        window.wait(2);
        window
    }

    fn with(entities: Value) -> Self {
        Self::of(Editor::new(Scene::from_json(json!({ "entities": entities }).to_string()).unwrap()))
    }

    fn scene(&self) -> &Scene {
        self.0.state().scene()
    }

    fn entity(&self, id: &str) -> Entity {
        self.scene().find(id).unwrap_or_else(|| panic!("there is no {id}"))
    }

    fn position(&self, id: &str) -> DVec3 {
        self.scene().world_pose(self.entity(id)).unwrap().position
    }

    fn field(&self, id: &str, component: &str, path: &str) -> Value {
        self.scene().field(self.entity(id), component, path).unwrap()
    }

    fn selected(&self) -> Vec<String> {
        self.0.state().selection().iter().map(|&entity| self.scene().id(entity).unwrap().to_string()).collect()
    }

    fn wait(&mut self, frames: usize) {
        self.0.run_steps(frames);
    }

    /// Of the widgets that are called so, the last that is no mere text. A menu item's name goes on with its shortcut.
    fn find<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
        let is_it = move |own: String| {
            own == label
                || own
                    .strip_prefix(label)
                    .is_some_and(|rest| rest.starts_with(" Ctrl") || rest == " Delete" || rest == " ⏵")
        };
        let all = self.0.query_all_by(move |node| node.role() != Role::Label && node.label().is_some_and(is_it));
        all.last().unwrap_or_else(|| panic!("nothing is called {label:?}"))
    }

    fn has(&self, label: &str) -> bool {
        self.0.query_all_by(|node| node.label().is_some_and(|own| own == label)).next().is_some()
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.find(label).click();
            self.wait(3);
        }
    }

    fn click_with_control(&mut self, label: &str) {
        self.find(label).click_modifiers(Modifiers::COMMAND);
        self.wait(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.wait(3);
    }

    /// Leaves the focus in the field.
    fn type_over(&mut self, label: &str, text: &str) {
        self.find(label).focus();
        self.wait(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.wait(2);
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.type_over(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn place_of(&self, point: impl Into<DVec3>) -> Pos2 {
        self.0.state().place_in_window(point.into()).unwrap()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerMoved(pos));
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
        self.wait(1);
    }

    fn click_at(&mut self, place: Pos2) {
        [true, false].into_iter().for_each(|pressed| self.button(place, pressed));
        self.wait(2);
    }

    /// Leaves the button down.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        for share in [0.3, 0.6, 1.0] {
            self.0.event(Event::PointerMoved(from.lerp(to, share)));
            self.wait(1);
        }
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, false);
        self.wait(2);
    }
}

/// Its top is at y = 0.
fn floor(dimensions: usize) -> Value {
    json!({ "id": "floor", "components": { "Transform": { "position": [0, -0.5] },
        format!("Collider{dimensions}D"): { "shape": "box", "half_extents": &[6.0, 0.5, 6.0][..dimensions] } } })
}

/// A dynamic box of 1 m.
fn cargo(dimensions: usize, id: &str, x: f64, y: f64) -> Value {
    json!({ "id": id, "components": { "Transform": { "position": [x, y] }, format!("Rigidbody{dimensions}D"): {},
        format!("Collider{dimensions}D"): { "shape": "box", "half_extents": vec![0.5; dimensions] } } })
}

fn yard(dimensions: usize) -> Window {
    Window::with(json!([floor(dimensions), cargo(dimensions, "crate", 0.0, 3.0), cargo(dimensions, "keg", 3.0, 0.5)]))
}

#[track_caller]
fn assert_near(actual: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(actual.distance(expected.into()) <= tolerance, "{actual} is not {expected:?} ± {tolerance}");
}
