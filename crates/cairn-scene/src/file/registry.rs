//! Cairn's components by name, whichever dimensions this build has.

use super::context::{Context, Frame};
use super::error::Read;
use super::form::{self, Table};
use super::suggest::is_near_miss;
use super::value::Value;
use super::{Instance, TiledMap};
use crate::{Bounds, Camera, Component, LuaScript, Proxy, Scene, Tracked};
use cairn_components::{
    Change, CharacterController, Collider, Dimension, DimensionVisitor, Joint, Rigidbody, Transform, Vehicle, Water,
    WaterExclusion, for_each_dimension,
};
use hecs::{Entity, EntityBuilder};
use serde_json::Value as Json;
use std::sync::LazyLock;

/// In the order in which a file gets them.
pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    struct Entries(Vec<Entry>);
    impl DimensionVisitor for Entries {
        fn visit<D: Dimension>(&mut self) {
            self.0.extend([
                Entry::of::<Rigidbody<D>>(),
                Entry::of::<Collider<D>>(),
                Entry::of::<CharacterController<D>>(),
                Entry::of::<Joint<D, Entity>>(),
                Entry::of::<WaterExclusion<D>>(),
            ]);
            self.0.extend((D::DIMENSIONS == 3).then(Entry::of::<Vehicle>));
        }
    }
    let Entries(mut entries) = for_each_dimension(Entries(vec![Entry::of::<Transform>()]));
    entries.extend([
        Entry::of::<Water>(),
        Entry::of::<Camera>(),
        Entry::of::<Bounds>(),
        Entry::of::<Proxy>(),
        Entry::of::<LuaScript>(),
        Entry::of::<Instance>(),
        Entry::of::<TiledMap>(),
    ]);
    entries
});

/// A build without their dimension must not take these for the game's own.
#[rustfmt::skip]
const OF_A_DIMENSION: &[&str] = &[
    "Rigidbody2D", "Collider2D", "CharacterController2D", "Joint2D", "WaterExclusion2D",
    "Rigidbody3D", "Collider3D", "CharacterController3D", "Joint3D", "WaterExclusion3D", "Vehicle",
];

/// The component of this name, or `None` if that is free for the game's own. An `Err` says why it is neither.
pub(super) fn find(name: &str) -> Result<Option<&'static Entry>, String> {
    if let Some(entry) = ENTRIES.iter().find(|entry| entry.name == name) {
        return Ok(Some(entry));
    }
    if OF_A_DIMENSION.contains(&name) {
        return Err("is of a dimension that this build leaves out: turn on Cairn's `2d` or `3d` feature".into());
    }
    let known = ENTRIES.iter().map(|entry| entry.name).chain(OF_A_DIMENSION.iter().copied());
    let near = known.filter(|known| is_near_miss(name, known));
    match near.min_by_key(|known| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase())) {
        Some(known) => {
            Err(format!("is unknown: did you mean {known:?}? A game's own component needs a name less like it"))
        }
        None => Ok(None),
    }
}

/// How a component is spelled. Every [`Table`] is.
pub(super) trait Spelled: Sized {
    /// Whether it is a list of objects, or the only one of them.
    const HAS_PARTS: bool = false;

    fn read(value: &Value, context: Context) -> Read<Self>;
    fn write(&self, context: Context) -> Json;
    fn field(&self, part: usize, name: &str, context: Context) -> Option<Json>;
    /// Changes only the fields that are given.
    fn edit(&mut self, part: usize, fields: &Value, context: Context) -> Read<()>;
    fn schema(context: Context) -> Json;
}

impl<T: Table> Spelled for T {
    fn read(value: &Value, context: Context) -> Read<Self> {
        let mut item = Self::blank();
        form::read(value, context, true, &mut |form| item.fields(form)).map(|()| item)
    }

    fn write(&self, context: Context) -> Json {
        form::write(self.clone(), Self::blank(), context, None, Self::fields)
    }

    fn field(&self, _: usize, name: &str, context: Context) -> Option<Json> {
        form::write(self.clone(), Self::blank(), context, Some(name), Self::fields).get_mut(name).map(Json::take)
    }

    fn edit(&mut self, _: usize, fields: &Value, context: Context) -> Read<()> {
        form::read(fields, context, false, &mut |form| self.fields(form))
    }

    fn schema(context: Context) -> Json {
        let mut schema = form::schema(context, &mut |form| Self::blank().fields(form));
        schema["description"] = Self::ABOUT.into();
        schema
    }
}

/// What can be done with a component without naming its type.
pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) has_parts: bool,
    pub(super) is_on: fn(&Scene, Entity) -> bool,
    /// For a new entity, which takes all its components at once. `note` must follow, once for each `news`.
    pub(super) gather: fn(&Value, Context, &mut EntityBuilder) -> Read<()>,
    pub(super) news: Option<Change>,
    pub(super) note: fn(&mut Scene, Entity),
    pub(super) set: fn(&mut Scene, Entity, &Value, &Frame) -> Read<()>,
    pub(super) edit: fn(&mut Scene, Entity, usize, &Value, &Frame) -> Read<()>,
    pub(super) remove: fn(&mut Scene, Entity),
    pub(super) write: fn(Entity, Context) -> Option<Json>,
    pub(super) field: fn(Entity, usize, &str, Context) -> Option<Json>,
    /// Reads it and writes it again.
    pub(super) respell: fn(&Value, Context) -> Read<Json>,
    pub(super) schema: fn(Context) -> Json,
}

impl Entry {
    fn of<T: Component + Spelled>() -> Self {
        fn checked<T: Component>(component: T, value: &Value) -> Read<T> {
            component.check().map_err(|fault| value.refuse_fault(fault)).map(|()| component)
        }
        /// Nothing at or under a new entity is in a world yet, so there is no move to follow and no shape to hand over.
        fn news<T: Component>() -> Option<Change> {
            match T::CHANGE {
                Some(Change::Rigidbody(dimensions)) => Some(Change::Collider(dimensions)),
                other => other,
            }
        }
        fn store<T: Component>(scene: &mut Scene, entity: Entity, component: T, value: &Value) -> Read<()> {
            scene
                .insert(entity, checked(component, value)?)
                .map_err(|error| value.refuse(format!("is refused: {error}")))
        }
        Self {
            name: T::NAME,
            has_parts: T::HAS_PARTS,
            is_on: |scene, entity| scene.get::<T>(entity).is_some(),
            gather: |value, context, builder| {
                builder.add(Tracked(checked(T::read(value, context)?, value)?));
                Ok(())
            },
            news: news::<T>(),
            note: |scene, entity| match news::<T>() {
                Some(Change::Placement) => {}
                Some(change) => scene.physics.note(entity, change),
                None => scene.note::<T>(entity, None),
            },
            set: |scene, entity, value, frame| {
                let component = T::read(value, Context::new(scene, frame))?;
                store(scene, entity, component, value)
            },
            edit: |scene, entity, part, fields, frame| {
                let component = scene.get::<T>(entity).map(|component| T::clone(&component));
                let mut component = component.ok_or_else(|| fields.refuse("is not on this entity"))?;
                component.edit(part, fields, Context::new(scene, frame))?;
                store(scene, entity, component, fields)
            },
            remove: |scene, entity| _ = scene.remove::<T>(entity),
            write: |entity, context| Some(context.scene.get::<T>(entity)?.write(context)),
            field: |entity, part, name, context| context.scene.get::<T>(entity)?.field(part, name, context),
            respell: |value, context| Ok(T::read(value, context)?.write(context)),
            schema: T::schema,
        }
    }
}
