//! Turns what characters touch into events.
//!
//! The narrow phase pairs a character only with dynamic bodies, and knows nothing of its skin. So characters report all
//! of their solid touches themselves, and take over those that it finds.

use crate::character::{Characters, Touch};
use crate::storage::Traits;
use crate::{Dim, Phase, World};
use glam::DVec3;

impl<D: Dim> World<D> {
    pub(in crate::world) fn report_characters(&mut self) {
        if self.characters.ids.is_empty() {
            return;
        }
        let (mut list, step) = (std::mem::take(&mut self.characters.list), f64::from(self.settings.fixed_timestep));
        self.events.discard_pending(|contact| self.characters.owns(contact));
        // The youngest first, so that each has handed over its touches with older ones before those report.
        for index in (0..list.len()).rev() {
            let (older, [character, ..]) = list.split_at_mut(index) else { unreachable!("the index is in the list") };
            character.velocity = std::mem::take(&mut character.travel) / step;
            (character.is_settled, character.asked, character.effort) = (false, DVec3::ZERO, 0.0);
            let mut now = std::mem::take(&mut self.scratch.characters.touches);
            now.append(&mut character.met);
            now.extend(&character.touching);
            now.extend(self.touches_found_by_pairs(character.id));
            now.retain(|touch| {
                let exists = |shape: &crate::ShapeRef| {
                    self.enabled_collider(shape.body, shape.index).is_some_and(|found| found.name == *shape)
                };
                exists(&touch.own) && exists(&touch.other)
            });
            now.retain(|touch| {
                let keeper = self.characters.ids[..index].binary_search(&touch.other.body);
                keeper.map(|keeper| older[keeper].met.push(touch.reversed())).is_err()
            });
            // Of several with one shape, the latest is kept.
            now.reverse();
            now.sort_by_key(Touch::rank);
            now.dedup_by_key(|touch| touch.rank());

            let is_in = |touch: &Touch, list: &[Touch]| {
                let found = list.binary_search_by_key(&touch.rank(), Touch::rank).map(|index| &list[index]);
                found.is_ok_and(|found| (found.own, found.other) == (touch.own, touch.other))
            };
            for old in character.reported.iter().filter(|old| !is_in(old, &now)) {
                self.events.push(Phase::Exit, old.contact(false));
            }
            for touch in &now {
                match is_in(touch, &character.reported) {
                    false => self.events.push(Phase::Enter, touch.contact(true)),
                    true if touch.stays || self.settings.stay_events => {
                        self.events.push(Phase::Stay, touch.contact(true))
                    }
                    true => {}
                }
            }
            if !character.reported.iter().map(Touch::rank).eq(now.iter().map(Touch::rank)) {
                self.characters.by_other.take();
            }
            character.reported.clone_from(&now);
            now.clear();
            self.scratch.characters.touches = now;
        }
        list.retain(|character| self.body(character.id).is_some());
        let Characters { ids, list: home, by_other, .. } = &mut self.characters;
        if ids.len() != list.len() {
            by_other.take();
            ids.clear();
            ids.extend(list.iter().map(|character| character.id));
        }
        *home = list;
    }

    fn touches_found_by_pairs(&self, id: crate::BodyId) -> impl Iterator<Item = Touch> {
        let pairs = self.body(id).into_iter().flat_map(|body| self.contacts.adjacency.edges(body.key));
        pairs.filter_map(move |index| {
            let pair = Some(&self.contacts.pairs[index as usize]).filter(|pair| pair.reported && !pair.is_sensor())?;
            let contact = self.contacts.describe(index, &self.stores).seen_from(id)?;
            let (point, normal) = (contact.point().map_or(DVec3::ZERO, D::lift_point), -D::lift_vector(contact.normal));
            let stays = pair.traits.contains(Traits::STAY_EVENTS);
            Some(Touch { own: contact.a, other: contact.b, point, normal: normal.as_dvec3(), stays })
        })
    }
}
