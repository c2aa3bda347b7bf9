//! Motion that a body is denied.

use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Twist, Vector, spin_of};
use glam::Vec3;

bitflags::bitflags! {
    /// World axes along or about which a dynamic body does not move. Combine them with `|`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    pub struct Locks: u8 {
        /// Travel along X.
        const X = 1;
        /// Travel along Y.
        const Y = 1 << 1;
        /// Travel along Z.
        const Z = 1 << 2;
        /// Rotation about X.
        const ROTATION_X = 1 << 3;
        /// Rotation about Y.
        const ROTATION_Y = 1 << 4;
        /// Rotation about Z, the only one in 2D.
        const ROTATION_Z = 1 << 5;
        /// All rotation.
        const ROTATION = Self::ROTATION_X.bits() | Self::ROTATION_Y.bits() | Self::ROTATION_Z.bits();
        /// Leaves a 3D body the motion of a 2D one: along X and Y, and about Z.
        const PLANE = Self::Z.bits() | Self::ROTATION_X.bits() | Self::ROTATION_Y.bits();
    }
}

impl Locks {
    /// 1 for each motion that is free, else 0.
    #[inline]
    pub(crate) fn freedom<D: Dim>(self) -> Twist<D> {
        let free =
            |first: u8| Vec3::from_array([0, 1, 2].map(|axis| f32::from(self.bits() >> (first + axis) & 1 == 0)));
        Twist::new(Vector::lower(free(0)), spin_of::<D>(free(3)))
    }
}

impl<D: Dim, L: Lanes> Twist<D, L> {
    #[inline(always)]
    pub fn within(&self, freedom: &Self) -> Self {
        Self::new(self.linear.product(freedom.linear), self.angular.product(freedom.angular))
    }
}
