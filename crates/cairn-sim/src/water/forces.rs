//! The lift and drag of one step.
//!
//! They are held through the step as a force and a torque, which would pump energy into anything that bobs. So they
//! are those of the pose that the body is heading for, under the waves of that moment, and both drags are implicit.
//! That damps bobbing, as the waves that a real body makes do.

use super::primitives::{Wet, box_shadow, wet_ball, wet_box};
use super::solids::{body_shadow, wet_body};
use super::surface::{Surface, splat};
use super::{ExclusionIndex, Floater, Waters};
use crate::body::{BodyState, in_world};
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, dispatch, gather, lanes_of, lanes_where};
use crate::math::{Angular, Four, Linear, Rotation, Symmetric, Twist, Vector, cross};
use crate::storage::Store;
use crate::{Dim, Settings};

/// The bodies that are sorted by water at a time.
const CHUNK: usize = 128;
/// The most that lift may accelerate a body per length of draft, times the step and the time ahead. It is stable up to 1.3.
const STIFFEST: f32 = 0.7;
/// The share of critical damping that bobbing gets, besides that from looking one step ahead.
const DAMPING: f32 = 0.08;
/// Lift up to this many times a body's weight needs no look at what the body carries.
const USUAL_LIFT: f32 = 1.5;

pub(crate) struct Flotation<'a, D: Dim> {
    pub settings: &'a Settings<D>,
    pub waters: &'a Waters<D>,
    pub exclusions: &'a ExclusionIndex,
    pub store: &'a Store<D>,
    /// The mass of the dynamic bodies that a body touches or is jointed to.
    pub load_of: &'a (dyn Fn(u32) -> f32 + Sync),
    /// By moving body. A task owns those of its part of the list.
    pub forces: Shared<'a, Twist<D>>,
    /// By place in the list: see [`Surface::restfulness`].
    pub restfulness: Shared<'a, f32>,
}

impl<D: Dim> Flotation<'_, D> {
    /// Adds to the forces of the listed bodies, which all have buoyancy.
    pub fn run(&self, bodies: &[u32], crew: Crew) {
        let simd = crew.simd;
        crew.split(0..bodies.len(), 2 * CHUNK, &|part, _| {
            for (chunk, first) in bodies[part.clone()].chunks(CHUNK).zip(part.step_by(CHUNK)) {
                let (mut found, mut count) = ([(0, 0); CHUNK], 0);
                for (place, &index) in (first..).zip(chunk) {
                    let body = &self.store.bodies[index as usize];
                    let center = body.state.pose.position.point();
                    let Some(water) = self.waters.holder_of(center) else { continue };
                    if !self.exclusions.keep_dry(&self.waters.exclusions, body, center) {
                        *self.restfulness.claim(place) =
                            self.waters.all[water].surface.restfulness(center, body.dynamics.reach);
                        (found[count], count) = ((water as u32, index), count + 1);
                    }
                }
                if self.waters.all.len() > 1 {
                    found[..count].sort_unstable();
                }
                for run in found[..count].chunk_by(|a, b| a.0 == b.0) {
                    dispatch!(simd, L => self.float_all::<L>(run));
                }
            }
        });
    }

    /// Takes bodies of one water, each after that water's index.
    #[inline(never)]
    fn float_all<L: Lanes>(&self, run: &[(u32, u32)]) {
        let surface = &self.waters.all[run[0].0 as usize].surface;
        L::enter(
            #[inline(always)]
            || {
                for batch in run.chunks(L::WIDTH) {
                    let ids = lanes_of::<L, _>(|lane| batch[lane.min(batch.len() - 1)].1 as usize);
                    self.float::<L>(surface, &ids, batch.len());
                }
            },
        );
    }

    #[inline(always)]
    fn float<L: Lanes>(&self, surface: &Surface, ids: &[usize; MAX_WIDTH], count: usize) {
        let (step, zero, one) = (self.settings.fixed_timestep, L::zero(), L::one());
        let bodies = lanes_of::<L, _>(|lane| &self.store.bodies[ids[lane]]);
        let BodyState { velocity, pose, .. } = gather::<L, _>(|lane| &bodies[lane].state);
        let dynamics = gather::<L, _>(|lane| &bodies[lane].dynamics);
        let floater = gather::<L, _>(|lane| &self.waters.floaters[ids[lane]]);

        let (mut phases, mut depths) = ([Vector::<f32, Four>::zero(); MAX_WIDTH], [0.0; MAX_WIDTH]);
        for lane in 0..L::WIDTH {
            let center = bodies[lane].state.pose.position.point();
            (phases[lane], depths[lane]) = surface.locate(center, self.waters.time);
        }
        // A body bobs at about √(g / draft) radians a second. One that is fast looks no more than a little further.
        let gravity = splat::<D, L>(D::lift_vector(self.settings.gravity)) * dynamics.gravity_scale;
        let (pull, pace) = (gravity.length(), velocity.linear.length() + velocity.angular.length() * dynamics.reach);
        let further = floater.draft / ((floater.draft * pull).sqrt().times(0.5 / DAMPING) + pace + L::splat(1e-12));
        let further = further.lesser(L::splat(0.25));
        let ahead = further + L::splat(step);
        let (travel, up) = (velocity.linear * ahead, splat::<D, L>(surface.up.as_vec3()));
        let (height, normal) =
            surface.shape::<D, L>(surface.carry::<D, L>(gather::<L, _>(|lane| &phases[lane]), travel, further));
        let depth = (L::load(&depths[..L::WIDTH]) - travel.dot(up) + height) * normal.dot(up);
        let is_near = depth.above(-dynamics.reach);
        if !is_near.any() {
            return;
        }

        let rotation = Rotation::by(velocity.angular * ahead).after(&pose.rotation).normalized();
        let (basis, hull) = (rotation.basis(), Hulls::new(self.store, ids, count, &floater));
        let Wet { volume, moment } = hull.wet(basis.resolve(normal), depth);
        let fraction = (volume * floater.inverse_volume).within(zero, one);
        let is_wet = is_near & fraction.above(L::splat(1e-7));
        let arm = (basis.combine(moment) * (one / volume).zero_unless(is_wet)).capped(dynamics.reach);
        let mass = one / dynamics.response.inverse_mass;
        let inverse_inertia = in_world(&dynamics.response.inverse_inertia, &pose.rotation);

        // Lift, as a multiple of the weight. Twice the depth of the wet part's centre stands for the draft.
        let wanted = floater.buoyancy * fraction;
        let draft = (depth - arm.dot(normal)).greater(zero).times(2.0);
        let stable = (draft.times(STIFFEST / step) / ahead).lesser(L::splat(self.settings.max_speed / step))
            / (pull * yielding::<D, L>(arm, up, &inverse_inertia, mass) + L::splat(1e-12));
        // What rests on a body steadies it, and takes its share of the lift.
        let mut loads = [0.0; MAX_WIDTH];
        for lane in lanes_where(wanted.above(stable.lesser(L::splat(USUAL_LIFT))), count) {
            loads[lane] = (self.load_of)(ids[lane] as u32);
        }
        let burden = one + L::load(&loads[..L::WIDTH]) * dynamics.response.inverse_mass;
        let lift = wanted.lesser(stable * burden);
        let surge = (lift / burden).greater(lift.lesser(L::splat(USUAL_LIFT))) - one;

        // Drag leaves the speed s' of the speed s that the step would end with: s' + resistance · give · s'² · step = s.
        let flow = velocity.at(arm) - gravity * surge.times(step);
        let (speed, direction) = (flow.length(), flow.direction_or(up));
        let resistance = floater.drag * hull.shadow(basis.resolve(direction));
        let give = yielding::<D, L>(arm, direction, &inverse_inertia, mass);
        let left = (speed + speed) / (one + (one + (resistance * give * speed).times(4.0 * step)).sqrt());
        let force = (gravity * lift + direction * ((speed - left) / give.times(step))) * -mass;

        let braking = braking::<D, L>(floater.angular_drag * fraction, velocity.angular, &inverse_inertia, step);
        let before = gather::<L, _>(|lane| &self.forces[ids[lane.min(count - 1)]]);
        let after = Twist::<D, L>::new(
            Vector::select(is_wet, before.linear + force, before.linear).snapped(),
            Vector::select(is_wet, before.angular + cross::<D, L>(arm, force) - braking, before.angular).snapped(),
        );
        self.forces.scatter_field::<L, _>(count, |lane| ids[lane], |force| force, &after);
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

/// The solids of a batch of bodies. Lone boxes and balls are measured in lanes, and the rest one at a time.
struct Hulls<'a, D: Dim, L: Lanes> {
    store: &'a Store<D>,
    ids: &'a [usize; MAX_WIDTH],
    count: usize,
    floater: &'a Floater<D, L>,
    is_box: L::Mask,
    is_ball: L::Mask,
}

impl<'a, D: Dim, L: Lanes> Hulls<'a, D, L> {
    #[inline(always)]
    fn new(store: &'a Store<D>, ids: &'a [usize; MAX_WIDTH], count: usize, floater: &'a Floater<D, L>) -> Self {
        let (is_box, is_ball) = (floater.half_extents[0].positive(), floater.radius.positive());
        Self { store, ids, count, floater, is_box, is_ball }
    }

    /// In each body's frame, as is the next.
    #[inline(always)]
    fn wet(&self, normal: Linear<D, L>, depth: L) -> Wet<D, L> {
        let Floater { half_extents, radius, offset, rotation, .. } = *self.floater;
        let (mut wet, own_depth) =
            (Wet::<D, L> { volume: L::zero(), moment: Vector::zero() }, depth - normal.dot(offset));
        if self.is_box.any() {
            let basis = rotation.basis();
            let Wet { volume, moment } = wet_box::<D, L>(half_extents, basis.resolve(normal), own_depth);
            wet.replace(self.is_box, volume, basis.combine(moment) + offset * volume);
        }
        if self.is_ball.any() {
            let Wet { volume, moment } = wet_ball::<D, L>(radius, normal, own_depth);
            wet.replace(self.is_ball, volume, moment + offset * volume);
        }
        let is_other = !(self.is_box | self.is_ball);
        if is_other.any() {
            let (mut found, depths) = ([Wet::<D>::default(); MAX_WIDTH], depth.to_array());
            for lane in lanes_where(is_other, self.count) {
                found[lane] = wet_body(self.store, self.ids[lane], lane_of::<D, L>(normal, lane), depths[lane]);
            }
            let Wet { volume, moment } = gather::<L, _>(|lane| &found[lane]);
            wet.replace(is_other, volume, moment);
        }
        wet
    }

    #[inline(always)]
    fn shadow(&self, direction: Linear<D, L>) -> L {
        let Floater { half_extents, radius, rotation, .. } = *self.floater;
        let mut others = [0.0; MAX_WIDTH];
        for lane in lanes_where(!(self.is_box | self.is_ball), self.count) {
            others[lane] = body_shadow(self.store, self.ids[lane], lane_of::<D, L>(direction, lane));
        }
        let ball = if D::AXES == 2 { radius + radius } else { (radius * radius).times(std::f32::consts::PI) };
        box_shadow::<D, L>(half_extents, rotation.basis().resolve(direction)) + ball + L::load(&others[..L::WIDTH])
    }
}

impl<D: Dim, L: Lanes> Wet<D, L> {
    #[inline(always)]
    fn replace(&mut self, lanes: L::Mask, volume: L, moment: Linear<D, L>) {
        *self =
            Self { volume: L::select(lanes, volume, self.volume), moment: Vector::select(lanes, moment, self.moment) };
    }
}

#[inline(always)]
fn lane_of<D: Dim, L: Lanes>(vector: Linear<D, L>, lane: usize) -> Linear<D> {
    let mut lone = Linear::<D>::zero();
    for axis in 0..D::AXES {
        lone[axis] = vector[axis].to_array()[lane];
    }
    lone
}
