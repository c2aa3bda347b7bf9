//! The calls on water and characters.

use super::dice::Dice;
use crate::support::*;

/// The ids that a world gave. Those of characters are among its bodies'.
#[derive(Clone, Default)]
pub struct Playthings {
    waters: Vec<WaterId>,
    exclusions: Vec<ExclusionId>,
}

/// One of the last few, which may be stale.
fn recent<T: Copy>(ids: &[T], dice: &mut Dice) -> Option<T> {
    ids.get(ids.len().wrapping_sub(dice.rng.usize(1..4))).copied()
}

impl Playthings {
    pub fn call_on_water<D: Space>(
        &mut self,
        world: &mut World<D>,
        dice: &mut Dice,
        body: BodyId,
    ) -> Result<String, Error> {
        match (dice.rng.u32(..14), recent(&self.waters, dice), recent(&self.exclusions, dice)) {
            (0..3, ..) => self.waters.push(world.add_water(dice.water())?),
            (3, Some(water), _) => world.set_water(water, dice.water())?,
            (4, Some(water), _) => world.remove_water(water)?,
            (5, ..) => self.exclusions.push(world.add_exclusion(dice.exclusion(body)?)?),
            (6, _, Some(exclusion)) => world.set_exclusion(exclusion, dice.exclusion(body)?)?,
            (7, _, Some(exclusion)) => world.remove_exclusion(exclusion)?,
            (8, ..) => world.set_wave_time(dice.number(-9.0, 9.0).into())?,
            (9, Some(water), _) => {
                let surface = world.water_surface(water, dice.point::<D>())?;
                assert!(D::lift_point(surface.point).is_finite() && D::lift_vector(surface.normal).is_normalized());
                return Ok(format!("{surface:?}"));
            }
            (10, ..) => {
                let (fraction, point) = (world.submerged_fraction(body)?, dice.point::<D>());
                assert!((0.0..=1.0).contains(&fraction));
                return Ok(format!("{:?}", (fraction, world.water_at(point), world.exclusion_at(point))));
            }
            _ => world.set_buoyancy(body, dice.number(0.0, 5.0))?,
        }
        Ok(format!("{:?} {:?}", self.waters.last(), self.exclusions.last()))
    }
}

/// `body` is any, and seldom a character.
pub fn call_on_character<D: Space>(
    world: &mut World<D>,
    dice: &mut Dice,
    bodies: &mut Vec<BodyId>,
    body: BodyId,
) -> Result<String, Error> {
    let characters: Vec<_> = world.characters().map(Character::id).collect();
    let id = if characters.is_empty() || dice.one_in(10) { body } else { dice.pick(&characters) };
    let finite = |position: D::Point| assert!(D::lift_point(position).is_finite());
    match if characters.len() < 2 && dice.rng.bool() { 0 } else { dice.rng.u32(..12) } {
        0 => {
            let def = CharacterDef::new(dice.shape(false)?).at(dice.point::<D>()).rotation(dice.rotation::<D>());
            bodies.push(world.add_character(def.settings(dice.character()))?);
        }
        1 => world.edit_character(id, |settings| *settings = dice.character())?,
        2 => return Ok(world.resize_character(id, dice.shape(false)?)?.to_string()),
        3 | 4 => {
            let slide = world.move_character(id, dice.vector::<D>(1.5))?;
            finite(slide.position);
            return Ok(format!("{slide:?}"));
        }
        5 => {
            let moved = world.move_character_by_axes(id, dice.vector::<D>(9.0), dice.number(0.0, 0.2))?;
            finite(moved.position);
            return Ok(format!("{moved:?}"));
        }
        6 => {
            let (shape, pose) = (dice.shape(false)?, (dice.point::<D>(), dice.rotation::<D>()));
            let slide = world.slide(&shape, pose, dice.vector::<D>(3.0), &dice.character(), QueryFilter::new())?;
            finite(slide.position);
            return Ok(format!("{slide:?}"));
        }
        7 => return Ok(world.jump(id, dice.number(0.0, 8.0))?.to_string()),
        8 => world.drop_through(id)?,
        9 => {
            return Ok(format!(
                "{:?}",
                (world.ground_by_ray(body, dice.number(0.0, 1.0))?, world.ground_by_contacts(body)?)
            ));
        }
        _ => world.walk(id, dice.vector::<D>(9.0))?,
    }
    Ok(format!("{:?}", bodies.last()))
}

impl Dice {
    fn water<D: Space>(&mut self) -> WaterDef<D> {
        WaterDef {
            position: self.point::<D>(),
            heading: self.number(-4.0, 4.0),
            size: vec2(self.number(1.0, 12.0), self.number(1.0, 12.0)),
            depth: self.maybe(2, |dice| dice.number(0.0, 3.0)).unwrap_or_default(),
            buoyancy: !self.one_in(8),
            wave_height: self.maybe(2, |dice| dice.number(0.0, 0.6)).unwrap_or_default(),
            wave_length: self.number(1.0, 9.0),
            wave_speed: self.number(-1.0, 2.0),
            wave_steepness: self.number(0.0, 1.0),
            wave_direction: self.number(-4.0, 4.0),
        }
    }

    fn exclusion<D: Space>(&mut self, owner: BodyId) -> Result<ExclusionDef<D>, Error> {
        let size = D::vector(self.number(0.5, 4.0), self.number(0.5, 4.0), self.number(0.5, 4.0));
        let def = match self.rng.u32(..3) {
            0 => ExclusionDef::cuboid(size),
            1 => ExclusionDef::ellipsoid(size),
            _ => ExclusionDef::convex_hull(&[(); 6].map(|()| self.vector::<D>(3.0)))?,
        };
        Ok(ExclusionDef {
            owner: self.rng.bool().then_some(owner),
            ..def.at(self.point::<D>()).rotation(self.rotation::<D>())
        })
    }

    fn character<D: Space>(&mut self) -> CharacterSettings<D> {
        CharacterSettings {
            up: self.maybe(8, |dice| dice.vector::<D>(1.0)),
            top_down: self.one_in(8),
            max_slope_degrees: self.number(10.0, 90.0),
            step_offset: self.maybe(3, |dice| dice.number(0.0, 0.6)),
            skin_width: self.maybe(3, |dice| dice.number(0.005, 0.1)),
            snap_to_ground: self.maybe(3, |dice| dice.number(0.0, 0.6)),
            driven: !self.one_in(4),
            gravity: self.maybe(3, |dice| dice.number(-30.0, 1.0)),
            push_force: self.maybe(3, |dice| dice.number(0.0, 900.0)),
            mass: self.maybe(2, |dice| dice.number(0.0, 90.0)).unwrap_or_default(),
        }
    }
}
