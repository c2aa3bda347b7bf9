//! A perspective view from a fixed direction, backed off just far enough to hold the points that it was shown.

use cairn_sim::{Projection, Viewpoint};
use glam::{DMat3, DVec2, DVec3};

/// Towards the eye.
const BACK: DVec3 = DVec3::new(0.42, 0.44, 0.8);
/// The tangent of half the vertical field of view.
const SPREAD: f64 = 0.26;
/// The share of the picture that its subject may fill.
const FILL: f64 = 0.92;

#[derive(Clone, Debug)]
pub(crate) struct Lens {
    /// Its columns are right, up and back.
    axes: DMat3,
    /// The tangents of half the field of view, across and up.
    spread: DVec2,
    /// A point (x, y, z) along the axes is in view if ±x + spread·z is at most the eye's, and likewise for y.
    /// These are the greatest values of those sums, for the + sign and for the - sign.
    reach: [DVec2; 2],
}

impl Lens {
    pub(crate) fn new(aspect: f64) -> Self {
        Self { axes: axes_facing(BACK), spread: DVec2::new(aspect, 1.0) * SPREAD, reach: [DVec2::NEG_INFINITY; 2] }
    }

    pub(crate) fn include(&mut self, point: DVec3) {
        let along = self.axes.transpose() * point;
        let (across, depth) = (along.truncate(), FILL * self.spread * along.z);
        self.reach = [self.reach[0].max(depth + across), self.reach[1].max(depth - across)];
    }

    pub(crate) fn view(&self, size: DVec2) -> View {
        let [plus, minus] = self.reach;
        let distance = ((plus + minus) / (2.0 * FILL * self.spread)).max_element();
        let eye = self.axes * ((plus - minus) / 2.0).extend(distance);
        View {
            eye,
            axes: self.axes,
            middle: size / 2.0,
            focal_length: size.y / 2.0 / SPREAD,
            is_parallel: false,
            is_given: false,
        }
    }
}

/// Right, up and back, for a viewer in the direction `back`.
pub(super) fn axes_facing(back: DVec3) -> DMat3 {
    let back = back.normalize();
    let right = DVec3::Y.cross(back).normalize();
    DMat3::from_cols(right, back.cross(right), back)
}

/// A lens, put in its place and given a screen.
pub(crate) struct View {
    pub(super) eye: DVec3,
    axes: DMat3,
    middle: DVec2,
    /// If the rays are parallel, the samples in a metre.
    focal_length: f64,
    is_parallel: bool,
    /// Whether a game chose it. Then nothing is made see-through or hazy.
    pub(super) is_given: bool,
}

impl View {
    pub(crate) fn through(viewpoint: &Viewpoint, size: DVec2) -> Self {
        let (height, is_parallel) = match viewpoint.projection {
            Projection::Perspective { vertical_fov } => (2.0 * libm::tan(0.5 * f64::from(vertical_fov)), false),
            Projection::Orthographic { height } => (height.into(), true),
        };
        let axes = DMat3::from_quat(viewpoint.rotation.as_dquat().normalize());
        Self {
            eye: viewpoint.position,
            axes,
            middle: size / 2.0,
            focal_length: size.y / height,
            is_parallel,
            is_given: true,
        }
    }

    /// The direction in which the light from a point reaches the eye.
    pub(super) fn towards_eye(&self, point: DVec3) -> DVec3 {
        if self.is_parallel { self.axes.z_axis } else { self.eye - point }
    }

    /// How many samples a metre covers at this depth.
    pub(super) fn scale(&self, depth: f64) -> f64 {
        if self.is_parallel { self.focal_length } else { self.focal_length / depth }
    }

    /// How far ahead of the eye a point is.
    pub(super) fn depth(&self, point: DVec3) -> f64 {
        (self.eye - point).dot(self.axes.z_axis)
    }

    /// A point's column and row, and a nearness that is linear across the screen: 1 / depth, or -depth if the
    /// rays are parallel.
    pub(super) fn project(&self, point: DVec3) -> DVec3 {
        let seen = self.axes.transpose() * (point - self.eye);
        let nearness = if self.is_parallel { seen.z } else { -1.0 / seen.z };
        (self.middle + DVec2::new(seen.x, -seen.y) * self.scale(-seen.z)).extend(nearness)
    }

    /// Undoes [`View::project`].
    pub(super) fn unproject(&self, projected: DVec3) -> DVec3 {
        let slope = (projected.truncate() - self.middle) / self.focal_length;
        let seen = DVec3::new(slope.x, -slope.y, -1.0);
        self.eye + self.axes * if self.is_parallel { seen.with_z(projected.z) } else { seen / projected.z }
    }
}
