//! Three dimensions.

use crate::dim::{Dim, spellings_of_point};
use crate::engine::Engine;
use crate::math::{Four, One, Six, Three, Two, Zero};
use crate::world::Entry;
use glam::{DVec3, Mat3, Quat, Vec3};

/// Space, with Y up and right-handed axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct D3;

impl Engine for D3 {
    type Axes = Three;
    type Spins = Three;
    type Freedoms = Six;
    type Tangents = Two;
    type Twists = One;
    type Points = Four;
    type Spare = Zero;

    fn entry() -> &'static Entry<Self> {
        static ENTRY: Entry<D3> = Entry::NEW;
        &ENTRY
    }
}

impl Dim for D3 {
    type Vector = Vec3;
    type Point = DVec3;
    type Rotation = Quat;
    type Inertia = Mat3;
    type Spin = Vec3;

    #[inline]
    fn lift_vector(vector: Vec3) -> Vec3 {
        vector
    }

    #[inline]
    fn lower_vector(vector: Vec3) -> Vec3 {
        vector
    }

    #[inline]
    fn lift_point(point: DVec3) -> DVec3 {
        point
    }

    #[inline]
    fn lower_point(point: DVec3) -> DVec3 {
        point
    }

    #[inline]
    fn lift_rotation(rotation: Quat) -> Quat {
        rotation
    }

    #[inline]
    fn lower_rotation(rotation: Quat) -> Quat {
        rotation
    }

    #[inline]
    fn lift_spin(spin: Vec3) -> Vec3 {
        spin
    }

    #[inline]
    fn lower_spin(spin: Vec3) -> Vec3 {
        spin
    }

    #[inline]
    fn lift_inertia(inertia: Mat3) -> Mat3 {
        inertia
    }

    #[inline]
    fn lower_inertia(inertia: Mat3) -> Mat3 {
        inertia
    }
}

spellings_of_point!(D3: DVec3, Vec3, 3);
