//! Overlaps and distances in a world.

use super::geometry::{Convex, FacetGap, Frame, Gap, Standing};
use super::primitives::corners;
use super::probe::{Posed, Probe};
use super::ray::check_reach;
use super::search::{Search, convex_of};
use super::{Proximity, QueryFilter, frame_of};
use crate::broad_phase::{Around, Touching};
use crate::dim::reported;
use crate::lanes::Lanes;
use crate::storage::{Collider, Kind, NONE};
use crate::{BodyId, Dim, Error, Shape, ShapeRef, Simd, World};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

/// How many overlaps a list has room for at first.
const FIRST_ROOM: usize = 16;

/// What a query is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a, D: Dim> {
    Point(D::Point),
    Shape(Posed<'a, D>),
}

impl<'a, D: Dim> Subject<'a, D> {
    fn probe(self, unit: f32) -> Result<Probe<'a>, Error> {
        match self {
            Self::Point(point) => Probe::point::<D>(point, unit),
            Self::Shape(posed) => Probe::new(posed, unit),
        }
    }
}

/// A gap in the world's frame.
#[derive(Clone, Copy)]
struct Find<'a, D: Dim> {
    gap: Gap,
    collider: &'a Collider<D>,
    facet: u32,
    behind: bool,
    standing: Standing,
}

impl<D: Dim> Find<'_, D> {
    fn rank(&self) -> (f32, BodyId, u32, bool, u32) {
        let ShapeRef { body, index, .. } = self.collider.name;
        (self.gap.distance as f32, body, index, self.behind, self.facet)
    }

    fn proximity(&self) -> Proximity<D> {
        Proximity { part: self.collider.shape.part(self.facet), behind: self.behind, ..self.gap.of(self.collider.name) }
    }
}

impl Gap {
    fn out_of(&self, frame: &Frame) -> Self {
        Self { normal: frame.basis * self.normal, point: frame.point_out(self.point), ..*self }
    }

    fn of<D: Dim, S>(&self, shape: S) -> Proximity<D, S> {
        Proximity {
            shape,
            part: None,
            distance: self.distance as f32 + 0.0,
            normal: reported::<D>(self.normal),
            point: D::lower_point(self.point),
            own_point: D::lower_point(self.point + self.normal * self.distance),
            behind: false,
        }
    }
}

impl<'a, D: Dim> Search<'a, D> {
    /// Visits the shapes and facets within the limit.
    fn measure_all(&self, probe: &Probe, visit: &mut dyn FnMut(Find<'a, D>)) {
        self.colliders(&probe.around(), |collider| self.measure(probe, collider, visit));
    }

    fn measure(&self, probe: &Probe, collider: &'a Collider<D>, visit: &mut dyn FnMut(Find<'a, D>)) {
        let frame = frame_of(collider);
        let (probe, limit) = (probe.within(&frame), || f64::from(self.limit.get()));
        let mut offer = |FacetGap { gap, behind, standing }, facet| {
            let gap = gap.out_of(&frame);
            if self.blocks(collider, gap.normal, -gap.distance) {
                visit(Find { gap, collider, facet, behind, standing });
            }
        };
        let sound = |gap| FacetGap { gap, behind: false, standing: Standing::Sound };
        if let Some(convex) = convex_of(collider) {
            return probe.against(convex).gap(limit()).into_iter().for_each(|gap| offer(sound(gap), NONE));
        }
        let mesh = collider.mesh();
        if let Some((gap, index)) = self.way_out_of_tiles(mesh, &probe) {
            return offer(sound(gap), index);
        }
        self.facets(mesh, &probe.around(), |index, facet| {
            let found = probe.against(Convex::facet(facet, D::AXES == 2)).facet_gap(facet, limit());
            found
                .into_iter()
                .filter(|found| !(found.behind && mesh.has_inside()))
                .for_each(|found| offer(found, index));
        });
    }

    /// Keeps the nearer, and looks no further than that.
    fn keep_closest(&self, best: &mut Option<Find<'a, D>>, find: Find<'a, D>) {
        if best.is_none_or(|best| find.rank() < best.rank()) {
            *best = Some(find);
            self.limit.update(|limit| (find.gap.distance as f32).greater(0.0).next_up().lesser(limit));
        }
    }

    #[inline(always)]
    fn overlaps(&self, probe: &Probe, collider: &Collider<D>) -> bool {
        if collider.kind == Kind::Mesh {
            return self.overlaps_mesh(probe, collider);
        }
        probe.overlaps_by_balls(collider).unwrap_or_else(|| Self::overlaps_convex(probe, collider))
    }

    #[inline(never)]
    fn overlaps_convex(probe: &Probe, collider: &Collider<D>) -> bool {
        convex_of(collider).is_some_and(|convex| probe.within(&frame_of(collider)).overlaps(convex, DVec3::ZERO))
    }

    #[inline(never)]
    fn overlaps_mesh(&self, probe: &Probe, collider: &Collider<D>) -> bool {
        let (probe, mesh) = (probe.within(&frame_of(collider)), collider.mesh());
        if mesh.solid_tile(probe.frame.origin).is_some() {
            return true;
        }
        self.limit.set(f32::MAX);
        self.facets(mesh, &Touching(probe.around()), |_, facet| {
            let corner = Vec3::from_slice(&facet.corners[0]).as_dvec3();
            if self.limit.get() > 0.0 && probe.overlaps(Convex::facet(facet, D::AXES == 2), corner) {
                self.limit.set(-1.0);
            }
        });
        self.limit.get() < 0.0
    }

    /// The first shape that passes `test` of each body near a box, the oldest body first.
    #[inline(always)]
    fn bodies(&self, around: Around, test: impl Fn(&Collider<D>) -> bool) -> Vec<ShapeRef> {
        let mut found = Vec::new();
        self.touching(&Touching(around), |collider| {
            if self.blocks(collider, DVec3::ZERO, 0.0) && test(collider) {
                if found.is_empty() {
                    found = Vec::with_capacity(FIRST_ROOM);
                }
                found.push(collider.name);
            }
        });
        // No two bodies have one serial number.
        found.sort_unstable_by_key(|shape| u128::from(shape.body.serial) << 32 | u128::from(shape.index));
        found.dedup_by_key(|shape| shape.body.serial);
        found
    }
}

pub(super) fn overlap_point<D: Dim>(
    world: &World<D>,
    point: D::Point,
    filter: &QueryFilter,
) -> Result<Vec<ShapeRef>, Error> {
    Ok(overlapping(world, &Probe::point::<D>(point, world.settings.units_per_meter)?, filter))
}

pub(super) fn overlap_shape<D: Dim>(
    world: &World<D>,
    (shape, rotation): (&Shape<D>, D::Rotation),
    position: D::Point,
    filter: &QueryFilter,
) -> Result<Vec<ShapeRef>, Error> {
    let posed = (shape, (position, rotation));
    Probe::with(posed, world.settings.units_per_meter, |probe| overlapping(world, probe, filter))
}

#[inline(always)]
fn overlapping<D: Dim>(world: &World<D>, probe: &Probe, filter: &QueryFilter) -> Vec<ShapeRef> {
    Search::run(world, filter, |search| search.bodies(probe.around(), |collider| search.overlaps(probe, collider)))
}

pub(super) fn overlap_bounds<D: Dim>(
    world: &World<D>,
    [low, high]: [D::Point; 2],
    filter: &QueryFilter,
) -> Result<Vec<ShapeRef>, Error> {
    let [low, high] = corners(D::lift_point(low), D::lift_point(high))?;
    let meets = |collider: &Collider<D>| {
        let [own_low, own_high] = bounds_of(collider);
        own_low.cmple(high).all() && low.cmple(own_high).all()
    };
    Ok(Search::run(world, filter, |search| search.bodies(Around::new(0.5 * (low + high), 0.5 * (high - low)), meets)))
}

/// The tightest aligned box around a convex shape, or around the box of a mesh.
pub(crate) fn bounds_of<D: Dim>(collider: &Collider<D>) -> [DVec3; 2] {
    let frame = frame_of(collider);
    if let Some(convex) = convex_of(collider) {
        return convex.bounds(&frame);
    }
    let center = frame.point_out(collider.mount.box_center.lift().as_dvec3());
    let half = frame.basis.abs() * collider.solid.form.half_extents.lift().as_dvec3();
    // The box in the broad phase is also cut to the ball around the mesh.
    let reach = f64::from(collider.solid.form.reach);
    [(center - half).max(frame.origin - reach), (center + half).min(frame.origin + reach)]
}

pub(super) fn body_bounds<D: Dim>(world: &World<D>, id: BodyId) -> Option<[D::Point; 2]> {
    let all = world.enabled_colliders(id).map(bounds_of).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    all.map(|corners| corners.map(D::lower_point))
}

pub(super) fn closest<D: Dim>(
    world: &World<D>,
    subject: Subject<D>,
    max_distance: f32,
    filter: &QueryFilter,
) -> Result<Option<Proximity<D>>, Error> {
    let (probe, mut best) = (subject.probe(world.settings.units_per_meter)?, None);
    check_reach(max_distance)?;
    Search::run(world, filter, |search| {
        search.limit.set(max_distance);
        search.measure_all(&probe, &mut |find| search.keep_closest(&mut best, find));
        Ok(best.map(|find| find.proximity()))
    })
}

pub(super) fn nearby<D: Dim>(
    world: &World<D>,
    subject: Subject<D>,
    max_distance: f32,
    filter: &QueryFilter,
) -> Result<Vec<Proximity<D>>, Error> {
    let (probe, mut all) = (subject.probe(world.settings.units_per_meter)?, Vec::new());
    check_reach(max_distance)?;
    Search::run(world, filter, |search| {
        search.limit.set(max_distance);
        search.measure_all(&probe, &mut |find| all.push(find));
        drop_inner_edges(&mut all, probe.touch);
        all.sort_unstable_by(|a, b| a.rank().partial_cmp(&b.rank()).expect("distances are numbers"));
        Ok(all.iter().map(Find::proximity).collect())
    })
}

/// A doubtful gap at a corner stands unless another facet with that corner is nearer.
fn drop_inner_edges<D: Dim>(all: &mut Vec<Find<D>>, touch: f64) {
    let corners = |find: &Find<D>| find.collider.mesh().facet(find.facet).positions();
    let name = |find: &Find<D>, corner: Vec3| (find.collider.key, (corner + 0.0).to_array().map(f32::to_bits));
    let own_corner = |find: &Find<D>| {
        let point = frame_of(find.collider).point_in(find.gap.point);
        let away = |corner: &Vec3| corner.as_dvec3().distance_squared(point);
        name(find, corners(find).into_iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default())
    };
    let doubtful = all.iter().filter(|find| find.standing == Standing::Doubtful);
    let mut least: FxHashMap<_, _> = doubtful.map(|find| (own_corner(find), f64::MAX)).collect();
    for find in all.iter().filter(|find| find.facet != NONE) {
        for corner in corners(find) {
            if let Some(least) = least.get_mut(&name(find, corner)).filter(|least| find.gap.distance < **least) {
                *least = find.gap.distance;
            }
        }
    }
    all.retain(|find| match find.standing {
        Standing::Sound => true,
        Standing::Doubtful => find.gap.distance <= least[&own_corner(find)] + 1e-4 * touch,
        Standing::Inner => false,
    });
}

pub(super) fn between_bodies<D: Dim>(world: &World<D>, [own, other]: [BodyId; 2]) -> Option<Proximity<D>> {
    let solids = |id| world.enabled_colliders(id).filter(move |collider| !collider.shape.sensor && own != other);
    let pairs = solids(own).flat_map(|own| solids(other).map(move |other| [own, other]));
    pairs.fold(None, |best: Option<Proximity<D>>, pair| {
        let limit = best.map_or(f32::MAX, |best| best.distance.greater(0.0));
        world.gap_between(pair, limit).filter(|gap| best.is_none_or(|best| gap.distance < best.distance)).or(best)
    })
}

impl<D: Dim> World<D> {
    /// How one collider lies against another, if that is within `limit`. Two meshes are never measured.
    pub(crate) fn gap_between(&self, [own, other]: [&Collider<D>; 2], limit: f32) -> Option<Proximity<D>> {
        let filter = QueryFilter::new();
        let (search, mut best) = (Search::new(self, &filter, Simd::best()), None);
        search.limit.set(limit);
        let probe = |collider| Probe::of(collider, search.unit());
        let (probe, target) = probe(own).map(|probe| (probe, other)).or_else(|| Some((probe(other)?, own)))?;
        search.measure(&probe, target, &mut |find| search.keep_closest(&mut best, find));
        let mut find = best?;
        if target.key == own.key {
            let Gap { distance, normal, point } = find.gap;
            let gap = Gap { distance, normal: -normal, point: point + normal * distance };
            find = Find { gap, collider: other, facet: NONE, ..find };
        }
        Some(find.proximity())
    }
}

pub(super) fn between_shapes<D: Dim>([own, other]: [Posed<D>; 2]) -> Result<Proximity<D, ()>, Error> {
    let (own, other) = (Probe::new(own, 1.0)?, Probe::new(other, 1.0)?);
    let gap = own.within(&other.frame).against(other.convex).gap(f64::MAX).expect("nothing is past that limit");
    Ok(gap.out_of(&other.frame).of(()))
}
