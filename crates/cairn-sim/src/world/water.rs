//! Water's part in a step, and the waking that its changes cause.

use super::World;
use crate::broad_phase::Around;
use crate::error::finite;
use crate::exec::{Crew, Shared};
use crate::lanes::Lanes;
use crate::query::Search;
use crate::storage::Key;
use crate::water::{Exclusion, Floater, Flotation, Surface, Water, Waters, replace, submerged_fraction};
use crate::{Body, BodyId, Dim, Error, ExclusionDef, ExclusionId, QueryFilter, Simd, WaterDef, WaterId, WaterSurface};
use glam::DVec3;

impl<D: Dim> World<D> {
    /// Moves the waves on, and wakes the sleepers that an exclusion has reached or left.
    pub(super) fn move_water(&mut self) {
        self.waters.time += f64::from(self.settings.fixed_timestep);
        for index in 0..self.waters.exclusions.len() {
            let now = self.waters.exclusions[index].frame(&self.stores);
            let before = std::mem::replace(&mut self.waters.exclusions[index].seen, now);
            if before != now {
                let exclusion = self.waters.exclusions[index].clone();
                self.wake_near(&exclusion, [before, now].map(|place| Some(place?.0)), |body, center| {
                    exclusion.keeps_dry(&before, body, center) != exclusion.keeps_dry(&now, body, center)
                });
            }
        }
    }

    /// Adds lift and drag to the step's forces.
    pub(super) fn float_bodies(&mut self, crew: Crew) {
        let Self { settings, stores, waters, contacts, joints, joint_adjacency, scratch, .. } = self;
        if waters.all.is_empty() || waters.floaters.is_empty() {
            return;
        }
        waters.update_index();
        let floating = self.islands.awake_bodies().filter(|&body| waters.is_buoyant(body));
        let (bodies, forces) = self.forces.open(floating, waters.floaters.len());
        scratch.exclusions.update(&waters.exclusions);
        scratch.restfulness.clear();
        scratch.restfulness.resize(bodies.len(), 1.0);
        let load_of = |body: u32| {
            let touching =
                contacts.adjacency.edges(Key(body)).filter(|&pair| contacts.patches_of(pair).next().is_some());
            let touched = touching.map(|pair| contacts.pairs[pair as usize].bodies);
            let jointed = joint_adjacency.edges(Key(body)).map(|joint| joints[joint as usize].bodies);
            let others = touched.chain(jointed).filter_map(|[a, b]| if a == Key(body) { b } else { a }.moving());
            others.map(|other| stores.moving.bodies[other as usize].mass()).sum()
        };
        let flotation = Flotation {
            settings,
            waters,
            exclusions: &scratch.exclusions,
            store: &stores.moving,
            load_of: &load_of,
            forces: Shared::new(forces),
            spaces: Shared::new(&mut scratch.flotation),
            restfulness: Shared::new(&mut scratch.restfulness),
        };
        flotation.run(bodies, crew);
        for (&body, &share) in bodies.iter().zip(&scratch.restfulness).filter(|(_, share)| **share < 1.0) {
            let rest = &mut stores.moving.bodies[body as usize].state.rest_time;
            *rest = (*rest - (1.0 - share) * settings.fixed_timestep).greater(0.0).zero_unless(share > 0.0);
        }
    }

    /// Waves keep a body from resting, so this finds those that the game has put to sleep.
    pub(super) fn wake_rocked_bodies(&mut self) {
        for index in 0..if self.waters.all.is_empty() { 0 } else { self.fell_asleep.len() } {
            self.wake_floater(self.fell_asleep[index], |body, center, waters| {
                let holder = waters.holder_of(center, Simd::best());
                holder.is_some_and(|water| waters.all[water].surface.restfulness(center, body.dynamics.reach) == 0.0)
            });
        }
    }

    /// After a body's shapes have been attached.
    pub(super) fn measure_floater(&mut self, key: Key) {
        let Some(index) = key.moving().map(|index| index as usize) else { return };
        let (store, floaters) = (&self.stores.moving, &mut self.waters.floaters);
        if index < floaters.len() || store.bodies[index].buoyancy() > 0.0 {
            floaters.resize(floaters.len().max(index + 1), Floater::default());
            floaters[index] = Floater::of(store, index);
        }
    }

    /// Adds without an id, and removes without a definition.
    pub(super) fn put_water(&mut self, id: Option<WaterId>, def: Option<WaterDef<D>>) -> Result<WaterId, Error> {
        def.as_ref().map(WaterDef::check).transpose()?;
        let index = id.map(|id| self.water_index(id)).transpose()?;
        self.waters.serial += u64::from(id.is_none());
        let id = id.unwrap_or(WaterId(self.waters.serial));
        if index.is_some_and(|index| Some(self.waters.all[index].def) == def) {
            return Ok(id);
        }
        self.wake_floaters(id);
        let water = def.map(|def| Water { id, surface: Surface::new(&def, &self.settings), def });
        self.waters.put(index, water);
        self.wake_floaters(id);
        Ok(id)
    }

    /// Adds without an id, and removes without a definition.
    pub(super) fn put_exclusion(
        &mut self,
        id: Option<ExclusionId>,
        def: Option<ExclusionDef<D>>,
    ) -> Result<ExclusionId, Error> {
        def.as_ref().map(ExclusionDef::check).transpose()?;
        def.as_ref().and_then(|def| def.owner).map(|owner| self.live(owner)).transpose()?;
        let index = id.map(|id| self.exclusion_index(id)).transpose()?;
        self.waters.serial += u64::from(id.is_none());
        let id = id.unwrap_or(ExclusionId(self.waters.serial));
        let mut new = def.map(|def| Exclusion { id, def, seen: None });
        new.iter_mut().for_each(|new| new.seen = new.frame(&self.stores));
        let old = index.map(|index| self.waters.exclusions[index].clone());
        let dry = |one: &Option<Exclusion<D>>, body, center| {
            one.as_ref().is_some_and(|one| one.keeps_dry(&one.seen, body, center))
        };
        for one in old.iter().chain(&new) {
            let origin = one.seen.map(|(origin, _)| origin);
            self.wake_near(one, [origin, None], |body, center| dry(&old, body, center) != dry(&new, body, center));
        }
        replace(&mut self.waters.exclusions, index, new);
        Ok(id)
    }

    pub(super) fn remove_exclusions_of(&mut self, owner: BodyId) -> Result<(), Error> {
        let owned: Vec<_> = self.waters.exclusions_of(owner).collect();
        owned.into_iter().try_for_each(|id| self.put_exclusion(Some(id), None).map(drop))
    }

    pub(super) fn sample_water(&self, id: WaterId, point: D::Point) -> Result<WaterSurface<D>, Error> {
        let (surface, point) = (&self.waters.all[self.water_index(id)?].surface, D::lift_point(point));
        finite("point", point.to_array())?;
        // From the calm surface, so that a point high above it loses no digits.
        let calm = point + surface.up * (surface.level - point.dot(surface.up));
        let (height, normal) = surface.sample::<D>(calm, self.waters.time);
        let found = calm + surface.up * f64::from(height);
        let depth = (found - point).dot(surface.up) as f32;
        Ok(WaterSurface { point: D::lower_point(found), normal: D::lower_vector(normal.lift()), depth })
    }

    pub(super) fn find_exclusion(&self, point: D::Point) -> Option<ExclusionId> {
        let holds = |one: &&Exclusion<D>| one.holds(&one.frame(&self.stores), D::lift_point(point));
        self.waters.exclusions.iter().find(holds).map(|one| one.id)
    }

    pub(super) fn measure_submersion(&self, id: BodyId) -> Result<f32, Error> {
        let body = self.live(id)?;
        let Some(water) = self.waters.around(body, &self.stores).filter(|_| body.is_enabled()) else { return Ok(0.0) };
        let (depth, normal) = water.surface.sample::<D>(body.state.pose.position.point(), self.waters.time);
        let depth = depth * normal.lift().dot(water.surface.up.as_vec3());
        let normal = body.state.pose.rotation.basis().resolve(normal);
        Ok(submerged_fraction(self.stores.of(body.key), body.key.index(), normal, depth))
    }

    /// Wakes the bodies that belong to this water, unless no water at all can reach them.
    fn wake_floaters(&mut self, id: WaterId) {
        let Ok(own) = self.water_index(id) else { return };
        for index in 0..self.waters.floaters.len() as u32 {
            self.wake_floater(index, |body, center, waters| {
                let reaches = |Water { surface, def, .. }: &Water<D>| {
                    let height = center.dot(surface.up) - surface.level;
                    surface.covers(center) && height < f64::from(body.dynamics.reach + def.wave_height)
                };
                waters.all[own].surface.covers(center)
                    && waters.holder_of(center, Simd::best()) == Some(own)
                    && (reaches(&waters.all[own]) || waters.all.iter().any(reaches))
            });
        }
    }

    fn wake_floater(&mut self, index: u32, wakes: impl Fn(&Body<D>, DVec3, &Waters<D>) -> bool) {
        let body = &self.stores.moving.bodies[index as usize];
        let is_resting = body.is_alive() && (body.sleeping || body.state.rest_time > 0.0);
        if is_resting
            && self.waters.is_buoyant(index)
            && wakes(body, body.state.pose.position.point(), &self.waters)
            && self.waters.around(body, &self.stores).is_some()
        {
            self.rouse(Key(index));
        }
    }

    /// Wakes the chosen sleepers with buoyancy that an exclusion can reach from these origins.
    fn wake_near(
        &mut self,
        exclusion: &Exclusion<D>,
        origins: [Option<DVec3>; 2],
        chosen: impl Fn(BodyId, DVec3) -> bool,
    ) {
        if self.waters.all.is_empty() || self.awake_count() == self.stores.moving.bodies.count() {
            return;
        }
        let (filter, mut found) = (QueryFilter::new(), std::mem::take(&mut self.scratch.flooded));
        for origin in origins.into_iter().flatten() {
            let around = Around::new(origin, DVec3::splat(exclusion.def.shape.reach()));
            Search::new(self, &filter, Simd::best()).colliders(&around, |collider| {
                let Some(index) = collider.body.moving().filter(|&index| self.waters.is_buoyant(index)) else { return };
                let body = &self.stores.moving.bodies[index as usize];
                if body.sleeping && chosen(body.id, body.state.pose.position.point()) {
                    found.push(index);
                }
            });
        }
        // The order of waking must not depend on the tree's shape.
        found.sort_unstable();
        found.drain(..).for_each(|index| self.rouse(Key(index)));
        self.scratch.flooded = found;
    }
}
