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
mod joints;
mod regroup;
mod schedule;
mod towers;

pub(crate) use regroup::{Rest, Survey};
pub(crate) use schedule::{FIRST_SLOT, GROUND_SLOT, Schedule, Scheduler};
pub(crate) use towers::Loading;

use crate::storage::{Key, NONE, Slab, put};
use crate::tuning::{COMPOUND_EFFORT, CONTACT_EFFORT, TILE_BODIES};

/// Ties that find no colour get this one, and are solved one at a time.
pub(crate) const OVERFLOW: usize = 24;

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

/// What ties two bodies. It indexes the arrays that exist for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieKind {
    Joint,
    Patch,
    /// On a moving body. Wheels are solved one at a time, so they have no schedule.
    Wheel,
}

const TIE_KINDS: usize = 3;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tie {
    /// The index of the joint, the patch or the wheel's tie.
    pub id: u32,
    pub bodies: [Key; 2],
    pub color: u8,
    pub cost: Cost,
    effort: Effort,
}

/// Ties that need more work are kept together in their colour, so that other rows can skip it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Cost {
    Low,
    High,
    /// A joint that needs the other layout of rows. These are solved after all colours of the rest.
    Rig(RigGrade),
}

/// The most that a rig has of the parts that a row can skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum RigGrade {
    OneCoordinate,
    Locks,
    Limits,
    Drives,
}

impl Cost {
    const RIG_GRADES: usize = 4;

    pub fn is_rig(self) -> bool {
        matches!(self, Self::Rig(_))
    }

    fn grade(self) -> usize {
        match self {
            Self::Low => 0,
            Self::High => 1,
            Self::Rig(grade) => grade as usize,
        }
    }
}

impl From<bool> for Cost {
    fn from(costly: bool) -> Self {
        if costly { Self::High } else { Self::Low }
    }
}

impl Tie {
    /// One of its moving bodies. Static keys are the higher ones.
    fn body(&self) -> usize {
        self.bodies[0].min(self.bodies[1]).index()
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

    /// Whether a tie between these bodies has anything to move.
    pub fn can_move(&self, bodies: [Key; 2]) -> bool {
        bodies.iter().any(|body| self.members.get(body.0 as usize).is_some_and(|member| member.dynamic))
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
        group.schedules.iter_mut().for_each(Schedule::invalidate);
        match group.bodies.get(place as usize) {
            Some(&moved) => self.places[moved as usize] = place,
            None if group.bodies.is_empty() => self.release(index),
            None => {}
        }
    }

    /// Both bodies are awake or static, and one is dynamic.
    pub fn tie(&mut self, kind: TieKind, id: u32, bodies: [Key; 2], cost: impl Into<Cost>) {
        let members = bodies.map(|body| self.members.get(body.0 as usize).copied());
        let dynamic = members.map(|member| member.filter(|member| member.dynamic));
        let used = dynamic.iter().flatten().fold(0, |used, member| used | member.colors[kind as usize]);
        let free = !used & ((1 << OVERFLOW) - 1);
        let color = match dynamic {
            _ if free == 0 => OVERFLOW as u32,
            [Some(_), Some(_)] => free.trailing_zeros(),
            // What does not give way is solved last, so that it has the last word.
            _ => free.ilog2(),
        };
        let effort = match dynamic {
            // A joint's is set before the next step, from all that it carries.
            [Some(a), Some(b)] if kind != TieKind::Joint => {
                let (light, heavy) = if a.mass < b.mass { (a, b) } else { (b, a) };
                let steps: &[_] = if light.compound { &COMPOUND_EFFORT } else { &CONTACT_EFFORT };
                let reached = steps.iter().rfind(|step| heavy.mass >= step.0 * light.mass);
                reached.map_or(Effort(0), |step| Effort::of(step.1))
            }
            _ => Effort(0),
        };
        let tie = Tie { id, bodies, color: color as u8, cost: cost.into(), effort };
        self.flip_color(kind, &tie);
        let group = match members {
            [Some(a), Some(b)] => self.merge(a.group, b.group),
            _ => self.members[tie.body()].group,
        };
        self.raise_effort(group, effort);
        let places = &mut self.tie_places[kind as usize];
        places.resize(places.len().max(id as usize + 1), NONE);
        self.admit_tie(group, kind as usize, tie);
    }

    fn raise_effort(&mut self, index: u32, effort: Effort) {
        let group = &mut self.groups[index as usize];
        if effort > group.effort {
            group.effort = effort;
            self.mixed.push(group.bodies[0]);
        }
    }

    pub fn untie(&mut self, kind: TieKind, id: u32, bodies: [Key; 2]) {
        let group = &mut self.groups[self.members[bodies[0].min(bodies[1]).index()].group as usize];
        let (ties, places) = (&mut group.ties[kind as usize], &mut self.tie_places[kind as usize]);
        let place = places[id as usize];
        let tie = ties.swap_remove(place as usize);
        if let Some(moved) = ties.get(place as usize) {
            places[moved.id as usize] = place;
        }
        group.schedules.get_mut(kind as usize).into_iter().for_each(Schedule::invalidate);
        group.changed = true;
        self.flip_color(kind, &tie);
    }

    fn flip_color(&mut self, kind: TieKind, tie: &Tie) {
        for body in tie.bodies {
            if let Some(member) = self.members.get_mut(body.0 as usize).filter(|member| member.dynamic) {
                member.colors[kind as usize] ^= (1 << tie.color) & ((1 << OVERFLOW) - 1);
            }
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

    fn tile_with_room(&self, bodies: usize, effort: Effort) -> Option<u32> {
        let latest =
            self.tiles.iter().rev().take(Effort::LEVELS).find(|&&tile| self.groups[tile as usize].effort == effort);
        latest.copied().filter(|&tile| self.groups[tile as usize].bodies.len() + bodies <= TILE_BODIES)
    }

    fn new_group(&mut self, awake: bool, effort: Effort) -> u32 {
        let index = self.groups.recycle();
        self.groups[index as usize].effort = effort;
        if awake {
            self.make_tile(index);
        }
        index
    }

    fn make_tile(&mut self, index: u32) {
        self.groups[index as usize].tile = Some(self.tiles.len() as u32);
        self.tiles.push(index);
    }

    fn retire_tile(&mut self, index: u32) {
        if let Some(place) = self.groups[index as usize].tile.take() {
            self.tiles.swap_remove(place as usize);
            if let Some(&moved) = self.tiles.get(place as usize) {
                self.groups[moved as usize].tile = Some(place);
            }
        }
    }

    /// The group is empty.
    fn release(&mut self, index: u32) {
        self.retire_tile(index);
        self.groups[index as usize].schedules.iter_mut().for_each(Schedule::invalidate);
        self.groups.release(index);
    }

    /// Moves the smaller group into the larger, and returns that.
    fn merge(&mut self, a: u32, b: u32) -> u32 {
        if a == b {
            return a;
        }
        let size = |group: u32| self.groups[group as usize].bodies.len();
        let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        let efforts = [large, small].map(|group| self.groups[group as usize].effort);
        self.raise_effort(large, efforts[1]);
        self.raise_effort(small, efforts[0]);
        self.move_out(small, |_| large);
        self.groups[large as usize].drowsy |= self.groups[small as usize].drowsy;
        self.release(small);
        large
    }

    /// Moves each body of a group, with its ties, to the group that `target` gives for its place.
    fn move_out(&mut self, index: u32, target: impl Fn(u32) -> u32) {
        for kind in 0..TIE_KINDS {
            let mut ties = std::mem::take(&mut self.groups[index as usize].ties[kind]);
            let mut kept = 0;
            ties.retain(|&tie| match target(self.places[tie.body()]) {
                group if group == index => {
                    (self.tie_places[kind][tie.id as usize], kept) = (kept, kept + 1);
                    true
                }
                group => {
                    self.admit_tie(group, kind, tie);
                    false
                }
            });
            self.groups[index as usize].ties[kind] = ties;
        }
        let mut bodies = std::mem::take(&mut self.groups[index as usize].bodies);
        bodies.retain(|&body| {
            let group = target(self.places[body as usize]);
            if group != index {
                self.admit_body(group, body);
            }
            group == index
        });
        self.groups[index as usize].bodies = bodies;
        self.renumber(index);
    }

    /// After a group's bodies changed places.
    fn renumber(&mut self, index: u32) {
        let group = &mut self.groups[index as usize];
        group.bodies.iter().zip(0..).for_each(|(&body, place)| self.places[body as usize] = place);
        group.schedules.iter_mut().for_each(Schedule::invalidate);
    }

    fn admit_body(&mut self, index: u32, body: u32) {
        let group = &mut self.groups[index as usize];
        (self.members[body as usize].group, self.places[body as usize]) = (index, group.bodies.len() as u32);
        group.bodies.push(body);
        group.changed = true;
    }

    fn admit_tie(&mut self, index: u32, kind: usize, tie: Tie) {
        let group = &mut self.groups[index as usize];
        self.tie_places[kind][tie.id as usize] = group.ties[kind].len() as u32;
        group.ties[kind].push(tie);
        group.schedules.get_mut(kind).into_iter().for_each(Schedule::invalidate);
    }
}
