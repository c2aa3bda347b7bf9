//! The boxes that numbers and text are typed or dragged in, and the button that removes something.

use crate::panels::schema::Schema;
use crate::theme::{self, named};
use eframe::egui::{self, Button, DragValue, TextEdit, Ui, vec2};
use serde_json::Value;

pub fn share_of_width(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count.max(1) as f32 - gap).clamp(24.0, 90.0)
}

pub fn drag_value(
    ui: &mut Ui,
    name: &str,
    axis: Option<usize>,
    number: &mut f64,
    speed: f64,
    width: f32,
) -> egui::Response {
    let digits = |number: f64| match number.abs() {
        size if size != 0.0 && !(1e-3..1e7).contains(&size) => format!("{number:.2e}"),
        size => ((number * if size < 10.0 { 1e4 } else { 1e2 }).round() / if size < 10.0 { 1e4 } else { 1e2 } + 0.0)
            .to_string(),
    };
    let before = *number;
    // `DragValue` parses what Escape has cancelled, one frame later.
    let (escape, now) = (egui::Id::new("last escape"), ui.ctx().cumulative_frame_nr());
    if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(escape, now));
    }
    let is_cancelled = ui.data(|data| data.get_temp::<u64>(escape)).is_some_and(|then| now <= then + 1);
    // Clicking in and out of a field gives back its short form, which is no edit.
    let parse = |text: &str| text.trim().parse().ok().filter(|_| !is_cancelled && text != digits(before));
    let mut response = ui.add_sized(
        [width, ui.spacing().interact_size.y],
        DragValue::new(number)
            .speed(speed)
            .custom_formatter(|number, _| digits(number))
            .custom_parser(parse)
            .update_while_editing(false),
    );
    if response.dragged() && response.changed() {
        *number = (*number / speed).round() / speed.recip();
    }
    if !number.is_finite() || *number == before {
        *number = before;
        response.flags.remove(egui::response::Flags::CHANGED);
    }
    if let Some(colour) = axis.and_then(|axis| theme::AXES.get(axis)) {
        ui.painter().rect_filled(
            response.rect.with_max_x(response.rect.left() + 2.0).shrink2(vec2(0.0, 3.0)),
            1,
            *colour,
        );
    }
    named(response, || axis.map_or(name.into(), |axis| format!("{name} {}", ["x", "y", "z", "w"][axis])))
}

pub fn number(ui: &mut Ui, name: &str, axis: Option<usize>, schema: Schema, value: &mut Value, width: f32) -> bool {
    let (mut number, is_whole) = (value.as_f64().unwrap_or_default(), schema["type"] == "integer");
    let speed =
        if is_whole { 0.1 } else { 10f64.powi((number.abs().max(0.1).log10().floor() as i32 - 1).max(-2)).min(1e6) };
    let response = drag_value(ui, name, axis, &mut number, speed, width);
    if response.dragged() {
        // What is typed is refused with a reason, but a drag just stops at the end of the range.
        let least = schema["minimum"].as_f64().or(schema["exclusiveMinimum"].as_f64().map(|least| least + 1e-3));
        number = number.clamp(least.unwrap_or(f64::MIN), schema["maximum"].as_f64().unwrap_or(f64::MAX));
        number = if is_whole { number.round() } else { number };
    }
    let changed = response.changed() && Some(number) != value.as_f64();
    if changed {
        *value = number.into();
    }
    changed
}

/// It changes the text when it loses the focus.
pub fn text(ui: &mut Ui, name: &str, text: &mut String, has_lines: bool) -> bool {
    let id = ui.id().with(("text", name));
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| text.clone());
    let field = if has_lines {
        TextEdit::multiline(&mut typed).code_editor().desired_rows(2)
    } else {
        TextEdit::singleline(&mut typed)
    };
    let response = named(ui.add(field.id(id.with("field")).desired_width(ui.available_width() - 8.0)), || name.into());
    let changed = response.lost_focus() && typed != *text && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    if changed {
        text.clone_from(&typed);
    }
    let has_focus = response.has_focus();
    ui.data_mut(|data| {
        if has_focus {
            data.insert_temp(id, typed);
        } else {
            data.remove::<String>(id)
        }
    });
    changed
}

/// For a value that has no schema. Text that is no JSON stays, with the reason, until it is mended.
pub fn json(ui: &mut Ui, name: &str, value: &mut Value) -> bool {
    let id = ui.id().with(("json", name));
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| format!("{value:#}"));
    if text(ui, name, &mut typed, true) {
        ui.data_mut(|data| data.insert_temp(id, typed));
    }
    match ui.data(|data| data.get_temp::<String>(id)).map(|typed| serde_json::from_str(&typed)) {
        Some(Ok(parsed)) => {
            *value = parsed;
            ui.data_mut(|data| data.remove::<String>(id));
            return true;
        }
        Some(Err(error)) => _ = ui.colored_label(theme::FAULT, format!("This is not valid JSON: {error}")),
        None => {}
    }
    false
}

/// `name` is what it removes, for screen readers.
pub fn remove_button(ui: &mut Ui, name: impl std::fmt::Display) -> egui::Response {
    named(ui.add(Button::new("🗑").frame(false)), || format!("Remove {name}"))
}
