//! Functions that are called for events. They live beside a world, which is plain data.

use super::{ContactEvent, Phase};
use crate::{BodyId, Dim, World};

/// Which events a handler gets. `B` names a body, or in a scene an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topic<B = BodyId> {
    sensor: Option<bool>,
    phase: Option<Phase>,
    body: Option<B>,
}

impl<B: Copy> Topic<B> {
    /// Every event of solid shapes and sensors.
    pub fn all() -> Self {
        Self { sensor: None, phase: None, body: None }
    }

    /// Those between solid shapes.
    pub fn collisions() -> Self {
        Self { sensor: Some(false), ..Self::all() }
    }

    /// Those of sensors.
    pub fn triggers() -> Self {
        Self { sensor: Some(true), ..Self::all() }
    }

    /// Only in this phase.
    pub fn phase(self, phase: Phase) -> Self {
        Self { phase: Some(phase), ..self }
    }

    /// Only those of this body, which the handler sees as `a`.
    pub fn of(self, body: B) -> Self {
        Self { body: Some(body), ..self }
    }

    /// An event as its handler sees it, if that gets it. `seen_from` gives the event from a body's side.
    #[doc(hidden)] // For `cairn-scene`, whose handlers get events of entities.
    pub fn view<T>(
        &self,
        event: T,
        sensor: bool,
        phase: Phase,
        seen_from: impl FnOnce(T, B) -> Option<T>,
    ) -> Option<T> {
        if self.sensor.is_some_and(|own| own != sensor) || self.phase.is_some_and(|own| own != phase) {
            return None;
        }
        match self.body {
            Some(body) => seen_from(event, body),
            None => Some(event),
        }
    }
}

/// Names a subscription.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandlerId(u64);

type Handler<'a, D> = Box<dyn FnMut(&mut World<D>, &ContactEvent<D>) + 'a>;

/// Functions to call for a world's contact events. They run after the step, and may change the world in any way.
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// let lava = world.add_body(BodyDef::fixed().shape(Shape::rect(9.0, 1.0).sensor(true)))?;
/// world.add_body(BodyDef::dynamic().shape(Shape::ball(0.2)))?;
///
/// let mut handlers = Handlers::new();
/// handlers.subscribe(Topic::triggers().phase(Phase::Enter).of(lava), |world, event| {
///     world.remove_body(event.b.body).ok(); // An earlier event may have removed it.
/// });
/// world.step();
/// handlers.dispatch(&mut world);
/// assert_eq!(world.body_count(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Handlers<'a, D: Dim> {
    subscribed: Vec<(HandlerId, Topic, Handler<'a, D>)>,
    issued: u64,
    events: Vec<ContactEvent<D>>,
}

impl<'a, D: Dim> Handlers<'a, D> {
    /// No handlers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a handler.
    pub fn subscribe(&mut self, topic: Topic, handler: impl FnMut(&mut World<D>, &ContactEvent<D>) + 'a) -> HandlerId {
        self.issued += 1;
        self.subscribed.push((HandlerId(self.issued), topic, Box::new(handler)));
        HandlerId(self.issued)
    }

    /// Removes a handler, and says whether it was there.
    pub fn unsubscribe(&mut self, id: HandlerId) -> bool {
        self.subscribed.extract_if(.., |entry| entry.0 == id).count() > 0
    }

    /// Drains the world's events, and gives each to its handlers in the order in which they subscribed.
    pub fn dispatch(&mut self, world: &mut World<D>) {
        self.events.extend_from_slice(world.drain_events());
        for event in self.events.drain(..) {
            for (_, topic, handler) in &mut self.subscribed {
                let seen =
                    topic.view(event.contact, event.sensor, event.phase, |contact, body| contact.seen_from(body));
                if let Some(contact) = seen {
                    handler(world, &ContactEvent { contact, ..event });
                }
            }
        }
    }
}

impl<D: Dim> std::fmt::Debug for Handlers<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let topics: Vec<_> = self.subscribed.iter().map(|(id, topic, _)| (id, topic)).collect();
        f.debug_struct("Handlers").field("subscribed", &topics).finish_non_exhaustive()
    }
}
