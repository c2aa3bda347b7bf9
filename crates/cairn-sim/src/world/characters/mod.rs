//! Keeps characters and their bodies in step.
//!
//! The solver's push would have no limit, so a character's body has no velocity of its own. Characters move after the
//! solver, when all else is where the step leaves it.

mod calls;
mod loads;
mod report;

use super::World;
use crate::broad_phase::Around;
use crate::character::{Character, Errand, Mover, Touch, Workspace};
use crate::error::LARGEST;
use crate::exec::{Crew, Shared};
use crate::lanes::Lanes;
use crate::math::{Position, Rotation};
use crate::query::{Search, bounds_of};
use crate::storage::{Key, Traits};
use crate::{Among, BodyType, Dim, Push, Simd};
use glam::{DVec3, Quat};

/// A character costs about as much as this many bodies or pairs.
const WORK_PER_CHARACTER: usize = 12;
const CHARACTERS_PER_TASK: usize = 16;

#[derive(Default)]
pub(crate) struct CharacterScratch<D: Dim> {
    /// By worker.
    spaces: Vec<Workspace>,
    /// By character: whether it must wait for its turn.
    crowded: Vec<bool>,
    touches: Vec<Touch>,
    /// The bodies that have a velocity for the solver, and where they were.
    lent: Vec<(Key, Position<D>)>,
}

impl<D: Dim> World<D> {
    pub(super) fn character_work(&self) -> usize {
        WORK_PER_CHARACTER * self.characters.ids.len()
    }

    /// Those far from all others move at once, on all threads. The rest take turns, the oldest first, so that no two
    /// walk into one gap.
    pub(super) fn move_characters(&mut self, crew: Crew) {
        let disturbed = std::mem::take(&mut self.characters.disturbed);
        if self.characters.ids.is_empty() {
            return;
        }
        self.take_back_velocities();
        let mut list = std::mem::take(&mut self.characters.list);
        let CharacterScratch { spaces, crowded, .. } = &mut self.scratch.characters;
        let (mut spaces, mut crowded) = (std::mem::take(spaces), std::mem::take(crowded));
        spaces.resize_with(spaces.len().max(crew.size()), Workspace::default);
        crowded.clear();
        crowded.resize(list.len(), false);

        for character in &mut list {
            if self.is_carried(character) {
                self.run_errand(character, Errand::Ride, crew.simd, &mut spaces[0]);
            }
        }
        let reach = list.iter().map(|character| self.stride_of(character)).fold(0.0, f64::max);
        // A task owns the characters and flags of its range, and a worker its workspace.
        let (characters, flags, workspaces) =
            (Shared::new(&mut list), Shared::new(&mut crowded), Shared::new(&mut spaces));
        let (world, simd) = (&*self, crew.simd);
        crew.split(0..characters.len(), CHARACTERS_PER_TASK, &|part, worker| {
            for index in part {
                let character = characters.claim(index);
                let Ok(mover) = Mover::new(world, character.id) else { continue };
                let is_in_place = D::lift_point(mover.body.position()) == character.position;
                if character.is_settled && is_in_place && !disturbed && !character.settings.driven {
                    continue;
                }
                if characters.len() > 1 && world.has_company(&mover, world.stride_of(character) + reach, simd) {
                    *flags.claim(index) = true;
                } else {
                    mover.run(character, Errand::Step, simd, workspaces.claim(worker));
                }
            }
        });
        for (character, _) in list.iter_mut().zip(&crowded).filter(|(_, crowded)| !**crowded) {
            if Mover::new(self, character.id).is_ok() {
                self.follow_character(character, None);
            }
        }
        self.place_listed_colliders(false);
        list.iter_mut().for_each(|character| self.pass_on_shoves(character));
        for (character, _) in list.iter_mut().zip(&crowded).filter(|(_, crowded)| **crowded) {
            self.run_errand(character, Errand::Step, simd, &mut spaces[0]);
        }
        self.characters.list = list;
        (self.scratch.characters.spaces, self.scratch.characters.crowded) = (spaces, crowded);
    }

    fn is_carried(&self, character: &Character<D>) -> bool {
        character.ground.is_some_and(|ground| {
            let has_moved = |body: &crate::Body<D>| {
                !body.key.is_static()
                    && (D::lift_point(body.center_of_mass()), body.quaternion()) != character.ground_pose
            };
            ground.velocity != D::Vector::default() || self.body(ground.shape.body).is_some_and(has_moved)
        })
    }

    /// How far from its body a character may look in this step, but for what it steps or snaps.
    fn stride_of(&self, character: &Character<D>) -> f64 {
        let (step, unit) = (f64::from(self.settings.fixed_timestep), self.settings.units_per_meter);
        let rise = character.rise.abs().max(character.orders.jump);
        let speed = (character.orders.walk + character.drift).length() + rise;
        speed * step + 2.0 * f64::from(character.settings.skin_width.unwrap_or(0.0).greater(0.02 * unit))
    }

    fn has_company(&self, mover: &Mover<D>, reach: f64, simd: Simd) -> bool {
        let (filter, [low, high]) = (mover.filter().among(Among::Moving), bounds_of(mover.collider));
        let (search, mut found) = (Search::new(self, &filter, simd), false);
        search.colliders(&Around::new(0.5 * (low + high), 0.5 * (high - low) + reach), |other| {
            if other.traits.contains(Traits::GROUND) && self.characters.index_of(other.name.body).is_some() {
                found = true;
                search.limit.set(-1.0);
            }
        });
        found
    }

    /// Nothing happens to a character that cannot move.
    fn run_errand(&mut self, character: &mut Character<D>, errand: Errand<D>, simd: Simd, space: &mut Workspace) {
        let Ok(mover) = Mover::new(self, character.id) else { return };
        let rotation = mover.run(character, errand, simd, space);
        self.follow_character(character, rotation);
        self.place_listed_colliders(false);
        self.pass_on_shoves(character);
    }

    /// Puts the body where its character is, and lists its colliders to be placed.
    fn follow_character(&mut self, character: &mut Character<D>, rotation: Option<Quat>) {
        let (key, old) = (self[character.id].key, self[character.id].state.pose);
        let position = Position::<D>::new(character.position.clamp(DVec3::splat(-LARGEST), DVec3::splat(LARGEST)));
        character.position = position.point();
        // Rounding alone moves one that stands still, and must not keep it and its neighbours awake.
        let least = 1e-7 * f64::from(self.settings.units_per_meter);
        if rotation.is_none() && character.position.abs_diff_eq(old.position.point(), least) {
            character.position = old.position.point();
            return;
        }
        // Loose ground that is coming to rest moves it a little, and must not be kept awake by that in turn.
        let (rotation, ground) = (rotation.map_or(old.rotation, Rotation::new), character.ground);
        let is_loose = ground
            .and_then(|ground| self.body(ground.shape.body))
            .is_some_and(|body| body.body_type() == BodyType::Dynamic);
        let stir = position.minus(&old.position).length()
            + rotation.distance(&old.rotation) * self[character.id].dynamics.reach;
        let rests = is_loose && self.is_awake(key) && stir < self.settings.sleep_speed * self.settings.fixed_timestep;
        if !rests {
            self.rouse(key);
        }
        self.for_each_pair(key, |world, pair| {
            if !rests && world.contacts.patches_of(pair).next().is_some() {
                world.contacts.pairs[pair as usize].bodies.into_iter().for_each(|body| world.rouse(body));
            }
            world.contacts.watch(pair);
        });
        let pose = &mut self.stores.moving.bodies[key.index()].state.pose;
        (pose.position, pose.rotation) = (position, rotation);
        self.scratch.colliders.extend(self.stores.moving.colliders_of(key.index()));
    }

    /// Each is the impulse that brings its point up to the character's speed, as far as the character is that strong.
    fn pass_on_shoves(&mut self, character: &mut Character<D>) {
        let spent = character.effort;
        for shove in character.shoves.drain(..) {
            let body = &self[shove.body];
            let velocity = body.state.velocity.at(Position::new(shove.point).minus(&body.state.pose.position));
            let lack = shove.speed - velocity.lift().as_dvec3().dot(shove.direction);
            let give = loads::give(body, shove.point, shove.direction);
            if lack > 0.0 && give > 0.0 {
                let size = (lack / give).min(shove.most_impulse);
                character.effort = character.effort.max(spent + size);
                let impulse = D::lower_vector((shove.direction * size).as_vec3());
                // Only a point past the end of the world is refused.
                _ = self.add_push(shove.body, Push::impulse(impulse).at(D::lower_point(shove.point)));
            }
        }
    }
}
