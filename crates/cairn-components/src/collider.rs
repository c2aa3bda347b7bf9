//! What an entity collides with.

use crate::fault::{not_negative, require};
use crate::pose::{narrow, widen};
use crate::{ColliderShape, Dimension, Fault, Pose, Rigidbody, Transform, check_rotation};
use cairn_sim::{BodyType, Geometry, Shape};
use glam::{DVec3, Vec3};

/// An entity's shapes. They belong to its rigidbody, or else to its nearest ancestor's, or else are static.
#[derive(Clone, Debug)]
pub struct Collider<D: Dimension> {
    /// At least one.
    pub parts: Vec<ColliderPart<D>>,
}

/// One shape of a collider, with its place and material.
#[derive(Clone, Debug)]
pub struct ColliderPart<D: Dimension> {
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
}

impl<D: Dimension> From<ColliderShape<D>> for ColliderPart<D> {
    fn from(shape: ColliderShape<D>) -> Self {
        let (offset, rotation) = Default::default();
        Self { shape, offset, rotation, density: 1.0, friction: None, restitution: None }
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
        self.try_each_part(ColliderPart::check)
    }

    /// Stops at the first fault, and names its part.
    pub(crate) fn try_each_part(
        &self,
        mut action: impl FnMut(&ColliderPart<D>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.parts.iter().enumerate().try_for_each(|(index, part)| {
            let index = (self.parts.len() > 1).then_some(index);
            action(part).map_err(|fault| Fault { part: index, ..fault.within(D::COLLIDER) })
        })
    }
}

impl<D: Dimension> ColliderPart<D> {
    fn check(&self) -> Result<(), Fault> {
        check_material(self.friction, self.restitution)?;
        check_rotation(D::lift_rotation(self.rotation), D::DIMENSIONS)?;
        let shape = |piece: &Geometry<D>| Shape::new(piece.clone()).offset(self.offset).density(self.density);
        Ok(self.shape.pieces().iter().try_for_each(|piece| shape(piece).check())?)
    }

    /// The shape that `body` gets for a piece of this part, when the part's entity has `frame` relative to the body.
    pub(crate) fn to_shape(&self, piece: &Geometry<D>, frame: &Pose, body: &Rigidbody<D>) -> Result<Shape<D>, Fault> {
        require(body.body_type != BodyType::Dynamic || !matches!(piece, Geometry::Mesh(_)), "shape", || {
            "cannot be a chain or mesh on a dynamic body, nor a tilemap or height field: \
             use convex shapes, or a static or kinematic body"
                .into()
        })?;
        let authored = Shape::new(piece.clone()).offset(self.offset).rotation(self.rotation);
        let plain = authored.scaled(narrow::<D>(frame.scale))?;
        let (position, rotation) = (widen::<D>(plain.offset), D::lift_rotation(plain.rotation));
        let pose = Pose { scale: DVec3::ONE, ..*frame }.then(&Transform { position, rotation, scale: Vec3::ONE });
        let shape = Shape {
            offset: narrow::<D>(pose.position),
            rotation: D::lower_rotation(pose.rotation.as_quat()),
            density: self.density,
            friction: mix(self.friction, body.friction, |a, b| (a * b).sqrt()),
            restitution: mix(self.restitution, body.restitution, |a, b| if a > b { a } else { b }),
            ..plain
        };
        shape.check()?;
        Ok(shape)
    }
}

fn mix(own: Option<f32>, of_body: Option<f32>, rule: fn(f32, f32) -> f32) -> Option<f32> {
    own.into_iter().chain(of_body).reduce(rule)
}

pub(crate) fn check_material(friction: Option<f32>, restitution: Option<f32>) -> Result<(), Fault> {
    not_negative("friction", friction.unwrap_or_default())?;
    let restitution = restitution.unwrap_or_default();
    require((0.0..=1.0).contains(&restitution), "restitution", || format!("must be from 0 to 1, but is {restitution}"))
}
