//! The components in 3D.

use crate::{CharacterController, Collider, ColliderShape, Dimension, Joint, PhysicsSettings, Rigidbody};
use cairn_sim::{BodyId, D3, Error, Geometry, VehicleDef, VehicleInput, World};
use glam::Vec3;

/// A body in space.
pub type Rigidbody3D = Rigidbody<D3>;
/// Shapes in space.
pub type Collider3D = Collider<D3>;
/// A character in space.
pub type CharacterController3D = CharacterController<D3>;
/// A joint between 3D bodies, whose entities are named by `K`.
pub type Joint3D<K> = Joint<D3, K>;

impl ColliderShape<D3> {
    /// A box of this full size.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Geometry::Box { half_extents: Vec3::new(width, height, depth) / 2.0 }.into()
    }
}

impl Dimension for D3 {
    const RIGIDBODY: &'static str = "Rigidbody3D";
    const COLLIDER: &'static str = "Collider3D";
    const CHARACTER: &'static str = "CharacterController3D";
    const JOINT: &'static str = "Joint3D";
    const GRAVITY_AND_UP: [&'static str; 2] = ["gravity_3d", "up_3d"];

    fn gravity_and_up(settings: &PhysicsSettings) -> [Vec3; 2] {
        [settings.gravity_3d, settings.up_3d]
    }

    fn set_vehicle(world: &mut World<Self>, chassis: BodyId, def: Option<VehicleDef>) -> Result<(), Error> {
        match (world.vehicle(chassis), def) {
            (None, None) => Ok(()),
            (None, Some(def)) => world.add_vehicle(chassis, def),
            (Some(_), Some(def)) => world.set_vehicle(chassis, def),
            (Some(_), None) => world.remove_vehicle(chassis),
        }
    }

    fn drive(world: &mut World<Self>, chassis: BodyId, input: VehicleInput) -> Result<(), Error> {
        world.drive(chassis, input)
    }
}
