//! The few points that stand for a whole region of contact.

use crate::Dim;
use crate::lanes::{Lanes, Mask, record};
use crate::math::{Angular, Flat, Linear, PerPoint, PerTangent, Vector, spin_cross, tangents};
use crate::tuning::FAR;

record! {
    struct Manifold {
        /// From the first shape to the second.
        normal: Linear<D, L>,
        /// On the second shape's surface, from its centre of mass.
        points: PerPoint<D, Linear<D, L>>,
        /// [`FAR`] for the points that do not exist, which come last.
        gaps: PerPoint<D, L>,
        /// From the first centre of mass to the second.
        between: Linear<D, L>,
        friction: L,
    }
}

impl<D: Dim, L: Lanes> Manifold<D, L> {
    /// Takes a manifold back to the present that was found with the second body moved `ahead`, and both turned.
    /// If that puts the shapes on the wrong sides of its plane, they are passing each other, and it is dropped.
    /// So is one that has them `depth` deep in each other at present, when they are in fact apart.
    #[inline(always)]
    pub fn rewind(&mut self, ahead: Linear<D, L>, turns: [Angular<D, L>; 2], depth: L) {
        let (between, mut passing, mut deepest) = (self.between + ahead, L::mask(false), L::zero());
        for i in 0..D::POINTS {
            let (point, gap) = (self.points[i], self.gaps[i]);
            let turning = spin_cross::<D, L>(turns[1], point) - spin_cross::<D, L>(turns[0], point + between);
            let (closed, exists) = (-self.normal.dot(ahead + turning), gap.below(L::splat(FAR)));
            let least = L::select(closed.below(L::zero()), L::zero(), -depth);
            passing = passing | (exists & (gap + closed).below(least));
            self.gaps[i] = L::select(exists, gap + closed, gap);
            if i == 0 {
                deepest = closed;
            }
        }
        self.between = between + self.normal * deepest;
        self.gaps = Vector::select(passing, Vector::filled(L::splat(FAR)), self.gaps);
    }

    /// The same contact, with the shapes in the other order.
    pub fn reversed(mut self) -> Self {
        for i in 0..D::POINTS {
            self.points[i] += self.between - self.normal * self.gaps[i].zero_unless(self.gaps[i].below(L::splat(FAR)));
        }
        Self { normal: -self.normal, between: -self.between, ..self }
    }
}

impl<D: Dim> Manifold<D> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.gaps[0] >= FAR
    }
}

#[derive(Clone, Copy)]
struct Candidate<D: Dim, L: Lanes> {
    flat: Flat<D, L>,
    height: L,
    gap: L,
}

/// A running search for the candidate with the highest score.
struct Best<D: Dim, L: Lanes> {
    candidate: Candidate<D, L>,
    score: L,
}

impl<D: Dim, L: Lanes> Best<D, L> {
    #[inline(always)]
    fn above(score: L) -> Self {
        Self { candidate: Candidate { flat: Vector::zero(), height: L::zero(), gap: L::splat(FAR) }, score }
    }

    #[inline(always)]
    fn offer(&mut self, other: &Candidate<D, L>, score: L) {
        let (better, best) = (score.above(self.score) & other.gap.below(L::splat(FAR)), &mut self.candidate);
        best.flat = Vector::select(better, other.flat, best.flat);
        best.height = L::select(better, other.height, best.height);
        best.gap = L::select(better, other.gap, best.gap);
        self.score = L::select(better, score, self.score);
    }
}

/// Points of the second core that may become contact points, in the frame of the normal and its tangents.
#[derive(Default)]
pub(super) struct Candidates<D: Dim, L: Lanes> {
    pub normal: Linear<D, L>,
    pub tangents: PerTangent<D, Linear<D, L>>,
    limit: L,
    radii: L,
    list: Vec<Candidate<D, L>>,
}

impl<D: Dim, L: Lanes> Candidates<D, L> {
    /// A point counts if the cores' distance there, less `radii`, is below `limit`.
    #[inline(always)]
    pub fn start(&mut self, normal: Linear<D, L>, limit: L, radii: L) {
        (self.normal, self.tangents, self.limit, self.radii) = (normal, tangents::<D, L>(normal), limit, radii);
        self.list.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, flat: Flat<D, L>, height: L, distance: L, valid: L::Mask) {
        let gap = distance - self.radii;
        let valid = valid & gap.below(self.limit);
        if valid.any() {
            self.list.push(Candidate { flat, height, gap: L::select(valid, gap, L::splat(FAR)) });
        }
    }

    /// The lanes that have no point yet.
    #[inline(always)]
    pub fn lacking(&self) -> L::Mask {
        let mut least = L::splat(FAR);
        for candidate in &self.list {
            least = least.lesser(candidate.gap);
        }
        !least.below(L::splat(FAR))
    }

    #[inline(always)]
    pub fn add_point(&mut self, point: Linear<D, L>, distance: L, valid: L::Mask) {
        self.add(self.tangents.resolve(point), point.dot(self.normal), distance, valid);
    }

    /// Takes the deepest point, the one furthest from it, and in 3D the furthest on either side of those two.
    /// Points closer than `spacing` count as one. `origin` is added to each.
    #[inline(always)]
    pub fn reduce(&self, spacing: L, origin: Linear<D, L>, manifold: &mut Manifold<D, L>) {
        // A slight tilt makes the deepest of a level set one of its corners, however rounding falls.
        let tilt = Vector::leading([L::splat(0.004), L::splat(0.0017)]);
        let mut deepest = Best::above(L::splat(-FAR));
        for candidate in &self.list {
            deepest.offer(candidate, candidate.flat.dot(tilt) - candidate.gap);
        }
        let first = deepest.candidate;
        let mut furthest = Best::above(spacing * spacing);
        for candidate in &self.list {
            furthest.offer(candidate, (candidate.flat - first.flat).length_squared());
        }
        let mut chosen = [first, furthest.candidate, first, first];
        if D::AXES == 3 {
            let (line, spread) = (chosen[1].flat - first.flat, chosen[1].gap.below(L::splat(FAR)));
            let least = L::select(spread, spacing * line.abs().sum(), L::splat(FAR));
            let (mut left, mut right) = (Best::above(least), Best::above(least));
            for candidate in &self.list {
                let offset = candidate.flat - first.flat;
                let area = line[0] * offset[1] - line[1] * offset[0];
                left.offer(candidate, area);
                right.offer(candidate, -area);
            }
            chosen[3] = right.candidate;
            chosen[3].gap = L::select(left.candidate.gap.below(L::splat(FAR)), right.candidate.gap, L::splat(FAR));
            left.offer(&right.candidate, L::select(left.candidate.gap.below(L::splat(FAR)), L::zero(), L::splat(FAR)));
            chosen[2] = left.candidate;
        }
        for i in 0..D::POINTS {
            manifold.points[i] = origin + self.tangents.combine(chosen[i].flat) + self.normal * chosen[i].height;
            manifold.gaps[i] = chosen[i].gap;
        }
    }
}

/// Joins the manifolds that a shape has with the facets of a mesh, so that there is one for each normal.
#[derive(Default)]
pub(crate) struct Merger<D: Dim> {
    candidates: Candidates<D, f32>,
}

impl<D: Dim> Merger<D> {
    /// The cosine of the angle within which normals count as one.
    const SAME_NORMAL: f32 = 0.999_95;

    /// The deepest manifold of each normal takes in the others, which become empty.
    /// `radius` and `spacing` are the shape's.
    pub fn merge<T>(&mut self, items: &mut [T], manifold: fn(&mut T) -> &mut Manifold<D>, radius: f32, spacing: f32) {
        for next in 0..items.len() {
            let Some((lead, rest)) = items[next..].split_first_mut() else { return };
            let (lead, mut joined) = (manifold(lead), false);
            if lead.is_empty() {
                continue;
            }
            let normal = lead.normal;
            let alike = |other: &Manifold<D>| !other.is_empty() && other.normal.dot(normal) > Self::SAME_NORMAL;
            for other in rest.iter_mut().map(manifold).filter(|other| alike(other)) {
                if other.gaps[0] < lead.gaps[0] {
                    std::mem::swap(lead, other);
                }
                joined = true;
            }
            if !joined {
                continue;
            }
            self.candidates.start(lead.normal, FAR, 0.0);
            for part in std::iter::once(&mut *lead).chain(rest.iter_mut().map(manifold).filter(|other| alike(other))) {
                for i in 0..D::POINTS {
                    // By way of the core, so that a round shape's point lies under its centre for the new normal.
                    self.candidates.add_point(part.points[i] + part.normal * radius, part.gaps[i], true);
                }
                part.gaps[0] = FAR;
            }
            self.candidates.reduce(spacing, lead.normal * -radius, lead);
        }
    }
}
