//! Turns the state of pairs into events.

use super::{Contacts, Pair, Patch};
use crate::islands::Islands;
use crate::storage::{Stores, Traits};
use crate::{Contact, Dim, Events, Phase};

/// A reported touch, while one of its bodies is being rebuilt.
pub(crate) struct Touch<D: Dim> {
    pub contact: Contact<D>,
    pub pair: Pair,
    pub patches: Vec<Patch<D>>,
}

impl Pair {
    /// With the sensor first, or else the older body.
    pub fn describe<D: Dim>(&self, patch: Option<&Patch<D>>, stores: &Stores<D>) -> Contact<D> {
        let [a, b] = self.colliders.map(|collider| stores.collider(collider));
        let contact = Contact::between([a.name, b.name], self.is_sensor());
        let contact = patch.map_or(contact, |patch| contact.with_patch(patch, &b.solid.placement.center_of_mass));
        let in_order = if self.is_sensor() { a.traits.contains(Traits::SENSOR) } else { a.name.body < b.name.body };
        if in_order { contact } else { contact.reversed() }
    }
}

impl<D: Dim> Contacts<D> {
    /// With the points of the patch that pushes hardest, and the impulse of all.
    pub fn describe(&self, index: u32, stores: &Stores<D>) -> Contact<D> {
        let patches =
            || self.patches_of(index).map(|id| &self.patches[id as usize].0).filter(|patch| patch.is_touching());
        let hardest = patches().max_by(|a, b| a.state.pressure.total_cmp(&b.state.pressure));
        let mut contact = self.pairs[index as usize].describe(hardest, stores);
        contact.impulse = patches().fold(0.0, |sum, patch| sum + patch.state.pressure);
        contact
    }

    /// Notes that a patch of the pair began or ceased to touch, or that a sensor's overlap did.
    pub fn count_touch(&mut self, index: u32, began: bool) {
        let touching = &mut self.pairs[index as usize].touching;
        *touching = if began { *touching + 1 } else { *touching - 1 };
        self.unreported.push(index);
    }

    /// Reports only at the end of a step, so that trading one patch for another is no event.
    pub fn report_touches(&mut self, stores: &Stores<D>, all_stay: bool, events: &mut Events<D>) {
        let all = (0..if all_stay { self.pairs.len() as u32 } else { 0 })
            .filter(|&index| self.pairs[index as usize].reported);
        let asking = self.staying.iter().copied().take_while(|_| !all_stay);
        for index in all.chain(asking).filter(|&index| self.pairs[index as usize].touching > 0) {
            events.push(Phase::Stay, self.describe(index, stores));
        }
        while let Some(index) = self.unreported.pop() {
            self.report(index, stores, events);
        }
    }

    pub(super) fn report(&mut self, index: u32, stores: &Stores<D>, events: &mut Events<D>) {
        let touching = self.pairs[index as usize].touching > 0;
        if self.pairs[index as usize].reported != touching {
            self.set_reported(index, touching);
            events.push(if touching { Phase::Enter } else { Phase::Exit }, self.describe(index, stores));
        }
    }

    fn set_reported(&mut self, index: u32, reported: bool) {
        let pair = &mut self.pairs[index as usize];
        pair.reported = reported;
        if pair.traits.contains(Traits::STAY_EVENTS) {
            if reported {
                self.staying.insert(index)
            } else {
                self.staying.remove(&index)
            };
        }
    }

    /// Takes over the duty to report the exit of a pair that is about to be removed, if it has had its enter.
    pub fn retract(&mut self, index: u32, stores: &Stores<D>) -> Option<Touch<D>> {
        self.pairs[index as usize].reported.then(|| {
            self.set_reported(index, false);
            let (pair, patches) = (self.pairs[index as usize].clone(), self.patches_of(index));
            let patches = patches.map(|id| self.patches[id as usize].0).collect();
            Touch { contact: pair.describe(None, stores), pair, patches }
        })
    }

    /// Hands that duty to a new, watched pair, if it is between the same shapes. Its patches start from the old.
    pub fn resume(&mut self, index: u32, touch: &Touch<D>, stores: &Stores<D>, islands: &mut Islands) -> bool {
        if self.describe(index, stores) != touch.contact {
            return false;
        }
        self.set_reported(index, true);
        self.unreported.push(index);
        let (pair, old) = (&mut self.pairs[index as usize], &touch.pair);
        pair.touching = touch.contact.sensor.into();
        let same_order = (0..2).any(|side| pair.bodies[side] == old.bodies[side]);
        if same_order && pair.kinds == old.kinds && !pair.muted {
            for patch in touch.patches.iter().rev() {
                self.add_patch(index, &Patch { surfaced: 0.0, ..*patch }, stores, islands);
                self.pairs[index as usize].touching += u32::from(patch.is_touching());
            }
        }
        true
    }
}
