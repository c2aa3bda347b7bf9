//! What a dimension gives the engine. The trait cannot be named outside the crate, which seals [`Dim`].

use crate::math::Size;
use crate::world::Entry;

#[doc(hidden)]
pub trait Engine: Sized + 'static {
    type Axes: Size;
    /// The axes of rotation.
    type Spins: Size;
    /// The axes and the spins together.
    type Freedoms: Size;
    /// The directions in a contact's plane.
    type Tangents: Size;
    /// The axes of rotation about a contact's normal.
    type Twists: Size;
    /// The most points of a contact patch.
    type Points: Size;

    /// What a vector and a number leave of a quad.
    type Spare: Size;

    const AXES: usize = Self::Axes::LEN;
    const SPINS: usize = Self::Spins::LEN;
    const FREEDOMS: usize = Self::Freedoms::LEN;
    const TANGENTS: usize = Self::Tangents::LEN;
    const POINTS: usize = Self::Points::LEN;

    fn entry() -> &'static Entry<Self>
    where
        Self: crate::Dim;
}
