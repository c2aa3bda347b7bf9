//! The calls that change what a body is.

use super::World;
use crate::error::{finite, not_negative};
use crate::{BodyDef, BodyId, BodyType, Dim, Error, Filter, Locks, Shape};

impl<D: Dim> World<D> {
    /// The definition that would make a body as it is now, for another world or to change and add again.
    pub fn body_def(&self, id: BodyId) -> Option<BodyDef<D>> {
        (D::entry().definition)(self, id)
    }

    /// Changes any part of a body's definition. If the result is refused, nothing changes.
    ///
    /// The body keeps its id and joints, and wakes with all that it touches. Its mass follows its shapes.
    /// A touch that goes on causes no event. The cost grows with the number of its shapes and contacts.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// let ball = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.5)))?;
    /// world.edit_body(ball, |def| {
    ///     def.locks = Locks::PLANE;
    ///     def.shapes[0].restitution = Some(0.9);
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit_body(&mut self, id: BodyId, edit: impl FnOnce(&mut BodyDef<D>)) -> Result<(), Error> {
        let mut def = self.body_def(id).ok_or(Error::Stale("body"))?;
        edit(&mut def);
        (D::entry().rebuild_body)(self, id, def)
    }

    /// Changes what moves a body.
    pub fn set_body_type(&mut self, id: BodyId, body_type: BodyType) -> Result<(), Error> {
        if self.live(id)?.body_type() == body_type {
            Ok(())
        } else {
            self.edit_body(id, |def| def.body_type = body_type)
        }
    }

    /// A disabled body keeps its state, but does not move, collide or appear in queries. Its joints rest.
    pub fn set_enabled(&mut self, id: BodyId, enabled: bool) -> Result<(), Error> {
        if self.live(id)?.is_enabled() == enabled { Ok(()) } else { self.edit_body(id, |def| def.enabled = enabled) }
    }

    /// Replaces a body's mass. With 0 it follows from the shapes again.
    pub fn set_mass(&mut self, id: BodyId, mass: f32) -> Result<(), Error> {
        self.edit_body(id, |def| def.mass = mass)
    }

    /// Makes all shapes of a body sensors, or all solid.
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<(), Error> {
        self.edit_body(id, |def| def.shapes.iter_mut().for_each(|shape| shape.sensor = sensor))
    }

    /// Gives all shapes of a body this filter.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.edit_body(id, |def| def.shapes.iter_mut().for_each(|shape| shape.filter = filter))
    }

    /// Replaces the motion that a body is denied.
    pub fn set_locks(&mut self, id: BodyId, locks: Locks) -> Result<(), Error> {
        self.edit_body(id, |def| def.locks = locks)
    }

    /// Replaces a body's user data. Its touches exit under the old number, and enter under the new.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        self.edit_body(id, |def| def.user_data = user_data)
    }

    /// Adds a shape to a body, and returns its index.
    pub fn add_shape(&mut self, id: BodyId, shape: Shape<D>) -> Result<u32, Error> {
        let index = self.live(id)?.shape_count();
        (D::entry().put_shape)(self, id, index, shape).map(|()| index)
    }

    /// Changes one shape of a body. What `edit` leaves alone stays as it was.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let door = world.add_body(BodyDef::fixed().shape(Shape::rect(0.2, 2.0)))?;
    /// world.edit_shape(door, 0, |shape| shape.sensor = true)?;
    /// assert!(world.shape(door, 0).unwrap().sensor);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit_shape<T>(&mut self, id: BodyId, index: u32, edit: impl FnOnce(&mut Shape<D>) -> T) -> Result<T, Error> {
        let mut shape = self.live_shape(id, index)?.clone();
        let result = edit(&mut shape);
        (D::entry().put_shape)(self, id, index, shape).map(|()| result)
    }

    /// Replaces one shape of a body.
    pub fn set_shape(&mut self, id: BodyId, index: u32, shape: Shape<D>) -> Result<(), Error> {
        self.edit_shape(id, index, |old| *old = shape)
    }

    /// Removes a shape from a body. The later ones move up, and so exit and enter again under their new index.
    pub fn remove_shape(&mut self, id: BodyId, index: u32) -> Result<Shape<D>, Error> {
        let shape = self.live_shape(id, index)?.clone();
        self.edit_body(id, |def| _ = def.shapes.remove(index as usize)).map(|()| shape)
    }

    /// Sets what multiplies a body's gravity, and wakes it. Cheap enough for every step.
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: f32) -> Result<(), Error> {
        finite("gravity_scale", [scale])?;
        let key = self.live(id)?.key;
        if self.stores.edit(key.is_static()).bodies[key.index()].set_gravity_scale(scale) {
            self.wake(id)
        } else {
            Ok(())
        }
    }

    /// Sets how fast a body loses its speed and its spin. Cheap enough for every step.
    pub fn set_damping(&mut self, id: BodyId, linear: f32, angular: f32) -> Result<(), Error> {
        not_negative("linear_damping", linear)?;
        not_negative("angular_damping", angular)?;
        let key = self.live(id)?.key;
        self.stores.edit(key.is_static()).bodies[key.index()].set_damping(linear, angular);
        Ok(())
    }

    fn live_shape(&self, id: BodyId, index: u32) -> Result<&Shape<D>, Error> {
        let count = self.live(id)?.shape_count();
        let refusal = || Error::invalid("index", format!("must be below the body's {count} shapes, but is {index}"));
        self.shape(id, index).ok_or_else(refusal)
    }
}
