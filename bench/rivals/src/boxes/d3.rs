//! What is particular to Box3D. All `unsafe` is calls into its C API.

#[path = "engine.rs"]
pub mod engine;

/// The names that both engines have, without their prefix.
mod api {
    pub use boxddd_sys::ffi::{
        b3Body_ApplyMassFromShapes as Body_ApplyMassFromShapes, b3Body_GetLinearVelocity as Body_GetLinearVelocity,
        b3Body_GetTransform as Body_GetTransform, b3Body_SetLinearVelocity as Body_SetLinearVelocity,
        b3BodyDef as BodyDef, b3BodyId as BodyId, b3BodyType_b3_dynamicBody as DYNAMIC,
        b3BodyType_b3_kinematicBody as KINEMATIC, b3BodyType_b3_staticBody as STATIC, b3Capacity as Capacity,
        b3CreateBody as CreateBody, b3CreateDistanceJoint as CreateDistanceJoint,
        b3CreatePrismaticJoint as CreatePrismaticJoint, b3CreateRevoluteJoint as CreateRevoluteJoint,
        b3CreateWeldJoint as CreateWeldJoint, b3CreateWorld as CreateWorld, b3DefaultBodyDef as DefaultBodyDef,
        b3DefaultDistanceJointDef as DefaultDistanceJointDef, b3DefaultPrismaticJointDef as DefaultPrismaticJointDef,
        b3DefaultQueryFilter as DefaultQueryFilter, b3DefaultRevoluteJointDef as DefaultRevoluteJointDef,
        b3DefaultShapeDef as DefaultShapeDef, b3DefaultWeldJointDef as DefaultWeldJointDef,
        b3DefaultWorldDef as DefaultWorldDef, b3DestroyBody as DestroyBody, b3DestroyWorld as DestroyWorld,
        b3JointDef as JointDef, b3QueryFilter as QueryFilter, b3ShapeDef as ShapeDef, b3ShapeId as ShapeId,
        b3ShapeProxy as ShapeProxy, b3Transform as Transform, b3Vec3 as Vector,
        b3World_CastRayClosest as World_CastRayClosest, b3World_CastShape as World_CastShape,
        b3World_GetContactEvents as World_GetContactEvents, b3World_GetSensorEvents as World_GetSensorEvents,
        b3World_OverlapShape as World_OverlapShape, b3World_Step as World_Step, b3WorldDef as WorldDef,
        b3WorldId as WorldId,
    };
}

use boxddd_sys::ffi::*;
use std::ffi::c_void;
use workloads::glam::{Quat, Vec3};
use workloads::{Feature, Geometry, JointKind, Part};

const LACKS: &[Feature] = &[Feature::Snapshots];
const AXES: usize = 3;
const MAX_HULL_VERTICES: i32 = 128;

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn lift_vector(b3Vec3 { x, y, z }: b3Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn rotation(rotation: Quat) -> b3Quat {
    b3Quat { v: vector(rotation.xyz()), s: rotation.w }
}

fn lift_rotation(b3Quat { v, s }: b3Quat) -> Quat {
    Quat::from_xyzw(v.x, v.y, v.z, s)
}

fn spin(spin: Vec3) -> b3Vec3 {
    vector(spin)
}

fn material(def: &mut b3ShapeDef) -> &mut b3SurfaceMaterial {
    &mut def.baseMaterial
}

pub enum Shape {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Box(Box<b3BoxHull>),
    Hull(*mut b3HullData),
    Mesh(*mut b3MeshData),
}

impl Shape {
    fn new(&Part { ref geometry, offset }: &Part) -> Self {
        let moved = |point: Vec3| vector(point + offset);
        let cloud = |points: &[Vec3]| points.iter().copied().map(moved).collect::<Vec<_>>();
        match *geometry {
            Geometry::Box { half_extents: half } => {
                Self::Box(Box::new(unsafe { b3MakeOffsetBoxHull(half.x, half.y, half.z, vector(offset)) }))
            }
            Geometry::Ball { radius } => Self::Sphere(b3Sphere { center: vector(offset), radius }),
            Geometry::Capsule { radius, half_height } => {
                let [center1, center2] = [-half_height, half_height].map(|y| moved(y * Vec3::Y));
                Self::Capsule(b3Capsule { center1, center2, radius })
            }
            Geometry::Hull { ref points } => {
                let count = points.len() as i32;
                let hull = unsafe { b3CreateHull(cloud(points).as_ptr(), count, count.min(MAX_HULL_VERTICES)) };
                assert!(!hull.is_null(), "Box3D refused a hull");
                Self::Hull(hull)
            }
            Geometry::Surface { ref vertices, ref triangles } => {
                let mut vertices = cloud(vertices);
                let mut indices: Vec<_> = triangles.as_flattened().iter().map(|&index| index as i32).collect();
                let def = b3MeshDef {
                    vertices: vertices.as_mut_ptr(),
                    indices: indices.as_mut_ptr(),
                    vertexCount: vertices.len() as _,
                    triangleCount: triangles.len() as _,
                    identifyEdges: true,
                    ..unsafe { std::mem::zeroed() }
                };
                let mesh = unsafe { b3CreateMesh(&def, std::ptr::null_mut(), 0) };
                assert!(!mesh.is_null(), "Box3D refused a mesh");
                Self::Mesh(mesh)
            }
        }
    }

    fn attach(&self, body: b3BodyId, def: &b3ShapeDef) {
        unsafe {
            match self {
                Self::Sphere(sphere) => b3CreateSphereShape(body, def, sphere),
                Self::Capsule(capsule) => b3CreateCapsuleShape(body, def, capsule),
                Self::Box(hull) => b3CreateHullShape(body, def, (&raw const **hull).cast()),
                Self::Hull(hull) => b3CreateHullShape(body, def, *hull),
                Self::Mesh(mesh) => b3CreateMeshShape(body, def, *mesh, vector(Vec3::ONE)),
            };
        }
    }
}

impl Drop for Shape {
    fn drop(&mut self) {
        match *self {
            Self::Hull(hull) => unsafe { b3DestroyHull(hull) },
            Self::Mesh(mesh) => unsafe { b3DestroyMesh(mesh) },
            _ => {}
        }
    }
}

/// For the kinds whose definitions differ from Box2D's.
fn add_particular_joint(world: b3WorldId, kind: JointKind, place: impl Fn(&mut b3JointDef)) {
    if let JointKind::Wheel { limits, frequency, damping_ratio, motor } = kind {
        let mut def = unsafe { b3DefaultWheelJointDef() };
        place(&mut def.base);
        (def.enableSuspensionSpring, def.suspensionHertz, def.suspensionDampingRatio) =
            (true, frequency, damping_ratio);
        (def.enableSuspensionLimit, [def.lowerSuspensionLimit, def.upperSuspensionLimit]) = (true, limits);
        (def.enableSpinMotor, def.spinSpeed, def.maxSpinTorque) = (true, motor.speed, motor.max_force);
        unsafe { b3CreateWheelJoint(world, &def) };
    } else {
        let mut def = unsafe { b3DefaultSphericalJointDef() };
        place(&mut def.base);
        if let JointKind::Cone { half_angle } = kind {
            (def.enableConeLimit, def.coneAngle) = (true, half_angle);
        }
        unsafe { b3CreateSphericalJoint(world, &def) };
    }
}

/// It points to `points`.
fn proxy(points: &[b3Vec3], radius: f32) -> b3ShapeProxy {
    b3ShapeProxy { points: points.as_ptr(), count: points.len() as _, radius }
}

unsafe extern "C" fn on_cast_hit(
    _: b3ShapeId,
    _: b3Pos,
    normal: b3Vec3,
    fraction: f32,
    _material: u64,
    _triangle: i32,
    _child: i32,
    nearest: *mut c_void,
) -> f32 {
    unsafe { engine::keep_hit(nearest, normal, fraction) }
}

#[derive(Default)]
struct Snapshot {}

impl Snapshot {
    fn save(&mut self, _: b3WorldId) {
        unreachable!("Box3D has no snapshots")
    }

    fn restore(&self, _: b3WorldId) {
        unreachable!("Box3D has no snapshots")
    }
}
