//! Adds one item, splitting full nodes on the way back up, as an R-tree does.

use super::node::{self, Aabb, Entry, FANOUT};
use super::{ARRIVING, NONE, Tree};

impl Tree {
    /// Like [`Self::set`], for an item that may have jumped. Then it changes its leaf, which it would otherwise
    /// stretch until the whole tree had to be rebuilt.
    pub fn carry(&mut self, item: u32, bounds: Aabb) {
        let home = self.homes.get(item as usize).filter(|&&home| home < ARRIVING).map(|&home| node::split(home));
        let apart = |old: &Aabb| (0..self.axes).any(|i| old.high[i] < bounds.low[i] || bounds.high[i] < old.low[i]);
        let Some(old) = home.map(|(leaf, lane)| self.entry(leaf, lane)).filter(|old| apart(&old.bounds)) else {
            return self.set(item, bounds);
        };
        self.remove(item);
        self.set(item, bounds);
        self.arrivals.last_mut().expect("it has just arrived").earlier = old.earlier;
    }

    pub(super) fn insert(&mut self, entry: &Entry) {
        let mut index = self.root as usize;
        while self.nodes[index].height > 0 {
            let node = &self.nodes[index];
            let [before, after] = [&Aabb::EMPTY, &entry.bounds].map(|bounds| node.boxes.surfaces_with(bounds));
            // A little of the size itself counts, which picks the smallest of the boxes that need not grow.
            let growth: [f32; FANOUT] = std::array::from_fn(|lane| after[lane] - 0.999 * before[lane]);
            let best =
                (1..node.count as usize).fold(0, |best, lane| if growth[lane] < growth[best] { lane } else { best });
            let (grown, child) = (node.boxes.get(best).union(&entry.bounds), node.children[best]);
            self.nodes[index].boxes.set(3, best, &grown);
            index = child as usize;
        }
        self.append(index, entry);
    }

    fn append(&mut self, index: usize, entry: &Entry) {
        let (count, height) = (self.nodes[index].count as usize, self.nodes[index].height);
        if count < FANOUT {
            return self.put(index, count, entry);
        }
        let mut entries: [Entry; FANOUT + 1] =
            std::array::from_fn(|lane| if lane < FANOUT { self.entry(index, lane) } else { *entry });
        let axis = Aabb::around(entries.iter().map(|entry| entry.bounds.middle())).widest_axis();
        entries.sort_unstable_by(|a, b| a.bounds.middle()[axis].total_cmp(&b.bounds.middle()[axis]));
        self.truncate(index, 0);
        let sibling = self.add_node(height);
        for (rank, entry) in entries.iter().enumerate() {
            self.append(if rank <= FANOUT / 2 { index } else { sibling }, entry);
        }
        let (parent, lane) = match self.nodes[index].parent {
            NONE => {
                self.root = self.add_node(height + 1) as u32;
                (self.root as usize, 0)
            }
            home => node::split(home),
        };
        let [kept, moved] = [index, sibling].map(|half| self.seal(half));
        self.put(parent, lane, &kept);
        self.append(parent, &moved);
    }
}
