//! The editor's own camera.

use super::Lens;
use crate::document::Template;
use cairn_scene::{Dimension, Entity, Scene};
use cairn_sim::{Body, BodyType, D2, D3, Projection, Viewpoint};
use eframe::egui::{PointerButton, Rect, Response};
use glam::{DQuat, DVec3};
use std::f64::consts::{FRAC_PI_2, PI};

const FIELD_OF_VIEW: f64 = 0.7;
/// A picture that is narrower than this shows more height, so that what was framed stays in it.
const LEAST_ASPECT: f64 = 1.3;
const RADIANS_PER_POINT: f64 = 0.006;

pub struct Camera {
    /// Whether it looks straight at the 2D world.
    pub is_flat: bool,
    focus: DVec3,
    /// How much of the world the picture's height shows at the focus.
    span: f64,
    yaw: f64,
    pitch: f64,
}

impl Camera {
    /// Shows the whole scene, in 2D if that is all it has.
    pub fn of(scene: &Scene) -> Self {
        let is_flat = scene.world::<D3>().body_count() == 0 && scene.world::<D2>().body_count() > 0;
        let span = 12.0 * f64::from(scene.settings().units_per_meter);
        let mut camera = Self { is_flat, focus: DVec3::ZERO, span, yaw: 0.6, pitch: 0.42 };
        camera.frame(scene, &[]);
        camera
    }

    fn up(&self, scene: &Scene) -> DVec3 {
        let settings = scene.settings();
        if self.is_flat { settings.up_2d.extend(0.0) } else { settings.up_3d }.as_dvec3().normalize_or(DVec3::Y)
    }

    pub fn lens(&self, rect: Rect, scene: &Scene) -> Lens {
        let span = self.span * (LEAST_ASPECT / f64::from(rect.aspect_ratio())).max(1.0);
        let (up, distance) = (self.up(scene), 0.5 * span / (0.5 * FIELD_OF_VIEW).tan());
        let (rotation, projection) = if self.is_flat {
            // With Y down it looks from behind, so that X still runs to the right.
            (
                DQuat::from_rotation_x(if up.y < 0.0 { PI } else { 0.0 }),
                Projection::Orthographic { height: span as f32 },
            )
        } else {
            let rotation = DQuat::from_rotation_arc(DVec3::Y, up)
                * DQuat::from_rotation_y(self.yaw)
                * DQuat::from_rotation_x(-self.pitch);
            (rotation, Projection::Perspective { vertical_fov: FIELD_OF_VIEW as f32 })
        };
        let focus = if self.is_flat { self.focus.with_z(0.0) } else { self.focus };
        let (position, viewport) = (focus + rotation * DVec3::Z * distance, <[f32; 2]>::from(rect.size()).into());
        Lens {
            viewpoint: Viewpoint { position, rotation: rotation.as_quat(), projection, viewport },
            rect,
            focus,
            is_flat: self.is_flat,
        }
    }

    /// `has_main_button` is false while a tool has that.
    pub fn navigate(&mut self, response: &Response, lens: &Lens, has_main_button: bool) {
        let (drag, scale) = (response.drag_delta(), lens.scale_at(lens.focus));
        let is_main = response.dragged_by(PointerButton::Primary);
        let (is_shifted, scroll, pinch) =
            response.ctx.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
        if is_main && has_main_button && !self.is_flat && !is_shifted {
            self.yaw -= f64::from(drag.x) * RADIANS_PER_POINT;
            self.pitch = (self.pitch + f64::from(drag.y) * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
        } else if !is_main || has_main_button {
            self.focus += lens.rotation() * DVec3::new(-f64::from(drag.x), f64::from(drag.y), 0.0) * scale;
        }
        if let Some(under_pointer) =
            response.hover_pos().and_then(|pointer| lens.on_plane(pointer, lens.focus, lens.forward()))
        {
            let span = (self.span * (-0.003 * f64::from(scroll)).exp() / f64::from(pinch)).clamp(1e-3, 1e8);
            self.focus += (under_pointer - lens.focus) * (1.0 - span / self.span);
            self.span = span;
        }
    }

    /// Shows these entities. Without any it shows the moving bodies, and the static ones that are not far larger.
    pub fn frame(&mut self, scene: &Scene, entities: &[Entity]) {
        let own = |entity| {
            bounds::<D2>(scene, entity)
                .or(bounds::<D3>(scene, entity))
                .or(scene.world_pose(entity).map(|pose| [pose.position; 2]))
        };
        let whole = entities
            .iter()
            .copied()
            .filter_map(own)
            .reduce(union)
            .or_else(|| if self.is_flat { action::<D2>(scene) } else { action::<D3>(scene) });
        if let Some([low, high]) = whole {
            let (size, unit) = (high - low, f64::from(scene.settings().units_per_meter));
            let span = if self.is_flat { 1.25 * size.y.max(size.x / LEAST_ASPECT) } else { 0.85 * size.length() };
            (self.focus, self.span) =
                (low.midpoint(high), if entities.is_empty() { span.max(6.0 * unit) } else { (2.0 * span).max(unit) });
        }
    }

    /// Where to put something new: in the middle of the view, on top of what is there.
    pub fn place_for(&self, template: Template, scene: &Scene) -> DVec3 {
        let (up, unit) = (self.up(scene), f64::from(scene.settings().units_per_meter));
        let mut place = (self.focus / (0.5 * unit)).round() * (0.5 * unit);
        if matches!(template, Template::Ground | Template::Water | Template::Empty) {
            return place;
        }
        let (filter, radius) = (cairn_scene::EntityFilter::new(), unit as f32);
        let is_taken = |place: DVec3| match self.is_flat {
            true => scene.synced_space::<D2>().overlap_ball(radius, place.truncate(), filter),
            false => scene.synced_space::<D3>().overlap_ball(radius, place, filter),
        };
        for _ in 0..200 {
            place += up * if is_taken(place).is_ok_and(|found| !found.is_empty()) { 0.5 * unit } else { 0.0 };
        }
        if template == Template::Camera { place + DVec3::Z * (10.0 * unit) } else { place }
    }
}

fn bounds<D: Dimension>(scene: &Scene, entity: Entity) -> Option<[DVec3; 2]> {
    scene.synced_space::<D>().bounds(entity).map(|corners| corners.map(D::lift_point))
}

fn union(a: [DVec3; 2], b: [DVec3; 2]) -> [DVec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn action<D: Dimension>(scene: &Scene) -> Option<[DVec3; 2]> {
    let world = scene.world::<D>();
    let bounds = |body: &Body<D>| world.bounds(body.id()).map(|corners| corners.map(D::lift_point));
    let moving = world.bodies().filter(|body| body.body_type() != BodyType::Static).filter_map(bounds).reduce(union);
    let largest = moving.map_or(f64::MAX, |[low, high]| {
        (1.5 * low.distance(high)).max(30.0 * f64::from(world.settings().units_per_meter))
    });
    world.bodies().filter_map(bounds).filter(|[low, high]| low.distance(*high) <= largest).chain(moving).reduce(union)
}
