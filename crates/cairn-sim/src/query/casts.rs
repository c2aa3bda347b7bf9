//! Rays and moving shapes through a world.

use super::geometry::{ALONG, Cast, Convex, Frame, Impact, Side, Sight, not_below_zero};
use super::probe::Probe;
use super::search::{Search, center_of, convex_of, outer_radius};
use super::{Hit, QueryFilter, Ray, SKIN, frame_of};
use crate::broad_phase::Along;
use crate::dim::reported;
use crate::exec::Shared;
use crate::storage::{Collider, Kind, NONE};
use crate::{BodyId, Dim, Error, Executor, Shape, World};
use glam::DVec3;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Each thread needs this many rays to make up for waking it.
const RAYS_PER_THREAD: usize = 256;

/// An impact in the world's frame.
#[derive(Clone, Copy)]
struct Find<'a, D: Dim> {
    impact: Impact,
    collider: &'a Collider<D>,
    facet: u32,
}

impl<D: Dim> Find<'_, D> {
    /// The deepest overlap comes first. Distances that round to one `f32` are tied, and the older body wins.
    fn rank(&self) -> (f32, BodyId, u32, u32) {
        let Impact { distance, depth, .. } = self.impact;
        ((distance - depth.unwrap_or(0.0)) as f32, self.collider.name.body, self.collider.name.index, self.facet)
    }
}

/// One ray or shape on its way.
struct Journey<'s, 'a, D: Dim> {
    search: &'s Search<'a, D>,
    ray: &'s Ray,
    is_ray: bool,
    /// Hits past this are of no use.
    limit: f64,
    first: Option<Find<'a, D>>,
    /// If every hit is wanted.
    all: Option<Vec<Find<'a, D>>>,
}

impl<'s, 'a, D: Dim> Journey<'s, 'a, D> {
    #[inline(always)]
    fn new(search: &'s Search<'a, D>, ray: &'s Ray, all: bool) -> Self {
        Self { search, ray, is_ray: true, limit: ray.length, first: None, all: all.then(Vec::new) }
    }

    #[inline]
    fn shorten(&mut self, limit: f64) {
        self.limit = if limit < self.limit { limit } else { self.limit };
        self.search.limit.set(self.limit as f32 * (1.0 + f32::EPSILON));
    }

    /// `impact` is in the collider's frame.
    #[inline(always)]
    fn offer(&mut self, collider: &'a Collider<D>, frame: &Frame, facet: u32, impact: Option<Impact>) {
        let Some(impact) = impact.filter(|impact| impact.distance <= self.limit) else { return };
        let (normal, point) = (frame.basis * impact.normal, frame.point_out(impact.point));
        let leaves = self.search.filter.may_leave && normal.dot(self.ray.direction) >= -ALONG;
        if (leaves && impact.depth.is_some()) || !self.search.blocks(collider, normal, impact.depth.unwrap_or(0.0)) {
            return;
        }
        let find = Find { impact: Impact { normal, point, ..impact }, collider, facet };
        if let Some(all) = &mut self.all {
            all.push(find);
        } else if self.first.is_none_or(|first| find.rank() < first.rank()) {
            self.first = Some(find);
            self.shorten((impact.distance as f32).next_up().into());
        }
    }

    /// Whether the path from `start` stays more than `reach` from the ball around a collider.
    #[inline(always)]
    fn passes(&self, collider: &Collider<D>, start: DVec3, reach: f64) -> bool {
        let (arm, clear) = (center_of(collider) - start, reach + outer_radius(collider));
        let along = not_below_zero(arm.dot(self.ray.direction));
        let along = if along < self.limit { along } else { self.limit };
        arm.distance_squared(self.ray.direction * along) > clear * clear
    }

    fn side(&self) -> Side {
        if self.search.filter.back_faces { Side::Both } else { Side::Front }
    }

    #[inline(always)]
    fn follow_ray(&mut self) {
        let (search, Ray { origin, direction, length }) = (self.search, *self.ray);
        if length == 0.0 {
            return;
        }
        let skin = SKIN * f64::from(search.unit());
        self.shorten(length);
        search.colliders(&Along::new(origin, DVec3::ZERO, direction), |collider| {
            if self.passes(collider, origin, skin) {
                return;
            }
            let frame = frame_of(collider);
            let (origin, direction) = (frame.point_in(origin), frame.vector_in(direction));
            match convex_of(collider) {
                Some(convex) => self.offer(collider, &frame, NONE, convex.pierce(origin, direction, self.limit, skin)),
                None => self.pierce_mesh(collider, &frame, origin, direction, skin),
            }
        });
    }

    #[inline(never)]
    fn pierce_mesh(&mut self, collider: &'a Collider<D>, frame: &Frame, origin: DVec3, direction: DVec3, skin: f64) {
        let (mesh, side, flat) = (collider.mesh(), self.side(), D::AXES == 2);
        if flat && [-skin, skin].into_iter().all(|step| mesh.solid_tile(origin + direction * step).is_some()) {
            self.offer(collider, frame, NONE, Some(Impact::INSIDE));
        }
        let sight = Sight::new(origin, direction, flat);
        self.search.facets(mesh, &Along::new(origin, DVec3::splat(skin), direction), |index, facet| {
            self.offer(collider, frame, index, sight.pierce(facet, side, flat, skin));
        });
    }

    #[inline(always)]
    fn follow_shape(&mut self, shape: &Shape<D>, rotation: D::Rotation) -> Result<(), Error> {
        let posed = (shape, (D::lower_point(self.ray.origin), rotation));
        Probe::with(posed, self.search.unit(), |probe| self.follow_probe(probe))
    }

    #[inline(always)]
    fn follow_probe(&mut self, probe: &Probe) {
        let (search, side, Ray { direction, length, .. }) = (self.search, self.side(), *self.ray);
        self.is_ray = false;
        self.shorten(length);
        let reach = probe.half_extents.length() + probe.convex.radius + probe.touch;
        search.colliders(&probe.along(direction), |collider| {
            if self.passes(collider, probe.frame.origin, reach) {
                return;
            }
            let frame = frame_of(collider);
            let (probe, direction) = (probe.within(&frame), frame.vector_in(direction));
            if let Some(convex) = convex_of(collider) {
                let impact = probe.against(convex).cast_from_afar(&Cast { direction, length, limit: self.limit }, None);
                return self.offer(collider, &frame, NONE, impact.map(|(impact, _)| impact));
            }
            let mesh = collider.mesh();
            if let Some((gap, index)) = search.way_out_of_tiles(mesh, &probe) {
                return self.offer(collider, &frame, index, Some(gap.as_start()));
            }
            search.facets(mesh, &probe.along(direction), |index, facet| {
                let (pair, limit) = (probe.against(Convex::facet(facet, D::AXES == 2)), self.limit);
                self.offer(
                    collider,
                    &frame,
                    index,
                    pair.cast_at_facet(facet, side, search.filter.may_leave, &Cast { direction, length, limit }),
                );
            });
        });
    }

    #[inline(always)]
    fn hit(&self, &Find { impact, collider, facet }: &Find<D>) -> Hit<D> {
        let point = if self.is_ray { self.ray.origin + self.ray.direction * impact.distance } else { impact.point };
        let part = match collider.kind {
            Kind::Mesh if facet == NONE => collider.mesh().solid_tile(frame_of(collider).point_in(point)),
            Kind::Mesh => collider.mesh().part(facet),
            _ => None,
        };
        Hit {
            shape: collider.name,
            part,
            point: D::lower_point(point),
            normal: reported::<D>(impact.normal),
            distance: impact.distance as f32,
            fraction: self.ray.fraction(impact.distance),
            starts_inside: impact.depth.is_some(),
            depth: impact.depth.unwrap_or(0.0) as f32,
        }
    }

    #[inline(always)]
    fn first_hit(&self) -> Option<Hit<D>> {
        self.first.as_ref().map(|find| self.hit(find))
    }

    /// A shape hits each target once. A ray may cross a surface often, but once where facets meet.
    fn all_hits(mut self) -> Vec<Hit<D>> {
        let (mut all, skin) = (self.all.take().unwrap_or_default(), SKIN * f64::from(self.search.unit()));
        let by_rank = |a: &Find<D>, b: &Find<D>| a.rank().partial_cmp(&b.rank()).expect("distances are numbers");
        all.sort_unstable_by(|a, b| a.collider.key.cmp(&b.collider.key).then_with(|| by_rank(a, b)));
        all.dedup_by(|later, kept| {
            later.collider.key == kept.collider.key
                && (!self.is_ray || later.impact.distance - kept.impact.distance <= skin)
        });
        all.sort_unstable_by(by_rank);
        all.iter().map(|find| self.hit(find)).collect()
    }
}

#[inline]
fn first_hit<D: Dim>(search: &Search<D>, ray: &Ray) -> Option<Hit<D>> {
    let mut flat = None;
    let mut journey = Journey::new(search, ray.seen_in::<D>(&mut flat), false);
    journey.follow_ray();
    journey.first_hit()
}

pub(super) fn ray<D: Dim>(world: &World<D>, ray: &Ray, filter: &QueryFilter) -> Option<Hit<D>> {
    Search::run(world, filter, |search| first_hit(search, ray))
}

pub(super) fn ray_through_all<D: Dim>(world: &World<D>, ray: &Ray, filter: &QueryFilter) -> Vec<Hit<D>> {
    Search::run(world, filter, |search| {
        let mut flat = None;
        let mut journey = Journey::new(search, ray.seen_in::<D>(&mut flat), true);
        journey.follow_ray();
        journey.all_hits()
    })
}

pub(super) fn rays<D: Dim>(
    world: &World<D>,
    rays: &[Ray],
    filter: &QueryFilter,
    executor: &Executor,
) -> Vec<Option<Hit<D>>> {
    let (mut hits, candidates, simd) = (vec![None; rays.len()], AtomicUsize::new(0), executor.simd());
    // A task owns the hits of its range.
    let slots = Shared::new(&mut hits);
    executor.with_crew(rays.len() / RAYS_PER_THREAD, |crew| {
        crew.split(0..rays.len(), RAYS_PER_THREAD / 4, &|part, _| {
            let search = Search::new(world, filter, simd);
            slots
                .claim_range(part.clone())
                .iter_mut()
                .zip(&rays[part])
                .for_each(|(hit, ray)| *hit = first_hit(&search, ray));
            candidates.fetch_add(search.candidates.get(), Relaxed);
        });
    });
    world.scratch.candidates.set(candidates.into_inner());
    hits
}

pub(super) fn shape<D: Dim>(
    world: &World<D>,
    (shape, rotation): (&Shape<D>, D::Rotation),
    path: &Ray,
    filter: &QueryFilter,
) -> Result<Option<Hit<D>>, Error> {
    Search::run(world, filter, |search| {
        let mut flat = None;
        let mut journey = Journey::new(search, path.seen_in::<D>(&mut flat), false);
        journey.follow_shape(shape, rotation).map(|()| journey.first_hit())
    })
}

pub(super) fn shape_through_all<D: Dim>(
    world: &World<D>,
    (shape, rotation): (&Shape<D>, D::Rotation),
    path: &Ray,
    filter: &QueryFilter,
) -> Result<Vec<Hit<D>>, Error> {
    Search::run(world, filter, |search| {
        let mut flat = None;
        let mut journey = Journey::new(search, path.seen_in::<D>(&mut flat), true);
        journey.follow_shape(shape, rotation).map(|()| journey.all_hits())
    })
}
