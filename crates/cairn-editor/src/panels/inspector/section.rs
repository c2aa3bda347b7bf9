//! One component in the inspector, or the scene's settings.
//!
//! A value that is refused stays as a draft with its reason beside the field, and the scene keeps the last good one. So
//! a change that needs several fields, such as another type of joint, can be made one field at a time.

use super::inputs::{self, remove_button};
use super::widgets::{self, Surroundings};
use crate::editor::Workspace;
use crate::panels::schema;
use crate::theme;
use cairn_scene::{Entity, Error, Scene};
use eframe::egui::{Align, Layout, RichText, Ui, collapsing_header::CollapsingState};
use serde_json::Value;

/// What is wrong, and where in a component.
#[derive(Clone)]
pub struct Complaint {
    part: usize,
    /// Empty for the component as a whole.
    pub field: String,
    pub reason: String,
}

impl Complaint {
    /// `None` if the error is about another component.
    fn of(error: &Error, component: &str) -> Option<Self> {
        let (path, reason) = match error {
            Error::Load(error) => (error.field().unwrap_or(component).into(), error.reason().into()),
            Error::Invalid { fault, .. } => (fault.path(), fault.reason.clone()),
            Error::Settings(fault) => (format!("{component}.{}", fault.path()), fault.reason.clone()),
            other => (component.into(), other.to_string()),
        };
        let rest = path.strip_prefix(component).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
        let (part, rest) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("0", rest));
        let rest = rest.trim_start_matches('.');
        let field = rest.split(['.', '[']).next().unwrap_or_default();
        let subject = if rest.is_empty() { component } else { rest };
        Some(Self { part: part.parse().unwrap_or(0), field: field.into(), reason: format!("{subject} {reason}") })
    }
}

pub struct Section {
    pub name: String,
    value: Value,
    /// Why `value` is not the scene's.
    refusal: Option<Complaint>,
}

impl Section {
    pub fn new(name: String, value: Value) -> Self {
        Self { name, value, refusal: None }
    }

    /// Tries a sample on an entity.
    pub fn add(name: &str, entity: Entity, workspace: &mut Workspace) -> Self {
        let schema = schema::of(name);
        let unit = workspace.scene().settings().units_per_meter.into();
        // The reader fills in the rest, with defaults that suit the scene's unit.
        let full = schema::sample(schema::part(schema).unwrap_or(schema), unit);
        let fields = schema::fields(schema::part(schema).unwrap_or(schema), &full);
        let least = fields.iter().filter(|field| field.is_required).map(|field| (field.name, full[field.name].clone()));
        let mut section = Self::new(name.into(), least.collect());
        section.apply(Some(entity), None, workspace);
        Self { value: full, ..section }
    }

    pub fn is_draft(&self) -> bool {
        self.refusal.is_some()
    }

    /// Says whether it stays.
    pub fn show(&mut self, ui: &mut Ui, subject: Option<Entity>, workspace: &mut Workspace, is_flat: bool) -> bool {
        let is_ours = |problem: &&Error| matches!(problem, Error::Invalid { entity, .. } if Some(*entity) == subject);
        let problems =
            workspace.document.problems.iter().filter(is_ours).filter_map(|problem| Complaint::of(problem, &self.name));
        let complaints: Vec<_> = self.refusal.clone().into_iter().chain(problems).collect();
        let (mut removes, mut reverts) = (false, false);
        let header =
            CollapsingState::load_with_default_open(ui.ctx(), eframe::egui::Id::new(("section", &self.name)), true)
                .show_header(ui, |ui| {
                    let title = RichText::new(if subject.is_some() { &self.name } else { "Physics" }).strong();
                    let about = schema::of(&self.name)["description"].as_str().unwrap_or("One of the game's own.");
                    ui.label(if complaints.is_empty() { title } else { title.color(theme::FAULT) })
                        .on_hover_text(about);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        removes = subject.is_some() && remove_button(ui, &self.name).on_hover_text("Remove").clicked();
                        reverts = self.is_draft()
                            && ui
                                .small_button("Revert")
                                .on_hover_text("This is not applied until it is valid.")
                                .clicked();
                    });
                });
        let mut surroundings =
            Surroundings { scene: workspace.document.scene(), is_flat, actions: &mut workspace.actions };
        let change = header.body_unindented(|ui| self.body(ui, &mut surroundings, &complaints)).2;
        if let Some(Some(field)) = change.map(|body| body.inner) {
            self.apply(subject, field.filter(|_| !self.is_draft()), workspace);
        }
        if let Some(entity) =
            subject.filter(|&entity| removes && workspace.scene().component_value(entity, &self.name).is_some())
        {
            _ = workspace
                .document
                .edit(&format!("Remove {}", self.name), |scene| scene.remove_component(entity, &self.name));
        }
        workspace.document.version += u64::from(reverts);
        !removes && !reverts
    }

    /// If anything changed: the part and the field, or `None` for more than one field.
    fn body(
        &mut self,
        ui: &mut Ui,
        surroundings: &mut Surroundings,
        complaints: &[Complaint],
    ) -> Option<Option<(Option<usize>, &'static str)>> {
        let schema = schema::of(&self.name);
        let of_part = |part| complaints.iter().filter(|complaint| complaint.part == part).cloned().collect::<Vec<_>>();
        if schema.is_null() {
            return inputs::json(ui, &self.name, &mut self.value).then_some(None);
        }
        let Some(part_schema) = schema::part(schema) else {
            return widgets::object(ui, schema, &mut self.value, &of_part(0), surroundings)
                .map(|field| Some((None, field)));
        };
        if !self.value.is_array() {
            self.value = vec![self.value.take()].into();
        }
        let parts = self.value.as_array_mut()?;
        let (count, mut change, mut removed) = (parts.len(), None, None);
        for (index, part) in parts.iter_mut().enumerate() {
            let mut fields = |ui: &mut Ui| widgets::object(ui, part_schema, part, &of_part(index), surroundings);
            let changed = if count == 1 {
                fields(ui)
            } else {
                let state = CollapsingState::load_with_default_open(ui.ctx(), ui.id().with(index), index + 1 == count);
                let header = state.show_header(ui, |ui| {
                    ui.label(format!("Part {index}"));
                    removed = removed.or(remove_button(ui, format_args!("part {index}")).clicked().then_some(index));
                });
                header.body_unindented(fields).2.and_then(|body| body.inner)
            };
            change = change.or(changed.map(|field| Some((Some(index), field))));
        }
        removed.into_iter().for_each(|index| _ = parts.remove(index));
        let adds = ui.small_button("Add a part").clicked();
        parts.extend(adds.then(|| schema::sample(part_schema, surroundings.unit())));
        if adds || removed.is_some() { Some(None) } else { change }
    }

    fn apply(&mut self, subject: Option<Entity>, field: Option<(Option<usize>, &str)>, workspace: &mut Workspace) {
        if subject.is_none() && !self.value["preset"].is_null() {
            // It stands for all the others.
            self.value = serde_json::json!({ "preset": self.value["preset"], "layers": self.value["layers"] });
        }
        let (name, value) = (&self.name, &self.value);
        let change = |scene: &mut Scene| match (subject, field) {
            (None, _) => scene.set_settings_value(value),
            (Some(entity), None) => scene.set_component_value(entity, name, value),
            (Some(entity), Some((None, field))) => scene.set_field(entity, name, field, &value[field]),
            (Some(entity), Some((Some(part), field))) => {
                scene.set_field(entity, name, &format!("[{part}].{field}"), &value[part][field])
            }
        };
        let label = field.map_or(format!("Edit {name}"), |(_, field)| format!("Edit {field}"));
        self.refusal = workspace.document.edit(&label, change).err().map(|error| {
            let complaint = Complaint::of(&error, name).unwrap_or(Complaint {
                part: 0,
                field: String::new(),
                reason: error.to_string(),
            });
            Complaint { part: field.and_then(|field| field.0).unwrap_or(complaint.part), ..complaint }
        });
    }
}
