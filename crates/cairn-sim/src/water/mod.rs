//! Water: waves, and the lift and drag of bodies in them.

mod def;
mod exclusion;
mod floater;
mod forces;
mod primitives;
mod solids;
mod surface;

pub use def::{WaterDef, WaterId, WaterSurface};
pub(crate) use exclusion::{Exclusion, ExclusionIndex};
pub use exclusion::{ExclusionDef, ExclusionId, ExclusionShape};
pub(crate) use floater::Floater;
pub(crate) use forces::Flotation;
pub(crate) use solids::submerged_fraction;
pub(crate) use surface::Surface;

use crate::error::ensure;
use crate::storage::Stores;
use crate::{Body, BodyId, Dim, Settings};
use glam::DVec3;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(crate) struct Water<D: Dim> {
    pub id: WaterId,
    pub def: WaterDef<D>,
    pub surface: Surface,
}

/// All that a world keeps about water.
#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Waters<D: Dim> {
    /// In seconds. All waters share it, so the waves of neighbours meet.
    pub time: f64,
    /// How many waters and exclusions were ever added.
    pub serial: u64,
    /// By id, as is the next.
    pub all: Vec<Water<D>>,
    pub exclusions: Vec<Exclusion<D>>,
    /// By moving body, but no longer than it has had to be.
    pub floaters: Vec<Floater<D>>,
}

impl<D: Dim> Waters<D> {
    /// Whether the moving body with this index has buoyancy and a volume.
    #[inline]
    pub fn is_buoyant(&self, body: u32) -> bool {
        self.floaters.get(body as usize).is_some_and(|floater| floater.buoyancy > 0.0)
    }

    /// The index of the water that holds a centre of mass at `point`, exclusions aside.
    #[inline]
    pub fn holder_of(&self, point: DVec3) -> Option<usize> {
        let mut best: Option<(usize, [f64; 2])> = None;
        for (index, Water { def, surface, .. }) in self.all.iter().enumerate() {
            let rank = [surface.bottom, surface.level];
            if def.buoyancy && surface.covers(point) && best.is_none_or(|(_, best)| rank > best) {
                best = Some((index, rank));
            }
        }
        best.map(|(index, _)| index)
    }

    /// The water that acts on a body once it is wet.
    pub fn around(&self, body: &Body<D>, stores: &Stores<D>) -> Option<&Water<D>> {
        let center = body.state.pose.position.point();
        let water = &self.all[self.holder_of(center)?];
        let keeps_dry = |exclusion: &Exclusion<D>| exclusion.keeps_dry(&exclusion.frame(stores), body.id, center);
        (!self.exclusions.iter().any(keeps_dry)).then_some(water)
    }

    /// After a change of the settings. Says whether there is water and it has changed.
    pub fn adapt(&mut self, before: &Settings<D>, settings: &Settings<D>) -> bool {
        let changed = (before.up, before.units_per_meter) != (settings.up, settings.units_per_meter);
        let waters = self.all.iter_mut().filter(|_| changed);
        waters.map(|water| water.surface = Surface::new(&water.def, settings)).count() > 0
    }

    pub fn exclusions_of(&self, body: BodyId) -> impl Iterator<Item = ExclusionId> {
        self.exclusions.iter().filter(move |exclusion| exclusion.def.owner == Some(body)).map(|exclusion| exclusion.id)
    }

    pub fn check(&self, stores: &Stores<D>, settings: &Settings<D>) -> Result<(), String> {
        ensure!(self.time.is_finite() && self.serial < 1 << 62, "the waves' time or the waters' count is unsound");
        ensure!(self.floaters.len() <= stores.moving.bodies.len(), "a floating body does not exist");
        ensure!(self.all.is_sorted_by_key(|water| water.id), "the waters are out of order");
        ensure!(self.exclusions.is_sorted_by_key(|exclusion| exclusion.id), "the exclusions are out of order");
        for water in &self.all {
            water.def.check().map_err(|error| error.to_string())?;
            ensure!(water.surface == Surface::new(&water.def, settings), "a water's surface is out of date");
        }
        for exclusion in &self.exclusions {
            exclusion.def.check().map_err(|error| error.to_string())?;
            ensure!(exclusion.def.owner.is_none_or(|id| stores.find(id).is_some()), "an exclusion has lost its owner");
        }
        Ok(())
    }
}
