//! Collects tests of one kind of pair until they fill the lanes.

use super::{Buffers, Outcome, Probe, collide};
use crate::Dim;
use crate::exec::Shared;
use crate::lanes::{Lanes, MAX_WIDTH, lanes_where};
use crate::storage::Kind;
use std::ops::{Deref, DerefMut};

/// The most times that a pair is moved ahead and tested again.
const MAX_RETESTS: u8 = 16;

/// A list that does not clear the memory that it reuses.
#[derive(Default)]
pub(crate) struct Outcomes<D: Dim> {
    all: Vec<Outcome<D>>,
    len: usize,
}

impl<D: Dim> Outcomes<D> {
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<D: Dim> Deref for Outcomes<D> {
    type Target = [Outcome<D>];

    #[inline(always)]
    fn deref(&self) -> &[Outcome<D>] {
        &self.all[..self.len]
    }
}

impl<D: Dim> DerefMut for Outcomes<D> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Outcome<D>] {
        &mut self.all[..self.len]
    }
}

/// The lanes past `len` hold earlier probes, whose results are dropped.
pub(crate) struct Batch<'a, D: Dim, L: Lanes> {
    kinds: [Kind; 2],
    exact: bool,
    len: usize,
    probes: [Probe<'a, D>; MAX_WIDTH],
    times: [f32; MAX_WIDTH],
    retests: [u8; MAX_WIDTH],
    /// Each probe's place among the outcomes.
    targets: [usize; MAX_WIDTH],
    buffers: &'a mut Buffers<D, L>,
    outcomes: &'a mut Outcomes<D>,
}

impl<'a, D: Dim, L: Lanes> Batch<'a, D, L> {
    /// Appends one outcome for each probe.
    #[inline(always)]
    pub fn test_all(
        kinds: [Kind; 2],
        probes: impl Iterator<Item = Probe<'a, D>>,
        buffers: &'a mut Buffers<D, L>,
        outcomes: &'a mut Outcomes<D>,
    ) {
        Self::test(kinds, false, probes, buffers, outcomes);
    }

    #[inline(always)]
    fn test(
        kinds: [Kind; 2],
        exact: bool,
        mut probes: impl Iterator<Item = Probe<'a, D>>,
        buffers: &'a mut Buffers<D, L>,
        outcomes: &'a mut Outcomes<D>,
    ) {
        let Some(first) = probes.next() else { return };
        let (times, retests, targets) = Default::default();
        let mut batch =
            Self { kinds, exact, len: 0, probes: [first; MAX_WIDTH], times, retests, targets, buffers, outcomes };
        batch.push(first);
        probes.for_each(|probe| batch.push(probe));
        while batch.len > 0 {
            batch.run();
        }
    }

    #[inline(always)]
    fn push(&mut self, probe: Probe<'a, D>) {
        let lane = self.len % MAX_WIDTH;
        (self.probes[lane], self.times[lane], self.retests[lane], self.targets[lane]) =
            (probe, 0.0, 0, self.outcomes.len);
        self.outcomes.len += 1;
        self.len += 1;
        while self.len == L::WIDTH {
            self.run();
        }
    }

    /// Keeps the probes that must be tested again.
    fn run(&mut self) {
        if self.outcomes.all.len() < self.outcomes.len {
            self.outcomes.all.resize(self.outcomes.len, Outcome::default());
        }
        L::enter(
            #[inline(always)]
            || {
                let (time, len) = (L::load(&self.times), std::mem::take(&mut self.len));
                let (outcome, next_time) = collide(self.kinds, &self.probes, time, self.exact, self.buffers);
                let outcomes = Shared::new(&mut self.outcomes.all);
                outcomes.scatter_field::<L, Outcome<D>>(len, |lane| self.targets[lane], |outcome| outcome, &outcome);
                let next_times = next_time.to_array();
                for lane in lanes_where(next_time.above(time), len) {
                    if self.retests[lane] < MAX_RETESTS {
                        let kept = self.len;
                        (self.probes[kept], self.targets[kept]) = (self.probes[lane], self.targets[lane]);
                        (self.times[kept], self.retests[kept]) = (next_times[lane], self.retests[lane] + 1);
                        self.len += 1;
                    }
                }
            },
        );
    }
}

/// What [`measure`] reuses.
pub(crate) type MeasureBuffers<D> = (Buffers<D, f32>, Outcomes<D>);

/// One pair as it stands now, however far apart.
pub(crate) fn measure<D: Dim>(
    kinds: [Kind; 2],
    probe: Probe<D>,
    unit: f32,
    (buffers, outcomes): &mut MeasureBuffers<D>,
) -> Outcome<D> {
    outcomes.clear();
    buffers.unit = unit;
    Batch::test(kinds, true, std::iter::once(probe), buffers, outcomes);
    outcomes[0]
}
