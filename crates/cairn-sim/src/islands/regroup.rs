//! Tells the islands of a tile apart, to put them to sleep or to share them out among tiles of a good size.

use super::Islands;
use crate::broad_phase::Aabb;
use crate::lanes::Lanes;
use crate::sort::counting_sort;
use crate::storage::NONE;
use crate::tuning::TILE_BODIES;

#[derive(Clone, Copy)]
struct Island {
    size: u32,
    restless: bool,
    group: u32,
}

/// Buffers for regrouping.
#[derive(Default)]
pub(crate) struct Survey {
    tiles: Vec<u32>,
    /// By place in the tile: the place of an earlier body of the same island, or its own.
    parents: Vec<u32>,
    /// By the place of an island's first body.
    islands: Vec<Island>,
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
    /// Appends to `asleep` the bodies of each island in which all are `rested`.
    pub fn regroup(
        &mut self,
        survey: &mut Survey,
        rested: impl Fn(u32) -> bool,
        position: impl Fn(u32) -> [f32; 3],
        asleep: &mut Vec<u32>,
    ) {
        survey.tiles.clone_from(&self.tiles);
        while let Some(tile) = survey.tiles.pop() {
            let oversized = |islands: &Self| islands.groups[tile as usize].bodies.len() > 2 * TILE_BODIES;
            let (drowsy, changed) = (self.groups[tile as usize].drowsy, self.groups[tile as usize].changed);
            if drowsy || (changed && oversized(self)) {
                self.find_islands(tile, survey, |body| drowsy && rested(body));
                self.share_out(tile, oversized(self), survey, asleep);
            }
            if changed && oversized(self) {
                self.sort_by_position(tile, &mut survey.positions, &position);
                self.groups[tile as usize].changed = false;
            }
        }
        self.combine_small_tiles(&mut survey.tiles);
    }

    fn find_islands(&self, tile: u32, Survey { parents, islands, .. }: &mut Survey, rested: impl Fn(u32) -> bool) {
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
        islands.resize(group.bodies.len(), Island { size: 0, restless: false, group: NONE });
        for (place, &body) in group.bodies.iter().enumerate() {
            parents[place] = parents[parents[place] as usize];
            let island = &mut islands[parents[place] as usize];
            island.size += 1;
            island.restless = island.restless || !rested(body);
        }
    }

    fn share_out(&mut self, tile: u32, oversized: bool, survey: &mut Survey, asleep: &mut Vec<u32>) {
        let Survey { parents, islands, .. } = survey;
        // The largest island stays, so that the least is moved.
        let stays = (0..islands.len()).max_by_key(|&place| (islands[place].restless, islands[place].size)).unwrap_or(0);
        let load_of = |island: &Island| if island.size as usize > TILE_BODIES { 0 } else { island.size as usize };
        let (mut open, mut load, mut moves) = (tile, load_of(&islands[stays]), false);
        for (place, island) in islands.iter_mut().enumerate().filter(|(_, island)| island.size > 0) {
            island.group = if place == stays {
                tile
            } else if !island.restless {
                self.new_group(false)
            } else {
                load += island.size as usize;
                if oversized && load > TILE_BODIES {
                    (open, load) = (self.new_group(true), island.size as usize);
                }
                open
            };
            moves |= island.group != tile;
        }
        let island_at = |place: usize| &islands[parents[place] as usize];
        let bodies = self.groups[tile as usize].bodies.iter().enumerate();
        asleep.extend(bodies.filter(|&(place, _)| !island_at(place).restless).map(|(_, &body)| body));
        if moves {
            self.move_out(tile, |place| island_at(place as usize).group);
        }
        if !islands[stays].restless {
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
        let mut open = None;
        for tile in tiles.drain(..) {
            let size = |tile: u32| self.groups[tile as usize].bodies.len();
            open = Some(match open {
                Some(open) if size(open) + size(tile) <= TILE_BODIES => self.merge(open, tile),
                Some(open) if size(open) < size(tile) => open,
                _ => tile,
            });
        }
    }
}
