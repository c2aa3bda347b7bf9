//! Solves patches.
//!
//! The two bodies' motion is projected once onto (push, tilt). All points are solved in that small space,
//! and one impulse is applied for them together. Friction acts at the patch's centre.

mod bounce;

use super::Solver;
use super::bodies::Bodies;
use super::rows::{Ends, Ties, Twists};
use super::softness::{Softness, Tempo};
use crate::Dim;
use crate::contacts::{APART, Patch, PatchState, Surface, spin_of_tilt, tilt_of_spin};
use crate::lanes::{Lanes, Mask, gather, lanes_where, scatter};
use crate::math::{Angular, Flat, Linear, PerPoint, PerTangent, Symmetric, Twist, Vector, cross, tangents};
use crate::tuning::{FAR, PARTING_GAP, TOUCH_GAP};

const MAX_FURTHER_SWEEPS: usize = 4;

/// A speed, displacement or impulse in a patch's own space.
#[derive(Clone, Copy, Default)]
struct Opening<D: Dim, L: Lanes> {
    push: L,
    tilt: Flat<D, L>,
}

impl<D: Dim, L: Lanes> Opening<D, L> {
    #[inline(always)]
    fn zero() -> Self {
        Self { push: L::zero(), tilt: Vector::zero() }
    }

    #[inline(always)]
    fn at(&self, lever: Flat<D, L>) -> L {
        self.push + lever.dot(self.tilt)
    }

    #[inline(always)]
    fn add(&mut self, other: &Self, factor: L) {
        (self.push, self.tilt) = (self.push + other.push * factor, self.tilt + other.tilt * factor);
    }

    #[inline(always)]
    fn add_impulse(&mut self, lever: Flat<D, L>, impulse: L) {
        (self.push, self.tilt) = (self.push + impulse, self.tilt + lever * impulse);
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Point<D: Dim, L: Lanes> {
    lever: Flat<D, L>,
    /// When the step began.
    gap: L,
    mass: L,
    impulse: L,
    /// The speed that a unit impulse here gives the patch.
    response: Opening<D, L>,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Friction<D: Dim, L: Lanes> {
    /// Each arm crossed with each tangent.
    moments: [PerTangent<D, Angular<D, L>>; 2],
    coefficient: L,
    slide_mass: Symmetric<L, D::Tangents>,
    slide_impulse: Flat<D, L>,
    radius: Vector<L, D::Twists>,
    twist_mass: Vector<L, D::Twists>,
    twist_impulse: Vector<L, D::Twists>,
}

#[derive(Clone, Copy, Default)]
struct SurfaceRow<D: Dim, L: Lanes> {
    /// 1 in the lanes that have one.
    exists: L,
    restitution: L,
    /// Each point's sum of all substeps' impulses.
    pressures: PerPoint<D, L>,
    rubbing: Flat<D, L>,
    velocity: Flat<D, L>,
    rolling_arm: L,
    rolling_mass: Symmetric<L, D::Tangents>,
    rolling_impulse: Flat<D, L>,
}

/// Ordered by how many passes read each field.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct ContactRow<D: Dim, L: Lanes> {
    /// The most points of any lane. A point that does not exist gets no impulse, so skipping it changes nothing.
    point_count: usize,
    /// Whether any lane has a surface.
    surfaced: bool,
    ends: Ends<D, L>,
    normal: Linear<D, L>,
    tangents: PerTangent<D, Linear<D, L>>,
    /// Each arm crossed with the normal.
    moments: [Angular<D, L>; 2],
    /// Since the step began.
    opened: Opening<D, L>,
    softness: Softness<L>,
    points: PerPoint<D, Point<D, L>>,
    friction: Friction<D, L>,
    /// The sum of all substeps' impulses.
    pressure: L,
    /// That of the last step, or [`APART`].
    earlier_pressure: L,
    surface: SurfaceRow<D, L>,
    rebound: bounce::Rebound<D, L>,
}

/// What one part of a pass leaves for the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Carry<D: Dim, L: Lanes> {
    linear: [Linear<D, L>; 2],
    angular: [Angular<D, L>; 2],
    opening: Opening<D, L>,
    /// The points' impulses before the sweep.
    held: PerPoint<D, L>,
    slide: Flat<D, L>,
    twist: Vector<L, D::Twists>,
}

impl<D: Dim, L: Lanes> Carry<D, L> {
    #[inline(always)]
    fn set(&mut self, [a, b]: &Twists<D, L>) {
        (self.linear, self.angular) = ([a.linear, b.linear], [a.angular, b.angular]);
    }

    #[inline(always)]
    fn velocities(&self) -> Twists<D, L> {
        [Twist::new(self.linear[0], self.angular[0]), Twist::new(self.linear[1], self.angular[1])]
    }
}

/// Runs `$body` for each point that some lane has, unrolled.
macro_rules! for_each_point {
    ($row:expr, $i:ident, $body:block) => {
        for_each_point!(@at $row, $i, $body, 0 1 2 3)
    };
    (@at $row:expr, $i:ident, $body:block, $($at:literal)*) => {$(
        if const { $at < D::POINTS } && ($at == 0 || $at < $row.point_count) {
            let $i: usize = $at;
            $body
        }
    )*};
}
use for_each_point;

impl<D: Dim, L: Lanes> ContactRow<D, L> {
    #[inline(always)]
    fn project(&self, [a, b]: &Twists<D, L>) -> Opening<D, L> {
        let turning = b.angular.dot(self.moments[1]) - a.angular.dot(self.moments[0]);
        let tilt = tilt_of_spin::<D, L>(&self.tangents, b.angular - a.angular);
        Opening { push: (b.linear - a.linear).dot(self.normal) + turning, tilt }
    }

    #[inline(always)]
    fn press(&self, velocities: &mut Twists<D, L>, Opening { push, tilt }: Opening<D, L>) {
        let torque = spin_of_tilt::<D, L>(&self.tangents, tilt);
        self.ends.apply(
            velocities,
            self.normal * push,
            [self.moments[0] * push + torque, self.moments[1] * push + torque],
        );
    }

    #[inline(always)]
    fn rub(&self, velocities: &mut Twists<D, L>, slide: Flat<D, L>, twist: Vector<L, D::Twists>) {
        let mut angular = [self.friction.moments[0].combine(slide), self.friction.moments[1].combine(slide)];
        if D::AXES == 3 {
            let torque = self.normal.resized() * twist[0];
            angular = [angular[0] + torque, angular[1] + torque];
        }
        self.ends.apply(velocities, self.tangents.combine(slide), angular);
    }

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

    /// The pass before the bodies move if `PUSH`, else the one after. The rows share no body.
    ///
    /// A row's work is one long chain of dependent operations. Taking several rows through each part
    /// in turn lets the processor overlap their chains.
    #[inline(always)]
    pub fn solve<const PUSH: bool>(rows: &mut [Self], carries: &mut [Carry<D, L>], bodies: &Bodies<D>, tempo: &Tempo) {
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            if !PUSH {
                row.opened = row.project(&row.ends.load(bodies.moved));
            }
            let velocities = row.ends.load(bodies.velocity);
            carry.set(&velocities);
            carry.opening = row.project(&velocities);
        }
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            let (mut speed, mut total) = (carry.opening, Opening::zero());
            for_each_point!(row, i, { carry.held[i] = row.points[i].impulse });
            let unsettled = row.sweep::<PUSH>(tempo, None, &mut speed, &mut total);
            carry.opening = total;
            if unsettled.any() {
                row.settle::<PUSH>(tempo, unsettled, carry);
            }
        }
        for (row, carry) in rows.iter_mut().zip(&mut *carries) {
            let mut velocities = carry.velocities();
            row.press(&mut velocities, carry.opening);
            if PUSH {
                row.ends.store(bodies, &velocities);
            } else {
                if row.surfaced {
                    for_each_point!(row, i, {
                        row.surface.pressures[i] = row.surface.pressures[i] + row.points[i].impulse
                    });
                    row.resist_rolling(&mut velocities);
                }
                carry.set(&velocities);
                (carry.slide, carry.twist) = row.solve_friction(&velocities);
            }
        }
        if !PUSH {
            for (row, carry) in rows.iter().zip(&*carries) {
                let mut velocities = carry.velocities();
                row.rub(&mut velocities, carry.slide, carry.twist);
                row.ends.store(bodies, &velocities);
            }
        }
    }

    /// Solves the `unsettled` lanes afresh. That is rare, and kept out of line so that it takes no registers from the
    /// first sweep.
    #[cold]
    fn settle<const PUSH: bool>(&mut self, tempo: &Tempo, mut unsettled: L::Mask, carry: &mut Carry<D, L>) {
        L::enter(
            #[inline(always)]
            || {
                let (lanes, mut speed, mut total) = (unsettled, self.project(&carry.velocities()), Opening::zero());
                for_each_point!(self, i, {
                    self.points[i].impulse = L::select(lanes, carry.held[i], self.points[i].impulse);
                });
                self.press_evenly::<PUSH>(tempo, lanes, &mut speed, &mut total);
                for _ in 0..MAX_FURTHER_SWEEPS {
                    unsettled = self.sweep::<PUSH>(tempo, Some(unsettled), &mut speed, &mut total);
                    if !unsettled.any() {
                        break;
                    }
                }
                carry.opening.push = L::select(lanes, total.push, carry.opening.push);
                carry.opening.tilt = Vector::select(lanes, total.tilt, carry.opening.tilt);
            },
        );
    }

    /// The impulse that a point would hold if it were solved alone.
    #[inline(always)]
    fn solved<const PUSH: bool>(&self, tempo: &Tempo, i: usize, speed: &Opening<D, L>) -> L {
        let point = &self.points[i];
        let gap = point.gap + self.opened.at(point.lever);
        self.softness.one_sided::<PUSH>(tempo, point.impulse, point.mass, gap, speed.at(point.lever))
    }

    /// Moves all points together toward what each would hold alone, as far as is best for them all. That favours no
    /// point, so a flat landing stays flat.
    #[inline(always)]
    fn press_evenly<const PUSH: bool>(
        &mut self,
        tempo: &Tempo,
        lanes: L::Mask,
        speed: &mut Opening<D, L>,
        total: &mut Opening<D, L>,
    ) {
        let (mut changes, mut impulse, mut response) =
            (PerPoint::<D, L>::zero(), Opening::<D, L>::zero(), Opening::<D, L>::zero());
        // Twice the work of the changes, if each point were alone.
        let (mut alone, mut deepest) = (L::zero(), L::splat(FAR));
        for_each_point!(self, i, {
            let point = &self.points[i];
            changes[i] = (self.solved::<PUSH>(tempo, i, speed) - point.impulse).zero_unless(lanes);
            impulse.add_impulse(point.lever, changes[i]);
            response.add(&point.response, changes[i]);
            alone = alone + changes[i] * changes[i] * point.mass.inverse_or_zero();
            deepest = deepest.lesser(point.gap + self.opened.at(point.lever));
        });
        let together = impulse.push * response.push + impulse.tilt.dot(response.tilt);
        let scale = if PUSH { L::select(deepest.positive(), L::one(), self.softness.scale) } else { L::one() };
        let share = (alone * (alone + (together - alone) * scale).inverse_or_zero()).lesser(L::one());
        for_each_point!(self, i, { self.points[i].impulse = self.points[i].impulse + changes[i] * share });
        speed.add(&response, share);
        total.add(&impulse, share);
    }

    /// Solves each point in turn, in all lanes or `only` some. Says where the later points have undone much of
    /// the first one's work. That is so in a flat landing, which one sweep would turn into a spin.
    #[inline(always)]
    fn sweep<const PUSH: bool>(
        &mut self,
        tempo: &Tempo,
        only: Option<L::Mask>,
        speed: &mut Opening<D, L>,
        total: &mut Opening<D, L>,
    ) -> L::Mask {
        let (mut upset, first_held) = (L::zero(), self.points[0].impulse);
        for_each_point!(self, i, {
            let (mut impulse, point) = (self.solved::<PUSH>(tempo, i, speed), &mut self.points[i]);
            if let Some(only) = only {
                impulse = L::select(only, impulse, point.impulse);
            }
            let change = impulse - std::mem::replace(&mut point.impulse, impulse);
            speed.add(&point.response, change);
            total.add_impulse(point.lever, change);
            if i > 0 {
                upset = upset + change.abs();
            }
        });
        let first = &self.points[0];
        let threshold = first.mass.times(if only.is_some() { tempo.settled_speed } else { tempo.upset_speed });
        upset.above(threshold) & first.impulse.greater(first_held).positive()
    }

    /// What all points hold in this substep.
    #[inline(always)]
    fn load(&self) -> L {
        let mut load = L::zero();
        for_each_point!(self, i, { load = load + self.points[i].impulse });
        load
    }

    #[inline(always)]
    fn resist_rolling(&mut self, velocities: &mut Twists<D, L>) {
        let (rolling, limit) = (self.project(velocities).tilt, self.surface.rolling_arm * self.load());
        let impulse = (self.surface.rolling_impulse - self.surface.rolling_mass.times(rolling)).capped(limit);
        let torque = spin_of_tilt::<D, L>(
            &self.tangents,
            impulse - std::mem::replace(&mut self.surface.rolling_impulse, impulse),
        );
        self.ends.turn(velocities, [torque; 2]);
    }

    #[inline(always)]
    fn sliding(&self, [a, b]: &Twists<D, L>) -> Flat<D, L> {
        let turning = self.friction.moments[1].resolve(b.angular) - self.friction.moments[0].resolve(a.angular);
        let sliding = self.tangents.resolve(b.linear - a.linear) + turning;
        if self.surfaced { sliding + self.surface.velocity } else { sliding }
    }

    #[inline(always)]
    fn solve_friction(&mut self, velocities @ [a, b]: &Twists<D, L>) -> (Flat<D, L>, Vector<L, D::Twists>) {
        let (pressure, sliding) = (self.load(), self.sliding(velocities));
        self.pressure = self.pressure + pressure;
        let friction = &mut self.friction;
        let limit = friction.coefficient * pressure;
        let slide = (friction.slide_impulse - friction.slide_mass.times(sliding)).capped(limit);
        let mut twist = friction.twist_impulse;
        if D::AXES == 3 {
            let twisting = (b.angular - a.angular).dot(self.normal.resized());
            twist = (twist - friction.twist_mass * twisting).capped(limit * friction.radius[0]);
        }
        if self.surfaced {
            self.surface.rubbing += slide;
        }
        let slide_change = slide - std::mem::replace(&mut friction.slide_impulse, slide);
        let twist_change = twist - std::mem::replace(&mut friction.twist_impulse, twist);
        (slide_change, twist_change)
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
