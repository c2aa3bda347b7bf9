//! Rays.

use crate::Dim;
use crate::error::{Error, LARGEST, finite, require};
use glam::{DVec2, DVec3, Vec2, Vec3};

/// Two or three coordinates, as an array or a `glam` vector of `f32` or `f64`. Of two, Z is 0.
pub trait Coordinates: Copy {
    /// All three, at full precision.
    fn coordinates(self) -> DVec3;
}

macro_rules! coordinates {
    ($($spelling:ty: $value:ident => $convert:expr;)*) => {$(
        impl Coordinates for $spelling {
            #[inline]
            fn coordinates(self) -> DVec3 {
                let $value = self;
                $convert
            }
        }
    )*};
}

coordinates! {
    DVec3: value => value;
    Vec3: value => value.as_dvec3();
    DVec2: value => value.extend(0.0);
    Vec2: value => value.as_dvec2().extend(0.0);
    [f64; 3]: value => value.into();
    [f32; 3]: value => value.map(f64::from).into();
    [f64; 2]: value => DVec2::from(value).extend(0.0);
    [f32; 2]: value => Vec2::from(value).as_dvec2().extend(0.0);
}

/// Refuses what [`finite`] does.
#[inline(always)]
pub(super) fn checked(field: &'static str, value: impl Coordinates) -> Result<DVec3, Error> {
    let value = value.coordinates();
    if value.abs().cmple(DVec3::splat(LARGEST)).all() {
        return Ok(value);
    }
    finite(field, value.to_array()).map(|()| value)
}

/// Refuses what is no distance. `f32::MAX` is one, and stands for no limit.
#[inline]
pub(crate) fn check_reach(max_distance: f32) -> Result<(), Error> {
    require((0.0..=f32::MAX).contains(&max_distance), "max_distance", "must be finite and 0 or more", max_distance)
}

/// A straight path with an end, for a ray or a shape to be cast along.
///
/// Its numbers are checked when it is made. It serves both dimensions: a 2D world drops its Z.
///
/// ```
/// use cairn_sim::*;
///
/// let down = Ray::new([0.0, 5.0], [0.0, -2.0], 10.0)?;
/// assert_eq!(down, Ray::between([0.0, 5.0], [0.0, -5.0])?);
/// assert_eq!(down.point_at(1.0).y, 4.0);
/// assert!(Ray::new([f32::NAN, 5.0], [0.0, -1.0], 10.0).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) origin: DVec3,
    /// A unit vector, or zero in a ray of no length.
    pub(super) direction: DVec3,
    pub(super) length: f64,
}

impl Ray {
    /// From `origin`, for `max_distance` along a direction of any length. A zero direction makes a ray of no length.
    ///
    /// # Errors
    /// If a number is not finite, or `max_distance` is negative. For no limit, give `f32::MAX`.
    #[inline]
    pub fn new(origin: impl Coordinates, direction: impl Coordinates, max_distance: f32) -> Result<Self, Error> {
        let (origin, direction) = (checked("origin", origin)?, checked("direction", direction)?);
        check_reach(max_distance)?;
        Ok(Self::of(origin, direction, |_| max_distance.into()))
    }

    /// From `origin` to `origin + translation`.
    #[inline]
    pub fn along(origin: impl Coordinates, translation: impl Coordinates) -> Result<Self, Error> {
        Ok(Self::of(checked("origin", origin)?, checked("translation", translation)?, |size| size))
    }

    /// From one point to another.
    #[inline]
    pub fn between(origin: impl Coordinates, end: impl Coordinates) -> Result<Self, Error> {
        let origin = checked("origin", origin)?;
        Ok(Self::of(origin, checked("end", end)? - origin, |size| size))
    }

    /// `length` is given the size of `heading`.
    #[inline(always)]
    fn of(origin: DVec3, heading: DVec3, length: impl Fn(f64) -> f64) -> Self {
        let size = heading.length();
        if size > 1e-100 && length(size) > 0.0 {
            Self { origin, direction: heading / size, length: length(size) }
        } else {
            Self { origin, direction: DVec3::ZERO, length: 0.0 }
        }
    }

    /// Where it starts.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// A unit vector, or zero if it has no length.
    pub fn direction(&self) -> Vec3 {
        self.direction.as_vec3()
    }

    /// How far it goes.
    pub fn max_distance(&self) -> f32 {
        self.length as f32
    }

    /// Its point at a distance from the origin.
    pub fn point_at(&self, distance: f32) -> DVec3 {
        self.origin + self.direction * f64::from(distance)
    }

    /// In 2D that is its shadow on the X-Y plane, which goes into `flat` if it differs.
    #[inline(always)]
    pub(super) fn seen_in<'a, D: Dim>(&'a self, flat: &'a mut Option<Self>) -> &'a Self {
        if D::AXES == 3 || (self.origin.z == 0.0 && self.direction.z == 0.0) {
            self
        } else {
            flat.insert(self.flattened())
        }
    }

    fn flattened(&self) -> Self {
        let origin = self.origin.with_z(0.0);
        if self.direction.z == 0.0 {
            return Self { origin, ..*self };
        }
        Self::of(origin, self.direction.with_z(0.0), |size| size * self.length)
    }

    #[inline]
    pub(super) fn fraction(&self, distance: f64) -> f32 {
        if distance > 0.0 { (distance / self.length) as f32 } else { 0.0 }
    }
}
