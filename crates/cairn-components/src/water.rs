//! Water, and the spaces that it stays out of.

use crate::fault::{finite, require};
use crate::pose::{narrow, widen};
use crate::{Dimension, DimensionVisitor, Fault, Pose, for_each_dimension};
use cairn_sim::{ExclusionDef, ExclusionShape, WaterDef};
use glam::{DVec3, Vec2};

/// A level rectangle of water at its entity's height, for the bodies of both dimensions.
///
/// The entity's transform moves and scales the rectangle and turns it about Y. It leaves the depth and the waves alone.
/// [`WaterDef`] describes the fields.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct Water {
    /// Along X and Z. 50 by 50 by default.
    pub size: Vec2,
    /// 0, the default, is bottomless.
    pub depth: f32,
    /// Whether it acts on bodies. True by default.
    pub buoyancy: bool,
    /// 0.2 by default.
    pub wave_height: f32,
    /// 6 by default.
    pub wave_length: f32,
    /// 1 by default.
    pub wave_speed: f32,
    /// From 0 to 1. 0.6 by default.
    pub wave_steepness: f32,
    /// In radians from +X toward +Z. 0 by default.
    pub wave_direction: f32,
}

impl Default for Water {
    fn default() -> Self {
        Self {
            size: Vec2::splat(50.0),
            depth: 0.0,
            buoyancy: true,
            wave_height: 0.2,
            wave_length: 6.0,
            wave_speed: 1.0,
            wave_steepness: 0.6,
            wave_direction: 0.0,
        }
    }
}

impl Water {
    /// Its name in scene files.
    pub const NAME: &'static str = "Water";

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        struct Check<'a>(&'a Water, Result<(), cairn_sim::Error>);
        impl DimensionVisitor for Check<'_> {
            fn visit<D: Dimension>(&mut self) {
                self.1 = self.1.clone().and(self.0.definition::<D>(&Pose::IDENTITY).check());
            }
        }
        for_each_dimension(Check(self, Ok(()))).1.map_err(|error| Fault::from(error).within(Self::NAME))
    }

    pub(crate) fn definition<D: Dimension>(&self, pose: &Pose) -> WaterDef<D> {
        let Self { size, depth, buoyancy, wave_height, wave_length, wave_speed, wave_steepness, wave_direction } =
            *self;
        let (along, scale) = (pose.rotation * DVec3::X, pose.scale.abs().as_vec3());
        WaterDef {
            position: D::lower_point(pose.position),
            heading: libm::atan2(-along.z, along.x) as f32,
            size: size * Vec2::new(scale.x, scale.z),
            depth,
            buoyancy,
            wave_height,
            wave_length,
            wave_speed,
            wave_steepness,
            wave_direction,
        }
    }
}

/// A space in which bodies do not float, such as a boat's hold.
///
/// It follows its entity. Its owner, the body on that entity or on the nearest ancestor with one, still floats.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct WaterExclusion<D: Dimension> {
    /// Its form, in the entity's frame and scaled with it.
    pub shape: ExclusionShape<D>,
    /// From the entity's origin to the shape's.
    pub offset: D::Vector,
}

impl<D: Dimension> WaterExclusion<D> {
    /// Its name in scene files.
    pub const NAME: &'static str = if D::DIMENSIONS == 2 { "WaterExclusion2D" } else { "WaterExclusion3D" };

    /// The shape at the entity's origin.
    pub fn new(shape: ExclusionShape<D>) -> Self {
        Self { shape, offset: Default::default() }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        finite("offset", &D::lift_vector(self.offset).to_array())
            .and_then(|()| Ok(ExclusionDef::new(self.shape.clone()).check()?))
            .map_err(|fault| fault.within(Self::NAME))
    }

    /// Without an owner. `pose` is the entity's, in the frame that the result is to be in.
    pub(crate) fn definition(&self, pose: &Pose) -> Result<ExclusionDef<D>, Fault> {
        let is_flat = D::DIMENSIONS == 3 || (pose.rotation * DVec3::Z).z > 0.9999;
        require(is_flat, "", || "is turned out of the X-Y plane".into())?;
        let sized = |size| narrow::<D>(widen::<D>(size) * pose.scale.abs());
        let definition = match self.shape {
            ExclusionShape::Box { half_extents } => {
                ExclusionDef::new(ExclusionShape::Box { half_extents: sized(half_extents) })
            }
            ExclusionShape::Ellipsoid { radii } => ExclusionDef::new(ExclusionShape::Ellipsoid { radii: sized(radii) }),
            ExclusionShape::Hull(ref hull) => {
                let points = hull.points().iter().map(|&point| narrow::<D>(widen::<D>(point) * pose.scale));
                ExclusionDef::convex_hull(&points.collect::<Vec<_>>())?
            }
        };
        let position = D::lower_point(pose.point_to_world(widen::<D>(self.offset)));
        Ok(definition.at(position).rotation(D::lower_rotation(pose.rotation.as_quat())))
    }
}
