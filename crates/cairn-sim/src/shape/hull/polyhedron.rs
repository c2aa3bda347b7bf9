//! The hull of points in 3D.
//!
//! The exact hull of rounded points breaks every flat face into triangles, with slivers along its edges. So it is
//! found first, where no tolerance can tangle it, and its triangles are then merged into faces.

use super::quickhull::{self, Triangle};
use super::{Cloud, HullData, Moments, outline};
use glam::{DVec2, DVec3};

struct Face {
    normal: DVec3,
    /// A point of the plane. No point of the cloud is in front of that plane.
    anchor: DVec3,
    /// Indices of points, counter-clockwise seen from outside.
    corners: Vec<usize>,
}

pub(super) fn build(cloud: &Cloud) -> Option<HullData> {
    let triangles = quickhull::triangles(&cloud.points, cloud.simplex)?;
    let faces = merge(cloud, &triangles);
    if faces.len() < 4 {
        return None;
    }
    let mut used: Vec<usize> = faces.iter().flat_map(|face| face.corners.iter().copied()).collect();
    used.sort_unstable();
    used.dedup();
    let corners: Vec<DVec3> = used.iter().map(|&index| cloud.points[index]).collect();

    let planes = faces.iter().map(|face| (face.normal, face.anchor));
    let mut hull = HullData::measured(moments(cloud, &triangles), &corners, planes);
    let center = hull.moments.center;
    let pack = |vector: DVec3, w: f64| [vector.x, vector.y, vector.z, w].map(|value| value as f32);
    hull.corners.extend(corners.iter().map(|&corner| pack(corner - center, 0.0)));
    for face in &faces {
        hull.planes.push(pack(face.normal, face.normal.dot(face.anchor - center)));
        hull.faces.push([hull.face_corners.len() as u32, face.corners.len() as u32]);
        hull.face_corners.extend(face.corners.iter().map(|&index| pack(cloud.points[index] - center, 0.0)));
    }
    Some(hull)
}

fn moments(cloud: &Cloud, triangles: &[Triangle]) -> Moments {
    let apex = cloud.points[cloud.simplex[0]];
    let tetrahedra = triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.corners.map(|index| cloud.points[index]);
        Moments::of_simplex([apex, a, b, c], triangle.area_vector.dot(a - apex) / 3.0)
    });
    tetrahedra.fold(Moments::ZERO, Moments::join)
}

/// Grows each face from the largest triangle left, whose plane is the surest, over all that lie in that plane.
///
/// Every triangle is held to the seed's plane, not to its neighbour's, so a face cannot creep around a curve.
/// A face is the convex outline of its triangles. On a gentle curve it may overlap its neighbours, within the
/// tolerance, so faces do not always share whole edges.
fn merge(cloud: &Cloud, triangles: &[Triangle]) -> Vec<Face> {
    let areas: Vec<f64> = triangles.iter().map(|triangle| triangle.area_vector.length()).collect();
    let mut seeds: Vec<usize> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    let welded = weld(cloud, triangles);

    let mut taken = vec![false; triangles.len()];
    let mut faces = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let normal = triangles[seed].area_vector / areas[seed];
        let anchor = cloud.points[triangles[seed].corners[0]];
        let in_plane = |&index: &usize| normal.dot(anchor - cloud.points[index]) <= cloud.tolerance;
        let (mut members, mut pending) = (Vec::new(), vec![seed]);
        while let Some(next) = pending.pop() {
            members.extend(triangles[next].corners.map(|index| welded[index]));
            for neighbour in triangles[next].neighbours {
                if !taken[neighbour] && triangles[neighbour].corners.iter().all(in_plane) {
                    taken[neighbour] = true;
                    pending.push(neighbour);
                }
            }
        }
        let corners = face_outline(cloud, normal, members);
        // What is narrower than the tolerance is an edge between other faces.
        if corners.len() >= 3 {
            faces.push(Face { normal, anchor, corners });
        }
    }
    faces
}

/// For each point, the one that stands for it. The ends of an edge too short to have a direction become one, so
/// that all faces which meet there agree on the corner.
fn weld(cloud: &Cloud, triangles: &[Triangle]) -> Vec<usize> {
    let edges = triangles.iter().flat_map(|&Triangle { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]);
    let near = |a: usize, b: usize| cloud.points[a].distance(cloud.points[b]) <= cloud.tolerance;
    let mut short: Vec<[usize; 2]> = edges.filter(|&[a, b]| a < b && near(a, b)).collect();
    short.sort_unstable();
    let mut welded: Vec<usize> = (0..cloud.points.len()).collect();
    for [a, b] in short {
        if near(welded[a], b) {
            welded[b] = welded[a];
        }
    }
    welded
}

fn face_outline(cloud: &Cloud, normal: DVec3, mut members: Vec<usize>) -> Vec<usize> {
    members.sort_unstable();
    members.dedup();
    let right = normal.cross(if normal.x.abs() < 0.5 { DVec3::X } else { DVec3::Y }).normalize();
    let up = normal.cross(right);
    let offsets = members.iter().map(|&index| cloud.points[index] - cloud.points[members[0]]);
    let flat: Vec<DVec2> = offsets.map(|offset| DVec2::new(offset.dot(right), offset.dot(up))).collect();
    outline::corners(&flat, cloud.tolerance).into_iter().map(|place| members[place]).collect()
}
