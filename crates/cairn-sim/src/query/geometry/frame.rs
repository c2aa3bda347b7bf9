//! A position and a rotation.

use glam::{DMat3, DVec3, Quat};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: DVec3,
    pub basis: DMat3,
}

impl Frame {
    /// The basis is a rotation to the precision of `f64`, though the quaternion's length is not.
    #[inline(always)]
    pub fn new(origin: DVec3, rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array().map(f64::from);
        if x == 0.0 && y == 0.0 {
            let turn = if z == 0.0 { 0.0 } else { 2.0 / (z * z + w * w) * z };
            let (cos, sin) = (1.0 - turn * z, turn * w + 0.0);
            let basis = DMat3::from_cols(DVec3::new(cos, sin, 0.0), DVec3::new(0.0 - sin, cos, 0.0), DVec3::Z);
            return Self { origin, basis };
        }
        let scale = 2.0 / (x * x + y * y + z * z + w * w);
        let (sx, sy, sz) = (scale * x, scale * y, scale * z);
        let basis = DMat3::from_cols(
            DVec3::new(1.0 - (sy * y + sz * z), sx * y + sz * w, sx * z - sy * w),
            DVec3::new(sx * y - sz * w, 1.0 - (sx * x + sz * z), sy * z + sx * w),
            DVec3::new(sx * z + sy * w, sy * z - sx * w, 1.0 - (sx * x + sy * y)),
        );
        Self { origin, basis }
    }

    #[inline]
    pub fn point_out(&self, local: DVec3) -> DVec3 {
        self.origin + self.basis * local
    }

    #[inline]
    pub fn point_in(&self, point: DVec3) -> DVec3 {
        self.vector_in(point - self.origin)
    }

    #[inline]
    pub fn vector_in(&self, vector: DVec3) -> DVec3 {
        DVec3::new(self.basis.x_axis.dot(vector), self.basis.y_axis.dot(vector), self.basis.z_axis.dot(vector))
    }

    /// As seen from `outer`.
    #[inline(always)]
    pub fn within(&self, outer: &Self) -> Self {
        Self { origin: outer.point_in(self.origin), basis: outer.basis.transpose() * self.basis }
    }
}
