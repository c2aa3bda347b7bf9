//! What happened in a step, or in the steps of a frame.

mod contact;
mod handlers;

pub use contact::{Contact, ContactPoint, ShapeRef};
pub use handlers::{HandlerId, Handlers, Topic};

use crate::scratch::trim;
use crate::{BodyId, Dim, JointBroken};
use std::ops::Deref;

/// Where a touch is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Phase {
    /// The shapes began to touch.
    Enter,
    /// They still touch. Only on request, by [a shape](crate::Shape::stay_events) or [the world](crate::Settings::stay_events).
    Stay,
    /// They parted, or one was removed, disabled or filtered out.
    Exit,
}

/// Two shapes began, went on or ceased to touch. It has the fields and methods of its [`Contact`].
///
/// Every enter gets exactly one exit. Sleeping and waking cause neither.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct ContactEvent<D: Dim> {
    /// The step that reports it, counted from 1.
    pub step: u64,
    /// Whether the touch begins, goes on or ends.
    pub phase: Phase,
    /// Who touches, and where. An exit has no points.
    pub contact: Contact<D>,
}

impl<D: Dim> Deref for ContactEvent<D> {
    type Target = Contact<D>;

    fn deref(&self) -> &Contact<D> {
        &self.contact
    }
}

/// One shape struck another, faster than [`Settings::hit_speed`](crate::Settings::hit_speed).
/// Only if one asks for it with [`Shape::hit_events`](crate::Shape::hit_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitEvent<D: Dim> {
    /// The step that reports it, counted from 1.
    pub step: u64,
    /// How fast they approached each other along the normal.
    pub speed: f32,
    /// Who struck, and where.
    pub contact: Contact<D>,
}

impl<D: Dim> Deref for HitEvent<D> {
    type Target = Contact<D>;

    fn deref(&self) -> &Contact<D> {
        &self.contact
    }
}

/// A body fell asleep or woke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct SleepEvent {
    /// The step that reports it, counted from 1.
    pub step: u64,
    /// The body.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// False if it woke.
    pub asleep: bool,
}

/// The events of the last [`step`](crate::World::step), or of all steps of the last [`advance`](crate::World::advance).
#[derive(Clone, Debug, Default)]
pub struct Events<D: Dim> {
    contacts: Vec<ContactEvent<D>>,
    hits: Vec<HitEvent<D>>,
    sleep: Vec<SleepEvent>,
    pub(crate) broken: Vec<JointBroken>,
    /// How many of `contacts` were drained.
    drained: usize,
    pub(crate) pending: Pending<D>,
    pending_hits: Vec<HitEvent<D>>,
    order: Vec<(u64, u32)>,
}

/// What happened since the last step ended. It is all that a snapshot holds of the events.
#[derive(educe::Educe, Debug, Default, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Pending<D: Dim> {
    contacts: Vec<ContactEvent<D>>,
    sleep: Vec<SleepEvent>,
}

impl<D: Dim> Events<D> {
    /// Every event of solid shapes and sensors. Those of one step are ordered by the age of `a`, then of `b`,
    /// then by the shapes' indices.
    pub fn contacts(&self) -> &[ContactEvent<D>] {
        &self.contacts
    }

    /// The enters alone.
    pub fn contacts_started(&self) -> impl Iterator<Item = &ContactEvent<D>> {
        self.contacts.iter().filter(|event| event.phase == Phase::Enter)
    }

    /// The exits alone.
    pub fn contacts_ended(&self) -> impl Iterator<Item = &ContactEvent<D>> {
        self.contacts.iter().filter(|event| event.phase == Phase::Exit)
    }

    /// Those between solid shapes.
    pub fn collisions(&self) -> impl Iterator<Item = &ContactEvent<D>> {
        self.contacts.iter().filter(|event| !event.sensor)
    }

    /// Those of sensors.
    pub fn triggers(&self) -> impl Iterator<Item = &ContactEvent<D>> {
        self.contacts.iter().filter(|event| event.sensor)
    }

    /// The impacts, in the same order.
    pub fn hits(&self) -> &[HitEvent<D>] {
        &self.hits
    }

    /// The bodies that fell asleep or woke, the oldest first. A body that was removed before the step has none.
    pub fn sleep_changes(&self) -> &[SleepEvent] {
        &self.sleep
    }

    /// The joints that broke, the oldest first.
    pub fn joints_broken(&self) -> &[JointBroken] {
        &self.broken
    }

    pub(crate) fn drain(&mut self) -> &[ContactEvent<D>] {
        &self.contacts[std::mem::replace(&mut self.drained, self.contacts.len())..]
    }

    pub(crate) fn push(&mut self, phase: Phase, contact: Contact<D>) {
        self.pending.contacts.push(ContactEvent { step: 0, phase, contact });
    }

    /// Forgets the unpublished events of some contacts.
    pub(crate) fn discard_pending(&mut self, chosen: impl Fn(&Contact<D>) -> bool) {
        self.pending.contacts.retain(|event| !chosen(event));
    }

    pub(crate) fn push_hit(&mut self, speed: f32, contact: Contact<D>) {
        self.pending_hits.push(HitEvent { step: 0, speed, contact });
    }

    pub(crate) fn push_sleep(&mut self, body: BodyId, user_data: u64, asleep: bool) {
        self.pending.sleep.push(SleepEvent { step: 0, body, user_data, asleep });
    }

    /// Forgets what has been published.
    pub(crate) fn clear(&mut self) {
        trim(&mut self.contacts);
        self.contacts.clear();
        self.hits.clear();
        self.sleep.clear();
        self.broken.clear();
        self.drained = 0;
    }

    /// Appends the pending events. It sorts small keys, since events are large.
    pub(crate) fn publish(&mut self, step: u64, exists: impl Fn(BodyId) -> bool) {
        // Enough for a busy step of a small world, which would otherwise grow the lists one day.
        const ROOM: usize = 64;
        let Self { contacts, pending: Pending { contacts: pending, .. }, order, .. } = self;
        order.extend(pending.iter().zip(0..).map(|(event, index)| (event.a.body.serial, index)));
        order.sort_unstable_by_key(|key| key.0);
        for tied in order.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.sort_unstable_by_key(|&(_, index)| (pending[index as usize].rank(), index));
        }
        contacts.reserve(ROOM);
        contacts.extend(order.drain(..).map(|(_, index)| ContactEvent { step, ..pending[index as usize] }));
        trim(pending);
        pending.clear();
        pending.reserve(ROOM);
        order.reserve(ROOM);

        self.pending_hits.sort_unstable_by_key(|hit| hit.rank());
        self.hits.extend(self.pending_hits.drain(..).map(|hit| HitEvent { step, ..hit }));

        self.pending.sleep.retain(|event| exists(event.body));
        // A body's changes alternate, so an even number of them is none, and of an odd number the majority is the last.
        self.pending.sleep.sort_unstable_by_key(|event| (event.body, event.asleep));
        for changes in self.pending.sleep.chunk_by(|a, b| a.body == b.body).filter(|changes| changes.len() % 2 == 1) {
            self.sleep.push(SleepEvent { step, ..changes[changes.len() / 2] });
        }
        self.pending.sleep.clear();
    }
}
