//! A convex shape against a mesh or chain: against each facet near it, with one patch for each normal.

use super::update::{Changes, Renewal, Tests, Updater, budget};
use crate::Dim;
use crate::lanes::{Lanes, gather, gather_quads, lanes_of, lanes_where, record, scatter};
use crate::math::{Basis, Bounds, Linear, Vector};
use crate::narrow_phase::{self, Batch, Detail, Outcome, Probe, edge_inward};
use crate::shape::Facet;
use crate::storage::{Kind, NONE, Solid, chain};
use crate::tuning::MARGIN;
use std::ops::Range;

/// The cosine of the angle within which a patch carries on as the same one.
const SAME_PATCH: f32 = 0.95;

#[derive(Default)]
pub(super) struct Buffers<D: Dim> {
    /// By pair.
    shapes: Vec<Outline<D>>,
    /// Each facet to test, after the number of its pair.
    facets: Vec<(u32, u32)>,
    unclaimed: Vec<u32>,
}

record! {
    /// A rough form of a convex shape, in the mesh's frame.
    struct Outline {
        center: Linear<D, L>,
        /// The half axes of a box around the core.
        axes: Basis<D, L>,
        reach: L,
        /// How far from the core a facet can make a contact in the next step.
        range: L,
    }
}

impl<D: Dim, L: Lanes> Outline<D, L> {
    /// Also gives the box in which such facets lie, and what the pair may spend before others matter.
    #[inline(always)]
    fn of(shape: &Solid<D, L>, mesh: &Solid<D, L>, unit: f32) -> (Self, Bounds<D, L>, L) {
        let (frame, form) = (mesh.placement.rotation.basis(), &shape.form);
        let mut axes = mesh.placement.rotation.inverse().after(&shape.placement.rotation).basis();
        let half_extents = axes.span(form.half_extents).lesser(Vector::filled(form.reach));
        for axis in 0..D::AXES {
            axes[axis] = axes[axis] * form.half_extents[axis];
        }
        let (center, travel) = (frame.resolve(shape.offset_from(mesh)), shape.placement.travel - mesh.placement.travel);
        let swing = shape.placement.swing + mesh.placement.swing;
        let rim = form.radius + swing + L::splat(MARGIN * unit);
        let bounds = Bounds::<D, L>::around(Vector::zero(), half_extents).grown(rim).swept(frame.resolve(travel));
        let outline = Self { center, axes, reach: form.reach, range: rim + travel.length() };
        (outline, bounds.shifted_outward(center), form.drift - (travel.length() + swing))
    }

    /// How far the core is beyond a plane, at least.
    #[inline(always)]
    fn beyond(&self, through: Linear<D, L>, normal: Linear<D, L>) -> L {
        let extent = self.axes.resolve(normal).abs().sum().lesser(self.reach);
        ((self.center - through).dot(normal) - extent).greater(L::zero())
    }

    /// The core is at least as far from a facet as it is above its plane and outside one of its edges.
    #[inline(always)]
    fn may_reach(&self, facets: &[&Facet]) -> L::Mask {
        let normal = Vector::leading(gather_quads::<L>(|lane| &facets[lane].normal));
        let mut corners = [normal; 3];
        for i in 0..D::AXES {
            corners[i] = Vector::leading(gather_quads::<L>(|lane| &facets[lane].corners[i]));
        }
        let (above, mut aside) = (self.beyond(corners[0], normal), L::zero());
        for edge in 0..D::AXES {
            let outward = -edge_inward::<D, L>(&corners, edge, normal).direction_or(Vector::zero());
            aside = aside.greater(self.beyond(corners[edge], outward));
        }
        (above * above + aside * aside).below(self.range * self.range)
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
        self.find_facets::<L>(places, &mut tests.mesh);
        self.drop_distant_facets::<L>(places, &mut tests.mesh);
        let probes = tests.mesh.facets.iter().map(|&(pair, facet)| {
            let probe = self.probe(places[pair as usize]);
            Probe { details: [Detail::Facet(self.facet(places[pair as usize], facet)), probe.details[1]], ..probe }
        });
        let (first, mut start) = (tests.outcomes.len(), 0);
        Batch::test_all(kinds, probes, buffers, &mut tests.outcomes);
        for (&place, pair) in places.iter().zip(0..) {
            let end = start + tests.mesh.facets[start..].iter().take_while(|facet| facet.0 == pair).count();
            self.match_patches(place, first + start..first + end, tests, changes);
            start = end;
        }
    }

    #[inline(always)]
    fn facet(&self, place: u32, facet: u32) -> &Facet {
        self.colliders_at(place)[0].mesh().facet(facet)
    }

    fn find_facets<L: Lanes>(&self, places: &[u32], Buffers { shapes, facets, .. }: &mut Buffers<D>) {
        shapes.clear();
        facets.clear();
        L::enter(
            #[inline(always)]
            || {
                for batch in places.chunks(L::WIDTH) {
                    let colliders = lanes_of::<L, _>(|lane| self.colliders_at(batch[lane.min(batch.len() - 1)]));
                    let mesh = gather::<L, _>(|lane| &colliders[lane][0].solid);
                    let (outlines, bounds, budgets) =
                        Outline::of(&gather::<L, _>(|lane| &colliders[lane][1].solid), &mesh, self.unit);
                    let (outlines, bounds) = (scatter::<L, Outline<D>>(&outlines), scatter::<L, Bounds<D>>(&bounds));
                    for (lane, &place) in batch.iter().enumerate() {
                        let pair = shapes.len() as u32;
                        colliders[lane][0].mesh().find::<L, _>(&bounds[lane], facets, |facet| (pair, facet));
                        shapes.push(outlines[lane]);
                        *self.budgets.claim(place as usize) = budgets.to_array()[lane];
                    }
                }
            },
        );
    }

    /// Also sorts the rest, so that the tree's shape changes no result.
    fn drop_distant_facets<L: Lanes>(&self, places: &[u32], Buffers { shapes, facets, .. }: &mut Buffers<D>) {
        let mut kept = 0;
        L::enter(
            #[inline(always)]
            || {
                for first in (0..facets.len()).step_by(L::WIDTH) {
                    let count = L::WIDTH.min(facets.len() - first);
                    let batch = lanes_of::<L, _>(|lane| facets[first + lane.min(count - 1)]);
                    let outlines = gather::<L, _>(|lane| &shapes[batch[lane].0 as usize]);
                    let lanes = lanes_of::<L, _>(|lane| self.facet(places[batch[lane].0 as usize], batch[lane].1));
                    for lane in lanes_where(outlines.may_reach(&lanes), count) {
                        facets[kept] = batch[lane];
                        kept += 1;
                    }
                }
            },
        );
        facets.truncate(kept);
        facets.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[_]>::sort_unstable);
    }

    /// Each merged manifold carries on the old patch with the closest normal, if there is one.
    fn match_patches(&self, place: u32, range: Range<usize>, tests: &mut Tests<D>, changes: &mut Changes<D>) {
        let watch = &self.watched[place as usize];
        let Tests { outcomes, renewals, merger, seams, mesh: Buffers { unclaimed, .. } } = tests;
        let (form, own) = (&self.colliders_at(place)[1].solid.form, &mut outcomes[range.clone()]);
        own.iter_mut().for_each(|outcome| _ = self.smooth_seams(place, outcome, seams));
        let left = self.budgets.claim(place as usize);
        *left = own.iter().map(|outcome| budget(outcome, self.unit)).fold(*left, f32::lesser);
        merger.merge(own, |outcome: &mut Outcome<D>| &mut outcome.manifold, form.radius, form.drift);

        unclaimed.extend(chain(watch.patch, |patch| self.links[patch as usize].next));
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
