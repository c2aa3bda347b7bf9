//! The modules `cairn.*` and `demi.*`.

mod arguments;
mod body;
mod character;
mod contact_events;
mod declare;
mod definitions;
mod demi;
mod entity;
mod filter;
mod found;
mod geometry;
mod ids;
mod joint;
mod query;
mod replies;
mod scene;
mod services;
mod slot;
mod step_contacts;
mod transform;
#[cfg(feature = "3d")]
mod vehicle;
mod world;

pub use definitions::type_definitions;
pub use ids::{KnownIds, id_of};
pub use replies::Constructors;
pub use step_contacts::StepContacts;

use crate::host::Host;
use cairn_scene::{Dimension, Scene};
use declare::Module;
use ids::{find, with_id};
use mlua::Lua;
use replies::Array;
use std::rc::Rc;

/// A dimension as scripts see it: its modules' names, and how its spins and rotations are written.
pub trait Scripted: Dimension {
    const SPIN_NUMBERS: usize;
    const ROTATION_NUMBERS: usize;

    fn rotation_from(numbers: [f64; 4]) -> Self::Rotation;
    fn rotation_numbers(rotation: Self::Rotation) -> Array;

    fn spin_from([x, y, z, _]: [f64; 4]) -> Self::Spin {
        Self::lower_spin(if Self::DIMENSIONS == 2 { glam::dvec3(0.0, 0.0, x) } else { glam::dvec3(x, y, z) }.as_vec3())
    }

    fn spin_numbers(spin: Self::Spin) -> Array {
        Array::new(&Self::lift_spin(spin).to_array()[3 - Self::SPIN_NUMBERS..])
    }

    /// Applies the scene's changes so far, so that what is read next has them. Faults wait for the step to report them.
    #[inline]
    fn settle(scene: &mut Scene) {
        scene.space::<Self>();
    }

    /// A module such as `cairn.body2d`.
    fn module(stem: &str) -> Module {
        Module::new(format!("{stem}{}d", Self::DIMENSIONS))
    }
}

#[cfg(feature = "2d")]
impl Scripted for cairn_sim::D2 {
    const SPIN_NUMBERS: usize = 1;
    const ROTATION_NUMBERS: usize = 1;

    fn rotation_from([angle, ..]: [f64; 4]) -> f32 {
        angle as f32
    }

    fn rotation_numbers(angle: f32) -> Array {
        Array::new(&[angle])
    }
}

#[cfg(feature = "3d")]
impl Scripted for cairn_sim::D3 {
    const SPIN_NUMBERS: usize = 3;
    const ROTATION_NUMBERS: usize = 4;

    fn rotation_from(numbers: [f64; 4]) -> glam::Quat {
        glam::DQuat::from_array(numbers).as_quat()
    }

    fn rotation_numbers(rotation: glam::Quat) -> Array {
        Array::new(&rotation.to_array())
    }
}

fn modules() -> Vec<Module> {
    fn of<D: Scripted>() -> Vec<Module> {
        let own = [body::module::<D>(), character::module::<D>(), joint::module::<D>(), query::module::<D>()];
        own.into_iter().chain([world::water::<D>(), world::module::<D>()]).chain(demi::modules::<D>()).collect()
    }
    let dimensions: &[fn() -> Vec<Module>] = &[
        #[cfg(feature = "2d")]
        of::<cairn_sim::D2>,
        #[cfg(feature = "3d")]
        of::<cairn_sim::D3>,
    ];
    let shared = [
        entity::module(),
        entity::script(),
        geometry::ray(),
        geometry::rotation(),
        scene::module(),
        scene::scenes(),
        services::events(),
        services::input(),
        services::log(),
        services::time(),
        transform::module(),
        #[cfg(feature = "3d")]
        vehicle::module(),
        demi::events(),
        demi::physics(),
    ];
    shared.into_iter().chain(dimensions.iter().flat_map(|modules| modules())).collect()
}

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    for module in modules() {
        let (table, is_terse) = (lua.create_table()?, module.is_terse());
        for function in module.functions {
            table.raw_set(function.name(), function.into_function(lua, host.clone(), is_terse)?)?;
        }
        table.set_readonly(true);
        host.engine_modules.borrow_mut().insert(module.name, table);
    }
    Ok(())
}
