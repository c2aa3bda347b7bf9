//! The hull of points in 3D.
//!
//! The exact hull of rounded points breaks every flat face into triangles, with slivers along its edges. So it is
//! found first, where no tolerance can tangle it, and its triangles are then merged into faces.

use super::quickhull::{Surface, Triangle};
use super::{Cloud, HullData, Moments, fan_moments, outline};
use glam::DVec3;

pub(super) fn build(cloud: Cloud) -> Option<HullData> {
    let surface = Surface::around(cloud.points, cloud.simplex)?;
    let (mut hull, most) = (HullData::new(moments(&surface)), surface.triangles.len());
    (hull.planes, hull.faces) = (Vec::with_capacity(most), Vec::with_capacity(most));
    hull.face_corners = Vec::with_capacity(3 * most);
    let (center, pack) = (hull.moments.center, |vector: DVec3, w: f32| vector.as_vec3().extend(w).to_array());
    let mut is_used = vec![false; surface.points.len()];
    merge(&surface, cloud.tolerance, |seed, corners| {
        // No point of the cloud is in front of the seed's plane.
        let distance = hull.bound(seed.normal, surface.at(seed.corners[0]));
        hull.planes.push(pack(seed.normal, distance));
        hull.faces.push([hull.face_corners.len() as u32, corners.len() as u32]);
        for &index in corners {
            hull.face_corners.push(pack(surface.at(index) - center, 0.0));
            is_used[index as usize] = true;
        }
    });
    let corners = surface.points.iter().zip(&is_used).filter_map(|(&point, is_used)| is_used.then_some(point));
    hull.set_corners(is_used.len(), corners);
    // The first corner wins a tie in the narrow phase. In this order, hulls that lie side by side break ties alike.
    hull.corners.sort_unstable_by(|a, b| a.partial_cmp(b).expect("coordinates are numbers"));
    hull.planes.shrink_to_fit();
    hull.faces.shrink_to_fit();
    hull.face_corners.shrink_to_fit();
    (hull.faces.len() >= 4).then_some(hull)
}

fn moments(surface: &Surface) -> Moments {
    let apex = surface.points[0];
    let tetrahedra = surface.triangles.iter().map(|&Triangle { corners: [a, b, c], normal, area, .. }| {
        let arms = [surface.at(a) - apex, surface.at(b) - apex, surface.at(c) - apex];
        (arms, normal.dot(arms[0]) * area * (1.0 / 3.0))
    });
    fan_moments(apex, tetrahedra)
}

/// Grows each face from the largest triangle left, whose plane is the surest, over all that lie in that plane.
/// Each face is given as that seed and its corners, counter-clockwise seen from outside.
///
/// Every triangle is held to the seed's plane, not to its neighbour's, so a face cannot creep around a curve.
/// A face is the convex outline of its triangles. On a gentle curve it may overlap its neighbours, within the
/// tolerance, so faces do not always share whole edges.
fn merge(surface: &Surface, tolerance: f64, mut add_face: impl FnMut(&Triangle, &[u32])) {
    let triangles = &surface.triangles;
    if triangles.iter().all(|triangle| is_face(surface, triangle, tolerance)) {
        return triangles.iter().for_each(|triangle| add_face(triangle, &triangle.corners));
    }
    let mut seeds: Vec<usize> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| triangles[b].area.total_cmp(&triangles[a].area));
    let (welded, mut taken) = (weld(surface, tolerance), vec![false; triangles.len()]);
    let (mut members, mut pending, mut flat) = (Vec::new(), Vec::new(), Vec::new());
    for seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let seed = &triangles[seed];
        let in_plane = |&index: &u32| depth(surface, seed, index) <= tolerance;
        members.clear();
        pending.push(seed);
        while let Some(next) = pending.pop() {
            members.extend(next.corners.map(|index| welded[index as usize]));
            for neighbour in next.neighbours {
                if !taken[neighbour as usize] && triangles[neighbour as usize].corners.iter().all(in_plane) {
                    taken[neighbour as usize] = true;
                    pending.push(&triangles[neighbour as usize]);
                }
            }
        }
        if members != seed.corners || !is_face(surface, seed, tolerance) {
            keep_outline(surface, seed.normal, tolerance, &mut members, &mut flat);
        }
        // What is narrower than the tolerance is an edge between other faces.
        if members.len() >= 3 {
            add_face(seed, &members);
        }
    }
}

/// How far a point is behind a triangle's plane.
#[inline(always)]
fn depth(surface: &Surface, triangle: &Triangle, point: u32) -> f64 {
    triangle.normal.dot(surface.at(triangle.corners[0]) - surface.at(point))
}

/// Whether a triangle is a face as it is: wide enough, and with no neighbour in its plane.
#[inline(always)]
fn is_face(surface: &Surface, triangle: &Triangle, tolerance: f64) -> bool {
    let mut holds = true;
    for (side, next) in [(0, 1), (1, 2), (2, 0)] {
        let (from, to) = (triangle.corners[side], triangle.corners[next]);
        let [a, b, c] = surface.triangles[triangle.neighbours[side] as usize].corners;
        let (opposite, squared) = (a ^ b ^ c ^ from ^ to, surface.at(from).distance_squared(surface.at(to)));
        holds &= triangle.area * triangle.area > tolerance * tolerance * squared;
        holds &= depth(surface, triangle, opposite) > tolerance;
    }
    holds
}

/// For each point, the one that stands for it. The ends of an edge too short to have a direction become one, so
/// that all faces which meet there agree on the corner.
fn weld(surface: &Surface, tolerance: f64) -> Vec<u32> {
    let edges = surface.triangles.iter().flat_map(|&Triangle { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]);
    let near = |a: u32, b: u32| surface.at(a).distance_squared(surface.at(b)) <= tolerance * tolerance;
    let mut short: Vec<[u32; 2]> = edges.filter(|&[a, b]| near(a, b) && a < b).collect();
    short.sort_unstable();
    let mut welded: Vec<u32> = (0..surface.points.len() as u32).collect();
    for [a, b] in short {
        if near(welded[a as usize], b) {
            welded[b as usize] = welded[a as usize];
        }
    }
    welded
}

/// `flat` is room for each member's place in the plane, with its index as Z.
fn keep_outline(surface: &Surface, normal: DVec3, tolerance: f64, members: &mut Vec<u32>, flat: &mut Vec<DVec3>) {
    members.sort_unstable();
    members.dedup();
    let right = normal.cross(if normal.x.abs() < 0.5 { DVec3::X } else { DVec3::Y }).normalize();
    let (up, origin) = (normal.cross(right), surface.at(members[0]));
    flat.clear();
    flat.extend(members.drain(..).map(|index| {
        let offset = surface.at(index) - origin;
        DVec3::new(offset.dot(right), offset.dot(up), index.into())
    }));
    outline::trace(flat, tolerance, |flat, ring| members.extend(ring.iter().map(|&i| flat[i as usize].z as u32)));
}
