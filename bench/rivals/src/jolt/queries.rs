//! Jolt's queries. All `unsafe` is calls into its C API, and its calls back with a local as their context.

use super::{Jolt, Shape, lift_vector, vector, written};
use oxijolt_sys::*;
use std::ffi::c_void;
use std::ptr::null;
use workloads::glam::{Mat4, Vec3};
use workloads::{Geometry, Hit};

/// What a collector of overlaps returns.
const GO_ON: f32 = f32::MAX;
const STOP: f32 = -f32::MAX;

pub fn cast_ray(jolt: &Jolt, origin: Vec3, translation: Vec3) -> Option<Hit> {
    unsafe {
        let mut hit = std::mem::zeroed();
        JPH_NarrowPhaseQuery_CastRay(
            jolt.queries,
            &vector(origin),
            &vector(translation),
            &mut hit,
            null(),
            null(),
            null(),
        )
        .then(|| {
            let body = JPH_PhysicsSystem_GetBodyPtr(jolt.system, hit.bodyID);
            let point = vector(origin + hit.fraction * translation);
            let normal = written(|out| JPH_Body_GetWorldSpaceSurfaceNormal(body, hit.subShapeID2, &point, out));
            Hit { fraction: hit.fraction, normal: lift_vector(normal) }
        })
    }
}

pub struct Probe {
    shape: Shape,
    cast_settings: JPH_ShapeCastSettings,
    overlap_settings: JPH_CollideShapeSettings,
}

impl Probe {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            shape: Shape::new(geometry),
            cast_settings: unsafe { written(|out| JPH_ShapeCastSettings_Init(out)) },
            overlap_settings: unsafe { written(|out| JPH_CollideShapeSettings_Init(out)) },
        }
    }

    pub fn cast(&self, jolt: &Jolt, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        unsafe {
            JPH_NarrowPhaseQuery_CastShape(
                jolt.queries,
                self.shape.0,
                &transform(origin),
                &vector(translation),
                &self.cast_settings,
                &mut vector(origin),
                Some(keep_hit),
                (&raw mut nearest).cast(),
                null(),
                null(),
                null(),
                null(),
            );
        }
        nearest
    }

    pub fn count_overlaps(&self, jolt: &Jolt, position: Vec3, most: usize) -> usize {
        let mut wanted = most;
        unsafe {
            JPH_NarrowPhaseQuery_CollideShape(
                jolt.queries,
                self.shape.0,
                &vector(Vec3::ONE),
                &transform(position),
                &self.overlap_settings,
                &mut vector(position),
                Some(count_down),
                (&raw mut wanted).cast(),
                null(),
                null(),
                null(),
                null(),
            );
        }
        most - wanted
    }
}

fn transform(position: Vec3) -> JPH_Mat4 {
    JPH_Mat4 { column: Mat4::from_translation(position).to_cols_array_2d().map(|[x, y, z, w]| JPH_Vec4 { x, y, z, w }) }
}

/// The result shortens the cast.
unsafe extern "C" fn keep_hit(nearest: *mut c_void, hit: *const JPH_ShapeCastResult) -> f32 {
    let (nearest, hit) = unsafe { (&mut *nearest.cast::<Option<Hit>>(), &*hit) };
    let nearer = nearest.take().filter(|kept| kept.fraction < hit.fraction);
    let normal = -lift_vector(hit.penetrationAxis).normalize_or_zero();
    nearest.insert(nearer.unwrap_or(Hit { fraction: hit.fraction, normal })).fraction
}

unsafe extern "C" fn count_down(wanted: *mut c_void, _: *const JPH_CollideShapeResult) -> f32 {
    let wanted = unsafe { &mut *wanted.cast::<usize>() };
    *wanted = wanted.saturating_sub(1);
    if *wanted > 0 { GO_ON } else { STOP }
}
