//! Random convex shapes, and their distances found the slow way.

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box,
    Ball,
    Capsule,
    Hull,
    RoundedBox,
    Segment,
    Cylinder,
    Tapered,
}

impl Kind {
    pub fn all<D: Space>() -> [Self; 6] {
        let [a, b] =
            if D::DIMENSIONS == 2 { [Self::RoundedBox, Self::Segment] } else { [Self::Cylinder, Self::Tapered] };
        [Self::Box, Self::Ball, Self::Capsule, Self::Hull, a, b]
    }
}

/// A disc square to a unit axis, or a ball if that is zero.
#[derive(Clone)]
pub struct Round {
    center: DVec3,
    pub axis: DVec3,
    radius: f64,
}

/// The greatest value within ±1 of a function with one peak, and its place, by golden sections.
pub fn peak(value: impl Fn(f64) -> f64) -> (f64, f64) {
    let (mut near, mut far, mut best) = (-1.0, 1.0, (value(-0.236), -0.236));
    for _ in 0..26 {
        let place = best.1 + 0.382 * (far - best.1);
        let trial = (value(place), place);
        if trial.0 > best.0 {
            (near, best) = (best.1, trial);
        } else {
            (near, far) = (place, near);
        }
    }
    best
}

/// A shape in the world as the hull of corners and round parts, with a radius around it.
#[derive(Clone)]
pub struct Core {
    corners: Vec<DVec3>,
    edges: Vec<[DVec3; 2]>,
    pub rounds: Vec<Round>,
    pub radius: f64,
}

impl Core {
    pub fn of<D: Space>(shape: &Shape<D>, position: D::Point, rotation: D::Rotation) -> Self {
        let (loops, radius): (Vec<Vec<Vec3>>, f32) = match &shape.geometry {
            &Geometry::Ball { radius } => (vec![vec![Vec3::ZERO]], radius),
            &Geometry::Capsule { radius, half_height } => {
                (vec![vec![Vec3::Y * half_height, -Vec3::Y * half_height]], radius)
            }
            &Geometry::Cylinder { half_height, .. } | &Geometry::TaperedCapsule { half_height, .. } => {
                (vec![vec![Vec3::Y * half_height, -Vec3::Y * half_height]], 0.0)
            }
            &Geometry::RoundedBox { half_extents, radius } => {
                let core = Self::of(&Shape::<D>::new(Geometry::Box { half_extents }), position, rotation);
                return Self { radius: radius.into(), ..core };
            }
            &Geometry::Box { half_extents } => {
                let corners = box_corners(D::lift_vector(half_extents));
                (
                    [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6]]
                        .iter()
                        .map(|face| face.map(|i| corners[i]).to_vec())
                        .collect(),
                    0.0,
                )
            }
            Geometry::Hull(hull) => {
                (hull.faces().map(|face| face.into_iter().map(D::lift_vector).collect()).collect(), 0.0)
            }
            Geometry::Mesh(_) => unreachable!("not convex"),
        };
        let turn = D::lift_rotation(rotation).as_dquat();
        let place = |corner: &Vec3| D::lift_point(position) + turn * corner.as_dvec3();
        let loops: Vec<Vec<_>> = loops.iter().map(|corners| corners.iter().map(place).collect()).collect();
        let (radii, axis) = match shape.geometry {
            Geometry::Cylinder { radius, .. } => (vec![radius; 2], turn * DVec3::Y),
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } => {
                (vec![top_radius, bottom_radius], DVec3::ZERO)
            }
            _ => (vec![], DVec3::ZERO),
        };
        let rounds = loops[0].iter().zip(radii).map(|(&center, radius)| Round { center, axis, radius: radius.into() });
        Self { rounds: rounds.collect(), ..Self::from_loops(&loops, radius.into()) }
    }

    pub fn from_loops(loops: &[Vec<DVec3>], radius: f64) -> Self {
        let edges = loops.iter().flat_map(|l| (0..l.len()).map(|i| [l[i], l[(i + 1) % l.len()]])).collect();
        let mut corners = loops.concat();
        corners.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
        corners.dedup();
        Self { corners, edges, rounds: Vec::new(), radius }
    }

    pub fn point(point: DVec3) -> Self {
        Self::from_loops(&[vec![point]], 0.0)
    }

    pub fn gap_along(&self, other: &Self, normal: DVec3) -> f64 {
        let extent = |core: &Self, way: DVec3| {
            let round = |r: &Round| r.center.dot(way) + r.radius * (way - r.axis * r.axis.dot(way)).length();
            let heights = core.corners.iter().map(|corner| corner.dot(way)).chain(core.rounds.iter().map(round));
            heights.fold(f64::MIN, f64::max) + core.radius
        };
        -extent(other, -normal) - extent(self, normal)
    }

    /// The distance, or minus the depth of overlap. The best direction is across two edges, or from a corner
    /// to an edge or a corner, so all of those are tried. With round parts, the best few are then improved.
    pub fn gap<D: Space>(&self, other: &Self) -> f64 {
        let mut directions = Vec::new();
        for (a, b) in [(self, other), (other, self)] {
            for &[start, end] in &a.edges {
                let along = (end - start).normalize_or_zero();
                directions.extend(b.corners.iter().map(|&corner| (corner - start) - along * along.dot(corner - start)));
                directions.extend(b.corners.iter().map(|&corner| corner - start).chain([along]));
                if D::DIMENSIONS == 2 {
                    directions.push(along.cross(DVec3::Z));
                } else {
                    let adjoining = a.edges.iter().filter(|edge| edge[0] == end);
                    directions.extend(adjoining.chain(&b.edges).map(|edge| along.cross(edge[1] - edge[0])));
                }
            }
        }
        let units = directions.into_iter().filter(|direction| direction.length() > 1e-9).map(DVec3::normalize);
        let mut tried: Vec<_> = units.flat_map(|unit| [unit, -unit]).map(|n| (self.gap_along(other, n), n)).collect();
        if self.rounds.len() + other.rounds.len() > 0 {
            let mut rng = Rng::with_seed(0);
            let spread = (0..300).map(|_| any_vector(&mut rng).as_dvec3().normalize());
            tried.extend(spread.map(|normal| (self.gap_along(other, normal), normal)));
            tried.sort_by(|a, b| b.0.total_cmp(&a.0));
            let other_side = *tried.iter().find(|later| later.1.dot(tried[0].1) < 0.9).unwrap();
            tried.extend([tried[0].1, other_side.1].map(|start| (self.best_gap_near(other, start), start)));
        }
        tried.iter().map(|&(gap, _)| gap).fold(f64::MIN, f64::max)
    }

    fn best_gap_near(&self, other: &Self, start: DVec3) -> f64 {
        let (right, up) = start.any_orthonormal_pair();
        peak(|x| peak(|y| self.gap_along(other, (start + 0.6 * (right * x + up * y)).normalize())).0).0
    }
}

pub fn any_shape<D: Space>(kind: Kind, rng: &mut Rng) -> Shape<D> {
    let size = 0.1 + 0.9 * any_vector(rng).abs();
    match kind {
        Kind::Box => D::block(size.x, size.y, 2.0 * size.z),
        Kind::RoundedBox => {
            Shape::new(Geometry::RoundedBox { half_extents: D::lower_vector(0.5 * size), radius: 0.2 * size.z })
        }
        Kind::Segment => Shape::new(Hull::segment(D::lower_vector(-0.5 * size), D::lower_vector(size)).unwrap().into()),
        Kind::Cylinder => Shape::new(Geometry::Cylinder { radius: 0.6 * size.x, half_height: 0.7 * size.y }),
        Kind::Tapered => {
            let [top_radius, half_height, bottom_radius] = (size * vec3(0.4, 0.7, 0.4)).to_array();
            Shape::new(Geometry::TaperedCapsule { top_radius, bottom_radius, half_height })
        }
        Kind::Ball => Shape::ball(0.5 * size.x),
        Kind::Capsule => Shape::capsule(0.3 * size.x, size.y),
        Kind::Hull => D::hull(&(0..rng.usize(5..10)).map(|_| any_vector(rng) * size).collect::<Vec<_>>()).unwrap(),
    }
}

pub fn all_pairs<D: Space>() -> impl Iterator<Item = [Kind; 2]> {
    Kind::all::<D>().into_iter().flat_map(|a| Kind::all::<D>().map(|b| [a, b]))
}
