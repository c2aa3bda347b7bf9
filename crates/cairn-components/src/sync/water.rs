//! Puts waters and exclusions into the world, moves them, and takes them out.

use super::assembly::{is_carried, is_moving};
use super::{Simulation, Work};
use crate::entities::{is_active_in_hierarchy, lineage};
use crate::{Dimension, Entities, Fault, Pose, Water, WaterExclusion, world_pose};
use cairn_sim::{ExclusionDef, ExclusionId, WaterId};

/// What an entity with either component has in the world.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct WaterLink {
    water: Option<WaterId>,
    /// Stale once its owner has left the world.
    exclusion: Option<ExclusionId>,
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn water(&self, entity: E::Key) -> Option<WaterId> {
        self.waters.get(&entity)?.water
    }

    pub(crate) fn water_entity(&self, water: WaterId) -> Option<E::Key> {
        self.water_entities.get(&water).copied()
    }

    /// Before a step: moves the waters and exclusions that a body carries, and that are not fixed to it in the world.
    pub(super) fn move_carried_waters(&mut self, entities: &E) {
        for entity in std::mem::take(&mut self.carried_waters).into_values() {
            // A fault is reported when the component or its transform is next written.
            _ = self.update_water(entities, entity);
        }
    }

    /// Queues the waters and exclusions on and under an entity.
    pub(super) fn queue_waters(&mut self, entities: &E, entity: E::Key) {
        if self.waters.contains_key(&entity) {
            self.water_queue.push(entity, Work::EDIT);
        }
        if !self.waters.is_empty() {
            entities.for_each_child(entity, |child| self.queue_waters(entities, child));
        }
    }

    pub(super) fn update_water(&mut self, entities: &E, entity: E::Key) -> Result<(), Fault> {
        let (water, exclusion) = (entities.water(entity), entities.water_exclusion::<D>(entity));
        if water.is_none() && exclusion.is_none() {
            self.unlink_water(entity);
            return Ok(());
        }
        let active = is_active_in_hierarchy(entities, entity);
        // An exclusion moves with its owner by itself.
        let is_loose = water.is_some() || !lineage(entities, entity).any(|entity| self.body(entity).is_some());
        if active && is_loose && (is_moving::<D, E>(entities, entity) || is_carried::<D, E>(entities, entity)) {
            self.carried_waters.extend(entities.creation_order(entity).map(|order| (order, entity)));
        }
        let water = self.put_water(entities, entity, water.filter(|_| active));
        let exclusion = self.put_exclusion(entities, entity, exclusion.filter(|_| active));
        water.map_err(|fault| fault.within(Water::NAME))?;
        exclusion.map_err(|fault| fault.within(WaterExclusion::<D>::NAME))
    }

    fn put_water(&mut self, entities: &E, entity: E::Key, water: Option<Water>) -> Result<(), Fault> {
        let wanted = water.map(|water| {
            let definition = water.definition(&world_pose(entities, entity));
            definition.check().map(|()| definition)
        });
        let link = &mut self.waters.entry(entity).or_default().water;
        match (*link, &wanted) {
            (Some(id), Some(Ok(definition))) if self.world.water(id) == Some(definition) => {}
            (Some(id), Some(Ok(definition))) => self.world.set_water(id, *definition)?,
            (None, Some(Ok(definition))) => {
                self.water_entities.insert(*link.insert(self.world.add_water(*definition)?), entity);
            }
            _ => link.take().into_iter().for_each(|id| self.take_water_out(id)),
        }
        Ok(wanted.transpose().map(drop)?)
    }

    fn put_exclusion(
        &mut self,
        entities: &E,
        entity: E::Key,
        exclusion: Option<WaterExclusion<D>>,
    ) -> Result<(), Fault> {
        if let Some(id) = self.waters.entry(entity).or_default().exclusion.take() {
            // Its owner may have taken it along.
            _ = self.world.remove_exclusion(id);
        }
        let Some(exclusion) = exclusion else { return Ok(()) };
        let mut pose = world_pose(entities, entity);
        let owner = lineage(entities, entity).find_map(|entity| Some((entity, self.body(entity)?.id())));
        if let Some((owner, _)) = owner {
            let Pose { position, rotation, .. } = world_pose(entities, owner);
            pose.position = rotation.conjugate() * (pose.position - position);
            pose.rotation = rotation.conjugate() * pose.rotation;
        }
        let definition = ExclusionDef { owner: owner.map(|(_, id)| id), ..exclusion.definition(&pose)? };
        self.waters.entry(entity).or_default().exclusion = Some(self.world.add_exclusion(definition)?);
        Ok(())
    }

    fn take_water_out(&mut self, id: WaterId) {
        self.water_entities.remove(&id);
        _ = self.world.remove_water(id);
    }

    pub(super) fn unlink_water(&mut self, entity: E::Key) {
        let WaterLink { water, exclusion } = self.waters.remove(&entity).unwrap_or_default();
        water.into_iter().for_each(|id| self.take_water_out(id));
        if let Some(id) = exclusion {
            _ = self.world.remove_exclusion(id);
        }
    }
}
