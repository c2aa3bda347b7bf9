//! Joints between two bodies.

use crate::body::setters;
use crate::error::{finite, require};
use crate::lanes::{Lanes, record};
use crate::math::{Flat, Linear, Rotation, Vector};
use crate::shape::unit_rotation;
use crate::storage::Key;
use crate::tuning::FAR;
use crate::{Body, BodyId, Dim, Error};
use glam::{Quat, Vec3};

/// Names a joint of one world and of its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId {
    /// Counts the joints of a world from 1, and is 0 in a removed joint.
    pub(crate) serial: u64,
    pub(crate) index: u32,
}

/// Which motion a joint leaves free. Each holds its two anchors together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JointKind {
    /// A hinge: rotation about one axis.
    Revolute,
    /// A ball and socket: all rotation. 3D only.
    Spherical,
}

/// Describes a joint to [`World::add_joint`](crate::World::add_joint).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointDef<D: Dim> {
    /// Which motion stays free.
    pub kind: JointKind,
    /// The first body.
    pub body_a: BodyId,
    /// The second body.
    pub body_b: BodyId,
    /// In the first body's frame.
    pub anchor_a: D::Vector,
    /// In the second body's frame.
    pub anchor_b: D::Vector,
    /// A 3D revolute joint's axis, in the first body's frame. Default: Z.
    pub axis: Vec3,
    /// The least and greatest angle of a revolute joint: the second body's counter-clockwise turn against
    /// the first since the joint was added. They may lie beyond ±π.
    pub limits: Option<[f32; 2]>,
    /// Whether the two bodies collide. Default: false.
    pub collide_connected: bool,
}

impl<D: Dim> JointDef<D> {
    /// A hinge at the origins of both bodies.
    pub fn revolute(body_a: BodyId, body_b: BodyId) -> Self {
        let (kind, anchor_a, anchor_b) = (JointKind::Revolute, Default::default(), Default::default());
        Self { kind, body_a, body_b, anchor_a, anchor_b, axis: Vec3::Z, limits: None, collide_connected: false }
    }

    /// A ball and socket at the origins of both bodies.
    pub fn spherical(body_a: BodyId, body_b: BodyId) -> Self {
        Self { kind: JointKind::Spherical, ..Self::revolute(body_a, body_b) }
    }

    /// Sets the anchors, each in its body's frame.
    pub fn anchors(self, anchor_a: impl Into<D::Vector>, anchor_b: impl Into<D::Vector>) -> Self {
        Self { anchor_a: anchor_a.into(), anchor_b: anchor_b.into(), ..self }
    }

    /// Sets the least and greatest angle.
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    setters!(axis: impl Into<Vec3>, collide_connected: bool);

    fn check(&self) -> Result<(), Error> {
        finite("anchor_a", D::lift_vector(self.anchor_a).to_array())?;
        finite("anchor_b", D::lift_vector(self.anchor_b).to_array())?;
        finite("axis", self.axis.to_array())?;
        match (self.kind, self.limits) {
            _ if self.body_a == self.body_b => Err(Error::invalid("body_b", "must not be the same body as `body_a`")),
            (JointKind::Spherical, _) if D::AXES == 2 => {
                Err(Error::invalid("type", "cannot be spherical in 2D; use revolute"))
            }
            (JointKind::Spherical, Some(_)) => Err(Error::invalid("limits", "are only for revolute joints")),
            (_, Some([low, high])) => {
                finite("limits", [low, high])?;
                require(low <= high, "limits", &format!("must start at or below its end of {high}"), low)
            }
            (_, None) => Ok(()),
        }
    }

    /// A rotation that takes Z to the axis.
    fn frame(&self) -> Result<Rotation<D>, Error> {
        let axis = if D::AXES == 2 { Vec3::Z } else { self.axis }.as_dvec3();
        let axis = axis.try_normalize().ok_or_else(|| Error::invalid("axis", "must not be zero"))?;
        let halfway = Quat::from_xyzw(-axis.y as f32, axis.x as f32, 0.0, (1.0 + axis.z) as f32);
        let opposite = axis.z < -1.0 + 1e-9;
        Ok(Rotation::new(unit_rotation("axis", if opposite { Quat::from_xyzw(1.0, 0.0, 0.0, 0.0) } else { halfway })?))
    }
}

record! {
    /// Holds two anchors together.
    struct Pin {
        impulse: Linear<D, L>,
        /// From each centre of mass, in that body's frame.
        anchors: [Linear<D, L>; 2],
    }
}

record! {
    /// What a step changes of a [`Hinge`].
    struct HingeState {
        /// Counts whole turns.
        angle: L,
        limit_impulses: [L; 2],
        /// Unused in 2D.
        swing_impulse: Flat<D, L>,
    }
}

record! {
    /// Keeps the Z axes of two frames together, and the angle about them within limits.
    struct Hinge {
        state: HingeState<D, L>,
        /// In each body's frame.
        frames: [Rotation<D, L>; 2],
        limits: [L; 2],
        /// 1 if the hinge acts, else 0.
        enabled: L,
    }
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Joint<D: Dim> {
    pub pin: Pin<D>,
    pub bodies: [Key; 2],
    /// Whether the islands hold it, and so the solver.
    pub tied: bool,
    pub hinge: Hinge<D>,
    pub id: JointId,
    pub def: JointDef<D>,
}

impl<D: Dim> Joint<D> {
    pub fn new(def: JointDef<D>, id: JointId, [a, b]: [&Body<D>; 2]) -> Result<Self, Error> {
        def.check()?;
        let anchor = |anchor, body: &Body<D>| Vector::lower(D::lift_vector(anchor)) - body.local_center;
        let pin = Pin { impulse: Vector::zero(), anchors: [anchor(def.anchor_a, a), anchor(def.anchor_b, b)] };
        let frame = def.frame()?;
        let frames = [frame, b.state.pose.rotation.inverse().after(&a.state.pose.rotation.after(&frame))];
        let hinged = def.kind == JointKind::Revolute && (D::AXES == 3 || def.limits.is_some());
        let (limits, enabled) = (def.limits.unwrap_or([-FAR, FAR]), f32::from(hinged));
        let hinge = Hinge { state: HingeState::default(), frames, limits, enabled };
        Ok(Self { pin, bodies: [a.key, b.key], tied: false, hinge, id, def })
    }

    pub fn is_alive(&self) -> bool {
        self.id.serial != 0
    }

    #[inline(always)]
    pub fn is_hinged(&self) -> bool {
        self.hinge.enabled.positive()
    }
}
