//! DemiEngine's physics modules, over the same calls as `cairn.*`.

mod queries;
mod rigidbody;

use super::arguments::Vector;
use super::contact_events::enter_event;
use super::declare::Module;
use super::replies::{Sure, record};
use super::{Scripted, character, id_of, scene, services};
use mlua::Function;
use rigidbody::NamedVector;

pub fn modules<D: Scripted>() -> Vec<Module> {
    match D::DIMENSIONS {
        2 => vec![rigidbody::flat::<D>(), queries::flat::<D>()],
        _ => vec![rigidbody::solid::<D>(), queries::solid::<D>(), character_controller::<D>()],
    }
}

pub fn events() -> Module {
    Module { name: "demi.events".into(), ..services::events() }
}

pub fn physics() -> Module {
    let mut module = Module::new("demi.physics");
    scene::pausing(&mut module, ["set_enabled(enabled)", "enabled()"], false);
    for (signature, sensor) in [("on_collision(id, handler)", false), ("on_trigger(id, handler)", true)] {
        let summary = "Subscribes to an entity's enters, and returns the ids for 2D and 3D.";
        module.add_with_host(signature, summary, move |call, (id, handler): (String, Function)| {
            let subscribe =
                |dimensions| services::subscribe(call, enter_event(dimensions, sensor), handler.clone(), Some(&id));
            Ok((Sure(subscribe(2)?), Sure(subscribe(3)?)))
        });
    }
    module
}

record!(ControllerState { velocity: NamedVector, grounded: bool, ground_entity: String });

fn character_controller<D: Scripted>() -> Module {
    let mut module = Module::new("demi.physics.character_controller3d");
    module.add(
        "set_velocity(id, _)",
        "Has it walk during the next step. Y is ignored.",
        |scene, (id, velocity): (_, Vector<D>)| {
            Ok(scene.walk::<D>(id, D::lower_vector(D::lift_vector(velocity.0).with_y(0.0)))?)
        },
    );
    module.borrow(&mut character::module::<D>(), "jump", "jump(id, speed)");
    module.add("state(id)", "Its velocity and its ground.", |scene, id| {
        let state = character::state::<D>(scene, id)?;
        let ground_entity = state.ground.map(|ground| id_of(scene, ground.entity_id)).unwrap_or_default();
        Ok(ControllerState { velocity: NamedVector(state.velocity), grounded: state.grounded, ground_entity })
    });
    module
}
