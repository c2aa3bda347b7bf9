//! A shape on a body, as the step sees it.

use super::{Key, NONE};
use crate::body::Pose;
use crate::lanes::{Lanes, record};
use crate::math::{Bounds, Linear, Position, Rotation, Vector};
use crate::narrow_phase::Detail;
use crate::shape::unit_rotation;
use crate::tuning::{DRIFT_SHARE, MAX_DRIFT};
use crate::{Dim, Error, Geometry, Mesh, Shape, ShapeRef};

/// The first shape of a pair is never of a lower kind than the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Ball,
    Capsule,
    Tapered,
    Cylinder,
    Hull,
    Box,
    Mesh,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Ball, Self::Capsule, Self::Tapered, Self::Cylinder, Self::Hull, Self::Box, Self::Mesh];

    pub fn of<D: Dim>(geometry: &Geometry<D>) -> Self {
        match *geometry {
            Geometry::Ball { .. } => Self::Ball,
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } if top_radius != bottom_radius => Self::Tapered,
            Geometry::Capsule { .. } | Geometry::TaperedCapsule { .. } => Self::Capsule,
            Geometry::Cylinder { .. } => Self::Cylinder,
            Geometry::Hull(_) => Self::Hull,
            Geometry::Box { .. } | Geometry::RoundedBox { .. } => Self::Box,
            Geometry::Mesh(_) => Self::Mesh,
        }
    }

    /// Whether the core itself is curved. Only 3D has such shapes.
    #[inline(always)]
    pub fn is_smooth(self) -> bool {
        matches!(self, Self::Tapered | Self::Cylinder)
    }

    /// Whether the narrow phase reads the shape's [`Collider::detail`].
    #[inline(always)]
    pub fn has_detail(self) -> bool {
        matches!(self, Self::Hull | Self::Tapered)
    }
}

record! {
    /// Where a shape is, and where it is going.
    struct Placement {
        center_of_mass: Position<D, L>,
        /// From there to the shape's centre.
        offset: Linear<D, L>,
        rotation: Rotation<D, L>,
        /// How far the centre of mass would move in the next step.
        travel: Linear<D, L>,
        /// How far rotation would move any point of the core in that step.
        swing: L,
    }
}

record! {
    /// A convex shape is a core (a point, segment or polytope) with a radius around it.
    struct Form {
        /// Of a box around the core.
        half_extents: Linear<D, L>,
        radius: L,
        /// From the centre to the furthest point of the core.
        reach: L,
        /// How far the shape may move before its contacts are recomputed.
        drift: L,
        friction: L,
        restitution: L,
    }
}

record! {
    /// All that the narrow phase reads of a shape, but for a hull's or mesh's corners.
    struct Solid {
        form: Form<D, L>,
        placement: Placement<D, L>,
    }
}

impl<D: Dim, L: Lanes> Solid<D, L> {
    /// From the centre of `other` to this shape's.
    #[inline(always)]
    pub fn offset_from(&self, other: &Self) -> Linear<D, L> {
        let (this, other) = (&self.placement, &other.placement);
        this.center_of_mass.minus(&other.center_of_mass) + (this.offset - other.offset)
    }
}

record! {
    /// How a shape sits on its body.
    struct Mount {
        /// From the centre of mass to the shape's centre.
        offset: Linear<D, L>,
        rotation: Rotation<D, L>,
        /// The middle of the box around the core, in the shape's frame. Zero but for a mesh.
        box_center: Linear<D, L>,
        /// From the centre of mass to the furthest point of the core.
        swing_radius: L,
        /// Of the largest ball about the shape's centre that lies inside it.
        inner_radius: L,
    }
}

impl<D: Dim, L: Lanes> Mount<D, L> {
    /// On a body that stands still in this pose.
    #[inline(always)]
    pub fn at(&self, pose: &Pose<D, L>) -> Placement<D, L> {
        let (offset, rotation) = (pose.rotation.apply(self.offset), pose.rotation.after(&self.rotation));
        Placement { center_of_mass: pose.position, offset, rotation, travel: Vector::zero(), swing: L::zero() }
    }
}

record! {
    /// What a shape's pairs spend of their budget in the next step.
    struct Motion {
        travel: Linear<D, L>,
        /// The swing, plus what the last step moved the shape beyond what was spent for it.
        wander: L,
        padding: Vector<L, D::Spare>,
    }
}

record! {
    /// What every pair reads of a shape in every step, kept apart so that it stays in cache.
    struct Track {
        motion: Motion<D, L>,
        /// The shape's box in the broad phase.
        bounds: Bounds<D, L>,
    }
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Collider<D: Dim> {
    pub solid: Solid<D>,
    pub mount: Mount<D>,
    pub body: Key,
    /// The body's next collider.
    pub next: u32,
    pub kind: Kind,
    pub shape: Shape<D>,
    pub name: ShapeRef,
}

impl<D: Dim> Collider<D> {
    /// Not yet placed. `center_of_mass` is in the body's frame.
    pub fn new(shape: Shape<D>, name: ShapeRef, center_of_mass: Linear<D>, unit: f32) -> Result<Self, Error> {
        let extent = shape.geometry.extent();
        let kind = Kind::of(&shape.geometry);
        let rotation = Rotation::<D>::new(unit_rotation("rotation", D::lift_rotation(shape.rotation))?);
        let origin = Vector::lower(D::lift_vector(shape.offset)) - center_of_mass;
        let offset = origin + rotation.apply(Vector::lower(extent.center));
        let form = Form {
            half_extents: Vector::lower(extent.half_extents),
            radius: extent.radius,
            reach: extent.reach,
            // A mesh or segment has no thickness to go by.
            drift: if extent.inner_radius == 0.0 {
                MAX_DRIFT * unit
            } else {
                (DRIFT_SHARE * extent.inner_radius).lesser(MAX_DRIFT * unit)
            },
            friction: shape.friction.unwrap_or(0.6),
            restitution: shape.restitution.unwrap_or(0.0),
        };
        let mount = Mount {
            offset,
            rotation,
            box_center: Vector::lower(extent.bounds_center),
            swing_radius: offset.length() + extent.reach,
            inner_radius: extent.inner_radius,
        };
        let solid = Solid { form, placement: Placement::default() };
        Ok(Self { solid, mount, body: name.body.key, next: NONE, kind, shape, name })
    }

    #[inline(always)]
    pub fn detail(&self) -> Detail<'_> {
        match &self.shape.geometry {
            Geometry::Hull(hull) => Detail::Hull(&hull.data),
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } => Detail::Taper(top_radius - bottom_radius),
            _ => Detail::None,
        }
    }

    /// The kind is [`Kind::Mesh`].
    #[inline(always)]
    pub fn mesh(&self) -> &Mesh<D> {
        let Geometry::Mesh(mesh) = &self.shape.geometry else { unreachable!("the kind follows the geometry") };
        mesh
    }

    /// Whether this is the first shape of a pair with `other`. The work is done around the second's centre,
    /// so among shapes of one kind that is the smaller.
    pub fn leads(&self, other: &Self) -> bool {
        (self.kind, self.solid.form.reach) >= (other.kind, other.solid.form.reach)
    }
}
