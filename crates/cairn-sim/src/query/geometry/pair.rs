//! The distance between two convex shapes, after Gilbert, Johnson and Keerthi.
//!
//! The search runs on the set of all differences between a point of the target's core and one of the query's.
//! The cores are as far apart as that set is from the origin.

use super::simplex::{Simplex, Vertex};
use super::{Convex, Core, Frame, Impact, not_below_zero};
use glam::DVec3;

/// Polytopes need a handful. A curved core gains about a digit with every three.
pub(super) const MAX_ITERATIONS: usize = 64;
/// A search ends within this share of [`Pair::touch`] of the answer.
pub(super) const PRECISION: f64 = 1e-5;

/// The shortest way from a target to a query, or out of their overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Negative where they overlap.
    pub distance: f64,
    /// Out of the target.
    pub normal: DVec3,
    /// On the target.
    pub point: DVec3,
}

impl Gap {
    /// The hit of a cast that starts with this overlap.
    pub fn as_start(&self) -> Impact {
        Impact { distance: 0.0, normal: self.normal, point: self.point, depth: Some(not_below_zero(-self.distance)) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub target: Convex<'a>,
    pub query: Convex<'a>,
    /// Of the query, in the target's frame.
    pub frame: Frame,
    /// The overlap that still counts as a touch, and the scale of every tolerance.
    pub touch: f64,
}

impl Pair<'_> {
    #[inline]
    pub(super) fn radii(&self) -> f64 {
        self.target.radius + self.query.radius
    }

    /// The point of the query's core that reaches furthest against `normal`.
    #[inline(always)]
    pub(super) fn lowest(&self, normal: DVec3) -> DVec3 {
        if matches!(self.query.core, Core::Point) {
            return self.frame.origin;
        }
        self.frame.point_out(self.query.support(self.frame.vector_in(-normal)))
    }

    #[inline(always)]
    pub(super) fn support(&self, normal: DVec3) -> Vertex {
        let on_target = self.target.support(normal);
        Vertex { difference: on_target - self.lowest(normal), on_target }
    }

    /// How far apart they are along a unit vector out of the target.
    pub fn gap_along(&self, normal: DVec3) -> f64 {
        -normal.dot(self.support(normal).difference) - self.radii()
    }

    /// Nothing if they are further apart than `limit`.
    pub fn gap(&self, limit: f64) -> Option<Gap> {
        let gap = self.gap_of_ball(DVec3::ZERO).or_else(|| {
            let mut simplex = Simplex::default();
            let gap = self.search(&mut simplex, DVec3::ZERO, [f64::MIN, limit]);
            gap.map(|gap| gap.unwrap_or_else(|| self.way_out(&simplex))).ok()
        });
        gap.filter(|gap| gap.distance <= limit)
    }

    /// Whether they overlap or touch.
    #[inline(never)]
    pub fn overlaps(&self) -> bool {
        let limit = self.touch * PRECISION;
        let gap = match self.gap_of_ball(DVec3::ZERO) {
            None => self.search(&mut Simplex::default(), DVec3::ZERO, [0.0, limit]),
            gap => Ok(gap),
        };
        gap.is_ok_and(|gap| gap.is_none_or(|gap| gap.distance <= limit))
    }

    /// The gap in closed form, with the query moved by `travel`, if one of the two is a ball and the other has one.
    #[inline]
    pub(super) fn gap_of_ball(&self, travel: DVec3) -> Option<Gap> {
        match (self.target.core, self.query.core) {
            (_, Core::Point) => {
                let gap = self.target.nearest(self.frame.origin + travel)?;
                Some(Gap { distance: gap.distance - self.query.radius, ..gap })
            }
            (Core::Point, _) => {
                let gap = self.query.nearest(self.frame.point_in(-travel))?;
                let normal = self.frame.basis * -gap.normal;
                Some(Gap { distance: gap.distance - self.target.radius, normal, point: normal * self.target.radius })
            }
            _ => None,
        }
    }

    /// The gap with the query moved by `travel`, or nothing if the cores meet.
    ///
    /// It is content with any gap of at most `enough`, and gives up once the gap must be more than `limit`.
    pub(super) fn search(
        &self,
        simplex: &mut Simplex,
        travel: DVec3,
        [enough, limit]: [f64; 2],
    ) -> Result<Option<Gap>, TooFar> {
        let (radii, tolerance) = (self.radii(), self.touch * PRECISION);
        if simplex.vertices().is_empty() {
            simplex.add(self.support(self.frame.origin + travel));
        }
        let (mut distance, mut normal) = (f64::MAX, DVec3::Y);
        for iteration in 1.. {
            let way = simplex.reduce(travel);
            let (length, before) = (way.length(), distance);
            if length <= tolerance {
                return Ok(None);
            }
            (distance, normal) = (length, way * (1.0 / length));
            if distance - radii <= enough || distance >= before || iteration == MAX_ITERATIONS {
                break;
            }
            let vertex = self.support(normal);
            let at_least = normal.dot(travel - vertex.difference);
            if at_least - radii > limit {
                return Err(TooFar);
            }
            if distance - at_least <= tolerance || !simplex.add(vertex) {
                break;
            }
        }
        Ok(Some(Gap { distance: distance - radii, normal, point: simplex.on_target() + normal * self.target.radius }))
    }
}

pub(super) struct TooFar;
