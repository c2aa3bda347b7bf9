//! What a game can ask of characters.

use super::walker::{Walker, Workspace};
use super::{AxisMove, Character, CharacterDef, CharacterSettings, Ground, Slide, ground_check};
use crate::error::{Outcome, finite};
use crate::query::{Posed, Probe, posed};
use crate::{BodyId, Dim, Error, Geometry, IntoPoint, QueryFilter, Shape, Simd, World};

/// The characters' part of [`Entry`](crate::world::Entry).
#[expect(clippy::type_complexity, reason = "each is the signature of one method")]
pub(crate) struct CharacterEntry<D: Dim> {
    slide: fn(&World<D>, Posed<D>, D::Vector, &CharacterSettings<D>, &QueryFilter) -> Outcome<Slide<D>>,
    add: fn(&mut World<D>, CharacterDef<D>) -> Outcome<BodyId>,
    configure: fn(&mut World<D>, BodyId, CharacterSettings<D>) -> Outcome,
    resize: fn(&mut World<D>, BodyId, Geometry<D>) -> Outcome<bool>,
    displace: fn(&mut World<D>, BodyId, D::Vector) -> Outcome<Slide<D>>,
    displace_by_axes: fn(&mut World<D>, BodyId, D::Vector, f32) -> Outcome<AxisMove<D>>,
    walk: fn(&mut World<D>, BodyId, D::Vector, bool) -> Outcome,
    jump: fn(&mut World<D>, BodyId, f32) -> Outcome<bool>,
    drop_through: fn(&mut World<D>, BodyId) -> Outcome,
    ground_by_ray: fn(&World<D>, BodyId, f32) -> Outcome<Option<Ground<D>>>,
    ground_by_contacts: fn(&World<D>, BodyId) -> Outcome<Option<Ground<D>>>,
}

impl<D: Dim> CharacterEntry<D> {
    pub const NEW: Self = Self {
        slide,
        add: World::create_character,
        configure: World::configure_character,
        resize: World::reshape_character,
        displace: World::displace_character,
        displace_by_axes: World::displace_character_by_axes,
        walk: World::order_walk,
        jump: World::order_jump,
        drop_through: World::order_drop,
        ground_by_ray: ground_check::by_ray,
        ground_by_contacts: ground_check::by_contacts,
    };
}

fn slide<D: Dim>(
    world: &World<D>,
    posed: Posed<D>,
    displacement: D::Vector,
    settings: &CharacterSettings<D>,
    filter: &QueryFilter,
) -> Outcome<Slide<D>> {
    settings.check()?;
    let (displacement, probe) = (D::lift_vector(displacement), Probe::new(posed, world.settings.units_per_meter)?);
    finite("displacement", displacement.to_array())?;
    let (filter, mut space) = (filter.sensors(false), Workspace::default());
    let mut walker = Walker::new(world, &filter, Simd::best(), probe, settings.rules(&world.settings), &mut space);
    let footing = walker.slide(displacement.as_dvec3(), None);
    Ok(walker.report(D::lift_point(posed.1.0) + (walker.center - probe.frame.origin), footing))
}

impl<D: Dim> World<D> {
    /// How far a convex shape would get as a character: along walls, up slopes and stairs, and down to the ground.
    /// It changes nothing, and may run on any thread.
    ///
    /// Sensors never block. One-way platforms block from their solid side, unless the filter has them
    /// [`Ignored`](crate::Platforms::Ignored). It steps and snaps only if it starts on the ground.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// world.add_body(BodyDef::fixed().shape(Shape::rect(20.0, 1.0)))?;
    /// let (shape, settings) = (Shape::capsule(0.3, 0.6), CharacterSettings::new());
    /// let slide = world.slide(&shape, ([0.0, 3.0], 0.0), [1.0, -5.0], &settings, QueryFilter::new())?;
    /// assert!(slide.grounded && (slide.position.y - 1.42).abs() < 1e-4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn slide(
        &self,
        shape: &Shape<D>,
        pose: (impl IntoPoint<D>, D::Rotation),
        displacement: impl Into<D::Vector>,
        settings: &CharacterSettings<D>,
        filter: QueryFilter,
    ) -> Result<Slide<D>, Error> {
        (D::entry().characters.slide)(self, posed(shape, pose), displacement.into(), settings, &filter)
    }

    /// Adds a character, and returns the id of its kinematic body.
    ///
    /// Queries, events and the calls on bodies all use that id: [`set_position`](Self::set_position) teleports the
    /// character, and [`remove_body`](Self::remove_body) removes it.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// world.add_body(BodyDef::fixed().shape(Shape::cuboid(20.0, 1.0, 20.0)))?;
    /// let player = world.add_character(CharacterDef::capsule(0.3, 0.6).at([0.0, 2.0, 0.0]).driven(true))?;
    /// for _ in 0..60 {
    ///     world.walk(player, [3.0, 0.0, 0.0])?;
    ///     world.step();
    /// }
    /// assert!(world.character(player).unwrap().is_grounded());
    /// assert!((world[player].position().x - 3.0).abs() < 1e-4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_character(&mut self, def: CharacterDef<D>) -> Result<BodyId, Error> {
        (D::entry().characters.add)(self, def)
    }

    /// The character, unless it has been removed or the body is none.
    pub fn character(&self, id: BodyId) -> Option<&Character<D>> {
        self.characters.index_of(id).filter(|_| self.body(id).is_some()).map(|index| &self.characters.list[index])
    }

    /// Every character, the oldest first.
    pub fn characters(&self) -> impl Iterator<Item = &Character<D>> {
        self.characters.list.iter().filter(|character| self.body(character.id).is_some())
    }

    /// Changes how a character moves. Cheap enough for every step.
    pub fn edit_character(&mut self, id: BodyId, edit: impl FnOnce(&mut CharacterSettings<D>)) -> Result<(), Error> {
        let mut settings = self.characters.list[self.character_index(id)?].settings;
        edit(&mut settings);
        (D::entry().characters.configure)(self, id, settings)
    }

    /// Gives a character the geometry of another shape and leaves its feet where they are, as to crouch or stand up.
    /// Returns false, and changes nothing, if there is no room.
    pub fn resize_character(&mut self, id: BodyId, shape: Shape<D>) -> Result<bool, Error> {
        (D::entry().characters.resize)(self, id, shape.geometry)
    }

    /// Moves a character at once, as [`slide`](Self::slide) says, and pushes the dynamic bodies in its way.
    pub fn move_character(&mut self, id: BodyId, displacement: impl Into<D::Vector>) -> Result<Slide<D>, Error> {
        (D::entry().characters.displace)(self, id, displacement.into())
    }

    /// Moves a character at once for `dt` seconds as in an arcade game: along X, in 3D then along Z, and then along Y,
    /// each up to the first hit. It does not slide, step or snap.
    pub fn move_character_by_axes(
        &mut self,
        id: BodyId,
        velocity: impl Into<D::Vector>,
        dt: f32,
    ) -> Result<AxisMove<D>, Error> {
        (D::entry().characters.displace_by_axes)(self, id, velocity.into(), dt)
    }

    /// Has a driven character walk during the next step, and no longer. The part of `velocity` along up is ignored.
    ///
    /// [`set_velocity`](Self::set_velocity) does the same and also sets the speed along up, for ladders and short hops.
    pub fn walk(&mut self, id: BodyId, velocity: impl Into<D::Vector>) -> Result<(), Error> {
        (D::entry().characters.walk)(self, id, velocity.into(), false)
    }

    /// Has a driven character leave the ground at this speed in the next step. Returns false if it is not on the ground,
    /// and then does nothing.
    pub fn jump(&mut self, id: BodyId, speed: f32) -> Result<bool, Error> {
        (D::entry().characters.jump)(self, id, speed)
    }

    /// Lets a character's next move or step take it down through the one-way platform that it stands on.
    pub fn drop_through(&mut self, id: BodyId) -> Result<(), Error> {
        (D::entry().characters.drop_through)(self, id)
    }

    /// The ground straight below any body's centre of mass, up to `reach` beneath its lowest point.
    ///
    /// The ray ignores the body and obeys its layers. Ground has a normal whose part along
    /// [`up`](crate::Settings::up) is above 0.7.
    pub fn ground_by_ray(&self, id: BodyId, reach: f32) -> Result<Option<Ground<D>>, Error> {
        (D::entry().characters.ground_by_ray)(self, id, reach)
    }

    /// The most level such ground that a dynamic body touched in the last step. Unlike the ray, it finds a ledge that
    /// the body overhangs.
    pub fn ground_by_contacts(&self, id: BodyId) -> Result<Option<Ground<D>>, Error> {
        (D::entry().characters.ground_by_contacts)(self, id)
    }
}
