//! What happened in a step or frame, by entity and for either dimension. In 2D, Z is 0.

use cairn_sim::{Phase, ShapeRef};
use glam::{DVec3, Vec3};

/// Two shapes began, went on or ceased to touch. After an exit, either entity may be gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<K> {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// Stays come only if either collider asks for them.
    pub phase: Phase,
    /// Whether A's shape is a sensor.
    pub sensor: bool,
    /// The entity of the sensor's body, or else of the older body.
    pub a: K,
    /// The entity of the other body.
    pub b: K,
    /// The entity whose collider has A's shape: `a` or one of its descendants.
    pub collider_a: K,
    /// The same for B.
    pub collider_b: K,
    /// A's shape and B's, with the `user_data` of their rigidbodies and colliders.
    pub shapes: [ShapeRef; 2],
    /// The middle of where they press on each other. Sensors and exits have none.
    pub point: Option<DVec3>,
    /// The unit normal from A to B, if there is a point.
    pub normal: Vec3,
    /// The deepest overlap, or 0.
    pub penetration: f32,
    /// What pushed them apart during the step.
    pub impulse: f32,
}

/// One shape struck another, and either collider asked for `hit_events`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<K> {
    /// How fast they approached each other along the normal.
    pub speed: f32,
    /// Who struck, and where. Its phase is an enter.
    pub contact: Contact<K>,
}

/// A joint bore more than its `break_force` or `break_torque`. It stays broken until its component changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrokenJoint<K> {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// The entity that has the joint.
    pub entity: K,
    /// The size of its force in that step.
    pub force: f32,
    /// The size of its torque.
    pub torque: f32,
}
