//! One move of a shape: out of overlaps, up, across, and down.
//!
//! The parts along and across up are taken apart, so gravity never drags a character down a slope that it can stand on,
//! and walking never lifts it up one that it cannot.

mod overlaps;
mod planes;
mod report;

use super::def::Rules;
use super::surroundings::{Buffers, Meeting, Surroundings};
use crate::query::{Probe, Search};
use crate::storage::Traits;
use crate::{Dim, QueryFilter, Simd, World};
use glam::DVec3;
use planes::{MOST_PLANES, Planes};

/// A long move on the ground is cut into at most this many strides, each of which may step or snap.
const MOST_STRIDES: f64 = 64.0;
/// The sine of the tilt below which a groove between steep faces holds a character like ground.
const LEVEL_GROOVE: f64 = 0.1;

#[derive(Default)]
pub(crate) struct Workspace {
    buffers: Buffers,
    bumps: Vec<Meeting>,
}

/// A meeting that carries the shape.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub meeting: Meeting,
    /// Of the ground. On a stair's edge, this and the next are those of its tread.
    normal: DVec3,
    /// Along up.
    height: f64,
}

impl Footing {
    /// On ground that has the contact's own normal.
    pub fn level(meeting: Meeting, up: DVec3) -> Self {
        Self { meeting, normal: meeting.normal, height: meeting.point.dot(up) }
    }
}

pub(super) struct Walker<'a, D: Dim> {
    pub near: Surroundings<'a, D>,
    pub rules: Rules,
    /// Of the shape.
    pub center: DVec3,
    /// What is this close counts as reached: a millimetre, unless the shape or its skin is tiny.
    pub slack: f64,
    /// What it has met, in order.
    pub bumps: &'a mut Vec<Meeting>,
    /// Down to this height, the edge that it stood on carries it even above a drop.
    perch: f64,
    /// Whether edges have ceased to carry it.
    slips: bool,
}

impl<'a, D: Dim> Walker<'a, D> {
    pub fn new(
        world: &'a World<D>,
        filter: &'a QueryFilter<'a>,
        simd: Simd,
        probe: Probe<'a>,
        rules: Rules,
        Workspace { buffers, bumps }: &'a mut Workspace,
    ) -> Self {
        let size = probe.half_extents.max_element() + probe.convex.radius;
        let spare = if rules.top_down { 0.0 } else { rules.step.max(rules.snap).min(size) };
        let near =
            Surroundings::new(Search::new(world, filter, simd), probe, rules.skin, rules.up.abs() * spare, buffers);
        bumps.clear();
        Self {
            center: probe.frame.origin,
            slack: 4.0 * near.probe.touch,
            near,
            rules,
            bumps,
            perch: f64::MAX,
            slips: false,
        }
    }

    /// Without word on whether it `was_grounded`, that follows from where it starts.
    pub fn slide(&mut self, mut displacement: DVec3, was_grounded: Option<bool>) -> Option<Footing> {
        let (Rules { up, snap, .. }, start) = (self.rules, self.center);
        if !self.near.is_long(displacement) {
            self.near.cover(start, start + displacement);
        }
        // Rounding leaves a level vector a little off an `up` that is no axis.
        let is_rising = displacement.dot(up) > 1e-6 * displacement.length();
        self.leave_overlaps(is_rising);
        if self.near.has_stepped && self.near.saw_movers {
            // What has moved first, and the way that the shape was going, has only caught up with where it was.
            let (direction, push) = (self.center - start).normalize_and_length();
            displacement -= direction * displacement.dot(direction).clamp(0.0, push);
        }
        let (rise, level) = (displacement.dot(up), displacement.reject_from_normalized(up));
        if self.rules.top_down {
            self.glide(displacement);
            return None;
        }
        if is_rising {
            self.near.lifts_toward = DVec3::ZERO;
            self.glide(up * rise);
            let height = self.center.dot(up);
            self.walk(level, DVec3::ZERO);
            // Ground that rises faster has caught up with it.
            return if self.center.dot(up) > height + 0.01 * self.slack { self.settle(0.0) } else { None };
        }
        self.perch = if was_grounded != Some(false) { self.center.dot(up) - self.slack } else { f64::MAX };
        let mut footing = self.settle(if was_grounded == Some(true) { snap } else { 0.0 });
        let mut strides = if level == DVec3::ZERO { 0.0 } else { (level.length() / self.stride_length(level)).ceil() };
        strides = strides.min(MOST_STRIDES);
        for done in 0..strides as u32 {
            let (before, stride) = (self.center, level / strides);
            let Some(ground) = footing else {
                self.walk(stride * (strides - f64::from(done)), DVec3::ZERO);
                footing = self.settle(0.0);
                break;
            };
            footing = self.stride(stride, &ground);
            if self.center == before {
                break;
            }
        }
        footing.or_else(|| self.fall(-rise))
    }

    /// Short enough that a stride meets one stair at a time.
    fn stride_length(&self, level: DVec3) -> f64 {
        0.5 * self.near.reach(level.normalize_or(DVec3::X))
    }

    /// Goes straight until it hits something, and gives that.
    pub fn advance(&mut self, way: DVec3) -> Option<Meeting> {
        let (direction, length) = way.normalize_and_length();
        if length <= 1e-6 * self.slack {
            return None;
        }
        let hit = self.near.cast(self.center, direction, length, 0.0);
        self.center += hit.map_or(way, |hit| direction * hit.distance);
        self.bumps.extend(hit);
        hit
    }

    /// Slides along everything alike.
    pub fn glide(&mut self, mut wish: DVec3) {
        let mut planes = Planes::default();
        for _ in 0..MOST_PLANES {
            let way = planes.clip(wish);
            let Some(hit) = self.advance(way) else { return };
            wish *= 1.0 - hit.distance / way.length();
            planes.add(hit.normal);
        }
    }

    fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.rules.up) >= self.rules.least_rise
    }

    /// The vector whose dot product with a level motion is the rise of ground with this normal.
    fn gradient(&self, normal: DVec3) -> DVec3 {
        self.rules.up - normal / normal.dot(self.rules.up)
    }

    /// Follows the ground at an unchanged level speed, and slides along the rest. Says whether there was any such rest.
    fn walk(&mut self, mut wish: DVec3, mut gradient: DVec3) -> bool {
        let (up, mut walls) = (self.rules.up, Planes::default());
        for _ in 0..MOST_PLANES {
            // Seen from above, a wall or ceiling is the line in which it meets the plane of the ground.
            let mut lines = Planes::default();
            for &wall in &walls.normals[..walls.len] {
                lines.add(wall + (gradient - up) * wall.dot(up));
            }
            let level = lines.clip(wish);
            let way = level + up * gradient.dot(level);
            let Some(hit) = self.advance(way) else { break };
            wish *= 1.0 - hit.distance / way.length();
            if self.is_walkable(hit.normal) {
                gradient = self.gradient(hit.normal);
            } else {
                if walls.len == 0 && hit.normal.dot(level) >= 0.0 && gradient.dot(level) > 0.0 {
                    // Only the climb met this ceiling, and the ground may well have levelled out beneath it.
                    gradient = DVec3::ZERO;
                }
                walls.add(hit.normal);
            }
        }
        walls.len > 0
    }

    /// A level motion that starts on the ground.
    fn stride(&mut self, wish: DVec3, ground: &Footing) -> Option<Footing> {
        let (Rules { up, snap, step, .. }, start, met) = (self.rules, self.center, self.bumps.len());
        let contact = ground.meeting.normal;
        let follows = snap > 0.0 && self.is_walkable(contact);
        self.perch = start.dot(up) - self.slack;
        if self.walk(wish, if follows { self.gradient(contact) } else { DVec3::ZERO }) && step > 0.0 {
            let (end, met_below, top) = (self.center, self.bumps.len(), ground.height + step + self.slack);
            let may_be_a_riser = |bump: &Meeting| {
                // An upright face is touched along a line, and the point may be anywhere on it.
                bump.normal.dot(up).abs() < 0.01 || (bump.normal.dot(up) > 0.0 && bump.point.dot(up) <= top)
            };
            let mut risers = self.bumps[met..].iter().copied().filter(|bump| !self.is_walkable(bump.normal));
            if let Some(riser) = risers.rfind(may_be_a_riser) {
                let attempt = |walker: &mut Self, lift: f64| {
                    walker.center = start;
                    walker.bumps.truncate(met_below);
                    walker.step_up(wish, lift, (end - start).dot(wish)).filter(|footing| footing.height <= top)
                };
                // A doorway may have room for the step, but not for the highest one.
                let footing = attempt(self, step + self.slack).or_else(|| {
                    self.center = end;
                    let (sole, (tread, _)) = (start.dot(up) - self.near.reach(-up), self.tread_behind(&riser, top)?);
                    (tread - sole < step).then(|| attempt(self, tread - sole + self.slack))?
                });
                if footing.is_some() {
                    self.bumps.drain(met..met_below);
                    return footing;
                }
                self.bumps.truncate(met_below);
                self.center = end;
            }
        }
        let is_held = (self.center - start).dot(wish) < 1e-3 * wish.length_squared();
        if is_held && !self.is_walkable(contact) && contact.dot(wish) > 0.0 {
            // It cannot walk off the edge that it stands on, and the only way out may be down.
            self.slips = true;
            return self.fall(step);
        }
        let (end, risen, met) = (self.center, (self.center - start).dot(up), self.bumps.len());
        let footing = self.settle(snap + risen.max(0.0))?;
        // A round foot sinks around an edge, so the drop is measured on the ground.
        if ground.height - footing.height + risen.min(0.0) > snap + self.slack
            && (end - self.center).dot(up) > self.slack
        {
            self.center = end;
            self.bumps.truncate(met);
            return None;
        }
        Some(footing)
    }

    /// Goes up, across and down. That counts if it gets further than `progress`.
    fn step_up(&mut self, wish: DVec3, lift: f64, progress: f64) -> Option<Footing> {
        let (Rules { up, snap, .. }, start, met) = (self.rules, self.center, self.bumps.len());
        self.advance(up * lift);
        self.bumps.truncate(met);
        self.walk(wish, DVec3::ZERO);
        let gain = (self.center - start).dot(wish) - progress;
        if gain <= 1e-3 * wish.length_squared() {
            return None;
        }
        let first = self.near.cast(self.center, -up, (self.center - start).dot(up) + snap + self.slack, self.slack)?;
        self.center -= up * first.distance;
        self.best_footing(first.distance)
    }

    /// Sinks onto ground within `reach`, or else stays.
    pub fn settle(&mut self, reach: f64) -> Option<Footing> {
        let (start, met) = (self.center, self.bumps.len());
        let footing = self.fall(reach + self.slack);
        if footing.is_none() {
            self.center = start;
            self.bumps.truncate(met);
        }
        footing
    }

    /// Slides down until it lands.
    fn fall(&mut self, mut drop: f64) -> Option<Footing> {
        let (up, mut planes, mut last) = (self.rules.up, Planes::default(), None);
        for _ in 0..MOST_PLANES {
            let (direction, length) = planes.clip(-up * drop).normalize_and_length();
            if planes.len > 1 && length < LEVEL_GROOVE * drop {
                return last.map(|meeting| Footing { normal: up, ..Footing::level(meeting, up) });
            }
            if drop <= 0.0 || length == 0.0 {
                break;
            }
            last = self.near.cast(self.center, direction, length, self.slack);
            self.center += direction * last.map_or(length, |hit| hit.distance);
            let hit = last?;
            if let Some(footing) = self.best_footing(hit.distance) {
                return Some(footing);
            }
            self.bumps.push(hit);
            drop *= 1.0 - hit.distance / length;
            planes.add(hit.normal);
        }
        None
    }

    /// The most level of the last cast's hits at this distance that carry it.
    fn best_footing(&mut self, distance: f64) -> Option<Footing> {
        let (up, limit) = (self.rules.up, distance + self.slack);
        let hits = &mut self.near.buffers.found;
        hits.retain(|hit| hit.distance <= limit);
        hits.sort_unstable_by(|a, b| {
            b.normal.dot(up).total_cmp(&a.normal.dot(up)).then((a.collider, a.facet).cmp(&(b.collider, b.facet)))
        });
        let footing = (0..hits.len()).find_map(|index| self.footing_on(self.near.buffers.found[index]))?;
        self.bumps.push(footing.meeting);
        Some(footing)
    }

    /// A contact that is too steep still carries if it is at the edge of a stair: ground lies just behind it, no more than
    /// a step above the feet, and more ground is not far beneath them.
    fn footing_on(&mut self, meeting: Meeting) -> Option<Footing> {
        let (Rules { up, step, snap, .. }, normal) = (self.rules, meeting.normal);
        if self.is_walkable(normal) {
            return Some(Footing::level(meeting, up));
        }
        if self.slips || normal.dot(up) <= 1e-3 {
            return None;
        }
        let level = self.center.dot(up);
        let (height, normal) = self.tread_behind(&meeting, level - self.near.reach(-up) + step + self.slack)?;
        let is_perched = level >= self.perch || {
            let depth = level - height + step + snap + self.slack;
            self.near.cover(self.center, self.center - up * (step + snap));
            self.near.pierce(self.center, -up, depth).is_some()
        };
        is_perched.then_some(Footing { meeting, normal, height })
    }

    /// The height and normal of ground that lies just behind a steep contact, from its point up to `top`.
    fn tread_behind(&mut self, &Meeting { collider, normal, point, .. }: &Meeting, top: f64) -> Option<(f64, DVec3)> {
        let (up, slack) = (self.rules.up, self.slack);
        let (headroom, inward) = (top + slack - point.dot(up), (up * normal.dot(up) - normal).normalize_or_zero());
        if headroom <= 0.0 {
            return None;
        }
        let width = self.near.reach(inward);
        self.near.cover(self.center, self.center + inward * width);
        // The further looks find the top of a bevel or a log. A loose body is pushed instead.
        let is_loose = !self.near.collider(collider).traits.contains(Traits::GROUND);
        [2.0 * slack, 0.5 * width, width][..if is_loose { 1 } else { 3 }].iter().find_map(|&depth| {
            let found = self.near.pierce(point + inward * depth + up * headroom, -up, headroom + 3.0 * slack);
            found.filter(|&(_, normal)| self.is_walkable(normal)).map(|(drop, normal)| (top + slack - drop, normal))
        })
    }
}
