//! The tables in which queries answer.

use super::Scripted;
use super::declare::Call;
use super::replies::{Array, Field, Records, record};
use cairn_scene::{Contact, Entity, EntityShape, Found, Scene};
use cairn_sim::{MeshPart, Proximity};
use mlua::Value;

/// The bits of a shape's layers. Scripts get the name of the first, or its number as a string.
pub struct Layer(pub u64);

impl Field for Layer {
    fn describe(_: &mut Records) -> String {
        "string".into()
    }

    fn into_value(self, call: Call) -> mlua::Result<Value> {
        let index = self.0.trailing_zeros() as usize;
        match call.host.scene().settings().layers.names().get(index) {
            Some(name) => call.lua.pack(name.as_str()),
            None if self.0 == 0 => call.lua.pack(""),
            None => call.lua.pack(index.to_string()),
        }
    }
}

record!(
    /// An edge or triangle has an index. A cell or tile has a column and a row.
    Part { kind: &'static str, index: Option<u64>, column: Option<u64>, row: Option<u64>, }
);

impl From<MeshPart> for Part {
    fn from(part: MeshPart) -> Self {
        let (kind, index, place) = match part {
            MeshPart::Edge(index) => ("edge", Some(index), None),
            MeshPart::Triangle(index) => ("triangle", Some(index), None),
            MeshPart::Cell { column, row } => ("cell", None, Some((column, row))),
            MeshPart::Tile { column, row } => ("tile", None, Some((column, row))),
        };
        let [index, column, row] = [index, place.unzip().0, place.unzip().1].map(|n| n.map(|n| n as u64));
        Self { kind, index, column, row }
    }
}

record!(Hit {
    entity_id: Entity,
    collider_id: Entity,
    collider_part_id: Option<String>,
    shape_index: u32,
    layer: Layer,
    is_trigger: bool,
    user_data: u64,
    part: Option<Part>,
    point: Array,
    normal: Array,
    distance: f32,
    fraction: f32,
});

impl Hit {
    pub fn on_shape<D: Scripted>(scene: &Scene, shape: EntityShape, point: D::Point, normal: D::Vector) -> Self {
        Self {
            entity_id: shape.entity,
            collider_id: shape.collider,
            collider_part_id: scene.part_id::<D>(&shape).map(|id| id.to_string()),
            shape_index: shape.index,
            layer: Layer(shape.layer),
            is_trigger: shape.sensor,
            user_data: shape.user_data,
            part: None,
            point: Array::point::<D>(point),
            normal: Array::vector::<D>(normal),
            distance: 0.0,
            fraction: 0.0,
        }
    }

    pub fn of_cast<D: Scripted>(scene: &Scene, hit: Found<cairn_sim::Hit<D>>) -> Self {
        let on_shape = Self::on_shape::<D>(scene, hit.shape, hit.point, hit.normal);
        Self { part: hit.part.map(Into::into), distance: hit.distance, fraction: hit.fraction, ..on_shape }
    }

    pub fn of_proximity<D: Scripted>(scene: &Scene, near: Found<Proximity<D>>) -> Self {
        let on_shape = Self::on_shape::<D>(scene, near.shape, near.point, near.normal);
        Self { part: near.part.map(Into::into), distance: near.distance, ..on_shape }
    }
}

record!(Ground { entity_id: Entity, point: Array, normal: Array, velocity: Array });

impl Ground {
    pub fn new<D: Scripted>(entity_id: Entity, ground: &cairn_sim::Ground<D>) -> Self {
        let [normal, velocity] = [ground.normal, ground.velocity].map(Array::vector::<D>);
        Self { entity_id, point: Array::point::<D>(ground.point), normal, velocity }
    }
}

record!(Touch {
    entity_id: Entity,
    other_entity_id: Entity,
    collider_id: Entity,
    other_collider_id: Entity,
    other_layer: Layer,
    is_trigger: bool,
    part: Option<Part>,
    point: Array,
    normal: Array,
    penetration: f32,
    normal_impulse: f32,
});

impl From<Contact<Entity>> for Touch {
    /// From A's side, with the normal toward A.
    fn from(contact: Contact<Entity>) -> Self {
        Self {
            entity_id: contact.a,
            other_entity_id: contact.b,
            collider_id: contact.shapes[0].collider,
            other_collider_id: contact.shapes[1].collider,
            other_layer: Layer(contact.shapes[1].layer),
            is_trigger: contact.sensor,
            part: contact.part.map(Into::into),
            point: Array::new(&contact.point.unwrap_or_default().to_array()[..contact.dimensions]),
            normal: Array::new(&contact.reversed().normal.to_array()[..contact.dimensions]),
            penetration: contact.penetration,
            normal_impulse: contact.impulse,
        }
    }
}
