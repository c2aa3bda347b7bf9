//! Cuts figures into flat, convex faces, counter-clockwise from outside.

use crate::bounds::Bounds;
use crate::figure::{Figure, Form};
use glam::DVec3;
use std::f64::consts::{PI, TAU};

/// Indexes of [`Bounds::corners`].
const BOX_FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Visits each face's corners in world space. A round figure gets `quarter` faces to a quarter turn.
pub(super) fn for_each_face(figure: &Figure, quarter: u32, mut visit: impl FnMut(&[DVec3])) {
    let mut placed = Vec::new();
    let mut visit_local = |corners: &[DVec3]| {
        placed.clear();
        placed.extend(corners.iter().map(|&corner| figure.to_world(corner)));
        visit(&placed);
    };
    match figure.form {
        Form::Box { half_extents } => {
            let corners = Bounds::around(DVec3::ZERO, half_extents).corners();
            BOX_FACES.iter().for_each(|face| visit_local(&face.map(|corner| corners[corner])));
        }
        Form::Round { radius, half_height } => {
            revolve(&capsule_rings(radius, radius, half_height, quarter), quarter, visit_local);
        }
        Form::Tapered { top, bottom, half_height } => {
            revolve(&capsule_rings(top, bottom, half_height, quarter), quarter, visit_local);
        }
        Form::Cylinder { radius, half_height: y } => {
            revolve(&[(0.0, y), (radius, y), (radius, -y), (0.0, -y)], quarter, visit_local);
        }
        Form::RoundedBox { .. } | Form::Region { .. } => unreachable!("only 2D has them"),
        Form::Hull { ref faces } => faces.iter().for_each(|face| visit_local(face)),
        Form::Surface { ref facets } => facets.iter().for_each(|facet| visit_local(facet)),
    }
}

/// The Y part of the normal of the cone that touches both ends of a tapered capsule.
pub(super) fn rise(top: f64, bottom: f64, half_height: f64) -> f64 {
    ((bottom - top) / (2.0 * half_height).max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0)
}

/// Each ring's radius and height, from the top pole to the bottom one. An end that is inside the other has none.
fn capsule_rings(top: f64, bottom: f64, half_height: f64, quarter: u32) -> Vec<(f64, f64)> {
    let seam = libm::acos(rise(top, bottom, half_height));
    let ends = [(top, half_height, 0.0, seam), (bottom, -half_height, seam, PI)];
    let rings = |(radius, y, from, to): (f64, f64, f64, f64)| {
        let angles = (0..=quarter).map(move |step| from + (to - from) * f64::from(step) / f64::from(quarter));
        angles.map(libm::sincos).map(move |(sin, cos)| (radius * sin, radius * cos + y))
    };
    ends.into_iter().filter(|&(_, _, from, to)| from < to).flat_map(rings).collect()
}

fn revolve(rings: &[(f64, f64)], quarter: u32, mut visit: impl FnMut(&[DVec3])) {
    let angle = |step: u32| libm::sincos(TAU * f64::from(step) / f64::from(4 * quarter));
    let around: Vec<_> = (0..=4 * quarter).map(angle).collect();
    let point = |(ring, y): (f64, f64), (sin, cos): (f64, f64)| DVec3::new(ring * sin, y, ring * cos);
    for band in rings.windows(2) {
        for side in around.windows(2) {
            visit(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(|(ring, turn)| point(band[ring], side[turn])));
        }
    }
}

/// Thin rods along the edges of a box, to stand for it where it would hide the action.
pub(super) fn frame_of(figure: &Figure, half_extents: DVec3, rod_radius: f64) -> impl Iterator<Item = Figure> {
    let corners = Bounds::around(DVec3::ZERO, half_extents).corners();
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
    edges.map(move |(from, to)| Figure {
        form: Form::Box { half_extents: (corners[to] - corners[from]) / 2.0 + rod_radius },
        position: figure.to_world((corners[from] + corners[to]) / 2.0),
        ..*figure
    })
}

/// The outward unit normal, or zero if the face has no area.
pub(super) fn normal_of(corners: &[DVec3]) -> DVec3 {
    let fan = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
    fan.sum::<DVec3>().normalize_or_zero()
}
