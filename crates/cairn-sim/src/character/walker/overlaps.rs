//! Takes a shape out of what it overlaps, before it moves.

use super::Walker;
use super::planes::{MOST_PLANES, Planes};
use crate::Dim;
use crate::character::surroundings::Meeting;
use crate::query::frame_of;
use crate::storage::{NONE, Traits};
use glam::DVec3;

impl<D: Dim> Walker<'_, D> {
    /// Takes the shortest way out of the deepest overlap, again and again, and passes through nothing on the way.
    pub fn leave_overlaps(&mut self, is_rising: bool) {
        /// How much further than the depth it may go, to leave along another surface.
        const MOST_DETOUR: f64 = 16.0;
        let touch = self.near.probe.touch;
        for _ in 0..2 * MOST_PLANES {
            self.near.measure(self.center, -touch, |_| true);
            self.near.measure_tiles(self.center);
            let mut found = std::mem::take(&mut self.near.buffers.found);
            found.retain(|overlap| self.yields_to(overlap, is_rising));
            let deepest = found.iter().copied().min_by(|a, b| a.distance.total_cmp(&b.distance));
            self.near.buffers.found = found;
            let Some(overlap @ Meeting { normal, distance, .. }) = deepest else { return };
            self.bumps.push(overlap);
            let is_buried = -distance > self.near.reach(-normal) - self.slack;
            if is_buried && let Some(way) = self.way_out_of_solids(&overlap) {
                self.center += way;
                continue;
            }
            // Straight up from the ground, or every such push would take it downhill.
            let wish = if self.is_walkable(normal) && !self.rules.top_down { self.rules.up } else { normal };
            let (start, mut planes) = (self.center, Planes::default());
            for _ in 0..MOST_PLANES {
                let direction = planes.clip(if planes.len == 0 { wish } else { normal }).normalize_or_zero();
                let (depth, rate) = (-distance - (self.center - start).dot(normal), direction.dot(normal));
                let hit = if rate * MOST_DETOUR > 1.0 { self.advance(direction * (depth / rate)) } else { None };
                let Some(hit) = hit else { break };
                planes.add(hit.normal);
            }
            if self.center.distance_squared(start) < touch * touch {
                return;
            }
        }
    }

    fn yields_to(&self, overlap: &Meeting, is_rising: bool) -> bool {
        let collider = self.near.collider(overlap.collider);
        if !collider.traits.contains(Traits::GROUND) {
            // A dynamic body is the one to give way, unless it is stood on.
            self.is_walkable(overlap.normal) && !self.rules.top_down
        } else if !collider.key.is_static() && self.near.world().characters.index_of(collider.name.body).is_some() {
            // One with a thinner skin may come closer without pushing.
            -overlap.distance > self.rules.skin
        } else {
            !(is_rising && collider.traits.contains(Traits::ONE_WAY))
        }
    }

    /// With its centre in a solid, the shortest way out of that may only lead into the next.
    fn way_out_of_solids(&mut self, deepest: &Meeting) -> Option<DVec3> {
        if deepest.facet != NONE {
            return Some(deepest.normal * -deepest.distance);
        }
        let (basis, center) = (frame_of(self.near.collider(deepest.collider)).basis, self.center);
        let [x, y, z] = [basis.x_axis, basis.y_axis, basis.z_axis];
        let mut ways = [deepest.normal, y, -y, x, -x, z, -z].map(|way| (self.near.way_past(center, way), way));
        let ways = &mut ways[..=2 * D::AXES];
        ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        // One that is being crushed must not leave through the floor.
        self.near.passes_overlaps = true;
        let free = ways.iter().find(|&&(length, way)| self.near.cast(center, way, length, 0.0).is_none());
        self.near.passes_overlaps = false;
        free.map(|&(length, way)| way * length)
    }
}
