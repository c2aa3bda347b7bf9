//! The vehicles' part in a step, and what edits of bodies do to them.

use super::World;
use crate::exec::{Crew, Shared};
use crate::islands::{Cost, TieKind};
use crate::lanes::Lanes;
use crate::solver::Rolling;
use crate::storage::{Key, NONE};
use crate::tuning::TOUCH_GAP;
use crate::vehicle::{Footing, Scout, Vehicle, Wheel};
use crate::{Body, BodyId, BodyType, Dim, Simd, VehicleDef};

/// A vehicle costs about as much as this many bodies or pairs.
const WORK_PER_VEHICLE: usize = 12;
const VEHICLES_PER_TASK: usize = 16;

#[derive(Default)]
pub(crate) struct VehicleScratch {
    /// By worker.
    scouts: Vec<Scout>,
    /// By vehicle: whether its wheels have found their footing in this step.
    is_ready: Vec<bool>,
    pub rolling: Vec<Rolling>,
}

impl<D: Dim> World<D> {
    pub(super) fn vehicle_work(&self) -> usize {
        WORK_PER_VEHICLE * self.vehicles.all.len().min(self.islands.awake_count())
    }

    /// The index of the chassis among the moving bodies, if it is dynamic and enabled.
    fn driven_body(&self, vehicle: &Vehicle) -> Option<u32> {
        let body = &self[vehicle.chassis];
        (body.is_enabled() && body.body_type() == BodyType::Dynamic).then_some(body.key.0)
    }

    /// Finds the ground of each awake vehicle, and makes one island of them. That may wake further vehicles.
    pub(super) fn lower_wheels(&mut self, crew: Crew) {
        let disturbed = std::mem::take(&mut self.vehicles.disturbed);
        self.scratch.vehicles.rolling.clear();
        if D::AXES == 2 || self.vehicles.all.is_empty() {
            return;
        }
        let (mut all, mut scratch) =
            (std::mem::take(&mut self.vehicles.all), std::mem::take(&mut self.scratch.vehicles));
        let VehicleScratch { scouts, is_ready, rolling } = &mut scratch;
        scouts.resize_with(scouts.len().max(crew.size()), Scout::default);
        is_ready.clear();
        is_ready.resize(all.len(), false);
        for vehicle in all.iter().filter(|_| disturbed) {
            self.wake_if_undermined(vehicle, &mut scouts[0], crew.simd);
        }
        loop {
            let first = rolling.len();
            for (index, (vehicle, is_ready)) in all.iter().zip(is_ready.iter_mut()).enumerate() {
                if !*is_ready
                    && let Some(chassis) = self.driven_body(vehicle).filter(|&body| self.islands.is_awake(body))
                {
                    *is_ready = true;
                    rolling.push(Rolling { tile: NONE, vehicle: index as u32, chassis });
                }
            }
            // A task owns the vehicles of its range, and a worker its scout.
            let (world, vehicles, workers, simd) = (&*self, Shared::new(&mut all), Shared::new(scouts), crew.simd);
            crew.split(first..rolling.len(), VEHICLES_PER_TASK, &|part, worker| {
                for &Rolling { vehicle, chassis, .. } in &rolling[part] {
                    let (vehicle, chassis) =
                        (vehicles.claim(vehicle as usize), &world.stores.moving.bodies[chassis as usize]);
                    vehicle.steer(world.settings.fixed_timestep);
                    let footing_of = workers.claim(worker).survey(world, chassis, vehicle, simd);
                    (0..vehicle.wheels.len())
                        .for_each(|index| vehicle.wheels[index].footing = footing_of(vehicle, index));
                }
            });
            let mut has_woken = false;
            for &Rolling { vehicle, chassis, .. } in &rolling[first..] {
                let vehicle = &mut all[vehicle as usize];
                vehicle.wheels.iter_mut().for_each(|wheel| has_woken |= self.tie_wheel(wheel, Key(chassis)));
                if vehicle.is_busy(self.settings.sleep_speed) {
                    self.stores.moving.bodies[chassis as usize].state.rest_time = 0.0;
                }
            }
            if !has_woken {
                break;
            }
        }
        (self.vehicles.all, self.scratch.vehicles) = (all, scratch);
    }

    /// After the islands have changed tiles or fallen asleep.
    pub(super) fn sort_vehicles_by_tile(&mut self) {
        let (islands, vehicles) = (&self.islands, &mut self.vehicles.all);
        self.scratch.vehicles.rolling.retain_mut(|rolling| {
            rolling.tile = islands.members[rolling.chassis as usize].group;
            islands.is_awake(rolling.chassis) || {
                for Wheel { motion, .. } in &mut vehicles[rolling.vehicle as usize].wheels {
                    (motion.spin, motion.slide) = Default::default();
                }
                false
            }
        });
        self.scratch.vehicles.rolling.sort_unstable();
    }

    /// Wakes a sleeping vehicle if a wheel would now stand otherwise.
    fn wake_if_undermined(&mut self, vehicle: &Vehicle, scout: &mut Scout, simd: Simd) {
        let Some(chassis) = self.driven_body(vehicle).filter(|&body| self.islands.is_asleep(body)) else { return };
        let has_changed = {
            let footing_of = scout.survey(self, &self.stores.moving.bodies[chassis as usize], vehicle, simd);
            let (step, unit) = (self.settings.fixed_timestep, self.settings.units_per_meter);
            vehicle.wheels.iter().enumerate().any(|(index, Wheel { role, footing: old, .. })| {
                let new = footing_of(vehicle, index);
                let reach = |footing: &Option<Footing>| {
                    footing.map_or(role.travel, |footing| (footing.reach + footing.lift * step).lesser(role.travel))
                };
                let surface =
                    |footing: &Option<Footing>| footing.map(|footing| (footing.friction, footing.belt, footing.ground));
                (reach(old) - reach(&new)).abs() > TOUCH_GAP * unit || surface(old) != surface(&new)
            })
        };
        if has_changed {
            self.rouse(Key(chassis));
        }
    }

    /// Brings a wheel's tie in line with its footing. Says whether that woke the ground.
    fn tie_wheel(&mut self, wheel: &mut Wheel, chassis: Key) -> bool {
        let ground = wheel.footing.as_ref().and_then(|footing| footing.ground.moving());
        if ground == self.vehicles.ties.get(wheel.tie as usize).map(|bodies| bodies[1].0) {
            return false;
        }
        self.untie_wheel(std::mem::replace(&mut wheel.tie, NONE));
        let Some(ground) = ground else { return false };
        let (wakes, bodies) = (self.islands.is_asleep(ground), [chassis, Key(ground)]);
        self.wake_island(Key(ground));
        wheel.tie = self.vehicles.ties.insert(bodies);
        self.islands.tie(TieKind::Wheel, wheel.tie, bodies, Cost::Low);
        wakes
    }

    fn untie_wheel(&mut self, tie: u32) {
        if let Some(&bodies) = self.vehicles.ties.get(tie as usize) {
            self.islands.untie(TieKind::Wheel, tie, bodies);
            self.vehicles.ties.release(tie);
        }
    }

    /// Unties the wheels that a body has or carries, before it leaves its island. That is awake.
    pub(super) fn untie_wheels(&mut self, body: Key) {
        let Some(member) = self.islands.members.get(body.0 as usize).filter(|_| self.vehicles.ties.count() > 0) else {
            return;
        };
        let ties = self.islands.groups.get(member.group as usize).map(|group| &group.ties[TieKind::Wheel as usize]);
        let mut ties: Vec<_> = ties.into_iter().flatten().filter(|tie| tie.bodies.contains(&body)).copied().collect();
        // The order decides which ids are used next, so it must not depend on the tile.
        ties.sort_unstable_by_key(|tie| tie.id);
        for tie in ties {
            self.rouse(tie.bodies[0]);
            self.untie_wheel(tie.id);
            let place = self.vehicles.place_of(self.stores.moving.bodies[tie.bodies[0].index()].id);
            if let Ok(place) = place {
                let wheels = self.vehicles.all[place].wheels.iter_mut();
                wheels.filter(|wheel| wheel.tie == tie.id).for_each(|wheel| wheel.tie = NONE);
            }
        }
    }

    /// Adds, replaces or, without a definition, removes the vehicle of a body. The definition has been checked.
    pub(super) fn put_vehicle(&mut self, chassis: BodyId, def: Option<VehicleDef>) {
        let (key, center, place) =
            (self[chassis].key, self[chassis].local_center.lift(), self.vehicles.place_of(chassis));
        self.rouse(key);
        let old = place.ok().map(|place| &self.vehicles.all[place]);
        let ties: Vec<u32> = old.iter().flat_map(|old| &old.wheels).map(|wheel| wheel.tie).collect();
        match (place, def.map(|def| Vehicle::new(chassis, def, center, old))) {
            (Ok(place), Some(new)) => self.vehicles.all[place] = new,
            (Ok(place), None) => drop(self.vehicles.all.remove(place)),
            (Err(place), Some(new)) => self.vehicles.all.insert(place, new),
            (Err(_), None) => {}
        }
        ties.into_iter().for_each(|tie| self.untie_wheel(tie));
    }

    /// After the body that was `old` has been rebuilt. It `stays` unless that has also moved it.
    pub(super) fn refit_vehicle(&mut self, old: &Body<D>, stays: bool) {
        let Ok(place) = self.vehicles.place_of(old.id) else { return };
        self.put_vehicle(old.id, Some(self.vehicles.all[place].def.clone()));
        let carries_on = stays && self[old.id].is_enabled() && old.mass() > 0.0;
        let factor = if carries_on { self[old.id].mass() / old.mass() } else { 0.0 };
        self.vehicles.all[place].scale_forces(factor);
        self.vehicles.all[place].is_new_here |= factor == 0.0;
    }
}
