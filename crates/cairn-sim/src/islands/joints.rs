//! What the islands know of joints beyond their ties.

use super::ties::moving_body;
use super::{Effort, Islands, TieKind};
use crate::storage::Key;

impl Islands {
    /// The joint is tied and awake.
    pub fn set_joint_effort(&mut self, id: u32, bodies: [Key; 2], substeps: u32) {
        let (kind, effort) = (TieKind::Joint as usize, Effort::of(substeps));
        let index = self.members[moving_body(bodies)].group;
        let group = &mut self.groups[index as usize];
        let tie = &mut group.ties[kind][self.tie_places[kind][id as usize] as usize];
        group.changed |= std::mem::replace(&mut tie.effort, effort) > effort;
        self.raise_effort(index, effort);
    }

    /// The bodies of the tiles that have joints, and something that may fall asleep.
    pub fn drowsy_among_joints(&self) -> impl Iterator<Item = u32> {
        let tiles = self.tiles.iter().map(|&tile| &self.groups[tile as usize]);
        let drowsy = tiles.filter(|tile| tile.drowsy && !tile.ties[TieKind::Joint as usize].is_empty());
        drowsy.flat_map(|tile| &tile.bodies).copied()
    }

    /// Whether a moving body is dynamic, and has joints but no contacts.
    pub fn is_held_by_joints_alone(&self, body: Key) -> bool {
        let colors = self.members[body.index()].colors;
        colors[TieKind::Joint as usize] != 0 && colors[TieKind::Patch as usize] == 0
    }
}
