//! How much work and memory scripts may use. Work is counted and not timed, so a run fails alike on every machine.

use mlua::{Lua, VmState};
use std::cell::Cell;

/// What scripts may use before they are stopped with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// For one call of a hook or handler. A turn of a loop, a call and a return count 1 each, and a call into the
    /// engine mostly from 10 to a few hundred. One that reads a file or visits every body counts thousands.
    /// Default: 50 million.
    pub work: u32,
    /// The bytes for all scripts of one scene. They get at least 1 MiB. Default: 256 MiB.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { work: 50_000_000, memory: 256 << 20 }
    }
}

/// A call that has done this much work also pays for what it allocates. Otherwise a loop that builds ever longer
/// strings would run for hours.
const WORK_BEFORE_METERING: u64 = 10_000;
const BYTES_PER_WORK: usize = 128;

pub struct Budget {
    limits: Limits,
    /// By the innermost hook or handler.
    spent: Cell<u64>,
    last_memory: Cell<Option<usize>>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, spent: Cell::new(0), last_memory: Cell::new(None) }
    }

    #[inline]
    pub fn charge(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    /// Once the budget is gone this fails every time, so `pcall` cannot carry on.
    #[inline]
    pub fn interrupt(&self, lua: &Lua) -> mlua::Result<VmState> {
        self.charge(1);
        if self.spent.get() > WORK_BEFORE_METERING {
            let memory = lua.used_memory();
            let before = self.last_memory.replace(Some(memory)).unwrap_or(memory);
            self.charge((memory.saturating_sub(before) / BYTES_PER_WORK) as u64);
        }
        if self.spent.get() > u64::from(self.limits.work) { Err(self.exhausted()) } else { Ok(VmState::Continue) }
    }

    #[cold]
    fn exhausted(&self) -> mlua::Error {
        mlua::Error::runtime(format!("ran past its limit of {} operations: is this loop endless?", self.limits.work))
    }

    /// Gives a call a budget of its own, and passes its cost on to the caller. Only a share of a failure is passed on,
    /// so that an endless handler does not take down the script that emitted the event.
    #[inline]
    pub fn separately<T, E>(&self, call: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let outer = self.spent.replace(0);
        self.last_memory.set(None);
        let outcome = call();
        let most = if outcome.is_ok() { u64::MAX } else { u64::from(self.limits.work / 8) };
        self.spent.set(outer + self.spent.get().min(most));
        outcome
    }

    /// For the engine's own calls into Lua between hooks.
    #[inline]
    pub fn renew(&self) {
        self.spent.set(0);
    }

    pub fn limit_memory(&self, lua: &Lua) -> mlua::Result<()> {
        lua.set_memory_limit(self.limits.memory.max(1 << 20)).map(drop)
    }

    /// A script that ran out of memory may have left it in a global. The others then get some room above that.
    pub fn recover_memory(&self, lua: &Lua) -> mlua::Result<()> {
        let limit = self.limits.memory.max(1 << 20);
        lua.set_memory_limit(0)?;
        let collected = lua.gc_collect();
        lua.set_memory_limit((lua.used_memory() + limit / 4).clamp(limit, limit.saturating_mul(2)))?;
        collected
    }

    pub fn memory_limit(&self) -> usize {
        self.limits.memory
    }
}
