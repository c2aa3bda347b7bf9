//! Moves a character through a world that it only reads, and notes in the character what follows from that.

use super::surroundings::ON_TOP;
use super::trip::Trip;
use super::walker::{Walker, Workspace};
use super::{AxisMove, Character, Slide};
use crate::query::Probe;
use crate::storage::Collider;
use crate::{Body, BodyType, Dim, Error, Platforms, QueryFilter, Shape, ShapeRef, Simd, World};
use glam::{DVec3, Quat};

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
    pub(super) world: &'a World<D>,
    pub body: &'a Body<D>,
    pub collider: &'a Collider<D>,
    pub(super) probe: Probe<'a>,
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
        self.world.obstacles_to(self.body.id, self.collider.shape.filter)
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
