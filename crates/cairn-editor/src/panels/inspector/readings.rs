//! What the simulation says of the selection: its state, and why two entities do or do not collide.

use super::card;
use crate::editor::Workspace;
use crate::entities::name;
use crate::theme;
use cairn_scene::{Dimension, Entity, Scene};
use cairn_sim::{BodyType, D2, D3};
use eframe::egui::{RichText, Ui};

pub fn show(ui: &mut Ui, workspace: &Workspace) {
    let scene = workspace.scene();
    if workspace.run.is_some() {
        ui.label(RichText::new("Changes made during play last until Stop.").color(theme::PLAYING));
    }
    if let &[a, b] = &workspace.selection[..] {
        let explanation = scene.synced_space::<D2>().explain(a, b).or_else(|| scene.synced_space::<D3>().explain(a, b));
        card(ui, "explanation", |ui| {
            ui.label(RichText::new(format!("{} and {}", name(scene, a), name(scene, b))).strong());
            ui.label(
                explanation.map_or(
                    "They do not collide: they have no active bodies of one dimension.".into(),
                    |explanation| explanation.to_string(),
                ),
            );
        });
    }
    for &entity in workspace.selection.last().into_iter() {
        state::<D2>(scene, entity).chain(state::<D3>(scene, entity)).for_each(|line| _ = ui.weak(line));
    }
}

fn state<D: Dimension>(scene: &Scene, entity: Entity) -> impl Iterator<Item = String> {
    let speed = scene.body_state::<D>(entity).map_or(0.0, |state| D::lift_vector(state.velocity).length());
    let body = scene.body::<D>(entity).map(|body| match (body.body_type(), scene.character::<D>(entity)) {
        (_, Some(character)) => format!(
            "Character, speed {speed:.2}, {}",
            if character.is_grounded() { "on the ground" } else { "in the air" }
        ),
        (BodyType::Static, _) => "Static body".into(),
        (BodyType::Kinematic, _) => format!("Kinematic body, speed {speed:.2}"),
        (BodyType::Dynamic, _) => format!(
            "Dynamic body, {:.3} kg, speed {speed:.2}, {}",
            body.mass(),
            if body.is_sleeping() { "asleep" } else { "awake" }
        ),
    });
    let joint = scene.joint_state::<D>(entity).map(|joint| {
        let (force, torque) = (D::lift_vector(joint.force).length(), D::lift_spin(joint.torque).length());
        format!("Joint at {:.3}, force {force:.2}, torque {torque:.2}", joint.position)
    });
    body.into_iter().chain(joint)
}
