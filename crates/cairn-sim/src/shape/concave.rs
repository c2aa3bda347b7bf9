//! Splits a concave 2D outline into convex polygons.
//!
//! The outline is cut into triangles, and then each cut is undone that leaves both of its ends convex (Hertel and
//! Mehlhorn). That gives at most four times the fewest pieces possible.

use super::Hull;
use super::check::{at_most, coordinates, only_in};
use crate::{Dim, Error};
use glam::{DVec2, Vec3};

const MOST_POINTS: usize = 100_000;

impl<D: Dim> Hull<D> {
    /// Convex polygons that together fill a 2D outline, but for its holes.
    ///
    /// Each list goes around its area, either way. Slivers thinner than 0.1 mm are left out.
    ///
    /// # Errors
    /// In 3D, or if the outline has no area, the lists cross themselves or each other in a way that leaves the inside
    /// unclear, a coordinate is not within ±1,000 km, or there are more than 100,000 points.
    pub fn split_outline(points: &[D::Vector], holes: &[&[D::Vector]]) -> Result<Vec<Self>, Error> {
        only_in::<D>(2, "concave polygon")?;
        let (mut all, mut hole_starts) = (Vec::new(), Vec::new());
        for (field, ring) in std::iter::once(("points", points)).chain(holes.iter().map(|&hole| ("holes", hole))) {
            let start = all.len();
            at_most(field, start + ring.len(), MOST_POINTS)?;
            if ring.len() < 3 {
                return Err(Error::invalid(field, format!("must have at least 3 points, but has {}", ring.len())));
            }
            all.extend(ring.iter().map(|&point| D::lift_vector(point)));
            coordinates(field, &all[start..])?;
            hole_starts.extend((start > 0).then_some(start));
        }
        let hull = |piece: Vec<usize>| Self::new(&piece.iter().map(|&i| D::lower_vector(all[i])).collect::<Vec<_>>());
        let hulls: Vec<Self> = pieces(&all, &hole_starts)?.into_iter().flat_map(hull).collect();
        if hulls.is_empty() { Err(Error::invalid("points", "must enclose an area")) } else { Ok(hulls) }
    }
}

/// A side of a piece, counter-clockwise.
#[derive(Clone, Copy)]
struct Side {
    from: usize,
    to: usize,
    previous: usize,
    next: usize,
}

#[inline(never)]
fn pieces(points: &[Vec3], hole_starts: &[usize]) -> Result<Vec<Vec<usize>>, Error> {
    let points: Vec<DVec2> = points.iter().map(|point| point.truncate().as_dvec2()).collect();
    let mut sides = Vec::new();
    for corners in triangles(&points, hole_starts)? {
        let first = sides.len();
        sides.extend([[2, 0, 1], [0, 1, 2], [1, 2, 0]].map(|[before, i, after]| Side {
            from: corners[i],
            to: corners[after],
            previous: first + before,
            next: first + after,
        }));
    }

    let mut by_ends: Vec<_> = sides.iter().zip(0..).map(|(s, i)| ([s.from.min(s.to), s.from.max(s.to)], i)).collect();
    by_ends.sort_unstable();
    let shared = by_ends.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() == 2);
    let mut cuts: Vec<[usize; 2]> = shared.map(|group| [group[0].1, group[1].1]).collect();
    // Long cuts go first, since they bound the thinnest pieces.
    let span = |side: Side| points[side.to] - points[side.from];
    cuts.sort_by(|a, b| span(sides[b[0]]).length_squared().total_cmp(&span(sides[a[0]]).length_squared()));

    let mut done = vec![false; sides.len()];
    for [a, b] in cuts {
        let joins = [(sides[a].previous, sides[b].next), (sides[b].previous, sides[a].next)];
        let convex = |(before, after): (usize, usize)| {
            let (before, after) = (span(sides[before]), span(sides[after]));
            before.perp_dot(after) > 0.0 || (before.perp_dot(after) == 0.0 && before.dot(after) > 0.0)
        };
        if sides[a].from == sides[b].to && joins.into_iter().all(convex) {
            for (before, after) in joins {
                (sides[before].next, sides[after].previous) = (after, before);
            }
            (done[a], done[b]) = (true, true);
        }
    }
    let walk = |mut side: usize| {
        let mut corners = Vec::new();
        while !std::mem::replace(&mut done[side], true) {
            corners.push(sides[side].from);
            side = sides[side].next;
        }
        corners
    };
    Ok((0..sides.len()).map(walk).filter(|corners| !corners.is_empty()).collect())
}

/// Counter-clockwise, and each with an area.
fn triangles(points: &[DVec2], hole_starts: &[usize]) -> Result<Vec<[usize; 3]>, Error> {
    let (flat, mut corners) = (points.iter().map(DVec2::to_array), Vec::new());
    earcut::Earcut::new().earcut(flat.clone(), hole_starts, &mut corners);
    // Where lines cross, the triangles cover another area than the lines enclose.
    if !(0.0..1e-6).contains(&earcut::deviation(flat, hole_starts, &corners)) {
        return Err(Error::invalid("points", "must go around one area without crossing, with any holes inside it"));
    }
    let wound = corners.as_chunks().0.iter().filter_map(|&[a, b, c]| {
        let area = (points[b] - points[a]).perp_dot(points[c] - points[a]);
        (area != 0.0).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
    });
    Ok(wound.collect())
}
