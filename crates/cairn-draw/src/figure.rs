//! A world's shapes and joints, lifted to 3D and placed in the world, so that no painter needs to be generic.

use crate::bounds::Bounds;
use crate::colours;
use cairn_sim::{Body, BodyId, BodyType, Dim, Geometry, MeshSource, World};
use glam::{DQuat, DVec3, Vec3};
use rustc_hash::FxHashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub(crate) enum Form {
    Box {
        half_extents: DVec3,
    },
    /// A capsule along Y. With no height it is a ball.
    Round {
        radius: f64,
        half_height: f64,
    },
    /// In 2D, everything within `radius` of a rectangle.
    RoundedBox {
        half_extents: DVec3,
        radius: f64,
    },
    /// In 3D, two balls on the Y axis and the cone between them.
    Tapered {
        top: f64,
        bottom: f64,
        half_height: f64,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Hull {
        faces: Vec<Vec<DVec3>>,
    },
    /// Triangles, or in 2D segments with their end repeated.
    Surface {
        facets: Vec<[DVec3; 3]>,
    },
    /// In 2D, edges in no order that enclose what is solid, counter-clockwise. A lone one is a segment.
    Region {
        edges: Vec<[DVec3; 2]>,
    },
}

pub(crate) struct Figure {
    pub(crate) form: Form,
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

/// Every shape: static ones first, then kinematic, then dynamic, in the same order from frame to frame.
pub(crate) fn figures<D: Dim>(world: &World<D>) -> Vec<Figure> {
    let jointed: FxHashSet<BodyId> = world.joints().flat_map(|(_, joint)| [joint.body_a, joint.body_b]).collect();
    let seed = |body: &Body<D>| BuildHasherDefault::<DefaultHasher>::default().hash_one(body.id());
    let mut bodies: Vec<_> = world.bodies().map(|body| (seed(body), body)).collect();
    bodies.sort_by_key(|&(seed, body)| {
        (body.body_type() != BodyType::Static, body.body_type() == BodyType::Dynamic, seed)
    });
    let shapes = bodies.iter().flat_map(|&(seed, body)| world.shapes(body.id()).map(move |shape| (seed, body, shape)));
    shapes
        .map(|(seed, body, shape)| Figure {
            form: Form::of(&shape.geometry),
            position: to_world(body, shape.offset),
            rotation: (body.quaternion().as_dquat() * D::lift_rotation(shape.rotation).as_dquat()).normalize(),
            colour: colours::of_body(body.body_type(), D::DIMENSIONS, seed),
            body_type: body.body_type(),
            jointed: jointed.contains(&body.id()),
        })
        .collect()
}

pub(crate) fn pins<D: Dim>(world: &World<D>) -> Vec<Pin> {
    let thickness = |body| {
        let sizes = world.shapes(body).map(|shape| Form::of(&shape.geometry).bounds().size().truncate().min_element());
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

impl Form {
    fn of<D: Dim>(geometry: &Geometry<D>) -> Self {
        let widen = |vector| D::lift_vector(vector).as_dvec3();
        match *geometry {
            Geometry::Box { half_extents } => Self::Box { half_extents: widen(half_extents) },
            Geometry::Ball { radius } => Self::Round { radius: radius.into(), half_height: 0.0 },
            Geometry::Capsule { radius, half_height } => {
                Self::Round { radius: radius.into(), half_height: half_height.into() }
            }
            Geometry::RoundedBox { half_extents, radius } => {
                Self::RoundedBox { half_extents: widen(half_extents), radius: radius.into() }
            }
            Geometry::TaperedCapsule { top_radius, bottom_radius, half_height } => {
                Self::Tapered { top: top_radius.into(), bottom: bottom_radius.into(), half_height: half_height.into() }
            }
            Geometry::Cylinder { radius, half_height } => {
                Self::Cylinder { radius: radius.into(), half_height: half_height.into() }
            }
            Geometry::Hull(ref hull) if hull.is_segment() => {
                Self::Region { edges: vec![[0, 1].map(|end| widen(hull.points()[end]))] }
            }
            Geometry::Mesh(ref mesh) if matches!(mesh.source(), MeshSource::Tilemap(_)) => {
                Self::Region { edges: mesh.facets().map(|[start, end, _]| [start, end].map(widen)).collect() }
            }
            Geometry::Hull(ref hull) => {
                Self::Hull { faces: hull.faces().map(|face| face.into_iter().map(widen).collect()).collect() }
            }
            Geometry::Mesh(ref mesh) => Self::Surface { facets: mesh.facets().map(|facet| facet.map(widen)).collect() },
        }
    }

    fn bounds(&self) -> Bounds {
        match *self {
            Self::Box { half_extents } => Bounds::around(DVec3::ZERO, half_extents),
            Self::Round { radius, half_height } => Bounds::around(DVec3::ZERO, DVec3::Y * half_height + radius),
            Self::RoundedBox { half_extents, radius } => Bounds::around(DVec3::ZERO, half_extents + radius),
            Self::Tapered { top, bottom, half_height } => [(top, half_height), (bottom, -half_height)]
                .into_iter()
                .flat_map(|(radius, y)| [DVec3::Y * y - radius, DVec3::Y * y + radius])
                .collect(),
            Self::Cylinder { radius, half_height } => {
                Bounds::around(DVec3::ZERO, DVec3::splat(radius).with_y(half_height))
            }
            Self::Region { ref edges } if edges.is_empty() => Bounds::around(DVec3::ZERO, DVec3::ZERO),
            Self::Region { ref edges } => edges.iter().flatten().copied().collect(),
            Self::Hull { ref faces } => faces.iter().flatten().copied().collect(),
            Self::Surface { ref facets } => facets.iter().flatten().copied().collect(),
        }
    }
}

impl Figure {
    pub(crate) fn to_world(&self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    pub(crate) fn to_local(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// The corners of a box that holds it.
    pub(crate) fn corners(&self) -> [DVec3; 8] {
        match self.form {
            // A box that turned with a ball would make it seem to swell and shrink.
            Form::Round { radius, half_height: 0.0 } => Bounds::around(self.position, DVec3::splat(radius)).corners(),
            _ => self.form.bounds().corners().map(|corner| self.to_world(corner)),
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.corners().into_iter().collect()
    }
}
