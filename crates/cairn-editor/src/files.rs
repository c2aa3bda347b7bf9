//! Opening and saving, and the questions that go with them.

use crate::action::Action;
use crate::document::{Document, starter};
use crate::log::Source;
use crate::viewport::Camera;
use crate::{Editor, gallery};
use cairn_scene::{Error, LuaScript, PhysicsSettings, Scene, Tracked};
use eframe::egui::{self, Align2, Modal, ScrollArea, ViewportCommand};
use egui_file_dialog::{DialogState, FileDialog};
use std::path::{Path, PathBuf};

/// What takes the place of the open scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    /// With its number of dimensions.
    New(usize),
    NewInPixels,
    Open(PathBuf),
    Gallery(&'static str),
    Quit,
}

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    SaveAs,
    /// For a field of the inspector.
    Field(egui::Id),
}

#[derive(Default)]
pub struct Files {
    dialog: Option<(FileDialog, Purpose)>,
    /// Waits for the answer about unsaved work, or for the file to save that in.
    departure: Option<Departure>,
    failure: Option<String>,
    may_close: bool,
}

fn folder_of(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.into());
    path.parent().unwrap_or(&path).into()
}

fn is_folder_of(scene: &Scene, folder: &Path) -> bool {
    scene.folder().is_some_and(|own| own.canonicalize().ok() == folder.canonicalize().ok())
}

/// A script must lie in its scene's folder or below it.
fn keeps_its_scripts(scene: &Scene, folder: &Path) -> Result<(), String> {
    let (Some(own), Ok(folder)) = (scene.folder(), folder.canonicalize()) else { return Ok(()) };
    for script in scene.query::<&Tracked<LuaScript>>().iter() {
        if own
            .join(script.module.trim_start_matches("script://"))
            .canonicalize()
            .is_ok_and(|file| !file.starts_with(&folder))
        {
            return Err(format!(
                "The scene could not run {} from there: scripts must lie in its folder or below.\n\
                 Save it in {}, and then copy that folder.",
                script.module,
                own.display()
            ));
        }
    }
    Ok(())
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.dialog.is_some() || self.departure.is_some() || self.failure.is_some()
    }

    pub fn choose(&mut self, purpose: Purpose, document: &Document) {
        let start = folder_of(document.path.as_deref().unwrap_or(Path::new("scene.json")));
        let mut dialog = FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0, 0.0]).initial_directory(start);
        match purpose {
            Purpose::Open => {
                dialog = dialog.add_file_filter_extensions("Scenes", vec!["json", "ron"]).default_file_filter("Scenes")
            }
            Purpose::SaveAs => {
                dialog =
                    dialog.default_file_name(&document.path.as_ref().map_or("scene.json".into(), |_| document.title()))
            }
            Purpose::Field(_) => {}
        }
        if purpose == Purpose::SaveAs {
            dialog.save_file()
        } else {
            dialog.pick_file()
        }
        self.dialog = Some((dialog, purpose));
    }
}

impl Editor {
    pub(crate) fn leave(&mut self, departure: Departure, context: &egui::Context) {
        if self.workspace.document.history.has_unsaved_work() {
            self.files.departure = Some(departure);
        } else {
            self.depart(departure, context);
        }
    }

    fn depart(&mut self, departure: Departure, context: &egui::Context) {
        let document = match departure {
            Departure::New(dimensions) => Ok(Document::new(starter(dimensions, PhysicsSettings::default()), None)),
            Departure::NewInPixels => Ok(Document::new(starter(2, PhysicsSettings::pixels()), None)),
            Departure::Open(path) => load(&path),
            Departure::Gallery(name) => gallery::open(name),
            Departure::Quit => {
                self.files.may_close = true;
                return context.send_viewport_cmd(ViewportCommand::Close);
            }
        };
        match document {
            Ok(document) => {
                self.viewport.camera = Camera::of(document.scene());
                self.replace_document(document);
            }
            Err(failure) => self.files.failure = Some(failure),
        }
    }

    /// Then goes on with the departure that waited for it.
    pub(crate) fn save(&mut self, context: &egui::Context) {
        match self.workspace.document.path.clone() {
            Some(path) => self.save_as(&path, context),
            None => self.files.choose(Purpose::SaveAs, &self.workspace.document),
        }
    }

    fn save_as(&mut self, path: &Path, context: &egui::Context) {
        let departure = self.files.departure.take();
        match self.write(path, context) {
            Ok(()) => departure.into_iter().for_each(|departure| self.depart(departure, context)),
            Err(failure) => self.files.failure = Some(failure),
        }
    }

    fn write(&mut self, path: &Path, context: &egui::Context) -> Result<(), String> {
        let folder = folder_of(path);
        let moves = !is_folder_of(self.scene(), &folder);
        if moves && self.workspace.document.path.is_some() {
            keeps_its_scripts(self.scene().authored(), &folder)?;
        }
        if moves {
            self.perform(Action::Stop, context);
        }
        let document = &mut self.workspace.document;
        // A new scene has no paths of its own yet, and one from the gallery takes its scripts along.
        let settles = moves && document.path.is_none();
        let mut scene = std::borrow::Cow::Borrowed(document.scene().authored());
        if settles {
            document.bundle.as_ref().map_or(Ok(()), |_| gallery::copy_scripts(&scene, &folder))?;
            scene.to_mut().set_folder(&folder);
        }
        scene.save(path).map_err(|error: Error| error.to_string())?;
        if settles {
            document.app.scene_mut().set_folder(&folder);
        }
        (document.path, document.bundle) = (Some(path.into()), None);
        document.history.note_saved();
        self.workspace.log.add(0, Source::Message, &format!("Saved {}", path.display()));
        for name in self.inspector.drafts() {
            let text = format!("{name} was saved with its last valid values, and not as the inspector shows it");
            self.workspace.log.add(0, Source::Fault, &text);
        }
        if moves && !settles {
            // Its paths were rewritten for the new folder.
            self.replace_document(load(path)?);
        }
        Ok(())
    }

    pub(crate) fn show_dialogs(&mut self, context: &egui::Context) {
        let has_unsaved_work = self.workspace.document.history.has_unsaved_work();
        if context.input(|input| input.viewport().close_requested()) && has_unsaved_work && !self.files.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.files.departure = Some(Departure::Quit);
        }
        if let Some((mut dialog, purpose)) = self.files.dialog.take() {
            dialog.update(context);
            match (dialog.take_picked(), purpose) {
                (Some(path), Purpose::Open) => self.leave(Departure::Open(path), context),
                (Some(path), Purpose::SaveAs) if path.extension().is_some() => self.save_as(&path, context),
                (Some(path), Purpose::SaveAs) => self.save_new(&path.with_extension("json"), context),
                (Some(path), Purpose::Field(field)) => self.offer_path(field, &path, context),
                (None, _) if *dialog.state() == DialogState::Open => self.files.dialog = Some((dialog, purpose)),
                (None, _) => self.files.departure = None,
            }
        } else if let Some(failure) = &self.files.failure {
            let modal = Modal::new("failure".into()).show(context, |ui| {
                ui.heading("That did not work");
                ScrollArea::both()
                    .max_height(400.0)
                    .max_width(800.0)
                    .show(ui, |ui| ui.add(egui::Label::new(egui::RichText::new(failure).monospace()).extend()));
                ui.button("Close").clicked()
            });
            self.files.failure.take_if(|_| modal.inner || modal.should_close());
        } else if self.files.departure.is_some() {
            self.ask_about_unsaved_work(context);
        }
    }

    /// For a name that the dialog has not seen, and so has not asked about.
    fn save_new(&mut self, path: &Path, context: &egui::Context) {
        if path.exists() {
            let failure = format!("{} exists. To replace it, give its whole name.", path.display());
            (self.files.departure, self.files.failure) = (None, Some(failure));
        } else {
            self.save_as(path, context);
        }
    }

    fn offer_path(&self, field: egui::Id, path: &Path, context: &egui::Context) {
        let folder = self.scene().folder().and_then(|folder| folder.canonicalize().ok());
        let whole = path.canonicalize().unwrap_or(path.into());
        let relative = folder.and_then(|folder| whole.strip_prefix(folder).ok()).unwrap_or(path);
        context.data_mut(|data| {
            data.insert_temp(field, relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        });
        context.request_repaint();
    }

    fn ask_about_unsaved_work(&mut self, context: &egui::Context) {
        let modal = Modal::new("unsaved".into()).show(context, |ui| {
            ui.heading(format!("Save the changes to {}?", self.workspace.document.title()));
            ui.add_space(8.0);
            ui.horizontal(|ui| ["Save changes", "Discard changes", "Cancel"].map(|label| ui.button(label).clicked()))
                .inner
        });
        match modal.inner {
            [true, ..] => self.save(context),
            [_, true, _] => {
                self.files.departure.take().into_iter().for_each(|departure| self.depart(departure, context))
            }
            [.., cancels] => _ = self.files.departure.take_if(|_| cancels || modal.should_close()),
        }
    }
}

fn load(path: &Path) -> Result<Document, String> {
    Ok(Document::new(Scene::load_draft(path).map_err(|error| error.report())?, Some(path.into())))
}
