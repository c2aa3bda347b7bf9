//! The raycast probe. Its ray stays in the world as the camera moves.

use super::Lens;
use crate::entities::name;
use crate::theme;
use cairn_scene::{EntityFilter, RayTarget, Scene, SceneHit};
use cairn_sim::Ray;
use eframe::egui::{Painter, PointerButton, Response, Ui, UiBuilder, vec2};
use glam::DVec3;

/// In points of the window.
const NORMAL_LENGTH: f64 = 40.0;

#[derive(Default)]
pub struct Probe {
    cast: Option<(Ray, RayTarget)>,
    hit: Option<SceneHit>,
}

impl Probe {
    /// Says whether it takes a drag. The cursor's ray would go through the 2D world, so there a drag draws one.
    pub fn interact(&mut self, response: &Response, lens: &Lens, scene: &mut Scene) -> bool {
        let in_plane = |place| lens.on_plane(place?, DVec3::ZERO, DVec3::Z);
        let (pointer, down) = (response.interact_pointer_pos(), -scene.settings().up_2d);
        let ray = match lens.is_flat {
            false if response.clicked() => pointer.and_then(|pointer| lens.ray(pointer)),
            true if response.clicked() => {
                in_plane(pointer).and_then(|from| Ray::new(from, down, (100.0 * lens.span()) as f32).ok())
            }
            true if response.dragged_by(PointerButton::Primary) => {
                let from = in_plane(response.ctx.input(|input| input.pointer.press_origin()));
                from.zip(in_plane(pointer)).and_then(|(from, to)| Ray::between(from, to).ok())
            }
            _ => None,
        };
        self.cast =
            ray.map(|ray| (ray, if lens.is_flat { RayTarget::Bodies2D } else { RayTarget::Bodies3D })).or(self.cast);
        self.hit = self.cast.and_then(|(ray, target)| scene.cast_ray(ray, target, EntityFilter::new()));
        lens.is_flat
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, scene: &Scene) {
        let Some((ray, _)) = self.cast else { return };
        let line = |ends, colour| lens.project_line(ends).map(|ends| painter.line_segment(ends, (2.0, colour)));
        line([ray.origin(), ray.point_at(self.hit.map_or(ray.max_distance(), |hit| hit.distance))], theme::RAY);
        if let Some(hit) = self.hit {
            line(
                [hit.point, hit.point + hit.normal.as_dvec3() * (NORMAL_LENGTH * lens.scale_at(hit.point))],
                theme::RAY_HIT,
            );
            lens.project(hit.point).map(|place| painter.circle_filled(place, 4.5, theme::RAY_HIT));
        }
        let report =
            self.hit.map_or("The ray hits nothing".into(), |SceneHit { entity, distance, normal, part, .. }| {
                let part = part.map_or(String::new(), |part| format!(", {part:?}"));
                format!("The ray hits {} at {distance:.2}, normal {:.2}{part}", name(scene, entity), normal + 0.0)
            });
        let place = UiBuilder::new().layer_id(painter.layer_id()).max_rect(lens.rect.shrink2(vec2(10.0, 8.0)));
        Ui::new(painter.ctx().clone(), "probe".into(), place).colored_label(theme::RAY, report);
    }
}
