//! Makes, merges and releases groups, and keeps the places of what moves between them.

use super::{Effort, Group, Islands, Schedule, TIE_KINDS, Tie};
use crate::tuning::TILE_BODIES;

impl Group {
    pub(super) fn invalidate_schedules(&mut self) {
        self.schedules.iter_mut().for_each(Schedule::invalidate);
    }
}

impl Islands {
    pub(super) fn raise_effort(&mut self, index: u32, effort: Effort) {
        let group = &mut self.groups[index as usize];
        if effort > group.effort {
            group.effort = effort;
            self.mixed.push(group.bodies[0]);
        }
    }

    pub(super) fn tile_with_room(&self, bodies: usize, effort: Effort) -> Option<u32> {
        let latest =
            self.tiles.iter().rev().take(Effort::LEVELS).find(|&&tile| self.groups[tile as usize].effort == effort);
        latest.copied().filter(|&tile| self.groups[tile as usize].bodies.len() + bodies <= TILE_BODIES)
    }

    pub(super) fn new_group(&mut self, awake: bool, effort: Effort) -> u32 {
        let index = self.groups.recycle();
        self.groups[index as usize].effort = effort;
        if awake {
            self.make_tile(index);
        }
        index
    }

    pub(super) fn make_tile(&mut self, index: u32) {
        self.groups[index as usize].tile = Some(self.tiles.len() as u32);
        self.tiles.push(index);
    }

    pub(super) fn retire_tile(&mut self, index: u32) {
        if let Some(place) = self.groups[index as usize].tile.take() {
            self.tiles.swap_remove(place as usize);
            if let Some(&moved) = self.tiles.get(place as usize) {
                self.groups[moved as usize].tile = Some(place);
            }
        }
    }

    /// The group is empty.
    pub(super) fn release(&mut self, index: u32) {
        self.retire_tile(index);
        self.groups[index as usize].invalidate_schedules();
        self.groups.release(index);
    }

    /// Moves the smaller group into the larger, and returns that.
    pub(super) fn merge(&mut self, a: u32, b: u32) -> u32 {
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
    pub(super) fn move_out(&mut self, index: u32, target: impl Fn(u32) -> u32) {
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
    pub(super) fn renumber(&mut self, index: u32) {
        let group = &mut self.groups[index as usize];
        group.bodies.iter().zip(0..).for_each(|(&body, place)| self.places[body as usize] = place);
        group.invalidate_schedules();
    }

    pub(super) fn admit_body(&mut self, index: u32, body: u32) {
        let group = &mut self.groups[index as usize];
        (self.members[body as usize].group, self.places[body as usize]) = (index, group.bodies.len() as u32);
        group.bodies.push(body);
        group.changed = true;
    }

    pub(super) fn admit_tie(&mut self, index: u32, kind: usize, tie: Tie) {
        let group = &mut self.groups[index as usize];
        self.tie_places[kind][tie.id as usize] = group.ties[kind].len() as u32;
        group.ties[kind].push(tie);
        group.schedules.get_mut(kind).into_iter().for_each(Schedule::invalidate);
    }
}
