//! What happened in a step or frame, by entity and for either dimension. In 2D, Z is 0.

use crate::EntityShape;
use cairn_sim::{MeshPart, Phase};
use glam::{DVec3, Vec3};

/// Two shapes began, went on or ceased to touch. After an exit, either entity may be gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Message))]
pub struct Contact<K> {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// Stays come only on request. A contact that is looked up, and is no event, is a stay.
    pub phase: Phase,
    /// Whether either shape is a sensor.
    pub sensor: bool,
    /// Of the world in which it happened: 2 or 3.
    pub dimensions: usize,
    /// The entity of the sensor's body, or else of the older body.
    pub a: K,
    /// The entity of the other body.
    pub b: K,
    /// A's shape and B's.
    pub shapes: [EntityShape<K>; 2],
    /// The triangle, edge, cell or tile at `point`, if either shape has such parts.
    pub part: Option<MeshPart>,
    /// The middle of where they press on each other. Sensors and exits have none.
    pub point: Option<DVec3>,
    /// The unit normal from A to B, if there is a point.
    pub normal: Vec3,
    /// The deepest overlap, or 0.
    pub penetration: f32,
    /// What pushed them apart during the step.
    pub impulse: f32,
}

impl<K: Copy + PartialEq> Contact<K> {
    /// The entity of the other body, if `entity` has the body or the collider of one side.
    pub fn other(&self, entity: K) -> Option<K> {
        self.seen_from(entity).map(|contact| contact.b)
    }

    /// With `entity` as A, if it has the body or the collider of one side.
    pub fn seen_from(&self, entity: K) -> Option<Self> {
        let [a, b] = self.shapes.map(|shape| shape.is_on(entity));
        if a { Some(*self) } else { b.then(|| self.reversed()) }
    }

    /// With the sides swapped, and the normal to match.
    pub fn reversed(&self) -> Self {
        Self {
            a: self.b,
            b: self.a,
            shapes: [self.shapes[1], self.shapes[0]],
            normal: Vec3::ZERO - self.normal,
            ..*self
        }
    }
}

/// One shape struck another, and either collider asked for `hit_events`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Message))]
pub struct Hit<K> {
    /// How fast they approached each other along the normal.
    pub speed: f32,
    /// Who struck, and where. Its phase is an enter.
    pub contact: Contact<K>,
}

/// A joint bore more than its `break_force` or `break_torque`. It stays broken until its component changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Message))]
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

/// A body fell asleep or woke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Message))]
pub struct SleepChange<K> {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// The body's entity.
    pub entity: K,
    /// False if it woke.
    pub asleep: bool,
}
