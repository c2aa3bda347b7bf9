//! The curve of a path joint.

use crate::error::finite;
use crate::lanes::Lanes;
use crate::math::{Linear, Vector};
use crate::{Dim, Error};
use std::sync::Arc;

/// Each span between two given points is cut into this many, whose chords then measure the distance along it.
const CUTS: usize = 16;

/// A smooth curve through some points, open or looped. Clones share it.
///
/// Two points give a straight line. A corner gets sharper as the points on either side come closer to it.
#[derive(Clone)]
pub struct Curve<D: Dim> {
    points: Arc<[D::Vector]>,
    looped: bool,
    /// A loop's last repeats its first.
    knots: Arc<[Knot<D>]>,
}

/// A place on a curve.
#[derive(Clone, Copy)]
pub(crate) struct Knot<D: Dim> {
    pub point: Linear<D>,
    /// Of unit length.
    pub tangent: Linear<D>,
    /// From the start.
    pub distance: f32,
}

/// The cubic Hermite curve from one knot to the next, at a share of the way.
#[inline(always)]
fn between<D: Dim>(from: &Knot<D>, to: &Knot<D>, t: f32) -> Knot<D> {
    let (chord, span) = (to.point - from.point, to.distance - from.distance);
    let (leaving, arriving) = (from.tangent * span - chord, to.tangent * span - chord);
    let (rest, both) = (1.0 - t, t * (1.0 - t));
    let slope = chord + leaving * (rest * rest - 2.0 * both) + arriving * (t * t - 2.0 * both);
    Knot {
        point: from.point + chord * t + (leaving * rest - arriving * t) * both,
        tangent: slope.direction_or(from.tangent),
        distance: from.distance + span * t,
    }
}

/// Sets each knot's distance to the sum of the chords before it.
fn measure<D: Dim>(knots: &mut [Knot<D>]) {
    let mut distance = 0.0;
    for i in 1..knots.len() {
        distance += f64::from((knots[i].point - knots[i - 1].point).length());
        knots[i].distance = distance as f32;
    }
}

impl<D: Dim> Curve<D> {
    /// The curve through at least two points, or three if it is `looped` back to the first.
    pub fn new(points: &[D::Vector], looped: bool) -> Result<Self, Error> {
        finite("path", points.iter().flat_map(|&point| D::lift_vector(point).to_array()))?;
        let mut corners: Vec<Linear<D>> = points.iter().map(|&point| Vector::lower(D::lift_vector(point))).collect();
        corners.extend(corners.first().copied().filter(|_| looped));
        corners.dedup_by(|a, b| (*a - *b).length() < 1e-6);
        if corners.len() < if looped { 4 } else { 2 } {
            return Err(Error::invalid("path", "must have 2 different points, or 3 if it is looped"));
        }
        let chords: Vec<_> = corners.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let knot = |(i, &point): (usize, &Linear<D>)| {
            let count = chords.len();
            let [before, after] =
                if looped { [(i + count - 1) % count, i % count] } else { [i.max(1) - 1, i.min(count - 1)] };
            // The tangent of the circle through three points: the shorter chord counts for more.
            let weighted = |chord: Linear<D>| chord * (1.0 / chord.length_squared());
            let tangent = weighted(chords[before]) + weighted(chords[after]);
            Knot { point, tangent: tangent.direction_or(chords[after].direction_or(Vector::unit(0))), distance: 0.0 }
        };
        let mut coarse: Vec<Knot<D>> = corners.iter().enumerate().map(knot).collect();
        measure(&mut coarse);
        let cuts =
            coarse.windows(2).flat_map(|pair| (0..CUTS).map(|i| between(&pair[0], &pair[1], i as f32 / CUTS as f32)));
        let mut knots: Vec<_> = cuts.chain(coarse.last().copied()).collect();
        measure(&mut knots);
        Ok(Self { points: points.into(), looped, knots: knots.into() })
    }

    /// The points that it was made from.
    pub fn points(&self) -> &[D::Vector] {
        &self.points
    }

    /// Whether it returns to its first point.
    pub fn is_looped(&self) -> bool {
        self.looped
    }

    /// From end to end, or once around.
    pub fn length(&self) -> f32 {
        self.knots[self.knots.len() - 1].distance
    }

    /// The point at a distance from the start. An open curve stops at its ends.
    pub fn point_at(&self, distance: f32) -> D::Vector {
        D::lower_vector(self.at(distance).0.point.lift())
    }

    /// With the length of the cut that it lies on. A loop's distance keeps its whole laps.
    #[inline(always)]
    fn at(&self, distance: f32) -> (Knot<D>, f32) {
        let (length, knots) = (self.length(), &*self.knots);
        let laps = if self.looped { (distance / length).floor() * length } else { 0.0 };
        let along = (distance - laps).within(0.0, length);
        let next = knots.partition_point(|knot| knot.distance <= along).clamp(1, knots.len() - 1);
        let (from, to) = (&knots[next - 1], &knots[next]);
        let share = (along - from.distance) * (to.distance - from.distance).inverse_or_zero();
        (Knot { distance: laps + along, ..between(from, to, share) }, to.distance - from.distance)
    }

    /// The place beside `point` that is reached from `distance`, so a rider keeps to its branch at a crossing.
    pub(crate) fn follow(&self, point: Linear<D>, mut distance: f32) -> Knot<D> {
        let mut tries = 0;
        loop {
            let (knot, cut) = self.at(distance);
            let next = knot.distance + (point - knot.point).dot(knot.tangent);
            // A cut is nearly straight, so this close the tangent stands for the curve.
            if (next - distance).abs() < 0.02 * cut || tries == 3 {
                return knot;
            }
            (distance, tries) = (next, tries + 1);
        }
    }

    /// The distance along the whole curve at which it comes closest to `point`.
    pub(crate) fn nearest(&self, point: Linear<D>) -> f32 {
        let gap = |knot: &Knot<D>| (knot.point - point).length_squared();
        self.knots.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(0.0, |knot| knot.distance)
    }
}

impl<D: Dim> PartialEq for Curve<D> {
    fn eq(&self, other: &Self) -> bool {
        self.looped == other.looped && (Arc::ptr_eq(&self.points, &other.points) || self.points == other.points)
    }
}

impl<D: Dim> std::fmt::Debug for Curve<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Curve").field("points", &self.points).field("looped", &self.looped).finish()
    }
}
