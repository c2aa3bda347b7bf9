//! The corners of the region where two faces overlap, seen along the normal.

use super::manifold::Candidates;
use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Flat, Linear, Vector};

/// An axis must beat the one before it by this much, so that a resting contact keeps its normal.
pub(super) const FACE_PREFERENCE: f32 = 2e-4;
/// Corners this far outside a face count as inside, or rounding would decide for faces of one size.
const TOLERANCE: f32 = 5e-5;
/// The cosine below which a face is too steep to measure heights on.
const EDGE_ON: f32 = 0.02;

/// A polygon, counter-clockwise from outside, or a segment. In 2D always a segment.
#[derive(Default)]
pub(super) struct Face<D: Dim, L: Lanes> {
    /// Lanes with fewer repeat their first.
    pub corners: Vec<Linear<D, L>>,
    pub count: L,
    /// Zero if there is no plane.
    pub normal: Linear<D, L>,
}

impl<D: Dim, L: Lanes> Face<D, L> {
    #[inline(always)]
    pub fn set(&mut self, corners: &[Linear<D, L>], normal: Linear<D, L>) {
        self.corners.clear();
        self.corners.extend_from_slice(corners);
        (self.count, self.normal) = (L::splat(corners.len() as f32), normal);
    }
}

/// How a facet of a mesh differs from other faces.
pub(super) struct Rules<L: Lanes> {
    tolerance: f32,
    /// How far the first face reaches past each of its first edges.
    pub overhang: [L; 3],
    /// Where only the second face's own corners count.
    pub corners_only: L::Mask,
}

impl<L: Lanes> Rules<L> {
    #[inline(always)]
    pub fn plain(unit: f32) -> Self {
        Self { tolerance: TOLERANCE * unit, overhang: [L::zero(); 3], corners_only: L::mask(false) }
    }
}

/// A corner in the contact's frame, and the wall that bounds its face there.
#[derive(Clone, Copy)]
struct Corner<D: Dim, L: Lanes> {
    flat: Flat<D, L>,
    height: L,
    inward: Flat<D, L>,
    offset: L,
}

impl<D: Dim, L: Lanes> Corner<D, L> {
    /// Negative outside the wall.
    #[inline(always)]
    fn depth(&self, point: Flat<D, L>) -> L {
        self.inward.dot(point) - self.offset
    }
}

/// A face's height over the contact's plane.
struct Slope<D: Dim, L: Lanes> {
    through: Corner<D, L>,
    fall: Flat<D, L>,
    usable: L::Mask,
}

impl<D: Dim, L: Lanes> Slope<D, L> {
    #[inline(always)]
    fn height(&self, point: Flat<D, L>) -> L {
        self.through.height - self.fall.dot(point - self.through.flat)
    }
}

/// `facing` is 1 for the first face, which looks along the normal, and -1 for the second.
#[inline(always)]
fn project<D: Dim, L: Lanes>(
    face: &Face<D, L>,
    facing: f32,
    (tolerance, overhang): (f32, &[L]),
    frame: &Candidates<D, L>,
    corners: &mut Vec<Corner<D, L>>,
) -> Slope<D, L> {
    corners.clear();
    let first = frame.tangents.resolve(face.corners[0]);
    let mut flat = first;
    for (i, corner) in face.corners.iter().enumerate() {
        let mut next = first;
        if let Some(&corner) = face.corners.get(i + 1) {
            next = frame.tangents.resolve(corner);
        }
        let along = next - flat;
        let inward = if D::AXES == 2 {
            Vector::filled(L::splat(if i == 0 { facing } else { -facing }))
        } else {
            Vector::leading([along[1].times(-facing), along[0].times(facing)])
        };
        let slack = L::splat(tolerance) + overhang.get(i).copied().unwrap_or(L::zero());
        let offset = inward.dot(flat) - slack * inward.abs().sum();
        corners.push(Corner { flat, height: corner.dot(frame.normal), inward, offset });
        flat = next;
    }
    let upright = face.normal.dot(frame.normal).times(facing);
    let fall = frame.tangents.resolve(face.normal) * (L::splat(facing) / upright.greater(L::splat(EDGE_ON)));
    Slope { through: corners[0], fall, usable: upright.above(L::splat(EDGE_ON)) }
}

#[derive(Default)]
pub(super) struct Clipper<D: Dim, L: Lanes> {
    corners: [Vec<Corner<D, L>>; 2],
}

impl<D: Dim, L: Lanes> Clipper<D, L> {
    /// The region's corners are the ends of the second face's edges, cut to the first face, and the first
    /// face's corners that lie within the second.
    #[inline(always)]
    pub fn clip(&mut self, faces: &[Face<D, L>; 2], rules: &Rules<L>, candidates: &mut Candidates<D, L>) {
        let [lower, upper] = &mut self.corners;
        let floor = project(&faces[0], 1.0, (rules.tolerance, &rules.overhang), candidates, lower);
        let ceiling = project(&faces[1], -1.0, (rules.tolerance, &[]), candidates, upper);
        let (zero, one, is_segment) = (L::zero(), L::one(), upper.len() == 2);

        for i in 0..if is_segment { 1 } else { upper.len() } {
            let (start, end) = (&upper[i], upper.get(i + 1).unwrap_or(&upper[0]));
            let (mut enter, mut leave) = (zero, one);
            for wall in lower.iter() {
                let (from, to) = (wall.depth(start.flat), wall.depth(end.flat));
                // With both ends outside, the crossing is beyond one of them, which empties the range.
                let crossing = from / (from - to);
                enter = L::select(from.below(zero), crossing.abs().greater(enter), enter);
                leave = L::select(to.below(zero), L::select(from.below(zero), -one, crossing).lesser(leave), leave);
            }
            let exists = floor.usable & enter.at_most(leave) & L::splat(i as i32 as f32).below(faces[1].count);
            // An edge's end is the next edge's start, unless it was cut.
            let (start_cut, end_cut) = (enter.positive(), leave.below(one));
            let keep_end = if is_segment { !(end_cut & rules.corners_only) } else { end_cut & !rules.corners_only };
            for (share, keep) in [(enter.lesser(one), !(start_cut & rules.corners_only)), (leave, keep_end)] {
                let flat = start.flat + (end.flat - start.flat) * share;
                let height = start.height + (end.height - start.height) * share;
                candidates.add(flat, height, height - floor.height(flat), exists & keep);
            }
        }

        if D::AXES == 3 && is_segment {
            return;
        }
        for (i, corner) in lower.iter().enumerate() {
            let mut inside = ceiling.usable & !rules.corners_only & L::splat(i as i32 as f32).below(faces[0].count);
            for wall in upper.iter() {
                inside = inside & zero.at_most(wall.depth(corner.flat));
            }
            let height = ceiling.height(corner.flat);
            candidates.add(corner.flat, height, height - corner.height, inside);
        }
    }
}
