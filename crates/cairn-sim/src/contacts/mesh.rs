//! A convex shape against a mesh or chain: against each facet near it, with one patch for each normal.

use super::update::{Changes, Renewal, Tests, Updater, budget};
use crate::Dim;
use crate::lanes::{Lanes, gather, lanes_of, record, scatter};
use crate::math::{Bounds, Vector};
use crate::narrow_phase::{self, Detail, Outcome, Probe, collide};
use crate::storage::{Kind, NONE, Solid, chain};
use crate::tuning::MARGIN;

/// The cosine of the angle within which a patch carries on as the same one.
const SAME_PATCH: f32 = 0.95;

#[derive(Default)]
pub(super) struct Buffers {
    facets: Vec<u32>,
    /// For each pair, where its facets end.
    ends: Vec<usize>,
    unclaimed: Vec<u32>,
}

record! {
    struct Neighbourhood {
        /// In the mesh's frame.
        bounds: Bounds<D, L>,
        /// What the pair may spend before a facet outside those bounds matters.
        budget: L,
    }
}

impl<D: Dim, L: Lanes> Neighbourhood<D, L> {
    #[inline(always)]
    fn of(shape: &Solid<D, L>, mesh: &Solid<D, L>) -> Self {
        let (frame, form) = (mesh.placement.rotation.basis(), &shape.form);
        let basis = mesh.placement.rotation.inverse().after(&shape.placement.rotation).basis();
        let half_extents = basis.span(form.half_extents).lesser(Vector::filled(form.reach));
        let travel = shape.placement.travel - mesh.placement.travel;
        let swing = shape.placement.swing + mesh.placement.swing;
        let bounds = Bounds::<D, L>::around(Vector::zero(), half_extents).grown(form.radius + swing + L::splat(MARGIN));
        let bounds = bounds.swept(frame.resolve(travel)).shifted_outward(frame.resolve(shape.offset_from(mesh)));
        Self { bounds, budget: form.drift - (travel.length() + swing) }
    }
}

impl<D: Dim> Updater<'_, D> {
    pub(super) fn test_against_meshes<L: Lanes>(
        &self,
        kinds: [Kind; 2],
        places: &[u32],
        buffers: &mut narrow_phase::Buffers<D, L>,
        tests: &mut Tests<D>,
        changes: &mut Changes<D>,
    ) {
        let first = tests.outcomes.len();
        self.find_facets::<L>(places, &mut tests.mesh);

        let Buffers { facets, ends, .. } = &tests.mesh;
        let mut batch = lanes_of::<L, Probe<D>>(|_| self.probe(&self.watched[places[0] as usize]));
        let (mut filled, mut start) = (0, 0);
        for (&place, &end) in places.iter().zip(ends) {
            let watch = &self.watched[place as usize];
            let (probe, mesh) = (self.probe(watch), watch.colliders[0].pick(&self.colliders).mesh());
            for (index, &facet) in (start..end).zip(&facets[start..end]) {
                let details = [Detail::Facet(&mesh.facets[facet as usize]), probe.details[1]];
                batch[filled] = Probe { details, ..probe };
                filled += 1;
                if filled == L::WIDTH || index + 1 == facets.len() {
                    collide(kinds, &batch[..std::mem::take(&mut filled)], false, buffers, &mut tests.outcomes);
                }
            }
            start = end;
        }

        let mut start = first;
        for (i, &place) in places.iter().enumerate() {
            let end = first + tests.mesh.ends[i];
            self.match_patches(place as usize, start..end, tests, changes);
            start = end;
        }
    }

    fn find_facets<L: Lanes>(&self, places: &[u32], Buffers { facets, ends, .. }: &mut Buffers) {
        facets.clear();
        ends.clear();
        L::enter(
            #[inline(always)]
            || {
                for batch in places.chunks(L::WIDTH) {
                    let colliders = lanes_of::<L, _>(|lane| {
                        let watch = &self.watched[batch[lane.min(batch.len() - 1)] as usize];
                        watch.colliders.map(|key| key.pick(&self.colliders))
                    });
                    let mesh = gather::<L, _>(|lane| &colliders[lane][0].solid);
                    let shape = gather::<L, _>(|lane| &colliders[lane][1].solid);
                    let near = scatter::<L, Neighbourhood<D>>(&Neighbourhood::of(&shape, &mesh));
                    for (lane, &place) in batch.iter().enumerate() {
                        let start = facets.len();
                        colliders[lane][0].mesh().tree.collect::<D, L>(&near[lane].bounds, facets);
                        facets[start..].sort_unstable();
                        ends.push(facets.len());
                        *self.budgets.claim(place as usize) = near[lane].budget;
                    }
                }
            },
        );
    }

    /// Each merged manifold carries on the old patch with the closest normal, if there is one.
    fn match_patches(
        &self,
        place: usize,
        range: std::ops::Range<usize>,
        tests: &mut Tests<D>,
        changes: &mut Changes<D>,
    ) {
        let watch = &self.watched[place];
        let Tests { outcomes, renewals, merger, mesh: Buffers { unclaimed, .. } } = tests;
        let (form, own) = (&watch.colliders[1].pick(&self.colliders).solid.form, &mut outcomes[range.clone()]);
        let left = self.budgets.claim(place);
        *left = own.iter().map(budget).fold(*left, f32::lesser);
        merger.merge(own, |outcome: &mut Outcome<D>| &mut outcome.manifold, form.radius, form.drift);

        unclaimed.extend(chain(self.pairs[watch.pair as usize].patch, |patch| self.links[patch as usize].next));
        for (outcome, index) in own.iter().zip(range.start as u32..).filter(|(o, _)| !o.manifold.is_empty()) {
            let (mut closest, mut best) = (None, SAME_PATCH);
            for (i, &patch) in unclaimed.iter().enumerate() {
                let alignment = self.patches[patch as usize].0.normal.dot(outcome.manifold.normal);
                if alignment > best {
                    (closest, best) = (Some(i), alignment);
                }
            }
            let patch = closest.map_or(NONE, |i| unclaimed.swap_remove(i));
            renewals.push(Renewal { outcome: index, pair: watch.pair, patch });
        }
        changes.lost.append(unclaimed);
    }
}
