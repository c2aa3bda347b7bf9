//! Closures as systems.

use super::{App, Context, SceneId, System};
use crate::{Contact, Error};
use cairn_sim::Topic;
use hecs::Entity;

type Hook = Box<dyn FnMut(&mut Context) -> Result<(), Error>>;
type Handler = Box<dyn FnMut(&mut Context, &Contact<Entity>) -> Result<(), Error>>;

/// Names a handler of an [`App`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subscription(u64);

#[derive(Default)]
pub(super) struct Closures {
    fixed_hooks: Vec<Hook>,
    frame_hooks: Vec<Hook>,
    handlers: Vec<(Subscription, SceneId, Topic<Entity>, Handler)>,
    issued: u64,
    contacts: Vec<Contact<Entity>>,
}

fn run(hooks: &mut [Hook], context: &mut Context) {
    hooks.iter_mut().for_each(|hook| hook(context).unwrap_or_else(|error| context.fail(error)));
}

impl System for Closures {
    fn fixed_update(&mut self, context: &mut Context) {
        run(&mut self.fixed_hooks, context);
    }

    fn after_step(&mut self, context: &mut Context) {
        let scene = context.scene_id();
        if self.handlers.iter().any(|handler| handler.1 == scene) {
            self.contacts.extend(context.scene().step_events().contacts());
        }
        for contact in self.contacts.drain(..) {
            for (.., topic, handler) in self.handlers.iter_mut().filter(|handler| handler.1 == scene) {
                let seen =
                    topic.view(contact, contact.sensor, contact.phase, |contact, entity| contact.seen_from(entity));
                seen.map_or(Ok(()), |contact| handler(context, &contact)).unwrap_or_else(|error| context.fail(error));
            }
        }
    }

    fn update(&mut self, context: &mut Context) {
        run(&mut self.frame_hooks, context);
    }
}

impl App {
    /// Runs a closure before each step of each scene. Closures run before the systems that were added.
    pub fn on_fixed_update(&mut self, hook: impl FnMut(&mut Context) -> Result<(), Error> + 'static) {
        self.closures().fixed_hooks.push(Box::new(hook));
    }

    /// Runs a closure for each scene in each frame, after its steps.
    pub fn on_update(&mut self, hook: impl FnMut(&mut Context) -> Result<(), Error> + 'static) {
        self.closures().frame_hooks.push(Box::new(hook));
    }

    /// Runs a closure after each step of a scene, for each contact event of a topic. It may change anything.
    pub fn subscribe(
        &mut self,
        scene: SceneId,
        topic: Topic<Entity>,
        handler: impl FnMut(&mut Context, &Contact<Entity>) -> Result<(), Error> + 'static,
    ) -> Subscription {
        let closures = self.closures();
        closures.issued += 1;
        closures.handlers.push((Subscription(closures.issued), scene, topic, Box::new(handler)));
        Subscription(closures.issued)
    }

    /// Removes a handler, and says whether it was there.
    pub fn unsubscribe(&mut self, subscription: Subscription) -> bool {
        self.closures().handlers.extract_if(.., |handler| handler.0 == subscription).count() > 0
    }

    fn closures(&mut self) -> &mut Closures {
        self.system_mut().expect("every app has this system, and no game can name it")
    }
}
