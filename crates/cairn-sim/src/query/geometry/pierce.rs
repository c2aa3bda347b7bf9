//! Where a ray enters a convex shape.

use super::cast::march;
use super::convex::{plane_of, sign};
use super::{ALONG, Convex, Core, Impact, not_below_zero};
use glam::DVec3;
use std::hint::select_unpredictable;

/// The part of a line that is inside a shape, and the normal where it begins.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub enter: f64,
    leave: f64,
    pub normal: DVec3,
}

impl Span {
    const ALL: Self = Self { enter: f64::MIN, leave: f64::MAX, normal: DVec3::ZERO };

    /// What lies within `half` of the origin on each of the `axes`. The first of them wins a tie.
    #[inline(always)]
    fn between(mut self, axes: &[usize], half: DVec3, origin: DVec3, direction: DVec3) -> Option<Self> {
        let mut entered = axes.len();
        for (place, &axis) in axes.iter().enumerate() {
            let (half, start, rise) = (half[axis], origin[axis], direction[axis]);
            if rise == 0.0 {
                if start.abs() > half {
                    return None;
                }
                continue;
            }
            let (half, slope) = (sign(rise) * half, 1.0 / rise);
            let (enter, leave) = ((-half - start) * slope, (half - start) * slope);
            entered = select_unpredictable(enter > self.enter, place, entered);
            self.narrow(enter, leave);
        }
        if let Some(&axis) = axes.get(entered) {
            self.normal = DVec3::AXES[axis] * -sign(direction.to_array()[axis]);
        }
        (self.enter <= self.leave).then_some(self)
    }

    /// What lies behind all the sides of a hull.
    #[inline(always)]
    fn behind(sides: &[[f32; 4]], flat: bool, origin: DVec3, direction: DVec3) -> Option<Self> {
        let (mut span, mut entered) = (Self::ALL, &sides[0]);
        let dot = |a: DVec3, b: DVec3| if flat { a.truncate().dot(b.truncate()) } else { a.dot(b) };
        for side in sides {
            let (normal, offset) = plane_of(side, flat);
            let (depth, rise) = (offset - dot(normal, origin), dot(normal, direction));
            if rise == 0.0 {
                if depth < 0.0 {
                    return None;
                }
                continue;
            }
            // A plane that the line climbs through does not hold up its entry, nor one that it sinks through its exit.
            let (distance, far) = (depth / rise, f64::MAX.copysign(-rise));
            let enter = if distance < far { distance } else { far };
            let leave = if distance > far { distance } else { far };
            entered = select_unpredictable(enter > span.enter, side, entered);
            span.narrow(enter, leave);
        }
        (span.enter <= span.leave).then(|| Self { normal: plane_of(entered, flat).0, ..span })
    }

    #[inline(always)]
    fn narrow(&mut self, enter: f64, leave: f64) {
        self.enter = if enter > self.enter { enter } else { self.enter };
        self.leave = if leave < self.leave { leave } else { self.leave };
    }

    /// Within `radius` of the origin. Without their Y, the arguments give that for the Y axis.
    #[inline(always)]
    pub fn round(radius: f64, origin: DVec3, direction: DVec3) -> Option<Self> {
        let square = direction.length_squared();
        if square < 1e-30 {
            return (origin.length_squared() <= radius * radius).then_some(Self::ALL);
        }
        // From the line's nearest point, since the squares of a far origin would swallow the radius.
        let scale = 1.0 / square;
        let middle = -origin.dot(direction) * scale;
        let nearest = origin + direction * middle;
        let room = radius * radius - nearest.length_squared();
        if room < 0.0 {
            return None;
        }
        let half = (room * scale).sqrt();
        Some(Self { enter: middle - half, leave: middle + half, normal: (nearest - direction * half) * (1.0 / radius) })
    }
}

impl Convex<'_> {
    /// A ray that starts within `skin` of the surface hits it only if it heads in. It may report a hit past `limit`.
    #[inline(always)]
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
            Core::Box { half_extents } if self.radius == 0.0 => {
                Span::ALL.between(&[1, 0, 2], half_extents, origin, direction)?
            }
            Core::Cylinder { radius, half_height } => {
                tube(radius)?.between(&[1], DVec3::splat(half_height), origin, direction)?
            }
            Core::Hull(hull) => Span::behind(self.sides(hull), self.flat, origin, direction)?,
            Core::Box { .. } | Core::Cone { .. } | Core::Facet(_) => self.approach(origin, direction, limit, skin)?,
        };
        // Of the two sides of a very thin shape, the ray starts on the nearer.
        if leave < skin && leave < -enter {
            return None;
        }
        if enter >= -skin {
            return Some(Impact::of_ray(not_below_zero(enter), normal));
        }
        self.start_within(origin, direction, skin)
    }

    #[inline(never)]
    fn approach(self, origin: DVec3, direction: DVec3, limit: f64, skin: f64) -> Option<Span> {
        let gap_at = |distance| self.nearest(origin + direction * distance);
        let (distance, gap) = march(direction, [0.0, limit], 1e-3 * skin, gap_at(0.0)?, gap_at)?;
        Some(Span { enter: if distance > 0.0 { distance } else { f64::MIN }, normal: gap.normal, ..Span::ALL })
    }

    /// For a ray whose line enters behind its origin.
    #[inline(never)]
    fn start_within(self, origin: DVec3, direction: DVec3, skin: f64) -> Option<Impact> {
        let start = self.nearest(origin)?;
        if start.distance < -skin {
            return Some(Impact::INSIDE);
        }
        (start.distance <= skin && start.normal.dot(direction) < -ALONG).then_some(Impact::of_ray(0.0, start.normal))
    }
}
