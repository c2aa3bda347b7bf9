//! The calls that add, change and read water.

use super::World;
use crate::error::finite;
use crate::{BodyId, Dim, Error, ExclusionDef, ExclusionId, IntoPoint, Simd, WaterDef, WaterId, WaterSurface};

/// The water's part of [`Entry`](super::Entry).
#[expect(clippy::type_complexity, reason = "each is the signature of one method")]
pub(super) struct WaterEntry<D: Dim> {
    put: fn(&mut World<D>, Option<WaterId>, Option<WaterDef<D>>) -> Result<WaterId, Error>,
    exclude: fn(&mut World<D>, Option<ExclusionId>, Option<ExclusionDef<D>>) -> Result<ExclusionId, Error>,
    surface: fn(&World<D>, WaterId, D::Point) -> Result<WaterSurface<D>, Error>,
    exclusion_at: fn(&World<D>, D::Point) -> Option<ExclusionId>,
    fraction: fn(&World<D>, BodyId) -> Result<f32, Error>,
}

impl<D: Dim> WaterEntry<D> {
    pub const NEW: Self = Self {
        put: World::put_water,
        exclude: World::put_exclusion,
        surface: World::sample_water,
        exclusion_at: World::find_exclusion,
        fraction: World::measure_submersion,
    };
}

impl<D: Dim> World<D> {
    /// Adds a water, and wakes the bodies that it will act on: the dynamic ones that have
    /// [`buoyancy`](crate::BodyDef::buoyancy).
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// world.add_water(WaterDef::calm())?;
    /// let log = world.add_body(BodyDef::dynamic().shape(Shape::cuboid(3.0, 0.5, 1.0)).buoyancy(4.0))?;
    /// (0..600).for_each(|_| world.step());
    /// assert!((world.submerged_fraction(log)? - 0.25).abs() < 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_water(&mut self, def: WaterDef<D>) -> Result<WaterId, Error> {
        (D::entry().water.put)(self, None, Some(def))
    }

    /// Replaces a water's definition, and wakes the bodies that it held or now holds.
    pub fn set_water(&mut self, id: WaterId, def: WaterDef<D>) -> Result<(), Error> {
        (D::entry().water.put)(self, Some(id), Some(def)).map(drop)
    }

    /// Changes some fields of a water, as [`set_water`](Self::set_water) does.
    pub fn edit_water(&mut self, id: WaterId, edit: impl FnOnce(&mut WaterDef<D>)) -> Result<(), Error> {
        let mut def = *self.water(id).ok_or(Error::Stale("water"))?;
        edit(&mut def);
        self.set_water(id, def)
    }

    /// Removes a water, and wakes the bodies that it held.
    pub fn remove_water(&mut self, id: WaterId) -> Result<(), Error> {
        (D::entry().water.put)(self, Some(id), None).map(drop)
    }

    /// A water's definition, unless it has been removed.
    pub fn water(&self, id: WaterId) -> Option<&WaterDef<D>> {
        Some(&self.waters.all[self.water_index(id).ok()?].def)
    }

    /// Every water, the oldest first.
    pub fn waters(&self) -> impl ExactSizeIterator<Item = (WaterId, &WaterDef<D>)> {
        self.waters.all.iter().map(|water| (water.id, &water.def))
    }

    /// The water that a body centred at `point` would float in, if it is wet and in no exclusion.
    ///
    /// Of those with buoyancy whose rectangle the point is over or under, that is the one with the highest bottom
    /// below the point. Ties go to the higher surface, and then to the older water.
    pub fn water_at(&self, point: impl IntoPoint<D>) -> Option<WaterId> {
        self.waters.holder_of(D::lift_point(point.into_point()), Simd::best()).map(|index| self.waters.all[index].id)
    }

    /// A water's surface straight above or below a point, which may lie outside its rectangle.
    pub fn water_surface(&self, id: WaterId, point: impl IntoPoint<D>) -> Result<WaterSurface<D>, Error> {
        (D::entry().water.surface)(self, id, point.into_point())
    }

    /// The Y coordinate of [`water_surface`](Self::water_surface).
    pub fn water_height(&self, id: WaterId, point: impl IntoPoint<D>) -> Result<f64, Error> {
        Ok(D::lift_point(self.water_surface(id, point)?.point).y)
    }

    /// The normal of [`water_surface`](Self::water_surface).
    pub fn water_normal(&self, id: WaterId, point: impl IntoPoint<D>) -> Result<D::Vector, Error> {
        Ok(self.water_surface(id, point)?.normal)
    }

    /// The share of a body's volume that is under water now, from 0 to 1. It needs no buoyancy and may be of any type.
    /// It is 0 for a body that is disabled, or centred in an exclusion or outside every water.
    pub fn submerged_fraction(&self, id: BodyId) -> Result<f32, Error> {
        (D::entry().water.fraction)(self, id)
    }

    /// Sets a body's [`buoyancy`](crate::BodyDef::buoyancy).
    pub fn set_buoyancy(&mut self, id: BodyId, buoyancy: f32) -> Result<(), Error> {
        self.edit_body(id, |def| def.buoyancy = buoyancy)
    }

    /// The seconds that steps have covered, which place the waves of every water. Give it to the water's shader.
    pub fn wave_time(&self) -> f64 {
        self.waters.time
    }

    /// Moves the waves to another moment.
    pub fn set_wave_time(&mut self, time: f64) -> Result<(), Error> {
        finite("wave_time", [time]).map(|()| self.waters.time = time)
    }

    /// Adds a space that water stays out of, and wakes the floating bodies in it.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// world.add_water(WaterDef::calm())?;
    /// let bell = world.add_body(BodyDef::kinematic().at([0.0, -9.0]))?;
    /// world.add_exclusion(ExclusionDef::cuboid([2.0, 3.0]).owner(bell))?;
    /// let diver = world.add_body(BodyDef::dynamic().at([0.0, -9.0]).shape(Shape::ball(0.4)).buoyancy(1.1))?;
    /// assert_eq!(world.submerged_fraction(diver)?, 0.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_exclusion(&mut self, def: ExclusionDef<D>) -> Result<ExclusionId, Error> {
        (D::entry().water.exclude)(self, None, Some(def))
    }

    /// Replaces an exclusion's definition.
    pub fn set_exclusion(&mut self, id: ExclusionId, def: ExclusionDef<D>) -> Result<(), Error> {
        (D::entry().water.exclude)(self, Some(id), Some(def)).map(drop)
    }

    /// Removes an exclusion.
    pub fn remove_exclusion(&mut self, id: ExclusionId) -> Result<(), Error> {
        (D::entry().water.exclude)(self, Some(id), None).map(drop)
    }

    /// An exclusion's definition, unless it or its owner has been removed.
    pub fn exclusion(&self, id: ExclusionId) -> Option<&ExclusionDef<D>> {
        Some(&self.waters.exclusions[self.exclusion_index(id).ok()?].def)
    }

    /// The oldest exclusion that holds a point. A renderer can leave the surface out there.
    pub fn exclusion_at(&self, point: impl IntoPoint<D>) -> Option<ExclusionId> {
        (D::entry().water.exclusion_at)(self, point.into_point())
    }

    pub(super) fn water_index(&self, id: WaterId) -> Result<usize, Error> {
        self.waters.all.binary_search_by_key(&id, |water| water.id).map_err(|_| Error::Stale("water"))
    }

    pub(super) fn exclusion_index(&self, id: ExclusionId) -> Result<usize, Error> {
        self.waters.exclusions.binary_search_by_key(&id, |one| one.id).map_err(|_| Error::Stale("exclusion"))
    }
}
