//! Paints 2D figures as filled, outlined shapes.

use crate::bounds::Bounds;
use crate::colours::{self, INK, PIN};
use crate::figure::{Figure, Pin};
use cairn_sim::{Dim, Geometry, MeshSource, Projection, Viewpoint};
use glam::{DVec2, DVec3, Vec2, Vec3};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// The share of the picture that its subject may fill.
const FILL: f64 = 0.88;

/// The part of the plane that a picture shows.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    centre: DVec3,
    pixels_per_metre: f64,
    /// The directions of the picture's right and top.
    right: DVec2,
    up: DVec2,
}

impl Window {
    /// `upward` is 1 if Y points up, and -1 if it points down, as in a game in pixels.
    pub(crate) fn around(subject: &Bounds, upward: f64, size: DVec2) -> Self {
        let pixels_per_metre = FILL * (size / subject.size().truncate().max(DVec2::splat(1e-6))).min_element();
        // Spare height goes mostly above the subject, where the sky is.
        let spare = size.y / pixels_per_metre * FILL - subject.size().y;
        let centre = subject.centre() + DVec3::Y * 0.25 * spare * upward;
        Self { centre, pixels_per_metre, right: DVec2::X, up: DVec2::Y * upward }
    }

    pub(crate) fn through(viewpoint: &Viewpoint, size: DVec2) -> Self {
        let height = match viewpoint.projection {
            Projection::Orthographic { height } => height.into(),
            Projection::Perspective { vertical_fov } => {
                2.0 * viewpoint.position.z.abs() * libm::tan(0.5 * f64::from(vertical_fov))
            }
        };
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| (viewpoint.rotation * axis).truncate().as_dvec2());
        let right = right.normalize_or(DVec2::X);
        let up = right.perp() * right.perp_dot(up).signum();
        Self { centre: viewpoint.position.with_z(0.0), pixels_per_metre: size.y / height.max(1e-3), right, up }
    }

    pub(crate) fn bounds(&self, size: DVec2) -> Bounds {
        let reach = ((self.right * size.x).abs() + (self.up * size.y).abs()) / self.pixels_per_metre;
        Bounds::around(self.centre, (reach / 2.0).extend(0.0))
    }
}

pub(crate) fn paint<D: Dim>(
    pixmap: &mut Pixmap,
    window: Window,
    figures: &[Figure<D>],
    pins: &[Pin],
    waters: &[Vec<DVec3>],
) {
    let size = DVec2::new(pixmap.width().into(), pixmap.height().into());
    let in_view = Bounds::around(window.centre, window.bounds(size).size().with_z(f64::INFINITY));

    let mut canvas = Canvas { pixmap, size, window };
    canvas.sky();
    waters.iter().for_each(|outline| canvas.water(outline));
    for figure in figures.iter().filter(|figure| figure.bounds().meets(&in_view)) {
        canvas.figure(figure);
    }
    pins.iter().for_each(|pin| canvas.pin(pin));
}

struct Canvas<'a> {
    pixmap: &'a mut Pixmap,
    size: DVec2,
    window: Window,
}

impl Canvas<'_> {
    fn sky(&mut self) {
        for row in 0..self.pixmap.height() {
            let paint = solid_paint(colours::sky(row as f32 / self.size.y as f32));
            if let Some(band) = Rect::from_xywh(0.0, row as f32, self.size.x as f32, 1.0) {
                self.pixmap.fill_rect(band, &paint, Transform::identity(), None);
            }
        }
    }

    fn water(&mut self, outline: &[DVec3]) {
        let mut path = PathBuilder::new();
        trace(&mut path, outline.iter().map(|&corner| self.project(corner)));
        if let Some(path) = path.finish() {
            self.fill(&path, colours::WATER);
        }
    }

    fn figure<D: Dim>(&mut self, figure: &Figure<D>) {
        // Sides short enough to look round at this size.
        let sides = (2.0 * (figure.roundness() * self.window.pixels_per_metre).sqrt()).clamp(2.0, 100.0) as u32;
        let (mut path, mut edges) = (PathBuilder::new(), Vec::new());
        figure.for_each_face(sides, |face| match *face {
            [start, end] => edges.push([start, end].map(|end| self.project(end))),
            _ => {
                trace(&mut path, face.iter().map(|&corner| self.project(corner)));
                path.close();
            }
        });
        if !edges.is_empty() {
            // A chain whose every edge faces up is ground.
            let is_filled = match figure.geometry.source() {
                Some(MeshSource::Tilemap(_)) => true,
                source => {
                    let handedness = self.window.right.perp_dot(self.window.up);
                    source.is_some() && edges.iter().all(|[start, end]| f64::from(start.x - end.x) * handedness >= 0.0)
                }
            };
            return self.edges(&edges, figure.colour, is_filled);
        }
        let Some(path) = path.finish() else { return };
        // An outline must not swallow a small shape.
        let width = (path.bounds().width().min(path.bounds().height()) / 10.0).min(self.line_width());
        let edge = colours::outline(figure.colour);
        self.fill(&path, figure.colour);
        self.stroke(Some(path), edge, width);

        // A spoke shows how a ball has turned.
        if let Geometry::Ball { radius } = figure.geometry {
            let mut spoke = PathBuilder::new();
            trace(&mut spoke, [0.0, f64::from(radius)].map(|along| self.project(figure.to_world(DVec3::X * along))));
            self.stroke(spoke.finish(), edge, width);
        }
    }

    /// Each edge adds or takes away the strip between it and the bottom of the picture, which leaves the inside.
    fn edges(&mut self, edges: &[[Vec2; 2]], colour: Vec3, is_filled: bool) {
        let (mut line, mut inside) = (PathBuilder::new(), PathBuilder::new());
        let below = |point: Vec2| point.with_y(point.y.max(self.size.y as f32));
        for &[start, end] in edges {
            trace(&mut line, [start, end]);
            trace(&mut inside, [start, end, below(end), below(start)]);
        }
        if let Some(inside) = inside.finish().filter(|_| is_filled) {
            self.fill(&inside, colour);
        }
        self.stroke(line.finish(), colours::outline(colour), 1.5 * self.line_width());
    }

    fn pin(&mut self, pin: &Pin) {
        let centre = self.project(pin.position);
        let radius = ((0.3 * pin.room * self.window.pixels_per_metre) as f32).min(2.5 * self.line_width());
        if let Some(dot) = PathBuilder::from_circle(centre.x, centre.y, radius) {
            self.fill(&dot, PIN);
            self.stroke(Some(dot), INK, 0.4 * radius);
        }
    }

    fn line_width(&self) -> f32 {
        (self.size.max_element() as f32 / 640.0).max(1.0)
    }

    fn project(&self, point: DVec3) -> Vec2 {
        let Window { centre, pixels_per_metre, right, up } = self.window;
        let offset = (point - centre).truncate() * pixels_per_metre;
        (self.size / 2.0 + DVec2::new(offset.dot(right), -offset.dot(up))).as_vec2()
    }

    fn fill(&mut self, path: &Path, colour: Vec3) {
        self.pixmap.fill_path(path, &solid_paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    fn stroke(&mut self, path: Option<Path>, colour: Vec3, width: f32) {
        if let Some(path) = path {
            let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &solid_paint(colour), &stroke, Transform::identity(), None);
        }
    }
}

fn trace(path: &mut PathBuilder, points: impl IntoIterator<Item = Vec2>) {
    for (index, Vec2 { x, y }) in points.into_iter().enumerate() {
        if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
}

fn solid_paint(colour: Vec3) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba(colour.x, colour.y, colour.z, 1.0).unwrap_or(Color::BLACK));
    paint
}
