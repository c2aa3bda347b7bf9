//! What happened in a step.

use crate::BodyId;

/// Names a shape in an event. It stays meaningful after the body is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeRef {
    /// The shape's body.
    pub body: BodyId,
    /// The shape's place among those of its body.
    pub index: u32,
    /// The body's user data.
    pub body_user_data: u64,
    /// The shape's user data.
    pub user_data: u64,
}

/// Whether a touch begins or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// The shapes began to touch.
    Enter,
    /// They parted, or one was removed.
    Exit,
}

/// Two shapes began or ceased to touch. Every enter gets exactly one exit; sleeping and waking cause neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContactEvent {
    /// The step that reports it, counted from 1.
    pub step: u64,
    /// Whether the touch begins or ends.
    pub phase: Phase,
    /// The shape of the older body.
    pub a: ShapeRef,
    /// The shape of the younger body.
    pub b: ShapeRef,
}

/// The events of the last step.
#[derive(Clone, Debug, Default)]
pub struct Events {
    contacts: Vec<ContactEvent>,
    /// Those since the last step ended.
    pending: Vec<ContactEvent>,
    order: Vec<(u64, u32)>,
}

impl Events {
    /// Every enter and exit, ordered by the age of `a`, then of `b`, then by the shapes' indices.
    pub fn contacts(&self) -> &[ContactEvent] {
        &self.contacts
    }

    /// The enters alone.
    pub fn contacts_started(&self) -> impl Iterator<Item = &ContactEvent> {
        self.contacts.iter().filter(|event| event.phase == Phase::Enter)
    }

    /// The exits alone.
    pub fn contacts_ended(&self) -> impl Iterator<Item = &ContactEvent> {
        self.contacts.iter().filter(|event| event.phase == Phase::Exit)
    }

    pub(crate) fn push(&mut self, phase: Phase, [a, b]: [&ShapeRef; 2]) {
        let (&a, &b) = if a.body < b.body { (a, b) } else { (b, a) };
        self.pending.push(ContactEvent { step: 0, phase, a, b });
    }

    /// Replaces the last step's events by the pending ones. It sorts small keys, since events are large.
    pub(crate) fn publish(&mut self, step: u64) {
        // Enough for a busy step of a small world, which would otherwise grow the lists one day.
        const ROOM: usize = 64;
        let Self { contacts, pending, order } = self;
        let rest = |index: u32| {
            let event = &pending[index as usize];
            (event.b.body.serial, event.a.index, event.b.index, index)
        };
        order.extend(pending.iter().zip(0..).map(|(event, index)| (event.a.body.serial, index)));
        order.sort_unstable_by_key(|key| key.0);
        order.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| tied.sort_unstable_by_key(|key| rest(key.1)));
        contacts.clear();
        contacts.reserve(ROOM);
        contacts.extend(order.drain(..).map(|(_, index)| ContactEvent { step, ..pending[index as usize] }));
        pending.clear();
        pending.reserve(ROOM);
        order.reserve(ROOM);
    }
}
