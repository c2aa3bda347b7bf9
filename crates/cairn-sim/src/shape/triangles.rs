//! Turns indexed triangles into a mesh's facets, each with its neighbours.

use super::check::{at_most, coordinates};
use super::mesh::{Facet, MOST_FACETS, Wing, resolution};
use crate::error::Error;
use crate::sort::counting_sort;
use glam::{DVec3, Vec3};

/// How many triangles on one edge are weighed as its neighbour. The cap keeps the time linear for any input.
const MOST_CANDIDATES: usize = 16;
/// How many zero-area triangles in a row are crossed to reach a neighbour.
const MOST_SLIVERS: usize = 8;

/// Each facet, with the number of its triangle.
pub(super) fn facets(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<(Vec<Facet>, Vec<u32>), Error> {
    check(vertices, triangles)?;
    let welded = weld(vertices);
    let (mut surface, mut kept) = (Surface { vertices, edges: Vec::new(), ends: Vec::new() }, Vec::new());
    kept.reserve_exact(triangles.len());
    for (number, &[a, b, c]) in (0..).zip(triangles) {
        let corners @ [a, b, c] = [welded[a as usize], welded[b as usize], welded[c as usize]];
        if a != b && b != c && c != a {
            kept.push(Triangle { corners, number, is_sliver: surface.is_sliver(corners) });
        }
    }
    surface.list_edges(&kept);
    kept.retain(|triangle| !triangle.is_sliver);
    let facets: Vec<Facet> = kept.iter().map(|triangle| surface.facet(triangle.corners)).collect();
    if facets.is_empty() {
        return Err(Error::invalid("triangles", "must have at least one triangle with an area"));
    }
    Ok((facets, kept.iter().map(|triangle| triangle.number).collect()))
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
    let bits =
        |vertex: &Vec3| vertex.to_array().iter().fold(0, |all, value| all << 32 | u128::from((value + 0.0).to_bits()));
    let mut sorted: Vec<u128> = vertices.iter().zip(0..).map(|(vertex, index)| bits(vertex) << 32 | index).collect();
    sorted.sort_unstable();
    let mut first = vec![0; vertices.len()];
    for group in sorted.chunk_by(|a, b| a >> 32 == b >> 32) {
        group.iter().for_each(|&key| first[key as u32 as usize] = group[0] as u32);
    }
    first
}

/// With three different corners.
struct Triangle {
    corners: [u32; 3],
    number: u32,
    /// Whether they lie on one line.
    is_sliver: bool,
}

/// A triangle as one of its corners sees it: from the top bit down the next corner, the third, and whether it is a sliver.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge(u64);

impl Edge {
    fn new(end: u32, third: u32, is_sliver: bool) -> Self {
        Self(u64::from(end) << 32 | u64::from(third) << 1 | u64::from(is_sliver))
    }

    fn end(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn third(self) -> u32 {
        self.0 as u32 >> 1
    }

    fn is_of_sliver(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Welded triangles, searchable by edge.
struct Surface<'a> {
    vertices: &'a [Vec3],
    /// Those from each vertex in turn, sorted and without repeats.
    edges: Vec<Edge>,
    /// After a 0, where each vertex's edges end.
    ends: Vec<u32>,
}

impl Surface<'_> {
    fn list_edges(&mut self, triangles: &[Triangle]) {
        let edges = triangles.iter().flat_map(|&Triangle { corners: [a, b, c], is_sliver, .. }| {
            let from = |start: u32, end, third| (start as usize, Edge::new(end, third, is_sliver));
            [from(a, b, c), from(b, c, a), from(c, a, b)]
        });
        (self.edges, self.ends) = (vec![Edge(0); 3 * triangles.len()], vec![0; self.vertices.len() + 1]);
        counting_sort(edges, &mut self.ends[1..], &mut self.edges);
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.ends[1..] {
            let (own, mut last) = (start..*end as usize, None);
            self.edges[own.clone()].sort_unstable();
            for index in own {
                let edge = self.edges[index];
                self.edges[kept] = edge;
                kept += usize::from(last.replace(edge) != Some(edge));
            }
            (start, *end) = (*end as usize, kept as u32);
        }
    }

    #[inline]
    fn position(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize].as_dvec3()
    }

    #[inline]
    fn positions(&self, [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [self.position(a), self.position(b), self.position(c)]
    }

    fn is_sliver(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = self.positions(triangle);
        let longest = DVec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)).max_element();
        let least = resolution(&[a, b, c]);
        (b - a).cross(c - a).length_squared() <= longest * least * least
    }

    #[inline]
    fn facet(&self, triangle: [u32; 3]) -> Facet {
        let ([a, b, c], [i, j, k]) = (self.positions(triangle), triangle);
        let normal = (b - a).cross(c - a).normalize();
        Facet::new([a, b, c], normal, [self.wing(i, j, normal), self.wing(j, k, normal), self.wing(k, i, normal)])
    }

    /// The triangles that have this edge reversed.
    #[inline]
    fn across(&self, from: u32, to: u32) -> impl Iterator<Item = Edge> {
        let own = &self.edges[self.ends[to as usize] as usize..self.ends[to as usize + 1] as usize];
        let start = own.partition_point(|edge| edge.end() < from);
        own[start..].iter().copied().take(MOST_CANDIDATES).take_while(move |edge| edge.end() == from)
    }

    /// The wing of the edge `from` → `to` of a triangle with this normal.
    ///
    /// Of several neighbours it takes the one that a body in front of the triangle would meet.
    #[inline(always)]
    fn wing(&self, mut from: u32, mut to: u32, normal: DVec3) -> Option<Wing> {
        let start = self.position(from);
        let along = (self.position(to) - start).normalize();
        let outward = along.cross(normal);
        for _ in 0..=MOST_SLIVERS {
            let (mut nearest, mut sliver_corner) = (None::<Wing>, None);
            for edge in self.across(from, to) {
                let corner = edge.third();
                if edge.is_of_sliver() {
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
