//! The lift and drag of one step.
//!
//! They are held through the step as a force and a torque, which would pump energy into anything that bobs. So they
//! are those of the pose that the body is heading for, under the waves of that moment, and both drags are implicit.
//! That damps bobbing, as the waves that a real body makes do.

use super::flotation::Afloat;
use super::primitives::Wet;
use super::solids::Waterline;
use super::surface::splat;
use super::{Floater, Waters};
use crate::body::{BodyState, in_world};
use crate::exec::Shared;
use crate::lanes::{Lanes, MAX_WIDTH, gather, lanes_of, lanes_where};
use crate::math::{Angular, Basis, Four, Linear, Rotation, Symmetric, Twist, Vector, cross};
use crate::storage::Store;
use crate::{Dim, Settings};

/// The most that lift may accelerate a body per length of draft, times the step and the time ahead. It is stable up to 1.3.
const STIFFEST: f32 = 0.7;
/// The share of critical damping that bobbing gets, besides that from looking one step ahead.
const DAMPING: f32 = 0.08;
/// Lift up to this many times a body's weight needs no look at what the body carries.
const USUAL_LIFT: f32 = 1.5;

/// What the stages read of the world.
pub(super) struct Setting<'a, D: Dim> {
    pub settings: &'a Settings<D>,
    pub waters: &'a Waters<D>,
    pub store: &'a Store<D>,
    /// The mass that rests on a body, or whose weight the forces on it equal.
    pub load_of: &'a dyn Fn(u32) -> f32,
}

impl<D: Dim> Setting<'_, D> {
    /// All waters have the same.
    #[inline(always)]
    fn up<L: Lanes>(&self) -> Linear<D, L> {
        splat::<D, L>(self.waters.all[0].surface.up.as_vec3())
    }
}

/// A body in each lane, and what the stages have found. They are the methods, in order.
///
/// Each is a long chain of sums that wait for one another. The processor overlaps those of neighbouring batches only
/// if they are short, so a stage is run for many batches before the next.
#[derive(Default)]
pub(super) struct Batch<D: Dim, L: Lanes> {
    velocity: Twist<D, L>,
    rotation: Rotation<D, L>,
    floater: Floater<D, L>,
    inverse_mass: L,
    /// In the world's frame, as are all the vectors.
    inverse_inertia: Symmetric<L, D::Spins>,
    reach: L,
    gravity: Linear<D, L>,
    /// The size of that.
    pull: L,
    /// How far it looks beyond the end of the step, in seconds.
    further: L,
    phases: Vector<L, Four>,

    /// The next three are those of the pose ahead.
    basis: Basis<D, L>,
    normal: Linear<D, L>,
    depth: L,

    /// Zero for a dry body.
    fraction: L,
    /// From the centre of mass to that of the wet part.
    arm: Linear<D, L>,
    mass: L,
    /// A multiple of the weight.
    lift: L,
    /// The body's mass with what rests on it, over that without.
    burden: L,

    /// Of the wet part's centre, as the step would leave it without drag.
    speed: L,
    direction: Linear<D, L>,
}

impl<D: Dim, L: Lanes> Batch<D, L> {
    #[inline(always)]
    pub fn look_ahead(&mut self, &Setting { settings, waters, store, .. }: &Setting<D>, afloat: &[Afloat]) {
        let afloat = lanes_of::<L, _>(|lane| afloat[lane.min(afloat.len() - 1)]);
        let bodies = lanes_of::<L, _>(|lane| &store.bodies[afloat[lane].body as usize]);
        let (mut phases, mut depths) = ([Vector::<f32, Four>::zero(); MAX_WIDTH], [0.0; MAX_WIDTH]);
        for lane in 0..L::WIDTH {
            let (surface, center) =
                (&waters.all[afloat[lane].water as usize].surface, &bodies[lane].state.pose.position);
            (phases[lane], depths[lane]) = surface.locate(center.point(), waters.time);
        }
        let BodyState { velocity, pose, .. } = gather::<L, _>(|lane| &bodies[lane].state);
        let dynamics = gather::<L, _>(|lane| &bodies[lane].dynamics);
        let floater = gather::<L, _>(|lane| &waters.floaters[afloat[lane].body as usize]);

        // A body bobs at about √(g / draft) radians a second. One that is fast looks no more than a little further.
        let gravity = splat::<D, L>(D::lift_vector(settings.gravity)) * dynamics.gravity_scale;
        let (pull, pace) = (gravity.length(), velocity.linear.length() + velocity.angular.length() * dynamics.reach);
        let further = floater.draft / ((floater.draft * pull).sqrt().times(0.5 / DAMPING) + pace + L::splat(1e-12));
        (self.further, self.gravity, self.pull) = (further.lesser(L::splat(0.25)), gravity, pull);
        (self.velocity, self.rotation, self.floater) = (velocity, pose.rotation, floater);
        (self.inverse_mass, self.reach) = (dynamics.response.inverse_mass, dynamics.reach);
        self.inverse_inertia = in_world(&dynamics.response.inverse_inertia, &pose.rotation);
        (self.phases, self.depth) = (gather::<L, _>(|lane| &phases[lane]), L::load(&depths));
    }

    /// The bodies are in the order of their waters.
    #[inline(always)]
    pub fn find_surface(&mut self, setting: &Setting<D>, afloat: &[Afloat]) {
        let (ahead, up) = (self.further + L::splat(setting.settings.fixed_timestep), setting.up::<L>());
        let (travel, mut height, mut normal) = (self.velocity.linear * ahead, L::zero(), up);
        let mut first = 0;
        for run in afloat.chunk_by(|a, b| a.water == b.water) {
            let surface = &setting.waters.all[run[0].water as usize].surface;
            let found = surface.shape::<D, L>(surface.carry::<D, L>(self.phases, travel, self.further));
            let later = L::splat(first as f32).at_most(L::from_fn(|lane| lane as f32));
            (height, normal) = (L::select(later, found.0, height), Vector::select(later, found.1, normal));
            first += run.len();
        }
        (self.normal, self.depth) = (normal, (self.depth - travel.dot(up) + height) * normal.dot(up));
        self.basis = Rotation::by(self.velocity.angular * ahead).after(&self.rotation).normalized().basis();
    }

    #[inline(always)]
    pub fn is_near(&self) -> L::Mask {
        self.depth.above(-self.reach)
    }

    #[inline(always)]
    pub fn waterline(&self) -> Waterline<D, L> {
        Waterline { normal: self.basis.resolve(self.normal), depth: self.depth }
    }

    #[inline(always)]
    pub fn lift(&mut self, setting: &Setting<D>, afloat: &[Afloat], Wet { volume, moment }: Wet<D, L>) {
        let (step, zero, one) = (setting.settings.fixed_timestep, L::zero(), L::one());
        let fraction = (volume * self.floater.inverse_volume).within(zero, one);
        let is_wet = fraction.above(L::splat(1e-7));
        let arm = (self.basis.combine(moment) * (one / volume).zero_unless(is_wet)).capped(self.reach);
        let (mass, wanted) = (one / self.inverse_mass, self.floater.buoyancy * fraction);

        // Twice the depth of the wet part's centre stands for the draft.
        let draft = (self.depth - arm.dot(self.normal)).greater(zero).times(2.0);
        let stiffest = draft.times(STIFFEST / step) / (self.further + L::splat(step));
        let stable = stiffest.lesser(L::splat(setting.settings.max_speed / step))
            / (self.pull * yielding::<D, L>(arm, setting.up(), &self.inverse_inertia, mass) + L::splat(1e-12));
        // What rests on a body steadies it, and takes its share of the lift.
        let mut loads = [0.0; MAX_WIDTH];
        for lane in lanes_where(wanted.above(stable.lesser(L::splat(USUAL_LIFT))), afloat.len()) {
            loads[lane] = (setting.load_of)(afloat[lane].body);
        }
        self.burden = one + L::load(&loads) * self.inverse_mass;
        self.lift = wanted.lesser(stable * self.burden);
        (self.fraction, self.arm, self.mass) = (fraction.zero_unless(is_wet), arm, mass);
    }

    /// Gives the direction in each body's frame.
    #[inline(always)]
    pub fn find_flow(&mut self, setting: &Setting<D>) -> Linear<D, L> {
        let surge = (self.lift / self.burden).greater(self.lift.lesser(L::splat(USUAL_LIFT))) - L::one();
        let flow = self.velocity.at(self.arm) - self.gravity * surge.times(setting.settings.fixed_timestep);
        (self.speed, self.direction) = (flow.length(), flow.direction_or(setting.up()));
        self.basis.resolve(self.direction)
    }

    /// Adds the lift, and the drag of a body with this facing area.
    #[inline(always)]
    pub fn apply(&self, setting: &Setting<D>, afloat: &[Afloat], area: L, forces: Shared<Twist<D>>) {
        let Self { arm, direction, speed, mass, fraction, .. } = *self;
        let (step, one, is_wet) = (setting.settings.fixed_timestep, L::one(), fraction.positive());
        // Drag leaves the speed s' of the speed s that the step would end with: s' + resistance · give · s'² · step = s.
        let (resistance, give) =
            (self.floater.drag * area, yielding::<D, L>(arm, direction, &self.inverse_inertia, mass));
        let left = (speed + speed) / (one + (one + (resistance * give * speed).times(4.0 * step)).sqrt());
        let force = (self.gravity * self.lift + direction * ((speed - left) / give.times(step))) * -mass;
        let braking =
            braking::<D, L>(self.floater.angular_drag * fraction, self.velocity.angular, &self.inverse_inertia, step);

        let ids = lanes_of::<L, _>(|lane| afloat[lane.min(afloat.len() - 1)].body as usize);
        let before = gather::<L, _>(|lane| &forces[ids[lane]]);
        let after = Twist::<D, L>::new(
            Vector::select(is_wet, before.linear + force, before.linear).snapped(),
            Vector::select(is_wet, before.angular + cross::<D, L>(arm, force) - braking, before.angular).snapped(),
        );
        forces.scatter_field::<L, _>(afloat.len(), |lane| ids[lane], |force| force, &after);
    }
}

/// How many times more a push along a unit `direction` moves the point at `arm` than it moves the centre of mass.
#[inline(always)]
fn yielding<D: Dim, L: Lanes>(
    arm: Linear<D, L>,
    direction: Linear<D, L>,
    inverse_inertia: &Symmetric<L, D::Spins>,
    mass: L,
) -> L {
    let lever = cross::<D, L>(arm, direction);
    L::one() + (lever.dot(inverse_inertia.times(lever)) * mass).greater(L::zero())
}

/// The torque `drag` × ω', where ω' is the spin that it leaves: (1 + drag · step · I⁻¹) ω' = ω.
#[inline(always)]
fn braking<D: Dim, L: Lanes>(
    drag: L,
    spin: Angular<D, L>,
    inverse_inertia: &Symmetric<L, D::Spins>,
    step: f32,
) -> Angular<D, L> {
    let mut trace = L::splat(1e-30);
    for axis in 0..D::SPINS {
        trace = trace + inverse_inertia[[axis, axis]];
    }
    // More would stop the spin no sooner, and `f32` could not invert the matrix.
    let drag = drag.lesser(L::splat(100.0 / step) / trace);
    inverse_inertia.scaled(drag.times(step)).plus_diagonal(Vector::filled(L::one())).inverse_or_zero().times(spin)
        * drag
}
