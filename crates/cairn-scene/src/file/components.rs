//! Reads an entity's `components`, whichever dimensions this build has.

use super::value::{Read, Value, update};
use super::{character, collider, joint, rigidbody, vectors, water};
use crate::{Component, Scene, Tracked};
use cairn_components::{Change, Dimension, DimensionVisitor, Transform, Water, WaterExclusion, for_each_dimension};
use hecs::{Entity, EntityBuilder};

const NAMES: &[&str] = &[
    Transform::NAME,
    "Rigidbody2D",
    "Collider2D",
    "Joint2D",
    "CharacterController2D",
    "Rigidbody3D",
    "Collider3D",
    "Joint3D",
    "CharacterController3D",
];
const WATER_NAMES: &[&str] = &[Water::NAME, "WaterExclusion2D", "WaterExclusion3D"];
const PLANNED: &[&str] = &["LuaScript", "Camera", "Bounds"];

/// Puts the components on a new entity. `builder` is lent so that its memory serves every entity.
pub(super) fn read(components: &Value, scene: &mut Scene, entity: Entity, builder: &mut EntityBuilder) -> Read<()> {
    if let Some((_, planned)) = components.fields()?.find(|(name, _)| PLANNED.contains(name)) {
        return Err(planned.refuse("is not supported yet"));
    }
    components.allow_only(&[NAMES, WATER_NAMES])?;
    for (name, _) in components.fields()? {
        let Some(value) = components.get(name) else { continue };
        if name == Transform::NAME {
            add(builder, &value, transform(&value)?)?;
            continue;
        }
        if name == Water::NAME {
            add(builder, &value, water::read(&value)?)?;
            scene.physics.note(entity, Change::Water);
            continue;
        }
        let reader = for_each_dimension(Reader { name, value: &value, scene, entity, builder, outcome: None });
        reader.outcome.unwrap_or_else(|| {
            Err(value.refuse("is of a dimension that this build leaves out: turn on Cairn's `2d` or `3d` feature"))
        })?;
    }
    scene.attach(entity, builder.build()).map_err(|error| components.refuse(error.to_string()))
}

fn add<T: Component>(builder: &mut EntityBuilder, value: &Value, component: T) -> Read<()> {
    component.check().map_err(|fault| value.refuse_fault(fault))?;
    builder.add(Tracked(component));
    Ok(())
}

fn transform(value: &Value) -> Read<Transform> {
    value.allow_only(&[&["position", "rotation", "scale"]])?;
    let mut transform = Transform::default();
    update! { value => transform:
        position: vectors::position,
        rotation: |value| vectors::rotation(value, 3),
        scale: vectors::scale,
    }
    Ok(transform)
}

/// Offers one component to each dimension.
struct Reader<'a> {
    name: &'a str,
    value: &'a Value<'a>,
    scene: &'a mut Scene,
    entity: Entity,
    builder: &'a mut EntityBuilder,
    /// `None` until a dimension knows the name.
    outcome: Option<Read<()>>,
}

impl DimensionVisitor for Reader<'_> {
    fn visit<D: Dimension>(&mut self) {
        let (value, builder) = (self.value, &mut *self.builder);
        if self.name == WaterExclusion::<D>::NAME {
            self.outcome = Some(water::exclusion::<D>(value).and_then(|exclusion| add(builder, value, exclusion)));
            return self.scene.physics.note(self.entity, Change::Water);
        }
        self.outcome = Some(if self.name == D::RIGIDBODY {
            rigidbody::read::<D>(value).and_then(|rigidbody| add(builder, value, rigidbody))
        } else if self.name == D::COLLIDER {
            collider::read::<D>(value, &self.scene.settings().layers).and_then(|collider| add(builder, value, collider))
        } else if self.name == D::CHARACTER {
            character::read::<D>(value, self.scene.settings()).and_then(|character| add(builder, value, character))
        } else if self.name == D::JOINT {
            joint::read::<D>(value, self.scene).and_then(|joint| add(builder, value, joint))
        } else {
            return;
        });
        let change = if self.name == D::JOINT { Change::Joint } else { Change::Collider };
        self.scene.physics.note(self.entity, change(D::DIMENSIONS));
    }
}
