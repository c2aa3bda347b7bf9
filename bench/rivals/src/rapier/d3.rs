//! What is particular to 3D.

#[path = "engine.rs"]
pub mod engine;

use rapier::prelude::*;
use rapier3d as rapier;
use workloads::glam::{Quat, Vec3};

const SPIN: JointAxis = JointAxis::AngZ;

fn vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn lift_vector(vector: Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(rotation.to_array()))
}

fn lift_rotation(rotation: &Rotation) -> Quat {
    Quat::from_array(rotation.to_array())
}

fn spin(spin: Vec3) -> Vector {
    vector(spin)
}

fn cuboid(half: Vec3) -> SharedShape {
    SharedShape::cuboid(half.x, half.y, half.z)
}

fn surface(vertices: Vec<Vector>, triangles: &[[u32; 3]]) -> SharedShape {
    SharedShape::trimesh_with_flags(vertices, triangles.to_vec(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .expect("a sound mesh")
}

/// Coupled axes share the limits of the first.
fn cone(half_angle: f32) -> GenericJointBuilder {
    GenericJointBuilder::new(JointAxesMask::LIN_AXES)
        .coupled_axes(JointAxesMask::ANG_X | JointAxesMask::ANG_Y)
        .limits(JointAxis::AngX, [0.0, half_angle])
}
