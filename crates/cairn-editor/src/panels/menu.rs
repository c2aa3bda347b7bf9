//! The menu bar, and the keys that stand for its items.

use crate::action::Action;
use crate::document::Template;
use crate::editor::Workspace;
use crate::files::{Departure, Purpose};
use crate::viewport::{Tool, Viewport};
use eframe::egui::{Button, Context, Key, KeyboardShortcut, MenuBar, Modifiers, Ui};

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut also answers to Shift, so those that have it come first.
const SHORTCUTS: &[(Modifiers, Key, Action)] = &[
    (SHIFTED, Key::S, Action::ChooseFile(Purpose::SaveAs)),
    (SHIFTED, Key::Z, Action::Redo),
    (Modifiers::SHIFT, Key::F5, Action::Stop),
    (Modifiers::COMMAND, Key::O, Action::ChooseFile(Purpose::Open)),
    (Modifiers::COMMAND, Key::S, Action::Save),
    (Modifiers::COMMAND, Key::Q, Action::Leave(Departure::Quit)),
    (Modifiers::COMMAND, Key::Z, Action::Undo),
    (Modifiers::COMMAND, Key::Y, Action::Redo),
    (Modifiers::COMMAND, Key::D, Action::Duplicate),
    (Modifiers::NONE, Key::F5, Action::Play),
    (Modifiers::NONE, Key::F6, Action::Step),
    (Modifiers::NONE, Key::Delete, Action::Delete),
    (Modifiers::NONE, Key::W, Action::Use(Tool::Move)),
    (Modifiers::NONE, Key::E, Action::Use(Tool::Turn)),
    (Modifiers::NONE, Key::R, Action::Use(Tool::Scale)),
    (Modifiers::NONE, Key::F, Action::Focus),
];

pub fn shortcuts(context: &Context, workspace: &mut Workspace) {
    let (is_typing, is_running) = (context.text_edit_focused(), workspace.is_running());
    for (modifiers, key, action) in SHORTCUTS {
        // Plain keys belong to the text field or to the game, and so do a text field's own undo and redo.
        let is_plain = modifiers.is_none() && !matches!(key, Key::F5 | Key::F6);
        let is_taken =
            is_plain && (is_typing || is_running) || is_typing && matches!(action, Action::Undo | Action::Redo);
        if !is_taken && context.input_mut(|input| input.consume_key(*modifiers, *key)) {
            // A field applies what was typed when it loses the focus, and that comes before the action.
            context.memory_mut(|memory| memory.stop_text_input());
            workspace.actions.push(action.clone());
        }
    }
}

pub fn shortcut_text(context: &Context, action: &Action) -> String {
    let found = SHORTCUTS.iter().find(|(.., own)| own == action);
    found
        .map(|&(modifiers, key, _)| context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
        .unwrap_or_default()
}

pub fn item(ui: &mut Ui, actions: &mut Vec<Action>, label: &str, enabled: bool, action: Action) {
    let keys = Some(shortcut_text(ui.ctx(), &action)).filter(|keys| !keys.is_empty());
    if ui.add_enabled(enabled, keys.into_iter().fold(Button::new(label), Button::shortcut_text)).clicked() {
        actions.push(action);
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, viewport: &mut Viewport) {
    let Workspace { document, selection, run, actions, .. } = workspace;
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            item(ui, actions, "New 3D scene", true, Action::Leave(Departure::New(3)));
            item(ui, actions, "New 2D scene", true, Action::Leave(Departure::New(2)));
            item(ui, actions, "New 2D scene in pixels", true, Action::Leave(Departure::NewInPixels));
            item(ui, actions, "Open…", true, Action::ChooseFile(Purpose::Open));
            item(ui, actions, "Gallery…", true, Action::ShowGallery);
            ui.separator();
            item(ui, actions, "Save", true, Action::Save);
            item(ui, actions, "Save as…", true, Action::ChooseFile(Purpose::SaveAs));
            ui.separator();
            item(ui, actions, "Quit", true, Action::Leave(Departure::Quit));
        });
        ui.menu_button("Edit", |ui| {
            for (verb, action) in [("Undo", Action::Undo), ("Redo", Action::Redo)] {
                let label = document.history.next_label(action == Action::Undo).filter(|_| run.is_none());
                item(
                    ui,
                    actions,
                    &label.map_or(verb.into(), |label| format!("{verb}: {label}")),
                    label.is_some(),
                    action,
                );
            }
            ui.separator();
            item(ui, actions, "Duplicate", !selection.is_empty(), Action::Duplicate);
            item(ui, actions, "Delete", !selection.is_empty(), Action::Delete);
        });
        ui.menu_button("Add", |ui| {
            add_items(ui, actions, if viewport.camera.is_flat { 2 } else { 3 }, selection.len() == 2)
        });
        ui.menu_button("View", |ui| {
            viewport.overlays.switches().into_iter().for_each(|(label, is_on)| _ = ui.checkbox(is_on, label));
            ui.separator();
            item(
                ui,
                actions,
                if selection.is_empty() { "Frame the scene" } else { "Frame the selection" },
                true,
                Action::Focus,
            );
        });
    });
}

/// For the dimension that is being looked at.
fn add_items(ui: &mut Ui, actions: &mut Vec<Action>, dimensions: usize, has_pair: bool) {
    let templates = |ui: &mut Ui, actions: &mut Vec<Action>, dimensions| {
        Template::ALL
            .into_iter()
            .for_each(|template| item(ui, actions, template.name(), true, Action::Add(template, dimensions)));
    };
    templates(ui, actions, dimensions);
    ui.separator();
    ui.menu_button(format!("In {}D", 5 - dimensions), |ui| templates(ui, actions, 5 - dimensions));
    ui.menu_button("Joint", |ui| {
        if !has_pair {
            ui.weak("Select two bodies first, with Ctrl.");
        }
        let kinds = [
            ("Fixed", "fixed"),
            ("Hinge", "revolute"),
            ("Slider", "prismatic"),
            ("Distance", "distance"),
            ("Ball and socket", "spherical"),
        ];
        kinds[..dimensions + 2]
            .iter()
            .for_each(|&(label, kind)| item(ui, actions, label, has_pair, Action::Join(kind)));
    });
}
