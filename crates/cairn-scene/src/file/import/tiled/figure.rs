//! The shapes that Tiled draws, as collider parts.

use crate::file::kinds::{number_json, shortest};
use glam::{DAffine2, DMat2, DVec2};
use serde_json::{Value as Json, json};
use std::f64::consts::TAU;
use tiled::{ObjectData, ObjectShape};

/// An oval that is no circle becomes a polygon of this many corners.
const CORNERS: u32 = 24;

pub(super) enum Figure {
    Polygon(Vec<DVec2>),
    /// What is convex around these points.
    Hull(Vec<DVec2>),
    /// Its edges block from both sides.
    Line(Vec<DVec2>),
    /// The image of the unit circle.
    Ellipse(DAffine2),
}

pub(super) fn vector(vector: DVec2) -> Json {
    vector.as_vec2().to_array().map(|number| number_json(shortest(number))).into()
}

/// A turn that is clockwise on the screen, where Y is down. Quarter turns are exact.
pub(super) fn turn(degrees: f32) -> DAffine2 {
    let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
    let along = if degrees % 90.0 == 0.0 { DVec2::new(cos, sin).round() } else { DVec2::new(cos, sin) };
    DAffine2::from_mat2(DMat2::from_cols(along, along.perp()))
}

fn on_circle(corner: u32) -> DVec2 {
    let (sin, cos) = libm::sincos(TAU * f64::from(corner) / f64::from(CORNERS));
    DVec2::new(cos, sin)
}

/// Of a rectangle, an ellipse or a capsule.
pub(super) fn size_of(object: &ObjectData) -> Option<DVec2> {
    match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => Some(DVec2::new(width.into(), height.into())),
        _ => None,
    }
}

impl Figure {
    pub(super) fn rectangle(size: DVec2) -> Self {
        Self::Polygon([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size).into())
    }

    /// In the object's own frame. A point, a text and a shape of no size have none.
    pub(super) fn of(object: &ObjectData) -> Option<Self> {
        let listed = |points: &[(f32, f32)]| {
            let mut points: Vec<_> = points.iter().map(|&(x, y)| DVec2::new(x.into(), y.into())).collect();
            points.dedup();
            points
        };
        let half = || size_of(object).filter(|size| size.min_element() > 0.0).map(|size| size / 2.0);
        Some(match &object.shape {
            ObjectShape::Rect { .. } => Self::rectangle(2.0 * half()?),
            ObjectShape::Ellipse { .. } => {
                Self::Ellipse(DAffine2::from_translation(half()?) * DAffine2::from_scale(half()?))
            }
            ObjectShape::Capsule { .. } => {
                let half = half()?;
                let radius = half.min_element();
                let caps = |corner| [-1.0, 1.0].map(|side| half + (half - radius) * side + on_circle(corner) * radius);
                Self::Hull((0..CORNERS).flat_map(caps).collect())
            }
            ObjectShape::Polygon { points } => Self::Polygon(listed(points)),
            ObjectShape::Polyline { points } => Self::Line(listed(points)),
            _ => return None,
        })
    }

    pub(super) fn moved(&self, by: DAffine2) -> Self {
        let moved = |points: &[DVec2]| points.iter().map(|&point| by.transform_point2(point)).collect();
        match self {
            Self::Polygon(points) => Self::Polygon(moved(points)),
            Self::Hull(points) => Self::Hull(moved(points)),
            Self::Line(points) => Self::Line(moved(points)),
            Self::Ellipse(frame) => Self::Ellipse(by * *frame),
        }
    }

    /// Its lowest and highest corner, if it is an upright rectangle.
    pub(super) fn as_box(&self) -> Option<[DVec2; 2]> {
        let Self::Polygon(points) = self else { return None };
        let &[a, b, c, d] = &points[..] else { return None };
        let others = [DVec2::new(a.x, c.y), DVec2::new(c.x, a.y)];
        ([b, d] == others || [d, b] == others).then_some([a.min(c), a.max(c)])
    }

    /// With `offset` added to its own.
    pub(super) fn parts(&self, offset: DVec2) -> Vec<Json> {
        let part = |shape: &str, points: &[DVec2]| {
            let points: Json = points.iter().copied().map(vector).collect();
            json!({ "shape": shape, "points": points, "offset": vector(offset) })
        };
        if let Some([low, high]) = self.as_box() {
            let (half, middle) = ((high - low) / 2.0, (high + low) / 2.0);
            return vec![json!({ "shape": "box", "half_extents": vector(half), "offset": vector(offset + middle) })];
        }
        match self {
            Self::Polygon(points) if points.len() > 3 => vec![part("concave_polygon", points)],
            Self::Polygon(points) | Self::Hull(points) => vec![part("polygon", points)],
            Self::Line(points) => points.windows(2).map(|ends| part("segment", ends)).collect(),
            Self::Ellipse(frame) => {
                let (wide, high) = (frame.matrix2.x_axis.length(), frame.matrix2.y_axis.length());
                if (wide - high).abs() > 1e-3 * wide {
                    return Self::Hull((0..CORNERS).map(|corner| frame.transform_point2(on_circle(corner))).collect())
                        .parts(offset);
                }
                vec![
                    json!({ "shape": "circle", "radius": vector(DVec2::splat(wide))[0], "offset": vector(offset + frame.translation) }),
                ]
            }
        }
    }
}
