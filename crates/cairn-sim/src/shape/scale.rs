//! Stretches and mirrors shapes.

use super::{Geometry, HeightField, Hull, Mesh, MeshSource, OneWay, Shape};
use crate::error::{finite, require};
use crate::{Dim, Error};
use glam::{DMat3, DQuat, DVec3, Vec2, Vec3};

/// What a scale along the body's axes does in a shape's own frame.
struct Stretch {
    /// The factor along each axis, for geometry that cannot shear.
    factors: DVec3,
    /// The whole map, for geometry that is made of points.
    matrix: DMat3,
}

impl<D: Dim> Shape<D> {
    /// The shape stretched along its body's axes, about the body's origin. A negative factor mirrors.
    ///
    /// Hulls, segments, chains and triangle meshes follow exactly, and keep the same face solid. Other geometry
    /// keeps its kind: each of its axes is stretched as much as that direction is, and a radius takes the largest
    /// factor across it. A hull or mesh is prepared again, so clone the result to share it.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let right_arm = Shape::<D2>::capsule(0.1, 0.4).offset([0.5, 0.0]).rotation(0.3);
    /// let left_arm = right_arm.scaled([-1.0, 1.0])?;
    /// assert_eq!(left_arm.offset.x, -0.5);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a factor is zero or not finite, or the shape is not valid before or after.
    pub fn scaled(&self, factors: impl Into<D::Vector>) -> Result<Self, Error> {
        let factors = D::lift_vector(factors.into());
        let factors = if D::AXES == 2 { factors.with_z(1.0) } else { factors };
        finite("scale", factors.to_array())?;
        require(factors.cmpne(Vec3::ZERO).all(), "scale", "must not be zero on any axis", 0.0)?;
        self.check()?;
        if factors == Vec3::ONE {
            return Ok(self.clone());
        }

        let (factors, turn) = (factors.as_dvec3(), D::lift_rotation(self.rotation).as_dquat().normalize());
        let (signs, stretch) = (factors.signum(), Stretch::new(D::AXES, factors, turn));
        // An axis of rotation is a pseudovector: each mirror reverses its two other components.
        let axis = turn.xyz() * signs * signs.element_product();
        let mirrored_turn = DQuat::from_vec4(axis.extend(turn.w)).as_quat();
        let (widen, narrow) = (|v| D::lift_vector(v).as_dvec3(), |v: DVec3| D::lower_vector(v.as_vec3()));
        let aim = |map: DMat3, vector| narrow((map * widen(vector)).normalize_or_zero() * widen(vector).length());
        let map = if self.geometry.can_shear() { stretch.matrix } else { DMat3::from_diagonal(stretch.factors) };
        let scaled = Self {
            geometry: self.geometry.stretched(&stretch)?,
            offset: narrow(widen(self.offset) * factors),
            rotation: if axis == turn.xyz() { self.rotation } else { D::lower_rotation(mirrored_turn) },
            surface_velocity: aim(map, self.surface_velocity),
            one_way: match self.one_way {
                OneWay::Toward(side) => OneWay::Toward(aim(map.inverse().transpose(), side)),
                other => other,
            },
            ..self.clone()
        };
        scaled.check()?;
        Ok(scaled)
    }
}

impl Stretch {
    /// With S = P |S| for the mirrors P, the shape's rotation R becomes P R P, which leaves P Rᵀ |S| R.
    fn new(axes: usize, scale: DVec3, turn: DQuat) -> Self {
        let even = scale.to_array()[..axes].iter().all(|factor| factor.abs() == scale.x.abs());
        if even || turn.xyz() == DVec3::ZERO {
            return Self { factors: scale, matrix: DMat3::from_diagonal(scale) };
        }
        let turn = DMat3::from_quat(turn);
        let stretched = DMat3::from_diagonal(scale.abs()) * turn;
        let factors = DVec3::from([0, 1, 2].map(|axis| stretched.col(axis).length())).copysign(scale);
        Self { factors, matrix: DMat3::from_diagonal(scale.signum()) * turn.transpose() * stretched }
    }

    fn point(&self, point: Vec3) -> Vec3 {
        (self.matrix * point.as_dvec3()).as_vec3()
    }

    fn source(&self, source: &MeshSource) -> Result<MeshSource, Error> {
        let mirrors = self.factors.element_product() < 0.0;
        Ok(match source {
            MeshSource::Chain { points, looped, reversed } => {
                let points: Vec<Vec2> = points.iter().map(|point| self.point(point.extend(0.0)).truncate()).collect();
                MeshSource::Chain { points, looped: *looped, reversed: *reversed != mirrors }
            }
            MeshSource::Triangles { vertices, triangles } => MeshSource::Triangles {
                vertices: vertices.iter().map(|&vertex| self.point(vertex)).collect(),
                triangles: triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] }).collect(),
            },
            MeshSource::HeightField(field) => {
                MeshSource::HeightField(HeightField { scale: field.scale * self.factors.as_vec3(), ..field.clone() })
            }
            MeshSource::Tilemap(tiles) => MeshSource::Tilemap(tiles.clone().scaled(self.factors.truncate().as_vec2())?),
        })
    }
}

impl<D: Dim> Geometry<D> {
    fn can_shear(&self) -> bool {
        matches!(self, Self::Hull(_))
            || matches!(self.source(), Some(MeshSource::Chain { .. } | MeshSource::Triangles { .. }))
    }

    fn stretched(&self, stretch: &Stretch) -> Result<Self, Error> {
        let size = stretch.factors.abs().as_vec3();
        let size = if D::AXES == 2 { size.with_z(0.0) } else { size };
        let (largest, across) = (size.max_element(), size.with_y(0.0).max_element());
        let sides = |half_extents| D::lower_vector(D::lift_vector(half_extents) * size);
        let point = |point| D::lower_vector(stretch.point(D::lift_vector(point)));
        Ok(match *self {
            Self::Box { half_extents } => Self::Box { half_extents: sides(half_extents) },
            Self::RoundedBox { half_extents, radius } => {
                Self::RoundedBox { half_extents: sides(half_extents), radius: radius * largest }
            }
            Self::Ball { radius } => Self::Ball { radius: radius * largest },
            Self::Capsule { radius, half_height } => {
                Self::Capsule { radius: radius * across, half_height: half_height * size.y }
            }
            Self::Cylinder { radius, half_height } => {
                Self::Cylinder { radius: radius * across, half_height: half_height * size.y }
            }
            Self::TaperedCapsule { top_radius: top, bottom_radius: bottom, half_height } => {
                let radii = if stretch.factors.y < 0.0 { [bottom, top] } else { [top, bottom] };
                let [top_radius, bottom_radius] = radii.map(|radius| radius * across);
                Self::TaperedCapsule { top_radius, bottom_radius, half_height: half_height * size.y }
            }
            Self::Hull(ref hull) => {
                let points: Vec<_> = hull.points().iter().copied().map(point).collect();
                let hull = if hull.is_segment() { Hull::segment(points[0], points[1]) } else { Hull::new(&points) };
                hull?.into()
            }
            Self::Mesh(ref mesh) => Mesh::from_source(stretch.source(mesh.source())?)?.into(),
        })
    }
}
