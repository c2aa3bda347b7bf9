//! For each body, the pairs or the joints that it is part of.

use super::{Key, NONE, chain, put};
use crate::error::ensure;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Neighbours {
    previous: u32,
    next: u32,
}

/// Doubly linked lists through the ends of edges. End `2 * edge + side` is in the list of that side's body.
#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Adjacency {
    /// Each list's first end, by moving body.
    of_moving: Vec<u32>,
    /// Only for the static bodies that have edges, so that the others add nothing to a clone.
    #[serde(serialize_with = "crate::snapshot::sorted")]
    of_static: FxHashMap<Key, u32>,
    ends: Vec<Neighbours>,
}

impl Adjacency {
    pub fn add_moving_body(&mut self, body: u32) {
        put(&mut self.of_moving, body, NONE);
    }

    fn replace_first(&mut self, body: Key, end: u32) -> u32 {
        match body.moving() {
            Some(body) => std::mem::replace(&mut self.of_moving[body as usize], end),
            None if end == NONE => self.of_static.remove(&body).unwrap_or(NONE),
            None => self.of_static.insert(body, end).unwrap_or(NONE),
        }
    }

    pub fn connect(&mut self, edge: u32, bodies: [Key; 2]) {
        for (end, body) in (2 * edge..).zip(bodies) {
            let next = self.replace_first(body, end);
            put(&mut self.ends, end, Neighbours { previous: NONE, next });
            if let Some(next) = self.ends.get_mut(next as usize) {
                next.previous = end;
            }
        }
    }

    pub fn disconnect(&mut self, edge: u32, bodies: [Key; 2]) {
        for (end, body) in (2 * edge as usize..).zip(bodies) {
            let Neighbours { previous, next } = self.ends[end];
            match self.ends.get_mut(previous as usize) {
                Some(previous) => previous.next = next,
                None => _ = self.replace_first(body, next),
            }
            if let Some(next) = self.ends.get_mut(next as usize) {
                next.previous = previous;
            }
        }
    }

    /// Checks that the lists hold both ends of each edge that is `used`, and nothing else.
    pub fn check(&self, moving: usize, used: &[bool], bodies_of: impl Fn(usize) -> [Key; 2]) -> Result<(), String> {
        ensure!(self.of_moving.len() == moving && self.ends.len() == 2 * used.len(), "a list of edges is missing");
        ensure!(self.of_static.keys().all(|body| body.is_static()), "a list of edges is misplaced");
        let mut count = 0;
        for (body, &first) in
            (0..).map(Key).zip(&self.of_moving).chain(self.of_static.iter().map(|(&body, end)| (body, end)))
        {
            let (mut previous, mut end) = (NONE, first);
            while end != NONE {
                let (edge, side) = (end as usize / 2, end as usize % 2);
                let belongs = used.get(edge) == Some(&true) && bodies_of(edge)[side] == body;
                ensure!(belongs && self.ends[end as usize].previous == previous, "edge {edge} is wrongly linked");
                (previous, end, count) = (end, self.ends[end as usize].next, count + 1);
            }
        }
        ensure!(count == 2 * used.iter().filter(|&&used| used).count(), "an edge is in no list");
        Ok(())
    }

    /// The edges of whichever body has fewer, among which are all that join the two.
    pub fn edges_near(&self, [a, b]: [Key; 2]) -> impl Iterator<Item = u32> {
        let mut of_b = self.edges(b);
        self.edges(if self.edges(a).all(|_| of_b.next().is_some()) { a } else { b })
    }

    pub fn edges(&self, body: Key) -> impl Iterator<Item = u32> {
        let first = match body.moving() {
            Some(body) => self.of_moving[body as usize],
            None => self.of_static.get(&body).copied().unwrap_or(NONE),
        };
        chain(first, |end| self.ends[end as usize].next).map(|end| end / 2)
    }
}
