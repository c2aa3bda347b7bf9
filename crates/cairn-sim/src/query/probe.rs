//! The convex shape that a query brings, placed in the world.

use super::geometry::{Convex, Core, Frame, Pair};
use super::search::{center_of, convex_of, outer_radius};
use super::{TOUCH, frame_of};
use crate::broad_phase::{Along, Around};
use crate::error::finite;
use crate::shape::unit_turn;
use crate::storage::Collider;
use crate::{Dim, Error, IntoPoint, Shape};
use glam::{DVec3, Quat, Vec3};

/// A shape, and the position and rotation of the body that would carry it.
pub(crate) type Posed<'a, D> = (&'a Shape<D>, (<D as Dim>::Point, <D as Dim>::Rotation));

#[inline(always)]
pub(crate) fn posed<D: Dim>(shape: &Shape<D>, (position, rotation): (impl IntoPoint<D>, D::Rotation)) -> Posed<'_, D> {
    (shape, (position.into_point(), rotation))
}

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
    pub fn new<D: Dim>(posed: Posed<'a, D>, unit: f32) -> Result<Self, Error> {
        Self::with(posed, unit, |probe| *probe)
    }

    /// Lends it where it is made. Moving it out of a result would stall on the stores that made it.
    #[inline(always)]
    pub fn with<D: Dim, R>(
        (shape, (position, rotation)): Posed<'a, D>,
        unit: f32,
        read: impl FnOnce(&Self) -> R,
    ) -> Result<R, Error> {
        let own_rotation = shape.check_form()?;
        let Some(convex) = Convex::of(&shape.geometry) else { return Err(Error::invalid("shape", "must be convex")) };
        finite("position", D::lift_point(position).to_array())?;
        let mut frame = Frame::new(D::lift_point(position), unit_turn::<D>(rotation)?);
        let (extent, offset) = (shape.geometry.extent(), D::lift_vector(shape.offset));
        if own_rotation != Quat::IDENTITY || offset != Vec3::ZERO || extent.center != Vec3::ZERO {
            let own = Frame::new(offset.as_dvec3(), own_rotation);
            let origin = frame.point_out(own.point_out(extent.center.as_dvec3()));
            frame = Frame { origin, basis: frame.basis * own.basis };
        }
        // A tiny shape would otherwise vanish in its own tolerance.
        let (touch, most) = (TOUCH * f64::from(unit), 0.01 * f64::from(extent.reach + extent.radius));
        let touch = if touch < most { touch } else { most };
        Ok(read(&Self { convex, frame, half_extents: extent.half_extents.as_dvec3(), touch }))
    }

    pub fn point<D: Dim>(point: D::Point, unit: f32) -> Result<Self, Error> {
        finite("point", D::lift_point(point).to_array())?;
        let convex = Convex { core: Core::Point, radius: 0.0, flat: D::AXES == 2 };
        let frame = Frame::new(D::lift_point(point), Quat::IDENTITY);
        Ok(Self { convex, frame, half_extents: DVec3::ZERO, touch: TOUCH * f64::from(unit) })
    }

    /// Nothing for a mesh.
    pub fn of<D: Dim>(collider: &'a Collider<D>, unit: f32) -> Option<Self> {
        let (convex, half_extents) = (convex_of(collider)?, collider.solid.form.half_extents.lift());
        Some(Self {
            convex,
            frame: frame_of(collider),
            half_extents: half_extents.as_dvec3(),
            touch: TOUCH * f64::from(unit),
        })
    }

    /// As seen from a target's frame.
    #[inline(always)]
    pub fn within(&self, frame: &Frame) -> Self {
        let frame = match self.convex.core {
            Core::Point => Frame { origin: frame.point_in(self.frame.origin), ..self.frame },
            _ => self.frame.within(frame),
        };
        Self { frame, ..*self }
    }

    /// Measures boxes from where it is, with a touch to spare.
    #[inline(always)]
    pub fn around(&self) -> Around {
        Around::new(self.frame.origin, self.frame.basis.abs() * self.half_extents)
            .rounded(self.convex.radius + self.touch)
    }

    /// Measures boxes along its path, with a touch to spare.
    #[inline(always)]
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

    /// The way from the box around its core to a point, along its own axes.
    #[inline(always)]
    fn way_to(&self, point: DVec3) -> DVec3 {
        let local = self.frame.point_in(point);
        local - local.max(-self.half_extents).min(self.half_extents)
    }

    /// Whether its core is that whole box.
    #[inline(always)]
    fn fills_box(&self) -> bool {
        matches!(self.convex.core, Core::Point | Core::Segment { .. } | Core::Box { .. })
    }

    /// Whether it overlaps a convex collider, if the balls inside and around that one can tell.
    #[inline(always)]
    pub(super) fn overlaps_by_balls<D: Dim>(&self, collider: &Collider<D>) -> Option<bool> {
        let squared = self.way_to(center_of(collider)).length_squared();
        let inner = self.convex.radius + f64::from(0.999 * collider.mount.inner_radius);
        let outer = self.convex.radius + outer_radius(collider) + self.touch;
        let overlaps = (squared <= inner * inner) & self.fills_box();
        (overlaps | (squared > outer * outer)).then_some(overlaps)
    }

    /// Whether it overlaps or touches a target, whose frame it is in and whose core holds the point `within`.
    ///
    /// The target's tip toward it is mostly inside it or else clear of it, which spares the search.
    #[inline(always)]
    pub(super) fn overlaps(&self, target: Convex<'a>, within: DVec3) -> bool {
        let (way, radii) = (self.frame.basis * self.way_to(within), self.convex.radius + target.radius);
        let tip = target.support(-way);
        // Against the plane that touches the box where `way` starts, and times the length of `way`.
        let (height, clear) = (way.dot(tip - within + way), radii + self.touch);
        if height > clear * way.length() {
            return false;
        }
        (self.fills_box() && self.way_to(tip).length_squared() <= radii * radii) || self.against(target).overlaps()
    }
}
