//! `Collider2D` and `Collider3D`.

use super::draft::Draft;
use super::layers::Bits;
use super::prelude::*;
use super::shape;
use crate::file::context::Context;
use crate::file::error::Read;
use crate::file::form;
use crate::file::registry::Spelled;
use crate::file::value::Value;
use cairn_components::{Collider, ColliderPart, ColliderShape};
use cairn_sim::OneWay;
use std::sync::Arc;

impl<D: Dimension> Table for ColliderPart<D> {
    const ABOUT: &str = "One shape, or a list of them, for the entity's body or its nearest ancestor's. Else static.";

    fn blank() -> Self {
        ColliderShape::ball(0.5).into()
    }

    fn fields(&mut self, form: &mut Form) {
        Draft::of(&self.shape).fields_of(&mut self.shape, form, shape::sorts::<D>());
        common_fields(self, form);
    }
}

/// All but the shape.
#[rustfmt::skip]
pub(super) fn common_fields<D: Dimension>(part: &mut ColliderPart<D>, form: &mut Form) {
    let layers = &Bits(&form.context.scene.settings().layers);
    let name = via(TEXT, |text| Ok(Arc::<str>::from(text)), |name| name.to_string());
    form.field("id", &mut part.id, Optional(name), "Its name in contacts and hits.");
    form.field("offset", &mut part.offset, vector::<D>(), "Its position on the entity.");
    form.field("rotation", &mut part.rotation, rotation::<D>(), "Its orientation on the entity.");
    form.field("density", &mut part.density, NotNegative, "Mass per m² or m³.");
    form.field("friction", &mut part.friction, Optional(NotNegative), "If unset, the rigidbody's, or else 0.6.");
    form.field("restitution", &mut part.restitution, Optional(Between(0.0, 1.0)), "If unset, the rigidbody's, or 0.");
    form.field("rolling_resistance", &mut part.rolling_resistance, NotNegative, "As a share of the weight.");
    form.field("surface_velocity", &mut part.surface_velocity, vector::<D>(), "Makes it a conveyor.");
    form.field("sensor", &mut part.sensor, FLAG, "A sensor reports overlaps, never pushes, and adds no mass.");
    form.field("one_way", &mut part.one_way, one_way::<D>(), "Blocks only from above, or from this direction.");
    form.field("layer", &mut part.layer, layers, "The layers that it is in.");
    form.field("collides_with", &mut part.collides_with, Optional(layers), "Replaces what its layers collide with.");
    form.field("group", &mut part.group, Count(0, u32::MAX), "Shapes that share one other than 0 never collide.");
    form.field("stay_events", &mut part.stay_events, FLAG, "Asks for an event in every step of a touch.");
    form.field("hit_events", &mut part.hit_events, FLAG, "Asks for an event when something strikes it.");
    form.field("pre_solve", &mut part.pre_solve, FLAG, "Shows its contacts to the pre-solve hook.");
    form.field("user_data", &mut part.user_data, USER_DATA, "The game's own, returned in contacts.");
}

fn one_way<D: Dimension>() -> Custom<OneWay<D>> {
    Custom {
        read: |value, context| {
            if value.is_list() {
                return vector::<D>().read(value, context).map(OneWay::Toward);
            }
            let on = value.flag().map_err(|_| value.mismatch("true, false or a direction"))?;
            Ok(if on { OneWay::Up } else { OneWay::Off })
        },
        write: |one_way, context| match one_way {
            OneWay::Off => false.into(),
            OneWay::Up => true.into(),
            OneWay::Toward(side) => vector::<D>().write(side, context),
        },
        schema: |context| json!({ "anyOf": [FLAG.schema(context), vector::<D>().schema(context)] }),
    }
}

/// One part stands by itself, and several are a list.
impl<D: Dimension> Spelled for Collider<D> {
    const HAS_PARTS: bool = true;

    fn read(value: &Value, context: Context) -> Read<Self> {
        if value.is_list() {
            let part = nested(ColliderPart::blank(), ColliderPart::fields);
            return List(part).read(value, context).map(|parts| Self { parts });
        }
        ColliderPart::read(value, context).map(Self::new)
    }

    fn write(&self, context: Context) -> Json {
        match &self.parts[..] {
            [only] => only.write(context),
            parts => parts.iter().map(|part| part.write(context)).collect(),
        }
    }

    fn field(&self, part: usize, name: &str, context: Context) -> Option<Json> {
        self.parts.get(part)?.field(0, name, context)
    }

    fn edit(&mut self, part: usize, fields: &Value, context: Context) -> Read<()> {
        let Some(part) = self.parts.get_mut(part) else { return Err(fields.refuse(format!("has no part {part}"))) };
        form::read(fields, context, false, &mut |form| part.fields(form))
    }

    fn schema(context: Context) -> Json {
        let part = ColliderPart::<D>::schema(context);
        let list = json!({ "type": "array", "items": part, "minItems": 1 });
        json!({ "description": ColliderPart::<D>::ABOUT, "anyOf": [part, list] })
    }
}
