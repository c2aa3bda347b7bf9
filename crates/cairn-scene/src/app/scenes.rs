//! The scenes that run at once.

use crate::error::quote;
use crate::{EntityFilter, Error, RayTarget, Scene, SceneHit};
use cairn_sim::Ray;
use hecs::Entity;
use serde::{Deserialize, Serialize};

/// Names a scene of one [`Scenes`]. Unloading a scene does not free its id for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Attached,
    Detached,
    /// Unloaded, but its systems have yet to stop.
    Leaving,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub(super) id: SceneId,
    pub(super) name: String,
    pub(super) standing: Standing,
    /// How many changes of the input its steps have seen.
    pub(super) input_seen: u64,
}

/// Scenes by name, oldest first. Each has its own worlds, entities, ids and events.
#[derive(Clone, Debug, Default)]
pub struct Scenes {
    pub(super) all: Vec<(Place, Scene)>,
    pub(super) added: u64,
}

impl Scenes {
    /// Adds a scene under a name that no other has. It runs from the next frame on.
    pub fn add(&mut self, name: &str, scene: Scene) -> Result<SceneId, Error> {
        if self.find(name).is_some() {
            return Err(Error::Refused(format!("the scene name {} is in use", quote(name))));
        }
        let id = SceneId(self.added);
        self.added = self.added.saturating_add(1);
        self.all.push((Place { id, name: name.into(), standing: Standing::Attached, input_seen: u64::MAX }, scene));
        Ok(id)
    }

    /// The scene with this name.
    pub fn find(&self, name: &str) -> Option<SceneId> {
        self.iter().find(|&(_, own, _)| own == name).map(|(id, ..)| id)
    }

    /// Each scene after its id and name, attached or not.
    pub fn iter(&self) -> impl Iterator<Item = (SceneId, &str, &Scene)> {
        let loaded = self.all.iter().filter(|(place, _)| place.standing != Standing::Leaving);
        loaded.map(|(place, scene)| (place.id, &*place.name, scene))
    }

    /// A scene's name.
    pub fn name(&self, id: SceneId) -> Option<&str> {
        self.index(id).map(|index| &*self.all[index].0.name)
    }

    /// A scene.
    #[inline]
    pub fn get(&self, id: SceneId) -> Option<&Scene> {
        self.index(id).map(|index| &self.all[index].1)
    }

    /// A scene, to change.
    #[inline]
    pub fn get_mut(&mut self, id: SceneId) -> Option<&mut Scene> {
        self.index(id).map(|index| &mut self.all[index].1)
    }

    /// Whether a scene runs.
    pub fn is_attached(&self, id: SceneId) -> bool {
        self.index(id).is_some_and(|index| self.all[index].0.standing == Standing::Attached)
    }

    /// Freezes a scene: it runs no hook and no step until it is attached again.
    pub fn detach(&mut self, id: SceneId) -> Result<(), Error> {
        self.set_standing(id, Standing::Detached)
    }

    /// Lets a scene run on from the next frame.
    pub fn attach(&mut self, id: SceneId) -> Result<(), Error> {
        self.set_standing(id, Standing::Attached)
    }

    /// Takes a scene out. Its systems stop, and it is freed, by the end of the frame. The last one cannot be.
    pub fn unload(&mut self, id: SceneId) -> Result<(), Error> {
        if self.iter().all(|(other, ..)| other == id) {
            return Err(Error::Refused("the last scene cannot be unloaded: add another first".into()));
        }
        self.set_standing(id, Standing::Leaving)
    }

    /// The closest hit of a ray in any of these scenes. Of equal ones, that of the scene listed first.
    pub fn cast_ray<'a>(
        &mut self,
        scenes: impl IntoIterator<Item = (SceneId, EntityFilter<'a>)>,
        ray: Ray,
        target: RayTarget,
    ) -> Option<(SceneId, SceneHit)> {
        let hits =
            scenes.into_iter().filter_map(|(id, filter)| Some((id, self.get_mut(id)?.cast_ray(ray, target, filter)?)));
        hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// Moves an entity to another scene: see [`Scene::recreate`]. If that is refused, it stays where it was.
    pub fn transfer(&mut self, from: SceneId, entity: Entity, to: SceneId) -> Result<Entity, Error> {
        let places = [self.require(from)?, self.require(to)?];
        let both =
            self.all.get_disjoint_mut(places).map_err(|_| Error::Refused("the entity is in that scene already".into()));
        let [(_, source), (_, target)] = both?;
        source.physics.settle(&source.store);
        let copy = target.recreate(source, entity)?;
        source.despawn(entity).map(|()| copy)
    }

    #[inline]
    pub(super) fn index(&self, id: SceneId) -> Option<usize> {
        self.all.iter().position(|(place, _)| place.id == id)
    }

    fn require(&self, id: SceneId) -> Result<usize, Error> {
        let index = self.index(id).filter(|&index| self.all[index].0.standing != Standing::Leaving);
        index.ok_or_else(|| Error::Refused("the scene has been unloaded".into()))
    }

    fn set_standing(&mut self, id: SceneId, standing: Standing) -> Result<(), Error> {
        let index = self.require(id)?;
        let place = &mut self.all[index].0;
        if std::mem::replace(&mut place.standing, standing) != standing {
            place.input_seen = u64::MAX;
        }
        Ok(())
    }
}
