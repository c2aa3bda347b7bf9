//! The calls that add, change and drive vehicles.

use super::World;
use crate::vehicle::Vehicle;
use crate::{BodyId, D3, Error, VehicleDef, VehicleInput};

impl World<D3> {
    /// Puts wheels on a body, whose id then also names the vehicle. They act while it is dynamic and enabled.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// world.add_body(BodyDef::fixed().shape(Shape::cuboid(200.0, 1.0, 200.0)))?;
    /// let chassis = BodyDef::dynamic().at([0.0, 1.2, 0.0]).shape(Shape::cuboid(1.8, 0.6, 4.2)).mass(1200.0);
    /// let car = world.add_body(chassis)?;
    /// world.add_vehicle(car, VehicleDef::car(1.8, 0.6, 4.2))?;
    /// world.drive(car, VehicleInput::new().throttle(1.0))?;
    /// (0..120).for_each(|_| world.step());
    /// assert!(world.vehicle_speed(car)? > 10.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the definition is bad, or the body is a character or already a vehicle.
    pub fn add_vehicle(&mut self, chassis: BodyId, def: VehicleDef) -> Result<(), Error> {
        self.live(chassis)?;
        if self.character(chassis).is_some() || self.vehicle(chassis).is_some() {
            return Err(Error::invalid("chassis", "must not be a character or a vehicle already"));
        }
        def.check().map(|()| self.put_vehicle(chassis, Some(def)))
    }

    /// Replaces a vehicle's definition, and wakes it. It keeps its input, and its wheels keep turning.
    pub fn set_vehicle(&mut self, chassis: BodyId, def: VehicleDef) -> Result<(), Error> {
        if self.find_vehicle(chassis)?.def != def {
            def.check()?;
            self.put_vehicle(chassis, Some(def));
        }
        Ok(())
    }

    /// Changes some fields of a vehicle, as [`set_vehicle`](Self::set_vehicle) does.
    pub fn edit_vehicle(&mut self, chassis: BodyId, edit: impl FnOnce(&mut VehicleDef)) -> Result<(), Error> {
        let mut def = self.find_vehicle(chassis)?.def.clone();
        edit(&mut def);
        self.set_vehicle(chassis, def)
    }

    /// Takes the wheels off, and leaves the body. Removing the body removes its vehicle too.
    pub fn remove_vehicle(&mut self, chassis: BodyId) -> Result<(), Error> {
        self.vehicle_place(chassis).map(|_| self.put_vehicle(chassis, None))
    }

    /// Sets the pedals and the steering until the next call. Each is clamped to its range.
    /// A change wakes the vehicle, and so does any throttle.
    pub fn drive(&mut self, chassis: BodyId, input: VehicleInput) -> Result<(), Error> {
        let (place, input) = (self.vehicle_place(chassis)?, input.clamped()?);
        if std::mem::replace(&mut self.vehicles.all[place].input, input) != input || input.throttle != 0.0 {
            self.rouse(self[chassis].key);
        }
        Ok(())
    }

    /// What [`drive`](Self::drive) last set.
    pub fn vehicle_input(&self, chassis: BodyId) -> Result<VehicleInput, Error> {
        Ok(self.find_vehicle(chassis)?.input)
    }

    /// The speed of the chassis in the world along its `forward`, which is negative in reverse.
    pub fn vehicle_speed(&self, chassis: BodyId) -> Result<f32, Error> {
        let (forward, state) = (self.find_vehicle(chassis)?.axes.forward, &self[chassis].state);
        Ok(state.pose.rotation.inverse().apply(state.velocity.linear).lift().dot(forward))
    }

    fn find_vehicle(&self, chassis: BodyId) -> Result<&Vehicle, Error> {
        Ok(&self.vehicles.all[self.vehicle_place(chassis)?])
    }

    fn vehicle_place(&self, chassis: BodyId) -> Result<usize, Error> {
        self.vehicles.place_of(chassis).map_err(|_| match self.live(chassis) {
            Ok(_) => Error::invalid("chassis", "must be a vehicle, but has no wheels"),
            Err(stale) => stale,
        })
    }
}
