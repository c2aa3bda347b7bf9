//! What a move reports.

use crate::{Dim, MeshPart, ShapeRef};

/// What a character or body stands on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The body, the shape's index, and the user data of both.
    pub shape: ShapeRef,
    /// Where it is touched.
    pub point: D::Point,
    /// The unit normal of the ground. On the edge of a stair it is that of the tread.
    pub normal: D::Vector,
    /// How the ground moves at that point, as a platform or a conveyor.
    pub velocity: D::Vector,
}

/// Something that a move ran into or stood on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bump<D: Dim> {
    /// The body, the shape's index, and the user data of both.
    pub shape: ShapeRef,
    /// The triangle, edge, cell or tile, if the shape has such parts.
    pub part: Option<MeshPart>,
    /// On that shape.
    pub point: D::Point,
    /// The unit normal there, toward the character.
    pub normal: D::Vector,
}

/// How far a shape or character gets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<D: Dim> {
    /// Where it ends, at full precision.
    pub position: D::Point,
    /// From its start to there.
    pub displacement: D::Vector,
    /// Whether there is `ground`.
    pub grounded: bool,
    /// What it stands on in the end.
    pub ground: Option<Ground<D>>,
    /// All that it touched, in order, and each face once.
    pub bumps: Vec<Bump<D>>,
}

/// What [`World::move_character_by_axes`](crate::World::move_character_by_axes) did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AxisMove<D: Dim> {
    /// Where the character ends.
    pub position: D::Point,
    /// The velocity, less its part into each thing that was hit.
    pub velocity: D::Vector,
    /// What it hit, with the normals: at most one for each axis.
    pub bumps: Vec<Bump<D>>,
    /// Whether one of those normals is within 45° of up.
    pub on_floor: bool,
    /// Whether one is within 45° of down.
    pub on_ceiling: bool,
    /// Whether one is neither.
    pub on_wall: bool,
}
