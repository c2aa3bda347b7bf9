//! The panel under the viewport: messages, events and problems, and the plot of the step's stages.

use crate::editor::Workspace;
use crate::log::{Line, Source};
use crate::play::PLOTTED_FRAMES;
use crate::theme;
use cairn_scene::Error;
use cairn_sim::{D2, D3, Stage};
use eframe::egui::{self, Align2, Label, Mesh, Panel, Rect, RichText, ScrollArea, Sense, TextStyle, Ui, pos2};
use std::collections::VecDeque;

const STAGE_NAMES: [&str; Stage::ALL.len()] = ["Pairs", "Contacts", "Islands", "Solve", "Sweep", "Report"];
const LINE_HEIGHT: f32 = 16.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Messages,
    Events,
    Problems,
}

#[derive(Default)]
pub struct Console {
    tab: Tab,
}

impl Console {
    pub fn show_messages(&mut self) {
        self.tab = Tab::Messages;
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        Panel::right("stages").default_size(330.0).size_range(200.0..=700.0).show(ui, |ui| plot(ui, workspace));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let tab = |label: String, is_alarming: bool| {
                if is_alarming { RichText::new(label).color(theme::FAULT) } else { label.into() }
            };
            let (has_fault, problems) = (
                workspace.log.messages.iter().any(|line| line.source == Source::Fault),
                workspace.document.problems.len(),
            );
            ui.selectable_value(&mut self.tab, Tab::Messages, tab("Log".into(), has_fault));
            ui.selectable_value(&mut self.tab, Tab::Events, "Events");
            ui.selectable_value(&mut self.tab, Tab::Problems, tab(format!("Problems ({problems})"), problems > 0));
            if ui.small_button("Clear").clicked() {
                workspace.log = Default::default();
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        match self.tab {
            Tab::Messages => lines(ui, &workspace.log.messages),
            Tab::Events => lines(ui, &workspace.log.events),
            Tab::Problems => problems(ui, workspace),
        }
    }
}

fn lines(ui: &mut Ui, lines: &VecDeque<Line>) {
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        LINE_HEIGHT,
        lines.len(),
        |ui, range| {
            for Line { step, source, text } in lines.range(range) {
                let colour = if *source == Source::Fault { theme::FAULT } else { ui.visuals().text_color() };
                ui.horizontal(|ui| {
                    ui.label(RichText::new(format!("{step:>6}")).monospace().weak());
                    ui.add(Label::new(RichText::new(text).monospace().color(colour)).truncate().selectable(true));
                });
            }
        },
    );
}

/// A click selects the entity.
fn problems(ui: &mut Ui, workspace: &mut Workspace) {
    let problems = &workspace.document.problems;
    ScrollArea::both().auto_shrink(false).show_rows(ui, LINE_HEIGHT, problems.len(), |ui, range| {
        for problem in &problems[range] {
            let label = ui
                .add(Label::new(RichText::new(problem.to_string()).color(theme::FAULT)).extend().sense(Sense::click()));
            if let (true, Error::Invalid { entity, .. }) = (label.clicked(), problem) {
                workspace.selection = vec![*entity];
            }
        }
    });
}

/// A stacked bar for each recent frame.
fn plot(ui: &mut Ui, workspace: &Workspace) {
    let (flat, solid, none) = (workspace.scene().world::<D2>(), workspace.scene().world::<D3>(), VecDeque::new());
    let stages = workspace.run.as_ref().map_or(&none, |run| &run.stages);
    let recent = || stages.iter().rev().take(30);
    let mean = |stage: usize| recent().map(|times| times[stage]).sum::<f32>() / recent().count().max(1) as f32;
    let (bodies, awake) = (flat.body_count() + solid.body_count(), flat.awake_count() + solid.awake_count());
    ui.add_space(4.0);
    ui.label(format!("Step: {:.3} ms, {awake} of {bodies} awake", (0..Stage::ALL.len()).map(mean).sum::<f32>() + 0.0));

    let (rect, _) =
        ui.allocate_exact_size(ui.available_size().max(egui::vec2(150.0, 30.0)) - egui::vec2(0.0, 4.0), Sense::hover());
    let (legend, chart) = rect.split_left_right_at_x(rect.left() + 112.0);
    let (painter, font) = (ui.painter_at(rect), TextStyle::Small.resolve(ui.style()));
    for (stage, name) in STAGE_NAMES.into_iter().enumerate() {
        let y = legend.bottom() - (stage as f32 + 0.5) * legend.height() / STAGE_NAMES.len() as f32;
        painter.circle_filled(pos2(legend.left() + 4.0, y), 3.5, theme::DYNAMIC[stage]);
        painter.text(pos2(legend.left() + 13.0, y), Align2::LEFT_CENTER, name, font.clone(), ui.visuals().text_color());
        painter.text(
            pos2(legend.right() - 8.0, y),
            Align2::RIGHT_CENTER,
            format!("{:.3}", mean(stage) + 0.0),
            font.clone(),
            ui.visuals().text_color(),
        );
    }
    painter.rect_filled(chart, 3, ui.visuals().extreme_bg_color);
    // One slow frame is cut off, and does not flatten the rest.
    let top = 2.5 * stages.iter().flatten().sum::<f32>() / stages.len().max(1) as f32 + 1e-6;
    let (mut bars, width) = (Mesh::default(), chart.width() / PLOTTED_FRAMES as f32);
    for (age, times) in stages.iter().rev().enumerate() {
        let (right, mut bottom) = (chart.right() - age as f32 * width, chart.bottom());
        for (time, colour) in times.iter().zip(theme::DYNAMIC) {
            let height = (chart.height() * time / top).min(bottom - chart.top());
            bars.add_colored_rect(Rect::from_x_y_ranges(right - width..=right, bottom - height..=bottom), colour);
            bottom -= height;
        }
    }
    painter.add(bars);
}
