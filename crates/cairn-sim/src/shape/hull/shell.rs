//! A hull's boundary as triangles, or in 2D as edges, for sums over all of it.

use super::HullData;
use crate::lanes::{Lanes, MAX_WIDTH};
use crate::math::{Size, Vector};
use glam::Vec3;

/// One vector for each facet of a [`Plate`], by axis.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Column([[f32; MAX_WIDTH]; 3]);

impl Column {
    /// Those of the facets from `first` on.
    #[inline(always)]
    pub fn load<L: Lanes, S: Size>(&self, first: usize) -> Vector<L, S> {
        let mut vector = Vector::zero();
        for axis in 0..S::LEN {
            vector[axis] = L::load(&self.0[axis][first..]);
        }
        vector
    }

    fn set(&mut self, facet: usize, vector: Vec3) {
        (0..3).for_each(|axis| self.0[axis][facet] = vector[axis]);
    }
}

/// Eight facets side by side. The last plate is filled up with facets of no size.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Plate {
    /// Relative to the centroid. 2D has the first two.
    pub corners: [Column; 3],
    /// The outward normal times the area, or in 2D the length.
    pub areas: Column,
}

pub(super) fn build(hull: &HullData) -> Box<[Plate]> {
    let mut facets = Vec::new();
    for face in hull.outlines() {
        for edge in face[1..].windows(2) {
            let [a, b, c] = [face[0], edge[0], edge[1]].map(|corner| Vec3::from_slice(&corner));
            facets.push(([a, b, c], 0.5 * (b - a).cross(c - a)));
        }
    }
    if hull.faces.is_empty() {
        for (from, to) in hull.corners.iter().zip(hull.corners.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|&[x, y, ..]| Vec3::new(x, y, 0.0));
            facets.push(([a, b, Vec3::ZERO], (b - a).cross(Vec3::Z)));
        }
    }
    let plate = |facets: &[([Vec3; 3], Vec3)]| {
        let mut plate = Plate::default();
        for (facet, &(corners, area)) in facets.iter().enumerate() {
            (0..3).for_each(|corner| plate.corners[corner].set(facet, corners[corner]));
            plate.areas.set(facet, area);
        }
        plate
    };
    facets.chunks(MAX_WIDTH).map(plate).collect()
}
