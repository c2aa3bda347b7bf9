//! The hull of points in 2D.

use super::{Cloud, HullData, Moments, outline};
use glam::{DVec2, DVec3};

pub(super) fn build(cloud: &Cloud) -> Option<HullData> {
    let flat: Vec<DVec2> = cloud.points.iter().map(|point| point.truncate()).collect();
    let corners: Vec<DVec3> = outline::corners(&flat, cloud.tolerance).iter().map(|&i| cloud.points[i]).collect();
    if corners.len() < 3 {
        return None;
    }
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let planes = edges.map(|(&start, &end)| ((end - start).cross(DVec3::Z).normalize(), start));
    let fan = corners[1..].windows(2).map(|edge| {
        let [a, b, c] = [corners[0], edge[0], edge[1]];
        Moments::of_simplex([a, b, c], 0.5 * (b - a).cross(c - a).z)
    });

    let mut hull = HullData::measured(fan.fold(Moments::ZERO, Moments::join), &corners, planes.clone());
    for (normal, corner) in planes {
        let arm = corner - hull.moments.center;
        hull.corners.push([arm.x, arm.y, normal.x, normal.y].map(|value| value as f32));
    }
    Some(hull)
}
