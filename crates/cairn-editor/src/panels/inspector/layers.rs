//! The names of a scene's layers, and the matrix of which collide.

use super::inputs::text;
use crate::document::Document;
use crate::theme::named;
use cairn_scene::{Error, Fault, Layers, PhysicsSettings};
use eframe::egui::{Grid, RichText, ScrollArea, Ui};

pub fn show(ui: &mut Ui, document: &mut Document, refusal: &mut Option<String>) {
    let before = document.scene().settings().layers.clone();
    let (mut layers, mut names) = (before.clone(), before.names().to_vec());
    ui.label(RichText::new("Layers").strong()).on_hover_text("Two layers collide where their box is ticked.");
    ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("matrix").min_col_width(16.0).spacing([3.0, 3.0]).show(ui, |ui| {
            for _ in 0..2 {
                ui.label("");
            }
            before
                .names()
                .iter()
                .enumerate()
                .for_each(|(index, name)| _ = ui.weak(index.to_string()).on_hover_text(name));
            ui.end_row();
            for (row, name) in names.iter_mut().enumerate() {
                ui.weak(row.to_string());
                ui.add_enabled_ui(row > 0, |ui| {
                    ui.set_width(110.0);
                    text(ui, &format!("Layer {row}"), name, false);
                });
                (0..=row).for_each(|column| cell(ui, &mut layers, [row, column]));
                ui.end_row();
            }
        });
    });
    if ui.small_button("Add a layer").clicked() {
        names.extend((names.len()..).map(|number| format!("layer_{number}")).find(|name| before.find(name).is_none()));
    }
    if layers != before || names != before.names() {
        let outcome = document.edit("Edit layers", |scene| {
            let layers = renamed(&layers, &names).map_err(Error::Settings)?;
            scene.set_settings(PhysicsSettings { layers, ..scene.settings().clone() })
        });
        *refusal = outcome.err().map(|error| error.to_string());
    }
}

fn cell(ui: &mut Ui, layers: &mut Layers, pair: [usize; 2]) {
    let [a, b] = pair.map(|index| 1u64 << index);
    let mut collide = layers.collides_with(a) & b != 0 && layers.collides_with(b) & a != 0;
    let name = format!("{} with {}", layers.names()[pair[0]], layers.names()[pair[1]]);
    if named(ui.checkbox(&mut collide, ""), || name.clone()).on_hover_text(&name).changed() {
        for (own, other) in [(a, b), (b, a)] {
            let mask = layers.collides_with(own);
            layers.set_collides_with(own, if collide { mask | other } else { mask & !other });
        }
    }
}

fn renamed(layers: &Layers, names: &[String]) -> Result<Layers, Fault> {
    let mut renamed = Layers::default();
    names[1..].iter().try_for_each(|name| renamed.add(name).map(drop))?;
    (0..Layers::COUNT).for_each(|index| renamed.set_collides_with(1 << index, layers.collides_with(1 << index)));
    Ok(renamed)
}
