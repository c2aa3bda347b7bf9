//! Keeps shapes from catching on the inner edges of a mesh or chain.
//!
//! A facet is tested alone, so it may report a normal at an edge where the real surface has none: one that
//! leans toward a direction in which the neighbouring facet carries on. Such a facet pushes along its own
//! normal instead, and only on the corners of the other shape that are over it.

use super::clip::Rules;
use super::convex::{Convex, furthest};
use super::{Axis, Buffers};
use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Linear, Vector};
use crate::tuning::MARGIN;

/// The sine of the lean that rounding can explain.
const LEAN: f32 = 1e-3;
/// The cosine of the angle within which a shape lies flat on a facet.
const FLUSH: f32 = 0.9995;

/// Points into a triangle from one of its edges, or into a segment from one of its ends. As long as that edge.
#[inline(always)]
pub(crate) fn edge_inward<D: Dim, L: Lanes>(
    corners: &[Linear<D, L>],
    edge: usize,
    normal: Linear<D, L>,
) -> Linear<D, L> {
    let along = corners[(edge + 1) % D::AXES] - corners[edge];
    if D::AXES == 2 { along } else { normal.cross(along) }
}

/// Whether `point` is more than `by` inside that edge.
#[inline(always)]
pub(super) fn clear_of_edge<D: Dim, L: Lanes>(
    corners: &[Linear<D, L>],
    edge: usize,
    normal: Linear<D, L>,
    point: Linear<D, L>,
    by: L,
) -> L::Mask {
    let inward = edge_inward::<D, L>(corners, edge, normal);
    (point - corners[edge]).dot(inward).above(by * inward.abs().sum())
}

/// Also says where the second shape is on the side that collides.
#[inline(always)]
pub(super) fn correct<D: Dim, L: Lanes>(
    [facet, other]: [&Convex<D, L>; 2],
    axis: &mut Axis<D, L>,
    overhang: L,
    buffers: &Buffers<D, L>,
) -> (Rules<L>, L::Mask) {
    let (corners, face_normal) = (&buffers.corners[0], facet.facet_normal());
    let on_facet = if D::AXES == 2 { furthest::<D, L>(corners, axis.normal) } else { axis.witnesses[0] };
    let tolerance = (other.reach + other.radius).times(1e-3);
    let (mut rules, mut blocked) = (Rules::<L>::plain(buffers.unit), L::mask(false));
    for edge in 0..D::AXES {
        let wing = facet.facet_quads(|facet| &facet.wings[edge]);
        let at_edge = !clear_of_edge::<D, L>(corners, edge, face_normal, on_facet, tolerance);
        blocked = blocked | (at_edge & axis.normal.dot(facet.direction(wing)).above(L::splat(LEAN)));
        // Past a concave fold the facet's plane runs inside the solid. Reaching that far lets it meet
        // a shape that slides toward the fold before the shape has sunk in.
        rules.overhang[edge] = wing[3].lesser(overhang);
    }
    let alignment = axis.normal.dot(face_normal);
    // A plank that leans on an open edge touches it from the front, though its centre is behind.
    let touch_depth = other.radius - L::splat(MARGIN * buffers.unit);
    let leans = !blocked & alignment.positive() & axis.separation.above(touch_depth);
    let square = blocked | alignment.above(L::splat(0.999_999));
    for overhang in &mut rules.overhang {
        *overhang = overhang.zero_unless(square);
    }
    rules.corners_only = blocked & alignment.below(L::splat(FLUSH));
    axis.normal = Vector::select(blocked, face_normal, axis.normal);
    axis.witnessed = axis.witnessed & !blocked;
    if D::AXES == 3 {
        axis.witnesses[1] =
            Vector::select(blocked, other.support(&buffers.corners[1], -face_normal), axis.witnesses[1]);
    }
    (rules, leans | (other.center - corners[0]).dot(face_normal).above(-tolerance))
}
