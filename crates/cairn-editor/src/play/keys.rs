//! Passes the window's keys and pointer on to the game.

use cairn_scene::Input;
use eframe::egui::{Context, Event, Key, PointerButton, Rect};
use std::sync::LazyLock;

static NAMES: LazyLock<Vec<(Key, String)>> =
    LazyLock::new(|| Key::ALL.iter().map(|&key| (key, key.name().to_lowercase())).collect());

pub(super) fn report(context: &Context, picture: Rect, game: &mut Input) {
    let (is_typing, is_covered) = (context.text_edit_focused(), context.any_popup_open());
    context.input(|input| {
        // A key that went down and up within one frame is still a press.
        let mut report = |name: &str, was_pressed: bool, is_down: bool| {
            if was_pressed || is_down {
                game.press(name);
            }
            if !is_down {
                game.release(name);
            }
        };
        for (key, name) in NAMES.iter() {
            let is_press = |event: &Event| matches!(event, Event::Key { key: own, pressed: true, .. } if own == key);
            report(name, !is_typing && input.events.iter().any(is_press), !is_typing && input.key_down(*key));
        }
        for (name, is_down) in
            [("shift", input.modifiers.shift), ("control", input.modifiers.ctrl), ("alt", input.modifiers.alt)]
        {
            report(name, false, is_down && !is_typing);
        }
        let pointer = input.pointer.latest_pos().filter(|&pointer| picture.contains(pointer) && !is_covered);
        for (name, button) in [
            ("mouse_left", PointerButton::Primary),
            ("mouse_right", PointerButton::Secondary),
            ("mouse_middle", PointerButton::Middle),
        ] {
            report(
                name,
                pointer.is_some() && input.pointer.button_pressed(button),
                pointer.is_some() && input.pointer.button_down(button),
            );
        }
        game.set_viewport(<[f32; 2]>::from(picture.size()));
        pointer.into_iter().for_each(|pointer| game.set_pointer(<[f32; 2]>::from(pointer - picture.min)));
    });
}
