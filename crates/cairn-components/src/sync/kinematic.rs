//! Kinematic bodies that their transform leads: one that was written, or one that a moving ancestor carries.
//!
//! Each step aims such a body afresh, and does not write its transform. So no error adds up.

use super::bodies::BodyLink;
use super::{Move, Simulation};
use crate::entities::lineage;
use crate::pose::widen;
use crate::{Dimension, Entities, Fault, Pose, Transform, transform_for, world_pose};
use cairn_sim::{Among, Body, BodyId, BodyType, Error, Platforms, QueryFilter, Ray, Shape};
use glam::DVec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Pace {
    /// It arrives with the last step of the frame.
    Frame,
    /// It arrives with the next step.
    Step,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Lead {
    /// Whether it is carried.
    pub(super) follows: bool,
    /// Set from a write of its transform until it has arrived.
    sweep: Option<Pace>,
    /// Whether it is in [`Simulation::led`].
    listed: bool,
    /// The world's step in which it was last led.
    led_in: Option<u64>,
}

impl Lead {
    pub(super) fn following(self, follows: bool) -> Self {
        Self { follows, ..self }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.follows || self.sweep.is_some()
    }

    /// Whether the transform leads the body now, or did in a step.
    pub(super) fn holds_since(&self, step: u64) -> bool {
        self.is_pending() || self.led_in == Some(step)
    }
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    /// Whether writing its transform is a target. A body that was made a moment ago is still being put in its place.
    pub(super) fn can_sweep(&self, entity: E::Key) -> bool {
        self.body(entity).is_some_and(|body| body.body_type() == BodyType::Kinematic && body.is_enabled())
            && !self.moves_by_itself(entity)
            && self.bodies[&entity].born < self.moment
    }

    /// Whether it is a dynamic body or a character.
    pub(super) fn moves_by_itself(&self, entity: E::Key) -> bool {
        let is_free =
            |body: &Body<D>| body.body_type() == BodyType::Dynamic || self.world.character(body.id()).is_some();
        self.body(entity).is_some_and(is_free)
    }

    /// After a body was placed or built.
    pub(super) fn note_lead(&mut self, entities: &E, entity: E::Key, moved: Move) {
        let sweeps = moved != Move::Teleport && self.can_sweep(entity);
        if sweeps && moved == Move::Sweep && !self.is_following(entity) {
            self.keep_unwritten_motion(entities, entity);
        }
        let Some(lead) = self.bodies.get_mut(&entity).map(|link| &mut link.lead) else { return };
        if !sweeps {
            (lead.sweep, lead.led_in) = (None, None);
        } else if moved == Move::Sweep {
            lead.sweep = Some(if self.steps_due > 0 { Pace::Step } else { Pace::Frame });
        }
        if lead.is_pending() && !std::mem::replace(&mut lead.listed, true) {
            self.led.push(entity);
        }
    }

    pub(super) fn is_following(&self, entity: E::Key) -> bool {
        self.bodies.get(&entity).is_some_and(|link| link.lead.follows)
    }

    /// A write that only turns a body leaves it its velocity, and one that only moves it leaves it its spin.
    fn keep_unwritten_motion(&mut self, entities: &E, entity: E::Key) {
        let Some(BodyLink { id: Some(id), motion: Some(motion), lead, .. }) = self.bodies.get_mut(&entity) else {
            return;
        };
        let (body, unit) = (&self.world[*id], self.world.settings().units_per_meter);
        if lead.sweep.is_none() {
            motion.live = if self.world.has_target(*id) {
                Default::default()
            } else {
                (body.velocity(), body.angular_velocity())
            };
        }
        let (written, now) = (world_pose(entities, entity).in_dimension::<D>(), Pose::of_body(body));
        if !(Pose { rotation: now.rotation, ..written }).is_at(&now, unit) {
            motion.live.0 = Default::default();
        }
        if !(Pose { position: now.position, ..written }).is_at(&now, unit) {
            motion.live.1 = Default::default();
        }
    }

    /// A follower that pushed the body above it would follow that away and push again, ever faster.
    pub(super) fn let_followers_pass(&mut self, entities: &E) {
        while let Some(entity) = self.regrouped.pop() {
            let Some(id) = self.body(entity).map(Body::id) else { continue };
            let is_above = |&above: &E::Key| self.is_following(entity) && self.moves_by_itself(above);
            let above: Vec<_> =
                lineage(entities, entity).filter(is_above).filter_map(|above| self.body(above).map(Body::id)).collect();
            // Those that follow this one in turn see to their own pairs.
            let is_former = |other: &&BodyId| {
                let follows = self
                    .world
                    .body(**other)
                    .is_some_and(|other| self.is_following(E::key_from_bits(other.user_data())));
                !(above.contains(other) || follows && self.moves_by_itself(entity))
            };
            let former: Vec<_> = self.world.passed_by(id).iter().filter(is_former).copied().collect();
            for (others, passes) in [(former, false), (above, true)] {
                others.into_iter().for_each(|other| _ = self.world.set_passing(id, other, passes));
            }
        }
    }

    /// After a step. The world has stopped each body at its target, but a follower moves on, and others have their own
    /// velocities back.
    pub(super) fn resume_velocities(&mut self) {
        for entity in &self.led {
            let BodyLink { id: Some(id), motion: Some(motion), lead, .. } = self.bodies[entity] else { continue };
            let (velocity, spin) = if lead.follows { motion.aimed } else { motion.live };
            if lead.sweep.is_none() && (velocity, spin) != Default::default() {
                _ = (self.world.set_velocity(id, velocity), self.world.set_angular_velocity(id, spin));
            }
        }
    }

    /// Before a step.
    pub(super) fn aim_led_bodies(&mut self, entities: &mut E) {
        let (mut led, timestep) = (std::mem::take(&mut self.led), self.world.settings().fixed_timestep);
        led.retain(|entity| {
            self.bodies.get_mut(entity).is_some_and(|link| {
                link.lead.listed = link.id.is_some() && link.lead.is_pending();
                link.lead.listed
            })
        });
        // A body that left the world and came back is listed twice.
        led.sort_unstable_by_key(|entity| self.bodies[entity].id);
        led.dedup();
        led.iter().for_each(|&entity| self.add_own_motion(entities, entity, timestep));
        for &entity in &led {
            let steps = if self.bodies[&entity].lead.sweep == Some(Pace::Frame) { self.steps_due } else { 1 };
            // A transform that is out of the world's range is reported when it is next written.
            _ = self.aim(entity, &self.goal(entities, entity, timestep), steps as f32 * timestep);
        }
        for entity in &led {
            let BodyLink { id, motion, lead, .. } = self.bodies.get_mut(entity).expect("the others were dropped");
            if let Some((motion, body)) = motion.as_mut().zip(id.and_then(|id| self.world.body(id))) {
                motion.aimed = (body.velocity(), body.angular_velocity());
            }
            lead.sweep.take_if(|&mut pace| pace == Pace::Step || self.steps_due <= 1);
            lead.led_in = Some(self.world.step_count() + 1);
        }
        self.led = led;
    }

    /// A follower's own velocities move it within its parent's frame, and those of any other within the world.
    fn add_own_motion(&self, entities: &mut E, entity: E::Key, timestep: f32) {
        let link = &self.bodies[&entity];
        let own = link.motion.map(|motion| motion.live).filter(|&live| live != Default::default());
        let Some((velocity, spin)) = own.filter(|_| self.body(entity).is_some_and(Body::is_enabled)) else { return };
        let before = entities.transform(entity);
        let pose = if link.lead.follows { Pose::IDENTITY.then(&before) } else { world_pose(entities, entity) };
        let Pose { position, rotation, .. } =
            pose.carried(pose.position, widen::<D>(velocity), D::lift_spin(spin).as_dvec3(), timestep.into());
        let after = match link.lead.follows {
            true => Transform { position, rotation: rotation.as_quat(), ..before },
            false => transform_for::<D, E>(entities, entity, position, rotation),
        };
        entities.write_transform(entity, after);
    }

    /// Where its transform will be after the step, if what carries it keeps its velocities.
    fn goal(&self, entities: &E, entity: E::Key, timestep: f32) -> Pose {
        let pose = world_pose(entities, entity);
        let carrier = lineage(entities, entity).find_map(|ancestor| {
            let (body, lead) = (self.body(ancestor)?, self.bodies[&ancestor].lead);
            (!lead.follows).then(|| Some(body).filter(|_| lead.sweep.is_none()))
        });
        carrier.flatten().map_or(pose, |carrier| self.ahead(carrier, &pose, timestep))
    }

    /// Where a frame that is fixed to a body will be after `time`.
    pub(super) fn ahead(&self, body: &Body<D>, pose: &Pose, time: f32) -> Pose {
        let velocity = self.world.character(body.id()).map_or(body.velocity(), |character| character.velocity());
        let (center, spin) = (D::lift_point(body.center_of_mass()), D::lift_spin(body.angular_velocity()).as_dvec3());
        pose.carried(center, widen::<D>(velocity), spin, if body.is_enabled() { time.into() } else { 0.0 })
    }

    fn aim(&mut self, entity: E::Key, goal: &Pose, duration: f32) -> Result<(), Error> {
        let Some(body) = self.body(entity) else { return Ok(()) };
        let (id, (position, rotation)) = (body.id(), goal.lowered::<D>());
        if goal.in_dimension::<D>().is_at(&Pose::of_body(body), self.world.settings().units_per_meter) {
            // Chasing the last bit would keep its riders awake.
            self.world.set_velocity(id, D::Vector::default())?;
            self.world.set_angular_velocity(id, Default::default())
        } else if body.is_enabled() {
            self.world.move_kinematic(id, position, rotation, duration)
        } else {
            self.world.set_pose(id, position, rotation)
        }
    }

    /// Sets either velocity. Those of a follower are in its parent's frame.
    pub(crate) fn set_velocities(
        &mut self,
        entity: E::Key,
        linear: Option<D::Vector>,
        spin: Option<D::Spin>,
    ) -> Result<(), Fault> {
        let id = self.body_id(entity)?;
        linear.map_or(Ok(()), |linear| self.world.set_velocity(id, linear))?;
        spin.map_or(Ok(()), |spin| self.world.set_angular_velocity(id, spin))?;
        if !self.led.is_empty()
            && let Some(motion) = self.bodies.get_mut(&entity).and_then(|link| link.motion.as_mut())
        {
            motion.live = (linear.unwrap_or(motion.live.0), spin.unwrap_or(motion.live.1));
        }
        Ok(())
    }

    /// This takes the body over from a transform that was written. A carried body cannot be.
    pub(crate) fn move_kinematic(
        &mut self,
        entity: E::Key,
        (position, rotation): (D::Point, D::Rotation),
        duration: f32,
    ) -> Result<(), Fault> {
        if self.is_following(entity) {
            return Err(Fault::new("", "follows a moving body above it: write its transform instead"));
        }
        self.drive(entity, |world, id| world.move_kinematic(id, position, rotation, duration))?;
        self.bodies.get_mut(&entity).into_iter().for_each(|link| link.lead.sweep = None);
        Ok(())
    }

    /// How much of a move a kinematic body makes from `pose`, axis by axis, before it meets a static solid.
    pub(crate) fn slide_by_axes(&self, entity: E::Key, pose: &Pose, motion: DVec3) -> Result<DVec3, Fault> {
        let id = self.body_id(entity)?;
        if self.world[id].body_type() != BodyType::Kinematic {
            return Err(Fault::new("body_type", "must be kinematic for the body to slide"));
        }
        // In a floor of several pieces, even a little, it would run into the side of the next one.
        let way_out = (0..3).try_fold(DVec3::ZERO, |made, _| {
            self.way_out(id, &Pose { position: pose.position + made, ..*pose }).map(|more| made + more)
        })?;
        [DVec3::X, DVec3::Z, DVec3::Y].into_iter().try_fold(way_out, |made, axis| {
            let path = Ray::along(pose.position + made, motion * axis)?;
            Ok(made + motion * axis * self.free_share(id, pose.lowered::<D>().1, path)?)
        })
    }

    fn solids(&self, id: BodyId) -> impl Iterator<Item = (&Shape<D>, QueryFilter<'_>)> {
        let filter = |shape: &Shape<D>| {
            QueryFilter::from(shape.filter).among(Among::Static).platforms(Platforms::OneWay).may_leave(true)
        };
        self.world.shapes(id).filter(|shape| !shape.sensor).map(move |shape| (shape, filter(shape)))
    }

    /// Out of its deepest overlap with a static solid.
    fn way_out(&self, id: BodyId, pose: &Pose) -> Result<DVec3, Error> {
        let (position, rotation) = pose.lowered::<D>();
        self.solids(id).try_fold(DVec3::ZERO, |longest: DVec3, (shape, filter)| {
            let overlap =
                self.world.closest_to_shape(shape, position, rotation, 0.0, filter)?.filter(|found| !found.behind);
            let way = overlap.map_or(DVec3::ZERO, |found| widen::<D>(found.normal) * -f64::from(found.distance));
            Ok(if way.length() > longest.length() { way } else { longest })
        })
    }

    fn free_share(&self, id: BodyId, rotation: D::Rotation, path: Ray) -> Result<f64, Error> {
        self.solids(id).filter(|_| path.max_distance() > 0.0).try_fold(1.0, |share: f64, (shape, filter)| {
            Ok(self
                .world
                .cast_shape(shape, rotation, path, filter)?
                .map_or(share, |hit| share.min(hit.fraction.into())))
        })
    }
}
