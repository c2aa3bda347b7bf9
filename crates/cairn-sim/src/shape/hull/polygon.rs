//! The hull of points in 2D.

use super::{Cloud, HullData, fan_moments, outline};
use glam::DVec3;

#[inline(always)]
pub(super) fn build(cloud: Cloud) -> Option<HullData> {
    outline::trace(cloud.points, cloud.tolerance, |points, ring| {
        let at = |index: u32| points[index as usize].with_z(0.0);
        let &[first, _, _, ..] = ring else { return None };
        let fan = ring[1..].windows(2).map(|edge| {
            let (a, b) = (at(edge[0]) - at(first), at(edge[1]) - at(first));
            ([a, b], 0.5 * a.cross(b).z)
        });
        let mut hull = HullData::new(fan_moments(at(first), fan));
        hull.set_corners(ring.len(), ring.iter().map(|&index| at(index)));
        for (corner, &start) in ring.iter().enumerate() {
            let along = (at(ring.get(corner + 1).map_or(first, |&end| end)) - at(start)).truncate().normalize();
            hull.set_edge(corner, at(start), DVec3::new(along.y, 0.0 - along.x, 0.0));
        }
        Some(hull)
    })
}
