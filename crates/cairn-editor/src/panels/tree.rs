//! The entities as a tree. Only the rows in view are drawn.

use super::menu::item;
use crate::action::Action;
use crate::editor::Workspace;
use crate::entities::{ancestors, name};
use crate::theme::{self, named};
use cairn_scene::{Entity, Error, Scene};
use cairn_sim::{BodyType, D2, D3};
use eframe::egui::{
    self, Align2, Color32, Response, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, TextStyle, Ui, WidgetInfo,
    WidgetType, vec2,
};
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

const ROW_HEIGHT: f32 = 21.0;
const INDENT: f32 = 14.0;

struct Row {
    entity: Entity,
    depth: u8,
    has_children: bool,
}

#[derive(Default)]
pub struct Tree {
    rows: Vec<Row>,
    /// The document's epoch and the scene's revision that the rows are of.
    listed: Option<(u64, u64)>,
    /// A game may spawn in every frame, and listing a large scene that often would slow it.
    next_listing: Option<Instant>,
    folded: FxHashSet<Entity>,
    search: String,
    /// The selected entity that was last brought into view.
    shown: Option<Entity>,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_space(6.0);
        let search = ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        self.listed.take_if(|_| named(search, || "Search".into()).changed());
        let (scene, newest) = (workspace.document.scene(), workspace.selection.last().copied());
        let sought = newest.filter(|_| std::mem::replace(&mut self.shown, newest) != newest);
        for above in sought.into_iter().flat_map(|entity| ancestors(scene, entity)) {
            self.listed.take_if(|_| self.folded.remove(&above));
        }
        self.list(workspace, ui);

        ui.spacing_mut().item_spacing.y = 0.0;
        let label = format!("Scene ({})", workspace.scene().entity_count());
        let top = row(
            ui,
            egui::Id::new("scene row"),
            &label,
            6.0,
            workspace.selection.is_empty(),
            ui.visuals().strong_text_color(),
        );
        accept(ui, &top, None, workspace);
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = sought.and_then(|entity| self.rows.iter().position(|row| row.entity == entity)) {
            area = area.vertical_scroll_offset((index as f32 * ROW_HEIGHT - 0.5 * ui.available_height()).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            range.for_each(|index| self.show_row(ui, index, workspace))
        });
    }

    fn list(&mut self, workspace: &Workspace, ui: &Ui) {
        let (scene, start) = (workspace.scene(), Instant::now());
        let wanted = Some((workspace.document.epoch, scene.revision()));
        if self.listed == wanted {
            return;
        }
        if self.listed.is_some() && workspace.run.is_some() && self.next_listing.is_some_and(|next| start < next) {
            return ui.ctx().request_repaint_after(Duration::from_millis(100));
        }
        self.rows.clear();
        let search = self.search.to_lowercase();
        for entity in scene.entities() {
            if search.is_empty() && scene.parent(entity).is_none() {
                self.add_rows(scene, entity, 0);
            } else if !search.is_empty() && scene.id(entity).is_some_and(|id| id.to_lowercase().contains(&search)) {
                self.rows.push(Row { entity, depth: 0, has_children: false });
            }
        }
        (self.listed, self.next_listing) = (wanted, Some(start + 30 * start.elapsed()));
    }

    fn add_rows(&mut self, scene: &Scene, entity: Entity, depth: u8) {
        let children = scene.children(entity);
        self.rows.push(Row { entity, depth, has_children: !children.is_empty() });
        if !self.folded.contains(&entity) {
            children.into_iter().for_each(|child| self.add_rows(scene, child, depth + 1));
        }
    }

    fn show_row(&mut self, ui: &mut Ui, index: usize, workspace: &mut Workspace) {
        let (Row { entity, depth, has_children }, scene) = (&self.rows[index], workspace.scene());
        let (entity, indent, id) = (*entity, 10.0 + INDENT * f32::from(*depth), egui::Id::new(("row", entity)));
        let is_faulty = workspace
            .document
            .problems
            .iter()
            .take(1000)
            .any(|problem| matches!(problem, Error::Invalid { entity: own, .. } if *own == entity));
        let colour = match scene.is_active_in_hierarchy(entity) {
            _ if is_faulty => theme::FAULT,
            true => ui.visuals().widgets.inactive.text_color(),
            false => ui.visuals().weak_text_color(),
        };
        let response = row(ui, id, &name(scene, entity), indent + 24.0, workspace.selection.contains(&entity), colour);
        let left = response.rect.left_center();
        match body_colour(scene, entity) {
            Some(colour) => ui.painter().circle_filled(left + vec2(indent + 14.0, 0.0), 3.5, colour),
            None => {
                ui.painter().circle_stroke(left + vec2(indent + 14.0, 0.0), 3.0, (1.0, ui.visuals().weak_text_color()))
            }
        };
        if *has_children {
            let place = egui::Rect::from_center_size(left + vec2(indent, 0.0), vec2(12.0, 12.0));
            let fold =
                named(ui.interact(place, id.with("fold"), Sense::click()), || format!("Fold {}", name(scene, entity)));
            egui::collapsing_header::paint_default_icon(
                ui,
                if self.folded.contains(&entity) { 0.0 } else { 1.0 },
                &fold,
            );
            if fold.clicked() {
                _ = self.folded.remove(&entity) || self.folded.insert(entity);
                self.listed = None;
            }
        }
        response.dnd_set_drag_payload(entity);
        accept(ui, &response, Some(entity), workspace);
        if response.secondary_clicked() && !workspace.selection.contains(&entity) {
            workspace.select(Some(entity), false);
        }
        if response.clicked() || response.secondary_clicked() {
            self.shown = workspace.selection.last().copied();
        }
        workspace.actions.extend(response.double_clicked().then_some(Action::Focus));
        response.context_menu(|ui| {
            let has_parent = workspace.scene().parent(entity).is_some();
            item(ui, &mut workspace.actions, "Duplicate", true, Action::Duplicate);
            item(ui, &mut workspace.actions, "Delete", true, Action::Delete);
            item(ui, &mut workspace.actions, "Move to the top level", has_parent, Action::Reparent(entity, None));
        });
    }
}

fn row(ui: &mut Ui, id: egui::Id, text: &str, indent: f32, is_selected: bool, colour: Color32) -> Response {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.interact(rect, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, text));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_selected { theme::ACCENT.gamma_multiply(0.7) } else { theme::CARD });
    }
    let text: String = text.chars().take(100).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    ui.painter().text(
        rect.left_center() + vec2(indent, 0.0),
        Align2::LEFT_CENTER,
        text,
        TextStyle::Body.resolve(ui.style()),
        colour,
    );
    response
}

/// A click selects the row, and an entity that is dropped on it becomes its child.
fn accept(ui: &Ui, row: &Response, entity: Option<Entity>, workspace: &mut Workspace) {
    if row.clicked() {
        workspace.select(entity, ui.input(|input| input.modifiers.command || input.modifiers.shift));
    }
    let is_new = |dragged: Entity| Some(dragged) != entity && workspace.scene().parent(dragged) != entity;
    if row.dnd_hover_payload::<Entity>().is_some_and(|dragged| is_new(*dragged)) {
        ui.painter().rect_stroke(row.rect, 3, Stroke::new(1.5, theme::ACCENT), StrokeKind::Inside);
        workspace.actions.extend(row.dnd_release_payload().map(|dragged| Action::Reparent(*dragged, entity)));
    }
}

fn body_colour(scene: &Scene, entity: Entity) -> Option<Color32> {
    let flat = scene.body::<D2>(entity).map(|body| body.body_type());
    Some(match flat.or(scene.body::<D3>(entity).map(|body| body.body_type()))? {
        BodyType::Static => theme::STATIC,
        BodyType::Kinematic => theme::KINEMATIC,
        BodyType::Dynamic => theme::DYNAMIC[1],
    })
}
