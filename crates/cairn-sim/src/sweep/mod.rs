//! Follows shapes along the path that they have just taken.

mod tunnelling;

pub(crate) use tunnelling::{Hit, Obstacles};

use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Bounds, Linear, Vector};
use crate::narrow_phase::{Detail, Hint, MeasureBuffers, Probe, measure};
use crate::storage::{Collider, Form, Key, Kind, Placement, Solid};

#[derive(Default)]
pub(crate) struct Sweeper<D: Dim> {
    /// Units per metre, which the caller sets.
    pub unit: f32,
    /// Each shape with a sensor that is near its path, and that path.
    pub sensed: Vec<([Key; 2], Linear<D>)>,
    near: Vec<u32>,
    facets: Vec<u32>,
    narrow_phase: MeasureBuffers<D>,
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
    /// At most the distance between two shapes, or negative if they overlap. Only the first may be a mesh.
    pub fn gap(&mut self, a: &Collider<D>, b: &Collider<D>) -> f32 {
        let b = Part::of(b);
        let mut least = if a.kind == Kind::Mesh { 0.5 * b.outer_radius() } else { f32::MAX };
        self.for_each_part::<f32>(a, &b.solid, Vector::zero(), 1.5 * b.outer_radius(), |sweeper, part| {
            least = sweeper.separate(&part, &b).1.lesser(least);
        });
        // Deep among solid tiles, a shape touches none of their outline.
        let center = || a.solid.placement.rotation.basis().resolve(b.solid.offset_from(&a.solid)).lift().as_dvec3();
        if least > 0.0 && a.kind == Kind::Mesh && a.mesh().solid_tile(center()).is_some() { -least } else { least }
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
}
