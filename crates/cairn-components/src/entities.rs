//! What physics needs of an entity store.

use crate::{
    CharacterController, Collider, Dimension, Fault, Joint, Pose, Rigidbody, Transform, Vehicle, Water, WaterExclusion,
    require,
};
use cairn_sim::Body;
use glam::{DQuat, DVec3};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Deref;

/// A store of entities with components and a hierarchy that has no cycles.
///
/// Components are taken to have passed their `check`. A removed entity reads as one with nothing on it.
pub trait Entities: 'static {
    /// Names an entity.
    type Key: Copy + Ord + Hash + Debug + Send + Sync + Serialize + DeserializeOwned + 'static;

    /// The key as the user data of a body or shape.
    fn key_to_bits(key: Self::Key) -> u64;
    /// The key that gave these bits.
    fn key_from_bits(bits: u64) -> Self::Key;

    /// A number that is the entity's alone and rises with each new one. Bodies and joints are made in this order.
    fn creation_order(&self, entity: Self::Key) -> Option<u64>;
    /// The entity's parent.
    fn parent(&self, entity: Self::Key) -> Option<Self::Key>;
    /// Visits the entity's children, in an order that is the same on every run.
    fn for_each_child(&self, entity: Self::Key, visit: impl FnMut(Self::Key));
    /// The entity's own active flag, whatever those of its ancestors.
    fn is_active(&self, entity: Self::Key) -> bool;

    /// The entity's transform.
    fn transform(&self, entity: Self::Key) -> Transform;
    /// The entity's rigidbody.
    fn rigidbody<D: Dimension>(&self, entity: Self::Key) -> Option<Rigidbody<D>>;
    /// The entity's collider.
    fn collider<D: Dimension>(&self, entity: Self::Key) -> Option<impl Deref<Target = Collider<D>>>;
    /// The entity's character.
    fn character<D: Dimension>(&self, entity: Self::Key) -> Option<impl Deref<Target = CharacterController<D>>>;
    /// The entity's joint.
    fn joint<D: Dimension>(&self, entity: Self::Key) -> Option<Joint<D, Self::Key>>;
    /// The entity's vehicle.
    fn vehicle(&self, entity: Self::Key) -> Option<impl Deref<Target = Vehicle>>;
    /// The entity's water.
    fn water(&self, entity: Self::Key) -> Option<Water>;
    /// The space that the entity keeps water out of.
    fn water_exclusion<D: Dimension>(&self, entity: Self::Key) -> Option<WaterExclusion<D>>;

    /// Writes a transform after a step. This is not a [`Change`].
    fn write_transform(&mut self, entity: Self::Key, transform: Transform);

    /// Calls [`Transform::follow`] for each body whose entity has neither parent nor child, and adds the entities of
    /// the other bodies to `related`. A body's user data is its entity's key.
    ///
    /// This runs for every moving body in every step, so the store walks its own columns here.
    fn follow_bodies<'a, D: Dimension>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body<D>>,
        related: &mut Vec<Self::Key>,
    );
}

/// What was added, edited or removed on an entity. The numbers are the component's dimension, 2 or 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Change {
    /// Its transform. The kinematic bodies at and under it sweep there, and the others are teleported.
    Transform,
    /// Its parent or its active flag, or its transform by a teleport. All bodies at and under it are teleported.
    Placement,
    /// Its rigidbody or character, which the colliders of its descendants may belong to.
    Rigidbody(usize),
    /// Its collider. This also serves for a rigidbody when every descendant is noted too, as when a scene is loaded.
    Collider(usize),
    /// Its joint.
    Joint(usize),
    /// Its vehicle.
    Vehicle,
    /// Its water, or its exclusion of water.
    Water,
    /// Its transform, by a move along the world's Z, as to sort sprites. 2D bodies do not notice.
    Depth,
}

/// An entity's frame in the world.
pub fn world_pose<E: Entities>(entities: &E, entity: E::Key) -> Pose {
    parent_pose(entities, entity).then(&entities.transform(entity))
}

/// The transform that gives an entity this pose in the world. It keeps its scale, and in 2D its Z.
pub fn transform_for<D: Dimension, E: Entities>(
    entities: &E,
    entity: E::Key,
    position: DVec3,
    rotation: DQuat,
) -> Transform {
    let (parent, mut transform) = (parent_pose(entities, entity), entities.transform(entity));
    transform.place::<D>(parent.point_to_local(position), parent.rotation_to_local(rotation).as_quat());
    transform
}

pub(crate) fn parent_pose<E: Entities>(entities: &E, entity: E::Key) -> Pose {
    entities.parent(entity).map_or(Pose::IDENTITY, |parent| world_pose(entities, parent))
}

/// The entity, then its parent, and so on up.
pub fn lineage<E: Entities>(entities: &E, entity: E::Key) -> impl Iterator<Item = E::Key> {
    std::iter::successors(Some(entity), |&entity| entities.parent(entity))
}

/// Refuses a new parent that is the entity or one of its descendants.
pub fn check_parent<E: Entities>(entities: &E, entity: E::Key, parent: E::Key) -> Result<(), Fault> {
    let is_above = lineage(entities, parent).all(|ancestor| ancestor != entity);
    require(is_above, "parent", || "makes a cycle: the entity would be its own ancestor".into())
}

/// Whether an entity and all of its ancestors are active.
pub fn is_active_in_hierarchy<E: Entities>(entities: &E, entity: E::Key) -> bool {
    lineage(entities, entity).all(|entity| entities.is_active(entity))
}
