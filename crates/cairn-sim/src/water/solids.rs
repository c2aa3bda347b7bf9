//! The wet part of any shape, and of a whole body, one at a time.

use super::primitives::{Wet, wet_ball, wet_box, wet_disc};
use crate::lanes::Lanes;
use crate::math::{Linear, Vector};
use crate::query::geometry::Convex;
use crate::shape::HullData;
use crate::storage::{Collider, Store};
use crate::{Dim, Geometry};
use glam::{Vec2, Vec3};

/// The shapes of a body that displace water.
pub(super) fn solids_of<D: Dim>(store: &Store<D>, body: usize) -> impl Iterator<Item = &Collider<D>> {
    let has_volume = |collider: &&Collider<D>| match &collider.shape.geometry {
        _ if collider.shape.sensor => false,
        Geometry::Hull(hull) => !hull.is_segment(),
        geometry => !matches!(geometry, Geometry::Mesh(_)),
    };
    store.colliders_of(body).map(|collider| &store.colliders[collider as usize]).filter(has_volume)
}

/// In the body's frame and about its centre of mass, which is `depth` below the plane.
#[inline(never)]
pub(super) fn wet_body<D: Dim>(store: &Store<D>, body: usize, normal: Linear<D>, depth: f32) -> Wet<D> {
    let mut sum = Wet::<D>::default();
    for Collider { mount, solid, shape, .. } in solids_of(store, body) {
        let (depth, reach) = (depth - normal.dot(mount.offset), 1.01 * (solid.form.reach + solid.form.radius));
        if depth > -reach {
            let basis = mount.rotation.basis();
            let wet = wet_shape(&shape.geometry, basis.resolve(normal), depth.lesser(reach));
            sum.volume += wet.volume;
            sum.moment += basis.combine(wet.moment) + mount.offset * wet.volume;
        }
    }
    sum
}

pub(super) fn volume_of<D: Dim>(store: &Store<D>, body: usize) -> f32 {
    wet_body(store, body, Vector::unit(1), f32::MAX).volume
}

pub(crate) fn submerged_fraction<D: Dim>(store: &Store<D>, body: usize, normal: Linear<D>, depth: f32) -> f32 {
    let wet = wet_body(store, body, normal, depth).volume;
    (wet * wet_body(store, body, normal, f32::MAX).volume.inverse_or_zero()).within(0.0, 1.0)
}

/// The sum of its shapes' shadows along a unit vector in the body's frame.
#[inline(never)]
pub(super) fn body_shadow<D: Dim>(store: &Store<D>, body: usize, direction: Linear<D>) -> f32 {
    let shadow = |collider: &Collider<D>| {
        let direction = collider.mount.rotation.basis().resolve(direction).lift().as_dvec3();
        Convex::of(&collider.shape.geometry).map_or(0.0, |convex| convex.shadow(direction))
    };
    solids_of(store, body).map(shadow).sum::<f64>() as f32
}

/// About the centre of the shape's core.
fn wet_shape<D: Dim>(geometry: &Geometry<D>, normal: Linear<D>, depth: f32) -> Wet<D> {
    let mut cut = Cut { normal: normal.lift(), depth, volume: 0.0, moment: Vec3::ZERO };
    match *geometry {
        Geometry::Box { half_extents } => return wet_box(Vector::lower(D::lift_vector(half_extents)), normal, depth),
        Geometry::Ball { radius } => return wet_ball(radius, normal, depth),
        Geometry::RoundedBox { half_extents, radius } => cut.rounded_box(D::lift_vector(half_extents), radius),
        Geometry::Capsule { radius, half_height } if D::AXES == 2 => cut.rounded_box(Vec3::Y * half_height, radius),
        Geometry::Capsule { radius, half_height } => cut.capsule::<D>([radius; 2], half_height),
        Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
            cut.capsule::<D>([bottom_radius, top_radius], half_height);
        }
        Geometry::Cylinder { radius, half_height } => cut.frustum::<D>([-half_height, half_height], [radius; 2]),
        Geometry::Hull(ref hull) if D::AXES == 2 => {
            cut.polygon(hull.data.corners.iter().map(|&[x, y, ..]| Vec3::new(x, y, 0.0)));
        }
        Geometry::Hull(ref hull) => cut.polyhedron(&hull.data),
        Geometry::Mesh(_) => {}
    }
    Wet { volume: cut.volume, moment: Vector::lower(cut.moment) }
}

/// Sums what lies below a plane.
struct Cut {
    normal: Vec3,
    /// Of the origin.
    depth: f32,
    volume: f32,
    moment: Vec3,
}

impl Cut {
    fn add(&mut self, volume: f32, centroid: Vec3) {
        self.volume += volume;
        self.moment += centroid * volume;
    }

    /// Visits the wet part of each edge of a closed outline.
    #[inline]
    fn wet_edges(&self, corners: impl DoubleEndedIterator<Item = Vec3> + Clone, mut visit: impl FnMut(Vec3, Vec3)) {
        let sounded = |corner: Vec3| (corner, self.depth - self.normal.dot(corner));
        let Some(mut last) = corners.clone().next_back().map(sounded) else { return };
        for (to, end) in corners.map(sounded) {
            let (from, start) = std::mem::replace(&mut last, (to, end));
            let crossing = || from + (to - from) * (start / (start - end));
            match (start > 0.0, end > 0.0) {
                (true, true) => visit(from, to),
                (true, false) => visit(from, crossing()),
                (false, true) => visit(crossing(), to),
                (false, false) => {}
            }
        }
    }

    /// Triangles from a point of the waterline, so the cut itself adds nothing.
    fn polygon(&mut self, corners: impl DoubleEndedIterator<Item = Vec3> + Clone) {
        let (apex, mut area, mut moment) = (self.normal * self.depth, 0.0, Vec3::ZERO);
        self.wet_edges(corners, |from, to| {
            let doubled = (from - apex).cross(to - apex).z;
            (area, moment) = (area + doubled, moment + (apex + from + to) * doubled);
        });
        (self.volume, self.moment) = (area / 2.0, moment / 6.0);
    }

    /// Tetrahedra from a point of the plane, to a fan of each face's wet part.
    fn polyhedron(&mut self, hull: &HullData) {
        let (apex, mut volume, mut moment) = (self.normal * self.depth, 0.0, Vec3::ZERO);
        for &[start, count] in &hull.faces {
            let face = &hull.face_corners[start as usize..][..count as usize];
            // The fan's hub and its last corner. Closing the gap between two wet edges adds the face's waterline.
            let mut fan: Option<(Vec3, Vec3)> = None;
            self.wet_edges(face.iter().map(|corner| Vec3::from_slice(corner)), |from, to| {
                let (hub, last) = fan.unwrap_or((from, from));
                for (a, b) in [(last, from), (from, to)].into_iter().filter(|&(a, b)| a != b && a != hub) {
                    let sixfold = (a - hub).cross(b - hub).dot(hub - apex);
                    (volume, moment) = (volume + sixfold, moment + (apex + hub + a + b) * sixfold);
                }
                fan = Some((hub, to));
            });
        }
        (self.volume, self.moment) = (volume / 6.0, moment / 24.0);
    }

    /// As a polygon of 32 corners, set so far out that its round part has the circle's area.
    fn rounded_box(&mut self, half_extents: Vec3, radius: f32) {
        /// The sines of the odd multiples of π / 32.
        const SINES: [f32; 8] =
            [0.098_017, 0.290_285, 0.471_397, 0.634_393, 0.773_010, 0.881_921, 0.956_940, 0.995_185];
        let corner = |i: usize| {
            let (quarter, side) = (i / 8, if (i / 8).is_multiple_of(2) { i % 8 } else { 7 - i % 8 });
            let signs = Vec2::new([1.0, -1.0, -1.0, 1.0][quarter], [1.0, 1.0, -1.0, -1.0][quarter]);
            let rim = Vec2::new(SINES[7 - side], SINES[side]) * (1.003_22 * radius);
            ((half_extents.truncate() + rim) * signs).extend(0.0)
        };
        self.polygon((0..32).map(corner));
    }

    /// A part of each ball, and the cone that touches both.
    fn capsule<D: Dim>(&mut self, [bottom, top]: [f32; 2], half_height: f32) {
        // The Y part of the cone's normal. It is ±1 if one ball holds the other.
        let rise = if top == bottom { 0.0 } else { ((bottom - top) / (2.0 * half_height)).within(-1.0, 1.0) };
        self.zone::<D>(-half_height, bottom, [-1.0, rise]);
        self.zone::<D>(half_height, top, [rise, 1.0]);
        if rise.abs() < 1.0 {
            let across = (1.0 - rise * rise).sqrt();
            self.frustum::<D>([bottom * rise - half_height, top * rise + half_height], [bottom * across, top * across]);
        }
    }

    /// The sine of the angle between the Y axis and the normal.
    fn lean(&self) -> f32 {
        self.normal.with_y(0.0).length()
    }

    /// The slice of a ball on the Y axis between two shares of its radius.
    fn zone<D: Dim>(&mut self, center: f32, radius: f32, shares: [f32; 2]) {
        let depth = self.depth - self.normal.y * center;
        // The plane meets the ball in a circle, which spans these heights.
        let middle = center + self.normal.y * depth;
        let spread = self.lean() * (radius * radius - depth * depth).greater(0.0).sqrt();
        let section = |y: f32| (radius * radius - (y - center) * (y - center)).greater(0.0).sqrt();
        self.revolve::<D>(shares.map(|share| center + radius * share), [middle - spread, middle + spread], section);
    }

    fn frustum<D: Dim>(&mut self, [low, high]: [f32; 2], radii: [f32; 2]) {
        let taper = (radii[1] - radii[0]) * (high - low).inverse_or_zero();
        let depth = self.depth - self.normal.y * low;
        // Where the plane crosses the highest and the lowest line along the side.
        let crossings = [self.lean(), -self.lean()].map(|lean| {
            let rate = self.normal.y + lean * taper;
            if rate == 0.0 { low } else { low + (depth - lean * radii[0]) / rate }
        });
        self.revolve::<D>([low, high], crossings, |y| radii[0] + taper * (y - low));
    }

    /// Sums discs about the Y axis by Gauss's rule. Between `crossings` and the ends, the discs are all wet, all dry
    /// or all cut. The first two are exact, and the last is good to about 0.1% of the solid.
    fn revolve<D: Dim>(&mut self, [low, high]: [f32; 2], crossings: [f32; 2], radius_at: impl Fn(f32) -> f32) {
        const WHOLE: &[(f32, f32)] = &[(-0.577_350_3, 1.0), (0.577_350_3, 1.0)];
        const CUT: &[(f32, f32)] = &[
            (-0.861_136_3, 0.347_854_85),
            (-0.339_981, 0.652_145_15),
            (0.339_981, 0.652_145_15),
            (0.861_136_3, 0.347_854_85),
        ];
        let [a, b] = crossings.map(|y| y.within(low, high));
        let (lean, uphill) = (self.lean(), self.normal.with_y(0.0).normalize_or_zero());
        for (from, to) in [(low, a.lesser(b)), (a.lesser(b), a.greater(b)), (a.greater(b), high)] {
            let (middle, half) = (0.5 * (from + to), 0.5 * (to - from));
            let (depth, rim) = (self.depth - self.normal.y * middle, lean * radius_at(middle));
            if half <= 0.0 || depth <= -rim {
                continue;
            }
            for &(place, weight) in if depth >= rim { WHOLE } else { CUT } {
                let (y, thickness) = (middle + half * place, half * weight);
                let radius = radius_at(y);
                let (area, moment) = if depth >= rim {
                    (std::f32::consts::PI * radius * radius, 0.0)
                } else {
                    wet_disc::<D, f32>(radius, (self.depth - self.normal.y * y) / lean)
                };
                self.add(area * thickness, Vec3::Y * y);
                self.moment += uphill * (moment * thickness);
            }
        }
    }
}
