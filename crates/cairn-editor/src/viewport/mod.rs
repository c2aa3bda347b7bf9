//! The picture of the scene, and what the pointer does in it.

mod camera;
mod gizmo;
mod lens;
mod overlays;
mod picking;
mod probe;

pub use camera::Camera;
pub use lens::Lens;
pub use overlays::Overlays;

use crate::editor::Workspace;
use crate::play::Grab;
use crate::render::{Gpu, Model};
use crate::theme::{self, named};
use cairn_scene::Scene;
use eframe::egui::{Align2, Color32, FontId, PointerButton, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2};
use gizmo::Gizmo;
use probe::Probe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Turn,
    Scale,
    Probe,
}

pub struct Viewport {
    pub camera: Camera,
    pub tool: Tool,
    pub overlays: Overlays,
    /// As it was last drawn.
    pub lens: Lens,
    /// Without one, all but the picture works.
    pub gpu: Option<Gpu>,
    model: Model,
    gizmo: Gizmo,
    probe: Probe,
}

impl Viewport {
    pub fn new(scene: &Scene) -> Self {
        let camera = Camera::of(scene);
        let lens = camera.lens(Rect::from_min_size(pos2(0.0, 0.0), vec2(960.0, 540.0)), scene);
        let (overlays, model, gizmo, probe) = Default::default();
        Self { camera, tool: Tool::Move, overlays, lens, gpu: None, model, gizmo, probe }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(16.0, 16.0)), Sense::click_and_drag());
        let (response, scene) = (named(response, || "Viewport".into()), workspace.scene());
        let own = scene.camera().filter(|_| workspace.run.is_some() && self.overlays.game_camera);
        let own = own.and_then(|camera| Lens::of_game(scene, camera, response.rect, self.camera.is_flat));
        self.lens = own.unwrap_or_else(|| self.camera.lens(response.rect, scene));

        let is_taken = self.use_tool(&response, workspace);
        if own.is_none() {
            self.camera.navigate(&response, &self.lens, !is_taken);
            self.lens = self.camera.lens(response.rect, workspace.scene());
        }
        self.model.update(workspace, &self.lens, &self.overlays);
        if let Some(gpu) = &mut self.gpu {
            let picture = gpu.draw(&mut self.model, &self.lens, self.overlays.colliders, ui.pixels_per_point());
            painter.image(picture, response.rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        self.overlays.paint(&painter, &self.lens, workspace);
        if self.tool == Tool::Probe {
            self.probe.paint(&painter, &self.lens, workspace.scene());
        } else if !workspace.is_running() {
            self.gizmo.paint(&painter, &self.lens, self.tool, workspace);
        }
        if workspace.run.is_some() {
            painter.rect_stroke(response.rect, 0, (2.0, theme::PLAYING), StrokeKind::Inside);
        }
        let corner = response.rect.left_bottom() + vec2(10.0, -8.0);
        let hint = painter.layout_no_wrap(
            self.hint(workspace, own.is_some()),
            FontId::proportional(12.0),
            Color32::from_gray(215),
        );
        let place = Align2::LEFT_BOTTOM.anchor_size(corner, hint.size());
        painter.rect_filled(place.expand2(vec2(5.0, 2.0)), 3, Color32::from_black_alpha(110));
        painter.galley(place.min, hint, Color32::WHITE);
    }

    /// Says whether a drag with the main button is the tool's, and not the camera's.
    fn use_tool(&mut self, response: &Response, workspace: &mut Workspace) -> bool {
        if self.tool == Tool::Probe {
            return self.probe.interact(response, &self.lens, workspace.document.app.scene_mut());
        }
        if workspace.is_running() {
            self.gizmo = Gizmo::default();
        } else if self.gizmo.interact(response, &self.lens, self.tool, workspace) {
            return true;
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let adds = response.ctx.input(|input| input.modifiers.command || input.modifiers.shift);
            // A second click goes from a body to the child whose collider is there.
            let picked = picking::pick(workspace.scene(), &self.lens, pointer);
            let chosen = picked.map(|picked| {
                if !adds && workspace.selection == [picked.entity] { picked.collider } else { picked.entity }
            });
            workspace.select(chosen, adds);
        }
        self.drag_body(response, workspace)
    }

    fn drag_body(&self, response: &Response, workspace: &mut Workspace) -> bool {
        let (scene, Some(run)) = (workspace.document.scene(), workspace.run.as_mut()) else { return false };
        if response.drag_started_by(PointerButton::Primary) && !run.is_paused {
            let picked = response
                .ctx
                .input(|input| input.pointer.press_origin())
                .and_then(|at| picking::pick(scene, &self.lens, at));
            run.grab = picked.filter(|picked| picked.is_dynamic).and_then(|picked| {
                let anchor = scene.world_pose(picked.entity)?.point_to_local(picked.point);
                Some(Grab { entity: picked.entity, dimensions: picked.dimensions, anchor, target: picked.point })
            });
        }
        run.grab =
            run.grab.zip(response.interact_pointer_pos().filter(|_| response.dragged())).map(|(grab, pointer)| {
                let facing = if grab.dimensions == 2 { glam::DVec3::Z } else { self.lens.forward() };
                Grab { target: self.lens.on_plane(pointer, grab.target, facing).unwrap_or(grab.target), ..grab }
            });
        run.grab.is_some()
    }

    fn hint(&self, workspace: &Workspace, is_through_game: bool) -> String {
        let tool = match self.tool {
            Tool::Probe if self.lens.is_flat => "Drag to cast a ray, or click to cast one down.",
            Tool::Probe => "Click to cast a ray.",
            _ if workspace.is_running() => "Keys go to the game. Drag a body to pull it.",
            _ => "Click to select, with Ctrl for more.",
        };
        let camera = match self.lens.is_flat {
            _ if is_through_game => "The View menu turns the game's camera off.",
            true => "Drag to pan, scroll to zoom.",
            false => "Drag to orbit, right-drag to pan, scroll to zoom.",
        };
        format!("{tool}  {camera}")
    }
}
