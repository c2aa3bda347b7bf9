//! Constraints in lanes. A row holds constraints of one colour, so no two of its lanes move the same body.

use crate::exec::{Crew, Shared, share_of};
use crate::islands::{GROUND_SLOT, OVERFLOW, Schedule};
use crate::lanes::{Lanes, MAX_WIDTH};
use std::ops::Range;

/// The most rows that [`Rows::in_groups`] hands out together.
pub(super) const GROUP: usize = 8;
/// Fewer rows than this are solved sooner than they are handed to another thread.
const GRAIN: usize = 12;

/// The ties of a row. The lanes past `len` repeat the first id and have the ground at both ends, so they do nothing.
pub(super) struct Ties {
    pub ids: [u32; MAX_WIDTH],
    pub slots: [[u32; MAX_WIDTH]; 2],
    pub len: usize,
}

impl Ties {
    #[inline(always)]
    fn new(schedule: &Schedule, span: &Range<u32>) -> Self {
        let (first, len) = (span.start as usize, span.end - span.start);
        let column = |column: &[u32], padding: u32| {
            let mut lanes: [u32; MAX_WIDTH] = column[first..][..MAX_WIDTH].try_into().expect("it is that long");
            for (lane, value) in (0..).zip(&mut lanes) {
                *value = if lane < len { *value } else { padding };
            }
            lanes
        };
        let slots = [column(&schedule.slots[0], GROUND_SLOT), column(&schedule.slots[1], GROUND_SLOT)];
        Self { ids: column(&schedule.ids, schedule.ids[first]), slots, len: len as usize }
    }
}

/// The rows of one colour.
struct Color {
    rows: Range<usize>,
    /// The fewest of them that a thread may have.
    grain: usize,
    /// How many of them may be solved together.
    group: usize,
}

/// The buffers behind [`Rows`], for a schedule's rigs or for the rest.
#[derive(Default)]
pub(super) struct Layout<Row, const RIGS: bool = false> {
    rows: Vec<Row>,
    /// By row: its part of the schedule.
    spans: Vec<Range<u32>>,
    /// Those in use.
    colors: Vec<Color>,
}

impl<Row: Default, const RIGS: bool> Layout<Row, RIGS> {
    pub fn arrange<'a, Source>(
        &'a mut self,
        schedule: &'a Schedule,
        sources: Shared<'a, Source>,
        width: usize,
    ) -> Rows<'a, Row, Source> {
        self.spans.clear();
        self.colors.clear();
        for (color, ties) in schedule.colors(RIGS) {
            // The ties without a colour may share bodies, so one thread takes them one at a time.
            let (width, grain, group) = if color == OVERFLOW { (1, usize::MAX, 1) } else { (width, GRAIN, GROUP) };
            let first = self.spans.len();
            self.spans.extend(ties.clone().step_by(width).map(|at| at as u32..ties.end.min(at + width) as u32));
            self.colors.push(Color { rows: first..self.spans.len(), grain, group });
        }
        self.rows.resize_with(self.rows.len().max(self.spans.len()), Row::default);
        Rows { rows: Shared::new(&mut self.rows), spans: &self.spans, colors: &self.colors, schedule, sources }
    }
}

/// A tile's rows of one kind. A task owns the rows of its range.
pub(super) struct Rows<'a, Row, Source> {
    rows: Shared<'a, Row>,
    spans: &'a [Range<u32>],
    colors: &'a [Color],
    schedule: &'a Schedule,
    /// What the ties' ids index.
    sources: Shared<'a, Source>,
}

impl<Row: Send + Sync, Source: Send + Sync> Rows<'_, Row, Source> {
    /// Runs `kernel` on each row, with its ties and the worker's number, a colour at a time.
    pub fn in_order<L: Lanes>(&self, crew: Crew, kernel: impl Fn(&mut Row, &Ties, usize) + Sync) {
        let job = |rows, worker| self.run::<L>(rows, worker, &kernel);
        if crew.size() == 1 {
            return crew.share(0..self.spans.len(), usize::MAX, &job);
        }
        self.colors.iter().for_each(|color| crew.share(color.rows.clone(), color.grain, &job));
    }

    /// Runs `kernel` on a few rows of one colour at a time, with the worker's number.
    pub fn in_groups<L: Lanes>(&self, crew: Crew, kernel: impl Fn(&mut [Row], usize) + Sync) {
        for &Color { ref rows, grain, group } in self.colors {
            let job = |rows, worker| {
                L::enter(
                    #[inline(always)]
                    || {
                        for rows in self.rows.claim_range(rows).chunks_mut(group) {
                            kernel(rows, worker);
                        }
                    },
                );
            };
            crew.share(rows.clone(), grain, &job);
        }
    }

    /// For a `kernel` that writes no velocity. Each worker keeps the rows that it has in the other passes.
    pub fn in_any_order<L: Lanes>(&self, crew: Crew, kernel: impl Fn(&mut Row, &Ties, usize) + Sync) {
        let size = crew.size();
        if size == 1 || self.spans.len() < 2 * GRAIN {
            return self.in_order::<L>(crew, kernel);
        }
        crew.run(size, &|owner, worker| {
            for color in self.colors {
                self.run::<L>(share_of(owner, size, color.rows.clone(), color.grain), worker, &kernel);
            }
        });
    }

    #[inline(never)]
    fn run<L: Lanes>(&self, rows: Range<usize>, worker: usize, kernel: &impl Fn(&mut Row, &Ties, usize)) {
        L::enter(
            #[inline(always)]
            || {
                for (row, span) in self.rows.claim_range(rows.clone()).iter_mut().zip(&self.spans[rows]) {
                    let ahead = span.start as usize + 2 * L::WIDTH;
                    for &id in self.schedule.ids.get(ahead..ahead + L::WIDTH).unwrap_or(&[]) {
                        self.sources.prefetch(id as usize);
                    }
                    kernel(row, &Ties::new(self.schedule, span), worker);
                }
            },
        );
    }
}
