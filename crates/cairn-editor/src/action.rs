//! What menus, buttons and keys ask for.

use crate::Editor;
use crate::document::{Template, delete, duplicate, join, reparent};
use crate::files::{Departure, Purpose};
use crate::log::Source;
use crate::play::Run;
use crate::viewport::Tool;
use cairn_scene::{Entity, Error};
use eframe::egui;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Asks first if there is unsaved work.
    Leave(Departure),
    ChooseFile(Purpose),
    ShowGallery,
    Save,
    Undo,
    Redo,
    Duplicate,
    Delete,
    /// With its number of dimensions.
    Add(Template, usize),
    /// Joins the two selected entities by a joint of this type.
    Join(&'static str),
    Reparent(Entity, Option<Entity>),
    /// Starts, pauses or goes on.
    Play,
    Step,
    Stop,
    Scrub(usize),
    Use(Tool),
    Focus,
}

impl Editor {
    pub(crate) fn perform(&mut self, action: Action, context: &egui::Context) {
        if let Err(error) = self.attempt(action, context) {
            self.workspace.log.add(self.workspace.scene().step_count(), Source::Fault, &error.to_string());
            self.console.show_messages();
        }
    }

    fn attempt(&mut self, action: Action, context: &egui::Context) -> Result<(), Error> {
        let workspace = &mut self.workspace;
        let (document, log, selection) = (&mut workspace.document, &mut workspace.log, &mut workspace.selection);
        document.history.close();
        match action {
            Action::Leave(departure) => self.leave(departure, context),
            Action::ChooseFile(purpose) => self.files.choose(purpose, document),
            Action::ShowGallery => self.gallery.is_open = true,
            Action::Save => self.save(context),
            Action::Undo | Action::Redo if workspace.run.is_some() => {
                return Err(Error::Refused("There is no undo during play. Stop drops all of its changes.".into()));
            }
            Action::Undo | Action::Redo => document.travel(action == Action::Undo),
            Action::Duplicate | Action::Delete if selection.is_empty() => {}
            Action::Duplicate => *selection = document.edit("Duplicate", |scene| duplicate(scene, selection))?,
            Action::Delete => document.edit("Delete", |scene| delete(scene, selection))?,
            Action::Add(template, dimensions) => {
                let place = self.viewport.camera.place_for(template, document.scene());
                *selection = vec![document.edit("Add", |scene| template.spawn(scene, dimensions, place))?];
            }
            Action::Join(kind) => {
                if let &[a, b] = &selection[..] {
                    *selection = vec![document.edit("Add joint", |scene| join(scene, kind, [a, b]))?];
                }
            }
            Action::Reparent(entity, parent) => document.edit("Reparent", |scene| reparent(scene, entity, parent))?,
            Action::Play => match &mut workspace.run {
                Some(run) => run.is_paused = !run.is_paused,
                None => workspace.run = Some(Run::start(document, log)),
            },
            Action::Step => {
                let run = workspace.run.get_or_insert_with(|| Run::start(document, log));
                run.is_paused = true;
                run.advance(document, log, None);
            }
            Action::Stop => workspace.run.take().into_iter().for_each(|run| run.stop(document, log)),
            Action::Scrub(frame) => workspace.run.iter_mut().for_each(|run| run.scrub(document, log, frame)),
            Action::Use(tool) => self.viewport.tool = tool,
            Action::Focus => self.viewport.camera.frame(document.scene(), selection),
        }
        self.workspace.document.history.close();
        Ok(())
    }
}
