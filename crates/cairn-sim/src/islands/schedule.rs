//! The order in which a tile's ties are solved: by colour, and within a colour by where their bodies are.

use super::{Cost, Group, OVERFLOW, Tie, TieKind};
use crate::exec::{Crew, Shared, even_parts, part_count};
use crate::lanes::MAX_WIDTH;
use crate::storage::Key;
use crate::tuning::TILE_BODIES;
use std::ops::Range;

/// The slot that stands for every static body.
pub(crate) const GROUND_SLOT: u32 = 0;
/// A body's slot is its place in the tile plus this, which keeps written slots off the ground's cache line.
pub(crate) const FIRST_SLOT: u32 = MAX_WIDTH as u32;

const MAX_REGIONS: usize = 16;
const COLORS: usize = OVERFLOW + 1;

/// Fewer ties than this are sorted sooner than they are handed to another thread.
const GRAIN: usize = 1024;

/// A tie's id and slots, with its place in the order.
#[derive(Clone, Copy, Default)]
struct Scheduled {
    bucket: u32,
    id: u32,
    slots: [u32; 2],
}

/// Buffers for a counting sort in which each thread has a part of the ties.
#[derive(Default)]
pub(crate) struct Scheduler {
    unsorted: Vec<Scheduled>,
    /// By part, then by bucket: how many there are, and later where the next one goes.
    cursors: Vec<u32>,
}

/// Kept until the tile changes.
#[derive(educe::Educe, Default)]
#[educe(Clone)]
pub(crate) struct Schedule {
    /// These go on for a row's width past the last tie.
    pub ids: Vec<u32>,
    pub slots: [Vec<u32>; 2],
    /// The colours that have ties, with their places. Those of rigs are numbered from [`COLORS`].
    colors: Vec<(u8, Range<u32>)>,
    is_current: bool,
}

impl Schedule {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Each colour in use with its places: the rigs, or the rest.
    pub fn colors(&self, rigs: bool) -> impl Iterator<Item = (usize, Range<usize>)> {
        let chosen = self.colors.iter().filter(move |(color, _)| (usize::from(*color) >= COLORS) == rigs);
        chosen.map(|(color, places)| (usize::from(*color) % COLORS, places.start as usize..places.end as usize))
    }

    /// `bucket` gives one of `per_color` buckets for each of `colors` colours.
    fn sort(
        &mut self,
        ties: &[Tie],
        [colors, per_color]: [usize; 2],
        bucket: impl Fn(&Tie) -> Scheduled + Sync,
        crew: Crew,
        Scheduler { unsorted, cursors }: &mut Scheduler,
    ) {
        let (buckets, parts) = (colors * per_color, part_count(ties.len(), GRAIN, crew.size()));
        let ties_of = |part: usize| even_parts(&(0..ties.len()), parts, part..part + 1);
        unsorted.resize(unsorted.len().max(ties.len()), Scheduled::default());
        cursors.clear();
        cursors.resize(parts * buckets, 0);
        // A task owns its part of both, and later the places that its cursors lead to.
        let (unsorted, cursors) = (Shared::new(unsorted), Shared::new(cursors));
        let cursors_of = |part: usize| cursors.claim_range(part * buckets..(part + 1) * buckets);
        crew.run(parts, &|part, _| {
            let counts = cursors_of(part);
            for (entry, tie) in unsorted.claim_range(ties_of(part)).iter_mut().zip(&ties[ties_of(part)]) {
                *entry = bucket(tie);
                counts[entry.bucket as usize] += 1;
            }
        });

        self.colors.clear();
        self.colors.reserve(colors);
        let (counts, mut end) = (cursors.claim_range(0..parts * buckets), 0);
        for color in 0..colors {
            let start = end;
            for bucket in color * per_color..(color + 1) * per_color {
                (0..parts).for_each(|part| end += std::mem::replace(&mut counts[part * buckets + bucket], end));
            }
            if end > start {
                self.colors.push((color as u8, start..end));
            }
        }

        let [first, second] = &mut self.slots;
        let [ids, first, second] = [&mut self.ids, first, second].map(|column| {
            column.resize(ties.len() + MAX_WIDTH, 0);
            Shared::new(column)
        });
        crew.run(parts, &|part, _| {
            let cursors = cursors_of(part);
            for tie in &*unsorted.claim_range(ties_of(part)) {
                let place = cursors[tie.bucket as usize] as usize;
                cursors[tie.bucket as usize] += 1;
                (*ids.claim(place), [*first.claim(place), *second.claim(place)]) = (tie.id, tie.slots);
            }
        });

        // In the last colour the order matters, so it must not depend on the tile.
        for (_, places) in self.colors.iter().filter(|(color, _)| usize::from(*color) % COLORS == OVERFLOW) {
            let places = places.start as usize..places.end as usize;
            let last = unsorted.claim_range(places.clone());
            for (tie, place) in last.iter_mut().zip(places.clone()) {
                (tie.id, tie.slots) = (ids[place], [first[place], second[place]]);
            }
            last.sort_unstable_by_key(|tie| tie.id);
            for (tie, place) in last.iter().zip(places.clone()) {
                (*ids.claim(place), [*first.claim(place), *second.claim(place)]) = (tie.id, tie.slots);
            }
        }
        self.is_current = true;
    }
}

impl Group {
    /// `places` is by moving body.
    pub fn update_schedules(&mut self, places: &[u32], crew: Crew, scheduler: &mut Scheduler) {
        let regions = (self.bodies.len() / TILE_BODIES).clamp(1, MAX_REGIONS);
        let regions_per_slot = ((regions as u64) << 32) / (self.bodies.len() as u64 + u64::from(FIRST_SLOT));
        for (kind, schedule) in self.schedules.iter_mut().enumerate().filter(|(_, schedule)| !schedule.is_current) {
            let ties = &self.ties[kind];
            let rigs = kind == TieKind::Joint as usize && ties.iter().any(|tie| tie.cost.is_rig());
            let (colors, grades) = if rigs { (2 * COLORS, Cost::RIG_GRADES) } else { (COLORS, 2) };
            let per_color = grades * regions;
            let bucket = |tie: &Tie| {
                let slots = tie.bodies.map(|body| slot_of(places, body));
                let region = ((u64::from(slots[0].max(slots[1])) * regions_per_slot) >> 32) as usize;
                let color = usize::from(tie.color) + usize::from(tie.cost.is_rig()) * COLORS;
                Scheduled { bucket: (color * per_color + region * grades + tie.cost.grade()) as u32, id: tie.id, slots }
            };
            schedule.sort(ties, [if ties.is_empty() { 0 } else { colors }, per_color], bucket, crew, scheduler);
        }
    }
}

/// Without a branch, which would be mispredicted for each static body.
#[inline(always)]
fn slot_of(places: &[u32], body: Key) -> u32 {
    let place = places[std::hint::select_unpredictable(body.is_static(), 0, body.0 as usize)];
    std::hint::select_unpredictable(body.is_static(), GROUND_SLOT, place.wrapping_add(FIRST_SLOT))
}
