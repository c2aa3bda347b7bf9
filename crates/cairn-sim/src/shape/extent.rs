//! How far a geometry reaches, whatever its kind.

use super::Geometry;
use crate::dim::Dim;
use crate::lanes::Lanes;
use glam::Vec3;

/// What the engine needs to know of a geometry, in the shape's own frame (before `offset` and `rotation`).
///
/// A shape is a core (point, segment, box, hull, cylinder, cone or mesh) and everything within `radius` of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// The centroid of a hull; otherwise zero.
    pub center: Vec3,
    /// Of a box about `center` that holds the core. For a mesh, of its bounds.
    pub half_extents: Vec3,
    /// The middle of a mesh's bounds; otherwise zero.
    pub bounds_center: Vec3,
    /// The rounding around the core.
    pub radius: f32,
    /// The distance from `center` to the furthest point of the core.
    pub reach: f32,
    /// Of the largest ball about `center` inside the whole shape; 0 for a mesh or segment.
    pub inner_radius: f32,
}

impl Extent {
    #[inline(always)]
    fn of_box<D: Dim>(half_extents: D::Vector, radius: f32) -> Self {
        let half_extents = D::lift_vector(half_extents);
        let sides = if D::AXES == 2 { half_extents.with_z(f32::INFINITY) } else { half_extents };
        let (reach, inner_radius) = (half_extents.length(), sides.min_element() + radius);
        Self { half_extents, radius, reach, inner_radius, ..Self::default() }
    }
}

impl<D: Dim> Geometry<D> {
    #[inline(always)]
    pub(crate) fn extent(&self) -> Extent {
        match *self {
            Self::Box { half_extents } => Extent::of_box::<D>(half_extents, 0.0),
            Self::RoundedBox { half_extents, radius } => Extent::of_box::<D>(half_extents, radius),
            Self::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                // The core is what the smaller radius leaves: a point, a ball, and the cone between them.
                let excess = (top_radius - bottom_radius).abs();
                Extent {
                    half_extents: Vec3::new(excess, half_height + excess, excess),
                    radius: top_radius.lesser(bottom_radius),
                    reach: half_height + excess,
                    inner_radius: 0.5 * (top_radius + bottom_radius),
                    ..Extent::default()
                }
            }
            Self::Cylinder { radius, half_height } => Extent {
                half_extents: Vec3::new(radius, half_height, radius),
                reach: (radius * radius + half_height * half_height).sqrt(),
                inner_radius: radius.lesser(half_height),
                ..Extent::default()
            },
            Self::Ball { radius } => Extent { radius, inner_radius: radius, ..Extent::default() },
            Self::Capsule { radius, half_height } => Extent {
                half_extents: Vec3::new(0.0, half_height, 0.0),
                radius,
                reach: half_height,
                inner_radius: radius,
                ..Extent::default()
            },
            Self::Hull(ref hull) => hull.data.extent,
            Self::Mesh(ref mesh) => mesh.extent,
        }
    }
}
