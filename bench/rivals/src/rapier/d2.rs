//! What is particular to 2D.

#[path = "engine.rs"]
pub mod engine;

use rapier::prelude::*;
use rapier2d as rapier;
use workloads::glam::{Quat, Vec3};

const SPIN: JointAxis = JointAxis::AngX;

fn vector(vector: Vec3) -> Vector {
    Vector::new(vector.x, vector.y)
}

fn lift_vector(vector: Vector) -> Vec3 {
    Vec3::new(vector.x, vector.y, 0.0)
}

fn pose(position: Vec3, rotation: Quat) -> Pose {
    let turned_x = rotation * Vec3::X;
    Pose::from_parts(vector(position), Rotation::from_cos_sin_unchecked(turned_x.x, turned_x.y))
}

fn lift_rotation(rotation: &Rotation) -> Quat {
    Quat::from_rotation_z(rotation.angle())
}

fn spin(spin: Vec3) -> f32 {
    spin.z
}

fn cuboid(half: Vec3) -> SharedShape {
    SharedShape::cuboid(half.x, half.y)
}

fn surface(vertices: Vec<Vector>, _triangles: &[[u32; 3]]) -> SharedShape {
    ColliderBuilder::oriented_polyline(vertices, None).shape
}

fn cone(_half_angle: f32) -> GenericJointBuilder {
    unreachable!("a cone joint is 3D")
}
