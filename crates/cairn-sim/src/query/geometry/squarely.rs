//! Most casts start apart, and then clearly miss or hit squarely. A shape that is smaller by a touch would do the
//! same, so one cast of the full shape settles them.
//!
//! Such a cast is a ray from the origin at the set of differences between the cores, rounded by both radii.

use super::cast::{MOST_SHRINKAGE, STEEP};
use super::pair::PRECISION;
use super::pierce::Span;
use super::simplex::{Simplex, Vertex};
use super::{Cast, Core, Impact, Pair, not_below_zero};
use glam::{DVec2, DVec3};

/// Nearly all need fewer than half as many.
const MOST_STEPS: usize = 16;

/// The cast starts in touch, or grazes, or has a curved core.
pub(super) struct Unsure;

impl Pair<'_> {
    #[inline]
    pub(super) fn cast_squarely(&self, cast: &Cast, guess: Option<DVec3>) -> Result<Option<Impact>, Unsure> {
        if cast.direction == DVec3::ZERO {
            return Err(Unsure);
        }
        let impact = if self.target.flat && self.query.flat {
            self.cast_in_plane(cast)
        } else {
            self.cast_in_space(cast, guess)
        };
        impact.map(|impact| impact.filter(|impact| impact.distance <= cast.limit))
    }

    /// The hit of round shapes, if their rounding alone goes on to overlap by more than a touch.
    #[inline(always)]
    fn round_hit(&self, cast: &Cast, distance: f64, normal: DVec3, on_core: DVec3) -> Result<Option<Impact>, Unsure> {
        let closing = -normal.dot(cast.direction);
        let is_square = distance > 0.0 && closing > STEEP && closing * closing * self.radii() > 4.0 * self.touch;
        let point = on_core + normal * self.target.radius;
        if is_square { Ok(Some(Impact { distance, normal, point, depth: None })) } else { Err(Unsure) }
    }

    /// The further across the path a normal points, the further across its point of the outline lies. So two corners
    /// on either side of the path close in on it, each replaced in turn by the furthest past the line between them.
    #[inline(never)]
    fn cast_in_plane(&self, cast: &Cast) -> Result<Option<Impact>, Unsure> {
        let (direction, radii, tolerance) = (cast.direction.truncate(), self.radii(), self.touch * PRECISION);
        let (across, place) = (direction.perp(), |vertex: &Vertex| vertex.difference.truncate());
        let mut ends = [self.support(across.extend(0.0)), self.support((-across).extend(0.0))];
        let room = DVec2::new(across.dot(place(&ends[0])), -across.dot(place(&ends[1]))).min_element() + radii;
        if room < self.touch {
            return if room < -self.touch { Ok(None) } else { Err(Unsure) };
        }
        for _ in 0..MOST_STEPS {
            let edge = place(&ends[0]) - place(&ends[1]);
            let length = edge.length();
            let normal = if length > tolerance { edge.perp() * (1.0 / length) } else { -direction };
            let vertex = self.support(normal.extend(0.0));
            let (gap, closing) = (-normal.dot(place(&vertex)) - radii, -normal.dot(direction));
            if gap > not_below_zero(closing) * cast.limit + self.touch {
                return Ok(None);
            }
            let aside = |vertex: &Vertex| across.dot(place(vertex) + normal * radii);
            if normal.dot(place(&vertex) - place(&ends[0])) > tolerance {
                ends[usize::from(aside(&vertex) <= 0.0)] = vertex;
                continue;
            }
            let (left, right, normal) = (aside(&ends[0]), -aside(&ends[1]), normal.extend(0.0));
            let margin = 2.0 * MOST_SHRINKAGE * self.touch;
            if left > margin && right > margin && gap > 0.0 && closing > STEEP {
                let on_core = ends[0].on_target + (ends[1].on_target - ends[0].on_target) * (left / (left + right));
                let point = on_core + normal * self.target.radius;
                return Ok(Some(Impact { distance: gap / closing, normal, point, depth: None }));
            }
            if (left > 0.0 && right > 0.0) || !self.is_round() {
                break;
            }
            let corner = &ends[usize::from(left > 0.0)];
            let span = Span::round(radii, -place(corner).extend(0.0), direction.extend(0.0)).ok_or(Unsure)?;
            return self.round_hit(cast, span.enter, span.normal, corner.on_target);
        }
        Err(Unsure)
    }

    /// Steps from one separating plane to the next. Each is tried where the path meets the rounding of the nearest
    /// corner or edge so far, so the step onto the right one is the last.
    #[inline(never)]
    fn cast_in_space(&self, cast: &Cast, guess: Option<DVec3>) -> Result<Option<Impact>, Unsure> {
        let (direction, radii, tolerance) = (cast.direction, self.radii(), self.touch * PRECISION);
        let mut normal = guess.unwrap_or_else(|| {
            // Where two balls would meet, or else pass.
            let (start, along) = (self.frame.origin, -self.frame.origin.dot(direction));
            let half = not_below_zero(radii * radii - (start + direction * along).length_squared()).sqrt();
            let along = not_below_zero(along - half);
            self.roughly_toward(start + direction * if along < cast.length { along } else { cast.length })
        });
        let is_curved = |core| matches!(core, Core::Cylinder { .. } | Core::Cone { .. });
        if !self.is_round() || is_curved(self.target.core) || is_curved(self.query.core) {
            let closing = not_below_zero(-normal.dot(direction));
            return if self.gap_along(normal) > closing * cast.limit + self.touch { Ok(None) } else { Err(Unsure) };
        }
        let (mut simplex, mut distance, mut is_aimed) = (Simplex::default(), 0.0, false);
        for _ in 0..MOST_STEPS {
            let vertex = self.support(normal);
            let (gap, closing) = (normal.dot(direction * distance - vertex.difference) - radii, -normal.dot(direction));
            if gap > 0.0 {
                if gap > closing * (cast.limit - distance) + self.touch || closing <= 0.0 {
                    return Ok(None);
                }
                distance += gap / closing;
            }
            let is_new = simplex.add(vertex);
            if is_aimed && !is_new && simplex.vertices().len() == 1 && gap > 0.0 {
                return self.round_hit(cast, distance, normal, vertex.on_target);
            }
            let way = simplex.reduce(direction * distance);
            let length = way.length();
            if length <= radii + tolerance {
                return self.round_hit(cast, distance, way * (1.0 / length), simplex.on_target());
            }
            // After an aim that gained nothing comes the nearest plane, which always gains.
            let aim = if is_aimed && gap <= tolerance { None } else { landing(simplex.vertices(), direction, radii) };
            (normal, is_aimed) = (aim.unwrap_or(way * (1.0 / length)), aim.is_some());
        }
        Err(Unsure)
    }
}

/// The normal where a line through the origin comes within `radius` of one vertex, or of the line through two.
#[inline(always)]
fn landing(vertices: &[Vertex], direction: DVec3, radius: f64) -> Option<DVec3> {
    let (origin, direction) = match vertices {
        [corner] => (-corner.difference, direction),
        [start, end] => {
            let edge = end.difference - start.difference;
            let per_length = edge * (1.0 / edge.length_squared());
            let across = |vector: DVec3| vector - per_length * vector.dot(edge);
            (across(-start.difference), across(direction))
        }
        _ => return None,
    };
    let normal = Span::round(radius, origin, direction)?.normal;
    // A line that nearly runs along the edge has no sure normal.
    ((normal.length_squared() - 1.0).abs() < 1e-12).then_some(normal)
}
