//! A shape on a body, as the step sees it.

use super::records::{Form, Mount, Placement, Solid};
use super::{Common, Key, NONE, Store};
use crate::lanes::Lanes;
use crate::math::{Linear, Rotation, Vector};
use crate::narrow_phase::Detail;
use crate::shape::unit_rotation;
use crate::tuning::{DRIFT_SHARE, MAX_DRIFT};
use crate::{Body, BodyDef, BodyType, Dim, Error, Filter, Geometry, Mesh, OneWay, Settings, Shape, ShapeRef};

/// The first shape of a pair is never of a lower kind than the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Kind {
    Ball,
    Capsule,
    Tapered,
    Cylinder,
    Hull,
    Box,
    Mesh,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Ball, Self::Capsule, Self::Tapered, Self::Cylinder, Self::Hull, Self::Box, Self::Mesh];

    pub fn of<D: Dim>(geometry: &Geometry<D>) -> Self {
        match *geometry {
            Geometry::Ball { .. } => Self::Ball,
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } if top_radius != bottom_radius => Self::Tapered,
            Geometry::Capsule { .. } | Geometry::TaperedCapsule { .. } => Self::Capsule,
            Geometry::Cylinder { .. } => Self::Cylinder,
            Geometry::Hull(_) => Self::Hull,
            Geometry::Box { .. } | Geometry::RoundedBox { .. } => Self::Box,
            Geometry::Mesh(_) => Self::Mesh,
        }
    }

    /// Whether the core itself is curved. Only 3D has such shapes.
    #[inline(always)]
    pub fn is_smooth(self) -> bool {
        matches!(self, Self::Tapered | Self::Cylinder)
    }

    /// Whether the narrow phase reads the shape's [`Collider::detail`].
    #[inline(always)]
    pub fn has_detail(self) -> bool {
        matches!(self, Self::Hull | Self::Tapered)
    }
}

bitflags::bitflags! {
    /// What sets a collider apart, so that the usual one needs no look at its [`Shape`]. A pair has those of both.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    pub(crate) struct Traits: u16 {
        /// On a static or kinematic body.
        const GROUND = 1;
        const FILTERED = 1 << 1;
        const SENSOR = 1 << 2;
        const CONTINUOUS = 1 << 3;
        const BOUNCY = 1 << 4;
        const RESISTS_ROLLING = 1 << 5;
        const CONVEYOR = 1 << 6;
        const ONE_WAY = 1 << 7;
        const PRE_SOLVE = 1 << 8;
        const HIT_EVENTS = 1 << 9;
        const STAY_EVENTS = 1 << 10;
        /// Its patches have a [`Surface`](crate::contacts::Surface).
        const SURFACED = Self::BOUNCY.bits() | Self::RESISTS_ROLLING.bits() | Self::CONVEYOR.bits();
        /// Its patches need a look in every step.
        const SPECIAL = Self::CONVEYOR.bits() | Self::ONE_WAY.bits() | Self::PRE_SOLVE.bits() | Self::HIT_EVENTS.bits();
    }
}

impl Traits {
    fn of<D: Dim>(shape: &Shape<D>, body: &BodyDef<D>, restitution: f32) -> Self {
        let all = [
            (Self::GROUND, body.body_type != BodyType::Dynamic),
            (Self::FILTERED, shape.filter != Filter::default()),
            (Self::SENSOR, shape.sensor),
            (Self::CONTINUOUS, body.continuous),
            (Self::BOUNCY, restitution > 0.0),
            (Self::RESISTS_ROLLING, shape.rolling_resistance > 0.0),
            (Self::CONVEYOR, shape.surface_velocity != Default::default()),
            (Self::ONE_WAY, shape.one_way != OneWay::Off),
            (Self::PRE_SOLVE, shape.pre_solve),
            (Self::HIT_EVENTS, shape.hit_events),
            (Self::STAY_EVENTS, shape.stay_events),
        ];
        all.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[repr(C)]
pub(crate) struct Collider<D: Dim> {
    pub solid: Solid<D>,
    pub mount: Mount<D>,
    pub body: Key,
    /// The body's next collider.
    pub next: u32,
    pub kind: Kind,
    pub traits: Traits,
    pub key: Key,
    pub restitution: f32,
    /// The shape's, where a test finds it sooner.
    pub geometry: Geometry<D>,
    pub shape: Common<Shape<D>>,
    pub name: ShapeRef,
}

impl<D: Dim> Clone for Collider<D> {
    fn clone(&self) -> Self {
        Self { geometry: self.geometry.clone(), shape: self.shape.clone(), ..*self }
    }

    /// Between snapshots most colliders keep their shape, whose counts of references are then left alone.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !std::ptr::eq(&*self.shape, &*source.shape) {
            (self.geometry, self.shape) = (source.geometry.clone(), source.shape.clone());
        }
        Self { solid: self.solid, mount: self.mount, body: self.body, next: self.next, kind: self.kind, .. } = *source;
        Self { traits: self.traits, key: self.key, restitution: self.restitution, name: self.name, .. } = *source;
    }
}

impl<D: Dim> Collider<D> {
    /// The body's shape with this index, not yet in its `store` or placed. `unit` is in units per metre.
    pub fn new(def: &BodyDef<D>, index: usize, body: &Body<D>, store: &Store<D>, unit: f32) -> Result<Self, Error> {
        let (shape, center_of_mass) = (&def.shapes[index], body.local_center);
        let name =
            ShapeRef { body: body.id, index: index as u32, body_user_data: def.user_data, user_data: shape.user_data };
        let (friction, restitution) = def.material_of(shape);
        let traits = Traits::of(shape, def, restitution);
        let extent = shape.geometry.extent();
        let kind = Kind::of(&shape.geometry);
        let rotation = Rotation::<D>::new(unit_rotation("rotation", D::lift_rotation(shape.rotation))?);
        let origin = Vector::lower(D::lift_vector(shape.offset)) - center_of_mass;
        let offset = origin + rotation.apply(Vector::lower(extent.center));
        let form = Form {
            half_extents: Vector::lower(extent.half_extents),
            radius: extent.radius,
            reach: extent.reach,
            // A mesh or segment has no thickness to go by.
            drift: if extent.inner_radius == 0.0 {
                MAX_DRIFT * unit
            } else {
                (DRIFT_SHARE * extent.inner_radius).lesser(MAX_DRIFT * unit)
            },
            friction,
        };
        let mount = Mount {
            offset,
            rotation,
            box_center: Vector::lower(extent.bounds_center),
            swing_radius: offset.length() + extent.reach,
            inner_radius: extent.inner_radius,
        };
        let solid = Solid { form, placement: Placement::default() };
        let known =
            Common::find(&store.colliders, store.colliders.next_index(), |other| &other.shape, |other| other == shape);
        let (geometry, shape) = (shape.geometry.clone(), known.unwrap_or_else(|| Common::new(shape.clone())));
        Ok(Self {
            solid,
            mount,
            body: body.key,
            next: NONE,
            kind,
            traits,
            key: Key(NONE),
            restitution,
            geometry,
            shape,
            name,
        })
    }

    #[inline(always)]
    pub fn detail(&self) -> Detail<'_> {
        match &self.geometry {
            Geometry::Hull(hull) => Detail::Hull(&hull.data),
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } => Detail::Taper(top_radius - bottom_radius),
            _ => Detail::None,
        }
    }

    /// The kind is [`Kind::Mesh`].
    #[inline(always)]
    pub fn mesh(&self) -> &Mesh<D> {
        let Geometry::Mesh(mesh) = &self.geometry else { unreachable!("the kind follows the geometry") };
        mesh
    }

    /// The radius on which it rolls, or 0 if it cannot.
    pub fn rolling_radius(&self) -> f32 {
        if matches!(self.kind, Kind::Hull | Kind::Box | Kind::Mesh) { 0.0 } else { self.mount.inner_radius }
    }

    /// Whether two colliders can ever touch or overlap.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        let (either, both) = (self.traits | other.traits, self.traits & other.traits);
        let acts = if either.contains(Traits::SENSOR) {
            !both.contains(Traits::SENSOR)
        } else {
            !both.contains(Traits::GROUND)
        };
        acts && self.body != other.body
            && self.kind.min(other.kind) != Kind::Mesh
            && (!either.contains(Traits::FILTERED) || self.shape.filter.allows(&other.shape.filter))
    }

    /// Whether a one-way platform blocks what lies in the direction `outward`. `None` for any other shape.
    pub fn solid_toward(&self, outward: Linear<D>, settings: &Settings<D>) -> Option<bool> {
        // The cosine of the steepest part of a corner that still carries.
        const CARRIES: f32 = 0.25;
        let side = match self.shape.one_way {
            OneWay::Off => return None,
            OneWay::Up => Vector::lower(D::lift_vector(settings.up)),
            OneWay::Toward(side) => self.solid.placement.rotation.apply(Vector::lower(D::lift_vector(side))),
        };
        Some(outward.dot(side) > CARRIES * side.length())
    }

    /// Whether this is the first shape of a pair with `other`. The work is done around the second's centre,
    /// so among shapes of one kind that is the smaller.
    pub fn leads(&self, other: &Self) -> bool {
        (self.kind, self.solid.form.reach) >= (other.kind, other.solid.form.reach)
    }
}
