//! The `hecs` world as physics sees it.

use crate::Tracked;
use crate::snapshot::Columns;
use cairn_components::{
    CharacterController, Collider, Dimension, Entities, Joint, Rigidbody, Transform, Vehicle, Water, WaterExclusion,
};
use cairn_sim::Body;
use hecs::{Entity, PreparedQuery, Ref, Without};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

/// Every entity has one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) creation_order: u64,
    pub(crate) id: Option<Arc<str>>,
}

/// Only an entity with a parent or a child has one, so the others are told apart by archetype alone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Family {
    pub(crate) parent: Option<Entity>,
    /// By creation order.
    pub(crate) children: BTreeMap<u64, Entity>,
}

/// Marks an entity whose own active flag is off.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Inactive;

/// A scene's entities.
#[derive(Default)]
pub struct Store {
    pub(crate) world: hecs::World,
    /// Every type that the world has had.
    pub(crate) columns: Columns,
}

type LoneTransforms = Without<&'static mut Tracked<Transform>, &'static Family>;

thread_local! {
    /// A plain view allocates each time, and a prepared one only when it meets another world or a new archetype.
    /// It cannot move between threads, so it is the thread's and not the scene's.
    static LONE_TRANSFORMS: RefCell<PreparedQuery<LoneTransforms>> = RefCell::default();
}

impl Store {
    pub(crate) fn get<T: hecs::Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.world.entity(entity).ok()?.get::<&T>()
    }

    pub(crate) fn get_mut<T: hecs::Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.world.query_one_mut::<&mut T>(entity).ok()
    }

    pub(crate) fn tracked<T: hecs::Component>(&self, entity: Entity) -> Option<Ref<'_, T>> {
        self.get::<Tracked<T>>(entity).map(|tracked| Ref::map(tracked, |tracked| &tracked.0))
    }
}

impl Entities for Store {
    type Key = Entity;

    fn key_to_bits(key: Entity) -> u64 {
        key.to_bits().get()
    }

    #[inline]
    fn key_from_bits(bits: u64) -> Entity {
        Entity::from_bits(bits).unwrap_or(Entity::DANGLING)
    }

    fn creation_order(&self, entity: Entity) -> Option<u64> {
        self.get::<Identity>(entity).map(|identity| identity.creation_order)
    }

    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Family>(entity)?.parent
    }

    fn for_each_child(&self, entity: Entity, visit: impl FnMut(Entity)) {
        if let Some(family) = self.get::<Family>(entity) {
            family.children.values().copied().for_each(visit);
        }
    }

    fn is_active(&self, entity: Entity) -> bool {
        !self.world.satisfies::<&Inactive>(entity)
    }

    fn transform(&self, entity: Entity) -> Transform {
        self.tracked(entity).as_deref().copied().unwrap_or_default()
    }

    fn rigidbody<D: Dimension>(&self, entity: Entity) -> Option<Rigidbody<D>> {
        self.tracked(entity).as_deref().copied()
    }

    fn collider<D: Dimension>(&self, entity: Entity) -> Option<impl Deref<Target = Collider<D>>> {
        self.tracked(entity)
    }

    fn character<D: Dimension>(&self, entity: Entity) -> Option<impl Deref<Target = CharacterController<D>>> {
        self.tracked(entity)
    }

    fn joint<D: Dimension>(&self, entity: Entity) -> Option<Joint<D, Entity>> {
        self.tracked(entity).as_deref().cloned()
    }

    fn vehicle(&self, entity: Entity) -> Option<impl Deref<Target = Vehicle>> {
        self.tracked(entity)
    }

    fn water(&self, entity: Entity) -> Option<Water> {
        self.tracked(entity).as_deref().copied()
    }

    fn water_exclusion<D: Dimension>(&self, entity: Entity) -> Option<WaterExclusion<D>> {
        self.tracked(entity).as_deref().cloned()
    }

    fn write_transform(&mut self, entity: Entity, transform: Transform) {
        if let Some(tracked) = self.get_mut(entity) {
            *tracked = Tracked(transform);
        }
    }

    fn follow_bodies<'a, D: Dimension>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body<D>>,
        related: &mut Vec<Entity>,
    ) {
        LONE_TRANSFORMS.with_borrow_mut(|query| {
            let mut transforms = query.view_mut(&mut self.world);
            // Unlike a `for` loop, this runs each part of a chained iterator as a tight loop of its own.
            bodies.for_each(|body| {
                let entity = Self::key_from_bits(body.user_data());
                match transforms.get_mut(entity) {
                    Some(transform) => transform.0.follow(body),
                    None => related.push(entity),
                }
            });
        });
    }
}
