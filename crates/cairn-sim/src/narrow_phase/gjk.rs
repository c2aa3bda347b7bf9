//! The closest points of two convex cores in 3D, after Gilbert, Johnson and Keerthi.
//!
//! The search runs on the set of all differences between a point of the second core and one of the first,
//! and finds its point nearest to the origin. It needs the cores to be apart. Cores that touch or overlap are
//! therefore lifted apart along a first guess of the normal. The closest points of the lifted cores give a
//! better guess, and a guess that no longer turns is a direction of locally least overlap.

use super::Axis;
use super::convex::Convex;
use crate::Dim;
use crate::lanes::{Lanes, Mask, unroll};
use crate::math::{Linear, Vector};
use crate::tuning::FAR;

const MAX_ITERATIONS: usize = 32;
/// A later lift would leave too few iterations to find the closest points.
const LAST_LIFT: usize = 24;
/// The cosine of a turn too small to lift the cores again for.
const SETTLED: f32 = 0.9999;

#[derive(Clone, Copy)]
struct Vertex<D: Dim, L: Lanes> {
    difference: Linear<D, L>,
    on_b: Linear<D, L>,
}

impl<D: Dim, L: Lanes> Vertex<D, L> {
    #[inline(always)]
    fn select(mask: L::Mask, then: &Self, otherwise: &Self) -> Self {
        let difference = Vector::select(mask, then.difference, otherwise.difference);
        Self { difference, on_b: Vector::select(mask, then.on_b, otherwise.on_b) }
    }

    #[inline(always)]
    fn pick(simplex: &[Self; 3], index: L) -> Self {
        let later = Self::select(index.above(L::splat(1.5)), &simplex[2], &simplex[1]);
        Self::select(index.above(L::splat(0.5)), &later, &simplex[0])
    }
}

/// The point nearest to the origin on the edges and triangles that join a new vertex to a simplex.
struct Nearest<D: Dim, L: Lanes> {
    point: Linear<D, L>,
    distance_squared: L,
    /// The old vertices that stay, and their weights in the point. An edge names one twice.
    kept: [L; 2],
    weights: [L; 2],
}

impl<D: Dim, L: Lanes> Nearest<D, L> {
    #[inline(always)]
    fn offer(&mut self, point: Linear<D, L>, valid: L::Mask, kept: [usize; 2], weights: [L; 2]) {
        let distance_squared = point.length_squared();
        let better = valid & distance_squared.at_most(self.distance_squared);
        self.point = Vector::select(better, point, self.point);
        self.distance_squared = L::select(better, distance_squared, self.distance_squared);
        for i in 0..2 {
            self.kept[i] = L::select(better, L::splat(kept[i] as f32), self.kept[i]);
            self.weights[i] = L::select(better, weights[i], self.weights[i]);
        }
    }

    /// `edges` lead from `apex` to the old vertices.
    #[inline(always)]
    fn find(apex: Linear<D, L>, edges: [Linear<D, L>; 3]) -> Self {
        let zeros = [L::zero(); 2];
        let mut nearest = Self { point: apex, distance_squared: L::splat(FAR * FAR), kept: zeros, weights: zeros };
        let (mut toward, mut squares) = ([L::zero(); 3], [L::zero(); 3]);
        unroll!(for i in [0, 1, 2] {
            (toward[i], squares[i]) = (-apex.dot(edges[i]), edges[i].length_squared());
            let share = (toward[i] / squares[i]).greater(L::zero()).lesser(L::one());
            nearest.offer(apex + edges[i] * share, L::mask(true), [i, i], [share, L::zero()]);
        });
        unroll!(for i in [0, 1, 2] {
            let j = (i + 1) % 3;
            let normal: Linear<D, L> = edges[i].cross(edges[j]);
            let (area, overlap) = (normal.length_squared(), edges[i].dot(edges[j]));
            let scale = L::one() / area;
            let u = (toward[i] * squares[j] - toward[j] * overlap) * scale;
            let v = (toward[j] * squares[i] - toward[i] * overlap) * scale;
            let sound = area.above((squares[i] * squares[j]).times(1e-7));
            let inside = u.positive() & v.positive() & (u + v).below(L::one());
            nearest.offer(normal * (apex.dot(normal) * scale), sound & inside, [i, j], [u, v]);
        });
        nearest
    }
}

pub(super) struct Search<'a, D: Dim, L: Lanes> {
    pub shapes: [&'a Convex<'a, D, L>; 2],
    pub corners: &'a [Vec<Linear<D, L>>; 2],
    /// How far apart lifted cores are.
    pub clearance: L,
    /// A separation at which the exact distance no longer matters.
    pub far_enough: L,
}

impl<D: Dim, L: Lanes> Search<'_, D, L> {
    /// The points of the two cores that reach furthest toward each other along `normal`.
    #[inline(always)]
    pub fn supports(&self, normal: Linear<D, L>) -> [Linear<D, L>; 2] {
        [self.shapes[0].support(&self.corners[0], normal), self.shapes[1].support(&self.corners[1], -normal)]
    }

    /// Improves `axis` in the `active` lanes, starting from its normal. Cores are lifted where that start is
    /// `trusted` or nearly separates them; the result says where. Elsewhere only a positive separation is right.
    #[inline(always)]
    pub fn run(&self, axis: &mut Axis<D, L>, mut active: L::Mask, trusted: L::Mask) -> L::Mask {
        let (mut normal, mut lift_normal, mut lift) = (axis.normal, axis.normal, L::zero());
        let (mut lifted, mut stalled) = (trusted, L::mask(false));
        let mut simplex = [Vertex::<D, L> { difference: Vector::zero(), on_b: Vector::zero() }; 3];
        let (mut distance, mut weights) = (L::splat(FAR), [L::zero(); 2]);
        let searched = active;
        axis.separation = L::select(active, L::splat(-FAR), axis.separation);
        for iteration in 0..MAX_ITERATIONS {
            let [on_a, on_b] = self.supports(normal);
            let new = Vertex { difference: on_b - on_a, on_b };
            let separation = new.difference.dot(normal);
            let better = active & separation.above(axis.separation);
            axis.normal = Vector::select(better, normal, axis.normal);
            axis.separation = L::select(better, separation, axis.separation);

            let alignment = normal.dot(lift_normal);
            let arrived = stalled | (distance - (separation + lift * alignment)).below(self.clearance.times(1e-3));
            // Where edges touch, a whole fan of normals is equally good, and the guess could wander through it for good.
            let improved = separation.above(self.clearance.times(1.001) - lift) & L::mask(iteration < LAST_LIFT);
            let mut restart = arrived & lift.positive() & alignment.below(L::splat(SETTLED)) & improved;
            if iteration == 0 {
                lifted = lifted | separation.above(self.clearance.times(-2.0));
                restart = L::mask(true);
            }
            active = active & (restart | !arrived) & separation.below(self.far_enough);
            restart = restart & active;
            if !active.any() {
                break;
            }
            if restart.any() {
                lift_normal = Vector::select(restart, normal, lift_normal);
                lift = L::select(restart, (self.clearance - separation).greater(L::zero()).zero_unless(lifted), lift);
                distance = L::select(restart, L::splat(FAR), distance);
                for vertex in &mut simplex {
                    *vertex = Vertex::select(restart, &new, vertex);
                }
            }

            let mut edges = [new.difference; 3];
            for i in 0..3 {
                edges[i] = simplex[i].difference - new.difference;
            }
            let nearest = Nearest::<D, L>::find(new.difference + lift_normal * lift, edges);
            let closer = nearest.distance_squared.sqrt();
            stalled = !(closer.below(distance) & closer.above(self.clearance.times(1e-3)));
            let advance = active & closer.below(distance);
            let next = [new, Vertex::pick(&simplex, nearest.kept[0]), Vertex::pick(&simplex, nearest.kept[1])];
            for i in 0..3 {
                simplex[i] = Vertex::select(advance, &next[i], &simplex[i]);
            }
            for i in 0..2 {
                weights[i] = L::select(advance, nearest.weights[i], weights[i]);
            }
            distance = L::select(advance, closer, distance);
            normal = Vector::select(active & !stalled, nearest.point * (L::one() / closer), normal);
        }
        let Vertex { mut difference, mut on_b } = simplex[0];
        for i in 0..2 {
            difference += (simplex[i + 1].difference - simplex[0].difference) * weights[i];
            on_b += (simplex[i + 1].on_b - simplex[0].on_b) * weights[i];
        }
        axis.witnesses[0] = Vector::select(searched, on_b - difference, axis.witnesses[0]);
        axis.witnesses[1] = Vector::select(searched, on_b, axis.witnesses[1]);
        lifted
    }
}
