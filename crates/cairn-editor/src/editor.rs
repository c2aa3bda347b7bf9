//! The editor's state, and the layout of its window.

use crate::action::Action;
use crate::document::{Document, starter};
use crate::files::Files;
use crate::gallery::Gallery;
use crate::log::Log;
use crate::panels::{Console, Inspector, Tree, menu, toolbar};
use crate::play::Run;
use crate::theme;
use crate::viewport::Viewport;
use cairn_scene::{Entity, LoadError, Scene};
use eframe::egui::{self, CentralPanel, Frame, Panel, Ui};
use std::fmt;
use std::path::Path;
use std::time::Duration;

/// What the panels share.
pub(crate) struct Workspace {
    pub document: Document,
    /// The last is the one that the inspector shows. If there is none, it shows the scene's settings.
    pub selection: Vec<Entity>,
    pub run: Option<Run>,
    /// How fast a run goes, against real time.
    pub speed: f32,
    pub log: Log,
    /// To be done once the panels are drawn.
    pub actions: Vec<Action>,
}

impl Workspace {
    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    /// Whether there is a run, and it is not paused.
    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.is_paused)
    }

    /// With `adds`, an entity joins or leaves the selection.
    pub fn select(&mut self, entity: Option<Entity>, adds: bool) {
        let was_selected = entity.is_some_and(|entity| self.selection.contains(&entity));
        self.selection.retain(|&selected| adds && Some(selected) != entity);
        self.selection.extend(entity.filter(|_| !(adds && was_selected)));
    }
}

/// The whole editor. It draws into any `egui` window; [`run`](crate::run) opens one, and adds the scene's picture.
pub struct Editor {
    pub(crate) workspace: Workspace,
    pub(crate) viewport: Viewport,
    pub(crate) tree: Tree,
    pub(crate) inspector: Inspector,
    pub(crate) console: Console,
    pub(crate) files: Files,
    pub(crate) gallery: Gallery,
    /// As the window has it.
    title: Option<String>,
}

impl Editor {
    /// With a scene that has no file yet.
    pub fn new(scene: Scene) -> Self {
        Self::of(Document::new(scene, None))
    }

    /// With a scene file. It may be unfinished: see [`Scene::load_draft`].
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Ok(Self::of(Document::new(Scene::load_draft(path)?, Some(path.into()))))
    }

    /// With a new scene, and the gallery open in front of it.
    pub fn with_gallery() -> Self {
        let mut editor = Self::new(starter(3, Default::default()));
        editor.gallery.is_open = true;
        editor
    }

    fn of(document: Document) -> Self {
        Self {
            viewport: Viewport::new(document.scene()),
            workspace: Workspace {
                document,
                selection: Vec::new(),
                run: None,
                speed: 1.0,
                log: Log::default(),
                actions: Vec::new(),
            },
            tree: Tree::default(),
            inspector: Inspector::default(),
            console: Console::default(),
            files: Files::default(),
            gallery: Gallery::default(),
            title: None,
        }
    }

    /// The scene as it is now, which during play is the running one.
    pub fn scene(&self) -> &Scene {
        self.workspace.scene()
    }

    /// The selected entities, in the order in which they were chosen.
    pub fn selection(&self) -> &[Entity] {
        &self.workspace.selection
    }

    /// Where in the window a point of the world was last drawn, if it is in front of the camera.
    #[doc(hidden)] // For tests, which click on bodies.
    pub fn place_in_window(&self, point: glam::DVec3) -> Option<egui::Pos2> {
        self.viewport.lens.project(point)
    }

    /// How much of the last frame's time went to the game: its steps and its scripts.
    #[doc(hidden)] // For the example that measures the editor's own cost.
    pub fn game_time(&self) -> Duration {
        self.workspace.run.as_ref().map_or(Duration::ZERO, |run| run.busy)
    }

    pub(crate) fn replace_document(&mut self, mut document: Document) {
        let workspace = &mut self.workspace;
        (document.version, document.epoch) = (workspace.document.version + 1, workspace.document.epoch + 1);
        (workspace.document, workspace.selection, workspace.run) = (document, Vec::new(), None);
        (self.tree, self.inspector) = Default::default();
    }

    /// Runs and draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if self.title.is_none() {
            theme::apply(&context);
        }
        if context.input(|input| input.viewport().close_requested()) {
            // What was being typed then applies, and counts as unsaved work.
            context.memory_mut(|memory| memory.stop_text_input());
        }
        let workspace = &mut self.workspace;
        if !self.files.is_busy() && !self.gallery.is_open {
            menu::shortcuts(&context, workspace);
        }
        if let Some(run) = &mut workspace.run {
            run.update(&mut workspace.document, &mut workspace.log, &context, self.viewport.lens.rect, workspace.speed);
        }
        workspace.selection.retain(|&entity| workspace.document.scene().contains(entity));

        Panel::top("menu").show(ui, |ui| {
            menu::show(ui, workspace, &mut self.viewport);
            toolbar::show(ui, workspace, &mut self.viewport);
        });
        Panel::left("tree").default_size(230.0).size_range(150.0..=500.0).show(ui, |ui| self.tree.show(ui, workspace));
        Panel::right("inspector").default_size(360.0).size_range(330.0..=640.0).show(ui, |ui| {
            self.inspector.show(ui, workspace, self.viewport.camera.is_flat);
        });
        Panel::bottom("console")
            .resizable(true)
            .default_size(170.0)
            .size_range(90.0..=500.0)
            .show(ui, |ui| self.console.show(ui, workspace));
        CentralPanel::no_frame()
            .frame(Frame::NONE.fill(theme::BACKDROP))
            .show(ui, |ui| self.viewport.show(ui, workspace));
        self.gallery.show(&context, &mut self.workspace.actions);
        self.show_dialogs(&context);

        while !self.workspace.actions.is_empty() {
            let action = self.workspace.actions.remove(0);
            self.perform(action, &context);
            context.request_repaint();
        }
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            self.workspace.document.end_gesture();
        }
        self.set_title(&context);
    }

    fn set_title(&mut self, context: &egui::Context) {
        let document = &self.workspace.document;
        let title =
            format!("{}{} – Cairn", document.title(), if document.history.has_unsaved_work() { "*" } else { "" });
        if self.title.as_ref() != Some(&title) {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            context.request_repaint();
            self.title = Some(title);
        }
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Editor")
            .field("scene", self.scene())
            .field("selection", &self.selection())
            .finish_non_exhaustive()
    }
}
