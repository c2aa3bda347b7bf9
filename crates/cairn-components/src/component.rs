//! What a store needs to know of each component.

use crate::{
    Change, CharacterController, Collider, Dimension, Fault, Joint, Rigidbody, Vehicle, Water, WaterExclusion,
};

/// A component that physics builds something from.
pub trait PhysicsComponent {
    /// Its name in scene files.
    const NAME: &'static str;
    /// What physics must be told when it is added, written or removed.
    const CHANGE: Change;

    /// Finds the first field that cannot be simulated.
    fn check(&self) -> Result<(), Fault>;
}

macro_rules! components {
    ($([$($generics:tt)*] $type:ty: $name:expr, $change:expr;)*) => {$(
        impl<$($generics)*> PhysicsComponent for $type {
            const NAME: &'static str = $name;
            const CHANGE: Change = $change;

            fn check(&self) -> Result<(), Fault> {
                <$type>::check(self)
            }
        }
    )*};
}

components! {
    [D: Dimension] Rigidbody<D>: D::RIGIDBODY, Change::Rigidbody(D::DIMENSIONS);
    [D: Dimension] CharacterController<D>: D::CHARACTER, Change::Rigidbody(D::DIMENSIONS);
    [D: Dimension] Collider<D>: D::COLLIDER, Change::Collider(D::DIMENSIONS);
    [D: Dimension, K: PartialEq] Joint<D, K>: D::JOINT, Change::Joint(D::DIMENSIONS);
    [D: Dimension] WaterExclusion<D>: WaterExclusion::<D>::NAME, Change::Water;
    [] Vehicle: Vehicle::NAME, Change::Vehicle;
    [] Water: Water::NAME, Change::Water;
}
