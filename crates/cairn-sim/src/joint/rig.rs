//! Any joint, as what it does with each of its coordinates: lock it, limit it, drive it or leave it alone.

use super::gauge::{Coordinates, Gauge, Mounts, Progress};
use super::{Freedom, Goal, JointDef, JointKind, Motor, Spring};
use crate::lanes::{Lanes, record};
use crate::math::{Position, Rotation, Vector, cross, spin_of};
use crate::tuning::FAR;
use crate::{Body, Dim};
use glam::Vec3;
use std::ops::Range;

const SUSPENSION: Spring = Spring::new(2.0, 0.7);
const MOUSE_PULL: Spring = Spring::new(5.0, 0.7);
/// Stands for no limit on a force.
const ANY_FORCE: f32 = 1e30;
/// Past this leverage, as of a speck on a long arm, rounding would swamp the response along the arm. The joint then
/// acts as if the body had more inertia, by so little that no swing shows it.
const MOST_LEVERAGE: f32 = 1e5;
/// A narrower swing is locked.
pub(crate) const LEAST_SWING: f32 = 1e-3;

/// The coordinates that are translations (0) or rotations (1).
#[inline(always)]
pub(crate) fn group_of<D: Dim>(group: usize) -> Range<usize> {
    if group == 0 { 0..D::AXES } else { D::AXES..D::FREEDOMS }
}

record! {
    /// Each flag is 1 or 0. A coordinate that is neither locked nor free is ignored.
    struct Locks {
        locked: Coordinates<D, L>,
        free: Coordinates<D, L>,
        /// Where the locked ones are held.
        rest: Coordinates<D, L>,
        /// By group: whether its locked axes are at right angles and of unit length.
        square: [L; 2],
    }
}

record! {
    struct Limits {
        /// The least and the greatest, or ±[`FAR`].
        ends: [Coordinates<D, L>; 2],
        /// The half axes of the ellipse that holds the swing, or 0.
        cone: [L; 2],
        /// The frequency, which is 0 if the limits are hard, and the damping ratio.
        spring: [L; 2],
    }
}

record! {
    /// What acts on the free coordinates. The arrays are by group.
    struct Drives {
        /// Positions in a group with a spring, and else speeds.
        goals: Coordinates<D, L>,
        /// The frequency, which is 0 without a spring, and the damping ratio.
        springs: [[L; 2]; 2],
        /// The greatest forces of the motors, and then of friction.
        strengths: [[L; 2]; 2],
    }
}

record! {
    /// Forces between steps, and impulses within one.
    struct Held {
        locks: Coordinates<D, L>,
        /// Of the motors, and then of friction.
        drives: [Coordinates<D, L>; 2],
        limits: [Coordinates<D, L>; 2],
        cone: L,
    }
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(crate) struct Rig<D: Dim> {
    pub mounts: Mounts<D>,
    pub locks: Locks<D>,
    pub limits: Limits<D>,
    pub drives: Drives<D>,
    pub held: Held<D>,
    pub progress: Progress<D>,
}

/// A motor whose goal has one number for each coordinate of its group.
type GroupMotor = Motor<Vec3>;

fn pair(spring: Spring) -> [f32; 2] {
    [spring.frequency, spring.damping_ratio]
}

fn within(limits: Option<[f32; 2]>) -> Freedom {
    limits.map_or(Freedom::Free, |[low, high]| Freedom::Limited(low, high))
}

impl<D: Dim> Rig<D> {
    /// `def` is filled in.
    pub fn new(def: &JointDef<D>, bodies: [&Body<D>; 2]) -> Self {
        let (mut rig, centers) = (Self::default(), bodies.map(|body| body.local_center));
        let anchor = |anchor: Option<D::Vector>| Vector::lower(D::lift_vector(anchor.unwrap_or_default()));
        let grounds = def.ground_anchors.unwrap_or([def.target.unwrap_or_default(); 2]);
        rig.mounts = Mounts {
            anchors: [anchor(def.anchor_a) - centers[0], anchor(def.anchor_b) - centers[1]],
            frames: [def.frame_a, def.frame_b].map(|frame| rotation::<D>(frame.unwrap_or_default())),
            grounds: grounds.map(|point| Position::new(D::lift_point(point))),
            ratio: def.ratio,
            gauge: f32::from(gauge(def.kind) as u8),
            twists: 0.0,
            agility: [1.0; 2],
        };
        rig.limits.ends = [Vector::filled(-FAR), Vector::filled(FAR)];
        rig.limits.spring = def.limit_spring.map_or([0.0; 2], pair);
        rig.restrain(def);
        rig.power(def, bodies);
        if group_of::<D>(0).filter(|&axis| rig.locks.locked[axis] > 0.0).count() > 1 {
            rig.mounts.agility =
                [0, 1].map(|side| MOST_LEVERAGE / rig.leverage(side, bodies[side]).greater(MOST_LEVERAGE));
        }
        rig
    }

    /// How many times more readily a push at the anchor turns the body than moves it, summed over the axes.
    pub fn leverage(&self, side: usize, body: &Body<D>) -> f32 {
        let torque = |axis| cross::<D, f32>(self.mounts.anchors[side], Vector::unit(axis));
        let turning = |axis| body.dynamics.response.inverse_inertia.times(torque(axis)).dot(torque(axis));
        body.mass() * (0..D::AXES).map(turning).sum::<f32>()
    }

    /// Sets the locks and limits.
    fn restrain(&mut self, def: &JointDef<D>) {
        use Freedom::{Free, Limited, Locked};
        let (length, sprung) = (def.length.unwrap_or(0.0), |spring: Option<Spring>| spring.map_or(Locked, |_| Free));
        let (slide, hinge) = ([within(def.limits), Locked, Locked], [Locked, Locked, within(def.limits)]);
        match def.kind {
            JointKind::Fixed => {
                self.translate([sprung(def.spring); 3]);
                self.rotate([sprung(def.angular_spring.or(def.spring)); 3]);
            }
            JointKind::Revolute => {
                self.translate([Locked; 3]);
                self.rotate(hinge);
            }
            JointKind::Prismatic => {
                self.translate(slide);
                self.rotate([Locked; 3]);
            }
            JointKind::Wheel => {
                self.translate(slide);
                self.rotate([Locked, Locked, Free]);
            }
            JointKind::Spherical | JointKind::Cone | JointKind::SwingTwist => {
                let swing = |angle: f32| if angle < LEAST_SWING { Locked } else { Limited(-angle, angle) };
                let swings = match def.swing_limits {
                    Some(angles) if angles.iter().any(|&angle| angle < LEAST_SWING) => angles.map(swing),
                    cone => {
                        self.limits.cone = cone.unwrap_or_default();
                        [Free; 2]
                    }
                };
                self.translate([Locked; 3]);
                self.rotate([swings[0], swings[1], within(def.limits)]);
            }
            JointKind::SixDof => {
                self.translate(def.linear_axes);
                self.rotate(def.angular_axes);
            }
            JointKind::Motor => {
                self.translate([Free; 3]);
                self.rotate([Free; 3]);
            }
            JointKind::Mouse => self.translate([Free; 3]),
            JointKind::Path => {
                let open = def.path.as_ref().filter(|path| !path.is_looped());
                let ([first, last], [low, high]) =
                    (open.map_or([-FAR, FAR], |path| [0.0, path.length()]), def.limits.unwrap_or([-FAR, FAR]));
                self.translate([Limited(low.greater(first), high.lesser(last)), Locked, Locked]);
            }
            JointKind::Distance if def.rope => self.set(0, Limited(-FAR, length)),
            JointKind::Distance => match def.limits {
                // A length has no direction at 0, and cannot fall below it.
                Some([low, high]) => self.set(0, Limited(if low > 0.0 { low } else { -FAR }, high)),
                None if def.spring.is_some() || def.motor.is_some() => self.set(0, Free),
                None => self.set(0, Limited(length, length)),
            },
            JointKind::Pulley => self.set(0, Limited(-FAR, length)),
            JointKind::Gear | JointKind::RackAndPinion => self.set(0, Locked),
        }
    }

    fn translate(&mut self, axes: [Freedom; 3]) {
        (0..D::AXES).for_each(|axis| self.set(axis, axes[axis]));
        self.locks.square[0] = 1.0;
    }

    fn rotate(&mut self, axes: [Freedom; 3]) {
        let axes = &axes[3 - D::SPINS..];
        axes.iter().enumerate().for_each(|(axis, &freedom)| self.set(D::AXES + axis, freedom));
        let alike = [Freedom::Locked, Freedom::Free].iter().any(|all| axes.iter().all(|axis| axis == all));
        self.mounts.twists = f32::from(!alike || self.limits.cone[0] > 0.0);
        self.locks.square[1] = f32::from(axes[..D::SPINS - 1].iter().all(|&swing| swing == Freedom::Locked));
    }

    fn set(&mut self, index: usize, freedom: Freedom) {
        let locks = &mut self.locks;
        match freedom {
            Freedom::Locked => locks.locked[index] = 1.0,
            Freedom::Free => locks.free[index] = 1.0,
            Freedom::Limited(low, high) if low == high && self.limits.spring[0] == 0.0 => {
                (locks.locked[index], locks.rest[index]) = (1.0, low);
            }
            Freedom::Limited(low, high) => {
                (locks.free[index], self.limits.ends[0][index], self.limits.ends[1][index]) = (1.0, low, high);
            }
        }
    }

    /// Sets the motors, springs and friction.
    fn power(&mut self, def: &JointDef<D>, bodies: [&Body<D>; 2]) {
        let toward = |position, spring| GroupMotor::position(position).spring(spring);
        let single = def.motor.map(|motor| motor.map(Vec3::splat, Vec3::splat));
        let (linear, angular) = match def.kind {
            JointKind::Fixed => {
                let [linear, angular] = [def.spring, def.angular_spring.or(def.spring)];
                (linear.map(|spring| toward(Vec3::ZERO, spring)), angular.map(|spring| toward(Vec3::ZERO, spring)))
            }
            JointKind::Revolute => (None, single),
            JointKind::Wheel => (Some(toward(Vec3::ZERO, def.spring.unwrap_or(suspension(bodies)))), single),
            JointKind::Mouse => {
                (Some(Motor { max_force: def.max_force, ..toward(Vec3::ZERO, def.spring.unwrap_or(MOUSE_PULL)) }), None)
            }
            JointKind::Prismatic | JointKind::Distance | JointKind::Path => {
                (single.or(def.spring.map(|spring| toward(Vec3::splat(def.length.unwrap_or(0.0)), spring))), None)
            }
            _ => (
                def.linear_motor.map(|motor| motor.map(D::lift_vector, D::lift_vector)),
                def.angular_motor.map(|motor| {
                    motor.map(|goal| self.aim_at(rotation::<D>(goal)), |spin| spin_of::<D>(D::lift_spin(spin)).lift())
                }),
            ),
        };
        // A 2D hinge frees every rotation, but its angle still counts whole turns.
        self.mounts.twists += f32::from(D::AXES == 2 && matches!(def.kind, JointKind::Revolute | JointKind::Wheel));

        let slides =
            matches!(def.kind, JointKind::Prismatic | JointKind::Distance | JointKind::Path | JointKind::Pulley);
        self.drives.strengths[1] = if slides { [def.friction, 0.0] } else { [def.linear_friction, def.friction] };
        for (group, motor) in [linear, angular].into_iter().enumerate() {
            let Some(motor) = motor.filter(|motor| motor.max_force != Some(0.0)) else { continue };
            let (Goal::Speed(goal) | Goal::Position(goal)) = motor.goal;
            for (axis, index) in group_of::<D>(group).enumerate() {
                self.drives.goals[index] = goal[axis] * self.locks.free[index];
            }
            self.drives.springs[group] = if let Goal::Position(_) = motor.goal { pair(motor.spring) } else { [0.0; 2] };
            self.drives.strengths[0][group] = motor.max_force.unwrap_or(ANY_FORCE);
        }
    }

    /// The rotations' coordinates at a relative rotation. Where they are one rotation vector, the second frame is
    /// turned so that they are 0 there, which makes a spring take the shortest way from anywhere.
    fn aim_at(&mut self, goal: Rotation<D>) -> Vec3 {
        if self.mounts.twists == 0.0 {
            if self.locks.free[D::AXES] > 0.0 {
                self.mounts.frames[1] = self.mounts.frames[1].after(&goal.inverse());
            }
            return Vec3::ZERO;
        }
        super::state::swing_and_twist(goal)
    }

    /// Takes over from the same joint before a change, so that a loaded joint does not give for a moment.
    /// What it can no longer hold is dropped here, since a row skips the parts that none of its lanes has.
    pub fn succeed(&mut self, before: &Self) {
        (self.held, self.progress) = (before.held, before.progress);
        let Self { held, locks, limits, drives, .. } = self;
        held.locks = held.locks.product(locks.locked);
        held.cone *= f32::from(limits.cone[0] > 0.0);
        for index in 0..D::FREEDOMS {
            for part in 0..2 {
                let strength = drives.strengths[part][usize::from(index >= D::AXES)];
                held.drives[part][index] *= locks.free[index] * f32::from(strength > 0.0);
                held.limits[part][index] *= f32::from(limits.ends[part][index].abs() < FAR);
            }
        }
    }

    /// Whether a motor aims at a speed other than 0.
    pub fn is_engine(&self) -> bool {
        let runs = |group| group_of::<D>(group).any(|index| self.drives.goals[index] != 0.0);
        (0..2).any(|group| self.drives.springs[group][0] == 0.0 && runs(group))
    }
}

/// The spring on which a chassis with two wheels, or four in 3D, bounces as [`SUSPENSION`] says. A spring's own
/// frequency is that of its two bodies against each other, which is mostly the light wheel's.
fn suspension<D: Dim>([chassis, wheel]: [&Body<D>; 2]) -> Spring {
    let share = chassis.mass() / (2 * (D::AXES - 1)) as f32;
    let factor = (1.0 + share * wheel.dynamics.response.inverse_mass).sqrt();
    Spring::new(SUSPENSION.frequency * factor, SUSPENSION.damping_ratio * factor)
}

fn gauge(kind: JointKind) -> Gauge {
    match kind {
        JointKind::Mouse => Gauge::Mouse,
        JointKind::Path => Gauge::Path,
        JointKind::Distance => Gauge::Distance,
        JointKind::Pulley => Gauge::Pulley,
        JointKind::Gear => Gauge::Gear,
        JointKind::RackAndPinion => Gauge::Rack,
        _ => Gauge::Frames,
    }
}

pub(super) fn rotation<D: Dim>(rotation: D::Rotation) -> Rotation<D> {
    Rotation::new(D::lift_rotation(rotation)).normalized()
}
