//! Where a ray enters a convex shape.

use super::cast::march;
use super::convex::sign;
use super::{ALONG, Convex, Core, Impact, not_below_zero};
use glam::DVec3;

/// The part of a line that is inside a shape, and the normal where it begins.
#[derive(Clone, Copy)]
struct Span {
    enter: f64,
    leave: f64,
    normal: DVec3,
}

impl Span {
    const ALL: Self = Self { enter: f64::MIN, leave: f64::MAX, normal: DVec3::ZERO };

    /// What lies behind a plane that the line starts `height` above, and climbs at `rise`.
    #[inline]
    fn behind(mut self, normal: DVec3, height: f64, rise: f64) -> Option<Self> {
        if rise == 0.0 {
            return (height <= 0.0).then_some(self);
        }
        let distance = -height / rise;
        if rise < 0.0 && distance > self.enter {
            (self.enter, self.normal) = (distance, normal);
        } else if rise > 0.0 && distance < self.leave {
            self.leave = distance;
        }
        (self.enter <= self.leave).then_some(self)
    }

    /// What lies within `half` of the origin on an axis, along which the line starts at `start` and climbs at `rise`.
    #[inline(always)]
    fn between(mut self, axis: DVec3, half: f64, start: f64, rise: f64) -> Option<Self> {
        if rise == 0.0 {
            return (start.abs() <= half).then_some(self);
        }
        let (side, slope) = (sign(rise), 1.0 / rise);
        let (enter, leave) = ((-side * half - start) * slope, (side * half - start) * slope);
        if enter > self.enter {
            (self.enter, self.normal) = (enter, axis * -side);
        }
        self.leave = if leave < self.leave { leave } else { self.leave };
        (self.enter <= self.leave).then_some(self)
    }

    /// Within `radius` of the origin. Without their Y, the arguments give that for the Y axis.
    #[inline]
    fn round(radius: f64, origin: DVec3, direction: DVec3) -> Option<Self> {
        let square = direction.length_squared();
        if square < 1e-30 {
            return (origin.length_squared() <= radius * radius).then_some(Self::ALL);
        }
        // From the line's nearest point, since the squares of a far origin would swallow the radius.
        let scale = 1.0 / square;
        let middle = -origin.dot(direction) * scale;
        let nearest = origin + direction * middle;
        let room = radius * radius - nearest.length_squared();
        (room >= 0.0).then(|| {
            let half = (room * scale).sqrt();
            Self { enter: middle - half, leave: middle + half, normal: (nearest - direction * half) * (1.0 / radius) }
        })
    }
}

impl Convex<'_> {
    /// A ray that starts within `skin` of the surface hits it only if it heads in. It may report a hit past `limit`.
    #[inline]
    pub fn pierce(&self, origin: DVec3, direction: DVec3, limit: f64, skin: f64) -> Option<Impact> {
        let tube = |radius| Span::round(radius, origin.with_y(0.0), direction.with_y(0.0));
        let Span { enter, leave, normal } = match self.core {
            Core::Point => Span::round(self.radius, origin, direction)?,
            Core::Segment { half_height } => {
                let tube = tube(self.radius)?;
                let height = if tube.normal == DVec3::ZERO {
                    -direction.y * f64::MAX
                } else {
                    origin.y + direction.y * tube.enter
                };
                if height.abs() <= half_height {
                    tube
                } else {
                    Span::round(self.radius, origin.with_y(origin.y - half_height * sign(height)), direction)
                        .map(|cap| Span { leave: tube.leave, ..cap })?
                }
            }
            Core::Box { half_extents: half } if self.radius == 0.0 => Span::ALL
                .between(DVec3::Y, half.y, origin.y, direction.y)?
                .between(DVec3::X, half.x, origin.x, direction.x)?
                .between(DVec3::Z, half.z, origin.z, direction.z)?,
            Core::Cylinder { radius, half_height } => {
                tube(radius)?.between(DVec3::Y, half_height, origin.y, direction.y)?
            }
            Core::Hull(hull) => self.planes(hull).try_fold(Span::ALL, |span, (normal, offset)| {
                span.behind(normal, normal.dot(origin) - offset, normal.dot(direction))
            })?,
            Core::Box { .. } | Core::Cone { .. } | Core::Facet(_) => {
                let gap_at = |distance| self.nearest(origin + direction * distance);
                let (distance, gap) = march(direction, [0.0, limit], 1e-3 * skin, gap_at(0.0)?, gap_at)?;
                Span { enter: if distance > 0.0 { distance } else { f64::MIN }, normal: gap.normal, ..Span::ALL }
            }
        };
        // Of the two sides of a very thin shape, the ray starts on the nearer.
        if leave < skin && leave < -enter {
            return None;
        }
        if enter >= -skin {
            return Some(Impact::of_ray(not_below_zero(enter), normal));
        }
        let start = self.nearest(origin)?;
        if start.distance < -skin {
            return Some(Impact::INSIDE);
        }
        (start.distance <= skin && start.normal.dot(direction) < -ALONG).then_some(Impact::of_ray(0.0, start.normal))
    }
}
