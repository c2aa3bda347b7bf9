//! Turns a list of points into a chain's segments.

use super::check::{at_most, coordinates};
use super::mesh::{Facet, MOST_FACETS, Wing, resolution};
use crate::error::Error;
use glam::{DVec3, Vec2};

/// Each facet, with the number of its edge.
pub(super) fn facets(points: &[Vec2], looped: bool, reversed: bool) -> Result<(Vec<Facet>, Vec<u32>), Error> {
    at_most("points", points.len(), MOST_FACETS)?;
    coordinates("points", points.iter().map(|point| point.extend(0.0)))?;
    let (points, mut edges) = without_repeats(points, looped);
    let (count, least) = (points.len(), if looped { 3 } else { 2 });
    if count < least {
        let reason = format!("must have at least {least} different points, but has {count}");
        return Err(Error::invalid("points", reason));
    }

    edges.truncate(if looped { count } else { count - 1 });
    let at = |index: usize| widen(points[if index < count { index } else { index - count }]);
    let facets = (0..edges.len()).map(|i| {
        let before = (looped || i > 0).then(|| at(i + count - 1));
        let after = (looped || i + 2 < count).then(|| at(i + 2));
        if reversed { segment(after, at(i + 1), at(i), before) } else { segment(before, at(i), at(i + 1), after) }
    });
    Ok((facets.collect(), edges))
}

fn widen(point: Vec2) -> DVec3 {
    point.as_dvec2().extend(0.0)
}

/// Also gives the index of each point's last repeat, where its edge starts.
fn without_repeats(points: &[Vec2], looped: bool) -> (Vec<Vec2>, Vec<u32>) {
    let same = |a: Vec2, b: Vec2| widen(a).distance(widen(b)) <= resolution(&[widen(a), widen(b)]);
    let (mut kept, mut edges) = (Vec::with_capacity(points.len()), Vec::with_capacity(points.len()));
    for (&point, index) in points.iter().zip(0..) {
        if kept.last().is_some_and(|&last| same(point, last)) {
            edges.pop();
        } else {
            kept.push(point);
        }
        edges.push(index);
    }
    while looped && kept.len() > 1 && same(kept[0], kept[kept.len() - 1]) {
        kept.pop();
    }
    (kept, edges)
}

#[inline(always)]
pub(super) fn segment(before: Option<DVec3>, start: DVec3, end: DVec3, after: Option<DVec3>) -> Facet {
    let along = (end - start).normalize();
    let normal = DVec3::new(along.y, -along.x, 0.0);
    let behind = before.and_then(|point| Wing::new(point - start, normal, -along));
    let ahead = after.and_then(|point| Wing::new(point - end, normal, along));
    Facet::new([start, end, end], normal, [behind, ahead, None])
}
