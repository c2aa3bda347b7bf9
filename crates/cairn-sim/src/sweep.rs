//! The last guard against tunnelling through static geometry.
//!
//! Contacts reach as far as a body is about to move, which stops nearly every impact. But a body can be thrown
//! within a step, or meet a face that it was not yet over. So a ball inside each fast shape is swept along its path.

use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Bounds, Linear, Vector};
use crate::narrow_phase::{Buffers, Detail, Hint, Outcomes, Probe, measure};
use crate::storage::{Collider, Form, Kind, Placement, Solid, Store};

/// A body that went too far.
#[derive(Clone, Copy)]
pub(crate) struct Hit<D: Dim> {
    pub body: u32,
    /// The shape's index, which orders the hits of one body.
    pub shape: u32,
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

/// The box around a ball that has arrived at `end` by `path`.
fn path_bounds<D: Dim>(end: Linear<D>, path: Linear<D>, radius: f32) -> Bounds<D> {
    Bounds::<D>::around(Vector::zero(), Vector::filled(radius)).swept(-path).shifted_outward(end)
}

impl<D: Dim> Sweeper<D> {
    /// The shape's centre has just moved by `path`.
    pub fn sweep<L: Lanes>(&mut self, statics: &Store<D>, collider: &Collider<D>, path: Linear<D>) -> Option<Hit<D>> {
        let (Solid { placement, .. }, radius) = (&collider.solid, 0.25 * collider.mount.inner_radius);
        let end = placement.center_of_mass.moved(placement.offset).high;
        statics.tree.collect::<D, L>(&path_bounds::<D>(end, path, radius), &mut self.near);
        let mut reached = 1.0;
        while let Some(obstacle) = self.near.pop() {
            let obstacle = &statics.colliders[obstacle as usize];
            if obstacle.kind != Kind::Mesh {
                reached = reached.lesser(self.cast(obstacle, obstacle.detail(), collider, path, radius));
                continue;
            }
            let (mesh, frame) = (obstacle.mesh(), obstacle.solid.placement.rotation.basis());
            let (end, local_path) = (frame.resolve(collider.solid.offset_from(&obstacle.solid)), frame.resolve(path));
            let bounds = path_bounds::<D>(end, local_path, radius);
            L::enter(
                #[inline(always)]
                || mesh.find::<L, _>(&bounds, &mut self.facets, |facet| facet),
            );
            while let Some(facet) = self.facets.pop() {
                let facet = mesh.facet(facet);
                let normal = Linear::<D>::leading(facet.normal);
                let height = (end - Vector::leading(facet.corners[0])).dot(normal);
                if height < radius && height >= local_path.dot(normal) {
                    reached = reached.lesser(self.cast(obstacle, Detail::Facet(facet), collider, path, radius));
                }
            }
        }
        let (body, shape, excess) = (collider.body.0, collider.name.index, 1.0 - reached);
        (excess > 0.0).then_some(Hit { body, shape, excess, retreat: path * -excess })
    }

    /// The share of `path` after which the shape meets the obstacle, or 1 if its inner ball never does.
    ///
    /// Conservative advancement: the ball can always move as far as the plane that separates it from the obstacle.
    fn cast(
        &mut self,
        obstacle: &Collider<D>,
        detail: Detail,
        shape: &Collider<D>,
        path: Linear<D>,
        radius: f32,
    ) -> f32 {
        const MAX_ITERATIONS: usize = 20;
        let Solid { form, placement } = shape.solid;
        let (mut share, mut radius) = (0.0, radius);
        for iteration in 0..MAX_ITERATIONS {
            let center = Solid {
                form: Form { half_extents: Vector::zero(), radius, reach: 0.0, ..form },
                placement: Placement { offset: placement.offset - path * (1.0 - share), ..placement },
            };
            let probe =
                Probe { solids: [&obstacle.solid, &center], details: [detail, Detail::None], hint: &Hint::default() };
            let outcome = measure([obstacle.kind, Kind::Ball], probe, self.unit, &mut self.narrow_phase);
            let (normal, mut gap) = (outcome.manifold.normal, outcome.separation);
            if iteration == 0 && gap < radius {
                // It starts deep in the obstacle. A smaller ball still keeps its centre out.
                radius = 0.5 * (gap + radius);
                gap = radius;
            }
            let closing = -normal.dot(path);
            if radius <= 0.0 || closing * (1.0 - share) <= gap {
                return 1.0;
            }
            if gap < 0.1 * radius {
                // Back to where the shape itself arrives, rather than the ball inside it.
                let local_normal = placement.rotation.basis().resolve(normal);
                let depth = local_normal.abs().dot(form.half_extents).lesser(form.reach) + form.radius - radius;
                return (share - depth / closing).greater(0.0);
            }
            share += gap / closing;
        }
        share
    }
}
