//! Paints 2D figures as filled, outlined shapes.

use crate::bounds::Bounds;
use crate::colours::{self, INK, PIN};
use crate::figure::{Figure, Form, Pin};
use glam::{DVec2, DVec3, Vec2, Vec3};
use std::f64::consts::FRAC_PI_2;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// The share of the picture that its subject may fill.
const FILL: f64 = 0.88;

pub(crate) fn paint(pixmap: &mut Pixmap, subject: &Bounds, figures: &[Figure], pins: &[Pin]) {
    let size = DVec2::new(pixmap.width().into(), pixmap.height().into());
    let pixels_per_metre = FILL * (size / subject.size().truncate().max(DVec2::splat(1e-6))).min_element();
    // Spare height goes mostly above the subject, where the sky is.
    let spare = size.y / pixels_per_metre * FILL - subject.size().y;
    let centre = subject.centre() + DVec3::Y * 0.25 * spare;
    let in_view = Bounds::around(centre, (size / pixels_per_metre).extend(f64::INFINITY));

    let mut canvas = Canvas { pixmap, size, centre, pixels_per_metre };
    canvas.sky();
    for figure in figures.iter().filter(|figure| figure.bounds().meets(&in_view)) {
        canvas.figure(figure);
    }
    pins.iter().for_each(|pin| canvas.pin(pin));
}

struct Canvas<'a> {
    pixmap: &'a mut Pixmap,
    size: DVec2,
    centre: DVec3,
    pixels_per_metre: f64,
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

    fn figure(&mut self, figure: &Figure) {
        let outline: Vec<DVec3> = match figure.form {
            Form::Box { half_extents: DVec3 { x, y, .. } } => {
                [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| DVec3::new(x, y, 0.0)).into()
            }
            Form::Round { radius, half_height } => self.rounded(DVec3::Y * half_height, radius),
            Form::RoundedBox { half_extents, radius } => self.rounded(half_extents, radius),
            Form::Region { ref edges } => return self.region(figure, edges),
            Form::Tapered { .. } | Form::Cylinder { .. } => unreachable!("only 3D has them"),
            Form::Hull { ref faces } => faces.concat(),
            Form::Surface { ref facets } => return self.chain(figure, facets),
        };
        let mut path = PathBuilder::new();
        trace(&mut path, outline.into_iter().map(|point| self.project(figure.to_world(point))));
        path.close();
        let Some(path) = path.finish() else { return };
        // An outline must not swallow a small shape.
        let width = (path.bounds().width().min(path.bounds().height()) / 10.0).min(self.line_width());
        let edge = figure.colour * 0.4 + INK * 0.5;
        self.fill(&path, figure.colour);
        self.stroke(Some(path), edge, width);

        // A spoke shows how a ball has turned.
        if let Form::Round { radius, half_height: 0.0 } = figure.form {
            let mut spoke = PathBuilder::new();
            trace(&mut spoke, [0.0, radius].map(|along| self.project(figure.to_world(DVec3::X * along))));
            self.stroke(spoke.finish(), edge, width);
        }
    }

    /// The outline at `radius` from a rectangle, with sides short enough to look round at this size.
    fn rounded(&self, half_extents: DVec3, radius: f64) -> Vec<DVec3> {
        let sides = (2.0 * (radius * self.pixels_per_metre).sqrt()).clamp(2.0, 100.0) as u32;
        let corner = (0..=sides).map(|side| {
            let (sin, cos) = libm::sincos(FRAC_PI_2 * f64::from(side) / f64::from(sides));
            half_extents + DVec3::new(radius * cos, radius * sin, 0.0)
        });
        let top = corner.clone().chain(corner.rev().map(|point| point.with_x(-point.x)));
        top.clone().chain(top.map(|point| -point)).collect()
    }

    /// Each edge adds or takes away the strip between it and the bottom of the picture, which leaves the inside.
    fn region(&mut self, figure: &Figure, edges: &[[DVec3; 2]]) {
        let (mut line, mut inside) = (PathBuilder::new(), PathBuilder::new());
        for [start, end] in edges.iter().map(|edge| edge.map(|end| self.project(figure.to_world(end)))) {
            trace(&mut line, [start, end]);
            trace(&mut inside, [start, end, end.with_y(self.size.y as f32), start.with_y(self.size.y as f32)]);
        }
        if let Some(inside) = inside.finish().filter(|_| edges.len() > 1) {
            self.fill(&inside, figure.colour);
        }
        self.stroke(line.finish(), figure.colour * 0.4 + INK * 0.5, 1.5 * self.line_width());
    }

    /// A chain whose every edge faces up is ground, and is filled below.
    fn chain(&mut self, figure: &Figure, facets: &[[DVec3; 3]]) {
        let edges: Vec<_> =
            facets.iter().map(|&[a, b, _]| [a, b].map(|end| self.project(figure.to_world(end)))).collect();
        let (mut line, mut ground) = (PathBuilder::new(), PathBuilder::new());
        let bottom = self.size.y as f32;
        for &[start, end] in &edges {
            trace(&mut line, [start, end]);
            trace(&mut ground, [start, end, end.with_y(end.y.max(bottom)), start.with_y(start.y.max(bottom))]);
        }
        if let Some(ground) = ground.finish().filter(|_| edges.iter().all(|[start, end]| start.x >= end.x)) {
            self.fill(&ground, figure.colour);
        }
        self.stroke(line.finish(), figure.colour * 0.4 + INK * 0.5, 1.5 * self.line_width());
    }

    fn pin(&mut self, pin: &Pin) {
        let centre = self.project(pin.position);
        let radius = ((0.3 * pin.room * self.pixels_per_metre) as f32).min(2.5 * self.line_width());
        if let Some(dot) = PathBuilder::from_circle(centre.x, centre.y, radius) {
            self.fill(&dot, PIN);
            self.stroke(Some(dot), INK, 0.4 * radius);
        }
    }

    fn line_width(&self) -> f32 {
        (self.size.max_element() as f32 / 640.0).max(1.0)
    }

    fn project(&self, point: DVec3) -> Vec2 {
        let offset = (point - self.centre).truncate() * self.pixels_per_metre;
        (self.size / 2.0 + DVec2::new(offset.x, -offset.y)).as_vec2()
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
