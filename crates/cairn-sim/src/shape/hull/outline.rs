//! The convex outline of points in a plane: a 2D hull, or one face of a 3D hull.

use super::cloud::precedes;
use super::greatest;
use glam::{DVec2, DVec3};
use std::cmp::Ordering;

/// Up to this many points need no allocation.
const FEW: usize = 16;

/// Sorts points by X and Y, and shows `read` them and the indices of the outline's corners, counter-clockwise.
/// Fewer than three mean that the points lie on a line.
///
/// No point is more than `tolerance` outside it, and it has no corner that it could do without.
#[inline(always)]
pub(super) fn trace<R>(points: &mut [DVec3], tolerance: f64, read: impl FnOnce(&[DVec3], &[u32]) -> R) -> R {
    points.sort_unstable_by(|&a, &b| match (precedes(a, b), a == b) {
        (true, _) => Ordering::Less,
        (_, true) => Ordering::Equal,
        _ => Ordering::Greater,
    });
    let (mut few, mut many) = ([0; 2 * FEW], Vec::new());
    if points.len() > FEW {
        many.resize(2 * points.len(), 0);
    }
    let ring = if many.is_empty() { &mut few[..] } else { &mut many };
    let mut len = wrap(points, ring);
    if len >= 3 && !is_plain(points, &ring[..len], tolerance) {
        len = smooth(points, &mut ring[..len], tolerance);
    }
    read(points, &ring[..len])
}

/// Andrew's monotone chain: the lower side from left to right, then the upper side back. Gives the ring's length.
#[inline(always)]
fn wrap(points: &[DVec3], ring: &mut [u32]) -> usize {
    let (at, last, mut len) = (|index: u32| points[index as usize].truncate(), points.len() as u32 - 1, 0);
    for is_upper in [false, true] {
        let start = len;
        for step in 0..=last {
            let next = if is_upper { last - step } else { step };
            while let [.., a, b] = ring[start..len]
                && DVec2::perp_dot(at(b) - at(a), at(next) - at(b)) <= 0.0
            {
                len -= 1;
            }
            ring[len] = next;
            len += 1;
        }
        len -= 1;
    }
    len
}

/// Whether every corner stands out from the line between its neighbours.
#[inline(always)]
fn is_plain(points: &[DVec3], ring: &[u32], tolerance: f64) -> bool {
    let at = |index: u32| points[index as usize].truncate();
    let (mut before, mut corner) = (at(ring[ring.len() - 2]), at(ring[ring.len() - 1]));
    ring.iter().all(|&next| {
        let (chord, arm) = (at(next) - before, corner - before);
        (before, corner) = (corner, at(next));
        arm.perp_dot(chord) * arm.perp_dot(chord) > tolerance * tolerance * chord.length_squared()
    })
}

/// Moves the corners that matter to the front, and counts them.
#[inline(never)]
fn smooth(points: &[DVec3], ring: &mut [u32], tolerance: f64) -> usize {
    let at = |index: u32| points[index as usize].truncate();
    // The point furthest from another is a true corner, never a bump in the middle of an edge.
    let (start, _) = greatest(ring.iter().map(|&index| at(index).distance_squared(at(ring[0]))));
    ring.rotate_left(start);
    let path: Vec<DVec2> = ring.iter().chain(&ring[..1]).map(|&index| at(index)).collect();
    let kept = simplify(&path, tolerance);
    kept.iter().enumerate().for_each(|(corner, &place)| ring[corner] = ring[place]);
    kept.len()
}

/// The places to keep in a path that ends where it starts, by Douglas and Peucker's splitting.
fn simplify(path: &[DVec2], tolerance: f64) -> Vec<usize> {
    let split = |from: usize, to: usize| {
        let distances = path[from + 1..to].iter().map(|&point| distance_to_segment(point, path[from], path[to]));
        let (furthest, distance) = greatest(distances);
        (distance > tolerance).then_some(from + 1 + furthest)
    };
    let (mut kept, mut pending) = (vec![0], vec![path.len() - 1]);
    while let (Some(&from), Some(&to)) = (kept.last(), pending.last()) {
        if let Some(middle) = split(from, to) {
            pending.push(middle);
            continue;
        }
        // A split may have fallen in the middle of an edge that is parallel to its chord.
        while let [.., before, _] = kept[..]
            && split(before, to).is_none()
        {
            kept.pop();
        }
        kept.extend(pending.pop());
    }
    kept.pop();
    kept
}

fn distance_to_segment(point: DVec2, start: DVec2, end: DVec2) -> f64 {
    let (edge, offset) = (end - start, point - start);
    let fraction = if start == end { 0.0 } else { (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0) };
    offset.distance(edge * fraction)
}
