//! The exact convex hull of points in 3D, as triangles.
//!
//! This is Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on an integer grid. Every test of a point against a plane
//! is exact, so the triangles that a point sees always form one disc, whatever is collinear or coplanar.

use glam::DVec3;

/// Grid cells across the cloud. Differences have 40 bits, normals 81 and heights 123, which fits an `i128`.
const CELLS: f64 = (1u64 << 40) as f64;

pub(super) struct Triangle {
    /// Indices of points, counter-clockwise seen from outside.
    pub corners: [usize; 3],
    /// Neighbour `i` is across the edge from corner `i` to the next.
    pub neighbours: [usize; 3],
    /// The outward normal times the area. Never zero.
    pub area_vector: DVec3,
}

/// The closed surface around the points, grown from four of them. Nothing if those four are coplanar.
pub(super) fn triangles(points: &[DVec3], simplex: [usize; 4]) -> Option<Vec<Triangle>> {
    let origin = points[simplex[0]];
    let span = points.iter().fold(DVec3::ZERO, |span, &point| span.max((point - origin).abs())).max_element();
    // With a power of two, points that are coplanar as `f32` nearly always stay so on the grid.
    let cell = libm::scalbn(4.0 / CELLS, libm::ilogb(span));
    let grid = points.iter().map(|&point| ((point - origin) / cell).to_array().map(|value| value as i64)).collect();

    let mut builder = Builder { grid, faces: Vec::new(), spare: Vec::new(), face_from: vec![0; points.len()] };
    builder.start(simplex)?;
    // Sweeps refine the hull evenly. Going deep in one place builds long fans that are torn down again and again.
    while builder.faces.iter().any(|face| !face.outside.is_empty()) {
        for face in 0..builder.faces.len() {
            builder.extend_past(face);
        }
    }
    Some(builder.finish(cell))
}

struct Face {
    corners: [usize; 3],
    neighbours: [usize; 3],
    normal: [i128; 3],
    /// Points in front of this face. Each point outside the hull is in one such list.
    outside: Vec<usize>,
    removed: bool,
}

/// An edge between a face that the new corner sees and one that it does not, directed as in the first.
struct HorizonEdge {
    from: usize,
    to: usize,
    hidden_face: usize,
}

struct Builder {
    grid: Vec<[i64; 3]>,
    faces: Vec<Face>,
    /// The slots of removed faces.
    spare: Vec<usize>,
    /// For each point on the latest horizon, the new face whose edge on the horizon starts there.
    face_from: Vec<usize>,
}

impl Builder {
    fn start(&mut self, [a, b, c, d]: [usize; 4]) -> Option<()> {
        // A triangle with two sides is a closed surface, to which the fourth point is added like any other.
        let front = self.add_face([a, b, c], [1; 3]);
        let back = self.add_face([a, c, b], [0; 3]);
        let seen = [front, back].into_iter().find(|&face| self.height(face, d) > 0)?;
        self.add_corner(d, seen);
        self.share_out((0..self.grid.len()).collect(), &[0, 1, 2, 3]);
        Some(())
    }

    /// Adds the point furthest in front of the face, if there is one.
    fn extend_past(&mut self, face: usize) {
        if let Some(&point) = self.faces[face].outside.iter().max_by_key(|&&point| self.height(face, point)) {
            self.add_corner(point, face);
        }
    }

    /// Replaces the faces that the point sees with a cone from their horizon to it.
    fn add_corner(&mut self, point: usize, seen_face: usize) {
        let (horizon, orphans) = self.remove_seen_faces(point, seen_face);
        let mut cone = Vec::with_capacity(horizon.len());
        for &HorizonEdge { from, to, hidden_face } in &horizon {
            let face = self.add_face([from, to, point], [hidden_face; 3]);
            let hidden = &mut self.faces[hidden_face];
            for side in 0..3 {
                if hidden.corners[side] == to {
                    hidden.neighbours[side] = face;
                }
            }
            self.face_from[from] = face;
            cone.push(face);
        }
        for (edge, &face) in horizon.iter().zip(&cone) {
            let next = self.face_from[edge.to];
            self.faces[face].neighbours[1] = next;
            self.faces[next].neighbours[2] = face;
        }
        self.share_out(orphans, &cone);
    }

    /// Returns the rim of the hole, and the points that were in front of the removed faces.
    fn remove_seen_faces(&mut self, point: usize, seen_face: usize) -> (Vec<HorizonEdge>, Vec<usize>) {
        let (mut horizon, mut orphans, mut pending) = (Vec::new(), Vec::new(), vec![seen_face]);
        self.faces[seen_face].removed = true;
        while let Some(face) = pending.pop() {
            orphans.append(&mut self.faces[face].outside);
            self.spare.push(face);
            let Face { corners, neighbours, .. } = self.faces[face];
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                if self.faces[neighbour].removed {
                    continue;
                }
                if self.height(neighbour, point) > 0 {
                    self.faces[neighbour].removed = true;
                    pending.push(neighbour);
                } else {
                    let (from, to) = (corners[side], corners[(side + 1) % 3]);
                    horizon.push(HorizonEdge { from, to, hidden_face: neighbour });
                }
            }
        }
        (horizon, orphans)
    }

    /// Gives each point to the first of the faces that it is in front of. The rest are inside for good.
    fn share_out(&mut self, points: Vec<usize>, faces: &[usize]) {
        for point in points {
            if let Some(&face) = faces.iter().find(|&&face| self.height(face, point) > 0) {
                self.faces[face].outside.push(point);
            }
        }
    }

    fn add_face(&mut self, corners: [usize; 3], neighbours: [usize; 3]) -> usize {
        let (u, v) = (self.offset(corners[0], corners[1]), self.offset(corners[0], corners[2]));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let face = Face { corners, neighbours, normal, outside: Vec::new(), removed: false };
        if let Some(slot) = self.spare.pop() {
            self.faces[slot] = face;
            return slot;
        }
        self.faces.push(face);
        self.faces.len() - 1
    }

    /// How far the point is in front of the face, times twice the face's area.
    fn height(&self, face: usize, point: usize) -> i128 {
        let Face { corners, normal, .. } = &self.faces[face];
        let offset = self.offset(corners[0], point);
        normal[0] * offset[0] + normal[1] * offset[1] + normal[2] * offset[2]
    }

    fn offset(&self, from: usize, to: usize) -> [i128; 3] {
        let (from, to) = (self.grid[from], self.grid[to]);
        [(to[0] - from[0]).into(), (to[1] - from[1]).into(), (to[2] - from[2]).into()]
    }

    /// The faces that remain, numbered without gaps.
    fn finish(self, cell: f64) -> Vec<Triangle> {
        let remaining = || self.faces.iter().enumerate().filter(|(_, face)| !face.removed);
        let mut numbers = vec![0; self.faces.len()];
        for (number, (slot, _)) in remaining().enumerate() {
            numbers[slot] = number;
        }
        let triangle = |(_, face): (usize, &Face)| Triangle {
            corners: face.corners,
            neighbours: face.neighbours.map(|slot| numbers[slot]),
            area_vector: DVec3::from(face.normal.map(|value| value as f64)) * (0.5 * cell * cell),
        };
        remaining().map(triangle).collect()
    }
}
