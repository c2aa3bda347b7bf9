//! `cairn.entity` and `cairn.script`.

use super::declare::{Call, Module, Outcome, decline};
use super::find;
use cairn_scene::{Entity, Scene};
use mlua::{Function, MultiValue, Value};
use serde_json::Value as Json;

/// What adding an entity counts as. It bounds the memory that an endless loop can take outside Lua.
pub const SPAWN_WORK: u64 = 200;

/// An entity and its descendants, parents first.
pub fn family(scene: &Scene, root: Entity) -> Vec<Entity> {
    let (mut all, mut index) = (vec![root], 0);
    while let Some(&entity) = all.get(index) {
        all.extend(scene.children(entity));
        index += 1;
    }
    all
}

/// Calls `on_destroy` for an entity and its descendants, while they are still there.
pub fn end_scripts(Call { lua, host }: Call, root: Entity) {
    let family = family(&host.scene(), root);
    host.budget.charge(10 * family.len() as u64);
    family.into_iter().filter_map(|entity| host.instance(entity)).for_each(|instance| host.destroy(lua, &instance));
}

fn spawn(Call { lua, host }: Call, mut entity: Json) -> Outcome<Entity> {
    let mut count = host.spawn_count.get();
    if let Some(fields) = entity.as_object_mut().filter(|fields| !fields.contains_key("id")) {
        let mut ids = std::iter::repeat_with(|| {
            count += 1;
            format!("spawned_{count}")
        });
        fields.insert("id".into(), ids.find(|id| host.scene().find(id).is_none()).into());
    }
    let root = host.scene().spawn_value(&entity)?;
    host.spawn_count.set(count);
    let family = family(&host.scene(), root);
    host.budget.charge(SPAWN_WORK * family.len() as u64);
    family.into_iter().for_each(|entity| host.create(lua, entity));
    Ok(root)
}

pub fn module() -> Module {
    let mut module = Module::new("cairn.entity");
    module.add("exists(id?)", "Whether the scene has this entity.", |scene, id: Option<String>| {
        Ok(id.is_some_and(|id| find(scene, &id).is_some()))
    });
    module.add("get_parent(id)", "Its parent, if it has one.", |scene, id| Ok(scene.parent(id)));
    module.add("children(id)", "Its children, oldest first.", |scene, id| Ok(scene.children(id)));
    module.add("is_active(id)", "Its own active flag.", |scene, id| Ok(Some(scene.is_active(id))));
    module.work = 50;
    module.add(
        "set_parent(id, parent_id?)",
        "Moves it under a parent, or to the top. Its transform stays.",
        |scene, (id, parent)| Ok(scene.set_parent(id, parent)?),
    );
    module.add(
        "set_active(id, active)",
        "An inactive entity and its descendants are not simulated, and run no scripts.",
        |scene, (id, on)| Ok(scene.set_active(id, on)?),
    );
    module.add_with_host(
        "spawn(entity)",
        "Adds an entity that is written as in a scene file, and returns its id.",
        spawn,
    );
    module.add_with_host("remove(id)", "Removes it and its descendants at once.", |call, id| {
        end_scripts(call, id);
        let mut scene = call.host.scene();
        if scene.contains(id) { Ok(scene.despawn(id)?) } else { Ok(()) }
    });
    module.add_with_host(
        "all(component?)",
        "All entities, or those with a component, oldest first.",
        |call, name: Option<String>| {
            let scene = call.host.scene();
            let mut all = scene.entities();
            call.host.budget.charge(20 * all.len() as u64);
            all.retain(|&entity| name.as_ref().is_none_or(|name| scene.component_names(entity).contains(name)));
            Ok(all)
        },
    );
    components(&mut module);
    module
}

fn components(module: &mut Module) {
    module.add("components(id)", "The names of its components.", |scene, id| Ok(scene.component_names(id)));
    module.add(
        "get_component(id, component)",
        "A copy of a component, with every field.",
        |scene, (id, name): (_, String)| {
            scene.component_value(id, &name).ok_or_else(|| decline(format!("the entity has no {name}")))
        },
    );
    module.add(
        "set_component(id, component, fields)",
        "Adds or replaces a component. A name that Cairn does not know is the game's own.",
        |scene, (id, name, value): (_, String, Json)| Ok(scene.set_component_value(id, &name, &value)?),
    );
    module.add("remove_component(id, component)", "False if it was not there.", |scene, (id, name): (_, String)| {
        Ok(scene.remove_component(id, &name)?)
    });
    module.add(
        "get_field(id, component, path)",
        "One field, such as \"mass\", \"motor.speed\" or, counting from 0, \"[1].radius\".",
        |scene, (id, name, path): (_, String, String)| Ok(scene.field(id, &name, &path)?),
    );
    module.add(
        "set_field(id, component, path, value)",
        "Changes one field. Nil gives it its default.",
        |scene, (id, name, path, value): (_, String, String, Json)| Ok(scene.set_field(id, &name, &path, &value)?),
    );
}

pub fn script() -> Module {
    let instance = |Call { lua, host }: Call, id| {
        host.create(lua, id);
        let instance = host.instance(id).filter(|instance| !instance.has_ended());
        instance
            .and_then(|instance| Some((instance.table()?, instance)))
            .ok_or_else(|| decline("the entity has no running script"))
    };
    let mut module = Module::new("cairn.script");
    module.add_with_host("get(id)", "The `self` of an entity's script.", move |call, id| {
        Ok(Value::Table(instance(call, id)?.0))
    });
    module.add_with_host(
        "call(id, method, ...)",
        "Calls a method of an entity's script, and returns its results. An error in it stops that script, not this one.",
        move |call, (id, name, arguments): (_, String, MultiValue)| {
            let (table, instance) = instance(call, id)?;
            let method = table.get::<Value>(name.as_str())?;
            let method: &Function = method.as_function().ok_or_else(|| decline(format!("the script has no method {name:?}")))?;
            let results = call.host.run::<MultiValue>(call.lua, Some(&instance), method, (table, arguments));
            results.ok_or_else(|| decline("the method failed"))
        },
    );
    module
}
