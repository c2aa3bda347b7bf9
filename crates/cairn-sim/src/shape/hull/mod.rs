//! Convex hulls of points.

mod cloud;
mod outline;
mod polygon;
mod polyhedron;
mod quickhull;
mod segment;
mod shell;

pub(crate) use shell::Plate;

use super::Extent;
use super::check::{at_most, coordinates, only_in};
use super::mass::Moments;
use crate::dim::Dim;
use crate::error::Error;
use crate::lanes::Lanes;
use cloud::Cloud;
use glam::{DMat3, DVec3, Vec3};
use std::sync::OnceLock;

const MOST_POINTS: usize = 1_000_000;

/// A convex polygon in 2D, or a convex polyhedron in 3D, prepared for collision.
#[derive(Clone, Debug)]
pub struct Hull<D: Dim> {
    pub(crate) data: HullData,
    points: Box<[D::Vector]>,
}

/// A hull as the collision kernels read it.
#[derive(Clone, Debug)]
pub(crate) struct HullData {
    /// The centroid, in the coordinates of the given points. Corners and planes are relative to it.
    pub center: Vec3,
    /// 3D: x, y, z, 0. 2D: x, y, then the outward unit normal of the edge to the next corner; counter-clockwise.
    pub corners: Vec<[f32; 4]>,
    /// 3D only: each face's outward unit normal and its distance from the centroid.
    pub planes: Vec<[f32; 4]>,
    /// 3D only: each face's `[start, count]` in `face_corners`.
    pub faces: Vec<[u32; 2]>,
    /// 3D only: corner positions (x, y, z, 0), counter-clockwise seen from outside.
    pub face_corners: Vec<[f32; 4]>,
    pub extent: Extent,
    /// At density 1.
    pub(super) moments: Moments,
    /// Made when water first needs it.
    shell: OnceLock<Box<[Plate]>>,
}

impl<D: Dim> Hull<D> {
    /// The smallest convex shape that holds the points, which may come in any order.
    ///
    /// Points inside the hull, or on its faces and edges to within the rounding of `f32`, are dropped. Any number of
    /// corners may remain, but the cost of a collision grows with it.
    ///
    /// # Errors
    /// If the points lie on one line (or in 3D one plane) to within 0.1 mm or their rounding, a coordinate is not
    /// within ±1,000 km, or there are more than 1,000,000 points.
    pub fn new(points: &[D::Vector]) -> Result<Self, Error> {
        at_most("points", points.len(), MOST_POINTS)?;
        Ok(Self { data: (D::entry().build_hull)(points)?, points: points.into() })
    }

    /// A 2D segment: a hull with no mass, and a thickness of 0.02 mm plus the rounding of its length.
    ///
    /// # Errors
    /// In 3D, or if the ends are less than 0.1 mm apart or a coordinate is not within ±1,000 km.
    pub fn segment(start: D::Vector, end: D::Vector) -> Result<Self, Error> {
        only_in::<D>(2, "segment")?;
        Ok(Self { data: segment::build([start, end].map(D::lift_vector))?, points: [start, end].into() })
    }

    /// The points as they were given, from which the same hull can be made again. A segment has its two ends.
    pub fn points(&self) -> &[D::Vector] {
        &self.points
    }

    /// Whether it was made by [`Self::segment`].
    pub fn is_segment(&self) -> bool {
        self.points.len() == 2
    }

    /// Each face's corners, counter-clockwise seen from outside, in the coordinates of the given points.
    ///
    /// In 2D there is one face: the whole polygon.
    pub fn faces(&self) -> impl Iterator<Item = Vec<D::Vector>> {
        let HullData { center, corners, .. } = &self.data;
        let polygon = (D::AXES == 2).then_some(&corners[..]);
        let place = |corner: &[f32; 4]| D::lower_vector(*center + Vec3::from_slice(corner));
        polygon.into_iter().chain(self.data.outlines()).map(move |face| face.iter().map(place).collect())
    }
}

pub(crate) fn build<D: Dim>(points: &[D::Vector]) -> Result<HullData, Error> {
    let lifted = points.iter().map(|&point| D::lift_vector(point));
    coordinates("points", lifted.clone())?;
    if points.len() <= D::AXES {
        let reason = format!("must have at least {} points, but has {}", D::AXES + 1, points.len());
        return Err(Error::invalid("points", reason));
    }
    let hull = Cloud::with(D::AXES, lifted, if D::AXES == 2 { polygon::build } else { polyhedron::build });
    hull.ok_or_else(|| Error::invalid("points", format!("must not all lie on one {}", ["line", "plane"][D::AXES - 2])))
}

impl HullData {
    /// 3D only: the corners of each face.
    #[inline]
    pub fn outlines(&self) -> impl Iterator<Item = &[[f32; 4]]> {
        self.faces.iter().map(|&[start, count]| &self.face_corners[start as usize..][..count as usize])
    }

    #[inline]
    pub fn shell(&self) -> &[Plate] {
        self.shell.get_or_init(|| shell::build(self))
    }

    /// An area in 2D.
    #[inline]
    pub fn volume(&self) -> f32 {
        self.moments.mass as f32
    }

    /// A hull with as yet no corners or sides.
    #[inline(always)]
    fn new(moments: Moments) -> Self {
        let center = moments.center.as_vec3();
        // Mass and corners share the rounded centre, so a lone hull turns about the origin of its corners.
        let moments = Moments { center: center.as_dvec3(), ..moments };
        let extent = Extent { center, inner_radius: f32::MAX, ..Extent::default() };
        let (corners, planes, faces, face_corners, shell) = Default::default();
        Self { center, corners, planes, faces, face_corners, extent, moments, shell }
    }

    /// There are at most `count`.
    #[inline(always)]
    fn set_corners(&mut self, count: usize, corners: impl Iterator<Item = DVec3>) {
        let (mut half_extents, mut reach_squared, mut packed) = (DVec3::ZERO, 0.0, Vec::with_capacity(count));
        for corner in corners {
            let arm = corner - self.moments.center;
            half_extents = half_extents.max(arm.abs());
            reach_squared = if arm.length_squared() > reach_squared { arm.length_squared() } else { reach_squared };
            packed.push(arm.as_vec3().extend(0.0).to_array());
        }
        self.corners = packed;
        (self.extent.half_extents, self.extent.reach) = (half_extents.as_vec3(), reach_squared.sqrt() as f32);
    }

    /// Keeps the inner ball behind the plane through `point`, and gives that plane's distance from the centroid.
    #[inline(always)]
    fn bound(&mut self, normal: DVec3, point: DVec3) -> f32 {
        let distance = normal.dot(point - self.moments.center) as f32;
        self.extent.inner_radius = self.extent.inner_radius.lesser(distance);
        distance
    }

    /// 2D only: the edge that starts at the corner with this index, which lies at `point`.
    #[inline(always)]
    fn set_edge(&mut self, corner: usize, point: DVec3, normal: DVec3) {
        self.bound(normal, point);
        self.corners[corner][2..].copy_from_slice(&[normal.x as f32, normal.y as f32]);
    }
}

/// The moments of triangles or tetrahedra that share `apex`, each given by its arms from there and its mass.
///
/// With N arms r and their sum s, one has ∫ r = mass · s / (N + 1) and ∫ r rᵀ = mass · (s sᵀ + Σ r rᵀ) / ((N + 1) (N + 2)).
#[inline(always)]
fn fan_moments<const N: usize>(apex: DVec3, simplices: impl Iterator<Item = ([DVec3; N], f64)>) -> Moments {
    let (mut mass, mut first, mut second) = (0.0, DVec3::ZERO, [[0.0; 3]; 3]);
    for (arms, part) in simplices {
        let sum = arms[1..].iter().fold(arms[0], |sum, &arm| sum + arm);
        mass += part;
        for i in 0..N {
            first[i] += part * sum[i];
            for j in 0..=i {
                second[i][j] += part * arms.iter().fold(sum[i] * sum[j], |total, arm| total + arm[i] * arm[j]);
            }
        }
    }
    let center = first * (1.0 / (mass * (N + 1) as f64));
    for i in 0..N {
        for j in 0..=i {
            second[i][j] = second[i][j] * (1.0 / ((N + 1) * (N + 2)) as f64) - mass * center[i] * center[j];
            second[j][i] = second[i][j];
        }
    }
    Moments { mass, center: apex + center, second: DMat3::from_cols_array_2d(&second) }
}

/// The index and value of the first of the greatest values.
fn greatest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}
