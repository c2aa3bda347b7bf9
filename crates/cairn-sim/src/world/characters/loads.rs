//! What the solver feels of characters: their motion and their weight.

use crate::character::{Character, Load, Mover, ON_TOP, ground_velocity};
use crate::math::{Position, Twist, Vector, cross};
use crate::query::frame_of;
use crate::query::geometry::Convex;
use crate::storage::Kind;
use crate::{Body, BodyType, Dim, Push, World};
use glam::DVec3;

impl<D: Dim> World<D> {
    /// Runs when the step's contacts are known.
    pub(in crate::world) fn prepare_characters(&mut self) {
        let mut list = std::mem::take(&mut self.characters.list);
        for character in &mut list {
            self.lend_velocity(character);
            if character.settings.mass > 0.0 || character.load.on.is_some() {
                self.weigh(character);
            }
        }
        self.characters.list = list;
    }

    /// A body without velocity would stop the cargo of the train that it rides, and drop what it bears on its head.
    /// So one that loose bodies touch has its character's velocity while the solver runs.
    fn lend_velocity(&mut self, character: &Character<D>) {
        let Some(velocity) = self.harmless_velocity(character) else { return };
        if velocity.length() > self.settings.sleep_speed.into() {
            let key = self[character.id].key;
            self.rouse(key);
            let state = &mut self.stores.moving.bodies[key.index()].state;
            self.scratch.characters.lent.push((key, state.pose.position));
            state.velocity.linear = Vector::lower(velocity.as_vec3());
        }
    }

    /// The solver's push has no limit, so this never gains on a body that is not on the character's head.
    fn harmless_velocity(&self, character: &Character<D>) -> Option<DVec3> {
        let key = self.body(character.id)?.key;
        let contacts = || {
            self.contacts.adjacency.edges(key).flat_map(|pair| {
                let patches = self.contacts.patches_of(pair).map(|patch| &self.contacts.patches[patch as usize].0);
                patches.map(move |patch| self.contacts.pairs[pair as usize].describe(Some(patch), &self.stores))
            })
        };
        contacts().next()?;
        let body = Mover::new(self, character.id).ok()?.body;
        let center = D::lift_point(body.position());
        if center != character.position || D::lift_vector(body.velocity()) != glam::Vec3::ZERO {
            return None;
        }
        let up = character.settings.rise_axis_in(&self.settings);
        // With each normal, the most speed along it.
        let limits = || {
            contacts().filter_map(|contact| contact.seen_from(character.id)).map(|contact| {
                let normal = D::lift_vector(contact.normal).as_dvec3();
                let theirs = self[contact.b.body].velocity_at(contact.point().unwrap_or(body.position()));
                (normal, (normal.dot(up) < ON_TOP).then(|| D::lift_vector(theirs).as_dvec3().dot(normal).max(0.0)))
            })
        };
        let mut velocity = character.ground.map_or(Some(character.drift), |ground| {
            let collider = self.enabled_collider(ground.shape.body, ground.shape.index)?;
            Some(ground_velocity(self, collider, D::lift_point(ground.point), D::lift_vector(ground.normal).as_dvec3()))
        })?;
        if limits().any(|(_, limit)| limit.is_none()) {
            let carried = character.ground.map_or(character.drift, |ground| D::lift_vector(ground.velocity).as_dvec3());
            // Along the slope, and without the leaps of a stair.
            let level = (character.velocity - carried).reject_from_normalized(up);
            let normal = character.ground.map_or(up, |ground| D::lift_vector(ground.normal).as_dvec3());
            velocity += level - up * (level.dot(normal) / normal.dot(up).max(ON_TOP));
        }
        velocity = velocity.clamp_length_max(self.settings.max_speed.into());
        let excess = |velocity: DVec3, (normal, limit): (DVec3, Option<f64>)| {
            limit.map_or(0.0, |limit| (velocity.dot(normal) - limit).max(0.0))
        };
        velocity = limits().fold(velocity, |velocity, limit| velocity - limit.0 * excess(velocity, limit));
        // In a corner, giving way to one may lead into another.
        limits().all(|limit| excess(velocity, limit) <= 0.01 * velocity.length()).then_some(velocity)
    }

    /// Puts the bodies that were lent a velocity back where their characters are.
    pub(super) fn take_back_velocities(&mut self) {
        while let Some((key, position)) = self.scratch.characters.lent.pop() {
            let state = &mut self.stores.moving.bodies[key.index()].state;
            (state.pose.position, state.velocity.linear) = (position, Vector::zero());
            self.for_each_pair(key, |world, pair| world.contacts.watch(pair));
            self.scratch.colliders.extend(self.stores.moving.colliders_of(key.index()));
        }
        if !self.scratch.colliders.is_empty() {
            self.place_listed_colliders(false);
        }
    }

    /// Presses on dynamic ground with the force that makes the character's mass follow it: m (g + a).
    ///
    /// Taken at once, that would fling a light body. So each step corrects the force as a solver would correct a contact,
    /// by as much as makes the two accelerate alike if the ground is free.
    fn weigh(&mut self, character: &mut Character<D>) {
        let (up, mass) = (character.settings.up_in(&self.settings), f64::from(character.settings.mass));
        let (before, rise_of) = (character.load, |velocity| D::lift_vector(velocity).as_dvec3().dot(up));
        let mover = Mover::new(self, character.id).ok();
        let mover = mover.filter(|mover| D::lift_point(mover.body.position()) == character.position);
        let stance = character.ground.zip(mover).and_then(|(ground, mover)| {
            let carries = |body: &&Body<D>| body.body_type() == BodyType::Dynamic && body.is_enabled() && mass > 0.0;
            let (body, mut point) = (self.body(ground.shape.body).filter(carries)?, D::lift_point(ground.point));
            if matches!(mover.collider.kind, Kind::Box | Kind::Cylinder | Kind::Hull) {
                // A flat foot may have its point at any corner. The weight acts as near to its middle as there is ground.
                let collider = self.enabled_collider(body.id(), ground.shape.index)?;
                let sole = point + (D::lift_point(mover.body.center_of_mass()) - point).reject_from_normalized(up);
                let frame = frame_of(collider);
                let nearest = Convex::of(&collider.shape.geometry)?.nearest(frame.point_in(sole));
                point = nearest.map_or(sole, |gap| frame.point_out(gap.point));
            }
            Some((body, D::lower_point(point), ground.velocity))
        });
        let rise = character.ground.map_or(character.velocity.dot(up), |ground| rise_of(ground.velocity));
        character.load = Load { on: None, force: 0.0, rise };
        if let Some((body, point, carried)) = stance {
            let (id, key, rise) = (body.id, body.key, rise_of(body.velocity_at(point)));
            let weight = mass * (-rise_of(self.settings.gravity)).max(0.0);
            let wanted = weight + mass * (rise - before.rise) / f64::from(self.settings.fixed_timestep);
            let old = if before.on == Some(id) { before.force } else { 0.0 };
            let force = (old + (wanted - old) / (1.0 + mass * give(body, D::lift_point(point), up))).clamp(0.0, 1e18);
            character.load = Load { on: Some(id), force, rise };

            let pace = character.velocity.distance(D::lift_vector(carried).as_dvec3());
            if (force - weight).abs() > 0.02 * weight.max(1e-6) || pace > self.settings.sleep_speed.into() {
                self.rouse(key);
            }
            // Only a point past the end of the world is refused.
            _ = self.add_push(id, Push::force(D::lower_vector((up * -force).as_vec3())).at(point).without_waking());
        }
        let left = before.on.filter(|_| before.on != character.load.on);
        if let Some(key) = left.and_then(|id| Some(self.body(id)?.key)) {
            self.rouse(key);
        }
    }
}

/// The speed that a point of a body gains along a unit vector from a unit impulse there.
pub(super) fn give<D: Dim>(body: &Body<D>, point: DVec3, direction: DVec3) -> f64 {
    let (arm, direction) = (Position::new(point).minus(&body.state.pose.position), Vector::lower(direction.as_vec3()));
    let mut still = body.clone();
    still.state.velocity = Twist::default();
    let response = still.velocity_after(&Twist::new(direction, cross::<D, f32>(arm, direction)));
    response.within(&body.freedom()).at(arm).dot(direction).into()
}
