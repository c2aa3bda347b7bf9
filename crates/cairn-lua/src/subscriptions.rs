//! Who listens to which event.

use crate::host::Host;
use crate::instances::Instance;
use mlua::{Function, Lua, Value};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Each holds one of the million references that Rust may have into a Lua state.
const MOST_SUBSCRIPTIONS: usize = 500_000;

pub struct Subscription {
    pub event: Rc<str>,
    /// If set, it hears only the payloads with this `entity_id`.
    pub entity: Option<Rc<str>>,
    /// It ends with this script.
    pub owner: Option<Rc<Instance>>,
    pub handler: Function,
}

#[derive(Default)]
pub struct Subscriptions {
    pub last_id: u64,
    pub all: BTreeMap<u64, Rc<Subscription>>,
    topics: FxHashMap<Rc<str>, Topic>,
}

#[derive(Default)]
struct Topic {
    general: BTreeSet<u64>,
    by_entity: FxHashMap<Rc<str>, BTreeSet<u64>>,
}

impl Subscriptions {
    pub fn add(&mut self, subscription: Subscription) -> mlua::Result<u64> {
        if self.all.len() == MOST_SUBSCRIPTIONS {
            return Err(mlua::Error::runtime("there are more than 500,000 subscriptions"));
        }
        self.last_id += 1;
        self.insert(self.last_id, subscription);
        Ok(self.last_id)
    }

    pub fn insert(&mut self, id: u64, subscription: Subscription) {
        let topic = self.topics.entry(subscription.event.clone()).or_default();
        match &subscription.entity {
            Some(entity) => topic.by_entity.entry(entity.clone()).or_default().insert(id),
            None => topic.general.insert(id),
        };
        subscription.owner.as_ref().map(|owner| owner.subscriptions.borrow_mut().insert(id));
        self.all.insert(id, Rc::new(subscription));
    }

    pub fn remove(&mut self, id: u64) -> bool {
        let Some(subscription) = self.all.remove(&id) else { return false };
        subscription.owner.as_ref().map(|owner| owner.subscriptions.borrow_mut().remove(&id));
        let Some(topic) = self.topics.get_mut(&subscription.event) else { return true };
        topic.general.remove(&id);
        if let Some(entity) = &subscription.entity
            && topic.by_entity.get_mut(entity).is_some_and(|ids| ids.remove(&id) && ids.is_empty())
        {
            topic.by_entity.remove(entity);
        }
        if topic.general.is_empty() && topic.by_entity.is_empty() {
            self.topics.remove(&subscription.event);
        }
        true
    }

    pub fn has_listeners(&self, event: &str) -> bool {
        self.topics.contains_key(event)
    }

    /// Oldest first.
    pub fn listeners(&self, event: &str, entity: Option<&str>) -> Vec<u64> {
        let Some(topic) = self.topics.get(event) else { return Vec::new() };
        let own = entity.and_then(|entity| topic.by_entity.get(entity)).into_iter().flatten();
        let mut ids: Vec<u64> = topic.general.iter().chain(own).copied().collect();
        ids.sort();
        ids
    }
}

impl Host {
    /// Calls those of the listeners that are still subscribed when their turn comes, and counts them.
    pub fn deliver(&self, lua: &Lua, listeners: &[u64], payload: &Value) -> u32 {
        let mut called = 0;
        for id in listeners {
            let Some(subscription) = self.subscriptions.borrow().all.get(id).cloned() else { continue };
            let owner = subscription.owner.as_ref();
            if owner.is_none_or(|owner| self.is_live(owner)) {
                called += 1;
                if self.run::<()>(lua, owner, &subscription.handler, payload).is_none() {
                    self.subscriptions.borrow_mut().remove(*id);
                }
            }
        }
        called
    }
}
