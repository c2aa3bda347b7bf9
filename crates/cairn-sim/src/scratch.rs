//! Buffers that a step reuses, so that it allocates nothing. They are no part of a world's state.

use crate::contacts;
use crate::islands::Survey;
use crate::math::Linear;
use crate::solver;
use crate::{BodyId, Dim};
use std::any::Any;

/// Holds buffers whose type depends on the instruction set.
#[derive(Default)]
pub(crate) struct ByLanes(Option<Box<dyn Any + Send + Sync>>);

impl ByLanes {
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.0.take_if(|held| !held.is::<T>());
        self.0.get_or_insert_with(|| Box::new(T::default())).downcast_mut().expect("the type was checked")
    }
}

#[derive(Default)]
pub(crate) struct Scratch<D: Dim> {
    /// By worker, as are the next four.
    pub new_pairs: Vec<Vec<u64>>,
    pub contacts: Vec<contacts::Workspace<D>>,
    pub solvers: Vec<solver::Workspace<D>>,
    pub reports: Vec<solver::Report<D>>,
    pub flotation: Vec<crate::water::Workspace>,
    /// By chunk of the watch list.
    pub changes: Vec<contacts::Changes<D>>,
    pub candidates: crate::query::Candidates,
    pub characters: crate::world::CharacterScratch<D>,
    pub vehicles: crate::world::VehicleScratch,
    pub survey: Survey,
    pub joint_loads: crate::world::LoadSurvey,
    pub bodies: Vec<u32>,
    pub pairs: Vec<u32>,
    pub colliders: Vec<u32>,
    /// Those of a body that is being added.
    pub assembled: Vec<crate::storage::Collider<D>>,
    pub tiles: Vec<u32>,
    pub patches: Vec<u32>,
    pub reviewed: Vec<u32>,
    /// Pairs with a sensor to test, with the offset between their bodies before the step.
    pub sensing: Vec<(u32, Linear<D>)>,
    /// Approach speeds that make a hit event if their patch acts.
    pub approaches: Vec<(f32, u32)>,
    /// Kinematic bodies that reach their target in this step.
    pub arrived: Vec<BodyId>,
    pub exclusions: crate::water::ExclusionIndex,
    /// By awake body with buoyancy: the share of its slow time that counts as rest.
    pub restfulness: Vec<f32>,
    /// Sleepers that an exclusion has reached or left.
    pub flooded: Vec<u32>,
}

impl<D: Dim> Scratch<D> {
    pub fn make_room_for(&mut self, workers: usize) {
        if workers <= self.reports.len() {
            return;
        }
        self.new_pairs.resize_with(workers, Default::default);
        self.contacts.resize_with(workers, Default::default);
        self.solvers.resize_with(workers, Default::default);
        self.flotation.resize_with(workers, Default::default);
        self.reports.resize_with(workers, Default::default);
    }
}

impl<D: Dim> Clone for Scratch<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Gives back the memory of a burst, once a list is far shorter again.
pub(crate) fn trim<T>(list: &mut Vec<T>) {
    const SMALL: usize = 1 << 15;
    if list.capacity() > 8 * list.len() && list.capacity() * size_of::<T>() > 4 * SMALL {
        list.shrink_to((2 * list.len()).max(SMALL / size_of::<T>()));
    }
}
