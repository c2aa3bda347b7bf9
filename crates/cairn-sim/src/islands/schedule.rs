//! The order in which a tile's ties are solved: by colour, and within a colour by where their bodies are.

use super::{Cost, Group, OVERFLOW, TieKind};
use crate::lanes::MAX_WIDTH;
use crate::sort::{bucket_ranges, counting_sort};
use crate::tuning::TILE_BODIES;
use std::ops::Range;

/// The slot that stands for every static body.
pub(crate) const GROUND_SLOT: u32 = 0;
/// A body's slot is its place in the tile plus this, which keeps written slots off the ground's cache line.
pub(crate) const FIRST_SLOT: u32 = MAX_WIDTH as u32;

const MAX_REGIONS: usize = 16;
const COLORS: usize = OVERFLOW + 1;

#[derive(Clone, Copy, Default)]
pub(crate) struct Scheduled {
    pub id: u32,
    pub slots: [u32; 2],
}

/// Kept until the tile changes.
#[derive(educe::Educe, Default)]
#[educe(Clone)]
pub(crate) struct Schedule {
    pub ties: Vec<Scheduled>,
    /// Where each colour ends in `ties`, and then each colour of rigs if there are any. Empty when out of date.
    ends: Vec<u32>,
}

impl Schedule {
    pub fn invalidate(&mut self) {
        self.ends.clear();
    }

    /// Each colour with its part of `ties`: the rigs, or the rest.
    pub fn colors(&self, rigs: bool) -> impl Iterator<Item = (usize, Range<usize>)> {
        bucket_ranges(&self.ends).skip(usize::from(rigs) * COLORS).take(COLORS).enumerate()
    }
}

impl Group {
    /// `places` is by moving body.
    pub fn update_schedules(&mut self, places: &[u32], unsorted: &mut Vec<(u32, Scheduled)>) {
        let regions = (self.bodies.len() / TILE_BODIES).clamp(1, MAX_REGIONS);
        let regions_per_slot = ((regions as u64) << 32) / (self.bodies.len() as u64 + u64::from(FIRST_SLOT));
        for (kind, schedule) in self.schedules.iter_mut().enumerate().filter(|(_, s)| s.ends.is_empty()) {
            let ties = &self.ties[kind];
            let rigs = kind == TieKind::Joint as usize && ties.iter().any(|tie| tie.cost == Cost::Rig);
            unsorted.clear();
            unsorted.extend(ties.iter().map(|tie| {
                let slots = tie.bodies.map(|body| places.get(body.0 as usize).map_or(GROUND_SLOT, |p| p + FIRST_SLOT));
                let region = ((u64::from(slots[0].max(slots[1])) * regions_per_slot) >> 32) as u32;
                let color = u32::from(tie.color) + u32::from(tie.cost == Cost::Rig) * COLORS as u32;
                let bucket = 2 * (color * regions as u32 + region) + u32::from(tie.cost == Cost::High);
                (bucket, Scheduled { id: tie.id, slots })
            }));
            let ends = &mut [0; 4 * COLORS * MAX_REGIONS][..2 * (1 + usize::from(rigs)) * COLORS * regions];
            schedule.ties.resize(ties.len(), Scheduled::default());
            counting_sort(unsorted.iter().map(|&(bucket, tie)| (bucket as usize, tie)), ends, &mut schedule.ties);
            schedule.ends.extend(ends.chunks(2 * regions).map(|color| color[2 * regions - 1]));
            // Here the order matters, so it must not depend on the tile.
            for ends in schedule.ends.chunks(COLORS) {
                schedule.ties[ends[OVERFLOW - 1] as usize..ends[OVERFLOW] as usize].sort_unstable_by_key(|tie| tie.id);
            }
        }
    }
}
