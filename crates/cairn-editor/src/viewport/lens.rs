//! Between the world and the window.

use cairn_scene::{Entity, Scene};
use cairn_sim::{Projection, Ray, Viewpoint};
use eframe::egui::{Pos2, Rect, vec2};
use glam::{DQuat, DVec3, Mat4, Vec2, Vec4};

/// The nearest that is drawn in perspective, as a share of the distance to the focus.
const NEAR: f64 = 0.004;
/// How far before and behind the camera an orthographic picture reaches, in its heights.
const REACH: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct Lens {
    pub viewpoint: Viewpoint,
    pub rect: Rect,
    /// The point that is being looked at.
    pub focus: DVec3,
    /// Whether it looks straight at the 2D world.
    pub is_flat: bool,
}

impl Lens {
    /// Through an entity's camera.
    pub fn of_game(scene: &Scene, camera: Entity, rect: Rect, is_flat: bool) -> Option<Self> {
        let viewpoint = scene.viewpoint(camera, <[f32; 2]>::from(rect.size()))?;
        let (unit, forward) =
            (f64::from(scene.settings().units_per_meter), viewpoint.rotation.as_dquat() * DVec3::NEG_Z);
        let focus = if is_flat { viewpoint.position.with_z(0.0) } else { viewpoint.position + forward * (12.0 * unit) };
        Some(Self { viewpoint, rect, focus, is_flat })
    }

    pub fn rotation(&self) -> DQuat {
        self.viewpoint.rotation.as_dquat()
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation() * DVec3::NEG_Z
    }

    fn in_view(&self, point: DVec3) -> DVec3 {
        self.rotation().conjugate() * (point - self.viewpoint.position)
    }

    fn near(&self) -> f64 {
        match self.viewpoint.projection {
            Projection::Perspective { .. } => NEAR * self.focus.distance(self.viewpoint.position).max(1e-3),
            Projection::Orthographic { height } => -REACH * f64::from(height),
        }
    }

    /// How much of the world lies between the picture's top and bottom, this far in front of the camera.
    fn height_at_depth(&self, depth: f64) -> f64 {
        match self.viewpoint.projection {
            Projection::Perspective { vertical_fov } => 2.0 * depth * (0.5 * f64::from(vertical_fov)).tan(),
            Projection::Orthographic { height } => height.into(),
        }
    }

    /// The length in the world of one point of the window, at a place.
    pub fn scale_at(&self, point: DVec3) -> f64 {
        self.height_at_depth((-self.in_view(point).z).max(self.near())) / f64::from(self.rect.height())
    }

    /// How much of the world the picture's height shows at the focus.
    pub fn span(&self) -> f64 {
        self.scale_at(self.focus) * f64::from(self.rect.height())
    }

    fn place(&self, in_view: DVec3) -> Pos2 {
        let offset = (in_view / self.height_at_depth(-in_view.z)).as_vec3() * self.rect.height();
        self.rect.center() + vec2(offset.x, -offset.y)
    }

    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        Some(self.in_view(point)).filter(|point| -point.z >= self.near()).map(|point| self.place(point))
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, ends: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let [a, b] = ends.map(|end| self.in_view(end));
        let [in_a, in_b] = [a, b].map(|end| -end.z - self.near());
        let cut = || a.lerp(b, in_a / (in_a - in_b));
        (in_a >= 0.0 || in_b >= 0.0)
            .then(|| [(a, in_a), (b, in_b)].map(|(end, inside)| self.place(if inside >= 0.0 { end } else { cut() })))
    }

    /// The ray under a place of the window.
    pub fn ray(&self, place: Pos2) -> Option<Ray> {
        self.viewpoint.ray(Vec2::from(<[f32; 2]>::from(place - self.rect.min)), (1e3 * self.span()) as f32).ok()
    }

    /// The point of a plane that is under a place of the window.
    pub fn on_plane(&self, place: Pos2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let ray = self.ray(place)?;
        let distance = (point - ray.origin()).dot(normal) / ray.direction().as_dvec3().dot(normal);
        (distance.is_finite() && distance > self.near()).then(|| ray.origin() + ray.direction().as_dvec3() * distance)
    }

    /// From points relative to `origin` to clip space. Depth falls from 1 with distance, which keeps its precision.
    pub fn matrix(&self, origin: DVec3) -> Mat4 {
        let view =
            Mat4::from_rotation_translation(self.viewpoint.rotation, (self.viewpoint.position - origin).as_vec3())
                .inverse();
        let (y, near) = (2.0 / self.height_at_depth(1.0) as f32, self.near() as f32);
        let (z_axis, w_axis) = match self.viewpoint.projection {
            Projection::Perspective { .. } => (Vec4::NEG_W, Vec4::Z * near),
            Projection::Orthographic { .. } => (Vec4::Z * (-0.5 / near), Vec4::new(0.0, 0.0, 0.5, 1.0)),
        };
        Mat4::from_cols(Vec4::X * (y / self.rect.aspect_ratio()), Vec4::Y * y, z_axis, w_axis) * view
    }
}
