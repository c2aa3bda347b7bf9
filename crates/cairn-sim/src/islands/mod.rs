//! Which bodies are solved together.
//!
//! An island is a set of moving bodies tied by contacts and joints. A group holds whole islands. An awake group
//! is a tile, which goes through all substeps on its own; a sleeping group is one island. A new tie merges two
//! groups at once. Islands are only told apart every few steps, to sleep or to move to another tile.
//!
//! Each tie has a colour that no other tie of its kind has on either dynamic body, so one colour can be solved
//! in any order. Results therefore depend on colours and not on groups, but for a bounce, after which
//! all joints of its tile get further passes.

mod check;
mod groups;
mod joints;
mod regroup;
mod schedule;
mod ties;
mod towers;

pub(crate) use regroup::{Rest, Survey};
pub(crate) use schedule::{FIRST_SLOT, GROUND_SLOT, Schedule, Scheduler};
pub(crate) use ties::{Cost, OVERFLOW, RigGrade, Tie, TieKind};
pub(crate) use towers::Loading;

use crate::storage::{Key, NONE, Slab, put};
use ties::TIE_KINDS;

/// The fewest substeps that an island needs, as a power of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) struct Effort(u8);

impl Effort {
    const LEVELS: usize = 8;

    fn of(substeps: u32) -> Self {
        Self(substeps.next_power_of_two().ilog2() as u8)
    }

    pub fn substeps(self) -> u32 {
        1 << self.0
    }
}

#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Group {
    pub bodies: Vec<u32>,
    pub ties: [Vec<Tie>; TIE_KINDS],
    #[serde(skip)]
    pub schedules: [Schedule; 2],
    /// Its place among the tiles, or `None` while it sleeps.
    tile: Option<u32>,
    /// Whether it may hold other islands than when they were last told apart.
    changed: bool,
    /// Whether the last step found a body that has rested long enough to sleep.
    pub drowsy: bool,
    /// That of each of its islands, once the mixed groups have been shared out.
    pub effort: Effort,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Member {
    /// [`NONE`] while the body is disabled.
    pub group: u32,
    /// The colours in use, by kind of tie.
    pub colors: [u32; TIE_KINDS],
    pub dynamic: bool,
    mass: f32,
    compound: bool,
    /// What the body asks for, and what it needs as part of a tower.
    effort: Effort,
    bracing: Effort,
}

impl Member {
    const ABSENT: Self = Self {
        group: NONE,
        colors: [0; TIE_KINDS],
        dynamic: false,
        mass: 0.0,
        compound: false,
        effort: Effort(0),
        bracing: Effort(0),
    };
}

#[derive(educe::Educe, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
pub(crate) struct Islands {
    pub groups: Slab<Group>,
    /// The awake groups.
    pub tiles: Vec<u32>,
    /// By moving body.
    pub members: Vec<Member>,
    /// By moving body: its place in its group.
    pub places: Vec<u32>,
    /// By kind and id: a tie's place in its group.
    pub tie_places: [Vec<u32>; TIE_KINDS],
    /// A body of each group that may hold islands of less effort than its own.
    mixed: Vec<u32>,
}

impl Islands {
    pub fn awake_bodies(&self) -> impl Iterator<Item = u32> {
        self.tiles.iter().flat_map(|&tile| &self.groups[tile as usize].bodies).copied()
    }

    pub fn awake_count(&self) -> usize {
        self.tiles.iter().map(|&tile| self.groups[tile as usize].bodies.len()).sum()
    }

    #[inline]
    pub fn is_asleep(&self, body: u32) -> bool {
        self.groups.get(self.members[body as usize].group as usize).is_some_and(|group| group.tile.is_none())
    }

    #[inline]
    pub fn is_awake(&self, body: u32) -> bool {
        self.groups.get(self.members[body as usize].group as usize).is_some_and(|group| group.tile.is_some())
    }

    /// A disabled body is not.
    #[inline]
    pub fn is_dynamic(&self, body: Key) -> bool {
        self.members.get(body.0 as usize).is_some_and(|member| member.dynamic)
    }

    /// Whether a tie between these bodies has anything to move.
    pub fn can_move(&self, bodies: [Key; 2]) -> bool {
        bodies.iter().any(|&body| self.is_dynamic(body))
    }

    /// Makes room for a new moving body, which is in no group yet.
    pub fn add_body(&mut self, body: u32) {
        put(&mut self.members, body, Member::ABSENT);
        put(&mut self.places, body, NONE);
    }

    /// The mass is 0 unless the body is dynamic.
    pub fn enter(&mut self, body: u32, mass: f32, compound: bool, substeps: u32) {
        let effort = Effort::of(substeps);
        let group = self.tile_with_room(1, effort).unwrap_or_else(|| self.new_group(true, effort));
        self.members[body as usize] = Member { dynamic: mass > 0.0, mass, compound, effort, ..Member::ABSENT };
        self.admit_body(group, body);
    }

    /// The body is awake and has no ties.
    pub fn leave(&mut self, body: u32) {
        let index = std::mem::replace(&mut self.members[body as usize], Member::ABSENT).group;
        let place = self.places[body as usize];
        let group = &mut self.groups[index as usize];
        group.bodies.swap_remove(place as usize);
        group.invalidate_schedules();
        match group.bodies.get(place as usize) {
            Some(&moved) => self.places[moved as usize] = place,
            None if group.bodies.is_empty() => self.release(index),
            None => {}
        }
    }

    /// Wakes the sleeping island of `body`, and appends its bodies to `woken`.
    pub fn wake(&mut self, body: u32, woken: &mut Vec<u32>) {
        let index = self.members[body as usize].group;
        let Group { bodies, effort, .. } = &self.groups[index as usize];
        woken.extend(bodies);
        let room = self.tile_with_room(bodies.len(), *effort);
        self.make_tile(index);
        if let Some(tile) = room {
            self.merge(tile, index);
        }
    }
}
