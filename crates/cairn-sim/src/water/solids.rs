//! The wet parts and shadows of the shapes of bodies, a batch of one family at a time.

use super::hulls::{hull_shadow, wet_hull};
use super::primitives::{Wet, wet_ball, wet_box};
use super::rounded::{Spindle, wet_rounded_rect};
use crate::lanes::{Lanes, MAX_WIDTH, Quad, gather, lanes_of, record, scatter};
use crate::math::{Linear, Vector};
use crate::query::geometry::{box_shadow, cylinder_shadow, two_balls_shadow};
use crate::shape::Plate;
use crate::storage::{Collider, Kind, Store, Traits};
use crate::{Dim, Geometry};
use std::f32::consts::PI;

record! {
    /// A plane, in a body's frame.
    struct Waterline {
        normal: Linear<D, L>,
        /// Of the centre of mass.
        depth: L,
    }
}

/// The shapes that one formula measures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Ball,
    Box,
    /// Capsules, tapered or not, and rounded rectangles.
    Rounded,
    Cylinder,
    Hull,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::Ball, Self::Box, Self::Rounded, Self::Cylinder, Self::Hull];

    /// `None` for a shape that displaces no water.
    #[inline(always)]
    pub fn of<D: Dim>(collider: &Collider<D>) -> Option<Self> {
        match collider.kind {
            _ if collider.traits.contains(Traits::SENSOR) => None,
            Kind::Ball => Some(Self::Ball),
            Kind::Box if D::AXES == 3 || collider.solid.form.radius == 0.0 => Some(Self::Box),
            Kind::Box | Kind::Capsule | Kind::Tapered => Some(Self::Rounded),
            Kind::Cylinder => Some(Self::Cylinder),
            // A segment has no inside.
            Kind::Hull => (collider.mount.inner_radius > 0.0).then_some(Self::Hull),
            Kind::Mesh => None,
        }
    }
}

/// The shapes of a body that displace water.
pub(super) fn solids_of<D: Dim>(store: &Store<D>, body: usize) -> impl Iterator<Item = &Collider<D>> {
    let colliders = store.colliders_of(body).map(|collider| &store.colliders[collider as usize]);
    colliders.filter(|collider| Family::of(collider).is_some())
}

/// Shapes of one family, one to a lane. The lanes from `count` on repeat an earlier one.
pub(super) struct Solids<'a, D: Dim> {
    pub family: Family,
    pub colliders: [&'a Collider<D>; MAX_WIDTH],
    pub count: usize,
}

impl<D: Dim> Solids<'_, D> {
    /// In each body's frame and about its centre of mass.
    #[inline(always)]
    pub fn wet<L: Lanes>(&self, Waterline { normal, depth }: Waterline<D, L>) -> Wet<D, L> {
        let form = gather::<L, _>(|lane| &self.colliders[lane].solid.form);
        let mount = gather::<L, _>(|lane| &self.colliders[lane].mount);
        let (basis, reach) = (mount.rotation.basis(), (form.reach + form.radius).times(1.01));
        let (depth, normal) = ((depth - normal.dot(mount.offset)).within(-reach, reach), basis.resolve(normal));
        let Wet { volume, moment } = match self.family {
            Family::Ball => wet_ball::<D, L>(form.radius, normal, depth),
            Family::Box => wet_box::<D, L>(form.half_extents, normal, depth),
            Family::Hull => {
                let (waterlines, reach) = (scatter::<L, Waterline<D>>(&Waterline { normal, depth }), reach.to_array());
                let mut wets = [Wet::<D>::default(); MAX_WIDTH];
                for lane in 0..self.count.min(L::WIDTH) {
                    let (Waterline { normal, depth }, (shell, volume)) = (waterlines[lane], self.hull(lane));
                    if depth >= reach[lane] {
                        wets[lane].volume = volume;
                    } else if depth > -reach[lane] {
                        wets[lane] = wet_hull::<D, L>(shell, normal, depth);
                    }
                }
                gather::<L, _>(|lane| &wets[lane])
            }
            _ if D::AXES == 2 => wet_rounded_rect::<D, L>(form.half_extents, form.radius, normal, depth),
            _ => self.spindles::<L>().wet::<D>(normal, depth),
        };
        Wet { volume, moment: basis.combine(moment) + mount.offset * volume }
    }

    /// The areas of their shadows along a unit vector in each body's frame, or in 2D the widths.
    #[inline(always)]
    pub fn shadow<L: Lanes>(&self, direction: Linear<D, L>) -> L {
        let form = gather::<L, _>(|lane| &self.colliders[lane].solid.form);
        if self.family == Family::Ball {
            return if D::AXES == 2 { form.radius + form.radius } else { (form.radius * form.radius).times(PI) };
        }
        let direction = gather::<L, _>(|lane| &self.colliders[lane].mount.rotation).basis().resolve(direction);
        if self.family == Family::Hull {
            let (directions, mut areas) = (scatter::<L, Linear<D>>(&direction), [0.0; MAX_WIDTH]);
            for lane in 0..self.count.min(L::WIDTH) {
                areas[lane] = hull_shadow::<D, L>(self.hull(lane).0, directions[lane]);
            }
            return L::load(&areas);
        }
        if self.family == Family::Box || D::AXES == 2 {
            return box_shadow(form.half_extents, direction) + (form.radius + form.radius);
        }
        let Spindle { radii, half_height, has_balls } = self.spindles::<L>();
        let (x, z) = (direction[0], direction[D::AXES - 1]);
        let apart = (half_height + half_height) * (x * x + z * z).sqrt();
        if has_balls { two_balls_shadow(radii, apart) } else { cylinder_shadow(radii[0], direction[1], apart) }
    }

    /// Its facets and its volume.
    #[inline(always)]
    fn hull(&self, lane: usize) -> (&[Plate], f32) {
        let Geometry::Hull(hull) = &self.colliders[lane].shape.geometry else { return (&[], 0.0) };
        (hull.data.shell(), hull.data.volume())
    }

    #[inline(always)]
    fn spindles<L: Lanes>(&self) -> Spindle<L> {
        let sizes = lanes_of::<L, Quad>(|lane| match self.colliders[lane].shape.geometry {
            Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                [bottom_radius, top_radius, half_height, 0.0]
            }
            Geometry::Capsule { radius, half_height } | Geometry::Cylinder { radius, half_height } => {
                [radius, radius, half_height, 0.0]
            }
            _ => [0.0; 4],
        });
        let [bottom, top, half_height, _] = L::from_quads(|lane| sizes[lane]);
        Spindle { radii: [bottom, top], half_height, has_balls: self.family == Family::Rounded }
    }
}

#[inline(never)]
fn wet_volume<D: Dim>(store: &Store<D>, body: usize, waterline: Waterline<D>) -> f32 {
    let volumes = solids_of(store, body).filter_map(|collider| {
        let solids = Solids { family: Family::of(collider)?, colliders: [collider; MAX_WIDTH], count: 1 };
        Some(solids.wet(waterline).volume)
    });
    volumes.sum()
}

pub(super) fn volume_of<D: Dim>(store: &Store<D>, body: usize) -> f32 {
    wet_volume(store, body, Waterline { normal: Vector::unit(1), depth: f32::MAX })
}

/// The plane is in the body's frame, and its centre of mass is `depth` below it.
pub(crate) fn submerged_fraction<D: Dim>(store: &Store<D>, body: usize, normal: Linear<D>, depth: f32) -> f32 {
    let [wet, whole] = [depth, f32::MAX].map(|depth| wet_volume(store, body, Waterline { normal, depth }));
    if whole > 0.0 { (wet / whole).within(0.0, 1.0) } else { 0.0 }
}
