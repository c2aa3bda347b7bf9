//! A node of the tree, and its boxes.

use crate::Dim;
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
use crate::math::{Bounds, Vector};
use crate::storage::NONE;

pub(super) const FANOUT: usize = MAX_WIDTH;

/// The node and lane of a home.
pub(super) fn split(home: u32) -> (usize, usize) {
    (home as usize / FANOUT, home as usize % FANOUT)
}

/// A box in either dimension. In 2D it is flat at Z = 0.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Aabb {
    pub low: [f32; 3],
    pub high: [f32; 3],
}

impl Aabb {
    /// Overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { low: [f32::MAX; 3], high: [f32::MIN; 3] };

    pub fn new<D: Dim>(bounds: &Bounds<D>) -> Self {
        Self { low: bounds.low.lift().to_array(), high: bounds.high.lift().to_array() }
    }

    #[inline(always)]
    pub fn bounds<D: Dim>(&self) -> Bounds<D> {
        Bounds { low: Vector::leading(self.low), high: Vector::leading(self.high) }
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        let low = std::array::from_fn(|axis| self.low[axis].lesser(other.low[axis]));
        Self { low, high: std::array::from_fn(|axis| self.high[axis].greater(other.high[axis])) }
    }

    pub fn around(points: impl Iterator<Item = [f32; 3]>) -> Self {
        points.fold(Self::EMPTY, |all, point| all.union(&Self { low: point, high: point }))
    }

    pub fn widest_axis(&self) -> usize {
        let width = |axis: usize| self.high[axis] - self.low[axis];
        (1..3).fold(0, |best, axis| if width(axis) > width(best) { axis } else { best })
    }

    /// The sum of the sides, never zero: a measure of how often a search meets the box.
    pub(super) fn girth(&self) -> f32 {
        (0..3).map(|axis| self.high[axis] - self.low[axis]).sum::<f32>().greater(1e-6)
    }

    /// Twice the centre.
    pub(super) fn middle(&self) -> [f32; 3] {
        std::array::from_fn(|axis| self.low[axis] + self.high[axis])
    }
}

/// By axis, side and lane, so that 2D reads two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Boxes([[[f32; FANOUT]; 2]; 3]);

impl Boxes {
    pub(super) const EMPTY: Self = Self([[[f32::MAX; FANOUT], [f32::MIN; FANOUT]]; 3]);

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        Aabb { low: self.0.each_ref().map(|axis| axis[0][lane]), high: self.0.each_ref().map(|axis| axis[1][lane]) }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, axes: usize, lane: usize, bounds: &Aabb) {
        for (axis, [low, high]) in self.0.iter_mut().enumerate().take(axes) {
            (low[lane], high[lane]) = (bounds.low[axis], bounds.high[axis]);
        }
    }

    pub(super) fn union(&self, axes: usize) -> Aabb {
        // In halves, which the compiler turns into vector instructions.
        fn fold(values: &[f32; FANOUT], pick: fn(f32, f32) -> f32) -> f32 {
            let half: [f32; 4] = std::array::from_fn(|i| pick(values[i], values[i + 4]));
            pick(pick(half[0], half[2]), pick(half[1], half[3]))
        }
        let mut union = Aabb { low: [0.0; 3], high: [0.0; 3] };
        for (axis, [low, high]) in self.0.iter().enumerate().take(axes) {
            (union.low[axis], union.high[axis]) = (fold(low, f32::lesser), fold(high, f32::greater));
        }
        union
    }

    /// Half of each box's surface, or in 2D its area, once it also holds `bounds`. Unlike the girth, this makes
    /// stretching a large box dear.
    #[inline(always)]
    pub(super) fn surfaces_with(&self, bounds: &Aabb) -> [f32; FANOUT] {
        std::array::from_fn(|lane| {
            let side = |axis: usize| {
                let [low, high] = &self.0[axis];
                (high[lane].greater(bounds.high[axis]) - low[lane].lesser(bounds.low[axis])).greater(0.0)
            };
            side(0) * side(1) + side(1) * side(2) + side(2) * side(0)
        })
    }

    /// One box in every lane.
    #[inline(always)]
    pub fn splat<D: Dim, L: Lanes>(&self, lane: usize) -> Bounds<D, L> {
        let mut bounds = Bounds::<D, L>::around(Vector::zero(), Vector::zero());
        for axis in 0..D::AXES {
            bounds.low[axis] = L::splat(self.0[axis][0][lane % FANOUT]);
            bounds.high[axis] = L::splat(self.0[axis][1][lane % FANOUT]);
        }
        bounds
    }

    /// The low (0) or high (1) side on one axis.
    #[inline(always)]
    pub(super) fn side<L: Lanes>(&self, axis: usize, side: usize, first_lane: usize) -> L {
        L::load(&self.0[axis][side][first_lane..])
    }

    #[inline(always)]
    fn load<D: Dim, L: Lanes>(&self, first_lane: usize) -> Bounds<D, L> {
        let mut bounds = Bounds::<D, L>::around(Vector::zero(), Vector::zero());
        for axis in 0..D::AXES {
            bounds.low[axis] = self.side(axis, 0, first_lane);
            bounds.high[axis] = self.side(axis, 1, first_lane);
        }
        bounds
    }

    /// One bit for each lane that overlaps `bounds`.
    #[inline(always)]
    pub fn overlapping<D: Dim, L: Lanes>(&self, bounds: &Bounds<D, L>) -> u32 {
        let mut bits = 0;
        for part in 0..FANOUT / L::WIDTH {
            bits |= self.load::<D, L>(part * L::WIDTH).overlaps(bounds).bits() << (part * L::WIDTH);
        }
        bits
    }

    /// One bit for each lane that reaches outside its box in `earlier`.
    #[inline(always)]
    pub fn grown_from<D: Dim, L: Lanes>(&self, earlier: &Self) -> u32 {
        let mut bits = 0;
        for part in 0..FANOUT / L::WIDTH {
            let first = part * L::WIDTH;
            bits |= (!earlier.load::<D, L>(first).contains(&self.load(first))).bits() << first;
        }
        bits
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Node {
    pub boxes: Boxes,
    /// Items in a leaf, else nodes.
    pub children: [u32; FANOUT],
    /// `node * FANOUT + lane`.
    pub parent: u32,
    pub built_girth: f32,
    pub count: u8,
    /// 0 for a leaf.
    pub height: u8,
    pub changed: bool,
    pub unfitted: bool,
}

impl Node {
    pub fn new(height: u8) -> Self {
        let (boxes, children) = (Boxes::EMPTY, [NONE; FANOUT]);
        Self { boxes, children, parent: NONE, built_girth: 1.0, count: 0, height, changed: false, unfitted: false }
    }

    /// One bit for each lane in use. A search must keep to them, since an infinite box overlaps the empty ones too.
    #[inline(always)]
    pub fn used_lanes(&self) -> u32 {
        (1 << self.count) - 1
    }

    #[inline(always)]
    pub fn push(&mut self, child: u32, bounds: &Aabb) {
        let lane = self.count as usize % FANOUT;
        self.boxes.set(3, lane, bounds);
        (self.children[lane], self.count) = (child, self.count + 1);
    }
}

/// One lane of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub bounds: Aabb,
    pub earlier: Aabb,
    pub child: u32,
}
