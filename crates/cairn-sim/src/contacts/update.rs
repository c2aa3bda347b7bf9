//! Spends each watched pair's budget, and tests those that have none left.
//!
//! The watch list is cut into chunks of a fixed size. A task owns its chunk's pairs and their patches, and notes
//! what must be added or removed, which is done afterwards in the order of the chunks.

use super::{Contacts, Pair, Patch, PatchLink, Stored, Watch};
use crate::Dim;
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, dispatch, gather, lanes_of, padded, prefetch, scatter_to, set_bits};
use crate::narrow_phase::{Batch, Buffers, Detail, Hint, Merger, Outcome, Outcomes, Probe};
use crate::scratch::ByLanes;
use crate::storage::{Adjacency, Collider, Key, Kind, NONE, Stores, Track, Traits};
use crate::tuning::MARGIN;

const CHUNK: usize = 64 * MAX_WIDTH;
const KINDS: usize = Kind::ALL.len();

/// What one chunk found.
#[derive(Default)]
pub(crate) struct Changes<D: Dim> {
    /// Pairs whose boxes no longer overlap.
    pub parted: Vec<u32>,
    /// Patches that no longer exist.
    pub lost: Vec<u32>,
    /// New patches, with their pair.
    pub found: Vec<(u32, Patch<D>)>,
    /// Pairs with a sensor that are out of budget.
    pub sensing: Vec<u32>,
    pub tests: usize,
}

/// An outcome that becomes a patch: a new one, or else the next form of `patch`.
#[derive(Clone, Copy)]
pub(super) struct Renewal {
    pub outcome: u32,
    pub pair: u32,
    pub patch: u32,
}

/// One worker's buffers.
#[derive(Default)]
pub(crate) struct Workspace<D: Dim> {
    /// By the pair's kinds: the places in the watch list that need a test. Those that had no contact are kept apart,
    /// since most of their batches can then stop early.
    stale: Vec<[Vec<u32>; 2]>,
    narrow_phase: ByLanes,
    pub(super) tests: Tests<D>,
}

/// The tests of one kind of pair.
#[derive(Default)]
pub(super) struct Tests<D: Dim> {
    pub outcomes: Outcomes<D>,
    pub renewals: Vec<Renewal>,
    pub mesh: super::mesh::Buffers<D>,
    pub merger: Merger<D>,
    pub seams: super::seams::Buffers<D>,
}

#[derive(Clone, Copy)]
pub(super) struct Updater<'a, D: Dim> {
    pub colliders: [&'a [Collider<D>]; 2],
    tracks: [&'a [Track<D>]; 2],
    watched_colliders: &'a [[Key; 2]],
    pub watched: Shared<'a, Watch<D>>,
    pub budgets: Shared<'a, f32>,
    pub patches: Shared<'a, Stored<D>>,
    pub pairs: &'a [Pair],
    pub adjacency: &'a Adjacency,
    pub ground_pairs: &'a [u32],
    pub links: &'a [PatchLink],
    /// Whether any box changed, without which no pair can have parted.
    reboxed: bool,
    /// Units per metre.
    pub unit: f32,
    pub step: u32,
}

impl<D: Dim> Contacts<D> {
    /// `workspaces` has one for each worker. `changes` is grown to one for each chunk.
    #[expect(clippy::too_many_arguments)]
    pub fn update(
        &mut self,
        stores: &Stores<D>,
        step: u64,
        reboxed: bool,
        unit: f32,
        crew: Crew,
        workspaces: &mut [Workspace<D>],
        changes: &mut Vec<Changes<D>>,
    ) {
        let (count, simd) = (self.watched.len(), crew.simd);
        changes.resize_with(changes.len().max(count.div_ceil(CHUNK)), Changes::default);
        // Whole blocks, padded with the last pair.
        let (whole, Some(&last)) = (count.next_multiple_of(MAX_WIDTH), self.watched_colliders.last()) else { return };
        self.budgets.resize(whole, 0.0);
        self.watched_colliders.resize(whole, last);
        let updater = Updater {
            colliders: stores.colliders(),
            tracks: stores.tracks(),
            watched_colliders: &self.watched_colliders,
            watched: Shared::new(&mut self.watched),
            budgets: Shared::new(&mut self.budgets),
            patches: Shared::new(&mut self.patches),
            pairs: &self.pairs,
            adjacency: &self.adjacency,
            ground_pairs: &self.ground_pairs,
            step: step as u32,
            links: &self.links,
            reboxed,
            unit,
        };
        let (workspaces, changes) = (Shared::new(workspaces), Shared::new(changes));
        crew.run(count.div_ceil(CHUNK), &|chunk, worker| {
            dispatch!(simd, L => updater.update_chunk::<L>(chunk * CHUNK, workspaces.claim(worker), changes.claim(chunk)));
        });
        self.budgets.truncate(count);
        self.watched_colliders.truncate(count);
    }
}

impl<D: Dim> Updater<'_, D> {
    fn update_chunk<L: Lanes>(&self, first: usize, workspace: &mut Workspace<D>, changes: &mut Changes<D>) {
        let Workspace { stale, narrow_phase, tests } = workspace;
        // Room for a busy chunk from the start, so that a steady world does not grow them one day.
        [&mut changes.parted, &mut changes.lost].into_iter().for_each(|list| list.reserve(CHUNK / 8));
        changes.found.reserve(CHUNK / 16);
        tests.renewals.reserve(CHUNK);
        stale.resize_with(KINDS * KINDS, Default::default);

        let classes = self.spend_budgets::<L>(first, stale, changes);
        let buffers = narrow_phase.get::<Buffers<D, L>>();
        buffers.unit = self.unit;
        for class in set_bits(classes) {
            let (kinds, [places, in_contact]) =
                ([Kind::ALL[class / KINDS], Kind::ALL[class % KINDS]], &mut stale[class]);
            places.append(in_contact);
            if kinds[0] == Kind::Mesh {
                self.test_against_meshes(kinds, places, buffers, tests, changes);
            } else {
                self.test_convex(kinds, places, buffers, tests, changes);
            }
            places.clear();
            [places, in_contact].into_iter().for_each(|list| list.reserve(CHUNK));
        }
        self.renew_patches::<L>(tests, changes);
        changes.tests = tests.outcomes.len();
        tests.outcomes.clear();
        tests.renewals.clear();
    }

    /// Returns a bit for each class that has pairs to test.
    fn spend_budgets<L: Lanes>(&self, first: usize, lists: &mut [[Vec<u32>; 2]], changes: &mut Changes<D>) -> u64 {
        let (end, mut classes) = (self.watched.len().min(first + CHUNK), 0);
        // Bits first and lists after, since a loop over each batch's few bits would be mispredicted each time.
        for first in (first..end).step_by(64) {
            let count = 64.min(end - first);
            let [stale, parted] = L::enter(
                #[inline(always)]
                || {
                    let mut found = [0_u64; 2];
                    for offset in (0..count).step_by(L::WIDTH) {
                        let masks = self.spend::<L>(first + offset);
                        found = [0, 1].map(|i| found[i] | u64::from(masks[i]) << offset);
                    }
                    found.map(|bits| bits & (u64::MAX >> (64 - count)))
                },
            );
            set_bits(parted).for_each(|offset| changes.parted.push(self.watched[first + offset].pair));
            for place in set_bits(stale & !parted).map(|offset| first + offset) {
                let Watch { kinds: [a, b], patch, traits, pair, .. } = self.watched[place];
                if traits.contains(Traits::SENSOR) {
                    changes.sensing.push(pair);
                    continue;
                }
                let class = a as usize * KINDS + b as usize;
                lists[class][usize::from(patch != NONE)].push(place as u32);
                classes |= 1 << class;
            }
        }
        classes
    }

    /// One bit for each pair from `place` on that is out of budget, and one for each whose boxes have parted.
    #[inline(always)]
    fn spend<L: Lanes>(&self, place: usize) -> [u32; 2] {
        let keys = &self.watched_colliders[place..][..L::WIDTH];
        let a = lanes_of::<L, _>(|lane| keys[lane][0].pick(&self.tracks));
        let b = lanes_of::<L, _>(|lane| keys[lane][1].pick(&self.tracks));
        let (of_a, of_b) = (gather::<L, _>(|lane| &a[lane].motion), gather::<L, _>(|lane| &b[lane].motion));
        let budgets = self.budgets.claim_range(place..place + L::WIDTH);
        let left = L::load(budgets) - ((of_b.travel - of_a.travel).length() + (of_a.wander + of_b.wander));
        left.store(budgets);
        let mut parted = 0;
        if self.reboxed {
            parted = (!gather::<L, _>(|lane| &a[lane].bounds).overlaps(&gather::<L, _>(|lane| &b[lane].bounds))).bits();
        }
        [left.below(L::zero()).bits(), parted]
    }

    #[inline(always)]
    pub(super) fn colliders_at(&self, place: u32) -> [&Collider<D>; 2] {
        let [a, b] = self.watched_colliders[place as usize];
        [a.pick(&self.colliders), b.pick(&self.colliders)]
    }

    #[inline(always)]
    pub(super) fn probe(&self, place: u32) -> Probe<'_, D> {
        let (watch, [a, b]) = (&self.watched[place as usize], self.colliders_at(place));
        // Most kinds need no geometry, which spares them a cache line.
        let detail = |kind: Kind, collider| if kind.has_detail() { Collider::detail(collider) } else { Detail::None };
        let details = [detail(watch.kinds[0], a), detail(watch.kinds[1], b)];
        Probe { solids: [&a.solid, &b.solid], details, hint: &watch.hint }
    }

    fn test_convex<L: Lanes>(
        &self,
        kinds: [Kind; 2],
        places: &[u32],
        buffers: &mut Buffers<D, L>,
        tests: &mut Tests<D>,
        changes: &mut Changes<D>,
    ) {
        let (first, mut ahead) = (tests.outcomes.len(), places.iter().skip(MAX_WIDTH));
        let probes = places.iter().map(|&place| {
            // For the next batch, while this one is tested.
            if let Some(&place) = ahead.next() {
                self.colliders_at(place).into_iter().for_each(|collider| prefetch(&collider.solid));
            }
            self.probe(place)
        });
        Batch::test_all(kinds, probes, buffers, &mut tests.outcomes);
        for ((&place, outcome), index) in places.iter().zip(&mut tests.outcomes[first..]).zip(first as u32..) {
            let mut hint =
                Hint { normal: outcome.manifold.normal, in_contact: f32::from(!outcome.manifold.is_empty()) };
            if self.smooth_seams(place, outcome, &mut tests.seams) {
                // The shape goes on through that side, so the next search must not start from it.
                hint = Hint::default();
            }
            let watch = self.watched.claim(place as usize);
            watch.hint = hint;
            *self.budgets.claim(place as usize) = budget(outcome, self.unit);
            if !outcome.manifold.is_empty() {
                self.patches.prefetch(watch.patch as usize);
                tests.renewals.push(Renewal { outcome: index, pair: watch.pair, patch: watch.patch });
            } else if watch.patch != NONE {
                changes.lost.push(watch.patch);
            }
        }
    }

    fn renew_patches<L: Lanes>(&self, tests: &Tests<D>, changes: &mut Changes<D>) {
        let fresh = Patch::<D>::fresh();
        L::enter(
            #[inline(always)]
            || {
                for batch in tests.renewals.chunks(L::WIDTH) {
                    let lanes = padded::<L, _>(batch);
                    let manifold = gather::<L, _>(|lane| &tests.outcomes[lanes[lane].outcome as usize].manifold);
                    let old = gather::<L, _>(|lane| match lanes[lane].patch {
                        NONE => &fresh,
                        patch => &self.patches[patch as usize].0,
                    });
                    let (renewed, mut next) = (Patch::new(&manifold, &old, self.unit), changes.found.len());
                    let new = batch.iter().filter(|renewal| renewal.patch == NONE);
                    changes.found.extend(new.map(|renewal| (renewal.pair, fresh)));
                    let (found, mut places) = (Shared::new(&mut changes.found), [0; MAX_WIDTH]);
                    for lane in 0..L::WIDTH {
                        (places[lane], next) = (next, next + usize::from(lanes[lane].patch == NONE));
                    }
                    scatter_to::<L, Patch<D>>(batch.len(), &renewed, |lane| match lanes[lane].patch {
                        NONE => &mut found.claim(places[lane]).1,
                        id => &mut self.patches.claim(id as usize).0,
                    });
                }
            },
        );
    }
}

/// What is left once the coming step is paid for.
#[inline(always)]
pub(super) fn budget<D: Dim>(outcome: &Outcome<D>, unit: f32) -> f32 {
    let clearance = if outcome.manifold.is_empty() { outcome.separation - MARGIN * unit } else { 0.0 };
    clearance.greater(outcome.drift) - outcome.motion
}
