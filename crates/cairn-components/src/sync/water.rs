//! Puts waters and exclusions into the world, moves them, and takes them out.

use super::assembly::is_moving;
use super::{Simulation, Work};
use crate::entities::{is_active_in_hierarchy, lineage};
use crate::{Dimension, Entities, Fault, Pose, Water, WaterExclusion, world_pose};
use cairn_sim::{ExclusionDef, ExclusionId, WaterId};

/// What an entity with either component has in the world.
#[derive(Clone, Copy, Default)]
pub(super) struct WaterLink {
    water: Option<WaterId>,
    /// Stale once its owner has left the world.
    exclusion: Option<ExclusionId>,
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn water(&self, entity: E::Key) -> Option<WaterId> {
        self.waters.get(&entity)?.water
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
        let water = self.put_water(entities, entity, water.filter(|_| active));
        let exclusion = self.put_exclusion(entities, entity, exclusion.filter(|_| active));
        water.map_err(|fault| fault.within(Water::NAME))?;
        exclusion.map_err(|fault| fault.within(WaterExclusion::<D>::NAME))
    }

    fn put_water(&mut self, entities: &E, entity: E::Key, water: Option<Water>) -> Result<(), Fault> {
        let wanted = water.map(|water| {
            if lineage(entities, entity).any(|entity| is_moving::<D, E>(entities, entity)) {
                return Err(Fault::new("", "is on or under a moving body, which is not supported yet"));
            }
            let definition = water.definition(&world_pose(entities, entity));
            Ok(definition.check().map(|()| definition)?)
        });
        let link = &mut self.waters.entry(entity).or_default().water;
        match (*link, &wanted) {
            (Some(id), Some(Ok(definition))) => self.world.set_water(id, *definition)?,
            (None, Some(Ok(definition))) => *link = Some(self.world.add_water(*definition)?),
            _ => link.take().map_or(Ok(()), |id| self.world.remove_water(id))?,
        }
        wanted.transpose().map(drop)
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

    pub(super) fn unlink_water(&mut self, entity: E::Key) {
        let WaterLink { water, exclusion } = self.waters.remove(&entity).unwrap_or_default();
        if let Some(id) = water {
            self.world.remove_water(id).expect("only this removes a linked water");
        }
        if let Some(id) = exclusion {
            _ = self.world.remove_exclusion(id);
        }
    }
}
