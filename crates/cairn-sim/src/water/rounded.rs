//! The wet parts of capsules, cylinders and rounded rectangles, in lanes.
//!
//! Each is about the origin, which lies `depth` below a plane with the unit `normal`.

use super::primitives::{Wet, wet_disc};
use crate::Dim;
use crate::lanes::{Lanes, Mask, unroll};
use crate::math::{Linear, Vector};
use std::f32::consts::PI;

/// Exact. Mirrored so that the normal has no negative part, the outline rises from its lowest point to its highest on
/// either side by an arc, an edge, an arc, an edge and an arc. With h the height and x the distance from the line
/// through the origin, the area is ∫ x dh over the wet part of both sides, and the moments are ∫ x h dh and ∫ ½ x² dh.
#[inline(always)]
pub(super) fn wet_rounded_rect<D: Dim, L: Lanes>(
    half_extents: Linear<D, L>,
    radius: L,
    normal: Linear<D, L>,
    depth: L,
) -> Wet<D, L> {
    let (zero, tilt) = (L::zero(), normal.abs());
    let whole = (radius * radius).times(PI);
    let slices = [wet_disc(radius, radius * tilt[0]).0, wet_disc(radius, radius * tilt[1]).0];
    let (mut area, mut along, mut across) = (zero, zero, zero);
    for side in 0..2 {
        let ([p, q], [a, b]) = ([tilt[side], tilt[1 - side]], [half_extents[side], half_extents[1 - side]]);
        // The x and h of the arcs' centres.
        let centers =
            [[p * b - q * a, -(p * a + q * b)], [q * a + p * b, p * a - q * b], [q * a - p * b, p * a + q * b]];
        // The arcs join into half a circle. These are the heights where they meet on it, and its disc's areas below them.
        let (joins, below) =
            ([-radius, -radius * q, radius * p, radius], [zero, whole - slices[1 - side], slices[side], whole]);
        let mut reached = -radius;
        let mut sideways = zero;
        let mut tops = [zero; 3];
        unroll!(for arc in [0, 1, 2] {
            tops[arc] = (depth - centers[arc][1]).within(joins[arc], joins[arc + 1]);
            reached = L::select(tops[arc].above(joins[arc]), tops[arc], reached);
        });
        let (disc_area, disc_moment) = wet_disc(radius, reached);
        unroll!(for arc in [0, 1, 2] {
            let ([x, h], rise) = (centers[arc], tops[arc] - joins[arc]);
            let (strip, bulge) = (x * rise, (disc_area.within(below[arc], below[arc + 1]) - below[arc]).times(0.5));
            area = area + (strip + bulge);
            along = along + (strip * (h + (tops[arc] + joins[arc]).times(0.5)) + bulge * h);
            sideways = sideways + x * (strip.times(0.5) + bulge);
        });
        let draft = reached + radius;
        along = along + disc_moment.times(0.5);
        sideways = sideways + (draft * draft * (radius + radius - reached)).times(1.0 / 6.0);
        unroll!(for edge in [0, 1] {
            let ([x, h], [next_x, next_h]) = (centers[edge], centers[edge + 1]);
            let start = h + joins[edge + 1];
            let rise = (depth - start).within(zero, next_h - h);
            let run = (next_x - x) * (rise * (next_h - h).inverse_or_zero());
            let mean = x + radius * [p, q][edge] + run.times(0.5);
            area = area + mean * rise;
            along = along + rise * (mean * (start + rise.times(0.5)) + (run * rise).times(1.0 / 12.0));
            sideways = sideways + rise * ((mean * mean).times(0.5) + (run * run).times(1.0 / 24.0));
        });
        across = sideways - across;
    }
    // That has left the second side's moment less the first's.
    let (x, y) = (tilt[0] * along - tilt[1] * across, tilt[1] * along + tilt[0] * across);
    Wet { volume: area, moment: Vector::leading([x * normal[0].sign(), y * normal[1].sign(), zero]) }
}

/// A solid about the Y axis: a cone's frustum, with or without the two balls that it touches.
pub(super) struct Spindle<L> {
    /// Of the bottom and the top.
    pub radii: [L; 2],
    pub half_height: L,
    pub has_balls: bool,
}

/// A stack of discs about the Y axis, with heights measured from `center`.
#[derive(Clone, Copy)]
struct Stack<L> {
    center: L,
    span: [L; 2],
    /// The heights between which the plane cuts the discs. On either side they are all wet or all dry.
    cut: [L; 2],
    /// The squared radius, as a polynomial in the height.
    profile: [L; 3],
}

impl<L: Lanes> Spindle<L> {
    /// Gauss's rule is exact for the whole discs, and good to about 0.1% of the solid for the cut ones.
    #[inline(always)]
    pub fn wet<D: Dim>(&self, normal: Linear<D, L>, depth: L) -> Wet<D, L> {
        let (zero, one, [bottom, top], half_height) = (L::zero(), L::one(), self.radii, self.half_height);
        let (x, z) = (normal[0], normal[D::AXES - 1]);
        let plane = Plane { rise: normal[1], lean: (x * x + z * z).sqrt(), depth };
        let mut stacks = [plane.frustum([-half_height, half_height], self.radii); 3];
        if self.has_balls {
            // The Y part of the cone's normal. It is ±1 if one ball holds the other.
            let rise = ((bottom - top) / (half_height + half_height + L::splat(1e-30))).within(-one, one);
            let across = ((one - rise) * (one + rise)).sqrt();
            let ends = [bottom * rise - half_height, top * rise + half_height];
            stacks = [
                plane.frustum([ends[0], ends[1].greater(ends[0])], [bottom * across, top * across]),
                plane.zone(-half_height, bottom, [-one, rise]),
                plane.zone(half_height, top, [rise, one]),
            ];
        }
        let inverse_lean = one / (plane.lean + L::splat(1e-12));
        let (mut volume, mut axial, mut uphill) = (zero, zero, zero);
        for stack in &stacks[..if self.has_balls { 3 } else { 1 }] {
            let sums = stack.wet(depth - plane.rise * stack.center, plane.rise, inverse_lean);
            (volume, axial, uphill) = (volume + sums[0], axial + (sums[1] + sums[0] * stack.center), uphill + sums[2]);
        }
        let uphill = uphill * inverse_lean;
        Wet { volume, moment: Vector::leading([x * uphill, axial, z * uphill]) }
    }
}

struct Plane<L> {
    /// The cosine and the sine of the angle between the Y axis and the normal.
    rise: L,
    lean: L,
    depth: L,
}

impl<L: Lanes> Plane<L> {
    /// The slice of a ball between two shares of its radius.
    #[inline(always)]
    fn zone(&self, center: L, radius: L, [low, high]: [L; 2]) -> Stack<L> {
        let (depth, span) = (self.depth - self.rise * center, [low * radius, high * radius]);
        // The plane meets the ball in a circle, which spans these heights.
        let middle = self.rise * depth;
        let spread = self.lean * ((radius - depth) * (radius + depth)).greater(L::zero()).sqrt();
        let cut = [(middle - spread).within(span[0], span[1]), (middle + spread).within(span[0], span[1])];
        Stack { center, span, cut, profile: [radius * radius, L::zero(), -L::one()] }
    }

    #[inline(always)]
    fn frustum(&self, [low, high]: [L; 2], [bottom, top]: [L; 2]) -> Stack<L> {
        let (length, ends) = (high - low, [self.depth - self.rise * low, self.depth - self.rise * high]);
        // A disc is cut if its lowest point is wet and its highest is dry.
        let wet = where_positive(ends[0] + self.lean * bottom, ends[1] + self.lean * top);
        let dry = where_positive(self.lean * bottom - ends[0], self.lean * top - ends[1]);
        let from = wet[0].greater(dry[0]);
        let cut = [from * length, wet[1].lesser(dry[1]).greater(from) * length];
        let taper = ((top - bottom) / length).zero_unless(length.above(L::splat(1e-12)));
        let profile = [bottom * bottom, (bottom + bottom) * taper, taper * taper];
        Stack { center: low, span: [L::zero(), length], cut, profile }
    }
}

/// The part of 0 to 1 over which a line from `start` to `end` is positive. If there is none, its ends are equal.
#[inline(always)]
fn where_positive<L: Lanes>(start: L, end: L) -> [L; 2] {
    let root = start.abs() / (start.abs() + end.abs() + L::splat(1e-30));
    [root.zero_unless(!start.positive()), L::select(end.positive(), L::one(), root)]
}

impl<L: Lanes> Stack<L> {
    #[inline(always)]
    fn squared_radius(&self, height: L) -> L {
        self.profile[0] + height * (self.profile[1] + height * self.profile[2])
    }

    /// The volume, its moment along the axis, and its moment across it, uphill. `depth` is that of the centre.
    #[inline(always)]
    fn wet(&self, depth: L, rise: L, inverse_lean: L) -> [L; 3] {
        const NODES: [f32; 4] = [-0.861_136_3, -0.339_981, 0.339_981, 0.861_136_3];
        const WEIGHTS: [f32; 4] = [0.347_854_85, 0.652_145_15, 0.652_145_15, 0.347_854_85];
        let [mut volume, mut axial, mut uphill] = [L::zero(); 3];
        unroll!(for end in [0, 1] {
            let [from, to] = [[self.span[0], self.cut[0]], [self.cut[1], self.span[1]]][end];
            let (middle, length) = ((from + to).times(0.5), to - from);
            let (scale, spread) =
                (length.times(PI).zero_unless(depth.above(rise * middle)), (length * length).times(1.0 / 12.0));
            let part = scale * (self.squared_radius(middle) + self.profile[2] * spread);
            let slope = self.profile[1] + self.profile[2] * (middle + middle);
            (volume, axial) = (volume + part, axial + (part * middle + scale * slope * spread));
        });
        let (middle, half) = ((self.cut[0] + self.cut[1]).times(0.5), (self.cut[1] - self.cut[0]).times(0.5));
        if half.positive().any() {
            for node in 0..4 {
                let (height, thickness) = (middle + half.times(NODES[node]), half.times(WEIGHTS[node]));
                let radius = self.squared_radius(height).greater(L::zero()).sqrt();
                let (area, moment) = wet_disc(radius, (depth - rise * height) * inverse_lean);
                let slice = area * thickness;
                (volume, axial, uphill) = (volume + slice, axial + slice * height, uphill + moment * thickness);
            }
        }
        [volume, axial, uphill]
    }
}
