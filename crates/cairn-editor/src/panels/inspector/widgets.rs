//! Chooses and lays out a widget for each type of the schema. Each says whether it changed its value.

use super::inputs::{json, number, remove_button, share_of_width, text};
use super::pickers;
use super::section::Complaint;
use crate::action::Action;
use crate::panels::schema::{self, Field, Schema};
use crate::theme::{self, named};
use cairn_scene::Scene;
use eframe::egui::{self, Label, Layout, RichText, Ui, collapsing_header::CollapsingState, vec2};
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
                    removed = removed.or(remove_button(ui, &name).clicked().then_some(index));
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
