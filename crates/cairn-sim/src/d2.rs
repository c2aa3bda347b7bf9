//! Two dimensions.

use crate::dim::{Dim, spellings_of_point};
use crate::engine::Engine;
use crate::math::{One, Three, Two, Zero};
use crate::world::Entry;
use glam::{DVec2, DVec3, Mat3, Quat, Vec2, Vec3};

/// The plane, with Y up and counter-clockwise angles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct D2;

impl Engine for D2 {
    type Axes = Two;
    type Spins = One;
    type Freedoms = Three;
    type Tangents = One;
    type Twists = Zero;
    type Points = Two;
    type Spare = One;

    fn entry() -> &'static Entry<Self> {
        static ENTRY: Entry<D2> = Entry::NEW;
        &ENTRY
    }
}

impl Dim for D2 {
    type Vector = Vec2;
    type Point = DVec2;
    type Rotation = f32;
    type Inertia = f32;
    type Spin = f32;

    #[inline]
    fn lift_vector(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }

    #[inline]
    fn lower_vector(vector: Vec3) -> Vec2 {
        vector.truncate()
    }

    #[inline]
    fn lift_point(point: DVec2) -> DVec3 {
        point.extend(0.0)
    }

    #[inline]
    fn lower_point(point: DVec3) -> DVec2 {
        point.truncate()
    }

    #[inline]
    fn lift_rotation(rotation: f32) -> Quat {
        let (sin, cos) = libm::sincosf(0.5 * rotation);
        Quat::from_xyzw(0.0, 0.0, sin, cos)
    }

    #[inline]
    fn lower_rotation(rotation: Quat) -> f32 {
        let sign = if rotation.w < 0.0 { -1.0 } else { 1.0 };
        2.0 * libm::atan2f(sign * rotation.z, sign * rotation.w)
    }

    #[inline]
    fn lift_spin(spin: f32) -> Vec3 {
        Vec3::new(0.0, 0.0, spin)
    }

    #[inline]
    fn lower_spin(spin: Vec3) -> f32 {
        spin.z
    }

    #[inline]
    fn lift_inertia(inertia: f32) -> Mat3 {
        Mat3::from_diagonal(Vec3::splat(inertia))
    }

    #[inline]
    fn lower_inertia(inertia: Mat3) -> f32 {
        inertia.z_axis.z
    }
}

spellings_of_point!(D2: DVec2, Vec2, 2);
