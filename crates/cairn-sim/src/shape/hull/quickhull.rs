//! The exact convex hull of points in 3D, as triangles.
//!
//! This is Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on an integer grid. Every test of a point against a plane
//! is exact, so the triangles that a point sees always form one disc, whatever is collinear or coplanar.

use super::cloud::precedes;
use crate::storage::NONE;
use glam::DVec3;
use std::hint::select_unpredictable;

/// Grid cells across the cloud. Differences have 40 bits, normals 81 and heights 123, which fits an `i128`.
const CELLS: f64 = (1u64 << 40) as f64;
/// In `f64` each entry of a normal is off by at most 2²⁹, and a height by less than half of this.
const DOUBT: f64 = (1u128 << 73) as f64;
/// A normal in `f64` that is longer has a direction that is good to ten digits.
const SOUND_NORMAL: f64 = (1u128 << 64) as f64;
/// Adding this and taking it away rounds to a whole number.
const ROUNDER: f64 = (3u64 << 51) as f64;

pub(super) struct Triangle {
    /// Indices of points, counter-clockwise seen from outside.
    pub corners: [u32; 3],
    /// Neighbour `i` is across the edge from corner `i` to the next.
    pub neighbours: [u32; 3],
    /// Unit, outward.
    pub normal: DVec3,
    pub area: f64,
}

/// A closed surface. The order of its parts does not depend on that of the points that it was made from.
pub(super) struct Surface {
    pub points: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
}

impl Surface {
    /// Grows it from four of the points. Nothing if those are coplanar.
    pub fn around(points: &[DVec3], simplex: [usize; 4]) -> Option<Self> {
        let origin = points[simplex[0]];
        // No point is further from the first than the second is. With a power of two, points that are coplanar as
        // `f32` nearly always stay so on the grid.
        let cell = libm::scalbn(4.0 / CELLS, libm::ilogb(origin.distance(points[simplex[1]])));
        let scale = 1.0 / cell;
        let spot = |&point| Spot { place: (point - origin) * scale + ROUNDER - ROUNDER, next: NONE, face: NONE };
        let mut builder = Builder {
            points,
            spots: points.iter().map(spot).collect(),
            faces: Vec::with_capacity(2 * points.len().min(64)),
            spare: Vec::with_capacity(16),
            horizon: Vec::with_capacity(16),
            cone: Vec::with_capacity(16),
            orphans: Vec::with_capacity(points.len()),
        };
        builder.start(simplex.map(|index| index as u32))?;
        // Sweeps refine the hull evenly. Going deep in one place builds long fans that are torn down again and again.
        while builder.faces.iter().any(|face| face.furthest != NONE) {
            for face in 0..builder.faces.len() {
                if builder.faces[face].furthest != NONE {
                    builder.add_corner(face as u32);
                }
            }
        }
        Some(builder.finish(cell))
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }
}

/// A point on the grid.
struct Spot {
    place: DVec3,
    /// The next point in front of the same face.
    next: u32,
    /// If it is on the latest horizon, the new face whose edge on the horizon starts here.
    face: u32,
}

/// Good to within [`DOUBT`].
#[derive(Clone, Copy)]
struct Plane {
    /// Twice as long as the face's area.
    normal: DVec3,
    offset: f64,
}

impl Plane {
    #[inline(always)]
    fn height(&self, place: DVec3) -> f64 {
        self.normal.dot(place) - self.offset
    }
}

struct Face {
    corners: [u32; 3],
    neighbours: [u32; 3],
    plane: Plane,
    /// Each point outside the hull belongs to one face that it is in front of. This is the furthest of those.
    furthest: u32,
    height: f64,
    /// The first of the others.
    others: u32,
    removed: bool,
}

/// An edge between a face that the new corner sees and one that it does not, directed as in the first.
#[derive(Clone, Copy)]
struct HorizonEdge {
    from: u32,
    to: u32,
    hidden_face: u32,
}

struct Builder<'a> {
    points: &'a [DVec3],
    spots: Vec<Spot>,
    faces: Vec<Face>,
    /// The slots of removed faces.
    spare: Vec<u32>,
    /// Of the latest corner: the rim of the hole that it makes, the faces that close that, and the points that were
    /// in front of the removed faces.
    horizon: Vec<HorizonEdge>,
    cone: Vec<(Plane, u32)>,
    orphans: Vec<u32>,
}

impl Builder<'_> {
    fn start(&mut self, simplex: [u32; 4]) -> Option<()> {
        let [a, b, c, d] = simplex;
        let height = self.exact_height([a, b, c], d);
        let [b, c] = if height < 0 { [b, c] } else { [c, b] };
        let faces = [([a, b, c], [1, 2, 3]), ([b, a, d], [0, 3, 2]), ([c, b, d], [0, 1, 3]), ([a, c, d], [0, 2, 1])];
        faces.into_iter().for_each(|(corners, neighbours)| _ = self.add_face(corners, neighbours));
        self.orphans.extend((0..self.spots.len() as u32).filter(|point| !simplex.contains(point)));
        (height != 0).then(|| self.share_out())
    }

    /// Replaces the faces that the furthest point of this one sees with a cone from their horizon to that point.
    fn add_corner(&mut self, seen_face: u32) {
        let point = std::mem::replace(&mut self.faces[seen_face as usize].furthest, NONE);
        self.remove_seen_faces(point, seen_face);
        for edge in 0..self.horizon.len() {
            let HorizonEdge { from, to, hidden_face } = self.horizon[edge];
            let face = self.add_face([from, to, point], [hidden_face; 3]);
            let Face { corners, neighbours, .. } = &mut self.faces[hidden_face as usize];
            neighbours[usize::from(corners[1] == to) + 2 * usize::from(corners[2] == to)] = face;
            self.spots[from as usize].face = face;
        }
        for (edge, &(_, face)) in self.horizon.drain(..).zip(&self.cone) {
            let next = self.spots[edge.to as usize].face;
            self.faces[face as usize].neighbours[1] = next;
            self.faces[next as usize].neighbours[2] = face;
        }
        self.share_out();
    }

    fn remove_seen_faces(&mut self, point: u32, seen_face: u32) {
        let mut next = self.spare.len();
        self.spare.push(seen_face);
        self.faces[seen_face as usize].removed = true;
        while let Some(&face) = self.spare.get(next) {
            next += 1;
            let Face { corners, neighbours, ref mut furthest, mut others, .. } = self.faces[face as usize];
            if *furthest != NONE {
                self.orphans.push(std::mem::replace(furthest, NONE));
            }
            while others != NONE {
                self.orphans.push(others);
                others = self.spots[others as usize].next;
            }
            for (side, end) in [(0, 1), (1, 2), (2, 0)] {
                let neighbour = neighbours[side];
                if self.faces[neighbour as usize].removed {
                    continue;
                }
                if self.sees(point, neighbour) {
                    self.faces[neighbour as usize].removed = true;
                    self.spare.push(neighbour);
                } else {
                    self.horizon.push(HorizonEdge { from: corners[side], to: corners[end], hidden_face: neighbour });
                }
            }
        }
    }

    /// Gives each orphan to a face of the cone that it is in front of. The rest are inside for good.
    fn share_out(&mut self) {
        for &point in &self.orphans {
            let (place, mut best, mut height) = (self.spots[point as usize].place, NONE, f64::MIN);
            for &(plane, face) in &self.cone {
                let above = plane.height(place);
                best = select_unpredictable(above > height, face, best);
                height = if above > height { above } else { height };
            }
            if height < -DOUBT {
                continue;
            }
            if height <= DOUBT {
                let Some(&(_, face)) = self.cone.iter().find(|&&(_, face)| self.sees(point, face)) else { continue };
                (best, height) = (face, self.exact_height(self.faces[face as usize].corners, point) as f64);
            }
            let (face, mut other) = (&mut self.faces[best as usize], point);
            let at = |index: u32| self.points[index as usize];
            if height > face.height || (height == face.height && precedes(at(point), at(face.furthest))) {
                (other, face.furthest, face.height) = (face.furthest, point, height);
            }
            if other != NONE {
                self.spots[other as usize].next = std::mem::replace(&mut face.others, other);
            }
        }
        self.orphans.clear();
        self.cone.clear();
    }

    #[inline(always)]
    fn add_face(&mut self, corners: [u32; 3], neighbours: [u32; 3]) -> u32 {
        let place = |corner: usize| self.spots[corners[corner] as usize].place;
        let normal = (place(1) - place(0)).cross(place(2) - place(0));
        let plane = Plane { normal, offset: normal.dot(place(0)) };
        let face = Face { corners, neighbours, plane, furthest: NONE, height: 0.0, others: NONE, removed: false };
        let slot = self.spare.pop().unwrap_or(self.faces.len() as u32);
        match self.faces.get_mut(slot as usize) {
            Some(old) => *old = face,
            None => self.faces.push(face),
        }
        self.cone.push((plane, slot));
        slot
    }

    #[inline(always)]
    fn sees(&self, point: u32, face: u32) -> bool {
        let Face { corners, plane, .. } = &self.faces[face as usize];
        let height = plane.height(self.spots[point as usize].place);
        if height.abs() > DOUBT { height > 0.0 } else { self.exact_height(*corners, point) > 0 }
    }

    /// How far the point is in front of the triangle, times twice its area.
    #[inline(never)]
    fn exact_height(&self, corners: [u32; 3], point: u32) -> i128 {
        let (normal, offset) = (self.exact_normal(corners), self.offset(corners[0], point));
        normal[0] * offset[0] + normal[1] * offset[1] + normal[2] * offset[2]
    }

    fn exact_normal(&self, [a, b, c]: [u32; 3]) -> [i128; 3] {
        let (u, v) = (self.offset(a, b), self.offset(a, c));
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    }

    #[inline(always)]
    fn offset(&self, from: u32, to: u32) -> [i128; 3] {
        let DVec3 { x, y, z } = self.spots[to as usize].place - self.spots[from as usize].place;
        [(x as i64).into(), (y as i64).into(), (z as i64).into()]
    }

    /// The faces that remain and their corners, numbered without gaps.
    fn finish(self, cell: f64) -> Surface {
        let mut numbers = vec![NONE; self.faces.len() + self.spots.len()];
        let (of_face, of_point) = numbers.split_at_mut(self.faces.len());
        let remaining = || self.faces.iter().enumerate().filter(|(_, face)| !face.removed);
        // One more, to write to while no corner is new.
        let (mut points, mut count) = (vec![DVec3::ZERO; self.faces.len() / 2 + 3], 0);
        for (number, (slot, face)) in (0..).zip(remaining()) {
            of_face[slot] = number;
            for corner in face.corners {
                let own = &mut of_point[corner as usize];
                points[count as usize] = self.points[corner as usize];
                *own = count.min(*own);
                count += u32::from(*own == count);
            }
        }
        points.truncate(count as usize);
        let renumber = |[a, b, c]: [u32; 3], new: &[u32]| [new[a as usize], new[b as usize], new[c as usize]];
        let mut triangles = Vec::with_capacity(self.faces.len());
        triangles.extend(remaining().map(|(_, face)| {
            let mut normal = face.plane.normal;
            if normal.length_squared() < SOUND_NORMAL * SOUND_NORMAL {
                normal = self.exact_normal(face.corners).map(|value| value as f64).into();
            }
            let (corners, neighbours) = (renumber(face.corners, of_point), renumber(face.neighbours, of_face));
            let length = normal.length();
            Triangle { corners, neighbours, normal: normal / length, area: 0.5 * cell * cell * length }
        }));
        Surface { points, triangles }
    }
}
