//! The components that stand for the entities of another file: `Instance` and `TiledMap`.
//!
//! Those entities become descendants of the link's own, with its id and a slash before theirs. Nothing else marks
//! them: to learn which they are and what they started as, the link is followed again into an empty scene.

use super::LoadError;
use super::context::Context;
use super::entities::Reader;
use super::error::Read;
use super::registry::Spelled;
use super::value::Value;
use crate::Scene;
use crate::error::{not_empty, quote};
use cairn_components::{Fault, require};
use hecs::Entity;
use serde::{Deserialize, Serialize};

pub(super) const NEEDS_ID: &str = "needs an entity that has an id";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub(super) file: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TiledMap {
    pub(super) file: String,
    pub(super) layers: Option<Vec<String>>,
    pub(super) pixels_per_unit: Option<f32>,
}

impl Instance {
    pub(crate) const NAME: &str = "Instance";

    pub(crate) fn check(&self) -> Result<(), Fault> {
        not_empty("file", &self.file).map_err(|fault| fault.within(Self::NAME))
    }
}

impl TiledMap {
    pub(crate) const NAME: &str = "TiledMap";

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let pixels = self.pixels_per_unit.unwrap_or(1.0);
        let reason = || format!("must be from 0.001 to 1000000, but is {pixels}");
        not_empty("file", &self.file)
            .and_then(|()| require((1e-3..=1e6).contains(&pixels), "pixels_per_unit", reason))
            .map_err(|fault| fault.within(Self::NAME))
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Link {
    Instance(Instance),
    Map(TiledMap),
}

impl Link {
    pub(super) const NAMES: [&str; 2] = [Instance::NAME, TiledMap::NAME];

    pub(super) fn of(scene: &Scene, entity: Entity) -> Option<Self> {
        let instance = scene.get::<Instance>(entity).map(|instance| Self::Instance((*instance).clone()));
        instance.or_else(|| scene.get::<TiledMap>(entity).map(|map| Self::Map((*map).clone())))
    }

    pub(super) fn name(&self) -> &'static str {
        Self::NAMES[usize::from(matches!(self, Self::Map(_)))]
    }

    /// The link among an entity's components, if there is a sound one.
    pub(super) fn find<'v>(components: &'v Value, context: Context) -> Read<Option<(Self, Value<'v>)>> {
        Ok(match Self::NAMES.map(|name| components.get(name)) {
            [None, None] => None,
            [Some(_), Some(map)] => return Err(map.refuse("cannot be on the same entity as an `Instance`")),
            [Some(value), None] => {
                let instance = Instance::read(&value, context).ok().filter(|instance| instance.check().is_ok());
                instance.map(|instance| (Self::Instance(instance), value))
            }
            [None, Some(value)] => {
                let map = TiledMap::read(&value, context).ok().filter(|map| map.check().is_ok());
                map.map(|map| (Self::Map(map), value))
            }
        })
    }

    /// What the ids of an entity's instance or map start with.
    pub(super) fn prefix(scene: &Scene, entity: Entity) -> Option<String> {
        scene.id(entity).map(|id| format!("{}/", &*id))
    }

    /// Puts the component on an entity, and makes nothing.
    pub(super) fn put(link: Option<&Self>, scene: &mut Scene, entity: Entity) {
        _ = (scene.remove::<Instance>(entity), scene.remove::<TiledMap>(entity));
        _ = link.cloned().map(|link| match link {
            Self::Instance(instance) => scene.insert(entity, instance),
            Self::Map(map) => scene.insert(entity, map),
        });
    }

    /// A scene with an entity of this id, and what the link makes under it. `as_before` goes by the files as they
    /// were when they were last read.
    pub(super) fn trial(&self, scene: &Scene, id: &str, as_before: bool) -> Read<Scene> {
        let mut trial = Scene::new();
        trial.origin = scene.origin.clone();
        trial.origin.is_frozen = as_before;
        trial.origin.is_confined &= !as_before;
        scene.folder().into_iter().for_each(|folder| trial.set_folder(folder));
        let refuse =
            |field: &str, reason| LoadError::new(reason).about(None, field.into()).within(Some(id), self.name());
        let owner = trial.set_settings(scene.settings().clone()).and_then(|()| trial.spawn_with_id(id));
        let owner = owner.map_err(|error| refuse("", format!("is refused: {error}")))?;
        Reader::new(&mut trial).expand(owner, self, &refuse)?;
        Ok(trial)
    }
}

/// Replaces what an entity's former link made by what its present one makes. If that fails, nothing changes.
pub(super) fn renew(scene: &mut Scene, entity: Entity, former: Option<&Link>, present: Option<&Link>) -> Read<()> {
    let id = scene.id(entity).map(|id| id.to_string());
    let name = present.or(former).map_or("", Link::name);
    let refuse = |field: &str, reason| LoadError::new(reason).about(None, field.into()).within(id.as_deref(), name);
    let id = id.as_deref().ok_or_else(|| refuse("", NEEDS_ID.into()))?;
    let is_maker = |(slash, _)| scene.find(&id[..slash]).is_some_and(|above| Link::of(scene, above).is_some());
    if id.match_indices('/').any(is_maker) {
        return Err(refuse("", "cannot be put on an entity that an instance or a map made".into()));
    }
    let made = |link: Option<&Link>, as_before| -> Read<Vec<Entity>> {
        let Some(trial) = link.map(|link| link.trial(scene, id, as_before)).transpose()? else { return Ok(Vec::new()) };
        Ok(trial.entities()[1..].iter().filter_map(|&made| scene.find(&trial.id(made)?)).collect())
    };
    let mut old = made(former, true)?;
    old.sort_unstable();
    if let Some(taken) = made(present, false)?.into_iter().find(|taken| old.binary_search(taken).is_err()) {
        return Err(refuse(
            "",
            format!("makes the id {}, which is in use", quote(&scene.id(taken).expect("it was found"))),
        ));
    }
    old.into_iter().for_each(|made| _ = scene.despawn(made));
    present
        .map_or(Ok(()), |link| Reader::all_or_nothing(scene, |reader| reader.expand(entity, link, &refuse)).map(drop))
}
