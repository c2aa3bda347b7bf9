//! Follows shapes along the path that they have just taken.
//!
//! Contacts reach as far as a body is about to move, which stops nearly every impact. But a body can be thrown
//! within a step. So a ball inside each fast shape is swept along its path, as the last guard against tunnelling.

use crate::lanes::Lanes;
use crate::math::{Bounds, Linear, Vector};
use crate::narrow_phase::{Buffers, Detail, Hint, Outcomes, Probe, measure};
use crate::storage::{Collider, Form, Key, Kind, Placement, Solid, Store, Traits};
use crate::{Dim, Settings};

/// A body that went too far.
#[derive(Clone, Copy)]
pub(crate) struct Hit<D: Dim> {
    pub body: Key,
    /// Its own, and the obstacle's.
    pub colliders: [Key; 2],
    /// The share of the path to take back, and the move that does so.
    pub excess: f32,
    pub retreat: Linear<D>,
}

#[derive(Default)]
pub(crate) struct Sweeper<D: Dim> {
    /// Units per metre, which the caller sets.
    pub unit: f32,
    near: Vec<u32>,
    facets: Vec<u32>,
    narrow_phase: (Buffers<D, f32>, Outcomes<D>),
}

/// A convex shape, or one facet of a mesh.
#[derive(Clone, Copy)]
struct Part<'a, D: Dim> {
    solid: Solid<D>,
    kind: Kind,
    detail: Detail<'a>,
}

impl<'a, D: Dim> Part<'a, D> {
    fn of(collider: &'a Collider<D>) -> Self {
        Self { solid: collider.solid, kind: collider.kind, detail: collider.detail() }
    }

    fn moved(mut self, offset: Linear<D>) -> Self {
        self.solid.placement = Placement { offset: self.solid.placement.offset + offset, ..self.solid.placement };
        self
    }

    /// As it was turned the share `back` of a step ago.
    fn turned_back(mut self, back: f32) -> Self {
        self.solid.turn_ahead(-back);
        self
    }

    fn ball_inside(self, radius: f32) -> Self {
        let form = Form { half_extents: Vector::zero(), radius, reach: 0.0, ..self.solid.form };
        Self { solid: Solid { form, ..self.solid }, kind: Kind::Ball, detail: Detail::None }
    }

    fn outer_radius(&self) -> f32 {
        self.solid.form.reach + self.solid.form.radius
    }
}

/// The box around a ball that has arrived at `end` by `path`.
fn path_bounds<D: Dim>(end: Linear<D>, path: Linear<D>, radius: f32) -> Bounds<D> {
    Bounds::<D>::around(Vector::zero(), Vector::filled(radius)).swept(-path).shifted_outward(end)
}

impl<D: Dim> Sweeper<D> {
    /// Adds a hit for each solid collider of `store` that the shape's centre has just passed into along `path`.
    /// `paths` has those of the fast colliders of `store`, in their order.
    pub fn sweep<L: Lanes>(
        &mut self,
        store: &Store<D>,
        paths: &[(u32, Linear<D>)],
        shape: &Collider<D>,
        path: Linear<D>,
        settings: &Settings<D>,
        hits: &mut Vec<Hit<D>>,
    ) {
        let (placement, radius) = (&shape.solid.placement, 0.25 * shape.mount.inner_radius);
        let end = placement.center_of_mass.moved(placement.offset).high;
        store.tree.collect::<D, L>(&path_bounds::<D>(end, path, radius), &mut self.near);
        while let Some(index) = self.near.pop() {
            let obstacle = &store.colliders[index as usize];
            if obstacle.traits.contains(Traits::SENSOR) || !obstacle.may_meet(shape) {
                continue;
            }
            let place = paths.binary_search_by_key(&index, |&(collider, _)| collider);
            let (path, mut reached) = (place.map_or(path, |place| path - paths[place].1), 1.0);
            self.for_each_part::<L>(obstacle, &shape.solid, path, radius, |sweeper, part| {
                let Some((share, normal)) = sweeper.arrival(part, shape, path, radius) else { return };
                if obstacle.solid_toward(normal, settings) != Some(false)
                    && shape.solid_toward(-normal, settings) != Some(false)
                {
                    reached = share.lesser(reached);
                }
            });
            if reached < 1.0 {
                let colliders = [shape.key, obstacle.key];
                hits.push(Hit { body: shape.body, colliders, excess: 1.0 - reached, retreat: path * (reached - 1.0) });
            }
        }
    }

    /// At most the distance between two shapes, or negative if they overlap. Only the first may be a mesh.
    pub fn gap(&mut self, a: &Collider<D>, b: &Collider<D>) -> f32 {
        let b = Part::of(b);
        let mut least = if a.kind == Kind::Mesh { 0.5 * b.outer_radius() } else { f32::MAX };
        self.for_each_part::<f32>(a, &b.solid, Vector::zero(), 1.5 * b.outer_radius(), |sweeper, part| {
            least = sweeper.separate(&part, &b).1.lesser(least);
        });
        least
    }

    /// Whether `b` met `a` while both turned, and its centre of mass moved against the other's by `path`.
    pub fn passed_through(&mut self, a: &Collider<D>, b: &Collider<D>, path: Linear<D>) -> bool {
        let (b, mut met) = (Part::of(b), false);
        let swing = a.solid.placement.swing + b.solid.placement.swing;
        self.for_each_part::<f32>(a, &b.solid, path, b.outer_radius() + swing, |sweeper, part| {
            // It must get in, and not only touch, or what slides along a sensor would keep entering it.
            let depth = 0.1 * b.solid.form.drift;
            met = met || sweeper.first_touch([&part, &b], (path, swing), depth, 0.5 * depth).is_some();
        });
        met
    }

    /// Visits the obstacle, or those of its facets that a ball may have met on its way to the centre of `shape`.
    fn for_each_part<'a, L: Lanes>(
        &mut self,
        obstacle: &'a Collider<D>,
        shape: &Solid<D>,
        path: Linear<D>,
        radius: f32,
        mut visit: impl FnMut(&mut Self, Part<'a, D>),
    ) {
        if obstacle.kind != Kind::Mesh {
            return visit(self, Part::of(obstacle));
        }
        let (mesh, frame) = (obstacle.mesh(), obstacle.solid.placement.rotation.basis());
        let (end, path) = (frame.resolve(shape.offset_from(&obstacle.solid)), frame.resolve(path));
        let bounds = path_bounds::<D>(end, path, radius);
        L::enter(
            #[inline(always)]
            || mesh.find::<L, _>(&bounds, &mut self.facets, |facet| facet),
        );
        while let Some(facet) = self.facets.pop() {
            let facet = mesh.facet(facet);
            let normal = Linear::<D>::leading(facet.normal);
            let (height, rise) = ((end - Vector::leading(facet.corners[0])).dot(normal), path.dot(normal));
            if height.lesser(height - rise) < radius {
                visit(self, Part { detail: Detail::Facet(facet), ..Part::of(obstacle) });
            }
        }
    }

    /// The normal from `a` to `b`, and the gap along it. `a` is of no lower kind.
    fn separate(&mut self, a: &Part<D>, b: &Part<D>) -> (Linear<D>, f32) {
        let probe = Probe { solids: [&a.solid, &b.solid], details: [a.detail, b.detail], hint: &Hint::default() };
        let outcome = measure([a.kind, b.kind], probe, self.unit, &mut self.narrow_phase);
        (outcome.manifold.normal, outcome.separation)
    }

    /// The share of `path` after which `b` was `depth` deep in `a`, to within `tolerance`, and the normal there.
    ///
    /// Conservative advancement: a shape can always move as far as the plane that separates it from the other.
    /// With a `swing`, both also turn, which moves their points against each other by at most that much.
    fn first_touch(
        &mut self,
        [a, b]: [&Part<D>; 2],
        (path, swing): (Linear<D>, f32),
        depth: f32,
        tolerance: f32,
    ) -> Option<(f32, Linear<D>)> {
        const MAX_ITERATIONS: usize = 64;
        let mut share = 0.0;
        for _ in 0..MAX_ITERATIONS {
            let [a, b] = [*a, *b].map(|part| if swing > 0.0 { part.turned_back(1.0 - share) } else { part });
            let (normal, gap) = self.separate(&a, &b.moved(path * (share - 1.0)));
            let (gap, closing) = (gap + depth, swing - normal.dot(path));
            if closing * (1.0 - share) <= gap.greater(0.0) {
                return None;
            }
            if gap < tolerance {
                return Some((share, normal));
            }
            share += gap / closing;
        }
        None
    }

    /// The share of `path` after which the shape arrived at the obstacle, if the ball inside it got there too.
    fn arrival(
        &mut self,
        obstacle: Part<D>,
        shape: &Collider<D>,
        path: Linear<D>,
        radius: f32,
    ) -> Option<(f32, Linear<D>)> {
        let Solid { form, placement } = &shape.solid;
        if let Detail::Facet(facet) = obstacle.detail {
            let start =
                obstacle.solid.placement.rotation.basis().resolve(shape.solid.offset_from(&obstacle.solid) - path);
            if (start - Vector::leading(facet.corners[0])).dot(Vector::leading(facet.normal)) < 0.0 {
                return None;
            }
        }
        // If it starts deep in the obstacle, a smaller ball still keeps its centre out.
        let (normal, room) = self.separate(&obstacle, &Part::of(shape).ball_inside(radius).moved(-path));
        let radius = radius.lesser(0.5 * (room + radius));
        if radius <= 0.0 || -normal.dot(path) <= room {
            return None;
        }
        let (share, normal) =
            self.first_touch([&obstacle, &Part::of(shape).ball_inside(radius)], (path, 0.0), 0.0, 0.1 * radius)?;
        let extent =
            placement.rotation.basis().resolve(normal).abs().dot(form.half_extents).lesser(form.reach) + form.radius;
        Some(((share + (extent - radius) / normal.dot(path)).greater(0.0), normal))
    }
}
