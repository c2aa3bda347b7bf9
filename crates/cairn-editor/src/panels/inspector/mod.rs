//! The fields of the selected entity or of the scene. All of them come from the schema.

mod inputs;
mod layers;
mod pickers;
mod readings;
mod section;
mod widgets;

use super::schema;
use crate::editor::Workspace;
use crate::entities::name;
use crate::theme::{self, named};
use cairn_scene::Entity;
use eframe::egui::{self, Frame, ScrollArea, Ui};
use section::Section;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Inspector {
    /// `None` for the scene.
    subject: Option<Entity>,
    sections: Vec<Section>,
    /// The document's version and the scene's step that the sections are of.
    read: Option<(u64, u64)>,
    /// A large mesh takes too long to read in every frame of a run.
    next_reading: Option<Instant>,
    /// Why the last change of the id or the layers was refused.
    refusal: Option<String>,
    is_typing: bool,
}

impl Inspector {
    /// `is_flat` says that the scene is being looked at in 2D.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, is_flat: bool) {
        // A field applies what was typed as it loses the focus, so it stays for that frame.
        let was_typing = std::mem::replace(&mut self.is_typing, ui.ctx().text_edit_focused());
        let is_leaving = self.subject != workspace.selection.last().copied();
        if is_leaving && was_typing && self.subject.is_none_or(|entity| workspace.scene().contains(entity)) {
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().request_repaint();
        } else if is_leaving {
            *self = Self { subject: workspace.selection.last().copied(), ..Self::default() };
        }
        self.read(workspace, ui);
        ScrollArea::vertical().id_salt(self.subject).auto_shrink(false).show(ui, |ui| {
            ui.add_space(6.0);
            match self.subject {
                Some(entity) => self.header(ui, entity, workspace),
                None => _ = ui.heading("Scene"),
            }
            if let Some(refusal) = &self.refusal {
                ui.colored_label(theme::FAULT, refusal);
            }
            readings::show(ui, workspace);
            let (subject, version) = (self.subject, workspace.document.version);
            self.sections.retain_mut(|section| {
                card(ui, &section.name.clone(), |ui| section.show(ui, subject, workspace, is_flat))
            });
            match self.subject {
                Some(entity) => self.add_menu(ui, entity, workspace),
                None => card(ui, "layers", |ui| layers::show(ui, &mut workspace.document, &mut self.refusal)),
            }
            if workspace.document.version != version {
                self.refresh(workspace, true);
                ui.ctx().request_repaint();
            }
        });
    }

    /// The components whose values as shown were refused.
    pub fn drafts(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().filter(|section| section.is_draft()).map(|section| section.name.as_str())
    }

    fn read(&mut self, workspace: &Workspace, ui: &Ui) {
        let (version, step) = (workspace.document.version, workspace.scene().step_count());
        match self.read {
            Some(read) if read == (version, step) => {}
            Some(read) if read.0 == version && self.next_reading.is_some_and(|next| Instant::now() < next) => {
                ui.ctx().request_repaint_after(Duration::from_millis(100));
            }
            // What was refused stays through the steps of a run, but not through an undo.
            read => self.refresh(workspace, read.is_some_and(|read| read.0 == version)),
        }
    }

    fn refresh(&mut self, workspace: &Workspace, keeps_drafts: bool) {
        let (scene, start) = (workspace.scene(), Instant::now());
        let mut drafts: Vec<_> = self.sections.drain(..).filter(|section| keeps_drafts && section.is_draft()).collect();
        let values = match self.subject {
            Some(entity) => {
                let names = scene.component_names(entity).into_iter();
                names.filter_map(|name| scene.component_value(entity, &name).map(|value| (name, value))).collect()
            }
            None => vec![("physics".into(), scene.settings_value())],
        };
        for (name, value) in values {
            let draft = drafts.extract_if(.., |draft| draft.name == name).next();
            self.sections.push(draft.unwrap_or(Section::new(name, value)));
        }
        self.sections.append(&mut drafts);
        self.read = Some((workspace.document.version, scene.step_count()));
        self.next_reading = Some(start + 30 * start.elapsed());
    }

    fn header(&mut self, ui: &mut Ui, entity: Entity, workspace: &mut Workspace) {
        let (mut id, mut is_active) = (name(workspace.scene(), entity), workspace.scene().is_active(entity));
        ui.horizontal(|ui| {
            let outcome = if named(ui.checkbox(&mut is_active, ""), || "Active".into())
                .on_hover_text("Whether it and its descendants are simulated.")
                .changed()
            {
                Some(workspace.document.edit("Set active", |scene| scene.set_active(entity, is_active)))
            } else {
                inputs::text(ui, "Id", &mut id, false)
                    .then(|| workspace.document.edit("Rename", |scene| scene.set_id(entity, &id)))
            };
            if let Some(outcome) = outcome {
                self.refusal = outcome.err().map(|error| error.to_string());
            }
        });
    }

    fn add_menu(&mut self, ui: &mut Ui, entity: Entity, workspace: &mut Workspace) {
        ui.vertical_centered(|ui| {
            ui.menu_button("Add component", |ui| {
                for name in schema::component_names() {
                    let (schema, is_new) = (schema::of(name), self.sections.iter().all(|section| section.name != name));
                    if ui
                        .add_enabled(is_new, egui::Button::new(name))
                        .on_hover_text(schema["description"].as_str().unwrap_or_default())
                        .clicked()
                    {
                        self.sections.push(Section::add(name, entity, workspace));
                    }
                }
            });
        });
        ui.add_space(8.0);
    }
}

fn card<T>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let card = Frame::NONE.fill(theme::CARD).corner_radius(5).inner_margin(7);
    // With an id that does not depend on what is above it, so that a drag outlasts a message that appears there.
    let steady = egui::UiBuilder::new().id(ui.id().with(name));
    ui.scope_builder(steady, |ui| {
        card.show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui)
        })
        .inner
    })
    .inner
}
