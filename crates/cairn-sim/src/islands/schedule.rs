//! The order in which a tile's ties are solved: by colour, and within a colour by where their bodies are.

use super::{Cost, Group, OVERFLOW, TieKind};
use crate::lanes::MAX_WIDTH;
use crate::sort::bucket_ranges;
use crate::storage::Key;
use crate::tuning::TILE_BODIES;
use std::ops::Range;

/// The slot that stands for every static body.
pub(crate) const GROUND_SLOT: u32 = 0;
/// A body's slot is its place in the tile plus this, which keeps written slots off the ground's cache line.
pub(crate) const FIRST_SLOT: u32 = MAX_WIDTH as u32;

const MAX_REGIONS: usize = 16;
const COLORS: usize = OVERFLOW + 1;

/// A tie's id and slots, with its place in the order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scheduled {
    bucket: u32,
    id: u32,
    slots: [u32; 2],
}

/// Kept until the tile changes.
#[derive(educe::Educe, Default)]
#[educe(Clone)]
pub(crate) struct Schedule {
    /// These go on for a row's width past the last tie.
    pub ids: Vec<u32>,
    pub slots: [Vec<u32>; 2],
    /// Where each colour ends, and then each colour of rigs if there are any. Empty when out of date.
    ends: Vec<u32>,
}

impl Schedule {
    pub fn invalidate(&mut self) {
        self.ends.clear();
    }

    /// Each colour with its places: the rigs, or the rest.
    pub fn colors(&self, rigs: bool) -> impl Iterator<Item = (usize, Range<usize>)> {
        bucket_ranges(&self.ends).skip(usize::from(rigs) * COLORS).take(COLORS).enumerate()
    }
}

impl Group {
    /// `places` is by moving body.
    pub fn update_schedules(&mut self, places: &[u32], unsorted: &mut Vec<Scheduled>) {
        let regions = (self.bodies.len() / TILE_BODIES).clamp(1, MAX_REGIONS);
        let regions_per_slot = ((regions as u64) << 32) / (self.bodies.len() as u64 + u64::from(FIRST_SLOT));
        for (kind, schedule) in self.schedules.iter_mut().enumerate().filter(|(_, s)| s.ends.is_empty()) {
            let ties = &self.ties[kind];
            let rigs = kind == TieKind::Joint as usize && ties.iter().any(|tie| tie.cost.is_rig());
            let (layouts, grades) = if rigs { (2, Cost::RIG_GRADES) } else { (1, 2) };
            let (mut starts, per_color) = ([0; 2 * Cost::RIG_GRADES * COLORS * MAX_REGIONS], grades * regions);
            let starts = &mut starts[..layouts * COLORS * per_color];
            let mut overflows = false;
            unsorted.clear();
            unsorted.extend(ties.iter().map(|tie| {
                let slots = tie.bodies.map(|body| slot_of(places, body));
                let region = ((u64::from(slots[0].max(slots[1])) * regions_per_slot) >> 32) as usize;
                let color = usize::from(tie.color) + usize::from(tie.cost.is_rig()) * COLORS;
                let is_last = usize::from(tie.color) == OVERFLOW;
                let bucket = color * per_color + if is_last { 0 } else { region * grades + tie.cost.grade() };
                starts[bucket] += 1;
                overflows |= is_last;
                Scheduled { bucket: bucket as u32, id: tie.id, slots }
            }));
            if overflows {
                // In that colour the order matters, so it must not depend on the tile.
                let is_last = |tie: &Scheduled| tie.bucket as usize / per_color % COLORS == OVERFLOW;
                let mut count = 0;
                for place in 0..unsorted.len() {
                    if is_last(&unsorted[place]) {
                        unsorted.swap(count, place);
                        count += 1;
                    }
                }
                unsorted[..count].sort_unstable_by_key(|tie| tie.id);
            }
            starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            let Schedule { ids, slots: [first, second], ends } = schedule;
            let [ids, first, second] = [ids, first, second].map(|column| {
                column.resize(ties.len() + MAX_WIDTH, 0);
                &mut column[..ties.len()]
            });
            for tie in &*unsorted {
                let place = starts[tie.bucket as usize] as usize;
                starts[tie.bucket as usize] += 1;
                (ids[place], [first[place], second[place]]) = (tie.id, tie.slots);
            }
            ends.extend(starts.chunks(per_color).map(|color| color[per_color - 1]));
        }
    }
}

/// Without a branch, which would be mispredicted for each static body.
#[inline(always)]
fn slot_of(places: &[u32], body: Key) -> u32 {
    let place = places[std::hint::select_unpredictable(body.is_static(), 0, body.0 as usize)];
    std::hint::select_unpredictable(body.is_static(), GROUND_SLOT, place.wrapping_add(FIRST_SLOT))
}
