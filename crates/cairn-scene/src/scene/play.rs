//! Play and stop.

use crate::Component;
use crate::store::Store;
use crate::{CharacterController, Collider, Joint, Rigidbody, Scene, Tracked, Vehicle, Water, WaterExclusion};
use cairn_components::{Change, Dimension, DimensionVisitor, Physics, for_each_dimension};
use hecs::Entity;
use std::sync::Arc;

impl Scene {
    /// Keeps a copy of the scene for [`Scene::stop`], and builds fresh worlds from its components.
    ///
    /// So a run depends on the components alone, and not on the edits or steps that led to them: it is the same after
    /// every stop, and after saving and loading. A scene that is playing goes on as it was.
    pub fn play(&mut self) {
        if self.authored.is_none() {
            self.authored = Some(Arc::new(self.clone()));
            self.rebuild_worlds();
        }
    }

    /// Returns the scene to exactly what it was before [`Scene::play`]. Without that, it does nothing.
    pub fn stop(&mut self) {
        if let Some(authored) = self.authored.take() {
            self.become_like(Arc::unwrap_or_clone(authored));
        }
    }

    /// Whether it is between [`Scene::play`] and [`Scene::stop`]. A scene can step without that.
    pub fn is_playing(&self) -> bool {
        self.authored.is_some()
    }

    /// The scene that [`Scene::stop`] would return to, or this one if it is not playing.
    pub fn authored(&self) -> &Scene {
        self.authored.as_deref().unwrap_or(self)
    }

    fn rebuild_worlds(&mut self) {
        let mut physics = Physics::default();
        physics.set_settings(self.settings().clone()).expect("these settings were accepted before");
        let mut noter = for_each_dimension(Noter { store: &self.store, physics });
        noter.note::<Vehicle>(Change::Vehicle);
        noter.note::<Water>(Change::Water);
        noter.physics.settle(&self.store);
        self.physics = noter.physics;
        self.departed.clear();
    }
}

/// Tells physics of every component.
struct Noter<'a> {
    store: &'a Store,
    physics: Physics<Store>,
}

impl Noter<'_> {
    fn note<T: Component>(&mut self, change: Change) {
        for entity in &mut self.store.world.query::<Entity>().with::<&Tracked<T>>() {
            self.physics.note(entity, change);
        }
    }
}

impl DimensionVisitor for Noter<'_> {
    fn visit<D: Dimension>(&mut self) {
        let body = Change::Collider(D::DIMENSIONS);
        self.note::<Rigidbody<D>>(body);
        self.note::<CharacterController<D>>(body);
        self.note::<Collider<D>>(body);
        self.note::<Joint<D, Entity>>(Change::Joint(D::DIMENSIONS));
        self.note::<WaterExclusion<D>>(Change::Water);
    }
}
