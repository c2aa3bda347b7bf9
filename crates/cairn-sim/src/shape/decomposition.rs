//! Approximates a closed mesh by convex hulls, with parry's V-HACD.

use super::{Shape, triangles};
use crate::error::require;
use crate::{D3, Error};
use glam::Vec3;
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

impl Shape<D3> {
    /// Convex hulls that together stand for a closed mesh, so that a dynamic body can have its form.
    ///
    /// A piece is cut again while the volume that its hull adds is more than `tolerance` of the whole mesh's hull.
    /// 0.01 suits most props. The mesh is seen on a grid of 64 cells along its longest side, so finer hollows fill in.
    ///
    /// It is slow, and unlike all else in Cairn **its result may differ between platforms**. Run it when you build
    /// your assets, and ship each hull's [`points`](super::Hull::points).
    ///
    /// # Errors
    /// If `tolerance` is not from 0.0001 to 1, the mesh is flat, or [`Shape::mesh`] would refuse it.
    pub fn convex_decomposition(vertices: &[Vec3], triangles: &[[u32; 3]], tolerance: f32) -> Result<Vec<Self>, Error> {
        require((1e-4..=1.0).contains(&tolerance), "tolerance", "must be from 0.0001 to 1", tolerance)?;
        triangles::check(vertices, triangles)?;
        // Each triangle gets its own corners, so that unused vertices do not widen the grid.
        let corners: Vec<Vec3> = triangles.as_flattened().iter().map(|&index| vertices[index as usize]).collect();
        let (low, high) = bounds_of_solid(vertices, triangles)?;
        let (middle, size) = (0.5 * (low + high), (high - low).max_element());
        let points: Vec<Vector> = corners.iter().map(|&corner| ((corner - middle) / size).to_array().into()).collect();
        let indices: Vec<[u32; 3]> = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();

        let parameters = VHACDParameters { concavity: tolerance, ..VHACDParameters::default() };
        let pieces = VHACD::decompose(&parameters, &points, &indices, true);
        let hull = |points: &[Vector]| {
            Self::convex_hull(&points.iter().map(|p| middle + size * Vec3::from(p.to_array())).collect::<Vec<_>>())
        };
        // A piece is the hull of the surface in its cells, or of the cells themselves where that is flat.
        let pieces = pieces.voxel_parts().iter().filter(|cells| !cells.voxels().is_empty()).flat_map(|cells| {
            let exact = hull(&cells.compute_primitive_intersections(&points, &indices));
            exact.or_else(|_| hull(&cells.compute_convex_hull(1).0)).ok()
        });
        // The points that are no corners would only be bulk to bake.
        pieces.map(|piece| Self::convex_hull(&corners_of(&piece))).collect()
    }
}

fn bounds_of_solid(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<(Vec3, Vec3), Error> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let points: Vec<Vec3> = used.iter().map(|&index| vertices[index as usize]).collect();
    Shape::<D3>::convex_hull(&points).map_err(|error| match error {
        Error::Invalid { reason, .. } => Error::invalid("vertices", reason),
        other => other,
    })?;
    Ok(points.iter().fold((points[0], points[0]), |(low, high), &point| (low.min(point), high.max(point))))
}

fn corners_of(piece: &Shape<D3>) -> Vec<Vec3> {
    let super::Geometry::Hull(hull) = &piece.geometry else { unreachable!("every piece is a hull") };
    let mut corners: Vec<Vec3> = hull.faces().flatten().collect();
    corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
    corners.dedup();
    corners
}
