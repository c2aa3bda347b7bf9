//! Jolt's shapes. All `unsafe` is calls into its C API.

use super::{checked, initialize, quaternion, vector};
use oxijolt_sys::*;
use workloads::glam::{Quat, Vec3};
use workloads::{Geometry, Part};

/// Jolt itself shrinks it where a box or hull is too small.
const CONVEX_RADIUS: f32 = JPH_DEFAULT_CONVEX_RADIUS as f32;

/// One counted reference.
pub struct Shape(pub *mut JPH_Shape);

impl Shape {
    pub fn new(geometry: &Geometry) -> Self {
        let vectors = |points: &[Vec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
        initialize();
        unsafe {
            let convex: *mut JPH_ConvexShape = match *geometry {
                Geometry::Box { half_extents } => JPH_BoxShape_Create(&vector(half_extents), CONVEX_RADIUS).cast(),
                Geometry::Ball { radius } => JPH_SphereShape_Create(radius).cast(),
                Geometry::Capsule { radius, half_height } => JPH_CapsuleShape_Create(half_height, radius).cast(),
                Geometry::Hull { ref points } => {
                    let def =
                        JPH_ConvexHullShapeSettings_Create(vectors(points).as_ptr(), points.len() as _, CONVEX_RADIUS);
                    let hull = checked(JPH_ConvexHullShapeSettings_CreateShape(def), "hull");
                    JPH_ShapeSettings_Destroy(def.cast());
                    hull.cast()
                }
                Geometry::Surface { ref vertices, ref triangles } => return Self::mesh(&vectors(vertices), triangles),
            };
            JPH_ConvexShape_SetDensity(convex, workloads::DENSITY);
            Self(convex.cast())
        }
    }

    fn mesh(vertices: &[JPH_Vec3], triangles: &[[u32; 3]]) -> Self {
        unsafe {
            let indexed = |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle { i1, i2, i3, ..std::mem::zeroed() };
            let faces: Vec<_> = triangles.iter().map(indexed).collect();
            let def =
                JPH_MeshShapeSettings_Create2(vertices.as_ptr(), vertices.len() as _, faces.as_ptr(), faces.len() as _);
            let mesh = checked(JPH_MeshShapeSettings_CreateShape(def), "mesh");
            JPH_ShapeSettings_Destroy(def.cast());
            Self(mesh.cast())
        }
    }

    pub fn of_parts(parts: &[Part]) -> Self {
        if let [Part { geometry, offset }] = parts
            && *offset == Vec3::ZERO
        {
            return Self::new(geometry);
        }
        let shapes: Vec<_> = parts.iter().map(|part| Self::new(&part.geometry)).collect();
        unsafe {
            let def = JPH_StaticCompoundShapeSettings_Create();
            for (part, shape) in parts.iter().zip(&shapes) {
                JPH_CompoundShapeSettings_AddShape2(
                    def.cast(),
                    &vector(part.offset),
                    &quaternion(Quat::IDENTITY),
                    shape.0,
                    0,
                );
            }
            let compound = checked(JPH_StaticCompoundShape_Create(def), "compound");
            JPH_ShapeSettings_Destroy(def.cast());
            Self(compound.cast())
        }
    }
}

impl Drop for Shape {
    fn drop(&mut self) {
        unsafe { JPH_Shape_Destroy(self.0) }
    }
}
