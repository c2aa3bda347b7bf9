//! Makes a row of patches when the step begins, and writes it back to them at the end.

use super::{ContactRow, Opening, Point, SurfaceRow, for_each_point};
use crate::Dim;
use crate::contacts::{APART, Patch, PatchState, Surface, spin_of_tilt, tilt_of_spin};
use crate::lanes::{Lanes, Mask, gather, lanes_where, scatter};
use crate::math::{Angular, PerPoint, Symmetric, Vector, cross, tangents};
use crate::solver::Solver;
use crate::solver::bodies::Bodies;
use crate::solver::rows::Ties;
use crate::solver::softness::Tempo;
use crate::tuning::{FAR, PARTING_GAP, TOUCH_GAP};

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    /// Reads the patches, and applies the impulses that they ended the last step with.
    #[inline(always)]
    pub fn prepare(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, ties: &Ties, spare: u32) {
        let Patch { mut state, normal, arms, levers, friction, surfaced, radius } =
            gather::<L, _>(|lane| &solver.patches[ties.ids[lane] as usize].0);
        self.earlier_pressure = state.pressure;
        state.scale_impulses(tempo.shortening);
        self.ends.set(bodies, ties, spare);
        (self.normal, self.tangents) = (normal, tangents::<D, L>(normal));
        (self.opened, self.pressure, self.surfaced) = (Opening::zero(), L::zero(), surfaced.positive().any());
        self.point_count = 1;
        for i in 1..D::POINTS {
            self.point_count += usize::from(state.gaps[i].below(L::splat(FAR)).any());
        }
        let [a, b] = &self.ends.response;
        let yielding = a.inverse_mass.lesser(b.inverse_mass).positive();
        self.softness.rate = L::select(yielding, L::splat(tempo.contact.rate), L::splat(tempo.ground.rate));
        self.softness.scale = L::select(yielding, L::splat(tempo.contact.scale), L::splat(tempo.ground.scale));

        let mut velocities = self.ends.load(bodies.velocity);
        // How the patch responds to a push, and through `tilt_response` to a tilt.
        let inverse_mass = a.inverse_mass + b.inverse_mass;
        let mut push_response = Opening::<D, L> { push: inverse_mass, tilt: Vector::zero() };
        let mut slide_response = Symmetric::diagonal(inverse_mass);
        if self.ends.locked {
            let masses = self.ends.inverse_masses();
            let (locked, response) = (masses.least().below(inverse_mass), Symmetric::zero().plus_diagonal(masses));
            push_response.push = L::select(locked, normal.dot(response.times(normal)), inverse_mass);
            slide_response = Symmetric::select(locked, response.seen_along(&self.tangents), slide_response);
        }
        for side in 0..2 {
            let inertia = &self.ends.response[side].inverse_inertia;
            self.moments[side] = cross::<D, L>(arms[side], normal);
            let spin = inertia.times(self.moments[side]);
            push_response.push = push_response.push + spin.dot(self.moments[side]);
            push_response.tilt += tilt_of_spin::<D, L>(&self.tangents, spin);
            let mut arm = arms[side];
            if D::AXES == 3 && (!yielding).any() {
                // A turntable's speed at the start of the step points along the tangent, which would fling its
                // riders outward. Its speed at the middle points along the chord.
                let turning = normal * normal.dot(velocities[side].angular.resized()).times(0.5 * tempo.step);
                arm = Vector::select(self.ends.response[side].inverse_mass.positive(), arm, arm + turning.cross(arm));
            }
            for i in 0..D::TANGENTS {
                self.friction.moments[side][i] = cross::<D, L>(arm, self.tangents[i]);
            }
            slide_response = slide_response.plus(inertia.seen_along(&self.friction.moments[side]));
        }
        let (inertia, mut tilt_axes) = (a.inverse_inertia.plus(b.inverse_inertia), Vector::filled(Vector::unit(0)));
        if D::AXES == 3 {
            for i in 0..D::TANGENTS {
                tilt_axes[i] = self.tangents[i].resized();
            }
            let axis = normal.resized();
            self.friction.twist_mass[0] = axis.dot(inertia.times(axis)).inverse_or_zero();
        }
        let tilt_response: Symmetric<L, D::Tangents> = inertia.seen_along(&tilt_axes);

        let mut total = Opening::zero();
        for_each_point!(self, i, {
            let (lever, gap, impulse) = (levers[i], state.gaps[i], state.impulses[i]);
            let response =
                Opening { push: push_response.at(lever), tilt: push_response.tilt + tilt_response.times(lever) };
            self.points[i] = Point { lever, gap, mass: response.at(lever).inverse_or_zero(), impulse, response };
            total.add_impulse(lever, impulse);
        });
        (self.friction.coefficient, self.friction.radius) = (friction, radius);
        self.friction.slide_mass = slide_response.inverse_or_zero();
        (self.friction.slide_impulse, self.friction.twist_impulse) = (state.slide_impulse, state.twist_impulse);
        if self.surfaced {
            let (none, has) = (Surface::default(), surfaced.positive().bits());
            let surface = gather::<L, _>(|lane| {
                if lane < ties.len && has >> lane & 1 == 1 { &solver.surfaces[ties.ids[lane] as usize] } else { &none }
            });
            self.surface = SurfaceRow {
                exists: surfaced,
                restitution: surface.restitution,
                pressures: Vector::zero(),
                rubbing: Vector::zero(),
                velocity: self.tangents.resolve(surface.velocity),
                rolling_arm: surface.rolling_arm,
                rolling_mass: tilt_response.inverse_or_zero(),
                rolling_impulse: tilt_of_spin::<D, L>(&self.tangents, surface.rolling_impulse)
                    * L::splat(tempo.shortening),
            };
            total.tilt += self.surface.rolling_impulse;
        }

        self.press(&mut velocities, total);
        self.rub(&mut velocities, state.slide_impulse, state.twist_impulse);
        self.ends.store(bodies, &velocities);
    }

    /// Writes the gaps and impulses back, and notes the patches that began or ceased to touch.
    #[inline(always)]
    pub fn finish(&self, solver: &Solver<D>, tempo: &Tempo, ties: &Ties, touches: &mut Vec<(u32, bool)>) {
        let (mut gaps, mut impulses) = (PerPoint::<D, L>::filled(L::splat(FAR)), PerPoint::<D, L>::zero());
        for_each_point!(self, i, {
            let Point { lever, gap, impulse, .. } = self.points[i];
            // Snapped, since joints that contradict each other can overflow, and no NaN may outlast the step.
            gaps[i] = L::select(gap.below(L::splat(FAR)), (gap + self.opened.at(lever)).snapped(), gap);
            impulses[i] = impulse.snapped();
        });
        let touched = L::zero().at_most(self.earlier_pressure);
        let near = gaps.least().below(L::select(
            touched,
            L::splat(PARTING_GAP * tempo.unit),
            L::splat(TOUCH_GAP * tempo.unit),
        ));
        let touching = near | self.pressure.positive();
        let (slide_impulse, twist_impulse) =
            (self.friction.slide_impulse.snapped(), self.friction.twist_impulse.snapped());
        let pressure = L::select(touching, self.pressure.greater(L::zero()).snapped(), L::splat(APART));
        let mut state = PatchState { gaps, impulses, slide_impulse, twist_impulse, pressure };
        state.scale_impulses(1.0 / tempo.shortening);
        solver.patches.scatter_field::<L, _>(
            ties.len,
            |lane| ties.ids[lane] as usize,
            |patch| &mut patch.0.state,
            &state,
        );
        if self.surfaced {
            let impulse =
                spin_of_tilt::<D, L>(&self.tangents, self.surface.rolling_impulse) * L::splat(1.0 / tempo.shortening);
            let impulses = scatter::<L, Angular<D>>(&impulse.snapped());
            for lane in lanes_where(self.surface.exists.positive(), ties.len) {
                solver.surfaces.claim(ties.ids[lane] as usize).rolling_impulse = impulses[lane];
            }
        }
        for lane in lanes_where((touching & !touched) | (touched & !touching), ties.len) {
            touches.push((ties.ids[lane], touching.bits() >> lane & 1 == 1));
        }
    }
}
