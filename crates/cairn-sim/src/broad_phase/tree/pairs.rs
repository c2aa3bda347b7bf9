//! Finds the items of a tree that those of one leaf have begun to overlap.

use super::node::{Aabb, FANOUT};
use super::walk::MAX_HEIGHT;
use super::{NONE, Tree};
use crate::Dim;
use crate::lanes::{Lanes, set_bits};
use crate::math::Bounds;

impl Tree {
    /// Calls `visit` with an item of `leaf`, the number of one of the `others` and an item of that, if their boxes
    /// overlap now and did not before.
    ///
    /// The leaf's moved items share one walk, which enters only the nodes that one of them overlaps.
    #[inline(always)]
    pub fn for_each_new_pair<D: Dim, L: Lanes>(
        &self,
        leaf: u32,
        others: &[&Self],
        mut visit: impl FnMut(u32, usize, u32),
    ) {
        let (own, before) = (&self.nodes[leaf as usize], &self.earlier[leaf as usize]);
        let moved = own.boxes.grown_from::<D, L>(before);
        let all = set_bits(moved).fold(Aabb::EMPTY, |all, lane| all.union(&own.boxes.get(lane % FANOUT)));
        let (all, mut stack) = (Bounds::<D, L>::splat(&all.bounds()), [(0, 0); FANOUT * MAX_HEIGHT]);
        for (number, other) in others.iter().enumerate().filter(|(_, other)| other.root != NONE && moved != 0) {
            let mut len = 1;
            stack[0] = (other.root, moved);
            while len > 0 {
                len -= 1;
                let (index, lanes) = stack[len];
                let node = &other.nodes[index as usize];
                if node.height > 0 {
                    for child in set_bits(node.boxes.overlapping(&all) & node.used_lanes()) {
                        let near = own.boxes.overlapping::<D, L>(&node.boxes.splat(child)) & lanes;
                        stack[len] = (node.children[child % FANOUT], near);
                        len += usize::from(near != 0);
                    }
                    continue;
                }
                let (earlier, mut new) = (&other.earlier[index as usize], 0);
                for lane in set_bits(lanes) {
                    let overlap = node.boxes.overlapping::<D, L>(&own.boxes.splat(lane)) & node.used_lanes();
                    new |= u64::from(overlap & !earlier.overlapping::<D, L>(&before.splat(lane))) << (FANOUT * lane);
                }
                set_bits(new)
                    .for_each(|bit| visit(own.children[bit / FANOUT % FANOUT], number, node.children[bit % FANOUT]));
            }
        }
    }
}
