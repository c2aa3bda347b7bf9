//! The convex shape that a query brings, placed in the world.

use super::geometry::{Convex, Core, Frame, Pair};
use super::{TOUCH, frame_of};
use crate::broad_phase::{Along, Around};
use crate::error::finite;
use crate::shape::unit_rotation;
use crate::storage::Collider;
use crate::{Dim, Error, Shape};
use glam::{DVec3, Quat};

/// A shape, and the position and rotation of the body that would carry it.
pub(crate) type Posed<'a, D> = (&'a Shape<D>, (<D as Dim>::Point, <D as Dim>::Rotation));

#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub convex: Convex<'a>,
    pub frame: Frame,
    /// Of a box around the core.
    pub half_extents: DVec3,
    /// See [`Pair::touch`].
    pub touch: f64,
}

impl<'a> Probe<'a> {
    /// `unit` is in units per metre.
    pub fn new<D: Dim>((shape, (position, rotation)): Posed<'a, D>, unit: f32) -> Result<Self, Error> {
        let own_rotation = shape.check_form()?;
        let convex = Convex::of(&shape.geometry).ok_or_else(|| Error::invalid("shape", "must be convex"))?;
        finite("position", D::lift_point(position).to_array())?;
        let body = Frame::new(D::lift_point(position), unit_rotation("rotation", D::lift_rotation(rotation))?);
        let (extent, own) =
            (shape.geometry.extent(), Frame::new(D::lift_vector(shape.offset).as_dvec3(), own_rotation));
        let frame =
            Frame { origin: body.point_out(own.point_out(extent.center.as_dvec3())), basis: body.basis * own.basis };
        // A tiny shape would otherwise vanish in its own tolerance.
        let (touch, most) = (TOUCH * f64::from(unit), 0.01 * f64::from(extent.reach + extent.radius));
        let touch = if touch < most { touch } else { most };
        Ok(Self { convex, frame, half_extents: extent.half_extents.as_dvec3(), touch })
    }

    pub fn point<D: Dim>(point: D::Point, unit: f32) -> Result<Self, Error> {
        finite("point", D::lift_point(point).to_array())?;
        let convex = Convex { core: Core::Point, radius: 0.0, flat: D::AXES == 2 };
        let frame = Frame::new(D::lift_point(point), Quat::IDENTITY);
        Ok(Self { convex, frame, half_extents: DVec3::ZERO, touch: TOUCH * f64::from(unit) })
    }

    /// Nothing for a mesh.
    pub fn of<D: Dim>(collider: &'a Collider<D>, unit: f32) -> Option<Self> {
        let (convex, half_extents) = (Convex::of(&collider.shape.geometry)?, collider.solid.form.half_extents.lift());
        Some(Self {
            convex,
            frame: frame_of(collider),
            half_extents: half_extents.as_dvec3(),
            touch: TOUCH * f64::from(unit),
        })
    }

    /// As seen from a target's frame.
    #[inline]
    pub fn within(&self, frame: &Frame) -> Self {
        let frame = match self.convex.core {
            Core::Point => Frame { origin: frame.point_in(self.frame.origin), ..self.frame },
            _ => self.frame.within(frame),
        };
        Self { frame, ..*self }
    }

    /// Measures boxes from where it is, with a touch to spare.
    #[inline]
    pub fn around(&self) -> Around {
        Around::new(self.frame.origin, self.frame.basis.abs() * self.half_extents)
            .rounded(self.convex.radius + self.touch)
    }

    /// Measures boxes along its path, with a touch to spare.
    #[inline]
    pub fn along(&self, direction: DVec3) -> Along {
        Along::new(
            self.frame.origin,
            self.frame.basis.abs() * self.half_extents + (self.convex.radius + self.touch),
            direction,
        )
    }

    /// It must be in the target's frame.
    #[inline]
    pub fn against(&self, target: Convex<'a>) -> Pair<'a> {
        Pair { target, query: self.convex, frame: self.frame, touch: self.touch }
    }
}
