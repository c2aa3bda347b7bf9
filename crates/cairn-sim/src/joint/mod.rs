//! Joints between two bodies.
//!
//! The solver has two layouts. A pin, with hard limits in 2D, is what nets and ragdolls have thousands of, and has
//! one to itself. Every other joint is a [`Rig`].

mod check;
mod curve;
mod def;
pub(crate) mod gauge;
mod kind;
mod motor;
mod rest;
pub(crate) mod rig;
mod state;

pub use curve::Curve;
pub use def::JointDef;
pub use kind::{Freedom, JointKind};
pub use motor::{Goal, Motor, Spring};
pub use state::{JointBroken, JointState};

use crate::islands::{Cost, RigGrade};
use crate::lanes::{Lanes, record};
use crate::math::{Angular, Linear, Rotation, Vector};
use crate::storage::Key;
use crate::tuning::FAR;
use crate::{Body, Dim};
use gauge::{Progress, Wrench};
use rig::Rig;
use std::sync::Arc;

/// A pin solves its limits apart from its point, so they act as if the bodies turned about their centres. That
/// settles soon enough until turning about the anchor takes this many times more.
const MOST_LIMITED_LEVERAGE: f32 = 4.0;

/// Names a joint of one world and of its clones. Ids are ordered by age, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct JointId {
    /// Counts the bodies and joints of a world from 1, and is 0 in a removed joint.
    pub(crate) serial: u64,
    pub(crate) index: u32,
}

record! {
    /// What a step changes of a [`Pin`].
    struct PinState {
        /// In the last substep.
        force: Linear<D, L>,
        /// Averaged over the last step.
        load: Linear<D, L>,
    }
}

record! {
    /// Holds two anchors together.
    struct Pin {
        state: PinState<D, L>,
        /// From each centre of mass, in that body's frame.
        anchors: [Linear<D, L>; 2],
    }
}

record! {
    /// What a step changes of a [`Hinge`].
    struct HingeState {
        /// Counts whole turns.
        angle: L,
        /// Of each limit, in the last substep.
        torques: [L; 2],
        /// Averaged over the last step.
        load: Angular<D, L>,
    }
}

record! {
    /// Keeps the angle of a 2D pin within limits. Without limits they are ±[`FAR`].
    struct Hinge {
        state: HingeState<D, L>,
        /// The second frame in the first, when the bodies are turned alike.
        offset: Rotation<D, L>,
        limits: [L; 2],
    }
}

#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
#[repr(C)]
pub(crate) struct Joint<D: Dim> {
    pub pin: Pin<D>,
    pub bodies: [Key; 2],
    /// `Low` for a pin, and `High` for one with a hinge.
    pub cost: Cost,
    /// Whether the islands hold it, and so the solver.
    pub tied: bool,
    /// Whether each step must look at it afterwards: it can break, or its motor keeps its bodies awake.
    pub watched: bool,
    /// Whether joints lead from it to a body that is not dynamic, as of the last step.
    pub suspended: bool,
    pub hinge: Hinge<D>,
    /// Takes the place of `pin` and `hinge`.
    pub rig: Option<Box<Rig<D>>>,
    pub id: JointId,
    /// Filled in.
    pub def: Arc<JointDef<D>>,
}

impl<D: Dim> Joint<D> {
    /// `def` is filled in.
    pub fn new(def: JointDef<D>, id: JointId, bodies: [&Body<D>; 2]) -> Self {
        let mut joint = Self {
            pin: Pin::default(),
            bodies: bodies.map(|body| body.key),
            cost: Cost::Low,
            tied: false,
            watched: false,
            suspended: false,
            hinge: Hinge::default(),
            rig: None,
            id,
            def: Arc::new(def),
        };
        joint.build(bodies);
        joint.restart(bodies);
        joint
    }

    /// Derives what the solver reads from the definition and the bodies' masses. What a step changes is kept.
    pub fn build(&mut self, bodies: [&Body<D>; 2]) {
        let def = &*self.def;
        let mut rig = Rig::new(def, bodies);
        self.watched = def.break_force.is_some() || def.break_torque.is_some() || rig.is_engine();
        let cost = cost_of(def, &rig, bodies);
        match &self.rig {
            Some(before) => rig.succeed(before),
            None => rig.progress = self.progress(),
        }
        if cost != self.cost {
            let Progress { angle, load, .. } = rig.progress;
            let hinged = f32::from(cost == Cost::High);
            self.pin.state = PinState { force: load.linear, load: load.linear };
            self.hinge.state = HingeState { angle: angle * hinged, torques: [0.0; 2], load: load.angular * hinged };
        }
        self.cost = cost;
        self.pin.anchors = rig.mounts.anchors;
        self.hinge.offset = rig.mounts.frames[0].inverse().after(&rig.mounts.frames[1]);
        self.hinge.limits = def.limits.filter(|_| cost == Cost::High).unwrap_or([-FAR, FAR]);
        match (&mut self.rig, cost) {
            (Some(boxed), Cost::Rig(_)) => **boxed = rig,
            (slot, _) => *slot = cost.is_rig().then(|| Box::new(rig)),
        }
    }

    /// Forgets the whole turns and the place on a path, and finds them again from the poses.
    pub fn restart(&mut self, bodies: [&Body<D>; 2]) {
        let def = &*self.def;
        let Some(rig) = &self.rig else {
            let [low, high] = self.hinge.limits;
            self.hinge.state.angle = if self.cost == Cost::High { def.start_angle.within(low, high) } else { 0.0 };
            return;
        };
        let twist = D::FREEDOMS - 1;
        let ends =
            rig.limits.ends.map(|end| if rig.locks.locked[twist] > 0.0 { rig.locks.rest[twist] } else { end[twist] });
        let angle = def.start_angle.within(ends[0], ends[1]);
        let rider = || Vector::lower(D::lift_vector(self.state(bodies).offset));
        let travel = def.path.as_ref().map_or(0.0, |path| path.nearest(rider()));
        let progress = &mut self.rig_mut().progress;
        (progress.angle, progress.travel) = (angle, travel);
    }

    pub fn progress(&self) -> Progress<D> {
        let load = Wrench { linear: self.pin.state.load, angular: self.hinge.state.load };
        let of_pin = Progress { angle: self.hinge.state.angle, load, ..Progress::default() };
        self.rig.as_ref().map_or(of_pin, |rig| rig.progress)
    }

    #[inline(always)]
    pub fn rig(&self) -> &Rig<D> {
        self.rig.as_ref().expect("only rigs are scheduled as rigs")
    }

    #[inline(always)]
    pub fn rig_mut(&mut self) -> &mut Rig<D> {
        self.rig.as_mut().expect("only rigs are scheduled as rigs")
    }

    pub fn other(&self, body: Key) -> Key {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    /// What multiplies its load to give that on one of its bodies, if that is known.
    pub fn loaded_side(&self, body: Key) -> Option<f32> {
        match self.def.kind {
            _ if body == self.bodies[1] => Some(1.0),
            JointKind::Mouse => Some(0.0),
            JointKind::Pulley | JointKind::Gear => None,
            _ => Some(-1.0),
        }
    }

    /// Whether it can carry a torque about its Z axis.
    pub fn holds_angle(&self) -> bool {
        let twist = D::FREEDOMS - 1;
        self.rig.as_ref().map_or(self.cost == Cost::High, |rig| {
            rig.locks.locked[twist] + rig.drives.strengths[0][1] > 0.0 || rig.limits.ends[1][twist] < FAR
        })
    }

    /// Whether it leaves no rotation but that about its Z axis.
    pub fn holds_axis(&self) -> bool {
        D::AXES == 3 && self.rig.as_ref().is_some_and(|rig| rig.locks.square[1] > 0.0)
    }

    pub fn is_alive(&self) -> bool {
        self.id.serial != 0
    }
}

/// The cheapest layout that can hold a joint.
fn cost_of<D: Dim>(def: &JointDef<D>, rig: &Rig<D>, bodies: [&Body<D>; 2]) -> Cost {
    let rigged = Cost::Rig(match def {
        _ if (1..D::FREEDOMS).all(|i| rig.locks.locked[i] + rig.locks.free[i] == 0.0) => RigGrade::OneCoordinate,
        _ if rig.drives.strengths.as_flattened().iter().any(|&strength| strength > 0.0) => RigGrade::Drives,
        _ if def.limits.is_some() || rig.limits.cone[0] > 0.0 => RigGrade::Limits,
        _ => RigGrade::Locks,
    });
    let pin = if D::AXES == 2 { JointKind::Revolute } else { JointKind::Spherical };
    if def.kind != pin || def.motor.is_some() || def.angular_motor.is_some() || def.friction > 0.0 {
        return rigged;
    }
    if rig.mounts.agility != [1.0; 2] {
        return rigged;
    }
    let long_arm = |side: usize| rig.leverage(side, bodies[side]) > MOST_LIMITED_LEVERAGE;
    match def.limits {
        None => Cost::Low,
        Some(_) if def.limit_spring.is_some() || long_arm(0) || long_arm(1) => rigged,
        Some(_) => Cost::High,
    }
}
