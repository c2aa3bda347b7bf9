//! Searches the tree for what overlaps a box.

use super::node::{FANOUT, Node};
use super::{Gauge, NONE, Touching, Tree};
use crate::lanes::{Lanes, Mask, dispatch, set_bits};
use crate::math::Bounds;
use crate::{Dim, Simd};
use std::hint::select_unpredictable;

/// Inner nodes have at least four children, so 2³¹ items need no more levels.
pub(super) const MAX_HEIGHT: usize = 16;
/// Set in what belongs to the second of two trees that are searched together.
pub(crate) const OF_SECOND: u32 = 1 << 31;
/// The most nodes or items that are gathered before they are followed.
const BATCH: usize = 4 * FANOUT;

#[derive(Default)]
struct Batch {
    entries: [u32; BATCH],
    len: usize,
}

impl Batch {
    /// Whether one more node's children might not fit.
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.len > BATCH - FANOUT
    }

    #[inline(always)]
    fn take(&mut self) -> &[u32] {
        &self.entries[..std::mem::take(&mut self.len)]
    }
}

/// Goes down two trees a level at a time, so that no branch depends on a box and cache misses overlap.
struct Sweep<'a> {
    nodes: [&'a [Node]; 2],
    gauge: &'a Touching,
    items: Batch,
    visit: &'a mut dyn FnMut(&[u32]),
}

impl Sweep<'_> {
    fn open<D: Dim, L: Lanes>(&mut self, nodes: &[u32]) {
        L::enter(
            #[inline(always)]
            || {
                let mut below = Batch::default();
                for &entry in nodes {
                    let (tag, mut hits) = (entry & OF_SECOND, 0);
                    let node = &self.nodes[usize::from(tag != 0)][(entry - tag) as usize];
                    for first in (0..FANOUT).step_by(L::WIDTH) {
                        hits |= self.gauge.measure::<D, L>(&node.boxes, first, L::zero()).1.bits() << first;
                    }
                    hits &= node.used_lanes();
                    let batch = select_unpredictable(node.height == 0, &mut self.items, &mut below);
                    let mut len = batch.len;
                    for lane in 0..FANOUT {
                        batch.entries[len % BATCH] = node.children[lane] | tag;
                        len += (hits >> lane & 1) as usize;
                    }
                    batch.len = len;
                    if self.items.is_full() {
                        (self.visit)(self.items.take());
                    }
                    if below.is_full() {
                        self.open::<D, L>(below.take());
                    }
                }
                if below.len > 0 {
                    self.open::<D, L>(below.take());
                }
            },
        );
    }
}

impl Tree {
    /// Calls `visit` with each leaf that has items overlapping `bounds`, and one bit for each of them.
    #[inline(always)]
    fn for_each_leaf<D: Dim, L: Lanes>(&self, bounds: &Bounds<D>, mut visit: impl FnMut(u32, u32)) {
        let bounds = Bounds::<D, L>::splat(bounds);
        let (mut stack, mut len) = ([0; FANOUT * MAX_HEIGHT], usize::from(self.root != NONE));
        stack[0] = self.root;
        while len > 0 {
            len -= 1;
            let node = &self.nodes[stack[len] as usize];
            let hits = node.boxes.overlapping(&bounds) & node.used_lanes();
            if node.height > 0 {
                for lane in set_bits(hits) {
                    stack[len] = node.children[lane % FANOUT];
                    len += 1;
                }
            } else if hits != 0 {
                visit(stack[len], hits);
            }
        }
    }

    /// Calls `visit` with each item that overlaps `bounds`, in no set order.
    #[inline(always)]
    pub fn for_each_item<D: Dim, L: Lanes>(&self, bounds: &Bounds<D>, mut visit: impl FnMut(u32)) {
        self.for_each_leaf::<D, L>(bounds, |leaf, hits| set_bits(hits).for_each(|lane| visit(self.item(leaf, lane))));
    }

    /// Appends those items to a list.
    pub fn collect<D: Dim, L: Lanes>(&self, bounds: &Bounds<D>, items: &mut Vec<u32>) {
        L::enter(
            #[inline(always)]
            || {
                for part in self.parts() {
                    part.for_each_item::<D, L>(bounds, |item| items.push(item));
                }
            },
        );
    }

    /// Calls `visit` with the items of two trees that touch a rounded box, several at a time and in no set order.
    /// Those of the second have [`OF_SECOND`] set.
    #[inline]
    pub fn sweep_both<D: Dim>(trees: [Option<&Self>; 2], simd: Simd, gauge: &Touching, visit: &mut dyn FnMut(&[u32])) {
        let (mut nodes, mut roots, mut len) = ([&[][..]; 2], [0; 2], 0);
        for (place, tag) in [(0, 0), (1, OF_SECOND)] {
            if let Some(tree) = trees[place].filter(|tree| tree.root != NONE) {
                (nodes[place], roots[len]) = (&tree.nodes, tree.root | tag);
                len += 1;
            }
        }
        let mut sweep = Sweep { nodes, gauge, items: Batch::default(), visit };
        dispatch!(simd, L => sweep.open::<D, L>(&roots[..len]));
        (sweep.visit)(sweep.items.take());
    }
}
