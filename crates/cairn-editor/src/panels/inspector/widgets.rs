//! A widget for each type of the schema. Each says whether it changed its value.

use super::pickers;
use super::section::Complaint;
use crate::action::Action;
use crate::panels::schema::{self, Field, Schema};
use crate::theme::{self, named};
use cairn_scene::Scene;
use eframe::egui::{
    self, Button, DragValue, Label, Layout, RichText, TextEdit, Ui, collapsing_header::CollapsingState, vec2,
};
use serde_json::Value;

const LABEL_WIDTH: f32 = 118.0;
/// How many more items of a long list each click shows.
const PAGE: usize = 24;

pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub is_flat: bool,
    pub actions: &'a mut Vec<Action>,
}

impl Surroundings<'_> {
    pub fn unit(&self) -> f64 {
        self.scene.settings().units_per_meter.into()
    }
}

/// Returns the field that changed.
pub fn object(
    ui: &mut Ui,
    schema: Schema,
    value: &mut Value,
    complaints: &[Complaint],
    around: &mut Surroundings,
) -> Option<&'static str> {
    let (mut changed, mut shown) = (None, Vec::new());
    let complain =
        |ui: &mut Ui, complaint: &Complaint| _ = ui.label(RichText::new(&complaint.reason).color(theme::FAULT));
    for Field { name, schema, is_required } in schema::fields(schema, value) {
        let own = || complaints.iter().filter(|complaint| complaint.field == name);
        let is_there = is_required || value.get(name).is_some();
        if is_there && schema::applies(schema, value) && schema["x-cairn"] != "layer table" || own().next().is_some() {
            changed = changed.or(field(ui, name, schema, &mut value[name], around).then_some(name));
            own().for_each(|complaint| complain(ui, complaint));
            shown.push(name);
        }
    }
    complaints
        .iter()
        .filter(|complaint| !shown.contains(&&*complaint.field))
        .for_each(|complaint| complain(ui, complaint));
    changed
}

/// A label, and beside or below it the value.
fn field(ui: &mut Ui, name: &str, schema: Schema, value: &mut Value, around: &mut Surroundings) -> bool {
    let steady = egui::UiBuilder::new().id(ui.id().with(name));
    ui.scope_builder(steady, |ui| {
        let (inner, mut changed) = (schema::optional(schema).unwrap_or(schema), false);
        let is_block = |value: &Value| value.is_object() || value.is_array() && is_long_list(spelling(inner, value));
        ui.horizontal(|ui| {
            ui.allocate_ui_with_layout(
                vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
                Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_min_width(LABEL_WIDTH);
                    let label = ui.add(Label::new(name.replace('_', " ")).truncate().show_tooltip_when_elided(false));
                    label.on_hover_text(format!("{name}: {}", schema["description"].as_str().unwrap_or_default()));
                },
            );
            let mut is_set = !value.is_null();
            if schema::optional(schema).is_some()
                && named(ui.checkbox(&mut is_set, ""), || format!("Set {name}")).changed()
            {
                (*value, changed) = (if is_set { schema::sample(inner, around.unit()) } else { Value::Null }, true);
            }
            if value.is_null() && schema::optional(schema).is_some() {
                ui.weak("unset");
            } else {
                changed |= respell(ui, name, inner, value, around.unit());
                changed |= !is_block(value) && inline(ui, name, spelling(inner, value), value, around);
            }
        });
        if is_block(value) {
            changed |= ui.indent("block", |ui| block(ui, name, spelling(inner, value), value, around)).inner;
        }
        changed
    })
    .inner
}

/// The one of a schema's alternatives that the value is written in. Those that the schema marks have one widget for all.
fn spelling(schema: Schema, value: &Value) -> Schema {
    let alternatives = if schema["x-cairn"].is_null() { schema::list(&schema["anyOf"]) } else { &[] };
    alternatives.iter().find(|one| schema::has_type(one, value)).or(alternatives.first()).unwrap_or(schema)
}

/// A button that goes on to the next alternative, if that can say what the first cannot.
fn respell(ui: &mut Ui, name: &str, schema: Schema, value: &mut Value, unit: f64) -> bool {
    let [first, second] = schema::list(&schema["anyOf"]) else { return false };
    if first["type"] == "array" || !schema["x-cairn"].is_null() {
        return false;
    }
    let clicked =
        named(ui.small_button("↔"), || format!("Other form of {name}")).on_hover_text("Use its other form.").clicked();
    if clicked {
        *value = schema::sample(if schema::has_type(first, value) { second } else { first }, unit);
    }
    clicked
}

fn is_long_list(schema: Schema) -> bool {
    let is_vector = schema["maxItems"].as_u64().is_some_and(|most| most <= 4) && schema["items"]["type"] != "array";
    schema["type"] == "array" && !is_vector && !schema["items"]["enum"].is_array()
}

fn inline(ui: &mut Ui, name: &str, schema: Schema, value: &mut Value, around: &mut Surroundings) -> bool {
    let names =
        |choices: Schema| schema::list(choices).iter().filter_map(Value::as_str).map(String::from).collect::<Vec<_>>();
    match (schema["x-cairn"].as_str(), schema["type"].as_str(), &mut *value) {
        (Some("entity"), ..) => pickers::entity(ui, name, value, around.scene),
        (Some("layers"), ..) => pickers::several(ui, name, value, around.scene.settings().layers.names()),
        (Some("path"), _, Value::String(path)) => pickers::path(ui, name, path, around.actions),
        (Some("rotation"), ..) => pickers::rotation(ui, name, value, around.is_flat),
        _ if schema["enum"].is_array() => pickers::one(ui, name, value, &names(&schema["enum"])),
        _ if schema["items"]["enum"].is_array() => pickers::several(ui, name, value, &names(&schema["items"]["enum"])),
        (.., Value::Bool(flag)) => named(ui.checkbox(flag, ""), || name.into()).changed(),
        (.., Value::String(own)) => text(ui, name, own, false),
        // An `f64` would round these.
        (_, Some("integer"), Value::Number(own)) if schema["maximum"].as_f64().is_none_or(|most| most > 1e15) => {
            let mut typed = own.to_string();
            text(ui, name, &mut typed, false) && typed.trim().parse().map(|typed| *own = typed).is_ok()
        }
        (.., Value::Number(_)) => number(ui, name, None, schema, value, ui.available_width().min(90.0)),
        (.., Value::Array(items)) => {
            let shortest = schema["minItems"].as_u64().unwrap_or(0) as usize;
            let count = schema["maxItems"].as_u64().map_or(items.len(), |most| most as usize);
            let count = if around.is_flat { items.len().min(shortest.max(2)) } else { count.min(items.len()) };
            let width = share_of_width(ui, count);
            (0..count).fold(false, |changed, axis| {
                changed | number(ui, name, Some(axis), &schema["items"], &mut items[axis], width)
            })
        }
        _ => {
            *value = schema::sample(schema, around.unit());
            false
        }
    }
}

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

fn number(ui: &mut Ui, name: &str, axis: Option<usize>, schema: Schema, value: &mut Value, width: f32) -> bool {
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

fn block(ui: &mut Ui, name: &str, schema: Schema, value: &mut Value, around: &mut Surroundings) -> bool {
    let items = match value {
        Value::Array(items) => items,
        _ if schema["properties"].is_object() => return object(ui, schema, value, &[], around).is_some(),
        _ => return json(ui, name, value),
    };
    let (mut changed, id, count) = (false, ui.id().with("list"), items.len());
    let header = CollapsingState::load_with_default_open(ui.ctx(), id, count <= 4).show_header(ui, |ui| {
        ui.weak(format!("{count} items"));
        if named(ui.small_button("+"), || format!("Add to {name}")).clicked() {
            items.push(items.last().cloned().unwrap_or_else(|| schema::sample(&schema["items"], around.unit())));
            changed = true;
        }
    });
    header.body_unindented(|ui| {
        let (shown, mut removed) = (ui.data(|data| data.get_temp(id.with("shown"))).unwrap_or(PAGE), None);
        for (index, item) in items.iter_mut().enumerate().take(shown) {
            let (name, schema) = (format!("{name} {index}"), spelling(&schema["items"], item));
            let is_block = item.is_object() || is_long_list(schema);
            ui.scope_builder(egui::UiBuilder::new().id(id.with(index)), |ui| {
                ui.horizontal(|ui| {
                    removed = removed.or(named(ui.add(Button::new("🗑").frame(false)), || format!("Remove {name}"))
                        .clicked()
                        .then_some(index));
                    ui.weak(format!("{index:2}"));
                    changed |= !is_block && inline(ui, &name, schema, item, around);
                });
                changed |= is_block && block(ui, &name, schema, item, around);
            });
        }
        if count > shown && ui.small_button(format!("Show more of the other {}", count - shown)).clicked() {
            ui.data_mut(|data| data.insert_temp(id.with("shown"), shown + PAGE));
        }
        changed |= removed.map(|index| items.remove(index)).is_some();
    });
    changed
}
