//! What an entity collides with.

use crate::fault::require;
use crate::pose::{narrow, widen};
use crate::{ColliderShape, Dimension, Fault, Layers, Pose, Transform, check_rotation};
use cairn_sim::{BodyType, Filter, Geometry, OneWay, Shape};
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// An entity's shapes. They belong to its rigidbody, or else to its nearest ancestor's, or else are static.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct Collider<D: Dimension> {
    /// At least one.
    pub parts: Vec<ColliderPart<D>>,
}

/// One shape of a collider, with its place and material.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct ColliderPart<D: Dimension> {
    /// Its name, for a game that tells the parts of a collider apart.
    pub id: Option<Arc<str>>,
    /// The geometry.
    pub shape: ColliderShape<D>,
    /// Its position in the entity's frame.
    pub offset: D::Vector,
    /// Its orientation in the entity's frame.
    pub rotation: D::Rotation,
    /// In kg/m² or kg/m³. 1 by default.
    pub density: f32,
    /// If unset, the rigidbody's, or else 0.6.
    pub friction: Option<f32>,
    /// From 0 to 1. If unset, the rigidbody's, or else 0.
    pub restitution: Option<f32>,
    /// The share of its weight that it takes to keep a round shape rolling. 0 by default.
    pub rolling_resistance: f32,
    /// How its surface moves, as on a conveyor belt. In the shape's own frame.
    pub surface_velocity: D::Vector,
    /// A sensor reports overlaps, never pushes, and adds no mass.
    pub sensor: bool,
    /// Makes it a platform that blocks from one side only.
    pub one_way: OneWay<D>,
    /// The bits of the [`Layers`] that it is in. 1 by default.
    pub layer: u64,
    /// The bits of the layers that it collides with. If unset, what the settings say of its own.
    pub collides_with: Option<u64>,
    /// Shapes that share a group other than 0 never collide.
    pub group: u32,
    /// Asks for a contact in every step in which it goes on touching something.
    pub stay_events: bool,
    /// Asks for a hit when something strikes it.
    pub hit_events: bool,
    /// Shows its contacts to the pre-solve hook.
    pub pre_solve: bool,
    /// The game's own, returned in contacts.
    pub user_data: u64,
}

impl<D: Dimension> From<ColliderShape<D>> for ColliderPart<D> {
    fn from(shape: ColliderShape<D>) -> Self {
        Self {
            id: None,
            shape,
            offset: Default::default(),
            rotation: Default::default(),
            density: 1.0,
            friction: None,
            restitution: None,
            rolling_resistance: 0.0,
            surface_velocity: Default::default(),
            sensor: false,
            one_way: OneWay::Off,
            layer: 1,
            collides_with: None,
            group: 0,
            stay_events: false,
            hit_events: false,
            pre_solve: false,
            user_data: 0,
        }
    }
}

impl<D: Dimension> From<Geometry<D>> for ColliderPart<D> {
    fn from(geometry: Geometry<D>) -> Self {
        ColliderShape::from(geometry).into()
    }
}

impl<D: Dimension> Collider<D> {
    /// A collider of one [`Geometry`], [`ColliderShape`] or [`ColliderPart`].
    pub fn new(part: impl Into<ColliderPart<D>>) -> Self {
        Self { parts: vec![part.into()] }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        if self.parts.is_empty() {
            return Err(Fault::new("", "must have at least one shape").within(D::COLLIDER));
        }
        self.try_each_part(|_, part| part.check())
    }

    /// Stops at the first fault, and names its part.
    pub(crate) fn try_each_part(
        &self,
        mut action: impl FnMut(usize, &ColliderPart<D>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.parts.iter().enumerate().try_for_each(|(index, part)| {
            let named = (self.parts.len() > 1).then_some(index);
            action(index, part).map_err(|fault| Fault { part: named, ..fault.within(D::COLLIDER) })
        })
    }
}

impl<D: Dimension> ColliderPart<D> {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_rotation(D::lift_rotation(self.rotation), D::DIMENSIONS)?;
        Ok(self.shape.pieces().iter().try_for_each(|piece| self.as_authored(piece).check())?)
    }

    /// In its entity's frame, and without its filter.
    fn as_authored(&self, piece: &Geometry<D>) -> Shape<D> {
        Shape {
            offset: self.offset,
            rotation: self.rotation,
            density: self.density,
            friction: self.friction,
            restitution: self.restitution,
            rolling_resistance: self.rolling_resistance,
            surface_velocity: self.surface_velocity,
            sensor: self.sensor,
            one_way: self.one_way,
            stay_events: self.stay_events,
            hit_events: self.hit_events,
            pre_solve: self.pre_solve,
            ..Shape::new(piece.clone())
        }
    }

    /// The shape that a body gets for a piece of this part, when the part's entity has `frame` relative to the body.
    pub(crate) fn to_shape(
        &self,
        piece: &Geometry<D>,
        frame: &Pose,
        body_type: BodyType,
        layers: &Layers,
    ) -> Result<Shape<D>, Fault> {
        require(body_type != BodyType::Dynamic || !matches!(piece, Geometry::Mesh(_)), "shape", || {
            "cannot be a chain or mesh on a dynamic body, nor a tilemap or height field: \
             use convex shapes, or a static or kinematic body"
                .into()
        })?;
        let plain = self.as_authored(piece).scaled(narrow::<D>(frame.scale))?;
        let (position, rotation) = (widen::<D>(plain.offset), D::lift_rotation(plain.rotation));
        let pose = Pose { scale: DVec3::ONE, ..*frame }.then(&Transform { position, rotation, scale: Vec3::ONE });
        let mask = self.collides_with.unwrap_or_else(|| layers.collides_with(self.layer));
        let shape = Shape {
            offset: narrow::<D>(pose.position),
            rotation: D::lower_rotation(pose.rotation.as_quat()),
            filter: Filter::new(self.layer, mask).group(self.group),
            ..plain
        };
        shape.check()?;
        Ok(shape)
    }
}
