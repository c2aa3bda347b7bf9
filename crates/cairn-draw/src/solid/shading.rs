//! The colour of one sample: paint, light, outline and haze.

use super::{Face, Stage};
use crate::colours;
use cairn_sim::{BodyType, Dim, Geometry};
use glam::{DVec2, DVec3, Vec3};

/// Light is linear, and multiplies the square of an sRGB colour.
const SUNLIGHT: Vec3 = Vec3::new(0.74, 0.68, 0.56);
const SKYLIGHT: Vec3 = Vec3::new(0.42, 0.47, 0.57);
const GROUNDLIGHT: Vec3 = Vec3::new(0.3, 0.27, 0.26);
/// Tints meshes, which are mostly terrain.
const SOIL: Vec3 = Vec3::new(1.0, 0.92, 0.66);

impl<D: Dim> Stage<'_, D> {
    pub(super) fn shade(&self, column: usize, row: usize) -> Vec3 {
        let sky = colours::sky(row as f32 / self.raster.size().y as f32);
        let Some(sample) = self.raster.get(column, row) else { return sky };
        let face = &self.faces[sample.face as usize];
        let on_screen = DVec2::new(column as f64, row as f64) + 0.5;
        let point = self.view.unproject(on_screen.extend(sample.nearness.into()));

        let (paint, normal) = self.surface(face, point);
        let slant = normal.dot(self.sun.direction());
        let sun = if slant > 0.0 { slant * self.sun.reaching(point, normal) } else { 0.0 };
        let ambient = GROUNDLIGHT + (SKYLIGHT - GROUNDLIGHT) * (0.5 + 0.5 * normal.y as f32);
        let outline = if self.is_on_edge(face, column, row) { 0.62 } else { 1.0 };
        let lit = paint * (ambient + SUNLIGHT * sun as f32).map(f32::sqrt) * outline;

        let radii_away = point.distance(self.subject.centre()) / self.subject.radius();
        let haze = if self.view.is_given { 0.0 } else { ((radii_away - 1.2) / 5.0).clamp(0.0, 1.0) as f32 };
        lit + (sky - lit) * haze * (2.0 - haze)
    }

    /// The paint and the normal at a point. Balls and cylinders are quartered so that their turning shows, and floors
    /// are chequered so that distance does. Meshes darken with their slope.
    fn surface(&self, face: &Face<D>, point: DVec3) -> (Vec3, DVec3) {
        let figure = face.figure;
        let (marked, mark, normal) = match figure.geometry {
            Geometry::Ball { .. } => {
                let local = figure.to_local(point);
                (local.x * local.y > 0.0, Vec3::splat(0.95), figure.rotation * local.normalize_or_zero())
            }
            Geometry::Capsule { half_height, .. } => {
                let (local, half_height) = (figure.to_local(point), f64::from(half_height));
                let outward = local.with_y(local.y - local.y.clamp(-half_height, half_height));
                (false, figure.colour, figure.rotation * outward.normalize_or_zero())
            }
            Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                let (taper, half_height) = (f64::from(bottom_radius - top_radius), f64::from(half_height));
                // The normal leads from the centre of the inner ball that touches here.
                let (local, rise) = (figure.to_local(point), (taper / (2.0 * half_height).max(1e-20)).clamp(-1.0, 1.0));
                let drop = local.with_y(0.0).length() * rise / (1.0 - rise * rise).sqrt().max(1e-9);
                let outward = local - DVec3::Y * (local.y - drop).clamp(-half_height, half_height);
                (false, figure.colour, figure.rotation * outward.normalize_or_zero())
            }
            Geometry::Cylinder { .. } => {
                let (local, is_cap) = (figure.to_local(point), face.normal.dot(figure.rotation * DVec3::Y).abs() > 0.5);
                let normal = if is_cap { face.normal } else { figure.rotation * local.with_y(0.0).normalize_or_zero() };
                (is_cap && local.x * local.z > 0.0, Vec3::splat(0.95), normal)
            }
            Geometry::Mesh(_) => (true, figure.colour * (0.7 + 0.3 * face.normal.y.abs() as f32) * SOIL, face.normal),
            _ => {
                let square = |along: f64| (along / self.chequer) as i64 - i64::from(along < 0.0);
                let odd = (square(point.x) ^ square(point.z)) & 1 == 1;
                let is_floor = figure.body_type == BodyType::Static && face.normal.y > 0.999;
                (odd && is_floor, figure.colour * 0.93, face.normal)
            }
        };
        (if marked { (figure.colour + mark) / 2.0 } else { figure.colour }, normal)
    }

    /// Whether the next sample across or down is on another figure, or past a crease of this one.
    fn is_on_edge(&self, face: &Face<D>, column: usize, row: usize) -> bool {
        let has_creases =
            matches!(face.figure.geometry, Geometry::Box { .. } | Geometry::Hull(_) | Geometry::Cylinder { .. });
        [(column + 1, row), (column, row + 1)].into_iter().any(|(column, row)| {
            self.raster.get(column, row).is_none_or(|sample| {
                let other = &self.faces[sample.face as usize];
                !std::ptr::eq(other.figure, face.figure) || (has_creases && other.normal.dot(face.normal) < 0.6)
            })
        })
    }
}
