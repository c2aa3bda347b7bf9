//! A link between the bodies of two entities.

use crate::fault::{finite, require};
use crate::{Dimension, Fault};
use cairn_sim::JointKind;
use glam::Vec3;

/// Joins two bodies, whose entities are named by `K`. It may sit on either of them or on any other entity.
///
/// The poses that the bodies have when it is first built are its rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint<D: Dimension, K> {
    /// `type` in scene files.
    pub kind: JointKind,
    /// An entity with a rigidbody, or with a collider that is static by itself.
    pub body_a: K,
    /// Another such entity.
    pub body_b: K,
    /// The pivot in A's frame. If unset, where B's anchor is in the rest pose; if both are unset, A's origin.
    pub anchor_a: Option<D::Vector>,
    /// The pivot in B's frame. If unset, where A's anchor is in the rest pose.
    pub anchor_b: Option<D::Vector>,
    /// The axis of a 3D revolute joint, in A's frame. Z by default.
    pub axis: Vec3,
    /// The lowest and highest angle of a revolute joint, in radians from the rest pose.
    pub limits: Option<[f32; 2]>,
    /// Whether the two bodies collide with each other.
    pub collide_connected: bool,
}

impl<D: Dimension, K: PartialEq> Joint<D, K> {
    /// A joint without limits at A's origin.
    pub fn new(kind: JointKind, body_a: K, body_b: K) -> Self {
        let (anchor_a, anchor_b, limits) = (None, None, None);
        Self { kind, body_a, body_b, anchor_a, anchor_b, axis: Vec3::Z, limits, collide_connected: false }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_fields().map_err(|fault| fault.within(D::JOINT))
    }

    fn check_fields(&self) -> Result<(), Fault> {
        let revolute = self.kind == JointKind::Revolute;
        require(revolute || D::DIMENSIONS == 3, "type", || "can be spherical only in 3D: use revolute".into())?;
        require(self.body_a != self.body_b, "body_b", || "must differ from `body_a`".into())?;
        for (field, anchor) in [("anchor_a", self.anchor_a), ("anchor_b", self.anchor_b)] {
            finite(field, &D::lift_vector(anchor.unwrap_or_default()).to_array())?;
        }
        finite("axis", &self.axis.to_array())?;
        require(self.axis != Vec3::ZERO, "axis", || "must not be zero".into())?;
        require(self.axis == Vec3::Z || (revolute && D::DIMENSIONS == 3), "axis", || {
            "applies only to a 3D revolute joint".into()
        })?;
        let Some([low, high]) = self.limits else { return Ok(()) };
        require(revolute, "limits", || "are not supported yet on a spherical joint".into())?;
        finite("limits", &[low, high])?;
        require(low <= high, "limits", || format!("must be low then high, but are {low} and {high}"))
    }
}
