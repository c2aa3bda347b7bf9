//! Moves a convex shape along a line until it meets another.
//!
//! A shape that slides along a floor must not be stopped by that floor, nor by the edge of the next one, though
//! rounding leaves it a little inside or outside. So it is first cast smaller by [`Pair::touch`], which decides
//! whether there is a hit and on which face. The distance is then that at which the full shape touches.

use super::pair::{MAX_ITERATIONS, PRECISION};
use super::simplex::Simplex;
use super::squarely::Unsure;
use super::{ALONG, Convex, Core, Gap, Impact, Pair, not_below_zero};
use glam::{DMat3, DVec3};

/// The shallowest slope at which a touch near the end of the path is still a hit.
const SHALLOWEST: f64 = 1e-3;
/// The sine of a slope at which a path goes well through a plane that it reaches.
pub(super) const STEEP: f64 = 0.01;
/// A hull shrinks about its centre. Its far corners may lose this many times what its near faces should.
pub(super) const MOST_SHRINKAGE: f64 = 4.0;

/// Sharp shapes get this share of a touch as a radius, so that their cores stay apart and have a direction between them.
const CLEARANCE: f64 = 1.0 / 256.0;

/// A path in the target's frame.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    pub direction: DVec3,
    pub length: f64,
    /// Hits past this are of no use. It changes no hit before it.
    pub limit: f64,
}

/// Follows a path up to a convex surface by Newton's method, which cannot overshoot it.
///
/// `gap_at` measures after a distance. Where it has no answer, the path has arrived with the gap before.
#[inline]
pub(super) fn march(
    direction: DVec3,
    [mut distance, limit]: [f64; 2],
    tolerance: f64,
    mut gap: Gap,
    mut gap_at: impl FnMut(f64) -> Option<Gap>,
) -> Option<(f64, Gap)> {
    for _ in 0..MAX_ITERATIONS {
        if gap.distance <= tolerance {
            break;
        }
        let closing = -gap.normal.dot(direction);
        if closing * (limit - distance) < gap.distance - tolerance || closing <= 0.0 {
            return None;
        }
        distance += gap.distance / closing;
        gap = gap_at(distance).unwrap_or(Gap { distance: 0.0, ..gap });
    }
    Some((distance, gap))
}

impl Pair<'_> {
    /// [`Self::cast`] for a shape that is likely to start well clear of the target.
    #[inline]
    pub fn cast_from_afar(&self, cast: &Cast, guess: Option<DVec3>) -> Option<(Impact, DVec3)> {
        match self.cast_squarely(cast, guess) {
            Ok(impact) => impact.map(|impact| (impact, impact.point)),
            Err(Unsure) => self.cast(cast, guess),
        }
    }

    /// Whether the rounding alone can take up a touch.
    #[inline]
    pub(super) fn is_round(&self) -> bool {
        self.radii() > 2.0 * self.touch
    }

    /// A unit vector from the target toward a point.
    #[inline]
    pub(super) fn roughly_toward(&self, point: DVec3) -> DVec3 {
        let outside = match self.target.core {
            Core::Box { half_extents } => point - point.clamp(-half_extents, half_extents),
            _ => point,
        };
        outside.normalize_or(DVec3::Y)
    }

    /// Also gives the point of the target that the normal belongs to, which near an edge may be a touch from the hit's.
    ///
    /// `guess` is a unit vector along which they may well be apart.
    #[inline(never)]
    pub fn cast(&self, cast: &Cast, guess: Option<DVec3>) -> Option<(Impact, DVec3)> {
        let (direction, mut simplex, is_round) = (cast.direction, Simplex::default(), self.is_round());
        let scale = if is_round { DVec3::ONE } else { self.shrinkage() };
        let mut shrunk = *self;
        if is_round {
            shrunk.query.radius -= self.touch;
        } else {
            shrunk.frame.basis = self.frame.basis * DMat3::from_diagonal(scale);
            shrunk.query.radius += CLEARANCE * self.touch;
        }
        let (late, deep) = shrunk.arrive(cast, guess, &mut simplex)?;
        if late == 0.0 {
            // What is too thin to shrink may still only touch.
            let gap = self.gap(f64::MAX)?;
            let depth = gap.as_start().depth.filter(|&depth| depth > 0.5 * self.touch);
            return (depth.is_some() || gap.normal.dot(direction) < -ALONG)
                .then_some((Impact { depth, ..gap.as_start() }, gap.point));
        }

        // Back to where the full shape reaches the plane of the hit. It cannot have touched before.
        let closing = -deep.normal.dot(direction);
        let early = if closing > 0.0 { not_below_zero(self.gap_along(deep.normal) / closing) } else { 0.0 };
        let (distance, Gap { normal, point, .. }) = if is_round {
            self.close_in(direction, [early, late], deep, &mut simplex)
        } else {
            simplex.move_query(|point| self.frame.point_out(self.frame.point_in(point) / scale));
            let clearance = CLEARANCE * self.touch;
            let (distance, point) = if simplex.reduce(direction * early).length() <= self.radii() + clearance {
                (early, simplex.on_target() + deep.normal * self.target.radius)
            } else {
                let padded = Self { query: Convex { radius: self.query.radius + clearance, ..self.query }, ..*self };
                let earlier = if closing > 0.0 { not_below_zero(early - clearance / closing) } else { 0.0 };
                let (distance, gap) = padded.close_in(direction, [earlier, late], deep, &mut simplex);
                (if distance > early { distance } else { early }, gap.point)
            };
            (distance, Gap { point, ..deep })
        };
        let foot = if is_round { point } else { deep.point };
        (distance <= cast.limit).then_some((Impact { distance, normal, point, depth: None }, foot))
    }

    /// The first touch between two distances. By the later one they are known to have met, with the gap `deep`.
    fn close_in(&self, direction: DVec3, [early, late]: [f64; 2], deep: Gap, simplex: &mut Simplex) -> (f64, Gap) {
        let mut gap_at = |distance: f64| {
            let travel = direction * distance;
            self.gap_of_ball(travel).or_else(|| self.search(simplex, travel, [f64::MIN, f64::MAX]).ok()?)
        };
        let first = gap_at(early).or_else(|| if early == 0.0 { self.gap(f64::MAX) } else { None });
        let first = first.unwrap_or(Gap { distance: 0.0, ..deep });
        march(direction, [early, late + self.touch / SHALLOWEST], 10.0 * PRECISION * self.touch, first, gap_at)
            .unwrap_or((late, deep))
    }

    /// The factors along its own axes that take a touch off each side of the query's core.
    fn shrinkage(&self) -> DVec3 {
        let share = |size: f64| if size > 2.0 * self.touch { 1.0 - self.touch / size } else { 0.5 };
        match self.query.core {
            Core::Box { half_extents } => half_extents.map(share),
            Core::Cylinder { radius, half_height } => DVec3::new(radius, half_height, radius).map(share),
            Core::Hull(hull) => {
                let (inner, outer) =
                    (f64::from(hull.extent.inner_radius), f64::from(hull.extent.reach) / MOST_SHRINKAGE);
                DVec3::splat(share(if inner > outer { inner } else { outer }))
            }
            _ => DVec3::ONE,
        }
    }

    /// The distance after which they touch, which is 0 if they overlap from the start, and the gap there.
    ///
    /// Each plane that separates them is a step of Newton's method, taken without waiting for the nearest one
    /// (van den Bergen, "Ray Casting against General Convex Objects", 2004).
    fn arrive(&self, cast: &Cast, guess: Option<DVec3>, simplex: &mut Simplex) -> Option<(f64, Gap)> {
        let (direction, radii, tolerance) = (cast.direction, self.radii(), self.touch * PRECISION);
        let (end, slack) = (cast.length + self.touch / SHALLOWEST, (MOST_SHRINKAGE + 1.0) * self.touch);
        let (mut distance, mut before) = (0.0, f64::MAX);
        // Takes the query up to a plane, unless the full shape gets there too late.
        let advance = |distance: f64, gap: f64, normal: DVec3| {
            let closing = -normal.dot(direction);
            let is_reached = closing > 0.0 && closing * (cast.limit - distance) + slack >= gap;
            Some(distance + gap / closing).filter(|&next| is_reached && next <= end)
        };
        if !matches!((self.target.core, self.query.core), (Core::Hull(_), _) | (_, Core::Hull(_))) {
            // A ball's frame is never scaled, but that of a query against a ball would be if that were not round.
            let has_closed_form = matches!(self.query.core, Core::Point) || self.target.radius > 2.0 * self.touch;
            for _ in 0..if has_closed_form { MAX_ITERATIONS } else { 0 } {
                let Some(gap) = self.gap_of_ball(direction * distance) else { break };
                // The full shape's search makes it exact, so this need only be sure of the hit.
                if gap.distance <= if distance > 0.0 { 0.1 * self.touch } else { 0.0 } {
                    return Some((distance, gap));
                }
                distance = advance(distance, gap.distance, gap.normal)?;
            }
        }
        let mut normal = guess.unwrap_or_else(|| self.roughly_toward(self.frame.origin));
        for _ in 0..MAX_ITERATIONS {
            let vertex = self.support(normal);
            let gap = normal.dot(direction * distance - vertex.difference) - radii;
            if gap > 0.0 {
                (distance, before) = (advance(distance, gap, normal)?, f64::MAX);
            }
            simplex.add(vertex);
            let way = simplex.reduce(direction * distance);
            let length = way.length();
            if length > tolerance {
                normal = way * (1.0 / length);
            }
            if length <= radii + tolerance || length >= before {
                break;
            }
            before = length;
        }
        Some((distance, Gap { distance: 0.0, normal, point: simplex.on_target() + normal * self.target.radius }))
    }
}
