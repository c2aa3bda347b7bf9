//! Spends each watched pair's budget, and tests those that have none left.
//!
//! The watch list is cut into chunks of a fixed size. A task owns its chunk's pairs and their patches, and notes
//! what must be added or removed, which is done afterwards in the order of the chunks.

use super::{Contacts, Pair, Patch, PatchLink, Stored, Watch};
use crate::Dim;
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, MAX_WIDTH, dispatch, gather, lanes_of, lanes_where, scatter};
use crate::narrow_phase::{Buffers, Detail, Hint, Merger, Outcome, Probe, collide};
use crate::scratch::ByLanes;
use crate::storage::{Collider, Kind, NONE, Stores, Track};
use crate::tuning::MARGIN;

const CHUNK: usize = 64 * MAX_WIDTH;

/// What one chunk found.
#[derive(Default)]
pub(crate) struct Changes<D: Dim> {
    /// Pairs whose boxes no longer overlap.
    pub parted: Vec<u32>,
    /// Patches that no longer exist.
    pub lost: Vec<u32>,
    /// New patches, with their pair.
    pub found: Vec<(u32, Patch<D>)>,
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
    /// Places in the watch list, by the kinds of the two shapes.
    stale: [[Vec<u32>; Kind::ALL.len()]; Kind::ALL.len()],
    narrow_phase: ByLanes,
    pub(super) tests: Tests<D>,
}

/// The tests of one kind of pair.
#[derive(Default)]
pub(super) struct Tests<D: Dim> {
    pub outcomes: Vec<Outcome<D>>,
    pub renewals: Vec<Renewal>,
    pub mesh: super::mesh::Buffers,
    pub merger: Merger<D>,
}

#[derive(Clone, Copy)]
pub(super) struct Updater<'a, D: Dim> {
    pub colliders: [&'a [Collider<D>]; 2],
    tracks: [&'a [Track<D>]; 2],
    pub watched: &'a [Watch],
    pub budgets: Shared<'a, f32>,
    pub pairs: Shared<'a, Pair<D>>,
    pub patches: Shared<'a, Stored<D>>,
    pub links: &'a [PatchLink],
    /// Whether any box changed, without which no pair can have parted.
    reboxed: bool,
}

impl<D: Dim> Contacts<D> {
    /// `workspaces` has one for each worker. `changes` is grown to one for each chunk.
    pub fn update(
        &mut self,
        stores: &Stores<D>,
        reboxed: bool,
        crew: Crew,
        workspaces: &mut [Workspace<D>],
        changes: &mut Vec<Changes<D>>,
    ) {
        let (count, simd) = (self.watched.len(), crew.simd);
        changes.resize_with(changes.len().max(count.div_ceil(CHUNK)), Changes::default);
        self.budgets.resize(count.next_multiple_of(MAX_WIDTH), 0.0);
        let updater = Updater {
            colliders: stores.colliders(),
            tracks: stores.tracks(),
            watched: &self.watched,
            budgets: Shared::new(&mut self.budgets),
            pairs: Shared::new(&mut self.pairs),
            patches: Shared::new(&mut self.patches),
            links: &self.links,
            reboxed,
        };
        let (workspaces, changes) = (Shared::new(workspaces), Shared::new(changes));
        crew.run(count.div_ceil(CHUNK), &|chunk, worker| {
            dispatch!(simd, L => updater.update_chunk::<L>(chunk * CHUNK, workspaces.claim(worker), changes.claim(chunk)));
        });
        self.budgets.truncate(count);
    }
}

impl<D: Dim> Updater<'_, D> {
    fn update_chunk<L: Lanes>(&self, first: usize, workspace: &mut Workspace<D>, changes: &mut Changes<D>) {
        self.spend_budgets::<L>(first, workspace, changes);
        let Workspace { stale, narrow_phase, tests } = workspace;
        let buffers = narrow_phase.get::<Buffers<D, L>>();
        for kinds in Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| [a, b])) {
            let places = &mut stale[kinds[0] as usize][kinds[1] as usize];
            if places.is_empty() {
                continue;
            }
            if kinds[0] == Kind::Mesh {
                self.test_against_meshes(kinds, places, buffers, tests, changes);
            } else {
                self.test_convex(kinds, places, buffers, tests, changes);
            }
            places.clear();
        }
        self.renew_patches::<L>(tests, changes);
        tests.outcomes.clear();
        tests.renewals.clear();
    }

    fn spend_budgets<L: Lanes>(&self, first: usize, workspace: &mut Workspace<D>, changes: &mut Changes<D>) {
        let watched = &self.watched[first..self.watched.len().min(first + CHUNK)];
        L::enter(
            #[inline(always)]
            || {
                for (batch, place) in watched.chunks(L::WIDTH).zip((first..).step_by(L::WIDTH)) {
                    let keys = lanes_of::<L, _>(|lane| batch[lane.min(batch.len() - 1)].colliders);
                    let a = lanes_of::<L, _>(|lane| keys[lane][0].pick(&self.tracks));
                    let b = lanes_of::<L, _>(|lane| keys[lane][1].pick(&self.tracks));
                    let (of_a, of_b) = (gather::<L, _>(|lane| &a[lane].motion), gather::<L, _>(|lane| &b[lane].motion));
                    let budgets = self.budgets.claim_range(place..place + L::WIDTH);
                    let left = L::load(budgets) - ((of_b.travel - of_a.travel).length() + (of_a.wander + of_b.wander));
                    left.store(budgets);
                    let mut stale = left.below(L::zero());
                    if self.reboxed {
                        let near =
                            gather::<L, _>(|lane| &a[lane].bounds).overlaps(&gather::<L, _>(|lane| &b[lane].bounds));
                        for lane in lanes_where(!near, batch.len()) {
                            changes.parted.push(batch[lane].pair);
                        }
                        stale = stale & near;
                    }
                    for lane in lanes_where(stale, batch.len()) {
                        let [a, b] = batch[lane].kinds;
                        workspace.stale[a as usize][b as usize].push((place + lane) as u32);
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn probe(&self, watch: &Watch) -> Probe<'_, D> {
        let [a, b] = watch.colliders.map(|key| key.pick(&self.colliders));
        // Only a hull's geometry is read, which spares the others a cache line.
        let detail = |kind, collider| if kind == Kind::Hull { Collider::detail(collider) } else { Detail::None };
        let details = [detail(watch.kinds[0], a), detail(watch.kinds[1], b)];
        Probe { solids: [&a.solid, &b.solid], details, hint: &self.pairs[watch.pair as usize].hint }
    }

    fn test_convex<L: Lanes>(
        &self,
        kinds: [Kind; 2],
        places: &[u32],
        buffers: &mut Buffers<D, L>,
        tests: &mut Tests<D>,
        changes: &mut Changes<D>,
    ) {
        for batch in places.chunks(L::WIDTH) {
            let probes = lanes_of::<L, _>(|lane| self.probe(&self.watched[batch[lane.min(batch.len() - 1)] as usize]));
            let first = tests.outcomes.len();
            collide(kinds, &probes[..batch.len()], false, buffers, &mut tests.outcomes);
            for ((&place, outcome), index) in batch.iter().zip(&tests.outcomes[first..]).zip(first as u32..) {
                let id = self.watched[place as usize].pair;
                let (pair, in_contact) = (self.pairs.claim(id as usize), !outcome.manifold.is_empty());
                pair.hint = Hint { normal: outcome.manifold.normal, in_contact: f32::from(in_contact) };
                *self.budgets.claim(place as usize) = budget(outcome);
                if in_contact {
                    tests.renewals.push(Renewal { outcome: index, pair: id, patch: pair.patch });
                } else if pair.patch != NONE {
                    changes.lost.push(pair.patch);
                }
            }
        }
    }

    fn renew_patches<L: Lanes>(&self, tests: &Tests<D>, changes: &mut Changes<D>) {
        let fresh = Patch::<D>::default();
        L::enter(
            #[inline(always)]
            || {
                for batch in tests.renewals.chunks(L::WIDTH) {
                    let lanes = lanes_of::<L, _>(|lane| batch[lane.min(batch.len() - 1)]);
                    let manifold = gather::<L, _>(|lane| &tests.outcomes[lanes[lane].outcome as usize].manifold);
                    let old = gather::<L, _>(|lane| match lanes[lane].patch {
                        NONE => &fresh,
                        patch => &self.patches[patch as usize].0,
                    });
                    let renewed = scatter::<L, Patch<D>>(&Patch::new(&manifold, &old));
                    for (renewal, patch) in batch.iter().zip(&renewed) {
                        match renewal.patch {
                            NONE => changes.found.push((renewal.pair, *patch)),
                            id => self.patches.claim(id as usize).0 = *patch,
                        }
                    }
                }
            },
        );
    }
}

/// What is left once the coming step is paid for.
#[inline(always)]
pub(super) fn budget<D: Dim>(outcome: &Outcome<D>) -> f32 {
    let clearance = if outcome.manifold.is_empty() { outcome.separation - MARGIN } else { 0.0 };
    clearance.greater(outcome.drift) - outcome.motion
}
