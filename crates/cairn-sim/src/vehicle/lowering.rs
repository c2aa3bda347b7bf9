//! Lowers a wheel, which is a cylinder, along its suspension onto one shape.

use crate::broad_phase::Around;
use crate::query::geometry::{Cast, Convex, Core, Frame, Pair};
use crate::shape::Facet;
use glam::{DMat3, DVec3};

/// The cosine of the steepest ground that carries, against the suspension. Anything steeper is a wall.
const STEEPEST: f64 = 0.3;
/// In radii. A face wins by this against its own edges and those of a level neighbour.
const FACE_LEAD: f64 = 1e-4;

/// A wheel on its way down. Its own frame has X forward, Y to the left and Z up, and starts at the top of the travel.
#[derive(Clone, Copy)]
pub(super) struct Lowering {
    pub frame: Frame,
    pub radius: f64,
    pub half_width: f64,
    /// The least and the most that it drops. The first is negative.
    pub range: [f64; 2],
    /// Where its centre is before the step, in its own frame.
    pub hub: DVec3,
}

/// Where a wheel comes to rest, in its own frame.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub drop: f64,
    pub normal: DVec3,
    pub point: DVec3,
}

impl Lowering {
    /// The centre and half extents of a box around its whole way.
    #[inline]
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let [least, most] = self.range;
        let half_extents = DVec3::new(self.radius, self.half_width, self.radius + 0.5 * (most - least));
        (self.frame.origin - self.frame.basis.z_axis * (0.5 * (least + most)), self.frame.basis.abs() * half_extents)
    }

    #[inline]
    pub fn around(&self) -> Around {
        let (center, half_extents) = self.bounds();
        Around::new(center, half_extents)
    }

    /// Whether it passes beside the box with these corners.
    #[inline]
    fn is_clear_of(&self, low: DVec3, high: DVec3) -> bool {
        (low.y > self.half_width) | (high.y < -self.half_width) | (low.x > self.radius) | (high.x < -self.radius)
    }

    /// On the plane through a point, all in its own frame.
    #[inline]
    fn onto_plane(&self, normal: DVec3, through: DVec3) -> Landing {
        let scale = -self.radius / (normal.x * normal.x + normal.z * normal.z).sqrt();
        let side = if normal.y > 0.0 { -self.half_width } else { self.half_width };
        let lowest = DVec3::new(normal.x * scale, side, normal.z * scale);
        let drop = normal.dot(lowest - through) / normal.z;
        Landing { drop, normal, point: lowest.with_z(lowest.z - drop) }
    }

    /// A wheel climbs what is below its centre, and a slope that it is in front of. The rest is a wall or a ceiling.
    #[inline]
    fn accept(&self, landing: Landing, is_face: bool) -> Option<Landing> {
        let Landing { drop, normal, point } = landing;
        let is_below = point.z < self.hub.z || (is_face && normal.dot(self.hub - point) > 0.0);
        (is_below && normal.z >= STEEPEST && drop >= self.range[0] && drop <= self.range[1]).then_some(landing)
    }

    /// The frame is within that of the mesh. A drop past `limit` is of no use.
    #[inline]
    pub fn onto_facet(&self, facet: &Facet, limit: f64) -> Option<Landing> {
        let widen = |&[x, y, z, _]: &[f32; 4]| DVec3::new(x.into(), y.into(), z.into());
        let corner = |index: usize| self.frame.point_in(widen(&facet.corners[index]));
        let ([a, b, c], normal) = ([corner(0), corner(1), corner(2)], self.frame.vector_in(widen(&facet.normal)));
        if normal.z < STEEPEST || self.is_clear_of(a.min(b).min(c), a.max(b).max(c)) {
            return None;
        }
        let plane = self.onto_plane(normal, a);
        if plane.drop > limit {
            return None;
        }
        // If it meets the plane outside the facet, it lands on one of the edges that it is outside of.
        let (mut is_inside, mut first) = (true, None::<Landing>);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if (to - from).truncate().perp_dot((plane.point - from).truncate()) < 0.0 {
                is_inside = false;
                first = self.onto_edge(from, to).filter(|new| first.is_none_or(|old| new.drop < old.drop)).or(first);
            }
        }
        if is_inside {
            return self.accept(plane, true);
        }
        let first = first?;
        // The cull above relies on the plane coming first, also after rounding.
        self.accept(Landing { drop: first.drop.max(plane.drop) + FACE_LEAD * self.radius, ..first }, false)
    }

    /// Seen from the side, the part of the edge within the wheel's width meets a circle.
    #[inline]
    fn onto_edge(&self, mut a: DVec3, mut b: DVec3) -> Option<Landing> {
        let (radius, half) = (self.radius, self.half_width);
        if self.is_clear_of(a.min(b), a.max(b)) {
            return None;
        }
        if a.y != b.y {
            let slope = (b - a) * (1.0 / (b.y - a.y));
            let clip = |end: DVec3| end + slope * (end.y.clamp(-half, half) - end.y);
            (a, b) = (clip(a), clip(b));
        }
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let span = b - a;
        // The height of the centre is concave along the edge, so the point of tangency need only be clamped.
        let point = if span.x > 0.0 {
            let tangent = radius * span.z / (span.x * span.x + span.z * span.z).sqrt();
            a + span * ((tangent - a.x) / span.x).clamp(0.0, 1.0)
        } else if a.z >= b.z {
            a
        } else {
            b
        };
        let room = radius * radius - point.x * point.x;
        (room > 0.0).then(|| {
            let height = room.sqrt();
            Landing { drop: -point.z - height, normal: DVec3::new(-point.x, 0.0, height) * (1.0 / radius), point }
        })
    }

    /// The frame is within that of the shape.
    pub fn onto_convex(&self, convex: Convex) -> Option<Landing> {
        let (frame, [least, most], touch) = (&self.frame, self.range, FACE_LEAD * self.radius);
        let (down, length) = (-frame.basis.z_axis, most - least);
        let start = frame.origin + down * least;
        // The plane under its centre bounds the shape, so if the wheel lands on both at once there is no more to find.
        let sight = convex.pierce(start, down, length + self.radius / STEEPEST, touch);
        if let Some(hit) = sight.filter(|hit| -hit.normal.dot(down) >= STEEPEST) {
            let plane = self.onto_plane(frame.vector_in(hit.normal), DVec3::new(0.0, 0.0, -least - hit.distance));
            if plane.drop > most {
                return None;
            }
            if convex.nearest(frame.point_out(plane.point) + down * touch).is_some_and(|gap| gap.distance <= 0.0) {
                // The least lean would take the point from rim to rim, and rock a loose board.
                return self.accept(Landing { point: plane.point.with_y(0.0), ..plane }, true);
            }
        }
        self.onto_rim(convex, start)
    }

    #[inline(never)]
    fn onto_rim(&self, target: Convex, origin: DVec3) -> Option<Landing> {
        let (Frame { basis, .. }, [least, most], touch) = (self.frame, self.range, FACE_LEAD * self.radius);
        let core = Core::Cylinder { radius: self.radius, half_height: self.half_width };
        let pair =
            Pair { target, query: Convex { core, radius: 0.0, flat: false }, frame: Frame { origin, basis }, touch };
        let (DMat3 { z_axis: up, .. }, length) = (basis, most - least);
        let (hit, _) = pair.cast(&Cast { direction: -up, length, limit: length }, Some(up))?;
        let (drop, mut normal) = (least + hit.distance + touch, self.frame.vector_in(hit.normal));
        // The rim on a kerb that it grazes has a normal to the side. A tyre would ride up, as it does on a mesh.
        if normal.y.abs() > normal.z {
            normal = normal.with_y(0.0).try_normalize()?;
        }
        self.accept(Landing { drop, normal, point: self.frame.point_in(hit.point) }, false)
            .filter(|_| hit.depth.is_none())
    }
}
