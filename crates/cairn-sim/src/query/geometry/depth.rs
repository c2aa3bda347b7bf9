//! The shortest way out of an overlap of two cores: van den Bergen's expanding polytope.
//!
//! A polytope grows inside the set of differences, always at its nearest face, until that face is the set's own.

use super::pair::PRECISION;
use super::simplex::{Simplex, Vertex, nearest_on_triangle};
use super::{Gap, Pair};
use glam::DVec3;

/// Only a curved core, seen from near its axis, takes as many. Every way out is then about as short.
const MAX_VERTICES: usize = 128;

#[derive(Clone, Copy)]
struct Face {
    /// Counter-clockwise from outside.
    corners: [usize; 3],
    normal: DVec3,
    distance: f64,
}

impl Face {
    fn new(vertices: &[Vertex], corners: [usize; 3]) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| vertices[corner].difference);
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Self { corners, normal, distance: normal.dot(a) })
    }
}

impl Pair<'_> {
    /// `simplex` holds the origin.
    #[inline(never)]
    pub(super) fn way_out(&self, simplex: &Simplex) -> Gap {
        let mut vertices = Vec::with_capacity(16);
        vertices.extend_from_slice(simplex.vertices());
        let (normal, on_target) = match self.inflate(&mut vertices) {
            Some(normal) => (normal, simplex.on_target()),
            None => self.expand(vertices).unwrap_or((DVec3::Y, simplex.on_target())),
        };
        let normal = if self.target.flat { normal.with_z(0.0).normalize_or(DVec3::Y) } else { normal };
        Gap { distance: self.gap_along(normal), normal, point: on_target + normal * self.target.radius }
    }

    /// Adds vertices up to a tetrahedron, unless that shows a direction in which the cores only touch.
    fn inflate(&self, vertices: &mut Vec<Vertex>) -> Option<DVec3> {
        while vertices.len() < 4 {
            let edge = |end: usize| vertices[end].difference - vertices[0].difference;
            let across = match vertices.len() {
                1 => DVec3::Y,
                2 if self.target.flat => edge(1).cross(DVec3::Z),
                2 => edge(1).any_orthogonal_vector(),
                _ => edge(1).cross(edge(2)),
            };
            let across = across.normalize_or(DVec3::Y);
            let vertex = self.solid_support(across, vertices);
            if across.dot(vertex.difference - vertices[0].difference) <= self.touch * PRECISION {
                return Some(across);
            }
            vertices.push(vertex);
        }
        None
    }

    /// In 2D the set gets a far apex on each side, which makes it a solid with nearly upright faces.
    fn solid_support(&self, normal: DVec3, vertices: &[Vertex]) -> Vertex {
        let vertex = self.support(normal);
        if !self.target.flat {
            return vertex;
        }
        let size = vertices.iter().take(3).map(|vertex| vertex.difference.length()).sum::<f64>() + 1e4 * self.touch;
        let apex = DVec3::new(0.0, 0.0, 1e3 * size * super::convex::sign(normal.z));
        let is_apex = normal.dot(apex) > normal.dot(vertex.difference) && normal.z != 0.0;
        if is_apex { Vertex { difference: apex, ..vertices[0] } } else { vertex }
    }

    /// The normal, and the point of the target's core.
    fn expand(&self, mut vertices: Vec<Vertex>) -> Option<(DVec3, DVec3)> {
        let tolerance = self.touch * PRECISION;
        if Face::new(&vertices, [0, 1, 2])?.normal.dot(vertices[3].difference - vertices[0].difference) > 0.0 {
            vertices.swap(0, 1);
        }
        let (mut faces, mut horizon) = (Vec::with_capacity(32), Vec::<[usize; 2]>::with_capacity(16));
        for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            faces.push(Face::new(&vertices, corners)?);
        }
        let (mut depth, mut normal) = (f64::MAX, DVec3::Y);
        loop {
            let nearest = *faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
            let vertex = self.solid_support(nearest.normal, &vertices);
            let height = nearest.normal.dot(vertex.difference);
            if height < depth {
                (depth, normal) = (height, nearest.normal);
            }
            if depth - nearest.distance <= 10.0 * tolerance || vertices.len() == MAX_VERTICES {
                break;
            }
            faces.retain(|face| {
                let is_hidden = face.normal.dot(vertex.difference) - face.distance <= 0.01 * tolerance;
                let [a, b, c] = face.corners;
                for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| !is_hidden) {
                    match horizon.iter().position(|&edge| edge == [to, from]) {
                        Some(inner) => _ = horizon.swap_remove(inner),
                        None => horizon.push([from, to]),
                    }
                }
                is_hidden
            });
            vertices.push(vertex);
            faces.extend(
                horizon.drain(..).filter_map(|[from, to]| Face::new(&vertices, [from, to, vertices.len() - 1])),
            );
            // A convex polytope has fewer, so rounding has tangled it.
            if faces.len() > 2 * vertices.len() {
                break;
            }
        }
        // Several faces may lie in the nearest plane, and only one of them holds the nearest point.
        let exits = faces.iter().map(|face| {
            let corners = face.corners.map(|corner| vertices[corner]);
            let (way, weights) = nearest_on_triangle(corners.map(|corner| corner.difference - normal * depth));
            (way.length_squared(), (0..3).map(|i| corners[i].on_target * weights[i]).sum())
        });
        exits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, on_target)| (normal, on_target))
    }
}
