//! A geometry with its place on a body, its material and its part in collisions.

use super::{Geometry, Hull, MeshPart};
use crate::body::setters;
use crate::{Dim, Error, Filter};
use std::sync::Arc;

/// Which side of a one-way platform is solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub enum OneWay<D: Dim> {
    /// It is no such platform: every side is solid.
    #[default]
    Off,
    /// It blocks only what comes from above, as [`Settings::up`](crate::Settings::up) has it.
    Up,
    /// It blocks only what comes from this side, in the shape's own frame.
    Toward(D::Vector),
}

/// One part of a body.
///
/// A shape is plain data. Its numbers are checked when it is added to a world, or by [`check`](Self::check).
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct Shape<D: Dim> {
    /// Its form.
    pub geometry: Geometry<D>,
    /// Where the geometry's origin lies in the body's frame.
    pub offset: D::Vector,
    /// How the geometry is turned about its own origin.
    pub rotation: D::Rotation,
    /// Kilograms per square metre in 2D and per cubic metre in 3D. 0 or more; the default is 1.
    pub density: f32,
    /// 0 or more. Unset, it is the body's, or else 0.6. A contact uses the geometric mean of its two shapes' values.
    pub friction: Option<f32>,
    /// From 0 (no bounce) to 1. Unset, it is the body's, or else 0. A contact uses the larger of its two shapes' values.
    pub restitution: Option<f32>,
    /// 0 (the default) or more: the share of its weight that it takes to keep a round shape rolling.
    /// A contact uses the larger of its two shapes' values.
    pub rolling_resistance: f32,
    /// How its surface moves while the shape stands still, as on a conveyor belt. In the shape's own frame.
    pub surface_velocity: D::Vector,
    /// Its layers.
    pub filter: Filter,
    /// A sensor reports overlaps, never pushes, and adds no mass.
    pub sensor: bool,
    /// Makes it a platform that blocks from one side only.
    pub one_way: OneWay<D>,
    /// Asks for an event in every step in which it goes on touching something.
    pub stay_events: bool,
    /// Asks for an event when something strikes it.
    pub hit_events: bool,
    /// Shows its contacts to the pre-solve hook.
    pub pre_solve: bool,
    /// Any number of yours. Events return it.
    pub user_data: u64,
}

impl<D: Dim> Shape<D> {
    /// The geometry at the body's origin, in the default material.
    pub fn new(geometry: Geometry<D>) -> Self {
        Self {
            geometry,
            offset: D::Vector::default(),
            rotation: D::Rotation::default(),
            density: 1.0,
            friction: None,
            restitution: None,
            rolling_resistance: 0.0,
            surface_velocity: D::Vector::default(),
            filter: Filter::default(),
            sensor: false,
            one_way: OneWay::Off,
            stay_events: false,
            hit_events: false,
            pre_solve: false,
            user_data: 0,
        }
    }

    /// A circle or sphere.
    pub fn ball(radius: f32) -> Self {
        Self::new(Geometry::Ball { radius })
    }

    /// An upright capsule, `2 * (half_height + radius)` tall.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::new(Geometry::Capsule { radius, half_height })
    }

    /// The smallest convex shape that holds the points. See [`Hull::new`] for what is refused.
    pub fn convex_hull(points: &[D::Vector]) -> Result<Self, Error> {
        Ok(Self::new(Geometry::Hull(Arc::new(Hull::new(points)?))))
    }

    /// The triangle, edge, cell or tile that a facet belongs to, if the geometry is a mesh with that facet.
    #[doc(hidden)] // For the tests, as `Mesh::part` is.
    pub fn part(&self, facet: u32) -> Option<MeshPart> {
        if let Geometry::Mesh(mesh) = &self.geometry { mesh.part(facet) } else { None }
    }

    /// Sets the coefficient of friction.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets the share of the approach speed that a bounce gives back.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    setters!(
        offset: impl Into<D::Vector>, rotation: D::Rotation, density: f32, rolling_resistance: f32,
        surface_velocity: impl Into<D::Vector>, filter: Filter, sensor: bool, one_way: OneWay<D>, stay_events: bool,
        hit_events: bool, pre_solve: bool, user_data: u64
    );
}
