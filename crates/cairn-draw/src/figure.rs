//! A world's shapes and joints, placed in the world.

use crate::bounds::Bounds;
use crate::colours;
use cairn_sim::{Body, BodyId, BodyType, Dim, Geometry, World};
use glam::{DQuat, DVec3, Vec3};
use rustc_hash::FxHashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

#[derive(Clone)]
pub(crate) struct Figure<D: Dim> {
    pub(crate) geometry: Geometry<D>,
    /// In its own frame.
    pub(crate) extent: Bounds,
    pub(crate) position: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) colour: Vec3,
    pub(crate) body_type: BodyType,
    pub(crate) jointed: bool,
}

/// Where a joint holds its first body, and how big the smaller of its two bodies is across.
pub(crate) struct Pin {
    pub(crate) position: DVec3,
    pub(crate) room: f64,
}

/// Every shape: static ones first, then kinematic, then dynamic, then wheels, in the same order from frame to frame.
pub(crate) fn figures<D: Dim>(world: &World<D>) -> Vec<Figure<D>> {
    let jointed: FxHashSet<BodyId> = world.joints().flat_map(|(_, joint)| [joint.body_a, joint.body_b]).collect();
    let seed = |body: &Body<D>| BuildHasherDefault::<DefaultHasher>::default().hash_one(body.id());
    let mut bodies: Vec<_> = world.bodies().filter(|body| body.is_enabled()).map(|body| (seed(body), body)).collect();
    bodies.sort_by_key(|&(seed, body)| {
        (body.body_type() != BodyType::Static, body.body_type() == BodyType::Dynamic, seed)
    });
    let shapes = bodies.iter().flat_map(|&(seed, body)| world.shapes(body.id()).map(move |shape| (seed, body, shape)));
    shapes
        .map(|(seed, body, shape)| Figure {
            geometry: shape.geometry.clone(),
            extent: extent_of(&shape.geometry),
            position: to_world(body, shape.offset),
            rotation: (body.quaternion().as_dquat() * D::lift_rotation(shape.rotation).as_dquat()).normalize(),
            colour: if shape.sensor {
                colours::SENSOR
            } else {
                colours::of_body(body.body_type(), D::DIMENSIONS, seed)
            },
            body_type: body.body_type(),
            jointed: jointed.contains(&body.id()),
        })
        .chain(wheels(world))
        .collect()
}

fn wheels<D: Dim>(world: &World<D>) -> impl Iterator<Item = Figure<D>> {
    world.vehicles().filter(|&(chassis, _)| world[chassis].is_enabled()).flat_map(move |(chassis, def)| {
        let upright = DQuat::from_rotation_arc(DVec3::Y, def.up.as_dvec3().cross(def.forward.as_dvec3()).normalize());
        world.wheels(chassis).map(move |wheel| {
            let geometry = Geometry::Cylinder { radius: wheel.radius, half_height: 0.5 * wheel.width };
            Figure {
                extent: extent_of(&geometry),
                geometry,
                position: wheel.position,
                rotation: (wheel.rotation.as_dquat() * upright).normalize(),
                colour: colours::TYRE,
                body_type: world[chassis].body_type(),
                jointed: false,
            }
        })
    })
}

pub(crate) fn pins<D: Dim>(world: &World<D>) -> Vec<Pin> {
    let thickness = |body| {
        let sizes = world.shapes(body).map(|shape| extent_of(&shape.geometry).size().truncate().min_element());
        sizes.fold(f64::INFINITY, f64::min)
    };
    let pins = world.joints().map(|(_, joint)| Pin {
        position: to_world(&world[joint.body_a], joint.anchor_a.unwrap_or_default()),
        room: thickness(joint.body_a).min(thickness(joint.body_b)),
    });
    pins.collect()
}

fn to_world<D: Dim>(body: &Body<D>, local: D::Vector) -> DVec3 {
    D::lift_point(body.position()) + body.quaternion().as_dquat() * D::lift_vector(local).as_dvec3()
}

/// A tilemap without a solid tile has no faces, and counts as a point.
fn extent_of<D: Dim>(geometry: &Geometry<D>) -> Bounds {
    let mut extent = Bounds::EMPTY;
    geometry
        .for_each_face(2, |face| extent = face.iter().fold(extent, |extent, corner| extent.with(corner.as_dvec3())));
    if extent.is_empty() { extent.with(DVec3::ZERO) } else { extent }
}

impl<D: Dim> Figure<D> {
    /// Visits each face's corners in the world. See [`Geometry::for_each_face`].
    pub(crate) fn for_each_face(&self, sides: u32, mut visit: impl FnMut(&[DVec3])) {
        let mut placed = Vec::new();
        self.geometry.for_each_face(sides, |face| {
            placed.clear();
            placed.extend(face.iter().map(|corner| self.to_world(corner.as_dvec3())));
            visit(&placed);
        });
    }

    /// The radius of its widest curve, or 0.
    pub(crate) fn roundness(&self) -> f64 {
        f64::from(match self.geometry {
            Geometry::Ball { radius }
            | Geometry::Capsule { radius, .. }
            | Geometry::Cylinder { radius, .. }
            | Geometry::RoundedBox { radius, .. } => radius,
            Geometry::TaperedCapsule { top_radius, bottom_radius, .. } => top_radius.max(bottom_radius),
            Geometry::Box { .. } | Geometry::Hull(_) | Geometry::Mesh(_) => 0.0,
        })
    }

    pub(crate) fn to_world(&self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    pub(crate) fn to_local(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// The corners of a box that holds it.
    pub(crate) fn corners(&self) -> [DVec3; 8] {
        match self.geometry {
            // A box that turned with a ball would make it seem to swell and shrink.
            Geometry::Ball { radius } => Bounds::around(self.position, DVec3::splat(radius.into())).corners(),
            _ => self.extent.corners().map(|corner| self.to_world(corner)),
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.corners().into_iter().collect()
    }
}
