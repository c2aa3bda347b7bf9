//! Two shapes that touch, as a game sees them.

use crate::contacts::Patch;
use crate::lanes::Lanes;
use crate::math::Position;
use crate::{BodyId, Dim};
use glam::{DVec3, Vec3};

/// Names a shape in an event. It stays meaningful after the body is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ShapeRef {
    /// The shape's body.
    pub body: BodyId,
    /// The shape's place among those of its body.
    pub index: u32,
    /// The body's user data.
    pub body_user_data: u64,
    /// The shape's user data.
    pub user_data: u64,
}

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<D: Dim> {
    /// Midway between the two surfaces.
    pub position: D::Point,
    /// How deep they overlap there. Negative where they are apart.
    pub penetration: f32,
}

/// Two shapes that touch or overlap.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct Contact<D: Dim> {
    /// The sensor, or else the shape of the older body.
    pub a: ShapeRef,
    /// The other shape.
    pub b: ShapeRef,
    /// Whether one of them is a sensor. Then there are no points, and the normal is zero.
    pub sensor: bool,
    /// The unit normal from `a` to `b`.
    pub normal: D::Vector,
    /// What pushed them apart along the normal during the step, in all: a mass times a speed.
    pub impulse: f32,
    center: DVec3,
    count: u8,
    /// From the centre, each with its penetration.
    points: [(D::Vector, f32); 4],
}

impl<D: Dim> Contact<D> {
    /// Without points.
    pub(crate) fn between([a, b]: [ShapeRef; 2], sensor: bool) -> Self {
        Self {
            a,
            b,
            sensor,
            normal: Default::default(),
            impulse: 0.0,
            center: DVec3::ZERO,
            count: 0,
            points: Default::default(),
        }
    }

    /// `origin` is the centre of mass of the patch's second body.
    pub(crate) fn with_patch(mut self, patch: &Patch<D>, origin: &Position<D>) -> Self {
        (self.normal, self.center) = (D::lower_vector(patch.normal.lift()), origin.moved(patch.arms[1]).point());
        self.impulse = patch.state.pressure.greater(0.0);
        for (slot, (offset, gap)) in self.points.iter_mut().zip(patch.points()) {
            *slot = (D::lower_vector((offset - patch.normal * (0.5 * gap)).lift()), -gap);
            self.count += 1;
        }
        self
    }

    /// With one point, at which they just touch.
    pub(crate) fn with_point(self, point: DVec3, normal: Vec3) -> Self {
        Self { normal: D::lower_vector(normal), center: point, count: 1, ..self }
    }

    pub(crate) fn rank(&self) -> (BodyId, BodyId, u32, u32) {
        (self.a.body, self.b.body, self.a.index, self.b.index)
    }

    /// Up to two points in 2D and four in 3D. Against a mesh, those of the face that pushes hardest.
    pub fn points(&self) -> impl Iterator<Item = ContactPoint<D>> {
        self.points.iter().take(self.count.into()).map(|&(offset, penetration)| ContactPoint {
            position: D::lower_point(self.center + D::lift_vector(offset).as_dvec3()),
            penetration,
        })
    }

    /// The middle of where they press on each other, if there are points.
    pub fn point(&self) -> Option<D::Point> {
        (self.count > 0).then(|| D::lower_point(self.center))
    }

    /// The deepest overlap, or 0.
    pub fn penetration(&self) -> f32 {
        self.points.iter().take(self.count.into()).fold(0.0, |deepest, point| point.1.greater(deepest))
    }

    /// The shape that is not on `body`, if the other one is.
    pub fn other(&self, body: BodyId) -> Option<ShapeRef> {
        self.seen_from(body).map(|contact| contact.b)
    }

    /// With `body` as `a`, and the normal to match, if it is one of the two.
    pub fn seen_from(&self, body: BodyId) -> Option<Self> {
        if self.a.body == body { Some(*self) } else { (self.b.body == body).then(|| self.reversed()) }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { a: self.b, b: self.a, normal: D::lower_vector(Vec3::ZERO - D::lift_vector(self.normal)), ..*self }
    }
}
