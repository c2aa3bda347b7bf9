//! The convex outline of points in a plane: a 2D hull, or one face of a 3D hull.

use super::greatest;
use glam::DVec2;

/// The indices of the outline's corners, counter-clockwise. Fewer than three mean that the points lie on a line.
///
/// No point is more than `tolerance` outside it, and it has no corner that it could do without.
pub(super) fn corners(points: &[DVec2], tolerance: f64) -> Vec<usize> {
    let mut ring = wrap(points);
    if ring.len() < 3 {
        return ring;
    }
    // The point furthest from another is a true corner, never a bump in the middle of an edge.
    let (start, _) = greatest(ring.iter().map(|&index| points[index].distance_squared(points[ring[0]])));
    ring.rotate_left(start);
    let path: Vec<DVec2> = ring.iter().chain(&ring[..1]).map(|&index| points[index]).collect();
    simplify(&path, tolerance).into_iter().map(|place| ring[place]).collect()
}

/// Andrew's monotone chain: the lower side from left to right, then the upper side back.
fn wrap(points: &[DVec2]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    // Adding 0 turns -0 into 0, which `total_cmp` would tell apart.
    let key = |index: usize| points[index] + DVec2::ZERO;
    order.sort_by(|&a, &b| key(a).x.total_cmp(&key(b).x).then(key(a).y.total_cmp(&key(b).y)));
    let mut ring = Vec::new();
    for _side in 0..2 {
        let start = ring.len();
        for &next in &order {
            while let [.., a, b] = ring[start..]
                && DVec2::perp_dot(points[b] - points[a], points[next] - points[b]) <= 0.0
            {
                ring.pop();
            }
            ring.push(next);
        }
        ring.pop();
        order.reverse();
    }
    ring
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
