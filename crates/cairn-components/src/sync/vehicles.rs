//! Puts wheels on bodies, drives them, and takes them off.

use super::{Simulation, Work};
use crate::{Dimension, Entities, Fault};

impl<D: Dimension, E: Entities> Simulation<D, E> {
    /// After an entity's body was built, perhaps with other shapes or another scale.
    pub(super) fn queue_vehicle(&mut self, entities: &E, entity: E::Key) {
        if D::DIMENSIONS == 3 && entities.vehicle(entity).is_some() {
            self.vehicles.remove(&entity);
            self.vehicle_queue.push(entity, Work::EDIT);
        }
    }

    /// One that is at fault has no wheels.
    pub(super) fn update_vehicle(&mut self, entities: &E, entity: E::Key) -> Result<(), Fault> {
        let built = self.vehicles.remove(&entity);
        let Some((id, scale)) = self.bodies.get(&entity).and_then(|link| Some((link.id?, link.scale))) else {
            return Ok(());
        };
        let Some(vehicle) = entities.vehicle(entity) else {
            self.revise(entity);
            return Ok(D::set_vehicle(&mut self.world, id, None)?);
        };
        let built = match built.filter(|built| !built.is_built_unlike(&vehicle)) {
            Some(built) => built,
            None => {
                self.revise(entity);
                let def = vehicle.definition(self.world.shapes(id), scale.as_vec3(), &self.layers);
                def.and_then(|def| Ok(D::set_vehicle(&mut self.world, id, Some(def))?))
                    .inspect_err(|_| _ = D::set_vehicle(&mut self.world, id, None))?;
                vehicle.clone()
            }
        };
        self.vehicles.insert(entity, built);
        Ok(D::drive(&mut self.world, id, vehicle.input)?)
    }
}
