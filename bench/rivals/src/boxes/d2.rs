//! What is particular to Box2D. All `unsafe` is calls into its C API.

#[path = "engine.rs"]
pub mod engine;

/// The names that both engines have, without their prefix.
mod api {
    pub use boxdd_sys::ffi::{
        b2Body_ApplyMassFromShapes as Body_ApplyMassFromShapes, b2Body_GetLinearVelocity as Body_GetLinearVelocity,
        b2Body_GetTransform as Body_GetTransform, b2Body_SetLinearVelocity as Body_SetLinearVelocity,
        b2BodyDef as BodyDef, b2BodyId as BodyId, b2BodyType_b2_dynamicBody as DYNAMIC,
        b2BodyType_b2_kinematicBody as KINEMATIC, b2BodyType_b2_staticBody as STATIC, b2Capacity as Capacity,
        b2CreateBody as CreateBody, b2CreateDistanceJoint as CreateDistanceJoint,
        b2CreatePrismaticJoint as CreatePrismaticJoint, b2CreateRevoluteJoint as CreateRevoluteJoint,
        b2CreateWeldJoint as CreateWeldJoint, b2CreateWorld as CreateWorld, b2DefaultBodyDef as DefaultBodyDef,
        b2DefaultDistanceJointDef as DefaultDistanceJointDef, b2DefaultPrismaticJointDef as DefaultPrismaticJointDef,
        b2DefaultQueryFilter as DefaultQueryFilter, b2DefaultRevoluteJointDef as DefaultRevoluteJointDef,
        b2DefaultShapeDef as DefaultShapeDef, b2DefaultWeldJointDef as DefaultWeldJointDef,
        b2DefaultWorldDef as DefaultWorldDef, b2DestroyBody as DestroyBody, b2DestroyWorld as DestroyWorld,
        b2JointDef as JointDef, b2QueryFilter as QueryFilter, b2ShapeDef as ShapeDef, b2ShapeId as ShapeId,
        b2ShapeProxy as ShapeProxy, b2Transform as Transform, b2Vec2 as Vector,
        b2World_CastRayClosest as World_CastRayClosest, b2World_CastShape as World_CastShape,
        b2World_GetContactEvents as World_GetContactEvents, b2World_GetSensorEvents as World_GetSensorEvents,
        b2World_OverlapShape as World_OverlapShape, b2World_Step as World_Step, b2WorldDef as WorldDef,
        b2WorldId as WorldId,
    };
}

use boxdd_sys::ffi::*;
use std::ffi::c_void;
use workloads::glam::{Quat, Vec3};
use workloads::{Feature, Geometry, JointKind, Part};

const LACKS: &[Feature] = &[Feature::HullsOfManyPoints];
const AXES: usize = 2;

fn vector(Vec3 { x, y, .. }: Vec3) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn lift_vector(b2Vec2 { x, y }: b2Vec2) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

fn rotation(rotation: Quat) -> b2Rot {
    let turned_x = rotation * Vec3::X;
    b2Rot { c: turned_x.x, s: turned_x.y }
}

fn lift_rotation(rotation: b2Rot) -> Quat {
    Quat::from_rotation_z(rotation.s.atan2(rotation.c))
}

fn spin(spin: Vec3) -> f32 {
    spin.z
}

fn material(def: &mut b2ShapeDef) -> &mut b2SurfaceMaterial {
    &mut def.material
}

pub enum Shape {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Polygon(b2Polygon),
    Chain(Vec<b2Vec2>),
}

impl Shape {
    fn new(&Part { ref geometry, offset }: &Part) -> Self {
        let moved = |point: Vec3| vector(point + offset);
        let outline = |points: &[Vec3]| points.iter().copied().map(moved).collect::<Vec<_>>();
        match *geometry {
            Geometry::Box { half_extents: half } => {
                Self::Polygon(unsafe { b2MakeOffsetBox(half.x, half.y, vector(offset), rotation(Quat::IDENTITY)) })
            }
            Geometry::Ball { radius } => Self::Circle(b2Circle { center: vector(offset), radius }),
            Geometry::Capsule { radius, half_height } => {
                let [center1, center2] = [-half_height, half_height].map(|y| moved(y * Vec3::Y));
                Self::Capsule(b2Capsule { center1, center2, radius })
            }
            Geometry::Hull { ref points } => {
                let hull = unsafe { b2ComputeHull(outline(points).as_ptr(), points.len() as _) };
                assert!(hull.count > 0, "Box2D refused a hull");
                Self::Polygon(unsafe { b2MakePolygon(&hull, 0.0) })
            }
            Geometry::Surface { ref vertices, .. } => Self::Chain(outline(vertices)),
        }
    }

    fn attach(&self, body: b2BodyId, def: &b2ShapeDef) {
        unsafe {
            match self {
                Self::Circle(circle) => _ = b2CreateCircleShape(body, def, circle),
                Self::Capsule(capsule) => _ = b2CreateCapsuleShape(body, def, capsule),
                Self::Polygon(polygon) => _ = b2CreatePolygonShape(body, def, polygon),
                Self::Chain(points) => {
                    let (points, count) = (points.as_ptr(), points.len() as _);
                    b2CreateChain(body, &b2ChainDef { points, count, materials: &def.material, ..b2DefaultChainDef() });
                }
            }
        }
    }
}

/// For the kinds whose definitions differ from Box3D's.
fn add_particular_joint(world: b2WorldId, kind: JointKind, place: impl Fn(&mut b2JointDef)) {
    let JointKind::Wheel { limits, frequency, damping_ratio, motor } = kind else { unreachable!("sockets are 3D") };
    let mut def = unsafe { b2DefaultWheelJointDef() };
    place(&mut def.base);
    (def.enableSpring, def.hertz, def.dampingRatio) = (true, frequency, damping_ratio);
    (def.enableLimit, [def.lowerTranslation, def.upperTranslation]) = (true, limits);
    (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = (true, motor.speed, motor.max_force);
    unsafe { b2CreateWheelJoint(world, &def) };
}

fn proxy(points: &[b2Vec2], radius: f32) -> b2ShapeProxy {
    unsafe { b2MakeProxy(points.as_ptr(), points.len() as _, radius) }
}

unsafe extern "C" fn on_cast_hit(_: b2ShapeId, _: b2Pos, normal: b2Vec2, fraction: f32, nearest: *mut c_void) -> f32 {
    unsafe { engine::keep_hit(nearest, normal, fraction) }
}

#[derive(Default)]
struct Snapshot {
    buffer: Vec<u8>,
    size: i32,
}

impl Snapshot {
    fn save(&mut self, world: b2WorldId) {
        self.size = unsafe { b2World_Snapshot(world, self.buffer.as_mut_ptr(), self.buffer.len() as _) };
        // Box2D writes nothing into a buffer that is too small.
        if self.size as usize > self.buffer.len() {
            self.buffer.resize(2 * self.size as usize, 0);
            self.save(world);
        }
    }

    fn restore(&self, world: b2WorldId) {
        assert!(unsafe { b2World_Restore(world, self.buffer.as_ptr(), self.size) }, "Box2D refused its snapshot");
    }
}
