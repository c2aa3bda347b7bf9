//! The faces and lines that show a geometry.

use super::{Geometry, Hull};
use crate::Dim;
use crate::lanes::Lanes;
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// Indices of [`box_corners`], counter-clockwise from outside.
const BOX_FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const MOST_SIDES: u32 = 256;

impl<D: Dim> Geometry<D> {
    /// Visits the flat, convex faces that show it, in its own frame. A curve gets `sides` (1 to 256) to a quarter turn.
    ///
    /// In 3D a face's corners run counter-clockwise, seen from outside. In 2D a solid is one counter-clockwise face
    /// at Z = 0, and a segment or an edge of a chain or tilemap is a face of two corners.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut corners = 0;
    /// Shape::<D2>::ball(1.0).geometry.for_each_face(8, |face| corners += face.len());
    /// assert_eq!(corners, 32);
    /// ```
    pub fn for_each_face(&self, sides: u32, mut visit: impl FnMut(&[Vec3])) {
        let sides = sides.clamp(1, MOST_SIDES);
        if let Some(profile) = self.profile(sides) {
            return revolve(&profile, sides, &mut visit);
        }
        match *self {
            Self::Box { half_extents } if D::AXES == 3 => {
                let corners = box_corners(D::lift_vector(half_extents));
                BOX_FACES.iter().for_each(|face| visit(&face.map(|corner| corners[corner])));
            }
            Self::Hull(ref hull) => hull_faces(hull, &mut visit),
            Self::Mesh(ref mesh) => mesh.facets().for_each(|facet| visit(&facet.map(D::lift_vector)[..D::AXES])),
            _ => {
                let extent = self.extent();
                visit(&rounded_rectangle(extent.half_extents, extent.radius, sides));
            }
        }
    }

    /// Visits the lines of a wireframe: the edges of its faces, or in 3D a few rings and meridians of what is round.
    pub fn for_each_line(&self, sides: u32, mut visit: impl FnMut([Vec3; 2])) {
        let sides = sides.clamp(1, MOST_SIDES);
        let Some(profile) = self.profile(sides) else {
            // The faces of a box share each edge, and run along it opposite ways. Those of a hull need not share it whole.
            let is_closed = D::AXES == 3 && matches!(self, Self::Box { .. });
            return self.for_each_face(sides, |face| {
                edges_of(face).filter(|[from, to]| !is_closed || from.to_array() < to.to_array()).for_each(&mut visit);
            });
        };
        let (meridians, around) = (turn(1), turn(sides));
        for pair in profile.windows(2) {
            meridians[..4].iter().for_each(|&way| visit([pair[0].at(way), pair[1].at(way)]));
        }
        for ring in profile.iter().filter(|ring| ring.is_rim && ring.radius > 0.0) {
            around.windows(2).for_each(|side| visit([ring.at(side[0]), ring.at(side[1])]));
        }
    }

    /// The rings of a round 3D shape, from its top to its bottom.
    fn profile(&self, sides: u32) -> Option<Vec<Ring>> {
        Some(match *self {
            _ if D::AXES == 2 => return None,
            Self::Ball { radius } => capsule_rings([radius; 2], 0.0, sides),
            Self::Capsule { radius, half_height } => capsule_rings([radius; 2], half_height, sides),
            Self::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                capsule_rings([top_radius, bottom_radius], half_height, sides)
            }
            Self::Cylinder { radius, half_height: y } => [(0.0, y), (radius, y), (radius, -y), (0.0, -y)]
                .map(|(radius, y)| Ring { radius, y, is_rim: true })
                .into(),
            _ => return None,
        })
    }
}

/// A face of two corners has one.
pub(crate) fn edges_of(face: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    (0..if face.len() == 2 { 1 } else { face.len() }).map(|corner| [face[corner], face[(corner + 1) % face.len()]])
}

/// Bits 0, 1 and 2 of a corner's index say whether it is high on X, Y and Z.
fn box_corners(half_extents: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|index| {
        half_extents * Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }))
    })
}

fn hull_faces<D: Dim>(hull: &Hull<D>, visit: &mut dyn FnMut(&[Vec3])) {
    let lift = |face: &[D::Vector]| face.iter().map(|&corner| D::lift_vector(corner)).collect::<Vec<_>>();
    if hull.is_segment() {
        return visit(&lift(hull.points()));
    }
    hull.faces().for_each(|face| visit(&lift(&face)));
}

/// The unit vectors of a whole turn, with the first again at the end. Those on the axes are exact.
fn turn(sides: u32) -> Vec<Vec2> {
    let mut ways: Vec<_> = (0..sides).map(|side| way_at(FRAC_PI_2 * side as f32 / sides as f32)).collect();
    (0..=3 * sides as usize).for_each(|index| ways.push(ways[index].perp()));
    ways
}

fn way_at(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

fn rounded_rectangle(half_extents: Vec3, radius: f32, sides: u32) -> Vec<Vec3> {
    let sides = if radius > 0.0 { sides } else { 1 };
    let (ways, mut corners) = (turn(sides), Vec::new());
    for (quarter, signs) in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().enumerate() {
        let center = half_extents.truncate() * Vec2::from(signs);
        let arc = &ways[quarter * sides as usize..][..=sides as usize];
        corners.extend(arc.iter().map(|&way| (center + way * radius).extend(0.0)));
    }
    corners.dedup();
    corners.truncate(corners.len() - usize::from(corners.first() == corners.last()));
    corners
}

#[derive(Clone, Copy)]
struct Ring {
    radius: f32,
    y: f32,
    /// Whether the surface changes its kind here.
    is_rim: bool,
}

impl Ring {
    fn at(&self, way: Vec2) -> Vec3 {
        Vec3::new(self.radius * way.y, self.y, self.radius * way.x)
    }
}

/// The cone touches both balls, so its normal leans toward the smaller. A ball that is inside the other has no rings.
fn capsule_rings([top, bottom]: [f32; 2], half_height: f32, sides: u32) -> Vec<Ring> {
    let seam = libm::acosf(((bottom - top) / (2.0 * half_height).greater(1e-20)).within(-1.0, 1.0));
    let mut rings = Vec::new();
    for (radius, center, from, to) in [(top, half_height, 0.0, seam), (bottom, -half_height, seam, PI)] {
        for side in (0..=sides).filter(|_| to - from > 1e-6) {
            let angle = if side == sides { to } else { from + (to - from) * side as f32 / sides as f32 };
            let way = if angle > PI - 1e-6 { Vec2::NEG_X } else { way_at(angle) };
            rings.push(Ring { radius: radius * way.y, y: center + radius * way.x, is_rim: angle == seam });
        }
    }
    rings.dedup_by(|a, b| (a.radius, a.y) == (b.radius, b.y));
    rings
}

fn revolve(profile: &[Ring], sides: u32, visit: &mut dyn FnMut(&[Vec3])) {
    let around = turn(sides);
    for band in profile.windows(2) {
        for side in around.windows(2) {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(ring, way)| band[ring].at(side[way]));
            match (band[0].radius > 0.0, band[1].radius > 0.0) {
                (true, true) => visit(&[a, b, c, d]),
                (true, false) => visit(&[a, b, d]),
                (false, _) => visit(&[a, b, c]),
            }
        }
    }
}
