//! The wheels of a tile's vehicles, one at a time.
//!
//! A wheel's directions are fixed within a step, so the bodies' own warm start covers it.

mod tyre;

use super::Solver;
use super::bodies::Bodies;
use super::softness::Tempo;
use crate::Dim;
use crate::exec::Shared;
use crate::lanes::Lanes;
use crate::math::{Twist, Vector, spin_of, spin_vector};
use crate::vehicle::{Footing, STANDARD_GRAVITY, Vehicle, WheelMotion};
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};
use std::ops::Range;
use tyre::Tyre;

/// In m/s, for a vehicle that sets none.
const TOP_SPEED: f32 = 50.0;
/// Below this, in m/s, anti-lock brakes lock.
const WALKING_SPEED: f32 = 1.0;
/// A damper's valve opens at this many times the weight that its wheel carries, which takes the edge off a kerb.
const MOST_DAMPING: f32 = 2.0;
/// Hard stops upset each other, so after a landing they are solved this many times more.
const STOP_SWEEPS: usize = 3;

/// The three directions in which a wheel pushes.
const UP: usize = 0;
const FORWARD: usize = 1;
const LEFT: usize = 2;

/// An awake vehicle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rolling {
    pub tile: u32,
    pub vehicle: u32,
    /// Among the moving bodies.
    pub chassis: u32,
}

/// One body's side of a wheel.
#[derive(Clone, Copy, Default)]
struct Side<D: Dim> {
    slot: usize,
    /// By direction: what measures the speed, and what a unit impulse adds to the body's velocity.
    gauges: [Twist<D>; 3],
    gains: [Twist<D>; 3],
}

#[inline(always)]
fn measure<D: Dim>(gauge: &Twist<D>, twist: &Twist<D>) -> f32 {
    gauge.linear.dot(twist.linear) + gauge.angular.dot(twist.angular)
}

impl<D: Dim> Side<D> {
    /// The body feels the share `burden` of each impulse.
    #[inline(always)]
    fn new(bodies: &Bodies<D>, slot: usize, directions: [Vec3; 3], arms: [Vec3; 3], burden: f32) -> Self {
        let (response, mut side) = (&bodies.response[slot], Self { slot, ..Self::default() });
        for (index, (direction, arm)) in directions.into_iter().zip(arms).enumerate() {
            let gauge = Twist::new(Vector::lower(direction), spin_of::<D>(arm.cross(direction)));
            let gain = Twist::new(gauge.linear * response.inverse_mass, response.inverse_inertia.times(gauge.angular));
            let gain = bodies.locks.map_or(gain, |locks| gain.within(&locks[slot].freedom()));
            (side.gauges[index], side.gains[index]) = (gauge, gain.times(burden));
        }
        side
    }

    #[inline(always)]
    fn measure(&self, direction: usize, twists: Shared<Twist<D>>) -> f32 {
        measure(&self.gauges[direction], &twists[self.slot])
    }

    #[inline(always)]
    fn push(&self, direction: usize, impulse: f32, bodies: &Bodies<D>) {
        let (velocity, gain) = (bodies.velocity.claim(self.slot), &self.gains[direction]);
        velocity.linear += gain.linear * impulse;
        velocity.angular += gain.angular * impulse;
    }
}

#[derive(Clone, Copy)]
struct Surroundings<'a, D: Dim> {
    bodies: &'a Bodies<'a, D>,
    grounds: &'a [Side<D>],
}

/// A wheel in one step. Its forces are impulses of one substep, and its spin is the speed of its rim.
#[derive(Default)]
struct Row<D: Dim> {
    chassis: Side<D>,
    /// Its index among the sides of moving ground, whose directions are the opposite ones.
    ground: Option<usize>,
    is_down: bool,
    /// By direction: the speed that a unit impulse makes.
    response: [f32; 3],
    belt: Vec2,
    start_reach: f32,
    lift: f32,
    reach: f32,
    travel: f32,
    /// The row across the axle, and the impulses for each unit of length: of the spring and of the bar.
    partner: usize,
    stiffness: f32,
    bar: f32,
    /// The impulse for each unit of speed, and the most that it may be.
    damping: f32,
    most_damping: f32,
    /// For each unit of impulse along the suspension: the most of the tyre's, and of its resistance to rolling.
    friction: f32,
    resistance: f32,
    peak_slide: f32,
    rim_mass: f32,
    rim_give: f32,
    drive: f32,
    top_speed: f32,
    brake: f32,
    /// The share of the speed of travel that the brakes leave to the rim.
    unbraked: f32,
    spring: f32,
    stop: f32,
    grip: Vec2,
    slide: Vec2,
    rim_speed: f32,
    rolled: f32,
}

impl<D: Dim> Row<D> {
    /// Of the chassis against the ground. `twists` are velocities or displacements, by slot.
    #[inline(always)]
    fn along(&self, direction: usize, twists: Shared<Twist<D>>, grounds: &[Side<D>]) -> f32 {
        let own = self.chassis.measure(direction, twists);
        match self.ground {
            Some(ground) => own + grounds[ground].measure(direction, twists),
            None => own,
        }
    }

    #[inline(always)]
    fn speed(&self, direction: usize, around: Surroundings<D>) -> f32 {
        self.along(direction, around.bodies.velocity, around.grounds)
    }

    #[inline(always)]
    fn push(&self, direction: usize, impulse: f32, Surroundings { bodies, grounds }: Surroundings<D>) {
        self.chassis.push(direction, impulse, bodies);
        if let Some(ground) = self.ground
            && bodies.response[grounds[ground].slot].inverse_mass > 0.0
        {
            grounds[ground].push(direction, impulse, bodies);
        }
    }

    fn stand_on(&mut self, footing: &Footing, solver: &Solver<D>, bodies: &Bodies<D>, grounds: &mut Vec<Side<D>>) {
        let Footing { gradient, forward, arms: [arm, ground_arm], .. } = *footing;
        let steepness = gradient.length();
        let left = gradient.cross(forward) / steepness;
        let directions = [gradient, forward, left];
        self.chassis =
            Side::new(bodies, self.chassis.slot, directions, [arm, arm + footing.raise, arm + footing.raise], 1.0);
        self.ground = footing.ground.moving().map(|ground| {
            let slot = solver.slot_of(ground as usize);
            grounds.push(Side::new(
                bodies,
                slot,
                directions.map(|direction| -direction),
                [ground_arm; 3],
                footing.burden,
            ));
            grounds.len() - 1
        });
        for side in std::iter::once(&self.chassis).chain(self.ground.map(|ground| &grounds[ground])) {
            (0..3).for_each(|index| self.response[index] += measure(&side.gauges[index], &side.gains[index]));
        }
        (self.is_down, self.start_reach, self.lift) = (true, footing.reach, footing.lift);
        self.belt = Vec2::new(footing.belt.dot(forward), footing.belt.dot(left));
        self.friction = footing.friction * steepness;
    }

    /// A spring and damper, integrated implicitly. `excess` is how much further the partner is compressed.
    #[inline(always)]
    fn solve_spring(&mut self, around: Surroundings<D>, substep: f32, excess: f32) {
        let (old, response, compression) = (self.spring, self.response[UP], self.travel - self.reach);
        let speed = self.speed(UP, around) + self.lift - response * old;
        let held = self.stiffness * compression - self.bar * excess;
        let drag = self.damping + substep * (self.stiffness + self.bar);
        let free = (held - drag * speed) / (1.0 + drag * response);
        let most = held + self.most_damping - (drag - self.damping) * speed.lesser(0.0);
        self.spring = free.lesser(most).greater(0.0).zero_unless(compression > 0.0);
        self.push(UP, self.spring - old, around);
    }

    /// What is left of the travel may close by the end of the step, in `left` substeps. A rise of the ground that its
    /// slope does not explain is left to the spring, since nothing would pay for that push.
    #[inline(always)]
    fn solve_stop(&mut self, around: Surroundings<D>, tempo: &Tempo, left: f32, push: bool) {
        let (old, speed) = (self.stop, self.speed(UP, around) + self.lift.greater(0.0));
        if old == 0.0 && self.reach > 0.0 && self.reach + speed * left * tempo.substep > 0.0 {
            return;
        }
        let (mass, gap) =
            (self.response[UP].inverse_or_zero(), if self.reach > 0.0 { self.reach / left } else { self.reach });
        self.stop = if push {
            tempo.ground.one_sided::<true>(tempo, old, mass, gap, speed)
        } else {
            tempo.ground.one_sided::<false>(tempo, old, mass, gap, speed).lesser(old)
        };
        self.push(UP, self.stop - old, around);
    }

    #[inline(always)]
    fn solve_tyre(&mut self, around: Surroundings<D>, tempo: &Tempo) {
        let (old, load) = (self.grip, self.spring + self.stop);
        let response = Vec2::new(self.response[FORWARD], self.response[LEFT]);
        let velocity = Vec2::new(self.speed(FORWARD, around), self.speed(LEFT, around)) - self.belt;
        // The drive fades toward the top speed. A light wheel in the air must not leap past that.
        let pace = (self.rim_speed * self.drive.sign() / self.top_speed).within(0.0, 1.0);
        let most = (1.0 - pace) * self.top_speed * self.rim_mass + self.friction * load;
        let gain = (self.drive.abs() * (1.0 - pace * pace)).lesser(most) * self.rim_give;
        let is_moving = velocity.x.abs() > WALKING_SPEED * tempo.unit;
        let tyre = Tyre {
            velocity: velocity - response * old,
            response,
            rim_speed: self.rim_speed + gain * self.drive.sign(),
            rim_mass: self.rim_mass,
            rim_give: self.rim_give,
            grip: self.friction * load,
            brake: self.brake + self.resistance * if load > 0.0 { load } else { self.most_damping },
            peak_slide: self.peak_slide * velocity.x.abs(),
            braked_speed: (self.unbraked * velocity.x).zero_unless(is_moving),
        };
        (self.grip, self.rim_speed) = tyre.solve(self.brake > 0.0);
        self.slide = tyre.velocity + response * self.grip - Vec2::new(self.rim_speed, 0.0);
        self.rolled += self.rim_speed * tempo.substep;
        self.push(FORWARD, self.grip.x - old.x, around);
        self.push(LEFT, self.grip.y - old.y, around);
    }

    #[inline(always)]
    fn update_reach(&mut self, around: Surroundings<D>, time: f32) {
        if self.is_down {
            self.reach = self.start_reach + self.along(UP, around.bodies.moved, around.grounds) + self.lift * time;
        }
    }
}

/// A tile's wheels. The thread that leads the tile solves them, while no other works on it.
#[derive(Default)]
pub(super) struct Wheels<D: Dim> {
    rows: Vec<Row<D>>,
    grounds: Vec<Side<D>>,
    /// By vehicle.
    spans: Vec<Range<usize>>,
    /// The rows, with every vehicle's first wheel first. A wheel must wait for the last one of its own vehicle, so the
    /// processor can overlap those of others.
    order: Vec<usize>,
}

impl<D: Dim> Wheels<D> {
    /// Also repeats the last step's impulses.
    #[inline(never)]
    pub fn prepare(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, vehicles: &[Rolling]) {
        self.rows.clear();
        self.grounds.clear();
        self.spans.clear();
        self.order.clear();
        for rolling in vehicles {
            let first = self.rows.len();
            self.add(solver, bodies, tempo, &solver.vehicles[rolling.vehicle as usize], rolling.chassis as usize);
            self.spans.push(first..self.rows.len());
        }
        for wheel in 0..self.spans.iter().map(Range::len).max().unwrap_or(0) {
            self.order.extend(self.spans.iter().filter_map(|span| span.clone().nth(wheel)));
        }
    }

    fn add(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, vehicle: &Vehicle, chassis: usize) {
        let (Vehicle { def, input, wheels, .. }, substep) = (vehicle, tempo.substep);
        let (mass, slot) = (solver.moving.bodies[chassis].mass(), solver.slot_of(chassis));
        let (weight, first) = (mass * STANDARD_GRAVITY * tempo.unit * substep, self.rows.len());
        let stiffness_of = |index: usize| wheels[index].role.stiffness(&def.wheels[index], tempo.unit);
        let bar_of = |index: usize| def.wheels[index].anti_roll * stiffness_of(index) * wheels[index].role.burden;
        for (index, (wheel, wheel_def)) in wheels.iter().zip(&def.wheels).enumerate() {
            let (role, motion, stiffness) = (&wheel.role, &wheel.motion, stiffness_of(index));
            let (carried, handbrake) = (mass * role.burden * substep, input.handbrake * role.handbrake);
            let rim_mass = 0.5 * wheel_def.mass_share * mass;
            let is_anti_locked = def.anti_lock && input.brake > 0.0 && handbrake == 0.0;
            self.rows.push(Row {
                chassis: Side { slot, ..Side::default() },
                reach: role.travel,
                travel: role.travel,
                partner: first + role.partner,
                stiffness: carried * stiffness,
                bar: (0.5 * mass * substep * (bar_of(index) + bar_of(role.partner))).zero_unless(role.partner != index),
                damping: 2.0 * wheel_def.damping_ratio * stiffness.sqrt() * carried,
                most_damping: MOST_DAMPING * weight * role.burden,
                resistance: wheel_def.rolling_resistance,
                peak_slide: wheel_def.peak_slip,
                rim_mass,
                rim_give: 1.0 / rim_mass,
                drive: input.throttle * role.drive * def.acceleration * weight,
                top_speed: def.top_speed.unwrap_or(TOP_SPEED * tempo.unit),
                brake: (input.brake * role.brake + handbrake) * def.braking * weight,
                // A little past the peak, where the tyre gives its all.
                unbraked: (1.0 - 1.2 * wheel_def.peak_slip - 0.01).greater(0.0).zero_unless(is_anti_locked),
                rim_speed: motion.spin * wheel_def.radius,
                ..Row::default()
            });
            let (Some(footing), Some(row)) = (&wheel.footing, self.rows.last_mut()) else { continue };
            row.stand_on(footing, solver, bodies, &mut self.grounds);
            if vehicle.is_new_here && row.rim_speed == 0.0 && row.brake == 0.0 {
                // One that is put on the road at speed does not have to spin up.
                let velocity = &solver.moving.bodies[chassis].state.velocity;
                let at_wheel = velocity.linear.lift() + spin_vector::<D>(velocity.angular).cross(footing.arms[0]);
                row.rim_speed = at_wheel.dot(footing.forward).zero_unless(row.ground.is_none());
            }
            (row.spring, row.stop, row.grip) = (motion.spring * substep, motion.stop * substep, motion.grip * substep);
            for (direction, impulse) in [(UP, row.spring + row.stop), (FORWARD, row.grip.x), (LEFT, row.grip.y)] {
                row.push(direction, impulse, Surroundings { bodies, grounds: &self.grounds });
            }
        }
    }

    /// The pass that pushes, in the substep with this index.
    #[inline(never)]
    pub fn solve(&mut self, bodies: &Bodies<D>, tempo: &Tempo, substep: u32) {
        let (Self { rows, grounds, spans, order }, left) = (self, (tempo.substeps - substep) as f32);
        let around = Surroundings { bodies, grounds };
        rows.iter_mut().for_each(|row| row.update_reach(around, substep as f32 * tempo.substep));
        for &index in &*order {
            let compression = |row: &Row<D>| (row.travel - row.reach).greater(0.0);
            let excess = compression(&rows[rows[index].partner]) - compression(&rows[index]);
            if rows[index].is_down {
                rows[index].solve_spring(around, tempo.substep, excess);
            }
        }
        for span in spans {
            for _ in 0..=STOP_SWEEPS {
                let wheels = &mut rows[span.clone()];
                wheels.iter_mut().filter(|row| row.is_down).for_each(|row| row.solve_stop(around, tempo, left, true));
                if wheels.iter().all(|row| row.stop == 0.0) {
                    break;
                }
            }
        }
        order.iter().for_each(|&index| rows[index].solve_tyre(around, tempo));
    }

    /// Takes back the speed that pushing out of the hard stops has left.
    #[inline(never)]
    pub fn relax(&mut self, bodies: &Bodies<D>, tempo: &Tempo) {
        let around = Surroundings { bodies, grounds: &self.grounds };
        for row in self.rows.iter_mut().filter(|row| row.stop > 0.0 && row.reach <= 0.0) {
            row.solve_stop(around, tempo, 1.0, false);
        }
    }

    #[inline(never)]
    pub fn finish(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, vehicles: &[Rolling]) {
        let around = Surroundings { bodies, grounds: &self.grounds };
        for (rolling, span) in vehicles.iter().zip(&self.spans) {
            // A tile owns the vehicles of its bodies.
            let Vehicle { def, wheels, is_new_here, .. } = solver.vehicles.claim(rolling.vehicle as usize);
            *is_new_here = false;
            for ((wheel, def), row) in wheels.iter_mut().zip(&def.wheels).zip(&mut self.rows[span.clone()]) {
                row.update_reach(around, tempo.step);
                let (rate, angle) = (tempo.substep_rate, wheel.motion.angle + row.rolled / def.radius);
                // Extreme input can overflow, and must leave no trace.
                let kept = |value: f32| if value.abs() < f32::MAX { value.snapped() } else { 0.0 };
                wheel.motion = WheelMotion {
                    heading: wheel.motion.heading,
                    spin: kept(row.rim_speed / def.radius),
                    angle: kept(if angle.abs() > PI { libm::remainderf(angle, TAU) } else { angle }),
                    reach: kept(row.reach),
                    spring: kept(row.spring * rate),
                    stop: kept(row.stop * rate),
                    grip: (row.grip * rate).map(kept),
                    slide: row.slide.map(kept),
                };
            }
        }
    }
}
