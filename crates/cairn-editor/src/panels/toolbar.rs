//! The tools, the controls of a run, and its timeline.

use super::menu::shortcut_text;
use crate::action::Action;
use crate::editor::Workspace;
use crate::theme::{self, named};
use crate::viewport::{Tool, Viewport};
use eframe::egui::{Align, Button, Color32, DragValue, Layout, RichText, Slider, Ui};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, viewport: &mut Viewport) {
    ui.horizontal(|ui| {
        for (label, tool) in [("Move", Tool::Move), ("Turn", Tool::Turn), ("Scale", Tool::Scale)] {
            let hint = format!("{}. Hold Ctrl to snap.", shortcut_text(ui.ctx(), &Action::Use(tool)));
            ui.selectable_value(&mut viewport.tool, tool, label).on_hover_text(hint);
        }
        ui.selectable_value(&mut viewport.tool, Tool::Probe, "Raycast probe")
            .on_hover_text("A click casts the cursor's ray.");
        ui.separator();
        ui.selectable_value(&mut viewport.camera.is_flat, true, "2D");
        ui.selectable_value(&mut viewport.camera.is_flat, false, "3D");
        ui.separator();
        transport(ui, workspace);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| timeline(ui, workspace));
    });
    ui.add_space(3.0);
}

fn transport(ui: &mut Ui, workspace: &mut Workspace) {
    let is_running = workspace.is_running();
    let main = Button::new(RichText::new(if is_running { "⏸ Pause" } else { "▶ Play" }).color(Color32::WHITE));
    let main = main
        .fill(if workspace.run.is_some() { theme::PLAYING.gamma_multiply(0.8) } else { theme::ACCENT })
        .min_size([72.0, 0.0].into());
    for (button, enabled, action) in [
        (main, true, Action::Play),
        (Button::new("⏭ Step"), true, Action::Step),
        (Button::new("⏹ Stop"), workspace.run.is_some(), Action::Stop),
    ] {
        let response = ui.add_enabled(enabled, button).on_hover_text(shortcut_text(ui.ctx(), &action));
        if response.clicked() {
            // Otherwise Space, which games use, would press it again.
            response.surrender_focus();
            workspace.actions.push(action);
        }
    }
    let speed = DragValue::new(&mut workspace.speed).range(0.05..=4.0).speed(0.01).max_decimals(2).suffix("×");
    named(ui.add(speed), || "Speed".into()).on_hover_text("How fast the run goes.");
}

fn timeline(ui: &mut Ui, workspace: &mut Workspace) {
    let (step, timestep) = (workspace.scene().step_count(), workspace.scene().settings().fixed_timestep);
    let (mut frame, reach, bytes) = workspace
        .run
        .as_ref()
        .map_or((0, 0..=1, 0), |run| (run.timeline.cursor(), run.timeline.reach(), run.timeline.bytes()));
    ui.monospace(format!("step {step:<6}{:7.2} s", step as f32 * timestep));
    ui.spacing_mut().slider_width = (ui.available_width() - 10.0).max(20.0);
    let slider =
        ui.add_enabled(workspace.run.is_some(), Slider::new(&mut frame, reach).show_value(false).smart_aim(false));
    let slider = named(slider, || "Timeline".into())
        .on_hover_text(format!("Drag to go back through the run. It holds {} MB.", bytes >> 20));
    if slider.changed() || slider.drag_started() {
        workspace.actions.push(Action::Scrub(frame));
    }
}
