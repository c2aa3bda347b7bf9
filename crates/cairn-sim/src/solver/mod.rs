//! Moves the awake bodies by one step, tile by tile.
//!
//! The method is Erin Catto's "Soft Step". Each substep adds gravity, solves every constraint once as a
//! damped spring that pushes errors out, moves the bodies, and solves once more without the push, so that it
//! leaves no speed behind. Small tiles go to one thread each. A large one is shared, colour by colour.

mod bodies;
mod contact;
mod ends;
mod gyroscope;
mod pin;
mod rig;
mod rows;
mod softness;
mod tile;
mod wheels;

pub(crate) use wheels::Rolling;

use crate::body::Pose;
use crate::broad_phase::{Placed, Placer};
use crate::contacts::{Stored, Surface};
use crate::exec::{Crew, Shared};
use crate::islands::{FIRST_SLOT, Group, Scheduler, TieKind};
use crate::joint::Joint;
use crate::lanes::dispatch;
use crate::math::Twist;
use crate::scratch::ByLanes;
use crate::storage::{Key, Store};
use crate::sweep::{Hit, Sweeper};
use crate::vehicle::Vehicle;
use crate::{Dim, Settings};
use softness::Tempo;

/// One worker's buffers for a tile.
#[derive(Default)]
pub(crate) struct Workspace<D: Dim> {
    bodies: bodies::Buffers<D>,
    rows: ByLanes,
    wheels: wheels::Wheels<D>,
    scheduler: Scheduler,
}

/// What one worker found, in no set order.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Report<D: Dim> {
    pub placed: Placed<D>,
    /// Patches that began (true) or ceased to touch.
    pub touches: Vec<(u32, bool)>,
    /// Bodies that passed into static geometry.
    pub hits: Vec<Hit<D>>,
    colliders: Vec<u32>,
    pub sweeper: Sweeper<D>,
}

/// The parts of a world that the solver works on. Each tile owns its bodies, colliders, patches and joints.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a, D: Dim> {
    pub settings: &'a Settings<D>,
    pub statics: &'a Store<D>,
    pub moving: Placer<'a, D>,
    pub patches: Shared<'a, Stored<D>>,
    pub surfaces: Shared<'a, Surface<D>>,
    /// By moving body, as far as it goes.
    pub forces: &'a [Twist<D>],
    /// Whether any body has locks to apply.
    pub any_locks: bool,
    pub joints: Shared<'a, Joint<D>>,
    pub vehicles: Shared<'a, Vehicle>,
    /// In order.
    pub rolling: &'a [Rolling],
    /// By moving body: its place in its tile.
    pub places: &'a [u32],
    /// By worker.
    pub reports: Shared<'a, Report<D>>,
}

impl<D: Dim> Solver<'_, D> {
    /// Reorders `tiles`. `workspaces` has one for each worker.
    pub fn solve(&self, groups: &mut [Group], tiles: &mut [u32], crew: Crew, workspaces: &mut [Workspace<D>]) {
        // Under this much work, the threads of a tile would mostly wait for each other.
        const WORTH_SHARING: usize = 2000;
        let work = |&tile: &u32| {
            let group = &groups[tile as usize];
            group.bodies.len() + group.ties[TieKind::Joint as usize].len() + group.ties[TieKind::Patch as usize].len()
        };
        let (mut large, simd) = (0, crew.simd);
        if crew.size() > 1 {
            // A tile well under one thread's share of the work is better left whole.
            let threshold = WORTH_SHARING.max(tiles.iter().map(work).sum::<usize>() / (4 * crew.size()));
            for place in 0..tiles.len() {
                if work(&tiles[place]) > threshold {
                    tiles.swap(large, place);
                    large += 1;
                }
            }
        }
        let (groups, workspaces) = (Shared::new(groups), Shared::new(workspaces));
        let solve = |tile: u32, crew: Crew, worker: usize| {
            let group = groups.claim(tile as usize);
            let tempo = Tempo::new(self.settings, group.effort.substeps().max(self.settings.substeps));
            let [first, end] = [tile, tile + 1].map(|tile| self.rolling.partition_point(|vehicle| vehicle.tile < tile));
            let vehicles = &self.rolling[first..end];
            dispatch!(simd, L => tile::solve::<D, L>(self, &tempo, group, vehicles, crew, workspaces.claim(worker)));
        };
        let (large, small) = tiles.split_at(large);
        large.iter().for_each(|&tile| solve(tile, crew, 0));
        crew.run(small.len(), &|task, worker| solve(small[task], Crew::solo(worker, simd), worker));
    }

    #[inline(always)]
    fn pose(&self, body: Key) -> &Pose<D> {
        if body.is_static() {
            &self.statics.bodies[body.index()].state.pose
        } else {
            &self.moving.bodies[body.index()].state.pose
        }
    }

    /// Of a moving body, in its tile.
    #[inline(always)]
    fn slot_of(&self, body: usize) -> usize {
        (self.places[body] + FIRST_SLOT) as usize
    }
}
