//! Spaces that water stays out of, such as a boat's hold.

use crate::body::setters;
use crate::error::{finite, positive};
use crate::query::geometry::Frame;
use crate::shape::unit_rotation;
use crate::storage::Stores;
use crate::{BodyId, Dim, Error, Hull, IntoPoint};
use glam::{DVec3, Quat, Vec3};
use std::sync::Arc;

/// Names an exclusion of one world and of its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct ExclusionId(pub(crate) u64);

/// The form of an exclusion, about its own origin.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub enum ExclusionShape<D: Dim> {
    /// A rectangle or cuboid.
    Box {
        /// Half of the size along each axis.
        half_extents: D::Vector,
    },
    /// An ellipse or ellipsoid.
    Ellipsoid {
        /// Half of the size along each axis.
        radii: D::Vector,
    },
    /// A convex polygon or polyhedron.
    Hull(#[serde(with = "crate::snapshot::sharing")] Arc<Hull<D>>),
}

/// Describes a dry space to [`World::add_exclusion`](crate::World::add_exclusion).
///
/// No water acts on a body whose centre of mass is inside it, unless that body is its owner.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct ExclusionDef<D: Dim> {
    /// Its form.
    pub shape: ExclusionShape<D>,
    /// The body that it moves with and is removed with. While that is disabled, it excludes nothing.
    pub owner: Option<BodyId>,
    /// In the owner's frame, or in the world if there is none.
    pub position: D::Point,
    /// Likewise.
    pub rotation: D::Rotation,
}

impl<D: Dim> ExclusionDef<D> {
    /// The shape at the world's origin.
    pub fn new(shape: ExclusionShape<D>) -> Self {
        Self { shape, owner: None, position: Default::default(), rotation: Default::default() }
    }

    /// A rectangle or cuboid of this full size.
    pub fn cuboid(size: impl Into<D::Vector>) -> Self {
        Self::new(ExclusionShape::Box { half_extents: D::lower_vector(0.5 * D::lift_vector(size.into())) })
    }

    /// An ellipse or ellipsoid.
    pub fn ellipsoid(radii: impl Into<D::Vector>) -> Self {
        Self::new(ExclusionShape::Ellipsoid { radii: radii.into() })
    }

    /// The smallest convex space that holds the points. See [`Hull::new`] for what is refused.
    pub fn convex_hull(points: &[D::Vector]) -> Result<Self, Error> {
        Ok(Self::new(ExclusionShape::Hull(Arc::new(Hull::new(points)?))))
    }

    /// Sets the position.
    pub fn at(self, position: impl IntoPoint<D>) -> Self {
        Self { position: position.into_point(), ..self }
    }

    setters!(owner: BodyId, rotation: D::Rotation);

    /// Finds the first field, but for the owner, that a world would refuse.
    pub fn check(&self) -> Result<(), Error> {
        finite("position", D::lift_point(self.position).to_array())?;
        unit_rotation("rotation", D::lift_rotation(self.rotation))?;
        let (field, sizes) = match self.shape {
            ExclusionShape::Box { half_extents } => ("half_extents", half_extents),
            ExclusionShape::Ellipsoid { radii } => ("radii", radii),
            ExclusionShape::Hull(ref hull) if hull.is_segment() => {
                return Err(Error::invalid("points", "must enclose an area, but are a segment"));
            }
            ExclusionShape::Hull(_) => return Ok(()),
        };
        D::lift_vector(sizes).to_array()[..D::AXES].iter().try_for_each(|&size| positive(field, size))
    }
}

impl<D: Dim> ExclusionShape<D> {
    /// From the origin to at least its furthest point.
    pub(crate) fn reach(&self) -> f64 {
        f64::from(match self {
            Self::Box { half_extents: size } | Self::Ellipsoid { radii: size } => D::lift_vector(*size).length(),
            Self::Hull(hull) => hull.data.center.length() + hull.data.extent.reach,
        })
    }

    fn contains(&self, point: Vec3) -> bool {
        match self {
            Self::Box { half_extents } => (0..D::AXES).all(|i| point[i].abs() <= D::lift_vector(*half_extents)[i]),
            Self::Ellipsoid { radii } => {
                let shares = (0..D::AXES).map(|axis| point[axis] / D::lift_vector(*radii)[axis]);
                shares.map(|share| share * share).sum::<f32>() <= 1.0
            }
            Self::Hull(hull) => {
                let arm = point - hull.data.center;
                let behind_edge = |&[x, y, nx, ny]: &[f32; 4]| (arm.x - x) * nx + (arm.y - y) * ny <= 0.0;
                let behind_face = |plane: &[f32; 4]| Vec3::from_slice(plane).dot(arm) <= plane[3];
                if D::AXES == 2 {
                    hull.data.corners.iter().all(behind_edge)
                } else {
                    hull.data.planes.iter().all(behind_face)
                }
            }
        }
    }
}

/// An origin and an orientation in the world. `None` for an exclusion whose owner is disabled.
type Place = Option<(DVec3, Quat)>;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(crate) struct Exclusion<D: Dim> {
    pub id: ExclusionId,
    pub def: ExclusionDef<D>,
    /// Where it was when the sleepers around it were last looked at.
    pub seen: Place,
}

impl<D: Dim> Exclusion<D> {
    /// Where it is now.
    pub fn frame(&self, stores: &Stores<D>) -> Place {
        let (offset, turn) = (D::lift_point(self.def.position), D::lift_rotation(self.def.rotation).as_dquat());
        let Some(owner) = self.def.owner else { return Some((offset, turn.normalize().as_quat())) };
        let owner = stores.find(owner).filter(|owner| owner.is_enabled())?;
        let rotation = owner.quaternion().as_dquat();
        Some((D::lift_point(owner.position()) + rotation * offset, (rotation * turn).normalize().as_quat()))
    }

    pub fn holds(&self, place: &Place, point: DVec3) -> bool {
        place.is_some_and(|(origin, turn)| self.def.shape.contains(Frame::new(origin, turn).point_in(point).as_vec3()))
    }

    pub fn keeps_dry(&self, place: &Place, body: BodyId, center: DVec3) -> bool {
        self.def.owner != Some(body) && self.holds(place, center)
    }
}
