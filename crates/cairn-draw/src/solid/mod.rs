//! Paints 3D figures: every face goes into the eye's depth buffer and the sun's, then each sample is shaded once.

mod faces;
mod lens;
mod raster;
mod shading;
mod sun;

pub(crate) use lens::{Lens, View};

use crate::bounds::Bounds;
use crate::colours;
use crate::figure::Figure;
use crate::water::Tile;
use cairn_sim::{BodyType, Dim, Geometry};
use glam::{DQuat, DVec2, DVec3, Vec3};
use raster::Raster;
use sun::Sun;
use tiny_skia::Pixmap;

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;

struct Face<'a, D: Dim> {
    figure: &'a Figure<D>,
    /// On the side that the eye sees.
    normal: DVec3,
}

struct Stage<'a, D: Dim> {
    subject: Bounds,
    /// The side of a floor's squares: a power of two, in metres.
    chequer: f64,
    view: View,
    raster: Raster,
    sun: Sun,
    faces: Vec<Face<'a, D>>,
}

pub(crate) fn paint<D: Dim>(
    pixmap: &mut Pixmap,
    subject: &Bounds,
    view: impl Fn(DVec2) -> View,
    figures: &[Figure<D>],
    water: &[Tile],
) {
    let (width, height) = (pixmap.width() as usize, pixmap.height() as usize);
    let raster = Raster::new(width * SAMPLES, height * SAMPLES);
    let view = view(raster.size());
    let (mut solids, mut frames) = (Vec::new(), Vec::new());
    for figure in figures {
        match figure.geometry {
            Geometry::Box { .. } if !view.is_given && hides_subject(figure, subject, view.eye) => {
                frames.extend(faces::frame_of(figure, subject.radius() as f32 / 400.0));
            }
            _ => solids.push(figure),
        }
    }
    let sun = Sun::new(subject, (SAMPLES * width.max(height)).min(4096));
    let chequer = libm::ldexp(1.0, libm::ilogb(subject.radius() / 4.0));
    // Stands for every water, so that its tiles are shaded as one plain solid.
    let sea = Figure {
        geometry: Geometry::Box { half_extents: Default::default() },
        extent: *subject,
        position: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        colour: colours::WATER,
        body_type: BodyType::Kinematic,
        jointed: false,
    };
    let mut stage = Stage { subject: *subject, chequer, view, raster, sun, faces: Vec::new() };
    solids.into_iter().chain(&frames).for_each(|figure| stage.add(figure));
    water.iter().for_each(|tile| stage.add_tile(&sea, tile));

    for (index, pixel) in pixmap.data_mut().as_chunks_mut().0.iter_mut().enumerate() {
        let (left, top) = (index % width * SAMPLES, index / width * SAMPLES);
        let samples = (0..SAMPLES * SAMPLES).map(|i| stage.shade(left + i % SAMPLES, top + i / SAMPLES));
        let colour = samples.sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
        *pixel = colour.extend(1.0).to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    }
}

/// Whether a box is a wall or lid between the eye and the middle of the subject.
fn hides_subject<D: Dim>(figure: &Figure<D>, subject: &Bounds, eye: DVec3) -> bool {
    let half_extents = figure.extent.high;
    let (from, to) = (figure.to_local(subject.centre()), figure.to_local(eye));
    let (low, high) = ((-half_extents - from) / (to - from), (half_extents - from) / (to - from));
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    let breadth = half_extents.element_sum() - half_extents.min_element() - half_extents.max_element();
    figure.body_type != BodyType::Dynamic
        && breadth > 0.2 * subject.radius()
        && 0.0 < enters
        && enters < leaves.min(1.0)
}

impl<'a, D: Dim> Stage<'a, D> {
    /// The least depth that is drawn.
    fn nearest(&self) -> f64 {
        self.subject.radius() / if self.view.is_given { 10_000.0 } else { 100.0 }
    }

    fn add_tile(&mut self, sea: &'a Figure<D>, tile: &Tile) {
        if tile.iter().all(|&corner| self.view.depth(corner) > self.nearest()) {
            for triangle in [[0, 1, 2], [0, 2, 3]] {
                self.raster.fill(&triangle.map(|corner| self.view.project(tile[corner])), self.faces.len() as u32);
            }
            self.faces.push(Face { figure: sea, normal: faces::normal_of(tile) });
        }
    }

    fn add(&mut self, figure: &'a Figure<D>) {
        let nearest = self.nearest();
        let radius = figure.roundness();
        let on_screen = radius * self.view.scale(self.view.depth(figure.position).max(nearest));
        let quarter = on_screen.sqrt().clamp(2.0, 24.0) as u32;
        let two_sided = matches!(figure.geometry, Geometry::Mesh(_));
        let mut projected = Vec::new();
        figure.for_each_face(quarter, |corners| {
            let normal = faces::normal_of(corners);
            if two_sided || normal.dot(self.sun.direction()) > 0.0 {
                projected.clear();
                projected.extend(corners.iter().map(|&corner| self.sun.project(corner)));
                self.sun.raster.fill(&projected, 0);
            }
            let facing = normal.dot(self.view.towards_eye(corners[0]));
            if two_sided || facing > 0.0 {
                projected.clear();
                clip(
                    corners,
                    |corner| self.view.depth(corner) - nearest,
                    |kept| projected.push(self.view.project(kept)),
                );
                self.raster.fill(&projected, self.faces.len() as u32);
                self.faces.push(Face { figure, normal: normal * facing.signum() });
            }
        });
    }
}

/// Gives the corners of the part of a polygon where `height` is not negative.
fn clip(corners: &[DVec3], height: impl Fn(DVec3) -> f64, mut keep: impl FnMut(DVec3)) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        if start >= 0.0 {
            keep(from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            keep(from + (to - from) * (start / (start - end)));
        }
    }
}
