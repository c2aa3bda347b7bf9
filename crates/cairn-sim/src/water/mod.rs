//! Water: waves, and the lift and drag of bodies in them.

mod def;
mod exclusion;
mod floater;
mod flotation;
mod forces;
mod hulls;
mod index;
mod primitives;
mod rounded;
mod solids;
mod surface;

pub use def::{WaterDef, WaterId, WaterSurface};
pub(crate) use exclusion::Exclusion;
pub use exclusion::{ExclusionDef, ExclusionId, ExclusionShape};
pub(crate) use floater::Floater;
pub(crate) use flotation::{Flotation, Workspace};
pub(crate) use index::ExclusionIndex;
pub(crate) use solids::submerged_fraction;
pub(crate) use surface::Surface;

use crate::error::ensure;
use crate::storage::Stores;
use crate::{Body, BodyId, Dim, Settings, Simd};
use glam::DVec3;
use index::WaterIndex;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(crate) struct Water<D: Dim> {
    pub id: WaterId,
    pub def: WaterDef<D>,
    pub surface: Surface,
}

impl<D: Dim> Water<D> {
    #[inline(always)]
    fn holds(&self, point: DVec3) -> bool {
        self.def.buoyancy && self.surface.covers(point)
    }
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
    /// Made by a step if there are many waters, and dropped when one of their bottoms changes.
    #[serde(skip)]
    index: Option<Arc<WaterIndex>>,
}

impl<D: Dim> Waters<D> {
    /// Whether the moving body with this index has buoyancy and a volume.
    #[inline]
    pub fn is_buoyant(&self, body: u32) -> bool {
        self.floaters.get(body as usize).is_some_and(|floater| floater.buoyancy > 0.0)
    }

    /// The index of the water that holds a centre of mass at `point`, exclusions aside.
    #[inline(always)]
    pub fn holder_of(&self, point: DVec3, simd: Simd) -> Option<usize> {
        match &self.all[..] {
            [only] => only.holds(point).then_some(0),
            _ => self.holder_among_several(point, simd),
        }
    }

    #[inline(never)]
    fn holder_among_several(&self, point: DVec3, simd: Simd) -> Option<usize> {
        let mut best = None;
        let mut offer = |index: usize| {
            let water = &self.all[index];
            let rank = Some((water.surface.bottom, water.surface.level, Reverse(index)));
            if water.holds(point) && rank > best {
                best = rank;
            }
            best.map_or(f64::MIN, |(bottom, ..)| bottom)
        };
        match &self.index {
            Some(index) => index.search::<D>(self.all[0].surface.levelled(point), simd, offer),
            None => (0..self.all.len()).for_each(|index| _ = offer(index)),
        }
        best.map(|(.., Reverse(index))| index)
    }

    pub fn update_index(&mut self) {
        if self.all.len() > WaterIndex::FEW && self.index.is_none() {
            self.index = Some(Arc::new(WaterIndex::new(&self.all)));
        }
    }

    /// Puts a water in place of the one at `index`, or else last. Either may be missing.
    pub fn put(&mut self, index: Option<usize>, new: Option<Water<D>>) {
        let bottom = |water: &Water<D>| WaterIndex::bottom_of::<D>(&water.surface);
        self.index.take_if(|_| index.map(|index| bottom(&self.all[index])) != new.as_ref().map(bottom));
        replace(&mut self.all, index, new);
    }

    /// The water that acts on a body once it is wet.
    pub fn around(&self, body: &Body<D>, stores: &Stores<D>) -> Option<&Water<D>> {
        let center = body.state.pose.position.point();
        let water = &self.all[self.holder_of(center, Simd::best())?];
        let keeps_dry = |exclusion: &Exclusion<D>| exclusion.keeps_dry(&exclusion.frame(stores), body.id, center);
        (!self.exclusions.iter().any(keeps_dry)).then_some(water)
    }

    /// After a change of the settings. Says whether there is water and it has changed.
    pub fn adapt(&mut self, before: &Settings<D>, settings: &Settings<D>) -> bool {
        let changed = (before.up, before.units_per_meter) != (settings.up, settings.units_per_meter);
        self.index.take_if(|_| changed);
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

/// Puts an element in place of the one at `index`, or else last. Either may be missing.
pub(crate) fn replace<T>(list: &mut Vec<T>, index: Option<usize>, new: Option<T>) {
    match (index, new) {
        (Some(index), Some(new)) => list[index] = new,
        (Some(index), None) => drop(list.remove(index)),
        (None, new) => list.extend(new),
    }
}
