//! What queries return. All of it is a copy, which stays as it is when the world changes.

use crate::{Dim, MeshPart, ShapeRef};

/// Where a ray or a cast shape meets a shape of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// What was hit: the body, the shape's index, and the user data of both.
    pub shape: ShapeRef,
    /// The triangle, edge, cell or tile, if the shape has such parts.
    pub part: Option<MeshPart>,
    /// On the surface that was hit. For a ray, its point at `distance`.
    pub point: D::Point,
    /// The unit normal there, out of what was hit. Zero for a ray that starts inside.
    pub normal: D::Vector,
    /// How far the ray or shape gets.
    pub distance: f32,
    /// That distance as a share of the ray's length, from 0 to 1.
    pub fraction: f32,
    /// Whether a ray starts inside the shape, or a cast shape overlaps it from the start. Then `distance` is 0.
    pub starts_inside: bool,
    /// How far along `normal` a cast shape that starts inside must move to get out. Otherwise 0.
    pub depth: f32,
}

/// How a point or shape lies against a shape of the world.
///
/// Only [`distance`](crate::distance), which has no world, leaves `shape` empty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity<D: Dim, S = ShapeRef> {
    /// What was found: the body, the shape's index, and the user data of both.
    pub shape: S,
    /// The triangle, edge, cell or tile, if the shape has such parts.
    pub part: Option<MeshPart>,
    /// The gap between the two. Where they overlap it is negative: the shortest move that parts them.
    pub distance: f32,
    /// The unit normal out of what was found: the direction of that move.
    pub normal: D::Vector,
    /// The nearest or deepest point of what was found.
    pub point: D::Point,
    /// The matching point of the query's own shape: `point + normal * distance`.
    pub own_point: D::Point,
    /// Whether the query is behind a chain, mesh or height field, where a body would not collide with it.
    pub behind: bool,
}
