//! Builds the whole tree from the top down, by cutting its items in two along their widest axis.

use super::node::{Aabb, Boxes, FANOUT, Node};
use super::{NONE, Tree};
use crate::lanes::Lanes;
use crate::scratch::trim;
use std::cmp::Ordering;

/// Twice an item's centre, never NaN, and then the bits of its number. As one quad it moves in one instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item([f32; 4]);

impl Item {
    fn new(number: usize, bounds: &Aabb) -> Self {
        let [x, y, z] = bounds.middle().map(|middle| middle.within(f32::MIN, f32::MAX));
        Self([x, y, z, f32::from_bits(number as u32)])
    }

    fn number(&self) -> usize {
        self.0[3].to_bits() as usize
    }
}

fn widest_axis(items: &[Item]) -> usize {
    let (mut low, mut high) = ([f32::MAX; 4], [f32::MIN; 4]);
    for Item(middle) in items {
        low = std::array::from_fn(|axis| low[axis].lesser(middle[axis]));
        high = std::array::from_fn(|axis| high[axis].greater(middle[axis]));
    }
    let ([x, y, z, _], [far_x, far_y, far_z, _]) = std::hint::black_box((low, high));
    Aabb { low: [x, y, z], high: [far_x, far_y, far_z] }.widest_axis()
}

fn cut<const AXIS: usize>(items: &mut [Item], place: usize) {
    items.select_nth_unstable_by(place, |a, b| match (a.0[AXIS], b.0[AXIS]) {
        (a, b) if a < b => Ordering::Less,
        (a, b) if a > b => Ordering::Greater,
        _ => Ordering::Equal,
    });
}

/// Gives an item and its box by its number.
type Source<'a> = &'a dyn Fn(usize) -> (u32, Aabb);

impl Tree {
    /// One that can be searched, but not changed.
    pub(super) fn fixed(axes: usize, count: usize, source: Source) -> Self {
        let mut tree = Self::new(axes);
        tree.build(&mut (0..count).map(|number| Item::new(number, &source(number).1)).collect::<Vec<_>>(), source);
        tree
    }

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
        let (mut items, mut entries) = (std::mem::take(&mut self.build_order), std::mem::take(&mut self.arrivals));
        items.extend(entries.iter().enumerate().map(|(number, entry)| Item::new(number, &entry.bounds)));
        self.build(&mut items, &|number| (entries[number].child, entries[number].bounds));

        // The leaves were made in the order in which the items now are.
        self.earlier.resize(self.nodes.len(), Boxes::EMPTY);
        let mut placed = items.iter().map(|item| &entries[item.number()]);
        for (leaf, node) in self.nodes.iter_mut().enumerate().filter(|(_, node)| node.height == 0) {
            for (lane, entry) in (0..node.count as usize).zip(&mut placed) {
                self.homes[entry.child as usize] = (leaf * FANOUT + lane) as u32;
                self.earlier[leaf].set(3, lane, &entry.earlier);
                node.changed |= entry.earlier != entry.bounds;
            }
            self.changed.extend(node.changed.then_some(leaf as u32));
        }
        // A tree that is filled from nothing may never be built again.
        let is_first = self.waste == 0.0;
        items.clear();
        entries.clear();
        if is_first {
            trim(&mut items);
            trim(&mut entries);
        }
        (self.build_order, self.arrivals, self.waste, self.built_count) = (items, entries, 0.0, self.count);
    }

    fn build(&mut self, items: &mut [Item], source: Source) {
        self.nodes.reserve(items.len().div_ceil(FANOUT - 1) + super::walk::MAX_HEIGHT.min(items.len() / FANOUT));
        self.root = match items.len() {
            0 => NONE,
            count => self.build_node((count.max(2) - 1).ilog(FANOUT) as u8, items, source) as u32,
        };
    }

    fn build_node(&mut self, height: u8, items: &mut [Item], source: Source) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node::new(height));
        if height > 0 {
            self.distribute(index, items, source);
        } else {
            items
                .iter()
                .map(|item| source(item.number()))
                .for_each(|(item, bounds)| self.nodes[index].push(item, &bounds));
            self.seal(index);
        }
        index
    }

    /// Adds children to `node` that hold `items`, all but one of them full.
    fn distribute(&mut self, node: usize, items: &mut [Item], source: Source) {
        let height = self.nodes[node].height;
        let capacity = FANOUT.pow(height.into());
        if items.len() <= capacity {
            let child = self.build_node(height - 1, items, source);
            let bounds = self.seal(child).bounds;
            self.nodes[child].parent = (node * FANOUT) as u32 + u32::from(self.nodes[node].count);
            return self.nodes[node].push(child as u32, &bounds);
        }
        let place = items.len().div_ceil(capacity) / 2 * capacity;
        [cut::<0>, cut::<1>, cut::<2>][widest_axis(items)](items, place);
        let (low, high) = items.split_at_mut(place);
        self.distribute(node, low, source);
        self.distribute(node, high, source);
    }
}
