//! A 2D segment, as a rectangle too thin to see.
//!
//! With an edge on each side and at each end, it needs no case of its own in any test of hulls.

use super::{HullData, Moments};
use crate::error::Error;
use crate::shape::check::{SMALLEST_SIZE, coordinates};
use glam::{DMat3, DVec3, Vec3};

pub(super) fn build(ends: [Vec3; 2]) -> Result<HullData, Error> {
    coordinates("points", ends)?;
    let [start, end] = ends.map(|end| end.as_dvec3());
    let length = start.distance(end);
    if length < f64::from(SMALLEST_SIZE) {
        return Err(Error::invalid("points", format!("must be at least {SMALLEST_SIZE} apart")));
    }
    let along = (end - start) / length;
    let right = along.cross(DVec3::Z);
    // Thick enough that rounding never swaps its sides.
    let half = right * (0.1 * f64::from(SMALLEST_SIZE) + f64::from(f32::EPSILON) * length);
    let (corners, normals) = ([start + half, end + half, end - half, start - half], [right, along, -right, -along]);

    let massless = Moments { mass: 0.0, center: 0.5 * (start + end), second: DMat3::ZERO };
    let mut hull = HullData::new(massless);
    hull.set_corners(4, corners.into_iter());
    (0..4).for_each(|corner| hull.set_edge(corner, corners[corner], normals[corner]));
    hull.extent.inner_radius = 0.0;
    Ok(hull)
}
