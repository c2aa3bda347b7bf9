//! Convex hulls of points.

mod outline;
mod polygon;
mod polyhedron;
mod quickhull;
mod segment;
mod shell;

pub(crate) use shell::Plate;

use super::Extent;
use super::check::{SMALLEST_SIZE, at_most, coordinates, only_in};
use super::mass::Moments;
use crate::dim::Dim;
use crate::error::Error;
use glam::{DVec3, Vec3};
use std::sync::OnceLock;

const MOST_POINTS: usize = 1_000_000;

/// A convex polygon in 2D, or a convex polyhedron in 3D, prepared for collision.
#[derive(Debug)]
pub struct Hull<D: Dim> {
    pub(crate) data: HullData,
    points: Vec<D::Vector>,
}

/// A hull as the collision kernels read it.
#[derive(Debug)]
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
        let lifted: Vec<Vec3> = points.iter().map(|&point| D::lift_vector(point)).collect();
        Ok(Self { data: build(D::AXES, &lifted)?, points: points.to_vec() })
    }

    /// A 2D segment: a hull with no mass, and a thickness of 0.02 mm plus the rounding of its length.
    ///
    /// # Errors
    /// In 3D, or if the ends are less than 0.1 mm apart or a coordinate is not within ±1,000 km.
    pub fn segment(start: D::Vector, end: D::Vector) -> Result<Self, Error> {
        only_in::<D>(2, "segment")?;
        Ok(Self { data: segment::build([start, end].map(D::lift_vector))?, points: vec![start, end] })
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
        let HullData { center, corners, faces, face_corners, .. } = &self.data;
        let polygon = (D::AXES == 2).then_some(&corners[..]);
        let faces = faces.iter().map(|&[start, count]| &face_corners[start as usize..][..count as usize]);
        let place = |corner: &[f32; 4]| D::lower_vector(*center + Vec3::from_slice(corner));
        polygon.into_iter().chain(faces).map(move |face| face.iter().map(place).collect())
    }
}

#[inline(never)]
fn build(axes: usize, points: &[Vec3]) -> Result<HullData, Error> {
    coordinates("points", points)?;
    if points.len() <= axes {
        let reason = format!("must have at least {} points, but has {}", axes + 1, points.len());
        return Err(Error::invalid("points", reason));
    }
    // One order, and one zero, make the hull's bits the same however the points were listed.
    let mut points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3() + DVec3::ZERO).collect();
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
    points.dedup();

    let flat = || Error::invalid("points", format!("must not all lie on one {}", ["line", "plane"][axes - 2]));
    let cloud = Cloud::new(axes, points).ok_or_else(flat)?;
    if axes == 2 { polygon::build(&cloud) } else { polyhedron::build(&cloud) }.ok_or_else(flat)
}

/// Distinct points that are known to enclose an area or a volume.
struct Cloud {
    points: Vec<DVec3>,
    /// Points far apart: a triangle, and in 3D a fourth off its plane.
    simplex: [usize; 4],
    /// The size of the largest bump that is taken for rounding.
    tolerance: f64,
}

impl Cloud {
    fn new(axes: usize, points: Vec<DVec3>) -> Option<Self> {
        let furthest_from = |origin: DVec3| greatest(points.iter().map(|point| point.distance(origin)));
        let (first, _) = furthest_from(points[0]);
        let (_, size) = furthest_from(points[first]);
        let (_, magnitude) = furthest_from(DVec3::ZERO);
        // Points have usually been turned about their middle and then moved, and rounded at each operation.
        let rounding = f64::from(f32::EPSILON) * (8.0 * size + 3.0 * magnitude);

        // Each corner is the point furthest from the span of those before, so the last distance is about the width.
        let mut offsets: Vec<DVec3> = points.iter().map(|&point| point - points[first]).collect();
        let (mut simplex, mut width) = ([first; 4], size);
        for corner in &mut simplex[1..=axes] {
            (*corner, width) = greatest(offsets.iter().map(|offset| offset.length()));
            if width < f64::from(SMALLEST_SIZE) || width < 2.0 * rounding {
                return None;
            }
            let direction = offsets[*corner] / width;
            offsets.iter_mut().for_each(|offset| *offset = offset.reject_from_normalized(direction));
        }
        // Smoothing must not wear away a hull that is barely thicker than its rounding.
        let tolerance = if rounding < width / 32.0 { rounding } else { width / 32.0 };
        Some(Self { points, simplex, tolerance })
    }
}

impl HullData {
    #[inline]
    pub fn shell(&self) -> &[Plate] {
        self.shell.get_or_init(|| shell::build(self))
    }

    /// An area in 2D.
    #[inline]
    pub fn volume(&self) -> f32 {
        self.moments.mass as f32
    }

    /// A hull with its measures, and as yet no corners or faces.
    fn measured(moments: Moments, corners: &[DVec3], planes: impl Iterator<Item = (DVec3, DVec3)>) -> Self {
        let center = moments.center.as_vec3();
        // Mass and corners share the rounded centre, so a lone hull turns about the origin of its corners.
        let moments = Moments { center: center.as_dvec3(), ..moments };
        let arms = || corners.iter().map(|&corner| corner - moments.center);
        let (_, nearest_plane) = greatest(planes.map(|(normal, point)| normal.dot(moments.center - point)));
        let extent = Extent {
            center,
            half_extents: arms().fold(DVec3::ZERO, |half, arm| half.max(arm.abs())).as_vec3(),
            reach: greatest(arms().map(DVec3::length)).1 as f32,
            inner_radius: -nearest_plane as f32,
            ..Extent::default()
        };
        let (corners, planes, faces, face_corners, shell) = Default::default();
        Self { center, corners, planes, faces, face_corners, extent, moments, shell }
    }
}

/// The index and value of the first of the greatest values.
fn greatest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}
