//! Tells the islands of a tile apart, to put them to sleep or to share them out among tiles of a good size.

use super::{Effort, Islands};
use crate::broad_phase::Aabb;
use crate::lanes::Lanes;
use crate::sort::counting_sort;
use crate::storage::NONE;
use crate::tuning::TILE_BODIES;

/// A body's say in whether its island sleeps. The highest of an island decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rest {
    Rested,
    Restless,
    /// The game has put it to sleep.
    Forced,
    Forbidden,
}

#[derive(Clone, Copy)]
pub(super) struct Island {
    pub size: u32,
    rest: Rest,
    effort: Effort,
    group: u32,
}

impl Island {
    fn stays_awake(&self) -> bool {
        matches!(self.rest, Rest::Restless | Rest::Forbidden)
    }
}

/// Buffers for regrouping.
#[derive(Default)]
pub(crate) struct Survey {
    tiles: Vec<u32>,
    /// By place in the tile: the place of an earlier body of the same island, or its own.
    pub(super) parents: Vec<u32>,
    /// By the place of an island's first body.
    pub(super) islands: Vec<Island>,
    pub(super) outlines: Vec<super::towers::Outline>,
    positions: Vec<(u32, [f32; 3])>,
}

fn root(parents: &mut [u32], mut place: u32) -> u32 {
    while parents[place as usize] != place {
        let grandparent = parents[parents[place as usize] as usize];
        parents[place as usize] = grandparent;
        place = grandparent;
    }
    place
}

impl Islands {
    /// Gives each island of a mixed group a tile of its own effort, so that no result depends on its neighbours.
    pub fn separate_efforts(&mut self, survey: &mut Survey) {
        let Self { mixed, members, .. } = self;
        survey.tiles.extend(mixed.drain(..).map(|body| members[body as usize].group).filter(|&group| group != NONE));
        survey.tiles.sort_unstable();
        survey.tiles.dedup();
        while let Some(tile) = survey.tiles.pop() {
            self.find_islands(tile, survey, |_| Rest::Restless);
            self.share_out(tile, false, survey, &mut Vec::new());
        }
    }

    /// Has the next regrouping ask about the rest of this body's tile.
    pub fn mark_drowsy(&mut self, body: u32) {
        self.groups[self.members[body as usize].group as usize].drowsy = true;
    }

    /// Appends to `asleep` the bodies of the islands that fall asleep.
    pub fn regroup(
        &mut self,
        survey: &mut Survey,
        rest: impl Fn(u32) -> Rest,
        position: impl Fn(u32) -> [f32; 3],
        asleep: &mut Vec<u32>,
    ) {
        survey.tiles.clone_from(&self.tiles);
        while let Some(tile) = survey.tiles.pop() {
            let oversized = |islands: &Self| islands.groups[tile as usize].bodies.len() > 2 * TILE_BODIES;
            let (drowsy, changed) = (self.groups[tile as usize].drowsy, self.groups[tile as usize].changed);
            if drowsy || (changed && (oversized(self) || self.groups[tile as usize].effort > Effort(0))) {
                self.find_islands(tile, survey, |body| if drowsy { rest(body) } else { Rest::Restless });
                self.share_out(tile, oversized(self), survey, asleep);
            }
            if changed && oversized(self) {
                self.sort_by_position(tile, &mut survey.positions, &position);
                self.groups[tile as usize].changed = false;
            }
        }
        self.combine_small_tiles(&mut survey.tiles);
    }

    pub(super) fn find_islands(
        &self,
        tile: u32,
        Survey { parents, islands, .. }: &mut Survey,
        rest: impl Fn(u32) -> Rest,
    ) {
        let group = &self.groups[tile as usize];
        parents.clear();
        parents.extend(0..group.bodies.len() as u32);
        for tie in group.ties.iter().flatten() {
            if let [Some(&a), Some(&b)] = tie.bodies.map(|body| self.places.get(body.0 as usize)) {
                let (a, b) = (root(parents, a), root(parents, b));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        islands.clear();
        islands.resize(group.bodies.len(), Island { size: 0, rest: Rest::Rested, effort: Effort(0), group: NONE });
        for (place, &body) in group.bodies.iter().enumerate() {
            parents[place] = parents[parents[place] as usize];
            let island = &mut islands[parents[place] as usize];
            island.size += 1;
            island.rest = island.rest.max(rest(body));
        }
        if group.effort > Effort(0) {
            let of_body = |body: usize| (body, self.members[body].effort.max(self.members[body].bracing));
            let of_bodies = group.bodies.iter().map(|&body| of_body(body as usize));
            for (body, effort) in of_bodies.chain(group.ties.iter().flatten().map(|tie| (tie.body(), tie.effort))) {
                let island = &mut islands[parents[self.places[body] as usize] as usize];
                island.effort = island.effort.max(effort);
            }
        }
    }

    fn share_out(&mut self, tile: u32, oversized: bool, survey: &mut Survey, asleep: &mut Vec<u32>) {
        let Survey { parents, islands, .. } = survey;
        // The largest island stays, so that the least is moved.
        let stays =
            (0..islands.len()).max_by_key(|&place| (islands[place].stays_awake(), islands[place].size)).unwrap_or(0);
        let load_of = |island: &Island| if island.size as usize > TILE_BODIES { 0 } else { island.size as usize };
        // By effort: the tile that is being filled, and its load.
        let (mut open, mut moves) = ([(NONE, 0); Effort::LEVELS], false);
        self.groups[tile as usize].effort = islands[stays].effort;
        open[usize::from(islands[stays].effort.0)] = (tile, load_of(&islands[stays]));
        for (place, island) in islands.iter_mut().enumerate().filter(|(_, island)| island.size > 0) {
            island.group = if place == stays {
                tile
            } else if !island.stays_awake() {
                self.new_group(false, island.effort)
            } else {
                let (open, load) = &mut open[usize::from(island.effort.0)];
                *load += island.size as usize;
                if *open == NONE || (oversized && *load > TILE_BODIES) {
                    (*open, *load) = (self.new_group(true, island.effort), island.size as usize);
                }
                *open
            };
            moves |= island.group != tile;
        }
        let island_at = |place: usize| &islands[parents[place] as usize];
        let bodies = self.groups[tile as usize].bodies.iter().enumerate();
        asleep.extend(bodies.filter(|&(place, _)| !island_at(place).stays_awake()).map(|(_, &body)| body));
        if moves {
            self.move_out(tile, |place| island_at(place as usize).group);
        }
        if !islands[stays].stays_awake() {
            self.retire_tile(tile);
        }
    }

    /// Puts neighbours in nearby slots, so that each thread of a large tile keeps to its own part of the bodies.
    fn sort_by_position(&mut self, tile: u32, found: &mut Vec<(u32, [f32; 3])>, position: impl Fn(u32) -> [f32; 3]) {
        const SLICES: usize = 256;
        let bodies = &mut self.groups[tile as usize].bodies;
        found.clear();
        found.extend(bodies.iter().map(|&body| (body, position(body))));
        let all = Aabb::around(found.iter().map(|&(_, position)| position));
        let axis = all.widest_axis();
        let scale = SLICES as f32 * (all.high[axis] - all.low[axis]).inverse_or_zero();
        let slice = |position: [f32; 3]| (((position[axis] - all.low[axis]) * scale) as usize).min(SLICES - 1);
        let sliced = found.iter().map(|&(body, position)| (slice(position), body));
        counting_sort(sliced, &mut [0; SLICES], bodies);
        self.renumber(tile);
    }

    fn combine_small_tiles(&mut self, tiles: &mut Vec<u32>) {
        tiles.clone_from(&self.tiles);
        let mut open = [None; Effort::LEVELS];
        for tile in tiles.drain(..) {
            let size = |tile: u32| self.groups[tile as usize].bodies.len();
            let open = &mut open[usize::from(self.groups[tile as usize].effort.0)];
            *open = Some(match *open {
                Some(open) if size(open) + size(tile) <= TILE_BODIES => self.merge(open, tile),
                Some(open) if size(open) < size(tile) => open,
                _ => tile,
            });
        }
    }
}
