//! A manifold in the form that the solver takes.
//!
//! Its points share a plane, so the two bodies' motion matters only as a push along the normal and a tilt about
//! each axis in that plane. A point opens by `push + lever · tilt`.

use crate::Dim;
use crate::lanes::{Lanes, record};
use crate::math::{Angular, Flat, Linear, PerPoint, PerTangent, Vector, cross, spin_cross, tangents};
use crate::narrow_phase::Manifold;
use crate::tuning::FAR;

/// Friction acts amid the points that are within this much of touching.
const BEARING_GAP: f32 = 0.005;

pub(crate) const APART: f32 = -1.0;

record! {
    /// What the solver changes.
    struct PatchState {
        /// [`FAR`] for the points that do not exist.
        gaps: PerPoint<D, L>,
        /// For one substep of the usual length, as are the others.
        impulses: PerPoint<D, L>,
        slide_impulse: Flat<D, L>,
        twist_impulse: Vector<L, D::Twists>,
        /// The sum of the last step's impulses, or [`APART`] if the shapes did not touch.
        pressure: L,
    }
}

impl<D: Dim, L: Lanes> PatchState<D, L> {
    #[inline(always)]
    pub fn scale_impulses(&mut self, factor: f32) {
        if factor != 1.0 {
            let factor = L::splat(factor);
            (self.impulses, self.slide_impulse) = (self.impulses * factor, self.slide_impulse * factor);
            self.twist_impulse = self.twist_impulse * factor;
        }
    }
}

record! {
    /// In the world's orientation. It stays as it is until its pair's budget is spent.
    struct Patch {
        state: PatchState<D, L>,
        normal: Linear<D, L>,
        /// From each centre of mass to the patch's centre.
        arms: [Linear<D, L>; 2],
        levers: PerPoint<D, Flat<D, L>>,
        friction: L,
        /// 1 if it has a [`Surface`], else 0.
        surfaced: L,
        /// The mean distance of the points from the centre, for friction against twisting.
        radius: Vector<L, D::Twists>,
    }
}

record! {
    /// What few patches have. All zero for the others.
    struct Surface {
        rolling_impulse: Angular<D, L>,
        /// The most torque against rolling, for each unit of pressure.
        rolling_arm: L,
        restitution: L,
        /// Of the second shape's surface against the first's, while the shapes stand still.
        velocity: Linear<D, L>,
    }
}

impl<D: Dim> Patch<D> {
    /// What a new contact carries on from.
    pub fn fresh() -> Self {
        Self { state: PatchState { pressure: APART, ..PatchState::default() }, ..Self::default() }
    }

    pub fn is_touching(&self) -> bool {
        self.state.pressure >= 0.0
    }

    /// Each point's offset from the centre, and its gap.
    pub fn points(&self) -> impl Iterator<Item = (Linear<D>, f32)> {
        let axes = tangents::<D, f32>(self.normal);
        (0..D::POINTS).take_while(|&i| self.state.gaps[i] < FAR).map(move |i| {
            (-spin_cross::<D, f32>(spin_of_tilt::<D, f32>(&axes, self.levers[i]), self.normal), self.state.gaps[i])
        })
    }
}

/// One cache line in 2D, and two in 3D.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[repr(align(64))]
pub(crate) struct Stored<D: Dim>(pub Patch<D>);

/// A patch tilts about its tangents in 3D, and about Z in 2D.
#[inline(always)]
pub(crate) fn tilt_of_spin<D: Dim, L: Lanes>(
    tangents: &PerTangent<D, Linear<D, L>>,
    spin: Angular<D, L>,
) -> Flat<D, L> {
    if D::AXES == 2 { Vector::filled(spin[0]) } else { tangents.resolve(spin.resized()) }
}

#[inline(always)]
pub(crate) fn spin_of_tilt<D: Dim, L: Lanes>(
    tangents: &PerTangent<D, Linear<D, L>>,
    tilt: Flat<D, L>,
) -> Angular<D, L> {
    if D::AXES == 2 { Vector::filled(tilt[0]) } else { tangents.combine(tilt).resized() }
}

impl<D: Dim, L: Lanes> Patch<D, L> {
    /// Takes over the impulses of `old`.
    #[inline(always)]
    pub fn new(manifold: &Manifold<D, L>, old: &Self, unit: f32) -> Self {
        let Manifold { normal, points, gaps, between, friction } = *manifold;
        let (nearest, mut weights, mut exists) = (gaps.least().greater(L::zero()), gaps, gaps);
        for i in 0..D::POINTS {
            weights[i] = (L::one() - (gaps[i] - nearest).times(1.0 / (BEARING_GAP * unit))).within(L::zero(), L::one());
            exists[i] = L::one().zero_unless(gaps[i].below(L::splat(FAR)));
        }
        weights = weights * (L::one() / weights.sum());
        let center = points.combine(weights);
        // Each arm ends on its own body's surface, where the two will meet.
        let arms = [center + between - normal * gaps.dot(weights), center];

        let (axes, mut levers, mut radius) = (tangents::<D, L>(normal), old.levers, L::zero());
        for i in 0..D::POINTS {
            levers[i] = tilt_of_spin::<D, L>(&axes, cross::<D, L>(points[i] - center, normal)) * exists[i];
            radius = radius + levers[i].length() * weights[i];
        }

        // Each old point hands its impulse to the nearest new one.
        let (old_axes, kept) = (tangents::<D, L>(old.normal), normal.dot(old.normal).within(L::zero(), L::one()));
        let (shift, mut impulses) = (cross::<D, L>(center - old.arms[1], normal), PerPoint::<D, L>::zero());
        for from in 0..D::POINTS {
            let lever = tilt_of_spin::<D, L>(&axes, spin_of_tilt::<D, L>(&old_axes, old.levers[from]) - shift);
            let mut distances = gaps;
            for to in 0..D::POINTS {
                distances[to] = L::select(exists[to].positive(), (levers[to] - lever).length_squared(), L::splat(FAR));
            }
            let (least, mut impulse) = (distances.least(), old.state.impulses[from] * kept);
            for to in 0..D::POINTS {
                let heir = distances[to].at_most(least);
                impulses[to] = impulses[to] + impulse.zero_unless(heir);
                impulse = impulse.zero_unless(!heir);
            }
        }
        let slide_impulse = axes.resolve(old_axes.combine(old.state.slide_impulse)) * kept;
        let state = PatchState { gaps, impulses, slide_impulse, ..old.state };
        Self { state, normal, arms, levers, friction, surfaced: old.surfaced, radius: Vector::filled(radius) }
    }
}
