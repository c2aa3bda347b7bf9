//! A window in which to build, play and examine Cairn's scenes.
//!
//! The command `cairn edit` opens it. To do so from a program, make an [`Editor`] and pass it to [`run`].

mod action;
mod document;
mod editor;
mod entities;
mod files;
mod gallery;
mod log;
mod panels;
mod play;
mod render;
mod theme;
mod viewport;

pub use editor::Editor;
pub use eframe::egui;

/// There is no display, or no graphics driver.
#[derive(Debug, thiserror::Error)]
#[error(
    "the editor needs a display and a graphics driver, and found none that works ({0}). \
     `cairn render SCENE -o picture.png` draws a scene without either"
)]
pub struct NoWindow(String);

/// Shows an editor in a window, and returns when that is closed.
pub fn run(mut editor: Editor) -> Result<(), NoWindow> {
    let window = egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([800.0, 500.0]);
    let options = eframe::NativeOptions { viewport: window.with_app_id("cairn"), ..Default::default() };
    let create = |setup: &eframe::CreationContext| {
        editor.viewport.gpu = setup.wgpu_render_state.clone().map(render::Gpu::new);
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::run_native("Cairn", options, Box::new(create)).map_err(|error| {
        // The window system's errors start with a path in its own source.
        NoWindow(error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into())
    })
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
