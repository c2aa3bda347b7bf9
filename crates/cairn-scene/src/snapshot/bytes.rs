//! A scene as bytes: its columns, archetype by archetype, and its physics.

use super::columns::{Columns, Filling, assemble};
use crate::error::quote;
use crate::store::{Family, Identity, Store};
use crate::{Error, Scene, Tracked, Transform};
use cairn_components::Physics;
use hecs::{ColumnBatchType, Entity};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
struct SavedColumn<'a> {
    name: &'a str,
    is_own: bool,
    #[serde(borrow)]
    values: Cow<'a, [u8]>,
}

#[derive(Serialize, Deserialize)]
struct SavedArchetype<'a> {
    entities: Vec<Entity>,
    #[serde(borrow)]
    columns: Vec<SavedColumn<'a>>,
}

/// Writes a scene. Its columns are encoded only then, so that they share their geometry with its worlds.
pub(crate) struct Writer<'a> {
    pub(crate) scene: &'a Scene,
    /// Why it failed, since `postcard` drops the text of an error.
    pub(crate) failure: &'a Cell<Option<Error>>,
}

impl Serialize for Writer<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Scene { store, physics, departed, spawned, .. } = self.scene;
        let archetypes = write_archetypes(store).map_err(|error| {
            self.failure.set(Some(error));
            ser::Error::custom("a component cannot be written")
        })?;
        (archetypes, store.world.freelist().collect::<Vec<_>>(), physics, departed, spawned).serialize(to)
    }
}

fn write_archetypes(store: &Store) -> Result<Vec<SavedArchetype<'_>>, Error> {
    let mut archetypes = Vec::new();
    for (archetype, entities) in store.archetypes() {
        if entities.is_empty() && store.columns.of(archetype).any(|column| column.codec.is_none()) {
            continue;
        }
        let columns = store.columns.of(archetype).map(|column| {
            let values =
                column.codec.map_or(Err("its type is not registered".into()), |codec| (codec.write)(archetype));
            let refusal =
                |reason| Error::Refused(format!("bytes cannot hold the component {}: {reason}", quote(&column.name)));
            Ok(SavedColumn { name: &column.name, is_own: column.is_own, values: values.map_err(refusal)?.into() })
        });
        archetypes.push(SavedArchetype { entities, columns: columns.collect::<Result<_, Error>>()? });
    }
    Ok(archetypes)
}

/// A scene as it was read. The game's own components wait for the scene that knows their types.
pub(crate) struct ReadScene<'a> {
    /// With the values of each of Cairn's columns.
    archetypes: Vec<(SavedArchetype<'a>, Vec<Option<Filling>>)>,
    free: Vec<Entity>,
    physics: Physics<Store>,
    departed: std::collections::BTreeMap<Entity, crate::scene::Departed>,
    spawned: u64,
}

/// The archetypes, with Cairn's columns decoded at once: their geometry comes before the worlds' in the bytes.
struct ReadArchetypes<'a>(Vec<(SavedArchetype<'a>, Vec<Option<Filling>>)>);

impl<'de> Deserialize<'de> for ReadArchetypes<'de> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let known = Columns::default();
        let decode = |archetype: SavedArchetype<'de>| {
            let fillings = archetype
                .columns
                .iter()
                .map(|column| (!column.is_own).then(|| read_column(&known, column)).transpose());
            fillings.collect::<Result<_, _>>().map(|fillings| (archetype, fillings)).map_err(de::Error::custom)
        };
        Vec::deserialize(from)?.into_iter().map(decode).collect::<Result<_, _>>().map(Self)
    }
}

impl<'de> Deserialize<'de> for ReadScene<'de> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (ReadArchetypes(archetypes), free, physics, departed, spawned) = Deserialize::deserialize(from)?;
        Ok(Self { archetypes, free, physics, departed, spawned })
    }
}

fn read_column(known: &Columns, saved: &SavedColumn) -> Result<Filling, Error> {
    let named = known.named(saved.name, saved.is_own).ok_or_else(|| "its type is not registered".into());
    named.and_then(|(_, codec)| (codec.read)(&saved.values)).map_err(|reason: String| {
        Error::Refused(format!("the bytes hold a component {} that cannot be read: {reason}", quote(saved.name)))
    })
}

impl ReadScene<'_> {
    /// `model` has the game's registered types.
    pub(crate) fn into_scene(self, model: &Scene) -> Result<Scene, Error> {
        let unsound = |reason| Error::Refused(format!("the bytes do not hold a sound scene: {reason}"));
        let handles = self.archetypes.iter().flat_map(|(archetype, _)| &archetype.entities).chain(&self.free);
        let mut ids: Vec<_> = handles.map(|entity| entity.id()).collect();
        ids.sort_unstable();
        if !ids.iter().copied().eq(0..ids.len() as u32) {
            return Err(unsound("an entity is missing, or is there twice"));
        }
        let (columns, mut batches) = (model.store.columns.clone(), Vec::new());
        for (archetype, fillings) in self.archetypes {
            let (mut types, mut filled, mut seen) = (ColumnBatchType::new(), Vec::new(), FxHashSet::default());
            for (saved, filling) in archetype.columns.iter().zip(fillings) {
                filled.push(filling.map_or_else(|| read_column(&columns, saved), Ok)?);
                let column =
                    columns.named(saved.name, saved.is_own).filter(|_| seen.insert((saved.name, saved.is_own)));
                (column.ok_or_else(|| unsound("a component is there twice"))?.0.declare)(&mut types);
            }
            let batch = types.into_batch(archetype.entities.len() as u32);
            filled.into_iter().for_each(|filling| filling(&batch));
            batches.push((archetype.entities, batch.build().map_err(|_| unsound("a component is missing"))?));
        }
        let store = Store { world: assemble(batches, &self.free), columns };
        let by_id = index(&store, self.spawned).map_err(unsound)?;
        Ok(Scene {
            store,
            physics: self.physics,
            by_id,
            departed: self.departed,
            spawned: self.spawned,
            ..model.emptied()
        })
    }
}

/// The entities by id, if their identities and their hierarchy are sound.
fn index(store: &Store, spawned: u64) -> Result<FxHashMap<Arc<str>, Entity>, &'static str> {
    let (mut by_id, mut orders) = (FxHashMap::default(), FxHashSet::default());
    let order_of = |entity| store.get::<Identity>(entity).map(|identity| identity.creation_order);
    let parent_of = |entity: &Entity| store.get::<Family>(*entity)?.parent;
    for (entity, identity, family) in &mut store.world.query::<(Entity, Option<&Identity>, Option<&Family>)>() {
        let identity = identity.filter(|_| store.world.satisfies::<&Tracked<Transform>>(entity));
        let Identity { creation_order: order, id } = identity.ok_or("an entity is incomplete")?;
        let is_new = orders.insert(*order) && id.as_ref().is_none_or(|id| by_id.insert(id.clone(), entity).is_none());
        if !is_new || *order > spawned || spawned > u64::MAX / 2 {
            return Err("two entities have one id");
        }
        let Some(Family { parent, children }) = family else { continue };
        let is_listed =
            |parent| store.get::<Family>(parent).is_some_and(|family| family.children.get(order) == Some(&entity));
        if !parent.is_none_or(is_listed)
            || children
                .iter()
                .any(|(&order, child)| parent_of(child) != Some(entity) || order_of(*child) != Some(order))
            || std::iter::successors(Some(entity), parent_of).nth(Scene::MOST_LEVELS).is_some()
        {
            return Err("its hierarchy is broken");
        }
    }
    Ok(by_id)
}
