//! Constraints in lanes. A row holds constraints of one colour, so no two of its lanes move the same body.

use super::bodies::Bodies;
use crate::body::Response;
use crate::exec::{Crew, Shared, Slots, share_of};
use crate::islands::{GROUND_SLOT, OVERFLOW, Schedule};
use crate::lanes::{Lanes, MAX_WIDTH, gather, lanes_of, unroll};
use crate::math::{Angular, Linear, Twist, Vector};
use crate::{Dim, Locks};
use std::ops::Range;

/// The most rows that [`Rows::in_groups`] hands out together.
pub(super) const GROUP: usize = 8;
/// Fewer rows than this are solved sooner than they are handed to another thread.
const GRAIN: usize = 12;

/// The ties of a row. The lanes past `len` repeat the first id and have the ground at both ends, so they do nothing.
pub(super) struct Ties {
    pub ids: [u32; MAX_WIDTH],
    slots: [[u32; MAX_WIDTH]; 2],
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

/// The two bodies of each constraint of a row.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Ends<D: Dim, L: Lanes> {
    read: [Slots<Twist<D>>; 2],
    write: [Slots<Twist<D>>; 2],
    /// Whether any lane has locks. They are kept as bits, so that the other rows carry little.
    pub locked: bool,
    locks: [[Locks; MAX_WIDTH]; 2],
    pub response: [Response<D, L>; 2],
}

/// The velocities, or the displacements, at both ends.
pub(super) type Twists<D, L> = [Twist<D, L>; 2];

impl<D: Dim, L: Lanes> Ends<D, L> {
    #[inline(always)]
    pub fn set(&mut self, bodies: &Bodies<D>, ties: &Ties, spare_slot: u32) {
        unroll!(for side in [0, 1] {
            let (read, mut write) = (ties.slots[side], ties.slots[side]);
            self.response[side] = gather::<L, _>(|lane| &bodies.response[read[lane] as usize]);
            for (slot, inverse_mass) in write.iter_mut().zip(self.response[side].inverse_mass.to_array()) {
                *slot = if inverse_mass > 0.0 { *slot } else { spare_slot };
            }
            (self.read[side], self.write[side]) = (Slots::new(read), Slots::new(write));
        });
        self.locked = false;
        if let Some(locks) = bodies.locks {
            self.locks = ties.slots.map(|slots| lanes_of::<L, _>(|lane| locks[slots[lane] as usize]));
            self.locked =
                self.locks.as_flattened().iter().any(|locks| locks.intersects(Locks::X | Locks::Y | Locks::Z));
        }
    }

    /// 1 along each axis on which the body is free, else 0.
    #[inline(always)]
    fn freedom(&self, side: usize) -> Linear<D, L> {
        let mut freedom = Vector::filled(L::one());
        if self.locked {
            for axis in 0..D::AXES {
                freedom[axis] = L::from_fn(|lane| f32::from(self.locks[side][lane].bits() >> axis & 1 == 0));
            }
        }
        freedom
    }

    #[inline(always)]
    pub fn load(&self, twists: Shared<Twist<D>>) -> Twists<D, L> {
        [twists.gather::<L>(&self.read[0]), twists.gather::<L>(&self.read[1])]
    }

    #[inline(always)]
    pub fn store(&self, bodies: &Bodies<D>, velocities: &Twists<D, L>) {
        bodies.velocity.scatter::<L>(&self.write[0], &velocities[0]);
        bodies.velocity.scatter::<L>(&self.write[1], &velocities[1]);
    }

    /// The relative velocity that a unit impulse along each world axis gives the centres of mass.
    #[inline(always)]
    pub fn inverse_masses(&self) -> Linear<D, L> {
        self.inverse_masses_of(0) + self.inverse_masses_of(1)
    }

    /// A locked axis keeps a trace of its response, so that a matrix made from these can be inverted.
    #[inline(always)]
    pub fn inverse_masses_of(&self, side: usize) -> Linear<D, L> {
        self.freedom(side).greater(Vector::filled(L::splat(1e-4))) * self.response[side].inverse_mass
    }

    #[inline(always)]
    fn without_locked(&self, changes: [Linear<D, L>; 2]) -> [Linear<D, L>; 2] {
        [changes[0].product(self.freedom(0)), changes[1].product(self.freedom(1))]
    }

    /// Applies impulses to the second body, and their opposites to the first.
    #[inline(always)]
    pub fn apply(&self, velocities: &mut Twists<D, L>, linear: Linear<D, L>, angular: [Angular<D, L>; 2]) {
        let mut changes = [linear * self.response[0].inverse_mass, linear * self.response[1].inverse_mass];
        if self.locked {
            changes = self.without_locked(changes);
        }
        velocities[0].linear -= changes[0];
        velocities[1].linear += changes[1];
        self.turn(velocities, angular);
    }

    #[inline(always)]
    pub fn turn(&self, velocities: &mut Twists<D, L>, angular: [Angular<D, L>; 2]) {
        velocities[0].angular -= self.response[0].inverse_inertia.times(angular[0]);
        velocities[1].angular += self.response[1].inverse_inertia.times(angular[1]);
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
