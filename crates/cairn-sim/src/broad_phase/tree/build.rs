//! Builds the whole tree from the top down, by cutting its items in two along their widest axis.

use super::node::{Aabb, FANOUT};
use super::{NONE, Tree};

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    middle: [f32; 3],
    arrival: u32,
}

impl Tree {
    pub(super) fn rebuild(&mut self) {
        for leaf in 0..self.nodes.len() {
            if self.nodes[leaf].height == 0 {
                for lane in 0..self.nodes[leaf].count as usize {
                    self.arrivals.push(self.entry(leaf, lane));
                }
            }
        }
        self.nodes.clear();
        self.earlier.clear();
        self.changed.clear();
        self.unfitted.clear();
        let mut items = std::mem::take(&mut self.build_order);
        items.extend((0..).zip(&self.arrivals).map(|(arrival, entry)| Item { middle: entry.bounds.middle(), arrival }));
        self.root = match items.len() {
            0 => NONE,
            count => self.build((count.max(2) - 1).ilog(FANOUT) as u8, &mut items) as u32,
        };
        self.unfitted.drain(..).for_each(|node| self.nodes[node as usize].unfitted = false);
        items.clear();
        self.arrivals.clear();
        (self.build_order, self.waste) = (items, 0.0);
    }

    fn build(&mut self, height: u8, items: &mut [Item]) -> usize {
        let node = self.add_node(height);
        if height > 0 {
            self.distribute(node, items);
        } else {
            for (lane, item) in items.iter().enumerate() {
                let entry = self.arrivals[item.arrival as usize];
                self.put(node, lane, &entry);
            }
            self.seal(node);
        }
        node
    }

    /// Adds children to `node` that hold `items`, all but one of them full.
    fn distribute(&mut self, node: usize, items: &mut [Item]) {
        let height = self.nodes[node].height;
        let capacity = FANOUT.pow(height.into());
        if items.len() <= capacity {
            let child = self.build(height - 1, items);
            let entry = self.seal(child);
            return self.put(node, self.nodes[node].count as usize, &entry);
        }
        let axis = Aabb::around(items.iter().map(|item| item.middle)).widest_axis();
        let cut = items.len().div_ceil(capacity) / 2 * capacity;
        items.select_nth_unstable_by(cut, |a, b| a.middle[axis].total_cmp(&b.middle[axis]));
        let (low, high) = items.split_at_mut(cut);
        self.distribute(node, low);
        self.distribute(node, high);
    }
}
