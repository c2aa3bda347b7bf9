//! The editor's own work for a frame, without the game's steps and without the graphics card.
//!
//! `cargo run --release -p cairn-editor --example editor_speed`

use cairn_editor::Editor;
use cairn_editor::egui::{self, Event, Key, Modifiers, RawInput, Rect, pos2, vec2};
use cairn_scene::Scene;
use serde_json::json;
use std::time::Instant;

struct Window {
    context: egui::Context,
    editor: Editor,
    frames: u32,
}

impl Window {
    /// Stacks of ten boxes that never sleep.
    fn new(dimensions: usize, count: usize) -> Self {
        let [body, collider] = ["Rigidbody", "Collider"].map(|kind| format!("{kind}{dimensions}D"));
        let block = |half: [f64; 3]| json!({ "shape": "box", "half_extents": half[..dimensions] });
        let side = if dimensions == 2 { count } else { (count / 10).isqrt() + 1 };
        let cargo = |index: usize| {
            let position =
                [(2 * (index / 10 % side)) as f64, 0.5 + (index % 10) as f64, (2 * (index / 10 / side)) as f64];
            json!({ "id": format!("box {index}"), "components": { "Transform": { "position": position }, &body: {}, &collider: block([0.5; 3]) } })
        };
        let floor = json!({ "id": "floor", "components": { "Transform": { "position": [0, -1] }, &collider: block([3e4, 1.0, 3e4]) } });
        let file = json!({ "physics": { "allow_sleep": false }, "entities": (0..count).map(cargo).chain([floor]).collect::<Vec<_>>() });
        Self {
            context: egui::Context::default(),
            editor: Editor::new(Scene::from_json(file.to_string()).unwrap()),
            frames: 0,
        }
    }

    /// The milliseconds of the editor, with the triangles of its panels, and of the game.
    fn frame(&mut self, events: Vec<Event>) -> [f64; 2] {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1440.0, 900.0)));
        let input = RawInput { screen_rect, time: Some(f64::from(self.frames) / 60.0), events, ..Default::default() };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        let game = self.editor.game_time();
        [start.elapsed() - game, game].map(|time| 1e3 * time.as_secs_f64())
    }

    fn mean(&mut self, frames: u32, events: &[Event]) -> [f64; 2] {
        let all: Vec<_> = (0..frames).map(|_| self.frame(events.to_vec())).collect();
        [0, 1].map(|part| all.iter().map(|times| times[part]).sum::<f64>() / f64::from(frames))
    }

    /// Selects the entity of the tree's third row.
    fn select(&mut self) {
        let pos = pos2(100.0, 160.0);
        for pressed in [true, false] {
            let button =
                Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
            self.mean(2, &[]);
            self.frame(vec![Event::PointerMoved(pos), button]);
        }
        assert_eq!(self.editor.selection().len(), 1);
    }
}

fn key(key: Key, modifiers: Modifiers) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

fn main() {
    println!("| Playing | The editor, ms | The step, ms |\n|---|---|---|");
    for dimensions in [2, 3] {
        let mut window = Window::new(dimensions, 10_000);
        window.select();
        window.frame(key(Key::F5, Modifiers::NONE));
        window.mean(60, &[]);
        let [editor, step] = window.mean(300, &[]);
        println!("| 10,000 moving {dimensions}D bodies | {editor:.2} | {step:.2} |");
    }
    println!("\n| Editing, ms | 1,000 bodies | 100,000 |\n|---|---|---|");
    let [small, large] = [1_000, 100_000].map(|count| {
        let mut window = Window::new(3, count);
        window.select();
        let scroll = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: vec2(0.0, -5.0),
            phase: egui::TouchPhase::Move,
            modifiers: Modifiers::NONE,
        };
        let scrolling = window.mean(100, &[scroll])[0];
        let mut act = |pressed| window.frame(key(pressed, Modifiers::COMMAND))[0] + window.frame(Vec::new())[0];
        [("A frame of scrolling the tree", scrolling), ("Duplicate", act(Key::D)), ("Undo", act(Key::Z))]
    });
    small
        .into_iter()
        .zip(large)
        .for_each(|((name, small), (_, large))| println!("| {name} | {small:.1} | {large:.1} |"));
}
