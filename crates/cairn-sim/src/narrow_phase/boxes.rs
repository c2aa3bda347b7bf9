//! Two boxes in 3D: the best of their six face normals and nine edge crossings.

use super::Axis;
use super::clip::FACE_PREFERENCE;
use super::convex::Convex;
use crate::Dim;
use crate::lanes::{Lanes, unroll};
use crate::math::{Basis, Linear, Vector};
use crate::tuning::FAR;

struct Search<D: Dim, L: Lanes> {
    /// In the first box's frame, of either sign.
    normal: Linear<D, L>,
    score: L,
    separation: L,
}

impl<D: Dim, L: Lanes> Search<D, L> {
    #[inline(always)]
    fn offer(&mut self, normal: Linear<D, L>, separation: L, handicap: f32) {
        let score = separation - L::splat(handicap);
        self.normal = Vector::select(score.above(self.score), normal, self.normal);
        (self.score, self.separation) = (score.greater(self.score), separation.greater(self.separation));
    }
}

#[inline(always)]
pub(super) fn separate<D: Dim, L: Lanes>(a: &Convex<D, L>, b: &Convex<D, L>, unit: f32) -> Axis<D, L> {
    let (half_a, half_b, apart) = (a.half_extents, b.half_extents, a.basis.resolve(b.center - a.center));
    let (mut axes, mut spans): (Basis<D, L>, Basis<D, L>) = (b.basis, b.basis);
    for j in 0..3 {
        axes[j] = a.basis.resolve(b.basis[j]);
        spans[j] = axes[j].abs();
    }
    let mut search = Search::<D, L> { normal: Vector::unit(0), score: L::splat(-FAR), separation: L::splat(-FAR) };
    let along_a = apart.abs() - half_a - spans.combine(half_b);
    let along_b = axes.resolve(apart).abs() - half_b - spans.resolve(half_a);
    for i in 0..3 {
        search.offer(Vector::unit(i), along_a[i], 0.0);
    }
    for j in 0..3 {
        search.offer(axes[j], along_b[j], FACE_PREFERENCE * unit);
    }
    for j in 0..3 {
        let (edge, span) = (axes[j], spans[j]);
        let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
        unroll!(for i in [0, 1, 2] {
            let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
            let mut normal = Linear::<D, L>::zero();
            (normal[i1], normal[i2]) = (-edge[i2], edge[i1]);
            let reach = (half_a[i1] * span[i2] + half_a[i2] * span[i1])
                + (half_b[j1] * spans[j2][i] + half_b[j2] * spans[j1][i]);
            let sine = (edge[i1] * edge[i1] + edge[i2] * edge[i2]).sqrt();
            let scale = L::one() / sine;
            let separation = ((apart[i2] * edge[i1] - apart[i1] * edge[i2]).abs() - reach) * scale;
            // Parallel edges give no direction, and a face does as well for them.
            let separation = L::select(sine.above(L::splat(0.01)), separation, L::splat(-FAR));
            search.offer(normal * scale, separation, 2.0 * FACE_PREFERENCE * unit);
        });
    }
    let normal = a.basis.combine(search.normal * search.normal.dot(apart).sign());
    Axis { normal, separation: search.separation, witnesses: [a.center, b.center], witnessed: L::mask(false) }
}
