//! A link between the bodies of two entities.

use crate::{Dimension, Fault};
use cairn_sim::{JointDef, JointKind};
use std::ops::{Deref, DerefMut};

/// Joins two bodies, whose entities are named by `K`. It may sit on either of them or on any other entity.
///
/// It is a [`JointDef`] whose bodies are entities, each with a rigidbody or with a collider that is static by itself.
/// What is left unset comes from the poses that they have when it is first built. Anchors and paths are scaled with
/// their entities. Its `user_data` stays here: in the world it is the bits of the entity that it sits on.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound(serialize = "K: serde::Serialize", deserialize = "K: serde::Deserialize<'de>"))]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct Joint<D: Dimension, K>(pub JointDef<D, K>);

impl<D: Dimension, K: PartialEq> Joint<D, K> {
    /// A joint with the defaults of its kind.
    pub fn new(kind: JointKind, body_a: K, body_b: K) -> Self {
        Self(JointDef::new(kind, body_a, body_b))
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        self.0.check().map_err(|error| Fault::from(error).within(D::JOINT))
    }
}

impl<D: Dimension, K> From<JointDef<D, K>> for Joint<D, K> {
    fn from(definition: JointDef<D, K>) -> Self {
        Self(definition)
    }
}

impl<D: Dimension, K> Deref for Joint<D, K> {
    type Target = JointDef<D, K>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<D: Dimension, K> DerefMut for Joint<D, K> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
