//! Where helper threads come from.

use super::{Executor, crew::Helper};
use crate::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(super) enum Pool {
    None,
    #[default]
    Global,
    Given {
        pool: Arc<ThreadPool>,
        threads: usize,
    },
}

impl Pool {
    pub fn new(threads: usize) -> Result<Self, Error> {
        let builder = ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|index| format!("cairn-{index}"));
        let pool = builder.build().map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self::Given { pool: Arc::new(pool), threads })
    }

    pub fn threads(&self) -> usize {
        match self {
            Self::None => 1,
            Self::Global => rayon::current_num_threads(),
            Self::Given { threads, .. } => *threads,
        }
    }

    pub fn spawn(&self, helper: Helper) {
        match self {
            Self::None => {}
            Self::Global => rayon::spawn(|| helper.run()),
            Self::Given { pool, .. } => pool.spawn(|| helper.run()),
        }
    }
}

/// Uses the game's own pool. The calling thread stands in for one of its threads.
impl From<Arc<ThreadPool>> for Executor {
    fn from(pool: Arc<ThreadPool>) -> Self {
        Self { pool: Pool::Given { threads: pool.current_num_threads(), pool }, ..Self::default() }
    }
}
