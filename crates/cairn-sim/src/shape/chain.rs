//! Turns a list of points into a chain's segments.

use super::check::{at_most, coordinates};
use super::mesh::{Facet, MOST_FACETS, Wing, resolution};
use crate::error::Error;
use glam::{DVec3, Vec2, Vec3};

/// Each facet, with the number of its edge.
pub(super) fn facets(points: &[Vec2], looped: bool, reversed: bool) -> Result<(Vec<Facet>, Vec<u32>), Error> {
    at_most("points", points.len(), MOST_FACETS)?;
    let points: Vec<Vec3> = points.iter().map(|point| point.extend(0.0)).collect();
    coordinates("points", &points)?;
    let (points, edges) = without_repeats(&points, looped);
    let (count, least) = (points.len(), if looped { 3 } else { 2 });
    if count < least {
        let reason = format!("must have at least {least} different points, but has {count}");
        return Err(Error::invalid("points", reason));
    }

    let facets = (0..if looped { count } else { count - 1 }).map(|i| {
        let before = (looped || i > 0).then(|| points[(i + count - 1) % count]);
        let after = (looped || i + 2 < count).then(|| points[(i + 2) % count]);
        let (start, end) = (points[i], points[(i + 1) % count]);
        (if reversed { segment(after, end, start, before) } else { segment(before, start, end, after) }, edges[i])
    });
    Ok(facets.unzip())
}

/// Also gives the index of each point's last repeat, where its edge starts.
fn without_repeats(points: &[Vec3], looped: bool) -> (Vec<DVec3>, Vec<u32>) {
    let same = |a: DVec3, b: DVec3| a.distance(b) <= resolution(&[a, b]);
    let mut kept: Vec<(DVec3, u32)> = Vec::new();
    for (point, index) in points.iter().map(|point| point.as_dvec3()).zip(0..) {
        match kept.last_mut() {
            Some(last) if same(point, last.0) => last.1 = index,
            _ => kept.push((point, index)),
        }
    }
    while looped && kept.len() > 1 && same(kept[0].0, kept[kept.len() - 1].0) {
        kept.pop();
    }
    kept.into_iter().unzip()
}

pub(super) fn segment(before: Option<DVec3>, start: DVec3, end: DVec3, after: Option<DVec3>) -> Facet {
    let along = (end - start).normalize();
    let normal = DVec3::new(along.y, -along.x, 0.0);
    let behind = before.and_then(|point| Wing::new(point - start, normal, -along));
    let ahead = after.and_then(|point| Wing::new(point - end, normal, along));
    Facet::new([start, end, end], normal, [behind, ahead, None])
}
