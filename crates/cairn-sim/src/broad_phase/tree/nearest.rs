//! Searches the tree nearest first, along a path or around a box, and skips all that a find has put out of reach.
//!
//! Distances to boxes are rounded down, so no item at or within the limit is ever skipped.

use super::node::{Boxes, FANOUT, Node};
use super::walk::{MAX_HEIGHT, OF_SECOND};
use super::{NONE, Tree};
use crate::lanes::{Lanes, Mask, Stack, dispatch, prefetch, set_bits};
use crate::{Dim, Simd};
use glam::{DVec3, Vec3, Vec3A};
use std::mem::MaybeUninit;

/// More than the relative error of the few `f32` operations between a box and its distance.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// A tree with more nodes, and what its items stand for, may well be out of the cache.
const MANY_NODES: usize = 1024;
/// The bits of a key that hold its lane.
const LANE: u32 = FANOUT as u32 - 1;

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
        let squared = squared_gaps::<D, L>(boxes, first_lane, self.low, self.high);
        let distance = (squared.sqrt().times(1.0 - ROUNDING) - L::splat(self.radius)).greater(L::zero());
        (distance, distance.at_most(limit))
    }
}

#[inline(always)]
fn squared_gaps<D: Dim, L: Lanes>(boxes: &Boxes, first_lane: usize, low: Vec3, high: Vec3) -> L {
    let mut squared = L::zero();
    for axis in 0..D::AXES {
        let above = boxes.side::<L>(axis, 0, first_lane) - L::splat(high[axis]);
        let below = L::splat(low[axis]) - boxes.side::<L>(axis, 1, first_lane);
        let gap = above.greater(below).greater(L::zero());
        squared = if axis == 0 { gap * gap } else { squared + gap * gap };
    }
    squared
}

/// Admits only what touches a rounded box, and ranks that by its squared distance from the middle.
pub(crate) struct Touching(pub Around);

impl Gauge for Touching {
    #[inline(always)]
    fn measure<D: Dim, L: Lanes>(&self, boxes: &Boxes, first_lane: usize, _: L) -> (L, L::Mask) {
        let Around { radius, low, high } = self.0;
        let (middle, most) = (0.5 * (low + high), L::splat(radius * radius * (1.0 + 2.0 * ROUNDING)));
        let touches = squared_gaps::<D, L>(boxes, first_lane, low, high).at_most(most);
        (squared_gaps::<D, L>(boxes, first_lane, middle, middle), touches)
    }
}

/// Measures along the path of a box, which may be a point.
pub(crate) struct Along {
    /// One bit by axis: the side of a box that the path meets first.
    first_sides: u32,
    /// For entering and for leaving: the moving box's sides that do so, and the path per unit of each axis.
    sides: [Vec3A; 2],
    slopes: [Vec3A; 2],
}

impl Along {
    /// `direction` is a unit vector.
    #[inline(always)]
    pub fn new(center: DVec3, half_extents: DVec3, direction: DVec3) -> Self {
        let Around { low, high, .. } = Around::new(center, half_extents);
        // Finite, or a side at distance 0 would give NaN.
        let slopes = direction.as_vec3a().recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        let (falls, low, high) = (slopes.cmplt(Vec3A::ZERO), Vec3A::from(low), Vec3A::from(high));
        Self {
            first_sides: falls.bitmask(),
            sides: [Vec3A::select(falls, low, high), Vec3A::select(falls, high, low)],
            slopes: [slopes * (1.0 - ROUNDING), slopes * (1.0 + ROUNDING)],
        }
    }
}

impl Gauge for Along {
    #[inline(always)]
    fn measure<D: Dim, L: Lanes>(&self, boxes: &Boxes, first_lane: usize, limit: L) -> (L, L::Mask) {
        let (mut enter, mut leave, Self { sides, slopes, .. }) = (L::zero(), limit, self);
        for axis in 0..D::AXES {
            let side = (self.first_sides >> axis & 1) as usize;
            let (first, last) = (boxes.side::<L>(axis, side, first_lane), boxes.side::<L>(axis, side ^ 1, first_lane));
            enter = (first - L::splat(sides[0][axis])).times(slopes[0][axis]).greater(enter);
            leave = (last - L::splat(sides[1][axis])).times(slopes[1][axis]).lesser(leave);
        }
        (enter, enter.at_most(leave))
    }
}

/// A node's lanes by distance. A key is the bits of a distance, which order as it does, with the lane in the lowest.
///
/// Taking the least of them needs no branch, where sorting them would mispredict several.
#[derive(Clone, Copy)]
struct Keys([u32; FANOUT]);

impl Keys {
    /// Also gives one bit for each lane within the limit.
    #[inline(always)]
    fn of<D: Dim, L: Lanes>(node: &Node, gauge: &impl Gauge, limit: f32) -> (Self, u32) {
        let (mut distances, mut keys, mut near) = ([0.0; FANOUT], [0; FANOUT], 0);
        for part in 0..FANOUT / L::WIDTH {
            let (distance, within) = gauge.measure::<D, L>(&node.boxes, part * L::WIDTH, L::splat(limit));
            L::select(within, distance, L::splat(f32::INFINITY)).store(&mut distances[part * L::WIDTH..]);
            near |= within.bits() << (part * L::WIDTH);
        }
        for lane in 0..FANOUT {
            // An infinite gauge is near the empty lanes too.
            let is_empty = u32::from(lane as u32 >= u32::from(node.count));
            keys[lane] = distances[lane].to_bits() & !LANE | lane as u32 | is_empty.wrapping_neg();
        }
        (Self(keys), near)
    }

    /// The greatest key within a limit that is not negative.
    #[inline(always)]
    fn last_within(limit: f32) -> u32 {
        limit.abs().lesser(f32::MAX).to_bits() | LANE
    }

    /// The least key that is `floor` or more. Those below it wrap around.
    #[inline(always)]
    fn least_from(&self, floor: u32) -> u32 {
        let mut least = u32::MAX;
        for key in self.0 {
            least = least.min(key.wrapping_sub(floor));
        }
        least.saturating_add(floor)
    }
}

/// A node, and the key of the lane whose turn it is.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: &'a Node,
    keys: Keys,
    key: u32,
}

/// A search of one tree. Its methods take the limit, and [`Keys::last_within`] that.
struct Cursor<'a, 's, F> {
    nodes: &'a [Node],
    /// Asks for an item's record to be brought into the cache.
    fetch: F,
    place: Place<'a>,
    /// The nodes above that have more lanes to visit.
    above: Stack<'s, Place<'a>>,
}

impl<'a, 's, F: Fn(u32)> Cursor<'a, 's, F> {
    #[inline(always)]
    fn new<D: Dim, L: Lanes>(tree: &'a Tree, fetch: F, room: &'s mut Room<'a>, gauge: &impl Gauge, limit: f32) -> Self {
        let node = &tree.nodes[tree.root as usize];
        let (keys, _) = Keys::of::<D, L>(node, gauge, limit);
        let place = Place { node, keys, key: keys.least_from(0) };
        Self { nodes: &tree.nodes, fetch, place, above: Stack::new(room) }
    }

    /// The child whose turn it is.
    #[inline(always)]
    fn take(&mut self, last: u32) -> u32 {
        let (place, next) = (self.place, self.place.keys.least_from(self.place.key + 1));
        self.above.push_if(next <= last, Place { key: next, ..place });
        place.node.children[(place.key & LANE) as usize]
    }

    #[inline(always)]
    fn can_sink(&self, last: u32) -> bool {
        (self.place.key <= last) & (self.place.node.height > 0)
    }

    #[inline(always)]
    fn sink<D: Dim, L: Lanes>(&mut self, gauge: &impl Gauge, limit: f32, last: u32) {
        let node = &self.nodes[self.take(last) as usize];
        let (keys, near) = Keys::of::<D, L>(node, gauge, limit);
        self.place = Place { node, keys, key: keys.least_from(0) };
        // The top of the tree stays in the cache.
        if self.nodes.len() > MANY_NODES && node.height <= 2 {
            for child in set_bits(near).map(|lane| node.children[lane % FANOUT]) {
                if node.height == 0 {
                    (self.fetch)(child);
                } else {
                    prefetch(self.nodes.as_ptr().wrapping_add(child as usize));
                }
            }
        }
    }

    /// Visits what is left, and gives the limit after that.
    #[inline(always)]
    fn finish<D: Dim, L: Lanes>(
        mut self,
        gauge: &impl Gauge,
        mut limit: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) -> f32 {
        while limit >= 0.0 {
            let last = Keys::last_within(limit);
            loop {
                while self.place.key > last {
                    let Some(place) = self.above.pop() else { return limit };
                    self.place = place;
                }
                if self.place.node.height == 0 {
                    break;
                }
                self.sink::<D, L>(gauge, limit, last);
            }
            (limit, self.place.key) = (visit(self.take(last)), u32::MAX);
        }
        limit
    }
}

type Room<'a> = [MaybeUninit<Place<'a>>; MAX_HEIGHT + 1];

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
        Self::search_both::<D, T, N>([Some(self), None], simd, gauge, limit, [records, &[]], visit);
    }

    /// [`Self::search`] of one tree and then another, whose items have [`OF_SECOND`] set.
    ///
    /// It first goes down both side by side, so that their cache misses overlap.
    #[inline]
    pub fn search_both<D: Dim, T, const N: usize>(
        trees: [Option<&Self>; 2],
        simd: Simd,
        gauge: &impl Gauge,
        limit: f32,
        records: [&[T]; 2],
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        let filled = |tree: &&Self| tree.root != NONE && limit >= 0.0;
        let (first, tag, second) = match (trees[0].filter(filled), trees[1].filter(filled)) {
            (Some(first), second) => (first, 0, second),
            (None, Some(second)) => (second, OF_SECOND, None),
            (None, None) => return,
        };
        let fetch = |tag: u32| {
            let records = records[usize::from(tag == OF_SECOND)].as_ptr();
            move |item: u32| prefetch(records.wrapping_add(item as usize).cast::<[u8; N]>())
        };
        dispatch!(simd, L => L::enter(#[inline(always)] || {
            let mut room = [MaybeUninit::uninit(); _];
            let mut first = Cursor::new::<D, L>(first, fetch(tag), &mut room, gauge, limit);
            let (mut room, last, mut other) = ([MaybeUninit::uninit(); _], Keys::last_within(limit), None);
            if let Some(second) = second {
                let mut second = Cursor::new::<D, L>(second, fetch(OF_SECOND), &mut room, gauge, limit);
                while first.can_sink(last) & second.can_sink(last) {
                    first.sink::<D, L>(gauge, limit, last);
                    second.sink::<D, L>(gauge, limit, last);
                }
                other = Some(second);
            }
            let limit = first.finish::<D, L>(gauge, limit, |item| visit(item | tag));
            if let Some(second) = other {
                second.finish::<D, L>(gauge, limit, |item| visit(item | OF_SECOND));
            }
        }));
    }
}
