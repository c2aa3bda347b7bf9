//! `cairn.events`, `cairn.input`, `cairn.log` and `cairn.time`.

use super::arguments::as_number;
use super::declare::{Call, Module, Outcome};
use super::replies::Sure;
use crate::subscriptions::Subscription;
use mlua::{Function, MultiValue, Value};

pub fn subscribe(call: Call, event: &str, handler: Function, entity: Option<&str>) -> Outcome<u64> {
    call.host.budget.charge(50 + event.len() as u64 + entity.map_or(0, str::len) as u64);
    let owner = call.host.current.borrow().clone();
    // A script that has been removed runs to the end of its hook, but must leave nothing behind.
    let is_gone = owner.as_ref().is_some_and(|owner| owner.has_ended());
    let mut subscriptions = call.host.subscriptions.borrow_mut();
    let id = subscriptions.add(Subscription { event: event.into(), entity: entity.map(Into::into), owner, handler })?;
    if is_gone {
        subscriptions.remove(id);
    }
    Ok(id)
}

pub fn events() -> Module {
    let mut module = Module::new("cairn.events");
    module.add_with_host(
        "subscribe(name, handler, entity_id?)",
        "Calls the handler with each payload of this name, or only those with this `entity_id`. Returns an id.",
        |call, (name, handler, entity): (String, _, Option<String>)| {
            subscribe(call, &name, handler, entity.as_deref()).map(Sure)
        },
    );
    module.add_with_host("unsubscribe(subscription)", "False if there is no such subscription.", |call, id: Value| {
        let id = as_number(&id).filter(|id| id.fract() == 0.0);
        Ok(id.is_some_and(|id| call.host.subscriptions.borrow_mut().remove(id as u64)))
    });
    module.add_with_host(
        "emit(name, payload?)",
        "Calls the handlers now, oldest first, and counts them. Without a payload they get an empty table.",
        |Call { lua, host }, (name, payload): (String, Option<Value>)| {
            let payload = payload.map_or_else(|| lua.create_table().map(Value::Table), Ok)?;
            let entity = payload.as_table().and_then(|table| table.raw_get::<String>("entity_id").ok());
            let listeners = host.subscriptions.borrow().listeners(&name, entity.as_deref());
            host.budget.charge(10 * listeners.len() as u64);
            Ok(Sure(host.deliver(lua, &listeners, &payload)))
        },
    );
    module
}

pub fn input() -> Module {
    let mut module = Module::new("cairn.input");
    module.add_with_host("is_down(key)", "Whether a key or button is held.", |call, key: String| {
        Ok(call.host.context.borrow().input.is_down(&key))
    });
    module.add_with_host(
        "was_pressed(key)",
        "Whether it went down since the last step, or in `on_update` the last frame.",
        |call, key: String| Ok(call.host.context.borrow().input.was_pressed(&key)),
    );
    module.add_with_host("was_released(key)", "Whether it went up since then.", |call, key: String| {
        Ok(call.host.context.borrow().input.was_released(&key))
    });
    module.add_with_host("pointer()", "In pixels from the picture's top left corner.", |call, ()| {
        let pointer = call.host.context.borrow().input.pointer();
        Ok((Sure(pointer.x), Sure(pointer.y)))
    });
    module.add_with_host("viewport()", "The picture's width and height in pixels.", |call, ()| {
        let size = call.host.context.borrow().input.viewport();
        Ok((Sure(size.x), Sure(size.y)))
    });
    module
}

pub fn log() -> Module {
    let mut module = Module::new("cairn.log");
    module.add_with_host("info(...)", "Adds a line to the app's log, as `print` does.", |call, values: MultiValue| {
        Ok(call.host.print(values)?)
    });
    module
}

pub fn time() -> Module {
    let mut module = Module::new("cairn.time");
    module.add("fixed_dt()", "The seconds of one step.", |scene, ()| Ok(Sure(scene.settings().fixed_timestep)));
    module.add("step_count()", "How many steps have been simulated.", |scene, ()| Ok(Sure(scene.step_count())));
    module.add("elapsed()", "That many steps in seconds, at the present step.", |scene, ()| {
        Ok(Sure(scene.step_count() as f64 * f64::from(scene.settings().fixed_timestep)))
    });
    module.add("step_fraction()", "How far the frames have got into the next step, from 0 to 1.", |scene, ()| {
        Ok(Sure(scene.clock().step_fraction(scene.settings().fixed_timestep)))
    });
    module.add("dropped_time()", "The seconds that slow frames have left out.", |scene, ()| {
        Ok(Sure(scene.clock().dropped_time()))
    });
    module
}
