//! Searches the tree nearest first, along a path or around a box, and skips all that a find has put out of reach.
//!
//! Distances to boxes are rounded down, so no item at or within the limit is ever skipped.

use super::node::{Boxes, FANOUT};
use super::walk::MAX_HEIGHT;
use super::{NONE, Tree};
use crate::lanes::{Lanes, Mask, dispatch, prefetch, set_bits};
use crate::{Dim, Simd};
use glam::{DVec3, Vec3};

/// More than the relative error of the few `f32` operations between a box and its distance.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// Tells items from nodes on the stack.
const ITEM: u32 = 1 << 31;

/// A way to measure how far off boxes are.
pub(crate) trait Gauge {
    /// For the boxes from `first_lane` on: the distance, and whether that is within `limit`.
    fn measure<D: Dim, L: Lanes>(&self, boxes: &Boxes, first_lane: usize, limit: L) -> (L, L::Mask);
}

/// Measures straight from a box, which may be a point and may be rounded.
pub(crate) struct Around {
    radius: f32,
    low: Vec3,
    high: Vec3,
}

impl Around {
    #[inline]
    pub fn new(center: DVec3, half_extents: DVec3) -> Self {
        // The constant keeps a path that runs exactly along a box's side inside the box.
        let half_extents = half_extents + (center.abs() + half_extents) * f64::from(f32::EPSILON) + 1e-12;
        Self { radius: 0.0, low: (center - half_extents).as_vec3(), high: (center + half_extents).as_vec3() }
    }

    #[inline]
    pub fn rounded(self, radius: f64) -> Self {
        Self { radius: radius as f32 * (1.0 + ROUNDING), ..self }
    }
}

impl Gauge for Around {
    #[inline(always)]
    fn measure<D: Dim, L: Lanes>(&self, boxes: &Boxes, first_lane: usize, limit: L) -> (L, L::Mask) {
        let mut squared = L::zero();
        for axis in 0..D::AXES {
            let above = boxes.side::<L>(axis, 0, first_lane) - L::splat(self.high[axis]);
            let below = L::splat(self.low[axis]) - boxes.side::<L>(axis, 1, first_lane);
            let gap = above.greater(below).greater(L::zero());
            squared = squared + gap * gap;
        }
        let distance = (squared.sqrt().times(1.0 - ROUNDING) - L::splat(self.radius)).greater(L::zero());
        (distance, distance.at_most(limit))
    }
}

/// Measures along the path of a box, which may be a point.
pub(crate) struct Along {
    /// By axis: the side of a box that the path meets first.
    first_side: [usize; 3],
    /// By axis, for entering and for leaving: the moving box's side that does so, and the path per unit of the axis.
    sides: [[f32; 2]; 3],
    slopes: [[f32; 2]; 3],
}

impl Along {
    /// `direction` is a unit vector.
    #[inline]
    pub fn new(center: DVec3, half_extents: DVec3, direction: DVec3) -> Self {
        let Around { low, high, .. } = Around::new(center, half_extents);
        let mut along = Self { first_side: [0; 3], sides: [[0.0; 2]; 3], slopes: [[0.0; 2]; 3] };
        for axis in 0..3 {
            // Finite, or a side at distance 0 would give NaN.
            let slope = (1.0 / direction[axis] as f32).within(-1e30, 1e30);
            along.first_side[axis] = usize::from(slope < 0.0);
            along.sides[axis] = if slope < 0.0 { [low[axis], high[axis]] } else { [high[axis], low[axis]] };
            along.slopes[axis] = [slope * (1.0 - ROUNDING), slope * (1.0 + ROUNDING)];
        }
        along
    }
}

impl Gauge for Along {
    #[inline(always)]
    fn measure<D: Dim, L: Lanes>(&self, boxes: &Boxes, first_lane: usize, limit: L) -> (L, L::Mask) {
        let (mut enter, mut leave) = (L::zero(), limit);
        for axis in 0..D::AXES {
            let (side, sides, slopes) = (self.first_side[axis] & 1, self.sides[axis], self.slopes[axis]);
            enter = (boxes.side::<L>(axis, side, first_lane) - L::splat(sides[0])).times(slopes[0]).greater(enter);
            leave = (boxes.side::<L>(axis, side ^ 1, first_lane) - L::splat(sides[1])).times(slopes[1]).lesser(leave);
        }
        (enter, enter.at_most(leave))
    }
}

impl Tree {
    /// Calls `visit` with each item whose box is within `limit`, roughly the nearest first. It returns the limit
    /// from then on, and a negative one ends the search.
    ///
    /// `records` is what `visit` will read, by item. Their first `N` bytes are fetched while they wait their turn.
    #[inline]
    pub fn search<D: Dim, T, const N: usize>(
        &self,
        simd: Simd,
        gauge: &impl Gauge,
        limit: f32,
        records: &[T],
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        let fetch = |item: u32| prefetch(records.as_ptr().wrapping_add(item as usize).cast::<[u8; N]>());
        if self.root != NONE {
            dispatch!(simd, L => L::enter(#[inline(always)] || self.search_in::<D, L>(gauge, limit, fetch, visit)));
        }
    }

    #[inline(always)]
    fn search_in<D: Dim, L: Lanes>(
        &self,
        gauge: &impl Gauge,
        mut limit: f32,
        fetch: impl Fn(u32),
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        let (mut stack, mut len) = ([(0.0, 0); FANOUT * MAX_HEIGHT], 0);
        let mut next = self.root;
        loop {
            if next >= ITEM {
                limit = visit(next - ITEM);
            } else {
                let (node, mut distances, mut near) = (&self.nodes[next as usize], [0.0; FANOUT], 0);
                for part in 0..FANOUT / L::WIDTH {
                    let (distance, within) = gauge.measure::<D, L>(&node.boxes, part * L::WIDTH, L::splat(limit));
                    distance.store(&mut distances[part * L::WIDTH..]);
                    near |= within.bits() << (part * L::WIDTH);
                }
                let tag = if node.height == 0 { ITEM } else { 0 };
                if near.is_power_of_two() {
                    next = node.children[near.trailing_zeros() as usize % FANOUT] | tag;
                    continue;
                }
                let first = len;
                for lane in set_bits(near) {
                    let (child, distance, mut place) = (node.children[lane % FANOUT], distances[lane % FANOUT], len);
                    if tag == ITEM {
                        fetch(child)
                    } else {
                        prefetch(self.nodes.as_ptr().wrapping_add(child as usize))
                    }
                    while place > first && stack[place - 1].0 < distance {
                        stack[place] = stack[place - 1];
                        place -= 1;
                    }
                    stack[place] = (distance, child | tag);
                    len += 1;
                }
            }
            let Some(top) = stack[..len].iter().rposition(|&(distance, _)| distance <= limit) else { return };
            (next, len) = (stack[top].1, top);
        }
    }
}
