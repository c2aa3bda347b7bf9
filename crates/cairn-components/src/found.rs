//! How queries and events name a shape by entity, and how a query chooses entities.

use cairn_sim::QueryFilter;
use std::ops::Deref;

/// A shape, in terms of entities and their components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityShape<K> {
    /// The entity of its body.
    pub entity: K,
    /// The entity whose collider or character it comes from: `entity` or one of its descendants.
    pub collider: K,
    /// Its place among the shapes of its body.
    pub index: u32,
    /// Its place among the parts of that collider.
    pub part: u32,
    /// The bits of the layers that it is in.
    pub layer: u64,
    /// Whether it is a sensor.
    pub sensor: bool,
    /// The part's user data.
    pub user_data: u64,
    /// The rigidbody's user data.
    pub body_user_data: u64,
}

impl<K: PartialEq> EntityShape<K> {
    /// Whether the entity has its body or its collider.
    pub fn is_on(&self, entity: K) -> bool {
        self.entity == entity || self.collider == entity
    }
}

/// A world's answer with the shape that it is about. It has the fields of that answer, such as `point` and `distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found<K, T> {
    /// The entity of the shape's body.
    pub entity: K,
    /// The shape.
    pub shape: EntityShape<K>,
    /// The world's own answer.
    pub answer: T,
}

impl<K, T> Deref for Found<K, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.answer
    }
}

/// What a query of entities sees. The default is every shape but sensors.
#[derive(Clone, Copy, Debug)]
pub struct EntityFilter<'a, K> {
    /// Its layers, sensors, body types and so on.
    pub shapes: QueryFilter<'a>,
    /// If set, it sees only this entity's body. An entity without one is a miss.
    pub only: Option<K>,
    /// If set with `only`, it sees only that body's shape with this index.
    pub only_shape: Option<u32>,
    /// An entity whose body or collider it skips.
    pub ignore: Option<K>,
    /// More of those.
    pub ignore_all: &'a [K],
}

impl<K> Default for EntityFilter<'_, K> {
    fn default() -> Self {
        QueryFilter::new().into()
    }
}

impl<'a, K> From<QueryFilter<'a>> for EntityFilter<'a, K> {
    fn from(shapes: QueryFilter<'a>) -> Self {
        Self { shapes, only: None, only_shape: None, ignore: None, ignore_all: &[] }
    }
}

impl<'a, K: PartialEq> EntityFilter<'a, K> {
    /// Sees every shape but sensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sees only the shapes in one of these layers.
    pub fn mask(self, layers: u64) -> Self {
        Self { shapes: self.shapes.mask(layers), ..self }
    }

    /// Sets whether it sees sensors.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { shapes: self.shapes.sensors(sensors), ..self }
    }

    /// Sets [`only`](#structfield.only).
    pub fn only(self, entity: K) -> Self {
        Self { only: Some(entity), ..self }
    }

    /// Sets [`ignore`](#structfield.ignore).
    pub fn ignore(self, entity: K) -> Self {
        Self { ignore: Some(entity), ..self }
    }

    /// Sets [`ignore_all`](#structfield.ignore_all).
    pub fn ignore_all(self, entities: &'a [K]) -> Self {
        Self { ignore_all: entities, ..self }
    }

    /// Whether `ignore` or `ignore_all` names an entity.
    pub fn ignores(&self, entity: &K) -> bool {
        self.ignore.as_ref() == Some(entity) || self.ignore_all.contains(entity)
    }
}
