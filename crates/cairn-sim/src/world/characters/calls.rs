//! The calls that change characters between steps.

use crate::character::{Character, Errand, Mover, Workspace, upright};
use crate::error::{finite, not_negative};
use crate::shape::unit_rotation;
use crate::tuning::MARGIN;
use crate::{
    AxisMove, BodyDef, BodyId, CharacterDef, CharacterSettings, Dim, Error, Geometry, Shape, Simd, Slide, World,
};

impl<D: Dim> World<D> {
    pub(crate) fn character_index(&self, id: BodyId) -> Result<usize, Error> {
        self.body(id).ok_or(Error::Stale("character"))?;
        self.characters.index_of(id).ok_or_else(|| Error::invalid("id", "must be that of a character"))
    }

    pub(crate) fn create_character(&mut self, def: CharacterDef<D>) -> Result<BodyId, Error> {
        def.check()?;
        let CharacterDef { shape, position, rotation, settings, user_data } = def;
        let rotation = upright(unit_rotation("rotation", D::lift_rotation(rotation))?, settings.up_in(&self.settings));
        let body = BodyDef::kinematic().at(position).rotation(D::lower_rotation(rotation));
        let id = self.create_body(body.shape(shape).user_data(user_data))?;
        self.characters.list.push(Character::new(id, settings, D::lift_point(self[id].position())));
        self.characters.ids.push(id);
        Ok(id)
    }

    pub(crate) fn configure_character(&mut self, id: BodyId, settings: CharacterSettings<D>) -> Result<(), Error> {
        settings.check()?;
        let (index, up) = (self.character_index(id)?, settings.up_in(&self.settings));
        let character = &mut self.characters.list[index];
        let old_up = std::mem::replace(&mut character.settings, settings).up_in(&self.settings);
        if !settings.driven {
            (character.rise, character.drift, character.orders) = Default::default();
        }
        if up != old_up {
            character.rise *= up.dot(old_up);
            character.drift = character.drift.reject_from_normalized(up);
            character.is_settled = false;
            let (position, rotation) = (self[id].position(), upright(self[id].quaternion(), up));
            self.teleport(id, position, Some(D::lower_rotation(rotation)))?;
        }
        Ok(())
    }

    pub(crate) fn reshape_character(&mut self, id: BodyId, geometry: Geometry<D>) -> Result<bool, Error> {
        let (index, mover) = (self.character_index(id)?, Mover::new(self, id)?);
        let shape = Shape { geometry, ..Shape::clone(&mover.collider.shape) };
        CharacterDef::new(shape.clone()).check()?;
        let Some(position) = mover.room_for(&self.characters.list[index], &shape)? else { return Ok(false) };
        self.teleport(id, D::lower_point(position), None)?;
        self.put_shape(id, 0, shape)?;
        let position = D::lift_point(self[id].position());
        let character = &mut self.characters.list[index];
        (character.position, character.is_settled) = (position, false);
        Ok(true)
    }

    pub(crate) fn displace_character(&mut self, id: BodyId, displacement: D::Vector) -> Result<Slide<D>, Error> {
        let (displacement, mut report) = (D::lift_vector(displacement), None);
        finite("displacement", displacement.to_array())?;
        self.send(id, Errand::Slide(displacement.as_dvec3(), &mut report))?;
        Ok(Slide { position: self[id].position(), ..report.expect("the character can move") })
    }

    pub(crate) fn displace_character_by_axes(
        &mut self,
        id: BodyId,
        velocity: D::Vector,
        dt: f32,
    ) -> Result<AxisMove<D>, Error> {
        let (velocity, mut report) = (D::lift_vector(velocity), None);
        finite("velocity", velocity.to_array())?;
        not_negative("dt", dt)?;
        finite("velocity", (velocity * dt).to_array())?;
        self.send(id, Errand::Axes(velocity.as_dvec3(), dt.into(), &mut report))?;
        Ok(AxisMove { position: self[id].position(), ..report.expect("the character can move") })
    }

    /// A character that was just added or teleported looks for its ground, so that it can ride and jump at once.
    pub(in crate::world) fn land_character(&mut self, index: usize) {
        let character = &self.characters.list[index];
        let is_put = |body: &crate::Body<D>| character.is_new || D::lift_point(body.position()) != character.position;
        if self.body(character.id).is_some_and(is_put) {
            // One that cannot move has no ground.
            _ = self.send(character.id, Errand::Land);
        }
    }

    fn send(&mut self, id: BodyId, errand: Errand<D>) -> Result<(), Error> {
        let index = self.character_index(id)?;
        Mover::new(self, id)?;
        let (mut list, mut spaces) =
            (std::mem::take(&mut self.characters.list), std::mem::take(&mut self.scratch.characters.spaces));
        spaces.resize_with(spaces.len().max(1), Workspace::default);
        self.run_errand(&mut list[index], errand, Simd::best(), &mut spaces[0]);
        (self.characters.list, self.scratch.characters.spaces) = (list, spaces);
        Ok(())
    }

    fn driven(&mut self, id: BodyId) -> Result<&mut Character<D>, Error> {
        let index = self.character_index(id)?;
        let character = Some(&mut self.characters.list[index]).filter(|character| character.settings.driven);
        character.ok_or_else(|| Error::invalid("driven", "must be true for a character to take a velocity or jump"))
    }

    /// Unless it is `whole`, the velocity's part along up is dropped.
    pub(crate) fn order_walk(&mut self, id: BodyId, velocity: D::Vector, whole: bool) -> Result<(), Error> {
        finite("velocity", D::lift_vector(velocity).to_array())?;
        let world = self.settings;
        let velocity = D::lift_vector(velocity).as_dvec3().clamp_length_max(world.max_speed.into());
        let character = self.driven(id)?;
        let up = character.settings.rise_axis_in(&world);
        character.orders.walk = velocity - up * velocity.dot(up);
        if whole {
            (character.rise, character.drift) = (velocity.dot(up), glam::DVec3::ZERO);
        }
        if velocity != glam::DVec3::ZERO {
            // Only an awake body is drawn between steps.
            self.rouse(self[id].key);
        }
        Ok(())
    }

    pub(crate) fn order_jump(&mut self, id: BodyId, speed: f32) -> Result<bool, Error> {
        not_negative("speed", speed)?;
        self.driven(id)?;
        self.land_character(self.character_index(id)?);
        let (most, character) = (f64::from(self.settings.max_speed), self.driven(id)?);
        if character.is_grounded() {
            character.orders.jump = f64::from(speed).min(most);
        }
        Ok(character.is_grounded())
    }

    pub(crate) fn order_drop(&mut self, id: BodyId) -> Result<(), Error> {
        let index = self.character_index(id)?;
        let character = &mut self.characters.list[index];
        // That deep, a platform counts as being passed.
        let depth =
            character.settings.rules(&self.settings).skin + f64::from(1.1 * MARGIN * self.settings.units_per_meter);
        character.dropping = Some(depth);
        Ok(())
    }
}
