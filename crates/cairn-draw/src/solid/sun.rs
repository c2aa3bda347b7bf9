//! The one light that casts shadows, and what it sees of the subject.

use super::lens::axes_facing;
use super::raster::Raster;
use crate::bounds::Bounds;
use glam::{DMat3, DVec2, DVec3};

/// Towards the sun: high, and to the viewer's left, so that shadows fall where they can be seen.
const DIRECTION: DVec3 = DVec3::new(-0.42, 0.74, 0.6);

pub(super) struct Sun {
    axes: DMat3,
    centre: DVec3,
    /// The width of a sample, in metres.
    texel: f64,
    pub(super) raster: Raster,
}

impl Sun {
    pub(super) fn new(subject: &Bounds, samples_across: usize) -> Self {
        let texel = 3.2 * subject.radius() / samples_across as f64;
        let raster = Raster::new(samples_across, samples_across);
        Self { axes: axes_facing(DIRECTION), centre: subject.centre(), texel, raster }
    }

    pub(super) fn direction(&self) -> DVec3 {
        self.axes.z_axis
    }

    /// A point's column, row and nearness, all in samples.
    pub(super) fn project(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.centre) / self.texel + (self.raster.size() / 2.0).extend(0.0)
    }

    /// The share of the sun that reaches a point of a surface, softened over a few samples.
    pub(super) fn reaching(&self, point: DVec3, normal: DVec3) -> f64 {
        // Lifting the point off its surface by the filter's reach keeps the surface from shading itself.
        let seen = self.project(point + normal * 2.2 * self.texel);
        let first = seen.truncate() - 1.5;
        if !(first.cmpge(DVec2::ZERO) & first.cmplt(self.raster.size() - 3.0)).all() {
            return 1.0;
        }
        let corner = first.as_uvec2();
        let [across, down] = (first - corner.as_dvec2()).as_vec2().to_array().map(|part| [1.0 - part, 1.0, 1.0, part]);
        let nearness = seen.z as f32 + 0.5;
        let lit_in_row = |row| -> f32 {
            let samples = self.raster.run_of_four(corner.x as usize, row).iter().zip(across);
            samples.map(|(sample, weight)| if sample.nearness > nearness { 0.0 } else { weight }).sum()
        };
        let light: f32 = down.into_iter().zip(corner.y as usize..).map(|(weight, row)| weight * lit_in_row(row)).sum();
        f64::from(light) / 9.0
    }
}
