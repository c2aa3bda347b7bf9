//! What a character does on each errand, and what it notes of its ground, shoves and touches.

use super::def::Rules;
use super::ground::belt_velocity;
use super::state::{Shove, Touch};
use super::surroundings::Meeting;
use super::walker::{Footing, Walker};
use super::{AxisMove, Character, Mover, Slide, upright};
use crate::Dim;
use crate::dim::reported;
use crate::storage::Traits;
use crate::tuning::PARTING_GAP;
use glam::{DQuat, DVec3, Quat};

/// A character on one [`Errand`](super::Errand).
pub(super) struct Trip<'t, 'a, D: Dim> {
    pub mover: &'t Mover<'a, D>,
    pub character: &'t mut Character<D>,
    pub walker: Walker<'t, D>,
    /// The length of a step.
    pub step: f64,
}

impl<D: Dim> Trip<'_, '_, D> {
    fn moved(&self) -> DVec3 {
        self.walker.center - self.mover.probe.frame.origin
    }

    pub fn ride(&mut self) -> Option<Quat> {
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
    pub fn stand(&mut self) {
        self.walker.rules.snap = 0.0;
        // Only a move of the game's can end a drop.
        let dropping = self.character.dropping;
        let footing = self.walker.slide(DVec3::ZERO, Some(self.character.is_grounded()));
        self.finish(footing, DVec3::ZERO);
        self.character.dropping = dropping;
    }

    pub fn land(&mut self) {
        self.walker.rules.snap = 0.0;
        let footing = self.walker.slide(DVec3::ZERO, Some(false));
        self.note_ground(footing.filter(|_| self.character.rise <= 0.0));
    }

    pub fn drive(&mut self) {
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

    pub fn slide(&mut self, displacement: DVec3) -> Slide<D> {
        let footing = self.walker.slide(displacement, Some(self.character.is_grounded()));
        // A game may move it in every frame, and so several times in a step.
        self.character.asked += displacement;
        self.finish(footing, self.character.asked / self.step);
        self.walker.report(self.character.position, footing)
    }

    pub fn by_axes(&mut self, velocity: DVec3, time: f64) -> AxisMove<D> {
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
        AxisMove { position, velocity: reported::<D>(left), bumps, on_floor, on_ceiling, on_wall }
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
        for (bump, touch) in walker.bumps.iter().map(|bump| (bump, touch(bump))) {
            // What stands still can be measured again, and then an edit ends the touch in the next step.
            let is_known = bump.collider.is_static() && lists(&character.reported, &touch);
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
