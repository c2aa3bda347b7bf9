//! The rules that the indices of groups keep.

use super::{Effort, Islands, OVERFLOW, Tie, TieKind};
use crate::error::ensure;
use crate::storage::{Key, NONE};

impl Islands {
    /// `roles` says by moving body whether it is dynamic, unless it is disabled or removed. `exists` says whether a
    /// tie matches a joint or patch, whose bodies are known to exist.
    pub fn check(
        &self,
        roles: impl ExactSizeIterator<Item = Option<bool>>,
        exists: impl Fn(TieKind, &Tie) -> bool,
    ) -> Result<(), String> {
        let (groups, count) = (self.groups.occupancy()?, roles.len());
        let possible = |effort: Effort| usize::from(effort.0) < Effort::LEVELS;
        let sized = [self.members.len(), self.places.len()] == [count; 2];
        ensure!(sized && self.mixed.iter().all(|&body| (body as usize) < count), "a body has no place");
        for (body, (member, role)) in self.members.iter().zip(roles).enumerate() {
            let grouped =
                groups.get(member.group as usize) == Some(&true) && possible(member.effort) && possible(member.bracing);
            let sound = if role.is_some() { grouped } else { member.group == NONE };
            ensure!(sound && member.dynamic == (role == Some(true)), "body {body} is wrongly grouped");
        }
        for ((index, group), used) in (0..).zip(self.groups.iter()).zip(groups) {
            let placed = group.tile.is_none_or(|place| used && self.tiles.get(place as usize) == Some(&index));
            ensure!(placed && used != group.bodies.is_empty() && possible(group.effort), "group {index} is wrong");
            for kind in [TieKind::Joint, TieKind::Patch, TieKind::Wheel] {
                for tie in &group.ties[kind as usize] {
                    let known = (tie.id as usize) < self.tie_places[kind as usize].len() && exists(kind, tie);
                    let moves = tie.bodies.into_iter().any(|body| Key::moving(body).is_some());
                    let valued = usize::from(tie.color) <= OVERFLOW && possible(tie.effort);
                    ensure!(known && moves && valued, "{kind:?} {} is wrongly tied", tie.id);
                }
            }
        }
        let awake = self.groups.iter().filter(|group| group.tile.is_some()).count();
        ensure!(awake == self.tiles.len(), "a tile has no group");
        Ok(())
    }
}
