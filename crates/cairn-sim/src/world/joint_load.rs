//! What a structure of joints has to carry. That sets its substeps, and tells a slow swing from rest.
//!
//! A joint is a spring as stiff as the masses at its two ends allow, so it gives where light parts carry much. The
//! load is estimated from the make-up alone: each body hangs by the fewest joints from what does not move, or else
//! from the heaviest body.

use super::World;
use crate::lanes::Lanes;
use crate::math::{Linear, Twist, Vector, cross};
use crate::storage::{Key, NONE};
use crate::tuning::{JOINT_BURDEN, JOINT_EFFORT, JOINT_SNATCH, LONGEST_PAUSE, MOST_JOINT_SUBSTEPS};
use crate::{Body, Dim};

/// Bounds the search at a hub with very many joints.
const MOST_KNUCKLE_JOINTS: usize = 8;

/// Buffers for the survey of one structure.
#[derive(Default)]
pub(crate) struct LoadSurvey {
    /// By moving body: its place in `bodies`, or [`NONE`].
    places: Vec<u32>,
    bodies: Vec<Hanging>,
    /// Places in `bodies`, each after the one that it hangs from.
    order: Vec<u32>,
    /// The bodies that have rested long enough to sleep, but are about to swing. Sorted.
    pub swinging: Vec<u32>,
}

struct Hanging {
    key: Key,
    /// The joint that carries it, or [`NONE`].
    joint: u32,
    /// With all that hangs from it.
    mass: f32,
    /// Of the heaviest of those bodies.
    heaviest: f32,
    /// Of all that hangs from it, held out level.
    moment: f32,
}

impl<D: Dim> World<D> {
    /// A body's joints that the solver has, each with its other body.
    fn ties_of(&self, body: Key) -> impl Iterator<Item = (u32, Key)> {
        let joints = self.joint_adjacency.edges(body).map(|index| (index, &self.joints[index as usize]));
        joints.filter(|(_, joint)| joint.tied).map(move |(index, joint)| (index, joint.other(body)))
    }

    /// Sets the effort of each structure whose joints or masses have changed.
    pub(super) fn survey_joint_loads(&mut self) {
        if self.rejointed.is_empty() {
            return;
        }
        let mut survey = std::mem::take(&mut self.scratch.joint_loads);
        survey.places.resize(self.stores.moving.bodies.len(), NONE);
        for index in 0..self.rejointed.len() {
            let (key, first) = (Key(self.rejointed[index]), survey.bodies.len());
            if survey.places.get(key.0 as usize) != Some(&NONE) || !self.is_awake(key) || !self.islands.is_dynamic(key)
            {
                continue;
            }
            self.gather_structure(key, &mut survey);
            let suspended = self.hang_structure(first, &mut survey);
            let substeps = self.substeps_to_carry(&mut survey);
            for body in &survey.bodies[first..] {
                let sign = if D::AXES == 3 && self.is_guided(body.key) { -1.0 } else { 1.0 };
                let wander = &mut self.stores.moving.bodies[body.key.index()].dynamics.wander;
                *wander = wander.abs() * sign;
                for index in self.joint_adjacency.edges(body.key) {
                    let joint = &mut self.joints[index as usize];
                    joint.suspended = suspended;
                    if joint.tied {
                        let masses = joint.bodies.map(|key| self.stores.of(key).bodies[key.index()].mass());
                        self.islands.set_joint_effort(index, joint.bodies, substeps.max(substeps_to_join(masses)));
                    }
                }
            }
        }
        self.rejointed.clear();
        survey.bodies.drain(..).for_each(|body| survey.places[body.key.index()] = NONE);
        self.scratch.joint_loads = survey;
    }

    /// Whether joints decide where a body's axis points, so that its spin cannot wander. Letting it try, once a step,
    /// would shake a fast wheel on its axle and feed a whipping chain.
    ///
    /// That holds for a body with several joints, and for one whose hinge or the like ties it to something much harder
    /// to turn: directly, or through a part that cannot spin freely, such as a steering knuckle.
    fn is_guided(&self, body: Key) -> bool {
        let axles = |body| self.ties_of(body).filter(|&(joint, _)| self.joints[joint as usize].holds_axis());
        let firm = |other| 2.0 * bending_response(self.body_at(other)) <= bending_response(self.body_at(body));
        let steers = |(joint, other): (u32, Key)| self.joints[joint as usize].holds_angle() && firm(other);
        self.ties_of(body).nth(1).is_some()
            || axles(body).any(|(_, other)| firm(other) || axles(other).take(MOST_KNUCKLE_JOINTS).any(steers))
    }

    /// Appends the dynamic bodies that joints lead to.
    fn gather_structure(&self, start: Key, LoadSurvey { places, bodies, .. }: &mut LoadSurvey) {
        let mut next = bodies.len();
        let mut admit = |key: Key, bodies: &mut Vec<Hanging>| {
            if self.islands.is_dynamic(key) && places[key.index()] == NONE {
                places[key.index()] = bodies.len() as u32;
                let mass = self.body_at(key).mass();
                bodies.push(Hanging { key, joint: NONE, mass, heaviest: mass, moment: 0.0 });
            }
        };
        admit(start, bodies);
        while let Some(key) = bodies.get(next).map(|body| body.key) {
            self.ties_of(key).for_each(|(_, other)| admit(other, bodies));
            next += 1;
        }
    }

    /// Finds what carries each body from `first` on. Says whether any is joined to a body that does not give way.
    fn hang_structure(&self, first: usize, LoadSurvey { places, bodies, order, .. }: &mut LoadSurvey) -> bool {
        for (place, body) in bodies.iter_mut().enumerate().skip(first) {
            if let Some((joint, _)) = self.ties_of(body.key).find(|&(_, other)| !self.islands.is_dynamic(other)) {
                body.joint = joint;
                order.push(place as u32);
            }
        }
        let suspended = !order.is_empty();
        if !suspended {
            let heaviest = (first..bodies.len()).max_by(|&a, &b| bodies[a].mass.total_cmp(&bodies[b].mass));
            order.extend(heaviest.map(|place| place as u32));
        }
        let mut next = 0;
        while let Some(&place) = order.get(next) {
            for (joint, other) in self.ties_of(bodies[place as usize].key) {
                let place = places.get(other.0 as usize).copied().unwrap_or(NONE);
                if let Some(body) =
                    bodies.get_mut(place as usize).filter(|body| body.joint == NONE && place != order[0])
                {
                    body.joint = joint;
                    order.push(place);
                }
            }
            next += 1;
        }
        suspended
    }

    /// With ω the joints' frequency, which grows as the substeps do, one stretches by g / ω² times its burden as a
    /// share of its length, or bends by as many radians.
    fn substeps_to_carry(&self, LoadSurvey { places, bodies, order, .. }: &mut LoadSurvey) -> u32 {
        let mut burden = 0f32;
        while let Some(place) = order.pop() {
            let Hanging { key, joint, mass, heaviest, moment } = bodies[place as usize];
            let Some(joint) = self.joints.get(joint as usize) else { continue };
            let (mut inverse_mass, mut inverse_inertia, mut length) = (0.0, 0.0, joint.def.length.unwrap_or(0.0));
            for (side, body) in joint.bodies.map(|key| self.body_at(key)).into_iter().enumerate() {
                inverse_mass += body.dynamics.response.inverse_mass;
                inverse_inertia += bending_response(body);
                length += joint.pin.anchors[side].length() * f32::from(body.mass() > 0.0);
            }
            // A weight at the end of light links snatches at them, far harder than it hangs.
            let snatch = JOINT_SNATCH * (heaviest * inverse_mass - 2.0).greater(0.0);
            let stretch = (mass * inverse_mass + snatch) / length.greater(self.body_at(key).dynamics.reach);
            burden = burden.greater(stretch).greater(if joint.holds_angle() { moment * inverse_inertia } else { 0.0 });
            let carrier = places.get(joint.other(key).0 as usize).and_then(|&place| bodies.get_mut(place as usize));
            if let Some(carrier) = carrier {
                (carrier.mass, carrier.moment) = (carrier.mass + mass, carrier.moment + moment + mass * length);
                carrier.heaviest = carrier.heaviest.greater(heaviest);
            }
        }
        let excess = burden * self.settings.units_per_meter / JOINT_BURDEN;
        // Where more than the usual four are needed, it costs little more to halve the give.
        if excess > 1.0 { ((4.0 * (2.0 * excess).sqrt()) as u32).min(MOST_JOINT_SUBSTEPS) } else { 0 }
    }

    pub(super) fn find_swinging_bodies(&mut self) {
        let mut swinging = std::mem::take(&mut self.scratch.joint_loads.swinging);
        let rested = |body: &Body<D>| body.state.rest_time >= self.settings.sleep_time;
        swinging.clear();
        swinging.extend(self.islands.drowsy_among_joints().filter(|&index| {
            let body = self.body_at(Key(index));
            rested(body) && self.is_about_to_swing(body)
        }));
        swinging.sort_unstable();
        self.scratch.joint_loads.swinging = swinging;
    }

    /// Whether a slow body is only turning back in a swing: it hangs by joints alone, and they do not balance it.
    fn is_about_to_swing(&self, body: &Body<D>) -> bool {
        let longest = LONGEST_PAUSE * self.settings.sleep_time;
        if !self.islands.is_held_by_joints_alone(body.key) || body.state.rest_time > longest {
            return false;
        }
        let mut push = Twist::<D>::default();
        for (index, _) in self.ties_of(body.key) {
            let joint = &self.joints[index as usize];
            let Some(side) = joint.loaded_side(body.key).filter(|_| joint.suspended) else { return false };
            let (load, second) = (joint.progress().load.scaled(side), self.body_at(joint.bodies[1]).state.pose);
            let arm = second.position.minus(&body.state.pose.position) + second.rotation.apply(joint.pin.anchors[1]);
            push.linear += load.linear;
            push.angular += load.angular + cross::<D, f32>(arm, load.linear);
        }
        let gravity: Linear<D> = Vector::lower(D::lift_vector(self.settings.gravity));
        push.linear += gravity * (body.dynamics.gravity_scale * body.mass());
        let (after, now) = (body.velocity_after(&push), body.state.velocity);
        let gain = Twist::new(after.linear - now.linear, after.angular - now.angular).within(&body.freedom());
        (gain.linear.length() + gain.angular.length() * body.dynamics.reach) * longest > self.settings.sleep_speed
    }
}

/// For a light body between a heavy one and the ground, such as a wheel, whose load no joint shows.
fn substeps_to_join([a, b]: [f32; 2]) -> u32 {
    let reached = JOINT_EFFORT.into_iter().rfind(|step| a.greater(b) >= step.0 * a.lesser(b));
    reached.filter(|_| a.lesser(b) > 0.0).map_or(0, |step| step.1)
}

/// The middle one of the inverse inertias, since a beam turns most easily about its length but bends across it.
fn bending_response<D: Dim>(body: &Body<D>) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| body.dynamics.response.inverse_inertia[[axis % D::SPINS; 2]]);
    x.lesser(y).greater(x.greater(y).lesser(z))
}
