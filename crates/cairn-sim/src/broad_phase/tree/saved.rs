//! A tree is saved as its items' boxes, and built again. Its shape depends on the threads that moved them.

use super::node::{self, Aabb, Entry};
use super::{ARRIVING, NONE, Tree};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An item's box, and its earlier one if that differs.
type Item = Option<(Aabb, Option<Aabb>)>;

impl Tree {
    pub fn has_size(&self, axes: usize, items: usize) -> bool {
        (self.axes, self.count) == (axes, items)
    }
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let item = |&home: &u32| {
            let Entry { bounds, earlier, .. } = match (home, node::split(home)) {
                (NONE, _) => return None,
                (ARRIVING.., _) => self.arrivals[(home - ARRIVING) as usize],
                (_, (leaf, lane)) => self.entry(leaf, lane),
            };
            Some((bounds, (earlier != bounds).then_some(earlier)))
        };
        (self.axes, self.homes.iter().map(item).collect::<Vec<Item>>()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (axes @ (2 | 3), items) = <(usize, Vec<Item>)>::deserialize(deserializer)? else {
            return Err(D::Error::custom("a tree has 2 or 3 axes"));
        };
        let mut tree = Self { homes: vec![NONE; items.len()], ..Self::new(axes) };
        for (child, item) in (0..).zip(items) {
            let entry = |(bounds, earlier): (_, Option<_>)| Entry { bounds, earlier: earlier.unwrap_or(bounds), child };
            tree.arrivals.extend(item.map(entry));
        }
        tree.count = tree.arrivals.len();
        tree.rebuild();
        Ok(tree)
    }
}
