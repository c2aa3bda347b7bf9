//! Gives a tower the substeps that keep it from buckling.
//!
//! A contact is a spring of angular frequency ω, so a layer of mass m and width w resists tilting by about mω²w²/10.
//! By Greenhill's formula a column of n layers and height h then buckles under its own weight g once n²hg passes
//! 0.78 ω²w². ω grows with the substeps.

use super::regroup::Survey;
use super::{Effort, Islands, Rest, TieKind};
use crate::lanes::Lanes;
use crate::storage::NONE;
use glam::Vec3;

/// The share of the buckling load that a tower may carry.
const SAFE_LOAD: f32 = 0.4;
/// The effort falls only once the load would be this much lower, so that it does not flicker.
const HYSTERESIS: f32 = 1.5;
const MAX_SUBSTEPS: f32 = 32.0;
/// Fewer bodies do not buckle, and more are too costly to help.
const TOWER_BODIES: std::ops::RangeInclusive<u32> = 3..=1024;

/// What the solver and gravity make of any tower.
pub(crate) struct Loading {
    pub gravity: Vec3,
    /// ω over the number of substeps.
    pub stiffness: f32,
    /// Those that every island has.
    pub substeps: u32,
}

/// Of an island's bodies: the box around their centres, level and along gravity, their least reach, and the
/// lowest of their numbers.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    low: glam::Vec4,
    high: glam::Vec4,
    reach: f32,
    first: u32,
    grounded: bool,
    jointed: bool,
    /// The least that its bodies need, and the most that they may keep.
    effort: [Effort; 2],
}

impl Islands {
    /// `body` gives a body's position and reach, and `thickness` the least height that it can have as a layer.
    pub fn brace_towers(
        &mut self,
        survey: &mut Survey,
        loading: &Loading,
        body: impl Fn(u32) -> (Vec3, f32),
        thickness: impl Fn(u32) -> f32,
    ) {
        let weight = loading.gravity.dot(loading.gravity).sqrt();
        let down = loading.gravity * weight.inverse_or_zero();
        let (low, high) = (glam::Vec4::MAX, glam::Vec4::MIN);
        let empty = Outline {
            low,
            high,
            reach: f32::MAX,
            first: NONE,
            grounded: false,
            jointed: false,
            effort: [Effort(0); 2],
        };
        for tile in 0..self.tiles.len() {
            self.find_islands(self.tiles[tile], survey, |_| Rest::Restless);
            let (group, Survey { parents, islands, outlines, .. }) =
                (&self.groups[self.tiles[tile] as usize], &mut *survey);
            outlines.clear();
            outlines.resize(group.bodies.len(), empty);
            let root = |body: usize| parents[self.places[body] as usize] as usize;
            group.ties[TieKind::Joint as usize].iter().for_each(|tie| outlines[root(tie.body())].jointed = true);
            for tie in &group.ties[TieKind::Patch as usize] {
                if !tie.bodies.iter().all(|&body| self.is_dynamic(body)) {
                    outlines[root(tie.body())].grounded = true;
                }
            }
            for (&id, &root) in group.bodies.iter().zip(&*parents) {
                let (outline, size) = (&mut outlines[root as usize], islands[root as usize].size);
                if outline.grounded
                    && !outline.jointed
                    && TOWER_BODIES.contains(&size)
                    && self.members[id as usize].dynamic
                {
                    let (position, reach) = body(id);
                    let place = (position - down * position.dot(down)).extend(position.dot(down));
                    (outline.low, outline.high) = (outline.low.min(place), outline.high.max(place));
                    (outline.reach, outline.first) = (outline.reach.lesser(reach), outline.first.min(id));
                }
            }
            for (place, outline) in outlines.iter_mut().enumerate().filter(|(_, outline)| outline.first != NONE) {
                let extent = outline.high - outline.low;
                let width = extent.truncate().max_element() + 1.2 * outline.reach;
                if extent.w > 0.5 * width {
                    let layer = thickness(outline.first);
                    let layers = (extent.w / layer + 1.0).lesser(islands[place].size as f32);
                    let needed = layers / (loading.stiffness * width)
                        * ((extent.w + layer) * weight / (0.78 * SAFE_LOAD)).sqrt();
                    outline.effort = [needed, needed * HYSTERESIS.sqrt()].map(|needed| {
                        let needed = needed.lesser(MAX_SUBSTEPS).ceil() as u32;
                        if needed > loading.substeps { Effort::of(needed) } else { Effort(0) }
                    });
                }
            }
            let mut raised = Effort(0);
            for (&id, &root) in group.bodies.iter().zip(&*parents) {
                let ([least, most], member) = (outlines[root as usize].effort, &mut self.members[id as usize]);
                let effort = member.bracing.clamp(least, most);
                if std::mem::replace(&mut member.bracing, effort) != effort {
                    // Also where it fell, since the group must then be shared out too.
                    raised = raised.max(effort).max(Effort(1));
                }
            }
            if raised > Effort(0) {
                let group = &mut self.groups[self.tiles[tile] as usize];
                group.effort = group.effort.max(raised);
                self.mixed.push(group.bodies[0]);
            }
        }
    }
}
