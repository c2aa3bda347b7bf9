//! Shares out the stages of one step.
//!
//! A step has hundreds of stages of a few microseconds each, too short to wake a thread for. So helpers join once
//! and spin between stages. The calling thread can finish any stage alone, and never waits for a helper to arrive.
//!
//! Two hand-overs order all memory. The leader offers tasks with a release, which a claim acquires, so a task sees its
//! job and all earlier stages. A helper counts its tasks as finished with a release, which the leader acquires before
//! it goes on. Whatever else a task writes, atomic or not, relies on those two.

use super::parts::{even_parts, part_count, tasks_of};
use crate::Simd;
use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

/// Takes a task's number and the number of the worker that runs it.
type Job<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Takes a part of a range and the number of the worker that runs it.
type RangeJob<'a> = &'a (dyn Fn(Range<usize>, usize) + Sync);

/// Keeps a value away from its neighbours' cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

/// One worker's unclaimed tasks, as `start << 32 | end`. A worker gets the same share of each stage, so it
/// finds its data in its own cache. It claims from the front, and the others from the back.
#[derive(Default)]
struct Share {
    tasks: AtomicU64,
    /// Points to a `Job`, which lives until every task is finished.
    job: AtomicPtr<()>,
}

impl Share {
    fn claim(&self, own: bool) -> Option<usize> {
        let bounds = |tasks: u64| ((tasks >> 32) as usize, tasks as u32 as usize);
        let shrink = |tasks| {
            let (start, end) = bounds(tasks);
            (start < end).then(|| if own { tasks + (1 << 32) } else { tasks - 1 })
        };
        let (start, end) = bounds(self.tasks.fetch_update(AcqRel, Acquire, shrink).ok()?);
        Some(if own { start } else { end - 1 })
    }
}

#[derive(Default)]
struct Board {
    shares: Vec<Apart<Share>>,
    finished: Apart<AtomicUsize>,
    closed: AtomicBool,
    panicked: AtomicBool,
}

impl Board {
    /// Runs the unclaimed tasks of one share, and counts them.
    fn drain(&self, share: usize, worker: usize) -> usize {
        let (mut count, own, share) = (0, share == worker, &self.shares[share].0);
        while let Some(task) = share.claim(own) {
            // SAFETY: the job was stored before the task was offered, and `Crew::run` keeps it alive until
            // the task is counted as finished.
            let job = unsafe { *share.job.load(Relaxed).cast::<Job>() };
            if catch_unwind(AssertUnwindSafe(|| job(task, worker))).is_err() {
                self.panicked.store(true, Relaxed);
            }
            count += 1;
        }
        count
    }

    fn drain_others(&self, worker: usize) -> usize {
        let size = self.shares.len();
        (1..size).map(|offset| self.drain((worker + offset) % size, worker)).sum()
    }
}

/// Spins briefly, then offers the core to others, in case there are more threads than cores.
fn pause(spins: &mut u32) {
    *spins = spins.saturating_add(1);
    if *spins < 1000 { std::hint::spin_loop() } else { std::thread::yield_now() }
}

/// A thread's place in a crew.
pub(super) struct Helper {
    board: Arc<Board>,
    worker: usize,
}

impl Helper {
    #[cfg_attr(not(feature = "parallel"), expect(dead_code))]
    pub fn run(self) {
        let (board, mut spins) = (&*self.board, 0);
        while !board.closed.load(Relaxed) {
            let own = board.drain(self.worker, self.worker);
            if own == 0 {
                pause(&mut spins);
                continue;
            }
            board.finished.0.fetch_add(own, Release);
            // A share of one task has been claimed by now, and a look would only take its cache line away.
            let taken = if own > 1 { board.drain_others(self.worker) } else { 0 };
            if taken > 0 {
                board.finished.0.fetch_add(taken, Release);
            }
            spins = 0;
        }
    }
}

/// Sends the helpers home, also when the step panics.
struct Closer(Arc<Board>);

impl Drop for Closer {
    fn drop(&mut self) {
        self.0.closed.store(true, Relaxed);
    }
}

/// The threads of one step, seen from the one that leads them.
#[derive(Clone, Copy)]
pub(crate) struct Crew<'a> {
    board: Option<&'a Board>,
    leader: usize,
    pub simd: Simd,
    /// Adds up the time of the shared stages, if the step is timed. Only the leader may start a stage, and this also
    /// keeps a task from capturing the crew.
    shared_time: Option<&'a Cell<Duration>>,
}

impl Crew<'_> {
    pub(super) fn gather(size: usize, simd: Simd, timed: bool, spawn: impl Fn(Helper), work: impl FnOnce(Crew)) {
        if size == 1 {
            return work(Crew::solo(0, simd));
        }
        let board =
            Closer(Arc::new(Board { shares: (0..size).map(|_| Apart::default()).collect(), ..Board::default() }));
        (1..size).for_each(|worker| spawn(Helper { board: board.0.clone(), worker }));
        let shared_time = Cell::default();
        work(Crew { board: Some(&board.0), leader: 0, simd, shared_time: timed.then_some(&shared_time) });
    }

    /// A crew of one worker, for the stages inside a task.
    pub fn solo(worker: usize, simd: Simd) -> Self {
        Self { board: None, leader: worker, simd, shared_time: None }
    }

    /// How much of the step so far was shared between threads. Zero unless it is timed.
    pub fn shared_time(&self) -> Duration {
        self.shared_time.map(Cell::get).unwrap_or_default()
    }

    pub fn size(&self) -> usize {
        self.board.map_or(1, |board| board.shares.len())
    }

    /// Calls `job(task, worker)` once for each task, and returns when all are done.
    pub fn run(&self, tasks: usize, job: Job) {
        let Some(board) = self.board.filter(|_| tasks > 1) else {
            return (0..tasks).for_each(|task| job(task, self.leader));
        };
        let clock = self.shared_time.map(|total| (total, Instant::now()));
        let before = board.finished.0.load(Relaxed);
        for (worker, Apart(share)) in board.shares.iter().enumerate().rev() {
            let Range { start, end } = tasks_of(worker, board.shares.len(), tasks);
            share.job.store((&raw const job).cast_mut().cast(), Relaxed);
            share.tasks.store((start as u64) << 32 | end as u64, Release);
        }
        let (own, mut spins) = (board.drain(0, 0) + board.drain_others(0), 0);
        while board.finished.0.load(Acquire) - before < tasks - own {
            pause(&mut spins);
        }
        clock.into_iter().for_each(|(total, start)| total.set(total.get() + start.elapsed()));
        assert!(!board.panicked.load(Relaxed), "a task of the step panicked");
    }

    /// Calls `job(part, worker)` on parts that cover `range`, none much shorter than `grain`. For work of uneven cost.
    pub fn split(&self, range: Range<usize>, grain: usize, job: RangeJob) {
        const TASKS_PER_WORKER: usize = 4;
        let (size, parts) = (self.size(), range.len() / grain);
        self.run_parts(range, if parts < size { parts } else { size * (parts / size).min(TASKS_PER_WORKER) }, job);
    }

    /// The same with one part for each worker. For many short passes over the same data, which then stays in one cache:
    /// to fetch it from another core takes longer than to wait for that core.
    pub fn share(&self, range: Range<usize>, grain: usize, job: RangeJob) {
        self.run_parts(range.clone(), part_count(range.len(), grain, self.size()), job);
    }

    fn run_parts(&self, range: Range<usize>, parts: usize, job: RangeJob) {
        if self.board.is_some() && parts > 1 {
            self.run(parts, &move |part, worker| job(even_parts(&range, parts, part..part + 1), worker));
        } else if !range.is_empty() {
            job(range, self.leader);
        }
    }
}
