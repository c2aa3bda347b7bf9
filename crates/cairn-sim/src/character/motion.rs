//! Moves a character through a world that it only reads, and notes in the character what follows from that.

use super::def::Rules;
use super::state::{Shove, Touch};
use super::surroundings::{Meeting, ON_TOP};
use super::walker::{Footing, Walker, Workspace, belt_velocity};
use super::{AxisMove, Character, Slide, upright};
use crate::query::Probe;
use crate::storage::{Collider, Traits};
use crate::tuning::PARTING_GAP;
use crate::{Body, BodyType, Dim, Error, Platforms, QueryFilter, Shape, ShapeRef, Simd, World};
use glam::{DQuat, DVec3, Quat};

/// What a character is to do, and where to leave the report.
pub(crate) enum Errand<'r, D: Dim> {
    /// Find the ground where it was put, and stay there.
    Land,
    /// Follow its ground, which a step has moved.
    Ride,
    /// Its own part of a step.
    Step,
    Slide(DVec3, &'r mut Option<Slide<D>>),
    /// At a velocity, for a time.
    Axes(DVec3, f64, &'r mut Option<AxisMove<D>>),
}

/// A character's body, when that can move.
#[derive(Clone, Copy)]
pub(crate) struct Mover<'a, D: Dim> {
    world: &'a World<D>,
    pub body: &'a Body<D>,
    pub collider: &'a Collider<D>,
    probe: Probe<'a>,
}

impl<'a, D: Dim> Mover<'a, D> {
    pub fn new(world: &'a World<D>, id: crate::BodyId) -> Result<Self, Error> {
        let body = world.body(id).ok_or(Error::Stale("character"))?;
        if !body.is_enabled() {
            return Err(Error::invalid("enabled", "must be true for a character to move"));
        }
        if body.body_type() != BodyType::Kinematic {
            return Err(Error::invalid("body_type", "must be kinematic for a character to move"));
        }
        let collider = world.stores.moving.colliders.get(body.first_collider as usize);
        let found =
            collider.and_then(|collider| Some((collider, Probe::of(collider, world.settings.units_per_meter)?)));
        let (collider, probe) = found.ok_or_else(|| Error::invalid("shape", "must be convex for a character"))?;
        Ok(Self { world, body, collider, probe })
    }

    pub fn filter(&self) -> QueryFilter<'a> {
        QueryFilter::from(self.collider.shape.filter)
            .ignore(self.body.id)
            .ignore_all(self.world.passed_by(self.body.id))
    }

    fn bears_a_body(&self, up: DVec3) -> bool {
        let World { contacts, stores, .. } = self.world;
        let pairs = contacts.adjacency.edges(self.body.key).filter(|&pair| contacts.pairs[pair as usize].reported);
        let mut touches = pairs.filter_map(|pair| contacts.describe(pair, stores).seen_from(self.body.id));
        touches.any(|touch| touch.impulse > 0.0 && D::lift_vector(touch.normal).as_dvec3().dot(up) > ON_TOP)
    }

    /// Where it would be with another shape on the same feet, unless that would overlap more than the present one.
    pub fn room_for(&self, character: &Character<D>, shape: &Shape<D>) -> Result<Option<DVec3>, Error> {
        let (world, mut space) = (self.world, Workspace::default());
        let (rules, filter) = (character.settings.rules(&world.settings), self.filter().platforms(Platforms::Ignored));
        let probe = Probe::new((shape, (self.body.position(), self.body.rotation())), world.settings.units_per_meter)?;
        let depth = |walker: &mut Walker<D>| {
            walker.near.measure(walker.center, -walker.slack, |_| true);
            walker.near.measure_tiles(walker.center);
            walker.near.buffers.found.iter().fold(0.0, |deepest: f64, overlap| deepest.max(-overlap.distance))
        };
        let sole = |walker: &Walker<D>| walker.center.dot(rules.up) - walker.near.reach(-rules.up);
        let mut old = Walker::new(world, &filter, Simd::best(), self.probe, rules, &mut space);
        let (old_depth, old_sole, start) = (depth(&mut old), sole(&old), old.center);
        let mut new = Walker::new(world, &filter, Simd::best(), probe, rules, &mut space);
        let lift = if rules.top_down { DVec3::ZERO } else { rules.up * (old_sole - sole(&new)) };
        new.center += lift;
        // A mesh has no inside, so a much taller shape could reach right through it.
        new.near.cover(start, new.center);
        let (direction, length) = (new.center - start).normalize_and_length();
        let is_cut = new.near.pierce(start, direction, length).is_some_and(|_| length > 0.0);
        // The skin may be used up, since the next move restores it where it can.
        let fits = !is_cut && depth(&mut new) <= old_depth.max(rules.skin) + 0.25 * new.slack;
        Ok(fits.then(|| D::lift_point(self.body.position()) + lift))
    }

    /// Leaves the new position in the character, and returns the new rotation if there is one.
    pub fn run(
        &self,
        character: &mut Character<D>,
        errand: Errand<D>,
        simd: Simd,
        space: &mut Workspace,
    ) -> Option<Quat> {
        let (world, start) = (self.world, D::lift_point(self.body.position()));
        if start != character.position {
            (character.position, character.ground, character.drift) = (start, None, DVec3::ZERO);
            (character.is_settled, character.dropping) = (false, None);
            character.met.retain(|met| character.reported.iter().all(|old| old.other != met.other));
        }
        character.is_new = false;
        // Its ground has just moved into it or away from it, and other characters there are about to be carried too.
        let ground = character
            .ground
            .map(|ground| ground.shape.body)
            .filter(|ground| !world.body(*ground).is_some_and(|body| body.key.is_static()));
        let stops_a_ride =
            |shape: &ShapeRef| Some(shape.body) != ground && world.characters.index_of(shape.body).is_none();
        let mut filter = self.filter();
        if character.dropping.is_some() {
            filter.platforms = Platforms::Ignored;
        }
        if matches!(errand, Errand::Ride) {
            filter = filter.predicate(&stops_a_ride);
        }
        let rules = character.settings.rules(&world.settings);
        let mut walker = Walker::new(world, &filter, simd, self.probe, rules, space);
        walker.near.has_stepped = matches!(errand, Errand::Step);
        // What lies on its head must not hold it back, and nothing loose may press it through a lift.
        let lifts = match errand {
            Errand::Ride => true,
            Errand::Axes(..) => false,
            _ => self.bears_a_body(rules.up),
        };
        if lifts && !rules.top_down {
            walker.near.lifts_toward = rules.up;
        }
        let mut trip = Trip { mover: self, character, walker, step: world.settings.fixed_timestep.into() };
        match errand {
            Errand::Land => trip.land(),
            Errand::Ride => return trip.ride(),
            Errand::Step if trip.character.settings.driven => trip.drive(),
            Errand::Step => trip.stand(),
            Errand::Slide(displacement, report) => *report = Some(trip.slide(displacement)),
            Errand::Axes(velocity, time, report) => *report = Some(trip.by_axes(velocity, time)),
        }
        None
    }
}

struct Trip<'t, 'a, D: Dim> {
    mover: &'t Mover<'a, D>,
    character: &'t mut Character<D>,
    walker: Walker<'t, D>,
    /// The length of a step.
    step: f64,
}

impl<D: Dim> Trip<'_, '_, D> {
    fn moved(&self) -> DVec3 {
        self.walker.center - self.mover.probe.frame.origin
    }

    fn ride(&mut self) -> Option<Quat> {
        let (world, ground, up) = (self.mover.world, self.character.ground?, self.walker.rules.up);
        let body = world.body(ground.shape.body).filter(|body| body.is_enabled())?;
        let pose = (D::lift_point(body.center_of_mass()), body.quaternion());
        let before = std::mem::replace(&mut self.character.ground_pose, pose);
        let turn = if pose.1 == before.1 {
            DQuat::IDENTITY
        } else {
            (pose.1.as_dquat() * before.1.as_dquat().inverse()).normalize()
        };
        let sole = self.walker.center - up * self.walker.near.reach(-up);
        let mut carry = (pose.0 - before.0) + (turn * (sole - before.0) - (sole - before.0));
        let expected = D::lift_vector(body.velocity_at(D::lower_point(sole))).as_dvec3() * self.step;
        if body.key.is_static()
            || (carry - expected).length() > self.walker.near.half_extents.max_element() + expected.length()
        {
            // The ground was teleported.
            carry = DVec3::ZERO;
        }
        let collider = world.enabled_collider(body.id, ground.shape.index)?;
        carry += belt_velocity(collider, D::lift_vector(ground.normal).as_dvec3()) * self.step;
        self.walker.glide(carry);
        self.apply();

        let twist = up * turn.xyz().dot(up);
        (D::AXES == 3 && twist != DVec3::ZERO && !body.key.is_static()).then(|| {
            let twist = DQuat::from_xyzw(twist.x, twist.y, twist.z, turn.w).normalize();
            upright((twist * self.mover.body.quaternion().as_dquat()).normalize().as_quat(), up)
        })
    }

    /// What a step does for a character that the game moves: it gives way, and learns what it touches.
    fn stand(&mut self) {
        self.walker.rules.snap = 0.0;
        // Only a move of the game's can end a drop.
        let dropping = self.character.dropping;
        let footing = self.walker.slide(DVec3::ZERO, Some(self.character.is_grounded()));
        self.finish(footing, DVec3::ZERO);
        self.character.dropping = dropping;
    }

    fn land(&mut self) {
        self.walker.rules.snap = 0.0;
        let footing = self.walker.slide(DVec3::ZERO, Some(false));
        self.note_ground(footing.filter(|_| self.character.rise <= 0.0));
    }

    fn drive(&mut self) {
        let (Rules { up, gravity, top_down, .. }, step) = (self.walker.rules, self.step);
        let (character, most) = (&mut *self.character, f64::from(self.mover.world.settings.max_speed));
        let (orders, stood_on) = (std::mem::take(&mut character.orders), character.ground);
        if orders.jump > 0.0 && stood_on.is_some() {
            character.rise = orders.jump;
        }
        let (before, level) = (character.rise, orders.walk + character.drift);
        let after = (before + gravity * step).clamp(-most, most);
        let climb = 0.5 * (before + after) * step;
        let footing = self.walker.slide(level * step + up * climb, Some(stood_on.is_some()));

        let (climbed, character) = ((self.walker.center - self.mover.probe.frame.origin).dot(up), &mut *self.character);
        let hit_ceiling = self.walker.bumps.iter().any(|bump| bump.normal.dot(up) < -0.01);
        character.rise = match footing {
            Some(_) if after <= 0.0 || climb <= 0.0 => 0.0,
            _ if after > 0.0 && climb > 0.0 && hit_ceiling => after * (climbed / climb).clamp(0.0, 1.0),
            _ => after,
        };
        if footing.is_some() {
            character.drift = DVec3::ZERO;
        } else if let Some(ground) = stood_on {
            let velocity = D::lift_vector(ground.velocity).as_dvec3();
            character.drift = velocity.reject_from_normalized(up);
            character.rise += velocity.dot(up);
        } else {
            for wall in
                self.walker.bumps.iter().filter_map(|bump| bump.normal.reject_from_normalized(up).try_normalize())
            {
                character.drift -= wall * character.drift.dot(wall).min(0.0);
            }
        }
        let is_free = footing.is_none() && !top_down && (hit_ceiling || self.walker.bumps.is_empty());
        self.finish(footing, level + up * after.max(0.0));
        if is_free {
            // The step's velocity follows from the travel.
            self.character.travel += up * (self.character.rise * step - self.character.travel.dot(up));
        }
    }

    fn slide(&mut self, displacement: DVec3) -> Slide<D> {
        let footing = self.walker.slide(displacement, Some(self.character.is_grounded()));
        // A game may move it in every frame, and so several times in a step.
        self.character.asked += displacement;
        self.finish(footing, self.character.asked / self.step);
        self.walker.report(self.character.position, footing)
    }

    fn by_axes(&mut self, velocity: DVec3, time: f64) -> AxisMove<D> {
        let (up, walker) = (self.walker.rules.up, &mut self.walker);
        walker.leave_overlaps(velocity.dot(up) > 0.0);
        let (mut left, mut bumps, mut footing, mut sides) = (velocity, Vec::new(), None, [false; 3]);
        for axis in [DVec3::X, DVec3::Z, DVec3::Y] {
            let Some(hit) = walker.advance(axis * velocity * time) else { continue };
            left -= hit.normal * left.dot(hit.normal).min(0.0);
            bumps.push(walker.describe_bump(&hit));
            let (rise, limit) = (hit.normal.dot(up), std::f64::consts::FRAC_1_SQRT_2 - 1e-6);
            sides[usize::from(rise < limit) + usize::from(rise <= -limit)] = true;
            footing = if rise >= limit { Some(Footing::level(hit, up)) } else { footing };
        }
        self.finish(footing, velocity);
        let ([on_floor, on_wall, on_ceiling], position) = (sides, D::lower_point(self.character.position));
        AxisMove { position, velocity: D::lower_vector(left.as_vec3() + 0.0), bumps, on_floor, on_ceiling, on_wall }
    }

    fn apply(&mut self) {
        let moved = self.moved();
        self.character.position += moved;
        self.character.travel += moved;
    }

    /// `wish` is the velocity that it was asked for.
    fn finish(&mut self, footing: Option<Footing>, wish: DVec3) {
        self.apply();
        self.note_ground(footing);
        let (risen, character) = (self.moved().dot(self.walker.rules.up), &mut *self.character);
        let goes_on = |left: &f64| *left > 0.0 && footing.is_none() && risen <= 0.0;
        character.dropping = character.dropping.map(|left| left + risen).filter(goes_on);
        self.note_shoves(wish);
        self.note_touches();
        self.character.is_settled = !self.walker.near.saw_movers;
    }

    fn note_ground(&mut self, footing: Option<Footing>) {
        let character = &mut *self.character;
        character.ground = footing.map(|footing| self.walker.describe_ground(&footing));
        if let Some(body) = character.ground.and_then(|ground| self.mover.world.body(ground.shape.body)) {
            character.ground_pose = (D::lift_point(body.center_of_mass()), body.quaternion());
        }
    }

    fn note_shoves(&mut self, wish: DVec3) {
        let (Rules { up, push_force, top_down, least_rise, .. }, near) = (self.walker.rules, &self.walker.near);
        for bump in self.walker.bumps.iter().filter(|bump| !bump.collider.is_static() && push_force > 0.0) {
            let (collider, rise) = (near.collider(bump.collider), bump.normal.dot(up));
            let is_shoved = self.character.shoves.iter().any(|shove| shove.body == collider.name.body);
            if collider.traits.contains(Traits::GROUND) || is_shoved || (rise >= least_rise && !top_down) {
                continue;
            }
            // What is low is pushed along the ground, and not into it.
            let direction = if rise > 0.0 && !top_down { (up * rise - bump.normal).normalize() } else { -bump.normal };
            // Of a line or face of contact, the point is taken that turns the body least.
            let mut point = bump.point;
            let axes = near.probe.frame.basis;
            for axis in (0..D::AXES).filter(|&axis| axes.col(axis).dot(bump.normal).abs() < 0.1) {
                let (half, along) = (near.probe.half_extents[axis], axes.col(axis));
                let target = (collider.solid.placement.center_of_mass.point() - self.walker.center).dot(along);
                point += along * (target.clamp(-half, half) - (point - self.walker.center).dot(along));
            }
            let (speed, most_impulse) =
                (wish.dot(direction), (push_force * self.step - self.character.effort).max(0.0));
            if speed > 0.0 {
                self.character.shoves.push(Shove { body: collider.name.body, point, direction, speed, most_impulse });
            }
        }
    }

    /// A touch begins within the slack, and lasts up to a wider gap so that jitter causes no events.
    fn note_touches(&mut self) {
        let (own, character, walker) = (self.mover.collider, &mut *self.character, &mut self.walker);
        let (world, ground) = (walker.near.world(), character.ground.map(|ground| ground.shape));
        let is_ground = |key| Some(world.stores.collider(key).name) == ground;
        let touch = |meeting: &Meeting| {
            let other = world.stores.collider(meeting.collider);
            let stays = (own.traits | other.traits).contains(Traits::STAY_EVENTS);
            Touch { own: own.name, other: other.name, point: meeting.point, normal: meeting.normal, stays }
        };
        let lists = |list: &[Touch], touch: &Touch| list.iter().any(|old| old.other == touch.other);
        for touch in walker.bumps.iter().map(touch) {
            // What stands still can be measured again, and then an edit ends the touch in the next step.
            let is_known = touch.other.body.key.is_static() && lists(&character.reported, &touch);
            if !is_known && !lists(&character.met, &touch) {
                character.met.push(touch);
            }
        }
        let parting = f64::from(PARTING_GAP * world.settings.units_per_meter);
        // A one-way platform is either stood on or passed.
        let is_solid = |key| !world.stores.collider(key).traits.contains(Traits::ONE_WAY);
        walker.near.measure(walker.center, parting, |key| !is_ground(key) && is_solid(key));
        character.touching.clear();
        character.touching.extend(walker.bumps.iter().rfind(|bump| is_ground(bump.collider)).map(touch));
        for meeting in &walker.near.buffers.found {
            let touch = touch(meeting);
            let counts = meeting.distance <= walker.slack || lists(&character.reported, &touch);
            if counts && !lists(&character.touching, &touch) {
                character.touching.push(touch);
            }
        }
    }
}
