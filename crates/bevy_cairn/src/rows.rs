//! The mirror's storage, by entity.

use crate::placement::{Placement, Pose};
use bevy_ecs::entity::Entity;
use cairn_sim::glam::Vec3;
use std::any::Any;
use std::collections::BTreeMap;

/// All that is known of an entity, but for its [`Placement`].
pub(crate) struct Row {
    pub scale: Vec3,
    /// What its `Transform` holds while its placement is ahead.
    pub shown: Pose,
    pub is_disabled: bool,
    pub parent: Option<Entity>,
    /// By creation order.
    pub children: BTreeMap<u64, Entity>,
    pub order: u64,
    components: Vec<Box<dyn Any + Send + Sync>>,
}

impl Row {
    pub fn component<T: Any>(&self) -> Option<&T> {
        self.components.iter().find_map(|component| component.downcast_ref())
    }

    pub fn put<T: Any + Send + Sync>(&mut self, component: T) {
        self.remove::<T>();
        self.components.push(Box::new(component));
    }

    pub fn remove<T: Any>(&mut self) {
        self.components.retain(|component| !component.is::<T>());
    }

    pub fn is_needed(&self) -> bool {
        !self.components.is_empty() || !self.children.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    rows: Vec<Row>,
    placements: Vec<Placement>,
    /// Where both are, by the entity's index. An entry may be out of date.
    places: Vec<u32>,
    added: u64,
}

impl Rows {
    #[inline]
    fn place(&self, entity: Entity) -> Option<usize> {
        let place = *self.places.get(entity.index_u32() as usize)? as usize;
        (self.placements.get(place)?.entity == entity).then_some(place)
    }

    pub fn get(&self, entity: Entity) -> Option<&Row> {
        self.both(entity).map(|(row, _)| row)
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Row> {
        self.both_mut(entity).map(|(row, _)| row)
    }

    pub fn both(&self, entity: Entity) -> Option<(&Row, &Placement)> {
        self.place(entity).map(|place| (&self.rows[place], &self.placements[place]))
    }

    pub fn both_mut(&mut self, entity: Entity) -> Option<(&mut Row, &mut Placement)> {
        self.place(entity).map(|place| (&mut self.rows[place], &mut self.placements[place]))
    }

    #[inline]
    pub fn placement_mut(&mut self, entity: Entity) -> Option<&mut Placement> {
        self.place(entity).map(|place| &mut self.placements[place])
    }

    /// Adds an entity that is not there yet.
    pub fn add(&mut self, entity: Entity) {
        self.added += 1;
        self.placements.push(Placement::new(entity));
        self.rows.push(Row {
            scale: Vec3::ONE,
            shown: Pose::default(),
            is_disabled: false,
            parent: None,
            children: BTreeMap::new(),
            order: self.added,
            components: Vec::new(),
        });
        self.index(self.rows.len() - 1);
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some(place) = self.place(entity) {
            self.rows.swap_remove(place);
            self.placements.swap_remove(place);
            self.index(place);
        }
    }

    fn index(&mut self, place: usize) {
        if let Some(index) = self.placements.get(place).map(|placement| placement.entity.index_u32() as usize) {
            self.places.resize(self.places.len().max(index + 1), 0);
            self.places[index] = place as u32;
        }
    }
}
