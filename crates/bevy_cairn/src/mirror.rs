//! A checked copy of the entities that physics needs: those with one of its components, and their ancestors.
//!
//! Any system may write anything to a component, and a `Transform` is in `f32` and between two steps. So the sync
//! rules work on this copy, which also lets a system call them with no more than one resource.

use crate::placement::{Moves, Placement, Pose};
use crate::rows::{Row, Rows};
use bevy_ecs::entity::Entity;
use cairn_components::{
    CharacterController, Collider, Dimension, Entities, Joint, Rigidbody, Transform, Vehicle, Water, WaterExclusion,
};
use cairn_sim::Body;
use std::any::Any;
use std::ops::Deref;

/// The entities of a Bevy world, as physics sees them.
#[derive(Default)]
pub struct Mirror {
    pub(crate) rows: Rows,
    /// The entities whose parent, transform and `Disabled` are yet to be read.
    pub(crate) unplaced: Vec<Entity>,
    /// Those that were dropped while their `Transform` lagged, with what it held and what it should.
    pub(crate) leavers: Vec<(Entity, Pose, Pose)>,
    pub(crate) moves: Moves,
    /// Whether a fixed step is running.
    pub(crate) in_fixed_step: bool,
}

impl Mirror {
    /// The entity's row, which is made if there is none.
    pub(crate) fn admit(&mut self, entity: Entity) -> &mut Row {
        if self.rows.get(entity).is_none() {
            self.rows.add(entity);
            self.unplaced.push(entity);
        }
        self.rows.get_mut(entity).expect("it was added")
    }

    /// Returns the former parent.
    pub(crate) fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> Option<Entity> {
        let row = self.rows.get_mut(entity)?;
        let (order, former) = (row.order, std::mem::replace(&mut row.parent, parent));
        former.and_then(|former| self.rows.get_mut(former)?.children.remove(&order));
        parent.and_then(|parent| self.admit(parent).children.insert(order, entity));
        for entity in [Some(entity), former, parent].into_iter().flatten() {
            if let Some((row, placement)) = self.rows.both_mut(entity) {
                placement.is_related = row.parent.is_some() || !row.children.is_empty();
            }
        }
        former
    }

    /// Drops the entity and then its ancestors, for as long as physics has no use for them.
    pub(crate) fn prune(&mut self, mut next: Option<Entity>, mut dropped: impl FnMut(Entity)) {
        while let Some(entity) = next.filter(|&entity| self.rows.get(entity).is_some_and(|row| !row.is_needed())) {
            next = self.set_parent(entity, None);
            let poses = self.shown(entity).zip(self.rows.both(entity).map(|(_, placement)| placement.rounded()));
            self.leavers.extend(poses.filter(|(shown, last)| shown != last).map(|(shown, last)| (entity, shown, last)));
            self.rows.remove(entity);
            dropped(entity);
        }
    }

    /// What the entity's `Transform` held when it was last read or written, if that was sound.
    pub(crate) fn shown(&self, entity: Entity) -> Option<Pose> {
        let (row, placement) = self.rows.both(entity).filter(|(_, placement)| placement.is_sound)?;
        Some(if placement.is_ahead { row.shown } else { placement.drawn(&self.moves) })
    }

    /// Moves an entity ahead of its `Transform`, which holds `shown` until it is next written.
    pub(crate) fn move_ahead(&mut self, entity: Entity, transform: Transform, is_smooth: bool, shown: Option<Pose>) {
        if let Some((row, placement)) = self.rows.both_mut(entity) {
            placement.move_to(transform, is_smooth, &mut self.moves);
            (placement.is_ahead, placement.is_sound) = (true, shown.is_some());
            (row.scale, row.shown) = (transform.scale, shown.unwrap_or_default());
        }
    }

    /// Has an entity drawn where it is, and not on its way there.
    pub(crate) fn finish_move(&mut self, entity: Entity) {
        self.move_ahead(entity, self.transform(entity), false, self.shown(entity));
        self.rows.placement_mut(entity).into_iter().for_each(Placement::finish_move);
    }

    fn component<T: Any>(&self, entity: Entity) -> Option<&T> {
        self.rows.get(entity)?.component()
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
        self.rows.both(entity).is_some_and(|(row, placement)| placement.is_sound && !row.is_disabled)
    }

    fn transform(&self, entity: Entity) -> Transform {
        self.rows.both(entity).map(|(row, placement)| placement.transform(row.scale)).unwrap_or_default()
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
        self.move_ahead(entity, transform, self.in_fixed_step, self.shown(entity));
    }

    fn follow_bodies<'a, D: Dimension>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body<D>>,
        related: &mut Vec<Entity>,
    ) {
        for body in bodies {
            let entity = Self::key_from_bits(body.user_data());
            match self.rows.placement_mut(entity).filter(|placement| !placement.is_related) {
                // Transforms are written before the game runs again, so what they hold need not be kept.
                Some(placement) => {
                    let mut transform = placement.transform(Default::default());
                    transform.follow(body);
                    placement.move_to(transform, true, &mut self.moves);
                }
                None => related.push(entity),
            }
        }
    }
}
