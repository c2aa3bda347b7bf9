//! The widgets for choices, entities, files and rotations.

use super::inputs::{drag_value, share_of_width, text};
use crate::action::Action;
use crate::files::Purpose;
use crate::panels::schema::list;
use crate::theme::named;
use cairn_scene::Scene;
use eframe::egui::{ComboBox, PopupCloseBehavior, TextEdit, Ui};
use glam::{DQuat, DVec3, EulerRot};
use serde_json::Value;

/// A longer list is narrowed by typing.
const MOST_ENTITIES_LISTED: usize = 100;

fn drop_down(ui: &Ui, name: &str, chosen: &str) -> ComboBox {
    ComboBox::from_id_salt(name).selected_text(chosen).width(ui.available_width() - 8.0).height(400.0).truncate()
}

pub fn one(ui: &mut Ui, name: &str, value: &mut Value, choices: &[String]) -> bool {
    let (before, spoken) = (value.clone(), |choice: &str| choice.replace('_', " "));
    let menu = drop_down(ui, name, &spoken(before.as_str().unwrap_or_default())).show_ui(ui, |ui| {
        choices.iter().for_each(|choice| _ = ui.selectable_value(value, Value::from(&**choice), spoken(choice)));
    });
    named(menu.response, || name.into());
    *value != before
}

/// The value is one name or number, or a list of those.
pub fn several(ui: &mut Ui, name: &str, value: &mut Value, choices: &[String]) -> bool {
    let mut chosen = if value.is_array() { list(value).to_vec() } else { vec![value.clone()] };
    let names: Vec<_> =
        chosen.iter().map(|choice| choice.as_str().map_or_else(|| choice.to_string(), String::from)).collect();
    let menu = drop_down(ui, name, &if names.is_empty() { "none".into() } else { names.join(", ") });
    let mut changed = false;
    let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        for choice in choices {
            let mut is_chosen = names.contains(choice);
            if ui.checkbox(&mut is_chosen, choice).changed() {
                chosen.retain(|own| own != &**choice);
                chosen.extend(is_chosen.then(|| Value::from(&**choice)));
                changed = true;
            }
        }
    });
    named(menu.response, || name.into());
    if changed {
        *value = chosen.into();
    }
    changed
}

/// One of this scene's.
pub fn entity(ui: &mut Ui, name: &str, value: &mut Value, scene: &Scene) -> bool {
    let (before, id) = (value.clone(), ui.id().with("search"));
    let menu = drop_down(ui, name, before.as_str().unwrap_or("(no id)"))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = menu.show_ui(ui, |ui| {
        let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        ui.add(TextEdit::singleline(&mut search).hint_text("Search"));
        let ids = scene.entities().into_iter().filter_map(|entity| scene.id(entity)).filter(|id| id.contains(&search));
        for id in ids.take(MOST_ENTITIES_LISTED) {
            if named(ui.selectable_value(value, Value::from(&*id), &*id), || format!("Choose {}", &*id)).clicked() {
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, search));
    });
    named(menu.response, || name.into());
    *value != before
}

pub fn path(ui: &mut Ui, name: &str, path: &mut String, actions: &mut Vec<Action>) -> bool {
    let id = ui.id().with("chosen file");
    if named(ui.small_button("🗁"), || format!("Choose {name}")).clicked() {
        actions.push(Action::ChooseFile(Purpose::Field(id)));
    }
    let chosen = ui.data_mut(|data| data.remove_temp::<String>(id)).map(|chosen| *path = chosen);
    text(ui, name, path, false) || chosen.is_some()
}

/// In degrees about X, Y and Z. The value is an angle about Z, or a quaternion.
pub fn rotation(ui: &mut Ui, name: &str, value: &mut Value, is_flat: bool) -> bool {
    let turn_of = |degrees: DVec3| {
        let [x, y, z] = degrees.to_array().map(f64::to_radians);
        DQuat::from_euler(EulerRot::YXZ, y, x, z)
    };
    let turn = match value.as_f64() {
        Some(angle) => DQuat::from_rotation_z(angle),
        None => DQuat::from_array(std::array::from_fn(|index| value[index].as_f64().unwrap_or(0.0))).normalize(),
    };
    // Many sets of angles give one rotation. Those that were entered stay, so a drag does not jump at a quarter turn.
    let id = ui.id().with("angles");
    let mut degrees = ui
        .data(|data| data.get_temp(id))
        .filter(|&kept| turn_of(kept).dot(turn).abs() > 1.0 - 1e-11)
        .unwrap_or_else(|| {
            let (y, x, z) = turn.to_euler(EulerRot::YXZ);
            DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e3).round() / 1e3)
        });
    let axes = if is_flat && degrees.x == 0.0 && degrees.y == 0.0 { 2..3 } else { 0..3 };
    let width = share_of_width(ui, axes.len());
    let changed = axes.fold(false, |changed, axis| {
        changed
            | drag_value(ui, name, Some(axis), &mut degrees[axis], 0.5, width).on_hover_text("In degrees.").changed()
    });
    if changed {
        ui.data_mut(|data| data.insert_temp(id, degrees));
        let is_about_z = degrees.x == 0.0 && degrees.y == 0.0;
        *value = if is_about_z { degrees.z.to_radians().into() } else { turn_of(degrees).to_array().to_vec().into() };
    }
    changed
}
