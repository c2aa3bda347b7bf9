//! Rays and shapes against one facet of a surface.
//!
//! A facet is tested alone, so it may report a normal at an edge where the real surface has none: one that leans
//! toward a direction in which the neighbouring facet carries on. That neighbour then has the true answer.

use super::convex::widen;
use super::{ALONG, Cast, Convex, Core, Gap, Impact, Pair, not_below_zero};
use crate::shape::Facet;
use glam::DVec3;

/// The sine of the lean that rounding can explain.
const LEAN: f64 = 1e-4;
/// The sine of the fold within which a neighbour lies in the facet's plane.
const LEVEL: f64 = 1e-3;

/// Which sides of a facet stop a ray or a cast.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Front,
    Both,
}

/// A ray, with axes across it.
pub(crate) struct Sight {
    origin: DVec3,
    direction: DVec3,
    across: [DVec3; 2],
}

impl Sight {
    #[inline]
    pub fn new(origin: DVec3, direction: DVec3, flat: bool) -> Self {
        let across = if flat { (DVec3::Z.cross(direction), DVec3::ZERO) } else { direction.any_orthonormal_pair() };
        Self { origin, direction, across: across.into() }
    }

    /// Corners are projected across the ray before they are compared, so all facets that share one see it in the
    /// same place, and no ray slips between them (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
    #[inline]
    pub fn pierce(&self, facet: &Facet, side: Side, flat: bool, skin: f64) -> Option<Impact> {
        let arms = facet.corners.each_ref().map(|corner| widen(corner) - self.origin);
        let x = arms.map(|arm| arm.dot(self.across[0]));
        // All positive where the ray meets the front, and all negative at the back.
        let weights = if flat {
            [-x[1], x[0], 0.0]
        } else {
            let y = arms.map(|arm| arm.dot(self.across[1]));
            [x[2] * y[1] - x[1] * y[2], x[0] * y[2] - x[2] * y[0], x[1] * y[0] - x[0] * y[1]]
        };
        let weights = DVec3::from(weights);
        let is_front = weights.cmpge(DVec3::ZERO).all();
        if is_front == weights.cmple(DVec3::ZERO).all() || !(is_front || side == Side::Both) {
            return None;
        }
        let distance = weights.dot(arms.map(|arm| arm.dot(self.direction)).into()) / weights.element_sum();
        let normal = widen(&facet.normal) * if is_front { 1.0 } else { -1.0 };
        // A ray that starts on the front and leaves it does not hit the back.
        (distance >= if is_front { -skin } else { skin }).then(|| Impact::of_ray(not_below_zero(distance), normal))
    }
}

/// What the edges through a point of a facet say of a normal there.
#[derive(Default)]
struct Rim {
    edges: usize,
    is_open: bool,
    leans: bool,
    leans_over_level: bool,
}

impl Rim {
    /// Whether a neighbour is surely nearer. At a corner, a wing may point past the neighbour's own end.
    fn is_inner(&self) -> bool {
        self.leans_over_level || (self.leans && self.edges == 1)
    }
}

impl<'a> Convex<'a> {
    #[inline]
    pub fn facet(facet: &'a Facet, flat: bool) -> Self {
        Self { core: Core::Facet(&facet.corners), radius: 0.0, flat }
    }
}

/// In all of these the target is `facet`.
impl Pair<'_> {
    /// Whether the query's centre is behind the facet.
    pub fn is_behind(&self, facet: &Facet) -> bool {
        (self.frame.origin - widen(&facet.corners[0])).dot(widen(&facet.normal)) < -self.touch
    }

    fn rim(&self, facet: &Facet, point: DVec3, normal: DVec3) -> Rim {
        let (corners, face, mut rim) = (facet.corners.each_ref().map(widen), widen(&facet.normal), Rim::default());
        let count = if self.target.flat { 2 } else { 3 };
        for edge in 0..count {
            let along = corners[(edge + 1) % count] - corners[edge];
            let inward = if self.target.flat { along } else { face.cross(along) };
            if (point - corners[edge]).dot(inward) <= 0.01 * self.touch * inward.abs().element_sum() {
                let wing = widen(&facet.wings[edge]);
                rim.edges += 1;
                rim.is_open |= wing == DVec3::ZERO;
                rim.leans |= normal.dot(wing) > LEAN;
                rim.leans_over_level |= normal.dot(wing) > LEAN && wing.dot(face).abs() < LEVEL;
            }
        }
        rim
    }

    /// The gap on the side of the query's centre. Also says whether the surface is nearer on a neighbour.
    pub fn facet_gap(&self, facet: &Facet, limit: f64) -> Option<(Gap, bool)> {
        let gap = self.gap(limit)?;
        let rim = self.rim(facet, gap.point, gap.normal);
        if gap.distance + self.radii() > 0.01 * self.touch {
            return Some((gap, rim.is_inner()));
        }
        // The core cuts the facet. The shortest way off it alone may lead into the surface, or through it.
        let face = widen(&facet.normal) * if self.is_behind(facet) { -1.0 } else { 1.0 };
        if !rim.leans && gap.normal.dot(face) > -LEAN {
            return Some((gap, false));
        }
        let distance = self.gap_along(face);
        let deepest = self.target.nearest(self.lowest(face));
        Some((Gap { distance, normal: face, point: deepest.map_or(gap.point, |deepest| deepest.point) }, false))
    }

    pub fn cast_at_facet(&self, facet: &Facet, side: Side, cast: &Cast) -> Option<Impact> {
        let face = widen(&facet.normal);
        let impact = self.cast(cast, Some(face))?;
        let Impact { normal, point, .. } = impact;
        if impact.depth.is_some() {
            let (gap, is_inner) = self.facet_gap(facet, f64::MAX)?;
            let counts = !is_inner && (side == Side::Both || !self.is_behind(facet));
            return counts.then_some(gap.as_start());
        }
        // Of the facets around the point of a first touch from the front, one at least looks against the path.
        let rim = self.rim(facet, point, normal);
        let is_front = if rim.is_open { normal.dot(face) > -LEAN } else { cast.direction.dot(face) < -ALONG };
        (!rim.is_inner() && (is_front || side == Side::Both)).then_some(impact)
    }
}
