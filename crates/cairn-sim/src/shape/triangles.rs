//! Turns indexed triangles into a mesh's facets, each with its neighbours.

use super::check::{at_most, coordinates};
use super::mesh::{Facet, MOST_FACETS, Wing, resolution};
use crate::error::Error;
use glam::{DVec3, Vec3};

/// How many triangles on one edge are weighed as its neighbour. The cap keeps the time linear for any input.
const MOST_CANDIDATES: usize = 16;
/// How many zero-area triangles in a row are crossed to reach a neighbour.
const MOST_SLIVERS: usize = 8;

/// Each facet, with the number of its triangle.
pub(super) fn facets(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<(Vec<Facet>, Vec<u32>), Error> {
    check(vertices, triangles)?;
    let welded = weld(vertices);
    let (triangles, numbers): (Vec<[u32; 3]>, Vec<u32>) = triangles
        .iter()
        .map(|triangle| triangle.map(|index| welded[index as usize]))
        .zip(0..)
        .filter(|([a, b, c], _)| a != b && b != c && c != a)
        .unzip();
    let surface = Surface::new(vertices, &triangles);
    let numbered = triangles.iter().zip(numbers);
    let (facets, numbers): (Vec<_>, _) =
        numbered.filter_map(|(&triangle, number)| Some((surface.facet(triangle)?, number))).unzip();
    if facets.is_empty() {
        return Err(Error::invalid("triangles", "must have at least one triangle with an area"));
    }
    Ok((facets, numbers))
}

pub(super) fn check(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<(), Error> {
    at_most("vertices", vertices.len(), 3 * MOST_FACETS)?;
    at_most("triangles", triangles.len(), MOST_FACETS)?;
    coordinates("vertices", vertices)?;
    if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len()) {
        let reason = format!("has the index {index}, but there are only {} vertices", vertices.len());
        return Err(Error::invalid("triangles", reason));
    }
    Ok(())
}

/// For each vertex, the first one at its position.
fn weld(vertices: &[Vec3]) -> Vec<u32> {
    // Adding 0 turns -0 into 0.
    let bits = |vertex: &Vec3| vertex.to_array().map(|value| (value + 0.0).to_bits());
    let mut sorted: Vec<([u32; 3], u32)> = vertices.iter().map(bits).zip(0..).collect();
    sorted.sort_unstable();
    let mut first = vec![0; vertices.len()];
    for group in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, index) in group {
            first[index as usize] = group[0].1;
        }
    }
    first
}

/// Welded triangles, searchable by edge.
struct Surface<'a> {
    vertices: &'a [Vec3],
    /// Each triangle three times, once from each corner, sorted.
    by_edge: Vec<[u32; 3]>,
}

impl<'a> Surface<'a> {
    fn new(vertices: &'a [Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut by_edge: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]).collect();
        by_edge.sort_unstable();
        by_edge.dedup();
        Self { vertices, by_edge }
    }

    fn position(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize].as_dvec3()
    }

    /// The unit normal, or nothing for a sliver: a triangle whose corners lie on one line.
    fn normal(&self, triangle: [u32; 3]) -> Option<DVec3> {
        let [a, b, c] = triangle.map(|vertex| self.position(vertex));
        let longest = DVec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)).max_element();
        let cross = (b - a).cross(c - a);
        (cross.length() > longest.sqrt() * resolution(&[a, b, c])).then(|| cross.normalize())
    }

    fn facet(&self, triangle: [u32; 3]) -> Option<Facet> {
        let normal = self.normal(triangle)?;
        let wings = [0, 1, 2].map(|i| self.wing(triangle[i], triangle[(i + 1) % 3], normal));
        Some(Facet::new(triangle.map(|vertex| self.position(vertex)), normal, wings))
    }

    /// The third corners of the triangles that have this edge reversed.
    fn across(&self, from: u32, to: u32) -> impl Iterator<Item = u32> {
        let start = self.by_edge.partition_point(|triangle| *triangle < [to, from, 0]);
        let sharing = self.by_edge[start..].iter().take_while(move |triangle| triangle[..2] == [to, from]);
        sharing.take(MOST_CANDIDATES).map(|triangle| triangle[2])
    }

    /// The wing of the edge `from` → `to` of a triangle with this normal.
    ///
    /// Of several neighbours it takes the one that a body in front of the triangle would meet.
    fn wing(&self, mut from: u32, mut to: u32, normal: DVec3) -> Option<Wing> {
        let start = self.position(from);
        let along = (self.position(to) - start).normalize();
        let outward = along.cross(normal);
        for _ in 0..=MOST_SLIVERS {
            let (mut nearest, mut sliver_corner) = (None::<Wing>, None);
            for corner in self.across(from, to) {
                if self.normal([to, from, corner]).is_none() {
                    sliver_corner = Some(corner);
                    continue;
                }
                let span = (self.position(corner) - start).reject_from_normalized(along);
                if let Some(wing) = Wing::new(span, normal, outward)
                    && nearest.is_none_or(|nearest| opening(wing) < opening(nearest))
                {
                    nearest = Some(wing);
                }
            }
            if nearest.is_some() {
                return nearest;
            }
            // Modelling tools close T-junctions with slivers. The surface goes on past the sliver's edge that runs
            // furthest our way.
            let corner = sliver_corner?;
            let progress = |from, to| (self.position(to) - self.position(from)).dot(along);
            (from, to) = if progress(from, corner) > progress(corner, to) { (from, corner) } else { (corner, to) };
        }
        None
    }
}

/// Grows with the angle of open space between a facet's front and its wing: -1 shut, 1 level, 3 a full turn.
fn opening(wing: Wing) -> f64 {
    if wing.rise >= 0.0 { wing.run } else { 2.0 - wing.run }
}
