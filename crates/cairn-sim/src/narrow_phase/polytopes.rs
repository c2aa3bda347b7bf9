//! Any 3D pair but those of balls and capsules, or of two boxes.

use super::clip::Face;
use super::convex::Convex;
use super::gjk::Search;
use super::{Axis, Buffers, Hint, facet, smooth};
use crate::Dim;
use crate::lanes::{Lanes, Lists, Mask, gather_quads};
use crate::math::{Linear, Vector, closest_between};
use crate::storage::Kind;
use crate::tuning::FAR;

#[inline(always)]
pub(super) fn separate<D: Dim, L: Lanes>(
    shapes: [&Convex<D, L>; 2],
    hint: &Hint<D, L>,
    far_enough: L,
    buffers: &mut Buffers<D, L>,
) -> Axis<D, L> {
    for (shape, corners) in shapes.into_iter().zip(&mut buffers.corners) {
        corners.clear();
        if shape.kind == Kind::Hull {
            let lists = Lists::new::<L>(|lane| &shape.hull(lane).corners);
            for i in 0..lists.longest() {
                corners.push(shape.point(lists.get(i)));
            }
        } else if shape.kind == Kind::Mesh {
            shape.add_facet_corners(corners);
        }
    }
    let [a, b] = shapes;
    let clearance = a.reach.lesser(b.reach + b.radius).times(0.02);
    let search = Search { shapes, corners: &buffers.corners, clearance, far_enough };
    let start = hint.normal.direction_or((b.center - a.center).direction_or(Vector::unit(1)));
    let (witnesses, witnessed) = ([a.center, b.center], L::mask(true));
    let mut axis = Axis::<D, L> { normal: start, separation: L::zero(), witnesses, witnessed };
    let (mut active, mut trusted) = (L::mask(true), hint.in_contact.positive());
    if a.kind == Kind::Mesh {
        // Most shapes are over a triangle's face, where their lowest point settles it.
        axis.normal = a.facet_normal();
        let lowest = b.support(&buffers.corners[1], -axis.normal);
        axis.separation = (lowest - buffers.corners[0][0]).dot(axis.normal);
        axis.witnesses = [lowest - axis.normal * axis.separation, lowest];
        let mut over = L::mask(true);
        for edge in 0..3 {
            over = over & facet::clear_of_edge::<D, L>(&buffers.corners[0], edge, axis.normal, lowest, L::zero());
        }
        (active, trusted) = (!over, L::mask(false));
    }
    if active.any()
        && let Some(witnesses) = closest_in_closed_form(shapes, &buffers.corners[0])
    {
        // They are the closest points if the plane between them keeps the cores as far apart as they are.
        let apart = witnesses[1] - witnesses[0];
        let normal = apart.direction_or(axis.normal);
        let [on_a, on_b] = search.supports(normal);
        let (separation, tolerance) = ((on_b - on_a).dot(normal), clearance.times(1e-2));
        let solved = active & separation.above(clearance) & (apart.dot(normal) - separation).below(tolerance);
        axis.normal = Vector::select(solved, normal, axis.normal);
        axis.separation = L::select(solved, separation, axis.separation);
        for side in 0..2 {
            axis.witnesses[side] = Vector::select(solved, witnesses[side], axis.witnesses[side]);
        }
        active = active & !solved;
    }
    // The second round is for cores that overlap, with no good guess of the normal.
    // It is also for an edge that grazes a facet's corner. Any of a fan of normals fits there, but most are hidden by
    // the rest of the mesh, and that of a face is not.
    let mut may_graze = a.kind == Kind::Mesh && b.kind >= Kind::Hull;
    while active.any() {
        let mut doubtful = !search.run(&mut axis, active, trusted);
        if std::mem::take(&mut may_graze) {
            doubtful = doubtful | axis.normal.dot(a.facet_normal()).below(L::splat(0.9));
        }
        active = active & doubtful & axis.separation.below(clearance.times(0.1));
        if active.any() {
            axis.normal = Vector::select(active, best_face_normal(&search, &axis), axis.normal);
            trusted = L::mask(true);
        }
    }
    if a.kind.is_smooth() || b.kind.is_smooth() {
        axis = smooth::polish([*a, *b], &buffers.corners, clearance, axis, &mut buffers.faces[0]);
    }
    axis
}

/// The closest points of a ball and a box, or of a round shape and a triangle's rim, if their cores are apart.
#[inline(always)]
fn closest_in_closed_form<D: Dim, L: Lanes>(
    [a, b]: [&Convex<D, L>; 2],
    corners: &[Linear<D, L>],
) -> Option<[Linear<D, L>; 2]> {
    match (a.kind, b.kind) {
        (Kind::Box, Kind::Ball) => {
            let local = a.basis.resolve(b.center - a.center).greater(-a.half_extents).lesser(a.half_extents);
            Some([a.center + a.basis.combine(local), b.center])
        }
        (Kind::Mesh, Kind::Ball | Kind::Capsule) => {
            let (mut best, mut least) = ([a.center, b.center], L::splat(FAR));
            for edge in 0..3 {
                let points = closest_between([corners[edge], corners[(edge + 1) % 3]], b.segment());
                let distance = (points[1] - points[0]).length_squared();
                for side in 0..2 {
                    best[side] = Vector::select(distance.below(least), points[side], best[side]);
                }
                least = distance.lesser(least);
            }
            Some(best)
        }
        _ => None,
    }
}

/// The face normal of either shape along which they overlap least, unless `axis` is clearly better.
#[inline(always)]
fn best_face_normal<D: Dim, L: Lanes>(search: &Search<D, L>, axis: &Axis<D, L>) -> Linear<D, L> {
    // Each face costs a look at every corner. A sample of a large hull's is enough for the search to start from.
    const MAX_FACES: usize = 64;
    let (mut best, mut separation) = (axis.normal, axis.separation - search.clearance.times(0.02));
    for (side, shape) in search.shapes.into_iter().enumerate() {
        let planes = Lists::new::<L>(|lane| if shape.kind == Kind::Hull { &shape.hull(lane).planes } else { &[] });
        let count = match shape.kind {
            Kind::Ball | Kind::Capsule => 0,
            Kind::Tapered | Kind::Cylinder => 3,
            Kind::Hull => planes.longest().min(MAX_FACES),
            Kind::Box => 6,
            Kind::Mesh => 1,
        };
        for face in 0..count {
            let outward = match shape.kind {
                Kind::Hull => shape.direction(gather_quads(|lane| {
                    let planes = &shape.hull(lane).planes;
                    &planes[(face * planes.len().div_ceil(MAX_FACES)).min(planes.len() - 1)]
                })),
                Kind::Mesh => shape.facet_normal(),
                Kind::Tapered | Kind::Cylinder if face == 0 => {
                    smooth::radial(shape, search.shapes[1 - side].center - shape.center)
                }
                Kind::Tapered | Kind::Cylinder => shape.basis[1] * L::splat(if face == 1 { 1.0 } else { -1.0 }),
                _ if face < 3 => shape.basis[face],
                _ => -shape.basis[face - 3],
            };
            let normal = if side == 0 { outward } else { -outward };
            let [on_a, on_b] = search.supports(normal);
            let gap = (on_b - on_a).dot(normal);
            (best, separation) = (Vector::select(gap.above(separation), normal, best), gap.greater(separation));
        }
    }
    best
}

/// The face of one of the shapes that looks most along `outward`, among those that hold `witness`.
#[inline(always)]
pub(super) fn face_toward<D: Dim, L: Lanes>(
    shapes: [&Convex<D, L>; 2],
    side: usize,
    outward: Linear<D, L>,
    witness: Linear<D, L>,
    face: &mut Face<D, L>,
) {
    let shape = shapes[side];
    match shape.kind {
        Kind::Ball | Kind::Capsule => face.set(&shape.segment(), Vector::zero()),
        Kind::Tapered | Kind::Cylinder => smooth::face_toward([*shapes[0], *shapes[1]], side, outward, face),
        Kind::Box => box_face(shape, outward, face),
        Kind::Hull => hull_face(shape, outward, witness, face),
        Kind::Mesh => {
            face.corners.clear();
            shape.add_facet_corners(&mut face.corners);
            (face.normal, face.count) = (shape.facet_normal(), L::splat(3.0));
        }
    }
}

#[inline(always)]
fn box_face<D: Dim, L: Lanes>(shape: &Convex<D, L>, outward: Linear<D, L>, face: &mut Face<D, L>) {
    let along = shape.basis.resolve(outward);
    let mut halves = [shape.center; 3];
    for axis in 0..3 {
        halves[axis] = shape.basis[axis] * shape.half_extents[axis];
    }
    let (mut normal, mut frame, mut best) = (shape.basis[0], halves, along[0]);
    for axis in 1..3 {
        let better = along[axis].abs().above(best.abs());
        (normal, best) = (Vector::select(better, shape.basis[axis], normal), L::select(better, along[axis], best));
        for i in 0..3 {
            frame[i] = Vector::select(better, halves[(axis + i) % 3], frame[i]);
        }
    }
    let (middle, u, v) = (shape.center + frame[0] * best.sign(), frame[1], frame[2] * best.sign());
    face.set(&[middle + u + v, middle - u + v, middle - u - v, middle + u - v], normal * best.sign());
}

#[inline(always)]
fn hull_face<D: Dim, L: Lanes>(
    shape: &Convex<D, L>,
    outward: Linear<D, L>,
    witness: Linear<D, L>,
    face: &mut Face<D, L>,
) {
    // A face loses as much for lying a twentieth of the reach from the witness as for a right angle.
    let penalty = L::splat(20.0) / shape.reach;
    let target = shape.basis.resolve(outward + (witness - shape.center) * penalty);
    let planes = Lists::new::<L>(|lane| &shape.hull(lane).planes);
    let (mut index, mut best) = (L::zero(), L::splat(-FAR));
    for i in 0..planes.longest() {
        let plane = planes.get::<L>(i);
        let score = target.dot(Vector::leading(plane)) - plane[3] * penalty;
        (index, best) = (L::select(score.above(best), L::splat(i as i32 as f32), index), score.greater(best));
    }
    let index = index.to_array().map(|index| index as i32 as usize);
    let corners = Lists::new::<L>(|lane| {
        let (hull, index) = (shape.hull(lane), index[lane]);
        &hull.face_corners[hull.faces[index][0] as usize..][..hull.faces[index][1] as usize]
    });
    face.corners.clear();
    for i in 0..corners.longest() {
        face.corners.push(shape.point(corners.get(i)));
    }
    face.normal = shape.direction(gather_quads(|lane| &shape.hull(lane).planes[index[lane]]));
    face.count = corners.lengths();
}
