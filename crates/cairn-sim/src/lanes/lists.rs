//! Walks one list for each lane, though the lists differ in length.

use super::{Lanes, MAX_WIDTH, Quad, gather_quads, lanes_of};

/// Past its end a list repeats its first quad. So a loop over the longest list closes every lane's outline,
/// and a search that prefers the earlier of equals does not depend on the other lanes.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'a> {
    lists: [&'a [Quad]; MAX_WIDTH],
    shortest: usize,
    longest: usize,
}

impl<'a> Lists<'a> {
    #[inline(always)]
    pub fn new<L: Lanes>(list: impl Fn(usize) -> &'a [Quad]) -> Self {
        let lists = lanes_of::<L, _>(list);
        let (mut shortest, mut longest) = (usize::MAX, 0);
        for list in lists {
            (shortest, longest) = (shortest.min(list.len()), longest.max(list.len()));
        }
        Self { lists, shortest, longest }
    }

    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.longest
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, index: usize) -> [L; 4] {
        if index < self.shortest {
            gather_quads(
                #[inline(always)]
                // SAFETY: no list is shorter than `shortest`.
                |lane| unsafe { self.lists[lane].get_unchecked(index) },
            )
        } else {
            gather_quads(
                #[inline(always)]
                |lane| &self.lists[lane][if index < self.lists[lane].len() { index } else { 0 }],
            )
        }
    }

    #[inline(always)]
    pub fn lengths<L: Lanes>(&self) -> L {
        L::from_fn(|lane| self.lists[lane].len() as i32 as f32)
    }
}
