//! One convex shape per lane, all of one kind.

use super::{Probe, smooth};
use crate::Dim;
use crate::lanes::{Lanes, MAX_WIDTH, Quad, gather_quads};
use crate::math::{Basis, Linear, Vector};
use crate::shape::{Facet, HullData};
use crate::storage::{Kind, Solid};

/// What a shape has beyond its [`Solid`].
#[derive(Clone, Copy)]
pub(crate) enum Detail<'a> {
    None,
    Hull(&'a HullData),
    /// A tapered capsule's top radius less its bottom radius.
    Taper(f32),
    /// One facet stands for its mesh.
    Facet(&'a Facet),
}

/// Routines that are out of line get a copy, so that for other kinds it can stay in registers.
#[derive(Clone, Copy)]
pub(super) struct Convex<'a, D: Dim, L: Lanes> {
    pub kind: Kind,
    pub center: Linear<D, L>,
    pub basis: Basis<D, L>,
    pub half_extents: Linear<D, L>,
    pub radius: L,
    pub reach: L,
    probes: &'a [Probe<'a, D>; MAX_WIDTH],
    side: usize,
}

impl<'a, D: Dim, L: Lanes> Convex<'a, D, L> {
    #[inline(always)]
    pub fn new(
        kind: Kind,
        Solid { form, placement }: &Solid<D, L>,
        center: Linear<D, L>,
        probes: &'a [Probe<'a, D>; MAX_WIDTH],
        side: usize,
    ) -> Self {
        let (basis, half_extents) = (placement.rotation.basis(), form.half_extents);
        Self { kind, center, basis, half_extents, radius: form.radius, reach: form.reach, probes, side }
    }

    /// Cuts a box down to the part around the origin that the other shape can meet, which keeps the numbers
    /// small against a wide floor. The cuts are further from that shape than the box's nearest side is.
    #[inline(always)]
    pub fn crop(&mut self, room: L) {
        let middle = self.basis.resolve(self.center);
        let inside = self.half_extents - middle.abs();
        let keep = Vector::filled(room + inside.least().greater(L::zero()) - inside.lesser(Vector::zero()).sum());
        let (low, high) = ((middle - self.half_extents).greater(-keep), (middle + self.half_extents).lesser(keep));
        self.center = self.basis.combine((low + high) * L::splat(0.5));
        self.half_extents = (high - low) * L::splat(0.5);
    }

    /// Takes the first entries of a quad from the shape's frame.
    #[inline(always)]
    pub fn direction(&self, local: [L; 4]) -> Linear<D, L> {
        self.basis.combine(Vector::leading(local))
    }

    #[inline(always)]
    pub fn point(&self, local: [L; 4]) -> Linear<D, L> {
        self.center + self.direction(local)
    }

    /// The core of a ball or capsule, or a cylinder's axis.
    #[inline(always)]
    pub fn segment(&self) -> [Linear<D, L>; 2] {
        let half = self.basis[1] * self.half_extents[1];
        [self.center - half, self.center + half]
    }

    #[inline(always)]
    pub fn hull(&self, lane: usize) -> &'a HullData {
        let Detail::Hull(hull) = self.probes[lane].details[self.side] else { unreachable!("a batch has one kind") };
        hull
    }

    #[inline(always)]
    pub fn taper(&self) -> L {
        L::from_fn(|lane| match self.probes[lane].details[self.side] {
            Detail::Taper(taper) => taper,
            _ => unreachable!("a batch has one kind"),
        })
    }

    #[inline(always)]
    pub fn facet_quads(&self, quad: impl Fn(&Facet) -> &Quad) -> [L; 4] {
        gather_quads(|lane| match self.probes[lane].details[self.side] {
            Detail::Facet(facet) => quad(facet),
            _ => unreachable!("a batch has one kind"),
        })
    }

    #[inline(always)]
    pub fn facet_normal(&self) -> Linear<D, L> {
        self.direction(self.facet_quads(|facet| &facet.normal))
    }

    #[inline(always)]
    pub fn add_facet_corners(&self, corners: &mut Vec<Linear<D, L>>) {
        for i in 0..D::AXES {
            corners.push(self.point(self.facet_quads(|facet| &facet.corners[i])));
        }
    }

    /// The core's furthest point in `direction`. A hull or facet needs its `corners`.
    #[inline(always)]
    pub fn support(&self, corners: &[Linear<D, L>], direction: Linear<D, L>) -> Linear<D, L> {
        match self.kind {
            Kind::Ball => self.center,
            Kind::Capsule => self.center + self.basis[1] * (self.half_extents[1] * self.basis[1].dot(direction).sign()),
            Kind::Box => {
                let mut local = self.basis.resolve(direction);
                for axis in 0..D::AXES {
                    local[axis] = local[axis].sign() * self.half_extents[axis];
                }
                self.center + self.basis.combine(local)
            }
            Kind::Tapered | Kind::Cylinder if const { D::AXES == 2 } => self.center,
            Kind::Tapered | Kind::Cylinder => smooth::support(*self, direction),
            Kind::Hull | Kind::Mesh => furthest::<D, L>(corners, direction),
        }
    }
}

/// The first of the `corners` that lies furthest in `direction`.
#[inline(always)]
pub(super) fn furthest<D: Dim, L: Lanes>(corners: &[Linear<D, L>], direction: Linear<D, L>) -> Linear<D, L> {
    let (mut best, mut height) = (corners[0], corners[0].dot(direction));
    for &corner in &corners[1..] {
        let candidate = corner.dot(direction);
        best = Vector::select(candidate.above(height), corner, best);
        height = candidate.greater(height);
    }
    best
}
