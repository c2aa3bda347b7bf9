//! Ties, and how each gets its colour and its effort.

use super::{Effort, Islands, Member, Schedule};
use crate::storage::{Key, NONE};
use crate::tuning::{COMPOUND_EFFORT, CONTACT_EFFORT};

/// Ties that find no colour get this one, and are solved one at a time.
pub(crate) const OVERFLOW: usize = 24;
/// A bit for each of the others.
const ALL_COLORS: u32 = (1 << OVERFLOW) - 1;

/// What ties two bodies. It indexes the arrays that exist for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieKind {
    Joint,
    Patch,
    /// On a moving body. Wheels are solved one at a time, so they have no schedule.
    Wheel,
}

pub(super) const TIE_KINDS: usize = 3;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tie {
    /// The index of the joint, the patch or the wheel's tie.
    pub id: u32,
    pub bodies: [Key; 2],
    pub color: u8,
    pub cost: Cost,
    pub(super) effort: Effort,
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
    pub(super) const RIG_GRADES: usize = 4;

    pub fn is_rig(self) -> bool {
        matches!(self, Self::Rig(_))
    }

    pub(super) fn grade(self) -> usize {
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
    pub(super) fn body(&self) -> usize {
        moving_body(self.bodies)
    }
}

/// One of a tie's moving bodies. Static keys are the higher ones.
#[inline]
pub(super) fn moving_body([a, b]: [Key; 2]) -> usize {
    a.min(b).index()
}

/// What a contact between two dynamic bodies needs for the ratio of their masses.
#[inline]
fn contact_effort(a: Member, b: Member) -> Effort {
    let (light, heavy) = if a.mass < b.mass { (a, b) } else { (b, a) };
    let steps: &[_] = if light.compound { &COMPOUND_EFFORT } else { &CONTACT_EFFORT };
    let reached = steps.iter().rfind(|step| heavy.mass >= step.0 * light.mass);
    reached.map_or(Effort(0), |step| Effort::of(step.1))
}

impl Islands {
    /// Both bodies are awake or static, and one is dynamic.
    pub fn tie(&mut self, kind: TieKind, id: u32, bodies: [Key; 2], cost: impl Into<Cost>) {
        let members = bodies.map(|body| self.members.get(body.0 as usize).copied());
        let dynamic = members.map(|member| member.filter(|member| member.dynamic));
        let used = dynamic.iter().flatten().fold(0, |used, member| used | member.colors[kind as usize]);
        let free = !used & ALL_COLORS;
        let color = match dynamic {
            _ if free == 0 => OVERFLOW as u32,
            [Some(_), Some(_)] => free.trailing_zeros(),
            // What does not give way is solved last, so that it has the last word.
            _ => free.ilog2(),
        };
        let effort = match dynamic {
            // A joint's is set before the next step, from all that it carries.
            [Some(a), Some(b)] if kind != TieKind::Joint => contact_effort(a, b),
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

    pub fn untie(&mut self, kind: TieKind, id: u32, bodies: [Key; 2]) {
        let group = &mut self.groups[self.members[moving_body(bodies)].group as usize];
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
                member.colors[kind as usize] ^= (1 << tie.color) & ALL_COLORS;
            }
        }
    }
}
