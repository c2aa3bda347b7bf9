//! Any 2D pair with a polygon, box or chain edge: the best of their edge normals.

use super::clip::{FACE_PREFERENCE, Face};
use super::convex::{Convex, furthest};
use super::{Axis, Buffers};
use crate::Dim;
use crate::lanes::{Lanes, Lists, Mask};
use crate::math::{Linear, Vector, closest_between};
use crate::storage::Kind;
use crate::tuning::FAR;

/// Counter-clockwise. A capsule is an outline of two corners, and a ball has one corner and no edge.
#[inline(always)]
fn outline<D: Dim, L: Lanes>(shape: &Convex<D, L>, corners: &mut Vec<Linear<D, L>>, normals: &mut Vec<Linear<D, L>>) {
    corners.clear();
    normals.clear();
    let (center, x, y) = (shape.center, shape.basis[0], shape.basis[1]);
    match shape.kind {
        Kind::Ball => corners.push(center),
        Kind::Capsule => {
            corners.extend_from_slice(&shape.segment());
            normals.extend_from_slice(&[x, -x]);
        }
        Kind::Box => {
            let (right, up) = (x * shape.half_extents[0], y * shape.half_extents[1]);
            corners.extend_from_slice(&[
                center + right - up,
                center + right + up,
                center - right + up,
                center - right - up,
            ]);
            normals.extend_from_slice(&[x, y, -x, -y]);
        }
        Kind::Hull => {
            let lists = Lists::new::<L>(|lane| &shape.hull(lane).corners);
            for i in 0..lists.longest() {
                let quad = lists.get::<L>(i);
                corners.push(shape.point(quad));
                normals.push(x * quad[2] + y * quad[3]);
            }
        }
        Kind::Mesh => {
            shape.add_facet_corners(corners);
            normals.push(shape.facet_normal());
        }
        Kind::Tapered | Kind::Cylinder => unreachable!("only 3D has them"),
    }
}

/// The edge normal along which `others` lie furthest out, and how far.
#[inline(always)]
fn best_edge<D: Dim, L: Lanes>(
    corners: &[Linear<D, L>],
    normals: &[Linear<D, L>],
    others: &[Linear<D, L>],
) -> (Linear<D, L>, L) {
    let (mut best, mut separation) = (Vector::zero(), L::splat(-FAR));
    for (&corner, &normal) in corners.iter().zip(normals) {
        let mut nearest = L::splat(FAR);
        for other in others {
            nearest = other.dot(normal).lesser(nearest);
        }
        let gap = nearest - corner.dot(normal);
        best = Vector::select(gap.above(separation), normal, best);
        separation = gap.greater(separation);
    }
    (best, separation)
}

/// The edge that looks most along `outward`.
#[inline(always)]
pub(super) fn edge_toward<D: Dim, L: Lanes>(
    outward: Linear<D, L>,
    corners: &[Linear<D, L>],
    normals: &[Linear<D, L>],
    face: &mut Face<D, L>,
) {
    let (mut ends, mut normal, mut best) = ([corners[0]; 2], Vector::zero(), L::splat(-FAR));
    for (i, &candidate) in normals.iter().enumerate() {
        let (alignment, next) = (candidate.dot(outward), *corners.get(i + 1).unwrap_or(&corners[0]));
        let better = alignment.above(best);
        ends = [Vector::select(better, corners[i], ends[0]), Vector::select(better, next, ends[1])];
        (normal, best) = (Vector::select(better, candidate, normal), alignment.greater(best));
    }
    face.set(&ends, normal);
}

#[inline(always)]
pub(super) fn separate<D: Dim, L: Lanes>(shapes: [&Convex<D, L>; 2], buffers: &mut Buffers<D, L>) -> Axis<D, L> {
    let Buffers { corners, normals, faces, unit, .. } = buffers;
    for side in 0..2 {
        outline(shapes[side], &mut corners[side], &mut normals[side]);
    }
    let (of_a, along_a) = best_edge::<D, L>(&corners[0], &normals[0], &corners[1]);
    let (of_b, along_b) = best_edge::<D, L>(&corners[1], &normals[1], &corners[0]);
    let normal = Vector::select(along_b.above(along_a + L::splat(FACE_PREFERENCE * *unit)), -of_b, of_a);
    let separation = along_a.greater(along_b);
    let mut axis = Axis { normal, separation, witnesses: [corners[0][0], corners[1][0]], witnessed: L::mask(false) };
    let radii = shapes[0].radius + shapes[1].radius;
    let rounded = radii.positive() | L::mask(shapes[1].kind <= Kind::Capsule);
    if rounded.any() {
        // A rounded corner can face a corner, along an axis that is no edge's normal.
        edge_toward(normal, &corners[0], &normals[0], &mut faces[0]);
        edge_toward(-normal, &corners[1], &normals[1], &mut faces[1]);
        let [a, b] = &*faces;
        let [on_a, on_b] = closest_between([a.corners[0], a.corners[1]], [b.corners[0], b.corners[1]]);
        let direct = (on_b - on_a).direction_or(normal);
        let distance = (furthest::<D, L>(&corners[1], -direct) - furthest::<D, L>(&corners[0], direct)).dot(direct);
        let better = rounded & distance.above(separation + radii.times(1e-6));
        axis.normal = Vector::select(better, direct, normal);
        axis.separation = L::select(rounded, distance.greater(separation), separation);
        axis.witnesses = [on_a, on_b];
        axis.witnessed = better;
        if shapes[1].kind == Kind::Ball {
            axis.witnesses[0] = on_b - axis.normal * axis.separation;
            axis.witnessed = L::mask(true);
        } else if shapes[1].kind > Kind::Capsule {
            // Corners that are barely past each other keep an edge's normal, yet their edges do not overlap.
            axis.witnessed = better | (rounded & separation.positive() & direct.dot(normal).above(L::splat(0.999)));
        }
    }
    axis
}
