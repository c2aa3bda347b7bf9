//! Turns a list of points into a chain's segments.

use super::check::{at_most, coordinates};
use super::mesh::{Facet, MOST_FACETS, Mesh, Wing, resolution};
use crate::D2;
use crate::error::Error;
use glam::{DVec3, Vec2, Vec3};

impl Mesh<D2> {
    /// A line through the points, closed if `looped`.
    ///
    /// Every segment collides on its right, seen with Y up. So ground runs from right to left, a counter-clockwise
    /// loop keeps bodies out, and a clockwise one keeps them in. A point that repeats the one before is skipped,
    /// and a loop may end on its first point.
    ///
    /// # Errors
    /// If there are fewer than 2 different points (3 in a loop) or more than 4,000,000 points, or a coordinate is
    /// not within ±1,000 km.
    pub fn chain(points: &[Vec2], looped: bool) -> Result<Self, Error> {
        at_most("points", points.len(), MOST_FACETS)?;
        let points: Vec<Vec3> = points.iter().map(|point| point.extend(0.0)).collect();
        coordinates("points", &points)?;
        let points = without_repeats(&points, looped);
        let (count, least) = (points.len(), if looped { 3 } else { 2 });
        if count < least {
            let reason = format!("must have at least {least} different points, but has {count}");
            return Err(Error::invalid("points", reason));
        }

        let facets = (0..if looped { count } else { count - 1 }).map(|i| {
            let before = (looped || i > 0).then(|| points[(i + count - 1) % count]);
            let after = (looped || i + 2 < count).then(|| points[(i + 2) % count]);
            segment(before, points[i], points[(i + 1) % count], after)
        });
        Ok(Self::from_facets(facets.collect()))
    }
}

fn without_repeats(points: &[Vec3], looped: bool) -> Vec<DVec3> {
    let same = |a: DVec3, b: DVec3| a.distance(b) <= resolution(&[a, b]);
    let mut points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    points.dedup_by(|a, b| same(*a, *b));
    while looped && points.len() > 1 && same(points[0], points[points.len() - 1]) {
        points.pop();
    }
    points
}

fn segment(before: Option<DVec3>, start: DVec3, end: DVec3, after: Option<DVec3>) -> Facet {
    let along = (end - start).normalize();
    let normal = DVec3::new(along.y, -along.x, 0.0);
    let behind = before.and_then(|point| Wing::new(point - start, normal, -along));
    let ahead = after.and_then(|point| Wing::new(point - end, normal, along));
    Facet::new([start, end, end], normal, [behind, ahead, None])
}
