//! Sorting by a small key, in linear time and without allocating.

/// Sorts items by their bucket, keeping their order within it. Zeroed `ends` become the buckets' ends.
#[inline(always)]
pub(crate) fn counting_sort<T>(items: impl Iterator<Item = (usize, T)> + Clone, ends: &mut [u32], sorted: &mut [T]) {
    items.clone().for_each(|(bucket, _)| ends[bucket] += 1);
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    for (bucket, item) in items {
        sorted[ends[bucket] as usize] = item;
        ends[bucket] += 1;
    }
}
