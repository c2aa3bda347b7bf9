//! Cylinders and tapered capsules, which are curved but are no polytope with a radius.
//!
//! GJK closes in on a curved core without ever arriving, and its last error would steer a rolling shape.
//! So its normal is replaced by an exact one where that is as good, and contact points come from the normal alone.

use super::clip::Face;
use super::convex::Convex;
use super::gjk::Search;
use super::manifold::Candidates;
use super::{Axis, polytopes};
use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Linear, Vector, closest_between, closest_on};
use crate::storage::Kind;
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// The sine of the tilt below which a cap lies level, so that rounding does not move its points.
const LEVEL: f32 = 2e-4;
/// The tangent of half the angle from a regular octagon's first corner to each of the next three.
const OCTAGON: [f32; 3] = [SQRT_2 - 1.0, 1.0, SQRT_2 + 1.0];

/// The unit vector square to the shape's axis that is most like `direction`.
#[inline(always)]
pub(super) fn radial<D: Dim, L: Lanes>(shape: &Convex<D, L>, direction: Linear<D, L>) -> Linear<D, L> {
    let (x, z) = (shape.basis[0].dot(direction), shape.basis[2].dot(direction));
    (shape.basis[0] * x + shape.basis[2] * z).direction_or(shape.basis[0])
}

/// The centres of a tapered capsule's bottom and top, and the radius of its core at each.
#[inline(always)]
fn balls<D: Dim, L: Lanes>(shape: &Convex<D, L>) -> ([Linear<D, L>; 2], [L; 2]) {
    let (half, taper) = (shape.basis[1] * (shape.half_extents[1] - shape.half_extents[0]), shape.taper());
    ([shape.center - half, shape.center + half], [(-taper).greater(L::zero()), taper.greater(L::zero())])
}

/// The furthest point of each end toward `outward`.
#[inline(always)]
fn flank<D: Dim, L: Lanes>(shape: &Convex<D, L>, outward: Linear<D, L>) -> [Linear<D, L>; 2] {
    if shape.kind == Kind::Cylinder {
        let ([bottom, top], aside) = (shape.segment(), radial(shape, outward) * shape.half_extents[0]);
        return [bottom + aside, top + aside];
    }
    let ((centers, radii), outward) = (balls(shape), outward.direction_or(shape.basis[1]));
    [centers[0] + outward * radii[0], centers[1] + outward * radii[1]]
}

/// Out of line, so that it adds no code to the loops of other pairs.
#[inline(never)]
pub(super) fn support<D: Dim, L: Lanes>(shape: Convex<D, L>, direction: Linear<D, L>) -> Linear<D, L> {
    L::enter(
        #[inline(always)]
        || {
            let [bottom, top] = flank(&shape, direction);
            Vector::select((top - bottom).dot(direction).positive(), top, bottom)
        },
    )
}

/// The outward normal where the surface is nearest to `point`.
#[inline(always)]
fn normal_near<D: Dim, L: Lanes>(shape: &Convex<D, L>, point: Linear<D, L>) -> Linear<D, L> {
    let (offset, up) = (point - shape.center, shape.basis[1]);
    let aside = radial(shape, offset);
    if shape.kind == Kind::Cylinder {
        let cap = up * offset.dot(up).sign();
        let (beside, above) = (offset.dot(aside) - shape.half_extents[0], offset.dot(cap) - shape.half_extents[1]);
        let outside = aside * beside.greater(L::zero()) + cap * above.greater(L::zero());
        return outside.direction_or(Vector::select(above.above(beside), cap, aside));
    }
    // The cone touches both balls, so its normal leans toward the smaller by their difference over their distance.
    let ([bottom, top], _) = balls(shape);
    let rise = (-shape.taper() / (top - bottom).length().greater(L::splat(1e-12))).within(-L::one(), L::one());
    let cone = aside * (L::one() - rise * rise).sqrt() + up * rise;
    let (from_bottom, from_top) = ((point - bottom).direction_or(cone), (point - top).direction_or(cone));
    let upper = Vector::select(from_top.dot(up).above(rise), from_top, cone);
    Vector::select(from_bottom.dot(up).below(rise), from_bottom, upper)
}

#[inline(always)]
fn shows_cap<D: Dim, L: Lanes>(shape: &Convex<D, L>, outward: Linear<D, L>) -> L::Mask {
    L::mask(shape.kind == Kind::Cylinder) & shape.basis[1].dot(outward).abs().above(L::splat(FRAC_1_SQRT_2))
}

/// Makes GJK's result exact where it can, for a pair with at least one smooth shape.
#[inline(never)]
pub(super) fn polish<D: Dim, L: Lanes>(
    shapes: [Convex<D, L>; 2],
    corners: &[Vec<Linear<D, L>>; 2],
    clearance: L,
    mut axis: Axis<D, L>,
    face: &mut Face<D, L>,
) -> Axis<D, L> {
    L::enter(
        #[inline(always)]
        || {
            let [a, b] = &shapes;
            let search = Search { shapes: [a, b], corners, clearance, far_enough: clearance };
            // The surest come last: of a curved surface, between two axes, of a flat face.
            let mut normals = [axis.normal; 5];
            for (side, shape) in search.shapes.into_iter().enumerate() {
                let sign = L::splat(if side == 0 { 1.0 } else { -1.0 });
                if shape.kind.is_smooth() {
                    normals[side] = normal_near(shape, axis.witnesses[1 - side]) * sign;
                }
                normals[4 - side] = if shape.kind == Kind::Cylinder {
                    shape.basis[1] * shape.basis[1].dot(axis.normal).sign()
                } else if shape.kind > Kind::Cylinder {
                    polytopes::face_toward(search.shapes, side, axis.normal * sign, axis.witnesses[side], face);
                    face.normal * sign
                } else {
                    Vector::zero()
                };
            }
            let [on_a, on_b] = closest_between(a.segment(), b.segment());
            normals[2] = (on_b - on_a).direction_or(Vector::zero());
            let offered = [a.kind.is_smooth(), b.kind.is_smooth(), a.kind.is_smooth(), true, true];
            let tolerance = clearance.times(5e-4);
            let mut best = axis.separation - tolerance;
            for i in (0..5).filter(|&i| offered[i]) {
                let [on_a, on_b] = search.supports(normals[i]);
                let separation = (on_b - on_a).dot(normals[i]);
                let as_good = separation.above(best) & normals[i].length_squared().positive();
                axis.normal = Vector::select(as_good, normals[i], axis.normal);
                axis.separation = L::select(as_good, separation, axis.separation);
                best = (axis.separation - tolerance).greater(best);
            }

            if b.kind.is_smooth() {
                let (found, rim) = (axis.witnesses[1], support(*b, -axis.normal));
                let on_cap = Vector::select((found - rim).length().below(b.half_extents[0].times(0.05)), rim, found);
                let on_flank = closest_on(flank(b, -axis.normal), axis.witnesses[0]);
                axis.witnesses[1] = Vector::select(shows_cap(b, axis.normal), on_cap, on_flank);
            }
            axis
        },
    )
}

/// A cylinder's cap as an octagon, or else the line along the flank that looks toward `outward`.
#[inline(never)]
pub(super) fn face_toward<D: Dim, L: Lanes>(
    shapes: [Convex<D, L>; 2],
    side: usize,
    outward: Linear<D, L>,
    face: &mut Face<D, L>,
) {
    L::enter(
        #[inline(always)]
        || {
            let (shape, other) = (&shapes[side], &shapes[1 - side]);
            let [start, end] = flank(shape, outward);
            if side == 0 {
                // The first face bounds the second, for which it needs a plane and a width, however slight.
                let across: Linear<D, L> = outward.cross::<_, D::Axes>(end - start).direction_or(Vector::zero());
                let normal: Linear<D, L> = (end - start).cross::<_, D::Axes>(across).direction_or(Vector::zero());
                let half = across * (shape.reach + other.reach + other.radius).times(1e-5);
                face.set(&[start - half, end - half, end + half, start + half], normal);
            } else {
                face.set(&[start, end], Vector::zero());
            }
            if shape.kind == Kind::Cylinder {
                let (cap, (corners, normal)) = (shows_cap(shape, outward), octagon(shape, other, outward));
                face.corners.resize(corners.len(), face.corners[0]);
                for (corner, of_cap) in face.corners.iter_mut().zip(corners) {
                    *corner = Vector::select(cap, of_cap, *corner);
                }
                face.normal = Vector::select(cap, normal, face.normal);
                face.count = L::select(cap, L::splat(corners.len() as f32), face.count);
            }
        },
    );
}

/// Points of a cap's rim, from its lowest on, and the cap's normal.
///
/// A small shape near the rim could fall between a regular octagon and the circle. So for such a shape
/// the corners crowd toward it, as closely as its size asks.
#[inline(always)]
fn octagon<D: Dim, L: Lanes>(
    shape: &Convex<D, L>,
    other: &Convex<D, L>,
    outward: Linear<D, L>,
) -> ([Linear<D, L>; 8], Linear<D, L>) {
    let (normal, radius) = (shape.basis[1] * shape.basis[1].dot(outward).sign(), shape.half_extents[0]);
    let spread = ((other.reach + other.radius).times(1.5) / radius).lesser(L::one());
    let spread = if other.kind == Kind::Mesh { L::one() } else { spread };
    let lowest = outward + shape.basis[0] * L::splat(LEVEL);
    let first = radial(shape, Vector::select(spread.below(L::one()), other.center - shape.center, lowest)) * radius;
    let (middle, left): (_, Linear<D, L>) = (shape.center + normal * shape.half_extents[1], normal.cross(first));
    let mut corners = [middle + first; 8];
    corners[4] = middle - first;
    for i in 0..3 {
        let tangent = spread.times(OCTAGON[i]);
        let scale = L::one() / (L::one() + tangent * tangent);
        let (ahead, aside) = (first * ((L::one() - tangent * tangent) * scale), left * (tangent * scale).times(2.0));
        (corners[1 + i], corners[7 - i]) = (middle + ahead + aside, middle + ahead - aside);
    }
    (corners, normal)
}

/// Flanks that lie side by side touch where their overlap ends, though as lines they need not cross.
#[inline(never)]
pub(super) fn add_ends<D: Dim, L: Lanes>(shapes: [Convex<D, L>; 2], candidates: &mut Candidates<D, L>) {
    L::enter(
        #[inline(always)]
        || {
            let ([a, b], normal) = (&shapes, candidates.normal);
            let (of_a, of_b) = (flank(a, normal), if b.kind.is_smooth() { flank(b, -normal) } else { b.segment() });
            let width = (a.half_extents[0] + a.radius).lesser(b.half_extents[0] + b.radius).times(0.02);
            for end in of_b {
                let on_a = closest_on(of_a, end);
                let on_b = closest_on(of_b, on_a);
                let aligned = candidates.tangents.resolve(on_b - on_a).length().below(width);
                candidates.add_point(on_b, (on_b - on_a).dot(normal), aligned);
            }
        },
    );
}
