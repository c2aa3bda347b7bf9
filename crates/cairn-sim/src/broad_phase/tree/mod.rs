//! A tree of boxes with eight children to a node, so that one comparison per side tests them all.
//!
//! Every leaf is at the same depth. Boxes are refitted in bulk, and the tree is rebuilt when that has cost
//! it enough quality. Its shape never changes a result: whoever walks it sorts what was found.

mod build;
mod insert;
mod nearest;
mod node;
mod pairs;
mod saved;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use nearest::{Along, Around, Gauge, Touching};
pub(crate) use node::Aabb;
pub(crate) use walk::OF_SECOND;

use crate::storage::NONE;
use node::{Boxes, Entry, FANOUT, Node};
use std::sync::OnceLock;

/// Set in an item's home while the item waits in `arrivals`.
const ARRIVING: u32 = 1 << 31;

/// A rebuild costs about as much as this many searches from every leaf.
const REBUILD_COST: f32 = 3.0;
/// The searches that adding or removing an item is taken to cost, beyond the loose leaf that it may leave.
const EDIT_WASTE: f32 = 0.25;

#[derive(educe::Educe, Debug, Default)]
#[educe(Clone(bound(false)))]
pub(crate) struct Tree {
    axes: usize,
    nodes: Vec<Node>,
    /// By node: a leaf's boxes as they were at the last [`Self::settle`]. Empty for a mesh, which never changes.
    earlier: Vec<Boxes>,
    root: u32,
    /// By item: `leaf * FANOUT + lane`.
    homes: Vec<u32>,
    count: usize,
    /// The count at the last rebuild. Insertions loosen the upper levels, which `waste` does not see.
    built_count: usize,
    /// Items wait here, since many are taken in far sooner together than one by one.
    arrivals: Vec<Entry>,
    /// A tree of the arrivals, made for the first search that cannot wait for them.
    annex: OnceLock<Box<Self>>,
    /// Whether an annex was made since the last refresh.
    is_watched: bool,
    /// The leaves that changed since the last [`Self::settle`].
    changed: Vec<u32>,
    /// The nodes whose box in their parent is out of date.
    unfitted: Vec<u32>,
    /// The searches lost to loose leaves since the last rebuild.
    waste: f32,
    build_order: Vec<build::Item>,
}

impl Tree {
    pub fn new(axes: usize) -> Self {
        Self { axes, root: NONE, ..Self::default() }
    }

    /// A tree that will not change, with item `i` in `boxes[i]`.
    pub fn from_boxes(axes: usize, boxes: &[[[f32; 3]; 2]]) -> Self {
        Self::fixed(axes, boxes.len(), &|item| (item as u32, Aabb { low: boxes[item][0], high: boxes[item][1] }))
    }

    /// The trees that together hold every item, if no box has changed since the last [`Self::touch_up`].
    #[inline(always)]
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let arrival = |index: usize| (self.arrivals[index].child, self.arrivals[index].bounds);
        let annex = (!self.arrivals.is_empty())
            .then(|| &**self.annex.get_or_init(|| Box::new(Self::fixed(self.axes, self.arrivals.len(), &arrival))));
        std::iter::once(self).chain(annex)
    }

    fn drop_annex(&mut self) {
        self.is_watched |= self.annex.take().is_some();
    }

    /// Adds or moves an item. Walks see the change after [`Self::refresh`].
    pub fn set(&mut self, item: u32, bounds: Aabb) {
        match self.homes.get(item as usize).copied().unwrap_or(NONE) {
            NONE => {
                self.drop_annex();
                self.homes.resize(self.homes.len().max(item as usize + 1), NONE);
                self.homes[item as usize] = ARRIVING | self.arrivals.len() as u32;
                self.arrivals.push(Entry { bounds, earlier: Aabb::EMPTY, child: item });
                self.count += 1;
            }
            home if home >= ARRIVING => {
                self.drop_annex();
                self.arrivals[(home - ARRIVING) as usize].bounds = bounds;
            }
            home => {
                let (leaf, lane) = node::split(home);
                self.nodes[leaf].boxes.set(self.axes, lane, &bounds);
                self.mark(leaf);
            }
        }
    }

    pub fn remove(&mut self, item: u32) {
        let home = std::mem::replace(&mut self.homes[item as usize], NONE);
        self.count -= 1;
        if home >= ARRIVING {
            self.drop_annex();
            self.arrivals.swap_remove((home - ARRIVING) as usize);
            if let Some(moved) = self.arrivals.get((home - ARRIVING) as usize) {
                self.homes[moved.child as usize] = home;
            }
            return;
        }
        let (leaf, lane) = node::split(home);
        let last = self.nodes[leaf].count as usize - 1;
        if lane != last {
            self.put(leaf, lane, &self.entry(leaf, last));
        }
        self.truncate(leaf, last);
        self.waste += EDIT_WASTE;
    }

    pub fn is_settled(&self) -> bool {
        self.changed.is_empty() && self.arrivals.is_empty()
    }

    /// Makes the [`parts`](Self::parts) ready to be walked. New items wait, unless searches come between the edits.
    pub fn touch_up(&mut self) {
        if self.is_watched { self.refresh() } else { self.refit() }
    }

    /// Takes in the changes, so that the tree can be walked.
    pub fn refresh(&mut self) {
        (self.annex, self.is_watched) = (OnceLock::new(), false);
        let leaves = self.count.div_ceil(FANOUT) as f32;
        if self.arrivals.len() * 4 > self.count
            || self.count > 2 * self.built_count
            || self.waste > REBUILD_COST * leaves
        {
            return self.rebuild();
        }
        while let Some(arrival) = self.arrivals.pop() {
            self.insert(&arrival);
            self.waste += EDIT_WASTE;
        }
        self.refit();
    }

    /// In the queue each level comes before the one above it.
    fn refit(&mut self) {
        let mut next = 0;
        while let Some(&index) = self.unfitted.get(next) {
            let node = &mut self.nodes[index as usize];
            let (bounds, parent) = (node.boxes.union(self.axes), node.parent);
            node.unfitted = false;
            if node.height == 0 {
                self.waste += (bounds.girth() / node.built_girth - 1.0).clamp(0.0, 100.0);
            }
            if parent != NONE {
                let (parent, lane) = node::split(parent);
                self.nodes[parent].boxes.set(self.axes, lane, &bounds);
                self.mark_unfitted(parent);
            }
            next += 1;
        }
        self.unfitted.clear();
    }

    /// Makes the present boxes the earlier ones.
    pub fn settle(&mut self) {
        for leaf in self.changed.drain(..) {
            self.earlier[leaf as usize] = self.nodes[leaf as usize].boxes;
            self.nodes[leaf as usize].changed = false;
        }
    }

    pub fn changed_leaves(&self) -> &[u32] {
        &self.changed
    }

    #[inline(always)]
    fn item(&self, leaf: u32, lane: usize) -> u32 {
        self.nodes[leaf as usize].children[lane]
    }

    fn mark(&mut self, node: usize) {
        if !std::mem::replace(&mut self.nodes[node].changed, true) {
            self.changed.push(node as u32);
        }
        self.mark_unfitted(node);
    }

    fn mark_unfitted(&mut self, node: usize) {
        if !std::mem::replace(&mut self.nodes[node].unfitted, true) {
            self.unfitted.push(node as u32);
        }
    }

    fn add_node(&mut self, height: u8) -> usize {
        self.nodes.push(Node::new(height));
        self.earlier.push(Boxes::EMPTY);
        self.nodes.len() - 1
    }

    fn entry(&self, node: usize, lane: usize) -> Entry {
        let (bounds, earlier) = (self.nodes[node].boxes.get(lane), self.earlier[node].get(lane));
        Entry { bounds, earlier, child: self.nodes[node].children[lane] }
    }

    /// The entry by which a parent holds `node`, whose present size becomes the one to compare with.
    fn seal(&mut self, node: usize) -> Entry {
        let bounds = self.nodes[node].boxes.union(self.axes);
        self.nodes[node].built_girth = bounds.girth();
        Entry { bounds, earlier: Aabb::EMPTY, child: node as u32 }
    }

    fn put(&mut self, index: usize, lane: usize, entry: &Entry) {
        let (node, home) = (&mut self.nodes[index], (index * FANOUT + lane) as u32);
        node.boxes.set(3, lane, &entry.bounds);
        node.children[lane] = entry.child;
        node.count = node.count.max(lane as u8 + 1);
        if node.height > 0 {
            self.nodes[entry.child as usize].parent = home;
            return;
        }
        self.homes[entry.child as usize] = home;
        self.earlier[index].set(3, lane, &entry.earlier);
        if entry.earlier != entry.bounds {
            self.mark(index);
        }
    }

    fn truncate(&mut self, node: usize, count: usize) {
        for lane in count..FANOUT {
            self.nodes[node].boxes.set(3, lane, &Aabb::EMPTY);
            self.earlier[node].set(3, lane, &Aabb::EMPTY);
        }
        self.nodes[node].count = count as u8;
        if self.nodes[node].height == 0 {
            self.mark(node);
        }
    }

    /// Checks that `item` is held with these bounds, and that the tree leads to it.
    pub fn holds(&self, item: u32, bounds: Aabb) -> bool {
        let mut home = self.homes.get(item as usize).copied().unwrap_or(NONE);
        if home >= ARRIVING {
            return self
                .arrivals
                .get((home - ARRIVING) as usize)
                .is_some_and(|e| (e.child, e.bounds) == (item, bounds));
        }
        let (leaf, lane) = node::split(home);
        let (mut child, mut sound) = (item, self.nodes[leaf].boxes.get(lane) == bounds);
        while home != NONE {
            let (node, lane) = node::split(home);
            let entry = self.entry(node, lane);
            sound &= entry.child == child && entry.bounds.union(&bounds) == entry.bounds;
            (child, home) = (node as u32, self.nodes[node].parent);
        }
        sound && child == self.root
    }
}
