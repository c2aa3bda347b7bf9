//! How to copy, write and read each type of component, since `hecs` knows only their layout.

use crate::file::{Instance, TiledMap};
use crate::own::OwnValues;
use crate::store::{Family, Identity, Inactive, Store};
use crate::{Bounds, Camera, CharacterController, Collider, Component, Joint, LuaScript, Proxy, Rigidbody};
use crate::{Tracked, Transform, Vehicle, Water, WaterExclusion};
use cairn_components::{Dimension, DimensionVisitor, for_each_dimension};
use hecs::{Archetype, ColumnBatch, ColumnBatchBuilder, ColumnBatchType, Entity, EntityBuilder, EntityRef, World};
use serde::{Serialize, de::DeserializeOwned};
use std::any::{TypeId, type_name};
use std::sync::Arc;

/// Puts the values of one column into a batch.
pub(super) type Filling = Box<dyn FnOnce(&ColumnBatchBuilder)>;

#[derive(Clone, Copy)]
pub(super) struct Codec {
    pub(super) write: fn(&Archetype) -> Result<Vec<u8>, String>,
    pub(super) read: fn(&[u8]) -> Result<Filling, String>,
}

#[derive(Clone)]
pub(super) struct Column {
    id: TypeId,
    /// In bytes, or else the type's.
    pub(super) name: Arc<str>,
    pub(super) is_own: bool,
    /// Whether it names other entities, and so means nothing in another scene.
    is_link: bool,
    pub(super) declare: fn(&mut ColumnBatchType),
    copy: fn(&Archetype, &ColumnBatchBuilder),
    copy_one: fn(EntityRef, &mut EntityBuilder),
    /// A type of the game's own has one only if it is registered.
    pub(super) codec: Option<Codec>,
}

#[derive(Clone)]
pub(crate) struct Columns(Vec<Column>);

impl Default for Columns {
    /// Cairn's.
    fn default() -> Self {
        for_each_dimension(Self(vec![
            Column { is_link: true, ..Column::plain::<Identity>("identity") },
            Column { is_link: true, ..Column::plain::<Family>("family") },
            Column::plain::<Inactive>("inactive"),
            Column::plain::<OwnValues>("own values"),
            Column::checked::<Transform>(),
            Column::checked::<Vehicle>(),
            Column::checked::<Water>(),
            Column::checked::<Camera>(),
            Column::checked::<Bounds>(),
            Column::checked::<Proxy>(),
            Column::checked::<LuaScript>(),
            Column { is_link: true, ..Column::checked::<Instance>() },
            Column { is_link: true, ..Column::checked::<TiledMap>() },
        ]))
    }
}

impl DimensionVisitor for Columns {
    fn visit<D: Dimension>(&mut self) {
        self.0.extend([
            Column::checked::<Rigidbody<D>>(),
            Column::checked::<Collider<D>>(),
            Column::checked::<CharacterController<D>>(),
            Column::checked::<WaterExclusion<D>>(),
            Column { is_link: true, ..Column::checked::<Joint<D, Entity>>() },
        ]);
    }
}

impl Column {
    fn own<T: hecs::Component + Clone>(name: &str) -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: name.into(),
            is_own: true,
            is_link: false,
            declare: |types| _ = types.add::<T>(),
            copy: |archetype, batch| with_values(archetype, |values: &[T]| fill(batch, values.iter().cloned())),
            copy_one: |entity, builder| {
                entity.get::<&T>().into_iter().for_each(|value| _ = builder.add(T::clone(&value)))
            },
            codec: None,
        }
    }

    fn plain<T: hecs::Component + Clone + Serialize + DeserializeOwned>(name: &str) -> Self {
        let codec = Codec { write: write_binary::<T>, read: |bytes| read_binary::<T>(bytes).map(filling) };
        Self { is_own: false, codec: Some(codec), ..Self::own::<T>(name) }
    }

    fn checked<T: Component>() -> Self {
        let read = |bytes: &[u8]| {
            let values = read_binary::<Tracked<T>>(bytes)?;
            values.iter().try_for_each(|value| value.check()).map_err(|fault| fault.to_string())?;
            Ok(filling(values))
        };
        Self { codec: Some(Codec { write: write_binary::<Tracked<T>>, read }), ..Self::plain::<Tracked<T>>(T::NAME) }
    }
}

fn with_values<T: hecs::Component, R>(archetype: &Archetype, read: impl FnOnce(&[T]) -> R) -> R {
    read(archetype.get::<&T>().as_deref().unwrap_or_default())
}

/// Too few values show when the batch is built.
fn fill<T: hecs::Component>(batch: &ColumnBatchBuilder, mut values: impl Iterator<Item = T>) {
    if let Some(mut writer) = batch.writer() {
        _ = values.try_for_each(|value| writer.push(value));
    }
}

fn filling<T: hecs::Component>(values: Vec<T>) -> Filling {
    Box::new(|batch| fill(batch, values.into_iter()))
}

fn write_binary<T: hecs::Component + Serialize>(archetype: &Archetype) -> Result<Vec<u8>, String> {
    with_values::<T, _>(archetype, postcard::to_allocvec).map_err(|error| error.to_string())
}

fn read_binary<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>, String> {
    // A marker takes no bytes, so its count is all that bounds the time.
    let (count, _) = postcard::take_from_bytes::<usize>(bytes).map_err(|error| error.to_string())?;
    if count > bytes.len().max(crate::Scene::MOST_ENTITIES) {
        return Err(format!("has {count} values"));
    }
    postcard::from_bytes(bytes).map_err(|error| error.to_string())
}

/// JSON suits any type that a scene file can hold. It has no NaN, so what is written is also read back.
fn write_json<T: hecs::Component + Serialize + DeserializeOwned>(archetype: &Archetype) -> Result<Vec<u8>, String> {
    let bytes = with_values::<T, _>(archetype, serde_json::to_vec).map_err(|error| error.to_string())?;
    read_json::<T>(&bytes).map(|_| bytes)
}

fn read_json<T: hecs::Component + DeserializeOwned>(bytes: &[u8]) -> Result<Filling, String> {
    let values = serde_path_to_error::deserialize::<_, Vec<T>>(&mut serde_json::Deserializer::from_slice(bytes));
    values.map(filling).map_err(|error| format!("at `{}`: {}", error.path(), error.inner()))
}

impl Columns {
    pub(crate) fn learn<T: hecs::Component + Clone>(&mut self) {
        if self.0.iter().all(|column| column.id != TypeId::of::<T>()) {
            self.0.push(Column::own::<T>(type_name::<T>()));
        }
    }

    pub(crate) fn learn_all(&mut self, others: &Self) {
        for other in &others.0 {
            match self.0.iter_mut().find(|column| column.id == other.id) {
                Some(column) if column.codec.is_none() => column.clone_from(other),
                Some(_) => {}
                None => self.0.push(other.clone()),
            }
        }
    }

    pub(crate) fn register<T: hecs::Component + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) {
        let codec = Some(Codec { write: write_json::<T>, read: read_json::<T> });
        self.learn_all(&Self(vec![Column { codec, ..Column::own::<T>(name) }]));
    }

    pub(super) fn of<'a>(&'a self, archetype: &'a Archetype) -> impl Iterator<Item = &'a Column> + Clone {
        self.0.iter().filter(|column| archetype.has_dynamic(column.id))
    }

    pub(super) fn named(&self, name: &str, is_own: bool) -> Option<(&Column, Codec)> {
        self.0
            .iter()
            .filter(|column| *column.name == *name && column.is_own == is_own)
            .find_map(|column| Some((column, column.codec?)))
    }
}

/// A world with the same handles, the same order in queries, and the same handles to come. The ids of the batches and
/// of `free` must be 0, 1, 2 and so on, each once.
pub(super) fn assemble(batches: Vec<(Vec<Entity>, ColumnBatch)>, free: &[Entity]) -> World {
    let mut world = World::new();
    // `hecs` searches its free ids for each handle that it is given. So all are first made live, and then replaced.
    let count = free.len() + batches.iter().map(|batch| batch.0.len()).sum::<usize>();
    let stand_ins: Vec<_> = world.spawn_batch((0..count).map(|_| ())).collect();
    batches.into_iter().for_each(|(entities, batch)| world.spawn_column_batch_at(&entities, batch));
    free.iter().for_each(|entity| _ = world.despawn(stand_ins[entity.id() as usize]));
    world.set_freelist(free);
    world
}

impl Store {
    /// All of an entity's components but those that name other entities.
    pub(crate) fn copy_components(&self, entity: Entity, builder: &mut EntityBuilder) {
        if let Ok(entity) = self.world.entity(entity) {
            self.columns
                .0
                .iter()
                .filter(|column| !column.is_link)
                .for_each(|column| (column.copy_one)(entity, builder));
        }
    }

    /// Each archetype but the one without components, with its entities in the order of its rows.
    pub(super) fn archetypes(&self) -> impl Iterator<Item = (&Archetype, Vec<Entity>)> {
        let mut by_id = vec![Entity::DANGLING; self.world.len() as usize + self.world.freelist().len()];
        self.world.query::<Entity>().iter().for_each(|entity| by_id[entity.id() as usize] = entity);
        let archetypes = self.world.archetypes().filter(|archetype| archetype.component_types().len() > 0);
        archetypes.map(move |archetype| (archetype, archetype.ids().iter().map(|&id| by_id[id as usize]).collect()))
    }
}

impl Clone for Store {
    fn clone(&self) -> Self {
        let batches = self.archetypes().map(|(archetype, entities)| {
            let (columns, mut types) = (self.columns.of(archetype), ColumnBatchType::new());
            assert_eq!(columns.clone().count(), archetype.component_types().len(), "each type has a column");
            columns.clone().for_each(|column| (column.declare)(&mut types));
            let batch = types.into_batch(archetype.len());
            columns.for_each(|column| (column.copy)(archetype, &batch));
            (entities, batch.build().expect("each column was copied whole"))
        });
        let world = assemble(batches.collect(), &self.world.freelist().collect::<Vec<_>>());
        Self { world, columns: self.columns.clone() }
    }
}
