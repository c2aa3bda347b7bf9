//! What components need of a dimension, and the list of those that this build has.

use crate::PhysicsSettings;
use cairn_sim::{BodyId, Dim, Error, VehicleDef, VehicleInput, World};

/// `D2` or `D3`, with the little that differs between their components.
pub trait Dimension: Dim {
    /// The name of its rigidbody component.
    const RIGIDBODY: &'static str;
    /// The name of its collider component.
    const COLLIDER: &'static str;
    /// The name of its character component.
    const CHARACTER: &'static str;
    /// The name of its joint component.
    const JOINT: &'static str;
    /// The names of its gravity and its up direction among the settings.
    const GRAVITY_AND_UP: [&'static str; 2];

    /// The values of those two.
    fn gravity_and_up(settings: &PhysicsSettings) -> [Self::Vector; 2];

    /// Adds, replaces or removes a body's vehicle, if the dimension has vehicles.
    fn set_vehicle(_: &mut World<Self>, _: BodyId, _: Option<VehicleDef>) -> Result<(), Error> {
        Ok(())
    }

    /// Gives that vehicle its input.
    fn drive(_: &mut World<Self>, _: BodyId, _: VehicleInput) -> Result<(), Error> {
        Ok(())
    }
}

/// Work that is done once for each dimension. A closure cannot be generic, so this stands in for one.
pub trait DimensionVisitor {
    /// Does the work for `D`.
    fn visit<D: Dimension>(&mut self);
}

/// Visits the dimensions that this build has, 2D first.
pub fn for_each_dimension<V: DimensionVisitor>(visitor: V) -> V {
    let visits: &[fn(&mut V)] = &[
        #[cfg(feature = "2d")]
        V::visit::<cairn_sim::D2>,
        #[cfg(feature = "3d")]
        V::visit::<cairn_sim::D3>,
    ];
    visits.iter().fold(visitor, |mut visitor, visit| {
        visit(&mut visitor);
        visitor
    })
}
