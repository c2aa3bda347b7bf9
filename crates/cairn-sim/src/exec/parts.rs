//! How a stage's work is cut up among the workers.

use std::ops::Range;

/// One part for each of `workers`, or as many fewer as leaves `grain` in each. At least one.
#[inline]
pub(crate) fn part_count(len: usize, grain: usize, workers: usize) -> usize {
    (len / grain).clamp(1, workers)
}

/// What the `chosen` parts cover, if `range` is cut into `count` even ones.
#[inline]
pub(crate) fn even_parts(range: &Range<usize>, count: usize, chosen: Range<usize>) -> Range<usize> {
    // The product may not fit a 32-bit `usize`.
    let edge = |part: usize| range.start + (range.len() as u64 * part as u64 / count as u64) as usize;
    edge(chosen.start)..edge(chosen.end)
}

/// Those of `tasks` that are offered to one of `workers`. Rounding up gives the first to the leader.
#[inline]
pub(super) fn tasks_of(worker: usize, workers: usize, tasks: usize) -> Range<usize> {
    let edge = |worker: usize| (worker * tasks).div_ceil(workers);
    edge(worker)..edge(worker + 1)
}

/// What [`Crew::share`](super::Crew::share) offers to one of `workers`.
pub(crate) fn share_of(worker: usize, workers: usize, range: Range<usize>, grain: usize) -> Range<usize> {
    let count = part_count(range.len(), grain, workers);
    even_parts(&range, count, tasks_of(worker, workers, count))
}
