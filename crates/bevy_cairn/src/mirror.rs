//! A checked copy of the entities that physics needs: those with one of its components, and their ancestors.
//!
//! Any system may write anything to a component, and a `Transform` is in `f32` and between two steps. So the sync
//! rules work on this copy, which also lets a system call them with no more than one resource.

use crate::ToBevy;
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform as BevyTransform;
use cairn_components::{
    CharacterController, Collider, Dimension, Entities, Joint, Rigidbody, Transform, Vehicle, Water, WaterExclusion,
};
use cairn_sim::Body;
use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Deref;

pub(crate) struct Row {
    pub entity: Entity,
    pub transform: Transform,
    /// What the entity's `Transform` held when it was last read or written. `None` until a sound one is read.
    pub shown: Option<BevyTransform>,
    /// Where it was before the last step, unless its move is to be drawn as done.
    pub before: Option<BevyTransform>,
    /// Whether it is in [`Mirror::moved`].
    pub is_listed: bool,
    pub is_disabled: bool,
    pub parent: Option<Entity>,
    /// By creation order.
    children: BTreeMap<u64, Entity>,
    order: u64,
    components: Vec<Box<dyn Any + Send + Sync>>,
}

impl Row {
    pub fn put<T: Any + Send + Sync>(&mut self, component: T) {
        self.remove::<T>();
        self.components.push(Box::new(component));
    }

    pub fn remove<T: Any>(&mut self) {
        self.components.retain(|component| !component.is::<T>());
    }

    /// Call it before the transform changes.
    #[inline]
    pub fn note_move(&mut self, is_smooth: bool, moved: &mut Vec<Entity>) {
        self.before = is_smooth.then(|| self.before.unwrap_or_else(|| self.transform.to_bevy()));
        if !std::mem::replace(&mut self.is_listed, true) {
            moved.push(self.entity);
        }
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    all: Vec<Row>,
    /// By the entity's index. An entry may be out of date.
    places: Vec<u32>,
}

impl Rows {
    #[inline]
    fn place(&self, entity: Entity) -> Option<usize> {
        let place = *self.places.get(entity.index_u32() as usize)? as usize;
        (self.all.get(place)?.entity == entity).then_some(place)
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Row> {
        self.place(entity).map(|place| &self.all[place])
    }

    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Row> {
        self.place(entity).map(|place| &mut self.all[place])
    }

    fn index(&mut self, place: usize) {
        if let Some(index) = self.all.get(place).map(|row| row.entity.index_u32() as usize) {
            self.places.resize(self.places.len().max(index + 1), 0);
            self.places[index] = place as u32;
        }
    }
}

/// The entities of a Bevy world, as physics sees them.
#[derive(Default)]
pub struct Mirror {
    pub(crate) rows: Rows,
    admitted: u64,
    /// The entities whose parent, transform and `Disabled` are yet to be read.
    pub(crate) unplaced: Vec<Entity>,
    /// Those that moved since the last fixed step began.
    pub(crate) moved: Vec<Entity>,
    /// Whether one is running.
    pub(crate) in_fixed_step: bool,
}

impl Mirror {
    /// The entity's row, which is made if there is none.
    pub(crate) fn admit(&mut self, entity: Entity) -> &mut Row {
        let place = self.rows.place(entity).unwrap_or_else(|| {
            self.admitted += 1;
            self.unplaced.push(entity);
            self.rows.all.push(Row {
                entity,
                transform: Transform::default(),
                shown: None,
                before: None,
                is_listed: false,
                is_disabled: false,
                parent: None,
                children: BTreeMap::new(),
                order: self.admitted,
                components: Vec::new(),
            });
            let place = self.rows.all.len() - 1;
            self.rows.index(place);
            place
        });
        &mut self.rows.all[place]
    }

    /// Returns the former parent.
    pub(crate) fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Option<Entity> {
        let row = self.rows.get_mut(entity)?;
        let (order, former) = (row.order, std::mem::replace(&mut row.parent, parent));
        former.and_then(|former| self.rows.get_mut(former)?.children.remove(&order));
        parent.and_then(|parent| self.admit(parent).children.insert(order, entity));
        former
    }

    /// Drops the entity and then its ancestors, for as long as physics has no use for them.
    pub(crate) fn prune(&mut self, mut next: Option<Entity>, mut dropped: impl FnMut(Entity)) {
        while let Some(place) = next.and_then(|entity| self.rows.place(entity))
            && let Row { entity, components, children, .. } = &self.rows.all[place]
            && components.is_empty()
            && children.is_empty()
        {
            let entity = *entity;
            next = self.set_parent(entity, None);
            self.rows.all.swap_remove(place);
            self.rows.index(place);
            dropped(entity);
        }
    }

    fn component<T: Any>(&self, entity: Entity) -> Option<&T> {
        self.rows.get(entity)?.components.iter().find_map(|component| component.downcast_ref())
    }
}

impl Entities for Mirror {
    type Key = Entity;

    fn key_to_bits(key: Entity) -> u64 {
        key.to_bits()
    }

    #[inline]
    fn key_from_bits(bits: u64) -> Entity {
        Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER)
    }

    fn creation_order(&self, entity: Entity) -> Option<u64> {
        self.rows.get(entity).map(|row| row.order)
    }

    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.rows.get(entity)?.parent
    }

    fn for_each_child(&self, entity: Entity, visit: impl FnMut(Entity)) {
        self.rows.get(entity).into_iter().flat_map(|row| row.children.values()).copied().for_each(visit);
    }

    fn is_active(&self, entity: Entity) -> bool {
        self.rows.get(entity).is_some_and(|row| row.shown.is_some() && !row.is_disabled)
    }

    fn transform(&self, entity: Entity) -> Transform {
        self.rows.get(entity).map(|row| row.transform).unwrap_or_default()
    }

    fn rigidbody<D: Dimension>(&self, entity: Entity) -> Option<Rigidbody<D>> {
        self.component(entity).copied()
    }

    fn collider<D: Dimension>(&self, entity: Entity) -> Option<impl Deref<Target = Collider<D>>> {
        self.component::<Collider<D>>(entity)
    }

    fn character<D: Dimension>(&self, entity: Entity) -> Option<impl Deref<Target = CharacterController<D>>> {
        self.component::<CharacterController<D>>(entity)
    }

    fn joint<D: Dimension>(&self, entity: Entity) -> Option<Joint<D, Entity>> {
        self.component(entity).cloned()
    }

    fn vehicle(&self, entity: Entity) -> Option<impl Deref<Target = Vehicle>> {
        self.component::<Vehicle>(entity)
    }

    fn water(&self, entity: Entity) -> Option<Water> {
        self.component(entity).copied()
    }

    fn water_exclusion<D: Dimension>(&self, entity: Entity) -> Option<WaterExclusion<D>> {
        self.component(entity).cloned()
    }

    fn write_transform(&mut self, entity: Entity, transform: Transform) {
        if let Some(row) = self.rows.get_mut(entity) {
            row.note_move(self.in_fixed_step, &mut self.moved);
            row.transform = transform;
        }
    }

    fn follow_bodies<'a, D: Dimension>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body<D>>,
        related: &mut Vec<Entity>,
    ) {
        bodies.for_each(|body| {
            let entity = Self::key_from_bits(body.user_data());
            match self.rows.get_mut(entity).filter(|row| row.parent.is_none() && row.children.is_empty()) {
                Some(row) => {
                    row.note_move(true, &mut self.moved);
                    row.transform.follow(body);
                }
                None => related.push(entity),
            }
        });
    }
}
