//! The scenes that come with Cairn.

use crate::action::Action;
use crate::document::Document;
use crate::files::Departure;
use cairn_samples::{File, SCENES, SCRIPTS};
use cairn_scene::{LuaScript, Scene, Tracked};
use cairn_sim::{D2, D3, Dim, World};
use eframe::egui::{self, Button, ColorImage, Modal, ScrollArea, TextureHandle, vec2};
use std::path::Path;

const THUMBNAIL: [u16; 2] = [224, 126];

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    /// One more is drawn in each frame.
    thumbnails: Vec<Option<TextureHandle>>,
}

/// Such as "Wrecking ball 3D".
fn title(name: &str) -> String {
    let words = name.replace('_', " ").replace("2d", "2D").replace("3d", "3D");
    words[..1].to_uppercase() + &words[1..]
}

/// As a scene with no file, whose scripts lie in a temporary folder.
pub fn open(name: &str) -> Result<Document, String> {
    let unpacked =
        tempfile::tempdir().and_then(|folder| unpack(SCENES.iter().chain(SCRIPTS), folder.path()).map(|()| folder));
    let folder = unpacked.map_err(|error| format!("The gallery cannot be unpacked: {error}"))?;
    let scene = Scene::load(folder.path().join(format!("{name}.json"))).map_err(|error| error.report())?;
    let mut document = Document::new(scene, None);
    document.bundle = Some(folder);
    Ok(document)
}

/// Puts the gallery's scripts where a scene from it is saved, if it has any.
pub fn copy_scripts(scene: &Scene, folder: &Path) -> Result<(), String> {
    let has_scripts = scene.query::<&Tracked<LuaScript>>().iter().next().is_some();
    unpack(SCRIPTS.iter().filter(|_| has_scripts), folder)
        .map_err(|error| format!("The scripts cannot be copied to {}: {error}", folder.display()))
}

/// A file that is there already stays.
fn unpack(files: impl Iterator<Item = &'static File>, folder: &Path) -> std::io::Result<()> {
    for (path, text) in files.map(|file| (folder.join(file.path), file.text)).filter(|(path, _)| !path.exists()) {
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
        std::fs::write(path, text)?;
    }
    Ok(())
}

fn thumbnail(name: &str) -> Option<ColorImage> {
    fn draw<D: Dim>(world: &World<D>) -> Option<cairn_draw::Picture> {
        let mut camera = cairn_draw::Camera::new(THUMBNAIL[0], THUMBNAIL[1]).ok()?;
        camera.include(world);
        Some(camera.draw(world))
    }
    let document = open(name).ok()?;
    let (flat, solid) = (document.scene().world::<D2>(), document.scene().world::<D3>());
    let picture = if solid.body_count() > 0 { draw(solid) } else { draw(flat) }?;
    Some(ColorImage::from_rgba_unmultiplied(THUMBNAIL.map(usize::from), picture.pixels().as_flattened()))
}

impl Gallery {
    pub fn show(&mut self, context: &egui::Context, actions: &mut Vec<Action>) {
        if !self.is_open {
            return;
        }
        let names: Vec<_> = SCENES.iter().map(File::name).collect();
        let size = vec2(THUMBNAIL[0].into(), THUMBNAIL[1].into());
        if let Some(name) = names.get(self.thumbnails.len()) {
            self.thumbnails.push(thumbnail(name).map(|image| context.load_texture(*name, image, Default::default())));
            context.request_repaint();
        }
        let mut chosen = None;
        let modal = Modal::new("gallery".into()).show(context, |ui| {
            let room = context.content_rect().size();
            let columns = ((room.x - 100.0) / (size.x + 20.0)).clamp(1.0, 4.0) as usize;
            ui.heading("Start from a scene");
            ui.horizontal(|ui| {
                for dimensions in [3, 2] {
                    chosen = chosen.take().or(ui
                        .button(format!("Empty {dimensions}D scene"))
                        .clicked()
                        .then_some(Departure::New(dimensions)));
                }
            });
            ScrollArea::vertical().min_scrolled_height(room.y - 200.0).max_height(room.y - 200.0).show(ui, |ui| {
                egui::Grid::new("scenes").spacing([10.0, 10.0]).show(ui, |ui| {
                    for (index, name) in names.iter().enumerate() {
                        ui.vertical(|ui| {
                            let (rect, picture) = ui.allocate_exact_size(size, egui::Sense::click());
                            if let Some(Some(texture)) = self.thumbnails.get(index) {
                                egui::Image::new(texture).corner_radius(4).paint_at(ui, rect);
                            }
                            if (ui.add_sized([size.x, 22.0], Button::new(title(name))) | picture).clicked() {
                                chosen = Some(Departure::Gallery(name));
                            }
                        });
                        if (index + 1) % columns == 0 {
                            ui.end_row();
                        }
                    }
                });
            });
        });
        self.is_open = chosen.is_none() && !modal.should_close();
        actions.extend(chosen.map(Action::Leave));
    }
}
