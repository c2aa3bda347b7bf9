//! What lets one world be built in both dimensions.

use cairn_sim::glam::{Quat, Vec2, Vec3, vec2, vec3};
use cairn_sim::{BodyDef, D2, D3, Dim, Error, Geometry, Shape};
use fastrand::Rng;
use std::f32::consts::TAU;

/// A dimension, with its values and shapes made from 3D numbers.
pub trait Space: Dim {
    /// A ball's inertia over its mass times its radius squared.
    const BALL_INERTIA: f32;

    /// A chain or mesh that follows a profile in the X-Y plane, and collides on its left: above, if X increases.
    ///
    /// In 3D it is drawn out to either side of z = 0 in four strips of the given width.
    fn surface(profile: &[Vec2], strip: f32) -> Shape<Self>;

    fn vector(x: f32, y: f32, z: f32) -> Self::Vector {
        Self::lower_vector(vec3(x, y, z))
    }

    fn point(x: f32, y: f32, z: f32) -> Self::Point {
        Self::place(vec3(x, y, z))
    }

    fn place(position: Vec3) -> Self::Point {
        Self::lower_point(position.as_dvec3())
    }

    /// The vector without what this dimension lacks.
    fn flatten(vector: Vec3) -> Vec3 {
        Self::lift_vector(Self::lower_vector(vector))
    }

    /// A rotation about Z.
    fn turn(angle: f32) -> Self::Rotation {
        Self::lower_rotation(Quat::from_rotation_z(angle))
    }

    /// An angular velocity about Z.
    fn spin(rate: f32) -> Self::Spin {
        Self::lower_spin(Vec3::Z * rate)
    }

    fn any_rotation(rng: &mut Rng) -> Self::Rotation {
        let axis = if Self::DIMENSIONS == 2 { Vec3::Z } else { any_vector(rng).normalize() };
        Self::lower_rotation(Quat::from_axis_angle(axis, rng.f32() * TAU))
    }

    /// A box of this full size.
    fn block(width: f32, height: f32, depth: f32) -> Shape<Self> {
        Shape::new(Geometry::Box { half_extents: Self::lower_vector(0.5 * vec3(width, height, depth)) })
    }

    fn cube(size: f32) -> Shape<Self> {
        Self::block(size, size, size)
    }

    fn hull(points: &[Vec3]) -> Result<Shape<Self>, Error> {
        Shape::convex_hull(&points.iter().map(|&point| Self::lower_vector(point)).collect::<Vec<_>>())
    }

    /// A thick box whose top is at y = 0.
    fn floor() -> Shape<Self> {
        Self::block(400.0, 2.0, 400.0).offset(Self::vector(0.0, -1.0, 0.0))
    }

    /// A level chain or mesh of square cells, from x = -2 to `end`.
    fn tiled_floor(end: f32, cell: f32) -> Shape<Self> {
        let xs = (0..=((end + 2.0) / cell) as u32).map(|i| i as f32 * cell - 2.0);
        Self::surface(&xs.map(|x| vec2(x, 0.0)).collect::<Vec<_>>(), cell)
    }
}

impl Space for D2 {
    const BALL_INERTIA: f32 = 0.5;

    fn surface(profile: &[Vec2], _strip: f32) -> Shape<D2> {
        Shape::chain(&profile.iter().rev().copied().collect::<Vec<_>>(), false).unwrap()
    }
}

impl Space for D3 {
    const BALL_INERTIA: f32 = 0.4;

    fn surface(profile: &[Vec2], strip: f32) -> Shape<D3> {
        let row = |point: &Vec2| [-2.0, -1.0, 0.0, 1.0, 2.0].map(|z| point.extend(z * strip));
        let vertices: Vec<Vec3> = profile.iter().flat_map(row).collect();
        let cells = (0..vertices.len() as u32 - 5).filter(|corner| corner % 5 < 4);
        let triangles: Vec<[u32; 3]> = cells.flat_map(|i| [[i, i + 1, i + 6], [i, i + 6, i + 5]]).collect();
        Shape::mesh(&vertices, &triangles).unwrap()
    }
}

/// Each coordinate is from -1 to 1.
pub fn any_vector(rng: &mut Rng) -> Vec3 {
    2.0 * vec3(rng.f32(), rng.f32(), rng.f32()) - 1.0
}

pub fn dynamic<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::dynamic().at(D::point(x, y, 0.0)).shape(shape)
}

pub fn kinematic<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::kinematic().at(D::point(x, y, 0.0)).shape(shape)
}

pub fn fixed<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::fixed().at(D::point(x, y, 0.0)).shape(shape)
}
