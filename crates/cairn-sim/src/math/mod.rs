//! The maths of the step, over lanes and for both dimensions.

mod bounds;
mod disc;
mod polynomial;
mod rotation;
mod segment;
mod space;
mod symmetric;
mod vector;

pub(crate) use bounds::Bounds;
pub(crate) use disc::disc_segment;
pub(crate) use rotation::{Basis, Rotation};
pub(crate) use segment::{closest_between, closest_on};
pub(crate) use space::{Position, Twist, cross, spin_cross, spin_of, spin_vector, tangents};
pub(crate) use symmetric::Symmetric;
pub use vector::{Four, One, Six, Size, Three, Two, Vector, Zero};

use crate::engine::Engine;

/// A direction, offset, velocity or impulse.
pub(crate) type Linear<D, L = f32> = Vector<L, <D as Engine>::Axes>;
/// A spin, torque or small rotation: about Z alone in 2D.
pub(crate) type Angular<D, L = f32> = Vector<L, <D as Engine>::Spins>;
/// Coordinates in a contact's plane.
pub(crate) type Flat<D, L = f32> = Vector<L, <D as Engine>::Tangents>;
/// One value for each point of a contact patch.
pub(crate) type PerPoint<D, T> = Vector<T, <D as Engine>::Points>;
/// One value for each tangent of a contact's plane.
pub(crate) type PerTangent<D, T> = Vector<T, <D as Engine>::Tangents>;
