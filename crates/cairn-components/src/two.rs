//! The components in 2D.

use crate::{CharacterController, Collider, ColliderShape, Dimension, Joint, PhysicsSettings, Rigidbody};
use cairn_sim::{D2, Geometry};
use glam::Vec2;

/// A body in the X-Y plane.
pub type Rigidbody2D = Rigidbody<D2>;
/// Shapes in the X-Y plane.
pub type Collider2D = Collider<D2>;
/// A character in the X-Y plane.
pub type CharacterController2D = CharacterController<D2>;
/// A joint between 2D bodies, whose entities are named by `K`.
pub type Joint2D<K> = Joint<D2, K>;

impl ColliderShape<D2> {
    /// A box of this full size.
    pub fn rect(width: f32, height: f32) -> Self {
        Geometry::Box { half_extents: Vec2::new(width, height) / 2.0 }.into()
    }
}

impl Dimension for D2 {
    const RIGIDBODY: &'static str = "Rigidbody2D";
    const COLLIDER: &'static str = "Collider2D";
    const CHARACTER: &'static str = "CharacterController2D";
    const JOINT: &'static str = "Joint2D";
    const GRAVITY_AND_UP: [&'static str; 2] = ["gravity_2d", "up_2d"];

    fn gravity_and_up(settings: &PhysicsSettings) -> [Vec2; 2] {
        [settings.gravity_2d, settings.up_2d]
    }
}
