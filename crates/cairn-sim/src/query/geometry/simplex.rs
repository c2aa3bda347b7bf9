//! A point, segment, triangle or tetrahedron, and its nearest point to another.

use glam::DVec3;

/// A point of the target's core less one of the query's. The cores meet when the query has moved that far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    pub difference: DVec3,
    pub on_target: DVec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    vertices: [Vertex; 4],
    /// Of the vertices, in the point that [`Self::reduce`] found.
    weights: [f64; 4],
    len: usize,
}

impl Simplex {
    #[inline]
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.len]
    }

    /// Says whether the vertex is new, and there was room for it.
    #[inline]
    pub fn add(&mut self, vertex: Vertex) -> bool {
        let is_new = self.len < 4 && self.vertices().iter().all(|old| old.difference != vertex.difference);
        if is_new {
            (self.vertices[self.len], self.weights[self.len]) = (vertex, 0.0);
            self.len += 1;
        }
        is_new
    }

    /// Replaces the point of the query in each vertex.
    #[inline]
    pub fn move_query(&mut self, moved: impl Fn(DVec3) -> DVec3) {
        for vertex in &mut self.vertices[..self.len] {
            vertex.difference = vertex.on_target - moved(vertex.on_target - vertex.difference);
        }
    }

    /// Keeps only the vertices that the nearest point to `point` needs, and gives the way from there to `point`.
    #[inline(always)]
    pub fn reduce(&mut self, point: DVec3) -> DVec3 {
        let corner = |index: usize| self.vertices[index].difference - point;
        let (nearest, weights) = match self.len {
            1 => (corner(0), [1.0, 0.0, 0.0, 0.0]),
            2 => {
                let (nearest, share) = nearest_on_segment(corner(0), corner(1));
                (nearest, [1.0 - share, share, 0.0, 0.0])
            }
            3 => {
                let (nearest, [a, b, c]) = nearest_on_triangle([corner(0), corner(1), corner(2)]);
                (nearest, [a, b, c, 0.0])
            }
            _ => nearest_in_tetrahedron([corner(0), corner(1), corner(2), corner(3)]),
        };
        let mut kept = 0;
        for index in 0..self.len {
            if weights[index] > 0.0 {
                (self.vertices[kept], self.weights[kept]) = (self.vertices[index], weights[index]);
                kept += 1;
            }
        }
        self.len = kept;
        -nearest
    }

    /// The point of the target's core that goes with the nearest point.
    #[inline]
    pub fn on_target(&self) -> DVec3 {
        self.vertices().iter().zip(self.weights).map(|(vertex, weight)| vertex.on_target * weight).sum()
    }
}

/// The nearest point to the origin, and its share of the way from `a` to `b`.
#[inline]
fn nearest_on_segment(a: DVec3, b: DVec3) -> (DVec3, f64) {
    let along = b - a;
    let (toward, square) = (-a.dot(along), along.length_squared());
    if toward <= 0.0 {
        return (a, 0.0);
    }
    if toward >= square {
        return (b, 1.0);
    }
    // The point may be far nearer than the ends. Projecting twice keeps their rounding out of its direction.
    let scale = 1.0 / square;
    let rough = a + along * (toward * scale);
    (rough - along * (rough.dot(along) * scale), toward * scale)
}

/// The nearest point to the origin, and the weight of each corner in it. The triangle may have no area.
#[inline]
pub(super) fn nearest_on_triangle(corners: [DVec3; 3]) -> (DVec3, [f64; 3]) {
    let [a, b, c] = corners;
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let square = normal.length_squared();
    let is_sliver = square <= 1e-24 * ab.length_squared() * ac.length_squared();
    // Each corner's weight is the area that the origin's projection spans with the opposite edge.
    let (of_b, of_c) = (normal.dot(ac.cross(a)), normal.dot(a.cross(ab)));
    let areas = [square - of_b - of_c, of_b, of_c];
    if !is_sliver && areas[0] > 0.0 && of_b > 0.0 && of_c > 0.0 {
        let scale = 1.0 / square;
        return (normal * (a.dot(normal) * scale), areas.map(|area| area * scale));
    }
    let (mut best, mut least) = ((a, [1.0, 0.0, 0.0]), f64::MAX);
    for (opposite, start, end) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        if is_sliver || areas[opposite] <= 0.0 {
            let (nearest, share) = nearest_on_segment(corners[start], corners[end]);
            if nearest.length_squared() < least {
                let mut weights = [0.0; 3];
                (weights[start], weights[end]) = (1.0 - share, share);
                (best, least) = ((nearest, weights), nearest.length_squared());
            }
        }
    }
    best
}

/// As [`nearest_on_triangle`], with volumes for areas.
fn nearest_in_tetrahedron(corners: [DVec3; 4]) -> (DVec3, [f64; 4]) {
    let [a, b, c, d] = corners;
    let (ab, ac, ad) = (b - a, c - a, d - a);
    let normals = [ac.cross(ad), ad.cross(ab), ab.cross(ac)];
    let volume = ab.dot(normals[0]);
    let is_flat = volume * volume <= 1e-24 * ab.length_squared() * ac.length_squared() * ad.length_squared();
    let scale = if is_flat { 0.0 } else { -1.0 / volume };
    let [of_b, of_c, of_d] = normals.map(|normal| a.dot(normal) * scale);
    let shares = [1.0 - of_b - of_c - of_d, of_b, of_c, of_d];
    let (mut best, mut least) = ((DVec3::ZERO, shares), f64::MAX);
    for (opposite, face) in [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]].into_iter().enumerate() {
        if is_flat || shares[opposite] <= 0.0 {
            let (nearest, of_face) = nearest_on_triangle(face.map(|index| corners[index]));
            if nearest.length_squared() < least {
                let mut weights = [0.0; 4];
                (weights[face[0]], weights[face[1]], weights[face[2]]) = (of_face[0], of_face[1], of_face[2]);
                (best, least) = ((nearest, weights), nearest.length_squared());
            }
        }
    }
    best
}
