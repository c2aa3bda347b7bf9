//! The flat faces of a piece of ground, near a point.

use crate::Dim;
use crate::lanes::{Lanes, Quad};
use crate::math::{Bounds, Linear, Vector};
use crate::narrow_phase::{Detail, edge_inward};
use crate::shape::Facet;
use crate::storage::{Collider, Kind, Solid};
use crate::tuning::FAR;

/// A face of a piece, and how far a given point is above it.
#[derive(Clone, Copy)]
pub(super) struct Face<D: Dim> {
    pub normal: Linear<D>,
    pub clearance: f32,
}

pub(super) fn has_faces<D: Dim>(piece: &Collider<D>) -> bool {
    matches!(piece.kind, Kind::Hull | Kind::Box | Kind::Mesh)
}

/// Visits the faces of a convex piece, or the facets within `range` of the point, in the piece's frame.
fn for_each_face<D: Dim>(
    piece: &Collider<D>,
    (point, range): (Linear<D>, f32),
    facets: &mut Vec<u32>,
    mut visit: impl FnMut(Face<D>, Option<&Facet>),
) {
    let form = &piece.solid.form;
    let face = |normal: Linear<D>, height: f32| Face { normal, clearance: point.dot(normal) - height - form.radius };
    match (piece.kind, piece.detail()) {
        (Kind::Mesh, _) => {
            piece.mesh().find::<f32, _>(&Bounds::around(point, Vector::filled(range)), facets, |facet| facet);
            facets.sort_unstable();
            for facet in facets.drain(..).map(|facet| piece.mesh().facet(facet)) {
                let normal = Vector::leading(facet.normal);
                visit(face(normal, normal.dot(Vector::leading(facet.corners[0]))), Some(facet));
            }
        }
        (_, Detail::Hull(hull)) if D::AXES == 2 => {
            for &[x, y, out_x, out_y] in &hull.corners {
                visit(face(Vector::leading([out_x, out_y]), x * out_x + y * out_y), None);
            }
        }
        (_, Detail::Hull(hull)) => {
            hull.planes.iter().for_each(|&plane| visit(face(Vector::leading(plane), plane[3]), None))
        }
        _ => {
            for (axis, side) in (0..D::AXES).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                visit(face(Vector::unit(axis) * side, form.half_extents[axis]), None);
            }
        }
    }
}

/// The face that the point is over or, inside the piece, is nearest to. The point is from the piece's centre,
/// within `range` of the face, and at most `slack` past its rim.
pub(super) fn face_under<D: Dim>(
    piece: &Collider<D>,
    point: Linear<D>,
    range: f32,
    slack: f32,
    facets: &mut Vec<u32>,
) -> Option<Face<D>> {
    let Solid { form, placement } = &piece.solid;
    let frame = placement.rotation.basis();
    let (point, mut best) = (frame.resolve(point), None::<Face<D>>);
    let is_over = |facet: &Facet| {
        let corners = facet.corners.map(Vector::leading);
        (0..D::AXES).all(|edge| {
            let inward = edge_inward::<D, f32>(&corners, edge, Vector::leading(facet.normal));
            (point - corners[edge]).dot(inward) >= -slack * inward.length()
        })
    };
    let in_box = |point: Linear<D>, by: f32| point.abs().at_most(form.half_extents + Vector::filled(form.radius + by));
    if piece.kind != Kind::Mesh && !in_box(point, range) {
        return None;
    }
    for_each_face(piece, (point, range), facets, |face, facet| {
        if best.is_none_or(|best| face.clearance > best.clearance)
            && facet.is_none_or(|facet| face.clearance.abs() <= range && is_over(facet))
        {
            best = Some(face);
        }
    });
    let face = best?;
    if piece.kind != Kind::Mesh {
        // The box bounds a segment, whose faces do not.
        let foot = point - face.normal * face.clearance;
        let mut inside = in_box(foot, slack);
        for_each_face(piece, (foot, 0.0), facets, |face, _| inside &= face.clearance <= slack);
        inside.then_some(())?;
    }
    Some(Face { normal: frame.combine(face.normal), ..face })
}

/// The face that looks most along `up` among those within `range` of the point, and how far the piece rises above it.
pub(super) fn face_toward<D: Dim>(
    piece: &Collider<D>,
    up: Linear<D>,
    (point, range): (Linear<D>, f32),
    facets: &mut Vec<u32>,
) -> (Option<Face<D>>, f32) {
    let (form, frame) = (&piece.solid.form, piece.solid.placement.rotation.basis());
    let (up, point) = (frame.resolve(up), frame.resolve(point));
    let highest =
        |corners: &[Quad]| corners.iter().map(|&corner| up.dot(Vector::leading(corner))).fold(-FAR, f32::greater);
    let mut crest = match (piece.kind, piece.detail()) {
        (Kind::Mesh, _) => -FAR,
        (_, Detail::Hull(hull)) => highest(&hull.corners),
        _ => up.abs().dot(form.half_extents),
    };
    // A face that is steeper than this is a wall.
    let (mut best, mut alignment) = (None, 0.1);
    for_each_face(piece, (point, range), facets, |face, facet| {
        if face.clearance.abs() <= range {
            crest = facet.map_or(crest, |facet| highest(&facet.corners).greater(crest));
            if face.normal.dot(up) > alignment {
                (best, alignment) = (Some(face), face.normal.dot(up));
            }
        }
    });
    (best.map(|face| Face { normal: frame.combine(face.normal), ..face }), crest + form.radius - point.dot(up))
}

/// False only if the point, which is on the piece, is further than `range` from all its edges.
pub(super) fn may_be_on_rim<D: Dim>(piece: &Collider<D>, point: Linear<D>, range: f32) -> bool {
    let inset = piece.solid.form.half_extents - piece.solid.placement.rotation.basis().resolve(point).abs();
    piece.kind != Kind::Box || (0..D::AXES).filter(|&axis| inset[axis] < range).count() > 1
}
