//! Rays from the pixels of a picture.

use super::Ray;
use super::geometry::Frame;
use super::ray::checked;
use crate::error::{Error, finite, positive, require};
use crate::shape::unit_rotation;
use glam::{DVec3, Quat, Vec2};
use std::f32::consts::PI;

/// How a camera maps the world to its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays fan out from the camera.
    Perspective {
        /// The angle from the picture's top to its bottom, in radians, between 0 and π.
        vertical_fov: f32,
    },
    /// Rays are parallel, and start in the camera's plane.
    Orthographic {
        /// How much of the world lies between the picture's top and its bottom.
        height: f32,
    },
}

/// A camera and the size of its picture. Unturned, it looks along -Z with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where the camera is.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Its lens.
    pub projection: Projection,
    /// The picture's width and height, in pixels.
    pub viewport: Vec2,
}

impl Viewpoint {
    /// The ray through a point of the picture, in pixels to the right of and below its top left corner.
    ///
    /// The middle of the first pixel is (0.5, 0.5). In a 2D game the origin of an orthographic ray is the point
    /// under the cursor.
    ///
    /// ```
    /// use cairn_sim::{glam::*, *};
    ///
    /// let camera = Viewpoint {
    ///     position: DVec3::new(0.0, 0.0, 10.0),
    ///     rotation: Quat::IDENTITY,
    ///     projection: Projection::Perspective { vertical_fov: 1.0 },
    ///     viewport: Vec2::new(800.0, 600.0),
    /// };
    /// assert_eq!(camera.ray([400.0, 300.0], 100.0)?.direction(), Vec3::NEG_Z);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, a size is not above 0, or the angle is out of range.
    pub fn ray(&self, pixel: impl Into<Vec2>, max_distance: f32) -> Result<Ray, Error> {
        let pixel = pixel.into();
        finite("pixel", pixel.to_array())?;
        self.viewport.to_array().into_iter().try_for_each(|size| positive("viewport", size))?;
        let frame = Frame::new(checked("position", self.position)?, unit_rotation("rotation", self.rotation)?);
        // From the middle, in heights of the picture.
        let offset = (pixel.as_dvec2() - 0.5 * self.viewport.as_dvec2()) / f64::from(self.viewport.y);
        let offset = DVec3::new(offset.x, -offset.y, 0.0);
        let (origin, direction) = match self.projection {
            Projection::Perspective { vertical_fov: angle } => {
                require(angle > 0.0 && angle < PI, "vertical_fov", "must be between 0 and π", angle)?;
                (DVec3::ZERO, (offset * (2.0 * libm::tan(0.5 * f64::from(angle))) - DVec3::Z).normalize())
            }
            Projection::Orthographic { height } => {
                positive("height", height).map(|()| (offset * f64::from(height), DVec3::NEG_Z))?
            }
        };
        Ray::new(frame.point_out(origin), frame.basis * direction, max_distance)
    }
}
