//! The points that a hull is made from.
//!
//! They stay in the order given. Every choice among them goes by their coordinates, so that order changes no bit.

use crate::shape::check::SMALLEST_SIZE;
use glam::{DVec3, Vec3, Vec3A, Vec4};

/// With fewer points it does not pay to look for those deep inside.
const MANY: usize = 16;

/// Points that are known to enclose an area or a volume.
pub(super) struct Cloud<'a> {
    pub points: &'a mut [DVec3],
    /// Points far apart: a triangle, and in 3D a fourth off its plane.
    pub simplex: [usize; 4],
    /// The size of the largest bump that is taken for rounding.
    pub tolerance: f64,
}

impl<'a> Cloud<'a> {
    /// Nothing if the points are flat.
    #[inline(always)]
    pub fn with<R>(
        axes: usize,
        points: impl ExactSizeIterator<Item = Vec3> + Clone,
        build: impl FnOnce(Cloud) -> Option<R>,
    ) -> Option<R> {
        // Adding 0 turns -0 into 0.
        let widen = |point: Vec3| (point + 0.0).as_dvec3();
        let (mut few, mut outer);
        let points = if points.len() <= MANY {
            few = [DVec3::ZERO; MANY];
            for (place, point) in few.iter_mut().zip(points.clone()) {
                *place = widen(point);
            }
            &mut few[..points.len()]
        } else {
            let [low, high] = inner_box(points.clone());
            let (low, high, all) = (Vec3A::from(low), Vec3A::from(high), (1 << axes) - 1);
            let (mut kept, mut len) = (vec![Vec3::ZERO; points.len()], 0);
            for point in points {
                kept[len] = point;
                len += usize::from((low.cmplt(point.into()) & high.cmpgt(point.into())).bitmask() & all != all);
            }
            outer = kept[..len].iter().copied().map(widen).collect::<Vec<_>>();
            &mut outer[..]
        };
        build(Cloud::new(axes, points)?)
    }

    #[inline(always)]
    fn new(axes: usize, points: &'a mut [DVec3]) -> Option<Self> {
        let dot = |a: DVec3, b: DVec3| if axes == 2 { a.truncate().dot(b.truncate()) } else { a.dot(b) };
        let square = |vector: DVec3| dot(vector, vector);
        let (outermost, magnitude) = furthest(points, square);
        let (first, _) = furthest(points, |point| square(point - points[outermost]));

        // Each corner is the point furthest from the span of those before, so the last distance is about the width.
        let origin = points[first];
        let (second, size) = furthest(points, |point| square(point - origin));
        let (along, size) = (points[second] - origin, size.sqrt());
        let (third, area) = furthest(points, |point| {
            let normal = along.cross(point - origin);
            if axes == 2 { normal.z * normal.z } else { normal.length_squared() }
        });
        let area = area.sqrt();
        // Points have usually been turned about their middle and then moved, and rounded at each operation.
        let rounding = f64::from(f32::EPSILON) * (8.0 * size + 3.0 * magnitude.sqrt());
        let is_wide = |width: f64| width >= f64::from(SMALLEST_SIZE) && width >= 2.0 * rounding;
        let (mut fourth, mut width) = (first, area / size);
        if axes == 3 && is_wide(width) {
            let normal = along.cross(points[third] - origin) / area;
            (fourth, width) = furthest(points, |point| normal.dot(point - origin).abs());
        }
        // Smoothing must not wear away a hull that is barely thicker than its rounding.
        let tolerance = if rounding < width / 32.0 { rounding } else { width / 32.0 };
        is_wide(width).then_some(Self { points, simplex: [first, second, third, fourth], tolerance })
    }
}

/// By X, then Y, then Z.
#[inline(always)]
pub(super) fn precedes(a: DVec3, b: DVec3) -> bool {
    a.x < b.x || (a.x == b.x && (a.y < b.y || (a.y == b.y && a.z < b.z)))
}

/// The index and measure of the point with the greatest measure, which is never negative.
#[inline(always)]
fn furthest(points: &[DVec3], measure: impl Fn(DVec3) -> f64) -> (usize, f64) {
    let (mut best, mut most) = (0, -1.0);
    for (index, &point) in points.iter().enumerate() {
        let value = measure(point);
        if value == most && precedes(point, points[best]) {
            best = index;
        }
        best = std::hint::select_unpredictable(value > most, index, best);
        most = if value > most { value } else { most };
    }
    (best, most)
}

/// The low and high corner of a box inside the hull, which may be empty.
///
/// It lies between the furthest points along the diagonals. From anywhere in it there is then a point in every
/// octant (Golin and Sedgewick, "Analysis of a Simple Yet Efficient Convex Hull Algorithm", 1988).
#[inline(always)]
fn inner_box(points: impl Iterator<Item = Vec3> + Clone) -> [Vec3; 2] {
    const X: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);
    const Y: Vec4 = Vec4::new(1.0, -1.0, 1.0, -1.0);
    let heights = |point: Vec3| X * point.x + Y * point.y + point.z;
    let widen = |(least, most): (Vec4, Vec4), heights: Vec4| (least.min(heights), most.max(heights));
    let (least, most) = points.clone().map(heights).fold((Vec4::MAX, Vec4::MIN), widen);
    let (mut low, mut high) = (Vec3::MIN, Vec3::MAX);
    for point in points.filter(|&point| (heights(point).cmpeq(least) | heights(point).cmpeq(most)).any()) {
        for (extreme, side) in [(least, -1.0), (most, 1.0)] {
            for diagonal in (0..4).filter(|&diagonal| heights(point)[diagonal] == extreme[diagonal]) {
                let is_high = (side * Vec3::new(X[diagonal], Y[diagonal], 1.0)).cmpgt(Vec3::ZERO);
                (low, high) =
                    (Vec3::select(is_high, low, low.max(point)), Vec3::select(is_high, high.min(point), high));
            }
        }
    }
    [low, high]
}
