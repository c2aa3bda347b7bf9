//! Rays and shapes against one facet of a surface.
//!
//! A facet is tested alone, so it may report a normal at an edge where the real surface has none: one that leans
//! toward a direction in which the neighbouring facet carries on. That neighbour then has the true answer.

use super::cast::{MOST_SHRINKAGE, STEEP};
use super::convex::{sign, widen};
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
    #[inline(always)]
    pub fn new(origin: DVec3, direction: DVec3, flat: bool) -> Self {
        let across = if flat { (DVec3::Z.cross(direction), DVec3::ZERO) } else { direction.any_orthonormal_pair() };
        Self { origin, direction, across: across.into() }
    }

    /// Corners are projected across the ray before they are compared, so all facets that share one see it in the
    /// same place, and no ray slips between them (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection").
    #[inline(always)]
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

#[derive(Clone, Copy)]
pub(crate) struct FacetGap {
    pub gap: Gap,
    /// Whether the query is on the side that does not collide.
    pub behind: bool,
    pub standing: Standing,
}

/// Whether the gap to a facet is also one to its surface.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Sound,
    /// It leans at a corner. There a wing may point past its neighbour's own end, so only the others can tell.
    Doubtful,
    /// The surface is nearer on a neighbouring facet.
    Inner,
}

/// What the edges through a point of a facet say of a normal there.
#[derive(Default)]
struct Rim {
    edges: usize,
    is_open: bool,
    leans: bool,
    leans_over_level: bool,
    /// Whether the surface goes on level or rises, so that no normal of its front points backward here.
    is_hollow: bool,
}

impl Rim {
    fn standing(&self) -> Standing {
        match (self.leans, self.leans_over_level || self.edges == 1) {
            (false, _) => Standing::Sound,
            (true, false) => Standing::Doubtful,
            (true, true) => Standing::Inner,
        }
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
    /// Those that `point` is outside of, or inside by no more than about `margin`. In 2D the edges are the two ends.
    #[inline]
    fn edges_near(&self, facet: &Facet, point: DVec3, margin: f64) -> impl Iterator<Item = usize> {
        let (corners, face, flat) = (facet.corners.each_ref().map(widen), widen(&facet.normal), self.target.flat);
        let count = if flat { 2 } else { 3 };
        (0..count).filter(move |&edge| {
            let along = corners[if edge + 1 == count { 0 } else { edge + 1 }] - corners[edge];
            let inward = if flat { along } else { face.cross(along) };
            (point - corners[edge]).dot(inward) <= margin * inward.abs().element_sum()
        })
    }

    fn rim(&self, facet: &Facet, point: DVec3, normal: DVec3) -> Rim {
        let mut rim = Rim::default();
        for wing in self.edges_near(facet, point, 0.01 * self.touch).map(|edge| widen(&facet.wings[edge])) {
            rim.edges += 1;
            rim.is_open |= wing == DVec3::ZERO;
            rim.is_hollow |= wing != DVec3::ZERO && wing.dot(widen(&facet.normal)) > -LEVEL;
            rim.leans |= normal.dot(wing) > LEAN;
            rim.leans_over_level |= normal.dot(wing) > LEAN && wing.dot(widen(&facet.normal)).abs() < LEVEL;
        }
        rim
    }

    pub fn facet_gap(&self, facet: &Facet, limit: f64) -> Option<FacetGap> {
        let (front, corner) = (widen(&facet.normal), widen(&facet.corners[0]));
        let height = (self.frame.origin - corner).dot(front);
        let toward = front * sign(height);
        if (self.lowest(toward) - corner).dot(toward) - self.query.radius > limit + self.touch {
            return None;
        }
        let gap = self.gap(limit)?;
        let (rim, rise) = (self.rim(facet, gap.point, gap.normal), gap.normal.dot(front));
        let behind = rise <= LEAN && height < -self.touch;
        if gap.distance + self.radii() > 0.01 * self.touch {
            return Some(FacetGap { gap, behind, standing: rim.standing() });
        }
        if !rim.leans && (behind || rise > 0.0 || (rim.edges > 0 && !rim.is_hollow)) {
            return Some(FacetGap { gap, behind, standing: Standing::Sound });
        }

        // The core cuts the facet, and the shortest way off it leads into the surface or through it.
        // So lift the query clear, and lower it until it touches.
        let up = if behind { -front } else { front };
        let (lift, mut lifted) = (self.touch - self.gap_along(up), *self);
        lifted.frame.origin += up * lift;
        let Some((Impact { distance, normal, point, .. }, foot)) =
            lifted.cast(&Cast { direction: -up, length: lift, limit: lift }, Some(up))
        else {
            // The core only grazes the facet's rim.
            let gap = Gap { distance: -self.radii(), normal: up, ..gap };
            return Some(FacetGap { gap, behind, standing: Standing::Inner });
        };
        let gap = if self.rim(facet, foot, normal).leans {
            Gap { distance: distance - lift, normal: up, point }
        } else {
            Gap { distance: self.gap_along(normal), normal, point }
        };
        Some(FacetGap { gap, behind, standing: Standing::Sound })
    }

    /// Most casts start in front of the facet's plane, and either never reach it or land well inside the facet.
    /// This gives the outcome of those.
    #[inline]
    pub fn cast_at_face(&self, facet: &Facet, cast: &Cast) -> Option<Option<Impact>> {
        self.land_on_plane(facet, cast).ok()
    }

    /// Failing an outcome, it gives the point where the shape comes down on the plane, if it does so steeply.
    #[inline(always)]
    fn land_on_plane(&self, facet: &Facet, cast: &Cast) -> Result<Option<Impact>, Option<DVec3>> {
        let face = widen(&facet.normal);
        let lowest = self.lowest(face) - face * self.query.radius;
        let (height, closing) = ((lowest - widen(&facet.corners[0])).dot(face), -cast.direction.dot(face));
        if height > 0.0 {
            if height > closing * cast.limit + self.touch {
                return Ok(None);
            }
            let distance = height / closing;
            let (point, margin) = (lowest + cast.direction * distance, 2.0 * MOST_SHRINKAGE * self.touch / closing);
            if closing > STEEP {
                let is_inside = self.edges_near(facet, point, margin).next().is_none();
                let impact = Impact { distance, normal: face, point, depth: None };
                return if is_inside { Ok(Some(impact)) } else { Err(Some(point)) };
            }
        }
        Err(None)
    }

    /// A doubtful overlap does not hold a shape that `may_leave`. For any other, the deepest overlap comes first anyway.
    pub fn cast_at_facet(&self, facet: &Facet, side: Side, may_leave: bool, cast: &Cast) -> Option<Impact> {
        let face = widen(&facet.normal);
        let guess = match self.land_on_plane(facet, cast) {
            Ok(outcome) => return outcome,
            // Beside the facet, the way from its rim is the likeliest to part a round shape from it.
            Err(Some(point)) if self.is_round() && !self.target.flat => {
                self.target.nearest(point + face * self.query.radius).map_or(face, |gap| gap.normal)
            }
            Err(_) => face,
        };
        let (impact, foot) = self.cast_from_afar(cast, Some(guess))?;
        let normal = impact.normal;
        if impact.depth.is_some() {
            let FacetGap { gap, behind, standing } = self.facet_gap(facet, f64::MAX)?;
            let counts = standing == Standing::Sound || (standing == Standing::Doubtful && !may_leave);
            return (counts && (side == Side::Both || !behind)).then_some(gap.as_start());
        }
        // Of the facets around the point of a first touch from the front, one at least looks against the path.
        let rim = self.rim(facet, foot, normal);
        let is_front = if rim.is_open { normal.dot(face) > -LEAN } else { cast.direction.dot(face) < -ALONG };
        // In a hollow fold the facet's own normal leans toward the neighbour, and a corner may land right in that fold.
        let is_sound = rim.standing() != Standing::Inner || normal.dot(face) > 1.0 - ALONG;
        (is_sound && (is_front || side == Side::Both)).then_some(impact)
    }
}
