//! Searches the tree for what overlaps a box.

use super::node::FANOUT;
use super::{NONE, Tree};
use crate::Dim;
use crate::lanes::{Lanes, set_bits};
use crate::math::Bounds;

/// Inner nodes have at least four children, so 2³¹ items need no more levels.
pub(super) const MAX_HEIGHT: usize = 16;

impl Tree {
    /// Calls `visit` with each leaf that has items overlapping `bounds`, and one bit for each of them.
    #[inline(always)]
    pub fn for_each_leaf<D: Dim, L: Lanes>(&self, bounds: &Bounds<D>, mut visit: impl FnMut(u32, u32)) {
        let bounds = Bounds::<D, L>::splat(bounds);
        let (mut stack, mut len) = ([0; FANOUT * MAX_HEIGHT], usize::from(self.root != NONE));
        stack[0] = self.root;
        while len > 0 {
            len -= 1;
            let node = &self.nodes[stack[len] as usize];
            // An infinite box overlaps the empty lanes too.
            let hits = node.boxes.overlapping(&bounds) & ((1 << node.count) - 1);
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
}
