//! Finds the shapes and facets that a query must test.

use super::geometry::{Convex, Core, Frame, Gap};
use super::probe::Probe;
use super::{Among, Platforms, QueryFilter};
use crate::broad_phase::{Around, Gauge, OF_SECOND, Touching, Tree};
use crate::lanes::prefetch;
use crate::math::Vector;
use crate::narrow_phase::Detail;
use crate::shape::Facet;
use crate::storage::{Collider, Kind, Traits};
use crate::tuning::MARGIN;
use crate::{BodyId, Dim, Mesh, Simd, World};
use glam::DVec3;
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The bytes that every test reads: of a collider up to its geometry, and of a facet up to its normal.
const COLLIDER_HEAD: usize = 192;
const FACET_HEAD: usize = 64;

/// How many shapes and facets the last query tested. It has a cache line to itself, since all threads write it.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Candidates(AtomicUsize);

impl Candidates {
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(super) fn set(&self, count: usize) {
        self.0.store(count, Relaxed);
    }
}

/// The origin of [`frame_of`].
#[inline(always)]
pub(super) fn center_of<D: Dim>(collider: &Collider<D>) -> DVec3 {
    let placement = &collider.solid.placement;
    placement.center_of_mass.point() + placement.offset.lift().as_dvec3()
}

/// The frame of a collider's core. That of a hull is at its centroid.
#[inline(always)]
pub(crate) fn frame_of<D: Dim>(collider: &Collider<D>) -> Frame {
    Frame::new(center_of(collider), collider.solid.placement.rotation.quaternion())
}

/// The radius of a ball about its centre that holds a collider, with room for the rounding of a hull's faces.
#[inline(always)]
pub(super) fn outer_radius<D: Dim>(collider: &Collider<D>) -> f64 {
    f64::from(1.001 * (collider.solid.form.reach + collider.solid.form.radius))
}

/// [`Convex::of`] its geometry, which the plain kinds need not read.
#[inline(always)]
pub(super) fn convex_of<D: Dim>(collider: &Collider<D>) -> Option<Convex<'_>> {
    let (form, half_extents) = (&collider.solid.form, collider.solid.form.half_extents.lift().as_dvec3());
    let core = match collider.kind {
        Kind::Ball => Core::Point,
        Kind::Capsule => Core::Segment { half_height: half_extents.y },
        Kind::Box => Core::Box { half_extents },
        Kind::Hull => {
            let Detail::Hull(hull) = collider.detail() else { unreachable!("the kind follows the geometry") };
            Core::Hull(hull)
        }
        Kind::Mesh => return None,
        Kind::Tapered | Kind::Cylinder => return Convex::of(&collider.geometry),
    };
    Some(Convex { core, radius: form.radius.into(), flat: D::AXES == 2 })
}

#[inline(always)]
fn collider_in<D: Dim>(colliders: [&[Collider<D>]; 2], item: u32) -> &Collider<D> {
    &colliders[usize::from(item >= OF_SECOND)][(item & !OF_SECOND) as usize]
}

pub(crate) struct Search<'a, D: Dim> {
    pub world: &'a World<D>,
    pub filter: &'a QueryFilter<'a>,
    simd: Simd,
    /// What is further than this no longer matters. A negative limit ends the search.
    pub limit: Cell<f32>,
    pub candidates: Cell<usize>,
}

impl<'a, D: Dim> Search<'a, D> {
    #[inline]
    pub fn new(world: &'a World<D>, filter: &'a QueryFilter<'a>, simd: Simd) -> Self {
        Self { world, filter, simd, limit: Cell::new(0.0), candidates: Cell::new(0) }
    }

    /// Runs a whole query, and leaves its count with the world.
    #[inline(always)]
    pub fn run<T>(world: &'a World<D>, filter: &'a QueryFilter<'a>, query: impl FnOnce(&Self) -> T) -> T {
        let search = Self::new(world, filter, Simd::best());
        let result = query(&search);
        world.scratch.candidates.set(search.candidates.get());
        result
    }

    #[inline]
    pub fn unit(&self) -> f32 {
        self.world.settings.units_per_meter
    }

    /// Visits those that the filter admits and whose box is within the limit, roughly the nearest first.
    #[inline(always)]
    pub fn colliders(&self, gauge: &impl Gauge, mut visit: impl FnMut(&'a Collider<D>)) {
        let colliders = self.all_colliders();
        for trees in self.trees(&mut visit) {
            Tree::search_both::<D, _, COLLIDER_HEAD>(
                trees,
                self.simd,
                gauge,
                self.limit.get(),
                colliders,
                &mut |item| {
                    let collider = collider_in(colliders, item);
                    prefetch(&collider.name);
                    if self.admits(collider) {
                        visit(collider);
                    }
                    self.limit.get()
                },
            );
        }
    }

    /// Visits those that the filter admits and whose box touches a rounded one, in no set order.
    #[inline]
    pub(super) fn touching(&self, gauge: &Touching, mut visit: impl FnMut(&'a Collider<D>)) {
        let colliders = self.all_colliders();
        for trees in self.trees(&mut visit) {
            Tree::sweep_both::<D>(trees, self.simd, gauge, &mut |items| {
                for &item in items {
                    let collider = collider_in(colliders, item);
                    prefetch(std::ptr::from_ref(collider).cast::<[u8; COLLIDER_HEAD]>());
                    prefetch(&collider.name);
                }
                for &item in items {
                    let collider = collider_in(colliders, item);
                    if self.admits(collider) {
                        visit(collider);
                    }
                }
            });
        }
    }

    /// The static ones and the moving ones.
    #[inline(always)]
    fn all_colliders(&self) -> [&'a [Collider<D>]; 2] {
        [&self.world.stores.statics.colliders, &self.world.stores.moving.colliders]
    }

    /// Their trees where the filter looks, and then those of any new arrivals.
    ///
    /// If it names a body there is none, and that body's colliders are visited.
    #[inline(always)]
    fn trees(
        &self,
        visit: &mut dyn FnMut(&'a Collider<D>),
    ) -> impl Iterator<Item = [Option<&'a Tree>; 2]> + use<'a, D> {
        let (stores, among) = (&self.world.stores, self.filter.among);
        if matches!(among, Among::Body(_) | Among::Shape(..)) {
            self.visit_named(visit);
        }
        let statics = matches!(among, Among::All | Among::Static).then_some(&stores.statics.tree);
        let moving = matches!(among, Among::All | Among::Moving).then_some(&stores.moving.tree);
        let annex = |tree: Option<&'a Tree>| tree?.parts().nth(1);
        let annexes = [annex(statics), annex(moving)];
        std::iter::once([statics, moving]).chain(annexes.iter().any(Option::is_some).then_some(annexes))
    }

    #[inline(never)]
    fn visit_named(&self, visit: &mut dyn FnMut(&'a Collider<D>)) {
        let admits = |collider: &&Collider<D>| self.admits(collider);
        match self.filter.among {
            Among::Body(id) => self.world.enabled_colliders(id).filter(admits).for_each(visit),
            Among::Shape(id, index) => {
                self.world.enabled_collider(id, index).into_iter().filter(admits).for_each(visit)
            }
            _ => {}
        }
    }

    /// Counts it if so.
    #[inline(always)]
    fn admits(&self, collider: &Collider<D>) -> bool {
        let admits = self.filter.admits(collider);
        self.candidates.update(|count| count + usize::from(admits));
        admits
    }

    /// Visits the facets whose box is within the limit, with their indices. `gauge` is in the mesh's frame.
    #[inline]
    pub fn facets<'m>(&self, mesh: &'m Mesh<D>, gauge: &impl Gauge, mut visit: impl FnMut(u32, &'m Facet)) {
        mesh.groups.search::<D, _, FACET_HEAD>(self.simd, gauge, self.limit.get(), &mesh.listed, &mut |group| {
            for index in mesh.facets_of(group) {
                self.candidates.update(|count| count + 1);
                visit(index, mesh.facet(index));
            }
            self.limit.get()
        });
    }

    /// Whether the filter lets a shape be met with this normal in the world, and this deep.
    #[inline]
    pub fn blocks(&self, collider: &Collider<D>, normal: DVec3, depth: f64) -> bool {
        self.filter.platforms != Platforms::OneWay
            || !collider.traits.contains(Traits::ONE_WAY)
            || (depth <= f64::from(MARGIN * self.unit())
                && collider.solid_toward(Vector::lower(normal.as_vec3()), &self.world.settings) == Some(true))
    }

    /// The way out past the nearest facet, if the probe's centre is in a solid tile. All in the mesh's frame.
    pub fn way_out_of_tiles(&self, mesh: &Mesh<D>, probe: &Probe) -> Option<(Gap, u32)> {
        let center = probe.frame.origin;
        mesh.solid_tile(center)?;
        let (outer_limit, mut best) = (self.limit.replace(f32::MAX), None::<(Gap, u32)>);
        self.facets(mesh, &Around::new(center, DVec3::ZERO), |index, facet| {
            let face = Vector::<f32, D::Axes>::leading(facet.normal).lift().as_dvec3();
            let on_face = Gap { distance: 0.0, normal: -face, point: center };
            let gap = Convex::facet(facet, true).nearest(center).unwrap_or(on_face);
            if best.is_none_or(|(best, best_index)| (gap.distance, index) < (best.distance, best_index)) {
                best = Some((gap, index));
                self.limit.set((gap.distance as f32).next_up());
            }
        });
        self.limit.set(outer_limit);
        let (Gap { normal, point, .. }, index) = best?;
        let distance = probe.against(Convex::facet(mesh.facet(index), true)).gap_along(-normal);
        Some((Gap { distance, normal: -normal, point }, index))
    }
}

impl<D: Dim> World<D> {
    pub(crate) fn enabled_collider(&self, id: BodyId, index: u32) -> Option<&Collider<D>> {
        let key = self.body(id).filter(|body| body.is_enabled())?.key;
        let store = self.stores.of(key);
        Some(&store.colliders[store.collider_at(key.index(), index)? as usize])
    }

    /// A body's colliders in the order of its shapes. None if it is removed or disabled.
    pub(crate) fn enabled_colliders(&self, id: BodyId) -> impl Iterator<Item = &Collider<D>> {
        self.body(id).filter(|body| body.is_enabled()).into_iter().flat_map(|body| {
            let store = self.stores.of(body.key);
            store.colliders_of(body.key.index()).map(|index| &store.colliders[index as usize])
        })
    }
}
