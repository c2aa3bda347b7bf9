//! Threads. A world holds none: they are lent to it for one step.
#![allow(unsafe_code)]

mod crew;
mod parts;
#[cfg(feature = "parallel")]
mod pool;
#[cfg(not(feature = "parallel"))]
#[path = "no_pool.rs"]
mod pool;
mod shared;

pub(crate) use crew::Crew;
pub(crate) use parts::{even_parts, part_count, share_of};
pub(crate) use shared::{Shared, Slots};

use crate::{Error, Simd};
use pool::Pool;

/// The threads and the instruction set that a step may use. No choice here changes a bit of the result.
///
/// The default is every thread of rayon's global pool, and the best instruction set.
#[derive(Clone, Debug)]
pub struct Executor {
    pool: Pool,
    simd: Simd,
    timed: bool,
}

impl Default for Executor {
    fn default() -> Self {
        Self { pool: Pool::default(), simd: Simd::best(), timed: false }
    }
}

impl Executor {
    /// The most threads that a step uses.
    pub const MAX_THREADS: usize = 256;

    /// The calling thread alone.
    pub fn single() -> Self {
        Self { pool: Pool::None, ..Self::default() }
    }

    /// The calling thread and `threads - 1` new ones. Without the `parallel` feature, the calling thread alone.
    pub fn new(threads: usize) -> Result<Self, Error> {
        match threads {
            1 => Ok(Self::single()),
            2..=Self::MAX_THREADS => Ok(Self { pool: Pool::new(threads)?, ..Self::default() }),
            _ => Err(Error::invalid("threads", format!("must be from 1 to {}, but is {threads}", Self::MAX_THREADS))),
        }
    }

    /// Uses no instruction set above `cap`.
    pub fn with_simd(self, cap: Simd) -> Self {
        Self { simd: cap.min(Simd::best()), ..self }
    }

    /// Has each step read the clock between its stages, for [`Stats::time`](crate::Stats::time). Not in a browser,
    /// where the standard library's clock panics.
    pub fn timed(self) -> Self {
        Self { timed: cfg!(not(target_os = "unknown")), ..self }
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.timed
    }

    /// The instruction set in use.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// How many threads a large step uses, the calling one included.
    pub fn threads(&self) -> usize {
        self.pool.threads().min(Self::MAX_THREADS)
    }

    /// Runs one step's `work` with a crew of at most `useful` threads.
    pub(crate) fn with_crew(&self, useful: usize, work: impl FnOnce(Crew)) {
        // Asking the global pool for its size would start its threads.
        let size = if useful > 1 { useful.min(self.threads()) } else { 1 };
        Crew::gather(size, self.simd, self.timed, |helper| self.pool.spawn(helper), work);
    }
}
