//! The events of a frame or step, by entity.

use super::Physics;
use crate::sync::{EventLists, Marks};
use crate::{BrokenJoint, Contact, Entities, Hit, SleepChange};

/// What happened in the steps of a frame, or in its last step. Each list has those of 2D first.
pub struct Events<'a, E: Entities> {
    physics: &'a Physics<E>,
    last_step_only: bool,
}

impl<E: Entities> Physics<E> {
    /// The events of the frame so far. They stay readable until the next one begins.
    pub fn events(&self) -> Events<'_, E> {
        Events { physics: self, last_step_only: false }
    }

    /// The events of the frame's last step so far.
    pub fn step_events(&self) -> Events<'_, E> {
        Events { physics: self, last_step_only: true }
    }
}

impl<'a, E: Entities> Events<'a, E> {
    /// The enters, stays and exits of solid shapes and sensors.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<E::Key>> + use<'a, E> {
        self.list(|marks| marks.contacts, |lists, index| lists.contact(index))
    }

    /// The impacts on colliders that ask for `hit_events`.
    pub fn hits(&self) -> impl Iterator<Item = Hit<E::Key>> + use<'a, E> {
        self.list(|marks| marks.hits, |lists, index| lists.hit(index))
    }

    /// The joints that broke.
    pub fn joints_broken(&self) -> impl Iterator<Item = BrokenJoint<E::Key>> + use<'a, E> {
        self.list(|marks| marks.joints_broken, |lists, index| lists.broken_joint(index))
    }

    /// The bodies that fell asleep or woke.
    pub fn sleep_changes(&self) -> impl Iterator<Item = SleepChange<E::Key>> + use<'a, E> {
        self.list(|marks| marks.sleep_changes, |lists, index| lists.sleep_change(index))
    }

    fn list<T>(
        &self,
        mark: fn(Marks) -> usize,
        read: fn(&dyn EventLists<E::Key>, usize) -> Option<T>,
    ) -> impl Iterator<Item = T> + use<'a, E, T> {
        let last_step_only = self.last_step_only;
        self.physics.all().flat_map(move |simulation| {
            let first = if last_step_only { mark(simulation.marks()) } else { 0 };
            (first..).map_while(move |index| read(simulation, index))
        })
    }
}
