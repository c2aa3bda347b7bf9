//! The two dimensions, and the vector types that each shows to users.

use crate::Coordinates;
use crate::engine::Engine;
use glam::{DVec3, Mat3, Quat, Vec3};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

/// What every vector, point, rotation and spin type of the API can do.
pub trait Value: Copy + Debug + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static {}
impl<T: Copy + Debug + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static> Value for T {}

/// [`D2`](crate::D2) or [`D3`](crate::D3).
///
/// Code that serves both can work in 3D types: `lift_*` embeds a value in 3D, with the plane as X-Y,
/// and `lower_*` drops what the dimension lacks.
pub trait Dim: Engine + Value {
    /// A direction, offset or velocity: `Vec2` or `Vec3`.
    type Vector: Value + Coordinates;
    /// A position in the world: `DVec2` or `DVec3`.
    type Point: Value + Coordinates + IntoPoint<Self>;
    /// An orientation: counter-clockwise radians, or a `Quat`.
    type Rotation: Value;
    /// An angular velocity or torque: `f32` or `Vec3`.
    type Spin: Value;

    /// A rotational inertia: `f32` or `Mat3`.
    type Inertia: Value;

    /// 2 or 3.
    const DIMENSIONS: usize = Self::AXES;

    /// The vector in 3D.
    fn lift_vector(vector: Self::Vector) -> Vec3;
    /// The vector in this dimension.
    fn lower_vector(vector: Vec3) -> Self::Vector;
    /// The point in 3D.
    fn lift_point(point: Self::Point) -> DVec3;
    /// The point in this dimension.
    fn lower_point(point: DVec3) -> Self::Point;
    /// The rotation in 3D.
    fn lift_rotation(rotation: Self::Rotation) -> Quat;
    /// The rotation in this dimension. In 2D that is its turn about Z, from -π to π.
    fn lower_rotation(rotation: Quat) -> Self::Rotation;
    /// The spin in 3D.
    fn lift_spin(spin: Self::Spin) -> Vec3;
    /// The spin in this dimension.
    fn lower_spin(spin: Vec3) -> Self::Spin;
    /// The inertia in 3D. That of 2D is the same about every axis.
    fn lift_inertia(inertia: Self::Inertia) -> Mat3;
    /// The inertia in this dimension.
    fn lower_inertia(inertia: Mat3) -> Self::Inertia;
}

/// A vector that was worked out in `f64`, as a game gets it. Adding 0 turns -0 into 0.
#[inline(always)]
pub(crate) fn reported<D: Dim>(vector: DVec3) -> D::Vector {
    D::lower_vector(vector.as_vec3() + 0.0)
}

/// A world position in any of its spellings: an array or a `glam` vector, of `f32` or `f64`.
pub trait IntoPoint<D: Dim> {
    /// The position at full precision.
    fn into_point(self) -> D::Point;
}

macro_rules! spellings_of_point {
    ($dim:ty: $point:ty, $vector:ty, $axes:literal) => {
        spellings_of_point!($dim, $point, |point| point);
        spellings_of_point!($dim, $vector, Into::into);
        spellings_of_point!($dim, [f64; $axes], Into::into);
        spellings_of_point!($dim, [f32; $axes], |point| <$vector>::from(point).into());
    };
    ($dim:ty, $spelling:ty, $convert:expr) => {
        impl $crate::IntoPoint<$dim> for $spelling {
            fn into_point(self) -> <$dim as Dim>::Point {
                let convert: fn(Self) -> <$dim as Dim>::Point = $convert;
                convert(self)
            }
        }
    };
}
pub(crate) use spellings_of_point;
